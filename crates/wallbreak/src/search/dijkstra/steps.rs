//! The topology of a weighted grid, in the form that the kernels read.

use crate::board::{Blocked, Board, Feature, Features, Pricing, Topology};
use crate::cell::Cell;
use crate::grid::{Layers, Plane};
use crate::hex::Hex;
use crate::rules::Diagonal;
use crate::slope::Slopes;
use crate::way::Way;

/// A step leads from a cell whose cost is known to the next one. Toward goals, that is against the move.
pub(crate) struct Steps<'a> {
    pub layers: &'a Layers,
    pub blocked: &'a Blocked,
    /// A step between two of these cells has no length.
    pub riding: Option<&'a Plane>,
    pub topology: Topology<'a>,
    /// Of its eight ways, a hexagon has six.
    pub hex: Option<Hex>,
    /// 4 or 8.
    pub ways: usize,
    /// The most rows, or columns, that a move goes.
    pub reach: usize,
    pub diagonal: Diagonal,
    /// Its shares are those of the known cell, then of the next.
    pub pricing: Pricing,
    /// Whether every step into a cell is allowed and costs the same, but for the [local filters](Topology::has_local_filters).
    pub depend_on_next_cell_alone: bool,
    /// Whether each direction must have a price of its own.
    pub has_every_price: bool,
    /// Whether steps have factors, or some are knight's moves.
    pub is_on_terrain: bool,
    /// Whether only the topology knows the price of every step.
    pub asks_topology: bool,
    pub slopes: Option<Slopes<'a>>,
    /// Whether walls can be entered.
    pub breaks: bool,
    /// Whether breaks are counted, so that steps into walls are taken apart from the rest.
    pub is_layered: bool,
    /// Whether a step pays for breaking the known cell, and not the next.
    pub toward: bool,
    /// Whether every step's cost is whole.
    pub is_whole: bool,
    /// About what the cheapest step costs that is not free, or 0 if that is not known.
    pub cheapest: f64,
    /// Few steps cost more.
    pub usual: f64,
    /// No step costs more.
    pub costliest: f64,
    /// What a turn costs on top of its step, or 0 if that rule is lifted.
    pub turn_cost: f64,
    pub max_cost: f64,
}

impl<'a> Steps<'a> {
    pub fn new(board: &'a Board, toward: bool) -> Self {
        let (costs, breaks, mut pricing) = (board.costs(), board.budget > 0, board.pricing);
        let (ways, hex) = (board.directions().len(), board.layers().hex);
        let diagonal = hex.map_or(board.rules.diagonal, |_| Diagonal::Squeeze);
        pricing.per_break = if breaks { pricing.per_break } else { 0.0 };
        if toward && costs.uniform().is_none() {
            pricing.shares.reverse();
        }
        let (Pricing { shares, per_break, .. }, lengths) = (pricing, board.lengths());
        let is_whole = |value: f64| value as i64 as f64 == value;
        let shortest = lengths.clone().fold(f64::MAX, f64::min);
        let is_on_terrain = board.features.among(Features::TERRAIN) != Features::NONE;
        Self {
            layers: board.layers(),
            blocked: &board.blocked,
            riding: board.riding.as_ref().map(|riding| &riding.0),
            topology: board.topology(),
            hex,
            ways,
            reach: if board.features.has(Feature::Knight) { 2 } else { 1 },
            diagonal,
            pricing,
            depend_on_next_cell_alone: shares[0] == 0.0
                && !(toward && per_break > 0.0)
                && board.riding.is_none()
                && hex.is_none()
                && !is_on_terrain
                && lengths.clone().all(|length| length == shortest)
                && matches!(diagonal, Diagonal::Never | Diagonal::Squeeze),
            has_every_price: is_on_terrain,
            asks_topology: is_on_terrain || board.features.has(Feature::Volume),
            is_on_terrain,
            slopes: board.slopes(),
            breaks,
            is_layered: board.features.has(Feature::BreakLimit),
            toward,
            is_whole: costs.whole
                && !is_on_terrain
                && lengths.clone().all(is_whole)
                && shares.into_iter().all(is_whole)
                && is_whole(per_break)
                && board.has_whole_links(),
            cheapest: costs.min.max(if costs.whole { 1.0 } else { 0.0 })
                * shortest
                * board.factor_range().least,
            usual: board.usual_move() + per_break,
            costliest: board.costliest_step(),
            turn_cost: if board.features.has(Feature::TurnCost) { board.rules.turn_cost } else { 0.0 },
            max_cost: board.max_cost,
        }
    }

    pub fn with_every_price(self) -> Self {
        Self { has_every_price: true, ..self }
    }

    /// Whether only floor is entered, and every step between two cells of it has its length and is allowed, but for its
    /// factor and the local filters.
    pub fn is_plain(&self) -> bool {
        let is_free = matches!(self.diagonal, Diagonal::Never | Diagonal::Squeeze);
        is_free && self.hex.is_none() && !self.breaks && self.riding.is_none()
    }

    /// No route that enters each cell once costs more.
    pub fn ceiling(&self) -> f64 {
        (self.costliest + self.turn_cost) * self.layers.cells() as f64
    }

    /// It is infinite if the step's factor forbids it.
    #[inline(always)]
    pub fn price(&self, known: Cell, next: Cell, way: usize) -> f64 {
        if self.asks_topology {
            let (from, way) =
                if self.toward { (next, Way::ALL[way].opposite()) } else { (known, Way::ALL[way]) };
            return self.topology.price(from, way).map_or(f64::INFINITY, |step| step.cost);
        }
        let (layers, entered) = (self.layers, if self.toward { known } else { next });
        let breaks = if self.breaks && layers.walls.get(entered) { layers.hardness(entered) } else { 0 };
        let rides = self.riding.is_some_and(|riding| riding.get(known) && riding.get(next));
        let length = if rides { 0.0 } else { self.pricing.lengths[way % 8] };
        let left = if self.pricing.shares[0] == 0.0 { 0.0 } else { layers.cost(known) };
        self.pricing.cost([left, layers.cost(next)], length, breaks.into())
    }
}
