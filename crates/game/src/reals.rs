//! When two reals count as equal. The language and the solvers share this rule.

use std::cmp::Ordering;

/// Reals are equal if they differ by under this share of the larger size...
pub const RELATIVE_ALLOWANCE: f64 = 1e-12;
/// ...that allowance being at least this...
pub const LEAST_ALLOWANCE: f64 = 1e-12;
/// ...and at most this, so that different whole numbers are never equal.
pub const MOST_ALLOWANCE: f64 = 1e-6;

/// How far apart two reals of about this size may be, and still be equal on paper.
#[inline]
pub fn allowance(near: f64) -> f64 {
    (near.abs() * RELATIVE_ALLOWANCE).clamp(LEAST_ALLOWANCE, MOST_ALLOWANCE)
}

/// Orders two reals as on paper. Neither may be NaN.
#[inline]
pub fn compare_reals(a: f64, b: f64) -> Ordering {
    let gap = (a - b).abs();
    let near = gap < MOST_ALLOWANCE && gap < (a.abs().max(b.abs()) * RELATIVE_ALLOWANCE).max(LEAST_ALLOWANCE);
    if a == b || near {
        Ordering::Equal
    } else if a < b {
        Ordering::Less
    } else {
        Ordering::Greater
    }
}

/// Orders two scores as on paper. Later terms break ties.
#[inline]
pub fn compare_terms(a: &[f64], b: &[f64]) -> Ordering {
    a.iter().zip(b).map(|(&a, &b)| compare_reals(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
