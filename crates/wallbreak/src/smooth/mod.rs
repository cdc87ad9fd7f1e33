//! Straightens a path into a line of few waypoints (Botea, Müller and Schaeffer 2004), over any costs.
//!
//! The steps that must stay cut the path into stretches. In each, a waypoint reaches as far ahead as a segment is
//! allowed and no dearer than the moves that it replaces. Then waypoints slide along the path to where they cost least.
//! Last, each is dropped if the whole line stays no dearer than the whole path.

mod segment;

use segment::{Price, Segments};

use crate::board::Board;
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, push, reserve};
use crate::query::TOLERANCE;
use crate::state::{Action, Walker};
use crate::terrain::Terrain;
use crate::work::{Halt, Meter};

/// A waypoint whose neighbours are fewer moves apart has nowhere better to go.
const SHORTEST_SLIDE: usize = 16;

#[derive(Clone, Copy)]
struct Waypoint {
    /// Its place in the path.
    at: usize,
    /// That of the segment which ends on it.
    price: Price,
    is_fixed: bool,
    /// The price of the segment that would replace it, once that has been tried.
    shortcut: Option<Option<Price>>,
}

struct Line<'a> {
    path: &'a [Cell],
    segments: Segments<'a>,
    waypoints: Vec<Waypoint>,
    /// What the line saves over the path.
    saved: Price,
    meter: &'a mut Meter,
}

/// The waypoints of a legal path, and the length of the line through them.
pub(crate) fn line(board: &Board, path: &[Cell], meter: &mut Meter) -> Result<(Vec<Cell>, f64), Halt> {
    let (segments, links) = (Segments::new(board), links(board, path)?);
    let mut stops = collected(board.departure.stops())?;
    stops.sort_unstable();
    let is_plain = board.layers().specials.is_none() && board.budget == 0 && stops.is_empty();
    let is_key = |part: &Terrain| matches!(part, Terrain::Key(_));
    let keeps_steps = |cell: Cell| {
        !is_plain
            && (!segments.is_open(cell)
                || board.layers().special(cell).iter().any(is_key)
                || stops.binary_search(&cell).is_ok())
    };
    let stays = |&to: &usize| {
        path[to - 1] == path[to]
            || keeps_steps(path[to - 1])
            || keeps_steps(path[to])
            || links.binary_search(&to).is_ok()
    };
    let ends = collected((1..path.len()).filter(stays).chain((!path.is_empty()).then_some(path.len())))?;

    let mut line = Line { path, segments, waypoints: Vec::new(), saved: [0.0; 2], meter };
    let mut first = 0;
    for end in ends {
        line.add_stretch(first, end - 1)?;
        first = end;
    }
    line.slide()?;
    // What is saved is spent only once nothing more is to be had for free.
    for may_spend in [false, true] {
        while line.drop_waypoints(may_spend)? {}
    }
    let moved = line.waypoints.windows(2).filter(|pair| links.binary_search(&pair[1].at).is_err());
    let length = moved.fold(0.0, |sum, pair| sum + line.segments.length(path[pair[0].at], path[pair[1].at]));
    // A loop that has been straightened to nothing must not look like a wait.
    let is_step = |pair: &&[Waypoint]| pair[1].at == pair[0].at + 1 || path[pair[0].at] != path[pair[1].at];
    let later = line.waypoints.windows(2).filter(is_step).map(|pair| &path[pair[1].at]);
    Ok((collected(path.first().into_iter().chain(later).copied())?, length))
}

/// The length of a legal path itself.
pub(crate) fn length(board: &Board, path: &[Cell]) -> Result<f64, Error> {
    let (links, spacing) = (links(board, path)?, board.spacing());
    let moved = (1..path.len()).filter(|&to| path[to - 1] != path[to] && links.binary_search(&to).is_err());
    Ok(moved.fold(0.0, |sum, to| {
        sum + if spacing.hex.is_some() { 1.0 } else { spacing.squared(path[to - 1], path[to]).sqrt() }
    }))
}

/// The places in a path that it comes to by a link.
fn links(board: &Board, path: &[Cell]) -> Result<Vec<usize>, Error> {
    if board.links.is_none() || path.is_empty() {
        return Ok(Vec::new());
    }
    let steps = Walker::new(board)?.follow(path, &[])?.unwrap_or_default();
    collected((1..).zip(steps).filter(|(_, step)| step.action == Action::Link).map(|(at, _)| at))
}

fn plus(one: Price, other: Price) -> Price {
    [one[0] + other[0], one[1] + other[1]]
}

fn minus(one: Price, other: Price) -> Price {
    [one[0] - other[0], one[1] - other[1]]
}

fn is_no_dearer(one: Price, other: Price) -> bool {
    (0..2).all(|part| one[part] <= other[part] * (1.0 + TOLERANCE))
}

impl Line<'_> {
    fn price(&mut self, from: usize, to: usize) -> Result<Option<Price>, Halt> {
        let price = self.segments.price(self.path[from], self.path[to]);
        self.meter.spend(std::mem::take(&mut self.segments.work)).map(|()| price)
    }

    /// Adds waypoints from one place in the path to another, between which no step has to stay.
    fn add_stretch(&mut self, first: usize, last: usize) -> Result<(), Halt> {
        let (path, mut sums) = (self.path, Vec::new());
        reserve(&mut sums, last - first + 1)?;
        sums.push([0.0; 2]);
        for pair in path[first..=last].windows(2) {
            sums.push(plus(sums[sums.len() - 1], self.segments.of_move(pair[0], pair[1])));
        }
        let replaced = |from: usize, to: usize| minus(sums[to - first], sums[from - first]);
        let step = |to: usize| {
            (path[to].row.wrapping_sub(path[to - 1].row), path[to].col.wrapping_sub(path[to - 1].col))
        };
        push(&mut self.waypoints, Waypoint { at: first, price: [0.0; 2], is_fixed: true, shortcut: None })?;
        let mut from = first;
        while from < last {
            // A straight run is its own segment. Beyond it, the reach doubles until a segment fails, and then halves.
            let mut to = (from + 1..last).find(|&to| step(to + 1) != step(to)).unwrap_or(last);
            let (mut price, mut reach, mut failed) = (replaced(from, to), 1, last + 1);
            let mut next = if from == first { last } else { to + 1 };
            while to + 1 < failed {
                match self.price(from, next)?.filter(|&own| is_no_dearer(own, replaced(from, next))) {
                    Some(own) => (to, price, reach) = (next, own, 2 * reach),
                    None => failed = next,
                }
                next = (to + reach).min(if failed > last { last } else { to.midpoint(failed) });
            }
            self.saved = plus(self.saved, minus(replaced(from, to), price));
            push(&mut self.waypoints, Waypoint { at: to, price, is_fixed: to == last, shortcut: None })?;
            from = to;
        }
        Ok(())
    }

    /// Moves each waypoint along the path, by ever shorter steps, while that makes its two segments cheaper.
    fn slide(&mut self) -> Result<(), Halt> {
        for place in 1..self.waypoints.len().saturating_sub(1) {
            let [from, to] = [place - 1, place + 1].map(|place| self.waypoints[place].at);
            let is_free = !self.waypoints[place].is_fixed && to - from >= SHORTEST_SLIDE;
            let mut reach = if is_free { (to - from) / 4 } else { 0 };
            // A waypoint that was put as far ahead as it would go can only gain by going back.
            while reach > 0 {
                let [own, next] = [place, place + 1].map(|place| self.waypoints[place]);
                if let Some(at) = own.at.checked_sub(reach).filter(|&at| at > from)
                    && let Some(onward) = self.price(at, to)?
                    && let Some(price) = self.price(from, at)?
                    && let gain = minus(plus(own.price, next.price), plus(price, onward))
                    && gain[0] >= 0.0
                    && gain[1] > 0.0
                {
                    (self.waypoints[place].at, self.waypoints[place].price) = (at, price);
                    (self.waypoints[place + 1].price, self.saved) = (onward, plus(self.saved, gain));
                } else {
                    reach /= 2;
                }
            }
        }
        Ok(())
    }

    /// Drops waypoints of which no two are neighbours, so that a long segment is not walked anew for each. Says whether
    /// there were any.
    fn drop_waypoints(&mut self, may_spend: bool) -> Result<bool, Halt> {
        let (count, mut kept, mut has_dropped) = (self.waypoints.len(), 0, false);
        for place in 0..count {
            let mut own = self.waypoints[place];
            if !std::mem::take(&mut has_dropped) && !own.is_fixed {
                let (before, next) = (self.waypoints[kept - 1], self.waypoints[place + 1]);
                let shortcut = own.shortcut.map_or_else(|| self.price(before.at, next.at), Ok)?;
                let replaced = plus(own.price, next.price);
                let allowed =
                    if may_spend { plus(replaced, self.saved.map(|saved| saved.max(0.0))) } else { replaced };
                if let Some(price) = shortcut.filter(|&price| is_no_dearer(price, allowed)) {
                    self.saved = plus(self.saved, minus(replaced, price));
                    self.waypoints[kept - 1].shortcut = None;
                    self.waypoints[place + 1] = Waypoint { price, shortcut: None, ..next };
                    has_dropped = true;
                    continue;
                }
                own.shortcut = Some(shortcut);
            }
            (self.waypoints[kept], kept) = (own, kept + 1);
        }
        self.waypoints.truncate(kept);
        Ok(kept < count)
    }
}
