//! The peer: Dijkstra's algorithm over every state, with a binary heap, flat arrays and integer costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wallbreak::Cell;

use crate::level::{Level, PERIOD, Task};

/// Keeps its arrays between questions.
#[derive(Default)]
pub struct Textbook {
    costs: Vec<u32>,
    parents: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Textbook {
    /// The costs of the routes that the task asks for, rising, and the path of the cheapest.
    pub fn solve(&mut self, level: &Level, task: Task, start: Cell, goal: Cell) -> (Vec<u32>, Vec<Cell>) {
        let ends = (level.index(start), level.index(goal));
        let around = |cell: usize| [cell - level.stride, cell + 1, cell + level.stride, cell - 1];
        match task {
            Task::Budget(most) | Task::Tradeoff(most) => {
                let wants_all = matches!(task, Task::Tradeoff(_));
                self.search(level, most + 1, 0..1, ends, wants_all, |cell, breaks| {
                    around(cell).map(|next| {
                        let breaks = breaks + usize::from(level.walls[next]);
                        (level.costs[next] > 0 && breaks <= most).then(|| (next, breaks, level.cost(next)))
                    })
                })
            }
            Task::Gates => self.search(level, PERIOD, 0..1, ends, false, |cell, tick| {
                let [north, east, south, west] = around(cell);
                [north, east, south, west, cell].map(|next| {
                    let cost = if next == cell { 1 } else { level.cost(next) };
                    (level.open_ticks[next] >> tick & 1 != 0).then_some((next, (tick + 1) % PERIOD, cost))
                })
            }),
            Task::Turns(turn_cost) => self.search(level, 4, 0..4, ends, false, |cell, heading| {
                [0, 1, 2, 3].map(|way| {
                    let (next, turn) = (around(cell)[way], if way == heading { 0 } else { turn_cost });
                    (level.open_ticks[next] != 0).then(|| (next, way, level.cost(next) + turn))
                })
            }),
        }
    }

    /// A state is a cell and one of `layers` values. It stops at the goal: with `wants_all`, in layer 0.
    fn search<const N: usize>(
        &mut self,
        level: &Level,
        layers: usize,
        first_layers: std::ops::Range<usize>,
        (start, goal): (usize, usize),
        wants_all: bool,
        moves: impl Fn(usize, usize) -> [Option<(usize, usize, u32)>; N],
    ) -> (Vec<u32>, Vec<Cell>) {
        let Self { costs, parents, heap } = self;
        costs.clear();
        costs.resize(level.costs.len() * layers, u32::MAX);
        parents.resize(costs.len(), 0);
        heap.clear();
        for state in first_layers.map(|layer| start * layers + layer) {
            (costs[state], parents[state]) = (0, state as u32);
            heap.push(Reverse(state as u64));
        }
        let mut ends: Vec<usize> = Vec::new();
        while let Some(Reverse(entry)) = heap.pop() {
            let (cost, state) = ((entry >> 32) as u32, entry as u32);
            if cost > costs[state as usize] {
                continue;
            }
            let (cell, layer) = ((state / layers as u32) as usize, (state % layers as u32) as usize);
            if cell == goal {
                if ends.last().is_none_or(|&last| layer < last % layers) {
                    ends.push(state as usize);
                }
                if !wants_all || layer == 0 {
                    break;
                }
            }
            for (cell, layer, step) in moves(cell, layer).into_iter().flatten() {
                let next = cell * layers + layer;
                if cost + step < costs[next] {
                    (costs[next], parents[next]) = (cost + step, state);
                    heap.push(Reverse(u64::from(cost + step) << 32 | next as u64));
                }
            }
        }
        let parent = |&state: &usize| Some(parents[state] as usize).filter(|&parent| parent != state);
        let states = std::iter::successors(ends.first().copied(), parent);
        let mut path: Vec<_> = states.map(|state| level.cell(state / layers)).collect();
        path.reverse();
        (ends.iter().map(|&end| costs[end]).collect(), path)
    }
}
