//! A map as tiles of bits: which cells are open, and which of those are free.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use crate::cell::Cell;
use crate::grid::{CostRange, Layers, Plane, Statistics, pack, with_numbers};

pub(super) const TILE_ROWS: usize = 16;
pub(super) const TILE_COLS: usize = 32;

/// A bit for each cell of a tile: a lane is a row, and a bit of it a column.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Bits(pub [u32; TILE_ROWS]);

impl Bits {
    /// The one cell, within its tile.
    pub fn of(cell: Cell) -> Self {
        let mut bits = Self::default();
        bits.insert(cell);
        bits
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: u32x16<S>) {
        bits.store_array(&mut self.0);
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row % TILE_ROWS] >> (cell.col % TILE_COLS) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.row % TILE_ROWS] |= 1 << (cell.col % TILE_COLS);
    }

    /// The first cell, in the tile whose top left one is `corner`.
    pub fn first(&self, corner: Cell) -> Option<Cell> {
        let row = self.0.iter().position(|&bits| bits != 0)?;
        Some(Cell::new(corner.row + row, corner.col + self.0[row].trailing_zeros() as usize))
    }
}

#[inline(always)]
pub(super) fn any<S: Simd>(bits: u32x16<S>) -> bool {
    bits.simd_eq(0).any_false()
}

/// Which cells of one kind are free.
#[derive(Clone, Copy)]
pub(super) enum Free<'a> {
    All,
    None,
    /// Those of cost 0.
    ByCost,
    In(&'a Plane),
}

impl Free<'_> {
    /// For cells with these costs and `extra` on top, provided that each comes to 0 or 1.
    fn among(costs: CostRange, extra: f64) -> Option<Self> {
        match extra {
            _ if !costs.whole || costs.max + extra > 1.0 => None,
            0.0 if costs.max == 0.0 => Some(Self::All),
            0.0 if costs.min == 0.0 => Some(Self::ByCost),
            0.0 | 1.0 => Some(Self::None),
            _ => None,
        }
    }
}

/// The cells that a search may cover.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub layers: &'a Layers,
    pub floor: Free<'a>,
    /// `None` if walls are closed.
    pub walls: Option<Free<'a>>,
    /// Floor that is free whatever it costs.
    pub exempt: &'a [Cell],
}

impl<'a> Ground<'a> {
    /// The map as it is priced, with walls open if they have a price for each break. `None` unless every
    /// cell then costs 0 or 1, and some cost 0.
    pub(super) fn priced(
        layers: &'a Layers,
        statistics: &Statistics,
        break_price: Option<f64>,
    ) -> Option<Self> {
        let floor = Free::among(statistics.floor, 0.0)?;
        let walls = match break_price {
            Some(price) if price > 0.0 && statistics.hard_walls => return None,
            Some(price) => Some(Free::among(statistics.walls, price)?),
            None => None,
        };
        let has_free = !matches!((floor, walls), (Free::None, None | Some(Free::None)));
        has_free.then_some(Self { layers, floor, walls, exempt: &[] })
    }

    #[inline(always)]
    pub(super) fn tiles_across(&self) -> usize {
        self.layers.cols.div_ceil(TILE_COLS)
    }

    #[inline(always)]
    pub(super) fn tiles(&self) -> usize {
        self.tiles_across() * self.layers.rows.div_ceil(TILE_ROWS)
    }

    /// The number of the tile that holds a cell on the map.
    #[inline(always)]
    pub(super) fn place(&self, cell: Cell) -> usize {
        cell.row / TILE_ROWS * self.tiles_across() + cell.col / TILE_COLS
    }

    /// The open cells, then the free ones, of the tile whose top left cell is `corner`.
    pub(super) fn tile(&self, corner: Cell) -> (Bits, Bits) {
        let (mut open, mut free) = (Bits::default(), Bits::default());
        let kinds = [(&self.layers.floor, Some(self.floor)), (&self.layers.walls, self.walls)];
        for (plane, rule) in kinds {
            let Some(rule) = rule else { continue };
            let cells = self.cut(plane, corner);
            let mask = match rule {
                Free::All => cells,
                Free::None => Bits::default(),
                Free::ByCost => self.costless(corner),
                Free::In(plane) => self.cut(plane, corner),
            };
            for row in 0..TILE_ROWS {
                open.0[row] |= cells.0[row];
                free.0[row] |= cells.0[row] & mask.0[row];
            }
        }
        for &cell in self.exempt.iter().filter(|&&cell| corner_of(cell) == corner) {
            free.insert(cell);
        }
        (open, free)
    }

    #[inline(always)]
    fn cut(&self, plane: &Plane, corner: Cell) -> Bits {
        let (words, stride) =
            (&plane.words()[plane.row_start(corner.row) + corner.col / 64..], plane.stride());
        // Rows past the map are the border's, and so 0.
        Bits(std::array::from_fn(|row| {
            words.get(row * stride).map_or(0, |word| (word >> (corner.col % 64)) as u32)
        }))
    }

    fn costless(&self, corner: Cell) -> Bits {
        let (layers, mut bits) = (self.layers, Bits::default());
        let Some(costs) = &layers.costs else { return bits };
        let width = TILE_COLS.min(layers.cols - corner.col);
        for (row, bits) in (corner.row..layers.rows).zip(&mut bits.0) {
            let first = layers.index(Cell::new(row, corner.col));
            *bits =
                with_numbers!(costs, costs => pack(&costs[first..][..width], |cost| cost == 0 as _)) as u32;
        }
        bits
    }
}

/// The top left cell of a cell's tile.
#[inline(always)]
pub(super) fn corner_of(cell: Cell) -> Cell {
    Cell::new(cell.row / TILE_ROWS * TILE_ROWS, cell.col / TILE_COLS * TILE_COLS)
}
