//! The ways to ask for routes, fields and trees.

use crate::board::Board;
use crate::cell::Cell;
use crate::corridor::{self, Corridor, CorridorQuery};
use crate::error::Error;
use crate::fallible::collected;
use crate::field::Field;
use crate::grid::Grid;
use crate::plan;
use crate::query::{FieldQuery, Query};
use crate::route::{Route, Status};
use crate::rules::Rules;
use crate::search::Found;
use crate::simd::InstructionSet;
use crate::tree::{Tree, TreeQuery};
use crate::work::{Choice, Limits, Workspace};

/// Answers questions on any grid, and keeps its scratch space between them. Use one for each thread.
///
/// Once it is warm, a short route on a huge map costs what it explores.
///
/// ```
/// use wallbreak::{Cell, Grid, Query, Rules, Solver};
///
/// let (grid, rules, mut solver) = (Grid::new(100, 100)?, Rules::new(), Solver::new());
/// for col in 0..100 {
///     let route = solver.route(&grid, &rules, &Query::new(Cell::new(0, 0), Cell::new(0, col)))?;
///     assert_eq!(route.cost(), col as f64);
/// }
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Solver {
    pub(crate) work: Workspace,
}

impl Solver {
    /// A solver with the default [`Limits`], on the best [`InstructionSet`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the bounds on each search from now on.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.work.meter.limits = limits;
        self
    }

    /// Runs on this instruction set, for tests and benchmarks.
    pub fn instruction_set(mut self, set: InstructionSet) -> Self {
        self.work.simd = set;
        self
    }

    /// The names of the searches that the planner chooses from. Not part of the stable API.
    #[doc(hidden)]
    pub fn searches() -> Vec<&'static str> {
        plan::names()
    }

    /// Runs this search alone, however slow. A question that it cannot answer is out of work. Not part of the
    /// stable API.
    #[doc(hidden)]
    pub fn only(mut self, search: &'static str) -> Self {
        self.work.choice = Choice::Only(search);
        self
    }

    /// Passes over this search. Not part of the stable API.
    #[doc(hidden)]
    pub fn without(mut self, search: &'static str) -> Self {
        self.work.choice = Choice::Without(search);
        self
    }

    /// Passes over the specialised searches. Not part of the stable API.
    #[doc(hidden)]
    pub fn general_only(self) -> Self {
        self.only("general")
    }

    /// Finds the best route from any start to any goal.
    ///
    /// Every start must be floor, or [snap](Rules::snap_start) to it, and every cell on the map. A goal that cannot be entered is just
    /// unreachable; [`explain`](Self::explain) says why.
    pub fn route(&mut self, grid: &Grid, rules: &Rules, query: &Query) -> Result<Route, Error> {
        plan::route::solve(grid, rules, query, self.begin())
    }

    /// Finds every cell's least cost.
    pub fn field(&mut self, grid: &Grid, rules: &Rules, query: &FieldQuery) -> Result<Field, Error> {
        plan::field::solve(grid, rules, query, self.begin())
    }

    /// Finds each cell's least cost of a route from a start to a goal that passes through it. It takes two fields.
    ///
    /// Refused under rules that remember more than a heading: budgets, patterns, keys, runs, stops and `max_turn`.
    pub fn corridor(&mut self, grid: &Grid, rules: &Rules, query: &CorridorQuery) -> Result<Corridor, Error> {
        corridor::solve(grid, rules, query, self.begin())
    }

    /// Finds the cheapest set of cells that joins all terminals, or [the cheapest moves](TreeQuery::by_length).
    ///
    /// Every terminal must be floor, and the map must have no gate, one-way cell, door, link, fence or direction costs. Terminals that touch, or
    /// that free cells join, count as one.
    ///
    /// The tree is [`optimal`](Tree::optimal) for up to 3 terminals on any map, for up to 12 on 100 × 100
    /// cells, and often for more. The proof gets a fixed amount of work, a second's worth at most, or else the
    /// solver's [`max_work`](Limits::max_work) if one is set. When work or memory runs out, the answer is the
    /// best tree so far with a true [`lower_bound`](Tree::lower_bound).
    pub fn connect(&mut self, grid: &Grid, query: &TreeQuery) -> Result<Tree, Error> {
        plan::tree::solve(grid, query, self.begin())
    }

    /// Takes back a field that is no longer needed, so that the next one reuses its memory.
    pub fn recycle(&mut self, field: Field) {
        *self.work.scratch.get() = field.values;
    }

    /// The workspace, ready for a new question.
    pub(crate) fn begin(&mut self) -> &mut Workspace {
        self.work.meter.restart();
        &mut self.work
    }
}

impl Grid {
    /// The cells that a question's starts stand for: each itself if it is floor, and else what it
    /// [snaps](Rules::snap_start) to, which may be nothing.
    #[doc(hidden)]
    pub fn snap(&self, rules: &Rules, query: &Query) -> Result<Vec<Vec<Cell>>, Error> {
        let board = Board::new(self, rules, &query.departure)?;
        query
            .starts
            .iter()
            .map(|&start| self.layers().check_contains("start", start).and_then(|()| board.snap(start)))
            .collect()
    }

    /// Finds the best route between two cells. A [`Solver`] is faster for many, and takes richer questions.
    pub fn route(&self, start: Cell, goal: Cell, rules: &Rules) -> Result<Route, Error> {
        Solver::new().route(self, rules, &Query::new(start, goal))
    }

    /// Finds the least cost of reaching every cell from one.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules};
    ///
    /// let field = Grid::from_text(".23")?.field(Cell::new(0, 0), &Rules::new())?;
    /// assert_eq!(field.to_vec(), [0.0, 2.0, 5.0]);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn field(&self, start: Cell, rules: &Rules) -> Result<Field, Error> {
        Solver::new().field(self, rules, &FieldQuery::new([start]))
    }

    /// Finds the cheapest set of cells that joins these terminals. See [`Solver::connect`].
    ///
    /// ```
    /// use wallbreak::{Cell, Grid};
    ///
    /// let grid = Grid::from_text(
    ///     "2.2\n\
    ///      .3.",
    /// )?;
    /// let tree = grid.connect(&[Cell::new(0, 1), Cell::new(1, 0), Cell::new(1, 2)])?;
    /// assert_eq!((tree.cost(), tree.optimal()), (3.0, true));
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn connect(&self, terminals: &[Cell]) -> Result<Tree, Error> {
        Solver::new().connect(self, &TreeQuery::new(terminals.iter().copied()))
    }
}

impl Field {
    /// The route that gives a cell its cost: from its start, or toward its goal.
    ///
    /// The first call takes linear time. Then each takes the time of the path, or of a new search under a
    /// rule with memory, such as a budget, a pattern, a turn cost or keys.
    pub fn route(&self, cell: Cell) -> Result<Route, Error> {
        self.route_with(&mut Solver::new(), cell)
    }

    /// As [`route`](Self::route), with any new search under this solver's limits.
    pub fn route_with(&self, solver: &mut Solver, cell: Cell) -> Result<Route, Error> {
        self.grid.layers().check_contains("cell", cell)?;
        let remembers = self.cost(cell).is_finite() && self.rule_with_memory()?.is_some();
        let Some(source) = (if remembers { self.source(cell)? } else { None }) else {
            return self.route_along_steps(cell);
        };
        let (start, goal) = if self.query.toward { (cell, source) } else { (source, cell) };
        let mut query = Query { departure: self.query.departure.clone(), ..Query::new(start, goal) };
        let own = self
            .query
            .seeds()
            .filter(|seed| seed.0 == source)
            .map(|seed| seed.1)
            .fold(f64::INFINITY, f64::min);
        if let Some(most) = query.departure.max_cost.as_mut().filter(|most| own > 0.0 && most.is_finite()) {
            *most = (self.board()?.max_cost - own).max(0.0);
        }
        let route = solver.route(&self.grid, &self.rules, &query)?;
        Ok(Route { cost: own + route.cost, ..route })
    }

    fn route_along_steps(&self, cell: Cell) -> Result<Route, Error> {
        if self.cost(cell).is_infinite() {
            let status = if self.status == Status::Found { Status::Unreachable } else { self.status };
            return Ok(Route::none(status, self.search));
        }
        let forest = self.forest()?;
        let next = |&at: &Cell| forest.next(self.grid.layers(), at);
        let mut path = collected(std::iter::successors(Some(cell), next))?;
        if !self.query.toward {
            path.reverse();
        }
        plan::route::complete(&self.board()?, Found::new(self.cost(cell), path), self.search)
    }
}
