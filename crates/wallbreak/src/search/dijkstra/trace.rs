//! Reads a route back from the costs.
//!
//! Every cost but a start's was once a neighbour's plus a move, and costs only fall. So there is always a way
//! back along moves that cost no more than the difference between their cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::board::{HubCosts, Move, Window};
use crate::cell::Cell;
use crate::fallible::{copied, push, refused};
use crate::field::DistanceMap;
use crate::search::RouteJob;
use crate::search::paged::Paged;
use crate::work::{Halt, Meter, Workspace};

/// For each cell that a crossing has met, one more than the layer index of the next toward the route's end.
type Onward = Paged<u32>;

pub(crate) fn path_to(
    job: &RouteJob,
    distances: &DistanceMap,
    end: Cell,
    work: &mut Workspace,
) -> Result<Vec<Cell>, Halt> {
    let (mut path, mut cell, mut is_reset) = (vec![end], end, false);
    let mut hubs = HubCosts::new(job.board.topology(), &mut work.meter)?;
    while distances.get(cell) > 0.0 || !job.starts.contains(&cell) {
        match cheaper_step(job, distances, cell) {
            Some(before) => push(&mut path, before)?,
            None => {
                // Each crossing is of a lower level than the last, so none meets another's cells.
                let onward = work.scratch.get::<Onward>();
                if !std::mem::replace(&mut is_reset, true) {
                    onward.reset(job.board.layers(), 1, &mut work.meter)?;
                }
                cross_level(job, distances, &mut path, (onward, &mut hubs), &mut work.meter)?;
            }
        }
        cell = path[path.len() - 1];
    }
    path.reverse();
    Ok(path)
}

/// Those of some moves into a cell by which a route as cheap as its own may come.
#[inline(always)]
fn steps_back(
    moves: impl Iterator<Item = Move>,
    distances: &DistanceMap,
    cell: Cell,
) -> impl Iterator<Item = Move> {
    let cost = distances.get(cell);
    moves.filter(move |step| distances.get(step.from) + step.cost <= cost)
}

fn cheaper_step(job: &RouteJob, distances: &DistanceMap, cell: Cell) -> Option<Cell> {
    let (topology, is_cheaper) =
        (job.board.topology(), |step: &Move| distances.get(step.from) < distances.get(cell));
    // Free links are left to a crossing, which takes each hub once.
    let priced = || {
        topology
            .hubs(cell, true)
            .flat_map(|hub| topology.through(hub, cell, true).take_while(|link| link.cost > 0.0))
    };
    let step = steps_back(topology.moves_into(cell), distances, cell).find(is_cheaper);
    step.or_else(|| steps_back(priced(), distances, cell).find(is_cheaper)).map(|step| step.from)
}

/// Where moves are free, or too cheap to change the sum, adds some that lead to a start or to a cell with a cheaper
/// step back. It is weighted A* (Pohl 1970) toward the starts, so they are few and soon found.
fn cross_level(
    job: &RouteJob,
    distances: &DistanceMap,
    path: &mut Vec<Cell>,
    (onward, hubs): (&mut Onward, &mut HubCosts),
    meter: &mut Meter,
) -> Result<(), Halt> {
    let (first, home) = (path[path.len() - 1], Window::around(job.starts.iter().take(16).copied()));
    let mut starts = copied(if distances.get(first) == 0.0 { job.starts } else { &[] })?;
    starts.sort_unstable();
    let (map, topology) = (job.board.layers(), job.board.topology());
    let (mut queue, mut cell, mut moves) = (BinaryHeap::new(), first, 0);
    'crossing: while starts.binary_search(&cell).is_err() && cheaper_step(job, distances, cell).is_none() {
        meter.spend(1)?;
        meter.claim::<[Cell; 2]>(1)?;
        let moves_in =
            topology.moves_into(cell).chain(hubs.onward(topology, (cell, distances.get(cell)), true));
        for step in steps_back(moves_in, distances, cell).filter(|step| step.from != first) {
            if let next @ 0 = onward.entry(step.from, 0, meter)? {
                *next = map.index(cell) as u32 + 1;
                if distances.get(step.from) < distances.get(first) {
                    cell = step.from;
                    break 'crossing;
                }
                queue.try_reserve(1).map_err(|_| refused::<[Cell; 2]>(queue.len()))?;
                let gap: usize = home.gap(step.from).into_iter().sum();
                queue.push(Reverse((moves + 2 * gap, moves + 1, step.from)));
            }
        }
        Reverse((_, moves, cell)) = queue.pop().expect("every cost leads back to a start");
    }
    let crossed = path.len();
    while cell != first {
        push(path, cell)?;
        cell = map.cell_at(*onward.entry(cell, 0, meter)? as usize - 1);
    }
    path[crossed..].reverse();
    Ok(())
}
