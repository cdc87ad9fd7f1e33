//! Settles one tile: lowers its costs, a row to a vector, until no step within it lowers any.

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, u32x16};

use super::lanes::{Lane, ROWS};
use super::prices::Prices;
use super::steps::Steps;
use crate::simd::{InstructionSet, vectorized};

/// What settling a tile did.
pub(super) struct Settled<T> {
    /// The least cost that was lowered along the top, right, bottom and left, then in the corners from the top
    /// right clockwise: the order of `Direction::ALL`.
    pub lowered: [T; 8],
    pub sweeps: usize,
}

/// Settles the tile that starts `costs`, where rows are `stride` apart. No cost above `most` is written.
pub(super) type Kernel<T> =
    fn(set: InstructionSet, prices: &Prices, costs: &mut [T], stride: usize, most: T) -> Settled<T>;

pub(super) fn kernel<T: Lane>(steps: &Steps) -> Kernel<T> {
    match (steps.depend_on_next_cell_alone, steps.ways) {
        (true, 4) => settle::<T, true, 4>,
        (true, _) => settle::<T, true, 8>,
        (false, 4) => settle::<T, false, 4>,
        (false, _) => settle::<T, false, 8>,
    }
}

fn settle<T: Lane, const ONE_PRICE: bool, const WAYS: usize>(
    set: InstructionSet,
    prices: &Prices,
    costs: &mut [T],
    stride: usize,
    most: T,
) -> Settled<T> {
    vectorized!(set, simd => settle_with::<T, _, ONE_PRICE, WAYS>(simd, prices, costs, stride, most))
}

#[inline(always)]
fn settle_with<T: Lane, S: Simd, const ONE_PRICE: bool, const WAYS: usize>(
    simd: S,
    prices: &Prices,
    costs: &mut [T],
    stride: usize,
    most: T,
) -> Settled<T> {
    let none = T::Row::splat(simd, T::NONE);
    // With a row of no route above and below.
    let (mut rows, mut sweeps) = ([none; ROWS + 2], 0);
    for at in 0..ROWS {
        rows[at + 1] = T::Row::from_slice(simd, &costs[at * stride..][..T::LANES]);
    }
    loop {
        let mut changes = u32x16::splat(simd, 0);
        // Even rows, then odd ones: none waits on the one before, and a cost still moves two rows a sweep.
        for parity in 0..2 {
            for pair in 0..ROWS / 2 {
                let at = 2 * pair + parity;
                let (above, row, below) = (rows[at], rows[at + 1], rows[at + 2]);
                rows[at + 1] = row.min(reach::<T, S, ONE_PRICE, WAYS>(simd, prices, at, above, row, below));
                changes |= row.bitcast::<u32x16<S>>() ^ rows[at + 1].bitcast::<u32x16<S>>();
            }
        }
        sweeps += 1;
        if changes.simd_eq(0).all_true() {
            break;
        }
    }
    let (mut top, mut bottom, mut any_row) = (none, none, none);
    for at in 0..ROWS {
        let (row, kept) = (rows[at + 1], &mut costs[at * stride..][..T::LANES]);
        let before = T::Row::from_slice(simd, kept);
        let is_lowered = row.simd_lt(before) & row.simd_le(most);
        is_lowered.select(row, before).store_slice(kept);
        bottom = is_lowered.select(row, none);
        top = if at == 0 { bottom } else { top };
        any_row = any_row.min(bottom);
    }
    let (up, down, last) = (top.reduce_min(), bottom.reduce_min(), T::LANES - 1);
    let lowered = [up, any_row[last], down, any_row[0], top[last], bottom[last], bottom[0], top[0]];
    Settled { lowered, sweeps }
}

/// The least cost of each cell in row `at` by one step.
#[inline(always)]
fn reach<T: Lane, S: Simd, const ONE_PRICE: bool, const WAYS: usize>(
    simd: S,
    prices: &Prices,
    at: usize,
    above: T::Row<S>,
    row: T::Row<S>,
    below: T::Row<S>,
) -> T::Row<S> {
    let none = T::Row::splat(simd, T::NONE);
    macro_rules! from {
        ($costs:expr, $way:expr) => {
            ($costs + prices.get::<T, S>(simd, at, $way))
        };
    }
    macro_rules! from_sides {
        ($costs:expr, $way:expr) => {{
            let [left, right] = T::beside($costs, none);
            from!(left, $way).min(from!(right, $way + 1))
        }};
    }
    if ONE_PRICE {
        let upright = above.min(below);
        let [left, right] = T::beside(if WAYS == 8 { upright.min(row) } else { row }, none);
        return from!(left.min(right).min(upright), 0);
    }
    let straight = from!(above, 0).min(from!(below, 1)).min(from_sides!(row, 2));
    if WAYS == 8 { straight.min(from_sides!(above, 4).min(from_sides!(below, 6))) } else { straight }
}
