//! Routes and fields under limits on runs, with four neighbours and whole costs: fast sweeping (Zhao 2005), a whole run
//! at a time.
//!
//! A cell has a cost for each direction in which a run may begin on it, and none for a run's length. Tiles are visited in
//! order of the least cost that has been offered to them. A pass down one takes every run south, and then every run along
//! the row in hand; a pass up does the same for north. Passes go on until no cost falls, and skip each row whose runs begin
//! where none has. That fixed point is Dijkstra's answer.
//!
//! Costs are `f32`, so that infinity closes a cell for free. Rounding never lowers a sum that has reached 2^24, so any
//! below that is exact, and the search gives up on an answer that is not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use fearless_simd::{Select, Simd, SimdBase, SimdMask, f32x16};

use super::heuristic::Heuristic;
use super::{FieldJob, FieldSearch, Found, FoundField, RouteJob, RouteSearch};
use crate::board::Feature::*;
use crate::board::{Board, Features, Window};
use crate::cell::{Cell, Direction};
use crate::fallible::{refused, reserve};
use crate::field::DistanceMap;
use crate::grid::ones;
use crate::simd::vectorized;
use crate::state::Automaton;
use crate::way::Way;
use crate::work::{Halt, Meter, Workspace};

const SUPPORTS: Features =
    Features::ENDS.with(&[Costs, Blocked, MaxCost, TurnCost, MaxTurn, MinStraight, MaxStraight]);

pub(crate) const ROUTE: RouteSearch = RouteSearch {
    name: "run sweeps",
    supports: SUPPORTS,
    suits: |job| job.spans(16),
    run: |job, work| route(job, work).map_err(Halt::unless_memory),
};

pub(crate) const FIELD: FieldSearch = FieldSearch {
    name: ROUTE.name,
    supports: SUPPORTS,
    suits: |_| true,
    run: |job, work, out| field(job, work, out).map_err(Halt::unless_memory),
};

/// The cells of a tile's row, its rows, and the moves of the longest run.
const SIDE: usize = 32;
const EXACT: f32 = (1 << 24) as f32;
/// Past so many visits to each row of a tile, routes wind too much for passes.
const PATIENCE: usize = 400;
/// The goals are looked at after each tile, if there are no more.
const MOST_GOALS: usize = 64;

type Row<S> = [f32x16<S>; 2];

/// What the rules come to, for each of the four directions.
struct Runs {
    moves: RangeInclusive<usize>,
    /// A bit for each of those.
    lengths: u64,
    /// What a route's first run costs on top of its cells, and what each run adds to a next one.
    first: [f32; 4],
    turns: [[f32; 4]; 4],
}

impl Runs {
    fn new(board: &Board) -> Result<Self, Halt> {
        let automaton = Automaton::new(board)?;
        let (shortest, longest) = automaton.run_lengths();
        // With no limit, a longer run is a series of these.
        let most = longest.unwrap_or(shortest.saturating_mul(2) - 1);
        let is_small = board.costliest_move() + board.rules.turn_cost < EXACT.into();
        let is_plain = is_small && board.is_exact() && board.costs().min > 0.0 && board.departure.run == 0;
        if !is_plain || (shortest, longest) == (1, None) || !(shortest..=SIDE as u64).contains(&most) {
            return Err(Halt::GaveUp);
        }
        let ways = [0, 1, 2, 3].map(|way| Some(Way::ALL[way]));
        let added =
            |state, way| automaton.after_move(state, way).map_or(f32::INFINITY, |(_, cost)| cost as f32);
        let turns = ways.map(|way| {
            // A link leaves no heading.
            let mut run = [None].into_iter().chain(std::iter::repeat_n(way, shortest as usize));
            let state = run.try_fold(automaton.start, |state, way| {
                automaton.after_move(state, way).ok().map(|after| after.0)
            });
            ways.map(|next| {
                state
                    .filter(|_| next != way || longest.is_none())
                    .map_or(f32::INFINITY, |state| added(state, next))
            })
        });
        Ok(Self {
            moves: shortest as usize..=most as usize,
            lengths: (2 << most) - (1 << shortest),
            first: ways.map(|way| added(automaton.start, way)),
            turns,
        })
    }

    /// The rows in which runs may end that begin in some columns of a tile's row: of that tile, and of the next.
    #[inline(always)]
    fn ends(&self, way: usize, row: usize, cols: u32) -> [u32; 2] {
        let longest = *self.moves.end();
        let ends = match way {
            _ if cols == 0 => 0,
            0 => (self.lengths.reverse_bits() >> (SIDE - 1 - row)).rotate_left(32),
            1 => (1 | u64::from(cols >> (SIDE - longest) != 0) << 32) << row,
            2 => self.lengths << row,
            _ => (1 | u64::from(cols << (SIDE - longest) != 0) << 32) << row,
        };
        [ends as u32, (ends >> 32) as u32]
    }
}

#[derive(Clone, Copy)]
struct Tile {
    /// For each direction, a bit for each row in which runs may end at a lower cost.
    stale: [u32; 4],
    /// None of those runs begins at a lower cost.
    key: f32,
}

/// Each array has a margin as wide as the longest run.
#[derive(Default)]
struct Sweeps {
    prices: Vec<f32>,
    /// The least cost at which a run in each direction may begin on a cell, and at which any may end.
    ready: [Vec<f32>; 4],
    best: Vec<f32>,
    tiles: Vec<Tile>,
    /// Tiles by their bounds. Those of equal bits sort alike.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// The tiles in a row of them.
    across: usize,
    stride: usize,
    origin: usize,
}

impl Sweeps {
    fn index(&self, cell: Cell) -> usize {
        self.origin + cell.row * self.stride + cell.col
    }

    fn reset(
        &mut self,
        board: &Board,
        runs: &Runs,
        starts: &[Cell],
        heuristic: &Heuristic,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (map, margin) = (board.layers(), *runs.moves.end());
        self.across = map.cols.div_ceil(SIDE);
        self.stride = (self.across + 1) * SIDE;
        self.origin = margin * self.stride;
        let rows = map.rows.next_multiple_of(SIDE);
        for costs in self.ready.iter_mut().chain([&mut self.prices, &mut self.best]) {
            meter.fill(costs, (rows + 2 * margin).saturating_mul(self.stride), f32::INFINITY)?;
        }
        meter.fill(&mut self.tiles, rows / SIDE * self.across, Tile { stale: [0; 4], key: f32::INFINITY })?;
        self.queue.clear();
        for row in 0..map.rows {
            meter.spend(self.across)?;
            let prices = &mut self.prices[self.origin + row * self.stride..][..map.cols];
            for (first, &floor) in (0..).step_by(64).zip(map.floor.row(row)) {
                for col in ones(floor).map(|bit| first + bit) {
                    prices[col] = (map.cost(Cell::new(row, col)) * board.pricing.lengths[0]) as f32;
                }
            }
            board.blocked.in_row(row).for_each(|col| prices[col] = f32::INFINITY);
        }
        for (&start, way) in starts.iter().flat_map(|start| (0..4).map(move |way| (start, way))) {
            let (at, tile) = (self.index(start), start.row / SIDE * self.across + start.col / SIDE);
            (self.best[at], self.ready[way][at]) = (0.0, runs.first[way]);
            let [own, beyond] = runs.ends(way, start.row % SIDE, u32::MAX);
            self.offer(heuristic, Some(tile), way, own, 0.0)?;
            self.offer(heuristic, self.beside(tile, way), way, beyond, 0.0)?;
        }
        Ok(())
    }

    fn beside(&self, tile: usize, way: usize) -> Option<usize> {
        let other = tile.wrapping_add_signed(Direction::ALL[way].index_offset(self.across));
        (other < self.tiles.len() && (way.is_multiple_of(2) || other / self.across == tile / self.across))
            .then_some(other)
    }

    fn corner(&self, tile: usize) -> Cell {
        Cell::new(tile / self.across * SIDE, tile % self.across * SIDE)
    }

    /// Says that runs which begin at a cost may end in some rows of a tile.
    fn offer(
        &mut self,
        heuristic: &Heuristic,
        tile: Option<usize>,
        way: usize,
        rows: u32,
        cost: f32,
    ) -> Result<(), Halt> {
        let Some(tile) = tile.filter(|_| rows != 0) else { return Ok(()) };
        self.tiles[tile].stale[way] |= rows;
        if cost < self.tiles[tile].key {
            let Cell { row, col } = self.corner(tile);
            let bound =
                f64::from(cost) + heuristic.over(&Window { rows: row..row + SIDE, cols: col..col + SIDE });
            self.tiles[tile].key = cost;
            self.queue.try_reserve(1).map_err(|_| refused::<Tile>(self.queue.len()))?;
            self.queue.push(Reverse((bound.to_bits(), tile)));
        }
        Ok(())
    }

    /// Stops once no tile can lower the cost of the cheapest goal, if any are given.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        runs: &Runs,
        (heuristic, goals): (&Heuristic, &[Cell]),
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut allowance = PATIENCE * SIDE * self.tiles.len();
        while let Some(Reverse((bound, tile))) = self.queue.pop() {
            if goals.iter().any(|&goal| f64::from(self.best[self.index(goal)]) < f64::from_bits(bound)) {
                break;
            }
            let Tile { mut stale, .. } =
                std::mem::replace(&mut self.tiles[tile], Tile { stale: [0; 4], key: f32::INFINITY });
            let (first, mut visits) = (self.index(self.corner(tile)), 0);
            // For the next tile in each direction, the rows that runs reach, and the least cost of those runs.
            let (mut reached, mut least) = ([0; 4], [f32x16::splat(simd, f32::INFINITY); 4]);
            let mut upright = 2;
            while stale != [0; 4] {
                // The rows that the pass has yet to come to.
                let mut ahead = u32::MAX;
                while let rows @ 1.. = (stale[upright] | stale[1] | stale[3]) & ahead {
                    let row = if upright == 2 { rows.trailing_zeros() } else { rows.ilog2() };
                    ahead = if upright == 2 { u32::MAX << row } else { u32::MAX >> (31 - row) };
                    for way in [upright, 1, 3] {
                        if stale[way] >> row & 1 == 0 {
                            continue;
                        }
                        (stale[way], visits) = (stale[way] ^ 1 << row, visits + 1);
                        let at = first + row as usize * self.stride;
                        let costs = self.end_runs(simd, runs, way, at);
                        lower(simd, &mut self.best[at..], costs, 0.0);
                        for (next, &turn) in
                            runs.turns[way].iter().enumerate().filter(|turn| turn.1.is_finite())
                        {
                            let (cols, lowered) = lower(simd, &mut self.ready[next][at..], costs, turn);
                            let [own, beyond] = runs.ends(next, row as usize, cols);
                            (stale[next], reached[next]) = (stale[next] | own, reached[next] | beyond);
                            if beyond != 0 {
                                least[next] = least[next].min(lowered);
                            }
                        }
                    }
                }
                upright ^= 2;
            }
            for way in 0..4 {
                self.offer(heuristic, self.beside(tile, way), way, reached[way], least[way].reduce_min())?;
            }
            meter.spend(visits * runs.moves.end())?;
            allowance = allowance.checked_sub(visits).ok_or(Halt::GaveUp)?;
        }
        Ok(())
    }

    /// The least costs at which runs in one direction end on a tile's row.
    #[inline(always)]
    fn end_runs<S: Simd>(&self, simd: S, runs: &Runs, way: usize, at: usize) -> Row<S> {
        let (offset, ready) = (Direction::ALL[way].index_offset(self.stride), &self.ready[way][..]);
        let mut from = at.wrapping_add_signed(-offset * *runs.moves.end() as isize);
        // As in Horner's rule, from the longest run down.
        let mut costs = load(simd, &ready[from..]);
        for moves in (0..*runs.moves.end()).rev() {
            from = from.wrapping_add_signed(offset);
            let prices = load(simd, &self.prices[from..]);
            costs = [costs[0] + prices[0], costs[1] + prices[1]];
            if moves >= *runs.moves.start() {
                let shorter = load(simd, &ready[from..]);
                costs = [costs[0].min(shorter[0]), costs[1].min(shorter[1])];
            }
        }
        costs
    }

    /// Reads a route back from the costs, a run at a time.
    fn path_to(&self, job: &RouteJob, runs: &Runs, end: Cell) -> Result<Vec<Cell>, Halt> {
        let (mut path, mut cell, mut cost, mut next) = (vec![end], end, self.best[self.index(end)], None);
        while cost != next.map_or(0.0, |next: usize| runs.first[next]) || !job.starts.contains(&cell) {
            let run_back = |way: usize| {
                let (mut at, mut paid) = (self.index(cell), next.map_or(0.0, |next| runs.turns[way][next]));
                (1..=*runs.moves.end()).find_map(|moves| {
                    paid += self.prices[at];
                    at = at.wrapping_add_signed(-Direction::ALL[way].index_offset(self.stride));
                    (runs.moves.contains(&moves) && self.ready[way][at] + paid == cost)
                        .then_some((way, moves))
                })
            };
            let (way, moves) = (0..4).find_map(run_back).expect("every cost leads back to a start");
            reserve(&mut path, moves)?;
            for _ in 0..moves {
                cell = cell.step(Direction::ALL[way].opposite());
                path.push(cell);
            }
            (cost, next) = (self.ready[way][self.index(cell)], Some(way));
        }
        path.reverse();
        Ok(path)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, costs: &[f32]) -> Row<S> {
    let costs = &costs[..SIDE];
    [f32x16::from_slice(simd, &costs[..16]), f32x16::from_slice(simd, &costs[16..])]
}

/// Lowers a row's costs to some others plus `more`. Gives the columns that fell, and new costs that hold their least.
#[inline(always)]
fn lower<S: Simd>(simd: S, costs: &mut [f32], others: Row<S>, more: f32) -> (u32, f32x16<S>) {
    let (before, none) = (load(simd, costs), f32x16::splat(simd, f32::INFINITY));
    let (mut cols, mut least) = (0, none);
    for half in 0..2 {
        let offered = others[half] + more;
        let falls = offered.simd_lt(before[half]);
        offered.min(before[half]).store_slice(&mut costs[16 * half..][..16]);
        (cols, least) =
            (cols | (falls.to_bitmask() as u32) << (16 * half), least.min(falls.select(offered, none)));
    }
    (cols, least)
}

fn swept<'a>(
    board: &Board,
    runs: &Runs,
    starts: &[Cell],
    (heuristic, goals): (&Heuristic, &[Cell]),
    work: &'a mut Workspace,
) -> Result<(&'a Sweeps, &'a mut Meter), Halt> {
    let (sweeps, meter) = (work.scratch.get::<Sweeps>(), &mut work.meter);
    sweeps.reset(board, runs, starts, heuristic, meter)?;
    vectorized!(work.simd, simd => sweeps.settle(simd, runs, (heuristic, goals), meter))?;
    Ok((sweeps, meter))
}

fn route(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let (runs, goals, heuristic) =
        (Runs::new(job.board)?, job.goal_cells()?, Heuristic::new(job.board, job.goals));
    let watched = if goals.len() <= MOST_GOALS { &goals[..] } else { &[] };
    let (sweeps, _) = swept(job.board, &runs, job.starts, (&heuristic, watched), work)?;
    let costs = goals.into_iter().map(|goal| (sweeps.best[sweeps.index(goal)], goal));
    match costs.min_by_key(|(cost, _)| cost.to_bits()) {
        Some((cost @ ..EXACT, end)) => Ok(Some(Found::new(cost.into(), sweeps.path_to(job, &runs, end)?))),
        Some((..f32::INFINITY, _)) => Err(Halt::GaveUp),
        _ => Ok(None),
    }
}

fn field(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (board, map, runs) = (job.board, job.board.layers(), Runs::new(job.board)?);
    let (sweeps, meter) = swept(board, &runs, job.sources, (&Heuristic::default(), &[]), work)?;
    if sweeps.best.iter().any(|cost| (EXACT..f32::INFINITY).contains(cost)) {
        return Err(Halt::GaveUp);
    }
    for (row, costs) in out.reset_whole::<f64>(map, meter)?.chunks_mut(map.cols).enumerate() {
        for (cost, &best) in costs.iter_mut().zip(&sweeps.best[sweeps.index(Cell::new(row, 0))..]) {
            *cost = if f64::from(best) <= board.max_cost { best.into() } else { f64::INFINITY };
        }
    }
    out.ceiling = EXACT.into();
    Ok(FoundField::default())
}
