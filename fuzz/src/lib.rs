//! What every target checks, beyond the lack of a panic, a hang or a large allocation.

use wallbreak_formats::{Map, ReadError, ReadOptions};

/// A message must be safe to print on a terminal.
pub fn check<T>(outcome: Result<T, ReadError>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!error.to_string().contains(char::is_control), "{error:?}")).ok()
}

/// Reads a map. Its marks must lie on it, and its notes must be safe to print.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Option<Map> {
    let map = check(Map::from_bytes(bytes, Some("map"), options))?;
    assert!(
        [map.starts(), map.goals(), map.terminals()]
            .concat()
            .iter()
            .all(|&cell| map.grid().get(cell).is_some())
    );
    assert!(!map.notes().concat().contains(char::is_control));
    Some(map)
}
