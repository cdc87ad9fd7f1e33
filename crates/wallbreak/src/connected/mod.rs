//! Whether there is any route at all, on the map as it is or with something built on it.

mod regions;

use regions::Regions;

use crate::board::{Board, Feature};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, copied, push};
use crate::grid::Grid;
use crate::query::{Departure, FieldQuery, Query};
use crate::route::Status;
use crate::rules::Rules;
use crate::solver::Solver;
use crate::terrain::Terrain;
use crate::work::{Halt, Meter};

impl Grid {
    /// Whether there is a route from one cell to another. From a cell that is not floor, there is none.
    ///
    /// The first call under some rules labels the map's regions, and the grid keeps those up through edits. A call then
    /// takes about constant time, or that of looking through the links. It takes a search under a budget, gates, keys
    /// or limits on runs and turns, and between cells that only one-way moves join.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules, Terrain};
    ///
    /// let (mut grid, rules) = (Grid::new(1, 3)?, Rules::new());
    /// let [spawn, gap, base] = [0, 1, 2].map(|col| Cell::new(0, col));
    /// assert!(grid.connected(spawn, base, &rules)?);
    /// assert_eq!(grid.would_cut(&[gap], &[spawn], &[base], &rules)?, [spawn]);
    /// grid.set(gap, Terrain::WALL)?;
    /// assert!(!grid.connected(spawn, base, &rules)?);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn connected(&self, start: Cell, goal: Cell, rules: &Rules) -> Result<bool, Error> {
        Solver::new().connected(self, rules, start, goal)
    }

    /// Those of the `starts` that have a route to some goal now, and would have none if `cells` were solid. The grid is
    /// not edited. It is as quick as an edit and [`connected`](Self::connected), but under a [`radius`](Rules::radius).
    pub fn would_cut(
        &self,
        cells: &[Cell],
        starts: &[Cell],
        goals: &[Cell],
        rules: &Rules,
    ) -> Result<Vec<Cell>, Error> {
        Solver::new().would_cut(self, rules, cells, starts, goals)
    }
}

impl Solver {
    /// As [`Grid::connected`]. If this solver's limits stop it, that is [`Error::Stopped`].
    pub fn connected(&mut self, grid: &Grid, rules: &Rules, start: Cell, goal: Cell) -> Result<bool, Error> {
        Ok(self.reach(grid, rules, &[], &[start], &[goal])?[0])
    }

    /// As [`Grid::would_cut`]. If this solver's limits stop it, that is [`Error::Stopped`].
    pub fn would_cut(
        &mut self,
        grid: &Grid,
        rules: &Rules,
        cells: &[Cell],
        starts: &[Cell],
        goals: &[Cell],
    ) -> Result<Vec<Cell>, Error> {
        let those = |starts: &[Cell], reach: Vec<bool>, wanted| {
            collected(starts.iter().zip(reach).filter(|entry| entry.1 == wanted).map(|entry| *entry.0))
        };
        let stranded = those(starts, self.reach(grid, rules, cells, starts, goals)?, false)?;
        those(&stranded, self.reach(grid, rules, &[], &stranded, goals)?, true)
    }

    /// For each start, whether it would have a route to some goal with the cells of `built` solid.
    fn reach(
        &mut self,
        grid: &Grid,
        rules: &Rules,
        built: &[Cell],
        starts: &[Cell],
        goals: &[Cell],
    ) -> Result<Vec<bool>, Error> {
        for (role, cells) in [("cell", built), ("start", starts), ("goal", goals)] {
            cells.iter().try_for_each(|&cell| grid.layers().check_contains(role, cell))?;
        }
        if goals.is_empty() {
            return Err(Error::Missing { role: "goal" });
        }
        // Blocked cells are no walls to a radius.
        if !built.is_empty() && rules.radius > Some(0.0) {
            // An edited clone would take the grid's regions with it.
            let mut edited = grid.detached()?;
            edited.fill(built, &Terrain::Solid)?;
            return self.reach(&edited, rules, &[], starts, goals);
        }
        let (now, then) =
            (Departure::default(), Departure { blocked: copied(built)?, ..Departure::default() });
        let meter = &mut Meter::for_preparing(&self.work.meter.limits);
        let board = Board::within(grid, rules, &now, meter).map_err(stopped)?;
        let blocked = (!built.is_empty())
            .then(|| Board::within(grid, rules, &then, meter))
            .transpose()
            .map_err(stopped)?;
        let asked = blocked.as_ref().unwrap_or(&board);
        let floor = |start| if asked.is_floor(start) { Ok(vec![start]) } else { asked.snap(start) };
        let starts: Vec<_> = starts.iter().copied().map(floor).collect::<Result<_, _>>()?;
        let known = Regions::reach(&board, blocked.as_ref(), &starts, goals, meter).map_err(stopped)?;
        let (mut answers, mut field) = (Vec::new(), None);
        // One field serves many starts, where the rules have one.
        if known.iter().filter(|known| known.is_none()).count() > 2 && !asked.features.has(Feature::Keys) {
            let query = FieldQuery { departure: then.clone(), ..FieldQuery::toward(goals.iter().copied()) };
            field = self.field(grid, rules, &query).ok().filter(|field| field.status == Status::Found);
        }
        for (starts, known) in starts.iter().zip(known) {
            let answer = match (known, &field) {
                (Some(known), _) => known,
                (None, Some(field)) => starts.iter().any(|&start| field.cost(start).is_finite()),
                (None, None) => {
                    let query = Query::many(starts.iter().copied(), goals.iter().copied()).cost_only(true);
                    match self.route(grid, rules, &Query { departure: then.clone(), ..query })?.status {
                        Status::Cancelled | Status::OutOfWork => return Err(Error::Stopped),
                        status => status == Status::Found,
                    }
                }
            };
            push(&mut answers, answer)?;
        }
        Ok(answers)
    }
}

fn stopped(halt: Halt) -> Error {
    Status::after(halt).err().unwrap_or(Error::Stopped)
}
