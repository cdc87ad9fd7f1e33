//! The flags that read a map, and world coordinates.

use serde_json::json;

use crate::sandbox::{Sandbox, run};

const RASTER: &str = "ncols 3/nrows 2/xllcorner 100/yllcorner -20/cellsize 10/2 -9999 2/2 3 2";

#[test]
fn points_and_costs_can_be_in_map_units() {
    let route = run(RASTER, "route map --from-xy 101,-1 --to-xy 119,-19 --map-units --json").json();
    assert_eq!((&route["cost"], &route["xy"]), (&json!(50), &json!([[105, -5], [105, -15], [115, -15]])));
    let tree = run(RASTER, "connect map --terminal-xy 101,-1 --terminal 1,0 --json").json();
    assert_eq!(tree["xy"], json!([[105, -5], [105, -15]]));
    run(RASTER, "route map --from-xy 0,0 --to 0,0").assert_refused("x runs from 100 to 130");
    run("S.E", "route map --to-xy 1,1").assert_refused("--to-xy needs a map with coordinates");
    run("S.E", "route map --map-units").assert_refused("--map-units needs a map with coordinates");
    let degrees = run(&RASTER.replace("size 10", "size 0.001"), "field map --from 0,0 --map-units");
    assert!(degrees.status == 0 && degrees.err.contains("degrees"), "{degrees:?}");
}

#[test]
fn outputs_keep_the_georeference() {
    let sandbox = Sandbox::with_map(RASTER);
    sandbox.write("map.prj", r#"LOCAL_CS["Site"]"#);
    for name in ["out.asc", "out.TIF"] {
        sandbox.run(&format!("field map --from 0,0 -o {name}")).answer();
        let info = sandbox.run(&format!("info {name} --json")).json();
        assert_eq!(
            (&info["bounds"], &info["costs"]),
            (&json!([100.0, -20.0, 130.0, 0.0]), &json!([0.0, 9.0]))
        );
    }
    assert_eq!(sandbox.read("out.prj"), sandbox.read("map.prj"));
    sandbox.run("route map --from 0,0 --to 1,0 --geojson out.json").answer();
    assert!(sandbox.read("out.json").contains("[[105,-5],[105,-15]]"));
}

#[test]
fn a_ros_map_measures_its_radius_in_metres_and_keeps_its_image() {
    let keys =
        "image: a.png/resolution: 0.05/origin: [0, 0, 0]/negate: 0/occupied_thresh: 0.65/free_thresh: 0.2";
    let sandbox = Sandbox::with_map(keys);
    sandbox.write("a.png", "P1 6 1 100000");
    assert_eq!(
        sandbox.run("field map --from 0,5 --map-units --radius 0.15").answer(),
        "inf,inf,inf,inf,0.05,0\n"
    );
    sandbox.run("field map --from 0,5 -o a.png").assert_refused("input file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_map_too_large_for_the_memory_is_refused() {
    let sandbox = Sandbox::new();
    // The file is sparse: one row of 400 million black pixels.
    sandbox.write("map", "P4 400000000 1 ");
    std::fs::File::options().append(true).open(sandbox.path("map")).unwrap().set_len(50_000_015).unwrap();
    let script = ["-c", r#"ulimit -v 300000 && exec "$0" info map"#, env!("CARGO_BIN_EXE_wallbreak")];
    crate::sandbox::Run::of(sandbox.program("sh").args(script)).assert_refused("memory");
}
