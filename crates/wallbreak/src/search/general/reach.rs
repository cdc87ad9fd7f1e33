//! Which cells can be reached at all, whatever it costs.
//!
//! When patterns repeat together only after very many ticks, a search for something out of reach would try
//! them all. But with costs set aside, one may wait for any tick on any cell that is no gate. Ticks then
//! matter only inside a cluster of gates that touch, and only within that cluster's own period.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::clusters::Clusters;
use crate::board::Board;
use crate::cell::Cell;
use crate::work::{Halt, Meter};

/// Up to this period, a search may as well try every tick.
const SHORT_PERIOD: u64 = 8;

/// Works out what can be reached once a search has gone on for long, and never with much more work than it.
pub(super) struct Reach<'a> {
    board: &'a Board<'a>,
    starts: &'a [Cell],
    tick: u64,
    labels: u64,
    next_try: u64,
}

impl<'a> Reach<'a> {
    pub fn new(board: &'a Board, starts: &'a [Cell], tick: u64, period: u64) -> Self {
        let next_try = if period > SHORT_PERIOD { 2 * board.layers().cells() as u64 } else { u64::MAX };
        Self { board, starts, tick, labels: 0, next_try }
    }

    /// Counts a label. At most once, gives the fewest breaks that reach each cell, by layer index, with
    /// `u64::MAX` where none do.
    #[inline(always)]
    pub fn after_label(&mut self, meter: &mut Meter) -> Result<Option<Vec<u64>>, Halt> {
        self.labels += 1;
        if self.labels < self.next_try {
            return Ok(None);
        }
        let claimed = meter.claimed();
        let fewest = fewest_breaks(self.board, self.starts, self.tick, 4 * self.labels, meter)?;
        meter.release_to(claimed);
        self.next_try = if fewest.is_some() { u64::MAX } else { 2 * self.labels };
        Ok(fewest)
    }
}

/// Gives up after `allowance` moves.
fn fewest_breaks(
    board: &Board,
    starts: &[Cell],
    tick: u64,
    mut allowance: u64,
    meter: &mut Meter,
) -> Result<Option<Vec<u64>>, Halt> {
    let layers = board.layers();
    let mut fewest = Vec::new();
    meter.fill(&mut fewest, layers.cells(), u64::MAX)?;
    let (mut clusters, mut seen_gates) = (Clusters::default(), HashSet::new());
    let mut heap: BinaryHeap<_> = starts.iter().map(|&start| Reverse((0, start, tick))).collect();
    while let Some(Reverse((breaks, cell, tick))) = heap.pop() {
        meter.spend(1)?;
        let (gate, known) = (layers.gate(cell), &mut fewest[layers.index(cell)]);
        let tick = tick % gate.map_or(1, |_| clusters.period(board, cell));
        let is_new = if gate.is_some() { seen_gates.insert((cell, tick)) } else { *known == u64::MAX };
        if !is_new {
            continue;
        }
        *known = breaks.min(*known);
        if gate.is_some_and(|gate| gate.is_open(tick)) {
            heap.push(Reverse((breaks, cell, tick + 1)));
        }
        for step in board.rules.directions().iter().filter_map(|&direction| board.step(cell, direction)) {
            let Some(breaks) = breaks.checked_add(step.breaks.into()).filter(|&sum| sum <= board.budget)
            else {
                continue;
            };
            let delay = |tick| board.schedule(step.to).map_or(Some(0), |schedule| schedule.delay(tick));
            // The ticks at which the move is worth trying.
            let (mut tick, end) = match (gate, layers.gate(step.to)) {
                (Some(_), _) => (tick, tick + 1),
                (None, Some(_)) => (0, clusters.period(board, step.to)),
                (None, None) => (0, delay(0).map_or(0, |first| first + 1)),
            };
            while let Some(open) = delay(tick).map(|delay| tick + delay).filter(|&open| open < end) {
                let Some(left) = allowance.checked_sub(1) else { return Ok(None) };
                (allowance, tick) = (left, open + 1);
                heap.push(Reverse((breaks, step.to, tick)));
            }
        }
    }
    Ok(Some(fewest))
}
