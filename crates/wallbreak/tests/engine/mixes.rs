//! Random maps under random mixes of rules.

use crate::oracle::random::{self, Palette, for_seeds};
use crate::oracle::{Case, Mix, Question, Tile, check};

#[test]
fn routes_are_optimal_and_legal() {
    for_seeds(1500, |rng| drop(check::route(&random::case(rng))));
}

#[test]
fn fields_are_optimal_and_lead_to_their_sources() {
    for_seeds(750, |rng| {
        let mut case = random::case(rng);
        case.mix.tradeoff = false;
        check::field(&case);
    });
}

#[test]
fn a_start_that_is_a_goal_is_a_path_of_one_cell() {
    for_seeds(200, |rng| {
        let case = random::case(rng);
        let start = case.question.starts[0];
        let route = check::route(&Case { question: Question::new(start, start), ..case });
        assert_eq!((route.cost(), route.path()), (0.0, &[start][..]));
    });
}

/// Long routes on maps full of walls, where the general search changes its estimate again and again.
#[test]
fn budgets_and_tradeoffs_are_optimal_on_larger_maps() {
    for_seeds(120, |rng| {
        let palette = Palette { walls: 0.45, solids: 0.03, gates: 0.0, ..Palette::random(rng) };
        let (mut map, mut mix) = (palette.map(rng, (12, 40)), random::mix(rng));
        map.tiles[0] = Tile::Floor(1.0);
        (mix.radius, mix.break_when, mix.tradeoff) = (None, None, rng.bool());
        mix.breaks = (!mix.tradeoff || rng.bool()).then(|| rng.u64(1..20));
        check::route(&Case::across(map, mix));
    });
}

/// Dear waits among gates of long periods, where the general search stops to work out what it can reach.
#[test]
fn routes_and_fields_are_optimal_among_gates_that_seldom_open() {
    for_seeds(300, |rng| {
        let mut case = random::case_of_size(rng, (3, 5));
        for _ in 0..rng.u8(2..6) {
            let pattern = (0..rng.u8(4..7)).map(|_| if rng.u8(..3) == 0 { '1' } else { '0' }).collect();
            case.map.set(random::cell(rng, &case.map), Tile::Gate(pattern));
        }
        case.mix.wait_cost = Some(9.0);
        check::route(&case);
        case.mix.tradeoff = false;
        check::field(&case);
    });
}

#[test]
fn routes_among_many_gates_are_optimal() {
    for_seeds(600, |rng| {
        let costs: [&[f64]; 4] = [&[1.0], &[0.0, 1.0, 2.0], &[1.0, 4.0, 9.0], &[1.0, 256.0]];
        let (costs, gates) = (random::pick(rng, &costs), random::pick(rng, &[0.1, 0.5]));
        let (palette, size) = (Palette { costs, gates, ..Palette::random(rng) }, random::size(rng));
        let (map, wait_cost) = (palette.map(rng, size), random::pick(rng, &[0.0, 1.0, 1.0, 3.0, 20.0]));
        let mix = Mix { wait_cost: Some(wait_cost), ..Mix::default() };
        if let Some(question) = random::question(rng, &map, &mix) {
            check::route(&Case { map, mix, question });
        }
    });
}
