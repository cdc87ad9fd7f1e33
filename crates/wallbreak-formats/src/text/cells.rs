//! The cells of one line of a table.

/// What parts the cells of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Separator {
    /// Any run of white space.
    Space = b' ',
    Tab = b'\t',
    Comma = b',',
    Semicolon = b';',
}

impl Separator {
    /// The separator that a line uses, if it is more than spaces. A comma comes last, as it may be a decimal
    /// mark.
    pub fn of(line: &str) -> Option<Self> {
        memchr::memchr3(b',', b';', b'\t', line.as_bytes())?;
        let parts = |separator: Self| separator.cells(line).nth(1).is_some();
        let tabs_pad = line.contains(",\t") || line.contains("\t,");
        [Self::Semicolon, Self::Tab, Self::Comma]
            .into_iter()
            .find(|&separator| parts(separator) && !(separator == Self::Tab && tabs_pad))
    }

    /// Each cell of a line, without the spaces and quotes around it.
    pub fn cells(self, line: &str) -> Cells<'_> {
        Cells { rest: Some(line), separator: self }
    }
}

/// Whether a character is nothing by itself, at the end of a line.
pub(crate) fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ',' || symbol == ';'
}

/// What stands between a pair of quotes, or else all of the text.
pub(crate) fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

#[derive(Clone)]
pub(crate) struct Cells<'a> {
    rest: Option<&'a str>,
    separator: Separator,
}

impl<'a> Cells<'a> {
    /// The next cell, whatever surrounds it.
    fn next_with_care(&mut self, rest: &'a str) -> Option<&'a str> {
        let spaced = self.separator == Separator::Space;
        let parts = |symbol: char| {
            if spaced { symbol.is_whitespace() } else { symbol == char::from(self.separator as u8) }
        };
        let rest =
            rest.trim_start_matches(|symbol: char| symbol.is_whitespace() && (spaced || !parts(symbol)));
        if spaced && rest.is_empty() {
            return None;
        }
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.find('"')).map_or(0, |end| end + 2);
        let end = rest[quoted..].find(parts).map_or(rest.len(), |end| quoted + end);
        let mut after = rest[end..].chars();
        self.rest = after.next().map(|_| after.as_str());
        Some(unquote(rest[..end].trim_end()).trim())
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.take()?;
        let separator = self.separator as u8;
        // The usual cell is plain ASCII right up to its separator.
        let end = rest.bytes().position(|byte| byte == separator || !(b'('..=b'~').contains(&byte));
        match end {
            Some(end @ 1..) if rest.as_bytes()[end] == separator => {
                self.rest = Some(&rest[end + 1..]);
                Some(&rest[..end])
            }
            _ => self.next_with_care(rest),
        }
    }
}
