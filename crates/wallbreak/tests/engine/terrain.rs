//! Slopes, direction costs and knight's moves at the size of tiles, and fields whose sources have costs.

use fastrand::Rng;
use wallbreak::{
    Batch, Cell, Diagonal, Direction, Error, FieldQuery, Grid, Hex, Obstacle, Query, Rules, SlopeCost,
    Solver, Status, Terrain,
};

use crate::oracle::check::{self, Judge};
use crate::oracle::naive::World;
use crate::oracle::random::{self, Palette, for_seeds, pick};
use crate::oracle::{Case, Mix, Question, levels, terrain};

/// A case with few other rules, as tiles need.
fn plain_case(rng: &mut Rng, size: (usize, usize)) -> Case {
    loop {
        let (palette, any) =
            (Palette { gates: 0.0, walls: pick(rng, &[0.0, 0.1]), ..Palette::random(rng) }, random::mix(rng));
        let Mix { diagonal, cell_size, mean, ride_walls, break_cost, breaks, .. } = any;
        let mix = Mix {
            diagonal,
            cell_size,
            mean,
            ride_walls,
            break_cost,
            breaks: breaks.map(|most| most % 3),
            ..Mix::default()
        };
        let mut case = Case { map: palette.map(rng, size), mix, question: Question::default() };
        terrain::add(rng, &mut case, 0.5);
        if let Some(question) = random::question(rng, &case.map, &case.mix) {
            return Case { question, ..case };
        }
    }
}

#[test]
fn routes_and_fields_are_optimal_either_side_of_a_tile() {
    for_seeds(80, |rng| {
        let size = (pick(rng, &[8, 16, 22]), pick(rng, &[9, 16, 23, 66]));
        let case = plain_case(rng, size);
        check::route(&case);
        check::field(&case);
    });
}

#[test]
fn tiles_take_knights_moves_as_dijkstra_does_bit_for_bit() {
    let mut answered = 0;
    for_seeds(100, |rng| {
        let size = (pick(rng, &[2, 8, 9, 14, 21]), pick(rng, &[3, 8, 15, 20, 26]));
        let mut case = plain_case(rng, size);
        (case.mix.knight, case.mix.breaks, case.mix.break_cost) = (true, None, None);
        case.mix.diagonal = pick(rng, &[Diagonal::Strict, Diagonal::Cut, Diagonal::Squeeze]);
        case.map.direction_costs.clear();
        levels::furnish(rng, &mut case, 0.15);
        if World::new(&case).starts().is_none() {
            return;
        }
        check::route(&case);
        let case = levels::for_field(case);
        check::field(&case);
        let [tiles, cells] = ["leaping tile relaxation", "Dijkstra"]
            .map(|search| case.field(&mut Solver::new().only(search), &case.map.grid()).unwrap());
        if tiles.search() == "leaping tile relaxation" {
            assert_eq!(tiles.to_vec(), cells.to_vec(), "{case:?}");
            answered += 1;
        }
    });
    assert!(answered >= random::quota(30), "{answered}");
}

#[test]
fn toblers_function_is_right_to_thirteen_digits() {
    let (here, there, rules) = (Cell::new(0, 0), Cell::new(0, 1), Rules::new().slope_cost(SlopeCost::Tobler));
    let cost = |slope: f64| {
        let mut grid = Grid::new(1, 2).unwrap();
        grid.set_elevation_at(there, slope).unwrap();
        grid.route(here, there, &rules).unwrap().cost()
    };
    for slope in (-400..400).map(|at| f64::from(at * at * at) / 4e5).chain([-0.05, 0.05, 0.099, -0.1]) {
        let expected = 0.6 * (3.5 * (slope + 0.05f64).abs()).exp();
        assert!((cost(slope) / expected - 1.0).abs() < 3e-13, "{slope}: {} is not {expected}", cost(slope));
    }
    assert_eq!([cost(180.0), cost(-1e300)], [f64::INFINITY; 2]);
}

#[test]
fn sources_start_from_their_costs_and_own_the_cells_that_they_reach_first() {
    for_seeds(400, |rng| {
        let mut case =
            levels::for_field(if rng.u8(..8) == 0 { plain_case(rng, (17, 18)) } else { levels::case(rng) });
        (case.mix.fewest_breaks, case.question.outside) = (false, false);
        let most = case.question.max_cost;
        let floor = World::new(&case).starts().unwrap();
        let sources: Vec<_> = (0..3)
            .map(|_| {
                if case.question.toward {
                    random::cell(rng, &case.map)
                } else {
                    pick(rng, &case.question.starts)
                }
            })
            .chain([floor[0]])
            .collect();
        let costs: Vec<_> = sources.iter().map(|_| pick(rng, &[0.0, 0.0, 1.0, 2.5, 40.0])).collect();
        let alone = |(&source, &cost): (&Cell, &f64)| {
            let question = Question {
                starts: vec![source],
                goals: vec![source],
                max_cost: None,
                ..case.question.clone()
            };
            let field = World::new(&Case { question, ..case.clone() }).field();
            let within = |&sum: &f64| most.is_none_or(|most| sum <= most * (1.0 + 1e-12));
            field
                .iter()
                .map(|entry| Some(cost + entry.1).filter(within).unwrap_or(f64::INFINITY))
                .collect::<Vec<_>>()
        };
        let each: Vec<_> = sources.iter().zip(&costs).map(alone).collect();
        let query = Question { starts: sources.clone(), goals: sources, ..case.question.clone() }
            .field_query()
            .start_costs(costs);
        let (grid, same) = (case.map.grid(), |a: f64, b: f64| a == b || (a - b).abs() <= 1e-9 * a.min(b));
        for search in ["tile relaxation", "Dijkstra", "general"] {
            let field = Solver::new().only(search).field(&grid, &case.mix.rules(), &query).unwrap();
            let allocation = field.allocation().unwrap();
            for (at, cell) in case.map.cells().enumerate().filter(|_| field.status() == Status::Found) {
                let least = each.iter().map(|costs| costs[at]).fold(f64::INFINITY, f64::min);
                let owners = allocation.get(cell).map_or(f64::INFINITY, |owner| each[owner][at]);
                let routed = if at % 7 == 0 { field.route(cell).unwrap().cost() } else { least };
                assert!(
                    [field.cost(cell), owners, routed].iter().all(|&cost| same(cost, least)),
                    "{search}: {cell} costs {least}\n{query:?}\n{case:?}"
                );
            }
        }
    });
}

#[test]
fn a_field_on_terrain_is_the_same_on_every_core() {
    let (rng, mut grid) = (&mut Rng::with_seed(1), Grid::new(600, 40).unwrap());
    grid.set_elevation(&Vec::from_iter((0..600 * 40).map(|_| rng.f32() * 0.3))).unwrap();
    let query = FieldQuery::new([Cell::new(287, 3), Cell::new(599, 39)]).start_costs([90.0, 0.5]);
    let rules = Rules::new().gis().slope_cost(SlopeCost::Tobler).max_slope(0.2, 0.25);
    let [one, many] =
        [1, 2].map(|threads| Solver::new().field(&grid, &rules, &query.clone().threads(threads)).unwrap());
    assert_eq!((many.search(), many.to_vec()), ("tile relaxation", one.to_vec()));
}

#[test]
fn steps_and_sources_hold_across_the_bands_of_several_threads() {
    let (mut rng, (rows, cols)) = (Rng::with_seed(4), (600, 45));
    let mut numbers = |most: f64| (0..rows * cols).map(|_| 1.0 + most * rng.f64()).collect::<Vec<_>>();
    let mut grid = Grid::from_costs(rows, cols, &numbers(30.0)).unwrap();
    grid.set_elevation(&numbers(1.0)).unwrap();
    let (rules, goals) =
        (Rules::new().gis().slope_cost(SlopeCost::Tobler), [0, 255, 513].map(|row| Cell::new(row, 20)));
    let field = Solver::new().field(&grid, &rules, &FieldQuery::toward(goals).threads(2)).unwrap();
    let (allocation, mut numbers) = (field.allocation().unwrap(), vec![0; rows * cols]);
    allocation.write_to(&mut numbers).unwrap();
    for (cell, number) in (0..).map(|at| Cell::new(at / cols, at % cols)).zip(numbers) {
        assert_eq!(allocation.get(cell), Some(number as usize - 1));
        let Some(next) = field.step(cell).unwrap() else {
            assert_eq!(goals[number as usize - 1], cell);
            continue;
        };
        let step = grid.replay(&rules, &Query::new(cell, next), &[cell, next]).unwrap().steps[0].cost;
        assert!(((step + field.cost(next)) / field.cost(cell) - 1.0).abs() < 1e-12, "{cell}");
        assert_eq!(allocation.get(next), allocation.get(cell));
    }
}

#[test]
fn route_matrix_areas_are_optimal_and_measured() {
    for_seeds(150, |rng| {
        let mut case = levels::case(rng);
        let floor = World::new(&Case { question: Question::default(), ..case.clone() }).map;
        let floor: Vec<_> = floor.cells().filter(|&cell| floor.at(cell).is_floor()).collect();
        let areas: Vec<Vec<_>> =
            (0..pick(rng, &[2, 5])).map(|_| (0..rng.u8(1..4)).map(|_| pick(rng, &floor)).collect()).collect();
        let (grid, rules) = (case.map.grid(), case.mix.rules());
        let batch = Batch::new(&grid, &rules);
        let (costs, routes) = (
            batch.cost_matrix(&areas[..1], &areas).unwrap(),
            batch.route_matrix(&areas[..1], &areas).unwrap(),
        );
        for ((goals, &cost), route) in areas.iter().zip(costs.as_slice()).zip(&routes) {
            case.question =
                Question { starts: areas[0].clone(), goals: goals.clone(), ..Question::default() };
            let judge = Judge::new(&case);
            let best = judge.world.route();
            judge.route(&best, &route.into()).unwrap_or_else(|fault| panic!("{fault}\n{route:?}\n{case:?}"));
            let walked: f64 =
                route.path().windows(2).map(|pair| judge.world.distance(pair[0], pair[1])).sum();
            let has_links = !case.map.links.is_empty()
                || case.map.tiles.iter().any(|tile| matches!(tile, crate::oracle::Tile::Portal(_)));
            assert!(
                judge.same(cost, best.choice.1)
                    && (has_links || (route.length().unwrap_or(0.0) - walked).abs() < 1e-9),
                "{route:?}\n{case:?}"
            );
        }
    });
}

#[test]
fn edits_of_heights_and_direction_costs_reach_the_next_question_and_no_snapshot() {
    let (mut grid, west, east) = (Grid::from_text("...\n...").unwrap(), Cell::new(0, 0), Cell::new(0, 2));
    let rules = Rules::new().max_slope(1.0, 1.0).avoid_walls(2.0, 1.0).zone("unused", Terrain::WALL);
    let cost = |grid: &Grid| grid.route(west, east, &rules).unwrap().cost();
    grid.set_elevation(&[0; 6]).unwrap();
    let level = grid.clone();
    assert_eq!(cost(&grid), 2.0);
    grid.set_elevation_at(Cell::new(0, 1), 1.5).unwrap();
    assert_eq!((cost(&grid), cost(&level)), (4.0, 2.0));
    grid.set_direction_cost(west, Direction::South, 0.25).unwrap();
    assert_eq!(cost(&grid), 3.25);
    grid.set_direction_cost(west, Direction::South, f64::INFINITY).unwrap();
    let explain = |grid: &Grid| Solver::new().explain(grid, &rules, &Query::new(west, east)).unwrap();
    assert_eq!(explain(&grid), Some(Obstacle::TooSteep));
    grid.set_direction_cost(west, Direction::East, f64::INFINITY).unwrap();
    assert!(matches!(explain(&grid), Some(Obstacle::Upstream(cell, _)) if cell == west));
    grid.set_elevation_at(east, f64::NAN).unwrap();
    assert_eq!(
        (grid.get(east), grid.set(east, Terrain::FLOOR)),
        (Some(Terrain::Solid), Err(Error::NoHeight { cell: east }))
    );
    assert_ne!(grid, level);
}

#[test]
fn senseless_terrain_is_refused_by_name() {
    let mut grid = Grid::new(2, 2).unwrap();
    let refusal = |grid: &Grid, rules: Rules| grid.field(Cell::new(0, 0), &rules).unwrap_err().to_string();
    let (knight, table) = (Rules::new().diagonal(Diagonal::Cut).knight(true), |rows: &[_]| {
        Rules::new().slope_cost(SlopeCost::Table(rows.into()))
    });
    let mut cases = vec![
        (refusal(&grid, Rules::new().knight(true)), "knight cannot be used with four neighbours"),
        (refusal(&grid, knight.clone().diagonal_cost(1.0)), "knight cannot be used with diagonal_cost"),
        (refusal(&grid, knight.clone().hex(Hex::OddR)), "hex cannot be used with knight"),
        (refusal(&grid, Rules::new().max_slope(1.0, 1.0)), "no elevation"),
        (refusal(&grid, Rules::new().max_slope(1.0, f64::NAN)), "max_slope must be"),
        (refusal(&grid, table(&[[1.0, 1.0], [1.0, 2.0]])), "rising slope, not 1 and then 1"),
        (refusal(&grid, table(&[[1.0, -1.0]])), "from 0 up, not 1,-1"),
        (refusal(&grid, table(&[])), "one row or more"),
        (grid.set_elevation(&[0; 3]).unwrap_err().to_string(), "3 cells, where 4"),
        (grid.set_direction_costs(&[1; 20]).unwrap_err().to_string(), "4 or 8 factors"),
        (
            grid.set_direction_costs(&[-1; 16]).unwrap_err().to_string(),
            "cell 1,0 has the direction cost -1 toward n",
        ),
    ];
    grid.set_direction_costs(&[1; 16]).unwrap();
    cases.push((refusal(&grid, knight), "knight cannot be used with direction costs"));
    cases.push((refusal(&grid, Rules::new().hex(Hex::OddQ)), "hex cannot be used with direction costs"));
    cases.iter().for_each(|(said, expected)| assert!(said.contains(expected), "{said}"));
}
