//! How each cell of a field is joined to its source.

use std::collections::VecDeque;

use super::values::Values;
use crate::board::Board;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::work::Meter;

const UNLINKED: u32 = u32::MAX;

/// For each cell, by layer index: its nearest source, and the direction of the next cell on the way there.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    sources: Vec<u32>,
    steps: Vec<Option<Direction>>,
}

impl Links {
    pub fn new(cells: usize, meter: &mut Meter) -> Result<Self, Error> {
        let mut links = Self { sources: Vec::new(), steps: Vec::new() };
        meter.fill(&mut links.sources, cells, UNLINKED)?;
        meter.fill(&mut links.steps, cells, None)?;
        Ok(links)
    }

    /// Recovers the links from the costs, by walking out from the sources along moves that cost just the
    /// difference between their cells. Each cell is linked once, so free cells cannot make a cycle.
    pub fn trace(board: &Board, values: &Values, sources: &[Cell], toward: bool) -> Result<Self, Error> {
        let layers = board.layers();
        let mut links = Self::new(layers.cells(), &mut Meter::default())?;
        let mut queue: VecDeque<_> = sources.iter().copied().filter(|&cell| board.can_enter(cell)).collect();
        for at in queue.iter().map(|&cell| layers.index(cell)) {
            links.set(at, at as u32, None);
        }
        // Most moves can be ruled out by their least cost, without pricing them. A mean may round a tiny one.
        let rate = if board.riding.is_some() { 0.0 } else { board.costs().min };
        let cheapest = board.lengths.map(|length| if rate < 1e-300 { 0.0 } else { rate * length });
        while let Some(cell) = queue.pop_front() {
            let (cost, source) = (values.get(layers, cell), links.sources[layers.index(cell)]);
            for &direction in board.rules.directions() {
                let next = cell.step(direction);
                if !layers.contains(next) || links.sources[layers.index(next)] != UNLINKED {
                    continue;
                }
                let there = values.get(layers, next);
                if there.is_infinite() || there < cost + cheapest[direction as usize] {
                    continue;
                }
                let step = match toward {
                    true => board.step_into(cell, direction.opposite()).map(|(_, step)| step),
                    false => board.step(cell, direction),
                };
                if step.is_some_and(|step| cost + step.cost <= there) {
                    links.set(layers.index(next), source, Some(direction.opposite()));
                    queue.push_back(next);
                }
            }
        }
        Ok(links)
    }

    pub fn set(&mut self, index: usize, source: u32, step: Option<Direction>) {
        (self.sources[index], self.steps[index]) = (source, step);
    }

    pub fn source(&self, index: usize) -> Option<usize> {
        (self.sources[index] != UNLINKED).then_some(self.sources[index] as usize)
    }

    pub fn steps(&self) -> &[Option<Direction>] {
        &self.steps
    }
}
