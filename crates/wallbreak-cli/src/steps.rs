//! The file of `field --directions`.

use std::io::{self, Write};
use std::path::Path;

use wallbreak::{Cell, Field};
use wallbreak_formats::Map;
use wallbreak_formats::write::Numbers;

use crate::failure::Failure;
use crate::files::{self, Writer};
use crate::{output, rasters};

/// Anticlockwise from east. Each lies between two of the eight directions.
const KNIGHTS_MOVES: [&str; 8] = ["ene", "nne", "nnw", "wnw", "wsw", "ssw", "sse", "ese"];

/// Writes each cell's next step: as an angle in a raster, and else by name.
pub fn write(writer: &Writer, path: &Path, map: &Map, field: &Field) -> Result<(), Failure> {
    if map.grid().shape().is_volume {
        return write_voxels(writer, path, map, field);
    }
    let angle = field.angles()?;
    let link = |cell| angle(cell).map_or_else(|| field.step(cell).ok().flatten(), |_| None);
    if !rasters::EXTENSIONS.contains(&files::extension(path).as_str()) {
        let (steps, cols) = (field.directions()?, map.grid().cols());
        let name = |out: &mut dyn Write, cell: Cell| -> io::Result<bool> {
            let leap = || angle(cell).map(|angle| KNIGHTS_MOVES[angle as usize / 45 % 8]);
            match steps[cell.row * cols + cell.col].map(|step| step.name()).or_else(leap) {
                Some(name) => out.write_all(name.as_bytes()).map(|()| true),
                None => link(cell)
                    .map_or(Ok(false), |end| write!(out, "link:{}:{}", end.row, end.col).map(|()| true)),
            }
        };
        return rasters::write_words(writer, path, map, name);
    }
    let has_link = std::cell::Cell::new(false);
    let number = |cell| {
        angle(cell).unwrap_or_else(|| {
            has_link.set(has_link.get() || link(cell).is_some());
            f64::NAN
        })
    };
    rasters::write(writer, path, map, |row, angles| number.fill(row, angles))?;
    if has_link.get() {
        output::note("a step by a link has no angle, so the raster leaves it out; a .csv names its end");
    }
    Ok(())
}

/// As on a flat map, with `up` for the layer before and `down` for the next, as in `up-ne`.
fn write_voxels(writer: &Writer, path: &Path, map: &Map, field: &Field) -> Result<(), Failure> {
    let (offset, shape) = (field.offsets()?, map.grid().shape());
    if rasters::EXTENSIONS.contains(&files::extension(path).as_str()) {
        return Err(Failure::file(path, "a step in a volume has no one angle; write the directions as .csv"));
    }
    let offsets = wallbreak::fallible::collected(offset)?;
    rasters::write_words(writer, path, map, |out, cell| {
        let [deeper, down, across] = offsets[cell.row * shape.cols + cell.col].map(|by| (by + 1) as usize);
        let (climb, level) =
            (["up", "", "down"][deeper], [["n", "", "s"][down], ["w", "", "e"][across]].concat());
        match (climb, &*level, field.step(cell).ok().flatten()) {
            (_, _, None) => Ok(false),
            ("", "", Some(end)) => {
                write!(out, "link:{}", shape.name(end).to_string().replace(',', ":")).map(|()| true)
            }
            ("", word, _) | (word, "", _) => write!(out, "{word}").map(|()| true),
            _ => write!(out, "{climb}-{level}").map(|()| true),
        }
    })
}
