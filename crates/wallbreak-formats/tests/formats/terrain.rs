//! Heights, slope tables and features.
#![cfg(feature = "geometry")]

use fastrand::Rng;
use wallbreak::{Cell, Grid, SlopeCost, Terrain};
use wallbreak_formats::{FeatureOptions, Map, read_slope_table};

use crate::common::{as_saved, cells, npy, plain, read, sample};

type Point = [i64; 2];

/// The cells of a shape on a map of 7 by 9, where x is the column and y the row.
fn covered(shape: &str) -> Option<Vec<Cell>> {
    // The second feature keeps the file from being refused for lying off the map.
    let (map, table) = (Map::new(Grid::new(7, 9).unwrap(), None), format!("WKT\n\"{shape}\"\nPOINT (0 0)\n"));
    let features = map.read_features(table.as_bytes(), &FeatureOptions::new().allow_outside(true)).ok()?;
    Some(features.as_slice()[0].cells.clone())
}

/// From quarters of a cell.
fn spelled(points: &[Point]) -> String {
    points
        .iter()
        .map(|[x, y]| format!("{} {}", *x as f64 / 4.0, *y as f64 / 4.0))
        .collect::<Vec<_>>()
        .join(", ")
}

fn side([from, to]: [Point; 2], point: Point) -> i64 {
    ((to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])).signum()
}

#[test]
fn lines_and_polygons_cover_the_cells_that_exact_arithmetic_says() {
    let (mut rng, grid) = (Rng::with_seed(1), Grid::new(7, 9).unwrap());
    let centre = |cell: Cell| [4 * cell.col as i64, 4 * cell.row as i64];
    let mut polygons = 0;
    for _ in 0..600 {
        let step = rng.choice([1, 2, 4]).unwrap();
        let points: Vec<Point> =
            (0..rng.usize(3..6)).map(|_| [(); 2].map(|()| rng.i64(-8..44) / step * step)).collect();
        let touches = |&cell: &Cell| {
            points.windows(2).any(|ends| {
                let (ends, [x, y]) = ([ends[0], ends[1]], centre(cell));
                let sides = [[-2, -2], [-2, 2], [2, -2], [2, 2]]
                    .map(|[right, down]| side(ends, [x + right, y + down]));
                let meets = |axis: usize, at: i64| {
                    ends.iter().any(|end| end[axis] <= at + 2) && ends.iter().any(|end| end[axis] >= at - 2)
                };
                meets(0, x) && meets(1, y) && sides.iter().sum::<i64>().abs() < 4
            })
        };
        let line = format!("LINESTRING ({})", spelled(&points));
        assert_eq!(covered(&line), Some(cells(&grid).filter(touches).collect()), "{line}");

        let ring = [&points[..], &points[..1]].concat();
        let holds = |&cell: &Cell| {
            let crosses = |ends: &&[Point]| {
                let [top, bottom] =
                    if ends[0][1] < ends[1][1] { [ends[0], ends[1]] } else { [ends[1], ends[0]] };
                (top[1]..bottom[1]).contains(&centre(cell)[1]) && side([top, bottom], centre(cell)) <= 0
            };
            ring.windows(2).filter(crosses).count() % 2 == 1
        };
        let polygon = format!("POLYGON (({}))", spelled(&ring));
        if let Some(found) = covered(&polygon) {
            assert_eq!(found, cells(&grid).filter(holds).collect::<Vec<_>>(), "{polygon}");
            polygons += 1;
        }
    }
    assert!((200..550).contains(&polygons), "{polygons}");
}

#[test]
fn a_hole_is_left_out_and_a_ring_that_crosses_itself_is_refused() {
    let square =
        |from: f64, to: f64| format!("({from} {from}, {to} {from}, {to} {to}, {from} {to}, {from} {from})");
    let framed = covered(&format!("POLYGON ({}, {})", square(0.5, 3.5), square(1.5, 2.5))).unwrap();
    assert!(framed.len() == 8 && !framed.contains(&Cell::new(2, 2)));
    assert_eq!(covered(&format!("POLYGON ({}, {})", square(0.5, 3.5), square(2.5, 4.5))), None);
    assert_eq!(covered("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))"), None);
}

#[test]
fn a_ring_of_many_points_is_checked_and_filled() {
    let point = |at: i32| (f64::from(at % 100_000) * std::f64::consts::TAU / 1e5).sin_cos();
    let ring: Vec<_> =
        (0..=100_000).map(point).map(|(x, y)| format!("{} {}", 4.0 + 1.2 * x, 3.0 + 1.2 * y)).collect();
    assert_eq!(covered(&format!("POLYGON (({}))", ring.join(","))).unwrap().len(), 5);
}

#[test]
fn features_and_slope_tables_are_read_however_they_were_saved() {
    let map = read(sample("ridge.asc"), &plain().as_elevation(true));
    for name in ["ridge-lake.csv", "ridge-villages.geojson"] {
        let (text, options) =
            (String::from_utf8(sample(name)).unwrap(), FeatureOptions::new().id_field("name"));
        let clean = map.read_features(text.as_bytes(), &options).unwrap();
        for saved in as_saved(&text) {
            assert_eq!(map.read_features(&saved, &options).unwrap().as_slice(), clean.as_slice());
        }
    }
    for text in ["-0.5,2\n0.25,1\n", "Walking\nfactor;slope\n1;0,25\n2;-0,5\n"] {
        for saved in as_saved(text) {
            assert_eq!(read_slope_table(&saved).unwrap(), SlopeCost::Table(vec![[-0.5, 2.0], [0.25, 1.0]]));
        }
    }
}

#[test]
fn heights_are_numbers_in_any_format_and_never_a_maze() {
    let signed = npy("<i2", "False", "1, 3", &[0, 0, 1, 0, 255, 255]);
    for (file, expected) in [
        (&b"010\n"[..], [Some(0.0), Some(1.0), Some(0.0)]),
        (b"0,1,0\n", [Some(0.0), Some(1.0), Some(0.0)]),
        (b"[[0, -2.5, 1]]", [Some(0.0), Some(-2.5), Some(1.0)]),
        (b"P2 3 1 255 0 200 9", [Some(0.0), Some(200.0), Some(9.0)]),
        (b"ncols 3 nrows 1 xllcorner 0 yllcorner 0 cellsize 1 0 -9999 -3", [Some(0.0), None, Some(-3.0)]),
        (&signed, [Some(0.0), Some(1.0), Some(-1.0)]),
    ] {
        let grid = read(file, &plain().as_elevation(true)).into_grid();
        for (cell, height) in cells(&grid).zip(expected) {
            assert_eq!(
                (grid.elevation_at(cell), grid.get(cell)),
                (height, Some(height.map_or(Terrain::Solid, |_| Terrain::FLOOR)))
            );
        }
    }
}

#[test]
fn a_layer_is_parted_as_its_header_is_and_is_never_empty() {
    let (map, layer) = (Map::new(Grid::new(7, 9).unwrap(), None), FeatureOptions::new().allow_outside(true));
    for name in ["lake; north", "lake\tnorth"] {
        let table = format!("name,WKT\n{name},\"LINESTRING (0 1, 2 1)\"\n");
        let features = map.read_features(table.as_bytes(), &layer.clone().id_field("name")).unwrap();
        assert_eq!((&*features.as_slice()[0].id, features.as_slice()[0].cells.len()), (name, 3));
    }
    for empty in ["", "x,y\n", "name,WKT\n"] {
        assert!(map.read_features(empty.as_bytes(), &layer).is_err(), "{empty:?}");
    }
}
