//! A grid or a volume, as plain lists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Version, floats, stored_as};
use crate::board::Window;
use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::{collected, push};
use crate::grid::Grid;
use crate::hex::Hex;
use crate::terrain::Terrain;
use crate::volume::Volume;

/// The lists have a number for each cell, row after row, or are empty if the map has none such.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct SavedGrid {
    version: Version,
    /// Of a volume, whose `rows` are those of all together.
    layers: Option<usize>,
    rows: usize,
    cols: usize,
    hex: Option<Hex>,
    /// Infinite for solid.
    #[serde(with = "floats")]
    costs: Vec<f64>,
    /// 0 but for walls.
    hardness: Vec<u32>,
    /// The cells of each other meaning, such as `key:red`.
    special: BTreeMap<String, Vec<Cell>>,
    fences: Vec<[Cell; 2]>,
    links: Vec<(Cell, Cell, f64)>,
    #[serde(with = "floats")]
    elevation: Vec<f64>,
    /// Eight for each cell.
    #[serde(with = "floats")]
    direction_costs: Vec<f64>,
}

stored_as!(Grid, SavedGrid);

impl SavedGrid {
    fn of(grid: &Grid) -> Result<Self, Error> {
        let (layers, mut special) = (grid.layers(), BTreeMap::new());
        let cells = |has_any: bool| Window::whole(layers).into_cells().take_while(move |_| has_any);
        for cell in layers.cells_with(|_| true)? {
            push(special.entry(layers.terrain(cell).to_string()).or_default(), cell)?;
        }
        let numbers = |cell| layers.terrain(cell).to_numbers();
        let factors = |cell| Direction::ALL.map(|way| grid.direction_cost(cell, way).unwrap_or(1.0));
        Ok(Self {
            version: Version,
            layers: layers.is_volume().then_some(layers.stack[0]),
            rows: layers.rows,
            cols: layers.cols,
            hex: layers.hex,
            costs: collected(cells(true).map(|cell| numbers(cell).0))?,
            hardness: collected(cells(layers.walls.count() > 0).map(|cell| numbers(cell).1))?,
            special,
            fences: collected(grid.fences())?,
            links: collected(grid.links())?,
            elevation: collected(
                cells(grid.has_elevation()).map(|cell| grid.elevation_at(cell).unwrap_or(f64::NAN)),
            )?,
            direction_costs: collected(cells(grid.has_direction_costs()).flat_map(factors))?,
        })
    }

    fn restore(self) -> Result<Grid, Error> {
        let Self { rows, cols, costs, hardness, .. } = &self;
        let hard = if hardness.is_empty() { costs.len() } else { hardness.len() };
        for (what, found) in [("costs", costs.len()), ("hardness", hard)] {
            if rows.checked_mul(*cols) != Some(found) {
                return Err(Error::WrongLength {
                    what: what.into(),
                    expected: rows.saturating_mul(*cols),
                    found,
                });
            }
        }
        let terrain =
            |at: usize| Terrain::from_numbers(costs[at], hardness.get(at).map_or(0, |&hardness| hardness));
        let mut grid = Grid::from_fn(*rows, *cols, |cell| terrain(cell.row * cols + cell.col))?;
        self.special.iter().try_for_each(|(meaning, cells)| grid.fill(cells, &meaning.parse()?))?;
        self.layers.map_or(Ok(()), |layers| grid.stack(layers))?;
        grid.set_hex(self.hex)?;
        self.fences.iter().try_for_each(|&[one, other]| grid.set_fence(one, other, true))?;
        self.links.iter().try_for_each(|&(from, to, cost)| grid.restore_link(from, to, cost))?;
        if !self.elevation.is_empty() {
            grid.set_elevation(&self.elevation)?;
        }
        if !self.direction_costs.is_empty() {
            grid.set_direction_costs(&self.direction_costs)?;
        }
        Ok(grid)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct SavedVolume(Grid);

stored_as!(Volume, SavedVolume);

impl SavedVolume {
    fn of(volume: &Volume) -> Result<Self, Error> {
        Ok(Self(volume.grid().clone()))
    }

    fn restore(self) -> Result<Volume, &'static str> {
        self.0.try_into().map_err(|_| "it is a flat map, and no volume")
    }
}
