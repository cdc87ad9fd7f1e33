//! Text maps and volumes, arrays of rows, Moving AI maps and rasters in text, with a legend after any zero byte.
#![no_main]

use std::collections::BTreeSet;

use wallbreak_formats::write::TextMap;
use wallbreak_formats::{Decimal, Format, Map, ReadOptions};
use wallbreak_fuzz::{cells, check, is_small, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, legend) = bytes.split_at(bytes.iter().rposition(|&byte| byte == 0).unwrap_or(bytes.len()));
    let legend = check(String::from_utf8_lossy(legend).trim_start_matches('\0').parse()).unwrap_or_default();
    let options = ReadOptions::new().legend(legend);
    read(text, &options.clone().format(Format::Chars));
    read(text, &options.clone().format(Format::Table).decimal(Decimal::Comma).skip_columns(1));
    read(text, &options.clone().format(Format::Xyz));
    read(text, &options.clone().skip_lines(1));
    read(text, &options.clone().as_elevation(true));
    for volume in [false, true] {
        read(text, &options.clone().volume(volume)).filter(is_small).inspect(write_and_read);
    }
});

/// A text map has no hexagons, fences or links, and may have no marks.
fn write_and_read(map: &Map) {
    let written = TextMap::new(map.grid(), map.starts(), map.goals(), map.terminals());
    let options = ReadOptions::new().legend(written.legend().clone()).format(written.format());
    let options = options.volume(map.grid().shape().is_volume);
    let again = read(written.text().as_bytes(), &options).expect("a written map can be read");
    assert_eq!(again.grid().shape(), map.grid().shape());
    assert!(cells(map.grid()).all(|cell| again.grid().get(cell) == map.grid().get(cell)));
    assert!(!written.has_marks() || BTreeSet::from_iter(map.starts()).into_iter().eq(again.starts()));
}
