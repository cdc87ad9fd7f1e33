//! Routes under a budget, gates, turn costs and `tradeoff`, beside a textbook search over all states.
//!
//! Cells cost 1 to 9 at random. Both sides give full paths and keep their memory between questions, and every
//! cost is compared.

mod level;
mod textbook;

use level::{Level, Task};
use textbook::Textbook;
use wallbreak::{Query, Solver};
use wallbreak_bench::{Map, Options, Result, Row, best_of, geometric_mean};

const JOBS: [(&str, Task); 4] = [
    ("route, budget and costs", Task::Budget(5)),
    ("route, gates", Task::Gates),
    ("route, turn costs", Task::Turns(3)),
    ("route, tradeoff", Task::Tradeoff(5)),
];

fn main() -> Result<()> {
    let options = Options::from_args()?;
    let maps = options.maps()?;
    for (job, task) in JOBS.into_iter().filter(|(job, _)| options.wants(job)) {
        let mut ratios = Vec::new();
        for map in &maps {
            let row = measure(job, task, map, if options.quick { 2 } else { 8 })?;
            row.print();
            ratios.push(row.ratio());
        }
        eprintln!("{job}: {:.1}× in geometric mean\n", geometric_mean(ratios));
    }
    Ok(())
}

fn measure(job: &str, task: Task, map: &Map, count: usize) -> Result<Row> {
    let (level, rules, pairs) = (Level::new(map, task == Task::Gates)?, task.rules(), map.sample(count));
    let (mut peer, mut solver) = (Textbook::default(), Solver::new());
    let mut theirs = |&(start, goal): &_| peer.solve(&level, task, start, goal);
    let mut ours = |&(start, goal): &_| solver.route(&level.grid, &rules, &Query::new(start, goal));
    // One question warms each side's memory.
    theirs(&pairs[0]);
    ours(&pairs[0])?;
    let (peer_seconds, expected) = best_of(1, || pairs.iter().map(&mut theirs).collect::<Vec<_>>());
    let (our_seconds, routes) = best_of(1, || pairs.iter().map(&mut ours).collect::<Result<Vec<_>, _>>());

    for ((route, (expected, _)), (start, goal)) in routes?.iter().zip(expected).zip(&pairs) {
        let costs: Vec<_> = match task {
            Task::Tradeoff(_) => route.tradeoff().iter().rev().map(|entry| entry.cost).collect(),
            _ => Some(route.cost()).filter(|cost| cost.is_finite()).into_iter().collect(),
        };
        if !costs.iter().copied().eq(expected.iter().map(|&cost| f64::from(cost))) {
            return Err(
                format!("{job} on {}, {start} to {goal}: {costs:?}, not {expected:?}", map.name).into()
            );
        }
    }
    let each = |seconds| seconds / pairs.len() as f64;
    Ok(Row::new(job, &map.name, "textbook Dijkstra", each(peer_seconds), each(our_seconds)))
}
