//! Voxels, and how a volume keeps them: as the rows of its layers, one layer after another.
//!
//! So every voxel is also a [`Cell`], and whatever takes a grid and its cells takes a volume too. Only what asks which
//! cells are next to each other, or how far apart, has to look at the [`Shape`].

use std::fmt;
use std::str::FromStr;

use crate::cell::Cell;
use crate::error::Error;
use crate::way::Way;

/// A place in a [`Volume`](crate::Volume), counted from 0 with layer 0 on top. It prints as `layer,row,col`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Voxel {
    /// Layers below the top one: z.
    pub layer: usize,
    /// Rows after its layer's first: y.
    pub row: usize,
    /// Columns right of the first one: x.
    pub col: usize,
}

impl Voxel {
    /// The voxel at a layer, a row and a column.
    pub const fn new(layer: usize, row: usize, col: usize) -> Self {
        Self { layer, row, col }
    }

    /// The same, in the order x, y, z.
    pub const fn from_xyz(x: usize, y: usize, z: usize) -> Self {
        Self { layer: z, row: y, col: x }
    }

    #[inline(always)]
    pub(crate) const fn axes(self) -> [usize; 3] {
        [self.layer, self.row, self.col]
    }
}

impl fmt::Display for Voxel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.layer, self.row, self.col)
    }
}

/// A place as a user gives it, before it is known whether the map is a volume. It prints and parses as `row,col` or
/// `layer,row,col`. Not part of the stable API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinates {
    numbers: [usize; 3],
    has_layer: bool,
}

impl Coordinates {
    /// Unless there are more than three numbers, or fewer than two.
    pub fn new(numbers: &[usize]) -> Option<Self> {
        match *numbers {
            [row, col] => Some(Cell::new(row, col).into()),
            [layer, row, col] => Some(Voxel::new(layer, row, col).into()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_slice(&self) -> &[usize] {
        &self.numbers[usize::from(!self.has_layer)..]
    }
}

impl From<Cell> for Coordinates {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self { numbers: [0, cell.row, cell.col], has_layer: false }
    }
}

impl From<Voxel> for Coordinates {
    #[inline]
    fn from(voxel: Voxel) -> Self {
        Self { numbers: voxel.axes(), has_layer: true }
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [layer, row, col] = self.numbers;
        if self.has_layer { Voxel::new(layer, row, col).fmt(f) } else { Cell::new(row, col).fmt(f) }
    }
}

impl FromStr for Coordinates {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let numbers: Result<Vec<_>, _> = text.splitn(4, ',').map(|number| number.trim().parse()).collect();
        Self::new(&numbers.map_err(drop)?).ok_or(())
    }
}

/// The size of a flat map or of a volume. Not part of the stable API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// 1 on a flat map.
    pub layers: usize,
    /// Of one layer.
    pub rows: usize,
    pub cols: usize,
    pub is_volume: bool,
}

impl Shape {
    /// Stands for any place that is not in a volume.
    pub const NOWHERE: Cell = Cell::new(usize::MAX, usize::MAX);

    #[inline(always)]
    pub const fn flat(rows: usize, cols: usize) -> Self {
        Self { layers: 1, rows, cols, is_volume: false }
    }

    /// Refuses a volume that has no voxels, or too many.
    pub fn volume([layers, rows, cols]: [usize; 3]) -> Result<Self, Error> {
        match (layers as u64).saturating_mul(rows as u64).saturating_mul(cols as u64) {
            0 => Err(Error::EmptyMap),
            1..=MAX_CELLS => Ok(Self { layers, rows, cols, is_volume: true }),
            _ => Err(Error::VolumeTooLarge { layers, rows, cols }),
        }
    }

    /// Refuses something that has no meaning in a volume.
    pub fn check_flat(self, what: &'static str) -> Result<(), Error> {
        if self.is_volume { Err(Error::flat_only(what)) } else { Ok(()) }
    }

    /// Its two sides, or three.
    pub fn sides(self) -> Coordinates {
        Coordinates { numbers: self.axes(), has_layer: self.is_volume }
    }

    #[inline(always)]
    pub(crate) const fn axes(self) -> [usize; 3] {
        [self.layers, self.rows, self.cols]
    }

    /// On a flat map, it is in layer 0.
    #[inline(always)]
    pub fn voxel(self, cell: Cell) -> Voxel {
        match self.is_volume {
            true => Voxel::new(cell.row / self.rows, cell.row % self.rows, cell.col),
            false => Voxel::new(0, cell.row, cell.col),
        }
    }

    /// The cell of a voxel that is on the map.
    #[inline(always)]
    pub fn cell(self, voxel: Voxel) -> Cell {
        Cell::new(voxel.layer * self.rows + voxel.row, voxel.col)
    }

    /// What a user calls a cell.
    #[inline]
    pub fn name(self, cell: Cell) -> Coordinates {
        Coordinates { numbers: self.voxel(cell).axes(), has_layer: self.is_volume }
    }

    /// The cell that a user gave as `role`, if it is on the map.
    #[inline]
    pub fn find(self, role: &'static str, place: Coordinates) -> Result<Cell, Error> {
        let ([layer, row, col], Self { layers, rows, cols, is_volume }) = (place.numbers, self);
        match self.find_unchecked(role, place)? {
            cell if layer < layers && row < rows && col < cols => Ok(cell),
            _ if is_volume => {
                Err(Error::OffVolume { role, voxel: Voxel::new(layer, row, col), layers, rows, cols })
            }
            cell => Err(Error::OffMap { role, cell, rows, cols }),
        }
    }

    /// As [`find`](Self::find), but a cell that is off a flat map is left to whatever it is passed to.
    #[inline]
    pub fn take(self, role: &'static str, place: Coordinates) -> Result<Cell, Error> {
        if self.is_volume { self.find(role, place) } else { self.find_unchecked(role, place) }
    }

    /// As [`find`](Self::find), for a checker. A place that is not on the map gives a cell that is not either.
    #[inline]
    pub fn find_unchecked(self, role: &'static str, place: Coordinates) -> Result<Cell, Error> {
        let [layer, row, col] = place.numbers;
        match (self.is_volume, place.has_layer) {
            (false, false) => Ok(Cell::new(row, col)),
            (true, true) if layer < self.layers && row < self.rows && col < self.cols => {
                Ok(self.cell(Voxel::new(layer, row, col)))
            }
            (true, true) => Ok(Self::NOWHERE),
            (is_volume, _) => Err(Error::WrongAxes { role, place: place.to_string(), is_volume }),
        }
    }

    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.layers * self.rows && cell.col < self.cols
    }

    /// Whether a cell on the map is on its edge, or on a face of the volume.
    #[inline]
    pub(crate) fn is_on_edge(self, cell: Cell) -> bool {
        let mut axes =
            self.voxel(cell).axes().into_iter().zip(self.axes()).skip(usize::from(!self.is_volume));
        axes.any(|(at, len)| at == 0 || at == len - 1)
    }

    /// Those cells, each once.
    pub(crate) fn edge(self) -> impl Iterator<Item = Cell> {
        (0..self.layers * self.rows).flat_map(move |row| {
            let is_all = self.is_on_edge(Cell::new(row, 1));
            (0..self.cols)
                .step_by(if is_all { 1 } else { (self.cols - 1).max(1) })
                .map(move |col| Cell::new(row, col))
        })
    }

    /// Where a way leads from a cell on the map, if that is on it too.
    pub(crate) fn step(self, cell: Cell, way: Way) -> Option<Cell> {
        let (from, by) = (self.voxel(cell).axes(), way.axes());
        let to: [_; 3] = std::array::from_fn(|axis| from[axis].wrapping_add_signed(by[axis]));
        to.iter()
            .zip(self.axes())
            .all(|(&at, len)| at < len)
            .then(|| self.cell(Voxel::new(to[0], to[1], to[2])))
    }

    /// The way from one cell on the map to another, if there is one.
    pub(crate) fn way_between(self, from: Cell, to: Cell) -> Option<Way> {
        if !self.is_volume {
            return Way::between(from, to);
        }
        let [from, to] = [from, to].map(|cell| self.voxel(cell).axes());
        let by = std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis]).cast_signed());
        Way::CUBE.into_iter().find(|way| way.axes() == by)
    }

    /// A message of the engine's, with each cell in it named as a voxel. Nothing else in those has a comma between two
    /// digits, as no name may hold a comma.
    pub fn reword(self, message: impl fmt::Display) -> String {
        let rename = |word: &str| {
            let bare = word.trim_end_matches([',', ':', ';', '.']);
            let cell = self.find_in_rows(bare.parse().ok()?)?;
            let name =
                if self.contains(cell) { self.name(cell).to_string() } else { "outside the volume".into() };
            Some(name + &word[bare.len()..])
        };
        let message = message.to_string();
        if !self.is_volume {
            return message;
        }
        message
            .split(' ')
            .map(|word| rename(word).unwrap_or_else(|| word.into()))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn find_in_rows(self, place: Coordinates) -> Option<Cell> {
        (!place.has_layer).then(|| Cell::new(place.numbers[1], place.numbers[2]))
    }

    /// An error, violation or obstacle that names cells, `wrap`ped with its [reworded](Self::reword) message.
    #[cold]
    pub(crate) fn locate<T: fmt::Display>(self, cause: T, wrap: fn(String, Box<T>) -> T) -> T {
        match self.is_volume.then(|| self.reword(&cause)).filter(|message| *message != cause.to_string()) {
            Some(message) => wrap(message, Box::new(cause)),
            None => cause,
        }
    }

    /// An error about some cells of a map of this shape, in a user's terms.
    pub fn error(self, cause: Error) -> Error {
        self.locate(cause, |message, cause| Error::InVolume { message, cause })
    }
}

/// The most cells that a map may have.
pub(crate) const MAX_CELLS: u64 = 1 << 31;
