//! Seeded inputs for the judge problems, one for each family of map.

use fastrand::Rng;
use wallbreak_bench::Kind;

/// The families of map for 16933 and 23563.
pub const FAMILIES: [&str; 8] = ["empty", "sparse", "dense", "rooms", "terrain", "maze", "snake", "sealed"];

/// The families for 9376, with their shares of wall and of door.
pub const JAILS: [(&str, f64, f64); 3] =
    [("few doors", 0.15, 0.1), ("mixed", 0.2, 0.4), ("many doors", 0.05, 0.75)];

/// Which cells are open, row after row.
fn open_cells(family: &str, side: usize) -> Vec<bool> {
    let mut rng = Rng::with_seed(1);
    let mut draw = |is_open: &dyn Fn(usize, usize, f64) -> bool| {
        (0..side * side).map(|at| is_open(at / side, at % side, rng.f64())).collect()
    };
    let generated = |kind: Kind| {
        let map = kind.generate(side, 1);
        (0..side * side)
            .map(|at| {
                at / side < map.rows && at % side < map.cols && map.open[at / side * map.cols + at % side]
            })
            .collect()
    };
    match family {
        "sparse" => draw(&|_, _, chance| chance > 0.15),
        "dense" => draw(&|_, _, chance| chance > 0.36),
        "rooms" => generated(Kind::Rooms),
        "terrain" => generated(Kind::Terrain),
        "maze" => generated(Kind::Maze),
        "snake" => draw(&|row, col, _| row % 2 == 0 || col == if row % 4 == 1 { side - 1 } else { 0 }),
        "sealed" => draw(&|row, _, chance| chance > 0.15 && row.abs_diff(side / 2) > 8),
        _ => draw(&|_, _, _| true),
    }
}

fn text(header: String, cells: &[u8], side: usize) -> String {
    cells.chunks(side).fold(header + "\n", |text, row| text + &String::from_utf8_lossy(row) + "\n")
}

pub fn break_by_day(family: &str, side: usize, budget: usize) -> String {
    let mut cells: Vec<_> =
        open_cells(family, side).iter().map(|&open| if open { b'0' } else { b'1' }).collect();
    (cells[0], cells[side * side - 1]) = (b'0', b'0');
    text(format!("{side} {side} {budget}"), &cells, side)
}

pub fn ride_walls(family: &str, side: usize) -> String {
    let mut cells: Vec<_> =
        open_cells(family, side).iter().map(|&open| if open { b'.' } else { b'#' }).collect();
    for (mark, at) in [(b'S', side / 5), (b'E', side * 4 / 5)] {
        // A clearing, so that the mark is seldom shut in.
        (at - 5..=at + 5).for_each(|row| cells[row * side + at - 5..][..11].fill(b'.'));
        cells[at * side + at] = mark;
    }
    text(format!("{side} {side}"), &cells, side)
}

pub fn jailbreak(wall: f64, door: f64, cases: usize, side: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let mut case = || {
        let symbol = |chance: f64| {
            if chance < wall {
                b'*'
            } else if chance < wall + door {
                b'#'
            } else {
                b'.'
            }
        };
        let mut cells: Vec<_> = (0..side * side).map(|_| symbol(rng.f64())).collect();
        for rows in [side / 5..side / 2, side / 2..side * 4 / 5] {
            cells[rng.usize(rows) * side + rng.usize(side / 5..side * 4 / 5)] = b'$';
        }
        text(format!("{side} {side}"), &cells, side)
    };
    (0..cases).fold(format!("{cases}\n"), |text, _| text + &case())
}
