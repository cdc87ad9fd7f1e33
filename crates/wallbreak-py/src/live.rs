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
    /// This cell, which held this terrain, was changed.
    Edited(Cell, Terrain, Arc<Version>),
    /// The map at this version. It ends a chain that has grown as large as a copy.
    Kept(Grid),
}

/// A long chain must not be dropped by recursion.
impl Drop for Version {
    fn drop(&mut self) {
        let mut sequel = self.0.take();
        while let Some(Sequel::Edited(_, _, next)) = sequel {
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

    /// Changes cells, which must be on the map. No search sees only some of them changed.
    pub fn set(&self, cells: &[Cell], terrain: &Terrain) -> Result<(), Error> {
        let state = &mut *self.lock();
        let longest_chain = 1024 + state.grid.rows() * state.grid.cols() / 64;
        for &cell in cells {
            let before = state.grid.get(cell).filter(|before| before != terrain);
            if let Some(before) = before.filter(|_| Arc::strong_count(&state.latest) > 1) {
                let ended = std::mem::take(&mut state.latest);
                state.recorded = (state.recorded + 1) % longest_chain;
                ended.0.get_or_init(|| match state.recorded {
                    0 => Sequel::Kept(state.grid.clone()),
                    _ => Sequel::Edited(cell, before, state.latest.clone()),
                });
            }
            state.grid.set(cell, terrain.clone())?;
        }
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
                Some(Sequel::Edited(cell, before, next)) => {
                    edits.push((*cell, before.clone()));
                    version = next;
                }
                Some(Sequel::Kept(grid)) => break grid.clone(),
                None => break self.live.snapshot(),
            }
        };
        edits.into_iter().rev().try_for_each(|(cell, before)| grid.set(cell, before))?;
        Ok(grid)
    }
}
