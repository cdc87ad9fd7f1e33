//! The `pathfinding` crate's A*, given every advantage: cells are indices into a flat array with a blocked
//! border, costs are integers, and listing a cell's neighbours allocates nothing.

use pathfinding::prelude::astar;
use wallbreak::{Cell, Diagonal};
use wallbreak_bench::Map;

/// The length of a straight move.
const UNIT: f64 = 100_000.0;

pub struct Peer {
    open: Vec<bool>,
    width: u32,
    diagonal: Diagonal,
    slant: u32,
}

impl Peer {
    pub fn new(map: &Map, diagonal: Diagonal, diagonal_cost: f64) -> Self {
        let width = map.cols + 2;
        let mut open = vec![false; (map.rows + 2) * width];
        for (row, cells) in map.open.chunks(map.cols).enumerate() {
            open[(row + 1) * width + 1..][..map.cols].copy_from_slice(cells);
        }
        let slant = if diagonal == Diagonal::Never { 2.0 } else { diagonal_cost };
        Self { open, width: width as u32, diagonal, slant: (slant * UNIT).round() as u32 }
    }

    /// The cost of the best route, whose path is built too. It is right to a few parts in a million.
    pub fn route(&self, start: Cell, goal: Cell) -> f64 {
        let (width, unit) = (self.width, UNIT as u32);
        let [start, goal] = [start, goal].map(|cell| (cell.row as u32 + 1) * width + cell.col as u32 + 1);
        let is_open = |at: u32| self.open[at as usize];
        let neighbours = |&at: &u32| {
            let (mut found, mut count) = ([(0, 0); 8], 0);
            let mut add = |to, length, legal: bool| {
                found[count] = (to, length);
                count += usize::from(legal & is_open(to));
            };
            for to in [at - width, at + 1, at + width, at - 1] {
                add(to, unit, true);
            }
            if self.diagonal != Diagonal::Never {
                for upright in [at - width, at + width] {
                    for (beside, to) in [(at - 1, upright - 1), (at + 1, upright + 1)] {
                        let legal = match self.diagonal {
                            Diagonal::Strict => is_open(upright) & is_open(beside),
                            Diagonal::Cut => is_open(upright) | is_open(beside),
                            _ => true,
                        };
                        add(to, self.slant, legal);
                    }
                }
            }
            found.into_iter().take(count)
        };
        let (goal_row, goal_col) = (goal / width, goal % width);
        let estimate = |&at: &u32| {
            let (rows, cols) = ((at / width).abs_diff(goal_row), (at % width).abs_diff(goal_col));
            rows.abs_diff(cols) * unit + rows.min(cols) * self.slant
        };
        let found = std::hint::black_box(astar(&start, neighbours, estimate, |&at| at == goal));
        found.map_or(f64::INFINITY, |(_, length)| f64::from(length) / UNIT)
    }
}
