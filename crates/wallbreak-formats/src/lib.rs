//! Reads and writes maps, judge inputs and pictures for [`wallbreak`].
//!
//! | To | Use |
//! |---|---|
//! | Read a map of any format | [`Map`] and [`ReadOptions`] |
//! | Read points, queries, links or anyone's answer | [`read_points`], [`read_queries`], [`Map::read_links`] and [`read_claim`] |
//! | Add heights or direction costs to it | [`Map::set_elevation`] and [`Map::read_direction_costs`] |
//! | Read points, lines, polygons or labels on it | [`Map::open_features`] |
//! | Solve a Baekjoon problem's input | [`judge`] |
//! | Draw an answer | [`Picture`] |
//! | Write a raster, GeoJSON or a text map | [`mod@write`] |
//!
//! The features `png`, `ros`, `npy`, `geotiff` and `tiled` add those formats, and `all-formats` adds them all.
//! `rare-codecs` adds LERC, LZMA and CCITT Group 4 to GeoTIFF, and `parallel` packs and unpacks it on every core.
//! `geometry` adds features in GeoJSON and well-known text, and `pictures` drawing as SVG and PNG. All are on by default.

// Each module imports only from the groups above it.
mod error;

mod coordinate_system;
mod format;
mod legend;
#[doc(hidden)]
pub mod shared;
mod text;
mod watch;
mod wiring;

mod georeference;
mod input;
mod options;
mod picture;

mod map;

mod answer;
pub mod judge;
mod lists;
#[doc(hidden)]
pub mod option_table;
mod read;
pub mod write;

mod features;
mod terrain;

pub use answer::{read_claim, read_claim_on};
pub use error::{Place, ReadError};
pub use features::{Feature, FeatureOptions, Features};
pub use format::Format;
pub use georeference::Georeference;
pub use legend::{Legend, Meaning};
pub use lists::{Length, Queries, read_points, read_queries, read_slope_table};
pub use map::Map;
pub use options::ReadOptions;
pub use picture::{Picture, Screen};
pub use text::Decimal;
