//! What the engine stores under its `serde` feature, as one JSON value. What is accepted must be usable.
#![no_main]

use serde_json::{from_slice, to_vec};
use wallbreak::{Cell, Corridor, Costs, Field, Grid, Limits, Query, Route, Rules, Solver, Tree, Volume};
use wallbreak_formats::{Picture, Screen};
use wallbreak_fuzz::cells;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (small, screen) = (Grid::from_text(".#.\n...").expect("a sound map"), Screen::new(80, 24));
    let query = Query::new(Cell::new(0, 0), Cell::new(0, 2));
    let _ = (from_slice::<Volume>(bytes), from_slice::<Costs>(bytes));
    if let Ok(grid) = from_slice::<Grid>(bytes) {
        let again: Grid = from_slice(&to_vec(&grid).expect("it is small")).expect("a saved grid can be read");
        assert!(again == grid);
    }
    if let Ok(rules) = from_slice::<Rules>(bytes) {
        let limits = Limits::new().max_work(1 << 12).max_memory(1 << 26);
        let _ = Solver::new().limits(limits).route(&small, &rules, &query);
    }
    if let Ok(route) = from_slice::<Route>(bytes) {
        let _ = small.replay(&Rules::new(), &query, route.path());
    }
    if let Ok(tree) = from_slice::<Tree>(bytes) {
        Picture::new(&small).tree(&tree).to_text(screen);
    }
    if let Ok(field) = from_slice::<Field>(bytes) {
        let _ = (field.directions(), field.allocation());
        cells(field.grid()).for_each(|cell| drop(field.route(cell)));
        Picture::of_field(&field).to_text(screen);
    }
    if let Ok(corridor) = from_slice::<Corridor>(bytes) {
        Picture::of_corridor(&corridor).to_text(screen);
    }
});
