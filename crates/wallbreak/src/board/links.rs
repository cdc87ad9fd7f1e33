//! A map's links and portals, as hubs. A hub leads from each of some cells to each of some others: a link has one of
//! each, and the portals of a name are one hub, so that they take no time in the square of their number.

use std::ops::Range;
use std::sync::Arc;

use super::{Move, Topology};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend, push};
use crate::grid::{Derived, Edit, Grid, Layers, Plane, Wiring};
use crate::terrain::Terrain;
use crate::work::Meter;

pub(crate) struct Hub {
    /// `None` for portals, whose cost is a rule.
    pub cost: Option<f64>,
    /// Where it leads from, and to, among the members.
    cells: [Range<usize>; 2],
}

pub(crate) struct Links {
    pub hubs: Vec<Hub>,
    /// The cells of each hub in turn.
    pub members: Vec<Cell>,
    /// Each cell that a hub leads from with the hub's number, in order; then the same for those that it leads to.
    ends: [Vec<(Cell, u32)>; 2],
    /// All those cells.
    pub plane: Plane,
    pub has_portals: bool,
    /// The greatest cost of a link, and whether all are whole.
    pub costliest: f64,
    pub whole: bool,
}

impl Links {
    pub fn of(grid: &Grid) -> Result<Arc<Self>, Error> {
        grid.cache().find_or_build(|_| true, || Self::new(grid.layers()))
    }

    fn new(map: &Layers) -> Result<Self, Error> {
        let (mut hubs, mut members) = (Vec::new(), Vec::new());
        for (&(from, to), &cost) in &map.links {
            let first = members.len();
            push(&mut hubs, Hub { cost: Some(cost), cells: [first..first + 1, first + 1..first + 2] })?;
            extend(&mut members, [from, to])?;
        }
        let name = |cell| map.special(cell).iter().find(|part| is_portal(part)).and_then(Terrain::name);
        let mut portals = collected(map.cells_with(is_portal)?.into_iter().map(|cell| (name(cell), cell)))?;
        portals.sort_unstable();
        for group in portals.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1) {
            let cells = members.len()..members.len() + group.len();
            push(&mut hubs, Hub { cost: None, cells: [cells.clone(), cells] })?;
            extend(&mut members, group.iter().map(|portal| portal.1))?;
        }
        let (mut ends, mut plane) = ([Vec::new(), Vec::new()], Plane::new(map.rows, map.cols)?);
        for (side, ends) in ends.iter_mut().enumerate() {
            for (number, hub) in (0..).zip(&hubs) {
                extend(ends, members[hub.cells[side].clone()].iter().map(|&cell| (cell, number)))?;
            }
            ends.sort_unstable();
        }
        members.iter().for_each(|&cell| plane.set(cell, true));
        Ok(Self {
            has_portals: hubs.len() > map.links.len(),
            costliest: map.links.values().copied().fold(0.0, f64::max),
            whole: map.links.values().all(|cost| cost.fract() == 0.0),
            hubs,
            members,
            ends,
            plane,
        })
    }

    /// The cells that hubs lead from, and then those that they lead to: each at most twice, however many links it has.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.ends.iter().flat_map(|ends| ends.chunk_by(|one, other| one.0 == other.0)).map(|own| own[0].0)
    }

    /// The hubs that lead from a cell, or `backward` to it.
    pub fn hubs_at(&self, cell: Cell, backward: bool) -> impl Iterator<Item = usize> {
        let ends = &self.ends[usize::from(backward)];
        let later = &ends[ends.partition_point(|end| end.0 < cell)..];
        later.iter().take_while(move |end| end.0 == cell).map(|end| end.1 as usize)
    }

    /// The cells that a hub leads to, or `backward` from.
    pub fn beyond(&self, hub: usize, backward: bool) -> &[Cell] {
        &self.members[self.hubs[hub].cells[usize::from(!backward)].clone()]
    }
}

fn is_portal(terrain: &Terrain) -> bool {
    matches!(terrain, Terrain::Portal(_))
}

impl Derived for Links {
    fn repair(&mut self, _: &Layers, edit: &Edit) -> bool {
        !is_portal(edit.before) && !is_portal(edit.after)
    }

    fn outlasts(&self, wiring: Wiring) -> bool {
        wiring != Wiring::Links
    }
}

/// The least cost at which a search that remembers nothing has come to each hub.
pub(crate) struct HubCosts(Vec<f64>);

impl HubCosts {
    pub fn new(topology: Topology, meter: &mut Meter) -> Result<Self, Error> {
        let mut costs = Vec::new();
        meter.fill(&mut costs, topology.hub_count(), f64::INFINITY).map(|()| Self(costs))
    }

    /// The links by which a search goes on from a cell at a cost, but for those of a hub that it has had as cheaply.
    pub fn onward<'a>(
        &'a mut self,
        topology: Topology<'a>,
        (cell, cost): (Cell, f64),
        backward: bool,
    ) -> impl Iterator<Item = Move> {
        let lowers =
            move |&hub: &usize| cost < self.0[hub] && std::mem::replace(&mut self.0[hub], cost) > cost;
        topology
            .hubs(cell, backward)
            .filter(lowers)
            .flat_map(move |hub| topology.through(hub, cell, backward))
    }
}
