//! A tower-defence siege. Creeps follow one field toward the keep, and smash a wall when the way round is
//! too long. After each new wall, the defender sees what the siege now costs.

use wallbreak::{Cell, Error, FieldQuery, Grid, Query, Rules, Solver, Terrain};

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

    for (col, rows, hardness) in [(2, 0..4, 1), (7, 1..5, 2), (7, 0..1, 1)] {
        for row in rows {
            grid.set(Cell::new(row, col), Terrain::Wall { cost: 1.0, hardness })?;
        }
        // One field serves any number of creeps: each looks up its own cell.
        let field = solver.field(&grid, &creeps, &FieldQuery::toward([keep]))?;
        let steps = field.directions()?;
        println!("A wall goes up in column {col}.");
        for spawn in spawns {
            let heading = steps[spawn.row * grid.cols() + spawn.col].map_or("nowhere", |step| step.name());
            let (cost, breaks) = (field.cost(spawn), field.route(spawn)?.breaks());
            println!("  the creep at {spawn} heads {heading}: time {cost}, breaks {breaks}");
        }
        solver.recycle(field);
    }

    println!("A sapper, who breaks walls at once, needs:");
    let route = solver.route(&grid, &Rules::new().tradeoff(true), &Query::many(spawns, [keep]))?;
    for option in route.tradeoff() {
        println!("  time {}, breaks {}", option.cost, option.breaks);
    }
    Ok(())
}
