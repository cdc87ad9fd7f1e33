//! `wallbreak matrix`.

use std::io::Write;
use std::path::PathBuf;

use wallbreak::Cell;
use wallbreak_formats::read_points;

use crate::failure::{Exit, Failure, Outcome};
use crate::options::values::cell;
use crate::options::{BATCH, BatchArgs, Global, MapArgs};
use crate::words::Cost;
use crate::{files, output};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Line i, field j is the cost from point i to point j.

Examples:
  wallbreak matrix town.txt stops.csv --diagonal strict > costs.csv
  wallbreak matrix town.txt --point 0,0 --point 5,7 --point 9,2")]
pub struct Args {
    /// CSV of row,col [default: the map's T and $ marks, in reading order]
    #[arg(index = 2)]
    points: Option<PathBuf>,

    /// A point, in place of that file. Repeat it for more
    #[arg(long, value_name = "R,C", value_parser = cell, allow_hyphen_values = true, help_heading = BATCH)]
    #[arg(conflicts_with = "points")]
    point: Vec<Cell>,

    #[command(flatten)]
    batch: BatchArgs,

    #[command(flatten)]
    map: MapArgs,
}

impl Args {
    pub fn run(self, global: &Global) -> Outcome {
        let map = self.map.load()?;
        let rules = self.batch.rules.rules(&map)?;
        let points = match &self.points {
            Some(path) => files::read(path, read_points)?,
            None if self.point.is_empty() => map.terminals().to_vec(),
            None => self.point,
        };
        if points.is_empty() {
            return Err(Failure::new(
                "there are no points: give a file of them or --point R,C, or mark them with T",
            ));
        }
        let len = points.len().saturating_mul(points.len());
        let costs = self.batch.run((map.grid(), &rules), global, len, |batch| batch.matrix(&points))?;
        output::print(|out| {
            costs.iter().zip(1..).try_for_each(|(&cost, count)| {
                write!(out, "{}{}", Cost(cost), if count % points.len() == 0 { '\n' } else { ',' })
            })
        })?;
        Ok(Exit::Answer)
    }
}
