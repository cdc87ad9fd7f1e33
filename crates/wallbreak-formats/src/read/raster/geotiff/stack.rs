//! A TIFF whose pages are the layers of a volume, as microscopes, ImageJ and tifffile write it.

use super::band::Band;
use super::directory::{Directory, Tiff};
use super::{MASK, OVERVIEW, no_data, tags};
use crate::error::{ReadError, count};
use crate::format::Format;
use crate::legend::Legend;
use crate::map::Map;
use crate::read::canvas::Canvas;
use crate::read::memory::{check_volume, push};
use crate::read::raster::doubts;
use crate::read::raster::samples::{Kind, as_stored, end_row};
use crate::read::symbols::Symbols;

pub(super) fn read(mut tiff: Tiff, legend: &Legend) -> Result<Map, ReadError> {
    let pages = pages(&mut tiff)?;
    let first = Band::new(&mut tiff, &pages[0], 0)?;
    let shape = check_volume([pages.len(), first.rows, first.cols].map(|side| side as u64), u64::MAX)?;
    let (stored, mut canvas) =
        (as_stored(first.kind, first.bits), Canvas::new(shape.cols, legend.of_heights)?);
    let (no_data, legend) = (no_data(&mut tiff, &pages[0])?.map(stored), legend.with_spellings(stored));
    let mut symbols = Symbols::costs(&legend);
    for (layer, page) in pages.iter().enumerate() {
        let mut band = Band::new(&mut tiff, page, 0)?;
        if (band.rows, band.cols) != (shape.rows, shape.cols) {
            let [own, usual] = [&band, &first].map(|band| format!("{} by {}", band.rows, band.cols));
            return Err(ReadError::new(format!(
                "layer {layer} is {own}, but layer 0 is {usual}; all must have one size"
            )));
        }
        band.fill = no_data.unwrap_or(0.0);
        for _ in 0..band.rows {
            band.read_costs(&mut tiff, canvas.costs(), &legend)?;
            end_row(&mut canvas, &mut symbols, no_data).map_err(|error| error.within(shape))?;
        }
    }
    let mut map = canvas.finish(Format::GeoTiff)?.shaped(shape)?;
    let is_grey = first.kind == Kind::Unsigned && first.bits == 8;
    doubts::add_note(&mut map, &legend, is_grey.then_some((255.0, false)));
    Ok(map)
}

/// There is at least one.
fn pages(tiff: &mut Tiff) -> Result<Vec<Directory>, ReadError> {
    let (mut pages, mut next) = (Vec::new(), Some(tiff.first_directory()?));
    while let Some(page) = next {
        let kind = tiff.integer(&page, tags::SUBFILE_TYPE)?.unwrap_or(0);
        if let Some(bands @ 2..) = tiff.integer(&page, tags::SAMPLES_PER_PIXEL)? {
            return Err(ReadError::new(format!(
                "a page has {bands} bands, but a layer has one; save a page for each layer, \
                 as tifffile does with photometric='minisblack'"
            )));
        } else if kind & MASK != 0 {
            return Err(ReadError::new(
                "the file has a mask, which is not read in a volume; use NODATA instead",
            ));
        } else if kind & OVERVIEW == 0 || pages.is_empty() {
            push(&mut pages, page)?;
        }
        next = tiff.next_directory()?;
    }
    let description = tiff.text(&pages[0], tags::DESCRIPTION)?;
    let axes = described_axes(&String::from_utf8_lossy(&description));
    if axes.len() > 1 || axes.first().is_some_and(|&len| len != pages.len()) {
        return Err(ReadError::new(format!(
            "the file describes a stack of {axes:?} in {}, so its pages are not the layers of one volume; \
             save one channel, at one time, as .npy",
            count(pages.len(), "page")
        )));
    }
    Ok(pages)
}

/// The lengths, from 2 up, of the axes that pages run along, by what ImageJ, OME or tifffile says. Those interleave
/// channels and times with slices, and may list only the first page.
fn described_axes(description: &str) -> Vec<usize> {
    let after = |key| description.split_once(key).map(|(_, rest)| rest);
    let number =
        |text: &str| text.trim_start().split(|next: char| !next.is_ascii_digit()).next()?.parse().ok();
    let keys = ["\nchannels=", "\nslices=", "\nframes=", " SizeC=\"", " SizeZ=\"", " SizeT=\""];
    let mut axes: Vec<_> = keys.into_iter().filter_map(after).filter_map(number).collect();
    if let Some((shape, _)) = after("{\"shape\": [").and_then(|rest| rest.split_once(']')) {
        axes = shape.split(',').filter_map(number).collect();
        axes.truncate(axes.len().saturating_sub(2 + usize::from(axes.len() > 3 && axes.last() == Some(&1))));
    } else if axes.is_empty() {
        axes.extend(after("\nimages=").and_then(number));
    }
    axes.into_iter().filter(|&len| len > 1).collect()
}
