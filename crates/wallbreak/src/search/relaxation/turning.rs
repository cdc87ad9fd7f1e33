//! Routes and fields under a turn cost, with four neighbours and small whole costs.
//!
//! Costs are [relaxed](super) in two distance maps, for facing along a column and for facing along a row: see
//! [`sweeps`](super::sweeps). Those charge nothing for turning right round. That can only help a route that
//! starts with a heading, so such a route is priced again, and left to the general search if it was helped.

use super::active::ActiveTiles;
use super::sweeps::{Stored, Sweeps};
use super::tiles;
use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::cell::{Cell, Direction};
use crate::fallible::reserve;
use crate::field::DistanceMap;
use crate::search::dijkstra::{self, Steps, StoppingBound};
use crate::search::{FieldJob, FieldSearch, Found, FoundField, RouteJob, RouteSearch};
use crate::simd::{InstructionSet, vectorized};
use crate::state::Walker;
use crate::work::{Halt, Meter, Workspace};

const SUPPORTS: Features =
    super::SWEEPS_SUPPORT.without(Features::of(&[BreakLimit, Until, Links])).with(&[TurnCost]);
/// The alternative is the general search, so routes may wind this many times more than in a plain field.
const PATIENCE: u64 = 4;

#[derive(Default)]
struct Buffers {
    active: ActiveTiles,
    distances: [DistanceMap; 2],
}

pub(crate) const ROUTE: RouteSearch = RouteSearch {
    name: "turning tile sweeps",
    supports: SUPPORTS,
    suits: |job| suits(job.board) && dijkstra::has_room(job.board),
    run: |job, work| route(job, work).map_err(Halt::unless_memory),
};

pub(crate) const FIELD: FieldSearch =
    FieldSearch { name: ROUTE.name, supports: SUPPORTS, suits: |job| suits(job.board), run: field::<u32> };

pub(crate) const NARROW_FIELD: FieldSearch = FieldSearch {
    name: "16-bit turning tile sweeps",
    supports: SUPPORTS,
    suits: |job| suits(job.board) && super::suits_16_bits(job),
    run: field::<u16>,
};

fn suits(board: &Board) -> bool {
    board.features.has(TurnCost) && tiles::fit(board.layers())
}

/// Overwrites a distance map for each facing. A source costs its `first_turns` on them.
fn settle<T: Stored>(
    job: &FieldJob,
    first_turns: [f64; 2],
    stop: &mut StoppingBound,
    (active, meter, set): (&mut ActiveTiles, &mut Meter, InstructionSet),
    [upright, level]: [&mut DistanceMap; 2],
) -> Result<(), Halt> {
    let (steps, turn) = (Steps::new(job.board, job.toward), job.board.rules.turn_cost);
    let sweeps = Sweeps::new(&steps, turn, set).filter(|_| turn > 0.0).ok_or(Halt::GaveUp)?;
    let mut views =
        [upright.reset(steps.layers, tiles::SIDE, meter)?, level.reset(steps.layers, tiles::SIDE, meter)?];
    for (view, first_turn) in views.iter_mut().zip(first_turns) {
        job.sources.iter().for_each(|&source| *view.entry(source) = T::at_most(first_turn));
    }
    active.reset(&steps, tiles::SIDE, job.sources, stop, meter)?;
    let visit = |corner, costs: [&mut [T]; 2], stride| sweeps.sweep_turning(corner, costs, stride);
    tiles::settle(&steps, stop, (active, meter), &mut views, PATIENCE, visit)?
        .then_some(())
        .ok_or(Halt::GaveUp)
}

fn field<T: Stored>(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Result<FoundField, Halt> {
    if job.board.departure.heading.is_some() {
        return Err(Halt::GaveUp);
    }
    let Buffers { active, distances: [level, _] } = work.scratch.get();
    let stop = &mut StoppingBound::new(job.board, None, false);
    settle::<T>(job, [0.0; 2], stop, (active, &mut work.meter, work.simd), [out, level])?;
    vectorized!(work.simd, _simd => out.lower_to::<T>(level));
    out.ceiling = i32::MAX.into();
    Ok(FoundField::default())
}

fn route(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let (board, heading) = (job.board, job.board.departure.heading);
    let (Buffers { active, distances }, meter) = (work.scratch.get(), &mut work.meter);
    let mut stop = StoppingBound::new(board, Some(job.goals), true);
    let first_turns = [Direction::North, Direction::East].map(|way| {
        let is_facing = heading.is_none_or(|heading| heading == way || heading == way.opposite());
        if is_facing { 0.0 } else { board.rules.turn_cost }
    });
    // A start that is a goal needs no turn.
    job.starts.iter().for_each(|&start| stop.visit(start, 0.0));
    let outward = FieldJob::new(board, job.starts, false);
    settle::<u32>(&outward, first_turns, &mut stop, (active, meter, work.simd), distances.each_mut())?;
    let Some(end) = stop.found else { return Ok(None) };
    let path = path_to(job, distances, first_turns, end, stop.bound)?;
    let is_helped = heading.is_some() && Walker::cost_of(board, &path)? != Some(stop.bound);
    if is_helped { Err(Halt::GaveUp) } else { Ok(Some(Found::new(stop.bound, path))) }
}

/// Reads a route back from the costs, a straight piece at a time.
fn path_to(
    job: &RouteJob,
    distances: &[DistanceMap; 2],
    first_turns: [f64; 2],
    end: Cell,
    mut left: f64,
) -> Result<Vec<Cell>, Halt> {
    let (board, turn) = (job.board, job.board.rules.turn_cost);
    let (mut path, mut facing) = (vec![end], usize::from(distances[1].get(end) < distances[0].get(end)));
    let mut is_done = left == 0.0 && job.starts.contains(&end);
    while !is_done {
        // Free cells may hide which way a piece came from, so both are tried.
        let piece = |way: Direction| {
            let (mut cell, mut left, mut moves) = (path[path.len() - 1], left, 0);
            loop {
                let step = board.topology().moves_into(cell).find(|step| step.way == Some(way.into()))?;
                (cell, left, moves) = (step.from, left - step.cost, moves + 1);
                let starts = left == first_turns[facing] && job.starts.contains(&cell);
                if distances[facing].get(cell) > left {
                    return None;
                } else if starts || distances[1 - facing].get(cell) + turn <= left {
                    return Some((way, moves, left - turn, starts));
                }
            }
        };
        let ways = [Direction::ALL[facing], Direction::ALL[facing + 2]];
        let (way, moves);
        (way, moves, left, is_done) =
            ways.into_iter().find_map(piece).expect("every cost leads back to a start");
        reserve(&mut path, moves)?;
        (0..moves).for_each(|_| path.push(path[path.len() - 1].step(way.opposite())));
        facing = 1 - facing;
    }
    path.reverse();
    Ok(path)
}
