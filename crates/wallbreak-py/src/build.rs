//! Builds a grid from arrays, a band of rows at a time.

use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use wallbreak::{Error, GridBuilder, Shape, Terrain};
use wallbreak_formats::shared::shaped;

use crate::cells::{in_brackets, shape_of};
use crate::error::{Outcome, bad_value};
use crate::grid::Grid;
use crate::live::Live;

#[pyclass(module = "wallbreak._core")]
pub struct Builder(Option<GridBuilder>, Shape);

#[pymethods]
impl Builder {
    #[new]
    fn new(shape: Vec<usize>) -> Outcome<Self> {
        let shape @ Shape { rows, cols, .. } = shape_of(&shape)?;
        // The builder would find this out only after it has taken that many cells.
        if rows as u128 * cols as u128 > 1 << 31 {
            return Err(Error::MapTooLarge { rows, cols }.into());
        }
        Ok(Self(Some(GridBuilder::new(cols)?), shape))
    }

    /// Adds rows, from arrays of one shape in C order. `walls` is a mask, or a hardness that is 0 for floor.
    fn push(&mut self, costs: PyReadonlyArrayDyn<f64>, walls: Option<Walls>) -> Outcome<()> {
        let builder = self.0.as_mut().ok_or_else(|| bad_value("the grid is built already"))?;
        let cols = self.1.cols;
        for (row, costs) in costs.as_slice().map_err(bad_value)?.chunks(cols).enumerate() {
            let cells = row * cols..(row + 1) * cols;
            let pushed = match &walls {
                None => builder.push_costs(costs, None),
                Some(Walls::Mask(mask)) => {
                    builder.push_costs(costs, Some(&mask.as_slice().map_err(bad_value)?[cells]))
                }
                Some(Walls::Hardness(hardness)) => {
                    let hardness = &hardness.as_slice().map_err(bad_value)?[cells];
                    builder.push_row(
                        costs
                            .iter()
                            .zip(hardness)
                            .map(|(&cost, &hardness)| Terrain::from_numbers(cost, hardness)),
                    )
                }
            };
            if let Err(Error::BadCost { cell, cost }) = pushed {
                let found = format!("{cost:?}").to_lowercase();
                return Err(bad_value(format!(
                    "cost has {found} at cell {}, but a cost is a number from 0 up, or inf for solid; \
                     nodata={found} would make such cells solid",
                    in_brackets(self.1.name(cell).as_slice())
                )));
            }
            pushed?;
        }
        Ok(())
    }

    fn build(&mut self) -> Outcome<Grid> {
        let grid = self.0.take().ok_or(Error::EmptyMap)?.build()?;
        Ok(Grid::from(Live::new(shaped(grid, self.1)?)))
    }
}

#[derive(FromPyObject)]
enum Walls<'py> {
    /// The result of a comparison, so that each byte is 0 or 1.
    Mask(PyReadonlyArrayDyn<'py, bool>),
    Hardness(PyReadonlyArrayDyn<'py, u32>),
}
