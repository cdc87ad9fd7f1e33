//! Routes with full paths on floor of one cost, beside the `pathfinding` crate's A*. Also what preparing takes,
//! what a second core gives, and whether a short route minds the size of the map.

mod peer;
mod scaling;

use std::f64::consts::SQRT_2;

use peer::Peer;
use wallbreak::{Cell, Diagonal, Grid, InstructionSet, Query, Rules, Solver, StepCost};
use wallbreak_bench::{Map, Options, Result, Row, best_of, geometric_mean};

const PEER: &str = "pathfinding A*";
/// Preparing is held against this many of the peer's queries.
const QUERIES_TO_PREPARE: usize = 25;

/// A name, a corner rule, the length of a diagonal move, and what a move pays.
const MOVES: [(&str, Diagonal, f64, StepCost); 6] = [
    ("octile", Diagonal::Strict, SQRT_2, StepCost::Entered),
    ("4 neighbours", Diagonal::Never, SQRT_2, StepCost::Entered),
    ("cut corners", Diagonal::Cut, SQRT_2, StepCost::Entered),
    ("squeeze", Diagonal::Squeeze, SQRT_2, StepCost::Entered),
    ("diagonal cost 1", Diagonal::Squeeze, 1.0, StepCost::Entered),
    ("mean step cost", Diagonal::Strict, SQRT_2, StepCost::Mean),
];

fn main() -> Result<()> {
    let options = Options::from_args()?;
    let maps = options.maps()?;
    for (name, diagonal, slant, step_cost) in MOVES {
        let job = format!("route, {name}");
        if !options.wants(&job) {
            continue;
        }
        let is_main = name == MOVES[0].0;
        let (queries, runs) = if options.quick {
            (10, 1)
        } else if is_main {
            (200, 3)
        } else {
            (50, 3)
        };
        let rules = Rules::new().diagonal(diagonal).diagonal_cost(slant).step_cost(step_cost);
        let mut rows = Vec::new();
        for map in &maps {
            let race = Race::new(map, &Peer::new(map, diagonal, slant), map.sample(queries), runs);
            rows.push(race.row(&job, race.ours(&rules, InstructionSet::best(), || map.grid())?));
            if is_main {
                let mut fresh: Vec<_> = (0..runs).map(|_| map.grid()).collect();
                let (seconds, grid) = best_of(runs, || {
                    let grid = fresh.pop().expect("there is a grid for each run");
                    grid.prepare(&rules).map(|()| grid)
                });
                let grid = grid?;
                // Only the prepared search has a copy for each instruction set.
                for set in InstructionSet::available() {
                    let seconds = race.ours(&rules, set, || grid.clone())?;
                    rows.push(race.row(&format!("{job}, prepared"), seconds).on(set));
                }
                let (peer, allowed) = (
                    format!("{QUERIES_TO_PREPARE} routes of {PEER}"),
                    race.peer_seconds * QUERIES_TO_PREPARE as f64,
                );
                rows.push(Row::new("preparing, octile", &map.name, &peer, allowed, seconds));
            }
        }
        let group = |row: &Row| (row.job.clone(), row.instruction_set.clone());
        rows.sort_by_key(group);
        for rows in rows.chunk_by(|one, other| group(one) == group(other)) {
            rows.iter().for_each(Row::print);
            eprintln!(
                "{}: {:.1}× in geometric mean\n",
                rows[0].job,
                geometric_mean(rows.iter().map(Row::ratio))
            );
        }
    }
    scaling::cores(&options, &maps)?;
    scaling::map_size(&options)
}

/// Some queries on one map, and the peer's answers.
struct Race<'a> {
    map: &'a Map,
    queries: Vec<(Cell, Cell)>,
    runs: usize,
    costs: Vec<f64>,
    peer_seconds: f64,
}

impl<'a> Race<'a> {
    fn new(map: &'a Map, peer: &Peer, queries: Vec<(Cell, Cell)>, runs: usize) -> Self {
        let all = || queries.iter().map(|&(start, goal)| peer.route(start, goal)).collect();
        // A run that takes seconds evens out its own noise.
        let (mut seconds, costs) = best_of(1, all);
        if seconds < 1.0 {
            seconds = seconds.min(best_of(runs - 1, all).0);
        }
        Self { map, runs, costs, peer_seconds: seconds / queries.len() as f64, queries }
    }

    /// Our time for a query, with a new solver and what `grid` gives for each run, so that whatever the first
    /// query sets up is paid for.
    fn ours(&self, rules: &Rules, set: InstructionSet, grid: impl Fn() -> Grid) -> Result<f64> {
        let mut grids: Vec<_> = (0..self.runs).map(|_| grid()).collect();
        let (seconds, costs) = best_of(self.runs, || {
            let (grid, mut solver) =
                (grids.pop().expect("there is a grid for each run"), Solver::new().instruction_set(set));
            let cost = |&(start, goal)| Ok(solver.route(&grid, rules, &Query::new(start, goal))?.cost());
            self.queries.iter().map(cost).collect::<Result<Vec<_>>>()
        });
        for ((ours, &theirs), (start, goal)) in costs?.into_iter().zip(&self.costs).zip(&self.queries) {
            if ours != theirs && (ours / theirs - 1.0).abs() > 1e-5 {
                return Err(format!(
                    "{}: {start} to {goal} costs {ours}, but {theirs} by the peer",
                    self.map.name
                )
                .into());
            }
        }
        Ok(seconds / self.queries.len() as f64)
    }

    fn row(&self, job: &str, our_seconds: f64) -> Row {
        Row::new(job, &self.map.name, PEER, self.peer_seconds, our_seconds)
    }
}
