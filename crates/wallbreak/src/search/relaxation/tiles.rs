//! Tile relaxation (Jeong and Whitaker 2008; Chacon and Vladimirsky 2012): settles a map a tile at a time, in the
//! order of a queue of [active tiles](super::active).

use super::active::{ActiveTiles, Keys};
use super::lanes::bits;
use crate::board::{HubCosts, Window};
use crate::cell::Cell;
use crate::field::{BLOCK_CELLS, Cost, ViewMut};
use crate::grid::{Layers, ones, with_numbers};
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::simd::prefetch;
use crate::work::{Halt, Meter};

/// The side of the largest tiles.
pub(super) const SIDE: usize = 16;
/// What loading and storing a tile costs, in sweeps.
const SWEEPS_A_VISIT: usize = 6;
/// The search gives up past this many vectors for each cell in its reach, as single cells are then faster.
const VECTORS_A_CELL: usize = 40;

/// On a larger distance map of floats, the next tile is fetched from memory while one is settled. Narrower costs gain
/// by it only on far larger maps.
pub(super) const CACHED_CELLS: usize = 1 << 17;

/// On a strip that is thinner than this, single cells are faster.
pub(super) const LEAST_STRIP: usize = 4;

/// Whether a map is large enough each way to fill a tile.
pub(super) fn fit(layers: &Layers) -> bool {
    layers.rows.min(layers.cols) >= SIDE
}

/// Whether a map is too thin to [`fit`], yet long and wide enough for tiles to repay their empty lanes.
pub(super) fn pay_on_strip(layers: &Layers) -> bool {
    (LEAST_STRIP..SIDE).contains(&layers.rows.min(layers.cols)) && layers.cells() >= 16 * SIDE * SIDE
}

/// The side of a tile of some costs, a row of which is at most one 64-byte vector.
pub(super) const fn side_for<T>() -> usize {
    if size_of::<T>() == 8 { SIDE / 2 } else { SIDE }
}

/// What settling a tile did.
pub(super) struct Settled<T> {
    pub keys: Keys<T>,
    pub sweeps: usize,
}

/// Works on one tile, given its corner, and costs that start with that cell's and have rows `stride` apart.
pub(super) trait Kernel<T> {
    /// Lowers its costs until no step within it lowers any, unless they do not fit the kernel. Under a budget,
    /// no step enters a wall.
    fn settle(&mut self, corner: Cell, costs: &mut [T], stride: usize) -> Option<Settled<T>>;

    /// Says whether one step would lower the cost of any wall. If so, `offers` has each wall's cost by one step, row
    /// after row, and no route elsewhere.
    fn breach(&mut self, corner: Cell, costs: &[T], stride: usize, offers: &mut [T]) -> bool;
}

/// Settles the active tiles, and all that they wake. A cell's cost is the least on any distance map.
///
/// `kernel` settles the tile at a corner, given each distance map's costs from that corner on, and the stride of their
/// rows. Returns false if routes wind so much that single cells would be faster, with `patience` 1.
pub(super) fn settle<T: Cost, const MAPS: usize>(
    steps: &Steps,
    stop: &mut StoppingBound,
    (active, meter): (&mut ActiveTiles, &mut Meter),
    views: &mut [ViewMut<T>; MAPS],
    patience: u64,
    mut kernel: impl FnMut(Cell, [&mut [T]; MAPS], usize) -> Option<Settled<T>>,
) -> Result<bool, Halt> {
    let side = side_for::<T>();
    let (stride, mut vectors) = (views[0].stride(), 0u64);
    let (is_large, mut hubs) = (is_large::<T>(steps.layers), HubCosts::new(steps.topology, meter)?);
    while let Some(tile) = active.next(stop.bound) {
        let area = active.area(tile);
        let corner = active.corner(tile);
        if is_large && let Some(next) = active.guess() {
            let next = active.corner(next);
            views.iter().for_each(|view| fetch_tile(steps.layers, next, view, next.row));
        }
        views.iter_mut().for_each(|view| view.open_window(&area));
        let costs = views.each_mut().map(|view| &mut view.costs[corner.row * stride + corner.col..]);
        let Settled { keys, sweeps } = kernel(corner, costs, stride).ok_or(Halt::GaveUp)?;
        if stop.touches(&area) {
            let on_each = |cell: Cell| views.iter().map(move |view| view.costs[cell.row * stride + cell.col]);
            stop.visit_area(&area, &|cell| on_each(cell).map(Cost::to_float).fold(f64::INFINITY, f64::min));
        }
        active.tell(tile, &keys, steps.ways, stop, meter)?;
        if steps.topology.hub_count() > 0 {
            follow_links(steps, &area, &mut hubs, stop, (active, meter), &mut views[0])?;
        }
        meter.reached = views[0].opened() * BLOCK_CELLS;
        meter.spend(sweeps * side)?;
        vectors += vectors_of(sweeps, side);
        if vectors > patience * allowance(views[0].opened()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Takes the links from the cells of a tile, on the only distance map.
#[inline(never)]
fn follow_links<T: Cost>(
    steps: &Steps,
    area: &Window,
    hubs: &mut HubCosts,
    stop: &mut StoppingBound,
    (active, meter): (&mut ActiveTiles, &mut Meter),
    view: &mut ViewMut<T>,
) -> Result<(), Halt> {
    let (corner, Some(ends)) = (Cell::new(area.rows.start, area.cols.start), steps.topology.link_ends())
    else {
        return Ok(());
    };
    for (row, cols) in area.rows.clone().zip(bits::<u32>(steps, ends, corner)) {
        for cell in
            ones(cols.into()).filter(|&col| col < area.cols.len()).map(|col| Cell::new(row, corner.col + col))
        {
            let known = view.entry(cell).to_float();
            for link in hubs.onward(steps.topology, (cell, known), steps.toward) {
                let (next, cost) = (link.far_end(steps.toward), known + link.cost);
                meter.spend(1)?;
                if cost < view.entry(next).to_float() && cost <= steps.max_cost {
                    *view.entry(next) =
                        Some(T::at_most(cost)).filter(|&cost| cost < T::NONE).ok_or(Halt::GaveUp)?;
                    active.wake_holders(next, cost, stop, meter)?;
                }
            }
        }
    }
    Ok(())
}

/// About what a visit takes.
pub(super) fn vectors_of(sweeps: usize, side: usize) -> u64 {
    ((sweeps + SWEEPS_A_VISIT) * side) as u64
}

/// The vectors past which single cells would have been faster, on so many blocks of a distance map.
pub(super) fn allowance(blocks: usize) -> u64 {
    (blocks as u64 + 4) * (BLOCK_CELLS * VECTORS_A_CELL) as u64
}

/// Whether it pays to fetch each tile ahead of its visit.
fn is_large<T>(map: &Layers) -> bool {
    map.cells() > CACHED_CELLS * if size_of::<T>() == 8 { 1 } else { 32 }
}

/// Starts to fetch the tile at `corner`, which begins at a row of the view.
#[inline(always)]
pub(super) fn fetch_tile<T: Cost>(map: &Layers, corner: Cell, view: &ViewMut<T>, row: usize) {
    fetch(view.costs, Cell::new(row, corner.col), side_for::<T>(), view.stride());
    for layer in [map.costs.as_ref(), map.heights.as_deref()].into_iter().flatten() {
        with_numbers!(layer, costs => fetch(costs, corner, side_for::<T>(), map.cols));
    }
}

#[inline(always)]
fn fetch<T>(cells: &[T], corner: Cell, side: usize, stride: usize) {
    for first in (corner.row..corner.row + side).map(|row| row * stride + corner.col) {
        prefetch(cells, first);
        prefetch(cells, first + side - 1);
    }
}
