//! Exact shortest paths on grids where walls can be broken, ridden along or opened.
//!
//! A [`Grid`] says what is where, and [`Rules`] say how one may move. One call answers the common case:
//!
//! ```
//! use wallbreak::{Cell, Grid, Rules};
//!
//! let grid = Grid::from_text(
//!     ".#.#.\n\
//!      ...##",
//! )?;
//! let route = grid.route(Cell::new(0, 0), Cell::new(0, 4), &Rules::new().breaks(1))?;
//! assert_eq!(route.cost(), 6.0);
//! assert_eq!(route.broken(), [Cell::new(0, 3)]);
//! # Ok::<(), wallbreak::Error>(())
//! ```
//!
//! A [`Solver`] takes richer questions ([`Query`], [`FieldQuery`]) and keeps its scratch space between
//! them, so it is the one to use in a hot loop. A [`Volume`] is a map of three dimensions.
//!
//! # Cargo features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `parallel` | yes | Every core for batches and large fields, and a thread for a [`PendingRoute`] |
//! | `simd` | yes | The vector searches for fields and routes over costs |
//! | `all-searches` | yes | Those, and every other specialised search |
//! | `serde` | no | Saving grids, rules and answers, with a format version |
//!
//! Every build answers every question at the same cost. One with no features takes half the time to compile,
//! and searches at about the speed of a good textbook implementation.

// The searches that are left out are the only users of some helpers.
#![cfg_attr(not(feature = "all-searches"), allow(dead_code, unused_imports, unused_macros, unused_variables))]

// Each module imports only from the groups above its own.

// Vocabulary.
mod cell;
mod directions;
mod error;
#[doc(hidden)]
pub mod fallible;
mod hex;
mod pattern;
mod query;
mod rules;
mod shape;
mod simd;
mod slope;
mod terrain;
mod way;
mod work;

// The map, and the map as a set of rules sees it.
mod board;
mod grid;
mod state;

// The searches, and what they return.
mod field;
mod route;
mod search;
mod smooth;
#[doc(hidden)]
pub mod threads;
mod tree;

// The choice among searches, and the ways to ask.
mod batch;
mod check_tree;
mod connected;
mod corridor;
mod explain;
mod flow;
mod misspelt;
mod pending;
mod plan;
mod replay;
#[cfg(feature = "serde")]
mod saved;
mod solver;
mod verify;
mod volume;

pub use batch::{Batch, Costs, Prepare};
pub use cell::{Cell, Direction};
pub use corridor::{Corridor, CorridorQuery};
pub use directions::Directions;
pub use error::Error;
pub use explain::Obstacle;
pub use field::{Allocation, Field};
pub use flow::{Changes, Flow};
pub use grid::{Grid, GridBuilder};
pub use hex::Hex;
pub use pattern::Pattern;
pub use pending::PendingRoute;
pub use query::{FieldQuery, Query};
pub use replay::{Replay, Violation};
pub use route::{Route, Status, Tradeoff};
pub use rules::{Diagonal, Rules, StepCost};
pub use shape::Voxel;
#[doc(hidden)]
pub use shape::{Coordinates, Shape};
pub use simd::InstructionSet;
pub use slope::SlopeCost;
pub use solver::Solver;
pub use state::{Action, Step};
pub use terrain::{Kind, Terrain};
pub use tree::{Branch, Tree, TreeQuery};
pub use verify::{Claim, Verdict};
pub use volume::Volume;
pub use work::Limits;
