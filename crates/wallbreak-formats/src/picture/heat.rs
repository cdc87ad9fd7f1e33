//! What a picture may colour its cells by.

use wallbreak::{Allocation, Cell, Corridor, Field};

#[derive(Clone, Copy, Debug)]
pub enum Heat<'a> {
    Field(&'a Field),
    Corridor(&'a Corridor),
    /// With a number for each source.
    Allocation(&'a Allocation<'a>, &'a [f64]),
}

impl Heat<'_> {
    /// A cell's number, or infinity if it has none.
    #[inline]
    pub fn cost(self, cell: Cell) -> f64 {
        match self {
            Self::Field(field) => field.cost(cell),
            Self::Corridor(corridor) => corridor.through(cell),
            Self::Allocation(allocation, ids) => allocation
                .get(cell)
                .map_or(f64::INFINITY, |at| ids.get(at).copied().unwrap_or(at as f64 + 1.0)),
        }
    }
}
