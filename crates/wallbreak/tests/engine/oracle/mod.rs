//! What the tests share: cases as plain data, a naive solver for them, generators, and checks.
//!
//! A test of a search makes a [`Case`], by hand or with [`random`], and passes it to [`check::route`] or
//! [`check::field`]. Those return the engine's answer, whose `search()` says which search was tested.

mod case;
pub mod check;
pub mod naive;
pub mod random;

pub use case::{Case, Map, Mix, Question, Tile};
