//! The moves of the weighted grid and their prices, in the form that both kernels read.

use crate::board::Board;
use crate::cell::Cell;
use crate::grid::{Layers, Plane};
use crate::rules::{Diagonal, StepCost};

/// A step leads from a cell whose cost is known to the next one. Toward goals, that is against the move.
pub(super) struct Steps<'a> {
    pub layers: &'a Layers,
    pub diagonal: Diagonal,
    /// The length of a step down, across and diagonally.
    pub lengths: [f64; 3],
    /// How much of the known cell's cost a step pays, and of the next cell's, for each unit of length.
    pub shares: [f64; 2],
    /// Whether walls can be entered.
    pub breaks: bool,
    pub break_price: f64,
    /// Whether a step pays for breaking the known cell, and not the next.
    pub toward: bool,
    /// Whether every step's cost is whole.
    pub is_whole: bool,
    /// No step costs more, but for walls of a hardness above 1.
    pub usual: f64,
    /// No step costs more.
    pub dearest: f64,
    pub max_cost: f64,
}

impl<'a> Steps<'a> {
    pub fn new(board: &'a Board, toward: bool, break_price: f64) -> Self {
        let (rules, costs, breaks) = (board.rules, board.costs(), board.budget > 0);
        let break_price = if breaks { break_price } else { 0.0 };
        let [down, across, .., slant] = board.lengths;
        let lengths = [down, across, if rules.diagonal == Diagonal::Never { down } else { slant }];
        let shares = match rules.step_cost {
            _ if costs.uniform().is_some() => [0.0, 1.0],
            StepCost::Entered if toward => [1.0, 0.0],
            StepCost::Entered => [0.0, 1.0],
            StepCost::Mean => [0.5, 0.5],
        };
        let is_whole = |values: &[f64]| values.iter().all(|value| value.fract() == 0.0);
        let dearest_move = costs.max * lengths.into_iter().fold(0.0, f64::max);
        let hardest = if board.census.hard_walls { u32::MAX.into() } else { 1.0 };
        Self {
            layers: board.layers(),
            diagonal: rules.diagonal,
            lengths,
            shares,
            breaks,
            break_price,
            toward,
            is_whole: costs.whole && is_whole(&lengths) && is_whole(&shares) && is_whole(&[break_price]),
            usual: dearest_move + break_price,
            dearest: dearest_move + break_price * hardest,
            max_cost: board.max_cost,
        }
    }

    /// Whether every step into a cell is allowed, and costs the same.
    pub fn depend_on_next_cell_alone(&self) -> bool {
        self.shares[0] == 0.0
            && !(self.toward && self.break_price > 0.0)
            && self.lengths == [self.lengths[0]; 3]
            && matches!(self.diagonal, Diagonal::Never | Diagonal::Squeeze)
    }

    /// Of the diagonal steps, one a bit, those that the corner rule allows given which side cells are floor.
    #[inline(always)]
    pub fn clear_corners(&self, one_side: u64, other_side: u64) -> u64 {
        match self.diagonal {
            Diagonal::Never => 0,
            Diagonal::Strict => one_side & other_side,
            Diagonal::Cut => one_side | other_side,
            Diagonal::Squeeze => u64::MAX,
        }
    }
}

/// A plane's bits from a cell on the map, or next to it, rightward. Past the row's end they mean nothing.
#[inline(always)]
pub(super) fn bits_from(plane: &Plane, cell: Cell) -> u64 {
    let bit = plane.bit_index(cell);
    let pair = &plane.words()[bit / 64..bit / 64 + 2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
}
