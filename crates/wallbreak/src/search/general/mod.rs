//! The general search, for any mix of rules: A* (Hart, Nilsson and Raphael 1968) over cells and states, with a
//! label for each way that no other dominates (Martins 1984). For a field it is Dijkstra's algorithm.
//!
//! It knows the rules only through the [topology](crate::board::Topology) and the [state](crate::state). It is
//! exact because [`labels`] drops only what is dominated, and the [heuristic](lagrangian) never overestimates.
//! Costs are `f64`; a sum that overflows stays at the largest one, which the planner refuses.

mod clusters;
mod expand;
mod label;
mod labels;
mod lagrangian;
mod pareto;
mod reach;
mod route;
mod settled;
mod shallow;
mod states;
mod touring;
mod waiting;

use std::collections::BTreeMap;

use label::{Keep, Label, NO_WAY};
use labels::Labels;
use lagrangian::Lagrangian;
use reach::Reach;
pub(crate) use route::in_slices;

use super::access::Access;
use super::{FieldJob, FieldSearch, FoundField, RouteSearch};
use crate::board::Feature::*;
use crate::board::Features;
use crate::field::{DistanceMap, Forest};
use crate::way::Way;
use crate::work::{Halt, Workspace};

pub(crate) const ROUTE: RouteSearch =
    RouteSearch { name: "general", supports: Features::ALL, suits: |_| true, run: route::at_once };
pub(crate) const FIELD: FieldSearch =
    FieldSearch { name: "general", supports: Features::ALL, suits: |_| true, run: field };

/// A field toward goals follows each route from its end, so a rule with memory must judge it the same that way.
pub(crate) const REVERSIBLE: Features =
    Features::WEIGHTED.and(Features::FILTERS).and(Features::COUNTED).and(Features::TERRAIN).with(&[
        Hexagons,
        Volume,
        Links,
        HugeCosts,
        Riding,
        BreakWhen,
        Gates,
        TurnCost,
        MaxStraight,
        MinStraight,
        MaxTurn,
    ]);

fn field(job: &FieldJob, work: &mut Workspace, distances: &mut DistanceMap) -> Result<FoundField, Halt> {
    let (board, layers) = (job.board, job.board.layers());
    let costs = distances.reset_whole::<f64>(layers, &mut work.meter)?;
    let (mut steps, mut jumps, mut sources, mut fewest) =
        (Vec::new(), BTreeMap::new(), Vec::new(), Vec::new());
    work.meter.fill(&mut steps, layers.cells(), None)?;
    work.meter.fill(&mut sources, layers.cells(), 0)?;
    // Cheap labels come first, so only a search for the fewest breaks ever changes its mind about a cell.
    if board.features.has(FewestBreaks) {
        work.meter.fill(&mut fewest, layers.cells(), u64::MAX)?;
    }
    let mut labels = Labels::<false>::new(board, work, Lagrangian::default(), job.toward)?;
    let (start, period) = (labels.states.automaton.start, labels.states.automaton.period);
    // A route may arrive at any tick.
    let phases = if job.toward { 0..period } else { start.phase..start.phase + 1 };
    // Refuses at once what could only fill the memory.
    let roots =
        usize::try_from(phases.end - phases.start).unwrap_or(usize::MAX).saturating_mul(job.sources.len());
    labels.work.meter.claim::<Label>(roots)?;
    labels.work.meter.release::<Label>(roots);
    for ((source, cost), phase) in job.seeds().flat_map(|source| phases.clone().map(move |at| (source, at))) {
        labels.work.meter.spend(1)?;
        labels.start(
            (source, cost),
            labels.states.automaton.start_on(source).at_phase(phase),
            layers.index(source) as u32,
        )?;
    }
    // Backward, every tick of every cell has to be visited anyway.
    let mut reach = Reach::new(board, job.sources, None, if job.toward { 1 } else { period });
    // Once it is known which cells can be reached, those that still lack a cost.
    let mut missing = usize::MAX;
    if board.features.has(Keys) {
        missing = Access::new(board, job.sources, None, &mut labels.work.meter)?.cells.count() as usize;
    }
    while let Some((label, leader)) = labels.next()? {
        let at = layers.index(label.place.cell());
        let is_new = costs[at].is_infinite();
        let is_better = is_new || fewest.get(at).is_some_and(|&breaks| label.breaks < breaks);
        if is_better && (!job.toward || labels.phase(&label) == start.phase) && labels.may_end(&label) {
            (costs[at], sources[at]) = (label.cost, label.origin);
            steps[at] =
                Way::ALL.get(label.way as usize).map(|&way| if job.toward { way } else { way.opposite() });
            match label.way.checked_sub(NO_WAY + 1) {
                Some(other_end) => jumps.insert(at as u32, other_end),
                None => jumps.remove(&(at as u32)),
            };
            missing -= usize::from(is_new);
            if let Some(breaks) = fewest.get_mut(at) {
                *breaks = label.breaks;
            }
        }
        if job.toward { labels.expand_backward(&label, &leader) } else { labels.expand(&label, &leader) }?;
        if let Some(needed) = reach.after_label(!leader.is(&label), &mut labels.work.meter)? {
            let lacks = |&(&needed, cost): &(&u64, &f64)| needed < u64::MAX && cost.is_infinite();
            missing = needed.iter().zip(&*costs).filter(lacks).count();
        }
        // Within a cost limit, a costlier label may yet bring a cell fewer breaks.
        if missing == 0 && (fewest.is_empty() || labels.keep != Keep::ParetoSet) {
            break;
        }
    }
    Ok(FoundField { forest: Some(Forest::new(steps, jumps, sources)), goal: None })
}
