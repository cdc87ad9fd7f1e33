//! What each specialised search is worth: the planner with it, beside the planner without it.
//!
//! Every job runs on every map, and a search's figure is its largest gain on any of them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use wallbreak::{Cell, Diagonal, FieldQuery, Grid, Query, Rules, Solver, Terrain, TreeQuery};
use wallbreak_bench::{Figure, Map, Options, Result, Row, best_of};

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    Route,
    PreparedRoute,
    Cost,
    Field,
    Tree,
    /// A route with a stop at the end of each of the map's other questions, in any order.
    Tour,
}

struct Job {
    name: &'static str,
    ask: Ask,
    rules: Rules,
    /// The least and the greatest cost of floor.
    costs: [u16; 2],
    /// Special floor, if any, for a cell and a number that is drawn at random from the map's count of cells.
    special: fn(Cell, usize) -> Option<Terrain>,
}

fn jobs() -> Result<Vec<Job>> {
    let job = |name, ask, rules, costs| Job { name, ask, rules, costs, special: |_, _| None };
    let (plain, with) = (Rules::new, |diagonal| Rules::new().diagonal(diagonal));
    let by_day = Rules::new().breaks(10).break_when("10".parse()?);
    Ok(vec![
        job("route, octile", Ask::Route, with(Diagonal::Strict), [1, 1]),
        job("route, octile, prepared", Ask::PreparedRoute, with(Diagonal::Strict), [1, 1]),
        job("route, prepared", Ask::PreparedRoute, plain(), [1, 1]),
        job("route, riding", Ask::Route, plain().ride_walls(true), [1, 1]),
        job("route, 10 breaks by day", Ask::Route, by_day.clone(), [1, 1]),
        job("cost, 10 breaks by day", Ask::Cost, by_day, [1, 1]),
        job("route, 1 break", Ask::Route, plain().breaks(1), [1, 1]),
        job("route, turn costs", Ask::Route, plain().turn_cost(3.0), [1, 9]),
        job("route, octile, costs 1 to 9", Ask::Route, with(Diagonal::Strict), [1, 9]),
        job("route, octile, costs 1 to 9, prepared", Ask::PreparedRoute, with(Diagonal::Strict), [1, 9]),
        job("field, turn costs", Ask::Field, plain().turn_cost(3.0), [1, 9]),
        job("field, breaks by day", Ask::Field, plain().break_when("10".parse()?), [1, 9]),
        job("field, 3 breaks by day", Ask::Field, plain().breaks(3).break_when("10".parse()?), [1, 9]),
        job("field, unit cost", Ask::Field, plain(), [1, 1]),
        job("field, costs 1 to 9", Ask::Field, plain(), [1, 9]),
        job("field, costs 1 to 200", Ask::Field, plain(), [1, 200]),
        job(
            "field, costs 1 to 9, 8 neighbours",
            Ask::Field,
            with(Diagonal::Squeeze).diagonal_cost(1.0),
            [1, 9],
        ),
        job("field, octile, costs 1 to 9", Ask::Field, with(Diagonal::Strict), [1, 9]),
        job("field, knight's moves, costs 1 to 9", Ask::Field, plain().gis().knight(true), [1, 9]),
        job("route, knight's moves", Ask::Route, with(Diagonal::Strict).knight(true), [1, 1]),
        job("route, runs of 4 to 10", Ask::Route, plain().min_straight(4).max_straight(10), [1, 9]),
        job("route, 6 stops", Ask::Tour, plain(), [1, 9]),
        Job {
            special: |_, draw| (draw < 8).then(|| Terrain::Portal((draw / 2).to_string())),
            ..job("route, a few portals", Ask::Route, plain(), [1, 1])
        },
        Job {
            special: |_, draw| (draw < 200).then(|| Terrain::Portal((draw / 2).to_string())),
            ..job("route, many portals", Ask::Route, plain(), [1, 1])
        },
        Job {
            special: |cell, draw| match cell.col % 64 {
                63 => Some(Terrain::Door((cell.col / 64 % 3).to_string())),
                _ => (draw < 48).then(|| Terrain::Key((draw % 3).to_string())),
            },
            ..job("route, wide doors", Ask::Route, plain(), [1, 9])
        },
        job("tree of 3, walls at 1", Ask::Tree, plain(), [0, 0]),
    ])
}

fn main() -> Result<()> {
    let (options, mut gains) = (Options::from_args()?, BTreeMap::<_, (f64, String)>::new());
    let mut maps = options.maps()?;
    maps.push(clutter());
    for job in jobs()?.iter().filter(|job| options.wants(job.name)) {
        for map in &maps {
            for (search, row) in measure(job, map, options.quick)? {
                eprintln!("{:<36} {:<16} {:>8.2}× {}", row.job, row.map, row.ratio(), row.peer);
                let best = gains.entry(search).or_default();
                if row.ratio() > best.0 {
                    *best = (row.ratio(), format!("{}, on {}", row.job, row.map));
                }
            }
        }
    }
    gains
        .iter()
        .for_each(|(search, (gain, place))| Figure::new(search, &format!("{gain:.1}×: {place}")).print());
    Ok(())
}

/// Walls on a third of the cells, at random: too many for open ground, and too few for a maze. The last goal is
/// walled in.
fn clutter() -> Map {
    let (side, rng) = (512, &mut Rng::with_seed(1));
    let is_clear = |at: usize| (at / side).abs_diff(at % side) < 2 && at / side < side - 8;
    let is_kept = |at: usize| at / side < side - 8 || at % side < side - 8;
    let mut open: Vec<_> =
        (0..side * side).map(|at| is_clear(at) || is_kept(at) && rng.u8(..3) > 0).collect();
    open[side * side - 1] = true;
    let queries = [200, 400, side - 1].map(|at| (Cell::new(1, 1), Cell::new(at, at))).into();
    Map { name: "clutter".into(), rows: side, cols: side, open, queries }
}

/// A row for each search that answers some question of the job.
fn measure(job: &Job, map: &Map, quick: bool) -> Result<Vec<(&'static str, Row)>> {
    let (rng, [least, most]) = (&mut Rng::with_seed(1), job.costs);
    let draws = &mut Rng::with_seed(2);
    let grid = Grid::from_fn(map.rows, map.cols, |cell| match map.open[cell.row * map.cols + cell.col] {
        true => (job.special)(cell, draws.usize(..map.open.len()))
            .unwrap_or_else(|| Terrain::Floor(rng.u16(least..=most).into())),
        false => Terrain::WALL,
    })?;
    if job.ask == Ask::PreparedRoute {
        grid.prepare(&job.rules)?;
    }
    let pairs = map.sample(if matches!(job.ask, Ask::Field | Ask::Tour) || quick { 1 } else { 6 });
    let stops: Vec<_> =
        map.sample(if job.ask == Ask::Tour { 6 } else { 0 }).iter().map(|pair| pair.1).collect();
    // The time of all questions, and each one's cost and search.
    let time = |mut solver: Solver| -> Result<(f64, Vec<(f64, &'static str)>)> {
        let mut all = || {
            pairs.iter().map(|&pair| ask(job, &grid, pair, &stops, &mut solver)).collect::<Result<Vec<_>>>()
        };
        let (first, answers) = best_of(1, &mut all);
        Ok((first.min(best_of(((0.1 / first) as usize).min(20), all).0), answers?))
    };
    let (with, answers) = time(Solver::new())?;
    let searches: BTreeSet<_> = answers.iter().map(|answer| answer.1).collect();
    let mut rows = Vec::new();
    for search in searches.into_iter().filter(|search| !["general", "none"].contains(search)) {
        let (without, others) = time(Solver::new().without(search))?;
        if !answers
            .iter()
            .zip(others)
            .all(|(one, other)| one.0 == other.0 || (one.0 / other.0 - 1.0).abs() < 1e-9)
        {
            return Err(format!("{} on {}: the costs differ without {search}", job.name, map.name).into());
        }
        rows.push((search, Row::new(job.name, &map.name, search, without, with)));
    }
    Ok(rows)
}

fn ask(
    job: &Job,
    grid: &Grid,
    (start, goal): (Cell, Cell),
    stops: &[Cell],
    solver: &mut Solver,
) -> Result<(f64, &'static str)> {
    Ok(match job.ask {
        Ask::Field => {
            let field = solver.field(grid, &job.rules, &FieldQuery::new([start]))?;
            let answer = (field.cost(goal), field.search());
            solver.recycle(field);
            answer
        }
        Ask::Tree => {
            let tree = solver.connect(grid, &TreeQuery::new([start, goal]).outside(true).break_cost(0.0))?;
            (tree.cost(), tree.search())
        }
        Ask::Route | Ask::PreparedRoute | Ask::Cost | Ask::Tour => {
            let query = Query::new(start, goal).visit(stops.iter().copied()).cost_only(job.ask == Ask::Cost);
            let route = solver.route(grid, &job.rules, &query)?;
            (route.cost(), route.search())
        }
    })
}
