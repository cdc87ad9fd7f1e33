//! Changes to a grid. Each repairs what is derived from it, and goes into its journal.

use std::ops::Range;
use std::sync::Arc;

use super::{Cache, Change, Edit, Grid, Journal, Layers, Shared, Wiring, check_slice};
use crate::cell::Cell;
use crate::error::Error;
use crate::terrain::Terrain;

impl Grid {
    /// Changes one cell. After an error the grid is as it was.
    ///
    /// The time does not grow with the map, but for two cases: a clone or a [`Field`](crate::Field) of the
    /// grid is alive and keeps the old map, or the map gets its first cost, hardness or special floor.
    pub fn set(&mut self, cell: Cell, terrain: Terrain) -> Result<(), Error> {
        self.layers().check_contains("cell", cell)?;
        terrain.check(cell).map_err(|error| self.shape().error(error))?;
        if terrain != Terrain::Solid && self.layers().lacks_height(cell) {
            return Err(Error::NoHeight { cell });
        }
        self.write(cell, &terrain, terrain.cost())
    }

    /// Changes many cells to one terrain, but passes over those that lack a [height](Self::set_elevation). If any is off
    /// the map, none is changed.
    pub fn fill(&mut self, cells: &[Cell], terrain: &Terrain) -> Result<(), Error> {
        cells.iter().try_for_each(|&cell| self.layers().check_contains("cell", cell))?;
        self.fill_each(cells.iter().copied(), terrain)
    }

    /// As [`fill`](Self::fill), for a rectangle.
    ///
    /// ```
    /// use wallbreak::{Grid, Terrain};
    ///
    /// let mut grid = Grid::new(2, 4)?;
    /// grid.fill_rect(0..2, 1..3, &Terrain::WALL)?;
    /// assert_eq!(grid, Grid::from_text(".##.\n.##.")?);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn fill_rect(
        &mut self,
        rows: Range<usize>,
        cols: Range<usize>,
        terrain: &Terrain,
    ) -> Result<(), Error> {
        let last = rows.clone().next_back().zip(cols.clone().next_back());
        last.map_or(Ok(()), |(row, col)| self.layers().check_contains("corner", Cell::new(row, col)))?;
        let rows = rows.take_while(|_| last.is_some());
        self.fill_each(rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col))), terrain)
    }

    /// As [`fill`](Self::fill), for the cells where `mask`, given row after row, is true.
    pub fn fill_mask(&mut self, mask: &[bool], terrain: &Terrain) -> Result<(), Error> {
        let cols = self.cols();
        check_slice(self.rows(), cols, mask.len())?;
        let picked = mask.iter().enumerate().filter(|entry| *entry.1);
        self.fill_each(picked.map(|(at, _)| Cell::new(at / cols, at % cols)), terrain)
    }

    fn fill_each(&mut self, cells: impl Iterator<Item = Cell>, terrain: &Terrain) -> Result<(), Error> {
        let mut cells = cells.peekable();
        terrain
            .check(cells.peek().copied().unwrap_or_default())
            .map_err(|error| self.shape().error(error))?;
        for cell in cells {
            if !self.layers().lacks_height(cell) {
                self.write(cell, terrain, terrain.cost())?;
            }
        }
        Ok(())
    }

    /// Stores a checked terrain, at `cost` in place of its own, and repairs what is derived from the map.
    pub(crate) fn write(&mut self, cell: Cell, terrain: &Terrain, cost: f64) -> Result<(), Error> {
        let (before, cost_before) = (self.layers().terrain(cell), self.layers().cost(cell));
        if before == *terrain && (cost_before == cost || before == Terrain::Solid) {
            return Ok(());
        }
        let Shared { layers, cache, journal } = self.unshared()?;
        layers.write(cell, terrain, cost)?;
        journal.record(layers, Change::Terrain(cell));
        cache.repair(layers, &Edit { cell, before: &before, cost_before, after: terrain });
        Ok(())
    }

    /// The layers, for one change to what lies between cells.
    pub(super) fn rewire(&mut self, change: Change) -> Result<&mut Layers, Error> {
        let Shared { layers, cache, journal } = self.unshared()?;
        cache.rewire(match change {
            Change::Fence(..) => Wiring::Fences,
            Change::Link(..) => Wiring::Links,
            _ => Wiring::Factors,
        });
        journal.record(layers, change);
        Ok(layers)
    }

    /// The layers, for a change all over the map.
    pub(super) fn remake(&mut self) -> Result<&mut Layers, Error> {
        let Shared { layers, cache, journal } = self.unshared()?;
        (*cache, *journal) = (Cache::default(), Journal::default());
        Ok(layers)
    }

    fn unshared(&mut self) -> Result<&mut Shared, Error> {
        unshared(&mut self.0, |Shared { layers, cache, journal }| {
            Ok(Shared { layers: layers.try_clone()?, cache: cache.hand_on(), journal: journal.clone() })
        })
    }
}

/// `Arc::make_mut`, with a copy that may fail.
pub(super) fn unshared<T>(
    shared: &mut Arc<T>,
    copy: impl FnOnce(&T) -> Result<T, Error>,
) -> Result<&mut T, Error> {
    if Arc::get_mut(shared).is_none() {
        *shared = Arc::new(copy(shared)?);
    }
    Ok(Arc::get_mut(shared).expect("it is no longer shared"))
}
