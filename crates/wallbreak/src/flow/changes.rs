//! The cells whose cost an update has changed.

use std::slice;

use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{push, zeroed};
use crate::field::Field;
use crate::grid::pack;
use crate::simd::vectorized;

/// The cells whose cost an [update](super::Flow::update) has changed, row after row.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    words: slice::Iter<'a, Word>,
    current: Word,
    left: usize,
}

/// A cell, and a bit for each of the 64 from there rightward. A list of cells would take longer to write than a field.
type Word = (Cell, u64);

#[derive(Debug, Default)]
pub(super) struct Words(Vec<Word>);

impl Words {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> Changes<'_> {
        let left = self.0.iter().map(|word| word.1.count_ones() as usize).sum();
        Changes { words: self.0.iter(), current: Word::default(), left }
    }

    /// Adds those of some cells whose cost is not what it was `before`.
    pub fn list(&mut self, before: &mut Vec<(Cell, f64)>, field: &Field) -> Result<(), Error> {
        keep_first(before);
        let mut changed = before.iter().filter(|&&(cell, cost)| field.cost(cell) != cost);
        changed.try_for_each(|&(cell, _)| push(&mut self.0, (cell, 1)))
    }

    /// Adds the cells in which two fields differ. `before` stands in for parts of the first.
    pub fn compare(&mut self, before: &mut Vec<(Cell, f64)>, old: &Field, new: &Field) -> Result<(), Error> {
        keep_first(before);
        let (cols, mut before) = (new.grid.cols(), &before[..]);
        let [mut old_costs, mut new_costs]: [Vec<f64>; 2] = [zeroed(cols)?, zeroed(cols)?];
        let hides_walls = old.hidden_walls.is_some() || new.hidden_walls.is_some();
        for row in 0..new.grid.rows() {
            let own =
                before.split_off(..before.partition_point(|entry| entry.0.row == row)).unwrap_or_default();
            if own.is_empty() && !hides_walls && old.values.has_same_row(&new.values, row, cols) {
                continue;
            }
            old.fill_row(row, &mut old_costs);
            new.fill_row(row, &mut new_costs);
            own.iter().for_each(|&(cell, cost)| old_costs[cell.col] = cost);
            vectorized!(new.simd, _simd => {
                for (at, (old, new)) in old_costs.chunks(64).zip(new_costs.chunks(64)).enumerate() {
                    let mut differ = [false; 64];
                    differ.iter_mut().zip(old.iter().zip(new)).for_each(|(differs, (old, new))| *differs = old != new);
                    match pack(&differ, |differs| differs) {
                        0 => {}
                        bits => push(&mut self.0, (Cell::new(row, 64 * at), bits))?,
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        Ok(())
    }
}

/// Leaves the first entry of each cell, in the order of the cells.
fn keep_first(entries: &mut Vec<(Cell, f64)>) {
    entries.sort_by_key(|entry| entry.0);
    entries.dedup_by_key(|entry| entry.0);
}

impl Iterator for Changes<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.current.1 == 0 {
            self.current = *self.words.next()?;
        }
        let (first, bits) = self.current;
        (self.current.1, self.left) = (bits & (bits - 1), self.left - 1);
        Some(Cell::new(first.row, first.col + bits.trailing_zeros() as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Changes<'_> {}
