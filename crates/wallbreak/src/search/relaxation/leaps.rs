//! Settles one tile of floats with [knight's moves](crate::board::Feature::Knight), beside the eight steps.
//!
//! A knight's move and the cells that it passes over span three rows or columns, so these tiles overlap by two.

use std::array::from_fn;

use fearless_simd::{Simd, SimdBase, SimdMask, f64x8};

use super::factors::{CELLS, LANES, Run, heights, of_slopes};
use super::lanes::{Lane, rows_of, specials};
use super::prices::{Prices, WAYS, choose, ground};
use super::relax::write_back;
use super::tiles::{Kernel, Settled};
use crate::cell::{Cell, Direction};
use crate::search::dijkstra::Steps;
use crate::simd::{InstructionSet, vectorized};
use crate::way::Way;

/// As [`Steps::reach`].
const REACH: usize = 2;

/// The knight's moves that lead down, each with the two cells that it passes over.
const DOWNWARD: [(Way, [Way; 2]); 4] = [
    (Way::Ese, [Way::E, Way::Se]),
    (Way::Sse, [Way::S, Way::Se]),
    (Way::Ssw, [Way::S, Way::Sw]),
    (Way::Wsw, [Way::W, Way::Sw]),
];

/// For each knight's move in the order of [`Way::ALL`], the price of the one into each cell.
#[derive(Clone)]
#[repr(align(64))]
struct LeapPrices([Run; 8]);

#[derive(Clone)]
pub(super) struct Leaps<'a> {
    steps: &'a Steps<'a>,
    set: InstructionSet,
    near: Prices,
    far: LeapPrices,
}

impl<'a> Leaps<'a> {
    pub fn new(steps: &'a Steps, set: InstructionSet) -> Self {
        Self { steps, set, near: Prices::new(), far: LeapPrices([[0.0; _]; 8]) }
    }

    /// It is [`Topology::leap_rate`](crate::board::Topology::leap_rate) in vectors, laid out as [`factors`](super::factors) does.
    #[inline(always)]
    fn read_far<S: Simd>(&mut self, simd: S, corner: Cell) {
        let (steps, none) = (self.steps, f64x8::splat(simd, f64::INFINITY));
        let ((floor, costs), special) =
            (ground::<f64, S>(simd, steps, corner), specials(steps.layers, corner));
        // A quarter of each cell's cost, as an end of a move and as a cell that is passed over.
        let [mut ends, mut passed]: [Run; 2] = [[f64::INFINITY; _]; 2];
        for at in 0..LANES {
            for (run, bits) in [(&mut ends, floor[at]), (&mut passed, floor[at] & !special[at])] {
                choose(simd, bits, costs[at] * 0.25, none).store_slice(&mut run[at * LANES..][..LANES]);
            }
        }
        let heights = heights(simd, steps, corner);
        for (way, over) in DOWNWARD {
            let place = |way: Way| way.offset().0 * LANES as isize + way.offset().1;
            let (offset, length) = (place(way) as usize, steps.topology.length(way));
            // The first cell has none to its left, and no such move either.
            let first = usize::from(way == Way::Wsw);
            let [one, other] = over.map(|way| &passed[first.wrapping_add_signed(place(way))..][..CELLS]);
            let (from, to) = (&ends[first..][..CELLS], &ends[first + offset..][..CELLS]);
            let rates: [f64; CELLS] = from_fn(|at| (from[at] + to[at]) + (one[at] + other[at]));
            let [there, back] = of_slopes(steps, &heights, [first, first + offset], length);
            let [onward, backward] = if steps.toward { [&back, &there] } else { [&there, &back] };
            for (factors, way, next) in [(onward, way, first + offset), (backward, way.opposite(), first)] {
                let out = &mut self.far.0[way as usize % 8][next..][..CELLS];
                for at in 0..CELLS {
                    let price = rates[at] * (length * factors[at]);
                    out[at] = if price < f64::INFINITY { price } else { f64::INFINITY };
                }
            }
        }
    }

    /// Sweeps down and up in turn, until a sweep lowers no cost.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, costs: &mut [f64], stride: usize) -> Settled<f64> {
        let (none, place) = (f64x8::splat(simd, f64::INFINITY), rows_of(LANES, stride, costs.len()));
        // Each row as the cells two columns to its right see it, and so on; with rows of no route above and below.
        let (mut seen, mut rows) = ([[none; 2 * REACH + 1]; LANES + 2 * REACH], f64::rows(none));
        for at in 0..LANES {
            seen[at + REACH] = shifts(f64x8::from_slice(simd, &costs[place(at)]), none);
        }
        let (mut sweeps, mut lowers) = (0, true);
        while lowers {
            let mut changes = none.simd_lt(none);
            for step in 0..LANES {
                let at = if sweeps % 2 == 0 { step } else { LANES - 1 - step };
                let (around, row) = (&seen[at..][..2 * REACH + 1], seen[at + REACH][REACH]);
                // Four at a time, so that each does not wait on the last.
                let mut least = [row; 4];
                for way in 0..16 {
                    let (down, across) = Way::ALL[way].offset();
                    let price = match Direction::ALL.get(way) {
                        Some(_) => self.near.get::<f64, S>(simd, at, WAYS[way]),
                        None => f64x8::from_slice(simd, &self.far.0[way - 8][at * LANES..][..LANES]),
                    };
                    let known = around[REACH.wrapping_add_signed(-down)][REACH.wrapping_add_signed(-across)];
                    least[way % 4] = least[way % 4].min(known + price);
                }
                let lowered = least[0].min(least[1]).min(least[2].min(least[3]));
                changes |= lowered.simd_lt(row);
                (seen[at + REACH], rows[at + 1]) = (shifts(lowered, none), lowered);
            }
            (sweeps, lowers) = (sweeps + 1, changes.any_true());
        }
        let keys = match sweeps {
            1 => [f64::INFINITY; 8],
            _ => write_back::<f64, S, REACH>(simd, &rows, costs, stride, self.steps.max_cost),
        };
        Settled { keys, sweeps }
    }
}

/// Each lane's neighbours from two to the left to two to the right, with `beyond` past the ends.
#[inline(always)]
fn shifts<S: Simd>(row: f64x8<S>, beyond: f64x8<S>) -> [f64x8<S>; 2 * REACH + 1] {
    [beyond.slide::<6>(row), beyond.slide::<7>(row), row, row.slide::<1>(beyond), row.slide::<2>(beyond)]
}

impl Kernel<f64> for Leaps<'_> {
    fn settle(&mut self, corner: Cell, costs: &mut [f64], stride: usize) -> Option<Settled<f64>> {
        self.near.read::<f64>(self.set, self.steps, corner, false);
        vectorized!(self.set, simd => self.read_far(simd, corner));
        Some(vectorized!(self.set, simd => self.sweep(simd, costs, stride)))
    }

    fn breach(&mut self, _: Cell, _: &[f64], _: usize, _: &mut [f64]) -> bool {
        unreachable!("the search does not support breaking")
    }
}
