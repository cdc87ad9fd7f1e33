//! The part of a map that fits a terminal, and at what scale.

use std::ops::Range;

use super::survey::Area;

/// The cells shown on each side of the answer in a cropped view, where there is room.
const MARGIN: usize = 6;

/// The room that [`Picture::to_text`](super::Picture::to_text) may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Screen {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) color: bool,
}

impl Screen {
    /// Lines of `width` characters (at least 20), of which the map takes at most `height` (at least 4). The
    /// column numbers, the key and any note come on top of that.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width: width.max(20), height: height.max(4), color: false }
    }

    /// Adds colour, as ANSI escape codes for 256 colours.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }
}

pub struct View {
    pub area: Area,
    /// The rows and columns of the map in one place of the text.
    pub block: [usize; 2],
    /// The characters of one place.
    pub width: usize,
}

impl View {
    /// Takes the first that fits `room`, in lines and characters: the whole map, the area of `focus`, or that
    /// area scaled. `widths` are the choices for the characters a cell, best first.
    pub fn choose(map: &Area, focus: &Area, widths: &[usize], room: [usize; 2]) -> Self {
        let around = |[rows, cols]: [usize; 2]| Area {
            rows: grow(&focus.rows, rows, map.rows.end),
            cols: grow(&focus.cols, cols, map.cols.end),
        };
        let fitting = |area: &Area| {
            let fits = |&width: &usize| area.rows.len() <= room[0] && area.cols.len() <= room[1] / width;
            widths.iter().copied().find(fits)
        };
        if let Some(width) = fitting(map) {
            return Self { area: map.clone(), block: [1, 1], width };
        }
        if let Some(width) = fitting(focus) {
            return Self { area: around([room[0], room[1] / width]), block: [1, 1], width };
        }
        // A character is about twice as tall as it is wide.
        let cols = focus.cols.len().div_ceil(room[1]);
        let rows = focus.rows.len().div_ceil(room[0]).max(2 * cols - 1);
        let block = [rows, cols.max(rows.div_ceil(2))];
        let area = around([room[0].saturating_mul(block[0]), room[1].saturating_mul(block[1])]);
        Self { block: [block[0].min(area.rows.len()), block[1].min(area.cols.len())], area, width: 1 }
    }

    /// The lines, and the places in each.
    pub fn size(&self) -> [usize; 2] {
        [self.area.rows.len().div_ceil(self.block[0]), self.area.cols.len().div_ceil(self.block[1])]
    }
}

/// Widens a range by the margin, to no more than `most` cells and within `0..end`.
fn grow(range: &Range<usize>, most: usize, end: usize) -> Range<usize> {
    let len = (range.len() + 2 * MARGIN.max(range.len() / 8)).min(most).min(end);
    let start = range.start.saturating_sub((len - range.len()) / 2).min(end - len);
    start..start + len
}
