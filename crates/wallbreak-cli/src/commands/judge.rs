//! `wallbreak judge`.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use wallbreak_formats::judge::{Problem, Solution};

use crate::failure::{Exit, Failure, Outcome};
use crate::options::Global;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The problem's number: 16933, 14442, 2206, 2178, 1261, 23563 or 9376
    #[arg(value_parser = |text: &str| text.parse::<Problem>())]
    problem: Problem,

    /// The problem's input [default: standard input]
    file: Option<PathBuf>,
}

impl Args {
    pub fn run(self, global: &Global) -> Outcome {
        let path = self.file.unwrap_or_else(|| "-".into());
        let input: Box<dyn Read> = match path == *"-" {
            true => Box::new(io::stdin().lock()),
            false => Box::new(File::open(&path).map_err(|cause| Failure::file(&path, cause))?),
        };
        // Nothing is printed until the whole input has proved good.
        let mut answers = String::new();
        let mut solver = global.solver();
        for case in self.problem.read(input) {
            let case = case.map_err(|error| Failure::read(&path, &error))?;
            let (answer, solution) = case.solve(&mut solver, true)?;
            global.report_search(match &solution {
                Solution::Route(route) => route.search(),
                Solution::Tree(tree) => tree.search(),
            });
            let _ = writeln!(answers, "{answer}");
        }
        output::print(|out| out.write_all(answers.as_bytes()))?;
        Ok(Exit::Answer)
    }
}
