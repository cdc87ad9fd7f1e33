//! A map as a file gave it.

use std::path::PathBuf;

use wallbreak::{Cell, Grid};

use crate::format::Format;
use crate::georeference::Georeference;

/// The marked cells of a map, each list in reading order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
    pub terminals: Vec<Cell>,
}

/// A grid, with all else that its file holds.
///
/// ```
/// use wallbreak::Rules;
/// use wallbreak_formats::{Map, ReadOptions};
///
/// let options = ReadOptions::new().legend("~=5".parse()?);
/// let map = Map::from_bytes(b"S~E\n.#.\n", None, &options)?;
/// let route = map.grid().route(map.starts()[0], map.goals()[0], &Rules::new())?;
/// assert_eq!(route.cost(), 6.0);
/// # Ok::<(), wallbreak_formats::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) grid: Grid,
    pub(crate) marks: Marks,
    pub(crate) format: Format,
    pub(crate) notes: Vec<String>,
    pub(crate) georeference: Option<Georeference>,
    pub(crate) files: Vec<PathBuf>,
}

impl Map {
    /// A grid that no file was read for, with its place in the world. Its [`format`](Self::format) is [`Format::Npy`].
    #[doc(hidden)]
    pub fn new(grid: Grid, georeference: Option<Georeference>) -> Self {
        let (marks, notes, files) = Default::default();
        Self { grid, marks, format: Format::Npy, notes, georeference, files }
    }

    /// The cells. For a volume, [`Volume::try_from`](wallbreak::Volume) names them.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells alone, so that an edit need not copy them.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The cells marked as starts, in reading order.
    pub fn starts(&self) -> &[Cell] {
        &self.marks.starts
    }

    /// The cells marked as goals, in reading order.
    pub fn goals(&self) -> &[Cell] {
        &self.marks.goals
    }

    /// The cells marked as terminals, in reading order.
    pub fn terminals(&self) -> &[Cell] {
        &self.marks.terminals
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the user should know of how the file was read: a line each, safe to print on a terminal.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Where the map lies in the world, if the file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// Every file that was read: the map's own, and those that it names.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Adds to the [`files`](Self::files). Not part of the stable API.
    #[doc(hidden)]
    pub fn note_file(&mut self, path: impl Into<PathBuf>) {
        self.files.push(path.into());
    }
}
