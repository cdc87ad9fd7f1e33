//! What every target checks, beyond the lack of a panic, a hang or a large allocation.

use wallbreak::{Cell, Grid};
use wallbreak_formats::option_table::{FrontEnd, in_keywords};
use wallbreak_formats::{Map, ReadError, ReadOptions};

/// A message must be safe to print on a terminal, and the libraries must be able to reword it.
fn check_message(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
    in_keywords(message, FrontEnd::Python);
}

/// Checks the message of any error.
pub fn check<T>(outcome: Result<T, ReadError>) -> Option<T> {
    outcome.inspect_err(|error| check_message(&error.to_string())).ok()
}

/// Reads a file named `map`. Its marks must lie on it, and its notes are checked as messages.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Option<Map> {
    let map = check(Map::from_bytes(bytes, Some("map"), options))?;
    assert!(lie_on(map.grid(), [map.starts(), map.goals(), map.terminals()].into_iter().flatten()));
    map.notes().iter().for_each(|note| check_message(note));
    Some(map)
}

/// Whether a grid has all of some cells.
pub fn lie_on<'a>(grid: &Grid, cells: impl IntoIterator<Item = &'a Cell>) -> bool {
    cells.into_iter().all(|&cell| grid.get(cell).is_some())
}

/// Every cell, row after row.
pub fn cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col)))
}

/// Whether it is quick to look at every cell. A short file may hold a huge map.
pub fn is_small(map: &Map) -> bool {
    map.grid().rows() * map.grid().cols() <= 1 << 16
}
