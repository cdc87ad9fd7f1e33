//! The bucket queue (Dial 1969), which sorts only roughly and so in constant time; and an exact queue on the same ring.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem;
use std::ops::{Index, IndexMut};

use crate::error::Error;
use crate::fallible::{push, refused, reserve};
use crate::grid::ones;
use crate::work::Meter;

/// The buckets in the ring.
pub(super) const RING: usize = 1024;
/// No item.
pub(super) const NONE: u32 = u32::MAX;

/// The buckets from the current one on.
struct Ring<B> {
    buckets: Box<[B; RING]>,
    /// A bit for each bucket that may have items.
    filled: [u64; RING / 64],
    current: u64,
}

impl<B> Ring<B> {
    fn new(buckets: [B; RING]) -> Self {
        Self { buckets: Box::new(buckets), filled: [0; RING / 64], current: 0 }
    }

    /// Has `empty` take out what is left, and starts over at a bucket.
    fn reset(&mut self, current: u64, mut empty: impl FnMut(&mut B)) {
        for (word, filled) in self.filled.iter_mut().enumerate() {
            ones(mem::take(filled)).for_each(|bit| empty(&mut self.buckets[word * 64 + bit]));
        }
        self.current = current;
    }

    /// A bucket that is about to get an item.
    #[inline(always)]
    fn fill(&mut self, bucket: u64) -> &mut B {
        self.filled[bucket as usize % RING / 64] |= 1 << (bucket % 64);
        &mut self.buckets[bucket as usize % RING]
    }

    #[inline(always)]
    fn at_current(&mut self) -> &mut B {
        &mut self.buckets[self.current as usize % RING]
    }

    /// The first bucket with items, given that the current one has none.
    #[inline(always)]
    fn next_filled(&mut self) -> Option<u64> {
        let bucket = self.current as usize % RING;
        self.filled[bucket / 64] &= !(1 << (bucket % 64));
        let ahead = self.filled[bucket / 64] >> (bucket % 64);
        let gap = if ahead == 0 { self.gap_to_later_word(bucket)? } else { ahead.trailing_zeros().into() };
        Some(self.current + gap)
    }

    fn gap_to_later_word(&self, bucket: usize) -> Option<u64> {
        (1..=RING / 64).find_map(|words| {
            let filled = self.filled[(bucket / 64 + words) % (RING / 64)];
            (filled != 0).then(|| (words * 64 - bucket % 64) as u64 + u64::from(filled.trailing_zeros()))
        })
    }
}

/// Keys fall in a ring of equally wide buckets, each a stack. A key outside the ring goes in its nearest end. An
/// item may thus come out early, but never after a bucket past its key has been reached. A
/// search stays exact if it takes up a node again when it finds a shorter way there.
///
/// Items stay after they are popped, under the numbers that [`push`](Self::push) gave them.
pub(super) struct BucketQueue<T> {
    /// Each with the one under it in its bucket.
    items: Vec<(T, u32)>,
    /// The items that this search has claimed memory for.
    room: usize,
    tops: Ring<u32>,
    shift: u32,
}

impl<T> Default for BucketQueue<T> {
    fn default() -> Self {
        Self { items: Vec::new(), room: 0, tops: Ring::new([NONE; RING]), shift: 0 }
    }
}

impl<T> BucketQueue<T> {
    /// Empties the queue, for keys from about `first` up, in buckets of between half `width` and `width`.
    pub fn reset(&mut self, first: u64, width: u64) {
        self.items.clear();
        (self.room, self.shift) = (0, width.ilog2());
        self.tops.reset(first >> self.shift, |top| *top = NONE);
    }

    /// Every item since the last reset.
    pub fn items(&self) -> impl ExactSizeIterator<Item = &T> {
        self.items.iter().map(|(item, _)| item)
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T, meter: &mut Meter) -> Result<u32, Error> {
        let bucket = (key >> self.shift).max(self.tops.current).min(self.tops.current + RING as u64 - 1);
        let under = mem::replace(self.tops.fill(bucket), self.items.len() as u32);
        meter.push(&mut self.items, &mut self.room, (item, under))
    }

    /// The next item, unless all that are left have keys of `bound` or more.
    #[inline(always)]
    pub fn pop(&mut self, bound: u64) -> Option<u32> {
        if *self.tops.at_current() == NONE {
            self.tops.current = self.tops.next_filled()?;
            if self.tops.current << self.shift >= bound {
                return None;
            }
        }
        self.pop_same_bucket()
    }

    /// The next item, if there is one in the bucket of the last.
    #[inline(always)]
    pub fn pop_same_bucket(&mut self) -> Option<u32> {
        let top = self.tops.at_current();
        let id = *top;
        *top = self.items.get(id as usize)?.1;
        Some(id)
    }
}

impl<T> Index<u32> for BucketQueue<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: u32) -> &T {
        &self.items[id as usize].0
    }
}

impl<T> IndexMut<u32> for BucketQueue<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: u32) -> &mut T {
        &mut self.items[id as usize].0
    }
}

/// An item of an [`ExactQueue`].
pub(super) trait Queued: Copy {
    /// Whether the items of a bucket all tie.
    const HAS_OWN_BUCKET: bool = false;

    /// The least leaves first.
    fn rank(&self) -> impl Ord + use<Self>;

    /// It never falls as the rank rises. `scale` is the queue's, for [`bucket_of`].
    fn bucket(&self, scale: f64) -> u64;
}

/// For a cost from 0 up, with so many buckets for each unit.
#[inline(always)]
pub(super) fn bucket_of(cost: f64, scale: f64) -> u64 {
    // Adding this leaves the nearest whole number in the low bits, and the bits of greater sums sort as they do.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    (cost * scale + ROUNDER).to_bits() - ROUNDER.to_bits()
}

/// The least is the greatest, as a [`BinaryHeap`] needs.
struct Ranked<T>(T);

impl<T: Queued> Ord for Ranked<T> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.rank().cmp(&self.0.rank())
    }
}

impl<T: Queued> PartialOrd for Ranked<T> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Queued> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T: Queued> Eq for Ranked<T> {}

/// An emptied bucket keeps room for up to this many items. More is passed on, or the ring would hold on to many
/// times what is waiting.
const KEPT_ROOM: usize = 16;

/// Sorts each bucket when its turn comes, and keeps what fits none in a binary heap. So the order is exact whatever
/// the buckets' width, which decides only the speed. An item that ties with the last to leave is the next.
pub(super) struct ExactQueue<T> {
    /// Only buckets after the current one.
    ring: Ring<Vec<T>>,
    spares: Vec<Vec<T>>,
    /// What is left of the current bucket, the least last.
    sorted: Vec<T>,
    heap: BinaryHeap<Ranked<T>>,
    /// The items that this search has claimed memory for, and how many more of those can be pushed.
    room: usize,
    free: usize,
    /// Buckets for each unit of cost.
    scale: f64,
}

impl<T: Queued> Default for ExactQueue<T> {
    fn default() -> Self {
        let (ring, (spares, sorted, heap)) = (Ring::new([const { Vec::new() }; RING]), Default::default());
        Self { ring, spares, sorted, heap, room: 0, free: 0, scale: 1.0 }
    }
}

impl<T: Queued> ExactQueue<T> {
    /// Empties the queue for a new search, with so many buckets for each unit of cost.
    pub fn reset(&mut self, scale: f64) {
        (self.room, self.scale) = (0, scale.clamp(1e-300, 1e300));
        self.restart(0.0);
    }

    /// Empties the queue, for costs from about `least` up.
    pub fn restart(&mut self, least: f64) {
        self.ring
            .reset(bucket_of(least, self.scale).saturating_sub(1), |list| retire(list, &mut self.spares));
        self.sorted.clear();
        self.heap.clear();
        self.free = self.room;
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, meter: &mut Meter) -> Result<(), Error> {
        self.extend([item].into_iter(), meter)
    }

    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn extend(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if self.free < items.len() {
            self.claim_more(items.len(), meter)?;
        }
        self.free -= items.len();
        let (current, scale) = (self.ring.current, self.scale);
        for item in items {
            let bucket = item.bucket(scale);
            let list = if bucket.wrapping_sub(current + 1) < RING as u64 - 1 {
                self.ring.fill(bucket)
            } else if bucket <= current && self.sorted.last().is_none_or(|last| item.rank() <= last.rank()) {
                &mut self.sorted
            } else {
                self.heap.try_reserve(1).map_err(|_| refused::<T>(self.heap.len()))?;
                self.heap.push(Ranked(item));
                continue;
            };
            if list.len() < list.capacity() { list.push(item) } else { widen(list, item, &mut self.spares)? }
        }
        Ok(())
    }

    #[cold]
    fn claim_more(&mut self, least: usize, meter: &mut Meter) -> Result<(), Error> {
        let more = self.room.clamp(32, 1 << 16).max(least);
        (self.room, self.free) = (self.room + more, self.free + more);
        // Lists grow by doubling.
        meter.claim::<[T; 2]>(more)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.pop_skipping(|_| false)
    }

    /// It may drop items that are stale, which spares sorting them.
    #[cfg_attr(feature = "all-searches", inline(always))]
    pub fn pop_skipping(&mut self, is_stale: impl Fn(&T) -> bool) -> Option<T> {
        if self.sorted.is_empty() {
            self.take_bucket();
            // With no branch. The first stays, so that the bucket does not end up empty.
            let mut kept = self.sorted.len().min(1);
            for at in 1..self.sorted.len() {
                let item = self.sorted[at];
                self.sorted[kept] = item;
                kept += usize::from(!is_stale(&item));
            }
            self.free += self.sorted.len() - kept;
            self.sorted.truncate(kept);
            self.sorted.sort_unstable_by_key(|item| Reverse(item.rank()));
        }
        let is_first = |top: &Ranked<T>| self.sorted.last().is_none_or(|last| top.0.rank() < last.rank());
        let item =
            if self.heap.peek().is_some_and(is_first) { self.heap.pop()?.0 } else { self.sorted.pop()? };
        self.free += 1;
        Some(item)
    }

    /// Every item that is left, in no order.
    pub fn items(&self) -> impl Iterator<Item = &T> {
        let filled = self.ring.filled.iter().enumerate();
        let lists = filled.flat_map(|(word, &bits)| ones(bits).map(move |bit| 64 * word + bit));
        let in_ring = lists.flat_map(|place| &self.ring.buckets[place]);
        in_ring.chain(&self.sorted).chain(self.heap.iter().map(|ranked| &ranked.0))
    }

    /// What is left of the current bucket, the next item last.
    pub fn upcoming(&self) -> &[T] {
        &self.sorted
    }

    /// Replaces `batch` by the next item and others that tie with it.
    #[inline(always)]
    pub fn pop_ties(&mut self, batch: &mut Vec<T>) -> Result<(), Error> {
        batch.clear();
        if T::HAS_OWN_BUCKET && self.heap.is_empty() {
            if self.sorted.is_empty() {
                self.take_bucket();
            }
            mem::swap(batch, &mut self.sorted);
            self.free += batch.len();
        } else if let Some(first) = self.pop() {
            reserve(batch, self.sorted.len() + 1)?;
            batch.extend(std::iter::from_fn(|| self.sorted.pop_if(|next| next.rank() == first.rank())));
            self.free += batch.len();
            batch.push(first);
        }
        Ok(())
    }

    /// Goes on to the next bucket with items, in the ring or in the heap, and moves the ring's to `sorted`.
    #[inline(always)]
    fn take_bucket(&mut self) {
        let (in_heap, ring) = (self.heap.peek().map(|top| top.0.bucket(self.scale)), &mut self.ring);
        ring.current = ring.next_filled().into_iter().chain(in_heap).min().unwrap_or(0).max(ring.current);
        mem::swap(&mut self.sorted, ring.at_current());
        retire(ring.at_current(), &mut self.spares);
    }
}

#[inline(always)]
fn retire<T>(list: &mut Vec<T>, spares: &mut Vec<Vec<T>>) {
    list.clear();
    if list.capacity() > KEPT_ROOM {
        // Without the memory to keep it, it is freed.
        let _ = push(spares, mem::take(list));
    }
}

/// Pushes onto a list that is full.
#[cold]
fn widen<T>(list: &mut Vec<T>, item: T, spares: &mut Vec<Vec<T>>) -> Result<(), Error> {
    if list.is_empty() {
        *list = spares.pop().unwrap_or_default();
    }
    reserve(list, if list.is_empty() { KEPT_ROOM } else { 1 }).map(|()| list.push(item))
}
