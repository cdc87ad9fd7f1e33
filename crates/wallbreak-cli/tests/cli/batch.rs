//! `wallbreak batch` and `wallbreak matrix`.

use crate::sandbox::{Run, Sandbox};

const HEADER: &str = "from_row,from_col,to_row,to_col,cost\n";

fn with_list(rows: &str, list: &str, args: &str) -> Run {
    let sandbox = Sandbox::with_map(rows);
    sandbox.write("list", list);
    sandbox.run(args)
}

#[test]
fn costs_keep_their_order_and_blocked_ends_are_infinite() {
    let list = "0,1,0,0\n0,0,0,1\n0,2,0,0\n0,0,0,3\n";
    let expected = format!("{HEADER}0,1,0,0,1\n0,0,0,1,4\n0,2,0,0,inf\n0,0,0,3,inf\n");
    assert_eq!(with_list(".4#.", list, "batch map list").answer(), expected);
    assert_eq!(
        with_list(".4#.", &format!("from_row,from_col,to_row,to_col\n{list}"), "batch map list").answer(),
        expected
    );
    assert!(with_list(".4#.", list, "batch map list --breaks 1").answer().ends_with("0,0,0,3,6\n"));
    assert!(with_list(".4#.", list, "batch map list --max-cost 3").answer().contains("0,0,0,1,inf\n"));
    let with_paths = with_list(".4#.", list, "batch map list --paths").answer().replace('"', "'");
    assert!(
        with_paths.ends_with(
            "cost,path\n0,1,0,0,1,'0,1 0,0'\n0,0,0,1,4,'0,0 0,1'\n0,2,0,0,inf,''\n0,0,0,3,inf,''\n"
        )
    );
}

#[test]
fn threads_preparing_and_instruction_sets_change_nothing() {
    let sandbox = Sandbox::with_map(&["..#....#", ".3...#..", "##.#...2"].repeat(10).join("/"));
    let list: String = (0..500).map(|n| format!("{},{},{},{}\n", n % 30, n % 8, n * 7 % 29, n % 7)).collect();
    sandbox.write("list", list);
    let answer = |flags| sandbox.run(&format!("batch map list --diagonal cut {flags}")).answer();
    let alone = answer("--threads 1 --prepare never");
    for flags in ["", "--threads 3 --prepare always", "--instruction-set portable"] {
        assert_eq!(answer(flags), alone, "{flags}");
    }
}

#[test]
fn a_scenario_has_x_first_strict_corners_and_lengths_to_check() {
    let batch = |length, flags| {
        let scenario = format!("version 1\n0\tm.map\t3\t2\t0\t0\t2\t1\t{length}\n");
        with_list(".../...", &scenario, &format!("batch map list {flags}"))
    };
    assert_eq!(batch("2.41421356", "--check").answer(), format!("{HEADER}0,0,1,2,{}\n", 1.0 + 2f64.sqrt()));
    assert_eq!(batch("3", "--check --diagonal never").status, 0);
    assert_eq!(batch("3", "").status, 0);
    let failed = batch("3", "--check");
    assert!(failed.status == 1 && failed.err.contains("line 2: from 0,0 to 1,2 costs 2.41"), "{failed:?}");
}

#[test]
fn a_bad_list_is_refused_by_its_line() {
    with_list("..", "0,0,0,1\n0,0,5,0\n", "batch map list")
        .assert_refused("list: line 2, column 1: goal 5,0 is off");
    with_list("..", "0,0,0,1\n", "batch map list --check").assert_refused("--check needs a Moving AI .scen");
    with_list("..", "0,0\n0,one\n", "matrix map list").assert_refused("list: line 2, column 3");
    with_list("..", "0,0,0,1\n", "matrix map list").assert_refused("this line has 4 fields");
    with_list("..", "", "matrix map list").assert_refused("there are no points");
}

#[test]
fn a_matrix_takes_points_from_a_file_or_marks() {
    let expected = "0,3,inf\n1,0,inf\ninf,inf,0\n";
    for list in
        ["0,0\n0,1\n0,3\n", "\u{feff}name;x;y\r\na;0;0\r\nb;1;0\r\n\r\nc;3;0\r\n", "# row col\n0 0\n0 1\n0 3"]
    {
        assert_eq!(with_list(".3#.", list, "matrix map list").answer(), expected);
    }
    assert_eq!(with_list("T3#T", "", "matrix map --breaks 1").answer(), "0,5\n5,0\n");
}
