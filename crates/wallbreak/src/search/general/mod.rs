//! The general search: A* or Dijkstra over cell, tick and heading, for any mix of rules.

mod estimate;
mod labels;
mod paged;

use std::iter::repeat_n;

pub(crate) use estimate::Estimate;
use labels::{Keep, Label, Labels, ROOT};

use super::{FieldJob, FieldSearch, Found, RouteJob, RouteSearch};
use crate::cell::Cell;
use crate::error::Error;
use crate::field::{Links, Values};
use crate::route::Tradeoff;
use crate::work::{Halt, Workspace, reserve};

const NAME: &str = "general";

pub(crate) const ROUTE: RouteSearch = RouteSearch { name: NAME, applies: |_| true, run: route };
pub(crate) const FIELD: FieldSearch = FieldSearch { name: NAME, applies: |_| true, run: field };

fn route(job: &RouteJob, work: &mut Workspace) -> Result<Option<Found>, Halt> {
    let (board, rules) = (job.board, job.board.rules);
    let wants_all = Keep::for_board(board) == Keep::Unbeaten && (rules.tradeoff || rules.fewest_breaks);
    let mut labels = Labels::new(board, work, Estimate::new(board, job.goals), false)?;
    for &start in job.starts {
        labels.offer(Label::root(start, job.tick % labels.period, job.heading))?;
    }
    // Routes to a goal, with costs rising and breaks falling.
    let mut ends: Vec<(u32, Label)> = Vec::new();
    while let Some((id, label)) = labels.next()? {
        if !job.goals.contains(label.cell()) {
            labels.expand(id, &label)?;
            continue;
        }
        ends.pop_if(|(_, last)| label.cost <= last.cost + board.slack(last.cost));
        ends.push((id, label));
        if !wants_all || label.breaks == 0 {
            break;
        }
        labels.budget = label.breaks - 1;
    }
    let Some(&(id, best)) = (if rules.fewest_breaks { ends.last() } else { ends.first() }) else {
        return Ok(None);
    };
    let path = if job.wants_path { path_to(&labels, id)? } else { Vec::new() };
    let tradeoff =
        ends.iter().rev().map(|(_, end)| Tradeoff { breaks: end.breaks, cost: end.cost }).collect();
    Ok(Some(Found { cost: best.cost, path, tradeoff }))
}

fn path_to(labels: &Labels, id: u32) -> Result<Vec<Cell>, Error> {
    let mut label = labels.get(id);
    let mut path = vec![label.cell()];
    while label.parent != ROOT {
        let parent = labels.get(label.parent);
        // One tick is the move; any others were spent waiting before it, and those are fewer than a period.
        let waits = labels.ticks_between((parent.phase + 1) % labels.period, label.phase) as usize;
        reserve(&mut path, waits + 1)?;
        path.extend(repeat_n(parent.cell(), waits + 1));
        label = parent;
    }
    path.reverse();
    Ok(path)
}

fn field(job: &FieldJob, work: &mut Workspace, values: &mut Values) -> Result<Option<Links>, Halt> {
    let (board, layers) = (job.board, job.board.layers());
    let costs = values.reset_floats(layers.cells(), &mut work.meter)?;
    let mut links = Links::new(layers.cells(), &mut work.meter)?;
    // Cheap labels come first, so only a search for the fewest breaks ever changes its mind about a cell.
    let mut fewest = Vec::new();
    if board.rules.fewest_breaks {
        work.meter.fill(&mut fewest, layers.cells(), u64::MAX)?;
    }
    let mut labels = Labels::new(board, work, Estimate::default(), job.toward)?;
    let first_phase = job.tick % labels.period;
    // The source of each label so far.
    let mut sources = Vec::new();
    for &source in job.sources {
        // A route may arrive at any tick.
        let phases = if job.toward { 0..labels.period } else { first_phase..first_phase + 1 };
        for phase in phases {
            labels.offer(Label::root(source, phase, job.heading))?;
        }
    }
    while let Some((id, label)) = labels.next()? {
        let (at, id_at) = (layers.index(label.cell()), id as usize);
        if let Some(more) = (id_at + 1).checked_sub(sources.len()) {
            reserve(&mut sources, more)?;
            sources.resize(id_at + 1, 0);
        }
        sources[id_at] = if label.parent == ROOT { at as u32 } else { sources[label.parent as usize] };
        let is_better =
            costs[at].is_infinite() || fewest.get(at).is_some_and(|&breaks| label.breaks < breaks);
        if is_better && (!job.toward || label.phase == first_phase) {
            costs[at] = label.cost;
            if let Some(breaks) = fewest.get_mut(at) {
                *breaks = label.breaks;
            }
            let heading = label.heading.filter(|_| label.parent != ROOT);
            links.set(
                at,
                sources[id_at],
                if job.toward { heading } else { heading.map(|way| way.opposite()) },
            );
        }
        if job.toward { labels.expand_backward(id, &label) } else { labels.expand(id, &label) }?;
    }
    Ok(Some(links))
}
