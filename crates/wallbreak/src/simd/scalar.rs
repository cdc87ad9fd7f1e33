//! What stands in for [instruction sets](super) without the `simd` feature.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token;

pub(super) fn detect() -> impl Iterator<Item = (Token, &'static str)> {
    [(Token, "portable")].into_iter()
}

#[inline(always)]
pub(crate) fn prefetch<T>(_: &[T], _: usize) {}

macro_rules! vectorized {
    ($set:expr, $simd:ident => $body:expr) => {
        $crate::simd::run(|| $body)
    };
}
pub(crate) use vectorized;

/// So that `?` and `return` mean the same in either build.
#[inline(always)]
pub(crate) fn run<T>(body: impl FnOnce() -> T) -> T {
    body()
}

pub(super) fn mark_unequal_words<T>(
    _: super::InstructionSet,
    _: &[[T; 32]],
    _: &[[T; 32]],
    _: &mut [u32],
) -> usize {
    0
}
