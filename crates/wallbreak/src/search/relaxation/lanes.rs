//! A row of a tile as one vector: sixteen `u32` or eight `f64`.

use std::ops::{Add, IndexMut, Range};

use bytemuck::{cast_slice, pod_read_unaligned};
use fearless_simd::{Simd, SimdBase, f64x8, u8x64, u32x16};

use super::tiles::{SIDE, side_for};
use crate::cell::Cell;
use crate::field::Cost;
use crate::grid::{Layers, Numbers, Plane, pack, with_numbers};
use crate::search::dijkstra::Steps;

/// A type in which tiles are settled.
pub(super) trait Lane: Cost + From<u32> + Add<Output = Self> {
    /// The cells along each side of a tile.
    const LANES: usize = side_for::<Self>();
    type Row<S: Simd>: SimdBase<S, Element = Self, ByteVector = u8x64<S>>;
    /// A tile's rows, and two more.
    type Rows<S: Simd>: IndexMut<usize, Output = Self::Row<S>> + AsMut<[Self::Row<S>]> + Copy;

    fn rows<S: Simd>(each: Self::Row<S>) -> Self::Rows<S>;

    /// The same number, if the type holds it. It never gives more than [`Cost::NONE`].
    fn of(value: f64) -> Self;

    /// Each lane's left neighbour and its right one, with `beyond` past the ends.
    ///
    /// Not by `shift_elements_left`, whose 65 inlined arms take minutes to compile in a kernel of this size.
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2];
}

impl Lane for u32 {
    type Row<S: Simd> = u32x16<S>;
    type Rows<S: Simd> = [u32x16<S>; Self::LANES + 2];

    #[inline(always)]
    fn rows<S: Simd>(each: Self::Row<S>) -> Self::Rows<S> {
        [each; _]
    }

    #[inline(always)]
    fn of(value: f64) -> Self {
        (value as i32).cast_unsigned()
    }

    #[inline(always)]
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2] {
        [beyond.slide::<15>(row), row.slide::<1>(beyond)]
    }
}

impl Lane for f64 {
    type Row<S: Simd> = f64x8<S>;
    type Rows<S: Simd> = [f64x8<S>; Self::LANES + 2];

    #[inline(always)]
    fn rows<S: Simd>(each: Self::Row<S>) -> Self::Rows<S> {
        [each; _]
    }

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2] {
        [beyond.slide::<7>(row), row.slide::<1>(beyond)]
    }
}

/// Where each row of a square lies in a slice that starts with it and has rows `stride` apart. The slice's length
/// is checked here, in a form that lets the compiler drop the check of each row.
#[inline(always)]
pub(super) fn rows_of(side: usize, stride: usize, len: usize) -> impl Fn(usize) -> Range<usize> {
    let stride = stride as u32 as usize;
    assert!((side - 1) * stride + side <= len);
    move |at| at * stride..at * stride + side
}

/// Fills `rows` with a layer's numbers under the tile at `corner`. What it gives for cells off the map has no meaning.
#[inline(always)]
pub(super) fn load<T: Lane, S: Simd>(layer: &Numbers, map: &Layers, corner: Cell, rows: &mut [T::Row<S>]) {
    match layer {
        Numbers::Bytes(values) => convert(values, map, corner, rows, |byte| u32::from(byte).into()),
        Numbers::Words(values) => convert(values, map, corner, rows, T::from),
        Numbers::Singles(values) => convert(values, map, corner, rows, |single| T::of(single.into())),
        Numbers::Floats(values) => convert(values, map, corner, rows, T::of),
    }
}

/// As [`load`], with any conversion.
#[inline(always)]
pub(super) fn convert<N: Copy + Default, V: SimdBase<S>, S: Simd>(
    values: &[N],
    map: &Layers,
    corner: Cell,
    rows: &mut [V],
    lane: impl Fn(N) -> V::Element,
) {
    let (mut values, mut stride, last) = (&values[map.index(corner)..], map.cols, &mut None);
    if values.len() < (V::LEN - 1) * stride + V::LEN {
        (values, stride) = (last.insert(padded(values, stride)), SIDE);
    }
    let place = rows_of(V::LEN, stride, values.len());
    for (at, row) in rows[..V::LEN].iter_mut().enumerate() {
        // By value, as the compiler goes a cell at a time where two slices might overlap.
        let mut run = [N::default(); SIDE];
        run[..V::LEN].copy_from_slice(&values[place(at)]);
        for col in 0..V::LEN {
            row[col] = lane(run[col]);
        }
    }
}

/// A tile of numbers that reaches past the layer's end.
#[cold]
fn padded<N: Copy + Default>(values: &[N], stride: usize) -> [N; SIDE * SIDE] {
    std::array::from_fn(|at| values.get(at / SIDE * stride + at % SIDE).copied().unwrap_or_default())
}

/// A plane's bits under the tile at `corner`, and 0 for cells that are blocked or off the map.
#[inline(always)]
pub(super) fn bits<T: Lane>(steps: &Steps, plane: &Plane, corner: Cell) -> [u32; SIDE] {
    let map = steps.layers;
    let (on_map, first) = ((1 << T::LANES.min(map.cols - corner.col)) - 1, plane.bit_index(corner));
    let mut rows = [0; SIDE];
    if cfg!(target_endian = "little") && corner.row + T::LANES <= map.rows {
        let (bytes, stride) = (&cast_slice(plane.words())[first / 8..], (8 * plane.stride()) as u32 as usize);
        assert!((T::LANES - 1) * stride + 4 <= bytes.len());
        for (at, row) in rows[..T::LANES].iter_mut().enumerate() {
            *row = pod_read_unaligned::<u32>(&bytes[at * stride..at * stride + 4]) >> (first % 8) & on_map;
        }
    } else {
        for (at, row) in rows[..T::LANES.min(map.rows - corner.row)].iter_mut().enumerate() {
            let pair = &plane.words()[first / 64 + at * plane.stride()..];
            *row = ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (first % 64)) as u32 & on_map;
        }
    }
    if !steps.blocked.is_empty() {
        rows = without_blocked(steps, corner, T::LANES, rows);
    }
    rows
}

/// A bit for each special cell, such as a gate, under the largest tile at `corner`.
#[inline(always)]
pub(super) fn specials(map: &Layers, corner: Cell) -> [u32; SIDE] {
    above_zero(&map.specials, map, corner)
}

/// The same for those cells, and for any other whose moves a [local filter](crate::board::Topology) may take away.
#[inline(always)]
pub(super) fn filtered(steps: &Steps, corner: Cell) -> [u32; SIDE] {
    let (map, mut rows) = (steps.layers, specials(steps.layers, corner));
    if steps.topology.doors().is_some() {
        let (specials, on_map) = (rows, (1 << SIDE.min(map.cols - corner.col)) - 1);
        for (at, row) in rows.iter_mut().enumerate().take(map.rows - corner.row) {
            let column = specials[at.saturating_sub(1)] | specials[at] | specials[(at + 1).min(SIDE - 1)];
            *row = (column << 1 | column | column >> 1) & on_map;
        }
    }
    rows.iter_mut().zip(above_zero(&map.fenced, map, corner)).for_each(|(row, fenced)| *row |= fenced);
    rows
}

#[inline(always)]
fn above_zero(layer: &Option<Numbers>, map: &Layers, corner: Cell) -> [u32; SIDE] {
    let (mut rows, width) = ([0; SIDE], SIDE.min(map.cols - corner.col));
    let Some(layer) = layer else { return rows };
    // Most tiles have none, which whole rows of bytes tell at once.
    if let (Numbers::Bytes(bytes), true) = (layer, width == SIDE && corner.row + SIDE <= map.rows) {
        let row = |at: usize| pod_read_unaligned::<u128>(&bytes[map.index(corner) + at * map.cols..][..SIDE]);
        if (0..SIDE).fold(0, |any, at| any | row(at)) == 0 {
            return rows;
        }
    }
    for (bits, first) in rows.iter_mut().zip((corner.row..map.rows).map(|row| row * map.cols + corner.col)) {
        *bits =
            with_numbers!(layer, values => pack(&values[first..][..width], |value| value > 0 as _)) as u32;
    }
    rows
}

#[inline(never)]
fn without_blocked(steps: &Steps, corner: Cell, side: usize, mut rows: [u32; SIDE]) -> [u32; SIDE] {
    for (row, bits) in (corner.row..).zip(&mut rows[..side]) {
        *bits &= !steps.blocked.bits_from(Cell::new(row, corner.col), side);
    }
    rows
}
