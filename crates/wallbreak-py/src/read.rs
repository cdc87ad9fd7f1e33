//! Map files, world coordinates and judge inputs.

use std::path::PathBuf;
use std::str::FromStr;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use wallbreak::{Cell, Solver};
use wallbreak_formats::judge::{Case, Problem, Question, Solution};
use wallbreak_formats::{Legend, Map, ReadError, ReadOptions};

use crate::answers::{Route, Tree};
use crate::cells::{self, CellArray};
use crate::error::{Outcome, bad_type, bad_value};
use crate::grid::Grid;
use crate::interrupt;
use crate::live::Live;
use crate::options::Argument;

/// A map's grid, its starts, goals and terminals, its notes and its transform.
type Loaded<'py> = (Grid, [CellArray<'py>; 3], Vec<String>, Option<[f64; 6]>);

/// Reads a map from its content as bytes, or from a path.
#[pyfunction]
pub fn read<'py>(py: Python<'py>, source: &Bound<PyAny>, options: &Bound<PyDict>) -> Outcome<Loaded<'py>> {
    let options = options
        .iter()
        .filter(|(_, value)| !value.is_none())
        .try_fold(ReadOptions::new(), |options, (key, value)| {
            read_option(options, Argument { key: &key.to_string(), value: &value })
        })?;
    let map = match source.cast::<PyBytes>().map(|bytes| bytes.as_bytes()) {
        Ok(bytes) => py.detach(|| Map::from_bytes(bytes, None, &options))?,
        Err(_) => {
            let path: PathBuf = source.extract()?;
            py.detach(|| Map::open(&path, &options))
                .map_err(|error| bad_value(format!("{}: {error}", path.display())))?
        }
    };
    let [starts, goals, terminals] =
        [map.starts(), map.goals(), map.terminals()].map(|marks| cells::to_array(py, marks));
    let (notes, transform) = (map.notes().to_vec(), map.georeference().map(|world| world.transform()));
    Ok((Grid(Live::new(map.into_grid())), [starts?, goals?, terminals?], notes, transform))
}

fn read_option(options: ReadOptions, given: Argument) -> Outcome<ReadOptions> {
    fn parse<T: FromStr<Err = ReadError>>(given: Argument) -> Outcome<T> {
        given.text()?.parse().map_err(|error| bad_value(format!("{}: {error}", given.key)))
    }
    Ok(match given.key {
        "format" => options.format(parse(given)?),
        "legend" => match given.value.cast::<PyDict>() {
            Ok(meanings) => {
                options.legend(meanings.iter().try_fold(Legend::new(), |legend, (symbol, meaning)| {
                    parse(Argument { value: meaning.str()?.as_any(), ..given })
                        .map(|meaning| legend.with(&symbol.to_string(), meaning))
                })?)
            }
            Err(_) => options.legend(parse(given)?),
        },
        "skip_lines" => options.skip_lines(given.count()? as usize),
        "skip_columns" => options.skip_columns(given.count()? as usize),
        "decimal" => options.decimal(parse(given)?),
        "threshold" => options.threshold(given.number()?),
        "invert" => options.invert(given.switch()?),
        "grey_cost" => options.grey_cost(given.switch()?),
        "unknown" => options.unknown(parse(Argument { value: given.value.str()?.as_any(), ..given })?),
        "layer" => match given.value.extract::<Vec<String>>() {
            Ok(names) => names.into_iter().fold(options, ReadOptions::layer),
            Err(_) => options.layer(given.text()?),
        },
        "wall_property" => options.wall_property(given.text()?),
        "cost_property" => options.cost_property(given.text()?),
        key => return Err(bad_type(format!("unexpected keyword argument '{key}'"))),
    })
}

#[pyclass(frozen, module = "wallbreak._core")]
pub struct Georeference(wallbreak_formats::Georeference);

#[pymethods]
impl Georeference {
    #[new]
    fn new(transform: [f64; 6]) -> Outcome<Self> {
        Ok(Self(wallbreak_formats::Georeference::from_transform(transform)?))
    }

    fn cell_size(&self) -> (f64, f64) {
        self.0.cell_size()
    }

    fn xy<'py>(&self, cells: &Bound<'py, PyAny>) -> Outcome<Bound<'py, PyArray2<f64>>> {
        let (py, cells) = (cells.py(), cells::unchecked(cells, "cells")?);
        let points = cells.iter().flat_map(|&cell| <[f64; 2]>::from(self.0.xy(cell)));
        Ok(PyArray1::from_iter(py, points).reshape([cells.len(), 2])?)
    }

    fn cell(&self, grid: &Grid, x: f64, y: f64) -> Outcome<(usize, usize)> {
        let Cell { row, col } = self.0.cell(&grid.0.snapshot(), x, y)?;
        Ok((row, col))
    }
}

fn solve_all(py: Python, problem: &str, text: &[u8], cost_only: bool) -> Outcome<Vec<(Case, i64, Solution)>> {
    let problem: Problem = problem.parse()?;
    interrupt::search(py, Default::default(), |limits| {
        let mut solver = Solver::new().limits(limits);
        let solve = |case: Result<Case, _>| {
            let case = case?;
            let (answer, solution) = case.solve(&mut solver, cost_only)?;
            Ok((case, answer, solution))
        };
        problem.read(text).map(solve).collect()
    })?
}

#[pyfunction]
pub fn judge(py: Python, problem: &str, text: &[u8]) -> Outcome<Vec<i64>> {
    Ok(solve_all(py, problem, text, true)?.into_iter().map(|(_, answer, _)| answer).collect())
}

/// A case's answer, summary, broken walls or opened doors, grid and solution.
type Solved<'py> = (i64, String, CellArray<'py>, Grid, Bound<'py, PyAny>);

#[pyfunction]
pub fn judge_cases<'py>(py: Python<'py>, problem: &str, text: &[u8]) -> Outcome<Vec<Solved<'py>>> {
    let convert = |(case, answer, solution): (Case, _, _)| {
        let (summary, broken) = (case.summary(&solution)?, cells::to_array(py, &case.broken(&solution))?);
        let (live, [start, goal]) = (Live::new(case.grid().clone()), case.marks());
        let moment = live.now().1;
        let solution = match (solution, case.question()) {
            (Solution::Route(found), Question::Route(rules, query)) => {
                let marks = [vec![start], vec![goal], Vec::new()];
                Bound::new(py, Route { found, moment, rules, query, marks })?.into_any()
            }
            (Solution::Tree(found), _) => {
                Bound::new(py, Tree { found, moment, terminals: vec![start, goal] })?.into_any()
            }
            _ => unreachable!("a route answers a question about a route"),
        };
        Ok((answer, summary, broken, Grid(live), solution))
    };
    solve_all(py, problem, text, false)?.into_iter().map(convert).collect()
}
