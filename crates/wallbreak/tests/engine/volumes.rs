//! Volumes: against the naive solver, against flat maps, and what they refuse.

use wallbreak::{
    Cell, Diagonal, Error, FieldQuery, Grid, Hex, Query, Rules, Solver, Status, Terrain, TreeQuery, Volume,
    Voxel,
};

use crate::oracle::random::{self, for_seeds, quota};
use crate::oracle::{Case, Map, Mix, check, levels, volumes};

#[test]
fn routes_are_optimal_and_legal_under_any_mix() {
    for_seeds(1200, |rng| drop(check::route(&volumes::case(rng))));
}

#[test]
fn fields_are_optimal_under_any_mix() {
    for_seeds(500, |rng| drop(check::field(&levels::for_field(volumes::case(rng)))));
}

#[test]
fn bricks_agree_with_the_oracle() {
    let mut answered = Vec::new();
    for_seeds(60, |rng| {
        let case = volumes::plain_case(rng);
        let grid = case.map.grid();
        check::route_on(&grid, &case);
        check::field_on(&grid, &case);
        answered.extend(check::direct_fields(&grid, &case).iter().map(|field| field.search()));
    });
    for name in ["16-bit brick relaxation", "brick relaxation"] {
        assert!(answered.iter().filter(|&&search| search == name).count() + 1 > quota(6), "{name}");
    }
}

/// Too large for the oracle, so that a search that stops early leaves most bricks alone.
#[test]
fn bricks_agree_with_the_general_search_in_larger_volumes() {
    for_seeds(30, |rng| {
        let Case { map, mix, .. } = volumes::plain_case(rng);
        let size = [rng.usize(17..24), rng.usize(17..24), rng.usize(32..70)];
        let volume = Volume::from_fn(size, |voxel| match (voxel.layer + voxel.row + voxel.col) % 5 {
            0 => Terrain::FLOOR,
            _ => random::pick(rng, &map.tiles).terrain(),
        });
        let (volume, rules) = (volume.unwrap(), mix.rules());
        let mut floor = std::iter::repeat_with(|| size.map(|side| rng.usize(..side)))
            .filter(|at| at.iter().sum::<usize>() % 5 == 0)
            .map(|[layer, row, col]| volume.cell(Voxel::new(layer, row, col)).unwrap());
        let start = floor.next().unwrap();
        let field =
            |mut solver: Solver| solver.field(volume.grid(), &rules, &FieldQuery::new([start])).unwrap();
        let (fast, general) = (field(Solver::new()), field(Solver::new().general_only()));
        let same = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-9 * b;
        assert!(
            fast.to_vec().into_iter().zip(general.to_vec()).all(|(a, b)| same(a, b)),
            "{}",
            fast.search()
        );
        for goal in floor.take(6) {
            let route = volume.grid().route(start, goal, &rules).unwrap();
            assert!(same(route.cost(), general.cost(goal)), "{route:?}");
            if route.status() == Status::Found {
                let replay = volume.grid().replay(&rules, &Query::new(start, goal), route.path()).unwrap();
                assert!(replay.arrives && same(replay.cost, route.cost()));
            }
        }
    });
}

#[test]
fn a_volume_of_one_layer_equals_the_flat_map() {
    for_seeds(600, |rng| {
        let mut flat = random::case(rng);
        // Every voxel of one layer is on a face.
        flat.question.goals.push(random::cell(rng, &flat.map));
        (flat.question.outside, flat.mix.tradeoff) = (false, false);
        let mix = volumes::deepen(rng, flat.mix.clone());
        flat.mix.diagonal = mix.diagonal;
        let deep = Case { map: Map { layers: Some(1), ..flat.map.clone() }, mix, ..flat.clone() };
        let [flat, deep] = [flat, deep].map(|case| {
            let (grid, solver) = (case.map.grid(), &mut Solver::new());
            [case.field(solver, &grid).unwrap().to_vec(), vec![case.route(solver, &grid).unwrap().cost()]]
                .concat()
        });
        assert!(
            flat.iter().zip(&deep).all(|(a, b)| a == b || (a - b).abs() <= 1e-9 * a),
            "{flat:?}\n{deep:?}"
        );
    });
}

#[test]
fn diagonals_have_their_lengths_and_their_boxes() {
    let (near, far, mut cube) = (Voxel::new(0, 0, 0), Voxel::new(1, 1, 1), Volume::new([2, 2, 2]).unwrap());
    let [strict, squeeze] = [Diagonal::Strict, Diagonal::Squeeze].map(|rule| Rules::new().diagonal(rule));
    let cost = |cube: &Volume, rules: Rules| cube.route(near, far, &rules).unwrap().cost();
    assert_eq!(cost(&cube, Rules::new()), 3.0);
    assert_eq!(cost(&cube, strict.clone()), 3f64.sqrt());
    assert_eq!(cost(&cube, strict.clone().connectivity(18)), 1.0 + 2f64.sqrt());
    assert_eq!(cost(&cube, strict.clone().voxel_size(12.0, 3.0, 4.0)), 13.0);
    cube.set(Voxel::new(0, 1, 1), Terrain::WALL).unwrap();
    assert_eq!((cost(&cube, strict), cost(&cube, squeeze)), (1.0 + 2f64.sqrt(), 3f64.sqrt()));
}

#[test]
fn the_end_of_a_layer_does_not_touch_the_next() {
    let column = Volume::new([2, 5, 1]).unwrap();
    let ends = [Voxel::new(0, 4, 0), Voxel::new(1, 0, 0)].map(|voxel| column.cell(voxel).unwrap());
    let (grid, query) = (column.grid(), Query::new(ends[0], ends[1]));
    assert_eq!(grid.route(ends[0], ends[1], &Rules::new()).unwrap().cost(), 5.0);
    let fault = grid.replay(&Rules::new(), &query, &ends).unwrap_err().to_string();
    assert!(["0,4,0", "1,0,0", "not neighbours"].iter().all(|part| fault.contains(part)), "{fault}");
    assert_eq!(grid.connect(&ends).unwrap().cost(), 4.0);
    assert!(grid.check_tree(&TreeQuery::new(ends), &ends).is_err());
}

#[test]
fn errors_name_voxels() {
    let mut volume = Volume::new([2, 3, 4]).unwrap();
    let (corner, wall) = (Voxel::new(0, 0, 0), Voxel::new(1, 2, 3));
    volume.set(wall, Terrain::WALL).unwrap();
    let fault = |start, goal| volume.route(start, goal, &Rules::new()).unwrap_err().to_string();
    assert!(fault(wall, corner).contains("1,2,3"), "{}", fault(wall, corner));
    assert!(fault(corner, Voxel::new(0, 3, 0)).contains("0,3,0"));
    let costs = Volume::from_costs([2, 1, 2], &[1.0, 1.0, 1.0, -1.0]).unwrap_err().to_string();
    assert!(costs.contains("1,0,1"), "{costs}");
    assert!(matches!(Volume::new([2048, 1024, 1025]), Err(Error::VolumeTooLarge { .. })));
    assert!(matches!(Volume::new([usize::MAX; 3]), Err(Error::VolumeTooLarge { .. })));
    assert_eq!(Volume::new([0, 1, 1]), Err(Error::EmptyMap));
    assert!(Volume::from_grid(Grid::new(5, 2).unwrap(), 2).is_err());
    assert!(Volume::try_from(Grid::new(5, 2).unwrap()).is_err());
}

#[test]
fn rules_for_flat_maps_are_refused_by_name() {
    let (volume, rules) = (Volume::new([3, 3, 3]).unwrap(), Rules::new);
    let refused = [
        ("diagonal", rules().diagonal(Diagonal::Cut)),
        ("hex", rules().hex(Hex::OddR)),
        ("knight", rules().diagonal(Diagonal::Strict).knight(true)),
        ("footprint", rules().footprint(2, 2)),
        ("cell_size", rules().cell_size(1.0, 2.0)),
        ("connectivity", rules().connectivity(18)),
        ("connectivity", rules().diagonal(Diagonal::Strict).connectivity(8)),
    ];
    for (name, rules) in refused {
        let fault = volume.field(Voxel::new(0, 0, 0), &rules).unwrap_err().to_string();
        assert!(fault.contains(name), "{fault}");
    }
    let (mut grid, [one, other]) = (volume.into_grid(), [0, 1].map(|col| Cell::new(0, col)));
    assert!(grid.set_fence(one, other, true).is_err() && grid.set_hex(Some(Hex::OddR)).is_err());
    assert!(grid.set_elevation(&[0.0; 27]).is_err() && grid.set_direction_costs(&[1.0; 108]).is_err());
    let field = Solver::new().field(&grid, &rules(), &FieldQuery::toward([one])).unwrap();
    assert_eq!(field.step(other), Ok(Some(one)));
    assert!(field.directions().is_err());
    let flat = Case::across(
        Map::parse("../.."),
        Mix { cell_depth: Some(2.0), cell_size: Some((1.0, 1.0)), ..Mix::default() },
    );
    assert!(flat.route(&mut Solver::new(), &flat.map.grid()).unwrap_err().to_string().contains("cell_size"));
}
