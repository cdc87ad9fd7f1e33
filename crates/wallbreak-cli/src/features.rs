//! The points, lines, polygons and labels that a question names, and their ids.

use std::borrow::Cow;
use std::path::Path;

use wallbreak::fallible::collected;
use wallbreak::{Cell, Rules};
use wallbreak_formats::{FeatureOptions, Features, Map};

use crate::failure::Failure;
use crate::{files, output};

/// Reads a file of features, and says what the user should know of how. Under rules, only their floor is kept.
pub fn read(
    path: &Path,
    map: &Map,
    options: &FeatureOptions,
    rules: Option<&Rules>,
) -> Result<Features, Failure> {
    let mut features = match path.is_file() {
        true => map.open_features(path, options).map_err(|error| Failure::read(path, &error))?,
        false => files::read(path, |bytes| map.read_features(bytes, options))?,
    };
    // A fault of the rules is not this file's.
    rules.map(|rules| map.grid().snap(rules, &wallbreak::Query::many([], []))).transpose()?;
    rules
        .map_or(Ok(()), |rules| features.keep_floor(map.grid(), rules))
        .map_err(|error| Failure::file(path, error))?;
    features.notes().iter().for_each(|note| output::note(format_args!("{}: {note}", path.display())));
    Ok(features)
}

/// The features of a file, and after them some single cells.
pub struct Sites<'a> {
    pub features: &'a Features,
    pub cells: &'a [Cell],
}

impl<'a> Sites<'a> {
    /// The cells of each.
    pub fn areas(&self) -> impl Iterator<Item = &'a [Cell]> + use<'a> {
        self.features.as_slice().iter().map(|feature| &feature.cells[..]).chain(self.cells.chunks(1))
    }

    pub fn all_cells(&self) -> Result<Vec<Cell>, Failure> {
        Ok(collected(self.areas().flatten().copied())?)
    }

    /// The id of each, and then of the outside. Those that have none are numbered on from the greatest.
    pub fn ids(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let own = self.features.as_slice().iter().map(|feature| feature.id.as_str());
        let last = own.clone().filter_map(|id| id.parse::<u32>().ok()).max().unwrap_or(0);
        own.map(Cow::from)
            .chain((u64::from(last) + 1..).map(|id| id.to_string().into()).take(self.cells.len() + 1))
    }
}
