//! Many routes' costs on one map.

mod areas;
mod run;
mod workers;

use std::fmt;
use std::str::FromStr;

use run::Run;

use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::zeroed;
use crate::grid::Grid;
use crate::plan;
use crate::query::Departure;
use crate::route::Status;
use crate::rules::Rules;
use crate::simd::InstructionSet;
use crate::work::Limits;

/// Whether a [`Batch`] [prepares](Grid::prepare) its grid first. The costs are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prepare {
    /// If the batch will repay it, going by the work of a few of its routes. Later batches gain too, but no
    /// later path changes.
    #[default]
    Auto,
    /// However small the batch.
    Always,
    /// No, though a grid that is prepared already stays so.
    Never,
}

impl FromStr for Prepare {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Error::pick(
            "prepare",
            text,
            &[("auto", Self::Auto), ("always", Self::Always), ("never", Self::Never)],
        )
    }
}

/// The answer of a [`Batch`].
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    pub(crate) status: Status,
    pub(crate) values: Vec<f64>,
}

impl Costs {
    /// [`Status::Found`] when every question has its answer, be that infinity. Otherwise, why some have none.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The costs in the order asked: infinity for an unreachable or blocked end, and NaN where the search was
    /// stopped.
    pub fn as_slice(&self) -> &[f64] {
        &self.values
    }

    /// As [`as_slice`](Self::as_slice), with no copy.
    pub fn into_vec(self) -> Vec<f64> {
        self.values
    }
}

/// Finds the costs of many routes on one map, on every core. The answer is the same on any number of threads.
///
/// ```
/// use wallbreak::{Batch, Cell, Grid, Rules};
///
/// let (grid, rules) = (Grid::from_text("...#.")?, Rules::new());
/// let [a, b, c] = [0, 2, 4].map(|col| Cell::new(0, col));
/// let batch = Batch::new(&grid, &rules);
/// assert_eq!(batch.costs(&[(a, b), (a, c)])?.as_slice(), [2.0, f64::INFINITY]);
/// assert_eq!(batch.matrix(&[a, b], &[a, b])?.as_slice(), [0.0, 2.0, 2.0, 0.0]);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[must_use]
pub struct Batch<'a> {
    grid: &'a Grid,
    rules: Rules,
    departure: Departure,
    prepare: Prepare,
    threads: usize,
    limits: Limits,
    simd: InstructionSet,
    on_progress: Option<Box<dyn Fn(usize) + Send + Sync + 'a>>,
}

impl<'a> Batch<'a> {
    /// A batch on every core, with [`Prepare::Auto`] and the default [`Limits`].
    pub fn new(grid: &'a Grid, rules: &Rules) -> Self {
        let (departure, prepare, limits) = Default::default();
        let simd = InstructionSet::best();
        Self { grid, rules: rules.clone(), departure, prepare, threads: 0, limits, simd, on_progress: None }
    }

    /// Whether to prepare the grid first.
    pub fn prepare(self, prepare: Prepare) -> Self {
        Self { prepare, ..self }
    }

    /// Uses at most this many threads, the calling one among them, and at most one for each core; 0 is no
    /// other limit. Without the `parallel` feature there is just the one. No thread outlives a call.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Bounds each search. One that runs out of work leaves the others to go on; cancelling stops them all.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Runs on this instruction set, for tests and benchmarks.
    pub fn instruction_set(self, simd: InstructionSet) -> Self {
        Self { simd, ..self }
    }

    /// Considers only routes that cost at most this much.
    pub fn max_cost(mut self, cost: f64) -> Self {
        self.departure.max_cost = Some(cost);
        self
    }

    /// Calls `report` with the number of costs found so far, which rises to the length of the answer. Calls
    /// come often and from any of the threads, one at a time.
    pub fn on_progress(self, report: impl Fn(usize) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(report)), ..self }
    }

    /// The cost from each pair's start to its goal. A cell off the map is an error.
    ///
    /// Many pairs with one start, or with one goal, take a single field.
    pub fn costs(&self, pairs: &[(Cell, Cell)]) -> Result<Costs, Error> {
        let run = self.run_on(pairs, false)?;
        let mut values = unanswered(pairs.len())?;
        let Some(run) = run else { return Ok(Costs { status: Status::Cancelled, values }) };
        let pair = |at: usize| pairs[at];
        // Preparing is weighed only if fields will not do.
        let sampled = run.sample(pairs.len(), pair);
        if !sampled.map_or(Ok(false), |work| run.by_shared_ends(&mut values, pairs, work))? {
            run.by_routes(&mut values, pair, run.size_up(pairs.len(), pair, sampled, u64::MAX)?)?;
        }
        Ok(Costs { status: run.workers.status(), values })
    }

    fn run_on(&self, pairs: &[(Cell, Cell)], wants_paths: bool) -> Result<Option<Run<'_>>, Error> {
        let run = Run::new(self, wants_paths)?;
        for &(start, goal) in pairs {
            self.grid.layers().check_contains("start", start)?;
            self.grid.layers().check_contains("goal", goal)?;
        }
        Ok(run)
    }

    /// The cost from each start to each goal: that from `starts[i]` to `goals[j]` is at `i * goals.len() + j`.
    ///
    /// It takes a field for each start or a route for each pair, whichever is less work.
    pub fn matrix(&self, starts: &[Cell], goals: &[Cell]) -> Result<Costs, Error> {
        let run = Run::new(self, false)?;
        starts
            .iter()
            .chain(goals)
            .try_for_each(|&point| self.grid.layers().check_contains("point", point))?;
        let count = goals.len();
        let mut values = unanswered(starts.len().saturating_mul(count))?;
        let Some(run) = run else { return Ok(Costs { status: Status::Cancelled, values }) };
        let pair = |at: usize| (starts[at / count], goals[at % count]);
        let field_work = plan::field::expected_work(&run.board);
        let sampled = run.sample(values.len(), pair);
        let route_work =
            run.size_up(values.len(), pair, sampled, field_work.saturating_mul(starts.len() as u64))?;
        // With too few points to sample, a field is the safer bet if it has more routes to serve than layers.
        let is_wide = count as u64 > 2 * (field_work / run.board.costs().cells.max(1)).max(1);
        let row_work = route_work.map_or(if is_wide { u64::MAX } else { 0 }, |work| work * count as u64);
        // A field has no single cost under `tradeoff`.
        if row_work > field_work && !self.rules.tradeoff {
            run.by_fields(&mut values, starts, goals)?;
        } else {
            run.by_routes(&mut values, pair, route_work)?;
        }
        Ok(Costs { status: run.workers.status(), values })
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("grid", self.grid).field("rules", &self.rules).finish_non_exhaustive()
    }
}

fn unanswered(len: usize) -> Result<Vec<f64>, Error> {
    let mut values = zeroed(len)?;
    values.fill(f64::NAN);
    Ok(values)
}

impl Grid {
    /// Works out ahead what makes many routes under these rules faster. They stay exact.
    ///
    /// The grid keeps the result and shares it among threads, until an edit makes it stale. Under any rules,
    /// a goal that is walled off for good is then answered at once. Over varied whole costs, it takes up to 700
    /// bytes a cell, and at most 1 GiB.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules, Status};
    ///
    /// let (grid, rules) = (Grid::from_text("..#..")?, Rules::new());
    /// grid.prepare(&rules)?;
    /// assert_eq!(grid.route(Cell::new(0, 0), Cell::new(0, 4), &rules)?.status(), Status::Unreachable);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn prepare(&self, rules: &Rules) -> Result<(), Error> {
        Run::new(&Batch::new(self, rules).prepare(Prepare::Always), true).map(drop)
    }
}
