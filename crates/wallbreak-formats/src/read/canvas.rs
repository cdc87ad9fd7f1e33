//! Turns the symbols and numbers of any format into a grid, a row at a time.

use wallbreak::fallible::collected;
use wallbreak::{Cell, GridBuilder, Shape, Terrain};

use super::memory::zeroed;
use super::symbols::{ONLY_BITS, Symbols, Unread};
use crate::error::ReadError;
use crate::format::Format;
use crate::legend::Meaning;
use crate::map::{Map, Marks};
use crate::shared::shaped;

/// A map in the making. Each cell of a row is put once, and then the row is ended.
pub(super) struct Canvas {
    builder: GridBuilder,
    rows: usize,
    costs: Vec<f64>,
    walls: Vec<bool>,
    /// The row's special cells and hard walls, by column.
    rare: Vec<(usize, Terrain)>,
    marks: Marks,
    /// If the costs that are put are heights, a row of bits that are all set, and one of none.
    plain: Option<[Vec<u64>; 2]>,
}

impl Canvas {
    /// The caller has made sure that the file can hold a row this long.
    pub fn new(cols: usize, of_heights: bool) -> Result<Self, ReadError> {
        let builder = GridBuilder::new(cols)?;
        let (costs, walls) = (zeroed(cols)?, zeroed(cols)?);
        let bits = |word| collected(std::iter::repeat_n(word, cols.div_ceil(64)));
        let plain = if of_heights { Some([bits(u64::MAX)?, bits(0)?]) } else { None };
        Ok(Self { builder, rows: 0, costs, walls, rare: Vec::new(), marks: Marks::default(), plain })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.costs.len()
    }

    /// A cell of the row that is being put.
    pub fn cell(&self, col: usize) -> Cell {
        Cell::new(self.rows, col)
    }

    /// The costs of the row that is being put, with infinity for solid.
    #[inline]
    pub fn costs(&mut self) -> &mut [f64] {
        &mut self.costs
    }

    #[inline]
    pub fn put(&mut self, col: usize, meaning: &Meaning) -> Result<(), Unread> {
        (self.costs[col], self.walls[col]) = match *meaning {
            Meaning::Terrain(Terrain::Floor(cost)) => (cost, false),
            Meaning::Terrain(Terrain::Wall { cost, hardness: 1 }) => (cost, true),
            Meaning::Terrain(Terrain::Solid) => (f64::INFINITY, false),
            _ => return self.put_rare(col, meaning),
        };
        Ok(())
    }

    fn put_rare(&mut self, col: usize, meaning: &Meaning) -> Result<(), Unread> {
        self.costs[col] = 1.0;
        let cell = self.cell(col);
        match meaning {
            Meaning::Start => try_push(&mut self.marks.starts, cell),
            Meaning::Goal => try_push(&mut self.marks.goals, cell),
            Meaning::Terminal => try_push(&mut self.marks.terminals, cell),
            Meaning::Terrain(terrain) => try_push(&mut self.rare, (col, terrain.clone())),
        }
    }

    #[inline]
    pub fn put_number(&mut self, col: usize, number: f64, symbols: &mut Symbols) -> Result<(), Unread> {
        if number >= 0.0 && symbols.numbers_are_costs() {
            self.costs[col] = number;
            return Ok(());
        }
        self.put(col, &symbols.number(number)?)
    }

    pub fn end_row(&mut self) -> Result<(), ReadError> {
        if let Some([all, none]) = &self.plain {
            let Marks { starts, goals, terminals } = &self.marks;
            let wall =
                self.walls.contains(&true).then(|| self.walls.iter().take_while(|&&wall| !wall).count());
            let col = wall.or(self.rare.first().map(|rare| rare.0));
            if let Some(cell) = col.map(|col| self.cell(col)).or([starts, goals, terminals]
                .into_iter()
                .flatten()
                .next()
                .copied())
            {
                return Err(ReadError::new(format!("cell {cell} is neither a height nor solid")));
            }
            self.builder.push_bits(all, none)?;
            self.builder.push_heights(&self.costs)?;
        } else if self.rare.is_empty() {
            self.builder.push_costs(&self.costs, Some(&self.walls))?;
        } else {
            let mut rare = self.rare.drain(..).peekable();
            let cells = self.costs.iter().zip(&self.walls).enumerate();
            self.builder.push_row(cells.map(
                |(col, (&cost, &wall))| match rare.next_if(|next| next.0 == col) {
                    Some((_, terrain)) => terrain,
                    None => Terrain::from_numbers(cost, wall.into()),
                },
            ))?;
        }
        self.walls.fill(false);
        self.rows += 1;
        Ok(())
    }

    /// Ends a row of plain floor, walls and solid, in which nothing but marks was put.
    pub fn end_row_of_bits(&mut self, floor: &[u64], walls: &[u64]) -> Result<(), ReadError> {
        if self.plain.is_some() {
            for col in 0..self.cols() {
                let [is_floor, is_wall] = [floor, walls].map(|bits| bits[col / 64] >> (col % 64) & 1 != 0);
                (self.costs[col], self.walls[col]) = (if is_floor { 1.0 } else { f64::INFINITY }, is_wall);
            }
            return self.end_row();
        }
        self.builder.push_bits(floor, walls)?;
        self.rows += 1;
        Ok(())
    }

    pub fn finish(self, format: Format) -> Result<Map, ReadError> {
        Ok(Map { marks: self.marks, format, ..Map::new(self.builder.build()?, None) })
    }
}

impl Map {
    /// Cuts the rows into layers, if they are those of a volume.
    pub(super) fn shaped(mut self, shape: Shape) -> Result<Self, ReadError> {
        // In a scan, 1 is usually what one moves through.
        for note in self.notes.iter_mut().filter(|note| shape.is_volume && note.starts_with(ONLY_BITS)) {
            *note += "; for a mask of the floor, give --legend 0=wall,1=floor";
        }
        Ok(Self { grid: shaped(self.grid, shape)?, ..self })
    }
}

fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), Unread> {
    list.try_reserve(1).map_err(|_| Unread::OutOfMemory)?;
    list.push(item);
    Ok(())
}
