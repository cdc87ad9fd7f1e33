//! What the front ends share, beyond the options and the engine. It is no part of this crate's public interface.

use wallbreak::{Cell, Error, Grid, Shape, SlopeCost, Terrain};

/// Cuts a grid's rows into layers, if they are those of a volume.
pub fn shaped(mut grid: Grid, shape: Shape) -> Result<Grid, Error> {
    if shape.is_volume {
        grid.stack(shape.layers)?;
    }
    Ok(grid)
}

/// A table from rows of a slope and its factor, in any order. The engine checks them.
pub fn slope_table(mut rows: Vec<[f64; 2]>) -> SlopeCost {
    rows.sort_by(|one, other| one[0].total_cmp(&other[0]));
    SlopeCost::Table(rows)
}

/// The names of the keys that a unit of so many rows and columns covers on a path, each once, in order.
pub fn keys_picked_up(grid: &Grid, path: &[Cell], [rows, cols]: [usize; 2]) -> Vec<String> {
    let covered =
        |&Cell { row, col }| (0..rows * cols).map(move |at| Cell::new(row + at / cols, col + at % cols));
    let (names, mut seen) =
        (path.iter().flat_map(covered).filter_map(|cell| grid.get(cell)), std::collections::HashSet::new());
    let names = names.filter_map(|terrain| if let Terrain::Key(name) = terrain { Some(name) } else { None });
    names.filter(|name| seen.insert(name.clone())).collect()
}
