//! The replay checker takes every legal path and no other.

use wallbreak::{Action, Cell, Diagonal, Direction, Replay, Violation};

use crate::oracle::naive::World;
use crate::oracle::random::{self, for_seeds, pick};
use crate::oracle::{Case, Map, Mix, Question};

fn replay(case: &Case, path: &[Cell]) -> Result<Replay, Violation> {
    case.map.grid().replay(&case.mix.rules(), &case.question.query(), path)
}

fn cells(pairs: &[(usize, usize)]) -> Vec<Cell> {
    pairs.iter().map(|&(row, col)| Cell::new(row, col)).collect()
}

#[test]
fn it_agrees_with_the_naive_rules_on_random_walks() {
    for_seeds(4000, |rng| {
        let mut case = random::case(rng);
        case.question.closest = true;
        let world = World::new(&case);
        let mut state = world.start(pick(rng, &case.question.starts));
        let mut path = vec![state.cell];
        for _ in 0..rng.u8(..8) {
            let choices: Vec<_> = world.successors(state).collect();
            state = if choices.is_empty() { break } else { pick(rng, &choices).0 };
            path.push(state.cell);
        }
        path.push(if rng.u8(..5) == 0 { state.cell } else { state.cell.step(pick(rng, &Direction::ALL)) });
        match (replay(&case, &path), world.walk(&path)) {
            (Ok(ours), Ok(walk)) if (ours.cost - walk.cost).abs() <= 1e-9 * walk.cost => {
                assert_eq!((ours.breaks, ours.steps.len()), (walk.breaks, path.len() - 1));
            }
            (Err(_), Err(_)) => {}
            verdicts => panic!("{verdicts:?}\n{path:?}\n{case:?}"),
        }
    });
}

#[test]
fn it_names_the_first_illegal_step_and_why() {
    let plain = Mix::default;
    let strict = Mix { diagonal: Diagonal::Strict, ..plain() };
    let by_day = Mix { break_when: Some("10".into()), ..plain() };
    let paths: [(_, _, &[_], _); 11] = [
        ("...", plain(), &[(0, 2)], "not neighbours"),
        ("...", plain(), &[(1, 0)], "leaves the map"),
        ("...", plain(), &[(0, 1), (0, 1)], "waiting"),
        ("../..", plain(), &[(1, 1)], "diagonal"),
        (".#/..", strict, &[(1, 1)], "corner"),
        (".#.", plain(), &[(0, 1)], "a wall"),
        (".*.", by_day.clone(), &[(0, 1)], "solid"),
        ("..#", by_day, &[(0, 1), (0, 2)], "cannot be broken at that tick"),
        (".#H", Mix { breaks: Some(2), ..plain() }, &[(0, 1), (0, 2)], "breaks to 3"),
        (".d.", plain(), &[(0, 1), (0, 1)], "shut"),
        ("..#", Mix { radius: Some(1.0), ..plain() }, &[(0, 1)], "radius"),
    ];
    for (map, mix, steps, reason) in paths {
        let verdict = replay(&Case::across(Map::parse(map), mix), &cells(&[&[(0, 0)], steps].concat()));
        let is_named = |step, why: &str| step == steps.len() && why.contains(reason);
        let named = matches!(&verdict, Err(Violation::IllegalStep { step, why, .. }) if is_named(*step, why));
        assert!(named, "{map}: {verdict:?}");
    }
}

#[test]
fn it_holds_a_path_to_its_question() {
    let mut case = Case::across(Map::parse("..."), Mix::default());
    let path = cells(&[(0, 0), (0, 1), (0, 2)]);
    assert_eq!(replay(&case, &[]), Err(Violation::Empty));
    assert_eq!(replay(&case, &path[1..]), Err(Violation::WrongStart { cell: path[1] }));
    assert_eq!(replay(&case, &path[..2]), Err(Violation::WrongEnd { cell: path[1] }));
    case.question.max_cost = Some(1.0);
    assert_eq!(replay(&case, &path), Err(Violation::TooDear { cost: 2.0, limit: 1.0 }));
    case.question.blocked.push(path[1]);
    assert!(matches!(replay(&case, &path), Err(Violation::IllegalStep { step: 1, .. })));
}

#[test]
fn it_says_what_each_step_does() {
    let mix = Mix { ride_walls: true, break_when: Some("10".into()), ..Mix::default() };
    let case = Case::across(Map::parse("**../..#."), mix);
    let question = Question::new(Cell::new(1, 0), Cell::new(1, 3));
    let path = cells(&[(1, 0), (1, 1), (1, 1), (1, 2), (1, 3)]);
    let steps = replay(&Case { question, ..case }, &path).unwrap().steps;
    let actions: Vec<_> = steps.iter().map(|step| (step.action, step.cost)).collect();
    assert_eq!(
        actions,
        [(Action::Ride, 0.0), (Action::Wait, 1.0), (Action::Break, 2.0), (Action::Move, 3.0)]
    );
}
