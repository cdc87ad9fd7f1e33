//! A level with gates that open on a timer. The hero plans a way, meets a guard, and plans again from there.

use wallbreak::{Action, Cell, Grid, Query, Rules, Solver, Terrain};

const LEVEL: &str = "\
...*...*...
...........
...*...*...
...*.......";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut grid = Grid::from_text(LEVEL)?;
    for (row, col, pattern) in [(1, 3, "00001"), (1, 7, "1100"), (3, 7, "000000100")] {
        grid.set(Cell::new(row, col), Terrain::Gate(pattern.parse()?))?;
    }
    let (start, exit) = (Cell::new(1, 0), Cell::new(1, 10));
    let (rules, mut solver) = (Rules::new(), Solver::new());

    let plan = solver.route(&grid, &rules, &Query::new(start, exit))?;
    println!("The exit is {} ticks away.", plan.cost());

    // A question carries its own tick and blocked cells, so the grid needs no edit.
    let (tick, guard) = (6, Cell::new(1, 6));
    let here = plan.path()[tick];
    let query = Query::new(here, exit).start_tick(tick as u64).block([guard]);
    let detour = solver.route(&grid, &rules, &query)?;
    println!("After {tick} ticks, at {here}, a guard appears at {guard}:");
    for (tick, step) in (tick..).zip(grid.replay(&rules, &query, detour.path())?.steps) {
        let verb = if step.action == Action::Wait { "wait at" } else { "move to" };
        println!("  tick {tick:2}: {verb} {}", step.cell);
    }
    Ok(())
}
