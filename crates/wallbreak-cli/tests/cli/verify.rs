//! `wallbreak verify`.

use crate::sandbox::{Run, Sandbox};

fn verify(rows: &str, answer: impl AsRef<[u8]>, flags: &str) -> Run {
    let sandbox = Sandbox::with_map(rows);
    sandbox.write("answer", answer);
    sandbox.run(&format!("verify map answer {flags}"))
}

#[test]
fn any_optimal_answer_is_right() {
    let right = [
        ("S./.E", r#"{"path": [[0,0],[0,1],[1,1]]}"#, ""),
        ("S./.E", r#"{"path": [[0,0],[1.0,0.0],[1,1]], "cost": 2.0, "solver": "mine"}"#, ""),
        ("S./.E", r#"{"path": [[0,0],[1,1]], "cost": 1.4142135624}"#, "--diagonal strict"),
        ("S#E", r#"{"status": "unreachable", "cost": Infinity, "path": []}"#, ""),
        ("S#E", r#"{"path": []}"#, ""),
        ("S./.*", r#"{"status": "partial", "path": [[0,0],[1,0]]}"#, "--to 1,1 --closest"),
        ("S./.*", r#"{"status": "partial", "path": [[0,0],[0,1]]}"#, "--to 1,1 --closest"),
        ("...", r#"{"path": [[0,2],[0,1]]}"#, ""),
    ];
    for (rows, answer, flags) in right {
        assert!(verify(rows, answer, flags).answer().starts_with("Right"), "{answer}");
    }
}

#[test]
fn each_kind_of_wrong_answer_is_named() {
    let through = r#""path": [[0,0],[0,1],[0,2]]"#;
    let round = r#""path": [[0,0],[1,0],[1,1],[1,2],[0,2]]"#;
    let wrong = [
        (through.into(), "", "step 1, from 0,0 to 0,1, is illegal: 0,1 is a wall"),
        (through.into(), "--break-when 01", "cannot be broken at that tick"),
        (through.into(), "--fewest-breaks", "fewer breaks exists: it uses 0, not 1"),
        (round.into(), "--breaks 1", "a cheaper route exists: it costs 2, not 4"),
        (round.into(), "--max-cost 3", "above the limit"),
        (format!(r#"{round}, "cost": 4.000000000001"#), "", "wrong cost"),
        (format!(r#"{round}, "cost": null"#), "", "wrong cost"),
        (format!(r#"{round}, "status": "partial""#), "--closest", "wrong status"),
        (format!(r#"{round}, "status": "unreachable""#), "", "wrong status"),
        (format!(r#"{through}, "breaks": 0"#), "--breaks 1", "wrong breaks"),
        (format!(r#"{through}, "broken": []"#), "--breaks 1", "wrong broken"),
        (
            format!(r#"{through}, "tradeoff": [{{"breaks": 1, "cost": 2}}]"#),
            "--tradeoff",
            "it is [0: 4, 1: 2]",
        ),
        (r#""status": "unreachable""#.into(), "", "a route exists"),
        (r#""status": "unreachable""#.into(), "--block 1,1 --closest", "a route exists"),
        (r#""status": "found", "path": []"#.into(), "", "the path is empty"),
        (r#""path": [[0,0]]"#.into(), "", "not a goal"),
        (r#""path": [[0,0]]"#.into(), "--closest", "a route exists"),
        (r#""path": [[0,0],[1,0]]"#.into(), "--block 1,2 --closest", "a closer route exists: it ends at 1,1"),
        (r#""path": [[0,2]]"#.into(), "", "not a start"),
        (r#""path": [[0,0],[-1,0]]"#.into(), "", "to -1,0, is illegal: it leaves the map"),
        (r#""path": [[0,0],[0,2]]"#.into(), "", "not neighbours"),
    ];
    for (answer, flags, words) in wrong {
        let run = verify("S#E/...", format!("{{{answer}}}"), flags);
        assert!(run.status == 1 && run.out.contains(words), "{answer} under {flags}: {run:?}");
    }
}

#[test]
fn an_answer_may_be_saved_as_a_windows_shell_saves_it() {
    let answer = "\u{feff}{\"path\": [[0,0],[0,1]]}\r\n";
    verify("SE", answer, "").answer();
    verify("SE", answer.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "").answer();
}

#[test]
fn what_is_no_answer_is_bad_input() {
    verify("SE", "{\n\"path\": [[0,0],]}", "").assert_refused("answer: line 2, column 16");
    verify("SE", "", "").assert_refused("answer: ");
    verify("SE", r#"{"status": "found", "cells": []}"#, "").assert_refused("expected a route's answer");
    verify("SE", r#"{"path": [[0,0],[0,0.5]]}"#, "").assert_refused("path[1] must be [row, col]");
    verify("SE", r#"{"path": [[0,0]]}"#, "--to 7,7").assert_refused("off the map");
}
