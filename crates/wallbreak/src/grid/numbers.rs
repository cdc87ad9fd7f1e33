//! One number for each cell of a map, in the narrowest type that holds them all exactly.

use crate::error::Error;
use crate::fallible::{collected, copied, reserve, zeroed};

/// Numbers, row after row with no padding. It widens as needed and never narrows, so a
/// search must not let its choice among equal paths depend on the variant.
#[derive(Clone, Debug)]
pub(crate) enum Numbers {
    Bytes(Vec<u8>),
    Words(Vec<u32>),
    Singles(Vec<f32>),
    Floats(Vec<f64>),
}

/// Runs `$body` with `$values` as the vector inside, whatever its type.
macro_rules! with_numbers {
    ($numbers:expr, $values:ident => $body:expr) => {
        match $numbers {
            $crate::grid::Numbers::Bytes($values) => $body,
            $crate::grid::Numbers::Words($values) => $body,
            $crate::grid::Numbers::Singles($values) => $body,
            $crate::grid::Numbers::Floats($values) => $body,
        }
    };
}
pub(crate) use with_numbers;

/// Adding this to a whole number below 2^52 leaves the number in the low bits. Unlike a cast, it vectorises.
pub(super) const INTEGER_SHIFT: f64 = (1u64 << 52) as f64;

#[inline(always)]
fn low_bits(value: f64) -> u64 {
    (value + INTEGER_SHIFT).to_bits()
}

impl Numbers {
    pub fn zeros(len: usize) -> Result<Self, Error> {
        zeroed(len).map(Self::Bytes)
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        match self {
            Self::Bytes(values) => copied(values).map(Self::Bytes),
            Self::Words(values) => copied(values).map(Self::Words),
            Self::Singles(values) => copied(values).map(Self::Singles),
            Self::Floats(values) => copied(values).map(Self::Floats),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        match self {
            Self::Bytes(values) => values[index].into(),
            Self::Words(values) => values[index].into(),
            Self::Singles(values) => values[index].into(),
            Self::Floats(values) => values[index],
        }
    }

    /// As [`get`](Self::get), for a layer of whole numbers.
    #[inline(always)]
    pub fn whole(&self, index: usize) -> u32 {
        with_numbers!(self, values => values[index] as _)
    }

    pub fn set(&mut self, index: usize, value: f64) -> Result<(), Error> {
        self.widen_for(&[value])?;
        with_numbers!(self, values => values[index] = value as _);
        Ok(())
    }

    #[inline(always)]
    pub fn extend(&mut self, more: &[f64]) -> Result<(), Error> {
        self.widen_for(more)?;
        with_numbers!(self, values => reserve(values, more.len()))?;
        match self {
            Self::Bytes(values) => values.extend(more.iter().map(|&value| low_bits(value) as u8)),
            Self::Words(values) => values.extend(more.iter().map(|&value| low_bits(value) as u32)),
            Self::Singles(values) => values.extend(more.iter().map(|&value| (value + 0.0) as f32)),
            Self::Floats(values) => values.extend(more.iter().map(|&value| value + 0.0)),
        }
        Ok(())
    }

    /// Appends zeros.
    pub fn grow(&mut self, more: usize) -> Result<(), Error> {
        with_numbers!(self, values => {
            reserve(values, more)?;
            values.resize(values.len() + more, Default::default());
        });
        Ok(())
    }

    #[inline(always)]
    pub fn widen_for(&mut self, more: &[f64]) -> Result<(), Error> {
        let is_single = |value: f64| (f64::from(value as f32) == value) | value.is_nan();
        let are_singles = || more.iter().fold(true, |all, &value| all & is_single(value));
        let (mut whole, mut bits) = (true, 0);
        for &value in if matches!(self, Self::Bytes(_) | Self::Words(_)) { more } else { &[] } {
            whole &= value + INTEGER_SHIFT - INTEGER_SHIFT == value;
            bits |= low_bits(value) ^ INTEGER_SHIFT.to_bits();
        }
        let fits_words = whole && bits <= u32::MAX.into();
        *self = match &*self {
            Self::Bytes(values) if !fits_words && are_singles() => Self::Singles(widened(values, f32::from)?),
            Self::Words(values)
                if !fits_words && are_singles() && values.iter().all(|&word| is_single(word.into())) =>
            {
                Self::Singles(widened(values, |word| word as f32)?)
            }
            Self::Bytes(values) if !fits_words => Self::Floats(widened(values, f64::from)?),
            Self::Words(values) if !fits_words => Self::Floats(widened(values, f64::from)?),
            Self::Singles(values) if !are_singles() => Self::Floats(widened(values, f64::from)?),
            Self::Bytes(values) if bits > u8::MAX.into() => Self::Words(widened(values, u32::from)?),
            _ => return Ok(()),
        };
        Ok(())
    }
}

#[cold]
fn widened<Narrow: Copy, Wide>(
    values: &[Narrow],
    widen: impl Fn(Narrow) -> Wide,
) -> Result<Vec<Wide>, Error> {
    collected(values.iter().map(|&value| widen(value)))
}
