//! A map to measure on, with its questions.

use std::fs;
use std::path::Path;

use wallbreak::{Cell, Grid};

use crate::Result;

/// Floor and walls, in a form that suits peers too.
#[derive(Clone, Debug)]
pub struct Map {
    /// The file's stem, or the kind of a generated map.
    pub name: String,
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
    /// Whether each cell is floor, row after row.
    pub open: Vec<bool>,
    /// Starts and goals that have a route between them. There is at least one.
    pub queries: Vec<(Cell, Cell)>,
}

impl Map {
    /// A new grid, with nothing prepared: floor of cost 1, and walls.
    pub fn grid(&self) -> Grid {
        let walls: Vec<_> = self.open.iter().map(|open| !open).collect();
        Grid::from_walls(self.rows, self.cols, &walls).expect("the map has a size that a grid can have")
    }

    /// At most `count` of the queries, evenly spread.
    pub fn sample(&self, count: usize) -> Vec<(Cell, Cell)> {
        let (len, count) = (self.queries.len(), count.min(self.queries.len()));
        (0..count).map(|at| self.queries[(2 * at + 1) * len / (2 * count)]).collect()
    }

    /// Each `NAME.map` in a folder that has a `NAME.map.scen`, in order of name.
    pub(crate) fn load_folder(folder: &Path) -> Result<Vec<Self>> {
        let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            path.extension() == Some("map".as_ref()) && path.with_extension("map.scen").exists()
        });
        paths.sort();
        let load =
            |path: &Path| Self::load(path).map_err(|error| format!("{}: {error}", path.display()).into());
        paths.iter().map(|path| load(path)).collect()
    }

    fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let lines: Vec<_> = text.lines().skip(4).collect();
        let open =
            lines.iter().flat_map(|line| line.bytes()).map(|symbol| b".GS".contains(&symbol)).collect();
        let mut queries = Vec::new();
        for line in fs::read_to_string(path.with_extension("map.scen"))?.lines().skip(1) {
            let numbers: Vec<usize> = line.split_whitespace().skip(4).take(4).flat_map(str::parse).collect();
            if let [x, y, to_x, to_y] = numbers[..] {
                queries.push((Cell::from_xy(x, y), Cell::from_xy(to_x, to_y)));
            }
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, rows: lines.len(), cols: lines.first().ok_or("no rows")?.len(), open, queries })
    }
}
