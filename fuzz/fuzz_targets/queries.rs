//! Scenarios, tables of queries, points, links and slopes, features, and answers to verify.
#![no_main]

use wallbreak_formats::{
    FeatureOptions, Map, ReadOptions, read_claim_on, read_points, read_queries, read_slope_table,
};
use wallbreak_fuzz::{check, lie_on, read};

/// One that may be in degrees, one with no coordinates, and a volume.
const MAPS: [&[u8]; 3] = [
    b"ncols 2 nrows 2 xllcorner 0 yllcorner 0 cellsize 0.5 2 2 2 2",
    b"....\n.#..\n..*.\n....\n",
    b"voxel 3 3 3",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(read_slope_table(bytes));
    for map in MAPS {
        read_on(bytes, &read(map, &ReadOptions::new()).expect("a sound map"));
    }
});

fn read_on(bytes: &[u8], map: &Map) {
    if let Some(queries) = check(read_queries(bytes, map)) {
        let len = queries.pairs().len();
        assert!(queries.lines().len() == len && queries.lengths().is_none_or(|lengths| lengths.len() == len));
        assert!(lie_on(map.grid(), queries.pairs().iter().flat_map(|(start, goal)| [start, goal])));
    }
    assert!(lie_on(map.grid(), &check(read_points(bytes, map)).unwrap_or_default()));
    let by_fields = FeatureOptions::new().id_field("id").start_cost_field("cost").allow_outside(true);
    for options in [FeatureOptions::new(), by_fields] {
        let features = check(map.read_features(bytes, &options)).unwrap_or_default();
        assert!(lie_on(map.grid(), features.as_slice().iter().flat_map(|feature| &feature.cells)));
    }
    check(read_claim_on(bytes, map.grid()));
    let mut linked = map.clone();
    if check(linked.read_links(bytes)).is_none() {
        assert!(linked.grid() == map.grid());
    }
}
