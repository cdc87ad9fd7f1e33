//! Standard output for answers, and standard error for everything else. Nothing here panics.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use terminal_size::{Height, Width, terminal_size_of};
use wallbreak_formats::Screen;

/// The room for a picture in a file or a pipe. Terminals scroll, so a low one gets this many lines too.
const USUAL_COLUMNS: usize = 120;
const USUAL_LINES: usize = 60;
/// The lines round a picture's map: the summary, the column numbers, the key, the notes and the prompt.
const OTHER_LINES: usize = 9;

/// Buffered standard output.
pub type Out = BufWriter<StdoutLock<'static>>;

/// Writes to standard output, and flushes it.
pub fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    check(write(&mut out).and_then(|()| out.flush()))
}

/// Judges a write to standard output. A reader that has seen enough, as `head` does, is no failure.
pub fn check(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Whether a stream is a terminal whose user wants colour.
pub fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The room that standard output has for a picture. `COLUMNS` and `LINES` override what the terminal says.
pub fn screen() -> Screen {
    let set = |name| env::var(name).ok()?.parse().ok().filter(|&count: &usize| count > 0);
    let size = terminal_size_of(io::stdout()).map(|(Width(w), Height(h))| [w, h].map(usize::from));
    let width = set("COLUMNS").or(size.map(|[width, _]| width)).unwrap_or(USUAL_COLUMNS);
    let height = match set("LINES") {
        Some(lines) => lines.saturating_sub(OTHER_LINES),
        None => size.map_or(0, |[_, lines]| lines.saturating_sub(OTHER_LINES)).max(USUAL_LINES),
    };
    Screen::new(width, height).color(has_color(&io::stdout()))
}

/// Says something on standard error that is not a failure.
pub fn note(text: impl Display) {
    diagnose("note", "1;36", text);
}

/// Says on standard error that the answer may not mean what the user expects.
pub fn warning(text: impl Display) {
    diagnose("warning", "1;33", text);
}

/// Says on standard error what went wrong.
pub fn error(text: impl Display) {
    diagnose("error", "1;31", text);
}

fn diagnose(label: &str, style: &str, text: impl Display) {
    let mut stream = io::stderr();
    let text = escape(&text.to_string());
    let line = match has_color(&stream) {
        true => format!("\x1b[{style}m{label}:\x1b[0m {text}\n"),
        false => format!("{label}: {text}\n"),
    };
    // There is nowhere left to report a failure of standard error.
    let _ = stream.write_all(line.as_bytes());
}

/// Spells out the characters that would steer a terminal or reorder its text. Line feeds stay.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for symbol in text.chars() {
        let reorders = matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match symbol != '\n' && symbol.is_control() || reorders {
            true => safe.extend(symbol.escape_default()),
            false => safe.push(symbol),
        }
    }
    safe
}
