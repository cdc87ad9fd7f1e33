//! Each question: from its options to the engine, and from the engine's answer to a reply.

use serde::Serialize;
use serde_json::json;
use wallbreak::fallible::collected;
use wallbreak::{Branch, Cell, Error, Grid, Query, Route, Solver};
use wallbreak_formats::option_table::{Ask, Options};

use crate::cells;
use crate::message::{Failure, Named, Reply, named};
use crate::options::Values;

/// A question about one route.
pub struct Asked {
    pub options: Options,
    pub query: Query,
    with_actions: bool,
    starts: Vec<Cell>,
}

/// Not `json!`, which would allocate for each cell of a long path.
#[derive(Serialize)]
pub struct RouteAnswer {
    status: &'static str,
    cost: f64,
    breaks: u64,
    path: Vec<Named>,
    broken: Vec<Named>,
    tradeoff: Vec<serde_json::Value>,
    search: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<&'static str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waypoints: Vec<Named>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
}

impl RouteAnswer {
    fn new(grid: &Grid, route: &Route) -> Self {
        let tradeoff =
            route.tradeoff().iter().map(|point| json!({ "breaks": point.breaks, "cost": point.cost }));
        Self {
            status: route.status().name(),
            cost: route.cost(),
            breaks: route.breaks(),
            path: named(grid, route.path()),
            broken: named(grid, route.broken()),
            tradeoff: tradeoff.collect(),
            search: route.search(),
            actions: None,
            notes: Vec::new(),
            waypoints: named(grid, route.waypoints()),
            length: route.length(),
        }
    }
}

impl Asked {
    pub fn read(request: &mut Values) -> Result<Self, Failure> {
        let (starts, goals, mut given) =
            (request.cells("starts", "start")?, request.cells("goals", "goal")?, request.options()?);
        let with_actions = given.take("actions")?.unwrap_or(false);
        let options = given.into_options(Ask::Route)?;
        Ok(Self { query: options.route(&starts, &goals), options, with_actions, starts })
    }

    pub fn answer(&self, grid: &Grid, route: &Route) -> Result<RouteAnswer, Failure> {
        let Self { options, query, with_actions, starts } = self;
        let replay = (*with_actions && !route.path().is_empty())
            .then(|| grid.replay(&options.rules, query, route.path()));
        let steps = replay.transpose()?.into_iter().flat_map(|replay| replay.steps);
        Ok(RouteAnswer {
            actions: with_actions.then(|| steps.map(|step| step.action.name()).collect()),
            notes: notes(options, grid, starts)?,
            ..RouteAnswer::new(grid, route)
        })
    }
}

fn notes(options: &Options, grid: &Grid, starts: &[Cell]) -> Result<Vec<String>, Error> {
    Ok([options.rules.misspelt(grid), options.notes_on_starts(grid, starts.iter().copied())?].concat())
}

pub fn route(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let asked = Asked::read(&mut request)?;
    asked.answer(grid, &solver.route(grid, &asked.options.rules, &asked.query)?).map(Reply::new)
}

/// The starts and the goals are equally many.
pub fn batch(grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let (starts, goals, mut given) =
        (request.cells("starts", "start")?, request.cells("goals", "goal")?, request.options()?);
    let (pairs, with_paths) =
        (collected(starts.into_iter().zip(goals))?, given.take("paths")?.unwrap_or(false));
    let batch = given.into_options(Ask::Batch)?.batch(grid);
    if with_paths {
        return Ok(Reply::new(collected(
            batch.routes(&pairs)?.iter().map(|route| RouteAnswer::new(grid, route)),
        )?));
    }
    Reply::new(true).with(batch.costs(&pairs)?.as_slice().iter().map(|cost| cost.to_le_bytes()))
}

pub fn connected(
    solver: &mut Solver,
    grid: &Grid,
    call: &str,
    mut request: Values,
) -> Result<Reply, Failure> {
    let (starts, goals) = (request.cells("starts", "start")?, request.cells("goals", "goal")?);
    let rules = &request.options()?.into_options(Ask::Prepare)?.rules;
    Ok(match (call, &starts[..], &goals[..]) {
        ("connected", &[start], &[goal]) => Reply::new(solver.connected(grid, rules, start, goal)?),
        _ => Reply::new(named(
            grid,
            &solver.would_cut(grid, rules, &request.cells("cells", "cell")?, &starts, &goals)?,
        )),
    })
}

pub fn explain(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let Asked { options: Options { rules, .. }, query, .. } = Asked::read(&mut request)?;
    let obstacle = solver.explain(grid, &rules, &query)?;
    Ok(Reply::new(json!({ "obstacle": obstacle.map(|obstacle| obstacle.to_string()) })))
}

pub fn replay(grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    #[derive(Serialize)]
    struct Step {
        action: &'static str,
        cost: f64,
        breaks: u64,
    }
    let Asked { options: Options { rules, .. }, query, .. } = Asked::read(&mut request)?;
    let path = request.cells("path", "cell")?;
    let steps = grid.replay(&rules, &query, &path)?.steps.into_iter().map(|step| Step {
        action: step.action.name(),
        cost: step.cost,
        breaks: step.breaks,
    });
    Ok(Reply::new(steps.collect::<Vec<_>>()))
}

pub fn field(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let (sources, mut given) = (request.cells("sources", "source")?, request.options()?);
    let toward = given.take("toward")?.unwrap_or(false);
    let with_directions = given.take("directions")?.unwrap_or(false);
    let options = given.into_options(Ask::Field)?;
    let field = solver.field(grid, &options.rules, &options.field(&sources, toward))?;
    let costs = cells::all(grid).map(|cell| field.cost(cell).to_le_bytes());
    let steps = if with_directions { collected(field.offsets()?)? } else { Vec::new() };
    let (mut json, notes) =
        (json!({ "search": field.search() }), notes(&options, grid, if toward { &[] } else { &sources })?);
    let stepless = cells::all(grid).zip(&steps).filter(|(_, step)| **step == [0; 3]);
    let jump =
        |(cell, _): (Cell, _)| Some(field.step(cell).transpose()?.map(|next| named(grid, &[cell, next])));
    let jumps = stepless.filter_map(jump).collect::<Result<Vec<_>, Error>>()?;
    for (key, list) in
        [("notes", json!(notes)), ("jumps", json!(jumps))].into_iter().filter(|entry| entry.1 != json!([]))
    {
        json[key] = list;
    }
    let (reply, steps) =
        (Reply::new(json).with(costs)?, steps.iter().map(|step| step.map(i8::cast_unsigned)));
    let reply = if grid.shape().is_volume {
        reply.with(steps)
    } else {
        reply.with(steps.map(|[_, row, col]| [row, col]))
    };
    solver.recycle(field);
    reply
}

pub fn connect(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let terminals = request.cells("terminals", "terminal")?;
    let options = request.options()?.into_options(Ask::Tree)?;
    let tree = solver.connect(grid, &options.tree(&terminals))?;
    let mut json = json!({
        "status": tree.status().name(),
        "cost": tree.cost(),
        "cells": named(grid, tree.cells()),
        "optimal": tree.optimal(),
        "lower_bound": tree.lower_bound(),
        "search": tree.search(),
    });
    if let Some(branches) = tree.branches() {
        let branch = |own: &Branch| json!({ "cells": named(grid, &own.cells), "cost": own.cost, "length": own.length });
        json["branches"] = branches.iter().map(branch).collect();
    }
    Ok(Reply::new(json))
}
