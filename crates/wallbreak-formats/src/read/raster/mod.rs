//! Rasters: a number for each cell, read row by row.

pub(super) mod asc;
#[cfg(feature = "geotiff")]
mod geokeys;
#[cfg(feature = "geotiff")]
pub(super) mod geotiff;
#[cfg(feature = "npy")]
pub(super) mod npy;
#[cfg(any(feature = "geotiff", feature = "npy"))]
mod samples;
#[cfg(feature = "geotiff")]
mod tiff_view;
