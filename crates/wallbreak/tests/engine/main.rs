//! The engine, held against a naive solver. [`oracle`] has the tools; every other module is tests.

mod oracle;

mod kernels;
mod mixes;
mod spread;
