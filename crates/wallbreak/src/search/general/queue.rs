//! A priority queue that is quickest when keys rise slowly, as they do in a search.
//!
//! Entries wait unsorted in a ring of buckets, each sorted when its turn comes. What fits no bucket goes to a
//! binary heap. So the order is exact whatever the buckets' width, which decides only the speed.

use std::collections::BinaryHeap;
use std::mem;

use crate::error::Error;
use crate::work::reserve;

const RING: usize = 256;

/// The greatest leaves first: the lowest bound, then the fewest breaks, then the newest label, which on open
/// ground heads straight for the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u128);

impl Entry {
    /// Bounds are never negative, so their bits sort as they do.
    #[inline(always)]
    pub fn new(bound: f64, breaks: u64, id: u32) -> Self {
        let breaks = u32::try_from(breaks).unwrap_or(u32::MAX);
        Self(u128::from(!bound.to_bits()) << 64 | u128::from(!breaks) << 32 | u128::from(id))
    }

    #[inline(always)]
    pub fn id(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn bound(self) -> f64 {
        f64::from_bits(!(self.0 >> 64) as u64)
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// Buckets for each unit of cost.
    scale: f64,
    /// The ring holds only buckets after this one, and `sorted` only this one or earlier ones.
    current: i64,
    sorted: Vec<Entry>,
    ring: Vec<Vec<Entry>>,
    /// A bit for each bucket of the ring that holds anything.
    filled: [u64; RING / 64],
    heap: BinaryHeap<Entry>,
}

impl Queue {
    /// Empties the queue, for a search whose moves cost up to about `step`.
    pub fn reset(&mut self, step: f64) {
        self.ring.resize_with(RING, Vec::new);
        while let Some(bucket) = self.next_filled() {
            self.take(bucket).clear();
        }
        self.sorted.clear();
        self.heap.clear();
        (self.scale, self.current) = (((RING / 4) as f64 / step).clamp(1e-300, 1e300), 0);
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Result<(), Error> {
        let bucket = self.bucket_of(entry);
        let ahead = bucket - self.current;
        let list = if (1..RING as i64).contains(&ahead) {
            let slot = bucket as usize % RING;
            self.filled[slot / 64] |= 1 << (slot % 64);
            &mut self.ring[slot]
        } else if ahead <= 0 && self.sorted.last().is_none_or(|&last| entry > last) {
            &mut self.sorted
        } else {
            let bytes = (self.heap.len() * size_of::<Entry>()) as u64;
            self.heap.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
            self.heap.push(entry);
            return Ok(());
        };
        reserve(list, 1)?;
        list.push(entry);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        if self.sorted.is_empty() {
            self.advance();
        }
        if self.heap.peek() > self.sorted.last() { self.heap.pop() } else { self.sorted.pop() }
    }

    /// Replaces every entry by what `renew` makes of its label's number.
    pub fn rebuild(&mut self, mut renew: impl FnMut(u32) -> Option<Entry>) -> Result<(), Error> {
        let mut entries = mem::take(&mut self.heap).into_vec();
        for list in self.ring.iter_mut().chain([&mut self.sorted]) {
            reserve(&mut entries, list.len())?;
            entries.append(list);
        }
        entries.retain_mut(|entry| renew(entry.id()).map(|renewed| *entry = renewed).is_some());
        self.filled.fill(0);
        self.current = entries.iter().max().map_or(0, |&first| self.bucket_of(first) - 1).max(0);
        entries.into_iter().try_for_each(|entry| self.push(entry))
    }

    /// Moves on to the next bucket that holds anything, in the ring or in the heap.
    fn advance(&mut self) {
        let in_heap = self.heap.peek().map(|&entry| self.bucket_of(entry));
        match self.next_filled() {
            Some(bucket) if in_heap.is_none_or(|in_heap| bucket <= in_heap) => {
                let empty = mem::take(&mut self.sorted);
                self.sorted = mem::replace(self.take(bucket), empty);
                self.sorted.sort_unstable();
                self.current = bucket;
            }
            Some(_) => self.current = self.current.max(in_heap.unwrap_or(0)),
            None => self.current = in_heap.unwrap_or(0),
        }
    }

    fn next_filled(&self) -> Option<i64> {
        let mut ahead = 1;
        while ahead < RING {
            let slot = (self.current as usize).wrapping_add(ahead) % RING;
            match self.filled[slot / 64] >> (slot % 64) {
                0 => ahead += 64 - slot % 64,
                bits => return Some(self.current + ahead as i64 + i64::from(bits.trailing_zeros())),
            }
        }
        None
    }

    /// Marks a bucket as empty, which the caller makes true.
    fn take(&mut self, bucket: i64) -> &mut Vec<Entry> {
        let slot = bucket as usize % RING;
        self.filled[slot / 64] &= !(1 << (slot % 64));
        &mut self.ring[slot]
    }

    #[inline(always)]
    fn bucket_of(&self, entry: Entry) -> i64 {
        ((entry.bound() * self.scale) as i64).min(1 << 62)
    }
}
