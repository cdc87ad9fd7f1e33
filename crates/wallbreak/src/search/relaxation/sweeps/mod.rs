//! Settles one tile of four neighbours, or of [`hexagons`], and small whole costs, in 16 bits, by fast sweeping (Zhao 2005).
//!
//! A sweep carries costs down and up every column at once, however far. The tile is then transposed, so that the
//! next sweep runs along its rows. A tile thus takes a sweep for each straight piece of its routes.
//!
//! Under a turn cost, a cell has one cost for facing up or down and one for facing left or right, and each becomes
//! the other by paying for a turn. Turning right round is free then, but never helps a route that may start any way.

mod hexagons;
mod product;
mod stored;
mod tile;

use fearless_simd::{
    Select, Simd, SimdBase, SimdCombine, SimdInt, SimdMask, SimdWiden, i16x16, mask16x16, u8x16, u16x16,
};
pub(super) use product::SweptProduct;
pub(super) use stored::Stored;
use tile::{NONE, Tile, is_below, settle, sweep, transpose, unrolled};

use super::active::Keys;
use super::lanes::{bits, convert, rows_of};
use super::tiles::{Kernel, SIDE, Settled};
use crate::cell::Cell;
use crate::grid::{Numbers, with_numbers};
use crate::search::dijkstra::Steps;
use crate::simd::{InstructionSet, vectorized};

/// With costlier steps or turns, many tiles would not fit.
const COSTLIEST: f64 = 1000.0;

#[derive(Clone)]
pub(super) struct Sweeps<'a> {
    pub steps: &'a Steps<'a>,
    set: InstructionSet,
    /// The length of a step, and the price of a break and of a turn.
    length: i16,
    per_break: i16,
    turn: i16,
    /// What a step onto floor costs, then onto a wall, where the map has no layer of costs.
    plain_prices: [i16; 2],
    /// Whether a step pays for the cell that it leaves. Each cell's own price is then added while it is settled.
    pays_on_leaving: bool,
    /// A tile fits if its costs are less than this above its base.
    span: i16,
    /// No cost above this is written.
    most: i32,
}

impl<'a> Sweeps<'a> {
    /// Nothing unless every price is small and whole. Breaks are counted only on squares.
    ///
    /// No hardness is read here: where hard walls have a price, [`Steps::costliest`] is never small.
    pub fn new(steps: &'a Steps, turn_cost: f64, set: InstructionSet) -> Option<Self> {
        let is_small =
            steps.is_whole && turn_cost.fract() == 0.0 && steps.costliest.max(turn_cost) <= COSTLIEST;
        (is_small && !(steps.is_layered && steps.hex.is_some())).then_some(Self {
            steps,
            set,
            length: steps.pricing.lengths[0] as i16,
            per_break: steps.pricing.per_break as i16,
            turn: turn_cost as i16,
            plain_prices: steps.layers.plain_costs.map(|cost| (cost * steps.pricing.lengths[0]) as i16),
            pays_on_leaving: steps.pricing.shares[0] > 0.0 || steps.toward && steps.pricing.per_break > 0.0,
            span: NONE - steps.costliest.max(turn_cost) as i16,
            most: steps.max_cost as i32,
        })
    }

    /// Settles the tile at `corner`, whose costs start the slice. If it does not fit, nothing is written.
    #[inline]
    pub fn sweep<T: Stored>(&self, corner: Cell, costs: &mut [T], stride: usize) -> Option<Settled<T>> {
        match self.steps.hex {
            None => {
                vectorized!(self.set, simd => self.settle_with::<_, T, false>(simd, corner, costs, stride))
            }
            Some(_) => {
                vectorized!(self.set, simd => self.settle_with::<_, T, true>(simd, corner, costs, stride))
            }
        }
    }

    #[inline(always)]
    fn settle_with<S: Simd, T: Stored, const HEXAGONS: bool>(
        &self,
        simd: S,
        corner: Cell,
        costs: &mut [T],
        stride: usize,
    ) -> Option<Settled<T>> {
        let base = self.base(T::range(simd, costs, stride))?;
        let (own, mut rows) = (self.own_prices(simd, corner), T::load(simd, costs, stride, base));
        let prices = self.prices(&own, corner, false);
        self.add_own(&mut rows, &own);
        let (is_changed, sweeps) = match self.steps.hex.filter(|_| HEXAGONS) {
            Some(hex) => hexagons::settle(&mut rows, &prices, hex, corner),
            None => settle(&mut rows, &prices),
        };
        if !is_below(&rows, self.span) {
            return None;
        }
        self.take_off_own(&mut rows, &own);
        let keys = if is_changed { self.store(&rows, costs, stride, base, HEXAGONS) } else { [T::NONE; 8] };
        Some(Settled { keys, sweeps })
    }

    /// As [`Kernel::breach`]. A settled tile's costs are a step short of `NONE`, so no offer is cut off.
    #[inline(always)]
    fn breach_with<S: Simd>(
        &self,
        simd: S,
        corner: Cell,
        costs: &[u16],
        stride: usize,
        offers: &mut [u16],
    ) -> bool {
        let (none, own) = (i16x16::splat(simd, NONE), self.own_prices(simd, corner));
        let (before, prices) = (u16::load(simd, costs, stride, 0), self.prices(&own, corner, true));
        let (mut rows, mut changes) = (before, i16x16::splat(simd, 0));
        self.add_own(&mut rows, &own);
        let offers = &mut offers.as_chunks_mut().0[..SIDE];
        unrolled!(at in rows => {
            let upright = (*rows.get(at.wrapping_sub(1)).unwrap_or(&none)).min(*rows.get(at + 1).unwrap_or(&none));
            let least = upright.min(none.slide::<15>(rows[at])).min(rows[at].slide::<1>(none));
            let offered = match self.pays_on_leaving {
                true => prices[at].simd_eq(NONE).select(none, least),
                false => least.saturating_add(prices[at]),
            };
            offered.cast_unsigned().store_array(&mut offers[at]);
            changes |= offered.min(before[at]) ^ before[at];
        });
        !changes.simd_eq(0).all_true()
    }

    /// As [`sweep`](Self::sweep) under a turn cost, given the costs for facing along a column, then along a row.
    #[inline]
    pub fn sweep_turning<T: Stored>(
        &self,
        corner: Cell,
        costs: [&mut [T]; 2],
        stride: usize,
    ) -> Option<Settled<T>> {
        vectorized!(self.set, simd => self.settle_turning(simd, corner, costs, stride))
    }

    #[inline(always)]
    fn settle_turning<S: Simd, T: Stored>(
        &self,
        simd: S,
        corner: Cell,
        mut costs: [&mut [T]; 2],
        stride: usize,
    ) -> Option<Settled<T>> {
        let (one, other) = (T::range(simd, costs[0], stride), T::range(simd, costs[1], stride));
        let base = self.base([one[0].min(other[0]), one[1].max(other[1])])?;
        let prices = self.prices(&self.own_prices(simd, corner), corner, false);
        let (prices, mut sweeps) = ([prices, transpose(&prices)], 0);
        // Each facing's costs as they are swept, and then transposed.
        let mut turned = [T::load(simd, costs[0], stride, base), T::load(simd, costs[1], stride, base)];
        self.add_own(&mut turned[0], &prices[0]);
        self.add_own(&mut turned[1], &prices[0]);
        let mut swept = [turned[0], transpose(&turned[1])];
        loop {
            let facing = sweeps % 2;
            let (tile, mut changes) = (&mut swept[facing], i16x16::splat(simd, 0));
            unrolled!(at in rows => {
                let old = tile[at];
                tile[at] = old.min(turned[1 - facing][at].saturating_add(self.turn));
                changes |= tile[at] ^ old;
            });
            let lowers = sweep(tile, &prices[facing]) | !changes.simd_eq(0).all_true();
            sweeps += 1;
            if !lowers && sweeps > 1 {
                break;
            }
            turned[facing] = transpose(tile);
        }
        let mut keys = [T::NONE; 8];
        for (rows, costs) in [&mut swept[0], &mut turned[1]].into_iter().zip(&mut costs) {
            if !is_below(rows, self.span) {
                return None;
            }
            self.take_off_own(rows, &prices[0]);
            let more = self.store(rows, costs, stride, base, false);
            keys.iter_mut().zip(more).for_each(|(keys, more)| *keys = more.min(*keys));
        }
        Some(Settled { keys, sweeps })
    }

    #[inline(always)]
    fn add_own<S: Simd>(&self, rows: &mut Tile<S>, prices: &Tile<S>) {
        if self.pays_on_leaving {
            unrolled!(at in rows => rows[at] = rows[at].saturating_add(prices[at] & NONE));
        }
    }

    #[inline(always)]
    fn take_off_own<S: Simd>(&self, rows: &mut Tile<S>, prices: &Tile<S>) {
        if self.pays_on_leaving {
            unrolled!(at in rows => rows[at] = rows[at].simd_eq(NONE).select(rows[at], rows[at] - prices[at]));
        }
    }

    /// A tile's base, if its costs fit.
    #[inline(always)]
    fn base(&self, [base, greatest]: [i32; 2]) -> Option<i32> {
        (greatest - base < self.span.into()).then_some(base)
    }

    /// What it would cost to enter each cell. It has no meaning for one that is solid or off the map.
    #[inline(always)]
    fn own_prices<S: Simd>(&self, simd: S, corner: Cell) -> Tile<S> {
        let layers = self.steps.layers;
        let (prices, surcharge) = match &layers.costs {
            Some(Numbers::Bytes(costs)) => {
                let mut bytes = [u8x16::splat(simd, 0); SIDE];
                convert(costs, layers, corner, &mut bytes, |cost| cost);
                let prices = unrolled!(at in rows => {
                    let (left, right) = bytes[at].widen();
                    left.combine(right).cast_signed() * self.length
                });
                (prices, self.per_break)
            }
            Some(costs) => {
                let mut prices = [i16x16::splat(simd, 0); SIDE];
                with_numbers!(costs, costs => convert(costs, layers, corner, &mut prices, |cost| (cost as i16).wrapping_mul(self.length)));
                (prices, self.per_break)
            }
            None => {
                let [floor, wall] = self.plain_prices;
                ([i16x16::splat(simd, floor); SIDE], wall.wrapping_sub(floor).wrapping_add(self.per_break))
            }
        };
        if !self.steps.breaks || surcharge == 0 {
            return prices;
        }
        let walls = bits::<u32>(self.steps, &layers.walls, corner);
        unrolled!(at in rows => mask16x16::from_bitmask(simd, walls[at].into()).select(prices[at] + surcharge, prices[at]))
    }

    /// The prices of the cells that a step may enter, or for a `breach` of the walls.
    #[inline(always)]
    fn prices<S: Simd>(&self, own: &Tile<S>, corner: Cell, breach: bool) -> Tile<S> {
        let (simd, steps, map) = (own[0].simd, self.steps, self.steps.layers);
        let (none, mut open) = (
            i16x16::splat(simd, NONE),
            bits::<u32>(steps, if breach { &map.walls } else { &map.floor }, corner),
        );
        if steps.breaks && !steps.is_layered {
            open.iter_mut()
                .zip(bits::<u32>(steps, &map.walls, corner))
                .for_each(|(open, walls)| *open |= walls);
        }
        unrolled!(at in rows => mask16x16::from_bitmask(simd, open[at].into()).select(own[at], none))
    }

    /// Writes the costs that are lower than the distance map's, and gives the least of those along each edge, and
    /// perhaps on each corner.
    #[inline(always)]
    fn store<S: Simd, T: Stored>(
        &self,
        rows: &Tile<S>,
        costs: &mut [T],
        stride: usize,
        base: i32,
        with_corners: bool,
    ) -> Keys<T> {
        let (simd, place) = (rows[0].simd, rows_of(SIDE, stride, costs.len()));
        let too_costly = (self.most - base).clamp(-1, (NONE - 1).into()) as i16 + 1;
        let (before, mut any_row) = (T::load(simd, costs, stride, base), u16x16::splat(simd, u16::MAX));
        // All ones where nothing was lowered.
        let lowered = unrolled!(at in rows => {
            let lowered = (rows[at] | rows[at].simd_ge(before[at].min(too_costly)).to_vector()).cast_unsigned();
            T::lower(&mut costs[place(at)], lowered, base);
            any_row = any_row.min(lowered);
            lowered
        });
        let edges = [lowered[0].reduce_min(), any_row[SIDE - 1], lowered[SIDE - 1].reduce_min(), any_row[0]];
        let [top, bottom] = [lowered[0], lowered[SIDE - 1]];
        let corners =
            if with_corners { [top[SIDE - 1], bottom[SIDE - 1], bottom[0], top[0]] } else { [u16::MAX; 4] };
        let mut keys = [T::NONE; 8];
        for (keys, &least) in keys.iter_mut().zip([edges, corners].as_flattened()) {
            *keys = if least == u16::MAX { T::NONE } else { T::above(base, least) };
        }
        keys
    }
}

impl Kernel<u16> for Sweeps<'_> {
    fn settle(&mut self, corner: Cell, costs: &mut [u16], stride: usize) -> Option<Settled<u16>> {
        self.sweep(corner, costs, stride)
    }

    fn breach(&mut self, corner: Cell, costs: &[u16], stride: usize, offers: &mut [u16]) -> bool {
        vectorized!(self.set, simd => self.breach_with(simd, corner, costs, stride, offers))
    }
}
