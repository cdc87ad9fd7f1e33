//! The engine, held against a naive solver. [`oracle`] has the tools; every other module is tests.

mod oracle;

mod batch;
mod explain;
mod extremes;
mod kernels;
mod limits;
mod mixes;
mod repeatable;
mod replay;
mod spread;
mod traps;
mod trees;
mod uniform;
mod wrong_solvers;
