//! TIFF rasters of one band, read as GDAL reads them, and stacks of them as volumes.
//!
//! The `tiff` crate decodes pictures: it applies or refuses palettes, fails on some tiles of LZW, and aborts
//! when memory runs out. So the container is read here, and libraries do the unpacking.

// Each module imports only from the groups above it.
mod codec;
mod directory;
mod predictor;
mod sidecars;
mod tags;

mod band;
mod geokeys;

mod mask;
mod stack;

use band::Band;
use directory::{Directory, Tiff};
use mask::Mask;
pub(super) use mask::MaskFile;
use sidecars::Auxiliary;

use super::samples::{Kind, as_stored, end_row};
use super::{doubts, prj};
use crate::error::ReadError;
use crate::format::Format;
use crate::georeference::Georeference;
use crate::input::Input;
use crate::map::Map;
use crate::options::ReadOptions;
use crate::read::canvas::Canvas;
use crate::read::companions::Companions;
use crate::read::symbols::Symbols;

/// Bits of an image's subfile type.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;

pub(in crate::read) fn read(
    input: Input,
    options: &ReadOptions,
    companions: &mut Companions,
) -> Result<Map, ReadError> {
    let (mut tiff, mut notes, legend) = (Tiff::new(input)?, Vec::new(), &options.legend);
    if options.volume {
        return stack::read(tiff, legend);
    }
    let image = tiff.first_directory()?;
    let auxiliary = sidecars::auxiliary(companions, &mut notes);
    let metadata = tiff.text(&image, tags::GDAL_METADATA)?;
    let mentions = |words: &str| memchr::memmem::find(&metadata, words.as_bytes()).is_some();
    if auxiliary.is_scaled || mentions(r#"role="scale""#) || mentions(r#"role="offset""#) {
        notes
            .push("the band's scale and offset are not applied; gdal_translate -unscale applies them".into());
    }
    let alpha = alpha_band(
        &mut tiff,
        &image,
        auxiliary.has_alpha || mentions(r#"sample="1" role="colorinterp">Alpha"#),
    )?;
    let mut band = Band::new(&mut tiff, &image, 0)?;
    let size = (band.rows, band.cols);
    let masks = alpha.into_iter().chain(pass_other_images(&mut tiff, &mut notes)?);
    let mut masks = masks.map(|band| Mask::new(band, size)).collect::<Result<Vec<_>, _>>()?;
    let mut mask_file = MaskFile::find(companions, size)?;

    let stored = as_stored(band.kind, band.bits);
    let tagged = no_data(&mut tiff, &image)?;
    let (no_data, legend) = (auxiliary.no_data.or(tagged).map(stored), legend.with_spellings(stored));
    band.fill = no_data.unwrap_or(0.0);
    let (mut canvas, mut symbols) = (Canvas::new(band.cols, legend.of_heights)?, Symbols::costs(&legend));
    for _ in 0..band.rows {
        let costs = canvas.costs();
        band.read_costs(&mut tiff, costs, &legend)?;
        for mask in &mut masks {
            hide(costs, mask.next_row(&mut tiff)?);
        }
        if let Some(file) = &mut mask_file {
            hide(costs, file.next_row()?);
        }
        end_row(&mut canvas, &mut symbols, no_data)?;
    }
    let mut map = canvas.finish(Format::GeoTiff)?;
    map.notes = notes;
    place(&mut map, &mut tiff, &image, auxiliary, companions)?;
    let photometric = tiff.integer(&image, tags::PHOTOMETRIC)?;
    let is_picture =
        map.georeference.is_none() && band.kind == Kind::Unsigned && band.bits <= 16 && photometric < Some(2);
    doubts::add_note(
        &mut map,
        &legend,
        is_picture.then(|| (f64::from((1 << band.bits) - 1), photometric == Some(0))),
    );
    Ok(map)
}

fn no_data(tiff: &mut Tiff, image: &Directory) -> Result<Option<f64>, ReadError> {
    let tagged = tiff.text(image, tags::GDAL_NODATA)?;
    Ok(str::from_utf8(&tagged).ok().and_then(|text| sidecars::number(text.trim()).ok()))
}

fn hide(costs: &mut [f64], mask: &[f64]) {
    for (cost, &shown) in costs.iter_mut().zip(mask) {
        *cost = if shown == 0.0 { f64::INFINITY } else { *cost };
    }
}

/// The second band, if there is one and it is alpha. Any other is refused.
fn alpha_band(tiff: &mut Tiff, image: &Directory, is_named_alpha: bool) -> Result<Option<Band>, ReadError> {
    let ends_in_alpha =
        is_named_alpha || matches!(tiff.integers(image, tags::EXTRA_SAMPLES)?.last(), Some(1 | 2));
    match tiff.integer(image, tags::SAMPLES_PER_PIXEL)?.unwrap_or(1) {
        1 => Ok(None),
        2 if ends_in_alpha => Band::new(tiff, image, 1).map(Some),
        bands => {
            let alpha = if ends_in_alpha { format!(" -mask {bands}") } else { String::new() };
            Err(ReadError::new(format!(
                "the raster has {bands} bands, but a map has one; \
                 pick one with gdal_translate -b 1{alpha}, or save a picture as PNG"
            )))
        }
    }
}

/// Looks through the images after the first, for its mask and for more pages.
fn pass_other_images(tiff: &mut Tiff, notes: &mut Vec<String>) -> Result<Option<Band>, ReadError> {
    let (mut mask, mut pages) = (None, 1_u64);
    loop {
        let image = match tiff.next_directory() {
            Ok(Some(image)) => image,
            Ok(None) => break,
            Err(error) => {
                notes.push(format!("what follows the raster is left out, and so is any mask in it: {error}"));
                return Ok(mask);
            }
        };
        match tiff.integer(&image, tags::SUBFILE_TYPE)?.unwrap_or(0) & (OVERVIEW | MASK) {
            0 => pages += 1,
            MASK if pages == 1 && mask.is_none() => mask = Some(Band::new(tiff, &image, 0)?),
            _ => {}
        }
    }
    if pages > 1 {
        notes.push(format!(
            "the file is a stack of {pages} pages, and only the first is read; \
             take out another with gdal_translate GTIFF_DIR:2:FILE, or give --volume"
        ));
    }
    Ok(mask)
}

/// Gives the map its georeference. As in GDAL, `.aux.xml` comes first, then the tags, then a world file.
fn place(
    map: &mut Map,
    tiff: &mut Tiff,
    image: &Directory,
    auxiliary: Auxiliary,
    companions: &mut Companions,
) -> Result<(), ReadError> {
    let (tagged, system) = geokeys::read(tiff, image)?;
    let (own, system) = (auxiliary.transform.or(tagged), auxiliary.system.unwrap_or(system));
    let Some(transform) = own.or_else(|| sidecars::world_file(companions, &mut map.notes)) else {
        if image.has(tags::TIE_POINTS) {
            map.notes.push(
                "the raster has only control points, so it gets no coordinates; gdalwarp gives it some"
                    .into(),
            );
        }
        return Ok(());
    };
    // A world file has no place for the coordinate system, and ArcGIS puts it in a `.prj`.
    let needs_prj = own.is_none() && !system.is_stated();
    map.georeference.insert(Georeference::from_transform(transform)?).system = system;
    if needs_prj { prj::add(map, companions) } else { Ok(()) }
}
