//! Checks a question about one route, picks its search, and completes the answer.

use std::borrow::Cow;
use std::mem;

use super::closest::StandIns;
use super::roster::{FIELDS, PROOFS, ROUTES, WHOLE_FIELDS};
use super::{ASK, Answer, NO_SEARCH, field, first_answer, lifting, unanswered};
use crate::board::Feature::{Costs, FewestBreaks};
use crate::board::{Board, Features, Goals, Repriced};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::extend;
use crate::field::DistanceMap;
use crate::grid::Grid;
use crate::query::Query;
use crate::route::{Route, Status, Tradeoff};
use crate::rules::Rules;
use crate::search::{FieldJob, FieldSearch, Found, RouteJob, RouteSearch, dijkstra, general};
use crate::smooth;
use crate::work::{Allowance, Workspace};

pub(crate) fn solve(grid: &Grid, rules: &Rules, query: &Query, work: &mut Workspace) -> Result<Route, Error> {
    match Board::within(grid, rules, &query.departure, &mut work.meter) {
        Ok(ref board) => solve_on(board, query, work),
        Err(halt) => Ok(Route::none(Status::after(halt)?, NO_SEARCH)),
    }
}

/// As [`solve`], on a board that was made for the query's departure.
pub(crate) fn solve_on(board: &Board, query: &Query, work: &mut Workspace) -> Result<Route, Error> {
    let (starts, goals) = &ends(board, query, work)?;
    let job = || RouteJob::new(board, starts, goals, !query.cost_only, &ASK);
    let mut route = answer(board, query, search(&job(), work))?;
    let mut stand_ins = StandIns::default();
    while let Some(goals) = &stand_ins.next(job(), query, &mut route, work)? {
        route = partly(answer(board, query, search(&RouteJob { goals, ..job() }, work))?);
    }
    smoothed(board, query, route, work)
}

/// As [`solve`] by the general search alone, which can wait for more of its allowance with no thread to hold up.
pub(crate) async fn solve_in_slices(
    (grid, rules, query): &(Grid, Rules, Query),
    work: &mut Workspace,
    allowance: &Allowance,
) -> Result<Route, Error> {
    let board = &Board::new(grid, rules, &query.departure)?;
    let ((starts, goals), name) = (&ends(board, query, work)?, general::ROUTE.name);
    let job = || RouteJob::new(board, starts, goals, !query.cost_only, &ASK);
    let is_hopeless = is_hopeless(&job());
    let found = if is_hopeless { Ok(None) } else { general::in_slices(job(), work, allowance).await };
    let (mut route, mut stand_ins) = (answer(board, query, (name, found))?, StandIns::default());
    while let Some(goals) = &stand_ins.next(job(), query, &mut route, work)? {
        let found = general::in_slices(RouteJob { goals, ..job() }, work, allowance).await;
        route = partly(answer(board, query, (name, found))?);
    }
    smoothed(board, query, route, work)
}

/// The starts and the goals, if the question is a sound one.
pub(crate) fn ends<'a>(
    board: &Board,
    query: &'a Query,
    work: &mut Workspace,
) -> Result<(Cow<'a, [Cell]>, Goals), Error> {
    if query.smooth {
        board.layers().check_flat("smooth")?;
        if board.statistics.hexagons {
            return Err(Error::Conflict {
                first: "hex",
                second: "smooth",
                why: "lines are straightened on squares",
            });
        }
    }
    Ok((board.starts(&query.starts)?, Goals::new(board, query, &mut work.meter)?))
}

fn smoothed(board: &Board, query: &Query, route: Route, work: &mut Workspace) -> Result<Route, Error> {
    if !query.smooth {
        return Ok(route);
    }
    match smooth::line(board, &route.path, &mut work.meter) {
        Ok((waypoints, length)) => {
            Ok(Route { length: waypoints.first().and(Some(length)), waypoints, ..route })
        }
        Err(halt) => Ok(Route::none(Status::after(halt)?, route.search)),
    }
}

/// For a route to cells that stand in for the goals.
fn partly(route: Route) -> Route {
    if route.status == Status::Found { Route { status: Status::Partial, ..route } } else { route }
}

fn answer(board: &Board, query: &Query, (name, outcome): Answer<Option<Found>>) -> Result<Route, Error> {
    match outcome {
        Ok(Some(mut found)) if found.cost <= board.max_cost => {
            if query.cost_only {
                found.path = Vec::new();
            }
            complete(board, found, name)
        }
        Ok(_) => Ok(Route::none(Status::Unreachable, name)),
        Err(halt) => Ok(Route::none(Status::after(halt)?, name)),
    }
}

fn is_hopeless(job: &RouteJob) -> bool {
    job.goals.listed().is_some_and(|goals| !goals.iter().any(|&goal| job.board.can_enter(goal)))
}

pub(super) fn search(job: &RouteJob, work: &mut Workspace) -> Answer<Option<Found>> {
    if is_hopeless(job) {
        return (NO_SEARCH, Ok(None));
    }
    let claimed = work.meter.claimed();
    let answer = by(PROOFS, job, work)
        .or_else(|| lifting::for_route(job).find_map(|lifted| by_lifting(job, lifted, work)))
        .or_else(|| by_kernel(job, &|_| true, work))
        .or_else(|| by([&general::ROUTE], job, work))
        .unwrap_or_else(unanswered);
    work.meter.release_to(claimed);
    answer
}

/// Nothing, if every search gave up.
type Attempt = Option<Answer<Option<Found>>>;

#[inline(always)]
fn by<'a>(list: impl IntoIterator<Item = &'a RouteSearch>, job: &RouteJob, work: &mut Workspace) -> Attempt {
    first_answer(list, job.features(), work, |suits| suits(job), |run, work| run(job, work))
}

/// The route by one of the specialised searches that `admits` lets through, given what each supports.
fn by_kernel(job: &RouteJob, admits: &dyn Fn(Features) -> bool, work: &mut Workspace) -> Attempt {
    let (board, admitted) = (job.board, |search: &&FieldSearch| admits(search.supports));
    let (fields, whole_fields) = (FIELDS.iter().filter(admitted), WHOLE_FIELDS.iter().filter(admitted));
    by(ROUTES.iter().filter(|search| admits(search.supports)), job, work)
        .or_else(|| {
            let whole = (!board.is_exact()).then(|| Repriced::whole(board, job.span()))??;
            by_repricing(job, &whole, whole_fields, work)
        })
        .or_else(|| {
            // No best route enters a cell twice.
            board.features.has(FewestBreaks).then_some(())?;
            let price = (board.costliest_step() * board.layers().cells() as f64).ceil() + 1.0;
            by_repricing(job, &Repriced::fewest_breaks(board, price)?, fields.clone(), work)
        })
        .or_else(|| by_field(job, fields, work))
}

/// The route by a search for a field, which heads for the goals and stops there.
fn by_field<'a>(
    job: &RouteJob,
    searches: impl Iterator<Item = &'a FieldSearch>,
    work: &mut Workspace,
) -> Attempt {
    let steered =
        FieldJob { until: Some(job.goals), steered: true, ..FieldJob::new(job.board, job.starts, false) };
    let (searches, mut distances) =
        (searches.filter(|_| dijkstra::has_room(job.board)), mem::take(work.scratch.get::<DistanceMap>()));
    let answer = field::by(searches, &steered, work, &mut distances).map(|(name, outcome)| {
        let route_to = |end| {
            let path = job.wants_path.then(|| dijkstra::path_to(job, &distances, end, work));
            Ok(Found::new(distances.get(end), path.transpose()?.unwrap_or_default()))
        };
        (name, outcome.and_then(|found| found.goal.map(route_to).transpose()))
    });
    *work.scratch.get() = distances;
    answer
}

/// The best route on a repriced board, at its true cost.
fn by_repricing<'a>(
    job: &RouteJob,
    repriced: &Repriced,
    searches: impl Iterator<Item = &'a FieldSearch>,
    work: &mut Workspace,
) -> Attempt {
    let claimed = work.meter.claimed();
    let mut answer = by_field(&job.on(&repriced.board), searches, work)?;
    work.meter.release_to(claimed);
    if let Ok(Some(found)) = &mut answer.1 {
        found.cost = repriced.true_cost(found.cost)?;
    }
    Some(answer)
}

/// The route by a search that lifting some features lets in, if it stands with them.
fn by_lifting(job: &RouteJob, lifted: Features, work: &mut Workspace) -> Attempt {
    let (board, claimed) = (job.board.lifting(lifted), work.meter.claimed());
    // A search that supports costs would read them from the map.
    let admits = |supports: Features| !supports.covers(job.features()) && !supports.among(lifted).has(Costs);
    let answer = by_kernel(&RouteJob { wants_path: true, ..job.on(&board) }, &admits, work);
    work.meter.release_to(claimed);
    answer.filter(|(_, outcome)| !matches!(outcome, Ok(Some(found)) if !lifting::stands(job.board, found)))
}

/// Adds what follows from the path.
pub(crate) fn complete(board: &Board, found: Found, search: &'static str) -> Result<Route, Error> {
    let Found { cost, path, mut tradeoff } = found;
    if !board.rules.tradeoff {
        tradeoff.clear();
    } else if tradeoff.is_empty() {
        tradeoff.push(Tradeoff { breaks: 0, cost });
    }
    board.check_answer(tradeoff.first().map_or(cost, |costliest| costliest.cost))?;
    let layers = board.layers();
    let mut broken = Vec::new();
    if board.budget > 0 {
        let entered = path.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1]);
        extend(&mut broken, entered.filter(|&cell| layers.walls.get(cell)))?;
    }
    let breaks = broken.iter().map(|&wall| u64::from(layers.hardness(wall))).sum();
    Ok(Route {
        status: Status::Found,
        cost,
        breaks,
        path,
        broken,
        tradeoff,
        waypoints: Vec::new(),
        length: None,
        search,
    })
}
