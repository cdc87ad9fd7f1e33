//! Settles a map a cell at a time.
//!
//! Cells whose keys lie within a band are taken first come, first served, and the others wait in a heap. In a
//! corridor order does not matter, so the band widens until the heap is hardly used. Where cells have to be
//! taken again it narrows, down to Dijkstra's one cell at a time, until new cells have paid for the waste. So
//! the time is O(n log n) on any map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::aim::Aim;
use super::steps::{Steps, bits_from};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::field::{Draft, Sheet};
use crate::grid::Plane;
use crate::work::{Halt, Workspace, reserve};

/// A cell that is taken costs this much credit, and one that is reached for the first time earns a bit more.
const TAKEN: i64 = 4;
const REACHED: i64 = 5;
/// The most credit that can be saved up, or owed.
const MOST_CREDIT: i64 = 512 * TAKEN;

/// A cell that has got a cost. The nine cells around one are numbered row by row, so that it is number 4.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    cost: u64,
    row: u32,
    col: u32,
    /// The number of the neighbour that it was reached from.
    back: u32,
}

#[derive(Default)]
struct Queues {
    batch: Vec<Entry>,
    near: Vec<Entry>,
    /// Costs are never negative, so their bits sort as they do.
    far: BinaryHeap<Reverse<(u64, Entry)>>,
}

/// Overwrites the sheet with the least costs from the seeds.
pub(super) fn settle(
    steps: &Steps,
    seeds: impl Iterator<Item = (Cell, f64)>,
    aim: &mut Aim,
    work: &mut Workspace,
    sheet: &mut Sheet,
) -> Result<(), Halt> {
    let (queues, meter) = (work.scratch.get::<Queues>(), &mut work.meter);
    let mut draft = sheet.reset::<f64>(steps.layers, 0, meter)?;
    queues.near.clear();
    queues.far.clear();
    for (cell, cost) in seeds {
        if cost < *draft.entry(cell) {
            *draft.entry(cell) = cost;
            aim.visit(cell, cost);
            queues.make_room(1)?;
            queues.postpone(Entry::new(cell, cost, 4), aim);
        }
    }
    let widths = [steps.usual / 1e9, steps.usual * 1024.0];
    let (mut width, mut credit, mut claimed) = (steps.usual, MOST_CREDIT, 0);
    while let Some(Reverse((key, first))) = queues.far.pop().filter(|far| f64::from_bits(far.0.0) < aim.bar) {
        let band_end = if credit < 0 { 0.0 } else { f64::from_bits(key) + width };
        queues.make_room(queues.far.len() + 1)?;
        queues.near.push(first);
        while let Some(&Reverse((_, entry))) = queues.far.peek().filter(|far| far.0.0 < band_end.to_bits()) {
            queues.far.pop();
            queues.near.push(entry);
        }
        while !queues.near.is_empty() {
            mem::swap(&mut queues.batch, &mut queues.near);
            queues.near.clear();
            queues.make_room(queues.batch.len() * 8)?;
            let held = queues.batch.len() * 9 + queues.far.len();
            meter.claim::<(u64, Entry)>(held.saturating_sub(claimed))?;
            claimed = claimed.max(held);
            meter.spend(queues.batch.len())?;
            let earned = match aim.has_goals() {
                true => expand::<true>(steps, queues, &mut draft, aim, band_end),
                false => expand::<false>(steps, queues, &mut draft, aim, band_end),
            };
            credit = (credit + earned).clamp(-MOST_CREDIT, MOST_CREDIT);
            if credit < 0 && band_end > 0.0 {
                while let Some(entry) = queues.near.pop() {
                    queues.postpone(entry, aim);
                }
                width = (width / 2.0).max(widths[0]);
            }
        }
        if credit == MOST_CREDIT {
            width = (width * 1.25).min(widths[1]);
        }
    }
    Ok(())
}

/// Takes the steps from each cell of the batch, and gives the credit that this earns.
#[inline(never)]
fn expand<const AIMED: bool>(
    steps: &Steps,
    queues: &mut Queues,
    draft: &mut Draft<f64>,
    aim: &mut Aim,
    band_end: f64,
) -> i64 {
    let (layers, [known_share, next_share], [down, across, slant]) =
        (steps.layers, steps.shares, steps.lengths);
    let lengths = [slant, down, slant, across, 0.0, across, slant, down, slant];
    let toll = |cell| match layers.walls.get(cell) {
        true => f64::from(layers.hardness(cell)) * steps.break_price,
        false => 0.0,
    };
    let mut credit = 0;
    for at in 0..queues.batch.len() {
        let entry = queues.batch[at];
        let (cell, cost) = (entry.cell(), f64::from_bits(entry.cost));
        if draft.costs[cell.row * draft.stride() + cell.col] < cost {
            continue;
        }
        credit -= TAKEN;
        let floor = around(&layers.floor, cell);
        let can_enter = if steps.breaks { floor | around(&layers.walls, cell) } else { floor };
        // Each corner, where the cell above or below the middle is floor, then where the one beside it is.
        let corners = steps.clear_corners(((floor & 0o202) >> 1) * 0o5, ((floor & 0o050) >> 3) * 0o101);
        let mut exits = can_enter & (0o252 | corners & 0o505) & !(1 << entry.back);
        let known = if known_share > 0.0 { layers.cost(cell) * known_share } else { 0.0 };
        while exits != 0 {
            let exit = exits.trailing_zeros() as usize;
            exits &= exits - 1;
            let next = Cell::new(cell.row + exit / 3 - 1, cell.col + exit % 3 - 1);
            let mut step = (known + layers.cost(next) * next_share) * lengths[exit];
            if steps.breaks {
                step += toll(if steps.toward { cell } else { next });
            }
            let (cost, best) = (cost + step, draft.entry(next));
            if cost < *best && cost < aim.bar {
                credit += REACHED * i64::from(*best == f64::INFINITY);
                *best = cost;
                let (entry, mut key) = (Entry::new(next, cost, 8 - exit), cost);
                if AIMED {
                    aim.visit(next, cost);
                    key += aim.estimate.at(next);
                }
                if key < band_end { queues.near.push(entry) } else { queues.postpone(entry, aim) }
            }
        }
    }
    credit
}

/// A bit for each of the nine cells around one.
#[inline(always)]
fn around(plane: &Plane, cell: Cell) -> u64 {
    let row = |way| bits_from(plane, cell.step(way)) & 0o7;
    row(Direction::NorthWest) | row(Direction::West) << 3 | row(Direction::SouthWest) << 6
}

impl Entry {
    #[inline(always)]
    fn new(cell: Cell, cost: f64, back: usize) -> Self {
        Self { cost: cost.to_bits(), row: cell.row as u32, col: cell.col as u32, back: back as u32 }
    }

    #[inline(always)]
    fn cell(&self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }
}

impl Queues {
    /// Lets either queue take this many more entries without failing.
    #[inline(always)]
    fn make_room(&mut self, more: usize) -> Result<(), Error> {
        reserve(&mut self.near, more)?;
        let bytes = (self.far.len() + more) as u64 * size_of::<(u64, Entry)>() as u64;
        self.far.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes })
    }

    #[inline(never)]
    fn postpone(&mut self, entry: Entry, aim: &Aim) {
        let key = f64::from_bits(entry.cost) + aim.estimate.at(entry.cell());
        self.far.push(Reverse((key.to_bits(), entry)));
    }
}
