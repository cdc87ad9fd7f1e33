//! How one may move, break walls and wait.

mod check;

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;
use std::ops::{BitAnd, BitOr, Not};
use std::str::FromStr;

use crate::error::Error;
use crate::hex::Hex;
use crate::pattern::Pattern;
use crate::slope::SlopeCost;
use crate::terrain::Terrain;

/// When a diagonal move is allowed. It passes between two side cells; a gate counts as floor there, and a door does not.
///
/// In a volume, `Strict` asks for floor in all the other voxels of the box that the move spans, and `Cut` is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Diagonal {
    /// No diagonal moves.
    #[default]
    Never,
    /// Both side cells must be floor.
    Strict,
    /// At least one side cell must be floor.
    Cut,
    /// Always, even between two walls.
    Squeeze,
}

impl Diagonal {
    /// Whether a diagonal move may pass between two cells, given which of them are floor: for one move, or for a
    /// word of them.
    #[inline(always)]
    pub(crate) fn passes<T>(self, [one, other]: [T; 2]) -> T
    where
        T: Copy + Default + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>,
    {
        match self {
            Self::Strict => one & other,
            Self::Cut => one | other,
            Self::Never | Self::Squeeze => !T::default(),
        }
    }

    /// The directions that it allows, given those in which floor lies.
    #[inline(always)]
    pub(crate) fn corners(self, floor: u8) -> u8 {
        // Each diagonal direction lies between a straight one and the next.
        self.passes([floor, floor >> 1 & 0b111 | floor << 3]) << 4 | 0b1111
    }
}

impl FromStr for Diagonal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let choices = [
            ("never", Self::Never),
            ("strict", Self::Strict),
            ("cut", Self::Cut),
            ("squeeze", Self::Squeeze),
        ];
        Error::pick("diagonal", text, &choices)
    }
}

/// Which cell's cost a move pays, for each unit of its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum StepCost {
    /// The cost of the cell that it enters.
    #[default]
    Entered,
    /// The mean of the two cells' costs, as in GIS tools.
    Mean,
}

impl FromStr for StepCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Error::pick("step_cost", text, &[("entered", Self::Entered), ("mean", Self::Mean)])
    }
}

/// How one may move. By default: four neighbours, each move paying for the cell it enters, no breaking.
///
/// Rules compose, and every mix gives the true optimum. A bad value or a senseless pair is reported by the
/// question that uses it, or earlier by [`check`](Self::check).
///
/// ```
/// use wallbreak::{Diagonal, Rules};
///
/// let rules = Rules::new().diagonal(Diagonal::Strict).breaks(2).break_when("10".parse()?);
/// rules.check()?;
/// assert!(rules.radius(1.5).check().is_err());
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Rules {
    #[cfg(feature = "serde")]
    pub(crate) version: crate::saved::Version,
    pub(crate) diagonal: Diagonal,
    pub(crate) diagonal_cost: Option<f64>,
    pub(crate) cell_size: Option<[f64; 2]>,
    pub(crate) cell_depth: Option<f64>,
    pub(crate) connectivity: Option<u64>,
    pub(crate) step_cost: StepCost,
    pub(crate) knight: bool,
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::floats"))]
    pub(crate) max_slope: Option<[f64; 2]>,
    pub(crate) slope_cost: Option<SlopeCost>,
    pub(crate) ride_walls: bool,
    pub(crate) turn_cost: f64,
    pub(crate) max_straight: Option<u64>,
    pub(crate) min_straight: Option<u64>,
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::floats"))]
    pub(crate) max_turn: Option<f64>,
    pub(crate) hex: Option<Hex>,
    pub(crate) keys: BTreeSet<String>,
    pub(crate) portal_cost: f64,
    #[cfg_attr(feature = "serde", serde(rename = "zone"))]
    pub(crate) zones: BTreeMap<String, Terrain>,
    pub(crate) footprint: Option<[usize; 2]>,
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::floats"))]
    pub(crate) snap_start: Option<f64>,
    pub(crate) radius: Option<f64>,
    pub(crate) avoid_walls: Option<[f64; 2]>,
    pub(crate) breaks: Option<u64>,
    pub(crate) break_cost: Option<f64>,
    pub(crate) fewest_breaks: bool,
    pub(crate) break_when: Option<Pattern>,
    pub(crate) tradeoff: bool,
    pub(crate) wait_cost: f64,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// The default rules.
    pub const fn new() -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: crate::saved::Version,
            diagonal: Diagonal::Never,
            diagonal_cost: None,
            cell_size: None,
            cell_depth: None,
            connectivity: None,
            step_cost: StepCost::Entered,
            knight: false,
            max_slope: None,
            slope_cost: None,
            ride_walls: false,
            turn_cost: 0.0,
            max_straight: None,
            min_straight: None,
            max_turn: None,
            hex: None,
            keys: BTreeSet::new(),
            portal_cost: 0.0,
            zones: BTreeMap::new(),
            footprint: None,
            snap_start: None,
            radius: None,
            avoid_walls: None,
            breaks: None,
            break_cost: None,
            fewest_breaks: false,
            break_when: None,
            tradeoff: false,
            wait_cost: 1.0,
        }
    }

    /// When diagonal moves are allowed.
    pub fn diagonal(self, diagonal: Diagonal) -> Self {
        Self { diagonal, ..self }
    }

    /// The length of a diagonal move, above 0. By default it is √2, or √3 along all three axes of a volume.
    pub fn diagonal_cost(self, length: f64) -> Self {
        Self { diagonal_cost: Some(length), ..self }
    }

    /// The height and width of a cell. Lengths, radii and reaches are in these units.
    pub fn cell_size(self, height: f64, width: f64) -> Self {
        Self { cell_size: Some([height, width]), cell_depth: None, ..self }
    }

    /// As [`cell_size`](Self::cell_size) for a [`Volume`](crate::Volume), with first the distance between its layers.
    pub fn voxel_size(self, depth: f64, height: f64, width: f64) -> Self {
        Self { cell_depth: Some(depth), ..self.cell_size(height, width) }
    }

    /// The neighbours of a voxel. With diagonals they are 26, and 18 leaves out the moves along all three axes.
    /// Without, they are 6.
    pub fn connectivity(self, neighbours: u64) -> Self {
        Self { connectivity: Some(neighbours), ..self }
    }

    /// Which cell's cost a move pays.
    pub fn step_cost(self, step_cost: StepCost) -> Self {
        Self { step_cost, ..self }
    }

    /// Moves as GIS tools have them: [`Diagonal::Squeeze`] and [`StepCost::Mean`].
    pub fn gis(self) -> Self {
        self.diagonal(Diagonal::Squeeze).step_cost(StepCost::Mean)
    }

    /// Adds the eight knight's moves to the diagonal ones, which brings a straight line's error down from 8% to 3%.
    ///
    /// The two cells that such a move passes over must be plain floor, and it pays the mean of all four cells. It never
    /// breaks, rides or crosses a fence, nor leaves a one-way cell.
    pub fn knight(self, knight: bool) -> Self {
        Self { knight, ..self }
    }

    /// Forbids a move that climbs by more than `up`, or drops by more than `down`, for each unit of its length. Either
    /// may be infinite. The grid needs [heights](crate::Grid::set_elevation).
    pub fn max_slope(self, up: f64, down: f64) -> Self {
        Self { max_slope: Some([up, down]), ..self }
    }

    /// Multiplies each move's cost, apart from its breaks and its turn, by a factor that follows from its slope. A move
    /// whose factor would pass 10^270 is forbidden. The grid needs [heights](crate::Grid::set_elevation).
    pub fn slope_cost(self, slope_cost: SlopeCost) -> Self {
        Self { slope_cost: Some(slope_cost), ..self }
    }

    /// A move has length 0 when both its cells are floor with a wall or solid on one of their four sides, or six faces.
    /// The map's edge is no wall.
    pub fn ride_walls(self, ride_walls: bool) -> Self {
        Self { ride_walls, ..self }
    }

    /// Added whenever a move's direction differs from the last move's. Waiting keeps the direction.
    pub fn turn_cost(self, turn_cost: f64) -> Self {
        Self { turn_cost, ..self }
    }

    /// No run of moves in one direction has more than this many, from 1 up. A turn or a link ends a run, and a
    /// wait does not.
    pub fn max_straight(self, moves: u64) -> Self {
        Self { max_straight: Some(moves), ..self }
    }

    /// Every run has at least this many moves: the last too, and one that a link ends.
    pub fn min_straight(self, moves: u64) -> Self {
        Self { min_straight: Some(moves), ..self }
    }

    /// No move's direction differs from the heading by more than this many degrees, whatever the
    /// [`cell_size`](Self::cell_size). 90 forbids turning back.
    pub fn max_turn(self, degrees: f64) -> Self {
        Self { max_turn: Some(degrees), ..self }
    }

    /// Reads the rows and columns as hexagons. A grid that is always read so can [say so](crate::Grid::set_hex) itself.
    pub fn hex(self, hex: Hex) -> Self {
        Self { hex: Some(hex), ..self }
    }

    /// Adds to the keys that are held from the start.
    pub fn keys(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keys.extend(names.into_iter().map(Into::into));
        self
    }

    /// The cost of going from one portal to another of its name; 0 by default.
    pub fn portal_cost(self, portal_cost: f64) -> Self {
        Self { portal_cost, ..self }
    }

    /// What the cells of a zone are to this unit: floor, a wall or solid. A zone that is left out is solid. Every other
    /// rule sees the map after this.
    pub fn zone(mut self, name: impl Into<String>, meaning: Terrain) -> Self {
        self.zones.insert(name.into(), meaning);
        self
    }

    /// The unit covers so many rows and columns, and its position is the top left cell of those.
    ///
    /// A position is floor if all that it covers is floor with no fence between, at the cost of the dearest. Any other is
    /// solid. The unit meets every gate, key, door and one-way cell that it covers, and rides if any of its cells does.
    /// Portals, links, stops, goals, heights and direction costs go by its position alone.
    pub fn footprint(self, rows: usize, cols: usize) -> Self {
        Self { footprint: Some([rows, cols]), ..self }
    }

    /// Replaces a start that is not floor by the floor cells nearest to it, if those are within this distance.
    pub fn snap_start(self, reach: f64) -> Self {
        Self { snap_start: Some(reach), ..self }
    }

    /// Floor whose centre lies within this distance of the centre of a wall or solid becomes solid.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Floor at a distance `d < reach` from the nearest wall or solid costs `cost × (1 − d / reach)` more.
    pub fn avoid_walls(self, reach: f64, cost: f64) -> Self {
        Self { avoid_walls: Some([reach, cost]), ..self }
    }

    /// Allows at most this many breaks. Every move into a wall uses its hardness in breaks.
    pub fn breaks(self, most: u64) -> Self {
        Self { breaks: Some(most), ..self }
    }

    /// Allows breaking, with each break costing this much on top of the move.
    pub fn break_cost(self, cost: f64) -> Self {
        Self { break_cost: Some(cost), ..self }
    }

    /// Allows breaking, and asks for the fewest breaks first, then the least cost.
    pub fn fewest_breaks(self, fewest_breaks: bool) -> Self {
        Self { fewest_breaks, ..self }
    }

    /// Allows breaking, at the ticks where the pattern has a 1. Day and night is `10`.
    pub fn break_when(self, pattern: Pattern) -> Self {
        Self { break_when: Some(pattern), ..self }
    }

    /// Allows breaking, and has a route also list the least cost for each number of breaks that lowers it.
    pub fn tradeoff(self, tradeoff: bool) -> Self {
        Self { tradeoff, ..self }
    }

    /// The cost of waiting for one tick, which is allowed whenever a pattern is in force; 1 by default.
    pub fn wait_cost(self, wait_cost: f64) -> Self {
        Self { wait_cost, ..self }
    }

    /// Whether they need heights. Not part of the stable API.
    #[doc(hidden)]
    pub fn has_slopes(&self) -> bool {
        self.max_slope.is_some() || self.slope_cost.is_some()
    }

    /// The hexagons that they read a map as, for pictures. Not part of the stable API.
    #[doc(hidden)]
    pub fn hexagons(&self) -> Option<Hex> {
        self.hex
    }

    /// The name of a rule that allows breaking, if any is set.
    pub(crate) fn breaking_rule(&self) -> Option<&'static str> {
        let rules = [
            ("breaks", self.breaks.is_some()),
            ("break_cost", self.break_cost.is_some()),
            ("fewest_breaks", self.fewest_breaks),
            ("break_when", self.break_when.is_some()),
            ("tradeoff", self.tradeoff),
        ];
        rules.into_iter().find_map(|(name, set)| set.then_some(name))
    }

    /// The most breaks that a route may use: 0 without breaking, and `u64::MAX` for no limit.
    pub(crate) fn budget(&self) -> u64 {
        self.breaks.unwrap_or(if self.breaking_rule().is_some() { u64::MAX } else { 0 })
    }

    /// A cell's height and width.
    pub(crate) fn sides(&self) -> [f64; 2] {
        self.cell_size.unwrap_or([1.0; 2])
    }

    /// The same, after its depth.
    pub(crate) fn voxel_sides(&self) -> [f64; 3] {
        [self.cell_depth.unwrap_or(1.0), self.sides()[0], self.sides()[1]]
    }

    #[inline]
    pub(crate) fn longest_move(&self, is_volume: bool) -> f64 {
        if is_volume {
            return self.voxel_ways().iter().map(|way| self.voxel_length(way.axes())).fold(0.0, f64::max);
        }
        let [down, across, .., diagonal] = self.lengths();
        down.max(across).max(if self.diagonal == Diagonal::Never { 0.0 } else { diagonal })
    }

    /// The length of a move to a neighbour in a volume, which changes each of some axes by one or not at all.
    pub(crate) fn voxel_length(&self, axes: [isize; 3]) -> f64 {
        let sides = self.voxel_sides().into_iter().zip(axes).filter(|&(_, by)| by != 0).map(|(side, _)| side);
        match sides.clone().count() {
            1 => sides.sum(),
            _ => self.diagonal_cost.unwrap_or_else(|| sides.map(|side| side * side).sum::<f64>().sqrt()),
        }
    }

    /// The straight distance across so many rows and columns of squares.
    #[inline(always)]
    pub(crate) fn distance(&self, (down, across): (isize, isize)) -> f64 {
        let [height, width] = [down as f64 * self.sides()[0], across as f64 * self.sides()[1]];
        (height * height + width * width).sqrt()
    }

    /// The length of a move between squares in each of [`Direction::ALL`](crate::Direction::ALL).
    pub(crate) fn lengths(&self) -> [f64; 8] {
        let [height, width] = self.sides();
        let diagonal = match self.cell_size {
            // Not `hypot`, whose last bit differs between platforms.
            Some(_) => (height * height + width * width).sqrt(),
            None => self.diagonal_cost.unwrap_or(SQRT_2),
        };
        [height, width, height, width, diagonal, diagonal, diagonal, diagonal]
    }
}
