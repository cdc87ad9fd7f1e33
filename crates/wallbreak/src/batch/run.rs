//! One call of a batch: sizes up its routes, prepares the grid if that pays, and answers by routes or by fields.

use super::workers::Workers;
use super::{Batch, Prepare};
use crate::board::Board;
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, copied};
use crate::plan;
use crate::query::{FieldQuery, Query};
use crate::route::Status;
use crate::solver::Solver;
use crate::work::Meter;

/// One route in this many is tried first, to learn what the batch will take.
const SAMPLE_ONE_IN: usize = 64;
const MOST_SAMPLES: usize = 16;
/// The work that a thread takes on at a time, and the least that repays starting one.
const WORK_OF_A_SHARE: u64 = 1 << 11;
/// Routes that take less work than this are not sorted by their ends.
const WORK_OF_SORTING: u64 = 64;

/// The start and goal for each place in a run of costs.
type Pairs<'a> = dyn Fn(usize) -> (Cell, Cell) + 'a;

pub(super) struct Run<'a> {
    pub batch: &'a Batch<'a>,
    pub board: Board<'a>,
    pub workers: Workers<'a>,
    pub wants_paths: bool,
}

impl<'a> Run<'a> {
    /// None if the batch was cancelled before it could start.
    pub fn new(batch: &'a Batch, wants_paths: bool) -> Result<Option<Self>, Error> {
        let meter = &mut Meter::for_preparing(&batch.limits);
        let board = match Board::within(batch.grid, &batch.rules, &batch.departure, meter) {
            Ok(board) => board,
            Err(halt) => return Status::after(halt).map(|_| None),
        };
        let run = Self { batch, board, workers: Workers::new(batch), wants_paths };
        if batch.prepare == Prepare::Always {
            run.prepare(u64::MAX)?;
        }
        Ok(Some(run))
    }

    fn prepare(&self, expected_work: u64) -> Result<(), Error> {
        let mut meter = Meter::for_preparing(&self.batch.limits);
        if let Err(halt) =
            plan::prepare::prepare(&self.board, expected_work, self.wants_paths, &mut meter, self.batch.simd)
        {
            self.workers.note(Status::after(halt)?);
        }
        Ok(())
    }

    /// The mean `work` of a route, once [`Prepare::Auto`] has weighed that of all, or `other_way` if it is less.
    pub fn size_up(
        &self,
        len: usize,
        pair: impl Fn(usize) -> (Cell, Cell),
        work: Option<u64>,
        other_way: u64,
    ) -> Result<Option<u64>, Error> {
        let (Prepare::Auto, Some(mean)) = (self.batch.prepare, work) else { return Ok(work) };
        let is_prepared = || plan::prepare::is_prepared(&self.board);
        let was_prepared = is_prepared();
        match self.prepare(mean.saturating_mul(len as u64).min(other_way).min(u64::MAX - 1)) {
            // Nobody asked for it, and the routes may fit without.
            Err(Error::MemoryLimit { .. } | Error::OutOfMemory { .. }) => {}
            result => result?,
        }
        Ok(if is_prepared() == was_prepared { work } else { self.sample(len, pair) })
    }

    /// The mean work of a few of `len` routes, unless they are so few that trying any first would show.
    pub fn sample(&self, len: usize, pair: impl Fn(usize) -> (Cell, Cell)) -> Option<u64> {
        let (samples, mut solver, mut work) =
            ((len / SAMPLE_ONE_IN).min(MOST_SAMPLES), self.workers.solver(), 0);
        for sample in 1..=samples {
            // Steps of the golden ratio fall in with no pattern of the input.
            let at = ((sample as f64 * 0.618_033_988_749_895).fract() * len as f64) as usize;
            solver.begin();
            // An error comes again in its turn.
            self.route(&mut solver, pair(at)).ok()?;
            work += solver.work.meter.spent();
        }
        work.checked_div(samples as u64)
    }

    fn route(&self, solver: &mut Solver, (start, goal): (Cell, Cell)) -> Result<f64, Error> {
        if !self.board.is_floor(start) && self.board.snap(start)?.is_empty() {
            return Ok(f64::INFINITY);
        }
        if self.workers.status() == Status::Cancelled {
            return Ok(f64::NAN);
        }
        let query =
            Query { departure: self.batch.departure.clone(), cost_only: true, ..Query::new(start, goal) };
        let route = plan::route::solve_on(&self.board, &query, solver.begin())?;
        Ok(if self.workers.note(route.status) { route.cost } else { f64::NAN })
    }

    /// The routes that a thread takes on at a time.
    pub fn share(route_work: Option<u64>) -> usize {
        route_work.map_or(1, |work| WORK_OF_A_SHARE.div_ceil(work + 16) as usize)
    }

    pub fn by_routes(
        &self,
        costs: &mut [f64],
        pair: impl Fn(usize) -> (Cell, Cell) + Sync,
        route_work: Option<u64>,
    ) -> Result<(), Error> {
        let share = Self::share(route_work);
        self.workers.fill(
            costs,
            |_| share,
            |solver, first, costs| self.each_route(solver, costs, &|at| pair(first + at)),
        )
    }

    pub fn by_fields(&self, costs: &mut [f64], starts: &[Cell], goals: &[Cell]) -> Result<(), Error> {
        self.workers.fill(
            costs,
            |_| goals.len(),
            |solver, first, costs| {
                self.by_field(solver, costs, &|at| (starts[first / goals.len()], goals[at]), false)
            },
        )
    }

    /// Gives the pairs that share a start, or else a goal, one field where that is less work than their routes.
    /// Says whether there were enough of those to answer all in this way.
    pub fn by_shared_ends(
        &self,
        costs: &mut [f64],
        pairs: &[(Cell, Cell)],
        route_work: u64,
    ) -> Result<bool, Error> {
        let field_work = plan::field::expected_work(&self.board);
        let least = usize::try_from(field_work / route_work.max(1) + 2).unwrap_or(usize::MAX);
        // A field has no single cost under `tradeoff`.
        if least > pairs.len() || route_work < WORK_OF_SORTING || self.batch.rules.tradeoff {
            return Ok(false);
        }
        let mut best = (pairs.len() / 4, None);
        // A field toward a goal does not snap its starts.
        for toward in [false, self.batch.rules.snap_start.is_none()] {
            let mut order = collected(
                (0..).zip(pairs).map(|(at, &(start, goal))| (if toward { goal } else { start }, at)),
            )?;
            order.sort_unstable();
            let saved = order
                .chunk_by(|one, other| one.0 == other.0)
                .map(|group| group.len().saturating_sub(least))
                .sum();
            best = if saved > best.0 { (saved, Some((order, toward))) } else { best };
        }
        let Some((order, toward)) = best.1 else { return Ok(false) };
        let (mut sorted, share) = (copied(costs)?, WORK_OF_A_SHARE.div_ceil(route_work) as usize);
        let shared = |first: usize| order[first..].partition_point(|other| other.0 == order[first].0);
        // A run of routes stops at the end of its group, so that it takes none from the next.
        let length = |first| if shared(first) >= least { shared(first) } else { shared(first).min(share) };
        self.workers.fill(&mut sorted, length, |solver, first, costs| {
            let pair = |at: usize| -> (Cell, Cell) { pairs[order[first + at].1] };
            if costs.len() >= least {
                self.by_field(solver, costs, &pair, toward)
            } else {
                self.each_route(solver, costs, &pair)
            }
        })?;
        order.iter().zip(sorted).for_each(|(&(_, at), cost)| costs[at] = cost);
        Ok(true)
    }

    /// The costs of pairs that share their start, or with `toward` their goal.
    fn by_field(
        &self,
        solver: &mut Solver,
        costs: &mut [f64],
        pair: &Pairs,
        toward: bool,
    ) -> Result<(), Error> {
        let (Batch { grid, rules, departure, .. }, (start, goal)) = (self.batch, pair(0));
        let mut query = if toward { FieldQuery::toward([goal]) } else { FieldQuery::new([start]) };
        query.departure = departure.clone();
        match solver.field(grid, rules, &query) {
            Ok(field) if field.status != Status::OutOfWork => {
                if self.workers.note(field.status) {
                    let far_end = |at| if toward { pair(at).0 } else { pair(at).1 };
                    costs.iter_mut().enumerate().for_each(|(at, cost)| *cost = field.cost(far_end(at)));
                }
                solver.recycle(field);
                Ok(())
            }
            // Its start may be no floor, or it may pass a limit that no route between the points comes near.
            _ => self.each_route(solver, costs, pair),
        }
    }

    fn each_route(&self, solver: &mut Solver, costs: &mut [f64], pair: &Pairs) -> Result<(), Error> {
        costs
            .iter_mut()
            .enumerate()
            .try_for_each(|(at, cost)| self.route(solver, pair(at)).map(|found| *cost = found))
    }
}
