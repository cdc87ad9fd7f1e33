//! A field under a budget: one relaxation for each number of breaks, in place.
//!
//! Layer `k` holds the least costs with at most `k` breaks. It starts from layer `k - 1`, takes one step from there
//! into each wall, and then spreads over floor alone. This is Bellman's recursion (1958) on the number of breaks.
//! Only the tiles that the last layer visited can offer a wall anything new, and a layer that lowers nothing is the
//! last. Toward goals, a wall's cost counts its own breaks, which gives the same recursion.

use std::collections::BTreeMap;
use std::mem;

use super::active::ActiveTiles;
use super::tiles::{self, Kernel, SIDE, side_for};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{push, reserve};
use crate::field::{Cost, ViewMut};
use crate::search::FieldJob;
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::simd::{InstructionSet, vectorized};
use crate::work::{Halt, Meter};

/// The alternative is the general search, so routes may wind this many times more than in a plain field.
const PATIENCE: u64 = 8;

#[derive(Default)]
pub(super) struct Buffers {
    /// The tiles that this layer has visited, and a flag for each tile of the map.
    visited: Vec<Cell>,
    is_visited: Vec<bool>,
    /// For each of those, what its walls are offered. None is taken until all are made, or a layer could pass two.
    offers: Vec<u64>,
}

/// Costs that cells will get, by the first layer that has the breaks for them.
struct Deferred<T>(BTreeMap<u64, Vec<(Cell, T)>>);

impl<T> Deferred<T> {
    fn add(&mut self, layer: u64, offer: (Cell, T), meter: &mut Meter) -> Result<(), Error> {
        meter.claim::<(Cell, T)>(1)?;
        push(self.0.entry(layer).or_default(), offer)
    }
}

/// As [`tiles::settle`], on a blank distance map.
pub(super) fn settle<T: Cost>(
    job: &FieldJob,
    steps: &Steps,
    (active, buffers, meter): (&mut ActiveTiles, &mut Buffers, &mut Meter),
    view: ViewMut<T>,
    (kernel, set): (&mut dyn Kernel<T>, InstructionSet),
) -> Result<bool, Halt> {
    let Buffers { visited, is_visited, offers } = buffers;
    let (map, side, budget) = (steps.layers, side_for::<T>(), job.board.budget);
    let (mut stop, mut deferred) = (StoppingBound::new(job.board, None, false), Deferred(BTreeMap::new()));
    active.reset(steps, side, &[], &stop, meter)?;
    let (count, across) = (active.down * active.across, active.across);
    visited.clear();
    meter.fill(is_visited, count, false)?;
    meter.claim::<Cell>(count).and_then(|()| reserve(visited, count))?;
    meter.at_least(offers, count * side * side * size_of::<T>() / 8)?;
    let offers: &mut [T] = bytemuck::cast_slice_mut(offers);
    for (source, cost) in job.seeds() {
        let breaks = if map.walls.get(source) { map.hardness(source) } else { 0 };
        deferred.add(breaks.into(), (source, T::at_most(cost)), meter)?;
    }
    let (stride, most) = (view.stride(), T::at_most(steps.max_cost));
    let (mut views, mut layer) = ([view], 0);
    loop {
        for (cell, cost) in deferred.0.remove(&layer).unwrap_or_default() {
            meter.release::<(Cell, T)>(1);
            if cost < *views[0].entry(cell) {
                *views[0].entry(cell) = cost;
                active.wake_holders(cell, cost.to_float(), &stop, meter)?;
            }
        }
        let visit = |corner: Cell, [costs]: [&mut [T]; 1], stride| {
            let tile = Cell::new(corner.row / (side - 1), corner.col / (side - 1));
            if !mem::replace(&mut is_visited[tile.row * across + tile.col], true) {
                visited.push(tile);
            }
            kernel.settle(corner, costs, stride)
        };
        if !tiles::settle(steps, &mut stop, (active, meter), &mut views, PATIENCE, visit)? {
            return Ok(false);
        } else if layer == budget {
            return Ok(true);
        }

        meter.spend(2 * side * visited.len())?;
        let (costs, mut unused) = (&mut *views[0].costs, offers.chunks_exact_mut(side * side).peekable());
        let start_of = |corner: Cell| corner.row * stride + corner.col;
        visited.retain(|&tile| {
            let (corner, offers) = (active.corner(tile), unused.peek_mut().expect("each tile has a place"));
            is_visited[tile.row * across + tile.col] = false;
            kernel.breach(corner, &costs[start_of(corner)..], stride, offers) && unused.next().is_some()
        });
        let is_idle = visited.is_empty();
        active.queue.rewind();
        for (tile, offers) in visited.drain(..).zip(offers.chunks_exact_mut(side * side)) {
            let corner = active.corner(tile);
            let costs = &mut costs[start_of(corner)..];
            for (at, offer) in offers.iter_mut().enumerate().take(if job.board.statistics.hard_walls {
                side * side
            } else {
                0
            }) {
                let cell = Cell::new(corner.row + at / side, corner.col + at % side);
                if *offer < costs[at / side * stride + at % side] && *offer <= most && map.hardness(cell) > 1
                {
                    let due = layer.saturating_add(map.hardness(cell).into());
                    deferred.add(due, (cell, mem::replace(offer, T::NONE)), meter)?;
                }
            }
            let (least, keys) = vectorized!(set, _simd => take(offers, most, costs, stride));
            if least < T::NONE {
                active.wake(tile, least.to_float(), &stop, meter)?;
                active.tell(tile, &keys, steps.ways, &stop, meter)?;
            }
        }
        match deferred.0.keys().next().filter(|&&due| due <= budget) {
            _ if !is_idle => layer += 1,
            Some(&due) => layer = due,
            None => return Ok(true),
        }
    }
}

/// Lowers a tile's costs to the offers of up to `most`. Gives the least that it lowered, and its keys.
#[inline(always)]
fn take<T: Cost>(offers: &[T], most: T, costs: &mut [T], stride: usize) -> (T, [T; 8]) {
    let (side, min) = (side_for::<T>(), |one: T, other: T| if other < one { other } else { one });
    let [mut top, mut bottom, mut any_row] = [[T::NONE; SIDE]; 3];
    for at in 0..side {
        let (offers, mut row) = (&offers[at * side..][..side], [T::NONE; SIDE]);
        // By value, as the compiler goes a cell at a time where two slices might overlap.
        row[..side].copy_from_slice(&costs[at * stride..][..side]);
        for col in 0..side {
            bottom[col] =
                if (offers[col] < row[col]) & (offers[col] <= most) { offers[col] } else { T::NONE };
            (row[col], any_row[col]) = (min(row[col], bottom[col]), min(any_row[col], bottom[col]));
        }
        costs[at * stride..][..side].copy_from_slice(&row[..side]);
        top = if at == 0 { bottom } else { top };
    }
    // A key may be too low, so one reduction serves all.
    let (least, last) = (any_row.into_iter().fold(T::NONE, min), side - 1);
    let key = |row: [T; SIDE]| if row == [T::NONE; SIDE] { T::NONE } else { least };
    (least, [key(top), any_row[last], key(bottom), any_row[0], top[last], bottom[last], bottom[0], top[0]])
}
