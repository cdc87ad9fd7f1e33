//! The searches. The general one answers every question; each of the others lists the features that it supports,
//! and then gives the same cost sooner. None calls another: one that gives up returns to the planner, and one that needs
//! the answer to an easier question [asks](Ask) it.

pub(crate) mod access;
mod bucket_queue;
pub(crate) mod components;
pub(crate) mod dijkstra;
pub(crate) mod general;
mod heuristic;
mod map_class;
mod paged;
mod slack_list;
pub(crate) mod steiner;
mod tour;
pub(crate) mod union_find;

#[cfg(feature = "simd")]
pub(crate) mod budget;
#[cfg(feature = "simd")]
pub(crate) mod dead_ends;
#[cfg(feature = "simd")]
pub(crate) mod hierarchy;
#[cfg(feature = "simd")]
pub(crate) mod hops;
#[cfg(feature = "simd")]
pub(crate) mod itinerary;
#[cfg(feature = "simd")]
pub(crate) mod relaxation;
#[cfg(feature = "simd")]
pub(crate) mod runs;
#[cfg(feature = "simd")]
pub(crate) mod uniform;
#[cfg(feature = "simd")]
pub(crate) mod zero_one;

use std::cell::OnceCell;

use crate::board::{Board, Feature, Features, Goals, Window};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend};
use crate::field::{DistanceMap, Forest};
use crate::grid::{Layers, Statistics};
use crate::query::Query;
use crate::route::Tradeoff;
use crate::rules::Rules;
use crate::tree::Branch;
use crate::work::{Halt, Workspace};

/// A search, as the planner sees it.
pub(crate) struct Search<Suits, Run> {
    pub name: &'static str,
    /// It is never asked a question with any other feature.
    pub supports: Features,
    /// Whether it is likely to be the quickest. This is a matter of speed alone.
    pub suits: Suits,
    /// It gives the true answer, or [gives up](Halt::GaveUp).
    pub run: Run,
}

/// What a search that gave up found out, for those that follow. It bears on their speed alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finding {
    /// About how many ticks the best route loses over a straight one.
    Detour(u64),
    /// Routes wind too much for tiles.
    Winding,
}

/// A checked question about one route. Every start is floor.
pub(crate) struct RouteJob<'a> {
    pub board: &'a Board<'a>,
    pub starts: &'a [Cell],
    pub goals: &'a Goals,
    pub wants_path: bool,
    pub finding: OnceCell<Finding>,
    pub ask: &'static Ask,
}

/// The planner, for a search's easier questions.
pub(crate) struct Ask {
    /// It gives up unless a kernel can answer.
    pub field: RunField,
    pub route: RunRoute,
}

impl<'a> RouteJob<'a> {
    pub fn new(
        board: &'a Board,
        starts: &'a [Cell],
        goals: &'a Goals,
        wants_path: bool,
        ask: &'static Ask,
    ) -> Self {
        Self { board, starts, goals, wants_path, finding: OnceCell::new(), ask }
    }

    pub fn features(&self) -> Features {
        self.board.features.and(self.goals.features(self.starts))
    }

    /// The same question on another board.
    pub fn on<'b>(&'b self, board: &'b Board<'b>) -> RouteJob<'b> {
        RouteJob { board, finding: OnceCell::new(), ..*self }
    }

    /// The best route from some floor to a cell, or else to the goals.
    fn leg(&self, starts: &[Cell], end: Option<Cell>, work: &mut Workspace) -> Result<Option<Found>, Halt> {
        let only =
            end.map(|end| Goals::new(self.board, &Query::many([], [end]), &mut work.meter)).transpose()?;
        (self.ask.route)(
            &RouteJob { starts, goals: only.as_ref().unwrap_or(self.goals), ..self.on(self.board) },
            work,
        )
    }

    /// Every cell on which a route may end, some perhaps twice.
    pub fn goal_cells(&self) -> Result<Vec<Cell>, Error> {
        self.goals.open_cells(self.board)
    }

    /// The rows and columns that the starts and goals span: about the moves of a route on open ground.
    pub fn span(&self) -> usize {
        if let ([start], [goal]) = (self.starts, &self.goals.cells[..]) {
            return start.row.abs_diff(goal.row) + start.col.abs_diff(goal.col) + 2;
        }
        span_of(self.starts.iter().chain(&self.goals.cells).copied())
    }

    /// Whether a search would probably look at one of so many parts of the map, or more.
    #[inline]
    pub fn spans(&self, parts: usize) -> bool {
        spans(self.board.layers(), self.span(), parts)
    }

    /// The start and the goal, for a search that supports no more than one of each. The goal can be entered.
    pub fn endpoints(&self) -> (Cell, Cell) {
        (self.starts[0], self.goals.cells[0])
    }
}

/// The rows plus the columns of the window around some cells.
#[inline]
fn span_of(cells: impl Iterator<Item = Cell>) -> usize {
    let window = Window::around(cells);
    window.rows.len() + window.cols.len()
}

/// Whether ends that [span](span_of) so many cells take in one of so many parts of a map, or more.
#[inline]
fn spans(map: &Layers, span: usize, parts: usize) -> bool {
    span.saturating_mul(span.min(map.rows).min(map.cols)) >= map.cells() / parts
}

/// The best route.
#[derive(Default)]
pub(crate) struct Found {
    pub cost: f64,
    /// May be empty unless the job wants it.
    pub path: Vec<Cell>,
    /// May be empty unless the rules ask for it and allow a break.
    pub tradeoff: Vec<Tradeoff>,
}

impl Found {
    pub fn new(cost: f64, path: Vec<Cell>) -> Self {
        Self { cost, path, tradeoff: Vec::new() }
    }

    /// Goes on by a route that starts where this one ends.
    fn append(&mut self, next: Self) -> Result<(), Error> {
        let joint = usize::from(!self.path.is_empty());
        self.cost += next.cost;
        extend(&mut self.path, next.path.into_iter().skip(joint))
    }
}

/// A search for one route. It may stop at the board's `max_cost`, or leave that to the planner.
pub(crate) type RouteSearch = Search<fn(&RouteJob) -> bool, RunRoute>;
type RunRoute = fn(&RouteJob, &mut Workspace) -> Result<Option<Found>, Halt>;

/// A checked question about every cell.
pub(crate) struct FieldJob<'a> {
    pub board: &'a Board<'a>,
    /// The starts, which are floor, or with `toward` the goals that can be entered, of which there may be none.
    pub sources: &'a [Cell],
    /// What each starts from, within the board's `max_cost`. Empty if that is 0 for all.
    pub start_costs: &'a [f64],
    pub toward: bool,
    /// Stops once the cheapest of these is known. Costs below its own are then exact; the others may be too
    /// high, but are truly no lower than it.
    pub until: Option<&'a Goals>,
    /// Heads for `until`, as A* does. Only the cost of the goal that is found is then sure to be exact.
    pub steered: bool,
    /// The most threads that it may use, or 0 for no limit.
    pub threads: usize,
    pub finding: OnceCell<Finding>,
    /// As [`Ask::field`], unless this is such an easier question.
    pub ask_for_field: Option<RunField>,
}

impl<'a> FieldJob<'a> {
    pub fn new(board: &'a Board<'a>, sources: &'a [Cell], toward: bool) -> Self {
        Self {
            board,
            sources,
            start_costs: &[],
            toward,
            until: None,
            steered: false,
            threads: 1,
            finding: OnceCell::new(),
            ask_for_field: None,
        }
    }

    /// The same question on another board.
    pub fn on<'b>(&'b self, board: &'b Board<'b>) -> FieldJob<'b> {
        FieldJob { board, finding: OnceCell::new(), ..*self }
    }

    pub fn features(&self) -> Features {
        let goals = self.until.map_or(Features::NONE, |goals| goals.features(&[]).with(&[Feature::Until]));
        self.board
            .features
            .and(goals)
            .when(Feature::Toward, self.toward)
            .when(Feature::StartCosts, !self.start_costs.is_empty())
    }

    /// Each source, with its cost.
    pub fn seeds(&self) -> impl Iterator<Item = (Cell, f64)> + use<'a> {
        self.sources.iter().copied().zip(self.start_costs.iter().copied().chain(std::iter::repeat(0.0)))
    }

    /// The sources, in order, but for those whose start cost is undercut by a route from another.
    pub fn roots(&self, values: &DistanceMap) -> Result<Vec<Cell>, Error> {
        let mut roots =
            collected(self.seeds().filter(|&(cell, cost)| values.get(cell) >= cost).map(|seed| seed.0))?;
        roots.sort_unstable();
        roots.dedup();
        Ok(roots)
    }

    /// No source starts from more.
    pub fn head_start(&self) -> f64 {
        self.start_costs.iter().copied().fold(0.0, f64::max)
    }
}

/// What a search for a field gives beside the costs.
#[derive(Default)]
pub(crate) struct FoundField {
    /// Without it, it is [found](crate::plan::field::forest) if it is asked for.
    pub forest: Option<Forest>,
    /// The cheapest of the job's `until`, if one was reached.
    pub goal: Option<Cell>,
}

/// A search for a field. It overwrites the distance map, and leaves out what is above the board's `max_cost`.
pub(crate) type FieldSearch = Search<fn(&FieldJob) -> bool, RunField>;
type RunField = fn(&FieldJob, &mut Workspace, &mut DistanceMap) -> Result<FoundField, Halt>;

/// A checked question about joining terminals.
#[derive(Clone, Copy)]
pub(crate) struct TreeJob<'a> {
    pub layers: &'a Layers,
    pub statistics: Statistics,
    pub features: Features,
    /// As given: at least one, all floor. They may repeat or touch.
    pub terminals: &'a [Cell],
    /// Where among those each area ends, or nothing if each cell is one.
    pub ends: &'a [usize],
    /// The rules for its moves, if it pays for those.
    pub by_length: Option<&'a Rules>,
    pub outside: bool,
    /// What each unit of hardness adds to a wall's cost, if walls may be chosen and the map has any.
    pub wall_price: Option<f64>,
    pub wants_cells: bool,
}

impl<'a> TreeJob<'a> {
    /// The cells of each terminal.
    pub fn areas(&self) -> impl Iterator<Item = &'a [Cell]> + use<'a> {
        let (cells, ends) = (self.terminals, self.ends);
        let areas = [0].iter().chain(ends).zip(ends).map(|(&first, &end)| &cells[first..end]);
        areas.chain(cells.chunks(1).take(if ends.is_empty() { cells.len() } else { 0 }))
    }

    /// What it costs to choose a cell on the map that is no terminal, beside any moves, if it may be chosen.
    #[inline(always)]
    pub fn price(&self, cell: Cell) -> Option<f64> {
        let layers = self.layers;
        let own = || if self.by_length.is_some() { 0.0 } else { layers.cost(cell) };
        if layers.floor.get(cell) {
            return Some(own());
        }
        let price = self.wall_price.filter(|_| layers.walls.get(cell))?;
        Some(own() + price * f64::from(layers.hardness(cell)))
    }

    /// Whether every price is whole, so that sums below 2^53 are exact.
    pub fn is_exact(&self) -> bool {
        self.statistics.floor.whole
            && self.by_length.is_none()
            && self.wall_price.is_none_or(|price| self.statistics.walls.whole && price.fract() == 0.0)
    }
}

/// A tree that joins the terminals.
pub(crate) struct FoundTree {
    pub cost: f64,
    /// Equal to the cost if that is proven to be the least.
    pub lower_bound: f64,
    /// With the terminals, in any order, and repeats allowed. May be empty unless the job wants them.
    pub cells: Vec<Cell>,
    pub branches: Option<Vec<Branch>>,
}

/// A search for a tree. It returns `None` if the terminals cannot be joined.
pub(crate) type TreeSearch =
    Search<fn(&TreeJob) -> bool, fn(&TreeJob, &mut Workspace) -> Result<Option<FoundTree>, Halt>>;
