//! One text as the value of every option, as a terrain, and as a coordinate system.
#![no_main]

use wallbreak::{Action, Coordinates, Grid, Pattern, SlopeCost};
use wallbreak_formats::judge::Problem;
use wallbreak_formats::option_table::{FrontEnd, Kind, Options, in_keywords, table};
use wallbreak_formats::{Georeference, Legend, Meaning, ReadOptions};
use wallbreak_fuzz::{check, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    for row in table::ALL.iter().flat_map(|group| group.rows) {
        let mut options = Options::default();
        if let Kind::Choice(_, set) | Kind::Text(set) | Kind::Texts(set) | Kind::Meaning(set) = row.kind
            && set(&mut options, text).is_ok()
        {
            let _ = options.rules.check();
            let _ = options.wire(&mut Grid::new(3, 3).expect("it is small"));
            let volume = read(b"voxel 3 3 3", &ReadOptions::new()).expect("a sound volume");
            let _ = options.wire(&mut volume.into_grid());
        }
    }
    let _ = (text.parse::<Action>(), text.parse::<Coordinates>(), text.parse::<SlopeCost>());
    check(text.parse::<Legend>());
    check(text.parse::<Problem>());
    in_keywords(text, FrontEnd::Npm);

    // Pickles, links and saved grids keep these as text.
    if let Some(meaning) = check(text.parse::<Meaning>()) {
        assert_eq!(meaning.to_string().parse(), Ok(meaning));
    }
    if let Ok(pattern) = text.parse::<Pattern>() {
        assert_eq!(pattern.to_string().parse().ok(), Some(pattern));
    }

    let plain = Georeference::from_transform([1.0, 0.0, 0.0, 0.0, -1.0, 0.0]).expect("a sound transform");
    let utm = plain.clone().with_crs("EPSG:32633").expect("a sound code");
    for world in [plain.clone().with_crs(text), plain.clone().restore(text)].into_iter().filter_map(check) {
        check(utm.check_lines_up(&world, [1, 1]));
        assert_eq!(plain.clone().restore(&world.store()).map(|again| again.store()), Ok(world.store()));
    }
});
