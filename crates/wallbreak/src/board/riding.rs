//! The floor that runs along walls, for `ride_walls`.

use std::sync::Arc;

use crate::error::Error;
use crate::grid::{Derived, Edit, Grid, Layers, Plane, columns_in_word};

/// Floor with a wall or solid on one of its four sides.
pub(crate) struct Riding(pub Plane);

impl Riding {
    pub fn of(drawn: &Grid) -> Result<Arc<Self>, Error> {
        let layers = drawn.layers();
        drawn.cache().find_or_build(
            |_| true,
            || {
                let mut riding = Self(Plane::new(layers.rows, layers.cols)?);
                (0..layers.rows).for_each(|row| riding.update(layers, row, 0..layers.floor.stride()));
                Ok(riding)
            },
        )
    }

    #[inline]
    fn update(&mut self, layers: &Layers, row: usize, words: std::ops::Range<usize>) {
        // The map's edge is no wall: a row past it stands in as this one, whose floor is not beside itself.
        let [above, here, below] =
            [row.saturating_sub(1), row, (row + 1).min(layers.rows - 1)].map(|row| layers.floor.row(row));
        let blocked =
            |word: usize| here.get(word).map_or(0, |floor| !floor & columns_in_word(layers.cols, word));
        let riding = self.0.row_mut(row);
        let (mut left, mut middle) = (blocked(words.start.wrapping_sub(1)), blocked(words.start));
        for word in words {
            let right = blocked(word + 1);
            let beside = middle << 1 | left >> 63 | middle >> 1 | right << 63;
            riding[word] = here[word] & (beside | !above[word] | !below[word]);
            (left, middle) = (middle, right);
        }
    }
}

impl Derived for Riding {
    fn mend(&mut self, layers: &Layers, edit: &Edit) -> bool {
        let (row, col) = (edit.cell.row, edit.cell.col);
        for row in row.saturating_sub(1)..(row + 2).min(layers.rows) {
            self.update(layers, row, col.saturating_sub(1) / 64..(col + 1) / 64 + 1);
        }
        true
    }
}
