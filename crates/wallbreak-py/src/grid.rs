//! A grid's cells, and its edits.

use std::collections::BTreeMap;

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyString, PyTuple};
use wallbreak::fallible::collected;
use wallbreak::{Cell, Hex, Terrain};
use wallbreak_formats::Picture;
use wallbreak_formats::option_table::Ask;

use crate::cells::{self, CellArray};
use crate::draw::Medium;
use crate::error::{Outcome, bad_value, must_be};
use crate::layers::{self, Floats};
use crate::live::{Live, Moment};
use crate::options::{self, Argument};
use crate::world::Georeference;

pub type Any<'py> = Bound<'py, PyAny>;
pub type Dict<'py> = Bound<'py, PyDict>;

/// Each cell's cost and hardness, and the special cells of each meaning.
type Arrays<'py> =
    (Bound<'py, PyArrayDyn<f64>>, Bound<'py, PyArrayDyn<u32>>, BTreeMap<String, CellArray<'py>>);

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Grid {
    pub live: Live,
    /// For the options that take the map's units.
    pub world: Option<wallbreak_formats::Georeference>,
}

impl From<Live> for Grid {
    fn from(live: Live) -> Self {
        Self { live, world: None }
    }
}

impl Grid {
    pub fn two(&self, given: [(&Any, &str); 2]) -> Outcome<[Cell; 2]> {
        let grid = self.live.snapshot();
        let [one, other] = given.map(|(cell, name)| cells::one(cell, name, &grid));
        Ok([one?, other?])
    }
}

fn to_terrain(value: &Any) -> Outcome<Terrain> {
    let given = Argument { key: "terrain", value };
    if !value.is_instance_of::<PyString>() {
        return given.number().map(|cost| Terrain::from_numbers(cost, 0));
    }
    given.text()?.parse().map_err(|_| {
        let (last, others) = Terrain::SPELLINGS.split_last().expect("there are spellings");
        bad_value(must_be(
            given.key,
            &format!("a cost from 0 up, '{}' or '{last}'", others.join("', '")),
            value,
        ))
    })
}

#[pymethods]
impl Grid {
    /// The map that an answer was found on.
    #[staticmethod]
    fn at(moment: &Moment) -> Outcome<Self> {
        Ok(Live::new(moment.grid()?).into())
    }

    fn copy(&self) -> Self {
        Live::new(self.live.snapshot()).into()
    }

    /// The same cells, which are edited together with these, at another place.
    fn placed(&self, world: Option<&Georeference>) -> Self {
        Self { live: self.live.clone(), world: world.map(|world| world.0.clone()) }
    }

    fn cell_at(&self, world: &Georeference, x: f64, y: f64) -> Outcome<(usize, usize)> {
        let Cell { row, col } = world.0.cell(&self.live.snapshot(), x, y)?;
        Ok((row, col))
    }

    fn same_as(&self, py: Python, other: &Self) -> bool {
        let (ours, theirs) = (self.live.snapshot(), other.live.snapshot());
        py.detach(|| ours == theirs)
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.live.snapshot().shape().sides().as_slice())
    }

    /// Checks cells, and returns them as an array.
    fn cells<'py>(&self, cells: &Any<'py>, name: &str) -> Outcome<CellArray<'py>> {
        let grid = self.live.snapshot();
        Ok(cells::to_array(cells.py(), &cells::many(cells, name, &grid)?, grid.shape())?)
    }

    fn get<'py>(&self, cell: &Any<'py>) -> Outcome<Any<'py>> {
        let (py, grid) = (cell.py(), self.live.snapshot());
        Ok(match grid.get(cells::one(cell, "cell", &grid)?).unwrap_or(Terrain::Solid) {
            Terrain::Floor(cost) => PyFloat::new(py, cost).into_any(),
            other => PyString::new(py, &other.to_string()).into_any(),
        })
    }

    fn set_one(&self, cell: &Any, terrain: &Any) -> Outcome<()> {
        // The snapshot must be gone before the edit, or the edit would copy the map.
        let cell = cells::one(cell, "cell", &self.live.snapshot())?;
        Ok(self.live.set([(cell, to_terrain(terrain)?)].into_iter())?)
    }

    fn set(&self, cells: &Any, terrain: &Any) -> Outcome<()> {
        let (cells, terrain) = (cells::many(cells, "cells", &self.live.snapshot())?, to_terrain(terrain)?);
        Ok(self.live.set(cells.into_iter().map(|cell| (cell, terrain.clone())))?)
    }

    /// `costs` has one from 0 up for each cell.
    fn set_costs(&self, cells: &Any, costs: Vec<f64>) -> Outcome<()> {
        let cells = cells::many(cells, "cells", &self.live.snapshot())?;
        Ok(self
            .live
            .set(cells.into_iter().zip(costs).map(|(cell, cost)| (cell, Terrain::from_numbers(cost, 0))))?)
    }

    fn elevation<'py>(&self, py: Python<'py>) -> Outcome<Option<Floats<'py>>> {
        layers::elevation(py, &self.live.snapshot())
    }

    fn set_elevation(&self, heights: Option<PyReadonlyArrayDyn<f64>>) -> Outcome<()> {
        let heights = heights.as_ref().map(|array| array.as_slice().map_err(bad_value)).transpose()?;
        Ok(self.live.rebuild(|grid| match heights {
            Some(heights) => grid.set_elevation(heights),
            None => grid.clear_elevation(),
        })?)
    }

    fn direction_costs<'py>(&self, py: Python<'py>) -> Outcome<Option<Floats<'py>>> {
        layers::direction_costs(py, &self.live.snapshot())
    }

    fn set_direction_costs(&self, factors: Option<PyReadonlyArrayDyn<f64>>) -> Outcome<()> {
        let factors = factors.as_ref().map(|array| array.as_slice().map_err(bad_value)).transpose()?;
        Ok(self.live.rebuild(|grid| match factors {
            Some(factors) => grid.set_direction_costs(factors),
            None => grid.clear_direction_costs(),
        })?)
    }

    #[getter]
    fn hex(&self) -> Option<&'static str> {
        self.live.snapshot().hex().map(Hex::name)
    }

    fn set_hex(&self, hex: Option<&str>) -> Outcome<()> {
        Ok(self.live.rebuild(|grid| grid.set_hex(hex.map(str::parse).transpose()?))?)
    }

    /// Takes `hex`, `fence` and `link` as `load` does.
    fn wire(&self, options: &Dict) -> Outcome<()> {
        let options = options::read(options, Ask::Read, None)?;
        Ok(self.live.rebuild(|grid| options.wire(grid))?)
    }

    fn set_link(&self, start: &Any, end: &Any, cost: &Any) -> Outcome<bool> {
        let cost = (!cost.is_none()).then(|| Argument { key: "cost", value: cost }.number()).transpose()?;
        Ok(self.live.set_link(self.two([(start, "start"), (end, "end")])?, cost)?)
    }

    fn set_fence(&self, one: &Any, other: &Any, fenced: &Any) -> Outcome<()> {
        let is_fenced = Argument { key: "fenced", value: fenced }.switch()?;
        Ok(self.live.set_fence(self.two([(one, "one"), (other, "other")])?, is_fenced)?)
    }

    /// The cells of each fence in turn; the same for links; and the costs of those.
    fn wiring<'py>(&self, py: Python<'py>) -> Outcome<(CellArray<'py>, CellArray<'py>, Floats<'py>)> {
        let grid = self.live.snapshot();
        let (fences, links) =
            (collected(grid.fences().flatten())?, collected(grid.links().flat_map(|link| [link.0, link.1]))?);
        let costs = PyArray1::from_vec(py, collected(grid.links().map(|link| link.2))?);
        Ok((cells::to_array(py, &fences, grid.shape())?, cells::to_array(py, &links, grid.shape())?, costs))
    }

    /// The reverse of `wiring`.
    fn restore_wiring(&self, fences: &Any, links: &Any, costs: Vec<f64>) -> Outcome<()> {
        let shape = self.live.snapshot().shape();
        let (fences, links) =
            (cells::unchecked(fences, "fences", shape)?, cells::unchecked(links, "links", shape)?);
        Ok(self.live.rebuild(|grid| {
            fences.as_chunks().0.iter().try_for_each(|&[one, other]| grid.set_fence(one, other, true))?;
            links
                .as_chunks()
                .0
                .iter()
                .zip(costs)
                .try_for_each(|(&[from, to], cost)| grid.restore_link(from, to, cost))
        })?)
    }

    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        let grid = self.live.snapshot();
        let (shape, mut special) = (grid.shape(), BTreeMap::<_, Vec<_>>::new());
        let (costs, hardness): (Vec<_>, Vec<_>) = py.detach(|| {
            let cells = (0..grid.rows()).flat_map(|row| (0..shape.cols).map(move |col| Cell::new(row, col)));
            let numbers = |cell| {
                let terrain = grid.get(cell).expect("the cell is on the map");
                if terrain.is_special() {
                    special.entry(terrain.to_string()).or_default().push(cell);
                }
                terrain.to_numbers()
            };
            cells.map(numbers).unzip()
        });
        let special =
            special.into_iter().map(|(meaning, cells)| Ok((meaning, cells::to_array(py, &cells, shape)?)));
        Ok((
            PyArray1::from_vec(py, costs).reshape(shape.sides().as_slice())?,
            PyArray1::from_vec(py, hardness).reshape(shape.sides().as_slice())?,
            special.collect::<PyResult<_>>()?,
        ))
    }

    fn draw<'py>(&self, py: Python<'py>, medium: Medium, marks: [Any; 3]) -> Outcome<Bound<'py, PyBytes>> {
        let grid = self.live.snapshot();
        let [starts, goals, terminals] = marks.map(|cells| cells::unchecked(&cells, "marks", grid.shape()));
        medium.draw(py, Picture::new(&grid).starts(starts?).goals(goals?).terminals(terminals?))
    }
}
