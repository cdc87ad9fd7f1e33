//! A grid's cells, to and from JavaScript: as layers, or as a palette of terrains and an index for each cell.

use std::collections::HashMap;

use serde_json::{Value, json};
use wallbreak::fallible::collected;
use wallbreak::{Cell, Error, Grid, GridBuilder, Shape, Terrain};
use wallbreak_formats::shared::shaped;

use crate::message::{Failure, Reply};

/// A number is floor of that cost, and a string is what it means in a legend.
pub fn to_terrain(value: &Value) -> Result<Terrain, Failure> {
    if let Some(cost) = value.as_f64() {
        return Ok(Terrain::Floor(cost));
    }
    value.as_str().and_then(|text| text.parse().ok()).ok_or_else(|| {
        let (last, others) = Terrain::SPELLINGS.split_last().expect("there are spellings");
        Failure::new(format!("{value} is no terrain: give a cost from 0 up, {} or {last}", others.join(", ")))
    })
}

pub fn from_terrain(terrain: Terrain) -> Value {
    if let Terrain::Floor(cost) = terrain { cost.into() } else { terrain.to_string().into() }
}

/// Every cell of a grid, row after row.
pub fn all(grid: &Grid) -> impl ExactSizeIterator<Item = Cell> + use<> {
    let cols = grid.cols();
    (0..grid.rows() * cols).map(move |index| Cell::new(index / cols, index % cols))
}

/// `costs` has eight bytes for each cell, and `walls` has one. Either is empty if it was not given.
pub fn from_layers(shape: Shape, costs: &[u8], walls: &[u8]) -> Result<Grid, Error> {
    let grid = from_rows([shape.layers * shape.rows, shape.cols], costs, walls);
    shaped(grid.map_err(|error| shape.error(error))?, shape)
}

fn from_rows([rows, cols]: [usize; 2], costs: &[u8], walls: &[u8]) -> Result<Grid, Error> {
    if costs.is_empty() && walls.is_empty() {
        return Grid::new(rows, cols);
    }
    let mut builder = GridBuilder::new(cols)?;
    let (mut costs, mut walls) = (costs.as_chunks().0.iter(), walls.iter());
    let (mut row_costs, mut row_walls) = (vec![1.0; cols], vec![false; cols]);
    for _ in 0..rows {
        row_costs.iter_mut().zip(&mut costs).for_each(|(cost, &bytes)| *cost = f64::from_le_bytes(bytes));
        row_walls.iter_mut().zip(&mut walls).for_each(|(wall, &byte)| *wall = byte != 0);
        builder.push_costs(&row_costs, Some(&row_walls))?;
    }
    builder.build()
}

/// Gives a grid heights and direction costs, of eight bytes each. Either is empty if it was not given.
pub fn add_terrain(grid: &mut Grid, heights: &[u8], factors: &[u8]) -> Result<(), Error> {
    let numbers =
        |bytes: &[u8]| collected(bytes.as_chunks().0.iter().map(|&number| f64::from_le_bytes(number)));
    if !heights.is_empty() {
        grid.set_elevation(&numbers(heights)?)?;
    }
    if factors.is_empty() { Ok(()) } else { grid.set_direction_costs(&numbers(factors)?) }
}

pub fn from_palette([rows, cols]: [usize; 2], palette: &[Value], bytes: &[u8]) -> Result<Grid, Failure> {
    let palette: Vec<_> = palette.iter().map(to_terrain).collect::<Result<_, _>>()?;
    let (cells, expected) = (bytes.as_chunks::<4>().0, rows.saturating_mul(cols));
    if cells.len() != expected {
        return Err(Error::WrongLength { what: "the array".into(), expected, found: cells.len() }.into());
    }
    let entry = |index: usize| u32::from_le_bytes(cells[index]) as usize;
    if let Some(index) = (0..expected).find(|&index| entry(index) >= palette.len()) {
        let cell = Cell::new(index / cols, index % cols);
        return Err(Failure::new(format!("cell {cell} names an entry that the palette lacks")));
    }
    Ok(Grid::from_fn(rows, cols, |cell| palette[entry(cell.row * cols + cell.col)].clone())?)
}

pub fn to_palette(grid: &Grid) -> Result<Reply, Failure> {
    let mut entries = HashMap::new();
    let mut palette = Vec::new();
    let mut entry = |cell| {
        let terrain = grid.get(cell).expect("the cell is on the map");
        let (cost, hardness) = terrain.to_numbers();
        let key = (cost.to_bits(), hardness, terrain.is_special().then(|| terrain.to_string()));
        *entries.entry(key).or_insert_with(|| {
            palette.push(from_terrain(terrain));
            palette.len() as u32 - 1
        })
    };
    let mut cells = Vec::new();
    cells.try_reserve_exact(all(grid).len()).map_err(Failure::new)?;
    cells.extend(all(grid).map(|cell| entry(cell).to_le_bytes()));
    Reply::new(json!({ "palette": palette })).with(cells.into_iter())
}
