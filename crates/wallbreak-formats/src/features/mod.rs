//! Features: points, lines, polygons and labelled areas, as the cells of a map that they cover.

#[cfg(feature = "geometry")]
mod cover;
#[cfg(feature = "geometry")]
mod geometry;
mod labels;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use wallbreak::fallible::{collected, extend, push};
use wallbreak::{Cell, Grid, Query, Rules};

use crate::error::{ReadError, count, quote};
use crate::input::Input;
use crate::legend::Meaning;
use crate::lists::{Record, Shape, read_records};
use crate::map::Map;
use crate::read::is_raster;

/// How to read [`Features`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct FeatureOptions {
    id_field: Option<String>,
    start_cost_field: Option<String>,
    allows_outside: bool,
}

impl FeatureOptions {
    /// Features are numbered from 1, start from no cost, and must each cover some of the map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes each feature's id from this property or column.
    pub fn id_field(self, name: impl Into<String>) -> Self {
        Self { id_field: Some(name.into()), ..self }
    }

    /// Takes each feature's [start cost](wallbreak::FieldQuery::start_costs) from this property or column.
    pub fn start_cost_field(self, name: impl Into<String>) -> Self {
        Self { start_cost_field: Some(name.into()), ..self }
    }

    /// Lets some shapes cover no cell, as those of a layer that reaches beyond the map do. A layer must hold something.
    pub fn allow_outside(self, allows_outside: bool) -> Self {
        Self { allows_outside, ..self }
    }

    fn fields(&self) -> [Option<&str>; 2] {
        [self.id_field.as_deref(), self.start_cost_field.as_deref()]
    }
}

/// A point, a line, a polygon or a label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    /// The value of its [id field](FeatureOptions::id_field), its label, or its number from 1.
    pub id: String,
    /// Row by row. A polygon covers the cells whose centres it holds, and a line every cell that it touches.
    pub cells: Vec<Cell>,
    /// The value of its [start cost field](FeatureOptions::start_cost_field), or 0.
    pub start_cost: f64,
}

/// The features of a file, in its order.
///
/// ```
/// use wallbreak::Cell;
/// use wallbreak_formats::{FeatureOptions, Map, ReadOptions};
///
/// let map = Map::from_bytes(b"...\n...\n", None, &ReadOptions::new())?;
/// let table = b"name,WKT\nroad,\"LINESTRING (0 1, 2 1)\"\n";
/// let features = map.read_features(table, &FeatureOptions::new().id_field("name"))?;
/// let road = &features.as_slice()[0];
/// assert_eq!((&*road.id, road.cells.len(), road.cells[0]), ("road", 3, Cell::new(1, 0)));
/// # Ok::<(), wallbreak_formats::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Features {
    list: Vec<Feature>,
    is_table_of_points: bool,
    notes: Vec<String>,
    files: Vec<PathBuf>,
}

impl Features {
    /// Each of them.
    pub fn as_slice(&self) -> &[Feature] {
        &self.list
    }

    /// What the user should know of how they were read: a line each, safe to print on a terminal.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Leaves out the cells from which no route can start under some rules, with a note. A table of points stays whole,
    /// as each of those is meant.
    pub fn keep_floor(&mut self, grid: &Grid, rules: &Rules) -> Result<(), ReadError> {
        let (mut lost, mut emptied) = (0, Vec::new());
        for feature in self.list.iter_mut().filter(|_| !self.is_table_of_points) {
            let mut kept = Vec::new();
            for cells in feature.cells.chunks(1 << 12) {
                let snapped = grid.snap(rules, &Query::many(cells.iter().copied(), []))?;
                extend(
                    &mut kept,
                    cells.iter().zip(snapped).filter(|pair| !pair.1.is_empty()).map(|pair| *pair.0),
                )?;
            }
            lost += feature.cells.len() - kept.len();
            extend(&mut emptied, kept.is_empty().then_some(&feature.id))?;
            feature.cells = kept;
        }
        let whole = emptied
            .first()
            .map(|id| format!("; that is all of {}, such as {}", count(emptied.len(), "feature"), quote(id)));
        if emptied.len() == self.list.len() && lost > 0 {
            return Err(ReadError::new("none of the features' cells is floor"));
        } else if lost > 0 {
            self.notes.push(format!(
                "{} of the features left out, as not floor{}",
                count(lost, "cell"),
                whole.unwrap_or_default()
            ));
        }
        Ok(())
    }

    /// `values` are those of the options' fields.
    fn add(&mut self, mut cells: Vec<Cell>, [id, cost]: [Option<&str>; 2]) -> Result<(), ReadError> {
        let start_cost = cost.map_or(Ok(0.0), |cost| {
            let refusal = || {
                ReadError::new(format!(
                    "its start cost must be a finite number from 0 up, not {}",
                    quote(cost)
                ))
            };
            crate::lists::decimal(cost).filter(|cost| (0.0..f64::INFINITY).contains(cost)).ok_or_else(refusal)
        })?;
        if id == Some("") {
            return Err(ReadError::new("its id is empty"));
        }
        cells.sort_unstable();
        cells.dedup();
        let id = id.map_or_else(|| (self.list.len() + 1).to_string(), String::from);
        Ok(push(&mut self.list, Feature { id, cells, start_cost })?)
    }
}

impl Map {
    /// Reads features on this map: a table of [points](crate::read_points), GeoJSON, a table with a column of well-known
    /// text, or a raster of whole labels in which 0 and NODATA are none.
    ///
    /// Shapes are in the map's own coordinates, or on a map that has none, x is the column and y the row. Nothing is
    /// reprojected, and a file that names another coordinate system is refused. Errors do not repeat the path.
    pub fn open_features(
        &self,
        path: impl AsRef<Path>,
        options: &FeatureOptions,
    ) -> Result<Features, ReadError> {
        let (path, how) = (path.as_ref(), labels::options(self));
        let mut input = Input::open(path, &how.watch)?;
        let mut features = match matches!(input, Input::File(..)) && is_raster(input.fill_buf()?)? {
            true => labels::read(self, &Self::open(path, &how)?, options)?,
            false => self.read_features(&input.whole()?, options)?,
        };
        features.files.push(path.into());
        Ok(features)
    }

    /// As [`open_features`](Self::open_features), from a file's content.
    pub fn read_features(&self, bytes: &[u8], options: &FeatureOptions) -> Result<Features, ReadError> {
        let foreign = [(&b"SQLite format 3\0"[..], "GeoPackage"), (b"\0\0\x27\x0a", "shapefile")];
        if let Some((_, name)) = foreign.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            return Err(ReadError::new(format!(
                "a {name} is not read; convert it, as with: ogr2ogr features.geojson FILE"
            )));
        } else if is_raster(bytes)? {
            return labels::read(self, &Self::from_bytes(bytes, None, &labels::options(self))?, options);
        }
        let mut features = Features::default();
        Input::from_bytes(bytes).read_text(|text| {
            if text.0.trim_start().starts_with('{') {
                self.check_flat("GeoJSON")?;
                return geometry::read_geojson(text, self, options, &mut features);
            }
            features.is_table_of_points = true;
            read_records(text, self, options.fields(), |Record { shape, values }| match shape {
                Shape::Cell(cell) => features.add(vec![cell], values),
                Shape::Text(shape) => {
                    self.check_flat("well-known text")?;
                    features.is_table_of_points = false;
                    features.add(geometry::read_wkt(shape, self, options)?, values)
                }
            })
        })?;
        let outside = features.list.iter().filter(|feature| feature.cells.is_empty()).count();
        // Points may add to others, but an empty layer is a failed export.
        if features.list.is_empty() && (options.allows_outside || !features.is_table_of_points) {
            return Err(ReadError::new("the file holds no features"));
        } else if outside > 0 && outside == features.list.len() {
            return Err(ReadError::new(format!("no feature covers a cell of the map{}", self.extent())));
        } else if outside > 0 {
            features.notes.push(format!(
                "{} of {} covering no cell of the map",
                outside,
                count(features.list.len(), "feature")
            ));
        }
        Ok(features)
    }

    /// Gives all the cells of some features one meaning. Those that have no [height](Grid::set_elevation) stay solid.
    pub fn draw(&mut self, features: &Features, meaning: &Meaning) -> Result<(), ReadError> {
        let mut cells = collected(features.list.iter().flat_map(|feature| &feature.cells).copied())?;
        self.files.extend_from_slice(&features.files);
        let marks = match meaning {
            Meaning::Terrain(terrain) => return Ok(self.grid.fill(&cells, terrain)?),
            Meaning::Start => &mut self.marks.starts,
            Meaning::Goal => &mut self.marks.goals,
            Meaning::Terminal => &mut self.marks.terminals,
        };
        // A mark keeps the floor that it lies on.
        cells.retain(|&cell| {
            self.grid.get(cell).is_some_and(|terrain| matches!(terrain.to_numbers(), (..f64::INFINITY, 0)))
        });
        extend(marks, cells)?;
        marks.sort_unstable();
        marks.dedup();
        Ok(())
    }

    /// The end of a sentence that says where the map lies.
    fn extent(&self) -> String {
        let (rows, cols) = (self.grid.rows() as f64, self.grid.cols() as f64);
        let [west, south, east, north] = self
            .georeference
            .as_ref()
            .map_or([-0.5, -0.5, cols - 0.5, rows - 0.5], |world| world.bounds(&self.grid));
        format!(", where x runs from {west} to {east} and y from {south} to {north}; nothing is reprojected")
    }
}

/// Without the feature, shapes are refused.
#[cfg(not(feature = "geometry"))]
mod geometry {
    use super::{Cell, FeatureOptions, Features, Map, ReadError};

    pub fn read_geojson(
        _: crate::text::Text,
        _: &Map,
        _: &FeatureOptions,
        _: &mut Features,
    ) -> Result<(), ReadError> {
        Err(ReadError::new("this build leaves out GeoJSON"))
    }

    pub fn read_wkt(_: &str, _: &Map, _: &FeatureOptions) -> Result<Vec<Cell>, ReadError> {
        Err(ReadError::new("this build leaves out well-known text"))
    }
}
