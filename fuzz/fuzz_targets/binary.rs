//! Pictures, NumPy arrays and TIFF: as maps, volumes, heights, labels, direction costs, masks and a ROS map's image.
#![no_main]

use wallbreak::Grid;
use wallbreak_formats::{FeatureOptions, Format, Map, ReadOptions};
use wallbreak_fuzz::{check, is_small, read};

const MASKED: &[u8] = include_bytes!("../../crates/wallbreak-formats/tests/gdal/fixtures/masked.asc");
const ROS: &[u8] = b"{image: a, mode: scale, resolution: 1, origin: [0, 0, 0], negate: 0, \
    occupied_thresh: 0.65, free_thresh: 0.25}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Png, Format::Pgm, Format::Bmp, Format::Npy, Format::GeoTiff] {
        read(bytes, &ReadOptions::new().format(format));
    }
    read(ROS, &ReadOptions::new().format(Format::Ros).companion("a", bytes));
    read(MASKED, &ReadOptions::new().companion("map.msk", bytes));
    check(blank(2, 3).read_direction_costs(bytes));
    // Labels and heights are read only on a map of their own size.
    if let Some(volume) = read(bytes, &ReadOptions::new().volume(true)).filter(is_small) {
        check(volume.read_features(bytes, &FeatureOptions::new()));
    }
    if let Some(heights) = read(bytes, &ReadOptions::new().as_elevation(true)).filter(is_small) {
        let mut map = blank(heights.grid().rows(), heights.grid().cols());
        check(map.set_elevation(&heights));
        check(map.read_features(bytes, &FeatureOptions::new()));
    }
});

fn blank(rows: usize, cols: usize) -> Map {
    Map::new(Grid::new(rows, cols).expect("it is small"), None)
}
