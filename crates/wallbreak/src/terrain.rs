//! What a cell can hold.

use crate::cell::Cell;
use crate::error::Error;
use crate::pattern::Pattern;

/// What one cell of a map holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Terrain {
    /// Can be entered, at this cost: any finite number from 0 up. 0 means free, never blocked.
    Floor(f64),
    /// Can be entered only by breaking it.
    Wall {
        /// The cost of the cell, as for floor.
        cost: f64,
        /// The breaks that entering it uses: from 1 up.
        hardness: u32,
    },
    /// Can never be entered.
    Solid,
    /// Floor of cost 1 that is open only at some ticks.
    Gate(Pattern),
}

impl Terrain {
    /// Floor of cost 1.
    pub const FLOOR: Self = Self::Floor(1.0);
    /// A wall of cost 1 and hardness 1.
    pub const WALL: Self = Self::Wall { cost: 1.0, hardness: 1 };

    /// What a symbol means in a text map: `.` and space are floor, `#` is wall, `*` and `@` are solid, and a
    /// digit is floor of that cost. The marks `S`, `E`, `G`, `T` and `$` stand on floor.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '.' | ' ' | 'S' | 'E' | 'G' | 'T' | '$' => Some(Self::FLOOR),
            '#' => Some(Self::WALL),
            '*' | '@' => Some(Self::Solid),
            _ => symbol.to_digit(10).map(|digit| Self::Floor(digit.into())),
        }
    }

    pub(crate) fn is_floor(&self) -> bool {
        matches!(self, Self::Floor(_) | Self::Gate(_))
    }

    pub(crate) fn is_wall(&self) -> bool {
        matches!(self, Self::Wall { .. })
    }

    /// Adding 0 turns -0 into 0, so that costs sort by their bits.
    pub(crate) fn cost(&self) -> f64 {
        match *self {
            Self::Floor(cost) | Self::Wall { cost, .. } => cost + 0.0,
            Self::Gate(_) | Self::Solid => 1.0,
        }
    }

    pub(crate) fn check(&self, cell: Cell) -> Result<(), Error> {
        match (self, self.cost()) {
            (_, cost) if !(cost >= 0.0 && cost.is_finite()) => Err(Error::BadCost { cell, cost }),
            (Self::Wall { hardness: 0, .. }, _) => Err(Error::BadHardness { cell }),
            _ => Ok(()),
        }
    }
}
