//! Maps, timing and reporting for the benchmarks in `src/bin`.
//!
//! Each benchmark takes the same [`Options`], prints one [`Row`] of JSON a line on standard output, and
//! shows the same for people on standard error.

// The README's Rust runs as a test from here, since a published crate cannot reach outside its folder.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

mod generate;
mod maps;
mod options;
mod report;
mod timing;

pub use generate::Kind;
pub use maps::Map;
pub use options::Options;
pub use report::{Figure, Row, geometric_mean};
pub use timing::best_of;

/// Whatever goes wrong in a benchmark is printed, and ends it.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
