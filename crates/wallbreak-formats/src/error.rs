//! What is wrong with a file, and where.

use std::{fmt, io};

/// A place in a text file, counted from 1 as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: u64,
    /// The character within the line.
    pub column: u64,
}

/// A file that cannot be read. It prints as `line 3, column 7: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    place: Option<Place>,
    cause: String,
}

impl ReadError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into() }
    }

    pub(crate) fn at(place: Place, cause: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::new(cause) }
    }

    /// Where the fault is, if it has one place.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// What the fault is.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ReadError {}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<wallbreak::Error> for ReadError {
    fn from(error: wallbreak::Error) -> Self {
        Self::new(error.to_string())
    }
}
