//! Thin walls between cells. They are stored as the moves that they stop, a byte for each cell.

use super::layers::Layers;
use super::numbers::Numbers;
use super::plane::ones;
use super::{Change, Grid};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::collected;
use crate::hex::Hex;

/// A fence is listed from the upper or left of its cells, so toward these.
const ONWARD: u8 = 0b0110_0110;

impl Grid {
    /// Puts a thin wall between two cells that share a side, or takes it away.
    ///
    /// No move crosses a fence, and no diagonal move passes a corner that it touches. It cannot be broken, and is no
    /// wall to riding or distances.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules};
    ///
    /// let (mut grid, here, there) = (Grid::new(2, 2)?, Cell::new(0, 0), Cell::new(0, 1));
    /// grid.set_fence(here, there, true)?;
    /// assert_eq!(grid.route(here, there, &Rules::new())?.cost(), 3.0);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn set_fence(&mut self, one: Cell, other: Cell, is_fenced: bool) -> Result<(), Error> {
        let layers = self.layers();
        layers.check_flat("fences")?;
        layers.check_contains("fence end", one)?;
        layers.check_contains("fence end", other)?;
        let side = side_between(layers.hex, one, other)?;
        if self.has_fence(one, other) == is_fenced {
            return Ok(());
        }
        self.rewire(Change::Fence(one, other))?.write_fence(one, side, is_fenced)
    }

    /// Whether a fence parts two cells.
    pub fn has_fence(&self, one: Cell, other: Cell) -> bool {
        let layers = self.layers();
        let is_fenced = |side| layers.fenced(one) >> side as u8 & 1 != 0;
        layers.contains(one)
            && layers.contains(other)
            && side_between(layers.hex, one, other).is_ok_and(is_fenced)
    }

    /// The two cells of each fence, in order.
    pub fn fences(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.layers().fences()
    }

    /// How its rows and columns are read as hexagons, if they are.
    pub fn hex(&self) -> Option<Hex> {
        self.layers().hex
    }

    /// Makes the cells hexagons, or squares. It is an error if a fence would then lie on no side.
    pub fn set_hex(&mut self, hex: Option<Hex>) -> Result<(), Error> {
        if hex != self.hex() {
            *self = Self::from_layers(self.layers().with_hex(hex)?);
        }
        Ok(())
    }
}

/// The step from a cell to another with which it shares a side.
fn side_between(hex: Option<Hex>, one: Cell, other: Cell) -> Result<Direction, Error> {
    let is_side = |&way: &Direction| hex.map_or(0b1111, |hex| hex.sides(one)) >> way as u8 & 1 != 0;
    Direction::between(one, other).filter(is_side).ok_or(Error::BadFence { one, other })
}

impl Layers {
    /// The moves from a cell that fences stop, as a bit for each of [`Direction::ALL`].
    #[inline(always)]
    pub fn fenced(&self, cell: Cell) -> u8 {
        self.fenced.as_ref().map_or(0, |fenced| fenced.whole(self.index(cell)) as u8)
    }

    fn fences(&self) -> impl Iterator<Item = [Cell; 2]> {
        let sides = if self.hex.is_some() { ONWARD } else { ONWARD & 0b1111 };
        let fenced =
            self.fenced.iter().flat_map(|layer| (0..self.cells()).map(|at| (at, layer.whole(at) as u8)));
        fenced.filter(|&(_, ways)| ways != 0).flat_map(move |(at, ways)| {
            let cell = self.cell_at(at);
            let in_order = [Direction::East, Direction::SouthWest, Direction::South, Direction::SouthEast];
            let fenced = in_order.into_iter().filter(move |&way| (ways & sides) >> way as u8 & 1 != 0);
            fenced.map(move |way| [cell, cell.step(way)])
        })
    }

    /// A copy with cells of another shape.
    pub fn with_hex(&self, hex: Option<Hex>) -> Result<Self, Error> {
        self.check_flat("hex")?;
        let (mut layers, fences) = (self.try_clone()?, collected(self.fences())?);
        (layers.hex, layers.fenced, layers.fence_count) = (hex, None, 0);
        for [one, other] in fences {
            layers.write_fence(one, side_between(hex, one, other)?, true)?;
        }
        Ok(layers)
    }

    /// Adds a fence that is missing, or removes one that is there.
    fn write_fence(&mut self, cell: Cell, side: Direction, is_fenced: bool) -> Result<(), Error> {
        self.write_fenced(cell, self.fenced(cell) ^ 1 << side as u8)?;
        self.write_fenced(cell.step(side), self.fenced(cell.step(side)) ^ 1 << side.opposite() as u8)?;
        self.fence_count = if is_fenced { self.fence_count + 1 } else { self.fence_count - 1 };
        if self.hex.is_some() {
            return Ok(());
        }
        // Every cell at either of its ends is the cell, or next to it.
        for near in Direction::ALL.map(|way| cell.step(way)).into_iter().chain([cell]) {
            if self.contains(near) {
                self.write_fenced(near, self.fenced(near) & 0b1111 | self.fenced_corners(near) << 4)?;
            }
        }
        Ok(())
    }

    /// A bit for each corner of a square that a fence touches, from the top right clockwise.
    fn fenced_corners(&self, cell: Cell) -> u8 {
        let is_touched = |&corner: &usize| {
            // The two sides of a cell that meet at a corner; those of the cell across it are the other two.
            let (across, sides) = (cell.step(Direction::ALL[4 + corner]), [3, 6, 12, 9][corner]);
            self.contains(across) && (self.fenced(cell) & sides | self.fenced(across) & !sides & 0b1111) != 0
        };
        ones(0b1111).filter(is_touched).fold(0, |corners, corner| corners | 1 << corner)
    }

    pub fn write_fenced(&mut self, cell: Cell, ways: u8) -> Result<(), Error> {
        let index = self.index(cell);
        match &mut self.fenced {
            Some(layer) => layer.set(index, ways.into()),
            None if ways == 0 => Ok(()),
            None => self.fenced.insert(Numbers::zeros(self.rows * self.cols)?).set(index, ways.into()),
        }
    }
}
