//! The label-setting loop of the general search.
//!
//! A state is a cell, a tick within the patterns' period, and a heading. A label is one way to reach a state,
//! with its cost and breaks. Labels leave the queue best first, and one is dropped only when a kept label can
//! do all that it can, at no more cost and with no more breaks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::estimate::Estimate;
use super::paged::Paged;
use crate::board::Board;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::work::{Halt, Meter, Workspace, reserve};

/// The `parent` of a label that has none.
pub(super) const ROOT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub cost: f64,
    pub breaks: u64,
    /// The tick of the next move or wait, within the period.
    pub phase: u64,
    row: u32,
    col: u32,
    pub parent: u32,
    /// The direction of the last move, or of the next one when searching backward.
    pub heading: Option<Direction>,
}

impl Label {
    pub fn root(cell: Cell, phase: u64, heading: Option<Direction>) -> Self {
        Self {
            cost: 0.0,
            breaks: 0,
            phase,
            row: cell.row as u32,
            col: cell.col as u32,
            parent: ROOT,
            heading,
        }
    }

    #[inline(always)]
    pub fn cell(&self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }
}

/// Which labels a search needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// The cheapest at each state.
    Cheapest,
    /// The one with the fewest breaks at each state.
    FewestBreaks,
    /// At each state, all that no other beats on both cost and breaks.
    Unbeaten,
}

impl Keep {
    pub fn for_board(board: &Board) -> Self {
        let rules = board.rules;
        match board.budget {
            0 => Self::Cheapest,
            _ if rules.tradeoff || rules.fewest_breaks && board.max_cost.is_finite() => Self::Unbeaten,
            _ if rules.fewest_breaks => Self::FewestBreaks,
            u64::MAX => Self::Cheapest,
            _ => Self::Unbeaten,
        }
    }

    /// Sorts better labels first. Costs are never negative, so their bits sort as they do.
    #[inline(always)]
    fn key(self, cost: f64, breaks: u64) -> (u64, u64) {
        if self == Self::FewestBreaks { (breaks, cost.to_bits()) } else { (cost.to_bits(), breaks) }
    }
}

#[derive(Clone, Copy)]
struct State {
    /// The cost and breaks of the best label so far.
    cost: f64,
    breaks: u64,
    /// A label must have fewer breaks than this, since cheaper ones have left the queue.
    bar: u64,
}

impl Default for State {
    fn default() -> Self {
        Self { cost: f64::INFINITY, breaks: u64::MAX, bar: u64::MAX }
    }
}

#[derive(Default)]
struct Buffers {
    labels: Vec<Label>,
    /// Of equal keys the newest label comes first, which on open ground heads straight for the goal.
    queue: BinaryHeap<(Reverse<(u64, u64)>, u32)>,
    states: Paged<State>,
    /// For each cell, one more than the number of its cheapest label, or 0.
    leaders: Paged<u32>,
}

pub(super) struct Labels<'a> {
    board: &'a Board<'a>,
    buffers: &'a mut Buffers,
    meter: &'a mut Meter,
    estimate: Estimate,
    keep: Keep,
    pub period: u64,
    /// 9 under a turn cost, for the directions and for none; otherwise 1.
    headings: u64,
    /// Whether labels are compared with their cell's cheapest one, across ticks and headings.
    follows_leaders: bool,
    /// The most breaks that are still of use.
    pub budget: u64,
}

impl<'a> Labels<'a> {
    pub fn new(
        board: &'a Board,
        work: &'a mut Workspace,
        estimate: Estimate,
        backward: bool,
    ) -> Result<Self, Error> {
        let (buffers, meter) = (work.scratch.get::<Buffers>(), &mut work.meter);
        let period = board.period()?;
        let headings = if board.rules.turn_cost > 0.0 { 9 } else { 1 };
        let layers = period.checked_mul(headings).ok_or(Error::PeriodTooLong)?;
        // Backward, each cell's answer is read at one tick, so no other tick can stand in for it.
        let follows_leaders = layers > 1 && !(backward && period > 1);
        buffers.labels.clear();
        buffers.queue.clear();
        buffers.states.reset(board.layers(), layers, meter)?;
        buffers.leaders.reset(board.layers(), follows_leaders.into(), meter)?;
        let (keep, budget) = (Keep::for_board(board), board.budget);
        Ok(Self { board, buffers, meter, estimate, keep, period, headings, follows_leaders, budget })
    }

    pub fn get(&self, id: u32) -> &Label {
        &self.buffers.labels[id as usize]
    }

    /// The ticks that pass from one label to a later one, within the period.
    #[inline(always)]
    pub fn ticks_between(&self, earlier: u64, later: u64) -> u64 {
        if later >= earlier { later - earlier } else { later + self.period - earlier }
    }

    /// Takes the best label that is still of use off the queue.
    pub fn next(&mut self) -> Result<Option<(u32, Label)>, Halt> {
        while let Some((_, id)) = self.buffers.queue.pop() {
            self.meter.spend(1)?;
            let label = *self.get(id);
            let state = self.buffers.states.entry(label.cell(), self.layer(&label), self.meter)?;
            if label.breaks < state.bar && label.breaks <= self.budget {
                state.bar = if self.keep == Keep::Unbeaten { label.breaks } else { 0 };
                return Ok(Some((id, label)));
            }
        }
        Ok(None)
    }

    /// Offers the labels that follow one.
    ///
    /// A wait costs the same everywhere, so it can be put off until a shut cell is in the way; and then the
    /// first open tick is the best, since one can wait again further on. The exception is a gate, which may
    /// shut on a unit that waits in it for the next cell. Only there are waits tried tick by tick.
    pub fn expand(&mut self, id: u32, label: &Label) -> Result<(), Halt> {
        let (board, cell) = (self.board, label.cell());
        let (timed, gate) = (board.is_timed(), board.layers().gate(cell));
        let mut lingers = false;
        for &direction in board.rules.directions() {
            let Some(step) = board.step(cell, direction) else { continue };
            let mut waits = 0;
            if let Some(schedule) = timed.then(|| board.schedule(step.to)).flatten() {
                let Some(delay) = schedule.delay(label.phase) else { continue };
                if gate.is_some() || self.is_gate_before_timed_cell(step.to) {
                    lingers = true;
                    if delay > 0 {
                        continue;
                    }
                }
                waits = delay;
            }
            let cost =
                waits as f64 * board.rules.wait_cost + step.cost + board.turn(label.heading, direction);
            let next = Label {
                cost: label.cost + cost,
                breaks: label.breaks.saturating_add(step.breaks.into()),
                parent: id,
                ..Label::root(step.to, self.later(label.phase, waits + 1), Some(direction))
            };
            self.offer_move(next)?;
        }
        if lingers && gate.is_none_or(|gate| gate.is_open(label.phase)) {
            let (cost, phase) = (label.cost + board.rules.wait_cost, self.later(label.phase, 1));
            self.offer(Label { cost, phase, parent: id, ..*label })?;
        }
        Ok(())
    }

    /// Offers the labels that come one move or wait before this one.
    pub fn expand_backward(&mut self, id: u32, label: &Label) -> Result<(), Halt> {
        let (board, cell) = (self.board, label.cell());
        let phase = self.later(label.phase, self.period - 1);
        if board.schedule(cell).is_none_or(|schedule| schedule.is_open(phase)) {
            for &direction in board.rules.directions() {
                let Some((from, step)) = board.step_into(cell, direction) else { continue };
                self.offer_move(Label {
                    cost: label.cost + (step.cost + board.turn(label.heading, direction)),
                    breaks: label.breaks.saturating_add(step.breaks.into()),
                    parent: id,
                    ..Label::root(from, phase, Some(direction))
                })?;
            }
        }
        if self.period > 1 && board.layers().gate(cell).is_none_or(|gate| gate.is_open(phase)) {
            self.offer(Label { cost: label.cost + board.rules.wait_cost, phase, parent: id, ..*label })?;
        }
        Ok(())
    }

    /// Offers a label, unless its cell's cheapest one could become it by waiting and turning.
    #[inline(always)]
    fn offer_move(&mut self, label: Label) -> Result<(), Halt> {
        if !self.follows_leaders {
            return self.offer(label);
        }
        let (rules, cell) = (self.board.rules, label.cell());
        let mut leads = true;
        if let Some(leader) = self.buffers.leaders.entry(cell, 0, self.meter)?.checked_sub(1) {
            let leader = self.get(leader);
            let waits = self.ticks_between(leader.phase, label.phase);
            let turn = if leader.heading == label.heading { 0.0 } else { rules.turn_cost };
            if leader.breaks <= label.breaks
                && leader.cost + waits as f64 * rules.wait_cost + turn <= label.cost
                && (waits == 0 || self.board.layers().gate(cell).is_none())
            {
                return Ok(());
            }
            leads = label.cost < leader.cost;
        }
        let id = self.buffers.labels.len();
        self.offer(label)?;
        if leads && self.buffers.labels.len() > id {
            *self.buffers.leaders.entry(cell, 0, self.meter)? = id as u32 + 1;
        }
        Ok(())
    }

    /// Queues a label, unless it is past a limit or another at its state is as good.
    #[inline(always)]
    pub fn offer(&mut self, mut label: Label) -> Result<(), Halt> {
        if label.breaks > self.budget {
            return Ok(());
        }
        // A sum that overflows stays finite, so that it ends as an error and not as "no route".
        label.cost = label.cost.min(f64::MAX);
        let state = self.buffers.states.entry(label.cell(), self.layer(&label), self.meter)?;
        let is_best = self.keep.key(label.cost, label.breaks) < self.keep.key(state.cost, state.breaks);
        let is_unbeaten = self.keep == Keep::Unbeaten && label.breaks < state.breaks;
        if label.breaks >= state.bar || !(is_best || is_unbeaten) {
            return Ok(());
        }
        let bound = label.cost + self.estimate.at(label.cell());
        if bound > self.board.max_cost {
            return Ok(());
        }
        if is_best {
            (state.cost, state.breaks) = (label.cost, label.breaks);
        }
        let Buffers { labels, queue, .. } = self.buffers;
        let out_of_memory = || Error::OutOfMemory { bytes: size_of_val(&labels[..]) as u64 };
        let id = u32::try_from(labels.len()).ok().filter(|&id| id != ROOT).ok_or_else(out_of_memory)?;
        queue.try_reserve(1).map_err(|_| out_of_memory())?;
        self.meter.claim::<Label>(1)?;
        reserve(labels, 1)?;
        labels.push(label);
        queue.push((Reverse(self.keep.key(bound, label.breaks)), id));
        Ok(())
    }

    #[inline(always)]
    fn later(&self, phase: u64, ticks: u64) -> u64 {
        let phase = phase + ticks;
        if phase >= self.period { phase - self.period } else { phase }
    }

    #[inline(always)]
    fn layer(&self, label: &Label) -> u64 {
        let heading = label.heading.filter(|_| self.headings > 1).map_or(0, |heading| heading as u64 + 1);
        label.phase * self.headings + heading
    }

    fn is_gate_before_timed_cell(&self, cell: Cell) -> bool {
        let board = self.board;
        let is_timed = |next: Cell| board.can_enter(next) && board.schedule(next).is_some();
        board.layers().gate(cell).is_some()
            && board.rules.directions().iter().any(|&direction| is_timed(cell.step(direction)))
    }
}
