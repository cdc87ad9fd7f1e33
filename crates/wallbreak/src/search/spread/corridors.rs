//! Tells a map of corridors from one of open ground.

use std::convert::Infallible;

use crate::board::Board;
use crate::cell::Direction;
use crate::grid::{Derived, Edit, Layers};

/// Counts of floor, which an edit mends in constant time.
struct Joins {
    cells: u64,
    /// Pairs of cells that share a side: one for each cell in a maze, and two on an empty map.
    pairs: u64,
}

/// Whether most floor has few ways on.
pub(super) fn prevail(board: &Board) -> bool {
    let build = || Ok::<_, Infallible>(Joins::of(board.layers()));
    let Ok(joins) = board.grid.cache().find_or_build(|_| true, build);
    joins.pairs * 100 < joins.cells * 115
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
