//! Fields and routes on the weighted grid, on maps large enough for tiles.

use fastrand::Rng;
use wallbreak::{
    Cell, Diagonal, Direction, Error, FieldQuery, Grid, Limits, Query, Rules, Solver, Status, StepCost,
    Terrain,
};

use crate::oracle::random::{self, Palette, for_seeds, pick};
use crate::oracle::{Case, Map, Mix, Question, Tile, check};

/// Either side of the edges of tiles (7 or 15 apart), blocks (32) and words (64).
fn size(rng: &mut Rng) -> (usize, usize) {
    let (a, b) = (pick(rng, &[15, 16, 16, 17, 22, 23]), pick(rng, &[16, 17, 30, 31, 32, 33, 46, 64, 65]));
    if rng.bool() { (a, b) } else { (b, a) }
}

/// At times blocks many more cells.
fn with_crowd(rng: &mut Rng, mut case: Case) -> Case {
    let crowd: Vec<_> = (0..pick(rng, &[0, 0, 0, 40])).map(|_| random::cell(rng, &case.map)).collect();
    let Question { starts, blocked, .. } = &mut case.question;
    blocked.extend(crowd.into_iter().filter(|cell| !starts.contains(cell)));
    case
}

fn weighted_case(rng: &mut Rng) -> Case {
    loop {
        let mut palette = Palette::plain(rng);
        if rng.u8(..5) == 0 {
            // Some of these vanish when added to the others.
            palette.costs = pick(rng, &[&[0.0, 1e-300, 1e-17, 1.0][..], &[1e-9, 0.5, 1e9], &[1.0, 9e5]]);
        }
        let (size, any) = (size(rng), random::mix(rng));
        let mix = Mix {
            diagonal: any.diagonal,
            diagonal_cost: any.diagonal_cost.or((any.cell_size.is_none() && rng.u8(..3) == 0).then_some(1.0)),
            cell_size: any.cell_size,
            mean: any.mean,
            break_cost: (rng.u8(..4) == 0).then(|| pick(rng, &[0.0, 0.5, 4.0])),
            ..Mix::default()
        };
        let map = palette.map(rng, size);
        if let Some(question) = random::question(rng, &map, &mix) {
            return with_crowd(rng, Case { map, mix, question });
        }
    }
}

#[test]
fn fields_equal_the_naive_ones() {
    for_seeds(50, |rng| assert_ne!(check::field(&weighted_case(rng)).search(), "general"));
}

#[test]
fn routes_equal_the_naive_ones() {
    for_seeds(200, |rng| assert_ne!(check::route(&weighted_case(rng)).search(), "general"));
}

#[test]
fn no_ride_enters_a_cell_that_the_radius_closes() {
    // The radius reaches along rows alone, so the cells above and below a solid still ride.
    let mut map = Map::from_fn(17, 17, |_| Tile::Floor(2.0));
    [(6, 7), (8, 8), (9, 9)].into_iter().for_each(|(row, col)| map.set(Cell::new(row, col), Tile::Solid));
    let mix = Mix { ride_walls: true, radius: Some(1.0), cell_size: Some((2.5, 0.5)), ..Mix::default() };
    assert_eq!(check::field(&Case::across(map, mix)).cost(Cell::new(8, 7)), f64::INFINITY);
}

/// Cheap diagonals and free rides, on maps with many corners, where the order of corridors is least like Dijkstra's.
#[test]
fn corridors_go_round_corners_and_back() {
    for_seeds(1500, |rng| {
        let palette = Palette { costs: &[0.1, 0.2, 0.7, 3.0], walls: 0.3, ..Palette::plain(rng) };
        let mut map = palette.map(rng, (5, 5));
        map.tiles[0] = Tile::Floor(1.0);
        let mix = Mix {
            diagonal: pick(rng, &[Diagonal::Cut, Diagonal::Squeeze]),
            diagonal_cost: pick(rng, &[None, Some(0.25), Some(3.0)]),
            ride_walls: rng.bool(),
            mean: rng.bool(),
            ..Mix::default()
        };
        let case = Case::across(map, mix);
        let ask = |name| {
            Solver::new().only(name).field(&case.map.grid(), &case.mix.rules(), &case.question.field_query())
        };
        let (found, expected) = (ask("corridors").unwrap(), ask("general").unwrap());
        assert!(found.status() != Status::Found || found.to_vec() == expected.to_vec(), "{case:?}");
    });
}

#[test]
fn a_long_strip_is_settled_in_tiles_unless_they_do_not_fit() {
    for (rows, cols) in [(5, 1000), (1000, 5)] {
        let palette = Palette {
            costs: &[1.0, 3.0, 9.0],
            walls: 0.0,
            solids: 0.02,
            ..Palette::plain(&mut Rng::with_seed(1))
        };
        let mut map = palette.map(&mut Rng::with_seed(2), (rows, cols));
        map.tiles[0] = Tile::Floor(1.0);
        let case = Case::across(map, Mix::default());
        check::route(&case);
        let (in_tiles, query) = (check::field(&case), FieldQuery::new([Cell::new(0, 0)]));
        assert!(in_tiles.search().contains("tile"));
        if cols == 5 {
            let mut solver = Solver::new().limits(Limits::new().max_memory(55_000));
            let by_cells = solver.field(&case.map.grid(), &Rules::new(), &query).unwrap();
            assert_eq!((by_cells.search(), by_cells.to_vec()), ("Dijkstra", in_tiles.to_vec()));
        }
    }
}

/// Four neighbours and small whole costs. The costliest do not always fit in 16 bits, even within a tile.
fn straight_case(rng: &mut Rng, turn_cost: f64) -> Case {
    let costs: [&[f64]; 6] =
        [&[1.0], &[0.0, 0.0, 1.0], &[1.0, 2.0, 5.0, 9.0], &[1.0, 255.0], &[0.0, 400.0], &[900.0, 990.0]];
    loop {
        let (palette, size) = (Palette { costs: pick(rng, &costs), ..Palette::plain(rng) }, size(rng));
        let mix = Mix {
            turn_cost,
            cell_size: (rng.u8(..6) == 0).then_some((2.0, 2.0)),
            break_cost: (rng.u8(..4) == 0).then(|| pick(rng, &[0.0, 4.0])),
            ..Mix::default()
        };
        let map = palette.map(rng, size);
        if let Some(question) = random::question(rng, &map, &mix) {
            return with_crowd(rng, Case { map, mix, question });
        }
    }
}

#[test]
fn small_whole_costs_equal_the_naive_ones() {
    for_seeds(45, |rng| {
        let case = straight_case(rng, 0.0);
        check::field(&case);
        check::route(&case);
    });
}

#[test]
fn routes_under_a_turn_cost_equal_the_naive_ones() {
    let mut turning = 0;
    for_seeds(300, |rng| {
        let turn_cost = pick(rng, &[1.0, 2.0, 3.0, 20.0, 1000.0]);
        let mut case = straight_case(rng, turn_cost);
        case.question.heading = rng.bool().then(|| pick(rng, &Direction::ALL));
        turning += usize::from(check::route(&case).search() == "turning tile sweeps");
    });
    assert!(turning >= random::quota(150), "only {turning} routes were swept");
}

#[test]
fn fields_of_mazes_equal_the_naive_ones() {
    for_seeds(60, |rng| {
        let Case { mix, .. } = weighted_case(rng);
        let (palette, size) = (Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) }, size(rng));
        let map = random::maze(rng, size, &palette);
        let question = random::question(rng, &map, &mix).unwrap();
        check::field(&with_crowd(rng, Case { map, mix, question }));
    });
}

#[test]
fn fields_of_mazes_under_turn_costs_equal_the_naive_ones() {
    let mut followed = 0;
    for_seeds(150, |rng| {
        let Mix { cell_size, mean, ride_walls, .. } = random::mix(rng);
        let turn_cost = pick(rng, &[0.5, 1.0, 3.0, 40.0, 1e9]);
        let mix = Mix { turn_cost, cell_size, mean, ride_walls, ..Mix::default() };
        let (palette, size) = (Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) }, size(rng));
        let map = random::maze(rng, size, &palette);
        let question = random::question(rng, &map, &mix).unwrap();
        followed += usize::from(check::field(&Case { map, mix, question }).search() == "turning corridors");
    });
    assert!(followed >= random::quota(20), "only {followed} fields ran down corridors");
}

#[test]
fn routes_in_mazes_equal_the_naive_ones_through_edits() {
    let mut filled = 0;
    for_seeds(100, |rng| {
        let Case { mix, .. } = weighted_case(rng);
        let (palette, size) = (Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) }, size(rng));
        let mut map = random::maze(rng, size, &palette);
        let mut grid = map.grid();
        for _ in 0..4 {
            let Some(question) = random::question(rng, &map, &mix) else { return };
            let case = Case { map: map.clone(), mix: mix.clone(), question };
            check::route_on(&grid, &case);
            let routes = check::direct_routes(&grid, &case, false);
            filled += routes.iter().filter(|route| route.search() == "dead-end filling").count();
            let cell = random::cell(rng, &map);
            map.set(cell, if rng.u8(..4) == 0 { Tile::Solid } else { palette.tile(rng) });
            grid.set(cell, map.grid().get(cell).unwrap()).unwrap();
        }
    });
    assert!(filled >= random::quota(40), "dead-end filling gave only {filled} routes");
}

#[test]
fn a_maze_with_corners_to_cut_takes_work_in_proportion_to_its_size() {
    for_seeds(8, |rng| {
        let palette =
            Palette { costs: &[0.01, 0.3, 7.0, 100.0], walls: 0.0, solids: 0.0, ..Palette::plain(rng) };
        let mut map = random::maze(rng, (99, 99), &palette);
        map.cells()
            .filter(|cell| cell.row % 2 == 1 && cell.col % 2 == 1)
            .for_each(|post| map.set(post, Tile::Solid));
        let mix = Mix { diagonal: Diagonal::Squeeze, mean: rng.bool(), ..Mix::default() };
        assert_eq!(map.grid().field(Cell::new(0, 0), &mix.rules()).unwrap().search(), "corridors");
    });
}

#[test]
fn a_maze_whose_later_ways_are_cheaper_takes_work_in_proportion_to_its_size() {
    // Each rung of a ladder is cheaper than the last, and undercuts the whole corridor that starts at its foot.
    let map = Map::from_fn(200, 200, |cell| match (cell.row, cell.col) {
        (0 | 2, _) => Tile::Floor(0.0),
        (1, col) if col % 4 == 0 => Tile::Floor(200.0 - col as f64),
        (1, _) => Tile::Solid,
        (row, col) if row % 2 == 0 || col == if row % 4 == 3 { 0 } else { 199 } => Tile::Floor(1.0),
        _ => Tile::Solid,
    });
    let (grid, query) = (map.grid(), FieldQuery::new([Cell::new(0, 0)]));
    let field = |mut solver: Solver| solver.field(&grid, &Rules::new(), &query).unwrap().to_vec();
    assert!(
        field(Solver::new().limits(Limits::new().max_work(200_000))) == field(Solver::new().general_only())
    );
}

#[test]
fn uniform_fields_among_clutter_equal_the_naive_ones() {
    for_seeds(40, |rng| {
        let costs = pick(rng, &[&[1.0][..], &[0.0], &[7.0]]);
        let (palette, size) = (Palette { costs, walls: 0.3, ..Palette::plain(rng) }, size(rng));
        let (map, mix) = (palette.map(rng, size), Mix { mean: rng.bool(), ..Mix::default() });
        let question = random::question(rng, &map, &mix).unwrap();
        check::field(&Case { map, mix, question });
    });
}

#[test]
fn a_used_solver_answers_as_a_new_one() {
    let mut solver = Solver::new();
    for_seeds(60, |rng| {
        let Case { map, mix, question } = weighted_case(rng);
        let (grid, rules, query) = (map.grid(), mix.rules(), question.field_query());
        solver = std::mem::take(&mut solver).limits(Limits::new().max_work(rng.u64(..500)));
        solver.route(&grid, &rules, &question.query()).unwrap();
        solver = std::mem::take(&mut solver).limits(Limits::new());
        let route = |solver: &mut Solver| solver.route(&grid, &rules, &question.query()).unwrap();
        assert_eq!(route(&mut solver), route(&mut Solver::new()));
        let field = solver.field(&grid, &rules, &query).unwrap();
        assert_eq!(field.to_vec(), Solver::new().field(&grid, &rules, &query).unwrap().to_vec());
        solver.recycle(field);
    });
}

/// One corridor that winds down the map, between rows of `bank`.
fn snake(side: usize, lane: f64, bank: &Tile) -> Map {
    Map::from_fn(side, side, |cell| {
        let gap = if cell.row % 4 == 1 { side - 1 } else { 0 };
        if cell.row % 2 == 0 || cell.col == gap { Tile::Floor(lane) } else { bank.clone() }
    })
}

/// As [`snake`], two cells wide, so that it is no maze.
fn wide_snake(side: usize, lane: f64) -> Map {
    Map::from_fn(side, side, |cell| {
        let gap = if cell.row % 6 == 2 { side - 1 } else { 0 };
        if cell.row % 3 < 2 || cell.col == gap { Tile::Floor(lane) } else { Tile::Solid }
    })
}

#[test]
fn whole_costs_stay_exact_past_15_bits() {
    for (side, lane) in [(121, 20.0), (46, 200.0), (46, 1000.0)] {
        let (grid, start, end) = (wide_snake(side, lane).grid(), Cell::new(0, 0), Cell::new(side - 1, 20));
        let [straight, turning] = [Rules::new(), Rules::new().turn_cost(7.0)].map(|rules| {
            let expected =
                Solver::new().general_only().field(&grid, &rules, &FieldQuery::new([start])).unwrap();
            assert_eq!(grid.route(start, end, &rules).unwrap().cost(), expected.cost(end));
            expected
        });
        assert!(straight.cost(end) > 65_536.0 && turning.cost(end).is_finite());
        assert!(grid.field(start, &Rules::new()).unwrap().to_vec() == straight.to_vec());
    }
}

#[test]
fn whole_costs_stay_exact_past_31_bits() {
    let side = 121;
    let (grid, start) = (wide_snake(side, 999_999.0).grid(), Cell::new(0, 0));
    let query = FieldQuery::new([start]);
    let expected = Solver::new().general_only().field(&grid, &Rules::new(), &query).unwrap();
    let end = Cell::new(side - 1, 60);
    assert!(expected.cost(end) > f64::from(u32::MAX) && expected.cost(end).is_finite());
    assert_eq!(grid.field(start, &Rules::new()).unwrap().to_vec(), expected.to_vec());
    assert_eq!(grid.route(start, end, &Rules::new()).unwrap().cost(), expected.cost(end));
}

#[test]
fn sums_from_2_to_the_53_are_refused() {
    let grid = Grid::from_fn(20, 20, |_| Terrain::Floor(3e14)).unwrap();
    assert!(matches!(grid.field(Cell::new(0, 0), &Rules::new()), Err(Error::CostTooLarge { .. })));
    assert_eq!(grid.field(Cell::new(10, 10), &Rules::new()).unwrap().cost(Cell::new(0, 0)), 6e15);
}

#[test]
fn directions_tell_apart_large_costs_that_differ_by_one() {
    // From the right, the way through the 2 is met first, and is dearer by one part in 4e15.
    let rows = [[4e15, 1.0, 2.0], [f64::INFINITY, 1.0, 1.0], [f64::INFINITY, 1.0, 1.0]];
    let map = Map::from_fn(3, 3, |cell| match rows[cell.row][cell.col] {
        f64::INFINITY => Tile::Solid,
        cost => Tile::Floor(cost),
    });
    let question = Question { toward: true, ..Question::new(Cell::new(0, 0), Cell::new(0, 0)) };
    check::field(&Case { map, mix: Mix::default(), question });
}

#[test]
fn hostile_maps_take_work_in_proportion_to_their_size() {
    let (side, mut rng) = (160, Rng::with_seed(1));
    let turned = |map: Map| Map::from_fn(side, side, |cell| map.at(Cell::new(cell.col, cell.row)).clone());
    let maps = [
        snake(side, 1.0, &Tile::Solid),
        snake(side, 1.0, &Tile::Floor(1e5)),
        turned(snake(side, 0.5, &Tile::Floor(1e5))),
        Map::from_fn(side, side, |_| Tile::Floor(10f64.powf(rng.f64() * 60.0 - 30.0))),
        // Each column is cheaper than the last, so every cost is undercut again and again.
        Map::from_fn(side, side, |cell| Tile::Floor(0.8f64.powi(cell.col as i32))),
        Map::from_fn(8, side * side / 8, |_| Tile::Floor(10f64.powf(rng.f64() * 12.0))),
    ];
    for (map, diagonal) in maps.iter().flat_map(|map| [(map, Diagonal::Never), (map, Diagonal::Strict)]) {
        let (grid, rules) = (map.grid(), Rules::new().diagonal(diagonal));
        let field =
            |mut solver: Solver| solver.field(&grid, &rules, &FieldQuery::new([Cell::new(0, 0)])).unwrap();
        let found = field(Solver::new().limits(Limits::new().max_work(70 * map.tiles.len() as u64)));
        assert_eq!(found.status(), Status::Found, "{map:?}");
        assert!(found.to_vec() == field(Solver::new().general_only()).to_vec(), "{map:?}");
    }
}

#[test]
fn short_questions_on_a_large_map_take_little_work() {
    let mut grid = Grid::new(2000, 2000).unwrap();
    grid.set(Cell::new(1000, 1005), Terrain::Floor(9.0)).unwrap();
    let (start, rules) = (Cell::new(1000, 1000), Rules::new().diagonal(Diagonal::Strict));
    let mut solver = Solver::new().limits(Limits::new().max_work(10_000));
    let route = solver.route(&grid, &rules, &Query::new(start, Cell::new(1000, 1010))).unwrap();
    assert_eq!((route.search(), route.path().len()), ("32-bit tile relaxation", 11));
    let field = solver.field(&grid, &rules, &FieldQuery::new([start]).max_cost(10.0)).unwrap();
    assert_eq!([990, 989].map(|row| field.cost(Cell::new(row, 1000))), [10.0, f64::INFINITY]);
}

#[test]
fn a_blocked_cell_blocks_none_of_those_that_share_its_place_in_the_filter() {
    let (open, start) = (
        Grid::from_fn(140, 270, |cell| Terrain::Floor(1.0 + (cell.col % 2) as f64)).unwrap(),
        Cell::new(9, 9),
    );
    let (mut closed, crowd) = (
        open.clone(),
        [(0, 0), (1, 127), (2, 128), (127, 255), (139, 269)].map(|(row, col)| Cell::new(row, col)),
    );
    crowd.iter().for_each(|&cell| closed.set(cell, Terrain::Solid).unwrap());
    for rules in [Rules::new(), Rules::new().diagonal(Diagonal::Strict)] {
        let field = Solver::new().field(&open, &rules, &FieldQuery::new([start]).block(crowd)).unwrap();
        assert!(
            field.search().contains("tile")
                && field.to_vec() == closed.field(start, &rules).unwrap().to_vec()
        );
    }
}

#[test]
fn a_short_route_under_a_turn_cost_needs_no_memory_for_the_whole_map() {
    let (grid, query) = (Grid::new(2000, 2000).unwrap(), Query::new(Cell::new(9, 9), Cell::new(12, 11)));
    let mut solver = Solver::new().limits(Limits::new().max_memory(8 << 20));
    assert_eq!(solver.route(&grid, &Rules::new().turn_cost(4.0), &query).unwrap().cost(), 9.0);
}

#[test]
fn the_mean_of_a_cost_too_tiny_to_halve_is_traced() {
    let (grid, rules) =
        (Grid::from_costs(1, 3, &[1.5e-323; 3]).unwrap(), Rules::new().step_cost(StepCost::Mean));
    let cells = [0, 1, 2].map(|col| Cell::new(0, col));
    let route = Solver::new().route(&grid, &rules, &Query::many([cells[0]], [cells[1], cells[2]])).unwrap();
    assert_eq!(route.path(), &cells[..2]);
    assert_eq!(grid.field(cells[0], &rules).unwrap().route(cells[2]).unwrap().path(), cells);
}

#[test]
fn limits_stop_a_field() {
    let grid = Grid::from_fn(200, 200, |cell| Terrain::Floor(2.0 + (cell.col % 3) as f64)).unwrap();
    let field = |limits| {
        Solver::new().limits(limits).field(&grid, &Rules::new(), &FieldQuery::new([Cell::new(0, 0)]))
    };
    let stopped = field(Limits::new().max_work(1000)).unwrap();
    assert_eq!(stopped.status(), Status::OutOfWork);
    assert!(stopped.to_vec().iter().all(|cost| cost.is_infinite()));
    assert_eq!(field(Limits::new().cancel_when(|| true)).unwrap().status(), Status::Cancelled);
    // The costs alone take two bytes a cell.
    assert!(matches!(field(Limits::new().max_memory(80_000)), Err(Error::MemoryLimit { .. })));
}
