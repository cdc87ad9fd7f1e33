//! A grid's heights and direction costs as arrays, and the features that lie on it.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use wallbreak::fallible::{collected, reserve};
use wallbreak::{Cell, Direction, Error, Grid, Rules};
use wallbreak_formats::{FeatureOptions, Map};

use crate::cells::{self, CellArray};
use crate::error::{Outcome, in_python};

pub type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// The cells of all features in turn; each one's count of those, id and start cost; and the notes.
pub type Found<'py> = (CellArray<'py>, Vec<(usize, String, f64)>, Vec<String>);

/// Row after row, with NaN for no height.
pub fn elevation<'py>(py: Python<'py>, grid: &Grid) -> Outcome<Option<Floats<'py>>> {
    grid.has_elevation()
        .then(|| per_cell(py, grid, |cell| [grid.elevation_at(cell).unwrap_or(f64::NAN)]))
        .transpose()
}

/// Eight for each cell.
pub fn direction_costs<'py>(py: Python<'py>, grid: &Grid) -> Outcome<Option<Floats<'py>>> {
    let factors = |cell| Direction::ALL.map(|direction| grid.direction_cost(cell, direction).unwrap_or(1.0));
    grid.has_direction_costs().then(|| per_cell(py, grid, factors)).transpose()
}

fn per_cell<'py, const N: usize>(
    py: Python<'py>,
    grid: &Grid,
    numbers: impl Fn(Cell) -> [f64; N] + Send,
) -> Outcome<Floats<'py>> {
    let all = py.detach(move || {
        let mut all = Vec::new();
        reserve(&mut all, grid.rows() * grid.cols())?;
        (0..grid.rows()).for_each(|row| all.extend((0..grid.cols()).map(|col| numbers(Cell::new(row, col)))));
        Ok::<_, Error>(all)
    })?;
    Ok(PyArray1::from_vec(py, all.into_flattened()))
}

/// Under rules, only their floor is kept. Without any, they are for drawing, and some may lie off the map.
pub fn features<'py>(
    source: &Bound<'py, PyAny>,
    map: &Map,
    [id, start_cost]: [Option<String>; 2],
    rules: Option<&Rules>,
) -> Outcome<Found<'py>> {
    let options =
        id.into_iter().fold(FeatureOptions::new().allow_outside(rules.is_none()), FeatureOptions::id_field);
    let (py, options) = (source.py(), start_cost.into_iter().fold(options, FeatureOptions::start_cost_field));
    let mut features = match source.cast::<PyBytes>().map(|bytes| bytes.as_bytes()) {
        Ok(bytes) => py.detach(|| map.read_features(bytes, &options)),
        Err(_) => source.extract().map(|path: PathBuf| py.detach(|| map.open_features(path, &options)))?,
    }?;
    rules.map_or(Ok(()), |rules| py.detach(|| features.keep_floor(map.grid(), rules)))?;
    let list = features.as_slice();
    Ok((
        cells::to_array(
            py,
            &collected(list.iter().flat_map(|feature| &feature.cells).copied())?,
            map.grid().shape(),
        )?,
        collected(list.iter().map(|feature| (feature.cells.len(), feature.id.clone(), feature.start_cost)))?,
        features.notes().iter().map(in_python).collect(),
    ))
}
