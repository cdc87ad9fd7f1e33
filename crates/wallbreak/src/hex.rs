//! Rows and columns read as hexagons.

use std::fmt;
use std::str::FromStr;

use crate::cell::Cell;
use crate::cell::Direction::{self, *};
use crate::error::Error;

/// The distance between two lines of hexagons whose centres are 1 apart: √3 / 2.
pub(crate) const PITCH: f64 = 0.866_025_403_784_438_6;

/// Which rows are shoved right, or columns down, by half a cell, so that the cells are hexagons. It prints and parses
/// as `odd-r`, `even-r`, `odd-q` or `even-q`.
///
/// A cell has six neighbours at length 1, each named by the nearest compass point.
///
/// ```
/// use wallbreak::{Cell, Direction, Hex};
///
/// assert_eq!(Hex::OddR.step(Cell::new(0, 3), Direction::SouthEast), Some(Cell::new(1, 3)));
/// assert_eq!(Hex::OddR.step(Cell::new(0, 3), Direction::South), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Hex {
    /// Odd rows are shoved right.
    OddR,
    /// Even rows are shoved right.
    EvenR,
    /// Odd columns are shoved down.
    OddQ,
    /// Even columns are shoved down.
    EvenQ,
}

impl Hex {
    /// The name that it prints as.
    pub const fn name(self) -> &'static str {
        ["odd-r", "even-r", "odd-q", "even-q"][self as usize]
    }

    /// Whether it is rows that are shoved, so that each hexagon has a corner on top.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn shoves_rows(self) -> bool {
        matches!(self, Self::OddR | Self::EvenR)
    }

    /// Whether a cell lies in a row or column that is shoved.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn is_shoved(self, cell: Cell) -> bool {
        let line = if self.shoves_rows() { cell.row } else { cell.col };
        (line % 2 == 1) == matches!(self, Self::OddR | Self::OddQ)
    }

    /// The six directions, clockwise.
    pub const fn directions(self) -> [Direction; 6] {
        match self.shoves_rows() {
            true => [NorthEast, East, SouthEast, SouthWest, West, NorthWest],
            false => [North, NorthEast, SouthEast, South, SouthWest, NorthWest],
        }
    }

    /// The next cell in a direction, if that is one of the six. Past the top or the left edge, it lies on no map.
    pub fn step(self, cell: Cell, direction: Direction) -> Option<Cell> {
        let side = self.directions().iter().position(|&other| other == direction)?;
        Some(cell.step(self.offsets(cell)[side]))
    }

    /// A cell's centre, as `[y, x]` from that of a top left cell that is not shoved.
    pub fn centre(self, cell: Cell) -> [f64; 2] {
        let ([row, col], [height, width]) = (self.doubled(cell), self.doubled_sides());
        [row as f64 * height, col as f64 * width]
    }

    /// For each of the [`directions`](Self::directions), the step along rows and columns that it takes from a cell.
    #[inline(always)]
    pub(crate) const fn offsets(self, cell: Cell) -> &'static [Direction; 6] {
        match (self.shoves_rows(), self.is_shoved(cell)) {
            (true, true) => &[NorthEast, East, SouthEast, South, West, North],
            (true, false) => &[North, East, South, SouthWest, West, NorthWest],
            (false, true) => &[North, East, SouthEast, South, SouthWest, West],
            (false, false) => &[North, NorthEast, East, South, West, NorthWest],
        }
    }

    /// The same as a bit for each of [`Direction::ALL`].
    #[inline(always)]
    pub(crate) const fn sides(self, cell: Cell) -> u8 {
        const DIAGONALS: [[u8; 2]; 2] = [[0b1001, 0b0110], [0b1100, 0b0011]];
        DIAGONALS[self.shoves_rows() as usize][self.is_shoved(cell) as usize] << 4 | 0b1111
    }

    /// The name of the move that takes this step along rows and columns from a cell.
    #[inline]
    pub(crate) fn heading(self, cell: Cell, offset: Direction) -> Direction {
        let side = self.offsets(cell).iter().position(|&other| other == offset);
        side.map_or(offset, |side| self.directions()[side])
    }

    /// A cell's row and column in doubled coordinates, in which every centre is a point of a rectangular lattice.
    #[inline(always)]
    pub(crate) const fn doubled(self, cell: Cell) -> [usize; 2] {
        let shove = self.is_shoved(cell) as usize;
        if self.shoves_rows() { [cell.row, 2 * cell.col + shove] } else { [2 * cell.row + shove, cell.col] }
    }

    /// The spacing of that lattice, down and across.
    pub(crate) const fn doubled_sides(self) -> [f64; 2] {
        if self.shoves_rows() { [PITCH, 0.5] } else { [0.5, PITCH] }
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Hex {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let choices = [Self::OddR, Self::EvenR, Self::OddQ, Self::EvenQ];
        Error::pick("hex", text, &choices.map(|hex| (hex.name(), hex)))
    }
}
