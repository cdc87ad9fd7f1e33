//! The general search for trees.
//!
//! Up to three terminals take one search each, and are exact on any map. More get a first tree (`spanning`),
//! which `refine` makes cheaper (`improve`), bounds from below (`dual_ascent`), and proves or replaces
//! (`dreyfus_wagner`). Each of those stages has a limit of work, and leaves a sound tree and a true bound.
//!
//! Nodes have prices, and in a tree by length so have the `edges` between them.
//!
//! Small whole prices are added in `u32`, when the whole area costs at most 2^29. Others are added in `f64`,
//! which is exact for whole costs below 2^53, and shrunk first if a sum could overflow.

mod branches;
mod context;
mod dijkstra;
mod dreyfus_wagner;
mod dual_ascent;
mod edges;
mod graph;
mod improve;
mod junction;

mod refine;
mod skeleton;
mod spanning;
mod tables;
mod weight;

use context::Context;
use dijkstra::Dijkstra;
use graph::Graph;
use junction::Junction;

use skeleton::Skeleton;
use tables::Tables;
use weight::{Labelled, Weight};

use super::bucket_queue::{ExactQueue, RING};
use super::{FoundTree, TreeJob, TreeSearch};
use crate::board::{Cuboid, Features};
use crate::error::Error;
use crate::fallible::collected;
use crate::work::{Halt, Workspace};

pub(crate) const TREE: TreeSearch =
    TreeSearch { name: "general", supports: Features::ALL, suits: |_| true, run };

/// What a search of one area comes to.
enum Outcome {
    Tree(FoundTree),
    NoTree,
    /// A cheapest tree may reach this far beyond the terminals.
    Needs {
        margin: usize,
    },
}

/// Searches an area round the terminals, and widens it until no cheaper tree can leave it.
fn run(job: &TreeJob, work: &mut Workspace) -> Result<Option<FoundTree>, Halt> {
    let shape = job.layers.shape();
    let (whole, costliest) = (Cuboid::whole(shape), costliest_price(job));
    let tight = Cuboid::around(shape, job.terminals.iter().copied());
    let claimed = work.meter.claimed();
    let mut margin = 16 + (tight.axes().map(|axis| axis.len()).iter().sum::<usize>() - 1) / 2;
    loop {
        work.meter.release_to(claimed);
        let mut area = tight.grown(margin as f64, [1.0; 3], shape);
        if job.outside || cheapest_price(job) == 0.0 || area.cells() > whole.cells() / 4 {
            area = whole.clone();
        }
        let partial = (area != whole).then_some(margin);
        let is_small = costliest < RING as f64 && costliest * area.cells() as f64 <= u32::LARGEST.into();
        let search = if cfg!(feature = "all-searches") && job.is_exact() && is_small {
            search::<u32>
        } else {
            search::<f64>
        };
        margin = match search(job, area, partial, work)? {
            Outcome::Tree(tree) => return Ok(Some(tree)),
            Outcome::NoTree if partial.is_none() => return Ok(None),
            Outcome::NoTree => margin.saturating_mul(4),
            Outcome::Needs { margin: needed } => needed.min(margin.saturating_mul(16)),
        };
    }
}

/// No cell that may be chosen costs less, with a move to it.
fn cheapest_price(job: &TreeJob) -> f64 {
    if let Some(rules) = job.by_length {
        let sides = &rules.voxel_sides()[usize::from(!job.layers.is_volume())..];
        return job.statistics.costs(job.wall_price.is_some()).min
            * sides.iter().copied().fold(f64::INFINITY, f64::min);
    }
    job.statistics
        .floor
        .min
        .min(job.wall_price.map_or(f64::INFINITY, |price| job.statistics.walls.min + price))
}

/// No cell that may be chosen costs more, with a move to it.
fn costliest_price(job: &TreeJob) -> f64 {
    let (map, length) =
        (&job.statistics, job.by_length.map_or(1.0, |rules| rules.longest_move(job.layers.is_volume())));
    let hardest = if map.hard_walls { u32::MAX.into() } else { 1.0 };
    (map.floor.max * length).max(job.wall_price.map_or(0.0, |price| map.walls.max * length + price * hardest))
}

/// Searches an area that has `margin` cells round the terminals, or is the whole map.
fn search<W: Weight>(
    job: &TreeJob,
    area: Cuboid,
    margin: Option<usize>,
    work: &mut Workspace,
) -> Result<Outcome, Halt> {
    let (queue, tables) = work.scratch.get::<(ExactQueue<Labelled<W>>, Tables<W>)>();
    let cx = &mut Context { queue, meter: &mut work.meter, simd: work.simd, allowance: u64::MAX };
    let mut graph = Graph::new(job, area, costliest_price(job), cx)?;
    let Some((nodes, mut bound)) = cx.briefly(|cx| first_tree(&graph, cx))? else {
        return Ok(Outcome::NoTree);
    };
    let mut tree = Skeleton::new(&graph, cx)?;
    // Spanning lists each node with its parent, beside the old tree and the new.
    cx.meter.claim::<[u32; 4]>(nodes.len() + graph.free.len())?;
    tree.span(&graph, &nodes)?;
    // A tree that leaves the area goes out and comes back, and pays for each cell on the way.
    let needed = (tree.cost.to_f64() / graph.scale / cheapest_price(job) / 2.0).ceil() as usize;
    if margin.is_some_and(|margin| margin < needed) {
        return Ok(Outcome::Needs { margin: needed });
    }
    if let Some(first) = bound {
        bound = refine::refine(&mut graph, &mut tree, first, tables, cx)?;
    }
    Ok(Outcome::Tree(complete(job, &graph, tree, bound)?))
}

/// Nodes that join the terminals, with a lower bound unless they are a cheapest tree.
type FirstTree<W> = (Vec<u32>, Option<W>);

fn first_tree<W: Weight>(graph: &Graph<W>, cx: &mut Context<W>) -> Result<Option<FirstTree<W>>, Halt> {
    Ok(match graph.terminals[..] {
        [only] => Some((vec![only], None)),
        [start, goal] => {
            let mut dijkstra = Dijkstra::new(graph, cx)?;
            dijkstra.start(&[start], cx)?;
            dijkstra.run(graph, cx, W::LARGEST, |node, label, limit| {
                if node == goal {
                    *limit = label;
                }
            })?;
            let path = (dijkstra.label(goal) < W::INFINITE).then(|| collected(dijkstra.path(graph, goal)));
            path.transpose()?.map(|nodes| (nodes, None))
        }
        [a, b, c] => match Junction::new(graph, cx)?.join(graph, [a, b, c], W::LARGEST, cx)? {
            Some(paths) => Some((collected(paths.into_iter().flatten())?, None)),
            None => None,
        },
        _ => spanning::first_tree(graph, cx)?.map(|(nodes, bound)| (nodes, Some(bound))),
    })
}

/// Adds the free cells that tie each terminal to its group, and prices the tree as the map does.
fn complete<W: Weight>(
    job: &TreeJob,
    graph: &Graph<W>,
    mut tree: Skeleton<W>,
    bound: Option<W>,
) -> Result<FoundTree, Error> {
    let lower_bound = |cost: f64| bound.map_or(cost, |bound| (bound.to_f64() / graph.scale).min(cost));
    if let Some(edges) = &graph.edges {
        let branches = branches::branches(graph, edges, &tree)?;
        let cost = branches.iter().fold(0.0, |sum, branch| sum + branch.cost);
        let cells =
            collected(branches.iter().flat_map(|branch| &branch.cells).chain(job.terminals).copied())?;
        return Ok(FoundTree { cost, lower_bound: lower_bound(cost), cells, branches: Some(branches) });
    }
    let mut terminals = collected(job.terminals.iter().map(|&cell| graph.node(cell)))?;
    terminals.sort_unstable();
    let roots = if job.outside { graph.ring()? } else { vec![terminals[0]] };
    tree.span_from(graph, &collected(tree.nodes.iter().chain(&graph.free).copied())?, &roots, &terminals)?;
    let mut cells = collected(tree.nodes.iter().filter_map(|&node| graph.cell(node)))?;
    cells.sort_unstable();
    let paid = cells.iter().filter(|&&cell| terminals.binary_search(&graph.node(cell)).is_err());
    let cost = paid.filter_map(|&cell| job.price(cell)).fold(0.0, |sum, price| sum + price);
    Ok(FoundTree { cost, lower_bound: lower_bound(cost), cells, branches: None })
}
