//! Settles one tile: lowers its costs, a row to a vector, until no step within it lowers any. Four ways are swept a
//! run at a time, and eight a step at a time.

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, i32x16, u32x16};

use super::active::Keys;
use super::lanes::{Lane, rows_of};
use super::prices::{ANY_PRICES, ONE_PRICE, Prices, TWO_PRICES, shape_of};
use super::tiles::{Kernel, Settled};
use super::transpose::transpose;
use crate::cell::Cell;
use crate::search::dijkstra::Steps;
use crate::simd::{InstructionSet, vectorized};

/// No cost above `most` is written. Nothing is, if any reaches `risky`, from where a step might be cut off.
type Settle<T> = fn(
    set: InstructionSet,
    prices: &Prices,
    costs: &mut [T],
    stride: usize,
    limits: [T; 2],
) -> Option<Settled<T>>;

#[derive(Clone)]
pub(super) struct Relax<'a, T> {
    steps: &'a Steps<'a>,
    set: InstructionSet,
    kernel: Settle<T>,
    prices: Prices,
    limits: [T; 2],
}

impl<'a, T: Lane> Relax<'a, T> {
    pub fn new(steps: &'a Steps, set: InstructionSet) -> Self {
        fn settle<T: Lane, const SHAPE: u8, const WAYS: usize>() -> Settle<T> {
            |set, prices, costs, stride, limits| vectorized!(set, simd => settle_with::<T, _, SHAPE, WAYS>(simd, prices, costs, stride, limits))
        }
        let kernel = match (shape_of(steps), steps.ways) {
            (ONE_PRICE, 4) => settle::<T, ONE_PRICE, 4>(),
            (ONE_PRICE, _) => settle::<T, ONE_PRICE, 8>(),
            (TWO_PRICES, _) => settle::<T, TWO_PRICES, 8>(),
            (_, 4) => settle::<T, ANY_PRICES, 4>(),
            (_, _) => settle::<T, ANY_PRICES, 8>(),
        };
        let risky = if size_of::<T>() == 8 { T::NONE } else { T::of(f64::from(i32::MAX) - steps.costliest) };
        Self { steps, set, kernel, prices: Prices::new(), limits: [T::at_most(steps.max_cost), risky] }
    }
}

impl<T: Lane> Kernel<T> for Relax<'_, T> {
    fn settle(&mut self, corner: Cell, costs: &mut [T], stride: usize) -> Option<Settled<T>> {
        self.prices.read::<T>(self.set, self.steps, corner, false);
        (self.kernel)(self.set, &self.prices, costs, stride, self.limits)
    }

    fn breach(&mut self, corner: Cell, costs: &[T], stride: usize, offers: &mut [T]) -> bool {
        self.prices.read::<T>(self.set, self.steps, corner, true);
        vectorized!(self.set, simd => breach_with(simd, self.steps, &self.prices, costs, stride, offers))
    }
}

#[inline(always)]
fn breach_with<T: Lane, S: Simd>(
    simd: S,
    steps: &Steps,
    prices: &Prices,
    costs: &[T],
    stride: usize,
    offers: &mut [T],
) -> bool {
    let (none, mut lowers) = (T::Row::splat(simd, T::NONE), false);
    let (place, mut rows) = (rows_of(T::LANES, stride, costs.len()), T::rows(none));
    let mut sides = [rows; 2];
    for at in 0..T::LANES {
        rows[at + 1] = T::Row::from_slice(simd, &costs[place(at)]);
        slide::<T, S, ANY_PRICES>(simd, prices, at, &rows, &mut sides);
    }
    for (at, offers) in offers.chunks_exact_mut(T::LANES).enumerate().take(T::LANES) {
        let offered = match (shape_of(steps), steps.ways) {
            (ONE_PRICE, 4) => reach::<T, S, ONE_PRICE, 4>(simd, prices, at, &rows, &sides),
            (ONE_PRICE, _) => reach::<T, S, ONE_PRICE, 8>(simd, prices, at, &rows, &sides),
            (_, 4) => reach::<T, S, ANY_PRICES, 4>(simd, prices, at, &rows, &sides),
            (_, _) => reach::<T, S, ANY_PRICES, 8>(simd, prices, at, &rows, &sides),
        };
        offered.min(none).store_slice(offers);
        lowers |= offered.simd_lt(rows[at + 1]).any_true();
    }
    lowers
}

#[inline(always)]
fn settle_with<T: Lane, S: Simd, const SHAPE: u8, const WAYS: usize>(
    simd: S,
    prices: &Prices,
    costs: &mut [T],
    stride: usize,
    [most, risky]: [T; 2],
) -> Option<Settled<T>> {
    let none = T::Row::splat(simd, T::NONE);
    let place = rows_of(T::LANES, stride, costs.len());
    // With a row of no route above and below.
    let mut rows = T::rows(none);
    for at in 0..T::LANES {
        rows[at + 1] = T::Row::from_slice(simd, &costs[place(at)]);
    }
    let (is_changed, sweeps) = match WAYS {
        4 => by_runs::<T, S, SHAPE>(simd, prices, &mut rows),
        _ => by_steps::<T, S, SHAPE>(simd, prices, &mut rows),
    };
    if size_of::<T>() < 8 {
        // No route wraps to the least of all.
        let mut greatest = i32x16::splat(simd, 0);
        for at in 0..T::LANES {
            greatest = greatest.max(rows[at + 1].bitcast::<i32x16<S>>() + 1);
        }
        if greatest.simd_gt(T::Row::splat(simd, risky).bitcast::<i32x16<S>>()).any_true() {
            return None;
        }
    }
    let keys =
        if is_changed { write_back::<T, S, 1>(simd, &rows, costs, stride, most) } else { [T::NONE; 8] };
    Some(Settled { keys, sweeps })
}

/// Stores the costs that were lowered to at most `most`, for tiles that share so many rows and columns.
#[inline(always)]
pub(super) fn write_back<T: Lane, S: Simd, const OVERLAP: usize>(
    simd: S,
    rows: &T::Rows<S>,
    costs: &mut [T],
    stride: usize,
    most: T,
) -> Keys<T> {
    let (none, place) = (T::Row::splat(simd, T::NONE), rows_of(T::LANES, stride, costs.len()));
    let (mut top, mut bottom, mut any_row) = (none, none, none);
    for at in 0..T::LANES {
        let (row, kept) = (rows[at + 1], &mut costs[place(at)]);
        let before = T::Row::from_slice(simd, kept);
        let lowered = (row.simd_lt(before) & row.simd_le(most)).select(row, none);
        // Not a select, which would become a masked store: those are slow on AMD.
        lowered.min(before).store_slice(kept);
        top = if at < OVERLAP { top.min(lowered) } else { top };
        bottom = if at >= T::LANES - OVERLAP { bottom.min(lowered) } else { bottom };
        any_row = any_row.min(lowered);
    }
    let [left, right] = [0, T::LANES - OVERLAP].map(|first| {
        move |row: T::Row<S>| {
            if row[first + OVERLAP - 1] < row[first] { row[first + OVERLAP - 1] } else { row[first] }
        }
    });
    let (up, down) = (top.reduce_min(), bottom.reduce_min());
    [up, right(any_row), down, left(any_row), right(top), right(bottom), left(bottom), left(top)]
}

/// Settles eight ways, a step at a time. Says whether that lowered any cost, and how many sweeps it took.
#[inline(always)]
fn by_steps<T: Lane, S: Simd, const SHAPE: u8>(
    simd: S,
    prices: &Prices,
    rows: &mut T::Rows<S>,
) -> (bool, usize) {
    let (mut is_changed, mut quiet, mut halves) = (false, 0, 0usize);
    let mut sides = [T::rows(T::Row::splat(simd, T::NONE)); 2];
    for at in 0..T::LANES {
        slide::<T, S, SHAPE>(simd, prices, at, rows, &mut sides);
    }
    // Even rows, then odd ones: none waits on the one before, and a cost still moves two rows a sweep.
    while quiet < 2 {
        let mut changes = u32x16::splat(simd, 0);
        for pair in 0..T::LANES / 2 {
            let at = 2 * pair + halves % 2;
            let row = rows[at + 1];
            rows[at + 1] = row.min(reach::<T, S, SHAPE, 8>(simd, prices, at, rows, &sides));
            slide::<T, S, SHAPE>(simd, prices, at, rows, &mut sides);
            changes |= row.bitcast::<u32x16<S>>() ^ rows[at + 1].bitcast::<u32x16<S>>();
        }
        let lowers = !changes.simd_eq(0).all_true();
        (halves, is_changed, quiet) = (halves + 1, is_changed | lowers, (quiet + 1) * usize::from(!lowers));
    }
    (is_changed, halves.div_ceil(2))
}

/// As [`by_steps`] for four ways, a straight run at a time, as [`sweeps`](super::sweeps) does in 16 bits.
#[inline(always)]
fn by_runs<T: Lane, S: Simd, const SHAPE: u8>(
    simd: S,
    prices: &Prices,
    rows: &mut T::Rows<S>,
) -> (bool, usize) {
    // A tile is too large to copy in passing, so each has one place.
    let zero = T::Row::splat(simd, T::zeroed());
    let (mut columns, mut from_left, mut from_right) = (T::rows(zero), T::rows(zero), T::rows(zero));
    if SHAPE == ONE_PRICE {
        transpose::<T, S>(simd, |at| prices.row(at, 0), from_left.as_mut());
    } else {
        transpose::<T, S>(simd, |at| prices.row(at, 2), from_left.as_mut());
        transpose::<T, S>(simd, |at| prices.row(at, 3), from_right.as_mut());
    }
    let level = [&from_left, if SHAPE == ONE_PRICE { &from_left } else { &from_right }];
    let (rows, columns, mut sweeps) = (&mut rows.as_mut()[1..], columns.as_mut(), 1);
    macro_rules! sweep_upright {
        () => {
            sweep::<T, S>(
                simd,
                rows,
                #[inline(always)]
                |way, at| prices.get::<T, S>(simd, at, if SHAPE == ONE_PRICE { 0 } else { way }),
            )
        };
    }
    let mut is_changed = sweep_upright!();
    loop {
        transpose::<T, S>(
            simd,
            #[inline(always)]
            |at| rows[at].as_slice(),
            columns,
        );
        if !sweep::<T, S>(
            simd,
            columns,
            #[inline(always)]
            |way, at| level[way][at],
        ) {
            return (is_changed, sweeps + 1);
        }
        transpose::<T, S>(
            simd,
            #[inline(always)]
            |at| columns[at].as_slice(),
            rows,
        );
        (sweeps, is_changed) = (sweeps + 2, true);
        if !sweep_upright!() {
            return (is_changed, sweeps);
        }
    }
}

/// Takes every run of steps down or up a column. `price` gives a row's from above, 0, or from below, 1. Says whether
/// that lowered any cost.
#[inline(always)]
fn sweep<T: Lane, S: Simd>(
    simd: S,
    rows: &mut [T::Row<S>],
    price: impl Fn(usize, usize) -> T::Row<S>,
) -> bool {
    let (rows, mut changes) = (&mut rows[..T::LANES], u32x16::splat(simd, 0));
    let mut runs = [rows[0], rows[T::LANES - 1]];
    for step in 1..T::LANES {
        for (way, at) in [(0, step), (1, T::LANES - 1 - step)] {
            runs[way] = (runs[way] + price(way, at)).min(rows[at]);
            changes |= rows[at].bitcast::<u32x16<S>>() ^ runs[way].bitcast::<u32x16<S>>();
            rows[at] = runs[way];
        }
    }
    !changes.simd_eq(0).all_true()
}

/// Notes the costs to the left of each cell in row `at`, and to its right, which three rows read.
#[inline(always)]
fn slide<T: Lane, S: Simd, const SHAPE: u8>(
    simd: S,
    prices: &Prices,
    at: usize,
    rows: &T::Rows<S>,
    sides: &mut [T::Rows<S>; 2],
) {
    if SHAPE != ONE_PRICE {
        let [mut left, mut right] = T::beside(rows[at + 1], T::Row::splat(simd, T::NONE));
        if SHAPE == TWO_PRICES {
            (left, right) =
                (left.max(prices.get::<T, S>(simd, at, 3)), right.max(prices.get::<T, S>(simd, at, 3)));
        }
        (sides[0][at + 1], sides[1][at + 1]) = (left, right);
    }
}

/// The least cost of each cell in row `at` by one step.
#[inline(always)]
fn reach<T: Lane, S: Simd, const SHAPE: u8, const WAYS: usize>(
    simd: S,
    prices: &Prices,
    at: usize,
    rows: &T::Rows<S>,
    [left, right]: &[T::Rows<S>; 2],
) -> T::Row<S> {
    macro_rules! from {
        ($($costs:expr => $way:expr),+) => {{
            let [first, rest @ ..] = [$($costs + prices.get::<T, S>(simd, at, $way)),+];
            let mut least = first;
            for other in rest {
                least = least.min(other);
            }
            least
        }};
    }
    let (above, row, below) = (at, at + 1, at + 2);
    let upright = rows[above].min(rows[below]);
    if SHAPE == ONE_PRICE {
        let level = if WAYS == 8 { upright.min(rows[row]) } else { rows[row] };
        let [left, right] = T::beside(level, T::Row::splat(simd, T::NONE));
        return from!(left.min(right).min(upright) => 0);
    } else if SHAPE == TWO_PRICES {
        let straight = upright.min(left[row].min(right[row]));
        return from!(straight => 0, left[above].min(left[below]) => 1, right[above].min(right[below]) => 2);
    }
    let straight = from!(rows[above] => 0, rows[below] => 1, left[row] => 2, right[row] => 3);
    if WAYS == 4 {
        return straight;
    }
    straight.min(from!(left[above] => 4, right[above] => 5, left[below] => 6, right[below] => 7))
}
