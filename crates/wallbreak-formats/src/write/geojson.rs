//! Routes and trees as GeoJSON, through the centres of their cells.
//!
//! They are for flat maps. Coordinates are the map's own and are not reprojected. Where their system is known, the
//! `crs` member names it, which GDAL and QGIS follow. Without that member, they take any coordinates for WGS 84.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::{Number, Value, json};
use wallbreak::{Cell, Route, Status, Tree};

use crate::georeference::Georeference;
use crate::wiring::sides;

/// For a system that the map defines in some other way, which must not pass for WGS 84.
pub(crate) const UNNAMED: &str = r#"LOCAL_CS["unknown"]"#;

/// Writes a collection with one `LineString`, or with none if there is no route. That of a smoothed route goes through
/// its waypoints. A route that never moves has its cell twice. Without a georeference, x is the column and y is the row.
pub fn route_geojson(out: impl Write, route: &Route, georeference: Option<&Georeference>) -> io::Result<()> {
    let mut collection = Collection::open(out, georeference)?;
    collection.add_route(route, json!({ "status": route.status().name(), "breaks": route.breaks() }))?;
    collection.close()
}

/// As [`route_geojson`], for each route that was found between the features with two ids: `from` and `to`.
pub fn routes_geojson<'a>(
    out: impl Write,
    routes: impl IntoIterator<Item = ([&'a str; 2], &'a Route)>,
    georeference: Option<&Georeference>,
) -> io::Result<()> {
    let mut collection = Collection::open(out, georeference)?;
    for (ids, route) in routes {
        // An id stays text unless a number spells it the same.
        let [from, to] = ids.map(|id| {
            id.parse()
                .ok()
                .filter(|number: &Number| number.to_string() == id)
                .map_or(json!(id), Value::Number)
        });
        collection.add_route(route, json!({ "from": from, "to": to }))?;
    }
    collection.close()
}

/// Writes a collection with one `MultiLineString` that visits each cell of the tree and has no loop, or with
/// none if there is no tree. A tree by length has a `LineString` for each branch instead. Without a georeference, x is
/// the column and y is the row.
pub fn tree_geojson(out: impl Write, tree: &Tree, georeference: Option<&Georeference>) -> io::Result<()> {
    let mut collection = Collection::open(out, georeference)?;
    for branch in tree.branches().unwrap_or_default() {
        let properties = json!({ "cost": branch.cost, "length": branch.length });
        collection.add(&properties, "LineString", |out| {
            write_line(out, branch.cells.iter().copied(), georeference)
        })?;
    }
    if tree.status() == Status::Found && tree.branches().is_none() {
        let properties =
            json!({ "cost": tree.cost(), "optimal": tree.optimal(), "lower_bound": tree.lower_bound() });
        collection.add(&properties, "MultiLineString", |out| {
            let mut comma = "";
            write!(out, "[")?;
            for_each_branch(tree, |line| {
                write!(out, "{}", std::mem::replace(&mut comma, ","))?;
                write_line(out, line.iter().copied(), georeference)
            })?;
            write!(out, "]")
        })?;
    }
    collection.close()
}

struct Collection<'a, W> {
    out: W,
    georeference: Option<&'a Georeference>,
    comma: &'static str,
}

impl<'a, W: Write> Collection<'a, W> {
    fn open(mut out: W, georeference: Option<&'a Georeference>) -> io::Result<Self> {
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        let system = georeference.and_then(|world| match world.epsg() {
            // GeoJSON's own system.
            Some(4326) => None,
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => world.wkt().or(world.system.is_stated().then_some(UNNAMED)).map(String::from),
        });
        if let Some(name) = system {
            write!(out, r#""crs":{},"#, json!({ "type": "name", "properties": { "name": name } }))?;
        }
        write!(out, r#""features":["#).map(|()| Self { out, georeference, comma: "" })
    }

    fn add(
        &mut self,
        properties: &Value,
        geometry: &str,
        write_coordinates: impl FnOnce(&mut W) -> io::Result<()>,
    ) -> io::Result<()> {
        let (out, comma) = (&mut self.out, std::mem::replace(&mut self.comma, ","));
        write!(out, r#"{comma}{{"type":"Feature","properties":{properties},"#)?;
        write!(out, r#""geometry":{{"type":"{geometry}","coordinates":"#)?;
        write_coordinates(out)?;
        write!(out, "}}}}")
    }

    fn add_route(&mut self, route: &Route, mut properties: Value) -> io::Result<()> {
        let (cells, world) =
            (if route.waypoints().is_empty() { route.path() } else { route.waypoints() }, self.georeference);
        properties["cost"] = json!(route.cost());
        route.length().into_iter().for_each(|length| properties["length"] = json!(length));
        let line = cells.chunk_by(Cell::eq).map(|stay| stay[0]);
        if cells.is_empty() {
            Ok(())
        } else {
            self.add(&properties, "LineString", |out| write_line(out, line, world))
        }
    }

    fn close(mut self) -> io::Result<()> {
        writeln!(self.out, "]}}")
    }
}

/// A line of one cell has it twice.
fn write_line(
    out: &mut impl Write,
    cells: impl Iterator<Item = Cell> + Clone,
    georeference: Option<&Georeference>,
) -> io::Result<()> {
    let again = cells.clone().next().filter(|_| cells.clone().nth(1).is_none());
    for (index, cell) in cells.chain(again).enumerate() {
        let (x, y) = georeference.map_or((cell.col as f64, cell.row as f64), |world| world.xy(cell));
        write!(out, "{}[{x},{y}]", if index == 0 { '[' } else { ',' })?;
    }
    write!(out, "]")
}

/// Hands `take` lines through shared sides that together reach every cell once, found depth first.
fn for_each_branch(tree: &Tree, mut take: impl FnMut(&[Cell]) -> io::Result<()>) -> io::Result<()> {
    let (cells, mut left, mut trail) = (tree.cells(), HashSet::new(), Vec::new());
    left.try_reserve(cells.len()).and(trail.try_reserve_exact(cells.len()))?;
    left.extend(cells.iter().copied());
    for &root in cells {
        trail.extend(left.take(&root));
        // Where on the trail the line starts, until it is taken.
        let mut start = Some(0);
        while let Some(&cell) = trail.last() {
            match sides(cell, tree.hex()).find(|next| left.remove(next)) {
                Some(next) => {
                    start.get_or_insert(trail.len() - 1);
                    trail.push(next);
                }
                None => {
                    start.take().map_or(Ok(()), |start| take(&trail[start..]))?;
                    trail.pop();
                }
            }
        }
    }
    Ok(())
}
