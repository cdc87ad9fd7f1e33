//! A field toward goals that follows its grid through edits.

mod changes;
mod repair;

use std::collections::BTreeMap;
use std::mem;
use std::sync::OnceLock;

pub use changes::Changes;
use repair::Repair;

use crate::board::{Board, Feature, Window};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend, push};
use crate::field::{DistanceMap, Field, Forest, Ranks};
use crate::grid::{Change, Grid, Revision};
use crate::plan::{self, field::SAFE_COST};
use crate::query::FieldQuery;
use crate::route::Status;
use crate::rules::Rules;
use crate::solver::Solver;
use crate::terrain::Terrain;
use crate::work::{Halt, Meter};

/// A [`Field`] toward goals that is repaired after edits: what a crowd on a changing map needs.
///
/// After each [`update`](Self::update), its costs and steps are those of a fresh field. It does not hold on to its
/// grid, so edits copy nothing, and any number of flows can follow one grid.
///
/// ```
/// use wallbreak::{Cell, Grid, Rules, Terrain};
///
/// let (mut grid, unit) = (Grid::new(2, 3)?, Cell::new(0, 0));
/// let mut flow = grid.flow([Cell::new(0, 2)], &Rules::new())?;
/// assert_eq!(flow.step(unit)?, Some(Cell::new(0, 1)));
///
/// grid.set(Cell::new(0, 1), Terrain::WALL)?;
/// assert_eq!(flow.update(&grid)?.collect::<Vec<_>>(), [unit, Cell::new(0, 1)]);
/// assert_eq!((flow.cost(unit), flow.step(unit)?), (4.0, Some(Cell::new(1, 0))));
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Debug)]
pub struct Flow {
    /// On a copy of the grid that is its own.
    field: Field,
    /// As it was given, with the latest goals.
    query: FieldQuery,
    have_goals_moved: bool,
    /// Of the grid that it follows. None after a failure.
    followed: Option<Revision>,
    /// None under rules that cannot be repaired.
    basis: Option<Basis>,
    /// The cells that an update has touched, with the costs that they showed before. The first entry of each counts.
    before: Vec<(Cell, f64)>,
    changes: changes::Words,
    solver: Solver,
}

/// What a repair starts from, beside the costs.
#[derive(Debug)]
struct Basis {
    /// Of the grid that was searched.
    searched: Revision,
    /// Each goal, with its start cost, in order.
    seeds: Vec<(Cell, f64)>,
    /// For [`Ranks`].
    level_moves: Vec<u32>,
    max_cost: f64,
    /// The work after which a repair gives way to a fresh field.
    patience: u64,
}

impl Grid {
    /// A field toward goals that can follow this grid's edits. [`Solver::flow`] takes richer questions.
    pub fn flow(&self, goals: impl IntoIterator<Item = Cell>, rules: &Rules) -> Result<Flow, Error> {
        Solver::new().flow(self, rules, &FieldQuery::toward(goals))
    }
}

impl Solver {
    /// Finds a field [toward](FieldQuery::toward) goals that can follow the grid's edits.
    pub fn flow(&mut self, grid: &Grid, rules: &Rules, query: &FieldQuery) -> Result<Flow, Error> {
        if !query.toward {
            let why = "it leads to goals, so ask for a field toward them";
            return Err(Error::Conflict { first: "a flow", second: "a field from starts", why });
        }
        let field = self.field(&grid.detached()?, rules, query)?;
        let (basis, (before, changes)) = (Basis::of(&field, self.work.meter.spent())?, Default::default());
        Ok(Flow {
            followed: (field.status == Status::Found).then(|| grid.revision()),
            field,
            query: query.try_clone()?,
            have_goals_moved: false,
            basis,
            before,
            changes,
            solver: Solver::new().instruction_set(self.work.simd),
        })
    }
}

impl Flow {
    /// The field as of the last update, with all its costs, directions and routes.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// A cell's cost: infinity if there is no route, or the cell is off the map.
    #[inline]
    pub fn cost(&self, cell: Cell) -> f64 {
        self.field.cost(cell)
    }

    /// As [`Field::step`], in a time that does not grow with the map wherever the field can be repaired.
    pub fn step(&self, cell: Cell) -> Result<Option<Cell>, Error> {
        let mut next = None;
        self.with_steps(&mut [cell], |_, step| next = step).map(|()| next)
    }

    /// Moves each unit by its [`step`](Self::step), if it has one. After an error, none has moved.
    pub fn advance(&self, units: &mut [Cell]) -> Result<(), Error> {
        self.with_steps(units, |unit, step| *unit = step.unwrap_or(*unit))
    }

    fn with_steps(
        &self,
        cells: &mut [Cell],
        mut take: impl FnMut(&mut Cell, Option<Cell>),
    ) -> Result<(), Error> {
        let Field { grid, values, status, .. } = &self.field;
        cells.iter().try_for_each(|&cell| grid.layers().check_contains("cell", cell))?;
        if *status != Status::Found {
            return Ok(());
        }
        self.field.check_steps("a flow's steps")?;
        let Some(Basis { seeds, level_moves, .. }) = &self.basis else {
            return cells.iter_mut().try_for_each(|cell| self.field.step(*cell).map(|step| take(cell, step)));
        };
        let ranks = Ranks { board: &self.field.board()?, values, level_moves, toward: true };
        // Many units may stand on the portals of one name.
        let mut hubs = BTreeMap::new();
        let mut best_through = |hub| *hubs.entry(hub).or_insert_with(|| ranks.best_through(hub));
        for cell in cells {
            let is_root = repair::start_cost(seeds, *cell) <= values.get(*cell);
            let step = if is_root { None } else { ranks.step(*cell, &mut best_through) };
            take(cell, step.map(|step| step.0));
        }
        Ok(())
    }

    /// The goals, as they were last given.
    pub fn goals(&self) -> &[Cell] {
        &self.query.sources
    }

    /// Puts other goals, with no [start costs](FieldQuery::start_costs), in their place from the next update on.
    pub fn set_goals(&mut self, goals: impl IntoIterator<Item = Cell>) -> Result<(), Error> {
        let goals = collected(goals)?;
        goals.iter().try_for_each(|&goal| self.field.grid.layers().check_contains("goal", goal))?;
        if goals.is_empty() && !self.query.outside {
            return Err(Error::Missing { role: "goal" });
        }
        self.have_goals_moved |= goals != self.query.sources || !self.query.start_costs.is_empty();
        (self.query.sources, self.query.start_costs) = (goals, Vec::new());
        Ok(())
    }

    /// Catches up with the grid's edits and with moved goals, and gives the cells whose cost has changed.
    ///
    /// It repairs what depends on the edits, and finds the field afresh if that is much of it. So it does under a rule
    /// with memory, such as a budget or a turn cost, and after an edit of a portal. Any grid of the same shape will do.
    ///
    /// If the search fails, as when an edit brings in a key for a door, no cell has a cost or a step until an update
    /// succeeds.
    pub fn update(&mut self, grid: &Grid) -> Result<Changes<'_>, Error> {
        let mut solver = mem::take(&mut self.solver);
        let outcome = self.update_with(&mut solver, grid).map(drop);
        self.solver = solver;
        outcome.map(|()| self.changes.iter())
    }

    /// As [`update`](Self::update), under this solver's limits. If they stop it, the [`field`](Self::field) says so.
    pub fn update_with(&mut self, solver: &mut Solver, grid: &Grid) -> Result<Changes<'_>, Error> {
        if grid.shape() != self.field.grid.shape() {
            let [expected, found] =
                [&self.field.grid, grid].map(|grid| format!("of the shape {}", grid.shape().sides()));
            return Err(Error::BadOption { option: "the flow's grid", expected, found });
        }
        self.before.clear();
        self.changes.clear();
        if self.have_goals_moved || self.followed != Some(grid.revision()) {
            self.catch_up(solver, grid).inspect_err(|_| self.clear())?;
        }
        Ok(self.changes.iter())
    }

    fn catch_up(&mut self, solver: &mut Solver, grid: &Grid) -> Result<(), Error> {
        self.field.forest = OnceLock::new();
        let have_goals_moved = mem::take(&mut self.have_goals_moved);
        let Some(edits) = self.followed.and_then(|revision| grid.changes_since(revision)) else {
            return self.rebuild(solver, grid.detached()?, grid.revision());
        };
        let mut has_portal = false;
        for cell in edits.clone().map(Change::cell) {
            push(&mut self.before, (cell, self.field.cost(cell)))?;
            has_portal |= is_portal(grid, cell) || is_portal(&self.field.grid, cell);
        }
        // Or else the edits would copy the grid.
        let hides_walls = self.field.hidden_walls.take().is_some();
        edits.clone().try_for_each(|edit| self.field.grid.copy_change(grid, edit))?;
        let is_repaired = match self.repair(solver, have_goals_moved, has_portal, hides_walls) {
            Err(Halt::Failed(error)) => return Err(*error),
            outcome => outcome.is_ok(),
        };
        if !is_repaired {
            return self.rebuild(solver, self.field.grid.clone(), grid.revision());
        }
        (self.followed, self.field.search) = (Some(grid.revision()), plan::REPAIR);
        self.changes.list(&mut self.before, &self.field)
    }

    /// Whether or not it gets through, the field then shows its old costs wherever `before` has none.
    fn repair(
        &mut self,
        solver: &mut Solver,
        have_goals_moved: bool,
        has_portal: bool,
        hid_walls: bool,
    ) -> Result<(), Halt> {
        let (Self { field, basis, before, query, .. }, work) = (self, solver.begin());
        let board = &Board::within(&field.grid, &field.rules, &query.departure, &mut Meter::default())?;
        field.hidden_walls = (board.budget > 0 || hid_walls).then(|| board.grid.clone());
        let is_fit =
            |basis: &&mut Basis| Forest::can_trace(board) && board.max_cost == basis.max_cost && !has_portal;
        let basis = basis.as_mut().filter(is_fit).ok_or(Halt::GaveUp)?;
        // A wall may change which positions of a footprint ride, and yet change no position.
        if board.features.has(Feature::Riding) && field.rules.footprint.is_some() {
            return Err(Halt::GaveUp);
        }
        let mut edited =
            collected(board.grid.changes_since(basis.searched).ok_or(Halt::GaveUp)?.map(Change::cell))?;
        // A portal that a radius closes leaves its hub, and so the others that leant on it cannot be found.
        if edited.iter().any(|&cell| is_portal(board.drawn, cell) && !board.is_floor(cell)) {
            return Err(Halt::GaveUp);
        }
        extend(&mut edited, before.iter().map(|entry| entry.0))?;
        if have_goals_moved {
            extend(&mut edited, basis.seeds.iter().map(|seed| seed.0))?;
            (field.query, field.given) = plan::field::checked(board, query)?;
            basis.seeds = seeds(&field.query)?;
            extend(&mut edited, basis.seeds.iter().map(|seed| seed.0))?;
        }
        basis.searched = board.grid.revision();
        Repair::new(board, &mut field.values, basis, before, work).run(edited)
    }

    fn rebuild(&mut self, solver: &mut Solver, own: Grid, revision: Revision) -> Result<(), Error> {
        let fresh = solver.field(&own, &self.field.rules, &self.query)?;
        self.basis = Basis::of(&fresh, solver.work.meter.spent())?;
        self.changes.compare(&mut self.before, &self.field, &fresh)?;
        self.followed = (fresh.status == Status::Found).then_some(revision);
        solver.recycle(mem::replace(&mut self.field, fresh));
        Ok(())
    }

    fn clear(&mut self) {
        (self.field.status, self.field.values) = (Status::Unreachable, DistanceMap::default());
        (self.followed, self.basis, self.field.memory) = (None, None, OnceLock::new());
    }
}

impl Basis {
    /// For a field that took so much work, if it can be repaired.
    fn of(field: &Field, work: u64) -> Result<Option<Self>, Error> {
        if field.status != Status::Found {
            return Ok(None);
        }
        let (board, values) = (&field.board()?, &field.values);
        let most = values.max(SAFE_COST);
        if !Forest::can_trace(board) || most >= SAFE_COST {
            return Ok(None);
        }
        let (seeds, has_free_moves) = (seeds(&field.query)?, most + board.cheapest_move() / 2.0 == most);
        let roots = collected(seeds.iter().filter(|seed| seed.1 <= values.get(seed.0)).map(|seed| seed.0))?;
        let all = has_free_moves.then(|| Window::whole(board.layers()).into_cells()).into_iter().flatten();
        let linked = board.links.iter().flat_map(|links| links.cells());
        let ranks = Ranks { board, values, level_moves: &[], toward: true };
        let level_moves = ranks.find_level_moves(all.chain(linked), &roots, |_, _| {})?;
        let patience = repair::patience(field, work, has_free_moves);
        Ok(Some(Self {
            searched: board.grid.revision(),
            seeds,
            level_moves,
            max_cost: board.max_cost,
            patience,
        }))
    }
}

fn is_portal(grid: &Grid, cell: Cell) -> bool {
    matches!(grid.layers().special(cell), [Terrain::Portal(_)])
}

/// Each goal once, with its least start cost, in order.
fn seeds(query: &FieldQuery) -> Result<Vec<(Cell, f64)>, Error> {
    let mut seeds = collected(query.seeds().map(|(cell, cost)| (cell, cost + 0.0)))?;
    seeds.sort_unstable_by_key(|&(cell, cost)| (cell, cost.to_bits()));
    seeds.dedup_by_key(|seed| seed.0);
    Ok(seeds)
}
