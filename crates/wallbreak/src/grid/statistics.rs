//! What a map holds, in the terms that the planner chooses by.
//!
//! Everything is counted, so that an edit takes constant time and the result depends on the map alone, never
//! on the edits that led to it.

use std::collections::BTreeMap;

use super::derived::{Derived, Edit, Wiring};
use super::layers::Layers;
use super::numbers::{INTEGER_SHIFT, Numbers, with_numbers};
use super::plane::{Plane, ones};
use crate::pattern::joint_period;
use crate::terrain::Terrain;

/// Bounds on some cells' costs. They are exact for whole costs up to 256 and where all are equal, and otherwise
/// within 1%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CostRange {
    /// Infinite when there is no cell.
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    pub cells: u64,
    /// The cells that are known to cost just `min`.
    pub cheapest: u64,
}

impl CostRange {
    /// The cost of every cell, if it is known to be the same.
    pub fn uniform(&self) -> Option<f64> {
        (self.min == self.max).then_some(self.min)
    }

    /// That of these cells and some others.
    pub fn and(self, other: Self) -> Self {
        let min = self.min.min(other.min);
        Self {
            min,
            cells: self.cells + other.cells,
            cheapest: [self, other].iter().filter(|range| range.min == min).map(|range| range.cheapest).sum(),
            max: self.max.max(other.max),
            whole: self.whole && other.whole,
        }
    }
}

/// A summary of a map's cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statistics {
    /// Floor and gates.
    pub floor: CostRange,
    pub walls: CostRange,
    pub wall_count: u64,
    pub longer_side: u64,
    /// Whether any wall has a hardness above 1.
    pub hard_walls: bool,
    pub one_way: bool,
    pub doors: bool,
    /// Whether there is any link or portal.
    pub links: bool,
    pub fences: bool,
    pub hexagons: bool,
    pub volume: bool,
    pub direction_costs: bool,
    pub gate_count: u64,
    /// The round after which all gates repeat, unless it is too long.
    pub gate_period: Option<u64>,
}

impl Statistics {
    /// The costs of the cells that a route may enter.
    pub fn costs(&self, can_break: bool) -> CostRange {
        if can_break { self.floor.and(self.walls) } else { self.floor }
    }
}

/// The low bits of a cost that its class leaves out.
const DROPPED_BITS: u32 = 45;

/// A cost's leading bits, then whether any bit was left out.
#[inline(always)]
fn class_of(cost: f64) -> u32 {
    let bits = cost.to_bits();
    ((bits >> DROPPED_BITS) as u32) << 1 | u32::from(bits << (64 - DROPPED_BITS) != 0)
}

#[inline(always)]
fn is_fraction(cost: f64) -> bool {
    // Every greater number is whole.
    (cost < INTEGER_SHIFT) & (cost + INTEGER_SHIFT - INTEGER_SHIFT != cost)
}

/// How often each key occurs.
#[derive(Clone, Debug, Default)]
struct Counts(BTreeMap<u32, u64>);

impl Counts {
    fn add(&mut self, key: u32, change: i64) {
        let count = self.0.entry(key).or_default();
        *count = count.wrapping_add_signed(change);
        if *count == 0 {
            self.0.remove(&key);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct CostCounts {
    classes: Counts,
    sums: Sums,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    cells: u64,
    fractions: u64,
    /// The sum of the bits that classes leave out, and that of their squares. They tell if all are equal.
    rests: [u128; 2],
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, cost: f64, change: i64) {
        self.cells = self.cells.wrapping_add_signed(change);
        self.fractions = self.fractions.wrapping_add_signed(change * i64::from(is_fraction(cost)));
        let (rest, change) = (i128::from(cost.to_bits() % (1 << DROPPED_BITS)), i128::from(change));
        self.rests = [
            self.rests[0].wrapping_add_signed(change * rest),
            self.rests[1].wrapping_add_signed(change * rest * rest),
        ];
    }
}

impl CostCounts {
    fn of(layers: &Layers, plane: &Plane, plain_cost: f64) -> Self {
        let mut counts = Self::default();
        match &layers.costs {
            None => counts.add(plain_cost, plane.count() as i64),
            Some(Numbers::Bytes(costs)) => {
                // Four tables, so that a run of one cost does not wait on its own counter.
                let mut tables = [[0u32; 256]; 4];
                for_each_in(layers, plane, |at| tables[at % 4][usize::from(costs[at])] += 1);
                for cost in 0..=u8::MAX {
                    counts.add(
                        cost.into(),
                        tables.iter().map(|table| i64::from(table[usize::from(cost)])).sum(),
                    );
                }
            }
            Some(costs) => with_numbers!(costs, costs => counts.add_all(costs.len(), |add| {
                for_each_in(layers, plane, |at| add.cost(costs[at] as _))
            })),
        }
        counts
    }

    /// Counts each of up to `len` costs that `each` hands over.
    #[inline(always)]
    pub fn add_all(&mut self, len: usize, each: impl FnOnce(&mut Adder)) {
        let mut recent = vec![(0, 0); len.next_power_of_two().min(1 << 13)];
        let mut adder = Adder { classes: &mut self.classes, sums: self.sums, recent: &mut recent };
        each(&mut adder);
        self.sums = adder.sums;
        for (class, count) in recent.into_iter().filter(|entry| entry.1 != 0) {
            self.classes.add(class, count);
        }
    }

    pub fn add(&mut self, cost: f64, change: i64) {
        if change != 0 {
            self.classes.add(class_of(cost), change);
            self.sums.add(cost, change);
        }
    }

    /// The cost of all cells, if they have one: they share a class, and their other bits have no variance.
    fn only_cost(&self) -> Option<f64> {
        let (classes, cells, rests) = (&self.classes.0, u128::from(self.sums.cells), self.sums.rests);
        let class = classes.keys().next().filter(|_| classes.len() == 1)?;
        let rest = if rests[0] == 0 { 0 } else { rests[0] / cells };
        (rests[0] == cells * rest && rests[1] == cells * rest * rest)
            .then(|| f64::from_bits(u64::from(class / 2) << DROPPED_BITS | rest as u64))
    }

    pub fn range(&self) -> CostRange {
        let (cells, whole) = (self.sums.cells, self.sums.fractions == 0);
        // Half of a tinier cost may be rounded, so that the mean of two would not be that cost.
        if let Some(cost) = self.only_cost().filter(|&cost| cost > 1e-300) {
            return CostRange { min: cost, max: cost, whole, cells, cheapest: cells };
        }
        let cost = |leading: u32| f64::from_bits(u64::from(leading) << DROPPED_BITS);
        let classes = &self.classes.0;
        CostRange {
            min: classes.first_key_value().map_or(f64::INFINITY, |(class, _)| cost(class / 2)),
            max: classes.last_key_value().map_or(0.0, |(class, _)| cost(class.div_ceil(2))),
            whole,
            cells,
            cheapest: classes
                .first_key_value()
                .filter(|(class, _)| *class % 2 == 0)
                .map_or(0, |(_, &count)| count),
        }
    }
}

/// A small table in front of the tree of classes, which takes nearly all the counting.
pub(super) struct Adder<'a> {
    classes: &'a mut Counts,
    /// A copy, so that it stays in registers.
    sums: Sums,
    recent: &'a mut [(u32, i64)],
}

impl Adder<'_> {
    #[inline(always)]
    pub fn cost(&mut self, cost: f64) {
        let (class, mask) = (class_of(cost), self.recent.len() - 1);
        let entry = &mut self.recent[class as usize & mask];
        if entry.0 != class {
            self.classes.add(entry.0, entry.1);
            *entry = (class, 0);
        }
        entry.1 += 1;
        self.sums.add(cost, 1);
    }
}

/// Calls `visit` with the layer index of each cell in `plane`.
#[inline(always)]
fn for_each_in(layers: &Layers, plane: &Plane, mut visit: impl FnMut(usize)) {
    for row in 0..layers.rows {
        for (word, &bits) in plane.row(row).iter().enumerate() {
            ones(bits).for_each(|bit| visit(row * layers.cols + word * 64 + bit));
        }
    }
}

/// The counts behind a [`Statistics`].
pub(super) struct Tally {
    floor: CostCounts,
    walls: CostCounts,
    hard_walls: i64,
    one_way: i64,
    doors: i64,
    portals: i64,
    gate_periods: Counts,
}

impl Tally {
    pub fn of(layers: &Layers) -> Self {
        let mut tally = Self {
            floor: CostCounts::of(layers, &layers.floor, layers.plain_costs[0]),
            walls: CostCounts::of(layers, &layers.walls, layers.plain_costs[1]),
            hard_walls: 0,
            one_way: 0,
            doors: 0,
            portals: 0,
            gate_periods: Counts::default(),
        };
        if let Some(extra) = &layers.extra_hardness {
            for_each_in(layers, &layers.walls, |at| tally.hard_walls += i64::from(extra.get(at) > 0.0));
        }
        if let Some(specials) = &layers.specials {
            let mut uses = vec![0; layers.palette.len() + 1];
            with_numbers!(specials, places => places.iter().for_each(|&place| uses[place as usize] += 1));
            for (parts, &count) in layers.palette.iter().zip(&uses[1..]) {
                parts.iter().for_each(|terrain| tally.add_kind(terrain, count));
            }
        }
        tally
    }

    pub fn statistics(&self, layers: &Layers) -> Statistics {
        let periods = &self.gate_periods.0;
        Statistics {
            floor: self.floor.range(),
            walls: self.walls.range(),
            wall_count: self.walls.sums.cells,
            longer_side: layers.rows.max(layers.cols) as u64,
            hard_walls: self.hard_walls > 0,
            one_way: self.one_way > 0,
            doors: self.doors > 0,
            links: self.portals > 1 || !layers.links.is_empty(),
            fences: layers.fence_count > 0,
            hexagons: layers.hex.is_some(),
            volume: layers.is_volume(),
            direction_costs: layers.direction_costs.is_some(),
            gate_count: periods.values().sum(),
            gate_period: periods.keys().try_fold(1, |joint, &period| joint_period(joint, period.into())),
        }
    }

    fn add(&mut self, terrain: &Terrain, cost: f64, change: i64) {
        if *terrain != Terrain::Solid {
            if terrain.is_wall() { &mut self.walls } else { &mut self.floor }.add(cost, change);
        }
        self.add_kind(terrain, change);
    }

    /// There is no wildcard, so that a new kind of cell is counted, and so becomes a feature.
    fn add_kind(&mut self, terrain: &Terrain, change: i64) {
        match terrain {
            Terrain::Floor(_) | Terrain::Solid | Terrain::Wall { hardness: ..=1, .. } => {}
            Terrain::Wall { .. } => self.hard_walls += change,
            Terrain::Gate(pattern) => self.gate_periods.add(pattern.period() as u32, change),
            Terrain::OneWay(_) => self.one_way += change,
            Terrain::Door(_) => self.doors += change,
            Terrain::Portal(_) => self.portals += change,
            // A key matters only to a door, and no search sees a zone.
            Terrain::Key(_) | Terrain::Zone(_) => {}
        }
    }
}

impl Derived for Tally {
    fn repair(&mut self, layers: &Layers, edit: &Edit) -> bool {
        self.add(edit.before, edit.cost_before, -1);
        self.add(edit.after, layers.cost(edit.cell), 1);
        true
    }

    fn outlasts(&self, _: Wiring) -> bool {
        true
    }
}
