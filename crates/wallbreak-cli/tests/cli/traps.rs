//! Each kind of small input that path finders are known to get wrong, through flags, a file and JSON.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, run};

/// The answer of `route`, which `verify` must accept under the same flags.
#[track_caller]
fn route(rows: &str, flags: &str) -> Value {
    let sandbox = Sandbox::with_map(rows);
    let answer = sandbox.run(&format!("route map --json {flags}")).json();
    sandbox.write("answer", answer.to_string());
    sandbox.run(&format!("verify map answer {flags}")).answer();
    answer
}

fn connect(rows: &str, flags: &str) -> Value {
    run(rows, &format!("connect map --json {flags}")).json()
}

fn unreachable() -> Value {
    json!({"status": "unreachable"})
}

#[test]
fn no_estimate_or_first_sight_hides_the_cheapest_route() {
    assert_eq!(route("S 1 1 1 E/0.25 0.25 0.25 0.25 0.25", "")["cost"], 2.25);
    assert_eq!(route("S..9.E/......", "")["cost"], 7);
    assert_eq!(route("S./.8", "--to 1,1 --diagonal squeeze")["cost"], 9);
}

#[test]
fn each_corner_rule_counts_its_side_cells() {
    for (rows, costs) in [("S./.E", [2, 1, 1, 1]), ("S./#E", [2, 2, 1, 1]), ("S*/#E", [-1, -1, -1, 1])] {
        for (rule, cost) in ["never", "strict", "cut", "squeeze"].into_iter().zip(costs) {
            let answer = route(rows, &format!("--diagonal {rule} --diagonal-cost 1"));
            assert_eq!(answer["cost"].as_i64().unwrap_or(-1), cost, "{rule} on {rows}");
        }
    }
}

#[test]
fn a_start_must_be_floor_and_a_goal_need_not() {
    run(".#.", "route map --from 0,1 --to 0,0 --breaks 5").assert_refused("start 0,1 is a wall");
    run(".*.", "field map --from 0,1").assert_refused("start 0,1 is solid");
    run("S.E", "route map --block 0,0").assert_refused("start 0,0 is blocked");
    assert_eq!(route("S#", "--to 0,1"), unreachable());
}

#[test]
fn a_start_that_is_a_goal_is_a_path_of_one_cell() {
    let answer = route("79", "--from 0,1 --to 0,1");
    assert_eq!(
        answer,
        json!({"status": "found", "cost": 0, "breaks": 0, "path": [[0, 1]], "broken": [], "actions": []})
    );
}

#[test]
fn swapped_axes_are_answered_with_the_shape_and_the_order() {
    for args in ["route map --from 0,0 --to 4,1", "field map --from 4,1", "connect map --terminal 4,1"] {
        run("...../.....", args).assert_refused("has 2 rows and 5 columns; a cell is row,col");
    }
}

#[test]
fn free_cells_end_in_a_path_with_no_loop() {
    let answer = route("S000/0000/0003", "--to 2,3");
    let path = answer["path"].as_array().unwrap();
    assert_eq!(answer["cost"], 3);
    assert!((1..path.len()).all(|at| !path[..at].contains(&path[at])));
}

#[test]
fn costs_of_any_size_come_back_exactly() {
    assert_eq!(route("S 3e-12 2", "--to 0,1")["cost"], 3e-12);
    assert_eq!(route("S 0.1 0.2", "--to 0,2")["cost"], 0.1 + 0.2);
    assert_eq!(route("S 33554433 E", "")["cost"], 33554434);
    assert_eq!(route("S 9007199254740990 E", "")["cost"], 9007199254740991u64);
    run("S 9007199254740991 E", "route map").assert_refused("2^53");
}

#[test]
fn a_cost_that_is_none_is_refused_by_its_place() {
    for cost in ["nan", "-2"] {
        run(&format!("S 2 2/2 {cost} E"), "route map").assert_refused("line 2, column 3");
    }
}

#[test]
fn a_cost_limit_holds_but_forgives_rounding() {
    assert_eq!(route("S34", "--to 0,2 --max-cost 6.5"), unreachable());
    assert_eq!(route("S34", "--to 0,2 --max-cost 7")["cost"], 7);
    assert_eq!(route("S 1.1 2.2", "--to 0,2 --max-cost 3.3")["status"], "found");
}

#[test]
fn of_equally_near_cells_the_cheapest_is_taken() {
    let answer = route(".9./.*./..S", "--to 1,1 --closest --block 2,1");
    assert_eq!((&answer["status"], &answer["path"]), (&json!("partial"), &json!([[2, 2], [1, 2]])));
}

#[test]
fn a_budget_is_kept_for_the_wall_that_needs_it() {
    let cost = |breaks: u32| route("S#..#E/.#.***/...***", &format!("--breaks {breaks}"))["cost"].clone();
    assert_eq!([0, 1, 2].map(cost), [Value::Null, json!(9), json!(5)]);
}

#[test]
fn the_clock_runs_inside_walls_and_from_the_given_tick() {
    let answer = route("S/#/#/E", "--break-when 100");
    assert_eq!(answer["path"], json!([[0, 0], [1, 0], [1, 0], [1, 0], [2, 0], [3, 0]]));
    assert_eq!(answer["broken"], json!([[1, 0], [2, 0]]));
    assert_eq!(route("S#E", "--break-when 100 --start-tick 4")["cost"], 4);
}

#[test]
fn turns_are_counted_for_each_way_into_a_cell() {
    assert_eq!(route("S.#/..#/..E", "--turn-cost 5")["cost"], 9);
    assert_eq!(route("S.E", "--turn-cost 5 --heading s")["cost"], 7);
}

#[test]
fn only_drawn_walls_are_ridden() {
    assert_eq!(route("S/./././E", "--ride-walls")["cost"], 4);
    assert_eq!(route("S#/.#/.#/E.", "--ride-walls")["cost"], 1);
}

#[test]
fn a_tree_finds_its_junction_and_minds_no_island() {
    let tree = connect("3T3/T5T/3T3", "");
    assert_eq!((&tree["cost"], &tree["optimal"]), (&json!(5), &json!(true)));
    assert_eq!(connect("..*T..T", "")["cost"], 2);
    assert_eq!(connect("T*T", "--break-cost 1"), unreachable());
}

#[test]
fn prisoners_share_a_door_or_meet_outside() {
    let doors = |rows| connect(rows, "--outside --legend .=0,#=1")["cost"].clone();
    assert_eq!(doors("*#*/*$*/***/*$*/*#*"), 2);
    assert_eq!(doors("****/*$**/*.##/*$**/****"), 2);
}

#[test]
fn a_legend_leaves_a_maze_matrix_a_maze() {
    assert_eq!(route("8010/0019", "--legend 8=start,9=goal"), unreachable());
    assert_eq!(route("S00/11E", "--legend 1=wall")["cost"], 3);
}

#[test]
fn a_newcomer_is_told_what_is_amiss() {
    const HEAD: &str = "ncols 3/nrows 1/xllcorner 0/yllcorner 0/cellsize 1/";
    let cases = [
        (
            format!("{HEAD}10 80 50"),
            "info map --legend 10=1.5",
            "leaves out 50, 80; such a cell costs its own",
        ),
        (format!("{HEAD}10 80 50"), "info map --legend <50=solid", "but a raster holds only numbers"),
        (format!("{HEAD}10 80 50"), "route map --from 701510,9797990 --to 0,0", "--from-xy and --to-xy take"),
        (
            format!("{HEAD}10 80 50"),
            "field map --slope-cost tobler --sources map",
            "error: the question has no elevation",
        ),
        ("2,3,4".into(), "field map --as-elevation --gis --max-slope 1 --from 0,0", "give --cell-size"),
        ("010//010".into(), "info map --volume", "for a mask of the floor, give --legend 0=wall,1=floor"),
        ("S.E".into(), "field map --sources places", "a GeoPackage is not read"),
    ];
    for (rows, args, said) in cases {
        let sandbox = crate::sandbox::Sandbox::with_map(&rows);
        sandbox.write("places", "SQLite format 3\0");
        let run = sandbox.run(args);
        assert!(run.err.contains(said), "{args}: {}", run.err);
    }
}
