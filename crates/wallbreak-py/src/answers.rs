//! Routes and trees, and what every answer has.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wallbreak::fallible::collected;
use wallbreak::{Cell, Hex, Query, Shape, Status};
use wallbreak_formats::Picture;
use wallbreak_formats::option_table::Options;

use crate::cells::{self, CellArray};
use crate::draw::Medium;
use crate::error::Outcome;
use crate::live::Moment;

#[pyclass(frozen, subclass, get_all, module = "wallbreak._core")]
pub struct Answer {
    status: &'static str,
    search: &'static str,
    moment: Moment,
}

impl Answer {
    pub fn base(status: Status, search: &'static str, moment: Moment) -> PyClassInitializer<Self> {
        Self { status: status.name(), search, moment }.into()
    }
}

#[pyclass(frozen, extends = Answer, module = "wallbreak._core")]
pub struct Route {
    pub found: wallbreak::Route,
    pub options: Options,
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
    pub shape: Shape,
}

impl Route {
    pub fn found_at(self, py: Python, moment: Moment) -> Outcome<Py<Self>> {
        Ok(Py::new(py, Answer::base(self.found.status(), self.found.search(), moment).add_subclass(self))?)
    }
}

/// A question about one route, on the map as it was when it was asked.
#[derive(Clone)]
pub struct Asked {
    pub grid: wallbreak::Grid,
    pub moment: Moment,
    pub options: Options,
    pub query: Query,
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
}

impl Asked {
    pub fn answer(self, py: Python, found: wallbreak::Route) -> Outcome<Py<Route>> {
        let Self { grid, moment, options, starts, goals, .. } = self;
        Route { found, options, starts, goals, shape: grid.shape() }.found_at(py, moment)
    }
}

#[pymethods]
impl Route {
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
        cells::to_array(py, self.found.path(), self.shape)
    }

    #[getter]
    fn broken<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.broken(), self.shape)
    }

    #[getter]
    fn waypoints<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.waypoints(), self.shape)
    }

    #[getter]
    fn length(&self) -> Option<f64> {
        self.found.length()
    }

    #[getter]
    fn tradeoff(&self) -> Vec<(u64, f64)> {
        self.found.tradeoff().iter().map(|point| (point.breaks, point.cost)).collect()
    }

    #[getter]
    fn actions(this: &Bound<Self>) -> Outcome<Vec<&'static str>> {
        let Self { found, options, starts, goals, .. } = this.get();
        if found.path().is_empty() {
            return Ok(Vec::new());
        }
        let grid = this.as_super().get().moment.grid()?;
        let steps = grid.replay(&options.rules, &options.route(starts, goals), found.path())?.steps;
        Ok(collected(steps.iter().map(|step| step.action.name()))?)
    }

    #[getter]
    fn notes(this: &Bound<Self>) -> Outcome<Vec<String>> {
        let (Self { options, starts, .. }, grid) = (this.get(), this.as_super().get().moment.grid()?);
        Ok(options.notes_on_starts(&grid, starts.iter().copied())?)
    }

    #[getter]
    fn stops<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.options.route(&[], &[]).stops().collect::<Vec<_>>(), self.shape)
    }

    #[getter]
    fn hex(this: &Bound<Self>) -> Outcome<Option<&'static str>> {
        let own = this.as_super().get().moment.grid()?.hex();
        Ok(this.get().options.rules.hexagons().or(own).map(Hex::name))
    }

    fn draw<'py>(this: &Bound<'py, Self>, medium: Medium) -> Outcome<Bound<'py, PyBytes>> {
        let Self { found, options, starts, goals, .. } = this.get();
        let grid = this.as_super().get().moment.grid()?;
        let marked = Picture::new(&grid).starts(starts.clone()).goals(goals.clone());
        let query = options.route(starts, goals);
        medium.draw(this.py(), marked.blocked(options.block.clone()).route(found, &options.rules, &query)?)
    }
}

#[pyclass(frozen, extends = Answer, module = "wallbreak._core")]
pub struct Tree {
    pub found: wallbreak::Tree,
    pub terminals: Vec<Cell>,
    pub shape: Shape,
}

#[pymethods]
impl Tree {
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, self.found.cells(), self.shape)
    }

    #[getter]
    fn terminals<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.terminals, self.shape)
    }

    #[getter]
    fn cost(&self) -> f64 {
        self.found.cost()
    }

    #[getter]
    fn hex(&self) -> Option<&'static str> {
        self.found.hex().map(Hex::name)
    }

    /// Of a tree by length: the cells of all branches in turn.
    #[getter]
    fn branch_cells<'py>(&self, py: Python<'py>) -> Outcome<CellArray<'py>> {
        let cells = self.found.branches().unwrap_or_default().iter().flat_map(|branch| &branch.cells);
        Ok(cells::to_array(py, &collected(cells.copied())?, self.shape)?)
    }

    /// Each one's count of cells, its cost and its length.
    #[getter]
    fn branches(&self) -> Option<Vec<(usize, f64, f64)>> {
        Some(
            self.found
                .branches()?
                .iter()
                .map(|branch| (branch.cells.len(), branch.cost, branch.length))
                .collect(),
        )
    }

    #[getter]
    fn optimal(&self) -> bool {
        self.found.optimal()
    }

    #[getter]
    fn lower_bound(&self) -> f64 {
        self.found.lower_bound()
    }

    fn draw<'py>(this: &Bound<'py, Self>, medium: Medium) -> Outcome<Bound<'py, PyBytes>> {
        let (Self { found, terminals, .. }, grid) = (this.get(), this.as_super().get().moment.grid()?);
        medium.draw(this.py(), Picture::new(&grid).terminals(terminals.clone()).tree(found))
    }
}
