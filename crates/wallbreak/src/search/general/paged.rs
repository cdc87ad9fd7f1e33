//! A table over cells and layers that costs only what a search touches.

use std::collections::HashMap;

use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Layers;
use crate::work::{Meter, reserve};

/// A page covers this many cells each way, in one layer.
const SIDE: usize = 8;
const PAGE: usize = SIDE * SIDE;
/// The most pages for which the directory is a flat array.
const FLAT_PAGES: u64 = 1 << 25;

pub(super) struct Paged<T> {
    entries: Vec<T>,
    /// For each tile and layer, one more than the number of its page, or 0.
    flat: Vec<u32>,
    used: Vec<u32>,
    /// Stands in for `flat` when patterns repeat so rarely that the layers cannot be listed.
    sparse: HashMap<(usize, u64), u32>,
    /// `None` for the sparse directory.
    layers: Option<usize>,
    tiles_across: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        let (entries, flat, used, sparse) = Default::default();
        Self { entries, flat, used, sparse, layers: None, tiles_across: 0 }
    }
}

impl<T: Clone + Default> Paged<T> {
    /// Sets every entry to its default, in time proportional to the last search.
    pub fn reset(&mut self, map: &Layers, layers: u64, meter: &mut Meter) -> Result<(), Error> {
        self.entries.clear();
        self.sparse.clear();
        self.used.drain(..).for_each(|place| self.flat[place as usize] = 0);
        self.tiles_across = map.cols.div_ceil(SIDE);
        let pages = layers.saturating_mul((self.tiles_across * map.rows.div_ceil(SIDE)) as u64);
        self.layers = (pages <= FLAT_PAGES).then_some(layers as usize);
        self.layers.map_or(Ok(()), |_| meter.at_least(&mut self.flat, pages as usize))
    }

    #[inline(always)]
    pub fn entry(&mut self, cell: Cell, layer: u64, meter: &mut Meter) -> Result<&mut T, Error> {
        let tile = cell.row / SIDE * self.tiles_across + cell.col / SIDE;
        let mut page = self.layers.map_or(0, |layers| self.flat[tile * layers + layer as usize]);
        if page == 0 {
            page = self.find_or_add(tile, layer, meter)?;
        }
        Ok(&mut self.entries[(page as usize - 1) * PAGE + cell.row % SIDE * SIDE + cell.col % SIDE])
    }

    #[inline(never)]
    fn find_or_add(&mut self, tile: usize, layer: u64, meter: &mut Meter) -> Result<u32, Error> {
        if let Some(&page) = self.sparse.get(&(tile, layer)) {
            return Ok(page);
        }
        meter.grow(&mut self.entries, PAGE, T::default())?;
        let page = (self.entries.len() / PAGE) as u32;
        if let Some(layers) = self.layers {
            let place = tile * layers + layer as usize;
            reserve(&mut self.used, 1)?;
            self.used.push(place as u32);
            self.flat[place] = page;
        } else {
            let bytes = size_of::<((usize, u64), u32)>() * self.sparse.len();
            self.sparse.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes: bytes as u64 })?;
            self.sparse.insert((tile, layer), page);
        }
        Ok(page)
    }
}
