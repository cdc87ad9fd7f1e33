//! Which of the equally good ways on from a cell is its step.
//!
//! A cell's rank is its cost, and then the moves that it takes before that cost first falls. So even a free move leads
//! to a lower rank. The step is the first move, in the order of [`Way::ALL`] and then of the hubs, that accounts for the
//! cell's rank. It follows from the ranks next to the cell, so a repaired field has the steps of a fresh one.

use std::collections::VecDeque;

use super::DistanceMap;
use crate::board::{Board, HubCosts, Move};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, push, refused, zeroed};
use crate::way::Way;
use crate::work::Meter;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Rank {
    pub cost: f64,
    /// The moves before the cost falls.
    pub level_moves: u32,
}

impl Rank {
    pub const NONE: Self = Self::of(f64::INFINITY);

    pub const fn of(cost: f64) -> Self {
        Self { cost, level_moves: 0 }
    }

    /// That of a cell which is one move further from the source.
    #[inline(always)]
    pub fn after(self, price: f64) -> Self {
        let cost = self.cost + price;
        let is_level = cost == self.cost && cost < f64::INFINITY;
        Self { cost, level_moves: if is_level { self.level_moves + 1 } else { 0 } }
    }
}

/// The next cell, and the way there unless it is a link.
pub(crate) type Step = (Cell, Option<Way>);

/// The ranks of a field whose costs each follow from a neighbour's.
#[derive(Clone, Copy)]
pub(crate) struct Ranks<'a> {
    pub board: &'a Board<'a>,
    pub values: &'a DistanceMap,
    /// By layer index. Empty if all are 0.
    pub level_moves: &'a [u32],
    pub toward: bool,
}

impl Ranks<'_> {
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> Rank {
        let level_moves = self.level_moves.get(self.board.layers().index(cell)).map_or(0, |&moves| moves);
        Rank { cost: self.values.get(cell), level_moves }
    }

    /// The moves between a cell and its neighbours: those `nearer` to the sources in a route, or else further.
    #[inline(always)]
    pub fn moves(&self, cell: Cell, nearer: bool) -> impl Iterator<Item = Move> {
        self.board.topology().moves_at(cell, self.toward != nearer)
    }

    /// The least rank that a hub's links give, and the first cell that gives it.
    pub fn best_through(&self, hub: usize) -> (Rank, Cell) {
        let (price, cells) = self.board.topology().far_ends(hub, !self.toward);
        let offers = cells.map(|cell| (self.at(cell).after(price), cell));
        offers.fold((Rank::NONE, Cell::default()), |best, offer| if offer.0 < best.0 { offer } else { best })
    }

    /// The step of a cell that is no root. `hub` is as [`best_through`](Self::best_through).
    #[inline]
    pub fn step(&self, cell: Cell, hub: impl FnMut(usize) -> (Rank, Cell)) -> Option<Step> {
        let (own, backward) = (Some(self.at(cell)).filter(|&own| own < Rank::NONE)?, !self.toward);
        for step in self.moves(cell, true) {
            if self.at(step.far_end(backward)).after(step.cost) <= own {
                return Some((
                    step.far_end(backward),
                    step.way.map(|way| if backward { way.opposite() } else { way }),
                ));
            }
        }
        self.board
            .topology()
            .hubs(cell, backward)
            .map(hub)
            .find(|best| best.0 <= own)
            .map(|best| (best.1, None))
    }

    /// [`best_through`](Self::best_through) for every hub.
    pub fn hubs(&self) -> Result<Vec<(Rank, Cell)>, Error> {
        collected((0..self.board.topology().hub_count()).map(|hub| self.best_through(hub)))
    }

    /// Works out the level moves, which it has none of yet, by a breadth-first search of the ground where costs do not
    /// fall. That lies among `cells`, and it hands over the steps of the rest of those. `roots` are in order.
    pub fn find_level_moves(
        &self,
        cells: impl Iterator<Item = Cell>,
        roots: &[Cell],
        mut found: impl FnMut(Cell, Step),
    ) -> Result<Vec<u32>, Error> {
        const UNKNOWN: u32 = u32::MAX - 1;
        let (topology, layers, hubs, mut level) =
            (self.board.topology(), self.board.layers(), self.hubs()?, Vec::new());
        for cell in
            cells.filter(|&cell| self.values.get(cell).is_finite() && roots.binary_search(&cell).is_err())
        {
            match self.step(cell, |hub| hubs[hub]) {
                Some(step) => found(cell, step),
                None => push(&mut level, layers.index(cell) as u32)?,
            }
        }
        if level.is_empty() {
            return Ok(Vec::new());
        }
        let mut moves: Vec<u32> = zeroed(layers.cells())?;
        level.iter().for_each(|&at| moves[at as usize] = UNKNOWN);
        // The ends of links go first, and then the cells next to where a cost falls.
        let members =
            self.board.links.iter().flat_map(|links| links.cells()).map(|cell| layers.index(cell) as u32);
        let mut queue = VecDeque::from(collected(members.filter(|&at| moves[at as usize] == 0))?);
        let enqueue = |queue: &mut VecDeque<u32>, at| {
            queue.try_reserve(1).map(|()| queue.push_back(at)).map_err(|_| refused::<u32>(queue.len()))
        };
        for at in level {
            let (cell, cost) = (layers.cell_at(at as usize), self.values.get(layers.cell_at(at as usize)));
            let leads_off = |step: Move| {
                let next = step.far_end(!self.toward);
                moves[layers.index(next)] == 0 && self.values.get(next) + step.cost <= cost
            };
            if self.moves(cell, true).any(leads_off) {
                moves[at as usize] = 1;
                enqueue(&mut queue, at)?;
            }
        }
        let mut hubs = HubCosts::new(topology, &mut Meter::default())?;
        while let Some(at) = queue.pop_front() {
            let (cell, further) = (layers.cell_at(at as usize), moves[at as usize] + 1);
            let cost = self.values.get(cell);
            for step in self.moves(cell, false).chain(hubs.onward(topology, (cell, cost), self.toward)) {
                let next = step.far_end(self.toward);
                if moves[layers.index(next)] == UNKNOWN && cost + step.cost <= self.values.get(next) {
                    moves[layers.index(next)] = further;
                    enqueue(&mut queue, layers.index(next) as u32)?;
                }
            }
        }
        Ok(moves)
    }
}
