//! Seeded maps of the kinds that path finders are measured on.

use fastrand::Rng;
use wallbreak::{Cell, Rules};

use crate::Map;

const QUERIES: usize = 2000;

/// A kind of map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Rough caverns joined by winding passages, as in a role-playing game.
    Dungeon,
    /// Open ground with ragged cliffs and lakes, as in a strategy game.
    Terrain,
    /// Blocks of buildings between slanting streets.
    City,
    /// A perfect maze with passages one cell wide.
    Maze,
    /// A tenth of the cells are walls, at random.
    Scatter,
    /// Rooms of 15 × 15 cells, with a door in most walls.
    Rooms,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Dungeon, Self::Terrain, Self::City, Self::Maze, Self::Scatter, Self::Rooms];

    /// The side that maps of this kind have in the Moving AI sets.
    pub fn usual_side(self) -> usize {
        if matches!(self, Self::Terrain | Self::City) { 1024 } else { 512 }
    }

    /// A square map with a side of 32 or more, and queries between random cells of its main region.
    pub fn generate(self, side: usize, seed: u64) -> Map {
        let rng = &mut Rng::with_seed(seed);
        let open = match self {
            Self::Dungeon => dungeon(side, rng),
            Self::Terrain => terrain(side, rng),
            Self::City => city(side, rng),
            Self::Maze => maze(side, rng),
            Self::Scatter => each_cell(side, |_, _| rng.u8(..10) != 0),
            Self::Rooms => rooms(side, rng),
        };
        let name = format!("{self:?}").to_lowercase();
        let mut map = Map { name, rows: side, cols: side, open, queries: Vec::new() };
        let region = main_region(&map, rng);
        let mut pick = || region[rng.usize(..region.len())];
        map.queries = (0..QUERIES).map(|_| (pick(), pick())).collect();
        map
    }
}

fn each_cell(side: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Vec<bool> {
    (0..side * side).map(|at| is_open(at / side, at % side)).collect()
}

/// The largest of the regions around a few random cells.
fn main_region(map: &Map, rng: &mut Rng) -> Vec<Cell> {
    let cells =
        (0..map.open.len()).filter(|&at| map.open[at]).map(|at| Cell::new(at / map.cols, at % map.cols));
    let (floor, grid) = (cells.collect::<Vec<_>>(), map.grid());
    let mut largest = Vec::new();
    for _ in 0..8 {
        let field = grid.field(floor[rng.usize(..floor.len())], &Rules::new()).expect("the start is floor");
        let region: Vec<_> = floor.iter().copied().filter(|&cell| field.cost(cell).is_finite()).collect();
        if region.len() > largest.len() {
            largest = region;
        }
        if largest.len() * 2 > floor.len() {
            break;
        }
    }
    largest
}

/// Smooth noise about 0: the sum of layers, each with its wavelength and its height.
fn noise(side: usize, layers: &[(usize, f64)], rng: &mut Rng) -> Vec<f64> {
    let mut sum = vec![0.0; side * side];
    for &(wavelength, height) in layers {
        let across = side / wavelength + 2;
        let knots: Vec<_> = (0..across * across).map(|_| (rng.f64() * 2.0 - 1.0) * height).collect();
        let blend =
            |from: f64, to: f64, at: usize| from + (to - from) * (at % wavelength) as f64 / wavelength as f64;
        for (at, sum) in sum.iter_mut().enumerate() {
            let (row, col) = (at / side, at % side);
            let knot = row / wavelength * across + col / wavelength;
            let [upper, lower] = [knot, knot + across].map(|knot| blend(knots[knot], knots[knot + 1], col));
            *sum += blend(upper, lower, row);
        }
    }
    sum
}

fn dungeon(side: usize, rng: &mut Rng) -> Vec<bool> {
    let roughness = noise(side, &[(8, 2.5), (3, 1.0)], rng);
    let mut open = vec![false; side * side];
    let mut dig = |(row, col): (usize, usize), radius: usize| {
        let around = |centre: usize| centre.saturating_sub(radius + 4)..(centre + radius + 4).min(side);
        for (y, x) in around(row).flat_map(|y| around(col).map(move |x| (y, x))) {
            let distance = ((y.abs_diff(row).pow(2) + x.abs_diff(col).pow(2)) as f64).sqrt();
            open[y * side + x] |= distance < radius as f64 + roughness[y * side + x];
        }
    };
    let mut caverns = vec![(side / 2, side / 2)];
    for _ in 0..(side * side / 6000).max(2) {
        let mut at = (rng.usize(..side), rng.usize(..side));
        let gap = |other: &&(usize, usize)| other.0.abs_diff(at.0) + other.1.abs_diff(at.1);
        let nearest = *caverns.iter().min_by_key(gap).expect("there is a first cavern");
        caverns.push(at);
        dig(at, rng.usize(6..20));
        while at != nearest {
            let (from, to) = if rng.bool() { (&mut at.0, nearest.0) } else { (&mut at.1, nearest.1) };
            *from = *from + usize::from(*from < to) - usize::from(*from > to);
            dig(at, 4);
        }
    }
    open
}

fn terrain(side: usize, rng: &mut Rng) -> Vec<bool> {
    let heights = noise(side, &[(96, 1.0), (32, 0.4), (8, 0.1), (3, 0.03)], rng);
    let ramps = noise(side, &[(40, 1.0)], rng);
    let is_open =
        |(height, ramp): (&f64, f64)| *height > -0.5 && ((height - 0.2).abs() > 0.07 || ramp > 0.35);
    heights.iter().zip(ramps).map(is_open).collect()
}

fn city(side: usize, rng: &mut Rng) -> Vec<bool> {
    const BLOCK: f64 = 56.0;
    let bends = [(); 2].map(|()| noise(side, &[(256, 40.0)], rng));
    let seed = rng.u64(..);
    each_cell(side, |row, col| {
        let (y, x) = (row as f64 + bends[0][row * side + col], col as f64 + bends[1][row * side + col]);
        let along = [0.92 * x + 0.39 * y, 0.92 * y - 0.39 * x].map(|length| length / BLOCK + 1000.0);
        let mut lot = Rng::with_seed(seed ^ ((along[0] as u64) << 32 | along[1] as u64));
        let is_park = lot.u8(..5) == 0;
        is_park
            || along.iter().any(|at| !(0.05 + lot.f64() * 0.3..1.0 - lot.f64() * 0.2).contains(&at.fract()))
    })
}

fn maze(side: usize, rng: &mut Rng) -> Vec<bool> {
    let (mut open, mut trail) = (vec![false; side * side], vec![(1usize, 1usize)]);
    open[side + 1] = true;
    while let Some(&(row, col)) = trail.last() {
        let mut ways =
            [(row.wrapping_sub(2), col), (row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2)];
        rng.shuffle(&mut ways);
        match ways.into_iter().find(|&(y, x)| y < side && x < side && !open[y * side + x]) {
            Some((y, x)) => {
                open[y * side + x] = true;
                open[(row + y) / 2 * side + (col + x) / 2] = true;
                trail.push((y, x));
            }
            None => drop(trail.pop()),
        }
    }
    open
}

fn rooms(side: usize, rng: &mut Rng) -> Vec<bool> {
    const PITCH: usize = 16;
    let mut open = each_cell(side, |row, col| row % PITCH != 0 && col % PITCH != 0);
    for wall in (PITCH..side).step_by(PITCH) {
        for room in (0..side).step_by(PITCH) {
            for (across, along) in [(side, 1), (1, side)] {
                let door = room + rng.usize(1..PITCH);
                if door < side && rng.u8(..5) != 0 {
                    open[wall * across + door * along] = true;
                }
            }
        }
    }
    open
}
