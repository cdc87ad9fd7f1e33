//! A number for each cell, as CSV, as a NumPy array and as an ESRI ASCII raster.

use std::io::{self, ErrorKind, Write};

use wallbreak::{Cell, Grid, Shape};

use super::NO_DATA;
use crate::georeference::Georeference;

/// NODATA for an ESRI ASCII raster of large numbers. GDAL reads the file as 32-bit integers, which wrap round,
/// or as 32-bit floats, unless NODATA is too large for both.
const WIDE_NO_DATA: &str = "-1e39";

/// A number for each cell, to be written in any format. One that is infinite or NaN is NODATA.
///
/// ```
/// use wallbreak_formats::write::Raster;
///
/// let mut text = Vec::new();
/// Raster::new(2, 3, |cell| (cell.row * cell.col) as f64).csv(&mut text)?;
/// assert_eq!(text, b"0,0,0\n0,1,2\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Raster<F> {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) numbers: F,
    /// For a volume, which has `rows` in each.
    pub(super) layers: Option<usize>,
}

/// What gives a [`Raster`] its numbers: a function of a cell, or of a row.
pub trait Numbers {
    /// Gives each cell of a row its number.
    fn fill(&self, row: usize, numbers: &mut [f64]);
}

impl<F: Fn(Cell) -> f64> Numbers for F {
    fn fill(&self, row: usize, numbers: &mut [f64]) {
        numbers.iter_mut().enumerate().for_each(|(col, number)| *number = self(Cell::new(row, col)));
    }
}

/// See [`Raster::by_rows`].
#[derive(Clone, Copy, Debug)]
pub struct ByRows<F>(F);

impl<F: Fn(usize, &mut [f64])> Numbers for ByRows<F> {
    fn fill(&self, row: usize, numbers: &mut [f64]) {
        self.0(row, numbers);
    }
}

impl<F: Fn(Cell) -> f64> Raster<F> {
    /// `number` may be called more than once for a cell.
    pub fn new(rows: usize, cols: usize, number: F) -> Self {
        Self { rows, cols, numbers: number, layers: None }
    }
}

impl<F: Fn(usize, &mut [f64])> Raster<ByRows<F>> {
    /// As [`new`](Raster::new), from a function that gives a whole row its numbers, which is faster.
    #[doc(hidden)]
    pub fn by_rows(rows: usize, cols: usize, fill: F) -> Self {
        Self { rows, cols, numbers: ByRows(fill), layers: None }
    }
}

impl<F: Numbers> Raster<F> {
    /// Gives the raster the size of a grid. For that of a volume, CSV has a blank line between layers, a NumPy array has
    /// three axes, a GeoTIFF has a page for each layer, and an ESRI ASCII raster is refused.
    #[must_use]
    pub fn like(self, grid: &Grid) -> Self {
        self.shaped(grid.shape())
    }

    /// The same by its shape. Not part of the stable API.
    #[doc(hidden)]
    #[must_use]
    pub fn shaped(self, Shape { layers, rows, cols, is_volume }: Shape) -> Self {
        Self { rows, cols, layers: is_volume.then_some(layers), ..self }
    }

    fn for_each_row(&self, mut take: impl FnMut(&mut [f64]) -> io::Result<()>) -> io::Result<()> {
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(self.cols)?;
        numbers.resize(self.cols, 0.0);
        (0..self.layers.unwrap_or(1) * self.rows).try_for_each(|row| {
            self.numbers.fill(row, &mut numbers);
            take(&mut numbers)
        })
    }

    /// Writes a line for each row, with no header, and `inf` for NODATA.
    pub fn csv(&self, out: impl Write) -> io::Result<()> {
        self.write_rows(out, b',', "inf", true)
    }

    /// Writes an ESRI ASCII raster. NODATA is -9999, or -1e39 if any number reaches 2^31. Without a
    /// georeference, cells have the size 1 and the lower left corner is at 0,0. The format cannot hold a rotated
    /// or flipped map.
    pub fn asc(&self, mut out: impl Write, georeference: Option<&Georeference>) -> io::Result<()> {
        let (rows, cols) = (self.rows, self.cols);
        let [a, b, x, d, e, _] =
            georeference.map_or([1.0, 0.0, 0.0, 0.0, -1.0, 0.0], Georeference::transform);
        if self.layers.is_some() {
            let cause = "an ESRI ASCII raster is flat, but this is a volume; write a .npy or a .tif";
            return Err(io::Error::new(ErrorKind::InvalidInput, cause));
        } else if b != 0.0 || d != 0.0 || a < 0.0 || e > 0.0 {
            let cause = "an ESRI ASCII raster has north up, but this map is rotated or flipped; write a .tif";
            return Err(io::Error::new(ErrorKind::InvalidInput, cause));
        }
        let y = georeference.map_or(0.0, |world| world.point(rows as f64, 0.0).1);
        writeln!(out, "ncols {cols}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}")?;
        match (a + e).abs() <= 1e-12 * a {
            true => writeln!(out, "cellsize {a}")?,
            false => writeln!(out, "dx {a}\ndy {}", -e)?,
        }
        let mut is_wide = false;
        self.for_each_row(|numbers| {
            is_wide |= numbers.iter().any(|number| number.is_finite() && number.abs() > i32::MAX.into());
            Ok(())
        })?;
        let none = if is_wide { WIDE_NO_DATA.into() } else { NO_DATA.to_string() };
        writeln!(out, "NODATA_value {none}")?;
        // Other readers tell floats from integers by a decimal point.
        self.write_rows(out, b' ', &none, !is_wide)
    }

    fn write_rows(&self, mut out: impl Write, separator: u8, none: &str, integers: bool) -> io::Result<()> {
        let (mut whole, mut float, mut rows) = (itoa::Buffer::new(), zmij::Buffer::new(), 0..);
        self.for_each_row(|numbers| {
            if rows.next().is_some_and(|row| row > 0 && row % self.rows == 0) {
                out.write_all(b"\n")?;
            }
            for (col, &number) in numbers.iter().enumerate() {
                let text = match number {
                    _ if !number.is_finite() => none,
                    ..1e16 if integers && number as i64 as f64 == number => whole.format(number as i64),
                    _ => float.format_finite(number),
                };
                if col > 0 {
                    out.write_all(&[separator])?;
                }
                out.write_all(text.as_bytes())?;
            }
            out.write_all(b"\n")
        })
    }

    /// Writes a NumPy array of `float64`, in which infinity and NaN stay as they are.
    pub fn npy(&self, mut out: impl Write) -> io::Result<()> {
        // With the ten bytes before it, the header ends on a multiple of 64, as the format asks.
        const HEADER_LEN: u16 = 118;
        let (layers, rows, cols) =
            (self.layers.map_or(String::new(), |count| format!("{count}, ")), self.rows, self.cols);
        let header =
            format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({layers}{rows}, {cols}), }}");
        out.write_all(b"\x93NUMPY\x01\x00")?;
        out.write_all(&HEADER_LEN.to_le_bytes())?;
        writeln!(out, "{header:0$}", usize::from(HEADER_LEN) - 1)?;
        self.for_each_row(|numbers| {
            numbers.iter_mut().for_each(|number| *number = f64::from_bits(number.to_bits().to_le()));
            out.write_all(bytemuck::cast_slice(numbers))
        })
    }
}
