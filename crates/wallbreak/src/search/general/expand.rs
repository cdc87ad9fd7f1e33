//! The labels that are one move or wait away from a settled one.

use super::label::{Label, Leader, NO_WAY, Place};
use super::labels::Labels;
use crate::board::Feature::*;
use crate::board::{Board, Features, Move, Topology};
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::{extend, refused};

impl<const BARE: bool> Labels<'_, BARE> {
    /// Offers the labels that follow one.
    ///
    /// A wait costs the same everywhere, so it can be put off until a shut cell is in the way; and then the
    /// first open tick is the best, since one can wait again further on. The exception is a gate, which may
    /// shut on a unit that waits in it for the next cell. Only there is each open tick tried, for one round
    /// of its [cluster](super::clusters).
    #[inline(always)]
    pub fn expand(&mut self, label: &Label, leader: &Leader) -> Result<(), Error> {
        let (topology, cell, phase) = (self.board.topology(), label.place.cell(), self.phase(label));
        let gate = topology.gate(cell);
        // The shortest wait that is worth trying.
        let mut pause = u64::MAX;
        let back = label.way ^ 2;
        let is_needless = self.no_u_turns & (back < 8) & (label.waited == 0)
            && topology.gate(cell.step(Direction::ALL[back as usize])).is_none();
        for step in topology.moves_from(cell).without(u64::from(is_needless) << (back % 8)) {
            self.try_move(label, leader, &step, gate.is_some(), &mut pause)?;
        }
        if topology.is_linked(cell) {
            for link in self.links(label)? {
                self.try_link(label, leader, &link, &mut pause)?;
            }
        }
        if pause < u64::MAX && gate.is_none_or(|gate| gate.is_open(phase)) {
            self.offer_wait(label, pause)?;
        }
        Ok(())
    }

    /// Offers a move at its first open tick, or has the label `pause` for a later one.
    #[cfg_attr(feature = "all-searches", inline(always))]
    fn try_move(
        &mut self,
        label: &Label,
        leader: &Leader,
        step: &Move,
        is_on_gate: bool,
        pause: &mut u64,
    ) -> Result<(), Error> {
        let (topology, mut waits) = (self.board.topology(), 0);
        if self.board.is_timed()
            && let Some(schedule) = topology.schedule(step)
        {
            let phase = self.phase(label);
            let Some(delay) = schedule.delay(phase) else { return Ok(()) };
            if is_on_gate || is_gate_before_timed_move(topology, step.to) {
                if self.may_linger(label, if is_on_gate { step.from } else { step.to })? {
                    let next_open = schedule.delay(phase + 1).filter(|_| !is_on_gate);
                    *pause = (*pause).min(1 + next_open.unwrap_or(0));
                }
                if delay > 0 {
                    return Ok(());
                }
            }
            waits = delay;
        }
        self.offer_move(label, leader, waits, step)
    }

    #[inline(never)]
    fn try_link(
        &mut self,
        label: &Label,
        leader: &Leader,
        link: &Move,
        pause: &mut u64,
    ) -> Result<(), Error> {
        let topology = self.board.topology();
        match self.states.backward {
            false => self.try_move(label, leader, link, topology.gate(link.from).is_some(), pause),
            true if topology.schedule(link).is_some_and(|gate| !gate.is_open(self.phase_before(label))) => {
                Ok(())
            }
            true => self.offer_move(label, leader, 0, link),
        }
    }

    /// The links by which the search goes on from a label. If one as good has been through a hub from another portal,
    /// only the link to that portal is new.
    #[inline(never)]
    fn links(&mut self, label: &Label) -> Result<Vec<Move>, Error> {
        let (topology, cell, backward, mut links) =
            (self.board.topology(), label.place.cell(), self.states.backward, Vec::new());
        // Under a footprint, a portal may lie on a gate, and then each label has waits of its own to try.
        let is_timeless = !self.board.is_timed() || self.board.rules.footprint.is_none();
        for hub in topology.hubs(cell, backward) {
            let (crossed, key) = (&mut self.buffers.crossed, (hub, label.place.state));
            match crossed.get(&key) {
                Some(&(cost, breaks, portal))
                    if cost <= label.cost && breaks <= label.breaks && is_timeless =>
                {
                    let link =
                        if backward { topology.link(portal, cell) } else { topology.link(cell, portal) };
                    extend(&mut links, link.filter(|_| backward || topology.may_land(portal)))?;
                }
                _ => {
                    self.work.meter.claim::<[Cell; 4]>(1)?;
                    crossed.try_reserve(1).map_err(|_| refused::<[Cell; 4]>(crossed.len()))?;
                    crossed.insert(key, (label.cost, label.breaks, cell));
                    extend(&mut links, topology.through(hub, cell, backward))?;
                }
            }
        }
        Ok(links)
    }

    /// Offers the labels that come one move or wait before this one.
    #[inline(always)]
    pub fn expand_backward(&mut self, label: &Label, leader: &Leader) -> Result<(), Error> {
        let (topology, cell, period) =
            (self.board.topology(), label.place.cell(), self.states.automaton.period);
        let phase = self.phase_before(label);
        for step in topology.moves_into(cell) {
            if topology.schedule(&step).is_none_or(|schedule| schedule.is_open(phase)) {
                self.offer_move(label, leader, 0, &step)?;
            }
        }
        if topology.is_linked(cell) {
            for link in self.links(label)? {
                self.try_link(label, leader, &link, &mut 0)?;
            }
        }
        if period > 1 && topology.gate(cell).is_none_or(|gate| gate.is_open(phase)) {
            self.offer_wait(label, 1)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn phase(&self, label: &Label) -> u64 {
        self.states.get(label.place.state).phase
    }

    #[inline(always)]
    fn phase_before(&self, label: &Label) -> u64 {
        self.phase(label).checked_sub(1).unwrap_or(self.states.automaton.period - 1)
    }

    /// Offers the label that some waits and then a move lead to.
    #[cfg_attr(feature = "all-searches", inline(always))]
    fn offer_move(&mut self, last: &Label, leader: &Leader, waits: u64, step: &Move) -> Result<(), Error> {
        let (states, meter, way) =
            (&mut self.states, &mut self.work.meter, self.board.topology().heading(step));
        let (mut waited, mut cost) = (last.place.state, step.cost);
        if waits > 0 {
            (waited, cost) =
                (states.after_wait(waited, waits, meter)?, waits as f64 * states.automaton.wait_cost + cost);
        }
        let Some((mut state, extra)) = states.after_move(waited, way, meter)? else { return Ok(()) };
        // Unless ticks matter, a move is left to the cell's leader if that comes out of it no worse.
        if !BARE
            && states.automaton.period == 1
            && leader.state != last.place.state
            && let Some((led, added)) = states.after_move(leader.state, way, meter)?
            && let led_cost =
                leader.cost + added + states.automaton.handicap(states.get(led), states.get(state))
            && self
                .keep
                .dominates((led_cost, leader.breaks.into()), ((last.cost + extra).min(f64::MAX), last.breaks))
        {
            return Ok(());
        }
        if !BARE && states.automaton.minds_cells {
            let Some(entered) = states.enter(state, step.to, meter)? else { return Ok(()) };
            state = entered;
        }
        let cost = last.cost + if BARE { cost } else { cost + extra };
        let place = Place::new(step.far_end(!BARE && states.backward), state);
        let breaks = if BARE { 0 } else { last.breaks.saturating_add(step.breaks.into()) };
        let by_link = || NO_WAY + 1 + self.board.layers().index(last.place.cell()) as u32;
        let way = step.way.map_or_else(by_link, |way| way as u32);
        self.offer(Label { cost, breaks, place, waited: 0, way, ..*last })
    }

    #[inline(never)]
    fn offer_wait(&mut self, last: &Label, ticks: u64) -> Result<(), Error> {
        let mut label = *last;
        label.place.state = self.states.after_wait(last.place.state, ticks, &mut self.work.meter)?;
        label.cost += ticks as f64 * self.states.automaton.wait_cost;
        self.offer(Label { waited: last.waited.saturating_add(ticks as u32), ..label })
    }

    /// Short waits are allowed unasked, which spares most searches from tracing clusters.
    fn may_linger(&mut self, label: &Label, gate: Cell) -> Result<bool, Error> {
        Ok(label.waited < 8 || u64::from(label.waited) < self.clusters.period(self.board, gate)?)
    }
}

/// Whether a step back to the last cell, unless that is a gate, is no better than to have stayed there.
pub(super) fn never_turns_back(board: &Board) -> bool {
    const SUPPORTS: Features = Features::WEIGHTED
        .and(Features::FILTERS)
        .and(Features::COUNTED)
        .and(Features::TERRAIN)
        .with(&[Hexagons, BreakWhen, Gates, TurnCost]);
    let [down, across, _] = board.topology().least_rates();
    SUPPORTS.covers(board.features) && (!board.is_timed() || board.rules.wait_cost <= down.min(across))
}

fn is_gate_before_timed_move(topology: Topology, cell: Cell) -> bool {
    topology.gate(cell).is_some()
        && topology
            .moves_from(cell)
            .chain(topology.links(cell, false))
            .any(|step| topology.schedule(&step).is_some())
}
