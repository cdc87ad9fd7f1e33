//! The `wallbreak` command, as a function: the binary and the Python package both call [`run`].

// Each module imports only from those above it.
mod census;
mod output;
mod progress;
mod whole_file;
mod words;

mod explain;
mod failure;
mod json;

mod files;

mod features;
mod rasters;
mod world;

mod help;
mod options;
mod steps;
mod stress;

mod commands;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::commands::Cli;
use crate::failure::{Exit, Failure};

/// Runs a command line, whose first word is the program's name, and returns its exit status: 0 for an answer,
/// 1 for no route or a failed check, and 2 for bad input or usage.
///
/// ```
/// assert_eq!(wallbreak_cli::run(["wallbreak", "--version"].map(Into::into)), 0);
/// ```
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<_> = args.into_iter().collect();
    let arranged = |usage: clap::Error| match usage.kind() {
        ErrorKind::DisplayHelp => {
            let command = help::arrange(Cli::command(), args.iter().any(|arg| arg == "-h"));
            command.try_get_matches_from(&args).err().unwrap_or(usage)
        }
        ErrorKind::UnknownArgument => help::with_owners(usage, Cli::command()),
        _ => usage,
    };
    let outcome = match Cli::try_parse_from(&args).map_err(arranged) {
        Ok(cli) => cli.run(),
        Err(usage) if usage.use_stderr() => {
            // There is nowhere left to report a failure of standard error.
            let _ = usage.print();
            Ok(Exit::BadInput)
        }
        Err(help) => output::check(help.print()).map(|()| Exit::Answer).map_err(Failure::from),
    };
    outcome.unwrap_or_else(Failure::report) as u8
}
