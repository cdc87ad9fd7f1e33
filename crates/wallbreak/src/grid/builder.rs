//! Builds a grid row by row.

use super::elevation::or_none;
use super::layers::Layers;
use super::numbers::Numbers;
use super::plane::{columns_in_word, pack};
use super::{Grid, check_slice};
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{extend, reserve};
use crate::simd::{InstructionSet, vectorized};
use crate::terrain::Terrain;

/// Builds a [`Grid`] from the top row down, for readers that stream. Memory grows with the rows that arrive,
/// so a header that promises more than its file holds costs nothing.
///
/// ```
/// use wallbreak::{Cell, GridBuilder, Terrain};
///
/// let mut builder = GridBuilder::new(3)?;
/// builder.push_row([Terrain::FLOOR, Terrain::WALL, Terrain::Solid])?;
/// builder.push_costs(&[2.0, 0.5, f64::INFINITY], None)?;
/// builder.push_bits(&[0b001], &[0b110])?;
/// assert_eq!(builder.build()?.get(Cell::new(2, 1)), Some(Terrain::WALL));
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Debug)]
pub struct GridBuilder {
    layers: Layers,
    row_costs: Vec<f64>,
    simd: InstructionSet,
    /// Those of the first rows, and how many there are.
    heights: Option<(Numbers, usize)>,
}

impl GridBuilder {
    /// A map of this many columns, with no rows yet.
    pub fn new(cols: usize) -> Result<Self, Error> {
        Ok(Self {
            layers: Layers::new(cols)?,
            row_costs: Vec::new(),
            simd: InstructionSet::best(),
            heights: None,
        })
    }

    /// As [`new`](Self::new), with these costs in place of 1 for the floor and walls of
    /// [`push_bits`](Self::push_bits).
    pub fn with_costs(cols: usize, floor: f64, wall: f64) -> Result<Self, Error> {
        Error::check_amount("the cost of floor", floor)?;
        Error::check_amount("the cost of a wall", wall)?;
        let mut builder = Self::new(cols)?;
        builder.layers.plain_costs = [floor + 0.0, wall + 0.0];
        Ok(builder)
    }

    /// Adds a row of any terrain. After an error, the rest of the row is solid.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item = Terrain>) -> Result<(), Error> {
        let row = self.open_row()?;
        let layers = &mut self.layers;
        layers.costs.as_mut().map_or(Ok(()), |costs| costs.grow(layers.cols))?;
        let mut cells = cells.into_iter();
        let mut found = 0;
        for terrain in cells.by_ref().take(layers.cols) {
            let cell = Cell::new(row, found);
            terrain.check(cell)?;
            layers.write(cell, &terrain, terrain.cost())?;
            found += 1;
        }
        // An endless iterator is a wrong length like any other.
        check_length(row, layers.cols, found + cells.take(1 << 20).count())
    }

    /// Adds a row of floor at these costs, with infinity for solid. Where `walls` is true the cell is a wall
    /// of that cost, unless it is solid.
    pub fn push_costs(&mut self, costs: &[f64], walls: Option<&[bool]>) -> Result<(), Error> {
        let (row, cols) = (self.layers.rows, self.layers.cols);
        check_length(row, cols, costs.len())?;
        check_length(row, cols, walls.map_or(cols, <[bool]>::len))?;
        vectorized!(self.simd, _simd => self.push_whole_row(costs, walls))
    }

    #[inline(always)]
    fn push_whole_row(&mut self, costs: &[f64], walls: Option<&[bool]>) -> Result<(), Error> {
        let (row, [plain, plain_wall]) = (self.layers.rows, self.layers.plain_costs);
        let (mut valid, mut all_plain) = (true, plain == plain_wall);
        for &cost in costs {
            valid &= cost >= 0.0;
            all_plain &= (cost == plain) | (cost == f64::INFINITY);
        }
        if !valid {
            let col = costs.iter().take_while(|&&cost| cost >= 0.0).count();
            return Err(Error::BadCost { cell: Cell::new(row, col), cost: costs[col] });
        }
        if !all_plain {
            self.layers.ensure_costs()?;
        }
        if let Some(layer) = &mut self.layers.costs {
            let missing = costs.len().saturating_sub(self.row_costs.len());
            reserve(&mut self.row_costs, missing)?;
            self.row_costs.resize(costs.len(), 0.0);
            for (kept, &cost) in self.row_costs.iter_mut().zip(costs) {
                *kept = if cost == f64::INFINITY { plain } else { cost };
            }
            layer.extend(&self.row_costs)?;
        }
        self.open_row()?;
        let (floor, walled) = (self.layers.floor.row_mut(row), self.layers.walls.row_mut(row));
        for (word, costs) in costs.chunks(64).enumerate() {
            let open = pack(costs, |cost| cost != f64::INFINITY);
            let walls = match walls {
                Some(walls) => pack(&walls[word * 64..][..costs.len()], |wall| wall),
                None => 0,
            };
            (floor[word], walled[word]) = (open & !walls, open & walls);
        }
        Ok(())
    }

    /// Adds a row from bit masks, the fastest way: column `c` is bit `c % 64` of word `c / 64`. A cell in
    /// both masks is a wall, and one in neither is solid. Bits past the last column are ignored.
    #[inline]
    pub fn push_bits(&mut self, floor: &[u64], walls: &[u64]) -> Result<(), Error> {
        let cols = self.layers.cols;
        check_length(self.layers.rows, cols, (floor.len().min(walls.len()) * 64).min(cols))?;
        let row = self.open_row()?;
        let layers = &mut self.layers;
        let words = cols.div_ceil(64);
        let (to_floor, to_walls) =
            (&mut layers.floor.row_mut(row)[..words], &mut layers.walls.row_mut(row)[..words]);
        let (floor, walls) = (&floor[..words], &walls[..words]);
        for word in 0..words {
            (to_floor[word], to_walls[word]) = (floor[word] & !walls[word], walls[word]);
        }
        to_floor[words - 1] &= columns_in_word(cols, words - 1);
        to_walls[words - 1] &= columns_in_word(cols, words - 1);
        if let Some(costs) = &mut layers.costs {
            let cost = |col| layers.plain_costs[usize::from(layers.walls.get(Cell::new(row, col)))];
            self.row_costs.clear();
            reserve(&mut self.row_costs, cols)?;
            self.row_costs.extend((0..cols).map(cost));
            costs.extend(&self.row_costs)?;
        }
        Ok(())
    }

    /// Gives the next row that lacks them its [heights](Grid::set_elevation). If any row has them, all must.
    #[doc(hidden)]
    pub fn push_heights(&mut self, heights: &[f64]) -> Result<(), Error> {
        let (layer, rows) = match &mut self.heights {
            Some(heights) => heights,
            none => none.insert((Numbers::zeros(0)?, 0)),
        };
        check_length(*rows, self.layers.cols, heights.len())?;
        self.row_costs.clear();
        extend(&mut self.row_costs, heights.iter().map(|&height| or_none(height)))?;
        layer.extend(&self.row_costs).map(|()| *rows += 1)
    }

    /// The grid of the rows so far, of which there must be one.
    pub fn build(self) -> Result<Grid, Error> {
        let Layers { rows, cols, .. } = self.layers;
        Layers::check_size(rows, cols)?;
        let mut grid = Grid::from_layers(self.layers);
        if let Some((heights, given)) = self.heights {
            check_slice(rows, cols, given * cols)?;
            grid.take_heights(heights.into())?;
        }
        Ok(grid)
    }

    /// Adds a solid row to everything but the costs, and returns its number.
    #[inline]
    fn open_row(&mut self) -> Result<usize, Error> {
        let layers = &mut self.layers;
        Layers::check_size(layers.rows + 1, layers.cols)?;
        layers.floor.push_row()?;
        layers.walls.push_row()?;
        for layer in [&mut layers.extra_hardness, &mut layers.specials].into_iter().flatten() {
            layer.grow(layers.cols)?;
        }
        layers.rows += 1;
        Ok(layers.rows - 1)
    }
}

#[inline]
fn check_length(row: usize, expected: usize, found: usize) -> Result<(), Error> {
    if found == expected {
        return Ok(());
    }
    Err(Error::WrongLength { what: format!("row {row}"), expected, found })
}
