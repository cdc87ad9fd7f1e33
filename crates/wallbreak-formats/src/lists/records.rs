//! Tables with a feature in each line: a point, or any shape as well-known text.

use wallbreak::Cell;

use super::points::POINTS;
use super::table::Table;
use crate::error::{ReadError, quote};
use crate::map::Map;
use crate::text::Text;

const KINDS: [&str; 8] = [
    "POINT",
    "LINESTRING",
    "POLYGON",
    "MULTIPOINT",
    "MULTILINESTRING",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "SRID=",
];

const SHAPE_COLUMNS: [&str; 4] = ["wkt", "geometry", "geom", "the_geom"];

pub(crate) enum Shape<'a> {
    Cell(Cell),
    Text(&'a str),
}

pub(crate) struct Record<'a, const N: usize> {
    pub shape: Shape<'a>,
    /// What it holds in the columns that were asked for.
    pub values: [Option<&'a str>; N],
}

/// Hands `take` each record, with its values in the columns of some names. An error gets the record's place.
pub(crate) fn read_records<const N: usize>(
    text: Text,
    map: &Map,
    wanted: [Option<&str>; N],
    mut take: impl FnMut(Record<N>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (mut table, mut names, mut header) = (Table::new(text), Vec::new(), None);
    let (mut shapes, mut named) = (None, None);
    // Above the first record, the last line of words is the header.
    while table.advance() {
        let alone = is_shape(table.line.trim()).then_some(0);
        shapes =
            table.fields.iter().position(|field| is_shape(field)).or(alone).filter(|_| !table.is_comment());
        if shapes.is_some() || !table.is_comment() && !table.is_words(1) {
            break;
        }
        (names, header) = (table.names().to_vec(), Some(table.clone()));
        if POINTS.is_header(&names, map.grid().shape()) {
            break;
        } else if names.iter().any(|name| SHAPE_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name))) {
            named = header.clone();
            table.keep_separator();
        }
    }
    if named.is_some() && table.fields.is_empty() {
        return Err(ReadError::new("the file holds no features"));
    }
    // Unless one names the column: a record that lacks its shape is words too.
    if let Some(named) = named.filter(|_| shapes.is_some()) {
        (names, header) = (named.names().to_vec(), Some(named));
    }
    let mut columns = [None; N];
    for (column, name) in columns.iter_mut().zip(wanted) {
        let Some(name) = name else { continue };
        let found = names
            .iter()
            .position(|&own| own == name)
            .or(names.iter().position(|own| own.eq_ignore_ascii_case(name)));
        let refusal = || {
            ReadError::new(format!(
                "no column is named {}; the header has {}",
                quote(name),
                quote(&names.join(","))
            ))
        };
        *column = Some(found.ok_or_else(refusal)?);
    }
    let mut take = |table: &Table, shape: Shape| {
        let values = columns.map(|column| Some(table.fields.get(column?).copied().unwrap_or_default()));
        take(Record { shape, values }).map_err(|error| table.error(error.to_string()))
    };
    let Some(shapes) = shapes else {
        return POINTS
            .read(Table::new(text), map, |table, [cell], _| take(table, Shape::Cell(cell)))
            .map(drop);
    };
    let mut table = header.unwrap_or(Table::new(text));
    if !names.is_empty() {
        table.keep_separator();
    }
    while table.advance() {
        // Alone on its line, a shape needs no quotes round its commas.
        let whole = table.line.trim();
        let shape = if names.len() <= 1 && is_shape(whole) { Some(&whole) } else { table.fields.get(shapes) };
        if !table.is_comment() {
            table.check_quotes()?;
            take(&table, Shape::Text(shape.copied().unwrap_or_default()))?;
        }
    }
    Ok(())
}

/// Whether a field starts as well-known text does, and is more than the name of a column.
fn is_shape(field: &str) -> bool {
    KINDS.iter().any(|kind| match field.split_at_checked(kind.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(kind) => {
            let rest = rest.trim_start_matches([' ', 'Z', 'M', 'z', 'm']);
            rest.starts_with('(') || rest.eq_ignore_ascii_case("EMPTY") || kind.ends_with('=')
        }
        _ => false,
    })
}
