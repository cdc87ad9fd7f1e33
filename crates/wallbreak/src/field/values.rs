//! A field's numbers, in the width that its search works in.

use crate::error::Error;
use crate::work::Meter;

/// A cost for each cell, row after row.
#[derive(Clone, Debug)]
pub(crate) enum Values {
    /// Infinity where there is no route.
    Floats(Vec<f64>),
}

impl Default for Values {
    fn default() -> Self {
        Self::Floats(Vec::new())
    }
}

impl Values {
    /// Makes this `cells` floats, all infinite.
    pub fn reset_floats(&mut self, cells: usize, meter: &mut Meter) -> Result<&mut [f64], Error> {
        let Self::Floats(floats) = self;
        meter.fill(floats, cells, f64::INFINITY)?;
        Ok(floats)
    }

    /// The cost at a layer index: infinity where there is none.
    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        let Self::Floats(floats) = self;
        floats.get(index).copied().unwrap_or(f64::INFINITY)
    }

    /// The largest finite cost.
    pub fn max(&self) -> f64 {
        let Self::Floats(floats) = self;
        floats.iter().copied().filter(|cost| cost.is_finite()).fold(0.0, f64::max)
    }
}
