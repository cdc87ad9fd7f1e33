//! Settles a map a cell at a time: Dijkstra's algorithm (1959) on a bucket queue, or for a route A*.
//!
//! Only forks and the ends of links are queued. A corridor is walked at once, from either end, so no cell of it is
//! lowered more than twice.

mod steps;
mod stopping;
mod trace;

pub(super) use steps::Steps;
pub(super) use stopping::StoppingBound;
pub(crate) use trace::path_to;

use crate::board::Feature::*;
use crate::board::{Board, Features, HubCosts};
use crate::cell::Cell;
use crate::field::{BLOCK_CELLS, DistanceMap};
use crate::grid::ones;
use crate::search::bucket_queue::{ExactQueue, Queued, RING, bucket_of};
use crate::search::{FieldJob, FieldSearch, FoundField};
use crate::way::Way;
use crate::work::{Halt, Limits, Workspace};

/// A wall that can be broken without a limit is just a costlier cell.
pub(crate) const FIELD: FieldSearch = FieldSearch {
    name: "Dijkstra",
    supports: Features::WEIGHTED
        .and(Features::ENDS)
        .and(Features::FILTERS)
        .and(Features::TERRAIN)
        .with(&[StartCosts, Hexagons, Volume, Links, Riding, Toward, Until]),
    suits: |_| true,
    run: settle,
};

/// A distance map is reserved for the whole map, so routes on the very largest are left to the general search.
pub(crate) fn has_room(board: &Board) -> bool {
    board.layers().cells() as u64 <= Limits::DEFAULT_MEMORY / 16
}

/// A corridor is queued after this many steps, so that a short route does not walk all of a long one.
const LONGEST_WALK: usize = 64;

#[derive(Clone, Copy)]
struct Entry {
    /// No route through it costs less.
    key: f64,
    cost: f64,
    cell: Cell,
    /// Its exits, but for the way back.
    onward: u64,
}

impl Queued for Entry {
    #[inline(always)]
    fn rank(&self) -> impl Ord + use<> {
        self.key.to_bits()
    }

    #[inline(always)]
    fn bucket(&self, scale: f64) -> u64 {
        bucket_of(self.key, scale)
    }
}

fn settle(job: &FieldJob, work: &mut Workspace, distances: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (steps, topology) = (Steps::new(job.board, job.toward), job.board.topology());
    let mut stop = StoppingBound::new(job.board, job.until, job.steered);
    let (queue, meter) = (work.scratch.get::<ExactQueue<Entry>>(), &mut work.meter);
    let mut view = distances.reset::<f64>(steps.layers, 0, meter)?;
    let mut hubs = HubCosts::new(topology, meter)?;
    queue.reset((RING / LONGEST_WALK) as f64 / steps.usual);
    for (cell, cost) in job.seeds() {
        if cost < *view.entry(cell) {
            *view.entry(cell) = cost;
            stop.visit(cell, cost);
            let (key, onward) = (cost + stop.heuristic.at(cell), topology.onward(cell, job.toward));
            queue.push(Entry { key, cost, cell, onward }, meter)?;
        }
    }
    while let Some(fork) = queue.pop().filter(|fork| fork.key < stop.bound) {
        let is_live = fork.cost <= *view.entry(fork.cell);
        meter.reached = view.opened() * BLOCK_CELLS;
        for link in hubs.onward(topology, (fork.cell, fork.cost), job.toward) {
            let (cell, cost) = (link.far_end(job.toward), fork.cost + link.cost);
            meter.spend(1)?;
            if cost < *view.entry(cell) && cost < stop.bound {
                *view.entry(cell) = cost;
                stop.visit(cell, cost);
                let (key, onward) = (cost + stop.heuristic.at(cell), topology.onward(cell, job.toward));
                queue.push(Entry { key, cost, cell, onward }, meter)?;
            }
        }
        for mut way in ones(if is_live { fork.onward } else { 0 }) {
            let Entry { mut cell, mut cost, .. } = fork;
            for walked in 1.. {
                let known = cell;
                let step = Way::ALL[way];
                cell = steps.layers.beyond(known, step);
                let best = view.entry(cell);
                // About half of the steps lead back, and such a price takes long.
                if steps.asks_topology && cost >= *best {
                    break;
                }
                cost += steps.price(known, cell, way);
                if cost >= *best || cost >= stop.bound {
                    break;
                }
                *best = cost;
                stop.visit(cell, cost);
                meter.spend(1)?;
                let onward = topology.onward(cell, job.toward) & !(1 << step.opposite() as u8);
                if onward == 0 && !topology.is_linked(cell) {
                    break;
                } else if onward.count_ones() != 1 || walked == LONGEST_WALK || topology.is_linked(cell) {
                    queue.push(Entry { key: cost + stop.heuristic.at(cell), cost, cell, onward }, meter)?;
                    break;
                }
                way = onward.trailing_zeros() as usize;
            }
        }
    }
    distances.ceiling = job.head_start() + steps.ceiling();
    Ok(FoundField { forest: None, goal: stop.found })
}
