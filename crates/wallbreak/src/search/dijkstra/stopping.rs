//! Where a search is heading, and when it may stop.

use crate::board::{Board, Cuboid, Goals, Window};
use crate::cell::Cell;
use crate::search::heuristic::Heuristic;

pub(crate) struct StoppingBound<'a> {
    goals: Option<&'a Goals>,
    /// They hold every goal.
    boxes: Vec<Cuboid>,
    pub heuristic: Heuristic,
    /// Only costs below this are of use: those within the board's limit, and then those below the best goal's.
    pub bound: f64,
    /// The cheapest goal so far.
    pub found: Option<Cell>,
}

impl<'a> StoppingBound<'a> {
    pub fn new(board: &Board, goals: Option<&'a Goals>, steered: bool) -> Self {
        let heuristic =
            goals.filter(|_| steered).map_or_else(Heuristic::default, |goals| Heuristic::new(board, goals));
        let boxes = goals.map_or_else(Vec::new, Goals::boxes);
        Self { goals, boxes, heuristic, bound: board.max_cost.next_up(), found: None }
    }

    /// Notes a cell's new cost.
    #[inline(always)]
    pub fn visit(&mut self, cell: Cell, cost: f64) {
        if cost < self.bound && self.goals.is_some_and(|goals| goals.contains(cell)) {
            (self.bound, self.found) = (cost, Some(cell));
        }
    }

    /// Whether an area of a flat map may hold a goal.
    #[inline(always)]
    pub fn touches(&self, area: &Window) -> bool {
        self.boxes.iter().any(|goals| goals.window.gap_to(area) == [0, 0])
    }

    /// The same in a volume.
    #[inline(always)]
    pub fn touches_box(&self, area: &Cuboid) -> bool {
        self.boxes.iter().any(|goals| goals.gap_to(area) == [0; 3])
    }

    /// Notes the new costs of an area, which are infinite off the map.
    pub fn visit_area(&mut self, area: &Window, cost: &dyn Fn(Cell) -> f64) {
        for row in area.rows.clone() {
            let [first, end] = [area.cols.start, area.cols.end].map(|col| Cell::new(row, col));
            match self.goals.and_then(Goals::listed) {
                Some(goals) => {
                    let later = &goals[goals.partition_point(|&goal| goal < first)..];
                    later
                        .iter()
                        .take_while(|&&goal| goal < end)
                        .for_each(|&goal| self.visit(goal, cost(goal)));
                }
                None => {
                    area.cols.clone().map(|col| Cell::new(row, col)).for_each(|at| self.visit(at, cost(at)));
                }
            }
        }
    }
}
