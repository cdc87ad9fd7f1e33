//! `wallbreak stress`, on solutions that make each classic mistake and on ones that misbehave.

use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, io};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::read::ZlibDecoder;
use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

/// Built here, as cargo builds no example for a single test, and optimised, as it must solve full sizes.
static SOLUTIONS: LazyLock<String> = LazyLock::new(|| {
    let (folder, name) =
        (env!("CARGO_TARGET_TMPDIR"), format!("mistaken_solutions{}", env::consts::EXE_SUFFIX));
    let building = tempfile::tempdir_in(folder).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mistaken_solutions.rs");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    Run::of(rustc.args(["--edition=2024", "-O", source, "--out-dir"]).arg(building.path())).answer();
    // Another process may be running the last one.
    let binary = format!("{folder}/{name}");
    fs::rename(building.path().join(name), &binary).unwrap();
    binary
});

impl Sandbox {
    fn hunt(&self, options: &str, solution: &[&str]) -> Command {
        let mut command = self.command(&format!("stress {options} --"));
        command.args(solution).env("TMPDIR", self.path(""));
        command
    }

    /// The exit status, and standard output followed by standard error.
    fn stress(&self, options: &str, solution: &[&str]) -> (i32, String) {
        let Run { status, out, err } = Run::of(&mut self.hunt(options, solution));
        (status, out + &err)
    }

    fn stress_mistake(&self, problem: &str, mistake: &str, options: &str) -> (i32, String) {
        self.stress(&format!("{problem} --time-limit 100 {options}"), &[&SOLUTIONS, problem, mistake])
    }
}

/// The text under a title of the report.
fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let part = report.split("\n\n").find(|part| part.starts_with(title));
    part.and_then(|part| part.split_once('\n')).unwrap_or_else(|| panic!("no {title} in {report}")).1
}

#[test]
fn each_classic_mistake_is_caught_on_a_small_input() {
    let sandbox = Sandbox::new();
    let breaking =
        "one-visit-a-cell one-break-more one-break-less start-is-goal no-minus-one only-down-and-right";
    let mistakes = [
        ("16933", "never-waits wait-is-free wait-counts-as-visited breaks-at-night starts-at-night"),
        ("16933", "one-visit-a-cell one-break-less"),
        ("14442", "one-visit-a-cell one-break-more"),
        ("2206", breaking),
        ("2178", "start-not-counted only-down-and-right"),
        ("1261", "sides-swapped first-visit-wins only-down-and-right"),
        ("23563", "corners-count one-end-rides marks-never-ride first-visit-wins"),
        ("9376", "never-share must-meet-inside door-counted-thrice edge-doors-free no-prisoner-on-edge"),
        ("9376", "first-visit-wins best-not-reset"),
        (
            "1194",
            "keys-not-in-state key-used-up one-key-at-a-time any-key-opens start-is-wall one-exit no-minus-one",
        ),
        ("6087", "one-count-a-cell counts-pieces first-visit-wins sides-swapped"),
        ("6593", "one-layer never-climbs-back layers-run-together start-counted visited-not-reset"),
    ];
    for (problem, mistakes) in mistakes {
        for mistake in mistakes.split(' ') {
            let (status, report) = sandbox.stress_mistake(problem, mistake, "--save found");
            assert_eq!(status, 1, "{problem} {mistake}: {report}");
            let input = section(&report, "Smallest failing input");
            assert!(
                input.len() < 200 && report.contains("The right answer"),
                "{problem} {mistake}: {report}"
            );
            assert!(report.contains("the same answer here and on"), "{problem} {mistake}: {report}");
            // The report is true: what it shows is what the right and the wrong solution say of that input.
            assert!(report.contains(&format!("{}\nExpected:", sandbox.read("found"))), "{report}");
            let solve = |mistake| {
                let mut solution = Command::new(&*SOLUTIONS);
                solution.args([problem, mistake]).stdin(fs::File::open(sandbox.path("found")).unwrap());
                Run::of(&mut solution).out
            };
            assert_eq!(solve("").trim_end(), section(&report, "Expected"));
            assert_ne!(solve(mistake), solve(""));
            assert_eq!(solve(mistake).trim_end(), section(&report, "Got").replace("(nothing)", ""));
        }
    }
}

#[test]
fn mistakes_that_need_a_large_input_are_caught() {
    let sandbox = Sandbox::new();
    let (status, report) = sandbox.stress_mistake("2178", "small-array", "--runs 16");
    assert!(status == 1 && report.starts_with("Crash") && report.contains("out of bounds"), "{report}");
    assert!(report.contains("found (2 x 100)") || report.contains("found (100 x 2)"), "{report}");
    for (problem, mistake) in [("1261", "small-infinity"), ("2178", "short-counter")] {
        let (status, report) = sandbox.stress_mistake(problem, mistake, "--runs 16 --shrink-time 0.001");
        assert!(status == 1 && report.starts_with("Wrong answer"), "{report}");
        let saved = report.rsplit_once("the whole input is in ").unwrap().1.trim_end();
        assert!(fs::read_to_string(saved).unwrap().lines().count() > 40);
    }
}

#[test]
fn a_mistake_is_told_from_others_that_give_the_same_answer() {
    let sandbox = Sandbox::new();
    for (problem, mistake, words) in [
        ("16933", "starts-at-night", "making the first move by night"),
        ("23563", "corners-count", "counting a wall that touches a cell only at a corner"),
        ("2206", "one-break-less", "allowing one break too few"),
        ("9376", "edge-doors-free", "not counting a door on the edge of the map"),
    ] {
        let report = sandbox.stress_mistake(problem, mistake, "").1;
        assert_eq!(section(&report, "A well-known mistake").trim(), words);
    }
    // This one's answers depend on the order in which neighbours are tried.
    let report = sandbox.stress("14442", &[&SOLUTIONS, "14442", "one-visit-a-cell", "reversed"]).1;
    assert!(report.contains("more inputs:\n  one visited flag a cell"), "{report}");
}

#[test]
fn the_link_holds_the_failing_input() {
    let report =
        Sandbox::new().stress_mistake("16933", "never-waits", "--playground https://example.org/play").1;
    let packed =
        section(&report, "In the playground").trim().strip_prefix("https://example.org/play#1.").unwrap();
    let scene =
        io::read_to_string(ZlibDecoder::new(&BASE64_URL_SAFE_NO_PAD.decode(packed).unwrap()[..])).unwrap();
    let (header, cells) = scene.split_once('\n').unwrap();
    let header: Value = serde_json::from_str(header).unwrap();
    let symbol = |index: u8| if header["palette"][usize::from(index)] == "wall" { '1' } else { '0' };
    let (size, rows) = section(&report, "Smallest failing input").split_once('\n').unwrap();
    assert_eq!(size, format!("{} {} {}", header["rows"], header["cols"], header["options"]["breaks"]));
    assert_eq!(rows.replace('\n', ""), cells.bytes().map(symbol).collect::<String>());
    assert!(header["problem"] == 16933 && header["options"]["break_when"] == "10");
}

/// The solutions panic on an input that breaks the statement, so this checks the generators too.
#[test]
fn right_solutions_pass() {
    let sandbox = Sandbox::new();
    for problem in ["16933", "14442", "2206", "2178", "1261", "23563", "9376", "1194", "6087"] {
        let (status, report) = sandbox.stress_mistake(problem, "", "--runs 96 --max-size 24");
        assert!(status == 0 && report.starts_with("No fault found in 96 inputs"), "{problem}: {report}");
    }
}

#[test]
fn a_seed_gives_the_same_report_every_time() {
    let sandbox = Sandbox::new();
    let report = |seed| sandbox.stress_mistake("23563", "corners-count", &format!("--seed {seed}"));
    assert_eq!(report(5), report(5));
    assert_ne!(
        report(5).1.split_once("with seed").unwrap().0,
        report(6).1.split_once("with seed").unwrap().0
    );
}

#[test]
fn a_command_that_cannot_start_is_bad_usage() {
    let sandbox = Sandbox::new();
    let (status, report) = sandbox.stress("2178", &["./no-such-solution"]);
    assert!(status == 2 && report.contains("cannot run ./no-such-solution"), "{report}");
    sandbox.run("stress 2178 maze.py").assert_refused("python3 maze.py");
    sandbox.run("stress 2178 ./maze.cpp --runs 3").assert_refused("compile it first");
    sandbox.run("stress 2178 sh maze.sh").assert_refused("cannot run maze.sh: there is no such file");
    sandbox.write("maze.sh", "echo maze.sh has a fault >&2; exit 1");
    assert_eq!(sandbox.stress("2178", &["sh", "maze.sh"]).0, 1);
}

#[test]
fn the_solution_is_never_saved_over() {
    let sandbox = Sandbox::new();
    sandbox.write("solution.sh", "echo 0");
    assert_eq!(sandbox.stress("2178 --save solution.sh", &["sh", "solution.sh"]).0, 2);
    assert_eq!(sandbox.read("solution.sh"), "echo 0");
}

#[cfg(unix)]
mod own_programs {
    use super::*;

    /// The problem is to repeat the input, which counts up to a number that the seed gives.
    fn echoing(options: &str, reference: &str, solution: &str) -> (i32, String) {
        let sandbox = Sandbox::new();
        sandbox.write("gen.sh", "seq $((30000 / $1))");
        let mut command = sandbox.command(&format!("stress --runs 4 {options}"));
        command.args(["--gen", "sh gen.sh", "--reference", reference, "--", "sh", "-c", solution]);
        let Run { status, out, err } = Run::of(command.env("TMPDIR", sandbox.path("")));
        (status, out + &err)
    }

    #[test]
    fn a_generator_and_a_reference_serve_any_problem() {
        assert_eq!(echoing("", "cat", "tr '\\n' ' '").0, 0);
        assert_eq!(echoing("1753", "cat", "cat").0, 0);
        // The fault lies far into the output, and the second seed is the last whose input shows it.
        let (status, report) = echoing("", "cat", "sed s/^14999$/x/");
        assert!(status == 1 && report.starts_with("Wrong answer on input 1 of 4"), "{report}");
        assert!(report.contains("from the generator's seed 2)"), "{report}");
        assert!(section(&report, "The first difference").starts_with("In line 14999, at word 14999"));
    }

    #[test]
    fn a_failure_of_the_users_own_programs_is_no_verdict() {
        let (status, report) = echoing("", "echo oops >&2; exit 3", "cat");
        assert!(status == 2 && report.contains("the reference") && report.contains("oops"), "{report}");
        let sandbox = Sandbox::new();
        sandbox.run("stress --gen true --reference cat cat").assert_refused("printed nothing");
        sandbox.run("stress 2178 --gen echo cat").assert_refused("printed no input of 2178");
        sandbox.run("stress 1753 --gen echo cat").assert_refused("give both --gen and --reference");
        sandbox.run("stress 2178").assert_refused("give the command");
    }

    #[test]
    fn a_known_problem_needs_only_one_of_the_two() {
        let sandbox = Sandbox::new();
        sandbox.write("gen.sh", "echo 3 4 1; echo 0010; echo 0010; echo 0010");
        let stress = |own: [&str; 2], mistake| {
            let mut command = sandbox.command("stress 16933 --runs 4");
            Run::of(command.args(own).args([&SOLUTIONS, "16933", mistake]))
        };
        let report = stress(["--gen", "sh gen.sh"], "start-not-counted").out;
        assert_eq!(section(&report, "Smallest failing input"), "1 1 1\n0");
        assert!(stress(["--gen", "sh gen.sh"], "").err.contains("the same input every time"));
        let report = stress(["--reference", "echo 77"], "").out;
        assert!(
            section(&report, "Expected") == "77" && report.contains("The reference does not give"),
            "{report}"
        );
    }

    #[test]
    fn resident_memory_counts_toward_the_limit() {
        let hog = "dd if=/dev/zero of=/dev/null bs=100000000 count=1 2>/dev/null; cat";
        let (status, report) = echoing("--memory-limit 64 --shrink-time 0.001", "cat", hog);
        assert!(status == 1 && report.starts_with("Over the memory limit of 64 MB"), "{report}");
        let (status, report) = echoing("--memory-limit 0.25G", "cat", hog);
        assert!(status == 0 && report.contains("the most memory"), "{report}");
    }
}

#[cfg(unix)]
mod misbehaving {
    use std::os::unix::process::ExitStatusExt;
    use std::thread::sleep;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    fn wait_until(what: &str, holds: impl Fn() -> bool) {
        let mut tries = (0..3000).inspect(|_| sleep(Duration::from_millis(10)));
        assert!(tries.any(|_| holds()), "never {what}");
    }

    /// Waits for the end of each process whose id a script wrote to a file.
    fn check_stopped(sandbox: &Sandbox, file: &str) {
        for id in sandbox.read(file).lines() {
            let state = || Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            wait_until("stopped", || matches!(state().trim_ascii().first(), None | Some(b'Z')));
        }
    }

    #[test]
    fn a_solution_that_hangs_is_stopped_with_its_children() {
        let sandbox = Sandbox::new();
        let script = "sleep 600 & echo $! > hung.pid; wait";
        let (status, report) =
            sandbox.stress("2178 --time-limit 0.5 --shrink-time 0.001", &["sh", "-c", script]);
        assert!(status == 1 && report.starts_with("Still running after 0.5 s"), "{report}");
        check_stopped(&sandbox, "hung.pid");
    }

    #[test]
    fn a_solution_that_never_reads_and_leaves_a_child_holds_nothing_up() {
        let sandbox = Sandbox::new();
        let (status, report) =
            sandbox.stress("2178", &["sh", "-c", "sleep 600 & echo $! > left.pid; echo 0"]);
        assert!(status == 1 && section(&report, "Got") == "0", "{report}");
        check_stopped(&sandbox, "left.pid");
    }

    #[test]
    fn endless_output_is_cut_and_cannot_steer_the_terminal() {
        let sandbox = Sandbox::new();
        let (status, report) =
            sandbox.stress("2178 --time-limit 100 --shrink-time 0.001", &["yes", "\x1b[2J"]);
        assert!(status == 1 && report.starts_with("Endless output"), "{report}");
        assert!(report.len() < 2000 && !report.contains('\x1b'));
    }

    #[test]
    fn blanks_do_not_count_but_more_words_do() {
        let sandbox = Sandbox::new();
        let script = |end| format!("\"$0\" judge 2178 | tr '\\n' ' '; printf '{end}'");
        let run = |end| {
            sandbox.stress(
                "2178 --runs 4 --max-size 4",
                &["sh", "-c", &script(end), env!("CARGO_BIN_EXE_wallbreak")],
            )
        };
        assert_eq!((run("\\r\\n\\n").0, run("done").0), (0, 1));
    }

    #[test]
    fn ending_the_hunt_stops_the_solution() {
        let sandbox = Sandbox::new();
        let script = "echo $$ > ended.tmp; mv ended.tmp ended.pid; exec sleep 600";
        let mut hunt = sandbox.hunt("2178 --time-limit 600", &["sh", "-c", script]).spawn().unwrap();
        wait_until("started", || sandbox.path("ended.pid").exists());
        kill_process(Pid::from_child(&hunt), Signal::TERM).unwrap();
        assert_eq!(hunt.wait().unwrap().signal(), Some(15));
        check_stopped(&sandbox, "ended.pid");
    }
}
