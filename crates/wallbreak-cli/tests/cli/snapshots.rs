//! The help, and each shape of JSON with its exit status, against the files in `snapshots/`.
//!
//! `WALLBREAK_UPDATE=1` rewrites those.

use std::fs;
use std::path::Path;

use crate::sandbox::{Run, Sandbox, run, updating};

#[track_caller]
fn assert_snapshot(name: &str, found: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/snapshots").join(name);
    if updating() {
        fs::write(&path, found).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(expected == found, "{name} is now as follows; WALLBREAK_UPDATE=1 rewrites it.\n{found}");
}

#[test]
fn each_subcommand_has_its_help_with_an_example() {
    let sandbox = Sandbox::new();
    let overview = sandbox.run("--help").answer();
    assert_snapshot("help.txt", &overview);
    let listed = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"route"));
    assert_snapshot("help-route-brief.txt", &sandbox.run("route -h").answer());
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = sandbox.run(&format!("{name} --help")).answer();
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("wallbreak {name} ")), "{name} has no example");
        assert_snapshot(&format!("help-{name}.txt"), &help);
    }
}

#[test]
fn each_shape_of_json_stays() {
    const RASTER: &str = "ncols 2/nrows 1/xllcorner 100/yllcorner -20/cellsize 5/2 3";
    let cases = [
        ("S#E", "route map --break-when 01"),
        ("S.*E", "route map --closest --diagonal cut --cell-size 1,0.5"),
        ("S*E", "route map --tradeoff"),
        ("S#E/...", "route map --tradeoff"),
        ("T2T", "connect map"),
        ("T#T", "connect map"),
        ("S#*T5E", "info map"),
        (RASTER, "info map"),
        (RASTER, "route map --from 0,0 --to 0,1"),
        (RASTER, "connect map --terminal 0,0 --terminal 0,1"),
        ("1 3 1/010", "judge 16933 map"),
        ("1 4/0110", "judge 2206 map"),
        ("2/1 3/$#$/3 4/****/*$$*/****", "judge 9376 map"),
    ];
    let answers = cases.map(|(rows, args)| {
        let Run { status, out, .. } = run(rows, &format!("{args} --json"));
        format!("{args} on {rows} exits with {status}\n{out}")
    });
    assert_snapshot("json.txt", &answers.join("\n"));
}
