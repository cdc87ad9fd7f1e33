//! The active tiles of a flat map.
//!
//! Neighbouring tiles share their edge cells, so every step lies within some tile, with the cells that its
//! corner rule looks at. A tile that lowers a shared cell wakes the others that hold it. So a step that could
//! lower a cost is always in a waiting tile, whose key is no more than any route through that step costs.
//! The order is only rough: it decides how often a tile is settled, and never its final costs.

use super::urgency::Urgency;
use crate::board::Window;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::field::Cost;
use crate::grid::ones;
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::work::Meter;

/// The least cost that was lowered along a tile's top, right, bottom and left, then in its corners from the top
/// right clockwise: the order of `Direction::ALL`.
pub(super) type Keys<T> = [T; 8];

/// The waiting tiles. A tile is named by its row and column among the tiles.
#[derive(Default)]
pub(super) struct ActiveTiles {
    pub queue: Urgency,
    /// The cells from one tile to the next.
    pitch: usize,
    /// The rows, or columns, that two tiles share.
    overlap: usize,
    pub down: usize,
    pub across: usize,
}

impl ActiveTiles {
    /// Starts over with square tiles of a side, of which those that hold a source are waiting.
    pub fn reset(
        &mut self,
        steps: &Steps,
        side: usize,
        sources: &[Cell],
        stop: &StoppingBound,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let layers = steps.layers;
        self.overlap = steps.reach;
        self.pitch = side - self.overlap;
        [self.down, self.across] = [layers.rows, layers.cols]
            .map(|cells| cells.saturating_sub(self.overlap).div_ceil(self.pitch).max(1));
        self.queue.reset(steps, self.down * self.across, meter)?;
        sources.iter().try_for_each(|&source| self.wake_holders(source, 0.0, stop, meter))
    }

    /// Wakes the tiles that hold a cell which has a new cost.
    pub fn wake_holders(
        &mut self,
        cell: Cell,
        cost: f64,
        stop: &StoppingBound,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Self { pitch, overlap, .. } = *self;
        let holding =
            |at: usize, tiles: usize| at.saturating_sub(overlap) / pitch..(at / pitch + 1).min(tiles);
        let tiles = Window { rows: holding(cell.row, self.down), cols: holding(cell.col, self.across) };
        tiles.into_cells().try_for_each(|tile| self.wake(tile, cost, stop, meter))
    }

    /// Wakes a tile in which a cell has a new cost.
    #[inline(always)]
    pub fn wake(
        &mut self,
        tile: Cell,
        mut cost: f64,
        stop: &StoppingBound,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if stop.heuristic.steers() {
            cost += stop.heuristic.over(&self.area(tile));
        }
        self.queue.wake(tile.row * self.across + tile.col, cost, meter)
    }

    /// A tile's top left cell.
    #[inline(always)]
    pub fn corner(&self, tile: Cell) -> Cell {
        Cell::new(tile.row * self.pitch, tile.col * self.pitch)
    }

    /// The cells of a tile, some of which may be past the map's right and bottom edges.
    #[inline(always)]
    pub fn area(&self, tile: Cell) -> Window {
        let Cell { row: top, col: left } = self.corner(tile);
        let side = self.pitch + self.overlap;
        Window { rows: top..top + side, cols: left..left + side }
    }

    /// Takes the most urgent tile, if it may lead to a cost below the bound.
    #[inline(always)]
    pub fn next(&mut self, bound: f64) -> Option<Cell> {
        self.queue.next(bound).map(|tile| self.tile_of(tile))
    }

    /// The tile that will probably be next.
    #[inline(always)]
    pub fn guess(&self) -> Option<Cell> {
        self.queue.guess().map(|tile| self.tile_of(tile))
    }

    #[inline(always)]
    fn tile_of(&self, tile: u32) -> Cell {
        Cell::new((tile / self.across as u32) as usize, (tile % self.across as u32) as usize)
    }

    /// Wakes the tiles that share a lowered cell with one. With four ways, corners wake none of their own.
    #[inline(always)]
    pub fn tell<T: Cost>(
        &mut self,
        tile: Cell,
        keys: &Keys<T>,
        ways: usize,
        stop: &StoppingBound,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut told =
            keys.iter().rev().fold(0, |told, &cost| 2 * told + u64::from(cost < T::NONE)) & ((1 << ways) - 1);
        if tile.row.wrapping_sub(1) >= self.down.saturating_sub(2)
            || tile.col.wrapping_sub(1) >= self.across.saturating_sub(2)
        {
            let is_on_map = |next: Cell| next.row < self.down && next.col < self.across;
            ones(told)
                .for_each(|way| told &= !(u64::from(!is_on_map(tile.step(Direction::ALL[way]))) << way));
        }
        for way in ones(told).map(|way| way % 8) {
            self.wake(tile.step(Direction::ALL[way]), keys[way].to_float(), stop, meter)?;
        }
        Ok(())
    }
}
