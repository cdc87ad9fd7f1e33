//! The branch-free scalar loops that the vector kernels must beat, each written for just one job.
//!
//! A cell costs the same from every side, so its first cost is its least if cells are taken in exact
//! order. The loops for whole costs then close it by setting its price to 0, like a wall's.

use wallbreak::Cell;

use crate::ground::{Costs, Ground};

/// The cheapest float cost, rounded down to a power of two.
const BUCKET_WIDTH: f64 = 1.0 / 128.0;
/// Enough such buckets to span the dearest one.
const FLOAT_BUCKETS: usize = 1 << 14;
const DIGIT_BUCKETS: usize = 16;

/// A map with a border, and buffers that are kept between fields.
pub struct Loop {
    kind: Costs,
    width: usize,
    digits: [Vec<u8>; 2],
    floats: Vec<f32>,
    links: Vec<u32>,
}

impl Loop {
    pub fn new(ground: &Ground) -> Self {
        let (digits, floats) = (ground.bordered(|cost| cost as u8), ground.bordered(|cost| cost));
        let links = vec![0; (digits.len() + 1) * DIGIT_BUCKETS];
        let digits = [digits.clone(), digits];
        Self { kind: ground.kind, width: ground.map.cols + 2, digits, floats, links }
    }

    /// Writes the field into an array that has a border too: 8 neighbours for floats, and otherwise 4.
    pub fn field(&mut self, start: Cell, out: &mut [f64]) {
        let start = (start.row + 1) * self.width + start.col + 1;
        out.fill(f64::INFINITY);
        match self.kind {
            Costs::Unit => self.breadth_first(start, out),
            Costs::Floats => self.linked_buckets(start, out),
            _ => self.buckets(start, out),
        }
    }

    fn breadth_first(&mut self, start: usize, out: &mut [f64]) {
        let (open, queue, width) = (reopened(&mut self.digits, start), &mut self.links[..], self.width);
        queue[0] = start as u32;
        let (mut first, mut len, mut cost) = (0, 1, 0.0);
        while first < len {
            let level = std::mem::replace(&mut first, len)..len;
            for place in level {
                let at = queue[place] as usize;
                out[at] = cost;
                for next in [at - width, at - 1, at + 1, at + width] {
                    queue[len] = next as u32;
                    len += usize::from(std::mem::take(&mut open[next]));
                }
            }
            cost += 1.0;
        }
    }

    fn buckets(&mut self, start: usize, out: &mut [f64]) {
        let (prices, queue, width) = (reopened(&mut self.digits, start), &mut self.links[..], self.width);
        let firsts: [usize; DIGIT_BUCKETS] = std::array::from_fn(|bucket| bucket * (prices.len() + 1));
        let (mut ends, mut cost, mut last_busy) = (firsts, 0, 0);
        (queue[0], ends[0]) = (start as u32, 1);
        while cost < last_busy + DIGIT_BUCKETS {
            let now = cost % DIGIT_BUCKETS;
            for place in firsts[now]..ends[now] {
                let at = queue[place] as usize;
                (out[at], last_busy) = (cost as f64, cost);
                for next in [at - width, at - 1, at + 1, at + width] {
                    let price = usize::from(std::mem::take(&mut prices[next]));
                    let end = &mut ends[(cost + price) % DIGIT_BUCKETS];
                    queue[*end] = next as u32;
                    *end += usize::from(price != 0);
                }
            }
            (ends[now], cost) = (firsts[now], cost + 1);
        }
    }

    /// No bucket is wider than the cheapest cell, so a cell's cost is final by the time its bucket comes up.
    fn linked_buckets(&mut self, start: usize, out: &mut [f64]) {
        // Each entry is a cell and the next entry of its bucket. Entry 0 ends a list.
        let (prices, entries, width) = (&self.floats, self.links.as_chunks_mut::<2>().0, self.width);
        let (mut heads, mut busy) = (vec![0u32; FLOAT_BUCKETS], [0u64; FLOAT_BUCKETS / 64]);
        (heads[0], busy[0], entries[1], out[start]) = (1, 1, [start as u32, 0], 0.0);
        let (mut word, mut added, mut taken) = (0, 1, 0);
        while taken < added {
            while busy[word] == 0 {
                word = (word + 1) % busy.len();
            }
            let now = word * 64 + busy[word].trailing_zeros() as usize;
            let [at, later] = entries[heads[now] as usize];
            (heads[now], taken) = (later, taken + 1);
            busy[word] &= !(u64::from(later == 0) << (now % 64));
            let (at, mut found, mut count) = (at as usize, [0; 9], 0);
            let ([up, down], cost) = ([at - width, at + width], out[at]);
            for next in [up - 1, up, up + 1, at - 1, at + 1, down - 1, down, down + 1] {
                found[count] = next;
                count += usize::from((cost + f64::from(prices[next]) < out[next]) & (prices[next] > 0.0));
            }
            for &next in &found[..count] {
                (out[next], added) = (cost + f64::from(prices[next]), added + 1);
                let bucket = (out[next] / BUCKET_WIDTH) as i64 as usize % FLOAT_BUCKETS;
                entries[added] = [next as u32, std::mem::replace(&mut heads[bucket], added as u32)];
                busy[bucket / 64] |= 1 << (bucket % 64);
            }
        }
    }
}

/// The working copy of the prices, with only the start closed.
fn reopened([prices, copy]: &mut [Vec<u8>; 2], start: usize) -> &mut [u8] {
    copy.copy_from_slice(prices);
    copy[start] = 0;
    copy
}
