//! The ways in which a question may differ from the textbook's: four neighbours, one cost, one start, one goal.
//!
//! Every search, heuristic and shortcut lists the features that it supports, and is passed over for any other.
//! So a feature that one has never heard of makes a question slow, and never wrong.

use Feature::*;

use crate::grid::Statistics;
use crate::query::Departure;
use crate::rules::{Diagonal, Rules, StepCost};

macro_rules! features {
    ($($(#[$doc:meta])* $feature:ident = $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Feature { $($(#[$doc])* $feature,)+ }

        /// What an error calls each.
        const NAMES: &[&str] = &[$($name),+];
    };
}

features! {
    Diagonals = "diagonal",
    Knight = "knight",
    /// A cell's height is not its width.
    OblongCells = "cell_size",
    Hexagons = "hex",
    Volume = "a volume",
    /// The cells that can be entered differ in cost.
    Costs = "costs",
    MeanCost = "step_cost",
    SlopeCost = "slope_cost",
    MaxSlope = "max_slope",
    DirectionCosts = "direction costs",
    /// A sum of moves might overflow.
    HugeCosts = "huge costs",
    Riding = "ride_walls",
    /// Walls can be entered.
    Breaking = "breaking",
    BreakCost = "break_cost",
    HardWalls = "hardness",
    BreakLimit = "breaks",
    FewestBreaks = "fewest_breaks",
    Tradeoff = "tradeoff",
    BreakWhen = "break_when",
    Gates = "gates",
    TurnCost = "turn_cost",
    MaxStraight = "max_straight",
    MinStraight = "min_straight",
    MaxTurn = "max_turn",
    Blocked = "block",
    OneWay = "one-way cells",
    Fences = "fences",
    /// Some door never opens, or counts in the corner rule.
    Doors = "doors",
    /// Some door opens to a key that has to be picked up.
    Keys = "keys to pick up",
    Links = "links and portals",
    Stops = "stops",
    MaxCost = "max_cost",
    /// More than one start or goal.
    ManyEnds = "several ends",
    Outside = "outside",
    Within = "within",
    /// A field whose routes end at its sources.
    Toward = "toward",
    /// A field that may stop at a goal, and must say which.
    Until = "until",
    /// A field whose sources do not all start from 0.
    StartCosts = "start costs",
    /// A tree that pays for moves, and not for cells.
    ByLength = "by_length",
}

/// A set of [`Feature`]s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Features(u64);

impl Features {
    pub const NONE: Self = Self(0);
    /// For the searches that know moves and rules only through the topology and the state.
    pub const ALL: Self = Self(u64::MAX);
    /// A weighted grid: a move joins two neighbours, and its price depends on those two cells alone.
    pub const WEIGHTED: Self =
        Self::of(&[Diagonals, OblongCells, Costs, MeanCost, Breaking, BreakCost, HardWalls, MaxCost]);
    /// These multiply a move's cost or forbid the move, and may treat it and its reverse differently.
    pub const FACTORS: Self = Self::of(&[SlopeCost, MaxSlope, DirectionCosts]);
    /// These change the moves between cells and their prices, and nothing else. A search that takes each move from the
    /// topology supports them.
    pub const TERRAIN: Self = Self::FACTORS.with(&[Knight]);
    /// These only take moves away, whatever the tick and whatever a route remembers.
    pub const FILTERS: Self = Self::of(&[Blocked, OneWay, Fences, Doors]);
    /// Breaks are counted, beside the cost.
    pub const COUNTED: Self = Self::of(&[BreakLimit, FewestBreaks, Tradeoff]);
    /// These add no route and make none cheaper, so a lower bound that ignores them still holds.
    pub const RESTRICTIONS: Self = Self::FILTERS.and(Self::COUNTED).with(&[
        BreakWhen,
        Gates,
        TurnCost,
        MaxStraight,
        MinStraight,
        MaxTurn,
        Keys,
        Stops,
    ]);
    /// Where a route may start and end.
    pub const ENDS: Self = Self::of(&[ManyEnds, Outside, Within]);

    /// The features of some rules on a map. Those about breaking count only if a wall `can_break`. A board goes on to
    /// drop those about doors that make no difference.
    ///
    /// Everything is taken apart by name, so that a new rule or kind of cell does not compile until it is here.
    pub fn in_force(rules: &Rules, departure: &Departure, map: &Statistics, can_break: bool) -> Self {
        let Rules {
            #[cfg(feature = "serde")]
                version: _,
            diagonal,
            cell_size,
            step_cost,
            knight,
            max_slope,
            slope_cost,
            ride_walls,
            turn_cost,
            max_straight,
            min_straight,
            max_turn,
            breaks,
            break_cost,
            fewest_breaks,
            break_when,
            tradeoff,
            // The map has these applied already.
            radius: _,
            avoid_walls: _,
            hex: _,
            zones: _,
            footprint: _,
            // These say more of a volume.
            cell_depth: _,
            connectivity: _,
            // These only say how a route sets out.
            keys: _,
            snap_start: _,
            // These are the prices of other features.
            diagonal_cost: _,
            wait_cost: _,
            portal_cost: _,
        } = rules;
        // The tick and the heading matter only to the rules that remember them.
        let Departure { max_cost, blocked, run, via, visit, tick: _, heading: _ } = departure;
        let Statistics {
            hard_walls,
            gate_count,
            one_way,
            doors,
            links,
            fences,
            hexagons,
            volume,
            direction_costs,
            longer_side,
            floor: _,
            walls: _,
            wall_count: _,
            gate_period: _,
        } = *map;
        let costs = map.costs(can_break);
        let (has_costs, break_cost) = (costs.uniform().is_none(), break_cost.filter(|_| can_break));
        Self::NONE
            .when(Diagonals, *diagonal != Diagonal::Never)
            .when(OblongCells, cell_size.is_some_and(|[height, width]| height != width))
            .when(Knight, *knight)
            .when(SlopeCost, slope_cost.is_some())
            .when(MaxSlope, max_slope.is_some())
            .when(DirectionCosts, direction_costs)
            .when(Costs, has_costs)
            .when(MeanCost, has_costs && *step_cost == StepCost::Mean)
            .when(HugeCosts, costs.max * rules.longest_move(volume) >= 1e290 || break_cost >= Some(1e280))
            .when(Riding, *ride_walls)
            .when(Breaking, can_break)
            .when(BreakCost, break_cost > Some(0.0))
            .when(HardWalls, can_break && hard_walls)
            .when(BreakLimit, can_break && breaks.is_some_and(|most| most > 0 && most < u64::MAX))
            .when(FewestBreaks, can_break && *fewest_breaks)
            .when(Tradeoff, can_break && *tradeoff)
            .when(BreakWhen, can_break && break_when.is_some())
            .when(Gates, gate_count > 0)
            .when(OneWay, one_way)
            .when(TurnCost, *turn_cost > 0.0)
            .when(MaxStraight, max_straight.is_some_and(|moves| moves < run.saturating_add(longer_side - 1)))
            .when(MinStraight, *min_straight > Some(1))
            .when(MaxTurn, max_turn.is_some_and(|degrees| degrees < 180.0))
            .when(Hexagons, hexagons)
            .when(Volume, volume)
            .when(Fences, fences)
            .when(Doors, doors)
            .when(Keys, doors)
            .when(Links, links)
            .when(Stops, !via.is_empty() || !visit.is_empty())
            .when(Blocked, !blocked.is_empty())
            .when(MaxCost, max_cost.is_some_and(f64::is_finite))
    }

    pub const fn of(features: &[Feature]) -> Self {
        Self::NONE.with(features)
    }

    pub const fn with(self, features: &[Feature]) -> Self {
        match features {
            [first, rest @ ..] => self.when(*first, true).with(rest),
            [] => self,
        }
    }

    #[inline(always)]
    pub const fn when(self, feature: Feature, is_in_force: bool) -> Self {
        Self(self.0 | (is_in_force as u64) << feature as u32)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub const fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }

    #[inline(always)]
    pub const fn covers(self, other: Self) -> bool {
        other.without(self).0 == 0
    }

    /// The name of the first of some features that this set does not cover.
    pub fn first_lacking(self, other: Self) -> Option<&'static str> {
        NAMES.get(other.without(self).0.trailing_zeros() as usize).copied()
    }
}
