//! The subcommands, a file each.

mod completions;
mod info;
mod judge;

use clap::{Parser, Subcommand};

use crate::failure::Outcome;
use crate::options::Global;

/// Exact shortest paths on grids where walls can be broken, ridden along or opened
#[derive(Debug, Parser)]
#[command(name = "wallbreak", bin_name = "wallbreak", version)]
#[command(after_help = "\
A cell is row,col, counted from 0 with row 0 on top.
Exit status: 0 an answer, 1 no route or a failed check, 2 bad input or usage.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    global: Global,
}

// Only the flags of the subcommand in use are built, which shortens the start. The help of a subcommand is the
// doc comment here, so its `Args`, and what they flatten, must have none.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Say how a map file is read: its format, size, cells, marks and regions
    Info(info::Args),
    /// Solve a Baekjoon problem's input, and print what the judge expects
    Judge(judge::Args),
    /// Print a script that completes wallbreak's flags in a shell
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Outcome {
        let global = &self.global;
        match self.command {
            Command::Info(args) => args.run(),
            Command::Judge(args) => args.run(global),
            Command::Completions(args) => args.run(),
        }
    }
}
