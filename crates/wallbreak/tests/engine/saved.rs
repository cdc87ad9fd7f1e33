//! Grids, rules and answers through serde, in a text format and a binary one.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wallbreak::{
    Batch, Cell, Corridor, CorridorQuery, Costs, Field, FieldQuery, Grid, Limits, Route, Rules, Solver,
    Status, Tree, TreeQuery, Volume,
};

use crate::oracle::random::{for_seeds, pick};
use crate::oracle::{levels, volumes};

fn copies<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    let (text, bytes) = (serde_json::to_string(value).unwrap(), postcard::to_allocvec(value).unwrap());
    [serde_json::from_str(&text).unwrap(), postcard::from_bytes(&bytes).unwrap()]
}

fn comes_back<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: &T) {
    copies(value).iter().for_each(|copy| assert_eq!(copy, value));
}

#[test]
fn whatever_is_saved_comes_back() {
    for_seeds(300, |rng| {
        let kinds = [levels::case, levels::case, volumes::case];
        let case = pick(rng, &kinds)(rng);
        let (grid, rules, solver) = (case.map.grid(), case.mix.rules(), &mut Solver::new());
        let starts = &case.question.starts;
        comes_back(&grid);
        comes_back(&rules);
        Volume::try_from(grid.clone()).iter().for_each(comes_back);
        comes_back(&case.route(solver, &grid).unwrap());
        comes_back(&Batch::new(&grid, &rules).threads(1).matrix(&starts[..1], starts).unwrap());
        solver
            .connect(&grid, &TreeQuery::new(starts.iter().copied().take(3)).by_length(rng.bool()))
            .iter()
            .for_each(comes_back);
        if let Ok(corridor) =
            solver.corridor(&grid, &rules, &CorridorQuery::new(case.question.query()).slack(1.0))
        {
            copies(&corridor).iter().for_each(|copy| {
                assert_eq!((copy.to_vec(), copy.cost()), (corridor.to_vec(), corridor.cost()))
            });
        }
        let field = levels::for_field(case.clone()).field(solver, &grid).unwrap();
        let all = |field: &Field| {
            let nearest = field.allocation().unwrap();
            Vec::from_iter(
                case.map.cells().map(|cell| (field.cost(cell), field.step(cell), nearest.get(cell))),
            )
        };
        copies(&field).iter().for_each(|copy| assert_eq!(all(copy), all(&field)));
    });
}

#[test]
fn endless_rules_and_a_field_to_the_outside_come_back() {
    comes_back(&Rules::new().snap_start(f64::INFINITY).max_turn(f64::INFINITY));
    let query = FieldQuery::toward([Cell::new(3, 3)]).start_costs([0.5]).outside(true);
    let field = Solver::new().field(&Grid::new(7, 7).unwrap(), &Rules::new(), &query).unwrap();
    copies(&field).iter().for_each(|copy| assert_eq!(copy.to_vec(), field.to_vec()));
}

#[test]
fn a_stopped_field_stays_so() {
    let mut solver = Solver::new().limits(Limits::new().max_work(1));
    let field = solver.field(&Grid::new(9, 9).unwrap(), &Rules::new(), &FieldQuery::new([Cell::new(0, 0)]));
    for copy in copies(&field.unwrap()) {
        assert_eq!((copy.status(), copy.cost(Cell::new(0, 0))), (Status::OutOfWork, f64::INFINITY));
    }
}

fn stored<T: DeserializeOwned>(name: &str, change: Value) -> Result<T, String> {
    let mut value =
        serde_json::from_str::<Value>(include_str!("../saved/version-1.json")).unwrap()[name].take();
    value.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    serde_json::from_value(value).map_err(|error| error.to_string())
}

#[test]
fn the_files_of_version_1_open() {
    let (grid, rules) =
        (stored::<Grid>("grid", json!({})).unwrap(), stored::<Rules>("rules", json!({})).unwrap());
    let route = stored::<Route>("route", json!({})).unwrap();
    let again = grid.route(Cell::new(0, 0), Cell::new(1, 3), &rules).unwrap();
    assert_eq!((route.cost(), route.path(), route.breaks()), (again.cost(), again.path(), 1));
    assert_eq!(
        (grid.fences().count(), grid.links().len(), grid.elevation_at(Cell::new(1, 1))),
        (1, 1, Some(0.5))
    );
    assert_eq!(stored::<Field>("field", json!({})).unwrap().cost(Cell::new(1, 3)), route.cost());
    assert_eq!(stored::<Costs>("costs", json!({})).unwrap().as_slice(), [route.cost(), f64::INFINITY]);
    assert_eq!(stored::<Tree>("tree", json!({})).unwrap().cells().len(), 3);
    assert_eq!(stored::<Corridor>("corridor", json!({})).unwrap().to_vec(), [2.0; 3]);
    assert_eq!(stored::<Volume>("volume", json!({})).unwrap().size(), [2, 1, 2]);
    // The first release wrote no version.
    assert_eq!(serde_json::from_str::<Rules>(r#"{"breaks": 2}"#).unwrap(), Rules::new().breaks(2));
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    let faults = [
        (json!({ "version": 2 }), "it has the format version 2, but this release of wallbreak reads up to 1"),
        (json!({ "rows": 1u64 << 40 }), "costs has 8 cells, where 4398046511104 are needed"),
        (json!({ "hardness": [1] }), "hardness has 1 cells, where 8 are needed"),
        (json!({ "costs": [1, 1, 1, -1, 1, 1, 1, 1] }), "cell 0,3 has the cost -1"),
        (json!({ "costs": ["one"] }), r#"expected a number, "inf" or "NaN""#),
        (json!({ "special": { "key:a": [{ "row": 5, "col": 0 }] } }), "cell 5,0 is off the map"),
        (json!({ "layers": 0 }), "layers must be a number that divides the 2 rows"),
        (json!({ "elevation": [0] }), "has 1 cells, where 8 are needed"),
    ];
    for (change, cause) in faults {
        let error = stored::<Grid>("grid", change).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(stored::<Volume>("grid", json!({})).unwrap_err(), "it is a flat map, and no volume");
}
