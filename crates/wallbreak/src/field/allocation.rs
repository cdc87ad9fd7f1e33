//! Which source each cell of a field belongs to: its Voronoi diagram, by cost.

use super::Field;
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, zeroed};

/// Each cell's nearest source. See [`Field::allocation`].
#[derive(Clone, Debug)]
pub struct Allocation<'a> {
    field: &'a Field,
    /// For each cell, the layer index of its source. Empty if there is only one.
    sources: &'a [u32],
    /// The layer index of each source, in order, and its place.
    places: Vec<(u32, u32)>,
}

impl Field {
    /// Says which of the starts or goals gives each cell its cost. It takes linear time, once.
    pub fn allocation(&self) -> Result<Allocation<'_>, Error> {
        let layers = self.grid.layers();
        if self.query.sources.len() < 2 || self.status != crate::Status::Found {
            return Ok(Allocation { field: self, sources: &[], places: Vec::new() });
        }
        // Of those on one cell, the cheapest counts, and then the first.
        let place = |at: usize| self.given.get(at).copied().unwrap_or(at) as u32;
        let seeds = self
            .query
            .seeds()
            .enumerate()
            .map(|(at, (cell, cost))| (layers.index(cell) as u32, (cost + 0.0).to_bits(), place(at)));
        let mut order = collected(seeds)?;
        order.sort_unstable();
        order.dedup_by_key(|seed| seed.0);
        let places = collected(order.into_iter().map(|(cell, _, place)| (cell, place)))?;
        Ok(Allocation { field: self, sources: self.forest()?.sources(layers)?, places })
    }
}

impl<'a> Allocation<'a> {
    /// The field that it is of.
    #[doc(hidden)]
    pub fn field(&self) -> &'a Field {
        self.field
    }

    /// Writes each cell's [place](Self::get) counted from 1, or 0 for none, row after row, into a slice with room for each.
    pub fn write_to(&self, numbers: &mut [u32]) -> Result<(), Error> {
        let (expected, cols) = (self.field.grid.layers().cells(), self.field.grid.cols());
        if numbers.len() != expected {
            return Err(Error::WrongLength { what: "the output".into(), expected, found: numbers.len() });
        }
        let mut found = zeroed(cols)?;
        for (row, numbers) in numbers.chunks_mut(cols).enumerate() {
            self.fill_row(row, &mut found, 0.0, |place| (place + 1) as f64);
            numbers.iter_mut().zip(&found).for_each(|(number, &found)| *number = found as u32);
        }
        Ok(())
    }

    /// The place of a cell's source among those that the question gave, from 0, unless the cell has no cost. The
    /// [outside](crate::FieldQuery::outside) comes after them all.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<usize> {
        self.field.cost(cell).is_finite().then(|| self.place_at(self.field.grid.layers().index(cell)))
    }

    /// Gives each cell of a row the `id` of its place, or `none`. Not part of the stable API.
    #[doc(hidden)]
    pub fn fill_row(&self, row: usize, ids: &mut [f64], none: f64, id: impl Fn(usize) -> f64) {
        self.field.fill_row(row, ids);
        let mut last = None;
        for (at, own) in (row * ids.len()..).zip(ids) {
            let source = self.sources.get(at).copied();
            *own = match last {
                _ if *own == f64::INFINITY => none,
                Some((known, id)) if known == source => id,
                _ => last.insert((source, id(self.place_at(at)))).1,
            };
        }
    }

    /// For the layer index of a cell that has a cost.
    fn place_at(&self, at: usize) -> usize {
        let place = |&source: &u32| self.places[self.places.partition_point(|own| own.0 < source)].1;
        self.sources.get(at).map_or(0, place) as usize
    }
}
