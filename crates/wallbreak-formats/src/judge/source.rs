//! A stream of text, read through one small buffer, that knows its line and column.
//!
//! Reading a megabyte whole would take as long as solving it: fresh memory costs a page fault every 4 KB.

use std::io::{self, Read};

use crate::error::{Place, ReadError};

/// The bytes that [`Source::block`] shows at once.
pub(super) const BLOCK: usize = 64;
const CAPACITY: usize = 32 << 10;
/// The longest run of bytes that is looked at as a whole: one character.
const LOOKAHEAD: usize = 4;

/// What comes next on a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    Symbol(u8),
    EndOfLine,
    EndOfFile,
}

pub(super) struct Source<R> {
    reader: R,
    /// A block of zeros follows `end`.
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    is_drained: bool,
    /// For UTF-16: whether it is big-endian, and the first byte of a unit that a read cut in two.
    wide: Option<(bool, Option<u8>)>,
    place: Place,
}

impl<R: Read> Source<R> {
    pub fn new(reader: R) -> io::Result<Self> {
        let (buffer, place) = (vec![0; CAPACITY + BLOCK], Place { line: 1, column: 1 });
        let mut source = Self { reader, buffer, at: 0, end: 0, is_drained: false, wide: None, place };
        source.refill()?;
        source.wide = match source.buffer[..source.end] {
            [0xFF, 0xFE, ..] | [1..0x80, 0, ..] => Some((false, None)),
            [0xFE, 0xFF, ..] | [0, 1..0x80, ..] => Some((true, None)),
            _ => None,
        };
        source.narrow_from(0);
        Ok(source)
    }

    pub fn place(&self) -> Place {
        self.place
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.place, cause)
    }

    /// The next bytes, with zeros in place of those that have not been read yet.
    #[inline(always)]
    pub fn block(&self) -> &[u8] {
        &self.buffer[self.at..][..BLOCK]
    }

    /// The bytes that have been read and not passed.
    #[inline(always)]
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// Passes this many symbols of one byte each.
    #[inline(always)]
    pub fn advance(&mut self, symbols: usize) {
        self.at += symbols;
        self.place.column += symbols as u64;
    }

    /// Passes any blanks, and says what follows them.
    #[inline(always)]
    pub fn peek(&mut self) -> io::Result<Next> {
        loop {
            if self.end - self.at < LOOKAHEAD && !self.is_drained {
                self.refill()?;
            }
            let (bytes, columns) = match self.buffer[self.at..self.end] {
                [] => return Ok(Next::EndOfFile),
                [b'\n' | b'\r', ..] => return Ok(Next::EndOfLine),
                // With the end-of-file mark of DOS, the no-break space of web pages, and the byte-order mark.
                [b' ' | b'\t' | 0x1A, ..] => (1, 1),
                [0xC2, 0xA0, ..] => (2, 1),
                [0xEF, 0xBB, 0xBF, ..] => (3, 0),
                [symbol, ..] => return Ok(Next::Symbol(symbol)),
            };
            self.at += bytes;
            self.place.column += columns;
        }
    }

    /// Passes any blanks and line ends, and returns the symbol that follows them, if there is one.
    #[inline(always)]
    pub fn skip_blank_lines(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Next::Symbol(symbol) => return Ok(Some(symbol)),
                Next::EndOfFile => return Ok(None),
                Next::EndOfLine => {
                    self.at += if self.buffer[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
                    self.place = Place { line: self.place.line + 1, column: 1 };
                }
            }
        }
    }

    /// Reads a run of digits. A number too large to hold reads as the largest one.
    pub fn digits(&mut self) -> io::Result<u64> {
        let mut number = 0u64;
        loop {
            if self.at == self.end {
                self.refill()?;
            }
            let digit @ b'0'..=b'9' = self.buffer[self.at] else { return Ok(number) };
            number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            self.advance(1);
        }
    }

    /// The character that [`peek`](Self::peek) stopped at, quoted for a message.
    pub fn quoted_symbol(&self) -> String {
        let bytes = &self.block()[..LOOKAHEAD];
        match bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some(symbol) => format!("{symbol:?}"),
            None if self.wide.is_some() => "a character that is not ASCII".into(),
            None => format!("the byte 0x{:02X}", bytes[0]),
        }
    }

    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.at..self.end, 0);
        (self.at, self.end) = (0, self.end - self.at);
        self.buffer[self.end..][..BLOCK].fill(0);
        while self.end < LOOKAHEAD && !self.is_drained {
            let start = self.end;
            match self.reader.read(&mut self.buffer[start..CAPACITY]) {
                Ok(count) => (self.end, self.is_drained) = (start + count, count == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
            self.narrow_from(start);
        }
        Ok(())
    }

    /// Turns fresh UTF-16 into a byte for each unit, and restores the zeros after the end. Every symbol of a
    /// judge's input is ASCII, so any other character need only stay an error.
    fn narrow_from(&mut self, start: usize) {
        if let Some((is_big_endian, half)) = &mut self.wide {
            let fresh = start..self.end;
            self.end = start;
            for at in fresh {
                let Some(first) = half.take() else {
                    *half = Some(self.buffer[at]);
                    continue;
                };
                let unit = u16::from_le_bytes([first, self.buffer[at]]);
                self.buffer[self.end] = match if *is_big_endian { unit.swap_bytes() } else { unit } {
                    0xFEFF => continue,
                    0xA0 => b' ',
                    ascii @ 0..0x80 => ascii as u8,
                    _ => 0xFF,
                };
                self.end += 1;
            }
        }
        self.buffer[self.end..][..BLOCK].fill(0);
    }
}
