//! Corridors.

use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wallbreak::{Cell, Hex};
use wallbreak_formats::Picture;

use crate::answers::Answer;
use crate::cells::{self, CellArray};
use crate::draw::Medium;
use crate::error::{Outcome, bad_value};

#[pyclass(frozen, extends = Answer, module = "wallbreak._core")]
pub struct Corridor {
    pub found: wallbreak::Corridor,
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
    pub block: Vec<Cell>,
}

#[pymethods]
impl Corridor {
    #[getter]
    fn cost(&self) -> f64 {
        self.found.cost()
    }

    #[getter]
    fn hex(&self) -> Option<&'static str> {
        self.found.hex().map(Hex::name)
    }

    #[getter]
    fn starts<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.starts, self.found.grid().shape())
    }

    #[getter]
    fn goals<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.goals, self.found.grid().shape())
    }

    /// `out` must have the grid's shape, and be in C order.
    fn write_to(&self, py: Python, mut out: PyReadwriteArray2<f64>) -> Outcome<()> {
        let rows = out.as_slice_mut().map_err(bad_value)?.chunks_mut(self.found.grid().cols());
        py.detach(|| rows.enumerate().for_each(|(row, costs)| self.found.fill_row(row, costs)));
        Ok(())
    }

    fn draw<'py>(&self, py: Python<'py>, medium: Medium) -> Outcome<Bound<'py, PyBytes>> {
        let picture = Picture::of_corridor(&self.found).blocked(self.block.clone());
        medium.draw(py, picture.starts(self.starts.clone()).goals(self.goals.clone()))
    }
}
