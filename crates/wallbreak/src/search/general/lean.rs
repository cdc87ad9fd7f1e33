//! The general search, cut down for its commonest cases: four neighbours, small whole costs, one start, no
//! breaking, and either a turn cost or gates of a short period.
//!
//! A state is then a cell and one small tag, the heading or the tick. So a cell's whole record is its best
//! label and a bit for each settled tag, and the queue is a ring with a bucket for each whole bound. It drops
//! and waits just as [`labels`](super::labels) and [`moves`](super::moves) do. Costs are `u32`, and a search
//! that nears 2^31 is handed to the general one.

use std::iter::repeat_n;

use super::guide::{Guide, Outcome};
use super::moves::is_gate_before_timed_cell;
use super::paged::Paged;
use crate::board::Board;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::grid::Layers;
use crate::rules::{Diagonal, StepCost};
use crate::search::{Found, RouteJob, RouteSearch};
use crate::work::{Halt, Meter, Workspace, reserve};

pub(crate) const ROUTE: RouteSearch = RouteSearch { name: "lean", applies, run };

/// The most that a cell, a turn or the longest wait may cost.
const MAX_PRICE: f64 = 256.0;
const MAX_PERIOD: u64 = u64::BITS as u64;
/// The search starts again with a better estimate after one label for this many cells of the map.
const CELLS_PER_LABEL: usize = 64;
/// Labels are counted this many at a time.
const BATCH: usize = 16;
/// The tag of a start that has no heading.
const NO_HEADING: u8 = 8;
const NO_PARENT: u32 = u32::MAX;

fn applies(job: &RouteJob) -> bool {
    let (board, rules) = (job.board, job.board.rules);
    let extra = match (board.is_timed(), rules.turn_cost > 0.0, board.period()) {
        (true, false, Ok(period @ ..=MAX_PERIOD)) => period as f64 * rules.wait_cost,
        (false, true, _) => rules.turn_cost,
        _ => return false,
    };
    (job.starts.len() == 1 && board.budget == 0 && board.riding.is_none())
        && (rules.diagonal == Diagonal::Never && rules.step_cost == StepCost::Entered)
        && (rules.sides() == [1.0; 2] && board.is_exact() && extra.max(board.dearest_move()) <= MAX_PRICE)
}

#[derive(Clone, Copy)]
struct Label {
    row: u32,
    col: u32,
    cost: u32,
    /// A place in the trail.
    parent: u32,
    tag: u8,
    is_wait: bool,
}

impl Label {
    #[inline(always)]
    fn new(cell: Cell, cost: u32, parent: u32, tag: u8) -> Self {
        Self { row: cell.row as u32, col: cell.col as u32, cost, parent, tag, is_wait: false }
    }

    #[inline(always)]
    fn cell(&self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }
}

/// A cell's cheapest label so far, and its settled tags.
#[derive(Clone, Copy)]
struct Record {
    cost: u32,
    tag: u8,
    settled: u64,
}

impl Default for Record {
    fn default() -> Self {
        Self { cost: u32::MAX - MAX_PRICE as u32, tag: 0, settled: 0 }
    }
}

impl Record {
    #[inline(always)]
    fn has_settled(&self, label: &Label) -> bool {
        self.settled >> label.tag & 1 != 0
    }
}

/// How a label changes its tag without moving.
struct Tags<'a> {
    layers: &'a Layers,
    period: u8,
    /// Of a wait, or of a turn.
    price: u32,
}

impl Tags<'_> {
    #[inline(always)]
    fn later(&self, tick: u8, ticks: u8) -> u8 {
        if tick + ticks >= self.period { tick + ticks - self.period } else { tick + ticks }
    }

    /// Whether a cell's cheapest label could become another by waiting or turning.
    #[inline(always)]
    fn beats<const TIMED: bool>(&self, record: &Record, label: &Label) -> bool {
        if !TIMED {
            return record.cost + u32::from(label.tag != record.tag) * self.price <= label.cost;
        }
        let waits = self.later(label.tag, self.period - record.tag);
        record.cost + u32::from(waits) * self.price <= label.cost
            && (waits == 0 || !label.is_wait && self.layers.gate(label.cell()).is_none())
    }
}

#[derive(Default)]
struct Buffers {
    records: Paged<Record>,
    ring: Vec<Vec<Label>>,
    /// The settled labels.
    trail: Vec<Label>,
}

enum Progress {
    Done(Option<Found>),
    /// It used up its labels.
    Tired,
    TooLarge,
}

fn run(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let mut guide = Guide::new(job);
    let mut progress = attempt(job, &guide, job.board.layers().cells() / CELLS_PER_LABEL + 8, work)?;
    if let Progress::Tired = progress {
        if guide.improve(job, 0, work)? == Outcome::Hopeless {
            return Ok(None);
        }
        progress = attempt(job, &guide, NO_PARENT as usize, work)?;
        guide.release(work);
    }
    if let Progress::Done(found) = progress { Ok(found) } else { super::route(job, work) }
}

fn attempt(job: &RouteJob, guide: &Guide, labels: usize, work: &mut Workspace) -> Result<Progress, Halt> {
    let (board, buffers, meter) = (job.board, work.scratch.get::<Buffers>(), &mut work.meter);
    let (period, claimed) = (board.period()?, meter.claimed());
    let price = if board.is_timed() { board.rules.wait_cost } else { board.rules.turn_cost } as u32;
    // A move raises a bound by its own cost, its waits or its turn, and at most the cost of the way back.
    let buckets =
        (2 * board.dearest_move() as usize + period as usize * price as usize + 1).next_power_of_two();
    buffers.ring.resize_with(buckets, Vec::new);
    buffers.ring.iter_mut().for_each(Vec::clear);
    buffers.trail.clear();
    buffers.records.reset(board.layers(), 1, meter)?;
    let tags = Tags { layers: board.layers(), period: period as u8, price };
    let Buffers { records, ring, trail } = buffers;
    let progress = if board.is_timed() {
        Search::<true> { board, guide, records, ring, trail, meter, tags, queued: 0 }.run(job, labels)
    } else {
        Search::<false> { board, guide, records, ring, trail, meter, tags, queued: 0 }.run(job, labels)
    };
    meter.release_to(claimed);
    progress
}

/// Tags are ticks if `TIMED`, and otherwise headings.
struct Search<'a, const TIMED: bool> {
    board: &'a Board<'a>,
    guide: &'a Guide,
    records: &'a mut Paged<Record>,
    ring: &'a mut [Vec<Label>],
    trail: &'a mut Vec<Label>,
    meter: &'a mut Meter,
    tags: Tags<'a>,
    queued: usize,
}

impl<const TIMED: bool> Search<'_, TIMED> {
    fn run(mut self, job: &RouteJob, most_labels: usize) -> Result<Progress, Halt> {
        let heading = job.heading.map_or(NO_HEADING, |heading| heading as u8);
        let tag = if TIMED { (job.tick % u64::from(self.tags.period)) as u8 } else { heading };
        let first = self.guide.at(job.starts[0], 0);
        if first > f64::from(i32::MAX) {
            return Ok(Progress::TooLarge);
        }
        self.offer(Label::new(job.starts[0], 0, NO_PARENT, tag))?;
        for bound in first as u32..i32::MAX as u32 {
            if self.queued == 0 || f64::from(bound) > self.board.max_cost {
                return Ok(Progress::Done(None));
            }
            let bucket = bound as usize & (self.ring.len() - 1);
            while let Some(label) = self.ring[bucket].pop() {
                self.queued -= 1;
                let record = self.records.entry(label.cell(), 0, self.meter)?;
                let leads = record.tag == label.tag && record.cost == label.cost;
                if record.has_settled(&label) || !leads && self.tags.beats::<TIMED>(record, &label) {
                    continue;
                }
                record.settled |= 1 << label.tag;
                // Every estimate is 0 at a goal.
                if label.cost == bound && job.goals.contains(label.cell()) {
                    let path = if job.wants_path { self.path_to(label)? } else { Vec::new() };
                    return Ok(Progress::Done(Some(Found::new(label.cost.into(), path))));
                }
                if self.trail.len() == most_labels {
                    return Ok(Progress::Tired);
                }
                if self.trail.len().is_multiple_of(BATCH) {
                    self.meter.spend(BATCH)?;
                    // Each is in the trail, and has about one more in the ring.
                    self.meter.claim::<Label>(2 * BATCH)?;
                }
                reserve(self.trail, 1)?;
                let id = self.trail.len() as u32;
                self.trail.push(label);
                if TIMED { self.move_in_time(&label, id) } else { self.move_or_turn(&label, id, leads) }?;
            }
        }
        Ok(Progress::TooLarge)
    }

    /// Turns are left to the cell's cheapest label.
    #[inline(always)]
    fn move_or_turn(&mut self, label: &Label, id: u32, leads: bool) -> Result<(), Error> {
        if !leads {
            return self.go(label, id, Direction::ALL[usize::from(label.tag % 4)], 0);
        }
        let turn = if label.tag == NO_HEADING { 0 } else { self.tags.price };
        // Spelled out, so that each direction's offsets are constants.
        self.go(label, id, Direction::North, turn)?;
        self.go(label, id, Direction::East, turn)?;
        self.go(label, id, Direction::South, turn)?;
        self.go(label, id, Direction::West, turn)
    }

    #[inline(always)]
    fn go(&mut self, label: &Label, id: u32, direction: Direction, turn: u32) -> Result<(), Error> {
        let (next, tag) = (label.cell().step(direction), direction as u8);
        if !self.board.is_floor(next) {
            return Ok(());
        }
        let cost = label.cost + if label.tag == tag { 0 } else { turn } + self.cost(next);
        self.offer(Label::new(next, cost, id, tag))
    }

    #[inline(always)]
    fn move_in_time(&mut self, label: &Label, id: u32) -> Result<(), Error> {
        let (board, layers) = (self.board, self.board.layers());
        let (gate, mut lingers) = (layers.gate(label.cell()), false);
        for &direction in &Direction::ALL[..4] {
            let (next, mut waits) = (label.cell().step(direction), 0);
            if !board.is_floor(next) {
                continue;
            }
            if let Some(pattern) = layers.gate(next) {
                let Some(delay) = pattern.delay(label.tag.into()) else { continue };
                if gate.is_some() || is_gate_before_timed_cell(board, next) {
                    lingers = true;
                    if delay > 0 {
                        continue;
                    }
                }
                waits = delay as u8;
            }
            let cost = label.cost + u32::from(waits) * self.tags.price + self.cost(next);
            self.offer(Label::new(next, cost, id, self.tags.later(label.tag, waits + 1)))?;
        }
        if lingers && gate.is_none_or(|gate| gate.is_open(label.tag.into())) {
            let (cost, tag) = (label.cost + self.tags.price, self.tags.later(label.tag, 1));
            self.offer(Label { cost, tag, parent: id, is_wait: true, ..*label })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, label: Label) -> Result<(), Error> {
        let (cell, record) = (label.cell(), self.records.entry(label.cell(), 0, self.meter)?);
        if label.cost < record.cost {
            (record.cost, record.tag) = (label.cost, label.tag);
        } else if self.tags.beats::<TIMED>(record, &label) || TIMED && record.has_settled(&label) {
            return Ok(());
        }
        let bound = (label.cost as usize).wrapping_add(self.guide.at(cell, 0) as i64 as usize);
        let bucket = &mut self.ring[bound & (self.ring.len() - 1)];
        reserve(bucket, 1)?;
        bucket.push(label);
        self.queued += 1;
        Ok(())
    }

    #[inline(always)]
    fn cost(&self, cell: Cell) -> u32 {
        self.board.layers().cost(cell) as i32 as u32
    }

    fn path_to(&self, mut label: Label) -> Result<Vec<Cell>, Error> {
        let mut path = vec![label.cell()];
        while let Some(&parent) = self.trail.get(label.parent as usize) {
            let waits = if TIMED { self.tags.later(label.tag, self.tags.period - 1 - parent.tag) } else { 0 };
            reserve(&mut path, usize::from(waits) + 1)?;
            path.extend(repeat_n(parent.cell(), usize::from(waits) + 1));
            label = parent;
        }
        path.reverse();
        Ok(path)
    }
}
