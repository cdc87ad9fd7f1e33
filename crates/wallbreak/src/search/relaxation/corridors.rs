//! A field of a maze: costs run down every corridor at once, first come, first served (Moore 1959).
//!
//! In a tree no order can overprice a cell, so there is no priority queue. Where ways meet, a cell is taken
//! again whenever it is lowered, which ends at the same fixed point as [any other order](super). If that happens
//! often, the map is no maze after all, and the search gives up. So a move that cuts a corner also offers the way
//! round it, which would otherwise come a round later.
//!
//! Under a turn cost, a cell has a cost for each facing, as in [`turning`](super::turning).

use std::hint::select_unpredictable;

use fearless_simd::{Select, Simd, SimdBase, SimdMask, mask8x64, u8x64};

use super::lanes::{Lane, filtered};
use super::tiles::{CACHED_CELLS, LEAST_STRIP, SIDE};
use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::cell::{Cell, Direction};
use crate::fallible::{collected, push, reserve};
use crate::field::DistanceMap;
use crate::grid::{Layers, Numbers, ones, with_numbers};
use crate::rules::Diagonal;
use crate::search::dijkstra::Steps;
use crate::search::{FieldJob, FieldSearch, FoundField, span_of, spans};
use crate::simd::{prefetch_around, vectorized};
use crate::work::{Halt, Workspace};

/// It gives up after this many steps for each cell of floor.
const STEPS_A_CELL: u64 = 4;
/// The goals are looked at after every round of moves, so there must be few.
const MOST_GOALS: usize = 4;

/// Nor may many cells have links, which are taken after so many rounds, or when nothing else is left.
const MOST_LINK_ENDS: usize = 64;
const ROUNDS_TO_LINKS: usize = 32;
const SUPPORTS: Features = Features::of(&[OblongCells, Costs, MeanCost, Riding, ManyEnds, Toward]);

#[derive(Default)]
struct Buffers {
    /// For each cell, a bit for each of `Direction::ALL` in which a step may be taken.
    exits: Vec<u8>,
    /// Cells by their layer index, each with some exits, or with the number of one.
    cells: Vec<[u32; 2]>,
    moves: Vec<[u32; 2]>,
    /// Under a turn cost, the costs for facing along a row.
    level: DistanceMap,
}

pub(crate) const FIELD: FieldSearch = FieldSearch {
    name: "corridors",
    supports: SUPPORTS.and(super::LOCAL_FILTERS).with(&[Diagonals, Hexagons, Links, Until]),
    suits: |job| is_far(job) && (super::is_maze(job.board) || is_even_strip(job.board)),
    run,
};

/// Two facings cannot tell diagonals apart, and a path is read from one cost a cell.
pub(crate) const TURNING_FIELD: FieldSearch = FieldSearch {
    name: "turning corridors",
    supports: SUPPORTS.with(&[TurnCost]),
    suits: |job| job.board.features.has(TurnCost) && super::is_maze(job.board),
    run: |job, work, distances| match job.board.departure.heading {
        None => run(job, work, distances),
        Some(_) => Err(Halt::GaveUp),
    },
};

/// On one cost, the first way to reach a cell is nearly always the best, even where ways meet.
fn is_even_strip(board: &Board) -> bool {
    let map = board.layers();
    map.rows.min(map.cols) < LEAST_STRIP && !board.features.has(Costs) && !board.features.has(Riding)
}

/// Whether a search for the goals would look at enough of the map to repay setting it all up.
fn is_far(job: &FieldJob) -> bool {
    job.until.is_none_or(|goals| {
        let span = span_of(job.sources.iter().chain(&goals.cells).copied());
        goals.cells.len() <= MOST_GOALS && spans(job.board.layers(), span, 16)
    })
}

fn run(job: &FieldJob, work: &mut Workspace, distances: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (steps, layers) = (Steps::new(job.board, job.toward), job.board.layers());
    let (pricing, lengths) = (steps.pricing, steps.pricing.lengths);
    let whole_lengths = lengths.map(u32::of);
    let fits_words = steps.is_whole && steps.turn_cost.fract() == 0.0 && steps.ceiling() < i32::MAX.into();
    let shares = pricing.shares;
    match &layers.costs {
        _ if steps.riding.is_some() => {
            let mut rides = Vec::new();
            work.meter.at_least(&mut rides, layers.cells() + 64)?;
            vectorized!(work.simd, simd => find_rides(simd, &steps, &mut rides));
            if let (Some(Numbers::Bytes(costs)), true) = (&layers.costs, fits_words && shares[0] == 0.0) {
                return relax(job, work, distances, |known, next, way| {
                    select_unpredictable(
                        rides[known] & rides[next] == 0,
                        u32::from(costs[next]) * whole_lengths[way],
                        0,
                    )
                });
            }
            let cost = |at: usize| layers.costs.as_ref().map_or(layers.plain_costs[0], |costs| costs.get(at));
            relax(job, work, distances, |known, next, way| {
                let length = select_unpredictable(rides[known] & rides[next] == 0, lengths[way], 0.0);
                pricing.cost([cost(known), cost(next)], length, 0.0)
            })
        }
        Some(Numbers::Bytes(costs)) if fits_words && shares[0] == 0.0 => {
            relax(job, work, distances, |_, next, way| u32::from(costs[next]) * whole_lengths[way])
        }
        Some(Numbers::Floats(costs)) if shares[0] == 0.0 => {
            relax(job, work, distances, |_, next, way| costs[next] * lengths[way])
        }
        Some(costs) => with_numbers!(costs, costs => relax(job, work, distances, |known, next, way| {
            pricing.cost([costs[known], costs[next]].map(Into::into), lengths[way], 0.0)
        })),
        None if fits_words => {
            let prices = lengths.map(|length| u32::of(layers.plain_costs[0] * length));
            relax(job, work, distances, |_, _, way| prices[way])
        }
        None => relax(job, work, distances, |_, _, way| layers.plain_costs[0] * lengths[way]),
    }
}

#[inline(always)]
fn find_exits<S: Simd>(simd: S, steps: &Steps, exits: &mut [u8]) {
    let (layers, words) = (steps.layers, steps.layers.floor.words());
    let sides =
        |at: usize| [words[at] << 1 | words[at - 1] >> 63, words[at], words[at] >> 1 | words[at + 1] << 63];
    for row in 0..layers.rows {
        for word in 0..layers.cols.div_ceil(64) {
            let (at, stride) = (layers.floor.row_start(row) + word, layers.floor.stride());
            let ([north_west, north, north_east], [west, _, east], [south_west, south, south_east]) =
                (sides(at - stride), sides(at), sides(at + stride));
            let diagonals = [
                (north_east, north, east),
                (south_east, south, east),
                (south_west, south, west),
                (north_west, north, west),
            ]
            .map(|(across, one, other)| across & steps.diagonal.passes([one, other]));
            let mut bytes = u8x64::splat(simd, 0);
            for (way, &open) in
                [[north, east, south, west], diagonals].as_flattened()[..steps.ways].iter().enumerate()
            {
                bytes |= mask8x64::from_bitmask(simd, open)
                    .select(u8x64::splat(simd, 1 << way), u8x64::splat(simd, 0));
            }
            if let Some(hex) = steps.hex {
                let [even, odd] = [0, 1].map(|col| hex.sides(Cell::new(row, col)));
                bytes &= mask8x64::from_bitmask(simd, u64::MAX / 3)
                    .select(u8x64::splat(simd, even), u8x64::splat(simd, odd));
            }
            // What runs past the row's end is overwritten by the next.
            bytes.store_slice(&mut exits[row * layers.cols + 64 * word..][..64]);
        }
    }
}

/// Takes away the steps that one-way cells, fences and doors do. Tiles overlap, so each step lies within one.
fn close_exits(steps: &Steps, exits: &mut [u8]) {
    let (map, starts) = (steps.layers, |len: usize| (0..len).step_by(SIDE - 1));
    for corner in starts(map.rows).flat_map(|row| starts(map.cols).map(move |col| Cell::new(row, col))) {
        for (row, &cols) in (corner.row..).zip(&filtered(steps, corner)) {
            for from in ones(cols.into()).map(|col| Cell::new(row, corner.col + col)) {
                for way in ones((!steps.topology.exits(from)).into()).map(|way| Direction::ALL[way]) {
                    let (known, way) =
                        if steps.toward { (from.step(way), way.opposite()) } else { (from, way) };
                    if map.contains(known) {
                        exits[map.index(known)] &= !(1 << way as u8);
                    }
                }
            }
        }
    }
}

/// A byte for each cell, which is not 0 if it runs along a wall.
#[inline(always)]
fn find_rides<S: Simd>(simd: S, steps: &Steps, rides: &mut [u8]) {
    let (Some(riding), cols) = (steps.riding, steps.layers.cols) else { return };
    for row in 0..steps.layers.rows {
        for (word, &bits) in riding.row(row)[..cols.div_ceil(64)].iter().enumerate() {
            let bytes =
                mask8x64::from_bitmask(simd, bits).select(u8x64::splat(simd, 1), u8x64::splat(simd, 0));
            bytes.store_slice(&mut rides[row * cols + 64 * word..][..64]);
        }
    }
}

/// `price` is given the layer indices of a step's two cells, and the number of its way.
fn relax<T: Lane>(
    job: &FieldJob,
    work: &mut Workspace,
    distances: &mut DistanceMap,
    price: impl Fn(usize, usize, usize) -> T,
) -> Result<FoundField, Halt> {
    let (steps, sources) = (&Steps::new(job.board, job.toward), job.sources);
    let (Buffers { exits, cells, moves, level }, meter) = (work.scratch.get(), &mut work.meter);
    meter.at_least(exits, steps.layers.cells() + 64)?;
    let ends = job.board.links.as_ref().map_or(&[][..], |links| &links.members);
    if ends.len() > MOST_LINK_ENDS {
        return Err(Halt::GaveUp);
    }
    // Each with the cost that it had when its links were last taken.
    let (mut ends, mut rounds) = (collected(ends.iter().map(|&end| (end, T::NONE)))?, 0);
    vectorized!(work.simd, simd => find_exits(simd, steps, exits));
    if steps.topology.has_local_filters() {
        close_exits(steps, exits);
    }
    let (layers, costs) = (steps.layers, distances.reset_whole::<T>(steps.layers, meter)?);
    let turn = steps.turn_cost;
    let level_costs = if turn > 0.0 { level.reset_whole::<T>(layers, meter)? } else { &mut [] };
    let ways = Direction::ALL.map(|way| Way::new(steps, way));
    let may_go_round = matches!(job.board.rules.diagonal, Diagonal::Cut | Diagonal::Squeeze)
        && !steps.depend_on_next_cell_alone
        && !steps.topology.has_local_filters();
    cells.clear();
    reserve(cells, sources.len())?;
    for at in sources.iter().map(|&source| layers.index(source)) {
        costs[at] = T::zeroed();
        if turn > 0.0 {
            level_costs[at] = T::zeroed();
        }
        cells.push([at as u32, exits[at].into()]);
    }
    let (mut len, mut widest, mut allowance) = (cells.len(), 0, STEPS_A_CELL * layers.floor.count());
    // Once a goal has a cost, only lower ones are of use.
    let (goals, mut bound, mut goal) = (job.until.map_or(&[][..], |goals| &goals.cells), T::NONE, None);
    while len > 0 {
        for &cell in goals {
            if costs[layers.index(cell)] < bound {
                (bound, goal) = (costs[layers.index(cell)], Some(cell));
            }
        }
        if len > widest {
            meter.claim::<[[u32; 2]; 16]>(len - widest)?;
            widest = len;
            for list in [&mut *cells, &mut *moves] {
                reserve(list, (8 * len + 1).saturating_sub(list.len()))?;
                list.resize(list.len().max(8 * len + 1), [0; 2]);
            }
        }
        let count = list_moves(&cells[..len], moves);
        meter.spend(count)?;
        let left = allowance.checked_sub(count as u64).ok_or(Halt::GaveUp)?;
        if size_of::<T>() == 8 && layers.cells() > CACHED_CELLS {
            fetch_beyond(&moves[..count], &ways, costs, layers);
        }
        if turn > 0.0 {
            take_turns(&moves[..count], cells, &ways, exits, [costs, level_costs], T::of(turn), &price);
        } else {
            let take = if may_go_round { take_moves::<T, true> } else { take_moves::<T, false> };
            take(&moves[..count], cells, &ways, exits, costs, bound, &price);
        }
        (allowance, len, rounds) = (left, count, rounds + 1);
        if !ends.is_empty() && (len == 0 || rounds % ROUNDS_TO_LINKS == 0) {
            meter.spend(ends.len())?;
            for (end, taken) in &mut ends {
                let known = costs[layers.index(*end)];
                let links = (std::mem::replace(taken, known) > known)
                    .then(|| steps.topology.links(*end, steps.toward));
                for link in links.into_iter().flatten() {
                    let (next, cost) = (layers.index(link.far_end(steps.toward)), known + T::of(link.cost));
                    if cost < costs[next] {
                        if len == cells.len() {
                            push(cells, [0; 2])?;
                        }
                        (costs[next], cells[len], len) = (cost, [next as u32, exits[next].into()], len + 1);
                    }
                }
            }
        }
    }
    if turn > 0.0 {
        vectorized!(work.simd, _simd => distances.lower_to::<T>(level));
    }
    distances.ceiling = steps.ceiling();
    Ok(FoundField { forest: None, goal })
}

#[derive(Clone, Copy)]
struct Way {
    /// What a step adds to a layer index.
    offset: i32,
    /// The exits that are worth taking after it.
    onward: u32,
    /// For a diagonal step, the two straight ones that go round its corner. For a straight one, itself twice.
    parts: [u8; 2],
}

impl Way {
    fn new(steps: &Steps, way: Direction) -> Self {
        let from = Cell::new(2, 2);
        // Where a cell costs the same from every side, a step to one beside the last was taken from there.
        let is_even = steps.pricing.shares[0] == 0.0 && steps.riding.is_none();
        let is_useless = |next: Direction| {
            let to = from.step(way).step(next);
            let was_taken = |short: Direction| match steps.hex {
                None => steps.depend_on_next_cell_alone && steps.ways == 8,
                Some(_) => is_even && !short.is_diagonal(),
            };
            to == from
                || !steps.topology.has_local_filters() && Direction::between(from, to).is_some_and(was_taken)
        };
        let onward =
            Direction::ALL.iter().rev().fold(0, |onward, &next| 2 * onward + u32::from(!is_useless(next)));
        let parts = [way as u8 % 4, (way as u8 + u8::from(way.is_diagonal())) % 4];
        Self { offset: way.index_offset(steps.layers.cols) as i32, onward, parts }
    }
}

/// Lists each exit of each cell, and counts them. Corridors have at most two, which takes no branch.
#[inline(never)]
fn list_moves(cells: &[[u32; 2]], moves: &mut [[u32; 2]]) -> usize {
    let mut count = 0;
    for &[at, mut exits] in cells {
        loop {
            for _ in 0..2 {
                moves[count] = [at, (exits | 1 << 8).trailing_zeros()];
                count += usize::from(exits != 0);
                exits &= exits.wrapping_sub(1);
            }
            if exits == 0 {
                break;
            }
        }
    }
    count
}

/// Starts to fetch the rows that the next moves may reach.
#[inline(never)]
fn fetch_beyond<T>(moves: &[[u32; 2]], ways: &[Way; 8], costs: &[T], layers: &Layers) {
    let (prices, size): (&[u8], _) = match &layers.costs {
        Some(Numbers::Singles(prices)) => (bytemuck::cast_slice(prices), 4),
        Some(Numbers::Floats(prices)) => (bytemuck::cast_slice(prices), 8),
        _ => (&[], 0),
    };
    for &[at, way] in moves {
        let next = at.wrapping_add_signed(ways[way as usize % 8].offset) as usize;
        prefetch_around(costs, next, layers.cols);
        prefetch_around(prices, size * next, size * layers.cols);
    }
}

/// Lists where the moves end, each with no exits unless it was lowered. Dropping those would make each move wait for
/// the last one's cache misses.
#[inline(never)]
fn take_moves<T: Lane, const MAY_GO_ROUND: bool>(
    moves: &[[u32; 2]],
    cells: &mut [[u32; 2]],
    ways: &[Way; 8],
    exits: &[u8],
    costs: &mut [T],
    bound: T,
    price: &impl Fn(usize, usize, usize) -> T,
) {
    let exits = &exits[..costs.len()];
    for (&[at, way], cell) in moves.iter().zip(cells) {
        let Way { offset, mut onward, parts } = ways[way as usize % 8];
        let (known, next) = (at as usize, at.wrapping_add_signed(offset) as usize);
        let (mut new, old) = (costs[known] + price(known, next, way as usize % 8), costs[next]);
        if MAY_GO_ROUND {
            // The cell's straight moves were listed first, so an open side has its cost.
            let last = usize::from(parts[usize::from(exits[known] >> (parts[0] % 4) & 1)]) % 4;
            let side = next.wrapping_add_signed(-ways[last].offset as isize);
            let round = costs[side] + price(side, next, last);
            new = select_unpredictable(round < new, round, new);
            // The side may have its cost from elsewhere, and then even the step back can gain.
            onward = select_unpredictable(new < costs[known], u32::MAX, onward);
        }
        costs[next] = select_unpredictable(new < old, new, old);
        *cell = [
            next as u32,
            u32::from(exits[next]) & select_unpredictable((new < old) & (new < bound), onward, 0),
        ];
    }
}

/// As [`take_moves`] under a turn cost, given the costs for facing along a column, then along a row. Neither is ever
/// more than a turn above the other, so a move that does not lower its own lowers neither.
#[inline(never)]
fn take_turns<T: Lane>(
    moves: &[[u32; 2]],
    cells: &mut [[u32; 2]],
    ways: &[Way; 8],
    exits: &[u8],
    [upright, level]: [&mut [T]; 2],
    turn: T,
    price: &impl Fn(usize, usize, usize) -> T,
) {
    let (exits, level) = (&exits[..upright.len()], &mut level[..upright.len()]);
    let facings = [upright, level].map(|costs| std::cell::Cell::from_mut(costs).as_slice_of_cells());
    let lesser = |one: T, other: T| select_unpredictable(one < other, one, other);
    for (&[at, way], cell) in moves.iter().zip(cells) {
        let (way, Way { offset, onward, .. }) = (way as usize % 4, ways[way as usize % 4]);
        let (known, next) = (at as usize, at.wrapping_add_signed(offset) as usize);
        let (ahead, aside) = (facings[way % 2], facings[1 - way % 2]);
        let (new, old) = (ahead[known].get() + price(known, next, way), ahead[next].get());
        ahead[next].set(lesser(new, old));
        aside[next].set(lesser(new + turn, aside[next].get()));
        *cell = [next as u32, u32::from(exits[next]) & select_unpredictable(new < old, onward, 0)];
    }
}
