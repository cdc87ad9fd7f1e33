//! `wallbreak batch`.

use std::io::Write;
use std::path::PathBuf;

use wallbreak::{Diagonal, Route, Rules, Shape};
use wallbreak_formats::option_table::Options;
use wallbreak_formats::{Length, Map, Queries, read_queries};

use crate::failure::{Exit, Failure, Outcome};
use crate::options::{BATCH, BatchArgs, Global};
use crate::words::{Cost, count};
use crate::{files, output};

/// A failed check names no more queries than this.
const MISMATCHES_NAMED: usize = 10;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wallbreak batch arena.map arena.map.scen --check
  wallbreak batch costs.csv queries.csv --diagonal cut --threads 4 > answers.csv")]
pub struct Args {
    /// CSV of from_row,from_col,to_row,to_col, or with a header that names from_x and so on; or a Moving AI .scen or .3dscen, which makes `--diagonal strict` the default
    #[arg(index = 2)]
    queries: PathBuf,

    /// Compare the costs with the lengths in the .scen, and exit 1 if any differs
    #[arg(long, help_heading = BATCH)]
    check: bool,

    /// Add a column with each route's cells, parted by spaces
    #[arg(long, help_heading = BATCH)]
    paths: bool,

    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    pub fn run(self, map: &Map, global: &Global) -> Outcome {
        let queries = files::read(&self.queries, |bytes| read_queries(bytes, map))?;
        let (pairs, lengths) = (queries.pairs(), queries.lengths());
        if self.check && lengths.is_none() {
            return Err(Failure::file(
                &self.queries,
                "--check needs a Moving AI .scen, as only that has lengths",
            ));
        }
        let diagonal = if lengths.is_some() { Diagonal::Strict } else { Diagonal::Never };
        let mut defaults = Options::default();
        defaults.rules = Rules::new().diagonal(diagonal);
        let options = self.batch.flags.on_over(map, defaults)?;
        self.batch.flags.note_lengths(map, &options, true);
        let (costs, routes) = BatchArgs::run((map.grid(), &options), global, pairs.len(), |batch| {
            if !self.paths {
                return Ok((batch.costs(pairs)?.into_vec(), Vec::new()));
            }
            batch.routes(pairs).map(|routes| (routes.iter().map(Route::cost).collect(), routes))
        })?;
        options.notes_on_starts(map.grid(), pairs.iter().map(|pair| pair.0))?.iter().for_each(output::note);
        let shape = map.grid().shape();
        output::print(|out| {
            let [from, to] = if shape.is_volume { ["from_layer,", "to_layer,"] } else { [""; 2] };
            writeln!(
                out,
                "{from}from_row,from_col,{to}to_row,to_col,cost{}",
                if self.paths { ",path" } else { "" }
            )?;
            for (at, (&(start, goal), &cost)) in pairs.iter().zip(&costs).enumerate() {
                write!(out, "{},{},{}", shape.name(start), shape.name(goal), Cost(cost))?;
                if let Some(route) = routes.get(at) {
                    let cells: Vec<_> =
                        route.path().iter().map(|&cell| shape.name(cell).to_string()).collect();
                    write!(out, ",\"{}\"", cells.join(" "))?;
                }
                writeln!(out)?;
            }
            Ok(())
        })?;
        Ok(lengths
            .filter(|_| self.check)
            .map_or(Exit::Answer, |lengths| check(&queries, lengths, &costs, shape)))
    }
}

fn check(queries: &Queries, lengths: &[Length], costs: &[f64], shape: Shape) -> Exit {
    let wrong: Vec<_> = (0..costs.len()).filter(|&at| !lengths[at].matches(costs[at])).collect();
    for &at in wrong.iter().take(MISMATCHES_NAMED) {
        let (line, [start, goal]) =
            (queries.lines()[at], <[_; 2]>::from(queries.pairs()[at]).map(|cell| shape.name(cell)));
        let [cost, length] = [costs[at], lengths[at].value()].map(Cost);
        output::error(format_args!(
            "line {line}: from {start} to {goal} costs {cost}, but the scenario says {length}"
        ));
    }
    let all = count(costs.len(), "cost");
    if wrong.is_empty() {
        output::note(format_args!("check passed: {all} checked, and none differs from the scenario"));
        return Exit::Answer;
    }
    output::error(format_args!("check failed: the scenario differs on {} of {all}", wrong.len()));
    Exit::No
}
