//! A lower bound that counts the wait at the first gate, for a route that has to pass one.
//!
//! Until that gate opens, each tick is paid for whether the route moves or waits. So on the near side of the gates, a
//! route costs at least those ticks, and then what its moves cost beyond a tick each. That is a field over a map whose
//! near side is so much cheaper. Without it, a long wait makes every detour before the gate look worth trying.

use super::lagrangian::easier;
use super::settled::SHORT_PERIOD;
use crate::board::{Board, Feature, Features};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend, push};
use crate::field::DistanceMap;
use crate::grid::{Grid, Numbers, Plane};
use crate::pattern::Pattern;
use crate::search::{FieldJob, RouteJob};
use crate::work::{Halt, Meter, Workspace};

const SUPPORTS: Features = Features::WEIGHTED.and(Features::RESTRICTIONS).with(&[Feature::Hexagons]);

/// Among more patterns than this, some gate is nearly always open.
const MOST_PATTERNS: usize = 8;

pub(super) struct FirstWait {
    /// The cells that a route can reach without a gate.
    near: Plane,
    /// Those of the gates around them.
    patterns: Vec<Pattern>,
    /// The least that a tick costs.
    tick_cost: f64,
    distances: DistanceMap,
}

impl FirstWait {
    /// `None` if there is no long wait that every route has to face.
    pub fn new(job: &RouteJob, work: &mut Workspace) -> Result<Option<Self>, Halt> {
        let (board, layers) = (job.board, job.board.layers());
        let shortest = board.lengths().fold(f64::INFINITY, f64::min);
        let saving = board.costs().min.min(board.rules.wait_cost / shortest);
        // Rounding must not swallow a unit of a whole cost.
        let is_precise = board.costliest_step() * (layers.cells() as f64 + board.period()? as f64) < 1e14;
        let has_slow_gates = board.statistics.gate_period > Some(SHORT_PERIOD);
        if !(SUPPORTS.covers(board.features) && has_slow_gates && is_precise && saving > 0.0) {
            return Ok(None);
        }
        let Some((near, patterns)) = near_side(job, &mut work.meter)? else { return Ok(None) };

        work.meter.claim::<u8>(layers.bytes())?;
        work.meter.claim::<f64>(layers.cells())?;
        let mut easier = easier(board);
        easier.grid = discounted(board, &near, saving)?;
        let cheaper = easier.grid.statistics();
        (easier.statistics.floor, easier.statistics.walls) = (cheaper.floor, cheaper.walls);
        easier.features = easier.features.with(&[Feature::Costs]);
        let (goals, mut distances) = (job.goal_cells()?, DistanceMap::default());
        match (job.ask.field)(&FieldJob::new(&easier, &goals, true), work, &mut distances) {
            Err(Halt::GaveUp) => Ok(None),
            found => found.map(|_| Some(Self { near, patterns, tick_cost: saving * shortest, distances })),
        }
    }

    /// No move or wait lowers it by more than it costs. It is infinite where no goal can be reached.
    pub fn at(&self, cell: Cell, phase: u64) -> f64 {
        let delay = || self.patterns.iter().filter_map(|pattern| pattern.delay(phase)).min().unwrap_or(0);
        let ticks = if self.near.get(cell) { delay() } else { 0 };
        ticks as f64 * self.tick_cost + self.distances.get(cell)
    }
}

/// The cells short of any gate, and the patterns of the gates beside them. `None` if a goal is among those cells.
fn near_side(job: &RouteJob, meter: &mut Meter) -> Result<Option<(Plane, Vec<Pattern>)>, Halt> {
    let (layers, topology) = (job.board.layers(), job.board.topology());
    let (mut near, mut patterns) = (Plane::new(layers.rows, layers.cols)?, Vec::<&Pattern>::new());
    let mut stack = collected(job.starts.iter().copied().filter(|&start| topology.gate(start).is_none()))?;
    stack.iter().for_each(|&start| near.set(start, true));
    while let Some(cell) = stack.pop() {
        meter.spend(1)?;
        if job.goals.contains(cell) || patterns.len() > MOST_PATTERNS {
            return Ok(None);
        }
        for next in topology.moves_from(cell).map(|step| step.to) {
            match topology.gate(next) {
                Some(pattern) if !patterns.iter().any(|&known| std::ptr::eq(known, pattern)) => {
                    patterns.push(pattern);
                }
                None if !near.get(next) => {
                    near.set(next, true);
                    push(&mut stack, next)?;
                }
                _ => {}
            }
        }
    }
    Ok(Some((near, patterns.into_iter().cloned().collect())))
}

/// The board's grid with some cells cheaper by `saving`.
fn discounted(board: &Board, cells: &Plane, saving: f64) -> Result<Grid, Error> {
    let (layers, mut cheaper) = (board.layers(), board.layers().try_clone()?);
    let (mut costs, mut row_costs) = (Numbers::zeros(0)?, Vec::new());
    for row in 0..layers.rows {
        let cost = |cell| layers.cost(cell) - if cells.get(cell) { saving } else { 0.0 };
        row_costs.clear();
        extend(&mut row_costs, (0..layers.cols).map(|col| cost(Cell::new(row, col))))?;
        costs.extend(&row_costs)?;
    }
    cheaper.costs = Some(costs);
    Ok(Grid::from_layers(cheaper))
}
