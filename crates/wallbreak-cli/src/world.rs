//! The map's own coordinates: metres on a ROS map, and map units on a raster.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wallbreak::{Cell, Field};
use wallbreak_formats::{Georeference, Map, write};

use crate::failure::Failure;
use crate::words::rounded;
use crate::{files, output};

fn georeference<'a>(map: &'a Map, flag: &str) -> Result<&'a Georeference, Failure> {
    map.georeference().ok_or_else(|| {
        Failure::new(format!("{flag} needs a map with coordinates: a ROS map, or a georeferenced raster"))
    })
}

/// The cells that hold the points of a flag.
pub fn cells(map: &Map, flag: &str, points: &[[f64; 2]]) -> Result<Vec<Cell>, Failure> {
    let cell = |&[x, y]: &[f64; 2]| {
        georeference(map, flag)?
            .cell(map.grid(), x, y)
            .map_err(|error| Failure::new(format!("{flag}: {error}")))
    };
    points.iter().map(cell).collect()
}

/// A cell's height and width, for `--map-units`.
pub fn cell_size(map: &Map) -> Result<[f64; 2], Failure> {
    let world = georeference(map, "--map-units")?;
    let ([a, b, _, d, e, _], (height, width)) = (world.transform(), world.cell_size());
    if (a * b + d * e).abs() > 1e-9 * height * width {
        return Err(Failure::new("--map-units needs cells with right angles, but this map is sheared"));
    }
    if world.looks_like_degrees() {
        output::warning(
            "the map's units look like degrees, which are no lengths; \
             project the raster first, or give --cell-size in metres",
        );
    }
    Ok([height, width])
}

/// A cell's centre as `x,y`.
pub fn point(world: &Georeference, cell: Cell) -> String {
    let (x, y) = world.xy(cell);
    format!("{},{}", Coordinate(x), Coordinate(y))
}

/// A coordinate without the noise of rounding in its last digits.
pub struct Coordinate(pub f64);

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", rounded(self.0).0)
    }
}

/// Adds the centres of cells to a JSON object, if the map has coordinates.
pub fn write_json(out: &mut impl Write, map: &Map, cells: &[Cell]) -> io::Result<()> {
    let Some(world) = map.georeference() else { return Ok(()) };
    write!(out, r#","xy":["#)?;
    for (index, &cell) in cells.iter().enumerate() {
        let (x, y) = world.xy(cell);
        write!(out, "{}[{x},{y}]", if index > 0 { "," } else { "" })?;
    }
    write!(out, "]")
}

/// The file that holds the coordinate system of an `.asc` output, if the map has one to put there.
pub fn prj_of(output: Option<&Path>, map: &Map) -> Option<PathBuf> {
    map.georeference()?.wkt()?;
    Some(output.filter(|path| files::extension(path) == "asc")?.with_extension("prj"))
}

/// Writes a field as an ESRI ASCII raster, and its coordinate system beside it.
pub fn write_asc(path: &Path, map: &Map, field: &Field) -> Result<(), Failure> {
    let world = map.georeference();
    files::write(path, map, |out| write::field_asc(out, field, world))?;
    if let Some((prj, wkt)) = prj_of(Some(path), map).zip(world.and_then(Georeference::wkt)) {
        files::write(&prj, map, |out| out.write_all(wkt.as_bytes()))?;
    } else if let Some(code) = world.and_then(Georeference::epsg) {
        output::note(format_args!("an .asc file has no place for the system EPSG:{code}; a .tif keeps it"));
    }
    Ok(())
}
