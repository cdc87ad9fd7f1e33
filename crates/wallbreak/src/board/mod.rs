//! A grid as one question's rules see it: its [`Features`], what each cell is, and its [`Topology`].

mod blocked;
mod clearance;
mod cuboid;
mod distance;
mod factors;
mod features;
mod footprint;
mod goals;
mod knight;
mod links;
mod locks;
mod repricing;
mod riding;
mod starts;
mod topology;
mod voxels;
mod window;
pub(crate) mod zones;

use std::sync::Arc;

pub(crate) use blocked::Blocked;
pub(crate) use cuboid::Cuboid;
pub(crate) use distance::{Spacing, nearest};
pub(crate) use features::{Feature, Features};
pub(crate) use goals::Goals;
pub(crate) use links::{HubCosts, Links};
pub(crate) use locks::{Lock, Locks};
pub(crate) use repricing::Repriced;
pub(crate) use riding::Riding;
pub(crate) use topology::{FENCED, LOCKED, Move, Pricing, Refusal, Topology};
pub(crate) use voxels::Neighbours;
pub(crate) use window::Window;

use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::collected;
use crate::grid::{CostRange, Grid, Layers, Statistics};
use crate::pattern::{Pattern, joint_period};
use crate::query::{Departure, TOLERANCE};
use crate::rules::{Rules, StepCost};
use crate::terrain::Terrain;
use crate::way::Way;
use crate::work::{Halt, Meter};

/// A grid bound to checked rules, and to one question's departure.
#[derive(Clone)]
pub(crate) struct Board<'a> {
    pub drawn: &'a Grid,
    /// The map after zones, `radius`, `avoid_walls` and `footprint`: the one to search, and to keep derived data on.
    pub grid: Grid,
    pub rules: &'a Rules,
    pub departure: &'a Departure,
    pub statistics: Statistics,
    pub features: Features,
    /// The most breaks that a route may use: 0 if the map has no wall, and `u64::MAX` for no limit.
    pub budget: u64,
    pub pricing: Pricing,
    pub riding: Option<Arc<Riding>>,
    pub blocked: Blocked,
    pub links: Option<Arc<Links>>,
    pub locks: Option<Arc<Locks>>,
    /// The live keys that a route has to pick up to pass their doors, and those whose doors stay shut. The doors of any
    /// other stand open.
    pub tracked: u64,
    pub withheld: u64,
    /// The highest cost that the question accepts, with room for rounding. Infinite for no limit.
    pub max_cost: f64,
}

impl<'a> Board<'a> {
    pub fn new(drawn: &'a Grid, rules: &'a Rules, departure: &'a Departure) -> Result<Self, Error> {
        Self::within(drawn, rules, departure, &mut Meter::default()).map_err(Halt::into_error)
    }

    /// As [`new`](Self::new), with the grid to search worked out under a question's limits.
    pub fn within(
        drawn: &'a Grid,
        rules: &'a Rules,
        departure: &'a Departure,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        rules.check_dimensions(drawn.layers().is_volume())?;
        rules.check()?;
        let zoned = zones::apply(drawn, rules, meter)?;
        let zoned = zoned.as_ref().unwrap_or(drawn);
        if zoned.layers().hex.is_some() {
            rules.check_for_hexagons()?;
        }
        departure.check(zoned.layers())?;
        let (mut grid, mut blocked) =
            (clearance::apply(zoned, rules, meter)?, Blocked::new(&departure.blocked)?);
        let footprint = rules.footprint.filter(|&sides| sides != [1, 1]);
        if let Some(sides) = footprint {
            let covering =
                departure.blocked.iter().flat_map(|&cell| footprint::covering(cell, sides).into_cells());
            (grid, blocked) = (footprint::apply(&grid, sides, meter)?, Blocked::new(&collected(covering)?)?);
        }
        let statistics = grid.statistics();
        let budget = if statistics.wall_count == 0 { 0 } else { rules.budget() };
        let features = Features::in_force(rules, departure, &statistics, budget > 0);
        let mut board = Self {
            drawn,
            grid,
            rules,
            departure,
            statistics,
            features,
            budget,
            pricing: Pricing::new(rules, features),
            riding: rules.ride_walls.then(|| Riding::of(zoned, footprint)).transpose()?,
            blocked,
            links: None,
            locks: None,
            tracked: 0,
            withheld: 0,
            max_cost: f64::INFINITY,
        };
        if statistics.doors {
            board.bind_locks()?;
        }
        if statistics.links {
            board.bind_links()?;
        }
        if board.features.among(Features::TERRAIN) != Features::NONE {
            board.bind_factors()?;
        }
        if let Some(cost) = departure.max_cost {
            board.max_cost = cost + board.slack(cost);
        }
        Ok(board)
    }

    fn bind_links(&mut self) -> Result<(), Error> {
        self.links = Some(Links::of(&self.grid)?).filter(|links| !links.hubs.is_empty());
        let features = self.features.without(Features::of(&[Feature::Links]));
        self.features = features
            .when(Feature::Links, self.links.is_some())
            .when(Feature::HugeCosts, self.costliest_link() >= 1e280);
        Ok(())
    }

    /// The board without its links, which may make routes dearer.
    pub fn unlinked(&self) -> Self {
        Self { links: None, features: self.features.without(Features::of(&[Feature::Links])), ..self.clone() }
    }

    /// The board with some features lifted, which makes no route dearer: without costs, every cell has the least. It
    /// is only for searches that do not support those.
    pub fn lifting(&self, lifted: Features) -> Self {
        let mut board = Self { features: self.features.without(lifted), ..self.clone() };
        if lifted.has(Feature::Blocked) {
            board.blocked = Blocked::default();
        }
        if lifted.has(Feature::Keys) {
            board.tracked = 0;
        }
        if lifted.has(Feature::MaxCost) {
            board.max_cost = f64::INFINITY;
        }
        if lifted.has(Feature::BreakLimit) && self.budget > 0 {
            board.budget = u64::MAX;
        }
        if lifted.has(Feature::Gates) {
            (board.statistics.gate_count, board.statistics.gate_period) = (0, Some(1));
        }
        if lifted.has(Feature::Costs) {
            let least = CostRange { max: self.costs().min, ..self.costs() };
            (board.statistics.floor, board.statistics.walls) = (least, least);
            board.pricing.shares = [0.0, 1.0];
        }
        board
    }

    #[inline(always)]
    pub fn topology(&self) -> Topology<'_> {
        Topology(self)
    }

    #[inline(always)]
    pub fn layers(&self) -> &Layers {
        self.grid.layers()
    }

    pub fn spacing(&self) -> Spacing {
        Spacing::new(self.layers(), self.rules)
    }

    /// The steps along rows and columns that a move may take, from one cell or another.
    #[inline(always)]
    pub fn directions(&self) -> &'static [Direction] {
        let slants = self.features.has(Feature::Diagonals) || self.features.has(Feature::Hexagons);
        &Direction::ALL[..if slants { 8 } else { 4 }]
    }

    /// Those steps, and any knight's moves or ways to other layers.
    pub fn ways(&self) -> &'static [Way] {
        if self.features.has(Feature::Volume) {
            return self.rules.voxel_ways();
        }
        &Way::ALL[..if self.features.has(Feature::Knight) { 16 } else { self.directions().len() }]
    }

    /// The first of all ways, as far as any heading may be among them.
    pub fn headings(&self) -> &'static [Way] {
        &Way::ALL
            [..if self.features.has(Feature::Volume) { Way::ALL.len() } else { self.ways().len().max(8) }]
    }

    /// The lengths that a move to a neighbour may have.
    #[inline(always)]
    pub fn lengths(&self) -> impl Iterator<Item = f64> + Clone {
        let between_layers = match self.features.has(Feature::Volume).then(|| self.ways().len()) {
            None => 0,
            Some(6) => 1,
            Some(18) => 3,
            Some(_) => 4,
        };
        let within_layer = &self.pricing.lengths[..self.directions().len()];
        within_layer.iter().chain(&self.pricing.between_layers[..between_layers]).copied()
    }

    /// The costs of the cells that a route may enter.
    pub fn costs(&self) -> CostRange {
        self.statistics.costs(self.budget > 0)
    }

    /// No move costs more, with its breaks.
    pub fn costliest_step(&self) -> f64 {
        let hardest = if self.statistics.hard_walls { u32::MAX.into() } else { 1.0 };
        self.costliest_move() + if self.budget > 0 { self.pricing.per_break * hardest } else { 0.0 }
    }

    /// No move or link costs more, apart from its breaks and its turn.
    pub fn costliest_move(&self) -> f64 {
        self.costliest_move_at(self.factor_range().most)
    }

    /// No move costs less, though a link may.
    pub fn cheapest_move(&self) -> f64 {
        let shortest = if self.riding.is_some() { 0.0 } else { self.lengths().fold(f64::MAX, f64::min) };
        self.costs().min.min(f64::MAX) * (shortest * self.factor_range().least).min(1.0)
    }

    /// Few cost more. It is for choices that bear on speed alone.
    pub fn usual_move(&self) -> f64 {
        self.costliest_move_at(self.factor_range().usual)
    }

    fn costliest_move_at(&self, factor: f64) -> f64 {
        // Not the rules' lengths: a repriced board has its own. No knight's move is as long as two others.
        let longest = self.lengths().fold(0.0, f64::max);
        let longest = if self.features.has(Feature::Knight) { 2.0 * longest } else { longest };
        (self.costs().max * (longest * factor).min(f64::MAX)).max(self.costliest_link())
    }

    fn costliest_link(&self) -> f64 {
        let portal_cost = |links: &Links| if links.has_portals { self.rules.portal_cost } else { 0.0 };
        self.links.as_ref().map_or(0.0, |links| links.costliest.max(portal_cost(links)))
    }

    pub fn has_whole_links(&self) -> bool {
        self.links
            .as_ref()
            .is_none_or(|links| links.whole && (!links.has_portals || self.rules.portal_cost.fract() == 0.0))
    }

    /// Whether waiting is allowed.
    pub fn has_pattern(&self) -> bool {
        self.statistics.gate_count > 0 || self.rules.break_when.is_some()
    }

    /// Whether the tick decides if some move is allowed.
    pub fn is_timed(&self) -> bool {
        self.features.has(Feature::Gates) || self.features.has(Feature::BreakWhen)
    }

    /// The ticks after which every pattern that matters repeats.
    pub fn period(&self) -> Result<u64, Error> {
        let breaking = self
            .rules
            .break_when
            .as_ref()
            .filter(|_| self.features.has(Feature::BreakWhen))
            .map_or(1, Pattern::period);
        self.statistics
            .gate_period
            .and_then(|gates| joint_period(gates, breaking))
            .ok_or(Error::PeriodTooLong)
    }

    /// Whether every move's cost is whole, or a half under `mean`, so that sums are exact.
    pub fn is_exact(&self) -> bool {
        let rules = self.rules;
        let is_whole = |value: &f64| *value >= (1u64 << 53) as f64 || *value as u64 as f64 == *value;
        let wait_cost = if self.is_timed() { rules.wait_cost } else { 0.0 };
        self.costs().whole
            && self.lengths().all(|length| is_whole(&length))
            && self.has_whole_links()
            && self.factor_range().whole
            && !self.features.has(Feature::Knight)
            && [rules.turn_cost, self.pricing.per_break, wait_cost].iter().all(is_whole)
    }

    /// How far apart two costs of about this size may be, and still count as equal.
    pub fn slack(&self, cost: f64) -> f64 {
        let slack = cost * TOLERANCE;
        // Exact costs differ by a half at least, however large they are.
        if self.is_exact() { slack.min(0.25) } else { slack }
    }

    /// Refuses an answer that may have been rounded or saturated.
    pub fn check_answer(&self, cost: f64) -> Result<(), Error> {
        let (bound, limit) = match self.rules.step_cost {
            _ if cost < (1u64 << 52) as f64 => return Ok(()),
            _ if !self.is_exact() => (f64::MAX, "the largest 64-bit float"),
            StepCost::Entered => ((1u64 << 53) as f64, "2^53"),
            StepCost::Mean => ((1u64 << 52) as f64, "2^52, where halves are lost"),
        };
        if cost < bound { Ok(()) } else { Err(Error::CostTooLarge { limit }) }
    }

    /// What a cell on the map is, given that it is not floor.
    pub fn describe(&self, cell: Cell) -> &'static str {
        let drawn = self.drawn.layers().terrain(cell);
        let meaning =
            if let Terrain::Zone(name) = &drawn { self.rules.zones.get(name) } else { Some(&drawn) };
        match meaning {
            _ if self.blocked.contains(cell) => "blocked",
            None => "in a zone that the rules leave solid",
            Some(Terrain::Wall { .. }) => "a wall",
            Some(Terrain::Solid) => "solid",
            Some(_) if self.rules.footprint.is_some() => "without room for the footprint",
            Some(_) => "within the radius of a wall",
        }
    }

    /// Whether a cell on the map, or next to it, is floor, special or not.
    #[inline(always)]
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.layers().floor.get(cell) && !self.blocked.contains(cell)
    }

    /// Whether a cell on the map, or next to it, is a wall.
    #[inline(always)]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.layers().walls.get(cell) && !self.blocked.contains(cell)
    }

    /// Whether a cell on the map, or next to it, is floor or a wall that the whole budget can break.
    #[inline(always)]
    pub fn can_enter(&self, cell: Cell) -> bool {
        self.is_floor(cell) || self.is_wall(cell) && u64::from(self.layers().hardness(cell)) <= self.budget
    }
}
