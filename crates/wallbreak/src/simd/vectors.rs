//! Instruction sets, by `fearless_simd`.

/// What every processor of this kind has. On other kinds, kernels run lane by lane.
#[cfg(target_arch = "x86_64")]
type Baseline = fearless_simd::Sse2;
#[cfg(target_arch = "aarch64")]
type Baseline = fearless_simd::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
type Baseline = fearless_simd::WasmSimd128;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
type Baseline = fearless_simd::Fallback;

/// Proof that the processor has an instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

/// The sets that this processor has, slowest first, with their names.
pub(super) fn detect() -> impl Iterator<Item = (Token, &'static str)> {
    let _level = fearless_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let sets = [
        (_level.as_sse2().map(Token::Baseline), "portable"),
        (_level.as_avx2().map(Token::Avx2), "avx2"),
        (_level.as_avx512().map(Token::Avx512), "avx512"),
    ];
    #[cfg(target_arch = "aarch64")]
    let sets = ["portable", "neon"].map(|name| (_level.as_neon().map(Token::Baseline), name));
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let sets = ["portable", "wasm"].map(|name| (_level.as_wasm_simd128().map(Token::Baseline), name));
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
    let sets = [(Some(Token::Baseline(Baseline::new())), "portable")];
    sets.into_iter().filter_map(|(token, name)| Some((token?, name)))
}

/// Asks the processor to start fetching an item. The place may be past the end. It does nothing but on x86-64.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(sse2: Sse2, place: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(place);
            }
        );
        fetch(sse2, items.as_ptr().wrapping_add(at).cast());
    }
    let _ = (items, at);
}

/// Compiles `$body` once for each instruction set, and runs the copy for `$set` with `$simd` as its token.
///
/// Whatever the body calls in its hot loop must be `#[inline(always)]`, or it is compiled for the baseline.
/// Unlike `fearless_simd::dispatch!`, this leaves out SSE4.2, which saves a copy of each kernel.
macro_rules! vectorized {
    ($set:expr, $simd:ident => $body:expr) => {
        match $set.0 {
            $crate::simd::Token::Baseline($simd) => $crate::simd::vectorized!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx2($simd) => $crate::simd::vectorized!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Token::Avx512($simd) => $crate::simd::vectorized!(@run $simd, $body),
        }
    };
    (@run $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use vectorized;

/// The part of [`mark_unequal`](super::mark_unequal) that fills whole vectors, for `u16`, `u32` or `f64`. It gives the
/// words that it has written.
pub(super) fn mark_unequal_words<T: bytemuck::Pod>(
    set: super::InstructionSet,
    one: &[[T; 32]],
    other: &[[T; 32]],
    bits: &mut [u32],
) -> usize {
    use bytemuck::cast_slice;
    use fearless_simd::{SimdBase, SimdMask, f64x8, u16x32, u32x16};
    macro_rules! equal {
        ($simd:ident, $vector:ident, $one:ident, $other:ident) => {{
            let (lanes, mut equal) = (64 / size_of::<T>(), 0);
            for first in (0..32).step_by(lanes) {
                let one = $vector::from_slice($simd, cast_slice(&$one[first..][..lanes]));
                let other = $vector::from_slice($simd, cast_slice(&$other[first..][..lanes]));
                equal |= (one.simd_eq(other).to_bitmask() as u32) << first;
            }
            equal
        }};
    }
    vectorized!(set, simd => for (word, (one, other)) in bits.iter_mut().zip(one.iter().zip(other)) {
        *word = !match size_of::<T>() {
            2 => equal!(simd, u16x32, one, other),
            4 => equal!(simd, u32x16, one, other),
            _ => equal!(simd, f64x8, one, other),
        };
    });
    one.len()
}
