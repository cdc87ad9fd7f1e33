//! The readers' messages name options as flags. This spells them as Python or JavaScript would.

use super::{FrontEnd, Kind, Options, Row, table};

/// Turns `give --skip-lines 2` into `give skip_lines=2` or `give skip_lines: 2`. Quoted text is the user's own,
/// and stays as it is.
pub fn in_keywords(message: &str, front_end: FrontEnd) -> String {
    let (mut said, mut rest) = (String::new(), message);
    while let Some(next) = rest.chars().next() {
        let starts_word = said.is_empty() || said.ends_with([' ', '(', '\n']);
        if starts_word && let Some((keyword, after)) = keyword(rest, front_end) {
            said += &keyword;
            said += if after.starts_with(" --") { "," } else { "" };
            rest = after;
        } else {
            let plain = quoted(rest).filter(|_| starts_word).map_or(next.len_utf8(), str::len);
            said += &rest[..plain];
            rest = &rest[plain..];
        }
    }
    said
}

/// The flag and value that `text` starts with, as a keyword, and what follows them.
fn keyword(text: &str, front_end: FrontEnd) -> Option<(String, &str)> {
    let text = text.strip_prefix("--")?;
    let end = text.find(|next: char| next != '-' && !next.is_ascii_lowercase()).unwrap_or(text.len());
    let (flag, after) = text.split_at(end);
    let row = table::ALL.iter().flat_map(|group| group.rows_of(front_end)).find(|row| row.flag() == flag)?;
    let given = after.strip_prefix(' ').and_then(|after| value(row, after));
    let after = given.map_or(after, |given| &after[1 + given.len()..]);
    let text = |given: &str| if given.starts_with('\'') { given.into() } else { format!("'{given}'") };
    let value = match (row.kind, given, front_end) {
        (_, _, FrontEnd::Command) => return None,
        (Kind::Switch(_), _, FrontEnd::Python) => "True".into(),
        (Kind::Switch(_), _, FrontEnd::Npm) => "true".into(),
        (_, None, FrontEnd::Python) => String::new(),
        (_, None, FrontEnd::Npm) => return Some((row.name.into(), after)),
        (Kind::Number(_) | Kind::Count(_), Some(given), _) => given.into(),
        (
            Kind::Pair(..) | Kind::Sides(_) | Kind::Limits(..) | Kind::Counts(..) | Kind::Cells(_),
            Some(given),
            _,
        ) => {
            format!("[{}]", given.replace(',', ", "))
        }
        (Kind::Names(_), Some(given), FrontEnd::Npm) => format!("[{}]", text(given)),
        (_, Some(given), _) => text(given),
    };
    Some((format!("{}{}{value}", row.name, if front_end == FrontEnd::Python { "=" } else { ": " }), after))
}

/// The value that `text` starts with, unless it goes on with the sentence.
fn value<'a>(row: &Row, text: &'a str) -> Option<&'a str> {
    let word = text.split_whitespace().next().filter(|word| text.starts_with(word))?;
    let word = word.trim_end_matches(['.', ',', ';', ':', ')']);
    let fits = match row.kind {
        Kind::Switch(_) => return None,
        Kind::Choice(_, set) | Kind::Text(set) | Kind::Texts(set) | Kind::Meaning(set) => {
            set(&mut Options::default(), word).is_ok()
        }
        Kind::Number(_)
        | Kind::Count(_)
        | Kind::Pair(..)
        | Kind::Sides(_)
        | Kind::Limits(..)
        | Kind::Counts(..)
        | Kind::Cells(_) => word.split(',').all(|part| part.parse::<f64>().is_ok()),
        Kind::Legend(_) => word.contains('='),
        Kind::Name(_) | Kind::Names(_) | Kind::SlopeCost(_) => false,
    };
    quoted(text).or((fits || word == row.placeholder).then_some(word))
}

/// The quotation that `text` starts with. It ends at a quote that ends a word.
fn quoted(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('\'')?;
    let ends_word = |&at: &usize| inner[at + 1..].chars().next().is_none_or(|next| " \n.,;:)".contains(next));
    inner.match_indices('\'').map(|(at, _)| at).find(ends_word).map(|at| &text[..at + 2])
}
