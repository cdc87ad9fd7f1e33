//! A batch's routes, and its costs between areas, each of which is any number of cells.

use super::run::Run;
use super::{Batch, Costs, unanswered};
use crate::board::{Feature, Window};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend};
use crate::field::Field;
use crate::query::{FieldQuery, Query};
use crate::route::{Route, Status};
use crate::solver::Solver;
use crate::{plan, smooth};

impl Batch<'_> {
    /// As [`matrix`](Self::matrix), from any cell of one area to any cell of another.
    pub fn cost_matrix(&self, starts: &[Vec<Cell>], goals: &[Vec<Cell>]) -> Result<Costs, Error> {
        if starts.iter().chain(goals).all(|area| area.len() == 1) {
            return self.matrix(
                &collected(starts.iter().map(|area| area[0]))?,
                &collected(goals.iter().map(|area| area[0]))?,
            );
        }
        let mut values = unanswered(starts.len().saturating_mul(goals.len()))?;
        let status = self.between([starts, goals], &mut values, false, |_, route| {
            Ok(if matches!(route.status, Status::Cancelled | Status::OutOfWork) {
                f64::NAN
            } else {
                route.cost
            })
        })?;
        Ok(Costs { status, values })
    }

    /// As [`cost_matrix`](Self::cost_matrix), with the routes themselves and their [lengths](Route::length).
    ///
    /// ```
    /// use wallbreak::{Batch, Cell, Grid, Rules};
    ///
    /// let (grid, rules) = (Grid::from_text("..3..")?, Rules::new());
    /// let towns = [0..2, 3..5].map(|cols| cols.map(|col| Cell::new(0, col)).collect());
    /// let routes = Batch::new(&grid, &rules).route_matrix(&towns, &towns)?;
    /// assert_eq!((routes[1].cost(), routes[1].length()), (4.0, Some(2.0)));
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn route_matrix(&self, starts: &[Vec<Cell>], goals: &[Vec<Cell>]) -> Result<Vec<Route>, Error> {
        let mut routes = unasked(starts.len().saturating_mul(goals.len()))?;
        self.between([starts, goals], &mut routes, true, |run, route| {
            let length =
                (!route.path.is_empty()).then(|| smooth::length(&run.board, &route.path)).transpose()?;
            Ok(Route { length, ..route })
        })?;
        Ok(routes)
    }

    /// As [`costs`](Self::costs), with the routes themselves.
    ///
    /// ```
    /// use wallbreak::{Batch, Cell, Grid, Rules, Status};
    ///
    /// let (grid, rules) = (Grid::from_text("..#.")?, Rules::new());
    /// let [a, b, c] = [0, 1, 3].map(|col| Cell::new(0, col));
    /// let routes = Batch::new(&grid, &rules).routes(&[(a, b), (a, c)])?;
    /// assert_eq!((routes[0].path(), routes[1].status()), (&[a, b][..], Status::Unreachable));
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Route>, Error> {
        let (run, mut routes) = (self.run_on(pairs, true)?, unasked(pairs.len())?);
        if let Some(run) = &run {
            let pair = |at: usize| pairs[at];
            let work = run.size_up(pairs.len(), pair, run.sample(pairs.len(), pair), u64::MAX)?;
            run.workers.fill(
                &mut routes,
                |_| Run::share(work),
                |solver, first, routes| {
                    for (route, &(start, goal)) in routes.iter_mut().zip(&pairs[first..]) {
                        *route = run.between(solver, None, [&run.starts_in(&[start])?, &[goal]])?;
                        run.workers.note(route.status);
                    }
                    Ok(())
                },
            )?;
        }
        Ok(routes)
    }

    fn between<T: Send>(
        &self,
        [starts, goals]: [&[Vec<Cell>]; 2],
        answers: &mut [T],
        wants_paths: bool,
        take: impl Fn(&Run, Route) -> Result<T, Error> + Sync,
    ) -> Result<Status, Error> {
        let (layers, cells) = (self.grid.layers(), || starts.iter().chain(goals).flatten().copied());
        let Some(run) = &Run::new(self, wants_paths)? else { return Ok(Status::Cancelled) };
        cells().try_for_each(|point| layers.check_contains("point", point))?;
        // A field has one cost for each cell, which does not tell which cell of an area takes the fewest breaks.
        let has_field = !self.rules.tradeoff && !run.board.features.has(Feature::FewestBreaks);
        let by_fields = has_field && goals.len() > 4 && Window::around(cells()).cells() >= layers.cells() / 8;
        let share = if by_fields { goals.len() } else { 1 };
        run.workers.fill(
            answers,
            |_| share,
            |solver, first, answers| {
                let starts = run.starts_in(&starts[first / goals.len()])?;
                let query = FieldQuery {
                    departure: self.departure.clone(),
                    ..FieldQuery::new(starts.iter().copied())
                };
                // It may pass a limit that no route between the areas comes near.
                let field = by_fields.then(|| solver.field(self.grid, &self.rules, &query).ok()).flatten();
                let field = field.filter(|field| field.status == Status::Found);
                for (answer, goals) in answers.iter_mut().zip(&goals[first % goals.len()..]) {
                    let route = run.between(solver, field.as_ref(), [&starts, goals])?;
                    run.workers.note(route.status);
                    *answer = take(run, route)?;
                }
                field.into_iter().for_each(|field| solver.recycle(field));
                Ok(())
            },
        )?;
        Ok(run.workers.status())
    }
}

fn unasked(len: usize) -> Result<Vec<Route>, Error> {
    collected(std::iter::repeat_n(Route::none(Status::Cancelled, plan::NO_SEARCH), len))
}

impl Run<'_> {
    /// The floor that the cells of an area stand for.
    fn starts_in(&self, area: &[Cell]) -> Result<Vec<Cell>, Error> {
        let mut starts = Vec::new();
        area.iter().try_for_each(|&cell| extend(&mut starts, self.board.snap(cell)?)).map(|()| starts)
    }

    fn between(
        &self,
        solver: &mut Solver,
        field: Option<&Field>,
        [starts, goals]: [&[Cell]; 2],
    ) -> Result<Route, Error> {
        let nearest = goals.iter().min_by_key(|&&goal| field.map(|field| field.cost(goal).to_bits()));
        match (field, nearest.filter(|_| !starts.is_empty())) {
            (_, None) => Ok(Route::none(Status::Unreachable, plan::NO_SEARCH)),
            (Some(field), Some(&goal)) if self.wants_paths => field.route_with(solver, goal),
            (Some(field), Some(&goal)) => {
                Ok(Route { cost: field.cost(goal), ..Route::none(Status::Found, field.search) })
            }
            (None, _) => {
                let query =
                    Query::many(starts.iter().copied(), goals.iter().copied()).cost_only(!self.wants_paths);
                plan::route::solve_on(
                    &self.board,
                    &Query { departure: self.batch.departure.clone(), ..query },
                    solver.begin(),
                )
            }
        }
    }
}
