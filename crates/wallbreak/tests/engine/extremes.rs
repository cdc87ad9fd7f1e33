//! No input panics, and no sum is wrapped, saturated or rounded.

use fastrand::Rng;
use wallbreak::{Cell, Diagonal, Error, Grid, Limits, Pattern, Query, Rules, Solver, Status, Terrain};

use crate::oracle::random::{self, for_seeds, pick};
use crate::oracle::{Case, Map, Mix, Tile, check};

const TWO_TO_53: f64 = (1u64 << 53) as f64;
const VALID: [f64; 10] = [0.0, -0.0, 5e-324, 1e-300, 1e-100, 1e15, TWO_TO_53, 1e100, 1e300, f64::MAX];
const INVALID: [f64; 4] = [-1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

/// Gives one option or cell an extreme value.
fn strain(rng: &mut Rng, Case { map, mix, question }: &mut Case) {
    let number = if rng.u8(..8) == 0 { pick(rng, &INVALID) } else { pick(rng, &VALID) };
    let (cost, cell) = (pick(rng, &VALID), random::cell(rng, map));
    let far = pick(rng, &[Cell::new(usize::MAX, 0), Cell::new(0, usize::MAX), Cell::new(map.rows, map.cols)]);
    match rng.u8(..19) {
        0 => (mix.diagonal, mix.diagonal_cost) = (Diagonal::Cut, Some(number)),
        1 => mix.cell_size = Some((number, pick(rng, &[1.0, cost]))),
        2 => mix.turn_cost = number,
        3 => mix.radius = Some(number),
        4 => mix.avoid_walls = Some((number, cost)),
        5 => mix.avoid_walls = Some((2.0, number)),
        6 => mix.breaks = Some(pick(rng, &[255, 256, 65_536, u32::MAX.into(), u64::MAX - 1, u64::MAX])),
        7 => mix.break_cost = Some(number),
        8 => mix.wait_cost = Some(number),
        9 => question.within = number,
        10 => question.max_cost = Some(number),
        11 => question.tick = u64::MAX - rng.u64(..3),
        12 => [&mut question.starts, &mut question.goals, &mut question.blocked][rng.usize(..3)].push(far),
        13 => [&mut question.starts, &mut question.goals][rng.usize(..2)].clear(),
        14 => map.set(cell, Tile::Floor(cost)),
        15 => map.set(cell, Tile::Wall(cost, pick(rng, &[1, 255, 256, u32::MAX]))),
        16 => map.set(cell, Tile::Gate(format!("{}1", "0".repeat(rng.usize(..3000))))),
        17 => mix.break_when = Some(format!("1{}", "0".repeat(rng.usize(..3000)))),
        _ => map.tiles.iter_mut().filter(|tile| tile.is_floor()).for_each(|tile| *tile = Tile::Floor(cost)),
    }
}

#[test]
fn extreme_values_give_an_error_or_a_route_that_replays() {
    for_seeds(1000, |rng| {
        let mut case = random::case(rng);
        (0..rng.u8(1..4)).for_each(|_| strain(rng, &mut case));
        let (grid, rules, query) = (case.map.grid(), case.mix.rules(), case.question.query());
        let limits = Limits::new().max_work(20_000).max_memory(1 << 26);
        let solver = &mut Solver::new().limits(limits.clone());
        let same = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-9 * a.min(b) + 1e-300;
        let route = case.route(solver, &grid);
        if let Some(route) = route.as_ref().ok().filter(|route| !route.path().is_empty()) {
            let replay = grid.replay(&rules, &query, route.path());
            let agrees = replay.as_ref().is_ok_and(|replay| same(replay.cost, route.cost()));
            assert!(agrees, "{route:?}\n{replay:?}\n{case:?}");
        }
        match (&route, &case.route(&mut Solver::new().general_only().limits(limits), &grid)) {
            (Ok(a), Ok(b)) if a.status() == Status::OutOfWork || b.status() == Status::OutOfWork => {}
            (Ok(a), Ok(b)) => assert!(same(a.cost(), b.cost()), "{a:?}\n{b:?}\n{case:?}"),
            _ => {}
        }
        assert!(solver.explain(&grid, &rules, &query).is_err() || route.is_ok() || case.question.closest);
        if let Ok(field) = case.field(solver, &grid) {
            assert!(field.to_vec().iter().all(|&cost| cost >= 0.0), "{case:?}");
            assert!(field.route(Cell::new(usize::MAX, usize::MAX)).is_err());
            assert!(field.directions().is_err() || case.question.toward);
        }
    });
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let (grid, cell) = (Grid::new(2, 2).unwrap(), Cell::new(0, 0));
    for bad in INVALID {
        let (rules, query) = (Rules::new, || Query::new(cell, cell));
        let questions = [
            ("diagonal_cost", rules().diagonal_cost(bad), query()),
            ("cell_size", rules().cell_size(1.0, bad), query()),
            ("turn_cost", rules().turn_cost(bad), query()),
            ("radius", rules().radius(bad), query()),
            ("avoid_walls", rules().avoid_walls(bad, 1.0), query()),
            ("avoid_walls", rules().avoid_walls(1.0, bad), query()),
            ("break_cost", rules().break_cost(bad), query()),
            ("wait_cost", rules().wait_cost(bad), query()),
            ("within", rules(), query().within(bad)),
            ("max_cost", rules(), query().max_cost(-bad.abs())),
        ];
        for (name, rules, query) in questions {
            let answer = Solver::new().route(&grid, &rules, &query);
            assert!(matches!(answer, Err(Error::BadOption { option, .. }) if option == name), "{answer:?}");
        }
    }
}

#[test]
fn senseless_pairs_are_refused_by_name() {
    let pairs = [
        (Rules::new().cell_size(1.0, 1.0).diagonal_cost(1.0), ("cell_size", "diagonal_cost")),
        (Rules::new().avoid_walls(1.0, 1.0).ride_walls(true), ("avoid_walls", "ride_walls")),
        (Rules::new().radius(1.0).breaks(1), ("radius", "breaks")),
        (Rules::new().radius(1.0).tradeoff(true), ("radius", "tradeoff")),
    ];
    for (rules, names) in pairs {
        let answer = Grid::new(1, 1).unwrap().route(Cell::new(0, 0), Cell::new(0, 0), &rules);
        assert!(matches!(answer, Err(Error::Conflict { first, second, .. }) if (first, second) == names));
    }
}

fn corridor(costs: &[f64], mix: Mix) -> Case {
    Case::across(Map::from_fn(1, costs.len(), |cell| Tile::Floor(costs[cell.col])), mix)
}

#[test]
fn whole_sums_are_exact_below_2_to_the_53_and_an_error_from_there() {
    for mix in [Mix::default(), Mix { turn_cost: 1.0, ..Mix::default() }] {
        for bits in [8, 16, 24, 31, 32, 53] {
            let limit = (1u64 << bits) as f64;
            let case = corridor(&[1.0, limit / 2.0, limit / 2.0 - 2.0, 1.0], mix.clone());
            assert_eq!(check::route(&case).cost(), limit - 1.0);
            check::field(&case);
        }
        let case = corridor(&[1.0, TWO_TO_53 - 1.0, 1.0], mix);
        let (solver, grid) = (&mut Solver::new(), case.map.grid());
        assert!(matches!(case.route(solver, &grid), Err(Error::CostTooLarge { .. })));
        assert!(matches!(case.field(solver, &grid), Err(Error::CostTooLarge { .. })));
    }
}

#[test]
fn a_sum_that_overflows_is_an_error_and_not_a_missing_route() {
    let case = corridor(&[0.5, f64::MAX, f64::MAX, 1.0], Mix::default());
    assert!(matches!(case.route(&mut Solver::new(), &case.map.grid()), Err(Error::CostTooLarge { .. })));
}

#[test]
fn breaks_are_counted_past_32_bits() {
    let tile =
        |cell: Cell| if cell.col.is_multiple_of(4) { Tile::Floor(1.0) } else { Tile::Wall(1.0, u32::MAX) };
    let needed = 3 * u64::from(u32::MAX);
    for (most, status) in [(needed, Status::Found), (needed - 1, Status::Unreachable)] {
        let case = Case::across(Map::from_fn(1, 5, tile), Mix { breaks: Some(most), ..Mix::default() });
        assert_eq!(check::route(&case).status(), status);
    }
}

fn last_tick_of(period: usize) -> Pattern {
    format!("{}1", "0".repeat(period - 1)).parse().unwrap()
}

#[test]
fn the_longest_pattern_is_waited_out() {
    let mut grid = Grid::new(1, 3).unwrap();
    grid.set(Cell::new(0, 1), Terrain::Gate(last_tick_of(1 << 20))).unwrap();
    let route = grid.route(Cell::new(0, 0), Cell::new(0, 2), &Rules::new()).unwrap();
    assert_eq!((route.cost(), route.path().len()), ((1 << 20) as f64 + 1.0, (1 << 20) + 2));
}

#[test]
fn patterns_that_hardly_ever_repeat_together_are_answered_or_refused() {
    let periods = [10_007, 10_009, 10_037, 10_039, 10_061];
    let ask = |gates: usize| {
        let terrain = |cell: Cell| match cell.col % 2 {
            0 => Terrain::FLOOR,
            _ => Terrain::Gate(last_tick_of(periods[cell.col / 2])),
        };
        let grid = Grid::from_fn(1, 2 * gates + 1, terrain).unwrap();
        grid.route(Cell::new(0, 0), Cell::new(0, 2 * gates), &Rules::new()).map(|route| route.cost())
    };
    assert_eq!(ask(4), Ok(10_040.0));
    assert_eq!(ask(5), Err(Error::PeriodTooLong));
}

#[test]
fn impossible_grids_are_errors() {
    assert_eq!(Grid::new(0, 5), Err(Error::EmptyMap));
    assert_eq!(Grid::from_text("\n"), Err(Error::EmptyMap));
    assert!(matches!(Grid::new(usize::MAX, usize::MAX), Err(Error::MapTooLarge { .. })));
    assert!(matches!(Grid::from_costs(2, 2, &[1.0; 3]), Err(Error::WrongLength { .. })));
    assert!(matches!(Grid::from_text("...\n.."), Err(Error::WrongLength { .. })));
    assert!(matches!(Grid::from_text(".é"), Err(Error::UnknownSymbol { symbol: 'é', .. })));
    let mut grid = Grid::new(1, 1).unwrap();
    assert!(grid.set(Cell::new(0, 0), Terrain::Wall { cost: 1.0, hardness: 0 }).is_err());
    assert!(grid.set(Cell::new(1, 0), Terrain::WALL).is_err());
    assert_eq!(Ok(grid), Grid::new(1, 1));
}
