//! The cells that one question makes solid.

use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::copied;
use crate::grid::ones;

/// The filter's side, in cells.
const SIDE: usize = u128::BITS as usize;

/// A set that takes no time in proportion to the map, and turns most cells away by one bit.
#[derive(Clone, Default)]
pub(crate) struct Blocked {
    /// Sorted.
    cells: Vec<Cell>,
    /// The map folded onto one square. Empty if no cell is blocked.
    filter: Vec<u128>,
}

impl Blocked {
    pub fn new(cells: &[Cell]) -> Result<Self, Error> {
        let (mut cells, mut filter) = (copied(cells)?, vec![0; if cells.is_empty() { 0 } else { SIDE }]);
        cells.sort_unstable();
        cells.iter().for_each(|cell| filter[cell.row % SIDE] |= 1 << (cell.col % SIDE));
        Ok(Self { cells, filter })
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.filter.get(cell.row % SIDE).is_some_and(|row| row >> (cell.col % SIDE) & 1 != 0)
            && self.cells.binary_search(&cell).is_ok()
    }

    /// The columns that are blocked in a row.
    pub fn in_row(&self, row: usize) -> impl Iterator<Item = usize> {
        let later = &self.cells[self.cells.partition_point(|cell| cell.row < row)..];
        later.iter().take_while(move |cell| cell.row == row).map(|cell| cell.col)
    }

    /// As [`Plane::around`](crate::grid::Plane::around).
    #[inline(never)]
    pub fn around(&self, cell: Cell) -> u32 {
        let row = |way| self.bits_from(cell.step(way), 3);
        row(Direction::NorthWest) | row(Direction::West) << 3 | row(Direction::SouthWest) << 6
    }

    /// A bit for each of `len` cells, up to 32, from `first` rightward. `first` may lie just off the map.
    #[inline]
    pub fn bits_from(&self, first: Cell, len: usize) -> u32 {
        let folded =
            self.filter.get(first.row % SIDE).map_or(0, |row| row.rotate_right((first.col % SIDE) as u32));
        let is_blocked = |&bit: &usize| self.contains(Cell::new(first.row, first.col.wrapping_add(bit)));
        ones(folded as u64 & ((1 << len) - 1)).filter(is_blocked).fold(0, |bits, bit| bits | 1 << bit)
    }
}
