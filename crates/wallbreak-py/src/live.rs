//! A grid that threads share and edit, and that can be seen as it once was.
//!
//! A route is drawn on the map that it was found on. If it kept a snapshot, the next edit would copy the whole
//! map. It keeps a [`Moment`] instead: a link to the edits made since, which are undone on a copy when asked.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::pyclass;
use wallbreak::{Cell, Error, Grid, Solver, Terrain};

/// Locked only under the GIL, and never during a search.
#[derive(Clone)]
pub struct Live(Arc<Mutex<State>>);

struct State {
    grid: Grid,
    latest: Arc<Version>,
    /// The edits that are recorded since the last [`Sequel::Kept`].
    recorded: usize,
    /// Idle solvers, with their scratch space. They are freed with the grid.
    solvers: Vec<Solver>,
}

#[derive(Default)]
struct Version(OnceLock<Sequel>);

enum Sequel {
    Edited(Undo, Arc<Version>),
    /// The map at this version. It ends a chain that has grown as large as a copy.
    Kept(Grid),
}

/// What an edit found.
enum Undo {
    Cell(Cell, Terrain),
    Link([Cell; 2], Option<f64>),
    Fence([Cell; 2], bool),
}

impl Undo {
    fn apply(&self, grid: &mut Grid) -> Result<(), Error> {
        match *self {
            Self::Cell(cell, ref terrain) => grid.set(cell, terrain.clone()),
            Self::Link([from, to], Some(cost)) => grid.restore_link(from, to, cost),
            Self::Link([from, to], None) => grid.remove_link(from, to).map(drop),
            // The edit may have been refused.
            Self::Fence([one, other], was) if grid.has_fence(one, other) == was => Ok(()),
            Self::Fence([one, other], was) => grid.set_fence(one, other, was),
        }
    }
}

impl State {
    /// Notes an edit that is about to be made, if any answer was found before it.
    fn record(&mut self, undo: Undo) {
        if Arc::strong_count(&self.latest) > 1 {
            let ended = std::mem::take(&mut self.latest);
            self.recorded = (self.recorded + 1) % (1024 + self.grid.rows() * self.grid.cols() / 64);
            ended.0.get_or_init(|| match self.recorded {
                0 => Sequel::Kept(self.grid.clone()),
                _ => Sequel::Edited(undo, self.latest.clone()),
            });
        }
    }
}

/// A long chain must not be dropped by recursion.
impl Drop for Version {
    fn drop(&mut self) {
        let mut sequel = self.0.take();
        while let Some(Sequel::Edited(_, next)) = sequel {
            sequel = Arc::into_inner(next).and_then(|mut version| version.0.take());
        }
    }
}

#[pyclass(frozen, module = "wallbreak._core")]
#[derive(Clone)]
pub struct Moment {
    pub live: Live,
    version: Arc<Version>,
}

impl Live {
    pub fn new(grid: Grid) -> Self {
        Self(Arc::new(Mutex::new(State { grid, latest: Arc::default(), recorded: 0, solvers: Vec::new() })))
    }

    pub fn snapshot(&self) -> Grid {
        self.lock().grid.clone()
    }

    /// A snapshot, and the way back to it once it is dropped.
    pub fn now(&self) -> (Grid, Moment) {
        let state = self.lock();
        (state.grid.clone(), Moment { live: self.clone(), version: state.latest.clone() })
    }

    /// Changes cells, which must be on the map. No search sees only some of them changed. Of several, those that lack a
    /// height are passed over.
    pub fn set(&self, edits: impl ExactSizeIterator<Item = (Cell, Terrain)>) -> Result<(), Error> {
        let state = &mut *self.lock();
        let passes_over = edits.len() > 1 && state.grid.has_elevation();
        for (cell, terrain) in edits {
            if passes_over && state.grid.elevation_at(cell).is_none() {
                continue;
            }
            let before = state.grid.get(cell).filter(|before| *before != terrain);
            before.into_iter().for_each(|before| state.record(Undo::Cell(cell, before)));
            state.grid.set(cell, terrain)?;
        }
        Ok(())
    }

    /// Gives a link a cost, or takes it away. Says whether there was one.
    pub fn set_link(&self, [from, to]: [Cell; 2], cost: Option<f64>) -> Result<bool, Error> {
        let state = &mut *self.lock();
        let before = state.grid.link(from, to);
        state.record(Undo::Link([from, to], before));
        match cost {
            Some(cost) => state.grid.set_link(from, to, cost).map(|()| before.is_some()),
            None => state.grid.remove_link(from, to),
        }
    }

    pub fn set_fence(&self, [one, other]: [Cell; 2], is_fenced: bool) -> Result<(), Error> {
        let state = &mut *self.lock();
        state.record(Undo::Fence([one, other], state.grid.has_fence(one, other)));
        state.grid.set_fence(one, other, is_fenced)
    }

    /// Makes any other change, on a copy. After an error the grid is as it was.
    pub fn rebuild(&self, change: impl FnOnce(&mut Grid) -> Result<(), Error>) -> Result<(), Error> {
        let state = &mut *self.lock();
        let mut changed = state.grid.clone();
        change(&mut changed)?;
        let before = std::mem::replace(&mut state.grid, changed);
        std::mem::take(&mut state.latest).0.get_or_init(|| Sequel::Kept(before));
        Ok(())
    }

    pub fn take_solver(&self) -> Solver {
        self.lock().solvers.pop().unwrap_or_default()
    }

    pub fn return_solver(&self, solver: Solver) {
        self.lock().solvers.push(solver);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Moment {
    pub fn grid(&self) -> Result<Grid, Error> {
        let (mut version, mut edits) = (&self.version, Vec::new());
        let mut grid = loop {
            match version.0.get() {
                Some(Sequel::Edited(undo, next)) => {
                    edits.push(undo);
                    version = next;
                }
                Some(Sequel::Kept(grid)) => break grid.clone(),
                None => break self.live.snapshot(),
            }
        };
        edits.into_iter().rev().try_for_each(|undo| undo.apply(&mut grid))?;
        Ok(grid)
    }
}
