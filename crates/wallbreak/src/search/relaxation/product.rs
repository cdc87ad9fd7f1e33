//! Relaxes one tile in every state, in floats: the product of the grid and an automaton, for any moves and prices.
//!
//! Under a budget, each state comes once for each number of breaks, as in [`layers`](super::layers). Most states of a
//! tile are idle at any time, so it keeps a bit for each that has a new cost, and takes steps from those alone.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, f64x8, mask64x8};

use super::lanes::{Lane, bits, rows_of, specials};
use super::prices::{Prices, WAYS};
use super::stateful::{Table, Transition, WAIT};
use super::tiles::{Settled, side_for};
use crate::board::{Board, Feature, Window};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::field::ViewMut;
use crate::grid::ones;
use crate::search::dijkstra::Steps;
use crate::simd::{InstructionSet, vectorized};
use crate::work::Meter;

const SIDE: usize = side_for::<f64>();
/// The cells that a tile shares with the next one in each of [`Direction::ALL`].
const SHARED: [u64; 8] =
    [0xFF, 0x8080_8080_8080_8080, 0xFF << 56, 0x0101_0101_0101_0101, 1 << 7, 1 << 63, 1 << 56, 1];

type Rows<S> = [f64x8<S>; SIDE];

pub(super) struct Product<'a> {
    board: &'a Board<'a>,
    steps: &'a Steps<'a>,
    set: InstructionSet,
    /// For each state, the transitions from it and their directions.
    transitions: Vec<Vec<(usize, Transition)>>,
    /// A distance map for each state, and then the same again for each break.
    views: Vec<ViewMut<'a, f64>>,
    /// For each tile, in so many words, a bit for each view in which steps are still to be taken.
    is_new: Vec<u64>,
    words: usize,
    tiles: Window,
    /// Of the tile in hand: the prices of steps that take no break, and of those that do; for each tick, the cells
    /// that cannot be entered, and those that cannot be waited on; for each view, the cells that were lowered.
    prices: Box<[Prices; 2]>,
    shut: Vec<[u64; 2]>,
    lowered: Vec<u64>,
}

impl<'a> Product<'a> {
    pub fn new(
        (board, steps, set): (&'a Board, &'a Steps, InstructionSet),
        table: &Table,
        views: Vec<ViewMut<'a, f64>>,
        tiles: Window,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let (mut transitions, mut is_new, words) =
            (vec![Vec::new(); table.states], Vec::new(), views.len().div_ceil(64));
        for (way, each) in table.transitions.iter().enumerate() {
            each.iter().for_each(|&transition| transitions[transition.known].push((way, transition)));
        }
        meter.at_least(&mut is_new, tiles.cells() * words)?;
        let (prices, shut, lowered) =
            (Box::new([Prices::new(), Prices::new()]), vec![[0; 2]; table.period], vec![0; views.len()]);
        Ok(Self { board, steps, set, transitions, views, is_new, words, tiles, prices, shut, lowered })
    }

    /// Gives a source the cost 0 in one view.
    pub fn seed(&mut self, source: Cell, view: usize) {
        *self.views[view].entry(source) = 0.0;
        let tile = Cell::new(source.row / (SIDE - 1), source.col / (SIDE - 1));
        self.mark(tile, view);
        [Direction::North, Direction::West, Direction::NorthWest]
            .into_iter()
            .for_each(|way| self.mark(tile.step(way), view));
    }

    #[inline(always)]
    fn mark(&mut self, tile: Cell, view: usize) {
        if tile.row < self.tiles.rows.end && tile.col < self.tiles.cols.end {
            self.is_new[(tile.row * self.tiles.cols.end + tile.col) * self.words + view / 64] |=
                1 << (view % 64);
        }
    }

    /// Settles the tile at `corner`, and lowers the field's own costs, which start the slice, to match.
    pub fn settle(&mut self, corner: Cell, field: &mut [f64], stride: usize) -> Settled<f64> {
        let has_walls = self.read_prices(corner);
        vectorized!(self.set, simd => self.settle_with(simd, corner, has_walls, field, stride))
    }

    /// Says whether the tile has walls that count against a budget.
    fn read_prices(&mut self, corner: Cell) -> bool {
        let (steps, topology) = (self.steps, self.board.topology());
        let word = |rows: &[u32]| {
            rows[..SIDE].iter().rev().fold(0, |word, &row| word << SIDE | u64::from(row as u8))
        };
        let walls = if steps.breaks { word(&bits::<f64>(steps, &steps.layers.walls, corner)) } else { 0 };
        let has_walls = walls != 0 && steps.is_layered;
        for (prices, breach) in self.prices.iter_mut().zip([false, true]).take(1 + usize::from(has_walls)) {
            prices.read::<f64>(self.set, steps, corner, breach);
        }
        let gates =
            if self.board.features.has(Feature::Gates) { word(&specials(steps.layers, corner)) } else { 0 };
        for (phase, shut) in (0..).zip(&mut self.shut) {
            let is_shut = |&at: &usize| {
                let gate = topology.gate(Cell::new(corner.row + at / SIDE, corner.col + at % SIDE));
                gate.is_some_and(|gate| !gate.is_open(phase))
            };
            let gates = ones(gates).filter(is_shut).fold(0, |shut, at| shut | 1 << at);
            let may_break = self.board.rules.break_when.as_ref().is_none_or(|pattern| pattern.is_open(phase));
            *shut = [if may_break { gates } else { gates | walls }, gates];
        }
        has_walls
    }

    #[inline(always)]
    fn settle_with<S: Simd>(
        &mut self,
        simd: S,
        corner: Cell,
        has_walls: bool,
        field: &mut [f64],
        stride: usize,
    ) -> Settled<f64> {
        let (tile, states) =
            (Cell::new(corner.row / (SIDE - 1), corner.col / (SIDE - 1)), self.transitions.len());
        let (first_word, none) =
            ((tile.row * self.tiles.cols.end + tile.col) * self.words, f64x8::splat(simd, f64::INFINITY));
        let (mut least, mut sweeps, mut last) = ([none; SIDE], 0, usize::MAX);
        loop {
            // In turn, so that a state gathers its new costs before it is taken again.
            let is_new = &mut self.is_new[first_word..][..self.words];
            let new_from = |first: usize| {
                let word_at = |at: usize| {
                    is_new[at] & if at == first / 64 { u64::MAX << (first % 64) } else { u64::MAX }
                };
                (first / 64..is_new.len()).find_map(|at| ones(word_at(at)).next().map(|bit| 64 * at + bit))
            };
            let Some(view) = new_from(last.wrapping_add(1)).or_else(|| new_from(0)) else { break };
            is_new[view / 64] &= !(1 << (view % 64));
            (last, sweeps) = (view, sweeps + 1);

            let (state, known) = (view % states, self.load(simd, view, corner));
            // With a row of no route above and below: each cell's left neighbour, the cell, and its right one.
            let mut around = [[none; SIDE + 2]; 3];
            for place in 0..self.transitions[state].len() {
                let (way, Transition { next, phase, cost, .. }) = self.transitions[state][place];
                let (next, shut, mut offers) = (view - state + next, self.shut[phase], known);
                if way == WAIT {
                    offers.iter_mut().for_each(|offer| *offer += cost);
                    self.offer(simd, (next, tile, corner), &closed(simd, &offers, shut[1]), &mut least);
                    continue;
                } else if place == 0 {
                    // Toward goals, it is the known cell that a move enters.
                    for (at, row) in closed(simd, &known, if self.steps.toward { shut[0] } else { 0 })
                        .into_iter()
                        .enumerate()
                    {
                        [around[0][at + 1], around[2][at + 1]] = f64::beside(row, none);
                        around[1][at + 1] = row;
                    }
                }
                let (down, across) = Direction::ALL[way % 8].offset();
                let known = &around[(1 - across) as usize][(1 - down) as usize..][..SIDE];
                for breaks in 0..1 + usize::from(has_walls && next + states < self.views.len()) {
                    for at in 0..SIDE {
                        offers[at] =
                            known[at] + (self.prices[breaks].get::<f64, S>(simd, at, WAYS[way % 8]) + cost);
                    }
                    let offers = closed(simd, &offers, if self.steps.toward { 0 } else { shut[0] });
                    self.offer(simd, (next + breaks * states, tile, corner), &offers, &mut least);
                }
            }
        }

        for view in 0..self.views.len() {
            let lowered = std::mem::take(&mut self.lowered[view]);
            for way in (0..8).filter(|&way| lowered & SHARED[way] != 0) {
                self.mark(tile.step(Direction::ALL[way]), view);
            }
            // Toward goals, a cell's cost is that of the state in which routes set out.
            if lowered != 0 && (!self.steps.toward || view % states == 0) {
                let place = rows_of(SIDE, stride, field.len());
                for (at, row) in self.load(simd, view, corner).into_iter().enumerate() {
                    row.min(f64x8::from_slice(simd, &field[place(at)])).store_slice(&mut field[place(at)]);
                }
            }
        }
        let (top, bottom, mut any_row) = (least[0], least[SIDE - 1], none);
        for row in least {
            any_row = any_row.min(row);
        }
        let last = SIDE - 1;
        let keys = [
            top.reduce_min(),
            any_row[last],
            bottom.reduce_min(),
            any_row[0],
            top[last],
            bottom[last],
            bottom[0],
            top[0],
        ];
        Settled { keys, sweeps }
    }

    #[inline(always)]
    fn costs(&mut self, view: usize, corner: Cell) -> (&mut [f64], usize) {
        let view = &mut self.views[view];
        view.open_window(&Window {
            rows: corner.row..corner.row + SIDE,
            cols: corner.col..corner.col + SIDE,
        });
        let stride = view.stride();
        (&mut view.costs[corner.row * stride + corner.col..], stride)
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, view: usize, corner: Cell) -> Rows<S> {
        let ((costs, stride), mut rows) = (self.costs(view, corner), [f64x8::splat(simd, 0.0); SIDE]);
        let place = rows_of(SIDE, stride, costs.len());
        for (at, row) in rows.iter_mut().enumerate() {
            *row = f64x8::from_slice(simd, &costs[place(at)]);
        }
        rows
    }

    /// Takes the offers that lower a view's costs, unless the same state has as low a cost with fewer breaks.
    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        simd: S,
        (view, tile, corner): (usize, Cell, Cell),
        offers: &Rows<S>,
        least: &mut Rows<S>,
    ) {
        let (states, most, old) =
            (self.transitions.len(), self.steps.max_cost, self.load(simd, view, corner));
        let mut lowered = below(offers, &old);
        for fewer in [view.wrapping_sub(states), view % states] {
            if lowered != 0 && fewer < view {
                lowered &= below(offers, &self.load(simd, fewer, corner));
            }
        }
        if lowered != 0 && most < f64::INFINITY {
            lowered &= below(offers, &[f64x8::splat(simd, most.next_up()); SIDE]);
        }
        if lowered == 0 {
            return;
        }
        let ((costs, stride), taken) = (self.costs(view, corner), closed(simd, offers, !lowered));
        let place = rows_of(SIDE, stride, costs.len());
        for at in 0..SIDE {
            taken[at].min(old[at]).store_slice(&mut costs[place(at)]);
            least[at] = least[at].min(taken[at]);
        }
        self.lowered[view] |= lowered;
        self.mark(tile, view);
    }
}

/// A bit for each cell that costs less in one tile than in another.
#[inline(always)]
fn below<S: Simd>(one: &Rows<S>, other: &Rows<S>) -> u64 {
    let mut bits = 0;
    for at in 0..SIDE {
        bits |= one[at].simd_lt(other[at]).to_bitmask() << (SIDE * at);
    }
    bits
}

/// A tile with no route to some cells.
#[inline(always)]
fn closed<S: Simd>(simd: S, rows: &Rows<S>, cells: u64) -> Rows<S> {
    let mut rows = *rows;
    for (at, row) in rows.iter_mut().enumerate().take(if cells == 0 { 0 } else { SIDE }) {
        *row = mask64x8::from_bitmask(simd, cells >> (SIDE * at))
            .select(f64x8::splat(simd, f64::INFINITY), *row);
    }
    rows
}
