//! What a game asks in a frame, on 512 × 512: repairs beside fresh fields, connections beside searches, and whole frames.

use std::time::Instant;

use fastrand::Rng;
use wallbreak::{Cell, Diagonal, FieldQuery, Grid, Query, Rules, Solver, Status, Terrain};
use wallbreak_bench::{Figure, Kind, Map, Options, Result, Row, best_of};

const SIDE: usize = 512;
const UNITS: usize = 1000;

/// A map under some rules, with a goal and floor that leads to it.
struct Level {
    name: String,
    grid: Grid,
    rules: Rules,
    goal: Cell,
    floor: Vec<Cell>,
}

impl Level {
    fn new(map: &Map, has_costs: bool, diagonal: Diagonal, count: usize) -> Result<Self> {
        let rng = &mut Rng::with_seed(1);
        let grid = Grid::from_fn(SIDE, SIDE, |cell| match map.open[cell.row * SIDE + cell.col] {
            true => Terrain::Floor(if has_costs { rng.u8(1..10).into() } else { 1.0 }),
            false => Terrain::WALL,
        })?;
        let goal = map.queries[0].1;
        let floor =
            map.queries.iter().map(|query| query.0).filter(|&cell| cell != goal).take(count).collect();
        Ok(Self { name: map.name.clone(), grid, rules: Rules::new().diagonal(diagonal), goal, floor })
    }

    /// Builds a wall on a cell, or takes it away again.
    fn edits(&self, cells: &[Cell]) -> Vec<[(Cell, Terrain); 2]> {
        cells.iter().filter_map(|&cell| Some([(cell, Terrain::WALL), (cell, self.grid.get(cell)?)])).collect()
    }

    /// The time of a field's costs alone, by a warm solver.
    fn rebuild(&self, solver: &mut Solver) -> Result<f64> {
        let query = FieldQuery::toward([self.goal]);
        let (seconds, outcome) =
            best_of(3, || solver.field(&self.grid, &self.rules, &query).map(|field| solver.recycle(field)));
        Ok(outcome.map(|()| seconds)?)
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The worst is looked for beside the goal too, where an edit changes most. It counts the least of three tries.
fn repairs(job: &str, level: &mut Level) -> Result<()> {
    let (mut solver, mut flow) = (Solver::new(), level.grid.flow([level.goal], &level.rules)?);
    let near =
        (-2..=2).flat_map(|down| (-2..=2).map(move |across| (down, across))).filter(|&by| by != (0, 0));
    let near: Vec<_> = near
        .map(|(down, across)| {
            Cell::new(level.goal.row.wrapping_add_signed(down), level.goal.col.wrapping_add_signed(across))
        })
        .collect();
    let (mut times, mut worst) = (Vec::new(), (0.0, 1.0));
    let whole = level.rebuild(&mut solver)?;
    for pair in level.edits(&[&level.floor[..], &near].concat()) {
        let mut least = [f64::INFINITY; 2];
        for round in 0..3 {
            for ((cell, terrain), least) in pair.iter().cloned().zip(&mut least) {
                let (seconds, changed) = timed(|| {
                    level.grid.set(cell, terrain).and_then(|()| Ok(flow.update(&level.grid)?.len()))
                });
                *least = changed.map(|_| seconds.min(*least))?;
                if round == 0 {
                    times.push(seconds);
                } else if round == 2 && *least > whole / 2.0 {
                    let rebuild = level.rebuild(&mut solver)?.max(whole);
                    worst = if *least / rebuild > worst.0 / worst.1 { (*least, rebuild) } else { worst };
                }
            }
        }
    }
    if flow.field().to_vec()
        != solver.field(&level.grid, &level.rules, &FieldQuery::toward([level.goal]))?.to_vec()
    {
        return Err(format!("{job} on {}: the flow is not a fresh field", level.name).into());
    }
    let (times, peer) = (&mut times[..2 * level.floor.len()], "a fresh field");
    Row::new(&format!("median {job}"), &level.name, peer, whole, median(times)).print();
    let (slowest, rebuild) = if worst.0 > 0.0 { worst } else { (times[times.len() - 1], whole) };
    Row::new(&format!("worst {job}"), &level.name, peer, rebuild, slowest).print();
    Ok(())
}

fn connections(level: &mut Level) -> Result<()> {
    let (mut solver, mut totals, goal) = (Solver::new(), [0.0; 4], level.goal);
    let spawns: Vec<_> = level.floor.iter().copied().take(8).collect();
    let edits = level.edits(&level.floor[spawns.len()..]);
    let Level { grid, rules, .. } = level;
    grid.connected(goal, goal, rules)?;
    for [(cell, wall), (_, floor)] in edits.iter().cloned() {
        let (preview, cut) = timed(|| grid.would_cut(&[cell], &spawns, &[goal], rules));
        let (field_time, field) =
            timed(|| solver.field(grid, rules, &FieldQuery::toward([goal]).block([cell])));
        let (field, cut) = (field?, cut?);
        let is_right = spawns.iter().all(|spawn| cut.contains(spawn) == field.cost(*spawn).is_infinite());
        solver.recycle(field);
        grid.set(cell, wall)?;
        let (asking, is_connected) = timed(|| grid.connected(spawns[0], goal, rules));
        let (routing, route) =
            timed(|| solver.route(grid, rules, &Query::new(spawns[0], goal).cost_only(true)));
        if !is_right || is_connected? != (route?.status() == Status::Found) {
            return Err(format!("connections on {}: a wrong answer at {cell}", level.name).into());
        }
        grid.set(cell, floor)?;
        totals
            .iter_mut()
            .zip([routing, asking, field_time, preview])
            .for_each(|(total, time)| *total += time / edits.len() as f64);
    }
    Row::new("connected, after an edit", &level.name, "a route", totals[0], totals[1]).print();
    Row::new("would_cut, 8 spawns", &level.name, "a field", totals[2], totals[3]).print();
    Ok(())
}

/// One edit, the repair, and a step for each unit. They start afresh in each frame, so that none rests at the goal.
fn frames(level: &mut Level, spawns: &[Cell]) -> Result<Vec<f64>> {
    let (mut flow, edits) = (level.grid.flow([level.goal], &level.rules)?, level.edits(&level.floor));
    let frame = |(cell, terrain)| {
        let units = &mut spawns.to_vec();
        let (seconds, outcome) = timed(|| {
            level.grid.set(cell, terrain)?;
            flow.update(&level.grid)?;
            flow.advance(units)
        });
        Ok(outcome.map(|()| seconds)?)
    };
    edits.into_iter().flatten().map(frame).collect()
}

fn main() -> Result<()> {
    let options = Options::from_args()?;
    let (maps, count) = (Kind::ALL.map(|kind| kind.generate(SIDE, 1)), if options.quick { 100 } else { 500 });
    let jobs = [
        ("repair, 4 neighbours", false, Diagonal::Never),
        ("repair, octile", false, Diagonal::Strict),
        ("repair, costs 1 to 9", true, Diagonal::Never),
        ("repair, costs 1 to 9, 8 neighbours", true, Diagonal::Strict),
    ];
    for (job, has_costs, diagonal) in jobs.into_iter().filter(|job| options.wants(job.0)) {
        maps.iter().try_for_each(|map| repairs(job, &mut Level::new(map, has_costs, diagonal, count)?))?;
    }
    let octile = |map| Level::new(map, false, Diagonal::Strict, count);
    for map in maps.iter().filter(|_| options.wants("connected")) {
        connections(&mut octile(map)?)?;
    }
    for map in maps.iter().filter(|_| options.wants("frame")) {
        let units: Vec<_> = map.queries.iter().take(UNITS).map(|query| query.1).collect();
        let mut times = frames(&mut octile(map)?, &units)?;
        let (usual, worst) = (median(&mut times) * 1e3, times[times.len() - 1] * 1e3);
        let figure = format!("A frame with 1,000 units and one edit, {}", map.name);
        Figure::new(&figure, &format!("{usual:.2} ms; {worst:.1} ms at worst")).print();
    }
    Ok(())
}
