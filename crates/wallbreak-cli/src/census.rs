//! Counts of what a map holds.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use wallbreak::{Cell, Grid, Hex, Kind, Terrain};

/// How many cells of each kind a grid has, and how its floor hangs together.
#[derive(Default)]
pub struct Census {
    /// Cells of floor, with the one-way cells, keys, doors and portals, but without the gates and zones.
    pub floor: u64,
    pub walls: u64,
    pub solid: u64,
    pub gates: u64,
    pub one_way: u64,
    /// The cells of each name, for keys, doors, portals and zones.
    pub named: [BTreeMap<String, u64>; 4],
    /// The least and the greatest cost of floor, if there is any.
    pub costs: Option<(f64, f64)>,
    /// The least and the greatest height, if there is any.
    pub heights: Option<(f64, f64)>,
    /// The greatest hardness of a wall, or 0.
    pub hardest_wall: u32,
    /// The regions that all but walls and solid form, joined through shared sides.
    pub regions: u64,
    /// The cells in the largest of them.
    pub largest_region: u64,
}

impl Census {
    /// Looks at each cell once, and needs memory for two rows, or for a layer of a volume.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub fn of(grid: &Grid) -> Self {
        let (mut census, has_heights) = (Self::default(), grid.has_elevation());
        let (mut least, mut most) = (f64::INFINITY, 0.0);
        let mut regions = OpenRegions::default();
        let mut runs: Vec<Range<usize>> = Vec::new();
        // Hexagons are taken along their straight lines.
        let is_turned = grid.hex().is_some_and(|hex| !hex.shoves_rows());
        let cell = |line, along| if is_turned { Cell::new(along, line) } else { Cell::new(line, along) };
        let (rows, cols) = if is_turned { (grid.cols(), grid.rows()) } else { (grid.rows(), grid.cols()) };
        let height = grid.shape().is_volume.then_some(grid.shape().rows);
        for row in 0..rows {
            for col in 0..cols {
                let terrain = grid.get(cell(row, col)).unwrap_or(Terrain::Solid);
                let (cost, hardness) = terrain.to_numbers();
                if let Some(height) = has_heights.then(|| grid.elevation_at(cell(row, col))).flatten() {
                    let (low, high) = census.heights.unwrap_or((height, height));
                    census.heights = Some((height.min(low), height.max(high)));
                }
                let kind = [Kind::Key, Kind::Door, Kind::Portal, Kind::Zone]
                    .iter()
                    .position(|&kind| kind == terrain.kind());
                if let Some((kind, name)) = kind.zip(terrain.name()) {
                    *census.named[kind].entry(name.into()).or_default() += 1;
                }
                census.one_way += u64::from(terrain.kind() == Kind::OneWay);
                match terrain.kind() {
                    Kind::Zone => {}
                    Kind::Floor | Kind::OneWay | Kind::Key | Kind::Door | Kind::Portal => {
                        census.floor += 1;
                        (least, most) = (cost.min(least), cost.max(most));
                    }
                    Kind::Gate => census.gates += 1,
                    Kind::Wall => {
                        census.walls += 1;
                        census.hardest_wall = census.hardest_wall.max(hardness);
                        continue;
                    }
                    Kind::Solid => {
                        census.solid += 1;
                        continue;
                    }
                }
                match runs.last_mut() {
                    Some(run) if run.end == col => run.end += 1,
                    _ => runs.push(col..col + 1),
                }
            }
            let reach = |hex: Hex| if hex.is_shoved(cell(row, 0)) { [0, 1] } else { [1, 0] };
            regions.add_row(runs.drain(..));
            if height.is_none_or(|height| row % height > 0) {
                regions.join(1, grid.hex().map_or([0; 2], reach));
            }
            height.inspect(|&height| regions.join(height, [0; 2]));
            regions.keep(height.unwrap_or(1), &mut census);
        }
        regions.keep(0, &mut census);
        Self { costs: (census.floor > 0).then_some((least, most)), ..census }
    }
}

/// The regions that reach the latest rows, as disjoint sets of their runs of floor.
#[derive(Default)]
struct OpenRegions {
    /// The numbers of each row's runs.
    rows: VecDeque<Range<usize>>,
    runs: VecDeque<Run>,
    /// The number of the first of those.
    first: usize,
}

struct Run {
    cols: Range<usize>,
    /// Never an earlier run, so a region that goes on has its root in a row that is kept.
    parent: usize,
    /// At a root, the cells of its region so far.
    size: u64,
}

impl OpenRegions {
    fn run(&mut self, number: usize) -> &mut Run {
        &mut self.runs[number - self.first]
    }

    fn root(&mut self, mut run: usize) -> usize {
        while let parent = self.run(run).parent
            && parent != run
        {
            self.run(run).parent = self.run(parent).parent;
            run = self.run(run).parent;
        }
        run
    }

    fn add_row(&mut self, runs: impl Iterator<Item = Range<usize>>) {
        let start = self.first + self.runs.len();
        self.runs.extend(runs.zip(start..).map(|(cols, parent)| Run {
            size: cols.len() as u64,
            cols,
            parent,
        }));
        self.rows.push_back(start..self.first + self.runs.len());
    }

    /// Joins the latest row's runs to those so many rows back. A run touches so many more cells there, to the left and
    /// to the right.
    fn join(&mut self, back: usize, [left, right]: [usize; 2]) {
        let Some(earlier) = self.rows.len().checked_sub(back + 1) else { return };
        let (mut old, mut new) = (self.rows[earlier].clone(), self.rows[earlier + back].clone());
        while !old.is_empty() && !new.is_empty() {
            let [above, below] = [old.start, new.start].map(|run| self.run(run).cols.clone());
            if above.start < below.end + right && below.start < above.end + left {
                let (first, second) = (self.root(old.start), self.root(new.start));
                if first != second {
                    self.run(first.min(second)).parent = first.max(second);
                    self.run(first.max(second)).size += self.run(first.min(second)).size;
                }
            }
            if above.end < below.end + right { old.start += 1 } else { new.start += 1 }
        }
    }

    /// Forgets all but the latest rows, and counts the regions that end with the others.
    fn keep(&mut self, rows: usize, census: &mut Census) {
        for numbers in self.rows.drain(..self.rows.len().saturating_sub(rows)) {
            for (run, number) in self.runs.drain(..numbers.len()).zip(self.first..) {
                census.regions += u64::from(run.parent == number);
                census.largest_region = census.largest_region.max(run.size);
            }
            self.first = numbers.end;
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use wallbreak::Rules;

    use super::*;

    #[test]
    fn regions_are_those_that_fields_reach() {
        let mut rng = Rng::with_seed(2);
        for _ in 0..200 {
            let (rows, cols) = (rng.usize(1..12), rng.usize(1..12));
            let mut grid =
                Grid::from_fn(rows, cols, |_| if rng.u8(..5) < 2 { Terrain::WALL } else { Terrain::FLOOR })
                    .unwrap();
            match [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ].get(rng.usize(..10)).copied() {
                None if rows % 3 == 0 => grid.stack(3).unwrap(),
                None if rows % 2 == 0 => grid.stack(rows / 2).unwrap(),
                hex => grid.set_hex(hex).unwrap(),
            }
            let cells = (0..rows * cols).map(|at| Cell::new(at / cols, at % cols));
            let mut left: Vec<_> = cells.filter(|&cell| grid.get(cell) == Some(Terrain::FLOOR)).collect();
            let mut sizes = Vec::new();
            while let Some(&cell) = left.first() {
                let (field, before) = (grid.field(cell, &Rules::new()).unwrap(), left.len());
                left.retain(|&cell| field.cost(cell).is_infinite());
                sizes.push((before - left.len()) as u64);
            }
            let census = Census::of(&grid);
            assert_eq!((census.regions, census.floor), (sizes.len() as u64, sizes.iter().sum()));
            assert_eq!(census.largest_region, sizes.into_iter().max().unwrap_or(0));
        }
    }
}
