//! Exact Euclidean distances to the nearest marked cell, in linear time.
//!
//! Each column offers its nearest marked cell. Along a row, the squared distance to that cell is a parabola,
//! and the answer is the lower envelope of the parabolas (Felzenszwalb and Huttenlocher's method).

use std::ops::Range;

use crate::cell::Cell;
use crate::error::Error;
use crate::grid::Layers;
use crate::query::TOLERANCE;

/// A rectangle of cells.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    pub fn whole(layers: &Layers) -> Self {
        Self { rows: 0..layers.rows, cols: 0..layers.cols }
    }

    pub fn of(cell: Cell) -> Self {
        Self { rows: cell.row..cell.row + 1, cols: cell.col..cell.col + 1 }
    }

    /// The least window that holds some cells, of which there is at least one.
    pub fn around(cells: impl Iterator<Item = Cell>) -> Self {
        let span = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let join = |a: Self, b: Self| Self { rows: span(a.rows, b.rows), cols: span(a.cols, b.cols) };
        cells.map(Self::of).reduce(join).unwrap_or(Self { rows: 0..0, cols: 0..0 })
    }

    /// Each cell, row after row.
    pub fn into_cells(self) -> impl Iterator<Item = Cell> {
        self.rows.flat_map(move |row| self.cols.clone().map(move |col| Cell::new(row, col)))
    }

    pub fn cells(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// The least window on the map that holds every cell within `reach` of this one.
    pub fn grown(&self, reach: f64, sides: [f64; 2], layers: &Layers) -> Self {
        let grow = |range: &Range<usize>, side: f64, end: usize| {
            let cells = (reach / side * (1.0 + TOLERANCE)) as usize;
            range.start.saturating_sub(cells)..range.end.saturating_add(cells).min(end)
        };
        Self { rows: grow(&self.rows, sides[0], layers.rows), cols: grow(&self.cols, sides[1], layers.cols) }
    }

    /// The rows, then the columns, between a cell and the window.
    #[inline(always)]
    pub fn gap(&self, cell: Cell) -> [usize; 2] {
        let gap = |range: &Range<usize>, at: usize| {
            range.start.saturating_sub(at) + (at + 1).saturating_sub(range.end)
        };
        [gap(&self.rows, cell.row), gap(&self.cols, cell.col)]
    }

    /// The least [`gap`](Self::gap) of any cell in another window.
    #[inline(always)]
    pub fn gap_to(&self, other: &Self) -> [usize; 2] {
        let gap = |a: &Range<usize>, b: &Range<usize>| {
            (a.start + 1).saturating_sub(b.end) + (b.start + 1).saturating_sub(a.end)
        };
        [gap(&self.rows, &other.rows), gap(&self.cols, &other.cols)]
    }
}

#[inline]
pub(crate) fn squared_length([rows, cols]: [usize; 2], [height, width]: [f64; 2]) -> f64 {
    let (down, across) = (rows as f64 * height, cols as f64 * width);
    down * down + across * across
}

/// Whether a squared distance is at most `reach`, allowing for rounding: 3 cells of 0.05 are within 0.15.
#[inline]
pub(crate) fn is_within(squared: f64, reach: f64) -> bool {
    squared.is_finite() && squared <= reach * reach * (1.0 + TOLERANCE)
}

struct Parabola {
    col: usize,
    rows: usize,
    /// The first column of the window where it is the lowest.
    from: usize,
}

/// Gives `visit` each row of `window` with its cells' squared distances to the nearest cell of `searched`
/// that is `marked`: infinity if there is none.
pub(crate) fn for_each_row(
    window: &Window,
    searched: &Window,
    sides: [f64; 2],
    marked: impl Fn(Cell) -> bool,
    mut visit: impl FnMut(usize, &[f64]) -> Result<(), Error>,
) -> Result<(), Error> {
    let next_marked = |from: usize, col| (from..searched.rows.end).find(|&row| marked(Cell::new(row, col)));
    // For each column, the last marked row above the current one, and the first one from it down.
    let mut around: Vec<_> =
        searched.cols.clone().map(|col| (None, next_marked(searched.rows.start, col))).collect();
    let mut envelope: Vec<Parabola> = Vec::new();
    let mut squared = vec![f64::INFINITY; window.cols.len()];
    let height_at =
        |parabola: &Parabola, col: usize| squared_length([parabola.rows, col.abs_diff(parabola.col)], sides);
    for row in window.rows.clone() {
        envelope.clear();
        for (col, (above, below)) in searched.cols.clone().zip(&mut around) {
            while let Some(passed) = below.filter(|&below| below < row) {
                (*above, *below) = (Some(passed), next_marked(passed + 1, col));
            }
            let Some(rows) = [*above, *below].into_iter().flatten().map(|at| at.abs_diff(row)).min() else {
                continue;
            };
            let mut new = Parabola { col, rows, from: window.cols.start };
            while envelope.last().is_some_and(|last| height_at(&new, last.from) <= height_at(last, last.from))
            {
                envelope.pop();
            }
            if let Some(last) = envelope.last() {
                let lift = (height_at(&new, col) - height_at(last, last.col)) / (sides[1] * sides[1]);
                let crossing = ((col + last.col) as f64 + lift / (col - last.col) as f64) / 2.0;
                new.from = (crossing as usize).saturating_add(1).max(last.from + 1);
            }
            if new.from < window.cols.end {
                envelope.push(new);
            }
        }
        let mut end = window.cols.end;
        for parabola in envelope.iter().rev() {
            for col in parabola.from..end {
                squared[col - window.cols.start] = height_at(parabola, col);
            }
            end = parabola.from;
        }
        visit(row, &squared)?;
    }
    Ok(())
}
