//! Searches that pause.

use wallbreak::{Cell, Error, Grid, Limits, PendingRoute, Query, Route, Rules, Solver, Status, Terrain};

use crate::oracle::random::{self, for_seeds, pick};
use crate::oracle::{check, levels, volumes};

/// The route, and the slices that it took.
fn finish(mut pending: PendingRoute, slice: u64) -> Result<(Route, u64), Error> {
    for slices in 1.. {
        if let Some(route) = pending.resume(slice)? {
            return Ok((route.clone(), slices));
        }
    }
    unreachable!()
}

#[test]
fn a_search_gives_its_answer_however_it_is_sliced() {
    for_seeds(600, |rng| {
        let kinds = [random::case, levels::case, levels::case, volumes::case];
        let case = pick(rng, &kinds)(rng);
        let (grid, rules, query) = (case.map.grid(), case.mix.rules(), case.question.query());
        let sliced = |mut solver: Solver, slice| {
            finish(solver.begin_route(&grid, &rules, &query).unwrap(), slice).unwrap().0
        };
        let (route, slice) = (check::route_on(&grid, &case), pick(rng, &[7, 50, 1000]));
        assert_eq!(sliced(Solver::new(), slice), route);
        // This one has no thread.
        let stepped = sliced(Solver::new().general_only(), slice);
        assert_eq!(stepped, sliced(Solver::new().general_only(), 0));
        assert_eq!(stepped.status(), route.status());
        assert!(
            stepped.cost() == route.cost() || (stepped.cost() - route.cost()).abs() <= 1e-9 * route.cost()
        );
        if stepped.status() == Status::Found {
            let cost = grid.replay(&rules, &query, stepped.path()).unwrap().cost;
            assert!((cost - route.cost()).abs() <= 1e-9 * cost);
        }
    });
}

#[test]
fn a_slice_does_about_its_work_and_later_edits_change_nothing() {
    let query = Query::new(Cell::new(0, 0), Cell::new(199, 199));
    for solver in [Solver::new, || Solver::new().general_only()] {
        let cost = |cell: Cell| Terrain::Floor(((cell.row * 7 + cell.col * cell.col) % 9 + 1) as f64 / 3.0);
        let (mut grid, rules) = (Grid::from_fn(200, 200, cost).unwrap(), Rules::new());
        let route = solver().route(&grid, &rules, &query).unwrap();
        let [fine, coarse, dropped] = [(); 3].map(|()| solver().begin_route(&grid, &rules, &query).unwrap());
        let mut limited =
            solver().limits(Limits::new().max_work(100)).begin_route(&grid, &rules, &query).unwrap();
        grid.fill_rect(100..101, 0..200, &Terrain::WALL).unwrap();
        assert_eq!({ dropped }.resume(10), Ok(None));
        let ((found, many), (_, few)) = (finish(fine, 1000).unwrap(), finish(coarse, 4000).unwrap());
        assert!((found.cost() - route.cost()).abs() < 1e-9 && few > 1 && many > 2 * few, "{many} and {few}");
        assert_eq!(limited.resume(u64::MAX).unwrap().map(Route::status), Some(Status::OutOfWork));
    }
}

#[test]
fn a_bad_question_is_refused_at_the_start() {
    fn is_shareable<T: Send + Sync>(_: &T) {}
    let pending = Grid::from_text("#.").unwrap().begin_route(Cell::new(0, 0), Cell::new(0, 1), &Rules::new());
    is_shareable(&pending);
    assert!(matches!(pending, Err(Error::NotFloor { .. })));
}
