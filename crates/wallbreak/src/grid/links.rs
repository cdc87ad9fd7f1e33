//! One-way ways between any two cells, such as ladders and lifts.

use super::{Change, Grid};
use crate::cell::Cell;
use crate::error::Error;
use crate::terrain::Terrain;

impl Grid {
    /// Links one cell to another, one way, or gives such a link a new cost. Neither may be solid.
    ///
    /// Taking a link is a choice. It is one move of one tick, and costs the link's cost alone. It may end on floor, on
    /// an open gate or on a door whose key is held, and never in a wall. It is no turn, and leaves no heading.
    ///
    /// ```
    /// use wallbreak::{Cell, Grid, Rules};
    ///
    /// let (mut grid, here, there) = (Grid::from_text(".**.")?, Cell::new(0, 0), Cell::new(0, 3));
    /// grid.set_link(here, there, 2.5)?;
    /// assert_eq!(grid.route(here, there, &Rules::new())?.cost(), 2.5);
    /// # Ok::<(), wallbreak::Error>(())
    /// ```
    pub fn set_link(&mut self, from: Cell, to: Cell, cost: f64) -> Result<(), Error> {
        match [from, to].into_iter().find(|&cell| self.get(cell) == Some(Terrain::Solid)) {
            Some(cell) => {
                Err(self.shape().error(Error::BadLink { from, to, why: format!("{cell} is solid") }))
            }
            None => self.restore_link(from, to, cost),
        }
    }

    /// As [`set_link`](Self::set_link), for a stored grid, in which an end may have been made solid since.
    #[doc(hidden)]
    pub fn restore_link(&mut self, from: Cell, to: Cell, cost: f64) -> Result<(), Error> {
        let refuse = |error: Error| self.shape().error(Error::BadLink { from, to, why: error.to_string() });
        [from, to]
            .into_iter()
            .try_for_each(|end| self.layers().check_contains("cell", end))
            .map_err(refuse)?;
        Error::check_amount("its cost", cost).map_err(refuse)?;
        self.rewire(Change::Link(from, to))?.links.insert((from, to), cost + 0.0);
        Ok(())
    }

    /// Takes away the link from one cell to another, and says whether there was one.
    pub fn remove_link(&mut self, from: Cell, to: Cell) -> Result<bool, Error> {
        Ok(self.link(from, to).is_some()
            && self.rewire(Change::Link(from, to))?.links.remove(&(from, to)).is_some())
    }

    /// The cost of the link from one cell to another, if there is one. Portals do not count.
    pub fn link(&self, from: Cell, to: Cell) -> Option<f64> {
        self.layers().links.get(&(from, to)).copied()
    }

    /// Where each link starts and ends, and its cost, in order. Portals do not count.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (Cell, Cell, f64)> {
        self.layers().links.iter().map(|(&(from, to), &cost)| (from, to, cost))
    }
}
