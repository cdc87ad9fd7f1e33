//! A raster of whole labels, each of which is a feature.

use std::collections::BTreeMap;

use wallbreak::fallible::{collected, push};
use wallbreak::{Cell, Terrain};

use super::{Feature, FeatureOptions, Features};
use crate::error::{ReadError, quote};
use crate::legend::{Legend, Meaning};
use crate::map::Map;
use crate::options::ReadOptions;

/// How to read labels so that each number stays as it is: as heights, or as costs in a volume, which has no heights.
pub(super) fn options(map: &Map) -> ReadOptions {
    match map.grid.shape().is_volume {
        true => ReadOptions::new()
            .volume(true)
            .legend(Legend::new().with("0", Meaning::SOLID).with("1", Meaning::FLOOR)),
        false => ReadOptions::new().as_elevation(true),
    }
}

pub(super) fn read(map: &Map, labels: &Map, options: &FeatureOptions) -> Result<Features, ReadError> {
    if let Some(name) = options.fields().into_iter().flatten().next() {
        return Err(ReadError::new(format!(
            "this is a raster of labels, which has no field {}",
            quote(name)
        )));
    }
    map.check_lines_up(labels)?;
    let (grid, mut areas) = (&labels.grid, BTreeMap::<_, Vec<_>>::new());
    for cell in (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col))) {
        let cost = if let Some(Terrain::Floor(cost)) = grid.get(cell) { cost } else { 0.0 };
        match grid.elevation_at(cell).unwrap_or(cost) {
            0.0 => {}
            label if label as i64 as f64 == label => push(areas.entry(label as i64).or_default(), cell)?,
            label => {
                return Err(ReadError::new(format!(
                    "cell {} holds {label}, but a label is a whole number",
                    grid.shape().name(cell)
                )));
            }
        }
    }
    if areas.is_empty() {
        return Err(ReadError::new("the raster holds no label but 0 and NODATA"));
    }
    let list = collected(areas.into_iter().map(|(label, cells)| Feature {
        id: label.to_string(),
        cells,
        start_cost: 0.0,
    }))?;
    Ok(Features { list, is_table_of_points: false, notes: labels.notes.clone(), files: labels.files.clone() })
}
