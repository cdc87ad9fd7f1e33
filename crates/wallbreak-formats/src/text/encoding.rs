//! From bytes to text, however it was saved.

use std::borrow::Cow;

use crate::error::ReadError;

/// Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and anything else as Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => utf32(rest, u32::from_be_bytes),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, 1..=255, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, 0, 1..=255, ..] => utf16(rest, u16::from_be_bytes),
        _ => {
            let mut bytes = bytes;
            while let [0xef, 0xbb, 0xbf, rest @ ..] = bytes {
                bytes = rest;
            }
            // MS-DOS ended files with this.
            let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
            match str::from_utf8(bytes) {
                Ok(text) => Ok(text.into()),
                Err(_) => collect(bytes.iter().map(|&byte| Some(byte.into()))),
            }
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, ReadError> {
    let (units, rest) = bytes.as_chunks();
    let symbols = char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok);
    collect(symbols.chain(rest.first().map(|_| None)))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<Cow<'static, str>, ReadError> {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().map(|&bytes| char::from_u32(unit(bytes))).chain(rest.first().map(|_| None)))
}

/// What is broken becomes the replacement character, which a reader then points at.
fn collect(symbols: impl Iterator<Item = Option<char>>) -> Result<Cow<'static, str>, ReadError> {
    let mut text = String::new();
    for symbol in symbols {
        text.try_reserve(4)?;
        text.push(symbol.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    Ok(text.into())
}
