//! The numbers of one band of a TIFF image, from its strips or tiles.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::sync::Mutex;

use wallbreak::threads;

use super::codec::{Codec, Shape};
use super::directory::{Directory, Tiff, cut_short, unsound};
use super::{predictor, tags};
use crate::error::{ReadError, printable};
use crate::legend::Legend;
use crate::read::memory::{check_claim, push, zeroed};
use crate::read::raster::samples::{Convert, Kind, conversion};

/// A tile may have this many cells, or four times those of its map.
const LARGE_TILE: u64 = 1 << 26;

/// Chunks are unpacked about so many bytes at a time, and a thread is started for each share of those.
const BATCH_BYTES: usize = 1 << 23;
const SHARE_BYTES: usize = 1 << 18;

/// A reader of rows, from the top. It holds a few rows of strips or tiles, which are its chunks.
pub(super) struct Band {
    pub rows: usize,
    pub cols: usize,
    pub kind: Kind,
    pub bits: usize,
    /// The number in the chunks that a sparse file leaves out.
    pub fill: f64,
    layout: Layout,
    offsets: Vec<u64>,
    sizes: Vec<u64>,
    next_row: usize,
    next_chunk: usize,
    /// From that of the next row on. Each is empty if the file leaves it out.
    chunks: VecDeque<Vec<u8>>,
}

/// A chunk as the file holds it.
struct Packed {
    bytes: Vec<u8>,
    first_row: usize,
    /// Its rows on the map.
    rows: usize,
    is_cut_short: bool,
}

/// How the samples lie in a chunk.
struct Layout {
    codec: Codec,
    predictor: u64,
    swaps_bytes: bool,
    swaps_bits: bool,
    shape: Shape,
    /// Which of a pixel's samples is the band's.
    sample: usize,
    bits: usize,
    /// The bytes of a row.
    stride: usize,
    /// `None` for unsigned integers of a size that no type has.
    convert: Option<Convert>,
}

impl Band {
    /// `index` counts from 0, and the image has such a band.
    pub fn new(tiff: &mut Tiff, directory: &Directory, index: usize) -> Result<Self, ReadError> {
        let is_tiled = directory.has(tags::TILE_WIDTH);
        let swaps_bytes = tiff.big_endian != cfg!(target_endian = "big");
        let mut tag = |tag, usual| tiff.integer(directory, tag).map(|value| value.unwrap_or(usual));
        let (rows, cols) = check_claim(tag(tags::HEIGHT, 0)?, tag(tags::WIDTH, 0)?, u64::MAX)?;
        let (kind, bits) = match (tag(tags::SAMPLE_FORMAT, 1)?, tag(tags::BITS_PER_SAMPLE, 1)?) {
            (1 | 4, bits @ (1..=32 | 64)) => (Kind::Unsigned, bits as usize),
            (2, bits @ (8 | 16 | 32 | 64)) => (Kind::Signed, bits as usize),
            (3, bits @ (16 | 32 | 64)) => (Kind::Float, bits as usize),
            _ => {
                return Err(ReadError::new(
                    "the raster holds complex numbers or an odd number of bits; \
                     convert it with gdal_translate -ot Float32",
                ));
            }
        };
        let codec = Codec::from_tag(tag(tags::COMPRESSION, 1)?)?;
        let (height, width) = match is_tiled {
            true => (tag(tags::TILE_HEIGHT, 0)?, tag(tags::TILE_WIDTH, 0)?),
            false => (tag(tags::ROWS_PER_STRIP, u64::MAX)?.min(rows as u64), cols as u64),
        };
        if !(1..=LARGE_TILE.max(4 * (rows as u64 * cols as u64)).min(1 << 31))
            .contains(&height.saturating_mul(width))
        {
            return Err(unsound(&format!("its strips or tiles are {height} by {width}")));
        }
        let (samples, sample, plane) = match tag(tags::PLANAR_CONFIGURATION, 1)? {
            2 => (1, 0, index),
            _ => (tag(tags::SAMPLES_PER_PIXEL, 1)?.clamp(1, u16::MAX.into()), index, 0),
        };
        let (stored_kind, stored_bits) = if codec == Codec::Lerc { (Kind::Float, 64) } else { (kind, bits) };
        let layout = Layout {
            codec,
            predictor: if codec.takes_predictor() { tag(tags::PREDICTOR, 1)? } else { 1 },
            swaps_bytes,
            swaps_bits: tag(tags::FILL_ORDER, 1)? == 2,
            shape: Shape { rows: height as usize, cols: width as usize, samples: samples as usize },
            sample,
            bits: stored_bits,
            stride: (width * samples * stored_bits as u64).div_ceil(8).try_into().unwrap_or(usize::MAX),
            convert: conversion(stored_kind, stored_bits / 8).filter(|_| stored_bits % 8 == 0),
        };
        layout.check(bits)?;
        let [offsets, sizes] = match directory.has(tags::TILE_OFFSETS) {
            true => [tags::TILE_OFFSETS, tags::TILE_SIZES],
            false => [tags::STRIP_OFFSETS, tags::STRIP_SIZES],
        }
        .map(|tag| tiff.integers(directory, tag));
        let (offsets, sizes) = (offsets?, sizes?);
        let count = rows.div_ceil(layout.shape.rows) * cols.div_ceil(layout.shape.cols);
        if offsets.len().min(sizes.len()) / (plane + 1) < count {
            return Err(unsound("it lists too few strips or tiles"));
        }
        let next_chunk = plane * count;
        let band = Self {
            rows,
            cols,
            kind,
            bits,
            fill: 0.0,
            layout,
            offsets,
            sizes,
            next_row: 0,
            next_chunk,
            chunks: VecDeque::new(),
        };
        band.check_length(tiff.input.len()).map(|()| band)
    }

    /// Checks that each chunk lies in the file, and is large enough for what it claims to hold.
    fn check_length(&self, len: u64) -> Result<(), ReadError> {
        let Layout { shape, stride, codec, .. } = self.layout;
        let mut chunks = self.offsets.iter().zip(&self.sizes).skip(self.next_chunk);
        for first in (0..self.rows).step_by(shape.rows) {
            let needed = (stride as u64).saturating_mul(shape.rows.min(self.rows - first) as u64);
            for (&offset, &size) in chunks.by_ref().take(self.cols.div_ceil(shape.cols)) {
                if size > 0
                    && size.min(len.saturating_sub(offset)).saturating_mul(codec.best_ratio()) < needed
                {
                    return Err(ReadError::new(
                        "the file is too short for the raster that it claims to hold",
                    ));
                }
            }
        }
        Ok(())
    }

    /// As [`read_row`](Self::read_row), with LERC's gaps solid. It gives those as NaN, whatever NODATA is.
    pub fn read_costs(
        &mut self,
        tiff: &mut Tiff,
        costs: &mut [f64],
        legend: &Legend,
    ) -> Result<(), ReadError> {
        self.read_row(tiff, costs)?;
        if self.layout.codec == Codec::Lerc && legend.number(f64::NAN).is_none() {
            costs.iter_mut().filter(|cost| cost.is_nan()).for_each(|cost| *cost = f64::INFINITY);
        }
        Ok(())
    }

    /// Fills `numbers` with the next row.
    pub fn read_row(&mut self, tiff: &mut Tiff, numbers: &mut [f64]) -> Result<(), ReadError> {
        let Layout { shape, stride, .. } = self.layout;
        let row = self.next_row % shape.rows;
        if row == 0 {
            self.chunks.drain(..self.chunks.len().min(self.cols.div_ceil(shape.cols)));
        }
        if self.chunks.is_empty() {
            self.chunks = self.read_batch(tiff)?.into();
        }
        for (numbers, chunk) in numbers.chunks_mut(shape.cols).zip(&mut self.chunks) {
            match chunk.chunks_exact_mut(stride).nth(row) {
                Some(bytes) => self.layout.take(bytes, numbers),
                None => numbers.fill(self.fill),
            }
        }
        self.next_row += 1;
        Ok(())
    }

    /// The next few rows of chunks, unpacked on every core.
    fn read_batch(&mut self, tiff: &mut Tiff) -> Result<Vec<Vec<u8>>, ReadError> {
        let (layout, across, mut batch) =
            (&self.layout, self.cols.div_ceil(self.layout.shape.cols), Vec::new());
        let row_bytes = layout.stride.saturating_mul(layout.shape.rows).saturating_mul(across);
        let count = if layout.codec == Codec::None { 1 } else { BATCH_BYTES.div_ceil(row_bytes) };
        for first_row in (self.next_row..self.rows).step_by(layout.shape.rows).take(count) {
            let rows = layout.shape.rows.min(self.rows - first_row);
            for at in self.next_chunk..self.next_chunk + across {
                let (offset, size) = (self.offsets[at], self.sizes[at]);
                let stored = match layout.codec {
                    _ if size == 0 => 0,
                    Codec::None => layout.stride.saturating_mul(rows) as u64,
                    _ => size.min(tiff.input.len() - offset),
                };
                let bytes = if size == 0 { Vec::new() } else { tiff.bytes_at(offset, stored)? };
                push(&mut batch, (Packed { bytes, first_row, rows, is_cut_short: stored < size }, Ok(())))?;
            }
            self.next_chunk += across;
        }
        let shares = if layout.codec == Codec::None {
            1
        } else {
            (row_bytes / across).saturating_mul(batch.len()) / SHARE_BYTES
        };
        let (count, left) = (threads::count(shares.min(batch.len()), 0), Mutex::new(batch.iter_mut()));
        threads::run(count, &|| {
            while let Some((chunk, outcome)) = { threads::lock(&left).next() } {
                *outcome = layout.unpack(chunk);
            }
        });
        batch.into_iter().map(|(chunk, outcome)| outcome.map(|()| chunk.bytes)).collect()
    }
}

impl Layout {
    fn check(&self, bits: usize) -> Result<(), ReadError> {
        match (self.codec, self.predictor) {
            (Codec::Group4, _) if bits * self.shape.samples != 1 => {
                Err(unsound("CCITT holds only black and white"))
            }
            // libtiff swaps the bytes of each number before it rounds them.
            (Codec::Lerc, _) if self.swaps_bytes && bits > 8 => {
                Err(unsound("it is LERC in big-endian order; convert it with gdal_translate"))
            }
            (_, 1) => Ok(()),
            (_, 2 | 3) if self.convert.is_some() => Ok(()),
            (_, predictor) => Err(unsound(&format!("there is no predictor {predictor} for {bits} bits"))),
        }
    }

    /// Leaves a chunk's rows on the map in it, in this machine's byte order.
    fn unpack(&self, Packed { bytes, first_row, rows, is_cut_short }: &mut Packed) -> Result<(), ReadError> {
        if self.swaps_bits {
            bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        if self.codec != Codec::None && !bytes.is_empty() {
            let packed = std::mem::replace(bytes, zeroed(self.stride.saturating_mul(*rows))?);
            self.codec.unpack(&packed, Shape { rows: *rows, ..self.shape }, bytes).map_err(|error| {
                match error.kind() {
                    ErrorKind::OutOfMemory => error.into(),
                    _ if *is_cut_short => cut_short(),
                    _ => unsound(&format!(
                        "the data from row {first_row} on is damaged: {}",
                        printable(&error.to_string())
                    )),
                }
            })?;
        }
        self.restore(bytes)
    }

    /// Undoes the file's byte order and predictor.
    fn restore(&self, chunk: &mut [u8]) -> Result<(), ReadError> {
        let (size, samples) = (self.bits / 8, self.shape.samples);
        if self.predictor == 3 {
            let mut spare = zeroed(self.stride)?;
            chunk
                .chunks_exact_mut(self.stride)
                .for_each(|row| predictor::floating(row, size, samples, &mut spare));
            return Ok(());
        }
        if self.swaps_bytes && self.bits.is_multiple_of(8) && self.codec != Codec::Lerc {
            chunk.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        if self.predictor == 2 {
            chunk.chunks_exact_mut(self.stride).for_each(|row| predictor::horizontal(row, size, samples));
        }
        Ok(())
    }

    /// Takes the band's numbers from a row of a chunk, which it may spoil.
    fn take(&self, row: &mut [u8], numbers: &mut [f64]) {
        let (bits, samples) = (self.bits, self.shape.samples);
        let Some(convert) = self.convert else {
            for (col, number) in numbers.iter_mut().enumerate() {
                let first = (col * samples + self.sample) as u64 * bits as u64;
                let end = first + bits as u64;
                let bytes = &row[(first / 8) as usize..end.div_ceil(8) as usize];
                let window = bytes.iter().fold(0, |window, &byte| window << 8 | u64::from(byte));
                *number = (window >> (end.wrapping_neg() % 8) & ((1 << bits) - 1)) as f64;
            }
            return;
        };
        if samples > 1 {
            let size = bits / 8;
            for col in 0..numbers.len() {
                let from = (col * samples + self.sample) * size;
                row.copy_within(from..from + size, col * size);
            }
        }
        convert(row, numbers);
    }
}
