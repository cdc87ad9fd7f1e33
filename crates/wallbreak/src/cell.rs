//! Places on a map, and the directions between them.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A place on a map, counted from 0 with row 0 on top. It prints as `row,col`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// Rows below the top one: y.
    pub row: usize,
    /// Columns right of the first one: x.
    pub col: usize,
}

impl Cell {
    /// The cell at a row and a column.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The cell `x` to the right of, and `y` below, the top left one.
    ///
    /// ```
    /// # use wallbreak::Cell;
    /// assert_eq!(Cell::from_xy(7, 2), Cell::new(2, 7));
    /// ```
    pub const fn from_xy(x: usize, y: usize) -> Self {
        Self { row: y, col: x }
    }

    /// The next cell in a direction. Past the top or the left edge, it lies on no map.
    #[inline(always)]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        let (rows, cols) = direction.offset();
        Self { row: self.row.wrapping_add_signed(rows), col: self.col.wrapping_add_signed(cols) }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// The direction of a move. North is toward row 0. It prints and parses as `n`, `ne`, `e` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Direction {
    North,
    East,
    South,
    West,
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
}

impl Direction {
    /// The four straight directions, then the four diagonal ones.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::East,
        Self::South,
        Self::West,
        Self::NorthEast,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
    ];

    /// What a move adds to the row, then to the column.
    #[inline(always)]
    pub const fn offset(self) -> (isize, isize) {
        // By reference, or the table is built anew at each call.
        const OFFSETS: &[(isize, isize); 8] =
            &[(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];
        OFFSETS[self as usize]
    }

    /// What a move adds to an index into rows of `cols` cells each.
    #[inline(always)]
    pub(crate) const fn index_offset(self, cols: usize) -> isize {
        let (down, across) = self.offset();
        down * cols as isize + across
    }

    /// The short name: `n`, `ne`, `e` and so on.
    pub const fn name(self) -> &'static str {
        ["n", "e", "s", "w", "ne", "se", "sw", "nw"][self as usize]
    }

    #[inline(always)]
    pub(crate) const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    #[inline(always)]
    pub(crate) const fn is_diagonal(self) -> bool {
        self as usize >= 4
    }

    pub(crate) fn between(from: Cell, to: Cell) -> Option<Self> {
        Self::ALL.into_iter().find(|&direction| from.step(direction) == to)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Error::pick("heading", text, &Self::ALL.map(|direction| (direction.name(), direction)))
    }
}
