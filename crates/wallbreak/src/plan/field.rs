//! Checks a question about every cell, and picks its search.

use std::borrow::Cow;
use std::mem;
use std::sync::OnceLock;

use super::roster::FIELDS;
use super::{ASK, Answer, NO_SEARCH, first_answer, unanswered};
use crate::board::{Board, Feature, Features, Repriced};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend};
use crate::field::{DistanceMap, Field, Forest};
use crate::grid::Grid;
use crate::query::FieldQuery;
use crate::route::Status;
use crate::rules::Rules;
use crate::search::{FieldJob, FieldSearch, FoundField, general};
use crate::simd::vectorized;
use crate::work::{Halt, Workspace};

/// From this budget up, finding out whether a field needs all of it takes little time beside counting breaks.
const LAVISH_BUDGET: u64 = 24;

/// Below this, no cost is refused for being too large.
pub(crate) const SAFE_COST: f64 = (1u64 << 51) as f64;

/// The field by one of some searches, unless all give up.
pub(super) fn by<'a>(
    searches: impl IntoIterator<Item = &'a FieldSearch>,
    job: &FieldJob,
    work: &mut Workspace,
    distances: &mut DistanceMap,
) -> Option<Answer<FoundField>> {
    first_answer(searches, job.features(), work, |suits| suits(job), |run, work| run(job, work, distances))
}

pub(crate) fn search(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Answer<FoundField> {
    by_pricing_breaks(job, false, work, out)
        .or_else(|| by_lifting_budget(job, work, out))
        .or_else(|| by(FIELDS.iter().chain([&general::FIELD]), job, work, out))
        .unwrap_or_else(unanswered)
}

/// The field with the fewest breaks first. Breaks are counted in the high bits of each cost. If no cost's low bits
/// come within a step of those, no sum has carried into them, and so the order was the right one.
fn by_pricing_breaks(
    job: &FieldJob,
    wants_forest: bool,
    work: &mut Workspace,
    out: &mut DistanceMap,
) -> Option<Answer<FoundField>> {
    let (map, step, claimed) = (job.board.layers(), job.board.costliest_step(), work.meter.claimed());
    job.start_costs.is_empty().then_some(())?;
    let prices = [1u64 << 20, 1 << 35].map(|price| price as f64);
    for price in prices.into_iter().filter(|&price| step * ((map.rows + map.cols) as f64) < price) {
        let priced = Repriced::fewest_breaks(job.board, price)?;
        let (name, outcome) = by(FIELDS, &job.on(&priced.board), work, out)?;
        let forest = || Forest::trace(&job.on(&priced.board), out, work.simd);
        let outcome = outcome
            .and_then(|found| Ok(FoundField { forest: wants_forest.then(forest).transpose()?, ..found }));
        let [before, after] = vectorized!(work.simd, _simd => out.reduce_modulo(priced.price));
        let is_sure =
            priced.true_cost(before).and(priced.true_cost(after)).is_some_and(|most| most + step < price);
        if outcome.is_err() || is_sure {
            if priced.is_octile && outcome.is_ok() {
                out.replace_floats(Repriced::octile_cost);
            }
            return Some((name, outcome));
        }
        work.meter.release_to(claimed);
    }
    None
}

/// The field with no limit on breaks, if its routes keep to a lavish budget anyway.
fn by_lifting_budget(
    job: &FieldJob,
    work: &mut Workspace,
    out: &mut DistanceMap,
) -> Option<Answer<FoundField>> {
    if !job.board.features.has(Feature::BreakLimit) || job.board.budget < LAVISH_BUDGET {
        return None;
    }
    let (board, claimed) = (job.board.lifting(Features::of(&[Feature::BreakLimit])), work.meter.claimed());
    let (name, outcome) =
        by(FIELDS.iter().filter(|_| Forest::can_trace(&board)), &job.on(&board), work, out)?;
    let outcome = outcome.and_then(|found| {
        work.meter.claim::<[u8; 5]>(board.layers().cells())?;
        let forest = Forest::trace(&job.on(&board), out, work.simd)?;
        let is_enough = forest.most_breaks(board.layers())? <= job.board.budget;
        Ok(is_enough.then_some(FoundField { forest: Some(forest), ..found }))
    });
    work.meter.release_to(claimed);
    Some((name, outcome.transpose()?))
}

/// The forest of a field whose search gave none.
pub(crate) fn forest(field: &Field) -> Result<Forest, Error> {
    let (board, work) = (&field.board()?, &mut Workspace { simd: field.simd, ..Workspace::default() });
    let (sources, start_costs) = &sources(board, &field.query)?;
    let threads = field.query.threads_on(board.layers());
    let job = &FieldJob { start_costs, threads, ..FieldJob::new(board, sources, field.query.toward) };
    let out = &mut DistanceMap::default();
    if Forest::can_trace(board) {
        return Forest::trace(job, &field.values, field.simd);
    }
    let again = by_pricing_breaks(job, true, work, out).or_else(|| by([&general::FIELD], job, work, out));
    let forest = again.and_then(|(_, outcome)| outcome.map(|found| found.forest).transpose());
    forest.expect("both searches give one").map_err(Halt::into_error)
}

/// About the work of a field on a board.
pub(crate) fn expected_work(board: &Board) -> u64 {
    let (cells, features) = (board.costs().cells, board.features);
    let layers = if features.has(Feature::BreakLimit) { board.budget.min(LAVISH_BUDGET) + 1 } else { 1 };
    // A field of floats takes about four times as long as one of whole costs.
    let is_quick = board.is_exact() && FIELDS.iter().any(|search| search.supports.covers(features));
    layers * if is_quick { cells / 2 } else { 2 * cells }
}

/// The cells that a search sets out from, and their start costs unless all are 0.
fn sources(board: &Board, query: &FieldQuery) -> Result<(Vec<Cell>, Vec<f64>), Error> {
    let is_of_use = |&(cell, cost): &(Cell, f64)| board.can_enter(cell) && cost <= board.max_cost;
    let seeds = || query.seeds().filter(is_of_use);
    let has_costs = query.start_costs.iter().any(|&cost| cost > 0.0);
    let costs = if has_costs { collected(seeds().map(|seed| seed.1 + 0.0))? } else { Vec::new() };
    Ok((collected(seeds().map(|seed| seed.0))?, costs))
}

pub(crate) fn solve(
    grid: &Grid,
    rules: &Rules,
    query: &FieldQuery,
    work: &mut Workspace,
) -> Result<Field, Error> {
    let (grid, rules, simd) = (grid.clone(), rules.clone(), work.simd);
    let board = match Board::within(&grid, &rules, &query.departure, &mut work.meter) {
        Ok(board) => board,
        Err(halt) => {
            let (status, query, (values, forest, given)) =
                (Status::after(halt)?, query.try_clone()?, Default::default());
            return Ok(Field {
                memory: Default::default(),
                grid,
                rules,
                query,
                given,
                status,
                search: NO_SEARCH,
                simd,
                values,
                hidden_walls: None,
                forest,
            });
        }
    };
    let (query, given) = checked(&board, query)?;
    let (sources, start_costs) = sources(&board, &query)?;
    let mut values = mem::take(work.scratch.get::<DistanceMap>());
    let job = FieldJob {
        start_costs: &start_costs,
        threads: query.threads_on(board.layers()),
        ask_for_field: Some(ASK.field),
        ..FieldJob::new(&board, &sources, query.toward)
    };
    let (search, outcome) = search(&job, work, &mut values);
    let (status, forest, values) = match outcome {
        Ok(found) => (Status::Found, found.forest.map_or_else(OnceLock::new, OnceLock::from), values),
        Err(halt) => (Status::after(halt)?, OnceLock::new(), DistanceMap::default()),
    };
    check_answers(&board, &values)?;
    let hidden_walls = (query.toward && board.budget > 0).then_some(board.grid);
    Ok(Field {
        grid,
        rules,
        query,
        given,
        status,
        search,
        simd,
        values,
        hidden_walls,
        forest,
        memory: Default::default(),
    })
}

/// Refuses costs that may have been rounded or saturated.
pub(crate) fn check_answers(board: &Board, values: &DistanceMap) -> Result<(), Error> {
    // No answer below these is refused.
    board.check_answer(values.max(if board.is_exact() { SAFE_COST } else { f64::MAX }))
}

/// The question with the map's edge spelled out and its starts snapped, if it is a sound one; and if that changes its
/// sources, the place of each among those that were given.
pub(crate) fn checked(board: &Board, query: &FieldQuery) -> Result<(FieldQuery, Vec<usize>), Error> {
    let conflict = |first, second, why| Err(Error::Conflict { first, second, why });
    if board.rules.tradeoff {
        return conflict("tradeoff", "a field", "a field has one cost for each cell");
    }
    let (count, costs) = (query.sources.len(), &query.start_costs);
    if !costs.is_empty() && costs.len() != count {
        let (expected, found) =
            (format!("one cost for each of the {count} sources"), costs.len().to_string());
        return Err(Error::BadOption { option: "start_costs", expected, found });
    }
    for &cost in costs {
        Error::check("each start cost", cost, (0.0..=1e280).contains(&cost), "a number from 0 to 1e280")?;
    }
    let (mut query, mut given) = (query.try_clone()?, Vec::new());
    if !query.toward {
        if query.outside {
            return conflict(
                "outside",
                "a field from starts",
                "the outside is a goal, so ask for a field toward it",
            );
        }
        if let Cow::Owned(snapped) = board.starts(&query.sources)? {
            for (place, &start) in query.sources.iter().enumerate() {
                extend(&mut given, board.snap(start)?.iter().map(|_| place))?;
            }
            query.sources = snapped;
            query.start_costs = collected(given.iter().filter_map(|&place| costs.get(place).copied()))?;
        }
        return Ok((query, given));
    }
    if query.departure.heading.is_some() {
        return conflict("heading", "toward", "each cell of such a field is a fresh start");
    }
    if let Some(rule) = general::REVERSIBLE.first_lacking(board.features) {
        let why = match board.features.has(Feature::Keys) {
            true => "they cannot be followed from a route's end, so give them as keys that are held",
            false => "it cannot be followed from a route's end",
        };
        return conflict(rule, "a field toward goals", why);
    }
    if query.outside {
        extend(&mut query.sources, board.layers().shape().edge())?;
        given = collected((0..query.sources.len()).map(|place| place.min(count)))?;
    }
    if query.sources.is_empty() {
        return Err(Error::Missing { role: "goal" });
    }
    query.sources.iter().try_for_each(|&goal| board.layers().check_contains("goal", goal))?;
    Ok((query, given))
}
