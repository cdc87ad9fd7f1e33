//! A field under any rules with few [states](crate::state), such as gates of a short period: a distance map for
//! each state, all settled a tile at a time. It knows those rules only by the automaton's table.

use super::active::ActiveTiles;
use super::product::Product;
use super::sweeps::{Sweeps, SweptProduct};
use super::tiles::{self, SIDE, side_for};
use crate::board::Feature::*;
use crate::board::{Board, Features, Window};
use crate::error::Error;
use crate::field::{Cost, DistanceMap, ViewMut};
use crate::search::dijkstra::{Steps, StoppingBound};
use crate::search::map_class::MapClass;
use crate::search::{FieldJob, FieldSearch, FoundField};
use crate::state::Automaton;
use crate::work::{Halt, Limits, Meter, Workspace};

/// With more, the general search is quicker, as it drops more of the states that are dominated.
const MOST_STATES: usize = 48;
const MOST_MAPS: u64 = 512;
/// The alternative is the general search, so routes may wind this many times more than in a plain field.
const PATIENCE: u64 = 4;
/// After the eight directions, the place of a wait.
pub(super) const WAIT: usize = 8;

const RULES: Features = Features::FILTERS.with(&[Gates, BreakWhen, TurnCost, MaxStraight, MaxTurn]);

pub(crate) const SWEEPS: FieldSearch = FieldSearch {
    name: "state tile sweeps",
    supports: super::SWEEPS_SUPPORT.without(Features::of(&[BreakLimit, Until, Links])).and(RULES),
    suits: |job| super::suits_tiles(job) && super::suits_16_bits(job),
    run: |job, work, out| by_sweeps(job, work, out).map_err(Halt::unless_memory),
};

pub(crate) const TILES: FieldSearch = FieldSearch {
    name: "state tile relaxation",
    supports: super::TILES_SUPPORT.without(Features::of(&[Until, Hexagons, Links, StartCosts])).and(RULES),
    // The general search drops most headings as dominated, and does not mind how routes wind.
    suits: |job| {
        let (features, is_open) = (job.board.features, !MapClass::of(job.board).is_winding());
        let gains = match features.has(TurnCost) {
            true => features.has(BreakLimit) && is_open,
            false => features.has(BreakLimit) || is_open,
        };
        gains && tiles::fit(job.board.layers())
    },
    run: |job, work, out| by_relaxing(job, work, out).map_err(Halt::unless_memory),
};

/// A step from a state whose cost is known to the next. Toward goals, that is against the move.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub known: usize,
    pub next: usize,
    /// The tick of the move, within the period.
    pub phase: usize,
    pub cost: f64,
}

/// The automaton's states. The first is the one in which routes set out, and those that waits lead to follow it.
pub(super) struct Table {
    pub states: usize,
    pub period: usize,
    /// For a step in each direction, and for a wait.
    pub transitions: [Vec<Transition>; 9],
}

impl Table {
    /// It gives up unless the states are few.
    fn new(board: &Board, toward: bool) -> Result<Self, Halt> {
        let automaton = Automaton::new(board)?;
        let at_rest = (0..automaton.period.min(MOST_STATES as u64 + 1))
            .map(|ticks| automaton.after_wait(automaton.start, ticks));
        let (mut states, mut transitions) = (at_rest.collect::<Vec<_>>(), <[Vec<_>; 9]>::default());
        for from in 0.. {
            let Some(&state) = states.get(from) else { break };
            let after = |&way| Some((way as usize, automaton.after_move(state, Some(way)).ok()?));
            let wait =
                (automaton.period > 1).then(|| (WAIT, (automaton.after_wait(state, 1), automaton.wait_cost)));
            for (way, (after, cost)) in board.ways().iter().filter_map(after).chain(wait) {
                let to = states.iter().position(|&other| other == after).unwrap_or_else(|| {
                    states.push(after);
                    states.len() - 1
                });
                // A sum of such costs might overflow.
                if states.len() > MOST_STATES || cost > 1e200 {
                    return Err(Halt::GaveUp);
                }
                let (way, [known, next]) = match toward {
                    true => (if way == WAIT { way } else { way ^ 2 }, [to, from]),
                    false => (way, [from, to]),
                };
                transitions[way].push(Transition { known, next, phase: state.phase as usize, cost });
            }
        }
        // In this order, one pass takes a wait of many ticks.
        transitions[WAIT].sort_by_key(|wait| if toward { !wait.phase } else { wait.phase });
        Ok(Self { states: states.len(), period: automaton.period as usize, transitions })
    }

    /// How many of the first states only a source can be in, as no move leads to them.
    pub fn initial_states(&self) -> usize {
        let is_entered = self.transitions[..WAIT].iter().flatten().any(|step| step.next < self.period);
        if is_entered || self.states == self.period { 0 } else { self.period }
    }

    /// The states in which a source costs nothing. A route may arrive in any.
    fn first_states(&self, job: &FieldJob) -> std::ops::Range<usize> {
        0..if job.toward { self.states } else { 1 }
    }
}

#[derive(Default)]
struct Buffers {
    active: ActiveTiles,
    distances: Vec<DistanceMap>,
}

/// So many blank distance maps.
fn blank<'a, T: Cost>(
    distances: &'a mut Vec<DistanceMap>,
    count: usize,
    board: &Board,
    meter: &mut Meter,
) -> Result<Vec<ViewMut<'a, T>>, Error> {
    distances.resize_with(count, DistanceMap::default);
    distances.iter_mut().map(|map| map.reset(board.layers(), side_for::<T>(), meter)).collect()
}

fn by_sweeps(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Result<FoundField, Halt> {
    // Prices are those of moves, whichever way the field runs.
    let (table, steps) = (Table::new(job.board, job.toward)?, Steps::new(job.board, false));
    let added = table.transitions.iter().flatten().map(|transition| transition.cost);
    let costliest = steps.costliest + added.clone().fold(0.0, f64::max);
    let sweeps =
        Sweeps::new(&steps, costliest, work.simd).filter(|_| added.clone().all(|cost| cost.fract() == 0.0));
    let (sweeps, Buffers { active, distances }, meter) =
        (sweeps.ok_or(Halt::GaveUp)?, work.scratch.get(), &mut work.meter);
    let mut views = blank(distances, table.states, job.board, meter)?;
    for view in &mut views[table.first_states(job)] {
        job.sources.iter().for_each(|&source| *view.entry(source) = 0);
    }
    let (mut stop, least) =
        (StoppingBound::new(job.board, None, false), out.reset(steps.layers, SIDE, meter)?);
    active.reset(&steps, SIDE, job.sources, &stop, meter)?;
    let (mut product, patience) =
        (SweptProduct::new(&sweeps, job, &table, views), PATIENCE * table.states as u64);
    let visit = |corner, [least]: [&mut [u16]; 1], stride| product.settle(corner, least, stride);
    if !tiles::settle(&steps, &mut stop, (active, meter), &mut [least], patience, visit)? {
        return Err(Halt::GaveUp);
    }
    out.ceiling = u16::MAX.into();
    Ok(FoundField::default())
}

fn by_relaxing(job: &FieldJob, work: &mut Workspace, out: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (board, table, side) = (job.board, Table::new(job.board, job.toward)?, side_for::<f64>());
    let steps = Steps::new(board, job.toward).with_every_price();
    let maps = if steps.is_layered { board.budget.min(MOST_MAPS) + 1 } else { 1 } * table.states as u64;
    let fits = maps <= MOST_MAPS && 8 * maps * steps.layers.cells() as u64 <= Limits::DEFAULT_MEMORY / 8;
    if !fits || steps.is_layered && board.statistics.hard_walls {
        return Err(Halt::GaveUp);
    }
    let (Buffers { active, distances }, meter) = (work.scratch.get(), &mut work.meter);
    let (mut stop, mut least) =
        (StoppingBound::new(board, None, false), out.reset(steps.layers, side, meter)?);
    active.reset(&steps, side, job.sources, &stop, meter)?;
    let (views, tiles) = (
        blank(distances, maps as usize, board, meter)?,
        Window { rows: 0..active.down, cols: 0..active.across },
    );
    let mut product = Product::new((board, &steps, work.simd), &table, views, tiles, meter)?;
    for &source in job.sources {
        let layer = usize::from(steps.is_layered && steps.layers.walls.get(source));
        table.first_states(job).for_each(|state| product.seed(source, layer * table.states + state));
        *least.entry(source) = 0.0;
    }
    let visit = |corner, [least]: [&mut [f64]; 1], stride| Some(product.settle(corner, least, stride));
    let is_settled = tiles::settle(&steps, &mut stop, (active, meter), &mut [least], PATIENCE * maps, visit)?;
    if is_settled { Ok(FoundField::default()) } else { Err(Halt::GaveUp) }
}
