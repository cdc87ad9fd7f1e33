//! The map.

mod builder;
mod derived;
mod direction_costs;
mod edit;
mod elevation;
mod fences;
mod journal;
mod layers;
mod links;
mod numbers;
mod plane;
mod ranked;
mod statistics;

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

pub use builder::GridBuilder;
pub(crate) use derived::{Cache, Derived, Edit, Wiring};
pub(crate) use direction_costs::DirectionCosts;
use journal::Journal;
pub(crate) use journal::{Change, Revision};
pub(crate) use layers::Layers;
pub(crate) use numbers::{Numbers, with_numbers};
pub(crate) use plane::{Plane, columns_in_word, ones, pack, transpose};
pub(crate) use ranked::Ranked;
pub(crate) use statistics::{CostRange, Statistics};

use crate::cell::{Cell, Direction};
use crate::error::Error;
use crate::fallible::{collected, extend, zeroed};
use crate::shape::Shape;
use crate::terrain::Terrain;

/// A map of up to 2^31 cells.
///
/// A grid keeps what searches work out from it, such as distances to walls, and shares that among threads.
/// An edit repairs or drops it, so no question sees stale data. A clone is a snapshot: it costs nothing until
/// one of the two is edited.
///
/// ```
/// use wallbreak::{Cell, Grid, Rules, Terrain};
///
/// let mut grid = Grid::new(2, 3)?;
/// grid.set(Cell::new(0, 1), Terrain::WALL)?;
/// assert_eq!(grid.route(Cell::new(0, 0), Cell::new(0, 2), &Rules::new())?.cost(), 4.0);
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid(Arc<Shared>);

struct Shared {
    layers: Layers,
    cache: Cache,
    journal: Journal,
}

impl Grid {
    /// All floor of cost 1.
    pub fn new(rows: usize, cols: usize) -> Result<Self, Error> {
        Layers::check_size(rows, cols)?;
        let none: Vec<u64> = zeroed(cols.div_ceil(64))?;
        let all = collected(none.iter().map(|_| u64::MAX))?;
        Self::by_rows(rows, cols, |builder, _| builder.push_bits(&all, &none))
    }

    /// Asks `terrain` for each cell, row by row.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut terrain: impl FnMut(Cell) -> Terrain,
    ) -> Result<Self, Error> {
        Self::by_rows(rows, cols, |builder, row| {
            builder.push_row((0..cols).map(|col| terrain(Cell::new(row, col))))
        })
    }

    /// Floor at these costs, given row after row. Infinity is solid.
    pub fn from_costs<T: Copy + Into<f64>>(rows: usize, cols: usize, costs: &[T]) -> Result<Self, Error> {
        check_slice(rows, cols, costs.len())?;
        let mut row_costs = Vec::new();
        Self::by_rows(rows, cols, |builder, row| {
            row_costs.clear();
            extend(&mut row_costs, costs[row * cols..][..cols].iter().map(|&cost| cost.into()))?;
            builder.push_costs(&row_costs, None)
        })
    }

    /// Walls where `walls`, given row after row, is true, and floor elsewhere.
    pub fn from_walls(rows: usize, cols: usize, walls: &[bool]) -> Result<Self, Error> {
        check_slice(rows, cols, walls.len())?;
        let all = collected(std::iter::repeat_n(u64::MAX, cols.div_ceil(64)))?;
        let mut bits = Vec::new();
        Self::by_rows(rows, cols, |builder, row| {
            bits.clear();
            extend(&mut bits, walls[row * cols..][..cols].chunks(64).map(|run| pack(run, |wall| wall)))?;
            builder.push_bits(&all, &bits)
        })
    }

    /// A line for each row and a [symbol](Terrain::from_symbol) for each cell. Empty lines are skipped.
    ///
    /// This is for maps written in source code. The `wallbreak-formats` crate reads files, with their marks,
    /// legends and tables.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
        let cols = lines.first().map_or(0, |line| line.chars().count());
        Self::by_rows(lines.len(), cols, |builder, row| {
            let cells = lines[row].chars().enumerate().map(|(col, symbol)| {
                Terrain::from_symbol(symbol).ok_or(Error::UnknownSymbol { symbol, cell: Cell::new(row, col) })
            });
            builder.push_row(cells.collect::<Result<Vec<_>, _>>()?)
        })
    }

    /// The map's height in cells. For the grid of a [`Volume`](crate::Volume), that of all layers together.
    pub fn rows(&self) -> usize {
        self.layers().rows
    }

    /// The map's width in cells.
    pub fn cols(&self) -> usize {
        self.layers().cols
    }

    /// Whether it is a volume, and how its cells are named. Not part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn shape(&self) -> Shape {
        self.layers().shape()
    }

    /// Makes it a volume, by cutting its rows into so many layers. Not part of the stable API.
    #[doc(hidden)]
    pub fn stack(&mut self, count: usize) -> Result<(), Error> {
        let Layers { rows, hex, fence_count, heights, direction_costs, .. } = self.layers();
        let flat = [
            ("hex", hex.is_some()),
            ("fences", *fence_count > 0),
            ("elevation", heights.is_some()),
            ("direction costs", direction_costs.is_some()),
        ];
        if let Some((what, _)) = flat.into_iter().find(|&(_, has)| has) {
            return Err(Error::flat_only(what));
        } else if rows.checked_rem(count) != Some(0) {
            let expected = format!("a number that divides the {rows} rows");
            return Err(Error::BadOption { option: "layers", expected, found: count.to_string() });
        }
        let stack = [count, rows / count];
        self.remake()?.stack = stack;
        Ok(())
    }

    /// What a cell holds, unless it is off the map.
    pub fn get(&self, cell: Cell) -> Option<Terrain> {
        self.layers().contains(cell).then(|| self.layers().terrain(cell))
    }

    pub(crate) fn from_layers(layers: Layers) -> Self {
        Self(Arc::new(Shared { layers, cache: Cache::default(), journal: Journal::default() }))
    }

    #[inline(always)]
    pub(crate) fn layers(&self) -> &Layers {
        &self.0.layers
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.0.cache
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let build = || Ok::<_, Infallible>(statistics::Tally::of(self.layers()));
        let Ok(tally) = self.cache().find_or_build(|_| true, build);
        tally.statistics(self.layers())
    }

    fn by_rows(
        rows: usize,
        cols: usize,
        mut push: impl FnMut(&mut GridBuilder, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        Layers::check_size(rows, cols)?;
        let mut builder = GridBuilder::new(cols)?;
        (0..rows).try_for_each(|row| push(&mut builder, row))?;
        builder.build()
    }
}

fn check_slice(rows: usize, cols: usize, found: usize) -> Result<(), Error> {
    Layers::check_size(rows, cols)?;
    if found == rows * cols {
        return Ok(());
    }
    Err(Error::WrongLength { what: "the slice".into(), expected: rows * cols, found })
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.layers(), other.layers());
        let factors =
            |grid: &Self, cell| Direction::ALL.map(|direction| grid.direction_cost(cell, direction));
        let same = |cell| {
            ours.terrain(cell) == theirs.terrain(cell)
                && self.elevation_at(cell) == other.elevation_at(cell)
                && (!self.has_direction_costs() || factors(self, cell) == factors(other, cell))
        };
        (ours.shape(), ours.hex, &ours.links) == (theirs.shape(), theirs.hex, &theirs.links)
            && self.has_direction_costs() == other.has_direction_costs()
            && (0..ours.cells()).all(|index| same(ours.cell_at(index)))
            && self.fences().eq(other.fences())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Shape { layers, rows, cols, is_volume }, mut fields) = (self.shape(), f.debug_struct("Grid"));
        if is_volume {
            fields.field("layers", &layers);
        }
        fields.field("rows", &rows).field("cols", &cols).finish_non_exhaustive()
    }
}
