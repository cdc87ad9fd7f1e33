//! Routes and trees as GeoJSON, through the centres of their cells.
//!
//! Coordinates are the map's own and are not reprojected. Where their system is known, the `crs` member names
//! it, which GDAL and QGIS follow.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use wallbreak::{Cell, Direction, Route, Status, Tree};

use crate::georeference::Georeference;

/// Writes a collection with one `LineString`, or with none if there is no route. A route that never moves
/// has its cell twice. Without a georeference, x is the column and y is the row.
pub fn route_geojson(out: impl Write, route: &Route, georeference: Option<&Georeference>) -> io::Result<()> {
    let mut line = route.path().to_vec();
    line.dedup();
    let properties =
        json!({ "status": route.status().name(), "cost": route.cost(), "breaks": route.breaks() });
    write(out, georeference, (!line.is_empty()).then_some(properties), "LineString", |out| {
        write_line(out, &line, georeference)
    })
}

/// Writes a collection with one `MultiLineString` that visits each cell of the tree and has no loop, or with
/// none if there is no tree. Without a georeference, x is the column and y is the row.
pub fn tree_geojson(out: impl Write, tree: &Tree, georeference: Option<&Georeference>) -> io::Result<()> {
    let properties =
        json!({ "cost": tree.cost(), "optimal": tree.optimal(), "lower_bound": tree.lower_bound() });
    let found = tree.status() == Status::Found;
    write(out, georeference, found.then_some(properties), "MultiLineString", |out| {
        write_list(out, &branches(tree.cells()), |out, line| write_line(out, line, georeference))
    })
}

fn write<W: Write>(
    mut out: W,
    georeference: Option<&Georeference>,
    properties: Option<Value>,
    geometry: &str,
    write_coordinates: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    let system = georeference.and_then(|world| match world.epsg() {
        // GeoJSON's own system.
        Some(4326) => None,
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => world.wkt().map(String::from),
    });
    if let Some(name) = system {
        write!(out, r#""crs":{},"#, json!({ "type": "name", "properties": { "name": name } }))?;
    }
    write!(out, r#""features":["#)?;
    if let Some(properties) = properties {
        write!(out, r#"{{"type":"Feature","properties":{properties},"#)?;
        write!(out, r#""geometry":{{"type":"{geometry}","coordinates":"#)?;
        write_coordinates(&mut out)?;
        write!(out, "}}}}")?;
    }
    writeln!(out, "]}}")
}

fn write_line(out: &mut impl Write, cells: &[Cell], georeference: Option<&Georeference>) -> io::Result<()> {
    let twice = [cells[0]; 2];
    write_list(out, if cells.len() == 1 { &twice } else { cells }, |out, &cell| {
        let (x, y) = georeference.map_or((cell.col as f64, cell.row as f64), |world| world.xy(cell));
        write!(out, "[{x},{y}]")
    })
}

fn write_list<W: Write, T>(
    out: &mut W,
    items: &[T],
    write_item: impl Fn(&mut W, &T) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.iter().enumerate() {
        write!(out, "{}", if index > 0 { "," } else { "" })?;
        write_item(out, item)?;
    }
    write!(out, "]")
}

/// Lines through shared sides that together reach every cell once, found depth first.
fn branches(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let mut left: HashSet<_> = cells.iter().copied().collect();
    let mut lines = Vec::new();
    for &root in cells {
        if !left.remove(&root) {
            continue;
        }
        let (mut trail, mut line, known) = (vec![root], vec![root], lines.len());
        while let Some(&cell) = trail.last() {
            match Direction::ALL[..4].iter().map(|&side| cell.step(side)).find(|next| left.remove(next)) {
                Some(next) => {
                    trail.push(next);
                    line.push(next);
                }
                None => {
                    trail.pop();
                    let done = std::mem::replace(&mut line, trail.last().into_iter().copied().collect());
                    if done.len() > 1 || lines.len() == known {
                        lines.push(done);
                    }
                }
            }
        }
    }
    lines
}
