//! Turns the symbols and numbers of any format into a grid, a row at a time.

use bytemuck::Zeroable;
use wallbreak::{Cell, Error, GridBuilder, Terrain};

use crate::error::{ReadError, quote};
use crate::format::Format;
use crate::legend::{Legend, Meaning, as_boolean};
use crate::map::{Map, Marks};

/// The engine's limit on the size of a grid.
const MOST_CELLS: u64 = 1 << 31;

/// Why a cell has no meaning.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unread {
    Unknown,
    NoCost,
    Boolean,
    Blank,
    /// The map is no maze matrix after all, and is read again.
    NoMaze,
    OutOfMemory,
}

impl Unread {
    /// The message for a cell that is written as `symbol`.
    pub fn explain(self, symbol: &str, cell: Cell) -> String {
        let entry = |meaning| quote(&format!("{symbol}={meaning}"));
        match self {
            Self::Unknown | Self::NoMaze => format!(
                "unknown symbol {} at cell {cell}; give it a meaning, as in --legend {}",
                quote(symbol),
                entry("wall")
            ),
            Self::NoCost => format!(
                "cell {cell} holds {}, but a cost is a number from 0 up; \
                 if that stands for no way through, give --legend {}",
                quote(symbol),
                entry("solid")
            ),
            Self::Boolean => "the map holds booleans, and does not say what they mean: \
                              give --legend true=wall or --legend true=floor"
                .into(),
            Self::Blank => {
                format!("cell {cell} is empty; fill it, or give --legend blank=floor or blank=wall")
            }
            Self::OutOfMemory => "the system refused the memory for the map's marks".into(),
        }
    }
}

/// For the faults that are of no one cell.
impl From<Unread> for ReadError {
    fn from(why: Unread) -> Self {
        Self::new(why.explain("", Cell::default()))
    }
}

/// The meanings of a map's symbols: the legend's, then the usual ones.
pub(super) struct Symbols<'a> {
    pub legend: &'a Legend,
    /// Whether 0 is floor and 1 is wall.
    maze: bool,
    /// Whether 0, and whether 1, was read so.
    maze_numbers: [bool; 2],
    no_maze: bool,
    /// Whether a symbol that the legend does not name has its usual meaning.
    usual: bool,
}

impl<'a> Symbols<'a> {
    /// Numbers are costs, unless the legend names them.
    pub fn costs(legend: &'a Legend) -> Self {
        Self { legend, maze: false, maze_numbers: [false; 2], no_maze: false, usual: true }
    }

    /// Characters mean nothing, unless the legend names them.
    pub fn only(legend: &'a Legend) -> Self {
        Self { usual: false, ..Self::costs(legend) }
    }

    /// Has `read` take the map for a maze matrix, and start again at the first symbol that says otherwise.
    pub fn maze_or_costs(
        legend: &'a Legend,
        mut read: impl FnMut(&mut Self) -> Result<Map, ReadError>,
    ) -> Result<Map, ReadError> {
        let priced = |number| matches!(legend.number(number), Some(Meaning::Terrain(Terrain::Floor(_))));
        let mut symbols = Self { maze: !priced(0.0) && !priced(1.0), ..Self::costs(legend) };
        let map = read(&mut symbols);
        if symbols.no_maze {
            return read(&mut Self::costs(legend));
        }
        let mut map = map?;
        if symbols.maze_numbers != [false; 2] {
            let reading = |number, usual| legend.number(number).map_or(usual, Meaning::to_string);
            map.notes.push(format!(
                "the only numbers are 0 and 1, so this is read as a maze: 0 is {} and 1 is {}; \
                 for costs, give --legend 0=0,1=1",
                reading(0.0, "floor".into()),
                reading(1.0, "wall".into()),
            ));
        }
        Ok(map)
    }

    /// Whether every number from 0 up is just a cost.
    #[inline]
    pub fn numbers_are_costs(&self) -> bool {
        !self.maze && !self.legend.has_numbers()
    }

    #[inline]
    pub fn number(&mut self, number: f64) -> Result<Meaning, Unread> {
        if let Some(meaning) = self.legend.number(number) {
            return Ok(meaning.clone());
        }
        if self.maze && (number == 0.0 || number == 1.0) {
            self.maze_numbers[number as usize] = true;
            return Ok(if number == 0.0 { Meaning::FLOOR } else { Meaning::WALL });
        }
        self.rule_out_maze()?;
        match number {
            f64::INFINITY => Ok(Meaning::SOLID),
            0.0.. => Ok(Meaning::Terrain(Terrain::Floor(number))),
            _ => Err(Unread::NoCost),
        }
    }

    pub fn character(&mut self, symbol: char) -> Result<Meaning, Unread> {
        match symbol.to_digit(10) {
            Some(digit) if self.usual => self.number(digit.into()),
            Some(digit) => self.legend.number(digit.into()).cloned().ok_or(Unread::Unknown),
            None => self.word(if symbol == '\u{a0}' { ' ' } else { symbol }.encode_utf8(&mut [0; 4])),
        }
    }

    /// A cell that is no number.
    pub fn word(&mut self, word: &str) -> Result<Meaning, Unread> {
        if let Some(meaning) = self.legend.word(if word.is_empty() { Legend::BLANK } else { word }) {
            return Ok(meaning.clone());
        }
        if let Some(value) = as_boolean(word) {
            return self.legend.boolean(value).ok_or(Unread::Boolean);
        }
        match word {
            "" => return Err(Unread::Blank),
            "∞" => return self.number(f64::INFINITY),
            "." | "#" | "*" | "@" => self.rule_out_maze()?,
            _ => {}
        }
        word.parse().ok().and_then(Meaning::usual).filter(|_| self.usual).ok_or(Unread::Unknown)
    }

    /// For the end of a map: one that has a 1 but no 0 is no maze.
    #[cfg(feature = "npy")]
    pub fn rule_out_maze_without_floor(&mut self) -> Result<(), Unread> {
        if self.maze_numbers == [false, true] { self.rule_out_maze() } else { Ok(()) }
    }

    #[inline]
    fn rule_out_maze(&mut self) -> Result<(), Unread> {
        self.no_maze = self.maze;
        if self.maze { Err(Unread::NoMaze) } else { Ok(()) }
    }
}

/// A map in the making. Each cell of a row is put once, and then the row is ended.
pub(super) struct Canvas {
    builder: GridBuilder,
    rows: usize,
    costs: Vec<f64>,
    walls: Vec<bool>,
    /// The row's gates and hard walls, by column.
    rare: Vec<(usize, Terrain)>,
    marks: Marks,
}

impl Canvas {
    /// The caller has made sure that the file can hold a row this long.
    pub fn new(cols: usize) -> Result<Self, ReadError> {
        let builder = GridBuilder::new(cols)?;
        let (costs, walls) = (zeroed(cols)?, zeroed(cols)?);
        Ok(Self { builder, rows: 0, costs, walls, rare: Vec::new(), marks: Marks::default() })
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
        if self.rare.is_empty() {
            self.builder.push_costs(&self.costs, Some(&self.walls))?;
        } else {
            let mut rare = self.rare.drain(..).peekable();
            let cells = self.costs.iter().zip(&self.walls).enumerate();
            self.builder.push_row(cells.map(
                |(col, (&cost, &wall))| match rare.next_if(|next| next.0 == col) {
                    Some((_, terrain)) => terrain,
                    None if wall => Terrain::Wall { cost, hardness: 1 },
                    None if cost == f64::INFINITY => Terrain::Solid,
                    None => Terrain::Floor(cost),
                },
            ))?;
        }
        self.walls.fill(false);
        self.rows += 1;
        Ok(())
    }

    /// Ends a row of plain floor, walls and solid, in which nothing but marks was put.
    pub fn end_row_of_bits(&mut self, floor: &[u64], walls: &[u64]) -> Result<(), ReadError> {
        self.builder.push_bits(floor, walls)?;
        self.rows += 1;
        Ok(())
    }

    pub fn finish(self, format: Format) -> Result<Map, ReadError> {
        let (grid, marks) = (self.builder.build()?, self.marks);
        Ok(Map { grid, marks, format, notes: Vec::new(), georeference: None, files: Vec::new() })
    }
}

fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), Unread> {
    list.try_reserve(1).map_err(|_| Unread::OutOfMemory)?;
    list.push(item);
    Ok(())
}

/// Zeros that cost nothing until they are touched, with an error in place of an abort.
pub(super) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, ReadError> {
    let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory { bytes }.into())
}

/// Checks the rows and columns that a header claims against the limit, and against the most cells that the
/// file has `room` for. It comes before any memory is taken for them.
pub(super) fn check_claim(rows: u64, cols: u64, room: u64) -> Result<(usize, usize), ReadError> {
    let size = |side| usize::try_from(side).unwrap_or(usize::MAX);
    match rows.saturating_mul(cols) {
        0 => Err(Error::EmptyMap.into()),
        cells if cells > MOST_CELLS => Err(Error::MapTooLarge { rows: size(rows), cols: size(cols) }.into()),
        cells if cells > room => Err(ReadError::new(format!(
            "the file is too short for the {rows} rows of {cols} cells that it claims to hold"
        ))),
        _ => Ok((size(rows), size(cols))),
    }
}
