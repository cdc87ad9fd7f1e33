//! What follows a grid through edits: flows and regions, held against fresh answers.

use fastrand::Rng;
use wallbreak::{
    Cell, Diagonal, Direction, Error, Field, FieldQuery, Flow, Grid, InstructionSet, Limits, Query, Rules,
    Solver, Status, Terrain,
};

use crate::oracle::random::{self, Palette, for_seeds, pick, quota};
use crate::oracle::{Case, Map, Mix, Tile, levels, naive::World, volumes};

/// Any mix, but mostly one with no memory, on a map that is large enough for a repair to be local.
fn case(rng: &mut Rng) -> Case {
    let mut case = match rng.u8(..8) {
        0 => volumes::case(rng),
        1 => volumes::plain_case(rng),
        2 | 3 => levels::case(rng),
        _ => {
            let (size, odds) = ((rng.usize(6..=24), rng.usize(6..=24)), pick(rng, &[0.0, 0.1, 0.3]));
            levels::case_of(rng, size, odds)
        }
    };
    if rng.u8(..6) > 0 || case.map.tiles.len() > 150 {
        let (breaks, break_when, max_straight, min_straight, max_turn) = Default::default();
        let plain =
            Mix { breaks, break_when, max_straight, min_straight, max_turn, turn_cost: 0.0, ..case.mix };
        case.mix = Mix { fewest_breaks: plain.fewest_breaks && rng.u8(..4) == 0, ..plain };
        for tile in case.map.tiles.iter_mut().filter(|tile| matches!(tile, Tile::Gate(_) | Tile::Key(_))) {
            *tile = Tile::Floor(1.0);
        }
    }
    (case.question.heading, case.question.run, case.question.toward) = (None, 0, true);
    (case.mix.tradeoff, case.question.via, case.question.visit) = (false, Vec::new(), Vec::new());
    case.question.goals.push(random::cell(rng, &case.map));
    case
}

fn any_tile(rng: &mut Rng, map: &Map) -> Tile {
    let rare = [
        Tile::Portal("a"),
        Tile::Door("a"),
        Tile::Zone("a"),
        Tile::OneWay(vec!["e"]),
        Tile::Floor(0.0),
        Tile::Floor(0.3),
    ];
    match rng.u8(..40) {
        0 => pick(rng, &[Tile::Key("a"), Tile::Gate("10".into()), Tile::Floor(1e9), Tile::Floor(1e-30)]),
        1..=4 => pick(rng, &rare),
        5..=15 => pick(rng, &[Tile::Wall(1.0, 1), Tile::Wall(1.0, 1), Tile::Solid, Tile::Wall(2.0, 3)]),
        _ => pick(rng, &map.tiles),
    }
}

/// Any kind of edit. Some are refused, and must then leave no trace.
fn edit(rng: &mut Rng, map: &Map, grid: &mut Grid) {
    let (cell, other, way) = (random::cell(rng, map), random::cell(rng, map), pick(rng, &Direction::ALL));
    let _ = match rng.u8(..32) {
        0 | 1 => grid.set_fence(cell, cell.step(way), rng.u8(..4) > 0),
        2 => grid.set_link(cell, other, pick(rng, &[0.0, 1.0, 2.5])),
        3 => {
            let (from, to, _) = grid.links().next().unwrap_or_default();
            grid.remove_link(from, to).map(drop)
        }
        4 => {
            let [one, other] = grid.fences().next().unwrap_or_default();
            grid.set_fence(one, other, false)
        }
        5 | 6 if grid.has_elevation() => grid.set_elevation_at(cell, pick(rng, &[0.0, 0.5, 3.0, f64::NAN])),
        7 | 8 if grid.has_direction_costs() => {
            grid.set_direction_cost(cell, way, pick(rng, &[0.0, 1.0, 2.0, f64::INFINITY]))
        }
        9 | 10 => {
            grid.fill_rect(cell.row..cell.row + 2, cell.col..cell.col + 3, &any_tile(rng, map).terrain())
        }
        _ => grid.set(cell, any_tile(rng, map).terrain()),
    };
}

fn assert_fresh(flow: &Flow, fresh: &Field, map: &Map) {
    assert_eq!(flow.field().to_vec(), fresh.to_vec());
    for cell in map.cells() {
        assert_eq!(flow.step(cell).ok(), fresh.step(cell).ok(), "at {cell}");
    }
}

#[test]
fn after_any_edits_a_flow_is_a_fresh_field() {
    let mut repairs = 0;
    for_seeds(280, |rng| {
        let mut case = case(rng);
        let (mut grid, rules, mut solver) = (case.map.grid(), case.mix.rules(), Solver::new());
        let mut query = case.question.field_query();
        if !case.question.outside && rng.u8(..6) == 0 {
            query = query.start_costs(case.question.goals.iter().map(|_| pick(rng, &[0.0, 1.0, 2.5, 9.0])));
        }
        let Ok(mut flow) = solver.flow(&grid, &rules, &query) else { return };
        for _ in 0..12 {
            // A snapshot makes the edit copy the map, and its journal.
            let (before, _snapshot) = (flow.field().to_vec(), (rng.u8(..8) == 0).then(|| grid.clone()));
            (0..pick(rng, &[1, 1, 1, 2, 6])).for_each(|_| edit(rng, &case.map, &mut grid));
            if rng.u8(..8) == 0 {
                case.question.goals[0] = random::cell(rng, &case.map);
                query = case.question.field_query();
                flow.set_goals(case.question.goals.clone()).unwrap();
            }
            let changed = flow.update(&grid).map(Vec::from_iter);
            let fresh = match solver.field(&grid, &rules, &query) {
                Ok(fresh) => fresh,
                Err(error) => {
                    assert_eq!((changed, flow.step(Cell::new(0, 0))), (Err(error), Ok(None)));
                    continue;
                }
            };
            assert_fresh(&flow, &fresh, &case.map);
            let differing = case.map.cells().filter(|&cell| before[case.map.index(cell)] != fresh.cost(cell));
            assert_eq!(changed, Ok(differing.collect()));
            repairs += usize::from(flow.field().search() == "repair");
        }
    });
    assert!(repairs >= quota(1500), "{repairs}");
}

#[test]
fn a_rebuilt_flow_lists_its_changes_on_wide_maps_that_it_covers_in_part() {
    for_seeds(60, |rng| {
        let (cost, cols) = (pick(rng, &[1.0, 300.0, 0.3]), pick(rng, &[32, 65, 100, 160]));
        let map = Map::from_fn(40, cols, |cell| Tile::Floor(cost * (1 + (cell.row ^ cell.col) % 3) as f64));
        let (grid, rules) = (map.grid(), Rules::new().breaks(pick(rng, &[0, 0, 1])));
        let query = FieldQuery::toward([random::cell(rng, &map)]).max_cost(cost * pick(rng, &[60.0, 1e6]));
        let mut solver = Solver::new().instruction_set(pick(rng, &InstructionSet::available()));
        let mut flow = solver.flow(&grid, &rules, &query).unwrap();
        for _ in 0..3 {
            let before = flow.field().to_vec();
            // Another grid has another history, so there is nothing to repair from.
            let mut other = map.grid();
            other.set(random::cell(rng, &map), Terrain::WALL).unwrap();
            flow.set_goals([random::cell(rng, &map)]).unwrap();
            let changed: Vec<_> = flow.update(&other).unwrap().collect();
            let differing = map.cells().filter(|&cell| before[map.index(cell)] != flow.cost(cell));
            assert_eq!(changed, Vec::from_iter(differing));
        }
    });
}

#[test]
fn a_flow_that_was_edited_from_nothing_is_optimal() {
    for_seeds(200, |rng| {
        let mut case = case(rng);
        case.map
            .tiles
            .iter_mut()
            .filter(|tile| matches!(tile, Tile::Key(_)))
            .for_each(|tile| *tile = Tile::Solid);
        let mut grid = Map { tiles: vec![Tile::Floor(1.0); case.map.tiles.len()], ..case.map.clone() }.grid();
        let mut flow = Solver::new().flow(&grid, &case.mix.rules(), &case.question.field_query()).unwrap();
        for cell in case.map.cells().take(200) {
            grid.fill(&[cell], &case.map.at(cell).terrain()).unwrap();
            flow.update(&grid).unwrap();
        }
        case.map.cells().for_each(|cell| grid.fill(&[cell], &case.map.at(cell).terrain()).unwrap());
        flow.update(&grid).unwrap();
        for (found, (_, least)) in flow.field().to_vec().into_iter().zip(World::new(&case).field()) {
            assert!(found == least || (found - least).abs() <= 1e-9 * least, "{found} for {least}: {case:?}");
        }
    });
}

#[test]
fn a_flow_catches_up_after_more_edits_than_are_remembered_and_with_other_grids() {
    let (map, rules, goals) = (Map::from_fn(70, 70, |_| Tile::Floor(1.0)), Rules::new(), [Cell::new(3, 3)]);
    let (mut grid, rng) = (map.grid(), &mut Rng::with_seed(1));
    let mut flow = grid.flow(goals, &rules).unwrap();
    let mut twin = grid.clone();
    (0..3000).for_each(|_| grid.set(random::cell(rng, &map), Terrain::Floor(rng.u8(1..9).into())).unwrap());
    twin.set(Cell::new(3, 4), Terrain::WALL).unwrap();
    for grid in [&grid, &twin, &grid] {
        flow.update(grid).unwrap();
        assert_fresh(&flow, &Solver::new().field(grid, &rules, &FieldQuery::toward(goals)).unwrap(), &map);
    }
    let error = flow.update(&Grid::new(70, 71).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the flow's grid must be of the shape 70,70, not of the shape 70,71");
    assert!(
        flow.set_goals([Cell::new(70, 0)]).is_err() && flow.set_goals([]).is_err() && flow.goals() == goals
    );
}

#[test]
fn a_small_edit_takes_little_work_and_a_stopped_update_is_made_up_for() {
    let (mut grid, rules) = (Grid::new(300, 300).unwrap(), Rules::new().diagonal(Diagonal::Strict));
    let mut flow = grid.flow([Cell::new(0, 0)], &rules).unwrap();
    let mut solver = Solver::new().limits(Limits::new().max_work(300));
    grid.set(Cell::new(200, 100), Terrain::WALL).unwrap();
    assert!(flow.update_with(&mut solver, &grid).unwrap().any(|cell| cell == Cell::new(200, 100)));
    assert_eq!(flow.field().status(), Status::Found);

    grid.set(Cell::new(0, 1), Terrain::WALL).unwrap();
    flow.update_with(&mut solver, &grid).unwrap();
    assert_eq!((flow.field().status(), flow.step(Cell::new(5, 5))), (Status::OutOfWork, Ok(None)));
    assert_eq!(flow.update(&grid).unwrap().len(), 300 * 300 - 2);
}

#[test]
fn a_portal_that_a_radius_closes_leads_nowhere() {
    let (mut grid, at) = (Grid::from_text("....*......").unwrap(), |col| Cell::new(0, col));
    grid.fill(&[at(0), at(8)], &Terrain::Portal("a".into())).unwrap();
    let mut flow = grid.flow([at(10)], &Rules::new().radius(1.0)).unwrap();
    for (terrain, cost) in [(Terrain::WALL, f64::INFINITY), (Terrain::FLOOR, 2.0)] {
        grid.set(at(7), terrain).unwrap();
        flow.update(&grid).unwrap();
        assert_eq!(flow.cost(at(0)), cost);
    }
}

fn has_route(grid: &Grid, rules: &Rules, start: Cell, goals: &[Cell]) -> Result<bool, Error> {
    match Solver::new().general_only().route(grid, rules, &Query::many([start], goals.to_vec())) {
        Err(Error::NotFloor { .. }) => Ok(false),
        Err(Error::InVolume { cause, .. }) if matches!(*cause, Error::NotFloor { .. }) => Ok(false),
        route => Ok(route?.status() == Status::Found),
    }
}

#[test]
fn cells_are_connected_just_if_a_route_joins_them() {
    for_seeds(200, |rng| {
        let Case { map, mix, .. } = &case(rng);
        let (mut grid, rules) = (map.grid(), &mix.rules());
        for _ in 0..10 {
            let _snapshot = (rng.u8(..8) == 0).then(|| grid.clone());
            (0..pick(rng, &[1, 1, 3, 20])).for_each(|_| edit(rng, map, &mut grid));
            let mut cells = |most| (0..rng.u8(1..=most)).map(|_| random::cell(rng, map)).collect::<Vec<_>>();
            let (starts, goals, built) = (cells(5), cells(2), cells(12));
            let mut edited = grid.clone();
            edited.fill(&built, &Terrain::Solid).unwrap();
            let is_cut = |&start: &Cell| {
                has_route(&grid, rules, start, &goals) == Ok(true)
                    && has_route(&edited, rules, start, &goals) == Ok(false)
            };
            let cut: Vec<_> = starts.iter().copied().filter(is_cut).collect();
            assert_eq!(grid.would_cut(&built, &starts, &goals, rules).unwrap_or_default(), cut);
            for &start in &starts {
                assert_eq!(
                    grid.connected(start, goals[0], rules),
                    has_route(&grid, rules, start, &goals[..1])
                );
            }
        }
    });
}

#[test]
fn regions_follow_a_maze_that_is_cut_and_mended_with_no_search() {
    for_seeds(30, |rng| {
        let palette = Palette { walls: 0.0, solids: 0.0, ..Palette::plain(rng) };
        let (map, rules) = (random::maze(rng, (31, 41), &palette), Rules::new());
        let (mut grid, mut idle) = (map.grid(), Solver::new().limits(Limits::new().max_work(0)));
        for _ in 0..100 {
            let [cell, start, goal] = [(); 3].map(|()| random::cell(rng, &map));
            grid.set(cell, if rng.u8(..3) == 0 { Terrain::WALL } else { Terrain::FLOOR }).unwrap();
            assert_eq!(idle.connected(&grid, &rules, start, goal), has_route(&grid, &rules, start, &[goal]));
        }
    });
}

#[test]
fn a_rectangle_or_a_mask_is_one_edit_or_none() {
    let mut grid = Grid::new(2, 3).unwrap();
    grid.fill_mask(&[true, false, false, false, false, true], &Terrain::WALL).unwrap();
    assert!(grid.fill_mask(&[true; 5], &Terrain::Solid).is_err());
    assert!(grid.fill_rect(0..3, 0..1, &Terrain::Solid).is_err());
    assert!(grid.fill_rect(0..1, 0..1, &Terrain::Floor(-1.0)).is_err());
    grid.fill_rect(0..usize::MAX, 1..1, &Terrain::Solid).unwrap();
    assert_eq!(grid, Grid::from_text("#..\n..#").unwrap());
}
