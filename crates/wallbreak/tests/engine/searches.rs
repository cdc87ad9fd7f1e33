//! Every search that the planner knows: the oracle's checks reach it directly, and so does the planner.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use wallbreak::{Cell, Diagonal, FieldQuery, Grid, Query, Rules, Solver, Terrain, TreeQuery, Volume};

use crate::oracle::random::{self, Palette, for_seeds, pick};
use crate::oracle::{Case, Mix, Tile, check, levels};

/// The searches for trees, which [`trees`](crate::trees) and [`kernels`](crate::kernels) run directly.
const FOR_TREES: [&str; 1] = ["0-1 BFS junction"];

/// A case with few features, as the specialised searches need.
fn plain_case(rng: &mut Rng) -> Case {
    loop {
        let (mut palette, any) = (Palette::plain(rng), random::mix(rng));
        let mix = match rng.u8(..6) {
            5 => Mix { max_straight: Some(3), ..Mix::default() },
            0 => Mix { diagonal: any.diagonal, ..Mix::default() },
            1 => Mix { turn_cost: 2.0, ..Mix::default() },
            2 => Mix { breaks: Some(rng.u64(1..4)), break_when: any.break_when, ..Mix::default() },
            3 => Mix { ride_walls: true, ..Mix::default() },
            _ => Mix { diagonal: Diagonal::Strict, ..Mix::default() },
        };
        if rng.u8(..4) > 0 {
            (palette.costs, palette.hardest) =
                (if rng.u8(..3) > 0 { &[1.0][..] } else { &[1.0, 2.0, 3.0, 5.0] }, 1);
        }
        let size = (pick(rng, &[3, 9, 17]), pick(rng, &[5, 16, 33]));
        let mut map = palette.map(rng, size);
        if let Some(mut question) = random::question(rng, &map, &mix) {
            match rng.u8(..12) {
                0 => map.links.push((random::cell(rng, &map), random::cell(rng, &map), 1.0)),
                1 => question.visit = question.starts[..1].to_vec(),
                2 => [Tile::Key("a"), Tile::Door("a")]
                    .into_iter()
                    .for_each(|tile| map.set(random::cell(rng, &map), tile)),
                _ => {}
            }
            return Case { map, mix, question };
        }
    }
}

#[test]
fn each_search_is_held_against_the_oracle_directly() {
    let mut answered: BTreeMap<_, _> = Solver::searches().into_iter().map(|name| (name, 0)).collect();
    for_seeds(1300, |rng| {
        let case = plain_case(rng);
        let grid = case.map.grid();
        grid.prepare(&case.mix.rules()).unwrap();
        check::route_on(&grid, &case);
        let whole = levels::for_field(case.clone());
        check::field_on(&grid, &whole);
        let routes = check::direct_routes(&grid, &case, true).into_iter().map(|route| route.search());
        let fields = check::direct_fields(&grid, &whole).into_iter().map(|field| field.search());
        routes.chain(fields).for_each(|name| *answered.get_mut(name).unwrap() += 1);
    });
    // Those for volumes and knight's moves are counted in `volumes` and `terrain`.
    // A small share of the seeds may miss the search that answers most rarely.
    let least = |name| if name == "wall count" { random::quota(9) - 1 } else { random::quota(8) };
    let is_apart =
        |name: &str| FOR_TREES.contains(&name) || name.contains("brick") || name.contains("leaping");
    answered.retain(|&name, count| *count < least(name) && !is_apart(name));
    assert!(answered.is_empty(), "these answered too few questions: {answered:?}");
}

#[test]
fn the_planner_reaches_each_search() {
    let (start, goal, rng) = (Cell::new(0, 0), Cell::new(62, 62), &mut Rng::with_seed(1));
    let grid =
        |terrain: &mut dyn FnMut(usize, usize) -> Terrain| {
            let ends = [start, goal];
            Grid::from_fn(63, 63, |cell| {
                if ends.contains(&cell) { Terrain::FLOOR } else { terrain(cell.row, cell.col) }
            })
            .unwrap()
        };
    let walls = |is_wall: &mut dyn FnMut(usize, usize) -> bool| {
        grid(&mut |row, col| if is_wall(row, col) { Terrain::WALL } else { Terrain::FLOOR })
    };
    let costs = |cost: f64| grid(&mut |row, col| Terrain::Floor(cost * (1 + (row ^ col) % 3) as f64));
    let (barred, scatter) = (walls(&mut |row, _| row % 20 == 10), walls(&mut |_, _| rng.u8(..10) == 0));
    let zigzag = walls(&mut |row, col| row % 2 == 1 && col != row / 2 % 2 * 62);
    let hooked =
        walls(&mut |row, col| (30..34).contains(&row) && col > 2 || (10..14).contains(&row) && col < 8);
    let (plain, strict) = (Rules::new(), Rules::new().diagonal(Diagonal::Strict));
    let prepared = |grid: &Grid| {
        let copy = Grid::from_fn(63, 63, |cell| grid.get(cell).unwrap()).unwrap();
        copy.prepare(&plain).map(|()| copy).unwrap()
    };
    let special = |grid: &Grid, [one, other]: [Terrain; 2]| {
        let mut grid = grid.clone();
        grid.set(Cell::new(2, 2), one)
            .and_then(|()| grid.set(Cell::new(50, 50), other))
            .map(|()| grid)
            .unwrap()
    };
    let gated = special(&scatter, ["gate:01", "gate:10"].map(|gate| gate.parse().unwrap()));

    let locked = grid(&mut |row, col| match (row, col) {
        (30, _) => Terrain::Door("k".into()),
        (0, 62) => Terrain::Key("k".into()),
        _ => Terrain::FLOOR,
    });

    let cube = Volume::new([9, 9, 63]).unwrap().into_grid();

    let route = |grid: &Grid, rules: &Rules| grid.route(start, goal, rules).unwrap().search();
    let near = |grid: &Grid, rules: &Rules| grid.route(start, Cell::new(2, 0), rules).unwrap().search();
    let cost = |grid: &Grid, rules: &Rules| {
        Solver::new().route(grid, rules, &Query::new(start, goal).cost_only(true)).unwrap().search()
    };
    let field_by = |grid: &Grid, rules: &Rules| {
        Solver::new().field(grid, rules, &FieldQuery::new([start])).unwrap().search()
    };
    let tree = |grid: &Grid| Solver::new().connect(grid, &TreeQuery::new([start, goal])).unwrap().search();
    let budget = |breaks| Rules::new().breaks(breaks);
    let chosen = [
        ("connected components", route(&prepared(&barred), &plain)),
        ("jump point search", route(&hooked, &plain)),
        ("jump point graph", route(&prepared(&hooked), &plain)),
        ("dead-end filling", route(&zigzag, &plain)),
        ("band relaxation", route(&scatter, &strict)),
        ("0-1 BFS", route(&hooked, &Rules::new().ride_walls(true))),
        ("monotone sweep", route(&barred, &budget(3))),
        ("wall count", route(&barred, &budget(2))),
        ("anti-diagonal sweep", cost(&hooked, &budget(1))),
        ("wavefront", route(&hooked, &budget(1))),
        ("turning tile sweeps", route(&scatter, &Rules::new().turn_cost(2.0))),
        ("16-bit tile sweeps", route(&costs(1.0), &plain)),
        ("32-bit tile sweeps", route(&costs(256.0), &plain)),
        ("32-bit tile relaxation", route(&costs(1024.0), &plain)),
        ("tile relaxation", route(&costs(0.5), &strict)),
        ("leaping tile relaxation", route(&costs(0.5), &strict.clone().knight(true))),
        ("contraction hierarchy", route(&prepared(&costs(1.0)), &plain)),
        ("16-bit turning tile sweeps", field_by(&scatter, &Rules::new().turn_cost(2.0))),
        ("state tile sweeps", field_by(&gated, &plain)),
        ("run sweeps", route(&costs(1.0), &Rules::new().min_straight(4).max_straight(10))),
        (
            "lazy legs",
            route(&special(&hooked, [Terrain::Portal("p".into()), Terrain::Portal("p".into())]), &plain),
        ),
        (
            "points of interest",
            field_by(&special(&hooked, [Terrain::Key("k".into()), Terrain::Door("k".into())]), &plain),
        ),
        ("key sets", route(&locked, &plain)),
        ("state tile relaxation", field_by(&costs(0.5), &Rules::new().max_straight(3))),
        ("16-bit brick relaxation", field_by(&cube, &plain)),
        ("brick relaxation", route(&cube, &strict)),
        ("corridors", field_by(&zigzag, &plain)),
        ("turning corridors", field_by(&zigzag, &Rules::new().turn_cost(2.0))),
        ("Dijkstra", near(&zigzag, &Rules::new().diagonal(Diagonal::Cut).diagonal_cost(0.5))),
        ("general", route(&scatter, &Rules::new().tradeoff(true))),
        ("0-1 BFS junction", tree(&costs(0.0))),
    ];
    chosen.iter().for_each(|(expected, found)| assert_eq!(found, expected));
    let reached: BTreeSet<_> = chosen.iter().map(|pair| pair.1).collect();
    assert_eq!(reached, Solver::searches().into_iter().collect());
}
