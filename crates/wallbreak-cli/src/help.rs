//! Helps users to the flag that they need: the common ones come first, and `-h` shows only those.

use clap::Command;
use clap::error::{ContextKind, ContextValue};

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

/// A flag of another subcommand is no typing mistake, so its owners are named in place of a flag that looks like it.
pub fn with_owners(mut unknown: clap::Error, mut command: Command) -> clap::Error {
    command.build();
    let flag = unknown.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let is_it = |arg: &clap::Arg| arg.get_long().is_some_and(|name| flag.strip_prefix("--") == Some(name));
    let owners = command.get_subcommands().filter(|own| own.get_arguments().any(is_it));
    let owners: Vec<_> = owners.map(Command::get_name).collect();
    if !owners.is_empty() {
        for guess in [ContextKind::SuggestedArg, ContextKind::Usage] {
            unknown.remove(guess);
        }
        let tip = format!("'{flag}' goes only after these subcommands: {}", owners.join(", "));
        unknown.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    unknown
}
