//! The rules of levels, through flags and files, in each subcommand that takes them.

use serde_json::json;

use crate::sandbox::{Sandbox, run};

#[test]
fn each_flag_changes_the_route_and_verify_agrees() {
    let legend = "--legend a=key:a,A=door:a,p=portal:p,~=zone:sea";
    for (rows, flags, cost) in [
        ("a.SAE", "", 6.0),
        ("a.SAE", "--keys b,a", 2.0),
        ("Sp*pE", "--portal-cost 0.5", 2.5),
        ("S.*.E", "--link 0,1:0,3:2 --link 0,1:0,3:4", 4.0),
        ("SE/..", "--fence 0,0:0,1", 3.0),
        ("S~E", "--zone sea=wall:2 --break-cost 1", 4.0),
        ("S.E./.5..", "--footprint 2,2", 6.0),
        ("#..E", "--from 0,0 --snap-start 1", 2.0),
        ("S*E/.../...", "--min-straight 2", 6.0),
        ("S.E", "--min-straight 3 --heading e --run 1", 2.0),
        ("E.S./....", "--max-turn 90 --heading e", 4.0),
        (".S.E.", "--via 0,4 --via 0,0", 10.0),
        (".S...", "--visit 0,4 --visit 0,0", 5.0),
        ("S./.E", "--hex even-r", 1.0),
    ] {
        let sandbox = Sandbox::with_map(rows);
        let answer = sandbox.run(&format!("route map --json {legend} {flags}")).json();
        assert_eq!(answer["cost"].as_f64(), Some(cost), "{rows} {flags}");
        sandbox.write("answer", answer.to_string());
        sandbox.run(&format!("verify map answer {legend} {flags}")).answer();
        sandbox.run(&format!("route map --show --image map.png {legend} {flags}")).answer();
    }
}

#[test]
fn a_file_of_links_serves_every_question() {
    let sandbox = Sandbox::with_map("S*.E");
    sandbox.write("links", "0,0,0,2,1.5\n");
    sandbox.write("queries", "0,0,0,3\n0,3,0,0\n");
    let answer = |question: &str| sandbox.run(&format!("{question} --links links")).answer();
    assert_eq!(sandbox.run("route map --links links --json").json()["actions"], json!(["link", "move"]));
    assert_eq!(answer("field map").trim(), "0,inf,1.5,2.5");
    answer("field map --toward --directions steps.csv");
    assert_eq!(sandbox.read("steps.csv").trim(), "link:0:2,,e,");
    assert!(answer("batch map queries").contains("2.5"));
}

#[test]
fn a_wide_unit_picks_up_the_keys_that_it_covers() {
    assert!(
        run("SE./..a", "route map --legend a=key:red --footprint 2,2").answer().contains("picked up: red")
    );
}

#[test]
fn a_bad_level_is_refused_with_the_place_and_the_cause() {
    for (flags, words) in [
        ("--link 0,0:0,9", "0,9"),
        ("--link 0,0:0,1", "solid"),
        ("--link 0,0", "R,C:R,C"),
        ("--fence 0,0:0,2", "side"),
        ("--via 3,3", "3,3"),
        ("--zone sea=gate:1", "a cost from 0 up, a wall or solid"),
        ("--run 2", "--heading"),
        ("--hex odd-r --diagonal cut", "--diagonal"),
        ("--footprint 2,2 --breaks 1", "--footprint"),
    ] {
        run("S*E", &format!("route map {flags}")).assert_refused(words);
    }
}

#[test]
fn a_name_is_doubted_only_beside_another_that_nothing_answers_to() {
    for (rows, flags, warning) in [
        ("S~E", "--zone see=2", "no zone 'see'; its zone 'sea' is left out"),
        ("S~E", "--zone sea=2,lava=9", ""),
        ("S~E", "", ""),
        ("SAE", "--keys rde", "no door for the key 'rde', and no key for its door 'red'"),
        ("SAE", "--keys red,blue", ""),
        ("SaAE", "--keys blue", ""),
    ] {
        let said = run(rows, &format!("route map --legend a=key:red,A=door:red,~=zone:sea {flags}")).err;
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{rows} {flags}: {said}");
    }
}

#[test]
fn a_flag_of_another_subcommand_is_not_taken_for_a_slip() {
    run("T.T", "connect map --max-turn 90").assert_refused("only after these subcommands: route, field");
    run("T.T", "connect map --max-memor 90").assert_refused("a similar argument exists: '--max-memory'");
}
