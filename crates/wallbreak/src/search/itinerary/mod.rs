//! Routes with keys or stops, as a search between the points of interest: the keys, their doors and the stops.
//!
//! Between two such points a route remembers nothing, so each leg is a shortest path with those doors shut. A leg may
//! pass over a key or a stop unnoted, which never hurts. So the best series of [`legs`] is the best route. It is found by
//! A* over points and [states](crate::state), under the [bound on a tour](super::tour). Costs are `f64`, as there.

pub(crate) mod key_sets;
mod legs;

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use legs::Legs;

use super::tour::Tour;
use super::{FieldJob, FieldSearch, Found, FoundField, RouteJob, RouteSearch, span_of, spans};
use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::cell::Cell;
use crate::fallible::{extend, refused, zeroed};
use crate::field::DistanceMap;
use crate::state::{Automaton, State};
use crate::work::{Halt, Meter, Workspace};

/// With more, a field for each is slower than the general search.
const MOST_POINTS: usize = 256;

const SUPPORTS: Features = Features::WEIGHTED
    .and(Features::FILTERS)
    .and(Features::ENDS)
    .and(Features::TERRAIN)
    .with(&[Hexagons, Volume, Riding, Links, Keys]);

pub(crate) const ROUTE: RouteSearch = RouteSearch {
    name: "points of interest",
    supports: SUPPORTS.with(&[Stops]),
    // A few stops close together are soon made without a field for each.
    suits: |&RouteJob { board, starts, goals, .. }| {
        let span = || span_of(board.departure.stops().chain(starts.iter().chain(&goals.cells).copied()));
        board.features.has(Keys)
            || board.features.has(Stops)
                && (!(1..=4).contains(&board.departure.visit.len()) || spans(board.layers(), span(), 64))
    },
    run: |job, work| route(job, work).map_err(Halt::unless_memory),
};

pub(crate) const FIELD: FieldSearch = FieldSearch {
    name: ROUTE.name,
    supports: SUPPORTS,
    suits: |job| job.board.features.has(Keys),
    run: |job, work, out| field(job, work, out).map_err(Halt::unless_memory),
};

fn route(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let (board, departure) = (job.board, job.board.departure);
    if !board.features.has(Keys) && !board.features.has(Stops) {
        return Err(Halt::GaveUp);
    } else if !departure.stops().all(|stop| board.is_floor(stop)) {
        // No search for a route sets out from a wall.
        return if departure.stops().all(|stop| board.can_enter(stop)) {
            Err(Halt::GaveUp)
        } else {
            Ok(None)
        };
    }
    let shut = legs::shut(board);
    if !board.features.has(Keys) && departure.visit.is_empty() {
        let stops = departure.via.iter().map(|&stop| (Some(stop), stop));
        return join(&job.on(&shut), stops.chain([(None, Cell::default())]), work);
    }
    let legs = Legs::new(board, job.starts, &job.goal_cells()?, job.ask.field, work)?;
    let Some((cost, points)) = best_series(board, &legs, legs.end(), &mut work.meter)? else {
        return Ok(None);
    };
    if !job.wants_path {
        return Ok(Some(Found::new(cost, Vec::new())));
    }
    let first = legs.points.get(points[0]).map_or(job.starts, std::slice::from_ref);
    let ends =
        points.windows(2).map(|pair| legs.last_cells(pair[0], pair[1])).map(|[last, end]| (Some(last), end));
    let found = join(&RouteJob { starts: first, ..job.on(&shut) }, ends, work)?;
    Ok(Some(Found::new(cost, found.ok_or(Halt::GaveUp)?.path)))
}

/// Joins shortest routes, each to a cell and from there by at most one step to the next start; or else to the goals.
fn join(
    job: &RouteJob,
    ends: impl Iterator<Item = (Option<Cell>, Cell)>,
    work: &mut Workspace,
) -> Result<Option<Found>, Halt> {
    let (mut whole, mut start) = (Found::default(), None);
    for (last, end) in ends {
        let starts = start.as_ref().map_or(job.starts, std::slice::from_ref);
        let Some(leg) = job.leg(starts, last, work)? else { return Ok(None) };
        whole.append(leg)?;
        extend(
            &mut whole.path,
            Some(end).filter(|&end| job.wants_path && last.is_some_and(|last| last != end)),
        )?;
        start = Some(end);
    }
    Ok(Some(whole))
}

/// A cell's cost is the least by way of the last door on its route, or of none.
fn field(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (board, map) = (job.board, job.board.layers());
    let ask = job.ask_for_field.filter(|_| board.tracked != 0).ok_or(Halt::GaveUp)?;
    let (legs, shut) = (Legs::new(board, job.sources, &[], ask, work)?, legs::shut(board));
    let (costs, mut row_costs) = (out.reset_whole::<f64>(map, &mut work.meter)?, zeroed(map.cols)?);
    let mut beyond = DistanceMap::default();
    for point in 0..=legs.end() {
        let (cost, sources) = match legs.points.get(point) {
            None => (Some(0.0), job.sources),
            Some(&cell) if board.lock(cell).needs == 0 => continue,
            Some(door) => (
                best_series(board, &legs, point, &mut work.meter)?.map(|best| best.0),
                std::slice::from_ref(door),
            ),
        };
        let (Some(first), claimed) = (cost, work.meter.claimed()) else { continue };
        ask(&FieldJob::new(&shut, sources, false), work, &mut beyond)?;
        work.meter.release_to(claimed);
        for (row, costs) in costs.chunks_mut(map.cols).enumerate() {
            beyond.write_row(row, &mut row_costs);
            for (cost, more) in costs.iter_mut().zip(&row_costs) {
                *cost = cost.min(if first + more <= board.max_cost { first + more } else { f64::INFINITY });
            }
        }
    }
    Ok(FoundField::default())
}

/// The cost of the best series of points that ends on one, and those points. It first leaves out the keys that it may
/// not need.
fn best_series(
    board: &Board,
    legs: &Legs,
    end: usize,
    meter: &mut Meter,
) -> Result<Option<(f64, Vec<usize>)>, Halt> {
    let (mut relaxed, claimed) = (board.with_few_keys(), meter.claimed());
    loop {
        let best = search(&relaxed, legs, end, meter)?;
        meter.release_to(claimed);
        let points = best.iter().flat_map(|best| &best.1);
        // A series that sets out from no point holds no key.
        let first = best.as_ref().and_then(|best| legs.points.get(best.1[0]).copied());
        if !relaxed.track_missed(
            board,
            first,
            points.skip(1).filter_map(|&point| legs.points.get(point).copied()),
        ) {
            return Ok(best);
        }
    }
}

#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    state: State,
    point: usize,
    before: Option<u32>,
}

fn search(
    board: &Board,
    legs: &Legs,
    end: usize,
    meter: &mut Meter,
) -> Result<Option<(f64, Vec<usize>)>, Halt> {
    let (automaton, outside) = (Automaton::new(board)?, legs.end());
    let stops = board.departure.stops().filter_map(|stop| legs.points.binary_search(&stop).ok());
    let stops: Vec<_> = stops.collect();
    let point = |stop: Option<usize>| stop.map_or(outside, |stop| stops[stop]);
    let mut tour = Tour::new(board.departure, |from, to| legs.least(point(from), point(to)));
    let (mut labels, mut room, mut queue, mut least) =
        (Vec::<Label>::new(), 0, BinaryHeap::new(), HashMap::new());
    let first = |point| Label { cost: 0.0, state: automaton.start, point, before: None };
    let on_points =
        legs.starts.iter().map(|&at| Label { state: automaton.start_on(legs.points[at]), ..first(at) });
    let mut offers: Vec<_> = on_points.chain([first(outside)]).collect();
    loop {
        for label in offers.drain(..) {
            let is_end = label.point == end && (end != outside || label.before.is_some());
            least.try_reserve(1).and(queue.try_reserve(1)).map_err(|_| refused::<Label>(labels.len()))?;
            match least.entry((label.point, label.state, is_end)) {
                Entry::Occupied(known) if *known.get() <= label.cost => continue,
                entry => entry.insert_entry(label.cost),
            };
            let mut to_go = if is_end { 0.0 } else { legs.least(label.point, end) };
            if let Some(tour) = tour.as_mut().filter(|_| !is_end) {
                to_go = to_go.max(tour.at(
                    label.state.progress(),
                    |stop| legs.least(label.point, stops[stop]),
                    meter,
                )?);
            }
            if to_go.is_finite() && (label.cost + to_go) * (1.0 - 1e-9) <= board.max_cost {
                meter.claim::<[Label; 2]>(1)?;
                let id = meter.push(&mut labels, &mut room, label)?;
                // Of equal bounds, the label that has come furthest leaves first.
                queue.push((Reverse((label.cost + to_go).to_bits()), label.cost.to_bits(), id, is_end));
            }
        }
        let Some((_, _, id, is_end)) = queue.pop() else { return Ok(None) };
        let label = labels[id as usize];
        if is_end {
            let series = std::iter::successors(Some(label), |label| Some(labels[label.before? as usize]));
            let mut points: Vec<_> = series.map(|label| label.point).collect();
            points.reverse();
            return Ok(Some((label.cost, points)));
        } else if least[&(label.point, label.state, false)] < label.cost {
            continue;
        }
        meter.spend(legs.direct[label.point].len())?;
        for &(point, cost) in &legs.direct[label.point] {
            let state = match legs.points.get(point) {
                Some(&cell) => automaton.enter(label.state, cell),
                None => automaton.end(&label.state).map(|()| label.state),
            };
            offers.extend(state.map(|state| Label {
                cost: label.cost + cost,
                state,
                point,
                before: Some(id),
            }));
        }
    }
}
