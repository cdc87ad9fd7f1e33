//! The rules of game levels and of terrain, in random mixes with all the others.

use std::collections::BTreeSet;

use fastrand::Rng;
use wallbreak::{
    Action, Batch, Cell, Claim, Diagonal, Direction, Error, FieldQuery, Grid, Hex, Limits, Query, Rules,
    Solver, Status, Terrain,
};

use crate::oracle::naive::World;
use crate::oracle::random::{self, Palette, for_seeds, pick};
use crate::oracle::{Case, Map, Mix, Question, Tile, check, levels};

const ROUTES: u64 = 2500;

#[test]
fn routes_are_optimal_and_legal() {
    for_seeds(ROUTES, |rng| drop(check::route(&levels::case(rng))));
}

#[test]
fn fields_are_optimal_and_lead_to_their_sources() {
    for_seeds(600, |rng| drop(check::field(&levels::for_field(levels::case(rng)))));
}

fn rules_in_force(Case { map, mix, question }: &Case) -> Vec<(&'static str, bool)> {
    let has = |is_kind: fn(&Tile) -> bool| map.tiles.iter().any(is_kind);
    vec![
        ("keys", has(|tile| matches!(tile, Tile::Key(_))) && has(|tile| matches!(tile, Tile::Door(_)))),
        ("portals", has(|tile| matches!(tile, Tile::Portal(_)))),
        ("zones", has(|tile| matches!(tile, Tile::Zone(_)))),
        ("one-way cells", has(|tile| matches!(tile, Tile::OneWay(_)))),
        ("gates", has(|tile| matches!(tile, Tile::Gate(_)))),
        ("links", !map.links.is_empty()),
        ("fences", !map.fences.is_empty()),
        ("hex", mix.hex.or(map.hex).is_some()),
        ("footprint", mix.footprint.is_some()),
        ("snap_start", mix.snap_start.is_some()),
        ("min_straight", mix.min_straight > Some(1)),
        ("max_straight", mix.max_straight.is_some()),
        ("max_turn", mix.max_turn.is_some()),
        ("via", !question.via.is_empty()),
        ("visit", !question.visit.is_empty()),
        ("knight", mix.knight),
        ("max_slope", mix.max_slope.is_some()),
        ("slope_cost", mix.slope_cost.is_some()),
        ("direction_costs", !map.direction_costs.is_empty()),
        ("diagonal", mix.diagonal != Diagonal::Never),
        ("cell_size", mix.cell_size.is_some()),
        ("step_cost", mix.mean),
        ("ride_walls", mix.ride_walls),
        ("turn_cost", mix.turn_cost > 0.0),
        ("radius", mix.radius.is_some()),
        ("avoid_walls", mix.avoid_walls.is_some()),
        ("breaks", mix.breaks.is_some()),
        ("break_cost", mix.break_cost.is_some()),
        ("fewest_breaks", mix.fewest_breaks),
        ("break_when", mix.break_when.is_some()),
        ("tradeoff", mix.tradeoff),
        ("block", !question.blocked.is_empty()),
        ("max_cost", question.max_cost.is_some()),
        ("within", question.within > 0.0),
        ("closest", question.closest),
        ("outside", question.outside),
    ]
}

#[test]
fn the_mixes_cover_every_pair_of_rules_that_is_not_refused() {
    let cases: Vec<_> =
        (0..ROUTES).map(|seed| rules_in_force(&levels::case(&mut Rng::with_seed(seed)))).collect();
    let pairs = (0..cases[0].len()).flat_map(|one| (0..one).map(move |other| [other, one]));
    let unmet = pairs.filter(|pair| !cases.iter().any(|rules| pair.iter().all(|&rule| rules[rule].1)));
    let breaking = ["breaks", "break_cost", "fewest_breaks", "break_when", "tradeoff"];
    let refused = (breaking.into_iter().flat_map(|rule| [["footprint", rule], ["radius", rule]]))
        .chain(["footprint", "knight", "direction_costs", "diagonal", "cell_size"].map(|rule| ["hex", rule]))
        .chain([["ride_walls", "avoid_walls"], ["knight", "direction_costs"]]);
    assert_eq!(
        unmet.map(|pair| pair.map(|rule| cases[0][rule].0)).collect::<BTreeSet<_>>(),
        refused.collect()
    );
}

/// The specialised searches for levels support few other rules, and tiles need room.
#[test]
fn plain_levels_are_optimal_either_side_of_a_tile() {
    for_seeds(30, |rng| {
        let size = (pick(rng, &[9, 16, 17, 33]), pick(rng, &[16, 18, 31, 40]));
        let mut case = levels::case_of(rng, size, 0.15);
        let Mix { hex, keys, portal_cost, zones, diagonal, ride_walls, mean, break_cost, .. } = case.mix;
        case.mix = Mix {
            hex,
            keys,
            portal_cost,
            zones,
            diagonal,
            ride_walls,
            mean,
            break_cost,
            snap_start: Some(99.0),
            ..Mix::default()
        };
        case.map
            .tiles
            .iter_mut()
            .filter(|tile| matches!(tile, Tile::Gate(_)))
            .for_each(|tile| *tile = Tile::Floor(1.0));
        case.question.visit.truncate(2);
        check::route(&case);
        case.mix.breaks = (rng.u8(..4) == 0).then_some(2);
        check::field(&levels::for_field(case));
    });
}

#[test]
fn runs_over_costs_are_optimal_either_side_of_a_tile() {
    for_seeds(40, |rng| {
        let palette = Palette {
            costs: &[1.0, 2.0, 5.0, 9.0],
            walls: pick(rng, &[0.0, 0.1]),
            solids: 0.0,
            ..Palette::plain(rng)
        };
        let [short, long] = [pick(rng, &[1, 5, 12]), pick(rng, &[7, 31, 32, 33, 66])];
        let size = if rng.u8(..16) == 0 { (34, 35) } else { pick(rng, &[(short, long), (long, short)]) };
        let (min_straight, max_straight) = pick(
            rng,
            &[(Some(4), Some(10)), (None, Some(3)), (Some(2), Some(2)), (Some(3), None), (Some(2), Some(32))],
        );
        let (max_turn, turn_cost) = (pick(rng, &[None, Some(90.0)]), pick(rng, &[0.0, 0.0, 3.0]));
        let (map, mix) = (
            palette.map(rng, size),
            Mix { min_straight, max_straight, max_turn, turn_cost, ..Mix::default() },
        );
        if let Some(question) = random::question(rng, &map, &mix) {
            let case = Case { map, mix, question };
            check::route(&case);
            check::field(&case);
        }
    });
}

const HEXES: [Hex; 4] = [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ];

/// Checks a route and a field, with an easy start, and says which searches could answer.
fn check_both(rng: &mut Rng, mut case: Case) -> Vec<&'static str> {
    let Some(question) = random::question(rng, &case.map, &case.mix) else { return Vec::new() };
    case.question = Question { heading: None, ..question };
    if rng.bool() {
        case.question = Question::new(case.question.starts[0], random::cell(rng, &case.map));
    }
    case.mix.snap_start = Some(99.0);
    let (grid, whole) = (case.map.grid(), levels::for_field(case.clone()));
    if World::new(&case).starts().is_none() {
        return Vec::new();
    }
    check::route_on(&grid, &case);
    check::field_on(&grid, &whole);
    let routes = check::direct_routes(&grid, &case, false).into_iter().map(|route| route.search());
    routes.chain(check::direct_fields(&grid, &whole).into_iter().map(|field| field.search())).collect()
}

#[test]
fn hexagons_over_small_costs_are_optimal_either_side_of_a_tile() {
    let mut swept = 0;
    for_seeds(60, |rng| {
        let costs: &[f64] = pick(rng, &[&[1.0][..], &[1.0, 2.0, 9.0], &[0.0, 1.0, 500.0]]);
        let palette = Palette { costs, walls: pick(rng, &[0.0, 0.2, 0.45]), ..Palette::plain(rng) };
        let size = (pick(rng, &[2, 16, 17, 32]), pick(rng, &[15, 17, 33]));
        let mix = Mix {
            hex: Some(pick(rng, &HEXES)),
            break_cost: pick(rng, &[None, None, Some(3.0)]),
            ..Mix::default()
        };
        let case = Case { map: palette.map(rng, size), mix, question: Question::default() };
        swept += usize::from(check_both(rng, case).contains(&"16-bit tile sweeps"));
    });
    assert!(swept >= random::quota(30), "only {swept} were swept");
}

#[test]
fn levels_in_mazes_are_optimal() {
    let mut counts = [("corridors", 0), ("dead-end filling", 0)];
    for_seeds(200, |rng| {
        let Mix { diagonal, mean, ride_walls, .. } = random::mix(rng);
        let (hex, palette) = (
            rng.bool().then(|| pick(rng, &HEXES)),
            Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) },
        );
        let diagonal = if hex.is_some() { Diagonal::Never } else { diagonal };
        let size = (pick(rng, &[5, 15, 17]), pick(rng, &[9, 17, 33]));
        let mix = Mix { hex, diagonal, mean, ride_walls, ..Mix::default() };
        let mut case = Case { map: random::maze(rng, size, &palette), mix, question: Question::default() };
        levels::furnish(rng, &mut case, 0.25);
        case.map.fences.truncate(4);
        for _ in 0..rng.u8(..3) {
            case.map.set(random::cell(rng, &case.map), Tile::OneWay(vec![pick(rng, &Direction::ALL).name()]));
        }
        let searches = check_both(rng, case);
        counts.iter_mut().for_each(|(name, count)| *count += usize::from(searches.contains(name)));
    });
    assert!(counts.iter().all(|&(_, count)| count >= random::quota(10)), "{counts:?}");
}

#[test]
fn routes_by_links_in_mazes_are_optimal() {
    let mut hopped = 0;
    for_seeds(300, |rng| {
        let palette = Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) };
        let Mix { diagonal, mean, cell_size, .. } = random::mix(rng);
        let mix = Mix { diagonal, mean, cell_size, portal_cost: pick(rng, &[0.0, 2.0]), ..Mix::default() };
        let size = (pick(rng, &[5, 11]), pick(rng, &[9, 17]));
        let mut map = random::maze(rng, size, &palette);
        let floor: Vec<_> = map.cells().filter(|&cell| map.at(cell).is_floor()).collect();
        for name in ["a", "a", "b", "b"] {
            map.set(pick(rng, &floor), Tile::Portal(name));
        }
        map.links.push((pick(rng, &floor), pick(rng, &floor), pick(rng, &[0.0, 5.0])));
        let case = Case { map, mix, question: Question::new(pick(rng, &floor), pick(rng, &floor)) };
        check::route(&case);
        let routes = check::direct_routes(&case.map.grid(), &case, false);
        hopped += usize::from(routes.iter().any(|route| route.search() == "lazy legs"));
    });
    assert!(hopped >= random::quota(150), "lazy legs gave only {hopped} routes");
}

#[test]
fn batches_agree_with_the_naive_solver() {
    for_seeds(80, |rng| {
        let mut case = levels::case(rng);
        let points: Vec<_> = (0..4).map(|_| random::cell(rng, &case.map)).collect();
        let pairs: Vec<_> =
            points.iter().flat_map(|&start| points.iter().map(move |&goal| (start, goal))).collect();
        let (grid, rules) = (case.map.grid(), case.mix.rules());
        let batch = Batch::new(&grid, &rules).threads(1);
        let (costs, matrix) = (batch.costs(&pairs).unwrap(), batch.matrix(&points, &points).unwrap());
        for (at, (start, goal)) in pairs.into_iter().enumerate() {
            case.question = Question::new(start, goal);
            let world = World::new(&case);
            let best = world.starts().map_or(f64::INFINITY, |_| world.route().choice.1);
            for cost in [costs.as_slice()[at], matrix.as_slice()[at]] {
                assert!(cost == best || (cost - best).abs() <= 1e-9 * best, "{cost}, not {best}\n{case:?}");
            }
        }
    });
}

#[test]
fn an_edited_level_answers_as_a_new_one_does() {
    for_seeds(100, |rng| {
        let mut case = levels::case(rng);
        let (mut grid, size) = (case.map.grid(), (case.map.rows, case.map.cols));
        case.mix.snap_start = Some(1000.0);
        let other = levels::case_of(rng, size, 0.5).map;
        for _ in 0..6 {
            let cell = random::cell(rng, &case.map);
            match rng.u8(..6) {
                0 => case.map.fences.pop().into_iter().for_each(|fence| {
                    case.map.fences.retain(|other| *other != fence && *other != [fence[1], fence[0]]);
                    grid.set_fence(fence[0], fence[1], false).unwrap();
                }),
                1 if cell.col > 0 => {
                    case.map.fences.push([cell, Cell::new(cell.row, cell.col - 1)]);
                    grid.set_fence(cell, Cell::new(cell.row, cell.col - 1), true).unwrap();
                }
                2 => case
                    .map
                    .links
                    .pop()
                    .into_iter()
                    .for_each(|link| assert!(grid.remove_link(link.0, link.1).unwrap())),
                3 => {
                    let to = random::cell(rng, &case.map);
                    if grid.set_link(cell, to, 1.0).is_ok() {
                        case.map.links.retain(|link| (link.0, link.1) != (cell, to));
                        case.map.links.push((cell, to, 1.0));
                    }
                }
                _ => {
                    case.map.set(cell, other.at(cell).clone());
                    grid.fill(&[cell], &other.at(cell).terrain()).unwrap();
                }
            }
            assert!(grid == case.map.grid(), "{case:?}");
            if World::new(&case).starts().is_some() {
                assert_eq!(
                    check::route_on(&grid, &case),
                    case.route(&mut Solver::new(), &case.map.grid()).unwrap()
                );
            }
        }
    });
}

#[test]
fn verify_goes_by_the_actions_or_else_by_the_cheapest_legal_reading() {
    let (mut grid, path) = (Grid::from_text(".5.").unwrap(), [0, 1, 2].map(|col| Cell::new(0, col)));
    grid.set_link(path[0], path[1], 2.0).unwrap();
    let verdict = |rules: Rules, claim: Claim| {
        Solver::new().verify(&grid, &rules, &Query::new(path[0], path[2]), &claim).unwrap().to_string()
    };
    let by = |actions: [Action; 2]| Claim::new(path).actions(actions);
    assert_eq!(verdict(Rules::new(), Claim::new(path).cost(3.0)), "the answer is right");
    assert_eq!(verdict(Rules::new(), by([Action::Move; 2])), "a cheaper route exists: it costs 3, not 6");
    assert_eq!(verdict(Rules::new().min_straight(2), Claim::new(path).cost(6.0)), "the answer is right");
    assert!(verdict(Rules::new().min_straight(2), by([Action::Link, Action::Move])).contains("too short"));
    assert!(verdict(Rules::new(), by([Action::Link; 2])).contains("no link joins"));
    assert!(verdict(Rules::new(), by([Action::Link, Action::Ride])).starts_with("wrong actions"));
}

/// A row of keys beside the start, and a corridor of doors of which the first `needed` lie on the way.
fn vault(keys: usize, needed: usize) -> Grid {
    let name = |at: usize| format!("k{at}");
    Grid::from_fn(9, 2 * keys + 2, |Cell { row, col }| match (row, col / 2) {
        (0 | 3, key) if key < keys && row == col % 2 * 3 && key % 2 == col % 2 => Terrain::Key(name(key)),
        (5, _) if col > 0 => Terrain::Solid,
        (6, key) if col % 2 == 1 && key < needed => Terrain::Door(name(key)),
        (7, _) => Terrain::Solid,
        (8, key) if key < keys => Terrain::Door(name(key)),
        _ => Terrain::FLOOR,
    })
    .unwrap()
}

#[test]
fn keys_that_no_route_needs_cost_no_memory() {
    let (grid, mut solver) = (vault(64, 3), Solver::new().limits(Limits::new().max_memory(8 << 20)));
    let query = Query::new(Cell::new(2, 60), Cell::new(6, 129));
    let plain = solver.route(&grid, &Rules::new(), &query).unwrap();
    assert_eq!(plain.cost(), grid.replay(&Rules::new(), &query, plain.path()).unwrap().cost);
    assert_eq!(solver.route(&grid, &Rules::new().turn_cost(1.0), &query).unwrap().status(), Status::Found);
    let field = solver.field(&grid, &Rules::new(), &FieldQuery::new([Cell::new(2, 60)])).unwrap();
    assert_eq!(field.cost(Cell::new(6, 129)), plain.cost());
}

#[test]
fn a_question_that_is_too_large_stops_at_its_limits() {
    let (grid, rules) = (vault(64, 64), Rules::new().turn_cost(1.0));
    let query = Query::new(Cell::new(2, 60), Cell::new(6, 129));
    let within = |limits: Limits| Solver::new().limits(limits).route(&grid, &rules, &query);
    assert_eq!(within(Limits::new().max_work(100_000)).unwrap().status(), Status::OutOfWork);
    assert_eq!(within(Limits::new().max_memory(4 << 20)), Err(Error::MemoryLimit { limit: 4 << 20 }));
}

#[test]
fn many_stops_and_many_portals_take_little_work() {
    let (mut solver, rng) =
        (Solver::new().limits(Limits::new().max_work(20_000_000)), &mut Rng::with_seed(1));
    let map = Map::from_fn(60, 60, |_| Tile::Floor(rng.u8(1..4).into()));
    let query = Query::many([Cell::new(0, 0)], []).visit((0..32).map(|_| random::cell(rng, &map)));
    let tour = solver.route(&map.grid(), &Rules::new(), &query).unwrap();
    assert_eq!(map.grid().replay(&Rules::new(), &query, tour.path()).unwrap().cost, tour.cost());
    let portals = Grid::from_fn(200, 200, |_| Terrain::Portal("all".into())).unwrap();
    for rules in [Rules::new(), Rules::new().turn_cost(1.0), Rules::new().portal_cost(2.0)] {
        let field = solver.field(&portals, &rules, &FieldQuery::new([Cell::new(0, 0)])).unwrap();
        assert_eq!(field.route(Cell::new(199, 199)).unwrap().path().len(), 2);
    }
}

#[test]
fn bad_levels_are_refused_with_the_place_and_the_cause() {
    let (mut grid, [a, b, c]) =
        (Grid::from_text("..*\n...").unwrap(), [0, 1, 2].map(|col| Cell::new(0, col)));
    let said = |outcome: Result<(), Error>| outcome.unwrap_err().to_string();
    assert_eq!(said(grid.set_link(a, c, 0.0)), "the link from 0,0 to 0,2 is refused: 0,2 is solid");
    assert!(said(grid.set_link(a, Cell::new(5, 0), 0.0)).contains("cell 5,0 is off the map"));
    assert!(said(grid.set_link(a, b, -1.0)).contains("its cost must be a finite number from 0 up"));
    assert_eq!(
        said(grid.set_fence(a, c, true)),
        "no fence can lie between 0,0 and 0,2: they do not share a side"
    );
    assert!(said(grid.set(a, Terrain::Key("a,b".into()))).starts_with("a name must be"));
    assert!(grid.set_fence(b, Cell::new(1, 0), true).is_err());
    grid.set_hex(Some(Hex::OddR)).unwrap();
    grid.set_fence(b, Cell::new(1, 0), true).unwrap();
    assert!(said(grid.set_hex(None)).starts_with("no fence can lie between 0,1 and 1,0"));
    let route = |grid: &Grid, rules: Rules| said(grid.route(a, b, &rules).map(drop));
    assert!(
        route(&grid, Rules::new().diagonal(Diagonal::Cut)).starts_with("hex cannot be used with diagonal")
    );
    assert!(route(&grid, Rules::new().hex(Hex::EvenQ)).contains("another way"));
    assert!(route(&vault(65, 1), Rules::new()).contains("at most 64 names"));
    assert!(
        said(Rules::new().footprint(2, 2).breaks(1).check())
            .starts_with("footprint cannot be used with breaks")
    );
    assert!(said(Rules::new().zone("sea", Terrain::Key("k".into())).check()).contains("sea=key:k"));
    let toward = Solver::new().field(&vault(2, 1), &Rules::new(), &FieldQuery::toward([a]));
    assert!(said(toward.map(drop)).starts_with("keys to pick up cannot be used with a field toward goals"));
}
