//! A number for each cell, as a GeoTIFF.

use std::io::{self, Seek, Write};
use std::sync::mpsc;
use std::thread;

use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, Predictor, SampleFormat, Tag};
use tiff::{TiffError, TiffResult};
use wallbreak::threads;

use super::NO_DATA;
use super::deflate::Packer;
use super::raster::{Numbers, Raster};
use crate::georeference::Georeference;

/// Cells in a strip, unless a row has more or the map is large.
const STRIP_CELLS: usize = 1 << 15;
/// The encoder lists its strips in memory that it cannot be refused, so the list is kept short.
const MOST_STRIPS: usize = 1 << 12;
/// The strips that each thread may be ahead of the file.
const STRIPS_AHEAD: usize = 4;
/// With more cells, the file could pass the 4 GiB of a classic TIFF.
const MOST_CLASSIC_CELLS: usize = 500_000_000;
/// The tags of a page take no more room than so many cells.
const CELLS_A_PAGE: usize = 64;

#[derive(Clone, Copy)]
enum Sample {
    Float,
    /// For stacks, as tifffile needs another package for the predictor of floats.
    PlainFloat,
    Label,
}

impl<F: Numbers> Raster<F> {
    /// Writes a GeoTIFF with one band of 64-bit floats, compressed by DEFLATE on every core. NODATA is -9999.
    pub fn geotiff(&self, out: impl Write + Seek, georeference: Option<&Georeference>) -> io::Result<()> {
        self.geotiff_of(self.layers.map_or(Sample::Float, |_| Sample::PlainFloat), out, georeference)
    }

    /// As [`geotiff`](Self::geotiff), with 32-bit integers, for numbers that all are such.
    pub fn geotiff_of_labels(
        &self,
        out: impl Write + Seek,
        georeference: Option<&Georeference>,
    ) -> io::Result<()> {
        self.geotiff_of(Sample::Label, out, georeference)
    }

    fn geotiff_of(
        &self,
        sample: Sample,
        out: impl Write + Seek,
        world: Option<&Georeference>,
    ) -> io::Result<()> {
        let layers = self.layers.unwrap_or(1);
        let page = |layer: usize| {
            let fill = move |row, numbers: &mut [f64]| self.numbers.fill(layer * self.rows + row, numbers);
            Raster::by_rows(self.rows, self.cols, fill)
        };
        let cells = self.rows.saturating_mul(self.cols).saturating_add(CELLS_A_PAGE).saturating_mul(layers);
        let mut pages = (0..layers).map(page);
        let written = match cells <= MOST_CLASSIC_CELLS {
            true => TiffEncoder::new(out).and_then(|mut encoder| {
                pages.try_for_each(|page| write(&mut encoder, (&page, sample), world))
            }),
            false => TiffEncoder::new_big(out).and_then(|mut encoder| {
                pages.try_for_each(|page| write(&mut encoder, (&page, sample), world))
            }),
        };
        written.map_err(|error| match error {
            TiffError::IoError(error) => error,
            _ => io::Error::other(error),
        })
    }
}

fn write<K: TiffKind>(
    encoder: &mut TiffEncoder<impl Write + Seek, K>,
    (raster, sample): (&Raster<impl Numbers>, Sample),
    georeference: Option<&Georeference>,
) -> TiffResult<()> {
    let (rows, cols) = (raster.rows, raster.cols);
    let strip_rows = (STRIP_CELLS / cols.max(1)).max(rows.div_ceil(MOST_STRIPS)).max(1);
    let (mut tags, mut offsets, mut sizes) = (encoder.image_directory()?, Vec::new(), Vec::new());
    for_each_strip((raster, sample), strip_rows, |packed| {
        offsets.push(K::convert_offset(tags.write_data(packed)?)?);
        K::convert_offset(packed.len() as u64).map(|size| sizes.push(size))
    })?;
    for (tag, count) in [(Tag::ImageWidth, cols), (Tag::ImageLength, rows), (Tag::RowsPerStrip, strip_rows)] {
        tags.write_tag(tag, u32::try_from(count)?)?;
    }
    let (bits, format, predictor) = match sample {
        Sample::Float => (64, SampleFormat::IEEEFP, Predictor::FloatingPoint),
        Sample::PlainFloat => (64, SampleFormat::IEEEFP, Predictor::None),
        Sample::Label => (32, SampleFormat::Int, Predictor::None),
    };
    let choices = [
        (Tag::BitsPerSample, bits),
        (Tag::SamplesPerPixel, 1),
        (Tag::SampleFormat, format.to_u16()),
        (Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
        (Tag::Compression, CompressionMethod::Deflate.to_u16()),
        (Tag::Predictor, predictor.to_u16()),
    ];
    choices.into_iter().try_for_each(|(tag, choice)| tags.write_tag(tag, choice))?;
    tags.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
    tags.write_tag(Tag::StripByteCounts, K::convert_slice(&sizes))?;
    tags.write_tag(Tag::GdalNodata, NO_DATA.to_string().as_str())?;
    if let Some(world) = georeference {
        match world.transform() {
            [a, 0.0, x, 0.0, e, y] if a > 0.0 && e < 0.0 => {
                tags.write_tag(Tag::ModelPixelScaleTag, &[a, -e, 0.0][..])?;
                tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
            }
            [a, b, x, d, e, y] => {
                let matrix = [[a, b, 0.0, x], [d, e, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
                tags.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
            }
        }
        if let Some(keys) = &world.system.geo_keys {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &keys.directory[..])?;
            if !keys.numbers.is_empty() {
                tags.write_tag(Tag::GeoDoubleParamsTag, &keys.numbers[..])?;
            }
            if !keys.text.is_empty() {
                tags.write_tag(Tag::GeoAsciiParamsTag, keys.text.as_str())?;
            }
        }
    }
    tags.finish()
}

/// A strip's numbers, and then its packed bytes. The buffers go back and forth between threads.
type Strip = (Vec<f64>, Vec<u8>);

/// Hands `take` each packed strip in order. This thread gathers their numbers, while others pack them.
fn for_each_strip(
    (raster, sample): (&Raster<impl Numbers>, Sample),
    strip_rows: usize,
    mut take: impl FnMut(&[u8]) -> TiffResult<()>,
) -> TiffResult<()> {
    let (count, cols) = (raster.rows.div_ceil(strip_rows), raster.cols);
    let gather = |at: usize, (mut numbers, packed): Strip| {
        let rows = at * strip_rows..raster.rows.min((at + 1) * strip_rows);
        numbers.try_reserve_exact((rows.len() * cols).saturating_sub(numbers.len()))?;
        numbers.resize(rows.len() * cols, 0.0);
        for (row, numbers) in rows.zip(numbers.chunks_mut(cols.max(1))) {
            raster.numbers.fill(row, numbers);
            numbers
                .iter_mut()
                .for_each(|number| *number = if number.is_finite() { *number } else { NO_DATA });
        }
        io::Result::Ok((numbers, packed))
    };
    let pack = |packer: &mut Packer, (numbers, mut packed): Strip| {
        match sample {
            Sample::Float => packer.pack(&numbers, cols, &mut packed),
            Sample::PlainFloat => packer.pack_plain(&numbers, &mut packed),
            Sample::Label => packer.pack_labels(&numbers, &mut packed),
        }
        .map(|()| (numbers, packed))
    };
    thread::scope(|scope| {
        let start = |_| {
            let ((send, strips), (reply, receive)) = (mpsc::channel(), mpsc::channel());
            let mut packer = Packer::new().ok()?;
            let work =
                move || strips.into_iter().try_for_each(|strip| reply.send(pack(&mut packer, strip)).ok());
            thread::Builder::new().spawn_scoped(scope, work).ok().map(|_| (send, receive))
        };
        let wanted = Some(threads::count(count / STRIPS_AHEAD, 0)).filter(|&threads| threads > 1);
        let (workers, mut spare) =
            ((0..wanted.unwrap_or(0)).map_while(start).collect::<Vec<_>>(), Strip::default());
        if workers.is_empty() {
            let mut packer = Packer::new()?;
            return (0..count)
                .try_fold(spare, |strip, at| {
                    let strip = pack(&mut packer, gather(at, strip)?)?;
                    take(&strip.1).map(|()| strip)
                })
                .map(drop);
        }
        let lead = STRIPS_AHEAD * workers.len();
        for at in 0..count + lead {
            let (send, receive) = &workers[at % workers.len()];
            if at >= lead {
                spare = receive.recv().map_err(io::Error::other)??;
                take(&spare.1)?;
            }
            if at < count {
                send.send(gather(at, std::mem::take(&mut spare))?).map_err(io::Error::other)?;
            }
        }
        Ok(())
    })
}
