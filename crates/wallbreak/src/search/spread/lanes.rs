//! A row of a tile as one vector: sixteen `u32` or eight `f64`.

use fearless_simd::{Simd, SimdBase, f64x8, u8x64, u32x16};

use crate::field::Cost;
use crate::grid::Numbers;

/// The rows of a tile.
pub(super) const ROWS: usize = 16;

/// A type in which tiles are settled.
pub(super) trait Lane: Cost {
    /// The cells in a row of a tile.
    const LANES: usize;
    type Row<S: Simd>: SimdBase<S, Element = Self, ByteVector = u8x64<S>>;

    /// The same number, if the type holds it. It never gives more than [`Cost::NONE`].
    fn of(value: f64) -> Self;

    /// The same number, which may be above [`Cost::NONE`] for a cell that is never entered.
    fn of_whole(value: u32) -> Self;

    /// Each lane's left neighbour and its right one, with `beyond` past the ends.
    ///
    /// Not by `shift_elements_left`, whose 65 inlined arms take minutes to compile in a kernel of this size.
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2];
}

impl Lane for u32 {
    const LANES: usize = 16;
    type Row<S: Simd> = u32x16<S>;

    #[inline(always)]
    fn of(value: f64) -> Self {
        (value as i32).cast_unsigned()
    }

    #[inline(always)]
    fn of_whole(value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2] {
        [beyond.slide::<15>(row), row.slide::<1>(beyond)]
    }
}

impl Lane for f64 {
    const LANES: usize = 8;
    type Row<S: Simd> = f64x8<S>;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn of_whole(value: u32) -> Self {
        value.into()
    }

    #[inline(always)]
    fn beside<S: Simd>(row: Self::Row<S>, beyond: Self::Row<S>) -> [Self::Row<S>; 2] {
        [beyond.slide::<7>(row), row.slide::<1>(beyond)]
    }
}

/// Fills `rows` from a layer, the first from `start` and each `stride` after the last. Past the layer's end
/// they are 0.
#[inline(always)]
pub(super) fn load<T: Lane, S: Simd>(layer: &Numbers, start: usize, stride: usize, rows: &mut [T::Row<S>]) {
    match layer {
        Numbers::Bytes(values) => convert(&values[start..], stride, rows, |byte| T::of_whole(byte.into())),
        Numbers::Words(values) => convert(&values[start..], stride, rows, T::of_whole),
        Numbers::Floats(values) => convert(&values[start..], stride, rows, T::of),
    }
}

#[inline(always)]
fn convert<N: Copy + Default, V: SimdBase<S>, S: Simd>(
    values: &[N],
    stride: usize,
    rows: &mut [V],
    lane: impl Fn(N) -> V::Element,
) {
    for (at, row) in rows.iter_mut().enumerate() {
        let start = at * stride;
        let last;
        let run = match values.get(start..start + V::LEN) {
            Some(run) => run,
            None => {
                last = padded(&values[start..]);
                &last[..V::LEN]
            }
        };
        for col in 0..V::LEN {
            row[col] = lane(run[col]);
        }
    }
}

#[cold]
fn padded<N: Copy + Default>(values: &[N]) -> [N; 16] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or_default())
}
