//! What the symbols and numbers of one file mean, and why one may mean nothing.

use wallbreak::{Cell, Terrain};

use crate::error::{ReadError, quote};
use crate::legend::{Legend, Meaning, as_boolean};
use crate::map::Map;

/// How each note on a map of 0 and 1 begins.
pub(super) const ONLY_BITS: &str = "the only numbers are 0 and 1";

/// Why a cell has no meaning.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unread {
    Unknown,
    NoCost,
    NoHeight,
    Boolean,
    Blank,
    /// The map is no maze matrix after all, and is read again.
    NoMaze,
    OutOfMemory,
}

impl Unread {
    /// The message for a cell that holds a number.
    pub fn explain_number(self, number: f64, cell: Cell) -> String {
        self.explain(&if number.abs() < 1e16 { format!("{number}") } else { format!("{number:e}") }, cell)
    }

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
            Self::NoHeight => format!(
                "cell {cell} holds {}, but a height is a number; a legend can make it one, or solid",
                quote(symbol)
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
        let mut symbols =
            Self { maze: !legend.of_heights && !priced(0.0) && !priced(1.0), ..Self::costs(legend) };
        let map = read(&mut symbols);
        if symbols.no_maze {
            return read(&mut Self::costs(legend));
        }
        let mut map = map?;
        if symbols.maze_numbers != [false; 2] {
            let reading = |number, usual| legend.number(number).map_or(usual, Meaning::to_string);
            map.notes.push(format!(
                "{ONLY_BITS}, so this is read as a maze: 0 is {} and 1 is {}; \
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
            _ if self.legend.of_heights => Ok(Meaning::Terrain(Terrain::Floor(number))),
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
            "*" if self.legend.of_heights => return Ok(Meaning::SOLID),
            _ if self.legend.of_heights => return Err(Unread::NoHeight),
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
