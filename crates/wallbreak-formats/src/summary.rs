//! Counts of what a map holds.

use std::ops::Range;

use wallbreak::{Cell, Grid, Terrain};

/// How many cells of each kind a grid has, and how its floor hangs together.
///
/// ```
/// let summary = wallbreak_formats::Summary::of(&wallbreak::Grid::from_text(".#5.")?);
/// assert_eq!((summary.floor, summary.walls, summary.costs), (3, 1, Some((1.0, 5.0))));
/// assert_eq!((summary.regions, summary.largest_region), (2, 2));
/// # Ok::<(), wallbreak::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Cells of floor, without the gates.
    pub floor: u64,
    /// Walls.
    pub walls: u64,
    /// Solid cells.
    pub solid: u64,
    /// Gates.
    pub gates: u64,
    /// The least and the greatest cost of floor, if there is any.
    pub costs: Option<(f64, f64)>,
    /// The greatest hardness of a wall, or 0.
    pub hardest_wall: u32,
    /// The regions that floor and gates form, joined through shared sides.
    pub regions: u64,
    /// The cells in the largest of them.
    pub largest_region: u64,
}

impl Summary {
    /// Looks at each cell once, and needs memory for two rows.
    pub fn of(grid: &Grid) -> Self {
        let mut summary = Self::default();
        let (mut least, mut most) = (f64::INFINITY, 0.0);
        let mut regions = OpenRegions::default();
        let mut runs: Vec<Range<usize>> = Vec::new();
        for row in 0..grid.rows() {
            for col in 0..grid.cols() {
                match grid.get(Cell::new(row, col)) {
                    Some(Terrain::Floor(cost)) => {
                        summary.floor += 1;
                        (least, most) = (cost.min(least), cost.max(most));
                    }
                    Some(Terrain::Gate(_)) => summary.gates += 1,
                    Some(Terrain::Wall { hardness, .. }) => {
                        summary.walls += 1;
                        summary.hardest_wall = summary.hardest_wall.max(hardness);
                        continue;
                    }
                    _ => {
                        summary.solid += 1;
                        continue;
                    }
                }
                match runs.last_mut() {
                    Some(run) if run.end == col => run.end += 1,
                    _ => runs.push(col..col + 1),
                }
            }
            regions.add_row(&runs, &mut summary);
            runs.clear();
        }
        regions.add_row(&[], &mut summary);
        Self { costs: (summary.floor > 0).then_some((least, most)), ..summary }
    }
}

/// The regions that reach the latest row, as disjoint sets of its runs of floor.
#[derive(Default)]
struct OpenRegions {
    runs: Vec<Range<usize>>,
    parents: Vec<usize>,
    /// At a root, the cells of its region so far.
    sizes: Vec<u64>,
}

impl OpenRegions {
    fn root(&mut self, mut run: usize) -> usize {
        while self.parents[run] != run {
            self.parents[run] = self.parents[self.parents[run]];
            run = self.parents[run];
        }
        run
    }

    /// Joins a row's runs to those above, and counts the regions that end there.
    fn add_row(&mut self, runs: &[Range<usize>], summary: &mut Summary) {
        let above = self.runs.len();
        self.parents.extend(above..above + runs.len());
        self.sizes.extend(runs.iter().map(|run| run.len() as u64));
        let (mut old, mut new) = (0, 0);
        while old < above && new < runs.len() {
            if self.runs[old].start < runs[new].end && runs[new].start < self.runs[old].end {
                // The later run is the root, so a region that goes on has its root in the new row.
                let (first, second) = (self.root(old), self.root(above + new));
                if first != second {
                    self.parents[first.min(second)] = first.max(second);
                    self.sizes[first.max(second)] += self.sizes[first.min(second)];
                }
            }
            if self.runs[old].end < runs[new].end { old += 1 } else { new += 1 }
        }
        for ended in (0..above).filter(|&run| self.parents[run] == run) {
            summary.regions += 1;
            summary.largest_region = summary.largest_region.max(self.sizes[ended]);
        }
        self.parents.drain(..above);
        self.parents.iter_mut().for_each(|parent| *parent -= above);
        self.sizes.drain(..above);
        runs.clone_into(&mut self.runs);
    }
}
