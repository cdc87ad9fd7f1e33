//! A search for a route that is spread over frames.
//!
//! Each search keeps its state on its stack, so it pauses by having a thread of its own, which only ever runs while its
//! caller waits. Where there are no threads, the general search does the work as a future.

use std::pin::Pin;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::{fmt, mem, process, thread};

use crate::board::Board;
use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Grid;
use crate::plan;
use crate::query::Query;
use crate::route::Route;
use crate::rules::Rules;
use crate::solver::Solver;
use crate::threads::lock;
use crate::work::{Allowance, Choice, Pause, Workspace};

const HAS_THREADS: bool = cfg!(all(feature = "parallel", not(target_family = "wasm")));

type Outcome = Result<Route, Error>;

/// A search that does so much work at a time, and between those times waits.
///
/// It answers for the map as it was at the start, and so the first edit after that copies the map. To give it up, drop it.
///
/// The route is the one that [`Solver::route`] gives, however the work is shared out. It takes a thread, which runs only
/// during [`resume`](Self::resume). Without the `parallel` feature, and in WebAssembly, it takes none: the cost is then
/// the same, but the search is slower and may choose another of the best paths.
///
/// ```
/// use wallbreak::{Cell, Grid, Rules};
///
/// let grid = Grid::new(100, 100)?;
/// let mut pending = grid.begin_route(Cell::new(0, 0), Cell::new(99, 99), &Rules::new().turn_cost(2.0))?;
/// let cost = loop {
///     match pending.resume(50)? {
///         Some(route) => break route.cost(),
///         None => { /* Draw a frame. */ }
///     }
/// };
/// assert_eq!(cost, 200.0);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[must_use]
pub struct PendingRoute(Mutex<State>);

enum State {
    Running(Arc<Task>, Runner),
    Done(Outcome),
}

struct Task {
    question: (Grid, Rules, Query),
    /// Only its settings are used.
    work: Workspace,
}

enum Runner {
    /// It reports `None` when it pauses.
    Thread {
        grants: Sender<u64>,
        reports: Receiver<Option<Outcome>>,
        process: u32,
    },
    Future(Arc<Allowance>, Pin<Box<dyn Future<Output = Outcome> + Send>>),
}

impl Grid {
    /// Sets up a search for the best route between two cells, and does none of its work yet.
    pub fn begin_route(&self, start: Cell, goal: Cell, rules: &Rules) -> Result<PendingRoute, Error> {
        Solver::new().begin_route(self, rules, &Query::new(start, goal))
    }
}

impl Solver {
    /// Checks a question as [`route`](Self::route) does, and sets up its search under this solver's limits.
    pub fn begin_route(&mut self, grid: &Grid, rules: &Rules, query: &Query) -> Result<PendingRoute, Error> {
        plan::route::ends(&Board::new(grid, rules, &query.departure)?, query, self.begin())?;
        let task = Arc::new(Task {
            question: (grid.clone(), rules.clone(), query.clone()),
            work: self.work.alike(),
        });
        Ok(PendingRoute(Mutex::new(State::Running(task.clone(), Runner::new(task)))))
    }
}

impl PendingRoute {
    /// Does about so much more [work](crate::Limits::max_work), and gives the route if that is then known.
    pub fn resume(&mut self, work: u64) -> Result<Option<&Route>, Error> {
        // The lock is never taken. It makes this `Sync`, which a game's entities need.
        let state = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let State::Running(task, runner) = state
            && let Some(outcome) = runner.resume(task, work.max(1))
        {
            *state = State::Done(outcome);
        }
        match state {
            State::Running(..) => Ok(None),
            State::Done(outcome) => outcome.as_ref().map(Some).map_err(Error::clone),
        }
    }
}

impl Runner {
    fn new(task: Arc<Task>) -> Self {
        if HAS_THREADS
            && task.work.choice != Choice::Only("general")
            && let Some(runner) = Self::on_thread(task.clone())
        {
            return runner;
        }
        let allowance = Arc::<Allowance>::default();
        let own = allowance.clone();
        let search =
            async move { plan::route::solve_in_slices(&task.question, &mut task.work.alike(), &own).await };
        Self::Future(allowance, Box::pin(search))
    }

    fn on_thread(task: Arc<Task>) -> Option<Self> {
        let ((grants, granted), (report, reports)) = (channel(), channel());
        let search = move || {
            let (at, granted, paused) = (granted.recv().ok()?, Mutex::new(granted), report.clone());
            let wait = Box::new(move || paused.send(None).ok().and_then(|()| lock(&granted).recv().ok()));
            let ((grid, rules, query), mut work) = (&task.question, task.work.alike());
            work.meter.pause = Some(Pause { at, wait });
            let outcome = plan::route::solve(grid, rules, query, &mut work);
            // Or else an edit straight after the answer would copy the map.
            drop(task);
            report.send(Some(outcome)).ok()
        };
        let spawned = thread::Builder::new().name("wallbreak".into()).spawn(search);
        spawned.ok().map(|_| Self::Thread { grants, reports, process: process::id() })
    }

    fn resume(&mut self, task: &Arc<Task>, work: u64) -> Option<Outcome> {
        match self {
            // A forked process has none of its parent's threads.
            Self::Thread { process, .. } if HAS_THREADS && *process != process::id() => {
                mem::forget(mem::replace(self, Self::new(task.clone())));
                self.resume(task, work)
            }
            Self::Thread { grants, reports, .. } => {
                grants.send(work).ok().and_then(|()| reports.recv().ok()).expect("the search has panicked")
            }
            Self::Future(allowance, search) => {
                allowance.granted.store(work, Relaxed);
                match search.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(outcome) => Some(outcome),
                    Poll::Pending => None,
                }
            }
        }
    }
}

impl fmt::Debug for PendingRoute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingRoute").finish_non_exhaustive()
    }
}
