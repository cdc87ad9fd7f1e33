//! What a slope does to a move's cost.
//!
//! A slope is a move's rise over its length. The arithmetic here has no branch and no call to the platform's
//! mathematics, so that it runs in vectors, and gives the same bits everywhere.

use std::f64::consts::{LN_2, LOG2_E};
use std::str::FromStr;

use crate::error::Error;

/// A move with a greater factor is forbidden, so that sums cannot overflow. Tobler's reaches it at a slope of 177.
pub(crate) const GREATEST_FACTOR: f64 = 1e270;

/// The factor by which a move's slope multiplies its cost. See [`Rules::slope_cost`](crate::Rules::slope_cost).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum SlopeCost {
    /// Seconds a metre by the hiking function of Tobler (1993): `0.6 × exp(3.5 × |slope + 0.05|)`.
    Tobler,
    /// Seconds a metre by Naismith's rule, as Langmuir (1984) extends it and GRASS `r.walk` has it: `0.72 + 6 × slope`
    /// uphill, `0.72 + 1.9998 × slope` down to a slope of -0.2125, and `0.72 - 1.9998 × slope` below that.
    Naismith,
    /// Rows of a slope and its factor, joined by straight lines. The slopes must rise, and any outside them is
    /// forbidden, as is one whose factor is infinite.
    Table(#[cfg_attr(feature = "serde", serde(with = "crate::saved::floats"))] Vec<[f64; 2]>),
}

impl FromStr for SlopeCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_tobler = Error::pick("slope_cost", text, &[("tobler", true), ("naismith", false)])?;
        Ok(if is_tobler { Self::Tobler } else { Self::Naismith })
    }
}

impl SlopeCost {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self::Table(rows) = self else { return Ok(()) };
        let refuse = |expected: &str, found| {
            Err(Error::BadOption { option: "the table of slope costs", expected: expected.into(), found })
        };
        if let Some([slope, factor]) =
            rows.iter().find(|[slope, factor]| !(slope.abs() < 1e300 && *factor >= 0.0))
        {
            return refuse("finite slopes with factors from 0 up", format!("{slope},{factor}"));
        }
        match rows.windows(2).find(|pair| pair[0][0] >= pair[1][0]) {
            Some(pair) => {
                refuse("in order of rising slope", format!("{} and then {}", pair[0][0], pair[1][0]))
            }
            None if rows.is_empty() => refuse("one row or more", "empty".into()),
            None => Ok(()),
        }
    }

    /// The least factor, one that few moves pass, and the greatest.
    pub(crate) fn range(&self) -> [f64; 3] {
        match self {
            Self::Tobler => [0.599, 4.0, GREATEST_FACTOR],
            Self::Naismith => [0.295, 4.0, GREATEST_FACTOR],
            Self::Table(rows) => {
                let factors = rows.iter().map(|row| row[1]).filter(|factor| factor.is_finite());
                let most = factors.clone().fold(0.0, f64::max).min(GREATEST_FACTOR);
                [factors.fold(most, f64::min), most, most]
            }
        }
    }
}

/// The rules about slopes.
#[derive(Clone, Copy)]
pub(crate) struct Slopes<'a> {
    pub cost: Option<&'a SlopeCost>,
    /// The steepest that is allowed, up and down.
    pub limits: [f64; 2],
}

impl Slopes<'_> {
    /// The factors of moves with these slopes, and those of the moves back. They are infinite where a move is
    /// forbidden, or its slope is not a number.
    #[inline(always)]
    pub fn factors<const N: usize>(&self, slopes: &[f64; N]) -> [[f64; N]; 2] {
        match self.cost {
            None => self.each(slopes, |_| [1.0; 2]),
            Some(SlopeCost::Tobler) => self.each(slopes, tobler),
            Some(SlopeCost::Naismith) => self.each(slopes, naismith),
            Some(SlopeCost::Table(rows)) => {
                self.each(slopes, |steepness| [interpolate(rows, steepness), interpolate(rows, -steepness)])
            }
        }
    }

    /// `factors` gives those up and down a slope that is so steep.
    #[inline(always)]
    fn each<const N: usize>(&self, slopes: &[f64; N], factors: impl Fn(f64) -> [f64; 2]) -> [[f64; N]; 2] {
        let (mut there, mut back, [most_up, most_down]) = ([0.0; N], [0.0; N], self.limits);
        for at in 0..N {
            let (slope, steepness) = (slopes[at], slopes[at].abs());
            let [up, down] = factors(steepness);
            let up = if (steepness <= most_up) & (up <= GREATEST_FACTOR) { up } else { f64::INFINITY };
            let down =
                if (steepness <= most_down) & (down <= GREATEST_FACTOR) { down } else { f64::INFINITY };
            (there[at], back[at]) =
                (if slope < 0.0 { down } else { up }, if slope > 0.0 { down } else { up });
        }
        [there, back]
    }
}

#[inline(always)]
fn tobler(steepness: f64) -> [f64; 2] {
    /// 0.6 × exp(±0.175).
    const LEVEL: [f64; 2] = [0.714_747_729_967_414_9, 0.503_674_212_461_524_4];
    /// Adding this rounds to a whole number, and leaves that in the low bits with the bias of an exponent.
    const ROUND: f64 = ((1u64 << 52) + 1023) as f64;
    let power = if steepness < 200.0 { 3.5 * steepness } else { 700.0 };
    let halvings = power * LOG2_E + ROUND;
    let rest = power - (halvings - ROUND) * LN_2;
    // Taylor's series, to 1e-14. Its even and odd terms give exp(-rest) as well.
    let x = rest * rest;
    let even = 1.0
        + x * (0.5 + x * (1.0 / 24.0 + x * (1.0 / 720.0 + x * (1.0 / 40_320.0 + x * (1.0 / 3_628_800.0)))));
    let odd = 1.0 / 120.0 + x * (1.0 / 5_040.0 + x * (1.0 / 362_880.0 + x * (1.0 / 39_916_800.0)));
    let odd = rest * (1.0 + x * (1.0 / 6.0 + x * odd));
    let growth = (even + odd) * f64::from_bits(halvings.to_bits() << 52);
    [growth * LEVEL[0], if steepness < 0.05 { (even - odd) * LEVEL[0] } else { growth * LEVEL[1] }]
}

#[inline(always)]
fn naismith(steepness: f64) -> [f64; 2] {
    [0.72 + 6.0 * steepness, 0.72 + if steepness > 0.2125 { 1.9998 } else { -1.9998 } * steepness]
}

fn interpolate(rows: &[[f64; 2]], slope: f64) -> f64 {
    let above = rows.partition_point(|row| row[0] < slope);
    match (rows.get(above.wrapping_sub(1)), rows.get(above)) {
        (_, Some(&[own, factor])) if own == slope => factor,
        (Some(&[from, first]), Some(&[to, last])) if first.max(last).is_finite() => {
            (first + (last - first) * ((slope - from) / (to - from))).clamp(first.min(last), first.max(last))
        }
        _ => f64::INFINITY,
    }
}
