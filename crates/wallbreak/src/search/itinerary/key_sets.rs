//! Routes where doors are many cells wide, and so too many to be points of interest.
//!
//! A route is a series of legs that each end on a new key, or on a goal. With the keys in hand, every door is open or shut
//! for a whole leg, so a field gives all the legs from a cell. That field also serves any other keys that treat the doors
//! it met alike. The best series is found by A* over key cells and sets of keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::{MOST_POINTS, SUPPORTS};
use crate::board::Board;
use crate::cell::Cell;
use crate::fallible::{collected, push, refused};
use crate::field::DistanceMap;
use crate::search::heuristic::Heuristic;
use crate::search::{FieldJob, Found, RouteJob, RouteSearch};
use crate::work::{Halt, Workspace};

/// The cells of doors to each cell of a key, from which a field for each would be slower.
const WIDE: usize = 8;

pub(crate) const ROUTE: RouteSearch = RouteSearch {
    name: "key sets",
    supports: SUPPORTS,
    suits: |&RouteJob { board, .. }| {
        let cells = keys_and_doors(board);
        cells.len() > (WIDE + 1) * cells.iter().filter(|&&cell| board.lock(cell).gives != 0).count()
    },
    run: |job, work| route(job, work).map_err(Halt::unless_memory),
};

fn keys_and_doors<'a>(board: &'a Board) -> &'a [Cell] {
    board.locks.as_ref().map_or(&[], |locks| &locks.cells)
}

fn route(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    if job.board.tracked == 0 {
        return Err(Halt::GaveUp);
    }
    let (mut relaxed, claimed) = (job.board.with_few_keys(), work.meter.claimed());
    loop {
        let found = search(&RouteJob { wants_path: true, ..job.on(&relaxed) }, work)?;
        work.meter.release_to(claimed);
        let path = found.as_ref().map_or(&[][..], |found| &found.path);
        if !relaxed.track_missed(job.board, path.first().copied(), path.iter().skip(1).copied()) {
            return Ok(found);
        }
    }
}

/// The legs from one cell.
struct Legs {
    held: u64,
    /// The keys of the doors that they come to.
    met: u64,
    /// To each key cell, and then to the goals.
    costs: Vec<f64>,
}

fn holding<'a>(board: &Board<'a>, keys: u64) -> Board<'a> {
    let mut board = board.clone();
    board.withhold(!keys);
    board
}

fn find_legs(
    job: &RouteJob,
    held: u64,
    [keys, goals]: [&[Cell]; 2],
    work: &mut Workspace,
) -> Result<Legs, Halt> {
    let (board, claimed) = (job.board, work.meter.claimed());
    let mut field = mem::take(work.scratch.get::<DistanceMap>());
    (job.ask.field)(&FieldJob::new(&holding(board, held), job.starts, false), work, &mut field)?;
    work.meter.release_to(claimed);
    let (locks, mut met) = (keys_and_doors(board), 0);
    work.meter.spend(locks.len() + goals.len())?;
    for &door in locks {
        let mut steps = board.topology().moves_into(door).chain(board.topology().links(door, true));
        let needs = board.lock(door).needs & board.tracked;
        if needs & !met != 0 && steps.any(|step| field.get(step.from).is_finite()) {
            met |= needs;
        }
    }
    let to_goals = goals.iter().map(|&goal| field.get(goal)).fold(f64::INFINITY, f64::min);
    let costs = collected(keys.iter().map(|&key| field.get(key)).chain([to_goals]))?;
    *work.scratch.get() = field;
    work.meter.claim::<f64>(costs.len())?;
    Ok(Legs { held, met, costs })
}

#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    held: u64,
    /// The number after the last key cell's stands for the starts, and for the goals.
    point: usize,
    before: Option<u32>,
}

fn search(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let (board, goals) = (job.board, job.goal_cells()?);
    let gives = |cell| board.lock(cell).gives & board.tracked;
    let cells = keys_and_doors(board).iter().copied();
    let keys = collected(cells.filter(|&cell| gives(cell) != 0 && board.is_floor(cell)))?;
    if keys.len() > MOST_POINTS {
        return Err(Halt::GaveUp);
    } else if keys.is_empty() {
        return job.on(&holding(board, 0)).leg(job.starts, None, work);
    }
    let (end, heuristic) = (keys.len(), Heuristic::new(board, job.goals));
    let starts = |point: usize| keys.get(point).map_or(job.starts, std::slice::from_ref);
    let (mut known, mut settled): (Vec<Vec<Legs>>, Vec<Vec<u64>>) =
        (0..=end).map(|_| Default::default()).unzip();
    let (mut labels, mut room, mut queue) = (Vec::new(), 0, BinaryHeap::new());
    let first =
        work.meter.push(&mut labels, &mut room, Label { cost: 0.0, held: 0, point: end, before: None })?;
    queue.push(Reverse((0, first)));
    let last = loop {
        let Some(Reverse((_, id))) = queue.pop() else { return Ok(None) };
        let label @ Label { cost, held, point, .. } = labels[id as usize];
        if point == end && label.before.is_some() {
            break label;
        }
        work.meter.spend(end + settled[point].len())?;
        // Those came no later.
        if settled[point].iter().any(|&other| held & !other == 0) {
            continue;
        }
        push(&mut settled[point], held)?;
        let serves = known[point].iter().position(|legs| (legs.held ^ held) & legs.met == 0);
        if serves.is_none() {
            let legs =
                find_legs(&RouteJob { starts: starts(point), ..job.on(board) }, held, [&keys, &goals], work)?;
            push(&mut known[point], legs)?;
        }
        queue.try_reserve(end + 1).map_err(|_| refused::<Label>(labels.len()))?;
        for (point, &leg) in known[point][serves.unwrap_or(known[point].len() - 1)].costs.iter().enumerate() {
            let (gained, to_go) =
                keys.get(point).map_or((0, 0.0), |&key| (gives(key) & !held, heuristic.at(key)));
            if leg.is_finite() && (gained != 0 || point == end) {
                work.meter.claim::<Label>(1)?;
                let next = Label { cost: cost + leg, held: held | gained, point, before: Some(id) };
                queue.push(Reverse((
                    (next.cost + to_go).to_bits(),
                    work.meter.push(&mut labels, &mut room, next)?,
                )));
            }
        }
    };
    let series = collected(std::iter::successors(Some(last), |label| Some(labels[label.before? as usize])))?;
    let mut whole = Found::default();
    for pair in series.windows(2).rev() {
        let (from, to) = (pair[1], keys.get(pair[0].point).copied());
        let leg = job.on(&holding(board, from.held)).leg(starts(from.point), to, work)?;
        whole.append(leg.ok_or(Halt::GaveUp)?)?;
    }
    Ok(Some(Found::new(last.cost, whole.path)))
}
