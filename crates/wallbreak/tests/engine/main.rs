//! The engine, held against a naive solver. [`oracle`] has the tools; every other module is tests.

mod oracle;

mod batch;
mod corridors;
mod edits;
mod explain;
mod extremes;
mod kernels;
mod levels;
mod limits;
mod mixes;
mod networks;
mod pending;
mod relaxation;
mod repeatable;
mod replay;
#[cfg(feature = "serde")]
mod saved;
mod searches;
mod shortcuts;
mod smoothing;
mod terrain;
mod traps;
mod trees;
mod uniform;
mod volumes;
mod wrong_solvers;
