//! A field as CSV, as a NumPy array and as an ESRI ASCII raster. Each reads back as exactly the same numbers.

use std::io::{self, ErrorKind, Write};

use wallbreak::{Cell, Field};

use super::NO_DATA;
use crate::georeference::Georeference;

/// The costs of a row.
pub(super) fn row(field: &Field, row: usize) -> impl Iterator<Item = f64> {
    (0..field.grid().cols()).map(move |col| field.cost(Cell::new(row, col)))
}

/// Writes a line for each row, with no header, and `inf` where there is no route.
pub fn field_csv(out: impl Write, field: &Field) -> io::Result<()> {
    write_rows(out, field, b',', "inf")
}

/// Writes an ESRI ASCII raster, with NODATA where there is no route. Without a georeference, cells have the
/// size 1 and the lower left corner is at 0,0. The format cannot hold a rotated or flipped map.
pub fn field_asc(mut out: impl Write, field: &Field, georeference: Option<&Georeference>) -> io::Result<()> {
    let (rows, cols) = (field.grid().rows(), field.grid().cols());
    let [a, b, x, d, e, _] = georeference.map_or([1.0, 0.0, 0.0, 0.0, -1.0, 0.0], Georeference::transform);
    if b != 0.0 || d != 0.0 || a < 0.0 || e > 0.0 {
        let cause = "an ESRI ASCII raster has north up, but this map is rotated or flipped; write a .tif";
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    let y = georeference.map_or(0.0, |world| world.point(rows as f64, 0.0).1);
    writeln!(out, "ncols {cols}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}")?;
    match (a + e).abs() <= 1e-12 * a {
        true => writeln!(out, "cellsize {a}")?,
        false => writeln!(out, "dx {a}\ndy {}", -e)?,
    }
    writeln!(out, "NODATA_value {NO_DATA}")?;
    write_rows(out, field, b' ', &NO_DATA.to_string())
}

fn write_rows(mut out: impl Write, field: &Field, separator: u8, none: &str) -> io::Result<()> {
    let (mut whole, mut float) = (itoa::Buffer::new(), zmij::Buffer::new());
    for index in 0..field.grid().rows() {
        for (col, cost) in row(field, index).enumerate() {
            let text = match cost {
                f64::INFINITY => none,
                ..1e16 if cost as i64 as f64 == cost => whole.format(cost as i64),
                _ => float.format_finite(cost),
            };
            if col > 0 {
                out.write_all(&[separator])?;
            }
            out.write_all(text.as_bytes())?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// Writes a NumPy array of `float64`, with `inf` where there is no route.
pub fn field_npy(mut out: impl Write, field: &Field) -> io::Result<()> {
    // With the ten bytes before it, the header ends on a multiple of 64, as the format asks.
    const HEADER_LEN: u16 = 118;
    let (rows, cols) = (field.grid().rows(), field.grid().cols());
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&HEADER_LEN.to_le_bytes())?;
    writeln!(out, "{header:0$}", usize::from(HEADER_LEN) - 1)?;
    (0..rows).flat_map(|index| row(field, index)).try_for_each(|cost| out.write_all(&cost.to_le_bytes()))
}
