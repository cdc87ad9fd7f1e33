//! Tiled maps and the YAML of ROS maps.
#![no_main]

use wallbreak_formats::{Format, ReadOptions};
use wallbreak_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tiled = ReadOptions::new().format(Format::Tiled);
    read(bytes, &tiled.clone().legend("1=wall,2=start".parse().unwrap()));
    read(bytes, &tiled.wall_property("collides").cost_property("cost"));
    read(bytes, &ReadOptions::new().format(Format::Ros).companion("office.pgm", *b"P2 3 1 255 0 205 254"));
});
