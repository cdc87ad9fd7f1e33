//! Tells a map of corridors from one of open ground.

use std::convert::Infallible;

use crate::board::Board;
use crate::cell::Direction;
use crate::grid::{Derived, Edit, Layers};

/// Counts of floor, which an edit mends in constant time.
struct Joins {
    cells: u64,
    pairs: u64,
}

/// The pairs of floor cells that share a side, for each floor cell: 1 in a maze, and nearly 2 on an empty map.
pub(super) fn joins_a_cell(board: &Board) -> f64 {
    let build = || Ok::<_, Infallible>(Joins::of(board.layers()));
    let Ok(joins) = board.grid.cache().find_or_build(|_| true, build);
    joins.pairs as f64 / joins.cells.max(1) as f64
}

impl Joins {
    fn of(layers: &Layers) -> Self {
        let (words, stride) = (layers.floor.words(), layers.floor.stride());
        let pairs = |((word, next), below): ((&u64, &u64), &u64)| {
            u64::from((word & (word >> 1 | next << 63)).count_ones() + (word & below).count_ones())
        };
        let pairs = words.iter().zip(&words[1..]).zip(&words[stride..]).map(pairs).sum();
        Self { cells: layers.floor.count(), pairs }
    }
}

impl Derived for Joins {
    fn mend(&mut self, layers: &Layers, edit: &Edit) -> bool {
        let change = i64::from(edit.after.is_floor()) - i64::from(edit.before.is_floor());
        let sides = Direction::ALL[..4].iter().filter(|&&way| layers.floor.get(edit.cell.step(way))).count();
        self.cells = self.cells.wrapping_add_signed(change);
        self.pairs = self.pairs.wrapping_add_signed(change * sides as i64);
        true
    }
}
