//! Settles one tile: lowers its costs, a row to a vector, until no step within it lowers any.

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, u32x16};

use super::lanes::{Lane, load};
use super::steps::{Steps, bits_from};
use crate::cell::Cell;
use crate::rules::Diagonal;

/// The rows of a tile.
pub(super) const ROWS: usize = 16;

type Rows<T, S> = [<T as Lane>::Row<S>; ROWS];

/// What settling a tile did.
pub(super) struct Settled<T> {
    /// The least cost that was lowered along the top, right, bottom and left, then in the corners from the top
    /// right clockwise: the order of `Direction::ALL`.
    pub lowered: [T; 8],
    pub sweeps: usize,
}

/// Settles the tile whose top left cell is `corner`. Its costs start `costs`, and its rows are `stride` apart.
#[inline(always)]
pub(super) fn settle<T: Lane, S: Simd>(
    simd: S,
    steps: &Steps,
    corner: Cell,
    costs: &mut [T],
    stride: usize,
) -> Settled<T> {
    let none = T::Row::splat(simd, T::NONE);
    let ground = Ground::<T, S>::new(simd, steps, corner);
    let costs = &mut costs[..(ROWS - 1) * stride + T::LANES];
    let mut rows = [none; ROWS];
    for (at, row) in rows.iter_mut().enumerate() {
        *row = T::Row::from_slice(simd, &costs[at * stride..][..T::LANES]);
    }
    let before = rows;
    let sweeps = match (steps.depend_on_next_cell_alone(), steps.diagonal) {
        (true, Diagonal::Never) => sweep(simd, &mut rows, &ground.by_cell::<false>(steps)),
        (true, _) => sweep(simd, &mut rows, &ground.by_cell::<true>(steps)),
        (false, Diagonal::Never) => sweep(simd, &mut rows, &ground.by_step::<4>(steps)),
        (false, _) => sweep(simd, &mut rows, &ground.by_step::<8>(steps)),
    };
    let (most, mut any_row) = (T::Row::splat(simd, T::of(steps.max_cost)), none);
    for (at, row) in rows.iter_mut().enumerate() {
        let is_lowered = row.simd_lt(before[at]) & row.simd_le(most);
        is_lowered.select(*row, before[at]).store_slice(&mut costs[at * stride..][..T::LANES]);
        *row = is_lowered.select(*row, none);
        any_row = any_row.min(*row);
    }
    let (top, bottom, right) = (rows[0], rows[ROWS - 1], T::LANES - 1);
    let [up, down] = [top.reduce_min(), bottom.reduce_min()];
    Settled {
        lowered: [up, any_row[right], down, any_row[0], top[right], bottom[right], bottom[0], top[0]],
        sweeps,
    }
}

/// The costs of the steps within a tile.
trait Prices<T: Lane, S: Simd> {
    /// The least cost of each cell in row `at`, by a step from the row above, that row or the one below.
    fn reach(&self, at: usize, rows: [T::Row<S>; 3], none: T::Row<S>) -> T::Row<S>;
}

/// Relaxes every row until none changes, and counts the rounds.
#[inline(always)]
fn sweep<T: Lane, S: Simd>(simd: S, tile: &mut Rows<T, S>, prices: &impl Prices<T, S>) -> usize {
    let none = T::Row::splat(simd, T::NONE);
    let (mut rows, mut sweeps) = ([none; ROWS + 2], 0);
    rows[1..=ROWS].copy_from_slice(tile);
    loop {
        let mut changes = u32x16::splat(simd, 0);
        // Even rows, then odd ones: none waits on the one before, and a cost still moves two rows a round.
        for parity in 0..2 {
            for pair in 0..ROWS / 2 {
                let at = 2 * pair + parity;
                let old = rows[at + 1];
                rows[at + 1] = old.min(prices.reach(at, [rows[at], old, rows[at + 2]], none));
                changes |= old.bitcast::<u32x16<S>>() ^ rows[at + 1].bitcast::<u32x16<S>>();
            }
        }
        sweeps += 1;
        if changes.simd_eq(0).all_true() {
            tile.copy_from_slice(&rows[1..=ROWS]);
            return sweeps;
        }
    }
}

/// One price for each cell, whichever way it is entered.
struct ByCell<T: Lane, S: Simd, const DIAGONAL: bool>(Rows<T, S>);

impl<T: Lane, S: Simd, const DIAGONAL: bool> Prices<T, S> for ByCell<T, S, DIAGONAL> {
    #[inline(always)]
    fn reach(&self, at: usize, [above, row, below]: [T::Row<S>; 3], none: T::Row<S>) -> T::Row<S> {
        let upright = above.min(below);
        let [left, right] = T::beside(if DIAGONAL { upright.min(row) } else { row }, none);
        left.min(right).min(upright) + self.0[at]
    }
}

/// For each row, the prices of steps from above, below, the left and the right; then from the left and the
/// right above, and from those below.
struct ByStep<T: Lane, S: Simd, const WAYS: usize>([[T::Row<S>; WAYS]; ROWS]);

impl<T: Lane, S: Simd, const WAYS: usize> Prices<T, S> for ByStep<T, S, WAYS> {
    #[inline(always)]
    fn reach(&self, at: usize, [above, row, below]: [T::Row<S>; 3], none: T::Row<S>) -> T::Row<S> {
        let prices = &self.0[at][..];
        let mut least = (above + prices[0]).min(below + prices[1]);
        for pair in 1..WAYS / 2 {
            let [left, right] = T::beside([row, above, below][pair - 1], none);
            least = least.min((left + prices[2 * pair]).min(right + prices[2 * pair + 1]));
        }
        least
    }
}

/// What the map holds under a tile. Rows of bits and of numbers are 0 where a cell cannot be entered.
struct Ground<T: Lane, S: Simd> {
    simd: S,
    floor: [u64; ROWS],
    can_enter: [u64; ROWS],
    costs: Rows<T, S>,
    /// What breaking a cell costs, unless that is nothing anywhere.
    tolls: Option<Rows<T, S>>,
}

#[inline(always)]
fn choose<V: SimdBase<S>, S: Simd>(bits: u64, set: V, clear: V) -> V {
    V::Mask::from_bitmask(set.token(), bits).select(set, clear)
}

impl<T: Lane, S: Simd> Ground<T, S> {
    #[inline(always)]
    fn new(simd: S, steps: &Steps, corner: Cell) -> Self {
        let (layers, zero) = (steps.layers, T::Row::splat(simd, T::zeroed()));
        let (height, start) = (ROWS.min(layers.rows - corner.row), layers.index(corner));
        let on_map = (1 << T::LANES.min(layers.cols - corner.col)) - 1;
        let bits = |plane| {
            let mut rows = [0; ROWS];
            for (at, row) in rows[..height].iter_mut().enumerate() {
                *row = bits_from(plane, Cell::new(corner.row + at, corner.col)) & on_map;
            }
            rows
        };
        let (floor, [floor_cost, wall_cost]) = (bits(&layers.floor), layers.plain_costs);
        let costs = [T::Row::splat(simd, T::of(floor_cost)); ROWS];
        let mut ground = Self { simd, floor, can_enter: floor, costs, tolls: None };
        if steps.breaks {
            let walls = bits(&layers.walls);
            let mut tolls = [zero; ROWS];
            if let Some(extra_hardness) = &layers.extra_hardness {
                load::<T, S>(extra_hardness, start, layers.cols, &mut tolls[..height]);
            }
            for at in 0..ROWS {
                ground.can_enter[at] |= walls[at];
                ground.costs[at] = choose(walls[at], T::Row::splat(simd, T::of(wall_cost)), costs[at]);
                tolls[at] = choose(walls[at], (tolls[at] + T::of(1.0)) * T::of(steps.break_price), zero);
            }
            ground.tolls = Some(tolls);
        }
        if let Some(costs) = &layers.costs {
            load::<T, S>(costs, start, layers.cols, &mut ground.costs[..height]);
        }
        ground
    }

    #[inline(always)]
    fn by_cell<const DIAGONAL: bool>(&self, steps: &Steps) -> ByCell<T, S, DIAGONAL> {
        let (none, length) = (T::Row::splat(self.simd, T::NONE), T::of(steps.lengths[0]));
        let mut prices = [none; ROWS];
        for (at, price) in prices.iter_mut().enumerate() {
            let mut cost = self.costs[at] * length;
            if let Some(tolls) = &self.tolls {
                cost += tolls[at];
            }
            *price = choose(self.can_enter[at], cost, none);
        }
        ByCell(prices)
    }

    /// The arithmetic is that of `Board::price`, so that sums agree bit for bit.
    #[inline(always)]
    fn by_step<const WAYS: usize>(&self, steps: &Steps) -> ByStep<T, S, WAYS> {
        let (none, zero) = (T::Row::splat(self.simd, T::NONE), T::Row::splat(self.simd, T::zeroed()));
        let ([known_share, next_share], lengths) = (steps.shares.map(T::of), steps.lengths.map(T::of));
        let mut known = [zero; ROWS];
        for (at, known) in known.iter_mut().enumerate() {
            *known = choose(self.can_enter[at], self.costs[at] * known_share, zero);
        }
        let mut prices = [[none; WAYS]; ROWS];
        for (at, prices) in prices.iter_mut().enumerate() {
            // A step from outside the tile starts at no route, so its price does not matter.
            let [above, below] = [(at + ROWS - 1) % ROWS, (at + 1) % ROWS];
            let (next, can_enter) = (self.costs[at] * next_share, self.can_enter[at]);
            for pair in 0..WAYS / 2 {
                let (from, length) = ([at, at, above, below][pair], lengths[pair.min(2)]);
                let known =
                    if pair == 0 { [known[above], known[below]] } else { T::beside(known[from], zero) };
                let tolls = match &self.tolls {
                    None => [zero; 2],
                    Some(tolls) if !steps.toward => [tolls[at]; 2],
                    Some(tolls) if pair == 0 => [tolls[above], tolls[below]],
                    Some(tolls) => T::beside(tolls[from], zero),
                };
                for side in 0..2 {
                    let level = [self.floor[at] << 1, self.floor[at] >> 1][side];
                    let clear =
                        if pair < 2 { u64::MAX } else { steps.clear_corners(self.floor[from], level) };
                    let price = (known[side] + next) * length + tolls[side];
                    prices[2 * pair + side] = choose(can_enter & clear, price, none);
                }
            }
        }
        ByStep(prices)
    }
}
