//! Reads anyone's answer to a question about one route, in the JSON that `wallbreak route --json` prints.

use serde_json::Value;
use wallbreak::{Cell, Claim, Coordinates, Grid, Shape, Status};

use crate::error::ReadError;
use crate::input::Input;

/// Reads a JSON object with `path` or `status`, and any of `cost`, `breaks`, `actions`, `broken` and `tradeoff`.
/// Other keys are passed over, and so are `actions` in words of a solver's own. A negative row or column wraps
/// round, and so lies on no map.
///
/// ```
/// use wallbreak::{Cell, Claim};
///
/// let claim = wallbreak_formats::read_claim(br#"{"cost": 1, "path": [[0, 0], [0, 1]]}"#)?;
/// assert_eq!(claim, Claim::new([Cell::new(0, 0), Cell::new(0, 1)]).cost(1.0));
/// # Ok::<(), wallbreak_formats::ReadError>(())
/// ```
pub fn read_claim(bytes: &[u8]) -> Result<Claim, ReadError> {
    read(bytes, Shape::flat(1, 1))
}

/// As [`read_claim`], on a grid that may be a volume's. There a cell is `[layer, row, col]`.
pub fn read_claim_on(bytes: &[u8], grid: &Grid) -> Result<Claim, ReadError> {
    read(bytes, grid.shape())
}

fn read(bytes: &[u8], shape: Shape) -> Result<Claim, ReadError> {
    let cells = |key, value: &Value| {
        let expected = if shape.is_volume {
            "[layer, row, col], in whole numbers"
        } else {
            "[row, col], in whole numbers"
        };
        list(key, value, expected, |value| cell(value, shape))
    };
    // Python writes the cost of no route as `Infinity`. The padding keeps the columns right.
    let answer: Value = Input::from_bytes(bytes).read_text(|text| {
        text.check_room_for_tree()?;
        serde_json::from_str(&text.0.replace("Infinity", "null    "))
            .map_err(|error| ReadError::in_json("not JSON", &error))
    })?;
    let given = |key| answer.get(key).filter(|value| !value.is_null());
    let status = given("status").map(status).transpose()?;
    let mut claim = match given("path") {
        Some(path) => Claim::new(cells("path", path)?),
        None if status == Some(Status::Unreachable) => Claim::new([]),
        None => {
            return Err(ReadError::new(
                r#"expected a route's answer: an object with a "path", or the "status" "unreachable""#,
            ));
        }
    };
    if let Some(status) = status {
        claim = claim.status(status);
    }
    if let Some(cost) = answer.get("cost") {
        let number = if cost.is_null() { Some(f64::INFINITY) } else { cost.as_f64() };
        claim = claim.cost(number.ok_or_else(|| wrong("cost", "a number"))?);
    }
    if let Some(breaks) = given("breaks") {
        claim = claim.breaks(count(breaks).ok_or_else(|| wrong("breaks", "a whole number from 0 up"))?);
    }
    let action = |action: &Value| action.as_str()?.parse().ok();
    if let Some(Ok(actions)) = given("actions").map(|actions| list("actions", actions, "", action)) {
        claim = claim.actions(actions);
    }
    if let Some(broken) = given("broken") {
        claim = claim.broken(cells("broken", broken)?);
    }
    if let Some(tradeoff) = given("tradeoff") {
        let point = |point: &Value| Some((count(point.get("breaks")?)?, point.get("cost")?.as_f64()?));
        claim = claim.tradeoff(list("tradeoff", tradeoff, r#"{"breaks": N, "cost": X}"#, point)?);
    }
    Ok(claim)
}

fn wrong(key: &str, expected: &str) -> ReadError {
    ReadError::new(format!("{key} must be {expected}"))
}

fn status(value: &Value) -> Result<Status, ReadError> {
    let mut known = [Status::Found, Status::Partial, Status::Unreachable].into_iter();
    known
        .find(|status| value == status.name())
        .ok_or_else(|| wrong("status", r#""found", "partial" or "unreachable""#))
}

fn list<T>(
    key: &str,
    value: &Value,
    expected: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Vec<T>, ReadError> {
    let items = value.as_array().ok_or_else(|| wrong(key, "a list"))?.iter().enumerate();
    items.map(|(at, item)| read(item).ok_or_else(|| wrong(&format!("{key}[{at}]"), expected))).collect()
}

/// A whole number, which an array of floats may have given as `3.0`.
fn whole(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| {
        value.as_f64().filter(|&number| number as i64 as f64 == number).map(|number| number as i64)
    })
}

fn count(value: &Value) -> Option<u64> {
    whole(value)?.try_into().ok()
}

fn cell(value: &Value, shape: Shape) -> Option<Cell> {
    let (given, mut numbers) = (value.as_array()?, [0; 3]);
    for (number, value) in numbers.iter_mut().zip(given) {
        *number = isize::try_from(whole(value)?).ok()?.cast_unsigned();
    }
    shape.find_unchecked("cell", Coordinates::new(numbers.get(..given.len())?)?).ok()
}
