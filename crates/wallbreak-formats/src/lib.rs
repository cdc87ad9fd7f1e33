//! Reads and writes maps, judge inputs and pictures for [`wallbreak`].

mod error;
pub mod judge;
mod picture;

pub use error::{Place, ReadError};
pub use picture::{Picture, Screen, Symbol};
