//! The colours of the ground.

use crate::picture::color::Color;
use crate::picture::{Picture, Symbol};

/// For numbers and notes.
pub const MUTED: Color = Color::hex(0x5b6270);

/// Walls and solids take the shades that set the answer off best.
#[derive(Clone, Copy)]
pub struct Palette {
    wall: Color,
    solid: Color,
}

impl Palette {
    /// For a picture whose cells have `cell` pixels a side.
    pub fn of(picture: &Picture, cell: usize) -> Self {
        let has_track = !picture.route.is_empty() || !picture.tree.is_empty();
        let [wall, solid] = match picture.field {
            // To a colour-blind reader, the middle of the heat map is the usual grey of a wall.
            Some(_) => [0x3a3d42, 0x08090b].map(Color::hex),
            // Fine detail in full contrast would drown a thin line.
            None if has_track && cell < 5 => [0xb9bec6, 0x858b95].map(Color::hex),
            None => [Symbol::Wall, Symbol::Solid].map(Symbol::color),
        };
        Self { wall, solid }
    }

    /// The colour of a kind of ground, this far along the scale.
    pub fn color(self, symbol: Symbol, share: f64) -> Color {
        match symbol {
            Symbol::Wall => self.wall,
            Symbol::Solid => self.solid,
            Symbol::Reached => Color::heat(share),
            Symbol::Floor | Symbol::CostlyFloor => {
                let [cheap, dear] =
                    [Symbol::Floor, Symbol::CostlyFloor].map(|symbol| symbol.color().0.map(f64::from));
                Color([0, 1, 2].map(|at| (cheap[at] + (dear[at] - cheap[at]) * share) as u8))
            }
            _ => symbol.color(),
        }
    }
}
