//! Writes fields, routes, trees and maps for other programs to read.

#[cfg(feature = "geotiff")]
mod deflate;
mod field;
mod geojson;
#[cfg(feature = "geotiff")]
mod geotiff;
mod raster;
mod text_map;

#[cfg(feature = "geotiff")]
pub use field::field_geotiff;
pub use field::{field_asc, field_csv, field_npy};
#[cfg(feature = "geometry")]
pub(crate) use geojson::UNNAMED;
pub use geojson::{route_geojson, routes_geojson, tree_geojson};
pub use raster::Raster;
#[doc(hidden)]
pub use raster::{ByRows, Numbers};
pub use text_map::TextMap;

/// What stands for a cell with no route, in the formats that have no infinity or that mark missing data.
const NO_DATA: f64 = -9999.0;
