//! A grid's latest edits, so that what was worked out from it can catch up later without holding on to it.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Grid, Layers};
use crate::cell::{Cell, Direction};
use crate::error::Error;

/// One state of one map. No other has the same, not even a clone that has been edited in another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Where a map was edited.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Terrain(Cell),
    Height(Cell),
    DirectionCost(Cell, Direction),
    Fence(Cell, Cell),
    Link(Cell, Cell),
}

impl Change {
    /// No move that it bears on starts far from this cell.
    pub fn cell(self) -> Cell {
        let (Self::Terrain(cell)
        | Self::Height(cell)
        | Self::DirectionCost(cell, _)
        | Self::Fence(cell, _)
        | Self::Link(cell, _)) = self;
        cell
    }
}

#[derive(Clone, Default)]
pub(super) struct Journal {
    /// The revision before the first entry. Nothing is recorded until someone asks for it.
    origin: OnceLock<Revision>,
    entries: VecDeque<(Revision, Change)>,
}

impl Journal {
    pub fn record(&mut self, layers: &Layers, change: Change) {
        let Some(origin) = self.origin.get_mut() else { return };
        // After more edits than these, it is as quick to start over.
        if self.entries.len() >= (layers.cells() / 64).clamp(1 << 10, 1 << 16) {
            *origin = self.entries.pop_front().map_or(*origin, |entry| entry.0);
        }
        match self.entries.try_reserve(1) {
            Ok(()) => self.entries.push_back((Revision::next(), change)),
            Err(_) => *self = Self::default(),
        }
    }
}

impl Grid {
    pub(crate) fn revision(&self) -> Revision {
        let Journal { origin, entries } = &self.0.journal;
        entries.back().map_or_else(|| *origin.get_or_init(Revision::next), |entry| entry.0)
    }

    /// The edits since a revision, unless they are forgotten or it was not this map's.
    pub(crate) fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = Change> + Clone> {
        let Journal { origin, entries } = &self.0.journal;
        let first = match origin.get() == Some(&revision) {
            true => 0,
            false => entries.iter().rposition(|entry| entry.0 == revision)? + 1,
        };
        Some(entries.range(first..).map(|entry| entry.1))
    }

    /// A copy that no edit of this grid has to copy again.
    pub(crate) fn detached(&self) -> Result<Self, Error> {
        self.layers().try_clone().map(Self::from_layers)
    }

    /// Becomes as another grid is, where that one has changed.
    pub(crate) fn copy_change(&mut self, other: &Self, change: Change) -> Result<(), Error> {
        match change {
            Change::Terrain(cell) => {
                self.write(cell, &other.layers().terrain(cell), other.layers().cost(cell))
            }
            Change::Height(cell) => self.set_elevation_at(cell, other.elevation_at(cell).unwrap_or(f64::NAN)),
            Change::DirectionCost(cell, way) => {
                self.set_direction_cost(cell, way, other.direction_cost(cell, way).unwrap_or(1.0))
            }
            Change::Fence(one, next) => self.set_fence(one, next, other.has_fence(one, next)),
            Change::Link(from, to) => match other.link(from, to) {
                Some(cost) => self.restore_link(from, to, cost),
                None => self.remove_link(from, to).map(drop),
            },
        }
    }
}
