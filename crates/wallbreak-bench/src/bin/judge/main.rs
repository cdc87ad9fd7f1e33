//! The judge problems, from text to answer with a fresh solver, beside textbook solutions.

mod inputs;
mod textbook;

use wallbreak::{InstructionSet, Solver};
use wallbreak_bench::{Options, Result, Row, best_of};
use wallbreak_formats::judge::Problem;

fn main() -> Result<()> {
    let options = Options::from_args()?;
    let runs = if options.quick { 1 } else { 3 };
    // The judges' largest size, then ten times the cells.
    for (size, side, jail_side) in [("", 1000, 100), (", ten times the cells", 3162, 316)] {
        let compare = |problem: Problem, family: &str, input: &dyn Fn() -> String, textbook| {
            let (job, runs) = (format!("judge {problem}{size}"), if size.is_empty() { runs } else { 1 });
            if options.wants(&job) && (size.is_empty() || !options.quick) {
                compare(&job, problem, family, &input(), textbook, runs)?;
            }
            Result::<()>::Ok(())
        };
        for family in inputs::FAMILIES {
            compare(
                Problem::BreakByDay,
                family,
                &|| inputs::break_by_day(family, side, 10),
                textbook::break_by_day,
            )?;
        }
        for family in inputs::FAMILIES {
            compare(Problem::RideWalls, family, &|| inputs::ride_walls(family, side), textbook::ride_walls)?;
        }
        for (family, wall, door) in inputs::JAILS {
            compare(
                Problem::Jailbreak,
                family,
                &|| inputs::jailbreak(wall, door, 100, jail_side),
                textbook::jailbreak,
            )?;
        }
    }
    Ok(())
}

fn compare(
    job: &str,
    problem: Problem,
    family: &str,
    text: &str,
    textbook: fn(&str) -> Vec<i64>,
    runs: usize,
) -> Result<()> {
    let (theirs, expected) = best_of(runs, || textbook(text));
    // The portable set is timed only where it is the one that users get.
    let sets = InstructionSet::available();
    for &set in &sets[usize::from(sets.len() > 1)..] {
        let (ours, answers) = best_of(2 * runs, || {
            let mut solver = Solver::new().instruction_set(set);
            problem
                .read(text.as_bytes())
                .map(|case| Ok(case?.solve(&mut solver, true)?.0))
                .collect::<Result<Vec<_>>>()
        });
        if answers? != expected {
            return Err(format!("{job} disagrees with the textbook on {family}").into());
        }
        Row::new(job, family, "textbook", theirs, ours).on(set).print();
    }
    Ok(())
}
