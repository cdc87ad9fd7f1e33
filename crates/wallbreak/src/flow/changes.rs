//! The cells whose cost an update has changed.

use std::slice;

use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{push, zeroed};
use crate::field::Field;
use crate::route::Status;
use crate::simd::mark_unequal;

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
        let is_plain = |field: &Field| field.status == Status::Found && field.hidden_walls.is_none();
        let is_alike = is_plain(old) && is_plain(new) && old.values.width() == new.values.width();
        let (mut differs, len): (Vec<u32>, _) =
            (zeroed(2 * cols.div_ceil(64))?, if is_alike { 0 } else { cols });
        let [mut old_costs, mut new_costs]: [Vec<f64>; 2] = [zeroed(len)?, zeroed(len)?];
        for row in 0..new.grid.rows() {
            if is_alike {
                old.values.compare_row(&new.values, new.simd, row, cols, &mut differs);
            } else {
                old.fill_row(row, &mut old_costs);
                new.fill_row(row, &mut new_costs);
                mark_unequal(new.simd, &old_costs, &new_costs, &mut differs);
            }
            while let Some(&(cell, cost)) = before.first().filter(|entry| entry.0.row == row) {
                let (word, bit) = (&mut differs[cell.col / 32], 1 << (cell.col % 32));
                (*word, before) =
                    (if new.cost(cell) == cost { *word & !bit } else { *word | bit }, &before[1..]);
            }
            for (word, &[low, high]) in differs.as_chunks().0.iter().enumerate() {
                if low | high != 0 {
                    push(&mut self.0, (Cell::new(row, 64 * word), u64::from(high) << 32 | u64::from(low)))?;
                }
            }
        }
        Ok(())
    }
}

/// Leaves the first entry of each cell, in the order of the cells.
fn keep_first(entries: &mut Vec<(Cell, f64)>) {
    entries.sort_by_key(|entry| (entry.0.row as u64) << 32 | entry.0.col as u64);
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
