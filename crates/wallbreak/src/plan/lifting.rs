//! Easier questions, whose answer stands if it happens to keep to the rules that were lifted. So a few odd cells, or
//! a rule that does not bind, cost only the routes that they touch.

use crate::board::Feature::*;
use crate::board::{Board, Features};
use crate::search::{Found, RouteJob};
use crate::state::Walker;

/// Restrictions that a route often keeps to by itself.
const RARELY_BINDING: Features = Features::FILTERS.with(&[MaxStraight, MaxTurn, Keys]);
/// Lifting supports the questions whose answer is the one cheapest route.
const SUPPORTS: Features = Features::WEIGHTED
    .and(Features::ENDS)
    .and(RARELY_BINDING)
    .with(&[Riding, BreakLimit, BreakWhen, TurnCost, Gates]);
const COSTS: Features = Features::of(&[Costs, MeanCost]);

/// The features to lift for a route, the boldest try first. Each set is in force, and none is empty.
pub(super) fn for_route(job: &RouteJob) -> impl Iterator<Item = Features> {
    let mut lifted = if SUPPORTS.covers(job.features()) {
        worth_lifting(job.board, || job.span())
    } else {
        Features::NONE
    };
    // In a maze, there is seldom another route to try.
    if lifted != Features::NONE && fills_dead_ends(job.board, Some(job)) {
        lifted = Features::NONE;
    }
    let modest = lifted.without(COSTS);
    [lifted, if modest == lifted { Features::NONE } else { modest }]
        .into_iter()
        .filter(|&set| set != Features::NONE)
}

/// The board that most routes, and their legs between links, are first tried on.
pub(super) fn usual<'a>(board: &Board<'a>) -> Board<'a> {
    board.unlinked().lifting(worth_lifting(board, || board.layers().rows.min(board.layers().cols) / 4))
}

/// What a route of so many moves will probably not meet.
fn worth_lifting(board: &Board, moves: impl Fn() -> usize) -> Features {
    let (features, costs) = (board.features, board.costs());
    let are_few = |odd: u64| odd.saturating_mul(moves() as u64) <= costs.cells;
    // In a maze, costs do not slow a route.
    let has_few_dear_cells = features.has(Costs)
        && costs.min > 0.0
        && are_few(costs.cells - costs.cheapest)
        && !fills_dead_ends(board, None);
    let lifted = RARELY_BINDING.when(Gates, features.has(Gates) && are_few(board.statistics.gate_count));
    features.among(if has_few_dear_cells { lifted.and(COSTS) } else { lifted })
}

/// Whether dead-end filling suits a question, or else most on its board.
fn fills_dead_ends(board: &Board, job: Option<&RouteJob>) -> bool {
    #[cfg(feature = "all-searches")]
    {
        use crate::search::dead_ends::{ROUTE, suits};
        job.map_or_else(|| suits(board), |job| ROUTE.supports.covers(job.features()) && (ROUTE.suits)(job))
    }
    #[cfg(not(feature = "all-searches"))]
    false
}

/// Whether a route is legal on a board, and costs no more there.
pub(super) fn stands(board: &Board, found: &Found) -> bool {
    // Sums of the same moves in another order differ by their rounding.
    let slack = if board.is_exact() { 0.0 } else { found.cost * found.path.len() as f64 * f64::EPSILON };
    let is_no_dearer = |cost| !board.features.has(Costs) || cost <= found.cost + slack;
    matches!(Walker::cost_of(board, &found.path), Ok(Some(cost)) if is_no_dearer(cost))
}
