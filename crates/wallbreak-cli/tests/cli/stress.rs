//! `wallbreak stress`, on solutions that make each classic mistake and on ones that misbehave.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// Built here, as cargo builds no example for a single test, and optimised, as it must solve full sizes.
static SOLUTIONS: LazyLock<PathBuf> = LazyLock::new(|| {
    let binary = scratch(&format!("mistaken_solutions{}", env::consts::EXE_SUFFIX));
    let building = scratch(&format!("building-{}", std::process::id()));
    fs::create_dir_all(&building).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mistaken_solutions.rs");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    assert!(
        rustc.args(["--edition=2024", "-O", source, "--out-dir"]).arg(&building).status().unwrap().success()
    );
    // Another process may be running the last one.
    fs::rename(building.join(binary.file_name().unwrap()), &binary).unwrap();
    fs::remove_dir_all(building).unwrap();
    binary
});

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn command(options: &str, solution: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wallbreak"));
    command.arg("stress").args(options.split(' ')).arg("--").args(solution);
    command.current_dir(scratch("")).env("TMPDIR", scratch(""));
    command
}

/// The exit status, and standard output followed by standard error.
fn stress(options: &str, solution: &[&str]) -> (Option<i32>, String) {
    let done = command(options, solution).output().unwrap();
    (done.status.code(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
}

fn stress_mistake(problem: &str, mistake: &str, options: &str) -> (Option<i32>, String) {
    let options = format!("{problem} --time-limit 100 {options}");
    stress(options.trim_end(), &[SOLUTIONS.to_str().unwrap(), problem, mistake])
}

/// The text under a title of the report.
fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let part = report.split("\n\n").find(|part| part.starts_with(title));
    part.and_then(|part| part.split_once('\n')).unwrap_or_else(|| panic!("no {title} in {report}")).1
}

#[test]
fn each_classic_mistake_is_caught_on_a_small_input() {
    let breaking =
        "one-visit-a-cell one-break-more one-break-less start-is-goal no-minus-one only-down-and-right";
    let mistakes = [
        ("16933", "never-waits wait-is-free wait-counts-as-visited breaks-at-night starts-at-night"),
        ("16933", breaking),
        ("14442", breaking),
        ("2206", breaking),
        ("2178", "start-not-counted only-down-and-right"),
        ("1261", "sides-swapped first-visit-wins only-down-and-right"),
        ("23563", "corners-count one-end-rides marks-never-ride first-visit-wins"),
        ("9376", "never-share must-meet-inside door-counted-thrice edge-doors-free no-prisoner-on-edge"),
        ("9376", "first-visit-wins best-not-reset"),
    ];
    for (problem, mistakes) in mistakes {
        for mistake in mistakes.split(' ') {
            let file = format!("{problem}-{mistake}.txt");
            let (status, report) = stress_mistake(problem, mistake, &format!("--save {file}"));
            assert_eq!(status, Some(1), "{problem} {mistake}: {report}");
            let input = section(&report, "Smallest failing input");
            assert!(
                input.len() < 200 && report.contains("The right answer"),
                "{problem} {mistake}: {report}"
            );
            // The report is true: what it shows is what the right and the wrong solution say of that input.
            assert_eq!(fs::read_to_string(scratch(&file)).unwrap().trim_end(), input);
            let solve = |mistake| {
                let mut solution = Command::new(&*SOLUTIONS);
                solution.args([problem, mistake]).stdin(fs::File::open(scratch(&file)).unwrap());
                String::from_utf8(solution.output().unwrap().stdout).unwrap()
            };
            assert_eq!(solve("").trim_end(), section(&report, "Expected"));
            assert_ne!(solve(mistake), solve(""));
            assert_eq!(solve(mistake).trim_end(), section(&report, "Got").replace("(nothing)", ""));
        }
    }
}

#[test]
fn mistakes_that_need_a_large_input_are_caught() {
    let (status, report) = stress_mistake("2178", "small-array", "--runs 16");
    assert!(status == Some(1) && report.starts_with("Crash") && report.contains("out of bounds"), "{report}");
    assert!(report.contains("found (2 x 100)") || report.contains("found (100 x 2)"), "{report}");
    for (problem, mistake) in [("1261", "small-infinity"), ("2178", "short-counter")] {
        let (status, report) = stress_mistake(problem, mistake, "--runs 16 --shrink-time 0.001");
        assert!(status == Some(1) && report.starts_with("Wrong answer"), "{report}");
        let saved = report.rsplit_once("the whole input is in ").unwrap().1.trim_end();
        assert!(fs::read_to_string(saved).unwrap().lines().count() > 40);
        fs::remove_file(saved).unwrap();
    }
}

/// The solutions panic on an input that breaks the statement, so this checks the generators too.
#[test]
fn right_solutions_pass() {
    for problem in ["16933", "14442", "2206", "2178", "1261", "23563", "9376"] {
        let (status, report) = stress_mistake(problem, "", "--runs 96 --max-size 24");
        assert!(
            status == Some(0) && report.starts_with("No fault found in 96 inputs"),
            "{problem}: {report}"
        );
    }
}

#[test]
fn a_seed_gives_the_same_report_every_time() {
    let report = |seed| stress_mistake("23563", "corners-count", &format!("--seed {seed}"));
    assert_eq!(report(5), report(5));
}

#[test]
fn a_command_that_cannot_start_is_bad_usage() {
    let (status, report) = stress("2178", &["./no-such-solution"]);
    assert!(status == Some(2) && report.contains("cannot run ./no-such-solution"), "{report}");
}

#[cfg(unix)]
mod misbehaving {
    use std::os::unix::process::ExitStatusExt;
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    fn wait_until(what: &str, holds: impl Fn() -> bool) {
        assert!((0..3000).any(|_| holds() || (sleep(Duration::from_millis(10)), false).1), "never {what}");
    }

    /// Waits for the end of each process whose id a script wrote to a file.
    fn check_stopped(file: &str) {
        for id in fs::read_to_string(scratch(file)).unwrap().lines() {
            let state = || Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            wait_until("stopped", || matches!(state().trim_ascii().first(), None | Some(b'Z')));
        }
    }

    #[test]
    fn a_solution_that_hangs_is_stopped_with_its_children() {
        let script = "sleep 600 & echo $! > hung.pid; wait";
        let (status, report) = stress("2178 --time-limit 0.5 --shrink-time 0.001", &["sh", "-c", script]);
        assert!(status == Some(1) && report.starts_with("Still running after 0.5 s"), "{report}");
        check_stopped("hung.pid");
    }

    #[test]
    fn a_solution_that_never_reads_and_leaves_a_child_holds_nothing_up() {
        let (status, report) = stress("2178", &["sh", "-c", "sleep 600 & echo $! > left.pid; echo 0"]);
        assert!(status == Some(1) && section(&report, "Got") == "0", "{report}");
        check_stopped("left.pid");
    }

    #[test]
    fn endless_output_is_cut_and_cannot_steer_the_terminal() {
        let (status, report) = stress("2178 --time-limit 100 --shrink-time 0.001", &["yes", "\x1b[2J"]);
        assert!(status == Some(1) && report.starts_with("Endless output"), "{report}");
        assert!(report.len() < 2000 && !report.contains('\x1b'));
    }

    #[test]
    fn blanks_do_not_count_but_more_words_do() {
        let script = |end| format!("\"$0\" judge 2178 | tr '\\n' ' '; printf '{end}'");
        let run = |end| {
            stress("2178 --runs 4 --max-size 4", &["sh", "-c", &script(end), env!("CARGO_BIN_EXE_wallbreak")])
        };
        assert_eq!((run("\\r\\n\\n").0, run("done").0), (Some(0), Some(1)));
    }

    #[test]
    fn ending_the_hunt_stops_the_solution() {
        let _ = fs::remove_file(scratch("ended.pid"));
        let script = "echo $$ > ended.tmp; mv ended.tmp ended.pid; exec sleep 600";
        let mut hunt = command("2178 --time-limit 600", &["sh", "-c", script]).spawn().unwrap();
        wait_until("started", || scratch("ended.pid").exists());
        rustix::process::kill_process(rustix::process::Pid::from_child(&hunt), rustix::process::Signal::TERM)
            .unwrap();
        assert_eq!(hunt.wait().unwrap().signal(), Some(15));
        check_stopped("ended.pid");
    }
}
