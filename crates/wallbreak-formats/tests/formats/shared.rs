//! Other people's files, which are not part of the repository.

use std::fs;
use std::path::PathBuf;

use wallbreak_formats::{Map, Queries, Summary};

use crate::common::{plain, repository};

fn data(name: &str) -> PathBuf {
    repository().join("../shared/data").join(name)
}

#[test]
#[ignore = "needs ../shared"]
fn shared_maps_open_or_are_refused_for_a_true_reason() {
    let mut opened = 0;
    for folder in ["mazes", "movingai/more", "movingai/speed", "rasters", "ros", "tiled"] {
        for path in fs::read_dir(data(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_name().unwrap().to_str().unwrap();
            let reason = match name {
                "empty_room.yaml" => Some("its image 'empty.pgm': there is no such file"),
                "desert.tsx" => Some("no Tiled map"),
                "desert.tmx" => Some("Its tile layers: 'Ground'. Its tile properties: none"),
                _ if name.starts_with("tuxemon") => Some("Its tile properties: 'collides'"),
                _ if name.ends_with(".scen") => {
                    assert!(!Queries::open(&path).unwrap().pairs().is_empty());
                    Some("scenario")
                }
                _ => None,
            };
            match (Map::open(&path, &plain()), reason) {
                (Ok(_), None) => opened += 1,
                (Err(error), Some(reason)) if error.to_string().contains(reason) => {}
                (outcome, _) => panic!("{name}: {outcome:?}"),
            }
        }
    }
    assert!(opened >= 30, "{opened}");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_maps_hold_what_their_sources_say() {
    let summary = |name, options| Summary::of(Map::open(data(name), &options).unwrap().grid());
    assert_eq!(summary("mazes/perfect2k.png", plain()).regions, 1);
    assert_eq!(summary("ros/depot.yaml", plain()).solid, 0);
    assert!(summary("ros/tb3_sandbox.yaml", plain()).solid > 0);
    assert_eq!(summary("tiled/desert.tmx", plain().layer("Ground")).walls, 40 * 40);
    let towns = ["tiled/tuxemon-town.tmx", "tiled/tuxemon-town.json"];
    let [xml, json] =
        towns.map(|name| Map::open(data(name), &plain().wall_property("collides")).unwrap().into_grid());
    assert!(xml == json && Summary::of(&xml).walls > 0);
    let degrees =
        |name| Map::open(data(name), &plain()).unwrap().georeference().unwrap().looks_like_degrees();
    assert!(degrees("rasters/SRTMGL3_colorado.asc") && !degrees("rasters/hugo_site.asc"));
}
