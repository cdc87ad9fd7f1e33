//! Which moves there are, when they may be made, and what each costs. Nothing else defines that.
//!
//! The moves from a cell are a bit for each of [`Direction::ALL`], and each rule is a filter on those bits. Those are
//! steps along rows and columns, of which a hexagon keeps six. [Knight's moves](super::knight) and links come on top of
//! them, and [factors](super::factors) multiply their costs. [Volumes](super::voxels) have more ways.

use super::{Board, Feature, Features};
use crate::cell::{Cell, Direction};
use crate::grid::{Plane, ones};
use crate::pattern::Pattern;
use crate::rules::{Diagonal, Rules};
use crate::terrain::Terrain;
use crate::way::Way;

/// A move, apart from its tick and from what a route remembers.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub from: Cell,
    pub to: Cell,
    /// `None` for a link.
    pub way: Option<Way>,
    /// The price of its breaks is included.
    pub cost: f64,
    pub breaks: u32,
}

impl Move {
    #[inline(always)]
    pub fn is_link(&self) -> bool {
        self.way.is_none()
    }

    /// Where it takes a search that goes along the moves, or `backward`.
    #[inline(always)]
    pub fn far_end(&self, backward: bool) -> Cell {
        if backward { self.from } else { self.to }
    }
}

pub(crate) const FENCED: &str = "a fence is in the way";
pub(crate) const LOCKED: &str = "it enters a door without the key";
pub(super) const NO_DIAGONALS: &str = "diagonal moves are not allowed";
pub(super) const CUTS: &str = "it cuts a corner";
pub(super) const AGAINST: &str = "it leaves a one-way cell the wrong way";

/// The filters that depend on what lies on or around a cell.
const LOCAL: Features = Features::of(&[Feature::OneWay, Feature::Fences, Feature::Doors]);

/// How a move's cost follows from its two cells. Kernels do the same arithmetic in vectors, so that sums agree
/// bit for bit.
#[derive(Clone, Copy)]
pub(crate) struct Pricing {
    /// How much of the cost of the cell that it leaves a move pays, and of the one that it enters.
    pub shares: [f64; 2],
    /// The length of a move in each of [`Direction::ALL`].
    pub lengths: [f64; 8],
    /// In a volume, that of a move to another layer: straight, to another row too, to another column, and to both.
    pub between_layers: [f64; 4],
    pub per_break: f64,
}

impl Pricing {
    /// Where all cells have one cost, the mean of two is that of either.
    pub fn new(rules: &Rules, features: Features) -> Self {
        let shares = if features.has(Feature::MeanCost) { [0.5; 2] } else { [0.0, 1.0] };
        let lengths = if features.has(Feature::Hexagons) { [1.0; 8] } else { rules.lengths() };
        let between_layers = match features.has(Feature::Volume) {
            true => [Way::Up, Way::UpN, Way::UpE, Way::UpNe].map(|way| rules.voxel_length(way.axes())),
            false => [0.0; 4],
        };
        Self { shares, lengths, between_layers, per_break: rules.break_cost.unwrap_or(0.0) }
    }

    #[inline(always)]
    pub fn cost(&self, [left, entered]: [f64; 2], length: f64, breaks: f64) -> f64 {
        (left * self.shares[0] + entered * self.shares[1]) * length + breaks * self.per_break
    }
}

/// Why there is no such move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Refusal {
    /// The cell ahead cannot be entered.
    Closed,
    Because(&'static str),
}

/// The bits of [`Plane::around`](crate::grid::Plane::around), in the order of [`Direction::ALL`].
pub(super) const BY_DIRECTION: [u8; 512] = {
    let (mut table, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (around, way) = (entry / 8, entry % 8);
        table[around] |= ((around >> (4 + Direction::ALL[way].index_offset(3)) & 1) << way) as u8;
        entry += 1;
    }
    table
};

/// The moves of a board.
#[derive(Clone, Copy)]
pub(crate) struct Topology<'a>(pub(super) &'a Board<'a>);

impl<'a> Topology<'a> {
    /// The filters of a plain map, which treat a move and its reverse alike.
    #[cfg_attr(feature = "all-searches", inline(always))]
    fn filters(self, cell: Cell) -> [(u8, Refusal); 3] {
        let (board, layers, open) = (self.0, self.0.layers(), self.unblocked_around(cell));
        let floor = BY_DIRECTION[(layers.floor.around(cell) & open) as usize % 512];
        let mut walls = 0;
        if board.budget > 0 {
            walls = BY_DIRECTION[(layers.walls.around(cell) & open) as usize % 512];
            if board.statistics.hard_walls {
                walls = only(walls, |way| board.can_enter(cell.step(way)));
            }
        }
        let lattice = match (board.rules.diagonal, layers.hex) {
            (Diagonal::Never, Some(hex)) => {
                (hex.sides(cell), Refusal::Because("the cells are not neighbours"))
            }
            (Diagonal::Never, None) => (0b1111, Refusal::Because(NO_DIAGONALS)),
            _ => (u8::MAX, Refusal::Closed),
        };
        [lattice, (floor | walls, Refusal::Closed), self.corners(floor)]
    }

    #[inline(always)]
    pub(super) fn unblocked_around(self, cell: Cell) -> u32 {
        if self.0.blocked.is_empty() { u32::MAX } else { !self.0.blocked.around(cell) }
    }

    /// The directions in which floor lies.
    #[inline(always)]
    pub(super) fn floor_around(self, cell: Cell) -> u8 {
        BY_DIRECTION[(self.0.layers().floor.around(cell) & self.unblocked_around(cell)) as usize % 512]
    }

    /// The corner rule, given the directions in which floor lies.
    #[inline(always)]
    fn corners(self, floor: u8) -> (u8, Refusal) {
        (self.0.rules.diagonal.corners(floor), Refusal::Because(CUTS))
    }

    /// The directions in which a move joins a cell to another on a plain map.
    #[inline(always)]
    fn neighbours(self, cell: Cell) -> u8 {
        let [(lattice, _), (open, _), (corners, _)] = self.filters(cell);
        lattice & open & corners
    }

    /// The filters of fences, doors and one-way cells. Only the last two tell a move from its reverse.
    #[inline]
    fn local_filters(self, cell: Cell) -> [(u8, Refusal); 4] {
        let board = self.0;
        let fenced = if board.features.has(Feature::Fences) { board.layers().fenced(cell) } else { 0 };
        let doors = self.doors().map_or(0, |doors| BY_DIRECTION[doors.around(cell) as usize % 512]);
        let floor =
            if doors == 0 { u8::MAX } else { only(0b1111 & !doors, |way| board.is_floor(cell.step(way))) };
        [
            (!fenced, Refusal::Because(FENCED)),
            self.corners(floor),
            (self.one_way(cell), Refusal::Because(AGAINST)),
            (!only(doors, |way| self.is_locked(cell.step(way))), Refusal::Because(LOCKED)),
        ]
    }

    /// The steps by which a one-way cell, or any other, may be left.
    #[inline(always)]
    fn one_way(self, cell: Cell) -> u8 {
        let layers = self.0.layers();
        match (if self.0.features.has(Feature::OneWay) { layers.special(cell) } else { &[] }, layers.hex) {
            ([.., Terrain::OneWay(ways)], None) => ways.0,
            ([.., Terrain::OneWay(ways)], Some(hex)) => {
                only(u8::MAX, |way| ways.contains(hex.heading(cell, way)))
            }
            _ => u8::MAX,
        }
    }

    /// The doors, if they take any move away.
    #[inline(always)]
    pub fn doors(self) -> Option<&'a Plane> {
        self.0.locks.as_ref().filter(|_| self.0.features.has(Feature::Doors)).map(|locks| &locks.doors)
    }

    /// Whether a cell on the map is a door that never opens.
    #[inline]
    pub fn is_locked(self, cell: Cell) -> bool {
        let lock = self.doors().map(|_| self.0.lock(cell));
        lock.is_some_and(|lock| lock.is_barred || lock.needs & self.0.withheld != 0)
    }

    /// Whether some cells have fewer moves than a plain map would give them.
    #[inline(always)]
    pub fn has_local_filters(self) -> bool {
        self.0.features.among(LOCAL) != Features::NONE
    }

    /// The directions in which a cell of a flat map may be left at some tick, unless a move's factor forbids it.
    #[inline(always)]
    pub fn exits(self, cell: Cell) -> u8 {
        let ways = self.neighbours(cell);
        if !self.has_local_filters() {
            return ways;
        }
        self.local_filters(cell).iter().fold(ways, |ways, filter| ways & filter.0)
    }

    /// Why there is no move from a cell to another on the map, apart from its factor.
    pub fn refusal(self, from: Cell, way: Way) -> Option<Refusal> {
        if self.0.features.has(Feature::Volume) {
            return self.voxel_refusal(from, way);
        }
        let Some(direction) = way.direction() else { return self.leap_refusal(from, way) };
        let refuses = |(ways, refusal): (u8, Refusal)| (ways >> direction as u8 & 1 == 0).then_some(refusal);
        // A wall that is too hard goes last, as it is refused with the count of breaks.
        let [lattice, open, corners] = self.filters(from);
        let local = self.has_local_filters().then(|| self.local_filters(from).into_iter().find_map(refuses));
        refuses(lattice).or(local.flatten()).or(refuses(open)).or(refuses(corners))
    }

    #[inline(always)]
    pub fn moves_from(self, cell: Cell) -> Moves<'a> {
        self.moves_at(cell, false)
    }

    /// The moves that end on a cell which can be entered.
    #[inline(always)]
    pub fn moves_into(self, cell: Cell) -> Moves<'a> {
        self.moves_at(cell, true)
    }

    /// The moves by which a search goes on from a cell: those into it, if it is `backward`.
    #[inline(always)]
    pub fn moves_at(self, cell: Cell, backward: bool) -> Moves<'a> {
        Moves { topology: self, cell, ways: self.onward(cell, backward), backward }
    }

    /// The cells whose moves may change with what lies on a cell, or between it and the next.
    pub fn affected_by(self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        // A wall makes its neighbours ride, and so changes the moves into those.
        let reach = 1 + usize::from(self.0.features.has(Feature::Knight) || self.0.riding.is_some());
        let (shape, voxel) = (self.0.layers().shape(), self.0.layers().shape().voxel(cell));
        let span = |at: usize, reach: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        let is_oblique =
            self.0.features.among(Features::of(&[Feature::Diagonals, Feature::Hexagons])) != Features::NONE;
        let left = move |reach: usize, from: usize, to: usize| {
            if is_oblique { reach } else { reach - from.abs_diff(to) }
        };
        span(voxel.layer, reach, shape.layers).flat_map(move |layer| {
            let reach = left(reach, voxel.layer, layer);
            span(voxel.row, reach, shape.rows).flat_map(move |row| {
                let cols = span(cell.col, left(reach, voxel.row, row), shape.cols);
                cols.map(move |col| Cell::new(layer * shape.rows + row, col))
            })
        })
    }

    /// The directions in which the moves into a cell come from.
    #[inline(always)]
    fn entrances(self, cell: Cell) -> u8 {
        let ways = self.neighbours(cell);
        if !self.has_local_filters() {
            return ways;
        }
        let [(fences, _), (corners, _), ..] = self.local_filters(cell);
        match if self.is_locked(cell) { 0 } else { ways & fences & corners } {
            ways if !self.0.features.has(Feature::OneWay) => ways,
            ways => only(ways, |way| self.one_way(cell.step(way)) >> way.opposite() as u8 & 1 != 0),
        }
    }

    /// A bit for each of [`Way::ALL`] in which a search may go on from a cell: against the moves, if it is `backward`.
    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn onward(self, cell: Cell, backward: bool) -> u64 {
        if self.0.features.has(Feature::Volume) {
            return self.voxel_onward(cell, backward);
        }
        let leaps = if self.0.features.has(Feature::Knight) { self.leaps(cell, backward) } else { 0 };
        u64::from(leaps) | u64::from(if backward { self.entrances(cell) } else { self.exits(cell) })
    }

    /// A move that has no [refusal](Self::refusal), or why its factor forbids it.
    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn price(self, from: Cell, way: Way) -> Result<Move, &'static str> {
        if self.0.features.among(Features::TERRAIN) != Features::NONE {
            return self.price_on_terrain(from, way);
        }
        Ok(self.price_at(from, way, self.length(way)))
    }

    #[inline(never)]
    fn price_on_terrain(self, from: Cell, way: Way) -> Result<Move, &'static str> {
        let length = self.length(way);
        let length = (length * self.factor(from, way, length)?).min(f64::MAX);
        Ok(match way.direction() {
            Some(_) => self.price_at(from, way, length),
            None => Move {
                from,
                to: way.beyond(from),
                way: Some(way),
                cost: self.leap_rate(from, way) * length,
                breaks: 0,
            },
        })
    }

    /// The length of a move, before riding.
    #[inline(always)]
    pub fn length(self, way: Way) -> f64 {
        let (pricing, (down, across)) = (&self.0.pricing, way.offset());
        match pricing.lengths.get(way as usize) {
            Some(&length) => length,
            None if way.is_leap() => self.0.rules.distance((down, across)),
            None => pricing.between_layers[usize::from(down != 0) + 2 * usize::from(across != 0)],
        }
    }

    /// A move to a neighbour, given its length times its factor.
    #[inline(always)]
    fn price_at(self, from: Cell, way: Way, length: f64) -> Move {
        let (layers, pricing, to) = (self.0.layers(), &self.0.pricing, self.0.layers().beyond(from, way));
        let breaks = if self.0.budget > 0 && layers.walls.get(to) { layers.hardness(to) } else { 0 };
        let left = if pricing.shares[0] == 0.0 { 0.0 } else { layers.cost(from) };
        let length = if self.rides(from, to) { 0.0 } else { length };
        Move {
            from,
            to,
            way: Some(way),
            cost: pricing.cost([left, layers.cost(to)], length, breaks.into()),
            breaks,
        }
    }

    /// The way that the rules know a move by, unless it is a link.
    #[inline(always)]
    pub fn heading(self, step: &Move) -> Option<Way> {
        match self.0.layers().hex {
            Some(hex) => Some(hex.heading(step.from, step.way?.direction()?).into()),
            None => step.way,
        }
    }

    pub fn hub_count(self) -> usize {
        self.0.links.as_ref().map_or(0, |links| links.hubs.len())
    }

    /// The cells on which a link may start or end.
    #[inline(always)]
    pub fn link_ends(self) -> Option<&'a Plane> {
        self.0.links.as_ref().map(|links| &links.plane)
    }

    #[inline(always)]
    pub fn is_linked(self, cell: Cell) -> bool {
        self.link_ends().is_some_and(|ends| ends.get(cell))
    }

    /// The [hubs](super::links) by which a search goes on from a cell: against the links, if it is `backward`.
    pub fn hubs(self, cell: Cell, backward: bool) -> impl Iterator<Item = usize> + use<'a> {
        let links =
            self.0.links.as_deref().filter(|_| self.is_linked(cell) && (!backward || self.may_land(cell)));
        links.into_iter().flat_map(move |links| links.hubs_at(cell, backward))
    }

    /// The links of one of those.
    pub fn through(self, hub: usize, cell: Cell, backward: bool) -> impl Iterator<Item = Move> + use<'a> {
        let link =
            move |far| if backward { self.by_hub(hub, far, cell) } else { self.by_hub(hub, cell, far) };
        self.far_ends(hub, backward).1.filter_map(link)
    }

    /// The cost of a hub's links, and the cells that they may take a search to.
    pub fn far_ends(self, hub: usize, backward: bool) -> (f64, impl Iterator<Item = Cell> + use<'a>) {
        let links = self.0.links.as_deref();
        let cost = links.and_then(|links| links.hubs[hub].cost).unwrap_or(self.0.rules.portal_cost + 0.0);
        let beyond = links.map_or(&[][..], |links| links.beyond(hub, backward)).iter().copied();
        (cost, beyond.filter(move |&far| if backward { self.0.can_enter(far) } else { self.may_land(far) }))
    }

    /// The links of all a cell's hubs.
    pub fn links(self, cell: Cell, backward: bool) -> impl Iterator<Item = Move> + use<'a> {
        self.hubs(cell, backward).flat_map(move |hub| self.through(hub, cell, backward))
    }

    /// The cheapest link from a cell on the map to another, whether or not it may end there.
    pub fn link(self, from: Cell, to: Cell) -> Option<Move> {
        let links = self.0.links.as_ref()?;
        let hubs = self.hubs(from, false).filter(|&hub| links.beyond(hub, false).binary_search(&to).is_ok());
        hubs.filter_map(|hub| self.by_hub(hub, from, to)).min_by_key(|link| link.cost.to_bits())
    }

    fn by_hub(self, hub: usize, from: Cell, to: Cell) -> Option<Move> {
        // A portal leads only to the others.
        let cost = self.0.links.as_ref()?.hubs[hub]
            .cost
            .or((from != to).then_some(self.0.rules.portal_cost + 0.0))?;
        Some(Move { from, to, way: None, cost, breaks: 0 })
    }

    /// Whether a link may end on a cell, at some tick.
    pub fn may_land(self, cell: Cell) -> bool {
        self.0.is_floor(cell) && !self.is_locked(cell)
    }

    /// Whether a move between these cells runs along a wall, and so has no length.
    #[inline(always)]
    pub fn rides(self, from: Cell, to: Cell) -> bool {
        self.0.riding.as_ref().is_some_and(|riding| riding.0.get(from) && riding.0.get(to))
    }

    /// The ticks at which a move may be made, unless that is all of them.
    #[inline(always)]
    pub fn schedule(self, step: &Move) -> Option<&'a Pattern> {
        if step.breaks > 0 { self.0.rules.break_when.as_ref() } else { self.gate(step.to) }
    }

    /// The same for any move into a cell.
    pub fn schedule_into(self, cell: Cell) -> Option<&'a Pattern> {
        if self.0.layers().walls.get(cell) { self.0.rules.break_when.as_ref() } else { self.gate(cell) }
    }

    /// The ticks at which one may wait on a cell, unless that is all of them.
    #[inline(always)]
    pub fn gate(self, cell: Cell) -> Option<&'a Pattern> {
        if let [Terrain::Gate(pattern), ..] = self.0.layers().special(cell) { Some(pattern) } else { None }
    }

    /// A lower bound on a route's cost on a flat map: so much for each row between its ends and for each column, less the last
    /// for each row that shares a move with a column. Riding and links undercut it.
    pub fn least_rates(self) -> [f64; 3] {
        let ([mut down, mut across, .., diagonal], mut saving) = (self.0.pricing.lengths, 0.0);
        if self.0.directions().len() == 8 {
            // Short diagonals make a zigzag the quickest way to go straight.
            (down, across) = (down.min(diagonal), across.min(diagonal));
            saving = (down + across - diagonal).max(0.0);
        }
        let mut rate = self.0.costs().min * self.0.factor_range().least;
        if self.0.features.has(Feature::Knight) {
            let shares = [(Way::Nne, down), (Way::Ene, across)]
                .map(|(way, long)| self.length(way) / (long + diagonal));
            rate *= shares[0].min(shares[1]);
        }
        [down, across, saving].map(|length| length * rate)
    }
}

/// Those of some directions that pass a test.
#[inline(always)]
fn only(ways: u8, passes: impl Fn(Direction) -> bool) -> u8 {
    ones(ways.into()).filter(|&way| !passes(Direction::ALL[way % 8])).fold(ways, |ways, way| ways ^ 1 << way)
}

/// The moves between a cell and some of its neighbours. It is no `map`, which would not be inlined.
pub(crate) struct Moves<'a> {
    topology: Topology<'a>,
    cell: Cell,
    ways: u64,
    backward: bool,
}

impl Moves<'_> {
    #[inline(always)]
    pub fn without(self, ways: u64) -> Self {
        Self { ways: self.ways & !ways, ..self }
    }
}

impl Iterator for Moves<'_> {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        loop {
            let way = *Way::ALL.get(self.ways.trailing_zeros() as usize)?;
            self.ways &= self.ways - 1;
            let (from, way) = if self.backward {
                (self.topology.0.layers().beyond(self.cell, way), way.opposite())
            } else {
                (self.cell, way)
            };
            if let Ok(step) = self.topology.price(from, way) {
                return Some(step);
            }
        }
    }
}
