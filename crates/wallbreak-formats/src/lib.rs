//! Reads and writes maps, judge inputs and pictures for [`wallbreak`].

mod answer;
mod error;
mod format;
mod georeference;
pub mod judge;
mod legend;
mod map;
mod options;
mod picture;
mod points;
mod queries;
mod read;
mod summary;
mod text;
pub mod write;

pub use answer::read_claim;
pub use error::{Place, ReadError};
pub use format::Format;
pub use georeference::Georeference;
pub use legend::{Legend, Meaning};
pub use map::Map;
pub use options::{Decimal, ReadOptions};
pub use picture::{Picture, Screen, Symbol};
pub use points::read_points;
pub use queries::{Length, Queries};
pub use summary::Summary;
