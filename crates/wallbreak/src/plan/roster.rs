//! The searches that a build has, in the order in which they are tried. The cargo features change only speed.

use crate::search::*;

/// These only ever find that there is no route.
pub(super) const PROOFS: &[RouteSearch] = &[components::PROOF];

/// The specialised searches for routes. Those for fields follow them.
pub(super) const ROUTES: &[RouteSearch] = &[
    #[cfg(feature = "all-searches")]
    dead_ends::WITHOUT_LOOPS,
    #[cfg(feature = "all-searches")]
    uniform::NEARBY_JPS,
    #[cfg(feature = "all-searches")]
    uniform::GRAPH,
    #[cfg(feature = "all-searches")]
    hierarchy::ROUTE,
    #[cfg(feature = "all-searches")]
    dead_ends::ROUTE,
    #[cfg(feature = "all-searches")]
    uniform::BAND,
    #[cfg(feature = "all-searches")]
    uniform::JPS,
    #[cfg(feature = "all-searches")]
    zero_one::ROUTE,
    #[cfg(feature = "all-searches")]
    budget::MONOTONE,
    #[cfg(feature = "all-searches")]
    budget::WALL_COUNT,
    #[cfg(feature = "all-searches")]
    budget::ANTI_DIAGONAL,
    #[cfg(feature = "all-searches")]
    budget::WAVEFRONT,
    #[cfg(feature = "all-searches")]
    relaxation::turning::ROUTE,
    #[cfg(feature = "all-searches")]
    runs::ROUTE,
    #[cfg(feature = "all-searches")]
    hops::ROUTE,
    #[cfg(feature = "all-searches")]
    itinerary::key_sets::ROUTE,
    #[cfg(feature = "all-searches")]
    itinerary::ROUTE,
];

/// The searches after Dijkstra would read `turn_cost` and `break_when` even where those are lifted. It never gives up,
/// so such a question stops there.
pub(super) const FIELDS: &[FieldSearch] = &[
    #[cfg(feature = "all-searches")]
    relaxation::corridors::FIELD,
    #[cfg(feature = "all-searches")]
    relaxation::bricks::NARROW,
    #[cfg(feature = "all-searches")]
    relaxation::bricks::FLOATS,
    #[cfg(feature = "simd")]
    relaxation::NARROW_SWEEPS,
    #[cfg(feature = "all-searches")]
    relaxation::SWEEPS,
    #[cfg(feature = "all-searches")]
    relaxation::WHOLE_TILES,
    #[cfg(feature = "simd")]
    relaxation::TILES,
    #[cfg(feature = "all-searches")]
    relaxation::LEAPS,
    dijkstra::FIELD,
    #[cfg(feature = "all-searches")]
    relaxation::corridors::TURNING_FIELD,
    #[cfg(feature = "all-searches")]
    relaxation::turning::NARROW_FIELD,
    #[cfg(feature = "all-searches")]
    relaxation::turning::FIELD,
    #[cfg(feature = "all-searches")]
    runs::FIELD,
    #[cfg(feature = "all-searches")]
    relaxation::stateful::SWEEPS,
    #[cfg(feature = "all-searches")]
    relaxation::stateful::TILES,
    #[cfg(feature = "all-searches")]
    itinerary::FIELD,
];

/// Those that gain by whole lengths in place of 1 and √2.
pub(super) const WHOLE_FIELDS: &[FieldSearch] = &[
    #[cfg(feature = "all-searches")]
    relaxation::WHOLE_TILES,
];

pub(super) const TREES: &[TreeSearch] = &[
    #[cfg(feature = "all-searches")]
    zero_one::TREE,
    steiner::TREE,
];

/// The name of every search.
pub(crate) fn names() -> Vec<&'static str> {
    let routes = [PROOFS, ROUTES, &[general::ROUTE]].into_iter().flatten().map(|search| search.name);
    let others = FIELDS.iter().map(|search| search.name).chain(TREES.iter().map(|search| search.name));
    let mut names: Vec<_> = routes.chain(others).collect();
    names.sort_unstable();
    names.dedup();
    names
}
