//! What lasts from frame to frame: flows, and searches that are under way.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::PyReadwriteArrayDyn;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyTuple;
use wallbreak::Limits;

use crate::answers::{Asked, Route};
use crate::cells::{self, CellArray};
use crate::error::{Outcome, bad_value};
use crate::interrupt;
use crate::live::Live;
use crate::options::Argument;

type Any<'py> = Bound<'py, PyAny>;

/// The work between two looks for Ctrl-C.
const SLICE: u64 = 1 << 18;

/// It lets go of the GIL while it waits, as the holder of the lock may need that.
fn lock<'a, T>(py: Python, mutex: &'a Mutex<T>) -> MutexGuard<'a, T> {
    mutex.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
}

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Flow {
    pub found: Mutex<wallbreak::Flow>,
    pub live: Live,
    pub limits: Limits,
}

#[pymethods]
impl Flow {
    fn update<'py>(&self, py: Python<'py>) -> Outcome<CellArray<'py>> {
        let (flow, grid) = (&mut *lock(py, &self.found), self.live.snapshot());
        let changed =
            interrupt::solve(py, &self.live, &self.limits, |solver| flow.update_with(solver, &grid))?;
        Ok(cells::collect(py, changed, grid.shape())?)
    }

    #[getter]
    fn status(&self, py: Python) -> &'static str {
        lock(py, &self.found).field().status().name()
    }

    #[getter]
    fn goals<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        let flow = lock(py, &self.found);
        cells::to_array(py, flow.goals(), flow.field().grid().shape())
    }

    fn set_goals(&self, goals: &Any) -> Outcome<()> {
        let cells = cells::many(goals, "goals", &self.live.snapshot())?;
        Ok(lock(goals.py(), &self.found).set_goals(cells)?)
    }

    /// `out` must be aligned, and in C order.
    fn write_to(&self, py: Python, mut out: PyReadwriteArrayDyn<f64>) -> Outcome<()> {
        let (costs, flow) = (out.as_slice_mut().map_err(bad_value)?, &*lock(py, &self.found));
        Ok(py.detach(|| flow.field().write_to(costs))?)
    }

    fn cost(&self, cell: &Any) -> Outcome<f64> {
        let at = cells::one(cell, "cell", &self.live.snapshot())?;
        Ok(lock(cell.py(), &self.found).cost(at))
    }

    fn step<'py>(&self, cell: &Any<'py>) -> Outcome<Option<Bound<'py, PyTuple>>> {
        let (py, at) = (cell.py(), cells::one(cell, "cell", &self.live.snapshot())?);
        let flow = lock(py, &self.found);
        Ok(flow.step(at)?.map(|next| cells::to_tuple(py, next, flow.field().grid().shape())).transpose()?)
    }

    fn advance<'py>(&self, units: &Any<'py>) -> Outcome<CellArray<'py>> {
        let (py, mut units) = (units.py(), cells::many(units, "units", &self.live.snapshot())?);
        let flow = lock(py, &self.found);
        flow.advance(&mut units)?;
        Ok(cells::to_array(py, &units, flow.field().grid().shape())?)
    }
}

#[pyclass(frozen, module = "wallbreak._core")]
pub struct PendingRoute(pub Mutex<Progress>);

pub enum Progress {
    Running(Box<(wallbreak::PendingRoute, Asked)>),
    /// The map that it was asked on is let go.
    Done(Py<Route>),
}

#[pymethods]
impl PendingRoute {
    fn resume(&self, py: Python, work: &Any) -> Outcome<Option<Py<Route>>> {
        let (mut left, progress) = (Argument { key: "work", value: work }.count()?, &mut *lock(py, &self.0));
        let (pending, asked) = match progress {
            Progress::Running(running) => &mut **running,
            Progress::Done(route) => return Ok(Some(route.clone_ref(py))),
        };
        loop {
            if let Some(found) = py.detach(|| pending.resume(left.min(SLICE)).map(|found| found.cloned()))? {
                let route = asked.clone().answer(py, found)?;
                *progress = Progress::Done(route.clone_ref(py));
                return Ok(Some(route));
            } else if left <= SLICE {
                return Ok(None);
            }
            left -= SLICE;
            py.check_signals()?;
        }
    }
}
