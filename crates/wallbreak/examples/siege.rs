//! A tower-defence siege. Creeps follow one flow toward the keep, and smash a wall when the way round is
//! too long. After each new wall, the defender sees what the siege now costs.

use wallbreak::{Cell, Error, Grid, Query, Rules, Solver, Terrain};

const GROUND: &str = "\
............
....33......
....33...*..
.........*..
............";

fn main() -> Result<(), Error> {
    let (spawns, keep) = ([Cell::new(0, 0), Cell::new(4, 0)], Cell::new(2, 11));
    let (mut grid, mut solver) = (Grid::from_text(GROUND)?, Solver::new());
    let creeps = Rules::new().break_cost(6.0);
    // One flow serves any number of creeps: each looks up its own cell.
    let mut flow = grid.flow([keep], &creeps)?;

    for (col, rows, hardness) in [(2, 0..4, 1), (7, 1..5, 2), (7, 0..1, 1)] {
        grid.fill_rect(rows, col..col + 1, &Terrain::Wall { cost: 1.0, hardness })?;
        println!("A wall goes up in column {col}, and {} costs change.", flow.update(&grid)?.len());
        for spawn in spawns {
            let (next, route) = (flow.step(spawn)?.unwrap_or(spawn), flow.field().route(spawn)?);
            println!(
                "  the creep at {spawn} heads for {next}: time {}, breaks {}",
                route.cost(),
                route.breaks()
            );
        }
    }

    println!("A sapper, who breaks walls at once, needs:");
    let route = solver.route(&grid, &Rules::new().tradeoff(true), &Query::many(spawns, [keep]))?;
    for option in route.tradeoff() {
        println!("  time {}, breaks {}", option.cost, option.breaks);
    }
    Ok(())
}
