//! Label-correcting searches on the weighted grid: costs spread from the sources until no move lowers any.
//!
//! Open ground is relaxed a [tile](tiles) at a time, in vectors: by [`sweeps`] for four or six neighbours and small whole
//! costs, and otherwise by [`relax`], or with knight's moves by [`leaps`]. A budget is counted in [`layers`], [`turning`] and [`stateful`] keep a distance
//! map for each state, and [`stripes`] share a field among threads. A volume has [`bricks`]. A maze would fill one lane
//! of a vector, so its field runs down its [`corridors`]. What is left, and maps on which those ways keep going over the
//! same ground, are settled a [cell](super::dijkstra) at a time.
//!
//! All only ever give a cell a neighbour's cost plus the move's, and stop when no move lowers a cost.
//! That fixed point is Dijkstra's answer, bit for bit, in whatever order it was reached.
//!
//! Small whole costs are kept as `u16` or `u32`, by searches that give up if a sum comes within a move of 2^15 or
//! 2^31. The others use `f64`, which is exact up to the 2^53 at which the planner refuses the answer.

mod active;
pub(crate) mod bricks;
pub(crate) mod corridors;
mod factors;
mod lanes;
mod layers;
mod leaps;
mod prices;
mod product;
mod relax;
pub(crate) mod stateful;
mod stripes;
mod sweeps;
mod tiles;
mod transpose;
pub(crate) mod turning;
mod urgency;

use active::ActiveTiles;
use leaps::Leaps;
use relax::Relax;
use sweeps::Sweeps;
use tiles::{Kernel, Settled};

use super::dijkstra::{self, Steps, StoppingBound};
use super::map_class::MapClass;
use super::{FieldJob, FieldSearch, Finding, FoundField};
use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::cell::Cell;
use crate::field::{Cost, DistanceMap};
use crate::work::{Halt, Workspace};

const SUPPORTS: Features = dijkstra::FIELD.supports.without(Features::of(&[Knight, Volume]));
/// Only tiles of floats take these.
const IN_FLOATS: Features = Features::FACTORS.with(&[StartCosts]);
/// Tiles count breaks in [`layers`], for a whole field.
const TILES_SUPPORT: Features = SUPPORTS.with(&[BreakLimit]);
const LOCAL_FILTERS: Features = Features::FILTERS.without(Features::of(&[Blocked]));
const SWEEPS_SUPPORT: Features = TILES_SUPPORT.without(IN_FLOATS).without(LOCAL_FILTERS.with(&[
    Diagonals,
    OblongCells,
    Hexagons,
    MeanCost,
    Riding,
]));

pub(crate) const NARROW_SWEEPS: FieldSearch = FieldSearch {
    name: "16-bit tile sweeps",
    supports: SWEEPS_SUPPORT.with(&[Hexagons]),
    suits: |job| suits_16_bits(job) && suits_tiles(job),
    run: |job, work, distances| {
        let steps = &Steps::new(job.board, job.toward);
        let sweeps = Sweeps::new(steps, 0.0, work.simd).ok_or(Halt::GaveUp)?;
        in_tiles::<u16>(job, steps, work, distances, sweeps)
    },
};

/// A tile whose costs span more than 16 bits, or in which a local filter takes moves away, is relaxed instead.
pub(crate) const SWEEPS: FieldSearch = FieldSearch {
    name: "32-bit tile sweeps",
    supports: NARROW_SWEEPS.supports.and(LOCAL_FILTERS),
    suits: suits_tiles,
    run: |job, work, distances| {
        let steps = &Steps::new(job.board, job.toward);
        let sweeps = Sweeps::new(steps, 0.0, work.simd).ok_or(Halt::GaveUp)?;
        in_words(job, steps, (sweeps, Relax::new(steps, work.simd)), work, distances)
    },
};

pub(crate) const WHOLE_TILES: FieldSearch = FieldSearch {
    name: "32-bit tile relaxation",
    supports: TILES_SUPPORT.without(IN_FLOATS),
    run: |job, work, distances| {
        let steps = &Steps::new(job.board, job.toward);
        in_words(job, steps, Relax::new(steps, work.simd), work, distances)
    },
    ..TILES
};

pub(crate) const TILES: FieldSearch = FieldSearch {
    name: "tile relaxation",
    supports: TILES_SUPPORT,
    suits: suits_tiles,
    run: |job, work, distances| {
        let steps = &Steps::new(job.board, job.toward);
        in_tiles::<f64>(job, steps, work, distances, Relax::new(steps, work.simd))
    },
};

pub(crate) const LEAPS: FieldSearch = FieldSearch {
    name: "leaping tile relaxation",
    supports: SUPPORTS.with(&[Knight]).without(LOCAL_FILTERS.with(&[Breaking, Hexagons, DirectionCosts])),
    suits: suits_tiles,
    run: |job, work, distances| {
        let steps = &Steps::new(job.board, job.toward);
        if steps.reach < 2 {
            return Err(Halt::GaveUp);
        }
        in_tiles(job, steps, work, distances, Leaps::new(steps, work.simd))
    },
};

fn is_maze(board: &Board) -> bool {
    board.budget == 0 && MapClass::of(board).is_winding()
}

fn suits_tiles(job: &FieldJob) -> bool {
    let map = job.board.layers();
    (tiles::fit(map) || tiles::pay_on_strip(map))
        && job.finding.get() != Some(&Finding::Winding)
        && !is_maze(job.board)
}

fn suits_16_bits(job: &FieldJob) -> bool {
    let (steps, sides) = (Steps::new(job.board, job.toward), job.board.layers().shape().sides());
    sides.as_slice().iter().sum::<usize>() as f64 * (steps.cheapest + steps.costliest) / 2.0
        < u16::NONE.into()
}

impl Kernel<u32> for (Sweeps<'_>, Relax<'_, u32>) {
    fn settle(&mut self, corner: Cell, costs: &mut [u32], stride: usize) -> Option<Settled<u32>> {
        let steps = self.0.steps;
        let is_plain =
            !steps.topology.has_local_filters() || lanes::filtered(steps, corner) == [0; tiles::SIDE];
        is_plain
            .then(|| self.0.sweep(corner, costs, stride))
            .flatten()
            .or_else(|| self.1.settle(corner, costs, stride))
    }

    fn breach(&mut self, corner: Cell, costs: &[u32], stride: usize, offers: &mut [u32]) -> bool {
        self.1.breach(corner, costs, stride, offers)
    }
}

fn in_words(
    job: &FieldJob,
    steps: &Steps,
    kernel: impl Kernel<u32> + Clone + Send,
    work: &mut Workspace,
    distances: &mut DistanceMap,
) -> Result<FoundField, Halt> {
    // With costlier steps than these, most routes would outgrow a word.
    if !steps.is_whole || steps.costliest * 256.0 >= u32::NONE.into() {
        return Err(Halt::GaveUp);
    }
    in_tiles(job, steps, work, distances, kernel)
}

/// Overwrites the distance map a tile at a time.
fn in_tiles<T: Cost + Send>(
    job: &FieldJob,
    steps: &Steps,
    work: &mut Workspace,
    distances: &mut DistanceMap,
    kernel: impl Kernel<T> + Clone + Send,
) -> Result<FoundField, Halt> {
    let outcome = settle_tiles(job, steps, work, distances, kernel);
    // The margin of a strip is larger than the strip, so single cells may fit where tiles do not.
    if tiles::fit(steps.layers) { outcome } else { outcome.map_err(Halt::unless_memory) }
}

fn settle_tiles<T: Cost + Send>(
    job: &FieldJob,
    steps: &Steps,
    work: &mut Workspace,
    distances: &mut DistanceMap,
    mut kernel: impl Kernel<T> + Clone + Send,
) -> Result<FoundField, Halt> {
    // Later layers overwrite the costs that a path would be read from. A link back to a wall would miss its breaks.
    if steps.is_layered && (job.until.is_some() || job.toward && job.board.features.has(Links)) {
        return Err(Halt::GaveUp);
    }
    let ((active, buffers), meter) = (work.scratch.get::<(ActiveTiles, layers::Buffers)>(), &mut work.meter);
    let (mut stop, side) = (StoppingBound::new(job.board, job.until, job.steered), tiles::side_for::<T>());
    let mut view = distances.reset::<T>(steps.layers, side, meter)?;
    let is_settled = if steps.is_layered {
        layers::settle(job, steps, (active, buffers, meter), view, (&mut kernel, work.simd))?
    } else if let count @ 2.. = stripes::threads_for::<T>(job, meter) {
        stripes::settle(job, steps, meter, view, (0..count).map(|_| Box::new(kernel.clone()) as _).collect())?
    } else {
        active.reset(steps, side, &[], &stop, meter)?;
        for (source, cost) in job.seeds() {
            if T::at_most(cost) < *view.entry(source) {
                *view.entry(source) = T::at_most(cost);
                active.wake_holders(source, cost, &stop, meter)?;
            }
        }
        let visit = |corner, [costs]: [&mut [T]; 1], stride| kernel.settle(corner, costs, stride);
        tiles::settle(steps, &mut stop, (active, meter), &mut [view], 1, visit)?
    };
    if !is_settled {
        job.finding.get_or_init(|| Finding::Winding);
        return Err(Halt::GaveUp);
    }
    let most = if size_of::<T>() < 8 { i32::MAX.into() } else { f64::INFINITY };
    distances.ceiling = most.min(job.head_start() + steps.ceiling());
    Ok(FoundField { forest: None, goal: stop.found })
}
