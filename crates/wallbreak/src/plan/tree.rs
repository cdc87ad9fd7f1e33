//! Checks a question about joining terminals, picks its search, and completes the answer.

use super::roster::TREES;
use super::{first_answer, unanswered};
use crate::board::Feature::*;
use crate::board::{Features, zones};
use crate::error::Error;
use crate::grid::Grid;
use crate::query::Departure;
use crate::route::Status;
use crate::rules::Rules;
use crate::search::{FoundTree, TreeJob};
use crate::tree::{Tree, TreeQuery};
use crate::work::{Meter, Workspace};

/// What a tree has a meaning under.
const SUPPORTS: Features =
    Features::of(&[Hexagons, Volume, Costs, HugeCosts, Breaking, BreakCost, HardWalls]);

pub(crate) fn solve(grid: &Grid, query: &TreeQuery, work: &mut Workspace) -> Result<Tree, Error> {
    let grid = &read(grid, query, &mut work.meter)?;
    let job = checked(grid, query)?;
    let answer = first_answer(TREES, job.features, work, |suits| suits(&job), |run, work| run(&job, work));
    let (search, outcome) = answer.unwrap_or_else(unanswered);
    match outcome {
        Ok(Some(FoundTree { cost, lower_bound, mut cells, branches })) => {
            check_cost(&job, cost)?;
            if !job.wants_cells {
                cells = Vec::new();
            }
            cells.sort_unstable();
            cells.dedup();
            Ok(Tree { status: Status::Found, cost, lower_bound, cells, branches, hex: grid.hex(), search })
        }
        Ok(None) => Ok(Tree::none(Status::Unreachable, search)),
        Err(halt) => Ok(Tree::none(Status::after(halt)?, search)),
    }
}

/// The grid as a question reads it.
pub(crate) fn read(grid: &Grid, query: &TreeQuery, meter: &mut Meter) -> Result<Grid, Error> {
    query.rules.check_dimensions(grid.layers().is_volume())?;
    query.check()?;
    Ok(zones::apply(grid, &query.rules, meter)?.unwrap_or_else(|| grid.clone()))
}

/// The job for a question on such a grid, if it is a sound one.
pub(crate) fn checked<'a>(grid: &'a Grid, query: &'a TreeQuery) -> Result<TreeJob<'a>, Error> {
    let (layers, statistics) = (grid.layers(), grid.statistics());
    if layers.hex.is_some() {
        query.rules.check_for_hexagons()?;
    }
    let wall_price = query.break_cost.filter(|_| statistics.wall_count > 0);
    let rules = Rules { break_cost: wall_price, ..Rules::new() };
    let features = Features::in_force(&rules, &Departure::default(), &statistics, wall_price.is_some());
    if let Some(second) = SUPPORTS.first_lacking(features) {
        let why = match query.by_length {
            _ if features.has(Gates) => "a tree has no ticks",
            true => "each move of a tree joins two neighbours, both ways alike",
            false => "a tree has cells, and no moves",
        };
        return Err(Error::Conflict { first: "connect", second, why });
    }
    for &cell in &query.terminals {
        layers.check_contains("terminal", cell)?;
        if !layers.floor.get(cell) {
            let found = if layers.walls.get(cell) { "a wall" } else { "solid" };
            return Err(layers.shape().error(Error::NotFloor { role: "terminal", cell, found }));
        }
    }
    Ok(TreeJob {
        layers,
        statistics,
        terminals: &query.terminals,
        outside: query.outside,
        ends: &query.ends,
        by_length: query.by_length.then_some(&query.rules),
        features: features.when(Outside, query.outside).when(ByLength, query.by_length),
        wall_price,
        wants_cells: !query.cost_only,
    })
}

/// Refuses a cost that may have been rounded or saturated.
pub(crate) fn check_cost(job: &TreeJob, cost: f64) -> Result<(), Error> {
    let (bound, limit) =
        if job.is_exact() { ((1u64 << 53) as f64, "2^53") } else { (f64::MAX, "the largest 64-bit float") };
    if cost < bound { Ok(()) } else { Err(Error::CostTooLarge { limit }) }
}
