//! Puts the flags that most users need first in the help, and has `-h` show only those.

use clap::Command;

const COMMON: &[&str] = &[
    "from", "to", "toward", "terminal", "diagonal", "breaks", "legend", "show", "image", "json", "output",
    "slack", "help",
];

/// A subcommand with no more flags than these shows them all.
const FEW: usize = 20;

/// It builds every subcommand, so it is for when help has been asked for.
pub fn arrange(mut command: Command, is_brief: bool) -> Command {
    command.build();
    command.mut_subcommands(|own| {
        if own.get_arguments().count() <= FEW {
            return own;
        }
        let own = own.mut_args(|arg| match arg.get_long().is_none_or(|name| COMMON.contains(&name)) {
            true if arg.get_id() == "help" => {
                arg.help("Print the common options with -h, or all with --help")
            }
            true => arg.help_heading(None),
            false if is_brief => arg.hide(true),
            false => arg,
        });
        let examples = own.get_after_help().map(ToString::to_string).unwrap_or_default();
        let first: Vec<_> = examples.lines().take(2).collect();
        if is_brief { own.after_help(first.join("\n").replace("Examples", "Example")) } else { own }
    })
}
