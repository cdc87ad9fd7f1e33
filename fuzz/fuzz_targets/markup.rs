//! Tiled maps and each file that they draw on, the YAML of ROS maps, and the files beside a raster.
#![no_main]

use wallbreak_formats::{Format, ReadOptions};
use wallbreak_fuzz::read;

const LINKED: &[u8] = br#"<map width="2" height="2" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="a.tsx"/>
    <layer width="2" height="2"><data encoding="csv">1,2,3,0</data></layer>
    <objectgroup><properties><property name="collides" value="false"/><property name="cost" value="1"/></properties>
    <object type="Wall" template="a.tx"/></objectgroup></map>"#;
/// The input stands in for each of these in turn, as a broken one keeps the others from being used.
const LINKS: [(&str, &[u8]); 4] = [
    ("a.tsx", b"<tileset/>"),
    ("a.tx", b"<template><object/></template>"),
    ("a.tiled-project", br#"{"objectTypesFile": "types"}"#),
    ("types", b"[]"),
];
const TIFF: &[u8] = include_bytes!("../../crates/wallbreak-formats/tests/gdal/fixtures/baseline.tif");
const ASC: &[u8] = b"ncols 1 nrows 1 xllcorner 0 yllcorner 0 cellsize 1 2";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tiled = ReadOptions::new().format(Format::Tiled);
    read(bytes, &tiled.clone().legend("1=wall,2=start".parse().unwrap()));
    read(bytes, &tiled.clone().collision_shapes(true));
    read(bytes, &tiled.clone().layer("a"));
    read(bytes, &tiled.clone().meaning_property("is"));
    let by_properties = tiled.wall_property("collides").cost_property("cost");
    read(bytes, &by_properties);
    for (fuzzed, _) in LINKS {
        let add = |options: ReadOptions, (name, own)| {
            options.companion(name, if name == fuzzed { bytes } else { own })
        };
        read(LINKED, &LINKS.into_iter().fold(by_properties.clone(), add));
    }
    for name in ["map.aux.xml", "map.tfw"] {
        read(TIFF, &ReadOptions::new().companion(name, bytes));
    }
    read(ASC, &ReadOptions::new().companion("map.prj", bytes));
    read(bytes, &ReadOptions::new().format(Format::Ros).companion("office.pgm", *b"P2 3 1 255 0 205 254"));
});
