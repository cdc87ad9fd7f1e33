//! Batches, cost matrices and prepared regions.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use wallbreak::{Batch, Cell, Diagonal, Error, Grid, Limits, Prepare, Query, Rules, Solver, Status, Terrain};

use crate::oracle::random::{self, for_seeds, pick};

fn all_pairs(points: &[Cell]) -> Vec<(Cell, Cell)> {
    points.iter().flat_map(|&start| points.iter().map(move |&goal| (start, goal))).collect()
}

/// A scattered map, and points on its floor.
fn scatter(side: usize, points: usize) -> (Grid, Vec<Cell>) {
    let rng = &mut Rng::with_seed(1);
    let mut grid =
        Grid::from_fn(side, side, |_| if rng.u8(..8) == 0 { Terrain::WALL } else { Terrain::FLOOR }).unwrap();
    let points: Vec<_> = (0..points).map(|_| Cell::new(rng.usize(..side), rng.usize(..side))).collect();
    points.iter().for_each(|&point| grid.set(point, Terrain::FLOOR).unwrap());
    (grid, points)
}

#[test]
fn batches_and_matrices_give_the_costs_of_single_routes() {
    let mut solver = Solver::new().general_only();
    for_seeds(150, |rng| {
        let size = (rng.usize(1..8), rng.usize(1..8));
        let case = random::case_of_size(rng, size);
        let (rules, max_cost) = (case.mix.rules(), pick(rng, &[f64::INFINITY, 6.0]));
        let points: Vec<_> = (0..pick(rng, &[0, 1, 2, 4, 9])).map(|_| random::cell(rng, &case.map)).collect();
        let (grid, pairs) = (case.map.grid(), all_pairs(&points));
        let single = |&(start, goal): &(Cell, Cell)| match solver.route(
            &grid,
            &rules,
            &Query::new(start, goal).max_cost(max_cost),
        ) {
            Err(Error::NotFloor { .. }) => f64::INFINITY,
            route => route.unwrap().cost(),
        };
        let expected: Vec<_> = pairs.iter().map(single).collect();
        let prepare = pick(rng, &[Prepare::Auto, Prepare::Always, Prepare::Never]);
        let batch = Batch::new(&grid, &rules).prepare(prepare).threads(rng.usize(..3)).max_cost(max_cost);
        let routes = batch.routes(&pairs).unwrap();
        for (route, &(start, goal)) in routes.iter().zip(&pairs).filter(|(route, _)| route.cost().is_finite())
        {
            let cost = grid.replay(&rules, &Query::new(start, goal), route.path()).unwrap().cost;
            assert!((cost - route.cost()).abs() <= 1e-9 * cost);
        }
        let costs = [batch.costs(&pairs).unwrap(), batch.matrix(&points, &points).unwrap()];
        assert!(costs.iter().all(|costs| costs.status() == Status::Found));
        for costs in costs
            .map(|costs| costs.into_vec())
            .into_iter()
            .chain([routes.iter().map(|route| route.cost()).collect()])
        {
            assert_eq!(costs.len(), expected.len());
            for (&cost, &expected) in costs.iter().zip(&expected) {
                assert!(
                    cost == expected || (cost / expected - 1.0).abs() < 1e-9,
                    "{cost} {expected} {case:?}"
                );
            }
        }
    });
}

#[test]
fn neither_threads_nor_preparing_change_a_bit() {
    let rules = Rules::new().diagonal(Diagonal::Strict);
    let run = |threads, prepare| {
        let ((grid, points), reports) = (scatter(80, 30), Mutex::new(Vec::new()));
        let batch = Batch::new(&grid, &rules).threads(threads).prepare(prepare);
        let costs = batch.on_progress(|done| reports.lock().unwrap().push(done)).costs(&all_pairs(&points));
        let reports = reports.into_inner().unwrap();
        assert!(reports.is_sorted() && reports.last() == Some(&900), "{reports:?}");
        costs.unwrap()
    };
    let first = run(1, Prepare::Never);
    for (threads, prepare) in
        [(3, Prepare::Never), (2, Prepare::Always), (0, Prepare::Auto), (usize::MAX, Prepare::Never)]
    {
        assert_eq!(run(threads, prepare), first);
    }
}

#[test]
fn auto_prepares_for_a_large_batch_only_and_changes_no_later_path() {
    let ((grid, points), rules) =
        (scatter(100, 50), Rules::new().diagonal(Diagonal::Strict).diagonal_cost(1.5));
    let routes = || -> Vec<_> {
        points.windows(2).map(|ends| grid.route(ends[0], ends[1], &rules).unwrap()).collect()
    };
    let (before, query) = (routes(), Query::new(points[0], points[1]).cost_only(true));
    let search_for_cost = || Solver::new().route(&grid, &rules, &query).unwrap().search();
    Batch::new(&grid, &rules).routes(&all_pairs(&points)).unwrap();
    assert_eq!(search_for_cost(), "jump point search", "paths would not use a graph");
    for (count, search) in [(64, "jump point search"), (2500, "jump point graph")] {
        Batch::new(&grid, &rules).costs(&all_pairs(&points)[..count]).unwrap();
        assert_eq!(search_for_cost(), search);
        assert_eq!(routes(), before);
    }
    grid.prepare(&rules).unwrap();
    assert_eq!(routes()[0].search(), "jump point graph");
}

#[test]
fn a_prepared_grid_knows_what_is_walled_off_until_it_is_opened() {
    let mut grid = Grid::from_text(".2*..\n.#*3.\n..*..").unwrap();
    let query = Query::new(Cell::new(0, 0), Cell::new(0, 4));
    let all = [Rules::new(), Rules::new().breaks(3).turn_cost(1.0), Rules::new().diagonal(Diagonal::Squeeze)];
    for rules in &all {
        grid.prepare(rules).unwrap();
        let route = Solver::new().limits(Limits::new().max_work(0)).route(&grid, rules, &query).unwrap();
        assert_eq!(route.status(), Status::Unreachable);
    }
    grid.set(Cell::new(2, 2), Terrain::FLOOR).unwrap();
    for rules in &all {
        assert_eq!(Solver::new().route(&grid, rules, &query).unwrap().status(), Status::Found);
    }
}

#[test]
fn a_stopped_search_has_no_cost() {
    let ((grid, points), rules) = (scatter(60, 12), Rules::new().turn_cost(1.0));
    let (pairs, batch) = (all_pairs(&points), || Batch::new(&grid, &rules).threads(2));
    let (whole, asked) = (batch().costs(&pairs).unwrap(), Arc::new(AtomicUsize::new(0)));
    let cancelled = Limits::new().cancel_when(move || asked.fetch_add(1, Ordering::Relaxed) > 8);
    for (limits, status) in [(Limits::new().max_work(300), Status::OutOfWork), (cancelled, Status::Cancelled)]
    {
        let part = batch().limits(limits).costs(&pairs).unwrap();
        let answered = || part.as_slice().iter().zip(whole.as_slice()).filter(|(cost, _)| !cost.is_nan());
        assert_eq!(part.status(), status);
        assert!(
            (1..pairs.len()).contains(&answered().count()) && answered().all(|(cost, right)| cost == right)
        );
    }
}

#[test]
fn bad_input_is_named() {
    let (grid, rules, on, off) = (Grid::new(2, 2).unwrap(), Rules::new(), Cell::new(0, 0), Cell::new(0, 2));
    let batch = Batch::new(&grid, &rules);
    assert!(matches!(batch.costs(&[(on, on), (on, off)]), Err(Error::OffMap { role: "goal", .. })));
    assert!(matches!(batch.matrix(&[on], &[on, off]), Err(Error::OffMap { role: "point", .. })));
    assert!(matches!(batch.max_cost(-1.0).costs(&[]), Err(Error::BadOption { option: "max_cost", .. })));
    assert!(matches!("often".parse::<Prepare>(), Err(Error::BadOption { option: "prepare", .. })));
    assert!(grid.prepare(&Rules::new().radius(1.0).breaks(1)).is_err());
}
