//! How a command ends, and what it says when the input is bad.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use wallbreak::{Error, Violation};
use wallbreak_formats::{Place, ReadError};

use crate::output;

/// The characters of a long line that are shown on each side of a fault.
const EXCERPT_REACH: usize = 36;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// An answer, if only a partial one.
    Answer = 0,
    /// No route, or a failed check.
    No = 1,
    BadInput = 2,
}

/// What a subcommand returns.
pub type Outcome = Result<Exit, Failure>;

/// Bad input or usage, as a message for the user.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    /// A fault of a file as a whole. `-` is standard input.
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", name(path)))
    }

    /// A file that cannot be read. Its faulty line is read again and shown, if it is a file on disk.
    pub fn read(path: &Path, error: &ReadError) -> Self {
        let on_disk = path != "-" && path.is_file();
        match on_disk.then(|| File::open(path)) {
            Some(Ok(file)) => Self::read_in(path, BufReader::new(file), error),
            _ => Self::file(path, error),
        }
    }

    /// As [`read`](Self::read), given the file's content.
    pub fn read_in(path: &Path, content: impl BufRead, error: &ReadError) -> Self {
        let excerpt = error.place().and_then(|place| excerpt(content, place));
        Self::file(path, format_args!("{error}{}", excerpt.unwrap_or_default()))
    }

    /// The same, with its advice on how to give a cell put right.
    pub fn in_volume(self) -> Self {
        Self(self.0.replace(" R,C", " L,R,C"))
    }

    pub fn report(self) -> Exit {
        output::error(self.0);
        Exit::BadInput
    }
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The line of a fault with a caret under it, unless the line is not plain UTF-8 text.
fn excerpt(content: impl BufRead, place: Place) -> Option<String> {
    let line = content.split(b'\n').nth(usize::try_from(place.line).ok()?.checked_sub(1)?)?.ok()?;
    let line = str::from_utf8(&line).ok()?.trim_start_matches('\u{feff}').trim_end_matches('\r');
    if line.contains(['\0', '\r']) {
        return None;
    }
    let at = usize::try_from(place.column).ok()?.saturating_sub(1);
    let first = at.saturating_sub(EXCERPT_REACH);
    let mut symbols = line.chars().skip(first).map(|symbol| if symbol == '\t' { ' ' } else { symbol });
    let mut take = |count| output::escape(&symbols.by_ref().take(count).collect::<String>());
    let before = format!("{}{}", if first > 0 { "…" } else { "" }, take(at - first));
    let after = take(EXCERPT_REACH + 1);
    let more = if symbols.next().is_some() { "…" } else { "" };
    let (number, indent) = (place.line.to_string(), " ".repeat(before.chars().count()));
    Some(format!("\n  {number} | {before}{after}{more}\n  {} | {indent}^", " ".repeat(number.len())))
}

/// An engine's name for one or more options, as flags. Its names for other things stay as they are.
fn flags(name: &str) -> String {
    let is_option =
        |word: &str| !word.contains(' ') && !["gates", "doors", "fences", "stops"].contains(&word);
    let flag = |word| match word {
        "outside" => "--to outside".into(),
        "direction costs" => "--direction-costs".into(),
        "connect" | "corridor" => word.into(),
        _ if is_option(word) => format!("--{}", word.replace('_', "-")),
        _ => word.into(),
    };
    name.split(" and ").map(flag).collect::<Vec<String>>().join(" and ")
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::BadOption { option, expected, found } => {
                let found = found.strip_suffix(".0").unwrap_or(&found);
                format!("{} must be {expected}, not {found}", flags(option))
            }
            Error::Conflict { first, second, why } => {
                format!("{} cannot be used with {}: {why}", flags(first), flags(second))
            }
            Error::Missing { role: "start" } => format!("{error}: give --from R,C, or mark one with S"),
            Error::Missing { role: "goal" } => format!("{error}: give --to R,C, or mark one with E"),
            Error::Missing { role: "terminal" } => {
                format!("{error}: give --terminal R,C or a file of points, or mark one with T")
            }
            Error::Missing { role: "heading for its run" } => format!("{error}: --run needs --heading"),
            Error::Missing { role: "elevation to take slopes from" } => {
                format!("{error}: give --elevation MAP, or --as-elevation if the map holds heights")
            }
            Error::OffMap { role: "start" | "goal", cell, rows, cols }
                if cell.row / 100 > rows && cell.col / 100 > cols =>
            {
                format!("{error}; --from-xy and --to-xy take the map's own coordinates")
            }
            Error::MemoryLimit { .. } => format!("{error}; --max-memory sets the limit"),
            _ => error.to_string(),
        })
    }
}

impl From<Violation> for Failure {
    fn from(violation: Violation) -> Self {
        match violation {
            Violation::Question(error) => error.into(),
            _ => Self::new(violation),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}
