//! The steps of one tile of floats under [factors](crate::board::Features::FACTORS).
//!
//! A tile is one run of cells here, so that each neighbour is at a fixed offset. That pairs the end of a row with the
//! start of the next, which does no harm, as a kernel offers no route from beyond a row's ends.

use std::array::from_fn;

use fearless_simd::{Simd, SimdBase, f64x8};

use super::lanes::{Lane, load};
use super::prices::{WAYS, choose, ground};
use super::tiles::{SIDE, side_for};
use crate::cell::{Cell, Direction};
use crate::grid::Numbers;
use crate::search::dijkstra::Steps;

pub(super) const LANES: usize = side_for::<f64>();
pub(super) const CELLS: usize = LANES * LANES;

/// A tile's numbers, and room for those that lie a move beyond its last.
pub(super) type Run = [f64; CELLS + 3 * LANES];

/// Gives each step of the tile at `corner` its length times its factor, or infinity if that forbids it. Where the steps
/// are [plain](Steps::is_plain), it goes on to their prices.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    steps: &Steps,
    corner: Cell,
    is_plain: bool,
    out: &mut [[f64; SIDE * LANES]],
) {
    let heights = heights(simd, steps, corner);
    // A cell that is not floor costs infinity. A share of 0 then gives NaN, which is no less than infinity either.
    let mut costs: Run = [f64::INFINITY; _];
    if is_plain {
        let (floor, rows) = ground::<f64, S>(simd, steps, corner);
        for at in 0..LANES {
            choose(simd, floor[at], rows[at], f64x8::splat(simd, f64::INFINITY))
                .store_slice(&mut costs[at * LANES..][..LANES]);
        }
    }
    let [known_share, next_share] = steps.pricing.shares;
    for &way in
        &[Direction::South, Direction::East, Direction::SouthEast, Direction::SouthWest][..steps.ways / 2]
    {
        let (offset, length) = (way.index_offset(LANES) as usize, steps.pricing.lengths[way as usize]);
        let [mut there, mut back] = of_slopes(steps, &heights, [0, offset], length);
        if let Some(costs) = steps.topology.direction_costs() {
            for (factors, way, offset) in [(&mut there, way, 0), (&mut back, way.opposite(), offset)] {
                let own = run_of(simd, &costs.factors[way as usize], steps, corner);
                factors.iter_mut().zip(&own[offset..]).for_each(|(factor, own)| *factor *= own);
            }
        }
        let [onward, backward] = if steps.toward { [&back, &there] } else { [&there, &back] };
        for (factors, way, known, next) in [(onward, way, 0, offset), (backward, way.opposite(), offset, 0)] {
            let (out, known, next) = (
                &mut out[WAYS[way as usize]][next..][..CELLS],
                &costs[known..][..CELLS],
                &costs[next..][..CELLS],
            );
            for at in 0..CELLS {
                let rate = if is_plain { known[at] * known_share + next[at] * next_share } else { 1.0 };
                let price = rate * (length * factors[at]);
                out[at] = if price < f64::INFINITY { price } else { f64::INFINITY };
            }
        }
    }
}

/// Those of the tile at `corner`, if slopes count.
#[inline(always)]
pub(super) fn heights<S: Simd>(simd: S, steps: &Steps, corner: Cell) -> Option<Run> {
    Some(run_of(simd, steps.slopes.and(steps.layers.heights.as_ref())?, steps, corner))
}

/// The factors of the moves from each cell from `from` on to the one from `to` on, and of the moves back.
#[inline(always)]
pub(super) fn of_slopes(
    steps: &Steps,
    heights: &Option<Run>,
    [from, to]: [usize; 2],
    length: f64,
) -> [[f64; CELLS]; 2] {
    let (Some(slopes), Some(heights)) = (steps.slopes, heights) else { return [[1.0; CELLS]; 2] };
    let (from, to) = (&heights[from..][..CELLS], &heights[to..][..CELLS]);
    slopes.factors(&from_fn(|at| (to[at] - from[at]) / length))
}

#[inline(always)]
fn run_of<S: Simd>(simd: S, layer: &Numbers, steps: &Steps, corner: Cell) -> Run {
    let (mut rows, mut run): (_, Run) = (f64::rows(f64x8::splat(simd, 0.0)), [0.0; _]);
    load::<f64, S>(layer, steps.layers, corner, &mut rows);
    for at in 0..LANES {
        rows[at].store_slice(&mut run[at * LANES..][..LANES]);
    }
    run
}
