//! `wallbreak completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::failure::{Exit, Outcome};
use crate::output;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  source <(wallbreak completions bash)
  wallbreak completions fish > ~/.config/fish/completions/wallbreak.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Outcome {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "wallbreak", &mut script);
        output::print(|out| out.write_all(&script))?;
        Ok(Exit::Answer)
    }
}
