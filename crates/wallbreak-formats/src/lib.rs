//! Reads and writes maps, judge inputs and pictures for [`wallbreak`].

mod error;
pub mod judge;

pub use error::{Place, ReadError};
