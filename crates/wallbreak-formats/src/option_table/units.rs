//! The options that take a cell's size from the map.

use std::mem::take;

use wallbreak::Grid;

use super::{Ask, Options};
use crate::error::ReadError;
use crate::georeference::Georeference;

impl Options {
    /// Sets the cell size if `map_units` asks for that, or `gis` or heights imply it. Gives any warning.
    pub fn take_units(
        &mut self,
        ask: Ask,
        grid: &Grid,
        world: Option<&Georeference>,
    ) -> Result<Option<&'static str>, ReadError> {
        let is_implied = self.gis || grid.has_elevation() && ask != Ask::Tree;
        let world = match world {
            _ if self.map_units && self.has_cell_size => {
                return Err(ReadError::new(
                    "--map-units cannot be used with --cell-size, as both set the size of a cell",
                ));
            }
            None if self.map_units => {
                return Err(ReadError::new(
                    "--map-units needs a map with coordinates: a ROS map, or a georeferenced raster",
                ));
            }
            Some(world) if self.map_units || is_implied && !self.has_cell_size && grid.hex().is_none() => {
                world
            }
            None if self.gis && self.rules.has_slopes() && !self.has_cell_size => {
                return Ok(Some(
                    "the map has no coordinates, so slopes take its cells as 1 unit of height wide; give --cell-size",
                ));
            }
            _ => return Ok(None),
        };
        let ([a, b, _, d, e, _], (height, width)) = (world.transform(), world.cell_size());
        if (a * b + d * e).abs() > 1e-9 * height * width {
            return Err(ReadError::new("--map-units needs cells with right angles, but this map is sheared"));
        } else if world.looks_like_degrees() && self.rules.has_slopes() {
            return Err(ReadError::new(
                "the map's units look like degrees, so its slopes cannot be worked out; \
                 project the raster first, or give --cell-size in the units of its heights",
            ));
        }
        (self.rules, self.has_cell_size, self.map_units) =
            (take(&mut self.rules).cell_size(height, width), true, false);
        Ok(world.looks_like_degrees().then_some(
            "the map's units look like degrees, which are no lengths; project the raster first, or give --cell-size in metres",
        ))
    }

    /// Whether lengths are in other units than cells.
    pub fn has_cell_size(&self) -> bool {
        self.has_cell_size
    }
}
