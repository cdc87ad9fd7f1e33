//! The general search for one route, at once or a slice at a time.

use std::iter::repeat_n;

use super::label::{Keep, Label};
use super::labels::Labels;
use super::lagrangian::Lagrangian;
use super::reach::Reach;
use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::reserve;
use crate::route::Tradeoff;
use crate::search::access::Access;
use crate::search::map_class::MapClass;
use crate::search::{Found, RouteJob};
use crate::work::{Allowance, Halt, Workspace};

/// Under these a route breaks nothing, and remembers only the tick.
const BARE_FEATURES: Features = Features::FILTERS.and(Features::TERRAIN).with(&[
    Diagonals,
    OblongCells,
    Hexagons,
    Volume,
    Links,
    Costs,
    MeanCost,
    Riding,
    Gates,
    MaxCost,
]);

/// A vectorised field settles about this many cells in the time that one label takes.
const CELLS_PER_LABEL: usize = 48;
/// The same, in the work that the field counts.
const WORK_PER_LABEL: u64 = 64;
/// The origin of a route's first label.
const NO_ORIGIN: u32 = u32::MAX;

pub(super) fn at_once(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    if cfg!(feature = "all-searches") && BARE_FEATURES.covers(job.board.features) {
        return Router::<true>::new(job.on(job.board), work)?.finish();
    }
    let (mut board, claimed) = (first_board(job), work.meter.claimed());
    loop {
        let found = Router::<false>::new(on(job, &board), work)?.finish()?;
        work.meter.release_to(claimed);
        if !track_missed_keys(&mut board, job.board, found.as_ref()) {
            return Ok(found);
        }
    }
}

/// As [`at_once`], but it waits whenever it has used up its allowance.
pub(crate) async fn in_slices(
    job: RouteJob<'_>,
    work: &mut Workspace,
    allowance: &Allowance,
) -> Result<Option<Found>, Halt> {
    let (mut board, claimed) = (first_board(&job), work.meter.claimed());
    loop {
        let mut router = Router::<false>::new(on(&job, &board), work)?;
        // A field for the heuristic cannot pause, and with no state it would take as long as the rest.
        if router.labels.keep == Keep::Cheapest && router.labels.states.automaton.count() == 1 {
            router.next_steering = usize::MAX;
        }
        while !router.advance(allowance.end())? {
            allowance.renew(router.labels.work.meter.spent()).await;
        }
        let found = router.found()?;
        work.meter.release_to(claimed);
        if !track_missed_keys(&mut board, job.board, found.as_ref()) {
            return Ok(found);
        }
    }
}

/// It tracks [only the keys](Board::with_few_keys) that turn out to matter.
fn first_board<'a>(job: &RouteJob<'a>) -> Board<'a> {
    if job.board.features.has(Tradeoff) { job.board.clone() } else { job.board.with_few_keys() }
}

/// The question on such a board. Its path tells which keys it has missed.
fn on<'a>(job: &RouteJob<'a>, board: &'a Board) -> RouteJob<'a> {
    RouteJob::new(board, job.starts, job.goals, job.wants_path || board.tracked != job.board.tracked, job.ask)
}

/// Says whether there were any.
fn track_missed_keys<'a>(board: &mut Board<'a>, whole: &Board<'a>, found: Option<&Found>) -> bool {
    let Some(Found { path, .. }) = found.filter(|_| board.tracked != whole.tracked) else { return false };
    // A route may start on a door and wait there.
    let is_wait = |pair: &[Cell]| pair[0] == pair[1] && whole.topology().link(pair[0], pair[0]).is_none();
    board.track_missed(
        whole,
        Some(path[0]),
        path.windows(2).filter(|pair| !is_wait(pair)).map(|pair| pair[1]),
    )
}

/// A search that is under way.
struct Router<'a, const BARE: bool> {
    job: RouteJob<'a>,
    labels: Labels<'a, BARE>,
    reach: Reach<'a>,
    /// Routes to a goal, with costs rising and breaks falling; and the breaks that none can do without.
    ends: Vec<Label>,
    needed: u64,
    /// The labels that have been expanded, and that the trail has room for.
    count: usize,
    room: usize,
    first_bound: Option<f64>,
    patience: usize,
    next_steering: usize,
}

impl<'a, const BARE: bool> Router<'a, BARE> {
    fn new(job: RouteJob<'a>, work: &'a mut Workspace) -> Result<Self, Error> {
        let (board, mut labels) =
            (job.board, Labels::<BARE>::new(job.board, work, Lagrangian::new(&job), false)?);
        for &start in job.starts {
            labels.start((start, 0.0), labels.states.automaton.start_on(start), NO_ORIGIN)?;
        }
        let (patience, next_steering) = patience(board, labels.states.automaton.count());
        let reach = Reach::new(board, job.starts, Some(job.goals), labels.states.automaton.period);
        let (ends, needed) = (Vec::new(), breaks_on_arrival(&job));
        Ok(Self {
            job,
            labels,
            reach,
            ends,
            needed,
            count: 0,
            room: 0,
            first_bound: None,
            patience,
            next_steering,
        })
    }

    fn finish(mut self) -> Result<Option<Found>, Halt> {
        self.advance(u64::MAX)?;
        Ok(self.found()?)
    }

    /// Goes on until the meter has counted so much work, and says whether the search is over.
    #[inline(never)]
    fn advance(&mut self, until: u64) -> Result<bool, Halt> {
        let Self { job, labels, reach, ends, needed, count, room, first_bound, patience, next_steering } =
            self;
        let (board, patience) = (job.board, *patience);
        let wants_all = labels.keep == Keep::ParetoSet
            && (board.features.has(FewestBreaks) || board.features.has(Tradeoff));
        while labels.work.meter.spent() < until {
            let Some((mut label, leader)) = labels.next()? else { return Ok(true) };
            // The heuristic is 0 at a goal.
            if label.bound == label.cost && job.goals.contains(label.place.cell()) && labels.may_end(&label) {
                ends.pop_if(|last| label.cost <= last.cost + board.slack(last.cost));
                ends.push(label);
                if !wants_all || label.breaks <= *needed {
                    return Ok(true);
                }
                labels.lower_budget(label.breaks - 1)?;
                continue;
            }
            if job.wants_path {
                label.origin =
                    labels.work.meter.push(&mut labels.buffers.trail, room, (label.place, label.origin))?;
            }
            labels.expand(&label, &leader)?;
            let first_bound = *first_bound.get_or_insert(label.bound);
            *count += 1;
            let count = *count;
            if count > *next_steering && labels.keep != Keep::FewestBreaks {
                // A search that has hardly set out after a sixteenth of its patience will use up the rest too.
                let is_due = count >= patience || label.bound - label.cost > first_bound * 0.875;
                let (next, spent) =
                    (if is_due { count + patience } else { patience }, labels.work.meter.spent());
                if is_due && !labels.steer(job)? {
                    return Ok(true);
                }
                *next_steering =
                    next.max(count + ((labels.work.meter.spent() - spent) / WORK_PER_LABEL) as usize);
            }
            if !BARE && count == patience && labels.states.automaton.minds_cells {
                // Or else it would try every set of keys and stops before it gave up.
                let access = Access::new(board, job.starts, Some(job.goals), &mut labels.work.meter)?;
                if !access.has_goal || board.features.has(Stops) && !access.has_stops(board) {
                    return Ok(true);
                } else if board.features.has(Stops) {
                    labels.expect_stops(job)?;
                }
            }
            if count == board.layers().cells() / 2 + 8 && labels.keep != Keep::FewestBreaks {
                labels.expect_wait(job)?;
            }
            reach.watch(count as u64, &label, labels.heuristic.least_total());
            if let Some(fewest) = reach.after_label(!leader.is(&label), &mut labels.work.meter)? {
                let goals = job.goal_cells()?.into_iter();
                *needed = goals.map(|goal| fewest[board.layers().index(goal)]).min().unwrap_or(u64::MAX);
                if *needed >= ends.last().map_or(u64::MAX, |last| last.breaks) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn found(self) -> Result<Option<Found>, Error> {
        let Self { job, labels, ends, .. } = &self;
        let Some(best) = (if job.board.features.has(FewestBreaks) { ends.last() } else { ends.first() })
        else {
            return Ok(None);
        };
        let path = if job.wants_path { path_to(labels, best)? } else { Vec::new() };
        let tradeoff = ends.iter().rev().map(|end| Tradeoff { breaks: end.breaks, cost: end.cost }).collect();
        Ok(Some(Found { cost: best.cost, path, tradeoff }))
    }
}

/// The labels that take about as long as a field for the heuristic, and those after which to think of the first.
fn patience(board: &Board, states: u64) -> (usize, usize) {
    let usual = board.layers().cells() / CELLS_PER_LABEL + 8;
    // A field that may break the walls of a maze winds in every tile. With few layers, the search is soon over without.
    let is_slow = (1..3).contains(&board.budget) && states == 1 && MapClass::of(board).is_winding();
    if is_slow { (32 * usual, 32 * usual) } else { (usual, usual / 16) }
}

/// The fewest breaks that the last move can take.
fn breaks_on_arrival(job: &RouteJob) -> u64 {
    let board = job.board;
    let goals = job.goals.listed().unwrap_or_default().iter().filter(|&&goal| board.can_enter(goal));
    let breaks =
        goals.map(|&goal| if board.is_wall(goal) { board.layers().hardness(goal).into() } else { 0 });
    breaks.min().unwrap_or(0)
}

fn path_to<const BARE: bool>(labels: &Labels<BARE>, end: &Label) -> Result<Vec<Cell>, Error> {
    let (states, automaton) = (&labels.states, &labels.states.automaton);
    let (mut place, mut origin, mut path) = (end.place, end.origin, vec![end.place.cell()]);
    while let Some(&(before, earlier)) = labels.buffers.trail.get(origin as usize) {
        // One tick is the move; any others were spent waiting before it, and those are fewer than a period.
        let moved = automaton.after_wait(*states.get(before.state), 1);
        let ticks = automaton.ticks_between(&moved, states.get(place.state)) as usize + 1;
        reserve(&mut path, ticks)?;
        path.extend(repeat_n(before.cell(), ticks));
        (place, origin) = (before, earlier);
    }
    path.reverse();
    Ok(path)
}
