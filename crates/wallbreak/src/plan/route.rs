//! Checks a question about one route, picks its search, and completes the answer.

use crate::board::{Board, Goals};
use crate::cell::Cell;
use crate::error::Error;
use crate::field::Values;
use crate::grid::Grid;
use crate::query::{Query, TOLERANCE};
use crate::route::{Route, Status, Tradeoff};
use crate::rules::Rules;
use crate::search::regions::Regions;
use crate::search::{FieldJob, Found, RouteJob, RouteSearch, budget, flood, general, spread};
use crate::work::{Halt, Workspace};

/// The specialised searches. The first that applies is taken.
const SEARCHES: &[RouteSearch] = &[flood::ROUTE, budget::ROUTE, spread::ROUTE];

/// The name of the search for a question that needs none.
const NO_SEARCH: &str = "none";

pub(crate) fn solve(grid: &Grid, rules: &Rules, query: &Query, work: &mut Workspace) -> Result<Route, Error> {
    solve_on(&Board::new(grid, rules, &query.departure)?, query, work)
}

/// As [`solve`], on a board that was made for the query's departure.
pub(crate) fn solve_on(board: &Board, query: &Query, work: &mut Workspace) -> Result<Route, Error> {
    board.check_starts(&query.starts)?;
    let goals = Goals::new(board, query, &mut work.meter)?;
    let job = RouteJob {
        board,
        starts: &query.starts,
        goals: &goals,
        tick: query.departure.tick,
        heading: query.departure.heading,
        wants_path: !query.cost_only,
    };
    let route = answer(&job, work)?;
    if route.status != Status::Unreachable || !query.closest {
        return Ok(route);
    }
    let nearest = match nearest_reachable(&job, work) {
        Ok(cells) => Goals::new(board, &Query::many([], cells), &mut work.meter)?,
        Err(halt) => return Ok(Route::none(Status::after(halt)?, route.search)),
    };
    let route = answer(&RouteJob { goals: &nearest, ..job }, work)?;
    Ok(if route.status == Status::Found { Route { status: Status::Partial, ..route } } else { route })
}

fn answer(job: &RouteJob, work: &mut Workspace) -> Result<Route, Error> {
    let board = job.board;
    let is_hopeless = |goals: &[Cell]| {
        !goals.iter().any(|&goal| board.can_enter(goal))
            || !work.general_only && Regions::part(board, job.starts, goals)
    };
    if job.goals.listed().is_some_and(is_hopeless) {
        return Ok(Route::none(Status::Unreachable, NO_SEARCH));
    }
    let applies = |search: &&RouteSearch| !work.general_only && (search.applies)(job);
    let search = SEARCHES.iter().find(applies).unwrap_or(&general::ROUTE);
    match work.meter.spend(0).and_then(|()| (search.run)(job, work)) {
        Ok(Some(mut found)) if found.cost <= board.max_cost => {
            if !job.wants_path {
                found.path = Vec::new();
            }
            complete(board, found, search.name)
        }
        Ok(_) => Ok(Route::none(Status::Unreachable, search.name)),
        Err(halt) => Ok(Route::none(Status::after(halt)?, search.name)),
    }
}

/// Adds what follows from the path.
pub(crate) fn complete(board: &Board, found: Found, search: &'static str) -> Result<Route, Error> {
    let Found { cost, path, mut tradeoff } = found;
    if !board.rules.tradeoff {
        tradeoff.clear();
    } else if tradeoff.is_empty() {
        tradeoff.push(Tradeoff { breaks: 0, cost });
    }
    board.check_answer(tradeoff.first().map_or(cost, |dearest| dearest.cost))?;
    let layers = board.layers();
    let mut broken = Vec::new();
    if board.budget > 0 {
        let entered = path.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1]);
        broken.extend(entered.filter(|&cell| layers.walls.get(cell)));
    }
    let breaks = broken.iter().map(|&wall| u64::from(layers.hardness(wall))).sum();
    Ok(Route { status: Status::Found, cost, breaks, path, broken, tradeoff, search })
}

/// Of the cells that can be reached, those that are nearest to a goal.
fn nearest_reachable(job: &RouteJob, work: &mut Workspace) -> Result<Vec<Cell>, Halt> {
    let RouteJob { board, starts, goals, tick, heading, .. } = *job;
    let field_job = FieldJob { board, sources: starts, toward: false, tick, heading };
    let mut values = Values::default();
    (super::field::choose(&field_job, work).run)(&field_job, work, &mut values)?;
    let layers = board.layers();
    let (mut nearest, mut least) = (Vec::new(), f64::INFINITY);
    for cell in (0..layers.rows).flat_map(|row| (0..layers.cols).map(move |col| Cell::new(row, col))) {
        if values.get(layers.index(cell)).is_finite() {
            let squared = goals.squared_distance(cell);
            if squared * (1.0 + TOLERANCE) < least {
                (nearest, least) = (Vec::new(), squared);
            }
            if squared <= least * (1.0 + TOLERANCE) {
                nearest.push(cell);
            }
        }
    }
    Ok(nearest)
}
