//! `wallbreak judge`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use wallbreak_formats::judge::{Case, Problem, Solution};

use crate::failure::{Exit, Failure, Outcome};
use crate::options::Global;
use crate::output;
use crate::words::JsonCells;

pub const PROBLEM_HELP: &str = "The problem's number: 16933, 14442, 2206, 2178, 1261, 23563 or 9376";

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wallbreak judge 16933 input.txt
  wallbreak judge 9376 --show < input.txt")]
pub struct Args {
    #[arg(help = PROBLEM_HELP)]
    problem: Problem,

    /// The problem's input [default: standard input]
    file: Option<PathBuf>,

    /// Draw each answer on its map, with cells numbered from 1
    #[arg(long)]
    show: bool,

    /// Print the answers and their routes as one JSON object, with cells numbered from 0
    #[arg(long, conflicts_with = "show")]
    json: bool,
}

impl Args {
    pub fn run(self, global: &Global) -> Outcome {
        let path = self.file.unwrap_or_else(|| "-".into());
        let input: Box<dyn Read> = match path == *"-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(File::open(&path).map_err(|cause| Failure::file(&path, cause))?),
        };
        // Nothing is printed until the whole input has proved good.
        let mut reports = Vec::new();
        let mut solver = global.solver();
        for case in self.problem.read(input) {
            let case = case.map_err(|error| Failure::read(&path, &error))?;
            let (answer, solution) = case.solve(&mut solver, !self.show && !self.json)?;
            global.report_search(match &solution {
                Solution::Route(route) => route.search(),
                Solution::Tree(tree) => tree.search(),
            });
            reports.push(match (self.show, self.json) {
                (true, _) => format!("{answer}\n{}", drawing(&case, &solution)?),
                (_, true) => json(&case, answer, &solution)?,
                _ => format!("{answer}\n"),
            });
        }
        let text = match self.json {
            true => format!("{{\"problem\":{},\"cases\":[{}]}}\n", self.problem, reports.join(",")),
            false => reports.join(if self.show { "\n" } else { "" }),
        };
        output::print(|out| out.write_all(text.as_bytes()))?;
        Ok(Exit::Answer)
    }
}

/// A solution in words and as a picture, for standard output.
pub fn drawing(case: &Case, solution: &Solution) -> Result<String, Failure> {
    Ok(format!("{}\n{}", case.summary(solution)?, case.picture(solution)?.to_text(output::screen())))
}

fn json(case: &Case, answer: i64, solution: &Solution) -> Result<String, Failure> {
    let broken = JsonCells(&case.broken(solution)).to_string();
    let rest = match solution {
        _ if answer < 0 => r#""status":"unreachable""#.into(),
        Solution::Route(route) => {
            let actions: Vec<_> = case.actions(solution)?.into_iter().map(|action| action.name()).collect();
            let (breaks, path) = (route.breaks(), JsonCells(route.path()));
            format!(
                r#""status":"found","cost":{},"breaks":{breaks},"path":{path},"broken":{broken},"actions":{}"#,
                route.cost(),
                format!("{actions:?}").replace(' ', "")
            )
        }
        Solution::Tree(tree) => {
            format!(
                r#""status":"found","cost":{},"cells":{},"doors":{broken}"#,
                tree.cost(),
                JsonCells(tree.cells())
            )
        }
    };
    Ok(format!(r#"{{"answer":{answer},{rest}}}"#))
}
