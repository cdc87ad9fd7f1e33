//! Routes and trees, and the drawing of any answer.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wallbreak::{Cell, Query, Rules};
use wallbreak_formats::{Picture, Screen};

use crate::cells::{self, CellArray};
use crate::error::Outcome;
use crate::live::Moment;

/// What to draw: `"png"`, `"svg"`, or the width and height of text.
#[derive(FromPyObject)]
pub enum Medium {
    Text(usize, usize),
    Image(String),
}

impl Medium {
    pub fn draw<'py>(&self, py: Python<'py>, picture: Picture) -> Bound<'py, PyBytes> {
        let bytes = py.detach(|| match self {
            Self::Text(width, height) => picture.to_text(Screen::new(*width, *height)).into_bytes(),
            Self::Image(format) if format == "svg" => picture.to_svg().into_bytes(),
            Self::Image(_) => picture.to_png(),
        });
        PyBytes::new(py, &bytes)
    }
}

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Route {
    pub found: wallbreak::Route,
    pub moment: Moment,
    pub rules: Rules,
    pub query: Query,
    /// The starts, the goals and the blocked cells.
    pub marks: [Vec<Cell>; 3],
}

#[pymethods]
impl Route {
    #[getter]
    fn status(&self) -> &str {
        self.found.status().name()
    }

    #[getter]
    fn cost(&self) -> f64 {
        self.found.cost()
    }

    #[getter]
    fn breaks(&self) -> u64 {
        self.found.breaks()
    }

    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.path())
    }

    #[getter]
    fn broken<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.broken())
    }

    #[getter]
    fn tradeoff(&self) -> Vec<(u64, f64)> {
        self.found.tradeoff().iter().map(|point| (point.breaks, point.cost)).collect()
    }

    #[getter]
    fn search(&self) -> &str {
        self.found.search()
    }

    #[getter]
    fn moment(&self) -> Moment {
        self.moment.clone()
    }

    fn draw<'py>(&self, py: Python<'py>, medium: Medium) -> Outcome<Bound<'py, PyBytes>> {
        let (grid, [starts, goals, blocked]) = (self.moment.grid()?, self.marks.clone());
        let picture = Picture::new(&grid).starts(starts).goals(goals).blocked(blocked);
        Ok(medium.draw(py, picture.route(&self.found, &self.rules, &self.query)?))
    }
}

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Tree {
    pub found: wallbreak::Tree,
    pub moment: Moment,
    pub terminals: Vec<Cell>,
}

#[pymethods]
impl Tree {
    #[getter]
    fn status(&self) -> &str {
        self.found.status().name()
    }

    #[getter]
    fn cost(&self) -> f64 {
        self.found.cost()
    }

    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.cells())
    }

    #[getter]
    fn terminals<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.terminals)
    }

    #[getter]
    fn optimal(&self) -> bool {
        self.found.optimal()
    }

    #[getter]
    fn lower_bound(&self) -> f64 {
        self.found.lower_bound()
    }

    #[getter]
    fn search(&self) -> &str {
        self.found.search()
    }

    #[getter]
    fn moment(&self) -> Moment {
        self.moment.clone()
    }

    fn draw<'py>(&self, py: Python<'py>, medium: Medium) -> Outcome<Bound<'py, PyBytes>> {
        let grid = self.moment.grid()?;
        Ok(medium.draw(py, Picture::new(&grid).terminals(self.terminals.clone()).tree(&self.found)))
    }
}
