//! The general search for trees: Dreyfus and Wagner's dynamic programme over subsets of the terminals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{FoundTree, TreeJob, TreeSearch};
use crate::cell::Direction;
use crate::work::{Halt, Workspace};

pub(crate) const TREE: TreeSearch = TreeSearch { name: "steiner", applies: |_| true, run };

#[derive(Clone, Copy)]
enum Origin {
    Terminal,
    Neighbour(usize),
    Split(usize),
}

fn run(job: &TreeJob, work: &mut Workspace) -> Result<Option<FoundTree>, Halt> {
    let (layers, outside) = (job.layers, job.layers.cells());
    let nodes = outside + 1;
    let mut terminals: Vec<_> = job.terminals.iter().map(|&cell| layers.index(cell)).collect();
    terminals.extend(job.outside.then_some(outside));
    terminals.sort_unstable();
    terminals.dedup();
    let mut prices: Vec<_> = (0..outside).map(|at| job.price(layers.cell_at(at))).chain([None]).collect();
    terminals.iter().for_each(|&at| prices[at] = Some(0.0));
    let sets = 1usize.checked_shl(terminals.len() as u32 - 1).unwrap_or(usize::MAX);
    // The least cost of joining a set to a node, without the node's own price.
    let mut table = Vec::new();
    work.meter.fill(&mut table, sets.saturating_mul(nodes), (f64::INFINITY, Origin::Terminal))?;
    for set in 1..sets {
        let (done, row) = table.split_at_mut(set * nodes);
        if set.is_power_of_two() {
            row[terminals[set.ilog2() as usize]].0 = 0.0;
        }
        for part in (1..set).filter(|part| part & set == *part && *part < set ^ part) {
            work.meter.spend(nodes)?;
            for at in 0..nodes {
                let cost = done[part * nodes + at].0 + done[(set ^ part) * nodes + at].0;
                if cost < row[at].0 {
                    row[at] = (cost, Origin::Split(part));
                }
            }
        }
        let reached = (0..nodes).filter(|&at| row[at].0.is_finite());
        let mut heap: BinaryHeap<_> = reached.map(|at| Reverse((row[at].0.to_bits(), at))).collect();
        while let Some(Reverse((bits, at))) = heap.pop() {
            work.meter.spend(1)?;
            let Some(price) = prices[at].filter(|_| bits == row[at].0.to_bits()) else { continue };
            let cost = (row[at].0 + price).min(f64::MAX);
            let sides = Direction::ALL[..4].iter().map(|&side| layers.cell_at(at).step(side));
            let around: Vec<_> = if at == outside { layers.edge().collect() } else { sides.collect() };
            for cell in around {
                let next = if layers.contains(cell) { layers.index(cell) } else { outside };
                if cost < row[next].0 {
                    row[next] = (cost, Origin::Neighbour(at));
                    heap.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
    }
    let root = terminals[terminals.len() - 1];
    let cost = if sets == 1 { 0.0 } else { table[(sets - 1) * nodes + root].0 };
    let (mut cells, mut open) = (Vec::new(), vec![(sets - 1, root)]);
    while let Some((set, at)) = open.pop() {
        cells.extend((at != outside).then(|| layers.cell_at(at)));
        match table[set * nodes + at].1 {
            Origin::Terminal => {}
            Origin::Neighbour(next) => open.push((set, next)),
            Origin::Split(part) => open.extend([(part, at), (set ^ part, at)]),
        }
    }
    Ok(cost.is_finite().then_some(FoundTree { cost, lower_bound: cost, cells }))
}
