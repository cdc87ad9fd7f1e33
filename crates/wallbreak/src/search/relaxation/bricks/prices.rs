//! What the steps within a brick cost, by the arithmetic of the [topology](crate::board::Pricing).

use fearless_simd::{Select, Simd, SimdBase, SimdMask};

use super::SIDE;
use super::settle::{Brick, Word};
use crate::board::Board;
use crate::cell::Cell;
use crate::grid::{Plane, ones, with_numbers};
use crate::rules::Diagonal;
use crate::search::dijkstra::Steps;
use crate::way::Way;

/// The less that a step's price depends on, the fewer vectors it takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dependence {
    NextVoxel,
    /// And the axes that it moves along.
    Axes,
    Any,
}

pub(super) struct Prices<'a> {
    pub steps: &'a Steps<'a>,
    pub ways: &'static [Way],
    pub dependence: Dependence,
    /// The same where all is floor, so that the corner rule forbids nothing.
    pub dependence_on_floor: Dependence,
    /// The length of a step by the axes that it moves along: 4 for layers, 2 for rows and 1 for columns. It is 0 if there
    /// is no such step.
    pub lengths: [f64; 8],
    /// Whether so few voxels can be entered that most rows of a brick may hold none.
    pub is_sparse: bool,
    /// The cost of every voxel, if they have one.
    only_cost: Option<f64>,
    /// The hardest wall that can be entered, if some are harder than 1.
    hardest: Option<u64>,
}

/// One row of a brick.
pub(super) struct Ground<R> {
    /// Of no meaning where it cannot be entered.
    pub costs: R,
    /// The price of each voxel's breaks.
    pub tolls: R,
    /// A bit for each that is floor, for each that a route can pass, and for each that this visit may enter.
    pub floor: u32,
    pub open: u32,
    pub entered: u32,
}

/// The place of a way's length.
pub(super) fn axes_of(way: Way) -> usize {
    way.axes().iter().fold(0, |axes, &by| 2 * axes + usize::from(by != 0))
}

impl<'a> Prices<'a> {
    pub fn new(board: &Board, steps: &'a Steps) -> Self {
        let (ways, mut lengths) = (board.ways(), [0.0; 8]);
        ways.iter().for_each(|&way| lengths[axes_of(way)] = steps.topology.length(way));
        let pays_for_known = steps.pricing.shares[0] > 0.0 || steps.toward && steps.pricing.per_break > 0.0;
        let dependence_on_floor = if pays_for_known {
            Dependence::Any
        } else if ways.len() != 18 && board.lengths().all(|length| length == lengths[1]) {
            Dependence::NextVoxel
        } else {
            Dependence::Axes
        };
        let dependence =
            if steps.diagonal == Diagonal::Strict { Dependence::Any } else { dependence_on_floor };
        let is_sparse = board.costs().cells < board.layers().cells() as u64 / 8;
        let hardest = (steps.breaks && board.statistics.hard_walls).then_some(board.budget);
        Self {
            steps,
            ways,
            dependence,
            dependence_on_floor,
            lengths,
            is_sparse,
            only_cost: board.costs().uniform(),
            hardest,
        }
    }

    /// Of the brick with a corner and some sides: its [live](Brick::live) rows, and whether it is known to be all floor.
    #[inline(always)]
    pub fn survey<T: Word>(&self, corner: Cell, [layers, rows, _]: [usize; 3]) -> (u64, bool) {
        let (map, mut live, mut missing) = (self.steps.layers, 0, 0);
        if !self.is_sparse && self.dependence == self.dependence_on_floor {
            return ((0x0101_0101_0101_0101 >> (8 * (SIDE - layers))) * ((1 << rows) - 1), false);
        }
        // The brick's columns lie in the same bits of two words in every row.
        let (start, stride) = (map.floor.bit_index(corner), map.floor.stride());
        let columns = u128::from(u32::MAX >> (32 - T::LANES)) << (start % 64);
        let [low, high] = [columns as u64, (columns >> 64) as u64];
        for layer in 0..layers {
            let first = start / 64 + layer * map.stack[1] * stride;
            let [floor, walls] =
                [&map.floor, &map.walls].map(|plane| &plane.words()[first..][..(rows - 1) * stride + 2]);
            for row in 0..rows {
                let mut own = [floor[row * stride] & low, floor[row * stride + 1] & high];
                missing |= (own[0] ^ low) | (own[1] ^ high);
                if self.steps.breaks {
                    own[0] |= walls[row * stride] & low | walls[row * stride + 1] & high;
                }
                live |= u64::from(own[0] | own[1] != 0) << (SIDE * layer + row);
            }
        }
        (live, missing == 0 && self.steps.blocked.is_empty())
    }

    /// The row that starts at a cell. Under a budget, a visit enters floor alone, or if it `breaches`, walls alone.
    #[inline(always)]
    pub fn ground<T: Word, S: Simd>(&self, simd: S, first: Cell, breaches: bool) -> Ground<T::Row<S>> {
        let (map, per_break) = (self.steps.layers, self.steps.pricing.per_break);
        let (mut floor, mut walls) = (bits::<T>(&map.floor, first), 0);
        if self.steps.breaks {
            walls = bits::<T>(&map.walls, first);
        }
        if !self.steps.blocked.is_empty() {
            let unblocked = !self.steps.blocked.bits_from(first, T::LANES);
            (floor, walls) = (floor & unblocked, walls & unblocked);
        }
        macro_rules! of_each {
            ($floor:expr, $wall:expr) => {
                <T::Row<S> as SimdBase<S>>::Mask::from_bitmask(simd, walls.into())
                    .select(T::Row::splat(simd, T::of($wall)), T::Row::splat(simd, T::of($floor)))
            };
        }
        let costs = match (self.only_cost, &map.costs) {
            (Some(cost), _) => T::Row::splat(simd, T::of(cost)),
            (None, None) => of_each!(map.plain_costs[0], map.plain_costs[1]),
            (None, Some(layer)) => T::load(simd, layer, map.index(first)),
        };
        let mut tolls =
            if self.steps.breaks { of_each!(0.0, per_break) } else { T::Row::splat(simd, T::of(0.0)) };
        if let Some(hardest) = self.hardest {
            let mut each = [T::of(0.0); 32];
            for col in ones(walls.into()) {
                let hardness = map.hardness(Cell::new(first.row, first.col + col));
                walls &= !(u32::from(u64::from(hardness) > hardest) << col);
                each[col % 32] = T::of(f64::from(hardness) * per_break);
            }
            tolls = T::Row::from_slice(simd, &each[..T::LANES]);
        }
        let entered = match (self.steps.is_layered, breaches) {
            (false, _) => floor | walls,
            (true, false) => floor,
            (true, true) => walls,
        };
        Ground { costs, tolls, floor, open: floor | walls, entered }
    }

    /// Given a bit for each voxel of a brick of floats, a word for each layer: for each of its ways, those voxels into which
    /// a step may come from the neighbour that lies that way.
    #[inline(always)]
    pub fn allowed(
        &self,
        brick: &Brick<f64>,
        [floor, open, entered]: &[[u64; SIDE]; 3],
    ) -> [[u64; SIDE]; 26] {
        let shifted = |bits: &[u64; SIDE], layer: usize, [deeper, down, across]: [isize; 3]| {
            const COLUMN: u64 = 0x0101_0101_0101_0101;
            let word = bits.get(layer.wrapping_add_signed(deeper)).copied().unwrap_or(0);
            let word = [word << 8, word, word >> 8][(down + 1) as usize];
            [word << 1 & !COLUMN, word, word >> 1 & !(COLUMN << 7)][(across + 1) as usize]
        };
        let mut allowed = [[0; SIDE]; 26];
        for (way, allowed) in self.ways.iter().zip(&mut allowed) {
            let (by, all) = (way.axes(), axes_of(*way));
            for (layer, allowed) in allowed.iter_mut().enumerate().take(brick.layers) {
                *allowed = entered[layer] & shifted(open, layer, by);
                for part in
                    (1..all).filter(|part| self.steps.diagonal == Diagonal::Strict && part & !all == 0)
                {
                    *allowed &= shifted(
                        floor,
                        layer,
                        std::array::from_fn(|axis| by[axis] * (part >> (2 - axis) & 1) as isize),
                    );
                }
            }
        }
        allowed
    }
}

#[inline(always)]
fn bits<T: Word>(plane: &Plane, first: Cell) -> u32 {
    let at = plane.bit_index(first);
    let pair = &plane.words()[at / 64..][..2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (at % 64)) as u32 & u32::MAX >> (32 - T::LANES)
}

/// As [`Word::load`], by a conversion for each number.
#[inline(always)]
pub(super) fn converted<T: Word, S: Simd, const LANES: usize>(
    simd: S,
    layer: &crate::grid::Numbers,
    first: usize,
) -> T::Row<S> {
    let run: [T; LANES] = with_numbers!(layer, layer => {
        let run = *layer[first..].first_chunk::<LANES>().expect("a brick lies within its volume");
        let mut words = [T::NONE; LANES];
        for at in 0..LANES {
            words[at] = T::of(run[at] as _);
        }
        words
    });
    T::Row::from_slice(simd, &run)
}
