//! Hill shading (Horn 1981), lit from the top left.

use wallbreak::{Cell, Grid};

/// The cells along each side that are looked at, to learn how steep a map is.
const SAMPLES: usize = 64;

pub struct Relief<'a> {
    grid: &'a Grid,
    /// The cells from one pixel to the next.
    step: usize,
    /// A rise that is usual for the map, whatever its units are.
    usual: f64,
}

impl<'a> Relief<'a> {
    /// `None` if the map has no heights, or is level.
    pub fn of(grid: &'a Grid, step: usize) -> Option<Self> {
        let relief = Self { grid, step, usual: 1.0 };
        let along = |len: usize| (0..len).step_by(len.div_ceil(SAMPLES));
        let cells = along(grid.rows()).flat_map(|row| along(grid.cols()).map(move |col| Cell::new(row, col)));
        let rises: Vec<_> = cells.filter_map(|cell| relief.rise(cell)).filter(|&rise| rise != 0.0).collect();
        let usual = rises.iter().map(|rise| rise.abs() / rises.len() as f64).sum();
        (usual > 0.0).then_some(Self { usual, ..relief })
    }

    /// How much the ground rises away from the light.
    fn rise(&self, Cell { row, col }: Cell) -> Option<f64> {
        let (own, step) = (self.grid.elevation_at(Cell::new(row, col))?, self.step);
        let height = |row, col| self.grid.elevation_at(Cell::new(row, col)).unwrap_or(own);
        Some(
            height(row + step, col) - height(row.wrapping_sub(step), col) + height(row, col + step)
                - height(row, col.wrapping_sub(step)),
        )
    }

    /// What a cell's colour is multiplied by.
    pub fn light(&self, cell: Cell) -> f64 {
        let tilt = self.rise(cell).unwrap_or(0.0) / self.usual / 2.0;
        0.86 + 0.24 * tilt / (1.0 + tilt * tilt).sqrt()
    }
}
