//! How bricks are laid in a volume, and which of them share a voxel.

use super::super::urgency::Urgency;
use super::SIDE;
use crate::board::Cuboid;
use crate::error::Error;
use crate::field::Cost;
use crate::search::dijkstra::StoppingBound;
use crate::shape::{Shape, Voxel};
use crate::way::Way;
use crate::work::Meter;

/// Where the bricks lie. The last along each axis is pushed back into the volume.
pub(super) struct Bond {
    pub shape: Shape,
    /// The voxels along each side of a brick, and the bricks along each axis.
    pub sides: [usize; 3],
    pub counts: [usize; 3],
}

impl Bond {
    pub fn new(shape: Shape, lanes: usize) -> Self {
        let sides = [SIDE.min(shape.layers), SIDE.min(shape.rows), lanes];
        let count = |axis: usize| (shape.axes()[axis] - 1).div_ceil((sides[axis] - 1).max(1)).max(1);
        Self { shape, sides, counts: std::array::from_fn(count) }
    }

    #[inline(always)]
    pub fn number(&self, [layer, row, col]: [usize; 3]) -> usize {
        (layer * self.counts[1] + row) * self.counts[2] + col
    }

    #[inline(always)]
    pub fn place(&self, number: u32) -> [usize; 3] {
        let [_, rows, cols] = self.counts.map(|count| count as u32);
        [number / cols / rows, number / cols % rows, number % cols].map(|at| at as usize)
    }

    #[inline(always)]
    pub fn cuboid(&self, place: [usize; 3]) -> Cuboid {
        Cuboid::new(std::array::from_fn(|axis| {
            let (side, len) = (self.sides[axis], self.shape.axes()[axis]);
            let first = (place[axis] * (side - 1)).min(len - side);
            first..first + side
        }))
    }

    /// The bricks that between them hold every step from a voxel.
    pub fn holders(&self, voxel: Voxel) -> impl Iterator<Item = [usize; 3]> + use<> {
        let [layers, rows, cols] = std::array::from_fn(|axis| {
            let (at, pitch) = (voxel.axes()[axis], (self.sides[axis] - 1).max(1));
            at.saturating_sub(1) / pitch..(at / pitch + 1).min(self.counts[axis])
        });
        let rows = layers.flat_map(move |layer| rows.clone().map(move |row| (layer, row)));
        rows.flat_map(move |(layer, row)| cols.clone().map(move |col| [layer, row, col]))
    }

    /// Wakes the bricks that share a lowered voxel with one. `keys` has the least such cost in each of [`Way::CUBE`].
    #[inline(always)]
    pub fn tell<T: Cost>(
        &self,
        (place, brick): ([usize; 3], &Cuboid),
        keys: &[T],
        stop: &StoppingBound,
        (queue, meter): (&mut Urgency, &mut Meter),
    ) -> Result<(), Error> {
        for (way, key) in Way::CUBE.iter().zip(keys).filter(|&(_, &key)| key < T::NONE) {
            let next: [_; 3] = std::array::from_fn(|axis| place[axis].wrapping_add_signed(way.axes()[axis]));
            if (0..3).all(|axis| next[axis] < self.counts[axis]) {
                let shared = |axis: usize| match (way.axes()[axis], brick.axes()[axis]) {
                    (-1, own) => own.start..own.start + 1,
                    (1, own) => own.end - 1..own.end,
                    (_, own) => own.clone(),
                };
                let to_go = stop
                    .heuristic
                    .steers()
                    .then(|| stop.heuristic.within(&Cuboid::new(std::array::from_fn(shared))));
                queue.wake(self.number(next), key.to_float() + to_go.unwrap_or(0.0), meter)?;
            }
        }
        Ok(())
    }
}
