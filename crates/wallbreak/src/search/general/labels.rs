//! The labels of the general search: which are kept, and which comes next.
//!
//! Labels leave the queue best first, and one is dropped only when a kept label dominates it: can do all that it
//! can, at no more cost and with no more breaks.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use super::clusters::Clusters;
use super::expand::never_turns_back;
use super::label::{Keep, Label, Leader, NO_WAY, Place};
use super::lagrangian::{Lagrangian, Outcome};
use super::pareto::ParetoSets;
use super::settled::{SHORT_PERIOD, Settled};
use super::states::States;
use super::touring::Touring;
use super::waiting::FirstWait;
use crate::board::Board;
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, push};
use crate::search::RouteJob;
use crate::search::bucket_queue::{ExactQueue, RING};
use crate::search::paged::Paged;
use crate::state::{Automaton, State};
use crate::work::{Halt, Meter, Workspace};

#[derive(Default)]
pub(super) struct Buffers {
    /// For a route, the place and origin of each settled label.
    pub trail: Vec<(Place, u32)>,
    queue: ExactQueue<Label>,
    postponed: BTreeMap<u64, Vec<Label>>,
    leaders: Paged<Leader>,
    /// The states whose one label has left the queue, unless the search keeps Pareto sets.
    settled: Paged<u64>,
    sets: ParetoSets,
    earlier: Settled,
    /// For a hub of links and a state, the cost, breaks and cell of the last label that took all of them.
    pub crossed: HashMap<(usize, u32), (f64, u64, Cell)>,
}

/// `BARE` compiles it for the commonest shape of label, which [remembers only the tick](super::route).
pub(super) struct Labels<'a, const BARE: bool> {
    pub board: &'a Board<'a>,
    pub work: &'a mut Workspace,
    pub states: States,
    pub clusters: Clusters,
    pub keep: Keep,
    /// Whether to step back is no better than to have waited.
    pub no_u_turns: bool,
    pub buffers: Buffers,
    /// Whether labels are compared with more than their cell's leader.
    has_many_ticks: bool,
    /// Empty for a field.
    pub heuristic: Lagrangian,
    first_wait: Option<FirstWait>,
    touring: Option<Touring>,
    /// The most breaks that are still of use.
    budget: u64,
    /// In a search for the fewest breaks, those of the labels in the queue. Labels with more are postponed.
    level: u64,
}

impl<const BARE: bool> Drop for Labels<'_, BARE> {
    fn drop(&mut self) {
        self.heuristic.release(self.work);
        *self.work.scratch.get() = Some(mem::take(&mut self.buffers));
    }
}

impl<'a, const BARE: bool> Labels<'a, BARE> {
    pub fn new(
        board: &'a Board,
        work: &'a mut Workspace,
        heuristic: Lagrangian,
        backward: bool,
    ) -> Result<Self, Error> {
        let (automaton, keep, map) = (Automaton::new(board)?, Keep::for_board(board), board.layers());
        let mut buffers = work.scratch.get::<Option<Buffers>>().take().unwrap_or_default();
        buffers.queue.reset((RING / 8) as f64 / (board.usual_move() + board.rules.turn_cost));
        buffers.trail.clear();
        buffers.postponed.clear();
        buffers.crossed.clear();
        buffers.leaders.reset(map, 1, &mut work.meter)?;
        match keep {
            Keep::ParetoSet => buffers.sets.reset(map, automaton.count(), &mut work.meter)?,
            _ => buffers.settled.reset(map, automaton.count().div_ceil(64), &mut work.meter)?,
        }
        let has_many_ticks = automaton.period > SHORT_PERIOD && !backward;
        if has_many_ticks {
            buffers.earlier.reset(map, &mut work.meter)?;
        }
        let (states, clusters) = (States::new(automaton, board.headings(), backward), Clusters::default());
        let (budget, level) = (board.budget, if keep == Keep::FewestBreaks { 0 } else { u64::MAX });
        let no_u_turns = !backward && never_turns_back(board);
        Ok(Self {
            board,
            work,
            states,
            clusters,
            keep,
            no_u_turns,
            buffers,
            has_many_ticks,
            heuristic,
            first_wait: None,
            touring: None,
            budget,
            level,
        })
    }

    /// Offers a label that sets out from a cell.
    #[inline(never)]
    pub fn start(&mut self, (cell, cost): (Cell, f64), state: State, origin: u32) -> Result<(), Error> {
        let place = Place::new(cell, self.states.number(state, &mut self.work.meter)?);
        self.offer(Label { cost, place, origin, way: NO_WAY, ..Label::default() })
    }

    /// Queues a label, unless it is dominated or past a limit.
    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn offer(&mut self, mut label: Label) -> Result<(), Error> {
        let (board, states, buffers, cell) =
            (self.board, &self.states, &mut self.buffers, label.place.cell());
        // A sum that overflows stays finite, so that it ends as an error and not as "no route".
        label.cost = if label.cost < f64::MAX { label.cost } else { f64::MAX };
        let (keep, meter) = (if BARE { Keep::Cheapest } else { self.keep }, &mut self.work.meter);
        let leader = buffers.leaders.entry(cell, 0, meter)?;
        if label.breaks > self.budget || leader.dominates::<BARE>(&label, keep, states) {
            return Ok(());
        }
        label.bound = label.cost + self.heuristic.at(cell, if BARE { 0 } else { self.budget - label.breaks });
        if !sharpen(&mut label, (&self.first_wait, &mut self.touring), states, meter)? {
            return Ok(());
        }
        if label.cost > board.max_cost || label.bound * (1.0 - 1e-9) > board.max_cost {
            return Ok(());
        }
        if keep == Keep::ParetoSet {
            if self.has_many_ticks && buffers.earlier.dominates(&label, keep, states, meter)? {
                return Ok(());
            }
            let Some(entry) = buffers.sets.insert(&label, meter)? else { return Ok(()) };
            label.entry = entry;
        }
        if keep
            .prefers((label.cost, label.breaks), (leader.cost, if BARE { 0 } else { leader.breaks.into() }))
            && let Ok(breaks) = label.breaks.try_into()
        {
            // Backward, each cell's answer is read at one tick, so no other tick can stand in for it.
            let may_wait = !states.backward && board.topology().gate(cell).is_none();
            *leader = Leader { cost: label.cost, state: label.place.state, breaks, may_wait };
        }
        if label.breaks > self.level { self.postpone(label) } else { buffers.queue.push(label, meter) }
    }

    #[inline(never)]
    fn postpone(&mut self, label: Label) -> Result<(), Error> {
        self.work.meter.claim::<Label>(1)?;
        let level = self.buffers.postponed.entry(label.breaks).or_default();
        push(level, label)
    }

    /// Settles the best label that is still of use, and gives it with its cell's leader.
    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn next(&mut self) -> Result<Option<(Label, Leader)>, Halt> {
        loop {
            let Some(label) = self.buffers.queue.pop() else {
                let Some((level, labels)) = self.buffers.postponed.pop_first() else { return Ok(None) };
                self.work.meter.release::<Label>(labels.len());
                self.level = level;
                self.requeue(labels)?;
                continue;
            };
            let (Buffers { queue, leaders, settled, sets, earlier, .. }, meter) =
                (&mut self.buffers, &mut self.work.meter);
            if let [.., soon, _] = queue.upcoming() {
                leaders.prefetch(soon.place.cell());
                self.board.layers().prefetch(soon.place.cell());
                self.heuristic.prefetch(soon.place.cell());
            }
            meter.spend(1)?;
            let (cell, state) = (label.place.cell(), label.place.state);
            let leader = leaders.entry(cell, 0, meter)?;
            let is_of_use = if !BARE && self.keep == Keep::ParetoSet {
                // Its entry may have turned away the leader's own wait, so the leader cannot stand in for it.
                sets.settle(
                    label.entry,
                    !self.heuristic.steers() && self.first_wait.is_none() && self.touring.is_none(),
                ) && label.breaks <= self.budget
            } else {
                let mut is_kept =
                    leader.is(&label) | !leader.dominates::<BARE>(&label, self.keep, &self.states);
                if self.has_many_ticks && is_kept {
                    is_kept = !earlier.dominates(&label, self.keep, &self.states, meter)?;
                }
                let (word, bit) = settled.bit(cell, state, meter)?;
                let new = bit & !*word & u64::from(is_kept).wrapping_neg();
                *word |= new;
                new != 0
            };
            if is_of_use {
                if self.has_many_ticks && label.waited == 0 && self.board.topology().gate(cell).is_none() {
                    earlier.add(&label, meter)?;
                }
                return Ok(Some((label, *leader)));
            }
        }
    }

    /// Drops all labels with more breaks than this.
    pub fn lower_budget(&mut self, budget: u64) -> Result<(), Error> {
        self.budget = budget;
        if self.heuristic.fit(budget, self.work) { self.reorder() } else { Ok(()) }
    }

    /// Tries for a better heuristic, and says whether there may still be a route.
    #[cold]
    pub fn steer(&mut self, job: &RouteJob) -> Result<bool, Halt> {
        let outcome = self.heuristic.improve(job, self.budget, self.work)?;
        if outcome == Outcome::Better {
            self.reorder()?;
        }
        Ok(outcome != Outcome::Hopeless)
    }

    /// Has the heuristic count the wait at the first gate, if there is one to count.
    #[cold]
    pub fn expect_wait(&mut self, job: &RouteJob) -> Result<(), Halt> {
        self.first_wait = FirstWait::new(job, self.work)?;
        if self.first_wait.is_some() {
            self.reorder()?;
        }
        Ok(())
    }

    /// Has the heuristic count the stops that are left.
    #[cold]
    pub fn expect_stops(&mut self, job: &RouteJob) -> Result<(), Halt> {
        self.touring = Touring::new(job, self.work)?;
        Ok(self.reorder()?)
    }

    /// Whether a route may end with a label.
    #[inline(always)]
    pub fn may_end(&self, label: &Label) -> bool {
        BARE || self.states.automaton.end(self.states.get(label.place.state)).is_ok()
    }

    fn reorder(&mut self) -> Result<(), Error> {
        collected(self.buffers.queue.items().copied()).and_then(|labels| self.requeue(labels))
    }

    /// Fills the queue anew with those of some labels that are within the budget, by the present heuristic.
    #[cold]
    fn requeue(&mut self, mut labels: Vec<Label>) -> Result<(), Error> {
        labels.retain(|label| label.breaks <= self.budget);
        let mut kept = 0;
        for at in 0..labels.len() {
            let mut label = labels[at];
            label.bound = label.cost + self.heuristic.at(label.place.cell(), self.budget - label.breaks);
            if sharpen(&mut label, (&self.first_wait, &mut self.touring), &self.states, &mut self.work.meter)?
            {
                (labels[kept], kept) = (label, kept + 1);
            }
        }
        labels.truncate(kept);
        self.buffers.queue.restart(labels.iter().map(|label| label.bound).fold(f64::MAX, f64::min));
        labels.into_iter().try_for_each(|label| self.buffers.queue.push(label, &mut self.work.meter))
    }
}

/// Raises a label's bound by those that depend on its state, and says whether it may still lead to a goal.
#[inline(always)]
fn sharpen(
    label: &mut Label,
    (first_wait, touring): (&Option<FirstWait>, &mut Option<Touring>),
    states: &States,
    meter: &mut Meter,
) -> Result<bool, Error> {
    if first_wait.is_none() && touring.is_none() {
        return Ok(true);
    }
    let (cell, state) = (label.place.cell(), states.get(label.place.state));
    let toured = touring.as_mut().map_or(Ok(0.0), |touring| touring.at(cell, state.progress(), meter))?;
    let to_go = first_wait.as_ref().map_or(0.0, |wait| wait.at(cell, state.phase)).max(toured);
    label.bound = label.bound.max(label.cost + to_go);
    Ok(to_go.is_finite())
}
