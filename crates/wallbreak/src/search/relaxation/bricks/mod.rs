//! Tile relaxation in a volume (Jeong and Whitaker 2008), where a tile is a brick: a few layers of a few rows, each one
//! vector long.
//!
//! As [tiles](super::active) do, neighbouring bricks share their outer voxels. So every step lies within some brick,
//! with the box that it spans, and a step that could lower a cost is always in one that is waiting.

mod bond;
mod prices;
mod settle;

use std::mem;

use bond::Bond;
use prices::Prices;
use settle::{Brick, Kernel, Settled, Word};

use super::urgency::Urgency;
use crate::board::Feature::*;
use crate::board::{Cuboid, Features};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{prefer_huge_pages, reserve};
use crate::field::{BLOCK_CELLS, DistanceMap, ViewMut};
use crate::grid::with_numbers;
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::search::{FieldJob, FieldSearch, Finding, FoundField};
use crate::shape::{Shape, Voxel};
use crate::simd::{InstructionSet, prefetch};
use crate::work::{Halt, Meter, Workspace};

/// The layers of a brick, and the rows of each.
const SIDE: usize = 8;
/// What loading and storing a brick costs, in sweeps.
const SWEEPS_A_VISIT: usize = 6;
/// The alternative is then the general search, and not Dijkstra's.
const PATIENCE_UNDER_A_BUDGET: usize = 8;

const SUPPORTS: Features =
    Features::WEIGHTED.and(Features::ENDS).with(&[Volume, Blocked, BreakLimit, Toward, Until]);

pub(crate) const NARROW: FieldSearch = FieldSearch {
    name: "16-bit brick relaxation",
    supports: SUPPORTS,
    suits: |job| job.board.layers().is_volume() && super::suits_16_bits(job),
    run: relax::<u16>,
};

pub(crate) const FLOATS: FieldSearch = FieldSearch {
    name: "brick relaxation",
    supports: SUPPORTS.with(&[StartCosts]),
    suits: |job| job.board.layers().is_volume() && job.finding.get() != Some(&Finding::Winding),
    run: relax::<f64>,
};

fn relax<T: Word>(
    job: &FieldJob,
    work: &mut Workspace,
    distances: &mut DistanceMap,
) -> Result<FoundField, Halt> {
    let (map, steps) = (job.board.layers(), &Steps::new(job.board, job.toward));
    if !map.is_volume() || map.cols < T::LANES || steps.is_layered && !can_count_breaks(job) {
        return Err(Halt::GaveUp);
    }
    let (bond, prices) = (Bond::new(map.shape(), T::LANES), Prices::new(job.board, steps));
    let kernel = |dependence| T::kernel(&prices, dependence).ok_or(Halt::GaveUp);
    let (kernels, count) =
        ([kernel(prices.dependence)?, kernel(prices.dependence_on_floor)?], bond.counts.iter().product());
    let ((queue, buffers), meter) = (work.scratch.get::<(Urgency, Buffers)>(), &mut work.meter);
    queue.reset(steps, count, meter)?;
    let view = distances.reset::<T>(map, 0, meter)?;
    if job.until.is_none() && steps.max_cost == f64::INFINITY {
        prefer_huge_pages(view.costs);
    }
    let stop = StoppingBound::new(job.board, job.until, job.steered);
    let mut search = Relaxation { job, bond, prices, kernels, simd: work.simd, queue, meter, stop, view };
    search.seed()?;
    if steps.is_layered { search.count_breaks(buffers) } else { search.spread(1, &mut |_| {}) }?;
    let (goal, most) = (search.stop.found, if size_of::<T>() < 8 { u16::MAX.into() } else { f64::INFINITY });
    distances.ceiling = (job.head_start() + steps.ceiling()).min(most);
    Ok(FoundField { forest: None, goal })
}

/// Later rounds overwrite the costs that a path would be read from, and each takes one break.
fn can_count_breaks(job: &FieldJob) -> bool {
    let is_wall = |&source: &Cell| job.board.layers().walls.get(source);
    job.until.is_none() && !job.board.statistics.hard_walls && !job.sources.iter().any(is_wall)
}

#[derive(Default)]
struct Buffers {
    /// The bricks that a round has visited, and a flag for each brick of the volume.
    visited: Vec<u32>,
    is_visited: Vec<bool>,
    /// The costs in those bricks at the end of that round.
    earlier: Vec<u64>,
}

struct Relaxation<'a, T> {
    job: &'a FieldJob<'a>,
    bond: Bond,
    prices: Prices<'a>,
    /// For any brick, and for one of floor alone.
    kernels: [Kernel<T>; 2],
    simd: InstructionSet,
    queue: &'a mut Urgency,
    meter: &'a mut Meter,
    stop: StoppingBound<'a>,
    view: ViewMut<'a, T>,
}

impl<T: Word> Relaxation<'_, T> {
    fn seed(&mut self) -> Result<(), Error> {
        for (source, cost) in self.job.seeds() {
            if T::at_most(cost) < *self.view.entry(source) {
                *self.view.entry(source) = T::at_most(cost);
                let key = cost + self.stop.heuristic.at(source);
                for brick in self.bond.holders(self.bond.shape.voxel(source)) {
                    self.queue.wake(self.bond.number(brick), key, self.meter)?;
                }
            }
        }
        Ok(())
    }

    /// Settles bricks until none is waiting. It gives up after `patience` times what voxel after voxel would take.
    fn spread(&mut self, patience: usize, visited: &mut dyn FnMut(u32)) -> Result<(), Halt> {
        let mut effort = 0;
        while let Some(number) = self.queue.next(self.stop.bound) {
            if let Some(next) = self.queue.guess().filter(|_| !self.prices.is_sparse) {
                fetch(
                    self.bond.cuboid(self.bond.place(next)),
                    self.prices.steps,
                    self.view.costs,
                    self.view.stride(),
                );
            }
            visited(number);
            // A sweep of a brick takes about as long as one voxel would by itself.
            effort += self.visit(number, None)? + SWEEPS_A_VISIT;
            if effort / patience > self.meter.reached + 64 * BLOCK_CELLS {
                self.job.finding.get_or_init(|| Finding::Winding);
                return Err(Halt::GaveUp);
            }
        }
        Ok(())
    }

    /// A round for each number of breaks, as in the [layers](super::layers) of a flat map.
    fn count_breaks(&mut self, Buffers { visited, is_visited, earlier }: &mut Buffers) -> Result<(), Halt> {
        let (count, stride) = (self.bond.counts.iter().product(), self.view.stride());
        visited.clear();
        self.meter.fill(is_visited, count, false)?;
        self.meter.claim::<u32>(count).and_then(|()| reserve(visited, count))?;
        self.meter.at_least(earlier, (self.job.board.layers().rows * stride).div_ceil(8 / size_of::<T>()))?;
        let earlier: &mut [T] = bytemuck::cast_slice_mut(earlier);
        for breaks in 0.. {
            self.spread(PATIENCE_UNDER_A_BUDGET, &mut |number| {
                visited.extend((!mem::replace(&mut is_visited[number as usize], true)).then_some(number));
            })?;
            if breaks == self.job.board.budget || visited.is_empty() {
                break;
            }
            visited.sort_unstable();
            for window in visited
                .iter()
                .flat_map(|&number| self.bond.cuboid(self.bond.place(number)).windows(self.bond.shape))
            {
                for first in window.rows.map(|row| row * stride + window.cols.start) {
                    earlier[first..][..T::LANES].copy_from_slice(&self.view.costs[first..][..T::LANES]);
                }
            }
            self.queue.rewind();
            for number in visited.drain(..) {
                is_visited[number as usize] = false;
                self.visit(number, Some(earlier))?;
            }
        }
        Ok(())
    }

    /// Settles a brick, or takes one step into its walls from some `earlier` costs. Gives the sweeps that it took.
    fn visit(&mut self, number: u32, earlier: Option<&[T]>) -> Result<usize, Halt> {
        let (bond, view, stop, shape) = (&self.bond, &mut self.view, &mut self.stop, self.bond.shape);
        let (place, stride) = (bond.place(number), view.stride());
        let (cuboid, home) =
            (bond.cuboid(place), self.job.sources.first().map(|&source| shape.voxel(source)));
        let corner =
            shape.cell(Voxel::new(cuboid.layers.start, cuboid.window.rows.start, cuboid.window.cols.start));
        let ((live, is_all_floor), may_hold_goal) =
            (self.prices.survey::<T>(corner, bond.sides), stop.touches_box(&cuboid));
        for (window, rows) in cuboid.clone().windows(shape).zip(live.to_le_bytes()) {
            if rows != 0 || may_hold_goal {
                view.open_window(&window);
            }
        }
        let brick = Brick {
            corner,
            live,
            layers: bond.sides[0],
            rows: bond.sides[1],
            is_against: [0, 1]
                .map(|axis| Some(cuboid.axes()[axis].end) <= home.map(|home| home.axes()[axis] + 1)),
            earlier,
        };
        let Settled { keys, least, sweeps } =
            self.kernels[usize::from(is_all_floor)](self.simd, &self.prices, &brick, view.costs, stride)
                .ok_or(Halt::GaveUp)?;
        if may_hold_goal {
            let cost = |cell: Cell| view.costs[cell.row * stride + cell.col].to_float();
            cuboid.clone().windows(shape).for_each(|window| stop.visit_area(&window, &cost));
        }
        if earlier.is_some() && least < T::NONE {
            self.queue.wake(number as usize, least.to_float(), self.meter)?;
        }
        // With six ways, edges and corners wake none of their own.
        let keys = &keys[..if self.prices.ways.len() == 6 { 6 } else { 26 }];
        bond.tell((place, &cuboid), keys, stop, (self.queue, self.meter))?;
        self.meter.reached = view.opened() * BLOCK_CELLS;
        self.meter.spend(sweeps * live.count_ones() as usize).map(|()| sweeps)
    }
}

/// Starts to fetch a brick from memory.
#[inline(always)]
fn fetch<T>(brick: Cuboid, steps: &Steps, costs: &[T], stride: usize) {
    fn rows<T>(values: &[T], stride: usize, brick: Cuboid, shape: Shape) {
        for window in brick.windows(shape) {
            for first in window.rows.map(|row| row * stride) {
                prefetch(values, first + window.cols.start);
                prefetch(values, first + window.cols.end - 1);
            }
        }
    }
    if let Some(layer) = &steps.layers.costs {
        with_numbers!(layer, layer => rows(layer, steps.layers.cols, brick.clone(), steps.layers.shape()));
    }
    rows(costs, stride, brick, steps.layers.shape());
}
