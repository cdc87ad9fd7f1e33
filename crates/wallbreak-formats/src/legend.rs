//! What the symbols of a map mean.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use wallbreak::{Error, Kind, Terrain};

use crate::error::{ReadError, quote};

/// Follows many emoji, and is no cell of its own.
pub(crate) const EMOJI_SELECTOR: char = '\u{fe0f}';

/// What a symbol stands for. It prints and parses as in a [`Legend`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Spelled as a [`Terrain`] is.
    Terrain(Terrain),
    /// `start`, on floor of cost 1.
    Start,
    /// `goal`, on floor of cost 1.
    Goal,
    /// `terminal`, on floor of cost 1.
    Terminal,
}

impl Meaning {
    pub(crate) const FLOOR: Self = Self::Terrain(Terrain::FLOOR);
    pub(crate) const WALL: Self = Self::Terrain(Terrain::WALL);
    pub(crate) const SOLID: Self = Self::Terrain(Terrain::Solid);

    /// What a character means when no legend names it.
    pub(crate) fn usual(symbol: char) -> Option<Self> {
        match symbol {
            'S' => Some(Self::Start),
            'E' | 'G' => Some(Self::Goal),
            'T' | '$' => Some(Self::Terminal),
            _ => Terrain::from_symbol(symbol).map(Self::Terrain),
        }
    }
}

impl FromStr for Meaning {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "start" => Ok(Self::Start),
            "goal" => Ok(Self::Goal),
            "terminal" => Ok(Self::Terminal),
            _ => text.parse().map(Self::Terrain).map_err(|error| no_meaning(text, error)),
        }
    }
}

/// The engine's refusal of a terrain, with the marks that a legend takes besides.
fn no_meaning(text: &str, error: Error) -> ReadError {
    let advice = match error {
        Error::BadOption { option: "a terrain", .. } => {
            let brief = Terrain::SPELLINGS.iter().filter(|spelling| !spelling.ends_with(":COST"));
            let words: Vec<_> = brief.copied().collect();
            format!("give a cost from 0 up, {}, start, goal or terminal", words.join(", "))
        }
        Error::BadOption { option: part @ ("a hardness" | "a cost"), expected, .. } => {
            format!("{part} is {expected}")
        }
        error => return error.into(),
    };
    ReadError::new(format!("{} is no meaning: {advice}", quote(text)))
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("start"),
            Self::Goal => f.write_str("goal"),
            Self::Terminal => f.write_str("terminal"),
            Self::Terrain(terrain) => terrain.fmt(f),
        }
    }
}

/// Meanings for symbols, on top of the usual ones. It prints and parses as `SYMBOL=MEANING,...`.
///
/// A symbol is a character, a word in a table, or a number, which matches by value in tables and rasters.
/// `blank` stands for an empty cell of a table, and `true` and `false` for booleans.
///
/// ```
/// use wallbreak_formats::Legend;
///
/// let legend: Legend = "~=5, D=gate:10, -1=solid".parse()?;
/// assert_eq!(legend.to_string(), "-1=solid,D=gate:10,~=5");
/// # Ok::<(), wallbreak_formats::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    /// By the bits of the number.
    numbers: BTreeMap<u64, Meaning>,
    words: BTreeMap<String, Meaning>,
    /// Whether numbers, and the costs that symbols are given, are heights.
    pub(crate) of_heights: bool,
}

impl Legend {
    /// The symbol for an empty cell.
    pub(crate) const BLANK: &str = "blank";

    /// A legend that names no symbol.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a symbol a meaning, in place of any that it had.
    #[must_use]
    pub fn with(mut self, symbol: &str, meaning: Meaning) -> Self {
        self.insert(symbol, meaning);
        self
    }

    /// Adds the symbols of another legend, whose meanings win.
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.numbers.extend(other.numbers);
        self.words.extend(other.words);
        self.of_heights |= other.of_heights;
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty()
    }

    fn insert(&mut self, symbol: &str, meaning: Meaning) -> Option<Meaning> {
        match symbol.parse() {
            Ok(number) => self.numbers.insert(key_of(number), meaning),
            Err(_) => self.words.insert(spelling(symbol).to_owned(), meaning),
        }
    }

    /// Lets each number also match what a file would hold in its place, unless the legend names that too.
    pub(crate) fn with_spellings(&self, stored: fn(f64) -> f64) -> Self {
        let numbers = self
            .numbers
            .iter()
            .map(|(&bits, meaning)| (key_of(stored(f64::from_bits(bits))), meaning.clone()));
        Self { numbers: numbers.collect(), ..Self::default() }.merge(self.clone())
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(String::as_str)
    }

    /// The costs of floor that it gives to numbers.
    pub(crate) fn costs_of_numbers(&self) -> impl Iterator<Item = f64> {
        self.numbers.values().filter_map(|meaning| match meaning {
            Meaning::Terrain(Terrain::Floor(cost)) => Some(*cost),
            _ => None,
        })
    }

    pub(crate) fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    #[inline]
    pub(crate) fn number(&self, number: f64) -> Option<&Meaning> {
        self.numbers.get(&key_of(number))
    }

    pub(crate) fn word(&self, word: &str) -> Option<&Meaning> {
        self.words.get(spelling(word))
    }

    /// What `true` or `false` means. To name one is enough: the other is then its opposite.
    pub(crate) fn boolean(&self, value: bool) -> Option<Meaning> {
        let named = |value: bool| {
            self.word(if value { "true" } else { "false" }).or_else(|| self.number(u8::from(value).into()))
        };
        named(value).cloned().or_else(|| {
            let is_floor = matches!(named(!value)?, Meaning::Terrain(other) if other.kind() == Kind::Floor);
            Some(if is_floor { Meaning::WALL } else { Meaning::FLOOR })
        })
    }

    /// Whether a cell of a table could be written so, with a meaning or without.
    pub(crate) fn is_symbol(&self, text: &str) -> bool {
        let usual = || text.parse().ok().and_then(Meaning::usual).is_some();
        self.word(text).is_some() || usual() || text.parse::<f64>().is_ok() || as_boolean(text).is_some()
    }

    /// Whether a character has a meaning.
    pub(crate) fn knows(&self, symbol: char) -> bool {
        self.is_symbol(symbol.encode_utf8(&mut [0; 4]))
    }
}

pub(crate) fn as_boolean(word: &str) -> Option<bool> {
    [false, true].into_iter().find(|&value| word.eq_ignore_ascii_case(if value { "true" } else { "false" }))
}

/// One key for 0 and -0, and one for every NaN.
#[inline]
fn key_of(number: f64) -> u64 {
    if number.is_nan() { f64::NAN } else { number + 0.0 }.to_bits()
}

fn spelling(word: &str) -> &str {
    match as_boolean(word) {
        Some(true) => "true",
        Some(false) => "false",
        None => word.trim_end_matches(EMOJI_SELECTOR),
    }
}

impl FromStr for Legend {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut legend = Self::new();
        let mut rest = text;
        while !rest.trim().is_empty() {
            // The first character belongs to the symbol, even if it is a comma or an equals sign.
            let entry = rest.char_indices().skip(1).find(|&(_, next)| next == '=' || next == ',');
            let Some((end, '=')) = entry else {
                let entry = quote(&rest[..entry.map_or(rest.len(), |(end, _)| end)]);
                return Err(ReadError::new(format!("a legend is SYMBOL=MEANING,..., but {entry} has no =")));
            };
            let symbol = Some(rest[..end].trim()).filter(|symbol| !symbol.is_empty()).unwrap_or(" ");
            let (meaning, after) = rest[end + 1..].split_once(',').unwrap_or((&rest[end + 1..], ""));
            let meaning: Meaning = meaning.parse()?;
            if legend.insert(symbol, meaning.clone()).is_some_and(|earlier| earlier != meaning) {
                return Err(ReadError::new(format!("the legend gives {} two meanings", quote(symbol))));
            }
            rest = after;
        }
        Ok(legend)
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers =
            self.numbers.iter().map(|(&bits, meaning)| format!("{}={meaning}", f64::from_bits(bits)));
        let words = self.words.iter().map(|(word, meaning)| format!("{word}={meaning}"));
        f.write_str(&numbers.chain(words).collect::<Vec<_>>().join(","))
    }
}
