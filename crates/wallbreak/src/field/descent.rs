//! Finds each cell's next step by looking at its neighbours alone, a row at a time.
//!
//! A step is to the first neighbour whose cost is lower by just the move's, as [ranks](super::ranks) have it.
//! Where moves are free, or too cheap to change a sum, a cell may have no such step, and this gives up.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::DistanceMap;
use crate::board::{Board, Feature, Features};
use crate::cell::Cell;
use crate::cell::Direction::{self, East, South, SouthEast, SouthWest};
use crate::error::Error;
use crate::fallible::zeroed;
use crate::grid::{ones, with_numbers};
use crate::rules::Diagonal;
use crate::simd::{InstructionSet, vectorized};
use crate::threads::{self, lock};
use crate::way::Way;
use crate::work::Meter;

const SUPPORTS: Features = Features::WEIGHTED.and(Features::FACTORS).with(&[Feature::Blocked]);

/// The number of no direction. Ways and flags are as wide as costs, so that all share the lanes of a vector.
const NO_STEP: u64 = 8;

/// On a flatter map, three rows would take more memory than the field.
const FEWEST_ROWS: usize = 16;

/// The cells that are taken at a time, whose ways stay in registers.
const RUN: usize = 32;

/// The rows that a thread takes at a time.
const BAND: usize = 256;

/// A row of the map, with a cell that has no route before it, and a run of them after it.
struct Row {
    values: Vec<f64>,
    costs: Vec<f64>,
    /// The breaks of a move into each cell.
    breaks: Vec<f64>,
    /// Empty unless slopes matter.
    heights: Vec<f64>,
    /// For each direction, the factor for the slope of the move between each cell and that neighbour.
    factors: [Vec<f64>; 8],
    /// 1 or 0.
    is_floor: Vec<u64>,
}

/// Each cell's step by its layer index, unless the map is flat, or some cell lacks one that is none of the `roots`.
pub(super) fn steps(
    board: &Board,
    values: &DistanceMap,
    (roots, toward): (&[Cell], bool),
    (set, most_threads): (InstructionSet, usize),
) -> Result<Option<Vec<Option<Way>>>, Error> {
    let (layers, mut steps) = (board.layers(), Vec::new());
    if layers.rows < FEWEST_ROWS || !SUPPORTS.covers(board.features) {
        return Ok(None);
    }
    Meter::default().fill(&mut steps, layers.cells(), None)?;
    let bands = steps.chunks_mut(BAND.saturating_mul(layers.cols));
    let count = threads::count(bands.len(), most_threads);
    let (bands, stuck, outcome) =
        (Mutex::new((0_usize..).step_by(BAND).zip(bands)), AtomicUsize::new(0), Mutex::new(Ok(())));
    let work = || {
        let mut rows = [Row::new(board)?, Row::new(board)?, Row::new(board)?];
        while let Some((top, steps)) = { lock(&bands).next() } {
            let mut steps = steps.chunks_mut(layers.cols);
            // The first two turns only read the row above the band, and its first.
            for below in [top.wrapping_sub(1)].into_iter().chain(top..=top + steps.len()) {
                rows.rotate_left(1);
                let steps = if below.wrapping_sub(top + 1) < BAND { steps.next() } else { None };
                vectorized!(set, _simd => {
                    rows[2].read(board, values, below);
                    weigh(board, &mut rows, toward);
                    if let Some(steps) = steps {
                        stuck.fetch_add(find_steps(board, (&rows, below - 1), toward, steps), Relaxed);
                    }
                });
                if stuck.load(Relaxed) > roots.len() {
                    return Ok(());
                }
            }
        }
        Ok::<_, Error>(())
    };
    threads::run(count, &|| work().unwrap_or_else(|error| *lock(&outcome) = Err(error)));
    lock(&outcome).clone()?;
    // One with a start cost may tie with a route from another.
    let ties = roots.iter().filter_map(|&root| steps[layers.index(root)].take()).count();
    Ok((stuck.into_inner() + ties <= roots.len()).then_some(steps))
}

/// Works out the slopes' factors along the middle row, and between it and the last. Each serves a cell at both ends.
#[inline(always)]
fn weigh(board: &Board, [_, own, below]: &mut [Row; 3], toward: bool) {
    let Some(slopes) = board.slopes() else { return };
    for way in [East, South, SouthEast, SouthWest].into_iter().filter(|way| board.directions().contains(way))
    {
        let (across, length) = (way.offset().1, board.pricing.lengths[way as usize]);
        for col in (1..=board.layers().cols).step_by(RUN) {
            let far = col.wrapping_add_signed(across);
            let (here, there) =
                (run(&own.heights, col), run(if way == East { &own.heights } else { &below.heights }, far));
            let both = slopes.factors::<RUN>(&std::array::from_fn(|at| (there[at] - here[at]) / length));
            own.factors[way as usize][col..][..RUN].copy_from_slice(&both[usize::from(!toward)]);
            let other = if way == East { &mut *own } else { &mut *below };
            other.factors[way.opposite() as usize][far..][..RUN].copy_from_slice(&both[usize::from(toward)]);
        }
    }
}

#[inline(always)]
fn run<T>(row: &[T], first: usize) -> &[T; RUN] {
    row[first..].first_chunk().expect("a row ends in a run of padding")
}

/// Finds those of the middle row, and counts the cells that have a cost and no step.
#[inline(always)]
fn find_steps(
    board: &Board,
    (rows, row): (&[Row; 3], usize),
    toward: bool,
    steps: &mut [Option<Way>],
) -> usize {
    let directions: [_; 16] = std::array::from_fn(|way| Way::ALL[..8].get(way).copied());
    let passes = [[false; 2], [true, false], [true; 2]].map(|sides| board.rules.diagonal.passes(sides));
    let (sides_needed, own, mut stuck) =
        (passes.iter().filter(|&&passes| !passes).count() as u64, &rows[1], 0);
    for (col, steps) in (1..).step_by(RUN).zip(steps.chunks_mut(RUN)) {
        let (values, mut ways) = (run(&own.values, col), [NO_STEP; RUN]);
        for &way in board.directions() {
            let (down, across) = way.offset();
            let (other, far) = (&rows[(1 + down) as usize], col.wrapping_add_signed(across));
            let [(left, left_col), (entered, entered_col)] =
                if toward { [(own, col), (other, far)] } else { [(other, far), (own, col)] };
            let (left, costs) = (run(&left.costs, left_col), run(&entered.costs, entered_col));
            let (breaks, mut next) = (run(&entered.breaks, entered_col), *run(&other.values, far));
            if way.is_diagonal() && sides_needed > 0 {
                let sides = [run(&own.is_floor, far), run(&other.is_floor, col)];
                next = std::array::from_fn(|at| {
                    if sides[0][at] + sides[1][at] >= sides_needed { next[at] } else { f64::INFINITY }
                });
            }
            let (lengths, pricing) =
                (lengths(board, (own, Cell::new(row, col - 1)), way, toward), board.pricing);
            for at in 0..RUN {
                // The price of a forbidden move is infinite, or NaN.
                let price = pricing.cost([left[at], costs[at]], lengths[at], breaks[at]);
                let is_step = (next[at] < values[at]) & (next[at] + price <= values[at]);
                ways[at] = ways[at].min(way as u64 + u64::from(!is_step) * NO_STEP);
            }
        }
        for at in 0..RUN {
            stuck += usize::from((ways[at] == NO_STEP) & (values[at] < f64::INFINITY));
            ways[at] = if values[at] < f64::INFINITY { ways[at] } else { NO_STEP };
        }
        steps.iter_mut().zip(ways).for_each(|(step, way)| *step = directions[way as usize % 16]);
    }
    stuck
}

/// For a run of cells from `first`, the length of the move between each and its neighbour, times its factor.
#[inline(always)]
fn lengths(board: &Board, (own, first): (&Row, Cell), way: Direction, toward: bool) -> [f64; RUN] {
    let mut factors =
        if board.slopes().is_some() { *run(&own.factors[way as usize], first.col + 1) } else { [1.0; RUN] };
    if let Some(costs) = board.topology().direction_costs() {
        let (layers, layer) =
            (board.layers(), &costs.factors[if toward { way } else { way.opposite() } as usize]);
        for (cell, factor) in (first.col..).map(|col| Cell::new(first.row, col)).zip(&mut factors) {
            let from = if toward { cell } else { cell.step(way) };
            *factor *= if layers.contains(from) { layer.get(layers.index(from)) } else { 1.0 };
        }
    }
    factors.iter_mut().for_each(|factor| *factor *= board.pricing.lengths[way as usize]);
    factors
}

impl Row {
    fn new(board: &Board) -> Result<Self, Error> {
        let len = board.layers().cols + 2 + RUN;
        let (sloped, mut factors) = (if board.slopes().is_some() { len } else { 0 }, <[_; 8]>::default());
        factors.iter_mut().try_for_each(|own| zeroed(sloped).map(|zeros| *own = zeros))?;
        let mut row = Self {
            heights: zeroed(sloped)?,
            factors,
            values: zeroed(len)?,
            costs: zeroed(len)?,
            breaks: zeroed(len)?,
            is_floor: zeroed(len)?,
        };
        row.values.fill(f64::INFINITY);
        Ok(row)
    }

    /// Becomes a row of the map, or one off it.
    #[inline(always)]
    fn read(&mut self, board: &Board, values: &DistanceMap, row: usize) {
        let (layers, inside) = (board.layers(), 1..=board.layers().cols);
        if row >= layers.rows {
            return self.values.fill(f64::INFINITY);
        }
        values.write_row(row, &mut self.values[inside.clone()]);
        if let Some((layer, heights)) = layers.heights.as_deref().zip(self.heights.get_mut(inside.clone())) {
            with_numbers!(layer, layer => {
                heights.iter_mut().zip(&layer[row * layers.cols..]).for_each(|(height, &own)| *height = own as _);
            });
        }
        let costs = &mut self.costs[inside.clone()];
        match &layers.costs {
            Some(layer) => with_numbers!(layer, layer => {
                costs.iter_mut().zip(&layer[row * layers.cols..]).for_each(|(cost, &own)| *cost = own as _);
            }),
            None => costs.fill(layers.plain_costs[0]),
        }
        let has_corners = matches!(board.rules.diagonal, Diagonal::Strict | Diagonal::Cut);
        for (flags, &word) in
            self.is_floor[inside].chunks_mut(64).zip(layers.floor.row(row)).filter(|_| has_corners)
        {
            flags.iter_mut().enumerate().for_each(|(bit, flag)| *flag = word >> bit & 1);
        }
        for col in board.blocked.in_row(row) {
            self.is_floor[col + 1] = 0;
        }
        if board.budget > 0 {
            self.breaks.fill(0.0);
            for (first, &word) in (0..).step_by(64).zip(layers.walls.row(row)) {
                for wall in ones(word).map(|bit| Cell::new(row, first + bit)) {
                    self.costs[wall.col + 1] = layers.cost(wall);
                    self.breaks[wall.col + 1] = layers.hardness(wall).into();
                }
            }
        }
    }
}
