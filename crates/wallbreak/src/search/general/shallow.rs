//! The map without the walls that lie too deep to break through.
//!
//! A route from floor to floor with `budget` breaks and no link is never more than half of them from floor. A
//! multiplier alone would have to be huge to keep a heuristic out of a thick wall, and a huge multiplier makes it weak
//! elsewhere.

use crate::board::{Board, Feature};
use crate::grid::{Grid, Plane};

use crate::work::{Halt, Meter};

/// Past this depth, few walls are left out and the work is not repaid.
const MAX_DEPTH: u64 = 16;

/// The board's grid with deeper walls made solid, if the budget is small enough for that to help.
pub(super) fn grid(board: &Board, budget: u64, meter: &mut Meter) -> Result<Option<Grid>, Halt> {
    let (layers, depth) = (board.layers(), budget.div_ceil(2));
    if board.budget == 0 || depth > MAX_DEPTH || board.features.has(Feature::Links) || layers.is_volume() {
        return Ok(None);
    }
    let (mut near, mut wider) = (layers.floor.try_clone()?, Plane::new(layers.rows, layers.cols)?);
    let corners = if board.directions().len() == 8 { u64::MAX } else { 0 };
    for _ in 0..depth {
        meter.spend(near.words().len())?;
        let (words, stride) = (near.words(), near.stride());
        let column = |at: usize, reach: u64| words[at] | (words[at - stride] | words[at + stride]) & reach;
        for row in 0..layers.rows {
            let cells = wider.row_mut(row).iter_mut().zip(layers.walls.row(row));
            for (at, (wider, walls)) in (near.row_start(row)..).zip(cells) {
                let [left, middle, right] =
                    [column(at - 1, corners), column(at, corners), column(at + 1, corners)];
                let beside = middle << 1 | left >> 63 | middle >> 1 | right << 63;
                *wider = words[at] | walls & (beside | column(at, u64::MAX));
            }
        }
        std::mem::swap(&mut near, &mut wider);
    }
    let mut shallow = layers.try_clone()?;
    for row in 0..layers.rows {
        shallow.walls.row_mut(row).iter_mut().zip(near.row(row)).for_each(|(walls, near)| *walls &= near);
    }
    Ok(Some(Grid::from_layers(shallow)))
}
