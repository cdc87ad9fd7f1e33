//! Repairs a field after edits, in time that goes with the cells that change (Ramalingam and Reps 1996).
//!
//! First each cell whose rank no move accounts for any more loses it, and then so may those that leant on it. Every
//! move raises a [rank](crate::field::Ranks), so cells cannot hold each other up in a ring, and each rank that is left
//! is that of a real route. Dijkstra's algorithm then lowers ranks from the edits and from the border of what was lost.
//! It ends where no move lowers any, as every search for a field does, and so with the same costs bit for bit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Basis, SAFE_COST};
use crate::board::{Board, Move};
use crate::cell::Cell;
use crate::fallible::{extend, push, refused, zeroed};
use crate::field::{DistanceMap, Field, Rank, Ranks};
use crate::work::{Halt, Meter, Workspace};

#[derive(Default)]
struct Buffers {
    /// The cells whose moves have changed, and then those that may get a lower rank than they have.
    suspects: Vec<Cell>,
    doubted: Vec<Cell>,
    /// A cost's bits, the level moves, the row and the column.
    queue: BinaryHeap<Reverse<(u64, u32, u32, u32)>>,
}

/// The ranks that a cell's moves have offered it so far.
struct Offers {
    best: Rank,
    count: usize,
    enough: Rank,
}

impl Offers {
    /// Takes those of some moves until one is enough. It is no `any`, whose closure would not be inlined.
    #[inline(always)]
    fn suffice(&mut self, ranks: &Ranks, moves: impl Iterator<Item = Move>) -> bool {
        for step in moves {
            let offer = ranks.at(step.to).after(step.cost);
            (self.best, self.count) = (if offer < self.best { offer } else { self.best }, self.count + 1);
            if self.best <= self.enough {
                return true;
            }
        }
        false
    }
}

pub(super) struct Repair<'a> {
    board: &'a Board<'a>,
    values: &'a mut DistanceMap,
    basis: &'a mut Basis,
    before: &'a mut Vec<(Cell, f64)>,
    buffers: &'a mut Buffers,
    meter: &'a mut Meter,
}

/// The work that takes about a sixth of the time of a fresh field, given the work of that.
pub(super) fn patience(field: &Field, work: u64, has_free_moves: bool) -> u64 {
    // Narrow costs come many to a vector. Level moves are counted a cell at a time.
    let searching = work / if field.values.width() == 2 { 48 } else { 16 };
    let levelling = if has_free_moves { field.grid.layers().cells() as u64 / 2 } else { 0 };
    (searching + levelling).max(1 << 10)
}

/// Infinite unless the cell is one of some seeds, which are in order.
#[inline]
pub(super) fn start_cost(seeds: &[(Cell, f64)], cell: Cell) -> f64 {
    seeds.binary_search_by_key(&cell, |seed| seed.0).map_or(f64::INFINITY, |at| seeds[at].1)
}

impl<'a> Repair<'a> {
    pub fn new(
        board: &'a Board,
        values: &'a mut DistanceMap,
        basis: &'a mut Basis,
        before: &'a mut Vec<(Cell, f64)>,
        Workspace { meter, scratch, .. }: &'a mut Workspace,
    ) -> Self {
        Self { board, values, basis, before, buffers: scratch.get(), meter }
    }

    /// It gives up when its patience runs out, or a cost does not fit the distance map.
    pub fn run(mut self, mut edited: Vec<Cell>) -> Result<(), Halt> {
        edited.sort_unstable();
        edited.dedup();
        self.suspect(&edited)?;
        self.raise()?;
        self.lower()
    }

    fn suspect(&mut self, edited: &[Cell]) -> Result<(), Halt> {
        self.buffers.suspects.clear();
        for &cell in edited {
            let suspects = &mut self.buffers.suspects;
            let count = suspects.len();
            self.board.topology().affected_by(cell).try_for_each(|cell| push(suspects, cell))?;
            for links in self.board.links.iter().filter(|links| links.plane.get(cell)) {
                extend(suspects, links.hubs_at(cell, true).flat_map(|hub| links.beyond(hub, true)).copied())?;
            }
            self.spend(self.buffers.suspects.len() - count)?;
        }
        if edited.len() > 1 {
            self.buffers.suspects.sort_unstable();
            self.buffers.suspects.dedup();
        }
        Ok(())
    }

    fn raise(&mut self) -> Result<(), Halt> {
        let Buffers { suspects, doubted, .. } = self.buffers;
        doubted.clear();
        std::mem::swap(suspects, doubted);
        let edited = doubted.len();
        // First in, first out: most cells are then looked at once, after all that they might lean on.
        let mut next = 0;
        while let Some(&cell) = self.buffers.doubted.get(next) {
            let own = self.ranks().at(cell);
            next += 1;
            if own == Rank::NONE && next > edited {
                continue;
            }
            // Only a cell whose moves have changed can have a better offer than it had.
            let offer = self.offer(cell, if next > edited { own } else { Rank::of(0.0) })?;
            if offer != own {
                push(&mut self.buffers.suspects, cell)?;
            }
            if offer <= own {
                continue;
            }
            self.set(cell, Rank::NONE)?;
            // The cells next to one that was closed are in doubt already.
            if self.board.can_enter(cell) {
                self.for_each_before(cell, own, |repair, other, offer| match repair.ranks().at(other) {
                    rank if offer <= rank && rank < Rank::NONE => {
                        Ok(push(&mut repair.buffers.doubted, other)?)
                    }
                    _ => Ok(()),
                })?;
            }
        }
        Ok(())
    }

    fn lower(&mut self) -> Result<(), Halt> {
        self.buffers.queue.clear();
        while let Some(cell) = self.buffers.suspects.pop() {
            let best = self.offer(cell, Rank::of(0.0))?;
            self.relax(cell, best)?;
        }
        while let Some(Reverse((cost, level_moves, row, col))) = self.buffers.queue.pop() {
            let (cell, rank) =
                (Cell::new(row as usize, col as usize), Rank { cost: f64::from_bits(cost), level_moves });
            if self.ranks().at(cell) == rank {
                self.for_each_before(cell, rank, Self::relax)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn relax(&mut self, cell: Cell, rank: Rank) -> Result<(), Halt> {
        if rank < self.ranks().at(cell) && rank.cost <= self.board.max_cost {
            self.set(cell, rank)?;
            let queue = &mut self.buffers.queue;
            queue.try_reserve(1).map_err(|_| refused::<Rank>(queue.len()))?;
            queue.push(Reverse((rank.cost.to_bits(), rank.level_moves, cell.row as u32, cell.col as u32)));
        }
        Ok(())
    }

    /// The least rank that a cell's start cost or its moves give it, or any that is no more than `enough`.
    #[inline]
    fn offer(&mut self, cell: Cell, enough: Rank) -> Result<Rank, Halt> {
        if !self.board.can_enter(cell) {
            return Ok(Rank::NONE);
        }
        let (ranks, topology) = (self.ranks(), self.board.topology());
        let mut offers = Offers { best: Rank::of(start_cost(&self.basis.seeds, cell)), count: 0, enough };
        if !offers.suffice(&ranks, topology.moves_from(cell)) && topology.is_linked(cell) {
            offers.suffice(&ranks, topology.links(cell, false));
        }
        self.spend(offers.count).map(|()| offers.best)
    }

    /// Visits each cell that has a move to this one, with the rank that the move gives it.
    #[inline(always)]
    fn for_each_before(
        &mut self,
        cell: Cell,
        rank: Rank,
        visit: impl Fn(&mut Self, Cell, Rank) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (topology, mut work) = (self.board.topology(), 0);
        for step in topology.moves_into(cell) {
            visit(self, step.from, rank.after(step.cost))?;
            work += 1;
        }
        if topology.is_linked(cell) {
            for link in topology.links(cell, true) {
                visit(self, link.from, rank.after(link.cost))?;
                work += 1;
            }
        }
        self.spend(work)
    }

    #[inline(always)]
    fn ranks(&self) -> Ranks<'_> {
        Ranks { board: self.board, values: self.values, level_moves: &self.basis.level_moves, toward: true }
    }

    #[inline]
    fn set(&mut self, cell: Cell, Rank { cost, level_moves }: Rank) -> Result<(), Halt> {
        let (layers, known) = (self.board.layers(), &mut self.basis.level_moves);
        if !layers.walls.get(cell) {
            push(self.before, (cell, self.values.get(cell)))?;
        }
        if (SAFE_COST..f64::INFINITY).contains(&cost) || !self.values.set(cell, cost) {
            return Err(Halt::GaveUp);
        } else if level_moves > 0 && known.is_empty() {
            *known = zeroed(layers.cells())?;
        }
        known.get_mut(layers.index(cell)).into_iter().for_each(|known| *known = level_moves);
        Ok(())
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.meter.spend(work + 1)?;
        if self.meter.spent() > self.basis.patience { Err(Halt::GaveUp) } else { Ok(()) }
    }
}
