//! The questions that a grid answers.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use wallbreak::fallible::collected;
use wallbreak::{Batch, Cell, Claim, Costs, Error, FieldQuery, Prepare, Rules, Solver, Verdict};
use wallbreak_formats::Map;
use wallbreak_formats::option_table::{Ask, Options};

use crate::answers::{Answer, Asked, Route, Tree};
use crate::cells::{self, Areas, CellArray};
use crate::corridor::Corridor;
use crate::error::{Outcome, in_python};
use crate::field::Field;
use crate::frames::{Flow, PendingRoute, Progress};
use crate::grid::{Any, Dict, Grid};
use crate::interrupt;
use crate::layers::{self, Floats, Found};
use crate::options::{self, Argument};

/// A question's name, and its options.
type Call<'py> = (String, Dict<'py>);

impl Grid {
    fn options(&self, given: &Dict, ask: Ask, grid: &wallbreak::Grid) -> Outcome<Options> {
        let mut options = options::read(given, ask, Some(grid))?;
        let (py, on_units) = (given.py(), options.take_units(ask, grid, self.world.as_ref())?);
        for warning in on_units.map(in_python).into_iter().chain(options.rules.misspelt(grid)) {
            py.import("warnings")?.call_method1("warn", (warning, py.None(), 2))?;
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
