//! The `wallbreak` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    wallbreak_cli::run(std::env::args_os()).into()
}
