//! `turn_cost` and `max_turn`: a route remembers its heading, and pays for each change of it, or may not make it.

use super::Rule;
use crate::board::{Board, Feature};
use crate::query::Departure;
use crate::way::Way;

pub(crate) struct Turns {
    cost: f64,
    /// The most that another heading can cost the rest of a route, or 0 if the rule is off.
    handicap: f64,
    /// For each heading, a bit for each way that may not follow. Empty if all may.
    forbidden: Vec<u64>,
    headings: u64,
}

impl Rule for Turns {
    type Memory = Option<Way>;

    fn new(board: &Board) -> Self {
        let cost = if board.features.has(Feature::TurnCost) { board.rules.turn_cost } else { 0.0 };
        let headings = board.ways().len().max(8) as u64;
        let Some(most) = board.rules.max_turn.filter(|_| board.features.has(Feature::MaxTurn)) else {
            return Self { cost, handicap: cost, forbidden: Vec::new(), headings };
        };
        let sixth = |way: Way| board.layers().hex?.directions().iter().position(|&own| Way::from(own) == way);
        let degrees = |one: Way, other: Way| match sixth(one).zip(sixth(other)) {
            Some((one, other)) => 60.0 * one.abs_diff(other).min(6 - one.abs_diff(other)) as f64,
            // A whole number of degrees may come out a little more, after rounding.
            None => one.degrees_to(other) - 1e-12,
        };
        let ways = board.headings();
        let too_sharp = |&from: &Way| {
            ways.iter().fold(0, |bits, &to| bits | u64::from(degrees(from, to) > most) << to as u8)
        };
        Self { cost, handicap: f64::INFINITY, forbidden: ways.iter().map(too_sharp).collect(), headings }
    }

    fn count(&self) -> u64 {
        if self.handicap > 0.0 { self.headings + 1 } else { 1 }
    }

    fn start(&self, departure: &Departure) -> Self::Memory {
        departure.heading.map(Way::from).filter(|_| self.handicap > 0.0)
    }

    #[inline]
    fn after(&self, heading: Self::Memory, way: Option<Way>) -> Result<(Self::Memory, f64), &'static str> {
        match heading.zip(way) {
            Some((last, way))
                if self.forbidden.get(last as usize).is_some_and(|ways| ways >> way as u8 & 1 != 0) =>
            {
                Err("it turns too sharply")
            }
            Some((last, way)) if last != way => Ok((Some(way), self.cost)),
            _ => Ok((way.filter(|_| self.handicap > 0.0), 0.0)),
        }
    }

    #[inline(always)]
    fn handicap(&self, one: Self::Memory, other: Self::Memory) -> f64 {
        std::hint::select_unpredictable(one.is_some() & (one != other), self.handicap, 0.0)
    }
}
