//! Advances a thin front, cell by cell.
//!
//! A wall that cannot be broken yet gets its number at once, since nothing can enter it sooner. Only its
//! entry waits for the open tick. So each improvement is expanded once, whatever the pattern.

use std::hint::select_unpredictable;
use std::mem;

use super::area::{Area, Lane, TILE};
use crate::error::Error;
use crate::work::Meter;

/// A front of up to this many cells runs along corridors, where branches are easy to predict.
const CORRIDOR_FRONT: usize = 64;

/// A cell that has just improved.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Entry {
    /// Its place, and in the low two bits the direction that it was entered in.
    pub way_in: u32,
    /// Its number at that time. The cell may improve again before this entry is expanded.
    pub number: u32,
}

impl Entry {
    #[inline(always)]
    pub fn place(self) -> usize {
        self.way_in as usize >> 2
    }
}

/// A list whose buffer is longer than it, so that a push needs no branch.
#[derive(Default)]
struct List {
    buffer: Vec<Entry>,
    len: usize,
}

impl List {
    #[inline(always)]
    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Error> {
        if self.len + more >= self.buffer.len() {
            meter.grow(&mut self.buffer, self.len + more + 1, Entry::default())?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct ThinFront {
    front: List,
    next: List,
    /// Walls that will be entered at the next open tick.
    waiting: List,
}

impl ThinFront {
    pub fn clear(&mut self) {
        (self.front.len, self.waiting.len) = (0, 0);
    }

    pub fn push(&mut self, place: usize, number: u32, meter: &mut Meter) -> Result<(), Error> {
        self.front.make_room(1, meter)?;
        self.front.buffer[self.front.len] = Entry { way_in: (place << 2) as u32, number };
        self.front.len += 1;
        Ok(())
    }

    /// The cells that the last tick improved.
    #[inline(always)]
    pub fn entries(&self) -> &[Entry] {
        &self.front.buffer[..self.front.len]
    }

    #[inline(always)]
    pub fn has_waiting(&self) -> bool {
        self.waiting.len > 0
    }

    /// Runs one tick. `toll` is what entering a wall takes off a floor cell's number, in wrapping arithmetic.
    #[inline(always)]
    pub fn tick<L: Lane>(
        &mut self,
        numbers: &mut [L],
        steps: &Steps,
        toll: u32,
        is_open: bool,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Self { front, next, waiting } = self;
        next.len = 0;
        if is_open {
            mem::swap(next, waiting);
        }
        next.make_room(4 * front.len, meter)?;
        let (entries, out) = (&front.buffer[..front.len], &mut next.buffer[next.len..]);
        next.len += match entries.len() {
            ..=CORRIDOR_FRONT => expand::<L, true>(entries, numbers, steps, toll, out),
            _ => expand::<L, false>(entries, numbers, steps, toll, out),
        };
        if !is_open {
            waiting.make_room(next.len, meter)?;
            let (entered, held) = (&mut next.buffer[..next.len], &mut waiting.buffer[waiting.len..]);
            let (mut floor, mut walls) = (0, 0);
            for at in 0..entered.len() {
                let entry = entered[at];
                (entered[floor], held[walls]) = (entry, entry);
                floor += 1 - entry.number as usize % 2;
                walls += entry.number as usize % 2;
            }
            (next.len, waiting.len) = (floor, waiting.len + walls);
        }
        mem::swap(front, next);
        Ok(())
    }
}

/// For each column of a strip, what a move east, then west, adds to a place.
pub(super) struct Steps([[isize; 2]; 8]);

impl Steps {
    pub fn new(area: &Area) -> Self {
        let (mut steps, across) = ([[1, -1]; 8], (area.strip * TILE - 7) as isize);
        (steps[7][0], steps[0][1]) = (across, -across);
        Self(steps)
    }
}

/// Offers each entry's number to its four neighbours, and returns how many of those it wrote to `out`.
#[inline(always)]
fn expand<L: Lane, const BRANCHES: bool>(
    entries: &[Entry],
    numbers: &mut [L],
    steps: &Steps,
    toll: u32,
    out: &mut [Entry],
) -> usize {
    let mut len = 0;
    for entry in entries {
        let (place, on_floor) = (entry.place(), entry.number & !1);
        let [east, west] = steps.0[place % 8];
        // In the order of `Direction::ALL`.
        for (way, step) in [-8, east, 8, west].into_iter().enumerate() {
            let to = place.wrapping_add_signed(step);
            let old: u32 = numbers[to].into();
            let number = select_unpredictable(old & 1 == 1, on_floor.wrapping_sub(toll), on_floor);
            let improves = number > old;
            if !BRANCHES || improves {
                numbers[to] = L::of(number.max(old));
                out[len] = Entry { way_in: (to << 2 | way) as u32, number };
                len += usize::from(improves);
            }
        }
    }
    len
}
