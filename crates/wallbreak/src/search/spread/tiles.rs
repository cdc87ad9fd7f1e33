//! Settles a map a tile at a time, the tile with the cheapest news first.
//!
//! Neighbouring tiles share their edge cells, so every step lies within some tile, with the cells that its
//! corner rule looks at. A tile that lowers a shared cell wakes the others that hold it. So a step that could
//! lower a cost is always in a waiting tile, whose key is no more than any route through that step costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::aim::Aim;
use super::lanes::{Lane, ROWS};
use super::prices::Prices;
use super::relax::{self, Settled};
use super::steps::Steps;
use crate::board::Window;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::field::{BLOCK_CELLS, Sheet};
use crate::grid::Layers;
use crate::simd::vectorized;
use crate::work::{Halt, Workspace};

/// What loading and storing a tile costs, in sweeps.
const SWEEPS_A_VISIT: usize = 8;
/// The search gives up past this many vectors for each cell in its reach, as single cells are then faster.
const VECTORS_A_CELL: usize = 40;

/// Whether a map is large enough each way to fill a tile.
pub(super) fn fit(layers: &Layers) -> bool {
    layers.rows.min(layers.cols) >= ROWS
}

/// The waiting tiles.
#[derive(Default)]
struct Agenda {
    /// A key in the high half and a tile in the low one. A tile that is woken sooner leaves a stale entry.
    heap: BinaryHeap<Reverse<u64>>,
    /// For each tile, the complement of its key, or 0 if it is not waiting.
    urgency: Vec<u32>,
}

impl Agenda {
    /// A key is the high half of a float: it sorts as the cost does, and is never above it.
    #[inline(always)]
    fn wake(&mut self, tile: usize, cost: f64) -> Result<(), Error> {
        let key = (cost.to_bits() >> 32) as u32;
        if !key > self.urgency[tile] {
            self.heap.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes: self.heap.len() as u64 * 8 })?;
            self.heap.push(Reverse(u64::from(key) << 32 | tile as u64));
            self.urgency[tile] = !key;
        }
        Ok(())
    }

    /// Takes the most urgent tile, if its key is below the bar.
    #[inline(always)]
    fn next(&mut self, bar: f64) -> Option<usize> {
        loop {
            let Reverse(entry) = self.heap.pop()?;
            let (key, tile) = ((entry >> 32) as u32, entry as u32 as usize);
            if self.urgency[tile] == !key {
                self.urgency[tile] = 0;
                return (f64::from_bits(u64::from(key) << 32) < bar).then_some(tile);
            }
        }
    }
}

/// Overwrites the sheet with the least costs from the sources. Returns false if it gave up.
pub(super) fn settle<T: Lane>(
    steps: &Steps,
    sources: &[Cell],
    aim: &mut Aim,
    work: &mut Workspace,
    sheet: &mut Sheet,
) -> Result<bool, Halt> {
    let (agenda, meter) = (work.scratch.get::<Agenda>(), &mut work.meter);
    let (layers, [height, width]) = (steps.layers, [ROWS - 1, T::LANES - 1]);
    // A tile is named by its row and column among the tiles.
    let [down, across] = [(layers.rows - 1).div_ceil(height), (layers.cols - 1).div_ceil(width)];
    let area = |tile: Cell| {
        let (top, left) = (tile.row * height, tile.col * width);
        Window { rows: top..top + ROWS, cols: left..left + T::LANES }
    };
    agenda.heap.drain().for_each(|Reverse(entry)| agenda.urgency[entry as u32 as usize] = 0);
    meter.at_least(&mut agenda.urgency, down * across)?;
    meter.claim::<u64>(down * across)?;
    let mut draft = sheet.reset::<T>(layers, ROWS, meter)?;
    let wake = |agenda: &mut Agenda, aim: &Aim, tile: Cell, cost: f64| {
        if tile.row >= down || tile.col >= across {
            return Ok(());
        }
        agenda.wake(tile.row * across + tile.col, cost + aim.estimate.over(&area(tile)))
    };

    for &cell in sources {
        *draft.entry(cell) = T::zeroed();
        for row in cell.row.saturating_sub(1) / height..=cell.row / height {
            for col in cell.col.saturating_sub(1) / width..=cell.col / width {
                wake(agenda, aim, Cell::new(row, col), 0.0)?;
            }
        }
    }

    let (kernel, most, mut prices) = (relax::kernel::<T>(steps), T::of(steps.max_cost), Prices::new());
    let (stride, mut vectors) = (draft.stride(), 0u64);
    while let Some(tile) = agenda.next(aim.bar) {
        let tile = Cell::new(tile / across, tile % across);
        let area = area(tile);
        draft.open_window(&area);
        let corner = Cell::new(area.rows.start, area.cols.start);
        let costs = &mut draft.costs[corner.row * stride + corner.col..];
        vectorized!(work.simd, simd => prices.read::<T, _>(simd, steps, corner));
        let Settled { lowered, sweeps } = kernel(work.simd, &prices, costs, stride, most);
        if aim.touches(&area) {
            aim.visit_area(&area, &|cell| draft.costs[cell.row * stride + cell.col].to_float());
        }
        for (&way, cost) in
            Direction::ALL[..steps.ways].iter().zip(lowered).filter(|(_, cost)| *cost < T::NONE)
        {
            wake(agenda, aim, tile.step(way), cost.to_float())?;
        }
        meter.spend(sweeps * ROWS)?;
        vectors += ((sweeps + SWEEPS_A_VISIT) * ROWS) as u64;
        if vectors > (draft.opened() as u64 + 4) * (BLOCK_CELLS * VECTORS_A_CELL) as u64 {
            return Ok(false);
        }
    }
    Ok(true)
}
