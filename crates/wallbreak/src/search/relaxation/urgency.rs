//! The queue of active tiles or bricks, each known by its number. The one with the least key is settled first.

use crate::error::Error;
use crate::search::bucket_queue::{ExactQueue, Queued};
use crate::search::dijkstra::Steps;
use crate::work::Meter;

/// Keys that differ by less than this, in their bits, may share a bucket: one part in 512.
const BUCKET_WIDTH: u32 = 2048;

#[derive(Clone, Copy)]
#[repr(C)]
struct Entry {
    tile: u32,
    key: u32,
}

impl Queued for Entry {
    #[inline(always)]
    fn rank(&self) -> impl Ord + use<> {
        u64::from(self.key) << 32 | u64::from(self.tile)
    }

    #[inline(always)]
    fn bucket(&self, _: f64) -> u64 {
        (self.key / BUCKET_WIDTH).into()
    }
}

#[derive(Default)]
pub(super) struct Urgency {
    /// A tile that is woken sooner leaves a stale entry.
    queue: ExactQueue<Entry>,
    /// Added to every cost, so that the keys of the first tiles are not many buckets apart.
    bias: f64,
    /// For each tile, the complement of its key, or 0 if it is not waiting.
    urgency: Vec<u32>,
    /// The key of the last tile that was taken.
    pub last_key: u32,
}

impl Urgency {
    /// Starts over with so many tiles, of which none is waiting.
    pub fn reset(&mut self, steps: &Steps, tiles: usize, meter: &mut Meter) -> Result<(), Error> {
        self.queue.items().for_each(|entry| self.urgency[entry.tile as usize] = 0);
        self.queue.reset(1.0);
        self.bias = (8.0 * steps.cheapest).max(steps.usual * 1e-9);
        meter.at_least(&mut self.urgency, tiles)
    }

    /// Lets keys start low again, once no tile is waiting.
    pub fn rewind(&mut self) {
        self.queue.items().for_each(|entry| self.urgency[entry.tile as usize] = 0);
        self.queue.restart(0.0);
    }

    /// Wakes a tile through which a route may cost so little.
    #[inline(always)]
    pub fn wake(&mut self, tile: usize, cost: f64, meter: &mut Meter) -> Result<(), Error> {
        let key = self.key(cost);
        if !key > self.urgency[tile] {
            self.queue.push(Entry { key, tile: tile as u32 }, meter)?;
            self.urgency[tile] = !key;
        }
        Ok(())
    }

    /// Takes the most urgent tile, if it may lead to a cost below the bound.
    #[inline(always)]
    pub fn next(&mut self, bound: f64) -> Option<u32> {
        while let Some(entry) =
            self.queue.pop_skipping(|entry| self.urgency[entry.tile as usize] != !entry.key)
        {
            if self.is_live(&entry) {
                (self.urgency[entry.tile as usize], self.last_key) = (0, entry.key);
                return (entry.key <= self.key(bound)).then_some(entry.tile);
            }
        }
        None
    }

    /// The tile that will probably be next, unless the last one wakes a more urgent one.
    #[inline(always)]
    pub fn guess(&self) -> Option<u32> {
        self.queue.upcoming().iter().rfind(|entry| self.is_live(entry)).map(|entry| entry.tile)
    }

    #[inline(always)]
    fn is_live(&self, entry: &Entry) -> bool {
        self.urgency[entry.tile as usize] == !entry.key
    }

    /// The high half of a float. A greater key means a greater cost.
    #[inline(always)]
    fn key(&self, cost: f64) -> u32 {
        ((cost + self.bias).to_bits() >> 32) as u32
    }
}
