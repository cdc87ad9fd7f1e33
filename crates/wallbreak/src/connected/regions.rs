//! The regions that two-way moves join, kept up through edits.
//!
//! A new move unites two regions (Tarjan 1975). When one is taken away, two searches set out from its ends in step
//! (Even and Shiloach 1981). They meet if there is a way round. If not, the one that runs out first has found the smaller
//! part, which gets a new label.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::board::Feature::*;
use crate::board::{Board, Features, HubCosts};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, extend, push};
use crate::grid::{Change, Derived, Edit, Layers, Revision, Wiring, ones};
use crate::rules::Rules;
use crate::search::union_find::{find, union};
use crate::threads::lock;
use crate::way::Way;
use crate::work::{Halt, Meter};

/// Under these, any series of moves and links is a route.
const SUPPORTS: Features = Features::WEIGHTED.and(Features::FILTERS).and(Features::TERRAIN).with(&[
    HugeCosts,
    Hexagons,
    Volume,
    Links,
    Riding,
    FewestBreaks,
    Tradeoff,
    TurnCost,
]);
/// Under these, a move may have no reverse.
const ONE_WAY: Features = Features::FACTORS.with(&[OneWay]);

/// The marks of the two searches, in a cell's ways.
const SEEN: [u32; 2] = [1 << 30, 1 << 31];

pub(super) struct Regions {
    rules: Rules,
    /// None until it is built, and after a failure.
    graph: Mutex<Option<Graph>>,
    cells: usize,
}

struct Graph {
    revision: Revision,
    /// For each cell by layer index, its two-way moves as [bits](pack).
    ways: Vec<u32>,
    /// Two cells are joined if their labels are in one set.
    labels: Vec<u32>,
    leaders: Vec<u32>,
    /// What each bit of `ways` adds to an index.
    offsets: [isize; 32],
    sides: [Vec<u32>; 2],
}

/// Knight's moves join nothing that other moves do not, so their bits are left out.
fn pack(ways: u64) -> u32 {
    (ways & 0xff | ways >> 16 << 8) as u32
}

fn way_of(bit: usize) -> Way {
    Way::ALL[if bit < 8 { bit } else { (bit + 8).min(Way::ALL.len() - 1) }]
}

impl Regions {
    /// For each set of floor cells, whether it has a route to a goal, if regions tell. `blocked` is the same board with
    /// some cells blocked, to answer for instead.
    pub fn reach(
        board: &Board,
        blocked: Option<&Board>,
        starts: &[Vec<Cell>],
        goals: &[Cell],
        meter: &mut Meter,
    ) -> Result<Vec<Option<bool>>, Halt> {
        if !SUPPORTS.covers(board.features) {
            return Ok(collected(starts.iter().map(|cells| cells.is_empty().then_some(false)))?);
        }
        let (rules, cells) = (board.rules, board.layers().cells());
        let build = || Ok::<_, Error>(Self { rules: rules.clone(), graph: Mutex::new(None), cells });
        let regions = board.grid.cache().find_or_build(|kept: &Self| kept.rules == *rules, build)?;
        let kept = &mut *lock(&regions.graph);
        let mut graph = Graph::of(board, kept.take(), meter)?;
        let built = || blocked.iter().flat_map(|blocked| blocked.blocked.cells()).copied();
        let asked = blocked.unwrap_or(board);
        graph.follow(asked, built(), meter)?;
        let answers = graph.answer(asked, starts, goals)?;
        graph.follow(board, built(), meter)?;
        *kept = Some(graph);
        Ok(answers)
    }
}

/// It catches up from the journal when it is next asked, as that takes a board.
impl Derived for Regions {
    fn repair(&mut self, _: &Layers, _: &Edit) -> bool {
        true
    }

    fn bytes(&self) -> Option<usize> {
        Some(8 * self.cells)
    }

    fn catches_up(&self) -> bool {
        true
    }

    fn outlasts(&self, _: Wiring) -> bool {
        true
    }
}

impl Graph {
    /// That of a board, from the one that was kept if it can catch up.
    fn of(board: &Board, kept: Option<Self>, meter: &mut Meter) -> Result<Self, Halt> {
        if let Some(mut graph) = kept.filter(|graph| graph.leaders.len() <= 2 * graph.labels.len())
            && let Some(changes) = board.grid.changes_since(graph.revision)
        {
            graph.revision = board.grid.revision();
            return graph.follow(board, changes.map(Change::cell), meter).map(|()| graph);
        }
        let offsets = std::array::from_fn(|bit| board.layers().index_offset(way_of(bit)));
        let (ways, labels, leaders, sides) = Default::default();
        let mut graph = Self { revision: board.grid.revision(), ways, labels, leaders, offsets, sides };
        graph.build(board, meter).map(|()| graph)
    }

    fn build(&mut self, board: &Board, meter: &mut Meter) -> Result<(), Halt> {
        let layers = board.layers();
        let earlier = (0..26).filter(|&bit| way_of(bit).axes() < [0; 3]).fold(0, |bits, bit| bits | 1 << bit);
        meter.fill(&mut self.ways, layers.cells(), 0)?;
        meter.fill(&mut self.labels, layers.cells(), 0)?;
        self.leaders.clear();
        for row in 0..layers.rows {
            meter.spend(layers.cols)?;
            for cell in (0..layers.cols).map(|col| Cell::new(row, col)) {
                let (at, ways, mut label) = (layers.index(cell), two_way(board, cell), None);
                for bit in ones((ways & earlier).into()) {
                    let other = self.labels[at.wrapping_add_signed(self.offsets[bit])];
                    let own = *label.get_or_insert(other);
                    if own != other {
                        union(&mut self.leaders, own as usize, other as usize);
                    }
                }
                (self.ways[at], self.labels[at]) = (ways, label.map_or_else(|| self.new_label(), Ok)?);
            }
        }
        Ok(())
    }

    fn new_label(&mut self) -> Result<u32, Error> {
        let label = self.leaders.len() as u32;
        push(&mut self.leaders, label).map(|()| label)
    }

    /// Takes on a board's moves around some cells.
    fn follow(
        &mut self,
        board: &Board,
        edited: impl Iterator<Item = Cell>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (layers, mut lost, spent) = (board.layers(), Vec::new(), meter.spent());
        for cell in edited.flat_map(|cell| board.topology().affected_by(cell)) {
            let (at, ways) = (layers.index(cell), two_way(board, cell));
            for bit in ones((ways & !self.ways[at]).into()) {
                let other = self.toggle(at, bit);
                union(&mut self.leaders, self.labels[at] as usize, self.labels[other] as usize);
            }
            extend(&mut lost, ones((self.ways[at] & !ways).into()).map(|bit| (at, bit)))?;
        }
        for (at, bit) in lost {
            if meter.spent() - spent > layers.cells() as u64 + 1024 {
                return self.build(board, meter);
            } else if self.ways[at] >> bit & 1 != 0 {
                let other = self.toggle(at, bit);
                self.part([at, other], meter)?;
            }
        }
        Ok(())
    }

    /// Adds or takes away a move and its reverse, and gives the other end.
    fn toggle(&mut self, at: usize, bit: usize) -> usize {
        let other = at.wrapping_add_signed(self.offsets[bit]);
        self.ways[at] ^= 1 << bit;
        self.ways[other] ^= pack(1 << way_of(bit).opposite() as u8);
        other
    }

    /// Gives the smaller part a new label, if two cells of one region are no longer joined.
    fn part(&mut self, ends: [usize; 2], meter: &mut Meter) -> Result<(), Halt> {
        for side in 0..2 {
            self.sides[side].clear();
            push(&mut self.sides[side], ends[side] as u32)?;
            self.ways[ends[side]] |= SEEN[side];
        }
        'search: for turn in 0.. {
            let side = turn % 2;
            let Some(&at) = self.sides[side].get(turn / 2) else {
                let label = self.new_label()?;
                self.sides[side].iter().for_each(|&at| self.labels[at as usize] = label);
                break;
            };
            meter.spend(1)?;
            for bit in ones((self.ways[at as usize] % SEEN[0]).into()) {
                let next = (at as usize).wrapping_add_signed(self.offsets[bit]);
                if self.ways[next] & SEEN[1 - side] != 0 {
                    break 'search;
                } else if self.ways[next] & SEEN[side] == 0 {
                    self.ways[next] |= SEEN[side];
                    push(&mut self.sides[side], next as u32)?;
                }
            }
        }
        self.sides.iter().flatten().for_each(|&at| self.ways[at as usize] %= SEEN[0]);
        Ok(())
    }

    fn answer(
        &mut self,
        board: &Board,
        starts: &[Vec<Cell>],
        goals: &[Cell],
    ) -> Result<Vec<Option<bool>>, Error> {
        let (topology, layers) = (board.topology(), board.layers());
        let mut region = |cell| find(&mut self.leaders, self.labels[layers.index(cell)] as usize);
        let mut open =
            collected(goals.iter().filter(|&&goal| board.can_enter(goal)).map(|&goal| region(goal)))?;
        let mut reaching: BTreeSet<_> = open.iter().copied().collect();
        if let Some(links) = &board.links {
            let mut ends = collected(links.members.iter().map(|&cell| (region(cell), cell)))?;
            let mut hubs = HubCosts::new(topology, &mut Meter::default())?;
            ends.sort_unstable();
            ends.dedup();
            while let Some(reached) = open.pop() {
                let own = ends[ends.partition_point(|end| end.0 < reached)..]
                    .iter()
                    .take_while(|end| end.0 == reached);
                for &(_, cell) in own {
                    let origins = hubs.onward(topology, (cell, 0.0), true).map(|link| region(link.from));
                    extend(&mut open, origins.filter(|&origin| reaching.insert(origin)))?;
                }
            }
        }
        // A route may start on a door that it cannot come back to.
        let is_sure = |cell| board.features.among(ONE_WAY) == Features::NONE && !topology.is_locked(cell);
        collected(starts.iter().map(
            |cells| match cells.iter().any(|&cell| reaching.contains(&region(cell))) {
                true => Some(true),
                false => cells.iter().copied().all(is_sure).then_some(false),
            },
        ))
    }
}

/// The ways in which a cell has both a move and its reverse.
#[inline]
fn two_way(board: &Board, cell: Cell) -> u32 {
    let topology = board.topology();
    if !board.can_enter(cell) {
        0
    } else if board.has_factors() {
        let out =
            topology.moves_from(cell).filter_map(|step| step.way).fold(0, |ways, way| ways | 1 << way as u8);
        let back = topology.moves_into(cell).filter_map(|step| step.way);
        pack(out & back.fold(0, |ways, way| ways | 1 << way.opposite() as u8))
    } else if topology.has_local_filters() {
        pack(topology.onward(cell, false) & topology.onward(cell, true))
    } else {
        pack(topology.onward(cell, false))
    }
}
