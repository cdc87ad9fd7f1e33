//! Cells to and from Python.

use std::fmt::{self, Display};

use numpy::ndarray::Array2;
use numpy::prelude::*;
use numpy::{PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PySlice, PyString, PyTuple};
use wallbreak::fallible::{collected, reserve};
use wallbreak::{Cell, Coordinates, Grid, Shape};

use crate::error::{Failure, Outcome, bad_type, bad_value, must_be};

pub type CellArray<'py> = Bound<'py, PyArray2<i64>>;

/// An argument's name, with the place in it of one of its cells.
#[derive(Clone, Copy)]
struct Name<'a>(&'a str, Option<usize>);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.1 {
            Some(index) => write!(f, "{}[{index}]", self.0),
            None => f.write_str(self.0),
        }
    }
}

/// One cell of the map.
pub fn one(value: &Bound<PyAny>, name: &str, grid: &Grid) -> Outcome<Cell> {
    Reader { shape: grid.shape(), checks: true }.one(value, Name(name, None))
}

/// One cell of the map, or any number.
pub fn many(value: &Bound<PyAny>, name: &str, grid: &Grid) -> Outcome<Vec<Cell>> {
    Reader { shape: grid.shape(), checks: true }.all(value, name)
}

/// Cells, and how many of them in turn make each area. Without those counts, each cell is one.
pub type Areas<'py> = (Bound<'py, PyAny>, Option<Vec<usize>>);

pub fn areas((cells, counts): Areas, name: &str, grid: &Grid) -> Outcome<Vec<Vec<Cell>>> {
    let mut cells = many(&cells, name, grid)?.into_iter();
    let counts = counts.unwrap_or_else(|| vec![1; cells.len()]);
    Ok(collected(counts.into_iter().map(|count| cells.by_ref().take(count).collect()))?)
}

/// Cells for a checker, which has its own words for one that is off the map.
pub fn unchecked(value: &Bound<PyAny>, name: &str, shape: Shape) -> Outcome<Vec<Cell>> {
    Reader { shape, checks: false }.all(value, name)
}

pub fn to_array<'py>(py: Python<'py>, cells: &[Cell], shape: Shape) -> PyResult<CellArray<'py>> {
    collect(py, cells.iter().copied(), shape)
}

pub fn collect(py: Python, cells: impl ExactSizeIterator<Item = Cell>, shape: Shape) -> PyResult<CellArray> {
    let (count, axes, mut numbers) = (cells.len(), shape.sides().as_slice().len(), Vec::new());
    reserve(&mut numbers, axes * count).map_err(Failure::from)?;
    match shape.is_volume {
        true => {
            cells.for_each(|cell| numbers.extend(shape.name(cell).as_slice().iter().map(|&at| at as i64)))
        }
        false => cells.for_each(|cell| numbers.extend([cell.row as i64, cell.col as i64])),
    }
    Ok(PyArray2::from_owned_array(
        py,
        Array2::from_shape_vec([count, axes], numbers).expect("each has all its numbers"),
    ))
}

pub fn to_tuple(py: Python, cell: Cell, shape: Shape) -> PyResult<Bound<PyTuple>> {
    PyTuple::new(py, shape.name(cell).as_slice())
}

/// Some numbers as Python prints a tuple of them.
pub fn in_brackets(numbers: &[impl ToString]) -> String {
    format!("({})", numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

/// The shape of a map that an array has.
pub fn shape_of(sides: &[usize]) -> Outcome<Shape> {
    match *sides {
        [rows, cols] => Ok(Shape::flat(rows, cols)),
        [layers, rows, cols] => Ok(Shape::volume([layers, rows, cols])?),
        _ => Err(bad_value("a map has two or three dimensions")),
    }
}

#[derive(Clone, Copy)]
struct Reader {
    shape: Shape,
    /// Whether a cell must be on the map.
    checks: bool,
}

impl Reader {
    fn axes(self) -> usize {
        2 + usize::from(self.shape.is_volume)
    }

    fn names(self) -> &'static str {
        if self.shape.is_volume { "(layer, row, col)" } else { "(row, col)" }
    }

    fn all(self, value: &Bound<PyAny>, name: &str) -> Outcome<Vec<Cell>> {
        let axes = self.axes();
        if let Some(numbers) = self.integers(value) {
            return Ok(vec![self.place(&numbers[..axes], Name(name, None))?]);
        }
        if let Ok(array) = value.cast::<PyUntypedArray>() {
            if array.dtype().kind() == b'b' {
                return Err(bad_type(format!(
                    "{name} must be cells, not a mask; np.argwhere(mask) lists its cells"
                )));
            }
            if !array.is_empty() && array.shape()[array.ndim().min(1)..] != [axes] && array.shape() != [axes]
            {
                let shape = value.getattr("shape")?;
                return Err(bad_value(format!(
                    "{name} must have the shape ({axes},) or (N, {axes}), not {shape}"
                )));
            }
            if let Ok(Ok(numbers)) = value.cast_exact::<PyArray2<i64>>().map(|array| array.try_readonly()) {
                let cell = |(index, numbers)| self.place(numbers, Name(name, Some(index)));
                if let Some(numbers) = numbers.as_slice().ok().filter(|_| array.is_c_contiguous()) {
                    return numbers.chunks_exact(axes).enumerate().map(cell).collect();
                }
            }
            // These all fit, and a list of so many would take a hundred times as long.
            let (kind, bytes) = (array.dtype().kind(), array.dtype().itemsize());
            if array.ndim() == 2
                && (kind == b'i' || kind == b'u' && bytes < 8)
                && value.is_exact_instance_of::<PyUntypedArray>()
            {
                let packed = value.call_method1("astype", ("int64", "C"))?;
                if !packed.cast::<PyUntypedArray>().is_ok_and(|packed| packed.is_empty()) {
                    return self.all(&packed, name);
                }
            }
            return self.all(&value.call_method0("tolist")?, name);
        }
        let refusal = || self.refuse(name, ", or a sequence of cells", value);
        if value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>() {
            return Err(refusal());
        }
        let cell = |(index, item): (usize, PyResult<Bound<PyAny>>)| match item? {
            // A number here means that the whole was meant as one cell.
            item if index == 0 && item.len().is_err() => Err(refusal()),
            item => self.one(&item, Name(name, Some(index))),
        };
        value.try_iter().map_err(|_| refusal())?.enumerate().map(cell).collect()
    }

    fn one(self, value: &Bound<PyAny>, name: Name) -> Outcome<Cell> {
        self.place(&self.integers(value).ok_or_else(|| self.refuse(name, "", value))?[..self.axes()], name)
    }

    /// The error for a value that is no cell, with advice where it is plain what was meant.
    fn refuse(self, name: impl Display, or_else: &str, value: &Bound<PyAny>) -> Failure {
        let holds = |test: fn(&Bound<PyAny>) -> bool| {
            (0..2).any(|at| value.get_item(at).is_ok_and(|item| test(&item)))
        };
        let advice = if value.cast::<PyString>().is_ok_and(|word| word == "outside") {
            "; outside=True makes the map's edge a goal"
        } else if holds(|item| item.is_instance_of::<PySlice>()) {
            "; grid.cost[...] reads many cells, and grid[...] = terrain changes them"
        } else if self.shape.is_volume {
            "; the grid is a volume"
        } else if holds(|item| item.is_instance_of::<PyFloat>()) {
            "; grid.cell(x, y) finds the cell at a point in world coordinates"
        } else {
            ""
        };
        let count = if self.shape.is_volume { "three" } else { "two" };
        bad_type(
            must_be(name, &format!("a cell, as {count} integers {}{or_else}", self.names()), value) + advice,
        )
    }

    /// An integer for each axis, if that is what a value holds.
    fn integers(self, value: &Bound<PyAny>) -> Option<[i64; 3]> {
        let integer =
            |item: &Bound<PyAny>| (!item.is_instance_of::<PyBool>()).then(|| item.extract().ok())?;
        let (tuple, mut numbers) = (value.cast::<PyTuple>().ok(), [0; 3]);
        let len = tuple
            .map(|tuple| tuple.len())
            .or_else(|| value.len().ok().filter(|_| !value.is_instance_of::<PyBytes>()));
        for (index, number) in numbers.iter_mut().enumerate().take(len.filter(|&len| len == self.axes())?) {
            *number = match tuple {
                Some(tuple) => integer(&*tuple.get_borrowed_item(index).ok()?)?,
                None => integer(&value.get_item(index).ok()?)?,
            };
        }
        Some(numbers)
    }

    fn place(self, numbers: &[i64], name: Name) -> Outcome<Cell> {
        let off_map = |why: &str| bad_value(format!("{name} {} is off the map{why}", in_brackets(numbers)));
        let mut indices = [0; 3];
        for (index, &number) in indices.iter_mut().zip(numbers) {
            *index = number.try_into().map_err(|_| off_map(": negative indices do not wrap"))?;
        }
        let place = Coordinates::new(&indices[..numbers.len()]).expect("there is one for each axis");
        let found = if self.checks {
            self.shape.find("cell", place)
        } else {
            self.shape.find_unchecked("cell", place)
        };
        found.map_err(|_| {
            let shape = in_brackets(self.shape.sides().as_slice());
            off_map(&format!(", which has the shape {shape}; a cell is {}, counted from 0", self.names()))
        })
    }
}
