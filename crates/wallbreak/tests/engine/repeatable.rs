//! An answer depends on the map, the rules and the question: never on edits, earlier questions or the machine.

use std::fmt::Write;

use fastrand::Rng;
use wallbreak::{Grid, Limits, Solver, TreeQuery};

use crate::oracle::random::{self, Palette, for_seeds};
use crate::oracle::{Case, Mix, check};

/// All that a user can see of a case's route, field and tree, errors included.
fn answers(case: &Case, solver: &mut Solver, grid: &Grid) -> String {
    let mut text = format!("{:?}\n", case.route(solver, grid));
    match case.field(solver, grid) {
        Ok(field) => {
            let routes: Vec<_> = case.question.goals.iter().take(2).map(|&goal| field.route(goal)).collect();
            writeln!(text, "{:?} {:?} {routes:?}", field.to_vec(), field.directions()).unwrap();
            solver.recycle(field);
        }
        Err(error) => writeln!(text, "{error}").unwrap(),
    }
    let terminals = case.question.starts.iter().take(3).chain(case.question.goals.first()).copied();
    let tree = solver.connect(grid, &TreeQuery::new(terminals).outside(case.question.outside));
    text + &format!("{tree:?}")
}

fn fresh_answers(case: &Case) -> String {
    answers(case, &mut Solver::new(), &case.map.grid())
}

/// Changes a few cells, mostly within the palette. Some changes are undone, which leaves layers behind.
fn edit(rng: &mut Rng, palette: &Palette, case: &mut Case, grid: &mut Grid) {
    for _ in 0..rng.u8(1..4) {
        let (cell, stranger) = (random::cell(rng, &case.map), Palette::random(rng).tile(rng));
        match rng.u8(..6) {
            0 => grid.set(cell, stranger.terrain()).unwrap(),
            1 => case.map.set(cell, stranger),
            _ => case.map.set(cell, palette.tile(rng)),
        }
        grid.set(cell, case.map.at(cell).terrain()).unwrap();
    }
}

#[test]
fn an_edited_grid_answers_as_a_fresh_one() {
    for_seeds(300, |rng| {
        let (palette, size) = (Palette::random(rng), random::size(rng));
        let mixes = [
            random::mix(rng),
            Mix { radius: Some(random::pick(rng, &[1.0, 1.5, 2.0])), ..Mix::default() },
            Mix { avoid_walls: Some((2.5, 4.0)), ..Mix::default() },
            Mix { ride_walls: true, ..Mix::default() },
        ];
        let mut case = Case::across(palette.map(rng, size), Mix::default());
        let (mut grid, mut solver) = (case.map.grid(), Solver::new());
        for round in 0..10 {
            case.mix = mixes[if round % 2 == 0 { 0 } else { rng.usize(1..4) }].clone();
            if let Some(question) = random::question(rng, &case.map, &case.mix) {
                case.question = question;
                assert_eq!(answers(&case, &mut solver, &grid), fresh_answers(&case), "{case:?}");
            }
            edit(rng, &palette, &mut case, &mut grid);
            assert_eq!(grid, case.map.grid());
        }
    });
}

#[test]
fn clones_and_fields_keep_the_map_as_it_was() {
    for_seeds(300, |rng| {
        let (before, solver) = (random::case(rng), &mut Solver::new());
        let mut grid = before.map.grid();
        let (snapshot, field) = (grid.clone(), before.field(solver, &grid).unwrap());
        let (mut after, palette) = (before.clone(), Palette::random(rng));
        edit(rng, &palette, &mut after, &mut grid);
        assert_eq!(answers(&after, solver, &grid), fresh_answers(&after));
        assert_eq!(answers(&before, solver, &snapshot), fresh_answers(&before));
        let fresh = before.field(solver, &before.map.grid()).unwrap();
        let cell = random::cell(rng, &before.map);
        assert_eq!((field.to_vec(), field.route(cell)), (fresh.to_vec(), fresh.route(cell)));
    });
}

#[test]
fn a_reused_solver_answers_as_a_fresh_one_even_after_it_was_stopped() {
    for_seeds(8, |rng| {
        let mut solver = Solver::new();
        for _ in 0..150 {
            let case = random::case(rng);
            if rng.bool() {
                let limits = Limits::new().max_work(rng.u64(..60)).max_memory(1 << rng.u32(8..24));
                solver = solver.limits(limits);
                answers(&case, &mut solver, &case.map.grid());
                solver = solver.limits(Limits::new());
            }
            assert_eq!(answers(&case, &mut solver, &case.map.grid()), fresh_answers(&case), "{case:?}");
        }
    });
}

/// Writes a hash of many answers to the file that `WALLBREAK_FINGERPRINT` names, to compare machines by.
#[test]
fn every_instruction_set_has_the_same_fingerprint() {
    let rng = &mut Rng::with_seed(1);
    let mut cases: Vec<_> = (0..400).map(|_| random::case(rng)).collect();
    cases.extend((0..30).map(|_| random::case_of_size(rng, (35, 70))));
    let fingerprint = |mut solver: Solver| {
        let bytes = cases.iter().flat_map(|case| answers(case, &mut solver, &case.map.grid()).into_bytes());
        // FNV-1a, which unlike the standard hasher is the same everywhere.
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    };
    let prints: Vec<u64> = check::solvers().into_iter().map(fingerprint).collect();
    assert!(prints.iter().all(|&print| print == prints[0]), "{prints:x?}");
    println!("fingerprint {:016x}", prints[0]);
    if let Some(file) = std::env::var_os("WALLBREAK_FINGERPRINT") {
        std::fs::write(file, format!("{:016x}\n", prints[0])).unwrap();
    }
}
