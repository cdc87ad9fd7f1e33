//! A height for each cell, from which moves get their slopes.

use std::sync::Arc;

use super::layers::Layers;
use super::numbers::{Numbers, with_numbers};
use super::plane::{ones, pack};
use super::{Change, Grid, check_slice};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::extend;
use crate::terrain::Terrain;

impl Grid {
    /// Gives each cell a height, row after row, in the units of [`cell_size`](crate::Rules::cell_size). A cell whose
    /// height is NaN or infinite has none, and is solid for as long as that is so.
    ///
    /// Heights matter only under [`max_slope`](crate::Rules::max_slope) or [`slope_cost`](crate::Rules::slope_cost).
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules};
    ///
    /// let mut grid = Grid::new(2, 3)?;
    /// grid.set_elevation(&[0, 9, 0, 0, 1, 0])?;
    /// let round_the_peak = grid.route(Cell::new(0, 0), Cell::new(0, 2), &Rules::new().max_slope(1.0, 1.0))?;
    /// assert_eq!(round_the_peak.cost(), 4.0);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn set_elevation<T: Copy + Into<f64>>(&mut self, heights: &[T]) -> Result<(), Error> {
        check_slice(self.rows(), self.cols(), heights.len())?;
        let (mut layer, mut run) = (Numbers::zeros(0)?, Vec::new());
        for heights in heights.chunks(1 << 12) {
            run.clear();
            extend(&mut run, heights.iter().map(|&height| or_none(height.into())))?;
            layer.extend(&run)?;
        }
        self.take_heights(Arc::new(layer))
    }

    /// As [`set_elevation`](Self::set_elevation), with the heights of a grid of the same size, which are shared and not
    /// copied. If that has none, this has none either.
    #[doc(hidden)]
    pub fn set_elevation_of(&mut self, other: &Self) -> Result<(), Error> {
        if (other.rows(), other.cols()) != (self.rows(), self.cols()) {
            let expected = format!("{} rows of {} cells, as the map is", self.rows(), self.cols());
            let found = format!("{} rows of {}", other.rows(), other.cols());
            return Err(Error::BadOption { option: "elevation", expected, found });
        }
        match other.layers().heights.clone() {
            Some(heights) => self.take_heights(heights),
            None => self.clear_elevation(),
        }
    }

    /// Takes away all heights. The cells that had none stay solid until they are set.
    pub fn clear_elevation(&mut self) -> Result<(), Error> {
        self.remake().map(|layers| layers.heights = None)
    }

    /// Whether it has been given heights.
    pub fn has_elevation(&self) -> bool {
        self.layers().heights.is_some()
    }

    /// A cell's height, if it is on the map and has one.
    pub fn elevation_at(&self, cell: Cell) -> Option<f64> {
        let layers = self.layers();
        let heights = layers.heights.as_ref().filter(|_| layers.contains(cell))?;
        Some(heights.get(layers.index(cell))).filter(|height| !height.is_nan())
    }

    /// Changes one cell's height. On a grid that had no heights, all others are 0.
    pub fn set_elevation_at(&mut self, cell: Cell, height: f64) -> Result<(), Error> {
        self.layers().check_contains("cell", cell)?;
        self.layers().check_flat("elevation")?;
        if !height.is_finite() {
            self.set(cell, Terrain::Solid)?;
        }
        let layers = self.rewire(Change::Height(cell))?;
        let index = layers.index(cell);
        if layers.heights.is_none() {
            layers.heights = Some(Arc::new(Numbers::zeros(layers.cells())?));
        }
        let heights = layers.heights.as_mut().expect("it has just been given some");
        super::edit::unshared(heights, Numbers::try_clone)?.set(index, or_none(height))
    }

    pub(super) fn take_heights(&mut self, heights: Arc<Numbers>) -> Result<(), Error> {
        self.layers().check_flat("elevation")?;
        let layers = self.remake()?;
        for row in 0..layers.rows {
            for (word, col) in (0..layers.cols).step_by(64).enumerate() {
                let first = row * layers.cols + col;
                let run = first..first + 64.min(layers.cols - col);
                let lacking =
                    with_numbers!(&*heights, values => pack(&values[run], |own| or_none(own as _).is_nan()));
                layers.floor.row_mut(row)[word] &= !lacking;
                layers.walls.row_mut(row)[word] &= !lacking;
                if let Some(specials) = &mut layers.specials {
                    ones(lacking).try_for_each(|bit| specials.set(first + bit, 0.0))?;
                }
            }
        }
        layers.heights = Some(heights);
        Ok(())
    }
}

impl Layers {
    /// Whether a cell on the map must stay solid.
    pub fn lacks_height(&self, cell: Cell) -> bool {
        self.heights.as_ref().is_some_and(|heights| heights.get(self.index(cell)).is_nan())
    }
}

/// No height is stored as NaN.
#[inline(always)]
pub(super) fn or_none(height: f64) -> f64 {
    if height.is_finite() { height } else { f64::NAN }
}
