//! Reads a map of any format.

// What the readers share.
mod canvas;
mod char_rows;
mod input;

// Text maps.
mod arrays;
mod chars;
mod layout;
mod moving_ai;
mod preamble;
mod table;

mod detect;

use std::io::BufRead;
use std::path::Path;

pub(crate) use input::Input;

use crate::error::ReadError;
use crate::format::Format;
use crate::map::Map;
use crate::options::ReadOptions;
use crate::text::{Text, decode};

impl Map {
    /// Reads a file, and any that it names. The format is told by its content and its extension.
    ///
    /// Errors do not repeat the path.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let mut map = read(Input::open(path)?, path, options)?;
        map.files.insert(0, path.into());
        Ok(map)
    }

    /// Reads a file's content, with no use of the file system. `name` is its name, if it has one. Files that
    /// the map names come from [`ReadOptions::companion`].
    pub fn from_bytes(bytes: &[u8], name: Option<&str>, options: &ReadOptions) -> Result<Self, ReadError> {
        read(Input::from_bytes(bytes), Path::new(name.unwrap_or_default()), options)
    }
}

fn read(mut input: Input, path: &Path, options: &ReadOptions) -> Result<Map, ReadError> {
    if input.len() == 0 {
        return Err(ReadError::new("the file is empty"));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let format = match options.format {
        None => detect::detect(input.fill_buf()?, &extension, &options.legend)?,
        given => given,
    };
    format.map_or(Ok(()), |format| options.check_fit(format))?;
    let named_table = matches!(extension.as_str(), "csv" | "tsv");
    match format {
        None | Some(Format::Chars | Format::Table) => {
            as_text(input, |text| preamble::read(text, options, named_table))
        }
        Some(Format::Json) => as_text(input, |text| arrays::read(text, &options.legend)),
        Some(Format::MovingAi) => as_text(input, |text| moving_ai::read(text, &options.legend)),
        Some(format) => Err(ReadError::new(format!("this build cannot read the format {format}"))),
    }
}

pub(crate) fn as_text<T>(
    mut input: Input,
    read: impl FnOnce(Text) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    read(Text(&decode(&input.bytes()?)?))
}
