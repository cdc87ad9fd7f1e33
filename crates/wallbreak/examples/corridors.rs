//! Digs the cheapest corridors that join a dungeon's rooms. Corridors may fork, and may run through rooms.

use wallbreak::{Cell, Error, Grid, Solver, Terrain, TreeQuery};

/// Top, left, height and width.
const ROOMS: [[usize; 4]; 5] = [[1, 2, 3, 7], [1, 33, 4, 9], [10, 1, 4, 6], [11, 18, 3, 8], [9, 38, 4, 7]];

fn main() -> Result<(), Error> {
    let is_room = |Cell { row, col }| {
        ROOMS.iter().any(|&[top, left, height, width]| {
            (top..top + height).contains(&row) && (left..left + width).contains(&col)
        })
    };
    // Rooms are dug already. Rock of uneven hardness makes the corridors wind.
    let mut rng = fastrand::Rng::with_seed(3);
    let dig = |cell| Terrain::Floor(if is_room(cell) { 0.0 } else { rng.u8(1..=4).into() });
    let grid = Grid::from_fn(15, 46, dig)?;

    let corners = ROOMS.map(|[top, left, ..]| Cell::new(top, left));
    let tree = Solver::new().connect(&grid, &TreeQuery::new(corners))?;

    for row in 0..grid.rows() {
        let symbol = |col| match Cell::new(row, col) {
            cell if is_room(cell) => ' ',
            cell if tree.cells().contains(&cell) => '.',
            _ => '#',
        };
        println!("{}", (0..grid.cols()).map(symbol).collect::<String>());
    }
    println!("Digging costs {}, and no plan costs less than {}.", tree.cost(), tree.lower_bound());
    Ok(())
}
