//! Chooses what to work out ahead of many routes.

use super::lifting;
use crate::board::Board;
use crate::search::components::Components;
#[cfg(feature = "all-searches")]
use crate::search::{hierarchy::Hierarchy, uniform::JumpPointGraph};
use crate::simd::InstructionSet;
use crate::work::{Halt, Meter};

/// Builds whatever would repay itself on routes that take `expected` work without it.
pub(crate) fn prepare(
    board: &Board,
    expected: u64,
    wants_paths: bool,
    meter: &mut Meter,
    set: InstructionSet,
) -> Result<(), Halt> {
    if expected < board.layers().cells() as u64 / 8 || board.layers().is_volume() {
        return Ok(());
    }
    Components::prepare(board, meter)?;
    // These give paths only if a user asked for them, which the most work stands for.
    #[cfg(feature = "all-searches")]
    if !wants_paths || expected == u64::MAX {
        let usual = &lifting::usual(board);
        JumpPointGraph::prepare(usual, expected, meter)?;
        Hierarchy::prepare(usual, expected, meter, set)?;
    }
    Ok(())
}

/// Whether the grid keeps something that makes routes quicker.
pub(crate) fn is_prepared(board: &Board) -> bool {
    #[cfg(feature = "all-searches")]
    {
        let usual = &lifting::usual(board);
        JumpPointGraph::kept(usual, false).is_some() || Hierarchy::kept(usual, false).is_some()
    }
    #[cfg(not(feature = "all-searches"))]
    false
}
