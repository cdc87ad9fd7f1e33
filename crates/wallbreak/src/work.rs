//! What a search runs with: its limits, its instruction set and its scratch space.

use std::any::Any;
use std::fmt;
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use bytemuck::Zeroable;

use crate::error::Error;
use crate::fallible::{bytes_of, refused, reserve, zeroed};
use crate::simd::InstructionSet;

/// Work between two calls of the cancel hook: about a millisecond.
const POLL_INTERVAL: u64 = 1 << 16;

/// Bounds on each search of a [`Solver`](crate::Solver).
///
/// ```
/// use wallbreak::{Cell, Grid, Limits, Query, Rules, Solver, Status};
///
/// let grid = Grid::new(500, 500)?;
/// let query = Query::new(Cell::new(0, 0), Cell::new(499, 499));
/// let mut solver = Solver::new().limits(Limits::new().max_work(100));
/// let route = solver.route(&grid, &Rules::new().turn_cost(2.0), &query)?;
/// assert_eq!(route.status(), Status::OutOfWork);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Limits {
    pub(crate) work: u64,
    pub(crate) memory: u64,
    cancel: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    progress: Option<Arc<dyn Fn(usize) + Send + Sync>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

impl Limits {
    /// The memory that a search may use by default: 16 GiB, or 2 GiB where pointers have 32 bits.
    pub const DEFAULT_MEMORY: u64 = if usize::BITS > 32 { 16 << 30 } else { 2 << 30 };

    /// No limit on work, and the default one on memory.
    pub fn new() -> Self {
        Self { work: u64::MAX, memory: Self::DEFAULT_MEMORY, cancel: None, progress: None }
    }

    /// Stops a search after this much work. A unit is about one cell, or one vector of cells, visited. Work
    /// is counted and not timed, so a question stops at the same point on every machine.
    pub fn max_work(self, work: u64) -> Self {
        Self { work, ..self }
    }

    /// Refuses a search that needs more bytes than this, with [`Error::MemoryLimit`].
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Stops a search once `cancelled` returns true. It is asked as a search starts, and about every
    /// millisecond from then on.
    pub fn cancel_when(self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { cancel: Some(Arc::new(cancelled)), ..self }
    }

    /// Tells `report` about how many cells a search has come to, about every millisecond. A search that does not keep
    /// count says 0, and one that starts over says less than before.
    pub fn on_progress(self, report: impl Fn(usize) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("work", &self.work)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

/// Why a search stopped short of an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// Its method does not suit the question after all. The planner goes on to the next search.
    GaveUp,
    Cancelled,
    OutOfWork,
    Failed(Box<Error>),
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl Halt {
    /// Gives up in place of passing the limit on memory. It is for a search that asks for the whole map, where the
    /// general search takes only what it touches.
    pub fn unless_memory(self) -> Self {
        match self {
            Self::Failed(error) if matches!(*error, Error::MemoryLimit { .. }) => Self::GaveUp,
            halt => halt,
        }
    }

    /// The error that stopped a step with no limit on work, and nothing to cancel it.
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => *error,
            halt => unreachable!("{halt:?} without limits"),
        }
    }
}

/// Holds up a search that has a thread of its own.
pub(crate) struct Pause {
    /// The work at which it is next due.
    pub at: u64,
    /// Blocks until there is more work to do, and says how much, unless the search is given up.
    pub wait: Box<dyn Fn() -> Option<u64> + Send + Sync>,
}

impl fmt::Debug for Pause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pause").field("at", &self.at).finish_non_exhaustive()
    }
}

/// The same for a search that is a future.
#[derive(Default)]
pub(crate) struct Allowance {
    end: AtomicU64,
    /// The work that the next poll may do.
    pub granted: AtomicU64,
}

impl Allowance {
    /// The work at which to [`renew`](Self::renew) it.
    pub fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }

    pub fn renew(&self, spent: u64) -> impl Future<Output = ()> {
        poll_fn(move |_| match self.granted.swap(0, Relaxed) {
            0 => Poll::Pending,
            more => {
                self.end.store(spent.saturating_add(more), Relaxed);
                Poll::Ready(())
            }
        })
    }
}

/// Counts one question's work and memory against its [`Limits`].
#[derive(Debug, Default)]
pub(crate) struct Meter {
    pub limits: Limits,
    /// For [`Limits::on_progress`].
    pub reached: usize,
    pub pause: Option<Pause>,
    spent: u64,
    next_poll: u64,
    claimed: u64,
}

impl Meter {
    pub fn restart(&mut self) {
        (self.reached, self.spent, self.next_poll, self.claimed) = (0, 0, 0, 0);
    }

    /// A fresh meter for what a grid keeps. That is not one question's work, so only the other limits apply.
    pub fn for_preparing(limits: &Limits) -> Self {
        Self { limits: limits.clone().max_work(u64::MAX), ..Self::default() }
    }

    /// The work counted since the last restart.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts work. The amount must not depend on the instruction set.
    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.spent += work as u64;
        if self.spent >= self.next_poll { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.limits.progress.as_ref().inspect(|report| report(self.reached));
        if self.limits.cancel.as_ref().is_some_and(|cancelled| cancelled()) {
            return Err(Halt::Cancelled);
        }
        if self.spent > self.limits.work {
            return Err(Halt::OutOfWork);
        }
        self.next_poll = (self.spent + POLL_INTERVAL).min(self.limits.work.saturating_add(1));
        if let Some(Pause { at, wait }) = &mut self.pause {
            if self.spent >= *at {
                *at = self.spent.saturating_add(wait().ok_or(Halt::Cancelled)?);
            }
            self.next_poll = self.next_poll.min(*at);
        }
        Ok(())
    }

    /// Counts memory for `len` items, whether it is new or kept from an earlier search.
    #[inline]
    pub fn claim<T>(&mut self, len: usize) -> Result<(), Error> {
        self.claimed = self.claimed.saturating_add(bytes_of::<T>(len));
        if self.claimed > self.limits.memory {
            return Err(Error::MemoryLimit { limit: self.limits.memory });
        }
        Ok(())
    }

    /// The memory counted since the last restart.
    pub fn claimed(&self) -> u64 {
        self.claimed
    }

    /// Forgets what was claimed since [`claimed`](Self::claimed) gave this, for a search that starts over.
    pub fn release_to(&mut self, claimed: u64) {
        self.claimed = claimed;
    }

    /// Forgets a claim for `len` items.
    pub fn release<T>(&mut self, len: usize) {
        self.claimed -= bytes_of::<T>(len);
    }

    /// Appends an item, and gives its place. Memory for the first `room` is claimed already, and that grows as needed.
    #[inline(always)]
    pub fn push<T>(&mut self, buffer: &mut Vec<T>, room: &mut usize, item: T) -> Result<u32, Error> {
        self.make_room(buffer, room, 1)?;
        buffer.push(item);
        Ok(buffer.len() as u32 - 1)
    }

    /// Sees to it that so many more items can be pushed.
    #[inline(always)]
    pub fn make_room<T>(&mut self, buffer: &mut Vec<T>, room: &mut usize, more: usize) -> Result<(), Error> {
        if buffer.len() + more > *room {
            let step = more.max((*room).clamp(32, 1 << 16));
            // Items are numbered in 31 bits.
            if *room + step > i32::MAX as usize {
                return Err(refused::<T>(step));
            }
            self.claim::<T>(step)?;
            *room += step;
        }
        reserve(buffer, more)
    }

    /// Makes `buffer` hold `len` copies of `value`.
    pub fn fill<T: Clone>(&mut self, buffer: &mut Vec<T>, len: usize, value: T) -> Result<(), Error> {
        buffer.clear();
        self.grow(buffer, len, value)
    }

    /// Appends `more` copies of `value`.
    pub fn grow<T: Clone>(&mut self, buffer: &mut Vec<T>, more: usize, value: T) -> Result<(), Error> {
        self.claim::<T>(more)?;
        reserve(buffer, more)?;
        buffer.resize(buffer.len() + more, value);
        Ok(())
    }

    /// Makes `buffer` at least `len` long. A new one is zero, and costs only the pages that get touched; one
    /// that is long enough keeps what it holds.
    pub fn at_least<T: Zeroable>(&mut self, buffer: &mut Vec<T>, len: usize) -> Result<(), Error> {
        self.claim::<T>(len)?;
        if buffer.len() < len {
            *buffer = Vec::new();
            *buffer = zeroed(len)?;
        }
        Ok(())
    }
}

/// Buffers that searches keep between questions, each search under a type of its own.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send + Sync>>);

impl Scratch {
    pub fn get<T: Any + Send + Sync + Default>(&mut self) -> &mut T {
        let at = self.0.iter().position(|kept| kept.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        self.0[at].downcast_mut().expect("the entry was found by its type")
    }
}

/// Overrides the planner's choice of a search, by its name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Choice {
    #[default]
    Free,
    Only(&'static str),
    Without(&'static str),
}

/// All that a search needs beside its question.
#[derive(Debug)]
pub(crate) struct Workspace {
    pub meter: Meter,
    pub scratch: Scratch,
    pub simd: InstructionSet,
    pub choice: Choice,
}

impl Workspace {
    /// One with the same settings, and no buffers yet.
    pub fn alike(&self) -> Self {
        let meter = Meter { limits: self.meter.limits.clone(), ..Meter::default() };
        Self { meter, scratch: Scratch::default(), ..*self }
    }
}

impl Default for Workspace {
    fn default() -> Self {
        let (meter, scratch, choice) = Default::default();
        Self { meter, scratch, simd: InstructionSet::best(), choice }
    }
}
