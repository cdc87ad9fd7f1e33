//! Tries every leg from a cell into one quadrant, by scanning words of bits.
//!
//! A sweep steps along the quadrant's diagonal, and from each cell scans both of its straight directions. With
//! four neighbours it steps vertically, and scans east and west. A scan that passes a corner ends there, at a
//! *jump point*, from which the quadrant behind the corner is to be swept.

use super::lines::{Lines, SIGHT};
use super::metric::Point;
use crate::rules::Diagonal;

/// A sweep is a bit: one of the low four for the quadrant between a direction and the next clockwise, or one of
/// the high four for a scan alone.
const SCAN_ALONE: usize = 4;
/// The farthest cell of a word whose corners can be told.
const STRIDE: u32 = SIGHT - 1;

/// A cell that a leg ends on, and the sweeps that go on from it.
#[derive(Clone, Copy, Default)]
pub(super) struct Stop {
    pub at: Point,
    pub sweeps: u8,
}

/// Where legs stop, beside corners.
#[derive(Clone, Copy)]
pub(super) struct Leash {
    goal: Point,
    goal_places: [usize; 4],
    /// The steps that a sweep may take past the goal's row or column.
    steps: i32,
    /// The cells that a scan may take, if they are more than a word.
    cells: u32,
}

impl Leash {
    /// Legs stop at corners alone.
    pub const NONE: Self =
        Self { goal: Point { row: 0, col: 0 }, goal_places: [0; 4], steps: i32::MAX / 2, cells: u32::MAX };

    pub fn new(lines: &Lines, goal: Point, steps: i32, cells: u32) -> Self {
        Self { goal, goal_places: lines.layouts.map(|layout| layout.place(goal)), steps, cells }
    }
}

/// Evaluates `$body` with the constant `$rule` standing for a corner rule, so that it is compiled for each.
macro_rules! with_rule {
    ($diagonal:expr, $rule:ident => $body:expr) => {
        with_rule!($diagonal, $rule => $body, Never Strict Cut Squeeze)
    };
    ($diagonal:expr, $rule:ident => $body:expr, $($name:ident)+) => {
        match $diagonal {
            $($crate::rules::Diagonal::$name => {
                const $rule: u8 = $crate::rules::Diagonal::$name as u8;
                $body
            })+
        }
    };
}
pub(super) use with_rule;

pub(super) struct Sweeper<'a, const RULE: u8> {
    lines: &'a Lines,
    leash: Leash,
    /// Every scan writes a stop, and counts it only if it is one: a branch there would be a coin toss.
    stops: &'a mut Vec<Stop>,
    count: usize,
}

impl<'a, const RULE: u8> Sweeper<'a, RULE> {
    pub const DIAGONAL: Diagonal =
        [Diagonal::Never, Diagonal::Strict, Diagonal::Cut, Diagonal::Squeeze][RULE as usize];
    /// The sweeps that try every leg from a cell.
    pub const ALL_ROUND: u8 = if matches!(Self::DIAGONAL, Diagonal::Never) { 0b0101 } else { 0b1111 };

    pub fn new(lines: &'a Lines, leash: Leash, buffer: &'a mut Vec<Stop>) -> Self {
        Self { lines, leash, stops: buffer, count: 0 }
    }

    /// The stops of some sweeps from a cell of floor, and the number of scans that it took.
    #[inline(always)]
    pub fn sweep(&mut self, Stop { at, mut sweeps }: Stop) -> (&[Stop], usize) {
        let mut scans = 0;
        self.count = 0;
        while sweeps != 0 {
            let sweep = sweeps.trailing_zeros() as usize;
            sweeps &= sweeps - 1;
            scans += if sweep >= SCAN_ALONE {
                self.scan_from(at, sweep % 4);
                1
            } else if Self::DIAGONAL == Diagonal::Never {
                self.upright(at, sweep)
            } else {
                self.slanting(at, sweep)
            };
        }
        (&self.stops[..self.count], scans)
    }

    #[inline(always)]
    fn slanting(&mut self, mut at: Point, quadrant: usize) -> usize {
        let (first, second, step) = (quadrant, (quadrant + 1) % 4, Point::STEPS[4 + quadrant]);
        let (lines, ahead) = (self.lines, self.leash.goal - at);
        let most_steps = (ahead.row * step.row).min(ahead.col * step.col).max(0) + self.leash.steps;
        let layouts = [&lines.layouts[first], &lines.layouts[second]];
        let (mut places, strides) = (layouts.map(|way| way.place(at)), layouts.map(|way| way.offset(step)));
        let mut steps = 0;
        loop {
            let (one, other) = (lines.abreast(places[0], layouts[0]), lines.abreast(places[1], layouts[1]));
            if Self::DIAGONAL != Diagonal::Strict {
                // Where corners may be cut, the diagonal passes them too.
                let turn = |own, beside| Self::forced(own, beside) as u8 & u8::from(steps > 0);
                self.note(
                    at,
                    turn(one[1], one[0]) << ((quadrant + 3) % 4) | turn(other[1], other[2]) << second,
                );
            }
            if steps == most_steps {
                self.note(at, 1 << quadrant);
                break;
            }
            self.scan(at, first, places[0], one);
            self.scan(at, second, places[1], other);
            steps += 1;
            let (sides, across) = ([one[1] >> 1, one[2]], one[2] >> 1);
            let open = match Self::DIAGONAL {
                Diagonal::Strict => across & sides[0] & sides[1],
                Diagonal::Cut => across & (sides[0] | sides[1]),
                _ => across,
            };
            if open & 1 == 0 {
                break;
            }
            at = at + step;
            places = [0, 1].map(|way| places[way].wrapping_add_signed(strides[way]));
        }
        2 * steps as usize
    }

    /// With four neighbours. From its first cell, it scans only the quadrant's own way.
    #[inline(always)]
    fn upright(&mut self, mut at: Point, quadrant: usize) -> usize {
        let (onward, step) = (quadrant & 2 | 1, Point::STEPS[(quadrant + 1) & 2]);
        let most_steps = ((self.leash.goal.row - at.row) * step.row).max(0) + self.leash.steps;
        let mut steps = 0;
        loop {
            self.scan_from(at, onward);
            (at, steps) = (at + step, steps + 1);
            if self.lines.ahead(self.lines.layouts[1].place(at)) & 1 == 0 {
                break;
            }
            if steps == most_steps {
                self.note(at, 1 << quadrant | 1 << (SCAN_ALONE + (onward ^ 2)));
                break;
            }
            self.scan_from(at, onward ^ 2);
        }
        2 * steps as usize - 1
    }

    #[inline(always)]
    fn scan_from(&mut self, at: Point, heading: usize) {
        let layout = &self.lines.layouts[heading];
        let place = layout.place(at);
        self.scan(at, heading, place, self.lines.abreast(place, layout));
    }

    /// Goes straight to the next corner or dead end, given the cell's place and the lines ahead of it.
    #[inline(always)]
    fn scan(&mut self, at: Point, heading: usize, place: usize, mut abreast: [u64; 3]) {
        let mut cells = 0;
        let sweeps = loop {
            let [left, own, right] = abreast;
            let (left, right) = (Self::forced(own, left), Self::forced(own, right));
            let stops = (left | right | !own) & ((2 << STRIDE) - 2);
            if stops != 0 {
                let stop = stops & stops.wrapping_neg() & own;
                cells += stops.trailing_zeros();
                break u8::from(left & stop != 0) << ((heading + 3) % 4)
                    | u8::from(right & stop != 0) << heading;
            }
            cells += STRIDE;
            if cells > self.leash.cells {
                break 1 << (SCAN_ALONE + heading);
            }
            abreast = self.lines.abreast(place + cells as usize, &self.lines.layouts[heading]);
        };
        if self.leash.goal_places[heading].wrapping_sub(place) <= cells as usize {
            self.note_goal();
        } else {
            self.note(at + Point::STEPS[heading] * cells as i32, sweeps);
        }
    }

    /// The cells of a line from which, heading along it, a turn to the line beside cannot be made sooner.
    #[inline(always)]
    fn forced(own: u64, beside: u64) -> u64 {
        match Self::DIAGONAL {
            Diagonal::Never | Diagonal::Strict => beside & !(beside << 1),
            Diagonal::Cut => !beside & (beside & own) >> 1,
            Diagonal::Squeeze => !beside & beside >> 1,
        }
    }

    #[inline(always)]
    fn note_goal(&mut self) {
        self.note(self.leash.goal, Self::ALL_ROUND);
    }

    #[inline(always)]
    fn note(&mut self, at: Point, sweeps: u8) {
        match self.stops.get_mut(self.count) {
            Some(stop) => *stop = Stop { at, sweeps },
            None => lengthen(self.stops, Stop { at, sweeps }),
        }
        self.count += usize::from(sweeps != 0);
    }
}

#[cold]
fn lengthen(stops: &mut Vec<Stop>, stop: Stop) {
    stops.push(stop);
}
