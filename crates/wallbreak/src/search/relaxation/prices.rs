//! The prices of the steps within one tile, worked out from the map at each visit so that they take no memory.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, u32x16};

use super::factors;
use super::lanes::{Lane, bits, filtered, load};
use super::tiles::SIDE;
use crate::board::Pricing;
use crate::cell::{Cell, Direction};
use crate::grid::ones;
use crate::rules::Diagonal;
use crate::search::dijkstra::Steps;
use crate::simd::{InstructionSet, vectorized};

/// The steps [depend on the next cell alone](Steps::depend_on_next_cell_alone), and the first way stands for all.
pub(super) const ONE_PRICE: u8 = 0;
/// A cell has one price for straight steps and one for diagonal ones. The ways are: straight; diagonal from the
/// left, and from the right; and 0, or `NONE` where a diagonal step may not pass the cell.
pub(super) const TWO_PRICES: u8 = 1;
/// The ways are: from above, below, the left and the right; then from the left and the right above, and below.
pub(super) const ANY_PRICES: u8 = 2;
/// Among those, the way of a step in each of [`Direction::ALL`].
pub(super) const WAYS: [usize; 8] = [1, 2, 0, 3, 6, 4, 5, 7];

/// The fewest prices that tell a board's steps apart.
pub(super) fn shape_of(steps: &Steps) -> u8 {
    let (Pricing { shares, lengths, .. }, is_plain) =
        (steps.pricing, !steps.breaks && steps.riding.is_none());
    match steps.diagonal {
        _ if steps.has_every_price || steps.topology.has_local_filters() => ANY_PRICES,
        _ if steps.depend_on_next_cell_alone => ONE_PRICE,
        _ if steps.hex.is_some_and(|hex| !hex.shoves_rows()) => ANY_PRICES,
        Diagonal::Strict | Diagonal::Squeeze if is_plain && shares[0] == 0.0 && lengths[0] == lengths[1] => {
            TWO_PRICES
        }
        _ => ANY_PRICES,
    }
}

/// For each row of a tile, a vector of prices for each way into its cells, as its [shape](shape_of) has them. A step
/// that is not allowed costs `NONE`.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Prices([[[u32; 16]; SIDE]; 8]);

impl Prices {
    pub fn new() -> Self {
        Self([[[0; 16]; SIDE]; 8])
    }

    #[inline(always)]
    pub fn get<T: Lane, S: Simd>(&self, simd: S, at: usize, way: usize) -> T::Row<S> {
        u32x16::load_array_ref(simd, &self.0[way][at]).bitcast()
    }

    #[inline(always)]
    pub fn row<T: Lane>(&self, at: usize, way: usize) -> &[T] {
        cast_slice(&self.0[way][at])
    }

    #[inline(always)]
    fn set<T: Lane, S: Simd>(&mut self, simd: S, at: usize, way: usize, allowed: u32, prices: T::Row<S>) {
        let prices = choose(simd, allowed, prices, T::Row::splat(simd, T::NONE));
        prices.bitcast::<u32x16<S>>().store_array(&mut self.0[way][at]);
    }

    /// Prices the tile at `corner`, for a `breach` only the steps into walls.
    #[inline(never)]
    pub fn read<T: Lane>(&mut self, set: InstructionSet, steps: &Steps, corner: Cell, breach: bool) {
        // Apart, so that the common cases do not pay for the other's stack frame.
        match shape_of(steps) {
            _ if size_of::<T>() == 8 && steps.is_on_terrain => {
                let is_plain = steps.is_plain();
                vectorized!(set, simd => factors::read(simd, steps, corner, is_plain, cast_slice_mut(&mut self.0)));
                if !is_plain {
                    vectorized!(set, simd => self.read_with::<T, _>(simd, steps, corner, breach))
                }
            }
            ONE_PRICE if !steps.breaks => {
                vectorized!(set, simd => self.read_floor::<T, _, ONE_PRICE>(simd, steps, corner))
            }
            TWO_PRICES => vectorized!(set, simd => self.read_floor::<T, _, TWO_PRICES>(simd, steps, corner)),
            _ if steps.ways == 4
                && steps.riding.is_some()
                && !steps.breaks
                && steps.pricing.shares[0] == 0.0 =>
            {
                vectorized!(set, simd => self.read_rides::<T, _>(simd, steps, corner))
            }
            _ if size_of::<T>() == 8 && steps.is_plain() && steps.pricing.shares == [0.5; 2] => {
                vectorized!(set, simd => self.read_means::<T, _>(simd, steps, corner))
            }
            _ => vectorized!(set, simd => self.read_with::<T, _>(simd, steps, corner, breach)),
        }
        if steps.topology.has_local_filters() {
            self.close_exits::<T>(steps, corner);
        }
    }

    /// As [`read`](Self::read), where no wall is broken and a step pays for the next cell alone.
    #[inline(always)]
    fn read_floor<T: Lane, S: Simd, const SHAPE: u8>(&mut self, simd: S, steps: &Steps, corner: Cell) {
        let (floor, costs) = ground::<T, S>(simd, steps, corner);
        let [down, .., oblique] = steps.pricing.lengths.map(T::of);
        let free = if steps.diagonal == Diagonal::Strict { 0 } else { u32::MAX };
        let sides = slanting_sides(steps, corner);
        for at in 0..T::LANES {
            self.set::<T, S>(simd, at, 0, floor[at], costs[at] * down);
            if SHAPE == TWO_PRICES {
                let (floor, diagonal) = (floor[at], costs[at] * oblique);
                self.set::<T, S>(simd, at, 1, floor & (floor << 1 | free) & sides[at % 2][0], diagonal);
                self.set::<T, S>(simd, at, 2, floor & (floor >> 1 | free) & sides[at % 2][1], diagonal);
                self.set::<T, S>(simd, at, 3, floor | free, T::Row::splat(simd, T::zeroed()));
            }
        }
    }

    /// As [`read_floor`](Self::read_floor), for four ways with riding.
    #[inline(always)]
    fn read_rides<T: Lane, S: Simd>(&mut self, simd: S, steps: &Steps, corner: Cell) {
        let (floor, costs) = ground::<T, S>(simd, steps, corner);
        let riding = steps.riding.map_or([0; SIDE], |riding| bits::<T>(steps, riding, corner));
        let [zero, none] = [T::Row::splat(simd, T::zeroed()), T::Row::splat(simd, T::NONE)];
        let [down, across, ..] = steps.pricing.lengths.map(T::of);
        for at in 0..T::LANES {
            let (upright, level) = (
                choose(simd, floor[at], costs[at] * down, none),
                choose(simd, floor[at], costs[at] * across, none),
            );
            let known = [
                riding[at.wrapping_sub(1) % SIDE],
                riding[(at + 1) % SIDE],
                riding[at] << 1,
                riding[at] >> 1,
            ];
            for (way, known) in known.into_iter().enumerate() {
                let prices =
                    choose(simd, floor[at] & riding[at] & known, zero, if way < 2 { upright } else { level });
                prices.bitcast::<u32x16<S>>().store_array(&mut self.0[way][at]);
            }
        }
    }

    /// It is [`Pricing::cost`] in vectors. On terrain, each price starts as the step's length times its factor.
    #[inline(always)]
    fn read_with<T: Lane, S: Simd>(&mut self, simd: S, steps: &Steps, corner: Cell, breach: bool) {
        let (layers, zero) = (steps.layers, T::Row::splat(simd, T::zeroed()));
        let (floor, mut costs) = ground::<T, S>(simd, steps, corner);
        let [down, across, .., oblique] = steps.pricing.lengths.map(T::of);
        let (mut is_open, mut can_enter, mut breaking) = (floor, floor, T::rows(zero));
        if steps.breaks {
            let walls = bits::<T>(steps, &layers.walls, corner);
            if let Some(extra_hardness) = &layers.extra_hardness {
                load::<T, S>(extra_hardness, layers, corner, breaking.as_mut());
            }
            let wall_cost = T::Row::splat(simd, T::of(layers.plain_costs[1]));
            for at in 0..T::LANES {
                is_open[at] |= walls[at];
                can_enter[at] = if breach {
                    walls[at]
                } else if steps.is_layered {
                    floor[at]
                } else {
                    is_open[at]
                };
                if layers.costs.is_none() {
                    costs[at] = choose(simd, walls[at], wall_cost, costs[at]);
                }
                breaking[at] = choose(
                    simd,
                    walls[at],
                    (breaking[at] + T::of(1.0)) * T::of(steps.pricing.per_break),
                    zero,
                );
            }
        }
        if shape_of(steps) == ONE_PRICE {
            for at in 0..T::LANES {
                self.set::<T, S>(simd, at, 0, can_enter[at], costs[at] * down + breaking[at]);
            }
            return;
        }

        let (known_share, next_share) = (T::of(steps.pricing.shares[0]), T::of(steps.pricing.shares[1]));
        // What a step pays for the cell that it leaves. One from outside the tile, or from a cell that cannot
        // be entered, starts at `NONE`; its price need only be small enough not to wrap.
        let (mut known, mut known_breaking) = (T::rows(zero), T::rows(zero));
        for at in 0..T::LANES {
            known[at + 1] = choose(simd, is_open[at], costs[at] * known_share, zero);
            if steps.toward {
                (known_breaking[at + 1], breaking[at]) = (breaking[at], zero);
            }
        }
        let riding = steps.riding.map_or([0; SIDE], |riding| bits::<T>(steps, riding, corner));
        let sides = slanting_sides(steps, corner);
        for at in 0..T::LANES {
            let next = costs[at] * next_share;
            macro_rules! set {
                ($way:expr, $allowed:expr, $riding:expr, $known:expr, $known_breaking:expr, $length:expr) => {
                    let is_weighed = size_of::<T>() == 8 && steps.is_on_terrain;
                    let length = if is_weighed {
                        self.get::<T, S>(simd, at, $way)
                    } else {
                        T::Row::splat(simd, $length)
                    };
                    let mut prices = ($known + next) * length + ($known_breaking + breaking[at]);
                    if steps.riding.is_some() {
                        prices = choose(simd, riding[at] & $riding, zero, prices);
                    }
                    if is_weighed {
                        prices = length.simd_lt(T::NONE).select(prices, length);
                    }
                    self.set::<T, S>(simd, at, $way, can_enter[at] & $allowed, prices);
                };
            }
            set!(0, u32::MAX, riding[at.wrapping_sub(1) % SIDE], known[at], known_breaking[at], down);
            set!(1, u32::MAX, riding[(at + 1) % SIDE], known[at + 2], known_breaking[at + 2], down);
            for (way, from, length) in [(2, at + 1, across), (4, at, oblique), (6, at + 2, oblique)] {
                if way >= steps.ways {
                    break;
                }
                let (known, known_breaking) =
                    (T::beside(known[from], zero), T::beside(known_breaking[from], zero));
                let [upright, riding_there] = [&floor, &riding].map(|bits| bits[from.wrapping_sub(1) % SIDE]);
                let allowed = |level, way: usize| match way {
                    ..4 => u32::MAX,
                    _ => steps.diagonal.passes([upright, level]) & sides[at % 2][way - 4],
                };
                set!(
                    way,
                    allowed(floor[at] << 1, way),
                    riding_there << 1,
                    known[0],
                    known_breaking[0],
                    length
                );
                set!(
                    way + 1,
                    allowed(floor[at] >> 1, way + 1),
                    riding_there >> 1,
                    known[1],
                    known_breaking[1],
                    length
                );
            }
        }
    }

    /// Takes away the moves that one-way cells, fences and doors do.
    #[inline(never)]
    fn close_exits<T: Lane>(&mut self, steps: &Steps, corner: Cell) {
        for (row, &cols) in filtered(steps, corner).iter().enumerate().take(T::LANES) {
            for from in ones(cols.into()).filter(|&col| col < T::LANES).map(|col| Cell::new(row, col)) {
                let exits = steps.topology.exits(Cell::new(corner.row + from.row, corner.col + from.col));
                for way in ones((!exits).into()).map(|way| Direction::ALL[way]) {
                    let (next, way) =
                        if steps.toward { (from, way.opposite()) } else { (from.step(way), way) };
                    if next.row < T::LANES && next.col < T::LANES {
                        let lanes = &mut self.0[WAYS[way as usize]][next.row];
                        cast_slice_mut::<_, u8>(lanes)[next.col * size_of::<T>()..][..size_of::<T>()]
                            .copy_from_slice(bytes_of(&T::NONE));
                    }
                }
            }
        }
    }

    /// As [`read`](Self::read), for floats that pay means on [plain](Steps::is_plain) ground, where a closed cell can just cost infinity.
    #[inline(always)]
    fn read_means<T: Lane, S: Simd>(&mut self, simd: S, steps: &Steps, corner: Cell) {
        let (floor, costs) = ground::<T, S>(simd, steps, corner);
        let none = T::Row::splat(simd, T::NONE);
        let [down, across, .., oblique] = steps.pricing.lengths.map(T::of);
        let [mut halves, mut left, mut right] = [T::rows(none); 3];
        for at in 0..T::LANES {
            halves[at + 1] = choose(simd, floor[at], costs[at] * T::of(0.5), none);
            [left[at + 1], right[at + 1]] = T::beside(halves[at + 1], none);
        }
        for at in 0..T::LANES {
            let known = [
                halves[at],
                halves[at + 2],
                left[at + 1],
                right[at + 1],
                left[at],
                right[at],
                left[at + 2],
                right[at + 2],
            ];
            for (way, length) in
                [down, down, across, across, oblique, oblique, oblique, oblique].into_iter().enumerate()
            {
                if way == steps.ways {
                    break;
                }
                ((known[way] + halves[at + 1]) * length)
                    .bitcast::<u32x16<S>>()
                    .store_array(&mut self.0[way][at]);
            }
        }
    }
}

/// For a tile's even rows and its odd ones, the columns whose cells have a neighbour to the left above, to the right
/// above, and the same below.
#[inline(always)]
fn slanting_sides(steps: &Steps, corner: Cell) -> [[u32; 4]; 2] {
    let (Some(hex), mut columns) = (steps.hex, [[0; 4]; 2]) else { return [[u32::MAX; 4]; 2] };
    for (row, col) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let sides = u32::from(hex.sides(Cell::new(corner.row + row, corner.col + col)));
        let ways = [Direction::NorthWest, Direction::NorthEast, Direction::SouthWest, Direction::SouthEast];
        for (columns, way) in columns[row].iter_mut().zip(ways) {
            *columns |= (sides >> way as u8 & 1) * (0x5555 << col);
        }
    }
    columns
}

/// The floor under a tile, and the cost of each cell that is floor or has one of its own.
#[inline(always)]
pub(super) fn ground<T: Lane, S: Simd>(simd: S, steps: &Steps, corner: Cell) -> ([u32; SIDE], T::Rows<S>) {
    let (layers, mut costs) =
        (steps.layers, T::rows(T::Row::splat(simd, T::of(steps.layers.plain_costs[0]))));
    if let Some(layer) = &layers.costs {
        load::<T, S>(layer, layers, corner, costs.as_mut());
    }
    (bits::<T>(steps, &layers.floor, corner), costs)
}

#[inline(always)]
pub(super) fn choose<V: SimdBase<S>, S: Simd>(simd: S, bits: u32, set: V, clear: V) -> V {
    V::Mask::from_bitmask(simd, bits.into()).select(set, clear)
}
