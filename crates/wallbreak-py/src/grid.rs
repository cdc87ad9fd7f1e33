//! A grid, and the questions that it answers.

use std::collections::BTreeMap;

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyString, PyTuple};
use wallbreak::fallible::collected;
use wallbreak::{
    Batch, Cell, Claim, Costs, Error, FieldQuery, Hex, Prepare, Rules, Solver, Terrain, Verdict,
};
use wallbreak_formats::option_table::{Ask, Options};
use wallbreak_formats::{Map, Picture};

use crate::answers::{Answer, Asked, Route, Tree};
use crate::cells::{self, Areas, CellArray};
use crate::corridor::Corridor;
use crate::draw::Medium;
use crate::error::{Outcome, bad_value, in_python, must_be};
use crate::field::Field;
use crate::frames::{Flow, PendingRoute, Progress};
use crate::interrupt;
use crate::layers::{self, Floats, Found};
use crate::live::{Live, Moment};
use crate::options::{self, Argument};
use crate::world::Georeference;

type Any<'py> = Bound<'py, PyAny>;
type Dict<'py> = Bound<'py, PyDict>;
/// A question's name, and its options.
type Call<'py> = (String, Dict<'py>);

/// Each cell's cost and hardness, and the special cells of each meaning.
type Arrays<'py> =
    (Bound<'py, PyArrayDyn<f64>>, Bound<'py, PyArrayDyn<u32>>, BTreeMap<String, CellArray<'py>>);

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Grid {
    live: Live,
    /// For the options that take the map's units.
    world: Option<wallbreak_formats::Georeference>,
}

impl From<Live> for Grid {
    fn from(live: Live) -> Self {
        Self { live, world: None }
    }
}

impl Grid {
    fn options(&self, given: &Dict, ask: Ask, grid: &wallbreak::Grid) -> Outcome<Options> {
        let mut options = options::read(given, ask, Some(grid))?;
        if let Some(warning) = options.take_units(ask, grid, self.world.as_ref())? {
            given
                .py()
                .import("warnings")?
                .call_method1("warn", (in_python(warning), given.py().None(), 2))?;
        }
        Ok(options)
    }

    fn rules_of(&self, (name, given): Call) -> Outcome<Rules> {
        let asks = [("field", Ask::Field), ("connect", Ask::Tree), ("batch", Ask::Batch)];
        let (ask, grid) = (
            asks.into_iter().find(|ask| ask.0 == name).map_or(Ask::Route, |ask| ask.1),
            self.live.snapshot(),
        );
        let mut options = options::read(&given, ask, Some(&grid))?;
        options.take_units(ask, &grid, self.world.as_ref())?;
        Ok(options.rules.check().map(|()| options.rules)?)
    }

    fn two(&self, given: [(&Any, &str); 2]) -> Outcome<[Cell; 2]> {
        let grid = self.live.snapshot();
        let [one, other] = given.map(|(cell, name)| cells::one(cell, name, &grid));
        Ok([one?, other?])
    }

    fn pairs(&self, starts: &Any, goals: &Any) -> Outcome<Vec<(Cell, Cell)>> {
        let grid = self.live.snapshot();
        Ok(collected(
            cells::many(starts, "starts", &grid)?.into_iter().zip(cells::many(goals, "goals", &grid)?),
        )?)
    }

    fn routes(
        &self,
        py: Python,
        given: &Dict,
        work: impl FnOnce(Batch) -> Result<Vec<wallbreak::Route>, Error> + Send,
    ) -> Outcome<Vec<Py<Route>>> {
        let (grid, moment) = self.live.now();
        let options = self.options(given, Ask::Batch, &grid)?;
        let routes = interrupt::batch(py, options.limits.clone(), |limits| {
            work(options.batch(&grid).limits(limits))
        })??;
        let answer = |found: wallbreak::Route| {
            let [starts, goals] =
                [found.path().first(), found.path().last()].map(|end| end.copied().into_iter().collect());
            Route { found, options: options.clone(), starts, goals, shape: grid.shape() }
                .found_at(py, moment.clone())
        };
        routes.into_iter().map(answer).collect()
    }

    fn ask(&self, start: &Any, goal: &Any, given: &Dict) -> Outcome<Asked> {
        let (grid, moment) = self.live.now();
        let options = self.options(given, Ask::Route, &grid)?;
        let (starts, goals) = (cells::many(start, "start", &grid)?, cells::many(goal, "goal", &grid)?);
        Ok(Asked { query: options.route(&starts, &goals), grid, moment, options, starts, goals })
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

fn run_batch<'py>(
    py: Python<'py>,
    grid: &wallbreak::Grid,
    options: &Options,
    work: impl FnOnce(Batch) -> Result<Costs, Error> + Send,
) -> Outcome<Floats<'py>> {
    let costs =
        interrupt::batch(py, options.limits.clone(), |limits| work(options.batch(grid).limits(limits)))??;
    Ok(PyArray1::from_vec(py, costs.into_vec()))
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

    fn check(&self, call: Call) -> Outcome<()> {
        self.rules_of(call).map(drop)
    }

    /// Reads features from bytes or a path. For a call, it keeps their floor.
    fn features<'py>(
        &self,
        source: &Any<'py>,
        fields: [Option<String>; 2],
        call: Option<Call>,
    ) -> Outcome<Found<'py>> {
        let rules = call.map(|call| self.rules_of(call)).transpose()?;
        layers::features(source, &Map::new(self.live.snapshot(), self.world.clone()), fields, rules.as_ref())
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

    fn route(&self, py: Python, start: &Any, goal: &Any, options: &Dict) -> Outcome<Py<Route>> {
        let asked = self.ask(start, goal, options)?;
        let Asked { grid, options, query, .. } = &asked;
        let found = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.route(grid, &options.rules, query)
        })?;
        asked.answer(py, found)
    }

    fn begin_route(&self, py: Python, start: &Any, goal: &Any, options: &Dict) -> Outcome<PendingRoute> {
        let asked = self.ask(start, goal, options)?;
        let (Asked { grid, options, query, .. }, solver) = (&asked, Solver::new());
        let pending =
            py.detach(|| solver.limits(options.limits.clone()).begin_route(grid, &options.rules, query))?;
        Ok(PendingRoute(Progress::Running(Box::new((pending, asked))).into()))
    }

    fn connected(&self, py: Python, start: &Any, goal: &Any, options: &Dict) -> Outcome<bool> {
        let ([start, goal], grid) = (self.two([(start, "start"), (goal, "goal")])?, self.live.snapshot());
        let Options { rules, limits, .. } = &self.options(options, Ask::Prepare, &grid)?;
        interrupt::solve(py, &self.live, limits, |solver| solver.connected(&grid, rules, start, goal))
    }

    fn would_cut<'py>(
        &self,
        built: &Any<'py>,
        starts: &Any,
        goals: &Any,
        options: &Dict,
    ) -> Outcome<CellArray<'py>> {
        let (py, grid) = (built.py(), self.live.snapshot());
        let (built, starts) = (cells::many(built, "cells", &grid)?, cells::many(starts, "starts", &grid)?);
        let (goals, options) =
            (cells::many(goals, "goals", &grid)?, self.options(options, Ask::Prepare, &grid)?);
        let cut = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.would_cut(&grid, &options.rules, &built, &starts, &goals)
        })?;
        Ok(cells::to_array(py, &cut, grid.shape())?)
    }

    fn flow(&self, py: Python, goals: &Any, options: &Dict, start_costs: Option<Vec<f64>>) -> Outcome<Flow> {
        let grid = self.live.snapshot();
        let (options, goals) =
            (self.options(options, Ask::Field, &grid)?, cells::many(goals, "goals", &grid)?);
        let query = start_costs.into_iter().fold(options.field(&goals, true), FieldQuery::start_costs);
        let found = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.flow(&grid, &options.rules, &query)
        })?;
        Ok(Flow { found: found.into(), live: self.live.clone(), limits: options.limits })
    }

    fn explain(&self, py: Python, start: &Any, goal: &Any, options: &Dict) -> Outcome<Option<String>> {
        let Asked { grid, options, query, .. } = &self.ask(start, goal, options)?;
        let obstacle = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.explain(grid, &options.rules, query)
        })?;
        Ok(obstacle.map(|obstacle| obstacle.to_string()))
    }

    /// Whether a path, with the cost and the actions claimed for it, is right; why; and a best route, if that beats it.
    fn verify(
        &self,
        path: &Any,
        claims: (Option<f64>, Option<Vec<String>>),
        start: &Any,
        goal: &Any,
        options: &Dict,
    ) -> Outcome<(bool, String, Option<Py<Route>>)> {
        let ((cost, actions), shape) = (claims, self.live.snapshot().shape());
        let claim = cost.into_iter().fold(Claim::new(cells::unchecked(path, "path", shape)?), Claim::cost);
        let actions =
            actions.map(|names| names.iter().map(|name| name.parse()).collect::<Result<Vec<_>, _>>());
        let claim = actions.transpose()?.into_iter().fold(claim, Claim::actions);
        let asked = self.ask(start, goal, options)?;
        let Asked { grid, options, query, .. } = &asked;
        let verdict = interrupt::solve(path.py(), &self.live, &options.limits, |solver| {
            solver.verify(grid, &options.rules, query, &claim)
        })?;
        let (is_right, reason) = (verdict == Verdict::Right, verdict.to_string());
        let best = match verdict {
            Verdict::Beaten { best, .. } => Some(asked.answer(path.py(), best)?),
            _ => None,
        };
        Ok((is_right, reason, best))
    }

    fn field(
        &self,
        py: Python,
        sources: &Any,
        toward: &Any,
        options: &Dict,
        start_costs: Option<Vec<f64>>,
    ) -> Outcome<Py<Field>> {
        let ((grid, moment), toward) = (self.live.now(), Argument { key: "toward", value: toward }.switch()?);
        let options = self.options(options, Ask::Field, &grid)?;
        let sources = cells::many(sources, "sources", &grid)?;
        let query = start_costs.into_iter().fold(options.field(&sources, toward), FieldQuery::start_costs);
        let found = interrupt::solve(py, &self.live, &options.limits, |solver| {
            let mut field = solver.field(&grid, &options.rules, &query)?;
            field.lay_open();
            Ok::<_, Error>(field)
        })?;
        let answer = Answer::base(found.status(), found.search(), moment.clone());
        Ok(Py::new(py, answer.add_subclass(Field { found: Some(found), moment, options, sources, toward }))?)
    }

    /// `slack` is an amount, and whether it is a percentage.
    fn corridor(
        &self,
        start: &Any,
        goal: &Any,
        slack: Option<(f64, bool)>,
        options: &Dict,
    ) -> Outcome<Py<Corridor>> {
        let (py, (grid, moment)) = (start.py(), self.live.now());
        let options = self.options(options, Ask::Field, &grid)?;
        let (starts, goals) = (cells::many(start, "start", &grid)?, cells::many(goal, "goal", &grid)?);
        let found = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.corridor(&grid, &options.rules, &options.corridor(&starts, &goals, slack))
        })?;
        let answer = Answer::base(found.status(), found.search(), moment);
        Ok(Py::new(py, answer.add_subclass(Corridor { found, starts, goals, block: options.block }))?)
    }

    fn connect(&self, py: Python, terminals: Areas, options: &Dict) -> Outcome<Py<Tree>> {
        let (grid, moment) = self.live.now();
        let options = self.options(options, Ask::Tree, &grid)?;
        let areas = cells::areas(terminals, "terminals", &grid)?;
        let found = interrupt::solve(py, &self.live, &options.limits, |solver| {
            solver.connect(&grid, &options.network(areas.iter().map(Vec::as_slice)))
        })?;
        let terminals = areas.concat();
        Ok(Py::new(
            py,
            Answer::base(found.status(), found.search(), moment).add_subclass(Tree {
                found,
                terminals,
                shape: grid.shape(),
            }),
        )?)
    }

    fn prepare(&self, py: Python, options: &Dict) -> Outcome<()> {
        let grid = self.live.snapshot();
        let options = self.options(options, Ask::Prepare, &grid)?;
        // Unlike `Grid::prepare`, an empty batch can be stopped by Ctrl-C.
        run_batch(py, &grid, &options, |batch| batch.prepare(Prepare::Always).costs(&[])).map(drop)
    }

    /// `starts` and `goals` are equally many.
    fn batch<'py>(&self, starts: &Any<'py>, goals: &Any, options: &Dict) -> Outcome<Floats<'py>> {
        let (pairs, grid) = (self.pairs(starts, goals)?, self.live.snapshot());
        let options = self.options(options, Ask::Batch, &grid)?;
        run_batch(starts.py(), &grid, &options, |batch| batch.costs(&pairs))
    }

    fn cost_matrix<'py>(&self, points: Areas, goals: Areas, options: &Dict<'py>) -> Outcome<Any<'py>> {
        let (py, grid) = (options.py(), self.live.snapshot());
        let (starts, goals) = (cells::areas(points, "points", &grid)?, cells::areas(goals, "goals", &grid)?);
        let options = self.options(options, Ask::Batch, &grid)?;
        let costs = run_batch(py, &grid, &options, |batch| batch.cost_matrix(&starts, &goals))?;
        Ok(costs.reshape([starts.len(), goals.len()])?.into_any())
    }

    /// Row after row.
    fn route_matrix(
        &self,
        py: Python,
        points: Areas,
        goals: Areas,
        options: &Dict,
    ) -> Outcome<Vec<Py<Route>>> {
        let grid = self.live.snapshot();
        let (starts, goals) = (cells::areas(points, "points", &grid)?, cells::areas(goals, "goals", &grid)?);
        self.routes(py, options, |batch| batch.route_matrix(&starts, &goals))
    }

    /// As `batch`.
    fn batch_routes(&self, py: Python, starts: &Any, goals: &Any, options: &Dict) -> Outcome<Vec<Py<Route>>> {
        let pairs = self.pairs(starts, goals)?;
        self.routes(py, options, |batch| batch.routes(&pairs))
    }
}
