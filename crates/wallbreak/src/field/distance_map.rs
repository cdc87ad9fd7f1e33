//! A cost for each cell of a map, in storage that costs only what a search touches.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::board::Window;
use crate::cell::Cell;
use crate::error::Error;
use crate::fallible::{collected, push, reserve, zeroed};
use crate::grid::Layers;
use crate::simd::{InstructionSet, mark_unequal, prefetch_around};
use crate::work::Meter;

/// The side of a block: the unit in which a distance map is blanked.
const BLOCK: usize = 32;
/// The cells of a block.
pub(crate) const BLOCK_CELLS: usize = BLOCK * BLOCK;
/// The bytes of a cache line.
const LINE: usize = 64;

/// A type in which a distance map holds its costs.
pub(crate) trait Cost: Pod + PartialOrd {
    /// Stands for no route. It is above every cost, and adding a cost or itself to it does not wrap.
    const NONE: Self;

    /// The same number, or infinity for [`NONE`](Self::NONE).
    fn to_float(self) -> f64;

    /// The greatest cost that is no more than a number from 0 up.
    fn at_most(bound: f64) -> Self;
}

impl Cost for u16 {
    const NONE: Self = i16::MAX as u16;

    #[inline(always)]
    fn to_float(self) -> f64 {
        // Exact, and twice as many fit in a vector.
        f32::from_bits(f32::from(self).to_bits().max(u32::from(self == Self::NONE) * f32::INFINITY.to_bits()))
            .into()
    }

    #[inline(always)]
    fn at_most(bound: f64) -> Self {
        (bound as i16).cast_unsigned()
    }
}

impl Cost for u32 {
    const NONE: Self = i32::MAX as u32;

    #[inline(always)]
    fn to_float(self) -> f64 {
        // Every instruction set has a vector conversion from the signed type.
        if self == Self::NONE { f64::INFINITY } else { self.cast_signed().into() }
    }

    #[inline(always)]
    fn at_most(bound: f64) -> Self {
        (bound as i32).cast_unsigned()
    }
}

impl Cost for f64 {
    const NONE: Self = f64::INFINITY;

    #[inline(always)]
    fn to_float(self) -> f64 {
        self
    }

    #[inline(always)]
    fn at_most(bound: f64) -> Self {
        bound
    }
}

/// Costs as `u16`, `u32` or `f64`, row after row. A block holds leftovers, and reads as no route, until it is opened.
#[derive(Clone, Debug, Default)]
pub(crate) struct DistanceMap {
    words: Vec<u64>,
    /// The first word in use, which starts a cache line.
    origin: usize,
    /// The bytes of a cost, which tell its type.
    width: usize,
    blocks: Blocks,
    /// No cost is above this.
    pub ceiling: f64,
}

#[derive(Clone, Debug, Default)]
struct Blocks {
    height: usize,
    stride: usize,
    across: usize,
    is_open: Vec<bool>,
    opened: Vec<u32>,
}

impl Blocks {
    #[inline(always)]
    fn of(&self, cell: Cell) -> usize {
        cell.row / BLOCK * self.across + cell.col / BLOCK
    }

    /// Where each row of a block lies among the costs.
    #[inline(always)]
    fn rows(&self, block: usize) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let (top, left, stride) = (block / self.across * BLOCK, block % self.across * BLOCK, self.stride);
        let width = BLOCK.min(stride - left);
        (top..self.height.min(top + BLOCK)).map(move |row| row * stride + left..row * stride + left + width)
    }
}

/// Evaluates `$body` with `$type` standing for the type of a distance map's costs.
macro_rules! with_type {
    ($map:expr, $type:ident => $body:expr) => {
        match $map.width {
            2 => with_type!(@as u16, $type, $body),
            4 => with_type!(@as u32, $type, $body),
            _ => with_type!(@as f64, $type, $body),
        }
    };
    (@as $actual:ty, $type:ident, $body:expr) => {{
        type $type = $actual;
        $body
    }};
}

impl DistanceMap {
    /// Leaves no route anywhere, in time proportional to the last search. The distance map reaches `margin` cells
    /// past the map's right and bottom edges.
    pub fn reset<T: Cost>(
        &mut self,
        map: &Layers,
        margin: usize,
        meter: &mut Meter,
    ) -> Result<ViewMut<'_, T>, Error> {
        let mut stride = map.cols + margin;
        // A volume's floats are left as they will be given out, as a copy would double its memory.
        if margin > 0 || map.cols >= 2 * BLOCK && !(map.is_volume() && size_of::<T>() == 8) {
            // An odd number of cache lines, so that a column's cells do not all contend for one cache set.
            let line = LINE / size_of::<T>();
            stride = (stride.div_ceil(line) | 1) * line;
        }
        self.lay_out(map.rows + margin, stride, meter)
    }

    /// Leaves no route anywhere, and gives every cell's cost by its layer index.
    pub fn reset_whole<T: Cost>(&mut self, map: &Layers, meter: &mut Meter) -> Result<&mut [T], Error> {
        let mut view = self.lay_out(map.rows, map.cols, meter)?;
        view.open_all();
        Ok(&mut view.costs[..map.cells()])
    }

    fn lay_out<T: Cost>(
        &mut self,
        height: usize,
        stride: usize,
        meter: &mut Meter,
    ) -> Result<ViewMut<'_, T>, Error> {
        let blocks = &mut self.blocks;
        blocks.opened.drain(..).for_each(|block| blocks.is_open[block as usize] = false);
        (blocks.height, blocks.stride) = (height, stride);
        blocks.across = blocks.stride.div_ceil(BLOCK);
        let count = blocks.across * blocks.height.div_ceil(BLOCK);
        meter.at_least(&mut blocks.is_open, count)?;
        meter.claim::<u32>(count)?;
        reserve(&mut blocks.opened, count)?;
        let words = blocks.height.saturating_mul(blocks.stride).div_ceil(8 / size_of::<T>());
        meter.at_least(&mut self.words, words.saturating_add(LINE / 8))?;
        self.origin = self.words.as_ptr().addr().wrapping_neg() % LINE / 8;
        (self.width, self.ceiling) = (size_of::<T>(), f64::INFINITY);
        Ok(ViewMut { costs: cast_slice_mut(&mut self.words[self.origin..]), blocks })
    }

    /// The cost of a cell on the map.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> f64 {
        let at = cell.row * self.blocks.stride + cell.col;
        if self.blocks.is_open.get(self.blocks.of(cell)) != Some(&true) {
            return f64::INFINITY;
        }
        with_type!(self, T => self.costs::<T>()[at].to_float())
    }

    /// Changes the cost of a cell on the map, unless its type cannot hold that one.
    #[inline]
    pub fn set(&mut self, cell: Cell, cost: f64) -> bool {
        with_type!(self, T => {
            let held = T::at_most(cost);
            let costs = cast_slice_mut::<_, T>(&mut self.words[self.origin..]);
            let fits = held.to_float() == cost;
            if fits {
                *ViewMut { costs, blocks: &mut self.blocks }.entry(cell) = held;
                self.ceiling = if cost.is_finite() { self.ceiling.max(cost) } else { self.ceiling };
            }
            fits
        })
    }

    /// The bytes of each cost.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Gives a bit for each cell of a row that differs on another distance map of the same [`width`](Self::width), and a
    /// word of those for each block.
    pub fn compare_row(
        &self,
        other: &Self,
        set: InstructionSet,
        row: usize,
        cols: usize,
        differs: &mut [u32],
    ) {
        with_type!(self, T => {
            let ((own, own_open), (others, others_open)) = (self.row_of::<T>(row, cols), other.row_of::<T>(row, cols));
            let (none, mut block) = (&[T::NONE; BLOCK], 0);
            differs.fill(0);
            while block < own_open.len() {
                let both = (block..own_open.len()).take_while(|&at| own_open[at] & others_open[at]).count();
                let run = block * BLOCK..cols.min((block + both.max(1)) * BLOCK);
                if own_open[block] | others_open[block] {
                    let [own, others] = [(own, own_open), (others, others_open)]
                        .map(|(costs, is_open)| if is_open[block] { &costs[run.clone()] } else { &none[..run.len()] });
                    mark_unequal(set, own, others, &mut differs[block..]);
                }
                block += both.max(1);
            }
        })
    }

    /// A row's costs, and which of its blocks are open.
    #[inline(always)]
    fn row_of<T: Cost>(&self, row: usize, cols: usize) -> (&[T], &[bool]) {
        let Blocks { is_open, stride, .. } = &self.blocks;
        (
            &self.costs()[row * stride..][..cols],
            &is_open[self.blocks.of(Cell::new(row, 0))..][..cols.div_ceil(BLOCK)],
        )
    }

    #[inline(always)]
    pub fn prefetch(&self, cell: Cell) {
        let (stride, at) = (self.blocks.stride * self.width, 8 * self.origin + cell.col * self.width);
        prefetch_around(cast_slice::<_, u8>(&self.words), at + cell.row * stride, stride);
    }

    /// Writes the costs of one of the map's rows.
    #[inline(always)]
    pub fn write_row(&self, row: usize, out: &mut [f64]) {
        if self.blocks.opened.is_empty() {
            return out.fill(f64::INFINITY);
        }
        with_type!(self, T => self.write_row_of::<T>(row, out))
    }

    #[inline(always)]
    fn write_row_of<T: Cost>(&self, row: usize, out: &mut [f64]) {
        let costs = &self.costs::<T>()[row * self.blocks.stride..][..out.len()];
        let is_open = &self.blocks.is_open[self.blocks.of(Cell::new(row, 0))..];
        let ((outs, last_out), (runs, last_run)) = (out.as_chunks_mut::<BLOCK>(), costs.as_chunks::<BLOCK>());
        for ((out, run), &is_open) in outs.iter_mut().zip(runs).zip(is_open) {
            // By value, as the compiler copies a cell at a time where the two might overlap.
            let run = *run;
            write_run(out, &run, is_open);
        }
        write_run(last_out, last_run, is_open.get(runs.len()) == Some(&true));
    }

    /// The largest finite cost, or any bound on it that is below `enough`.
    pub fn max(&self, enough: f64) -> f64 {
        if self.ceiling < enough {
            return self.ceiling;
        }
        with_type!(self, T => self.max_of::<T>())
    }

    /// Gives each cell the lesser of its cost and its cost on a distance map with the same blocks open.
    #[inline(always)]
    pub fn lower_to<T: Cost>(&mut self, other: &Self) {
        let (costs, others) = (cast_slice_mut::<_, T>(&mut self.words[self.origin..]), other.costs::<T>());
        for &block in &self.blocks.opened {
            for row in self.blocks.rows(block as usize) {
                for (cost, &other) in costs[row.clone()].iter_mut().zip(&others[row]) {
                    *cost = if other < *cost { other } else { *cost };
                }
            }
        }
    }

    pub fn has_floats(&self) -> bool {
        self.width == size_of::<f64>()
    }

    fn is_unpadded_floats(&self, map: &Layers) -> bool {
        self.has_floats() && (self.blocks.height, self.blocks.stride) == (map.rows, map.cols)
    }

    /// Opens what is still closed, if that lets [`as_floats`](Self::as_floats) give them, and it is not nearly all.
    pub fn open_floats(&mut self, map: &Layers) {
        if self.is_unpadded_floats(map) && self.blocks.opened.len() * BLOCK_CELLS * 8 >= map.cells() {
            let costs = cast_slice_mut::<_, f64>(&mut self.words[self.origin..]);
            ViewMut { costs, blocks: &mut self.blocks }.open_rest();
        }
    }

    /// Every cell's cost by its layer index, if that is how they lie.
    pub fn as_floats(&self, map: &Layers) -> Option<&[f64]> {
        let is_open = self.blocks.opened.len() == self.blocks.across * map.rows.div_ceil(BLOCK);
        (self.is_unpadded_floats(map) && is_open).then(|| &self.costs()[..map.cells()])
    }

    /// Adds those of another distance map to its costs, which are floats. A sum that overflows stays finite.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        let (costs, blocks) = (cast_slice_mut::<_, f64>(&mut self.words[self.origin..]), &self.blocks);
        for &block in &blocks.opened {
            for row in blocks.rows(block as usize) {
                let (first, mut run) =
                    (Cell::new(row.start / blocks.stride, row.start % blocks.stride), [f64::INFINITY; BLOCK]);
                let Blocks { height, stride, is_open, .. } = &other.blocks;
                if first.row < *height && first.col < *stride && is_open[other.blocks.of(first)] {
                    let place =
                        first.row * stride + first.col..first.row * stride + (first.col + BLOCK).min(*stride);
                    with_type!(other, T => write_run(&mut run, &other.costs::<T>()[place], true));
                }
                for (cost, onward) in costs[row].iter_mut().zip(run) {
                    let is_finite = (*cost < f64::INFINITY) & (onward < f64::INFINITY);
                    *cost = if is_finite & (*cost + onward > f64::MAX) { f64::MAX } else { *cost + onward };
                }
            }
        }
    }

    /// Replaces each cost by its remainder, given a power of two. Returns the largest cost before, and after.
    #[inline(always)]
    pub fn reduce_modulo(&mut self, modulus: f64) -> [f64; 2] {
        let (mask, inverse) = ((modulus as u64 - 1) as u32, 1.0 / modulus);
        match self.width {
            2 => self.replace_each(|cost: u16| cost & mask as u16),
            4 => self.replace_each(|cost: u32| cost & mask),
            _ => self.replace_each(|cost: f64| cost - (cost * inverse).floor() * modulus),
        }
    }

    /// Replaces each cost, on a distance map of floats.
    #[inline(always)]
    pub fn replace_floats(&mut self, new: impl Fn(f64) -> f64) {
        assert!(self.has_floats());
        self.replace_each(new);
    }

    #[inline(always)]
    fn replace_each<T: Cost>(&mut self, new: impl Fn(T) -> T) -> [f64; 2] {
        let costs = cast_slice_mut::<_, T>(&mut self.words[self.origin..]);
        let larger = |most: T, cost: T| if cost > most { cost } else { most };
        // For each column of a block, so that no row waits for a reduction.
        let [mut before, mut after] = [[T::zeroed(); BLOCK]; 2];
        for &block in &self.blocks.opened {
            for row in self.blocks.rows(block as usize) {
                for ((cost, before), after) in costs[row].iter_mut().zip(&mut before).zip(&mut after) {
                    let old = if *cost < T::NONE { *cost } else { T::zeroed() };
                    let new = new(old);
                    *cost = if *cost < T::NONE { new } else { T::NONE };
                    (*before, *after) = (larger(*before, old), larger(*after, new));
                }
            }
        }
        let most = [before, after].map(|most| most.into_iter().fold(T::zeroed(), larger));
        self.ceiling = most[1].to_float();
        most.map(Cost::to_float)
    }

    fn max_of<T: Cost>(&self) -> f64 {
        let rows = self.blocks.opened.iter().flat_map(|&block| self.blocks.rows(block as usize));
        let larger = |most: T, &cost: &T| if cost > most && cost < T::NONE { cost } else { most };
        rows.fold(T::zeroed(), |most, row| self.costs()[row].iter().fold(most, larger)).to_float()
    }

    #[inline(always)]
    fn costs<T: Cost>(&self) -> &[T] {
        cast_slice(&self.words[self.origin..])
    }
}

#[inline(always)]
fn write_run<T: Cost>(out: &mut [f64], costs: &[T], is_open: bool) {
    if is_open {
        out.iter_mut().zip(costs).for_each(|(out, cost)| *out = cost.to_float());
    } else {
        out.fill(f64::INFINITY);
    }
}

/// A distance map that a search is writing. A cell must be opened before its cost is touched.
pub(crate) struct ViewMut<'a, T> {
    pub costs: &'a mut [T],
    blocks: &'a mut Blocks,
}

impl<T: Cost> ViewMut<'_, T> {
    /// Places in [`costs`](Self::costs) from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.blocks.stride
    }

    /// Opens a cell, and gives its cost.
    #[inline(always)]
    pub fn entry(&mut self, cell: Cell) -> &mut T {
        self.open(cell);
        &mut self.costs[cell.row * self.blocks.stride + cell.col]
    }

    /// Opens a window that is no larger than a block.
    #[inline(always)]
    pub fn open_window(&mut self, window: &Window) {
        for row in [window.rows.start, window.rows.end - 1] {
            for col in [window.cols.start, window.cols.end - 1] {
                self.open(Cell::new(row, col));
            }
        }
    }

    /// Opens every cell of a distance map that has just been reset.
    pub fn open_all(&mut self) {
        let Blocks { height, stride, across, is_open, opened } = self.blocks;
        let count = *across * height.div_ceil(BLOCK);
        is_open[..count].fill(true);
        opened.extend(0..count as u32);
        self.costs[..*height * *stride].fill(T::NONE);
    }

    /// Opens every cell that is not open yet, in the order of memory.
    fn open_rest(&mut self) {
        let Blocks { height, stride, across, is_open, opened } = self.blocks;
        for (row, costs) in self.costs.chunks_mut(*stride).take(*height).enumerate() {
            let runs = costs.chunks_mut(BLOCK).zip(&is_open[row / BLOCK * *across..]);
            runs.filter(|(_, is_open)| !**is_open).for_each(|(run, _)| run.fill(T::NONE));
        }
        let blocks = (0..).zip(&mut is_open[..*across * height.div_ceil(BLOCK)]);
        opened.extend(
            blocks.filter_map(|(block, is_open)| (!std::mem::replace(is_open, true)).then_some(block)),
        );
    }

    /// Lends `work` a view of each stripe of so many rows, which is a multiple of a block's. None may be open yet.
    pub fn in_stripes<R>(self, rows: usize, work: impl FnOnce(Vec<ViewMut<T>>) -> R) -> Result<R, Error> {
        let &mut Blocks { height, stride, across, .. } = self.blocks;
        let (count, mut stripes) = (rows / BLOCK * across, Vec::new());
        for top in (0..height).step_by(rows) {
            let (height, is_open, mut opened) = (rows.min(height - top), zeroed(count)?, Vec::new());
            reserve(&mut opened, count)?;
            push(&mut stripes, Blocks { height, stride, across, is_open, opened })?;
        }
        let views = self.costs.chunks_mut(rows * stride).zip(&mut stripes);
        let outcome = work(collected(views.map(|(costs, blocks)| ViewMut { costs, blocks }))?);
        for (first, stripe) in (0..).step_by(count).zip(stripes) {
            for block in stripe.opened.into_iter().map(|block| first + block) {
                self.blocks.is_open[block as usize] = true;
                self.blocks.opened.push(block);
            }
        }
        Ok(outcome)
    }

    /// How many blocks have been opened.
    pub fn opened(&self) -> usize {
        self.blocks.opened.len()
    }

    #[inline(always)]
    fn open(&mut self, cell: Cell) {
        let block = self.blocks.of(cell);
        if !self.blocks.is_open[block] {
            self.blank(block);
        }
    }

    #[cold]
    fn blank(&mut self, block: usize) {
        self.blocks.is_open[block] = true;
        self.blocks.opened.push(block as u32);
        for row in self.blocks.rows(block) {
            // A length that the compiler knows takes a few stores.
            match <&mut [T; BLOCK]>::try_from(&mut self.costs[row.clone()]) {
                Ok(whole) => *whole = [T::NONE; BLOCK],
                Err(_) => self.costs[row].fill(T::NONE),
            }
        }
    }
}
