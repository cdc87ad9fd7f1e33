//! Each question: from its options to the engine, and from the engine's answer to a reply.

use serde::Serialize;
use serde_json::json;
use wallbreak::fallible::collected;
use wallbreak::{Branch, Cell, Error, Grid, Query, Rules, Solver};
use wallbreak_formats::option_table::Ask;

use crate::cells;
use crate::message::{Failure, Named, Reply, named};
use crate::options::Values;

fn route_question(request: &mut Values) -> Result<(Rules, Query), Failure> {
    let (starts, goals) = (request.cells("starts", "start")?, request.cells("goals", "goal")?);
    let mut given = request.options()?;
    // So that the options of a route serve here too.
    given.take::<bool>("actions")?;
    let options = given.into_options(Ask::Route)?;
    let query = options.route(&starts, &goals);
    Ok((options.rules, query))
}

pub fn route(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    // Not `json!`, which would allocate for each cell of a long path.
    #[derive(Serialize)]
    struct Answer {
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
    let (starts, goals, mut given) =
        (request.cells("starts", "start")?, request.cells("goals", "goal")?, request.options()?);
    let with_actions = given.take("actions")?.unwrap_or(false);
    let options = given.into_options(Ask::Route)?;
    let query = options.route(&starts, &goals);
    let route = solver.route(grid, &options.rules, &query)?;
    let replay =
        (with_actions && !route.path().is_empty()).then(|| grid.replay(&options.rules, &query, route.path()));
    let steps = replay.transpose()?.into_iter().flat_map(|replay| replay.steps);
    let tradeoff = route.tradeoff().iter().map(|point| json!({ "breaks": point.breaks, "cost": point.cost }));
    Ok(Reply::new(Answer {
        status: route.status().name(),
        cost: route.cost(),
        breaks: route.breaks(),
        path: named(grid, route.path()),
        broken: named(grid, route.broken()),
        tradeoff: tradeoff.collect(),
        search: route.search(),
        actions: with_actions.then(|| steps.map(|step| step.action.name()).collect()),
        notes: options.notes_on_starts(grid, starts)?,
        waypoints: named(grid, route.waypoints()),
        length: route.length(),
    }))
}

pub fn explain(solver: &mut Solver, grid: &Grid, mut request: Values) -> Result<Reply, Failure> {
    let (rules, query) = route_question(&mut request)?;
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
    let (rules, query) = route_question(&mut request)?;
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
    let (mut json, notes) = (
        json!({ "search": field.search() }),
        options.notes_on_starts(grid, sources.into_iter().filter(|_| !toward))?,
    );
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
