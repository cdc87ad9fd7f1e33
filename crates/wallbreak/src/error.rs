//! Everything that can be wrong with a map or a question.

use crate::cell::{Cell, Direction};
use crate::shape::Voxel;

/// Bad input, or a question past a limit. Having no route is not an error: see [`Status`](crate::Status).
///
/// Options are named as their methods are (`break_cost`), which is also their name in Python and, with
/// dashes, on the command line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("the map has no cells")]
    EmptyMap,
    #[error("a map of {rows} rows and {cols} columns is too large: the limit is 2^31 cells")]
    MapTooLarge { rows: usize, cols: usize },
    #[error("{what} has {found} cells, where {expected} are needed")]
    WrongLength { what: String, expected: usize, found: usize },
    #[error("unknown symbol {symbol:?} at cell {cell}")]
    UnknownSymbol { symbol: char, cell: Cell },
    #[error("cell {cell} has the cost {cost}, but a cost is a finite number from 0 up")]
    BadCost { cell: Cell, cost: f64 },
    #[error("cell {cell} has the hardness 0, but a hardness is a whole number from 1 up")]
    BadHardness { cell: Cell },
    #[error("{option} must be {expected}, not {found}")]
    BadOption { option: &'static str, expected: String, found: String },
    #[error("{first} cannot be used with {second}: {why}")]
    Conflict { first: &'static str, second: &'static str, why: &'static str },
    #[error(
        "{role} {cell} is off the map, which has {rows} rows and {cols} columns; \
         a cell is row,col, counted from 0"
    )]
    OffMap { role: &'static str, cell: Cell, rows: usize, cols: usize },
    #[error("{role} {cell} is {found}, but it must be floor")]
    NotFloor { role: &'static str, cell: Cell, found: &'static str },
    #[error("the question has no {role}")]
    Missing { role: &'static str },
    #[error("the cost is too large to give exactly: it reaches {limit}")]
    CostTooLarge { limit: &'static str },
    #[error("the patterns together repeat only after more than 2^62 ticks")]
    PeriodTooLong,
    #[error("the search needs more than its memory limit of {limit} bytes")]
    MemoryLimit { limit: u64 },
    #[error("the system refused {bytes} more bytes of memory")]
    OutOfMemory { bytes: u64 },
    #[error(
        "a volume of {layers} layers, {rows} rows and {cols} columns is too large: the limit is 2^31 voxels"
    )]
    VolumeTooLarge { layers: usize, rows: usize, cols: usize },
    #[error(
        "cell {cell} has the direction cost {factor} toward {direction}, but that is a number from 0 up, or inf"
    )]
    BadFactor { cell: Cell, direction: Direction, factor: f64 },
    #[error("cell {cell} has no height, so it can only be solid")]
    NoHeight { cell: Cell },
    #[error("the link from {from} to {to} is refused: {why}")]
    BadLink { from: Cell, to: Cell, why: String },
    #[error("no fence can lie between {one} and {other}: they do not share a side")]
    BadFence { one: Cell, other: Cell },
    #[error(
        "the key {name:?} at cell {cell} is one too many: at most {limit} names may have both a key and a door"
    )]
    TooManyKeys { name: String, cell: Cell, limit: usize },
    #[error(
        "{role} {voxel} is off the map, which has {layers} layers, {rows} rows and {cols} columns; \
         a cell is layer,row,col, counted from 0"
    )]
    OffVolume { role: &'static str, voxel: Voxel, layers: usize, rows: usize, cols: usize },
    #[error("{role} {place} has {}", if *is_volume {
        "two coordinates, but the map is a volume, where a cell is layer,row,col"
    } else {
        "three coordinates, but the map is flat, where a cell is row,col"
    })]
    WrongAxes { role: &'static str, place: String, is_volume: bool },
    /// One of the others, about cells of a volume. The message names them as voxels.
    #[error("{message}")]
    InVolume { message: String, cause: Box<Error> },
    #[error("the search was stopped before it had an answer")]
    Stopped,
}

impl Error {
    /// For a rule, or a part of a map, that has no meaning in a volume.
    pub(crate) fn flat_only(first: &'static str) -> Self {
        Self::Conflict { first, second: "a volume", why: "it is for flat maps" }
    }

    /// Checks an option that takes a finite number from 0 up.
    pub(crate) fn check_amount(option: &'static str, value: f64) -> Result<(), Self> {
        Self::check(option, value, value >= 0.0 && value.is_finite(), "a finite number from 0 up")
    }

    /// Checks an option that takes a finite number above 0.
    pub(crate) fn check_length(option: &'static str, value: f64) -> Result<(), Self> {
        Self::check(option, value, value > 0.0 && value.is_finite(), "a finite number above 0")
    }

    pub(crate) fn check(option: &'static str, value: f64, good: bool, expected: &str) -> Result<(), Self> {
        if good {
            return Ok(());
        }
        Err(Self::BadOption { option, expected: expected.into(), found: format!("{value:?}") })
    }

    /// Parses an option that takes one of a few names.
    pub(crate) fn pick<T: Copy>(option: &'static str, text: &str, choices: &[(&str, T)]) -> Result<T, Self> {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        choice.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            Self::BadOption {
                option,
                expected: format!("one of {}", names.join(", ")),
                found: format!("{text:?}"),
            }
        })
    }
}
