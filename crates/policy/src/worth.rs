//! Expected results, and when two of them are tied.

use std::cmp::Ordering;

use minmaxer_game::MOST_ALLOWANCE;

use crate::rules::Mover;

/// A few hundred roundings that all go the same way.
const TIED_WITHIN: f64 = 1e-13;
/// What may be in doubt in a proven value, as a share of its size or of 1. Rounding has the rest of 1e-9.
pub const PROVEN_WITHIN: f64 = 5e-10;
/// A few roundings.
pub const ROUNDING: f64 = 1e-15;

/// One term of the first player's expected results from somewhere on.
///
/// Where a single player cannot surely end, every term is minus infinity. A term with no limit is infinity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Worth {
    pub mean: f64,
    /// What the mean would be with all signs dropped. Rounding is in proportion to this, so tiny chances can be told
    /// apart while sums that cancel are still tied.
    pub size: f64,
}

/// Different whole numbers are not tied, as long as a real can hold them with a few digits to spare.
#[inline]
pub fn tolerance(size: f64) -> f64 {
    (TIED_WITHIN * size).min(MOST_ALLOWANCE.max(ROUNDING * size))
}

impl Worth {
    pub const UNKNOWN: Worth = Worth { mean: f64::NAN, size: 0.0 };
    pub const NO_END: Worth = Worth { mean: f64::NEG_INFINITY, size: 0.0 };
    pub const NO_LIMIT: Worth = Worth { mean: f64::INFINITY, size: 0.0 };

    #[inline]
    pub fn exactly(mean: f64) -> Worth {
        Worth { mean, size: if mean.is_finite() { mean.abs() } else { 0.0 } }
    }

    #[inline]
    pub fn after(self, gain: f64) -> Worth {
        Worth { mean: gain + self.mean, size: gain.abs() + self.size }
    }

    #[inline]
    pub fn plus(self, other: Worth, chance: f64) -> Worth {
        Worth { mean: self.mean + chance * other.mean, size: self.size + chance * other.size }
    }

    #[inline]
    pub fn signed(self, sign: f64) -> Worth {
        Worth { mean: sign * self.mean, size: self.size }
    }

    /// Whether bounds from two sides prove a value.
    pub fn meets(self, other: Worth) -> bool {
        (self.mean - other.mean).abs() <= PROVEN_WITHIN * self.mean.abs().max(1.0) && self.mean.is_finite()
    }

    #[inline]
    pub fn compare(self, other: Worth) -> Ordering {
        if self.mean == other.mean || (self.mean - other.mean).abs() <= tolerance(self.size.max(other.size)) {
            Ordering::Equal
        } else if self.mean > other.mean {
            Ordering::Greater
        } else {
            Ordering::Less
        }
    }
}

/// Works out a position's worth from that of its branches, and returns the first option that is best. `branch` gives
/// a term of a branch, its gain included.
#[inline]
pub fn weigh(
    mover: Mover,
    count: usize,
    chance: impl Fn(usize) -> f64,
    branch: impl Fn(usize, usize) -> Worth,
    out: &mut [Worth],
) -> usize {
    if count == 0 {
        out.fill(Worth::NO_END);
        return 0;
    }
    if mover == Mover::Luck {
        for (term, out) in out.iter_mut().enumerate() {
            *out = (0..count).fold(Worth::default(), |sum, index| sum.plus(branch(index, term), chance(index)));
            // Infinities of both signs meet only for one player, who must above all end.
            if out.mean.is_nan() {
                *out = Worth::NO_END;
            }
        }
        return 0;
    }
    let better = if mover == Mover::First { Ordering::Greater } else { Ordering::Less };
    let mut best = 0;
    for index in 0..count {
        let order = |term: usize| branch(index, term).compare(out[term]);
        if index == 0 || (0..out.len()).map(order).find(|order| order.is_ne()) == Some(better) {
            best = index;
            out.iter_mut().enumerate().for_each(|(term, out)| *out = branch(index, term));
        }
    }
    best
}
