//! Smoothed lines, held to their rules by clipping each segment against each cell.

use wallbreak::{Action, Cell, Diagonal, Grid, Hex, Query, Rules, SlopeCost, Solver};

use crate::oracle::naive::World;
use crate::oracle::random::{self, Palette, for_seeds, pick, quota};
use crate::oracle::{Case, Mix, Tile, levels};

/// Cost × length through the cells that a segment crosses, and whether it may be drawn.
fn measure(case: &Case, world: &World, from: Cell, to: Cell) -> (f64, bool) {
    let within = |own: usize, from: usize, to: usize| match to as f64 - from as f64 {
        0.0 => {
            if own == from {
                (0.0, 1.0)
            } else {
                (1.0, 0.0)
            }
        }
        span => {
            let [one, other] = [-0.5, 0.5].map(|half| (own as f64 + half - from as f64) / span);
            (one.min(other).max(0.0), one.max(other).min(1.0))
        }
    };
    let clip = |cell: Cell| {
        let (rows, cols) = (within(cell.row, from.row, to.row), within(cell.col, from.col, to.col));
        (rows.0.max(cols.0), rows.1.min(cols.1), cell)
    };
    let mut crossed: Vec<_> = case.map.cells().map(clip).filter(|part| part.1 - part.0 > 1e-9).collect();
    crossed.sort_by(|one, other| one.0.total_cmp(&other.0));
    let has = |cell, is_kind: fn(&Tile) -> bool| world.under(cell).any(is_kind);
    let is_open = |cell| {
        world.map.at(cell).is_floor()
            && !has(cell, |tile| matches!(tile, Tile::Gate(_) | Tile::Door(_) | Tile::OneWay(_)))
    };
    let is_clear =
        |&cell: &Cell| world.map.at(cell).is_floor() && !has(cell, |tile| matches!(tile, Tile::Door(_)));
    let passes = |one: Cell, other: Cell| {
        let sides = [Cell::new(one.row, other.col), Cell::new(other.row, one.col)]
            .into_iter()
            .filter(is_clear)
            .count();
        let needed = match case.mix.diagonal {
            Diagonal::Squeeze => 0,
            Diagonal::Cut => 1,
            _ => 2,
        };
        sides >= needed && !world.is_fenced(one, other)
    };
    let rate: f64 = crossed.iter().map(|part| (part.1 - part.0) * world.costs[case.map.index(part.2)]).sum();
    let is_allowed = crossed.iter().all(|part| is_open(part.2))
        && crossed.windows(2).all(|pair| passes(pair[0].2, pair[1].2));
    (rate * world.distance(from, to), is_allowed)
}

/// Checks a case's line, and says how many cells of its path that leaves out.
fn check(case: &Case) -> usize {
    let (grid, rules, query, world) =
        (case.map.grid(), case.mix.rules(), case.question.query(), World::new(case));
    let (plain, route) = (
        case.route(&mut Solver::new(), &grid).unwrap(),
        Solver::new().route(&grid, &rules, &query.clone().smooth(true)).unwrap(),
    );
    let (path, line) = (route.path(), route.waypoints());
    assert_eq!(
        (path, route.cost(), line.first(), line.last()),
        (plain.path(), plain.cost(), path.first(), path.last())
    );
    let Ok(replay) = grid.replay(&rules, &query, path) else { return 0 };
    let is_special = |cell| {
        let is_kind = |tile: &Tile| !matches!(tile, Tile::Floor(_) | Tile::Portal(_));
        world.under(cell).any(is_kind)
            || case.question.via.contains(&cell)
            || case.question.visit.contains(&cell)
    };
    let steps = || path.windows(2).zip(&replay.steps).map(|(pair, step)| (pair, step.action));
    let stays = |&(pair, action): &(&[Cell], Action)| {
        matches!(action, Action::Wait | Action::Link) || pair.iter().any(|&cell| is_special(cell))
    };
    let (mut kept, mut free) = (steps().filter(stays).peekable(), Vec::new());
    let mut length = 0.0;
    for (at, pair) in line.windows(2).enumerate() {
        let own = kept.next_if(|step| step.0 == pair);
        length += if own.is_some_and(|step| step.1 == Action::Link) {
            0.0
        } else {
            world.distance(pair[0], pair[1])
        };
        free.extend(own.is_none().then_some(at));
    }
    assert!(kept.next().is_none(), "a step is lost\n{route:?}\n{case:?}");
    assert!((route.length().unwrap() - length).abs() <= 1e-9 * length, "{length}\n{route:?}\n{case:?}");
    let prices: Vec<_> = line.windows(2).map(|pair| measure(case, &world, pair[0], pair[1])).collect();
    assert!(free.iter().all(|&at| prices[at].1), "a segment is not allowed\n{route:?}\n{case:?}");
    let of_path: f64 =
        steps().filter(|step| !stays(step)).map(|(pair, _)| measure(case, &world, pair[0], pair[1]).0).sum();
    let of_line: f64 = free.iter().map(|&at| prices[at].0).sum();
    assert!(of_line <= of_path * (1.0 + 1e-9), "{of_line} is dearer than {of_path}\n{route:?}\n{case:?}");
    let has_factors = case.map.heights.len() + case.map.direction_costs.len() > 0;
    for at in free.windows(2).filter(|pair| pair[0] + 1 == pair[1] && !has_factors).map(|pair| pair[1]) {
        let (price, is_allowed) = measure(case, &world, line[at - 1], line[at + 1]);
        let without = of_line - prices[at - 1].0 - prices[at].0 + price;
        let is_tie = (without - of_path).abs() <= 1e-9 * of_path && without > of_line * (1.0 + 1e-14);
        assert!(
            !is_allowed || without > of_path || is_tie,
            "waypoint {at} can be dropped\n{route:?}\n{case:?}"
        );
    }
    path.len() - line.len()
}

#[test]
fn lines_keep_to_the_rules_and_have_no_waypoint_to_spare() {
    let mut dropped = 0;
    for_seeds(1500, |rng| {
        let case = levels::case(rng);
        dropped += if case.mix.hex.or(case.map.hex).is_none() { check(&case) } else { 0 };
    });
    for_seeds(100, |rng| {
        let palette = Palette { walls: pick(rng, &[0.0, 0.03, 0.2]), solids: 0.0, ..Palette::plain(rng) };
        let (mut map, Mix { diagonal, cell_size, .. }) = (palette.map(rng, (24, 40)), random::mix(rng));
        map.tiles[0] = Tile::Floor(1.0);
        dropped += check(&Case::across(map, Mix { diagonal, cell_size, ..Mix::default() }));
    });
    assert!(dropped >= quota(2000), "only {dropped} cells were left out");
}

#[test]
fn a_loop_that_only_passes_the_time_leaves_no_waypoint() {
    // Moves are free and waits are not, so the route walks to and fro until the gate opens.
    let mut grid = Grid::from_text("00.").unwrap();
    let [away, start, gate] = [0, 1, 2].map(|col| Cell::new(0, col));
    grid.set(gate, "gate:001".parse().unwrap()).unwrap();
    let route = Solver::new().route(&grid, &Rules::new(), &Query::new(start, gate).smooth(true)).unwrap();
    assert_eq!((route.path(), route.waypoints()), (&[start, away, start, gate][..], &[start, gate][..]));
}

#[test]
fn open_ground_takes_two_waypoints_and_a_pillar_one_more() {
    let (mut grid, ends) = (Grid::new(60, 200).unwrap(), [Cell::new(3, 2), Cell::new(41, 190)]);
    let smooth = |grid: &Grid, rules: &Rules| {
        Solver::new().route(grid, rules, &Query::new(ends[0], ends[1]).smooth(true))
    };
    for rules in
        [Rules::new(), Rules::new().gis().knight(true).cell_size(0.3, 0.1), Rules::new().max_straight(9)]
    {
        assert_eq!(smooth(&grid, &rules).unwrap().waypoints(), ends);
    }
    grid.fill(&Vec::from_iter((0..50).map(|row| Cell::new(row, 100))), &wallbreak::Terrain::WALL).unwrap();
    let route = smooth(&grid, &Rules::new().diagonal(Diagonal::Strict)).unwrap();
    assert!(
        route.waypoints().len() <= 4 && route.length().unwrap() < 47f64.hypot(98.0) + 9f64.hypot(90.0) + 0.5,
        "{route:?}"
    );
    assert!(smooth(&grid, &Rules::new().hex(Hex::OddR)).is_err());
}

#[test]
fn a_line_cuts_over_no_hill_that_its_path_goes_round() {
    let (mut grid, ends) = (Grid::new(21, 41).unwrap(), [Cell::new(10, 0), Cell::new(10, 40)]);
    let height = |at: i32| (6.0 - f64::from(at / 41 - 10).hypot((at % 41 - 20).into())).max(0.0);
    grid.set_elevation(&Vec::from_iter((0..21 * 41).map(height))).unwrap();
    for rules in [Rules::new().gis().slope_cost(SlopeCost::Tobler), Rules::new().max_slope(0.1, 0.1)] {
        let route = Solver::new().route(&grid, &rules, &Query::new(ends[0], ends[1]).smooth(true)).unwrap();
        let is_aside = route.waypoints().iter().any(|cell| cell.row.abs_diff(10) >= 5);
        assert!(is_aside && route.waypoints().len() <= 6, "{route:?}");
    }
}
