//! Fields.

use std::iter::repeat_n;

use numpy::ndarray::ArrayView1;
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use wallbreak::fallible::{collected, reserve};
use wallbreak::{Cell, Error, Hex, Shape};
use wallbreak_formats::Picture;
use wallbreak_formats::option_table::Options;

use crate::answers::{Answer, Route};
use crate::cells::{self, CellArray};
use crate::draw::Medium;
use crate::error::{Outcome, bad_value};
use crate::interrupt;
use crate::live::Moment;

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

#[pyclass(frozen, extends = Answer, module = "wallbreak._core")]
pub struct Field {
    /// Taken only by `drop`.
    pub found: Option<wallbreak::Field>,
    /// The base class has it too, but is out of reach in `drop`.
    pub moment: Moment,
    pub options: Options,
    pub sources: Vec<Cell>,
    pub toward: bool,
}

/// The next field of the same grid reuses this one's memory.
impl Drop for Field {
    fn drop(&mut self) {
        let mut solver = self.moment.live.take_solver();
        self.found.take().into_iter().for_each(|field| solver.recycle(field));
        self.moment.live.return_solver(solver);
    }
}

impl Field {
    fn found(&self) -> &wallbreak::Field {
        self.found.as_ref().expect("the field is not dropped yet")
    }

    fn grid_shape(&self) -> Shape {
        self.found().grid().shape()
    }

    fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + use<> {
        let (rows, cols) = (self.found().grid().rows(), self.found().grid().cols());
        (0..rows * cols).map(move |at| Cell::new(at / cols, at % cols))
    }

    /// In the grid's shape, with one more axis if there is more than one for each cell.
    fn shaped<'py, T: Element>(&self, values: Bound<'py, PyArray1<T>>) -> Outcome<Array<'py, T>> {
        let each = Some(values.len() / self.cells().len()).filter(|&each| each > 1);
        Ok(values.reshape([self.grid_shape().sides().as_slice(), each.as_slice()].concat())?)
    }

    /// The last so many of each cell's three numbers as the grid has axes.
    fn by_axes<'py, T: Element + Copy>(
        &self,
        py: Python<'py>,
        mut numbers: impl FnMut(Cell) -> Result<[T; 3], Error> + Send,
    ) -> Outcome<Array<'py, T>> {
        let (axes, mut all) = (self.grid_shape().sides().as_slice().len(), Vec::new());
        reserve(&mut all, axes * self.cells().len())?;
        py.detach(|| {
            self.cells().try_for_each(|cell| numbers(cell).map(|own| all.extend_from_slice(&own[3 - axes..])))
        })?;
        self.shaped(PyArray1::from_vec(py, all))
    }
}

#[pymethods]
impl Field {
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.grid_shape().sides().as_slice())
    }

    #[getter]
    fn sources<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.sources, self.grid_shape())
    }

    #[getter]
    fn block<'py>(&self, py: Python<'py>) -> PyResult<CellArray<'py>> {
        cells::to_array(py, &self.options.block, self.grid_shape())
    }

    /// `out` must be aligned, and in C order.
    fn write_to(&self, py: Python, mut out: PyReadwriteArrayDyn<f64>) -> Outcome<()> {
        let costs = out.as_slice_mut().map_err(bad_value)?;
        Ok(py.detach(|| self.found().write_to(costs))?)
    }

    /// The costs with no copy, if they lie so. A copy would take 8 more bytes for each voxel of a volume.
    #[allow(unsafe_code, reason = "lends memory to NumPy")]
    fn view<'py>(this: &Bound<'py, Self>) -> Outcome<Option<Array<'py, f64>>> {
        let Some(costs) = this.get().found().as_slice() else { return Ok(None) };
        // SAFETY: the array keeps `this` alive, and the costs are neither changed nor moved until that is dropped, as
        // the class is frozen. NumPy does not let the array be made writeable again, as `this` has no buffer.
        let array = unsafe { PyArray1::borrow_from_array(&ArrayView1::from(costs), this.clone().into_any()) };
        array.readwrite().make_nonwriteable();
        this.get().shaped(array).map(Some)
    }

    fn source<'py>(&self, py: Python<'py>) -> Outcome<Array<'py, i64>> {
        let (grid, outside, mut places) = (self.found().grid(), self.sources.len(), Vec::new());
        reserve(&mut places, self.cells().len())?;
        py.detach(|| {
            let (allocation, mut found) =
                (self.found().allocation()?, collected(repeat_n(0.0, grid.cols()))?);
            for row in 0..grid.rows() {
                allocation.fill_row(row, &mut found, -1.0, |place| place.min(outside) as f64);
                places.extend(found.iter().map(|&place| place as i64));
            }
            Ok::<_, Error>(())
        })?;
        self.shaped(PyArray1::from_vec(py, places))
    }

    fn angles<'py>(&self, py: Python<'py>) -> Outcome<Array<'py, f64>> {
        let angles = py.detach(|| {
            let angle = self.found().angles()?;
            collected(self.cells().map(|cell| angle(cell).unwrap_or(f64::NAN)))
        })?;
        self.shaped(PyArray1::from_vec(py, angles))
    }

    fn directions<'py>(&self, py: Python<'py>) -> Outcome<Array<'py, i8>> {
        let mut offsets = py.detach(|| self.found().offsets())?;
        self.by_axes(py, |_| Ok(offsets.next().unwrap_or_default()))
    }

    fn next<'py>(&self, py: Python<'py>) -> Outcome<Array<'py, i64>> {
        self.by_axes(py, |cell| {
            let next = self.grid_shape().voxel(self.found().step(cell)?.unwrap_or(cell));
            Ok([next.layer, next.row, next.col].map(|at| at as i64))
        })
    }

    fn step<'py>(&self, cell: &Bound<'py, PyAny>) -> Outcome<Option<Bound<'py, PyTuple>>> {
        let (py, at) = (cell.py(), cells::one(cell, "cell", self.found().grid())?);
        let next = py.detach(|| self.found().step(at))?;
        Ok(next.map(|next| cells::to_tuple(py, next, self.grid_shape())).transpose()?)
    }

    #[getter]
    fn hex(&self) -> Option<&'static str> {
        self.found().hex().map(Hex::name)
    }

    #[getter]
    fn notes(&self) -> Outcome<Vec<String>> {
        let starts = self.sources.iter().copied().filter(|_| !self.toward);
        Ok(self.options.notes_on_starts(self.found().grid(), starts)?)
    }

    fn route(&self, py: Python, cell: &Bound<PyAny>) -> Outcome<Py<Route>> {
        let cell = cells::one(cell, "cell", self.found().grid())?;
        let found = interrupt::solve(py, &self.moment.live, &self.options.limits, |solver| {
            self.found().route_with(solver, cell)
        })?;
        let (starts, goals) = match self.toward {
            true => (vec![cell], self.sources.clone()),
            false => (found.path().first().copied().into_iter().collect(), vec![cell]),
        };
        Route { found, options: self.options.clone(), starts, goals, shape: self.grid_shape() }
            .found_at(py, self.moment.clone())
    }

    /// With a number for each source, it draws the allocation. Only `marked` cells get a mark.
    fn draw<'py>(
        &self,
        py: Python<'py>,
        medium: Medium,
        marked: &Bound<PyAny>,
        ids: Option<Vec<f64>>,
    ) -> Outcome<Bound<'py, PyBytes>> {
        let allocation = ids.as_ref().map(|_| py.detach(|| self.found().allocation())).transpose()?;
        let picture = match allocation.as_ref().zip(ids.as_ref()) {
            Some((allocation, ids)) => Picture::of_allocation(allocation, ids),
            None => Picture::of_field(self.found()),
        };
        let mark = if self.toward { Picture::goals } else { Picture::starts };
        medium.draw(
            py,
            mark(
                picture.blocked(self.options.block.clone()),
                cells::unchecked(marked, "marks", self.grid_shape())?,
            ),
        )
    }
}
