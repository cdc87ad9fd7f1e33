//! The choice of instruction set, and the way into a kernel that is generic over it.

#[cfg_attr(feature = "simd", path = "vectors.rs")]
#[cfg_attr(not(feature = "simd"), path = "scalar.rs")]
mod backend;

use std::fmt;

pub(crate) use backend::*;
use bytemuck::Pod;

/// A set of vector instructions that this processor has. Answers and paths are the same on all of them.
///
/// ```
/// use wallbreak::InstructionSet;
///
/// assert_eq!(InstructionSet::available()[0].name(), "portable");
/// println!("searches run on {}", InstructionSet::best());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Token, &'static str);

impl InstructionSet {
    /// The fastest set here, which a new [`Solver`](crate::Solver) uses.
    pub fn best() -> Self {
        Self::detect().last().expect("every processor has the first set")
    }

    /// Every set that this processor has, slowest first.
    pub fn available() -> Vec<Self> {
        Self::detect().collect()
    }

    /// One of `portable`, `avx2`, `avx512`, `neon` and `wasm`. The first is whatever every processor of this kind
    /// has: SSE2 on x86-64, and NEON on 64-bit Arm.
    pub fn name(self) -> &'static str {
        self.1
    }

    fn detect() -> impl Iterator<Item = Self> {
        detect().map(|(token, name)| Self(token, name))
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// As [`prefetch`], with the items a row above and below.
#[inline(always)]
pub(crate) fn prefetch_around<T>(items: &[T], at: usize, stride: usize) {
    [at.wrapping_sub(stride), at, at + stride].into_iter().for_each(|at| prefetch(items, at));
}

/// Sets a bit for each place at which two equally long runs of numbers differ, and clears the rest of those words.
pub(crate) fn mark_unequal<T: Pod + PartialEq>(
    set: InstructionSet,
    one: &[T],
    other: &[T],
    bits: &mut [u32],
) {
    let done = mark_unequal_words(set, one.as_chunks().0, other.as_chunks().0, bits);
    for (word, (one, other)) in bits.iter_mut().zip(one.chunks(32).zip(other.chunks(32))).skip(done) {
        *word = one.iter().zip(other).rev().fold(0, |word, (one, other)| word << 1 | u32::from(one != other));
    }
}
