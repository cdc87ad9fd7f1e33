//! The `pathfinding` crate's A* on whole costs with strict corners: flat arrays, integers, no allocation for a
//! cell's neighbours.

use wallbreak::Cell;

use crate::ground::Ground;

/// The lengths of moves. Their ratio is √2 to one part in a million, and sums stay within 32 bits.
const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;

pub struct Astar {
    /// 0 for a wall.
    costs: Vec<u8>,
    width: u32,
}

impl Astar {
    pub fn new(ground: &Ground) -> Self {
        Self { costs: ground.bordered(|cost| cost as u8), width: ground.map.cols as u32 + 2 }
    }

    /// The cost of the best route, whose path is built too.
    pub fn route(&self, start: Cell, goal: Cell) -> f64 {
        let (width, cost) = (self.width, |at: u32| u32::from(self.costs[at as usize]));
        let [start, goal] = [start, goal].map(|cell| (cell.row as u32 + 1) * width + cell.col as u32 + 1);
        let neighbours = |&at: &u32| {
            let (mut found, mut count) = ([(0, 0); 8], 0);
            let mut add = |to, length: u32, clears: bool| {
                found[count] = (to, cost(to) * length);
                count += usize::from(clears & (cost(to) != 0));
            };
            for (upright, beside) in [(at - width, at - 1), (at + width, at + 1)] {
                add(upright, STRAIGHT, true);
                add(beside, STRAIGHT, true);
                add(upright - 1, DIAGONAL, (cost(upright) != 0) & (cost(at - 1) != 0));
                add(upright + 1, DIAGONAL, (cost(upright) != 0) & (cost(at + 1) != 0));
            }
            found.into_iter().take(count)
        };
        let (goal_row, goal_col) = (goal / width, goal % width);
        let estimate = |&at: &u32| {
            let (rows, cols) = ((at / width).abs_diff(goal_row), (at % width).abs_diff(goal_col));
            rows.abs_diff(cols) * STRAIGHT + rows.min(cols) * DIAGONAL
        };
        let found = pathfinding::prelude::astar(&start, neighbours, estimate, |&at| at == goal);
        std::hint::black_box(found).map_or(f64::INFINITY, |(_, cost)| f64::from(cost) / f64::from(STRAIGHT))
    }
}
