//! Routes between two cells where all floor has one cost, and nothing is broken, ridden or timed.
//!
//! Such a map has many equally short paths, and it is enough to look at one kind. Swap two moves whenever that
//! brings a diagonal one forward (with four neighbours, a vertical one) and stays legal. What is left is a
//! chain of *legs*, each some diagonal moves and then some straight ones, that meet only where a corner forces
//! a turn. [`jump`] finds those corners as it goes; [`graph`] has them listed and joined ahead of time. Sums
//! stay under 2^60: see [`metric`].

mod buckets;
mod graph;
mod jump;
mod lines;
mod metric;
mod reached;
mod sweep;

pub(crate) use graph::Graph;
use lines::Lines;
use metric::{Metric, Point};
use sweep::with_rule;

use super::{Found, RouteJob, RouteSearch};
use crate::simd::vectorized;
use crate::work::{Halt, Workspace};

/// Ends no more steps apart than this are tried without the graph first: joining them to it takes longer.
const NEAR: u64 = 24;

pub(crate) const JUMP: RouteSearch = RouteSearch {
    name: "jump points",
    applies: |job| job.endpoints().is_some() && Metric::of(job.board).is_some(),
    run: |job, work| route(job, None, work),
};

pub(crate) const PREPARED: RouteSearch = RouteSearch {
    name: "corner graph",
    applies: |job| job.endpoints().is_some() && Graph::kept(job.board).is_some(),
    run: |job, work| route(job, Graph::kept(job.board).as_deref(), work),
};

/// What both searches are asked.
#[derive(Clone, Copy)]
struct Trip {
    start: Point,
    goal: Point,
    /// Only routes shorter than this count.
    bound: u64,
}

fn route(job: &RouteJob, graph: Option<&Graph>, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let board = job.board;
    let (metric, (start, goal)) = Metric::of(board).zip(job.endpoints()).expect("the search applies");
    let trip = Trip { start: start.into(), goal: goal.into(), bound: metric.bound(board.max_cost) };
    let floor = &board.layers().floor;
    let turns = if metric.is_clear(floor, trip.start, trip.goal) {
        Some(vec![trip.goal, trip.start])
    } else {
        let lines = &*Lines::of_floor(&board.grid)?;
        let mut jump =
            |trip| with_rule!(metric.diagonal, RULE => jump::search::<RULE>(lines, &metric, trip, work));
        match graph {
            None => jump(trip)?,
            Some(graph) => {
                let near = NEAR * metric.shortest_step();
                let is_near = metric.between(trip.start, trip.goal) <= near;
                match if is_near { jump(Trip { bound: trip.bound.min(2 * near), ..trip })? } else { None } {
                    None => vectorized!(work.simd, _simd => {
                        with_rule!(metric.diagonal, RULE => graph.search::<RULE>(floor, lines, trip, work))
                    })?,
                    turns => turns,
                }
            }
        }
    };
    turns.map(|turns| metric.follow(board, &turns, job.wants_path, &mut work.meter)).transpose()
}
