//! Limits on work and memory, and cancelling.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use wallbreak::{Cell, Error, FieldQuery, Grid, Limits, Rules, Solver, Status};

use crate::oracle::check;
use crate::oracle::random::{self, for_seeds};

#[test]
fn a_limit_gives_the_whole_answer_or_none_and_the_same_on_every_instruction_set() {
    let mut stopped = 0;
    for_seeds(600, |rng| {
        let case = random::case(rng);
        let (grid, limits) = (case.map.grid(), Limits::new().max_work(1 << rng.u32(..9)));
        let route = case.route(&mut Solver::new(), &grid).unwrap();
        let field = case.field(&mut Solver::new(), &grid).unwrap();
        let statuses = check::solvers().into_iter().map(|solver| {
            let solver = &mut solver.limits(limits.clone());
            let limited = (case.route(solver, &grid).unwrap(), case.field(solver, &grid).unwrap());
            match limited.0.status() {
                Status::OutOfWork => assert!(limited.0.path().is_empty() && limited.0.cost().is_infinite()),
                _ => assert_eq!(limited.0, route),
            }
            match limited.1.status() {
                Status::OutOfWork => assert!(limited.1.to_vec().iter().all(|cost| cost.is_infinite())),
                _ => assert_eq!(limited.1.to_vec(), field.to_vec()),
            }
            [limited.0.status(), limited.1.status()]
        });
        let statuses: Vec<_> = statuses.collect();
        assert!(statuses.iter().all(|pair| *pair == statuses[0]), "{statuses:?}\n{case:?}");
        stopped += usize::from(statuses[0].contains(&Status::OutOfWork));
    });
    assert!(stopped > 0);
}

#[test]
fn a_memory_limit_gives_the_whole_answer_or_an_error() {
    let mut refused = 0;
    for_seeds(600, |rng| {
        let (case, limit) = (random::case(rng), 1 << rng.u32(..18));
        let (grid, solver) = (case.map.grid(), &mut Solver::new().limits(Limits::new().max_memory(limit)));
        let route = case.route(solver, &grid);
        let is_refused = route == Err(Error::MemoryLimit { limit });
        assert!(is_refused || route == case.route(&mut Solver::new(), &grid), "{route:?}\n{case:?}");
        refused += usize::from(is_refused);
    });
    assert!(refused > 0);
}

#[test]
fn a_search_that_is_cancelled_beforehand_gives_no_answer() {
    for_seeds(300, |rng| {
        let mut case = random::case(rng);
        case.question.goals = vec![case.question.starts[0]];
        let (grid, solver) = (case.map.grid(), &mut Solver::new().limits(Limits::new().cancel_when(|| true)));
        assert_eq!(case.route(solver, &grid).unwrap().status(), Status::Cancelled, "{case:?}");
        assert_eq!(case.field(solver, &grid).unwrap().status(), Status::Cancelled, "{case:?}");
    });
}

#[test]
fn a_long_search_keeps_asking_whether_it_is_cancelled() {
    let asked = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&asked);
    let limits = Limits::new().cancel_when(move || counter.fetch_add(1, Ordering::Relaxed) == 1);
    let (grid, query) = (Grid::new(700, 700).unwrap(), FieldQuery::new([Cell::new(0, 0)]));
    let field = Solver::new().limits(limits).field(&grid, &Rules::new().turn_cost(1.0), &query).unwrap();
    assert_eq!((field.status(), asked.load(Ordering::Relaxed)), (Status::Cancelled, 2));
    assert_eq!(field.route(Cell::new(1, 1)).unwrap().status(), Status::Cancelled);
}
