//! What some games say of a mean or a percentile: its value, its standard error, and the bounds that a check must hold for.

use minmaxer_ir::Type;
use minmaxer_playtest::Mean;
use minmaxer_tune::{Estimate, SURE};

/// The results of one measure.
#[derive(Clone)]
pub(super) struct Results {
    mean: Mean,
    ends: (f64, f64),
    /// For a percentile. There may be room for only the first of them.
    values: Vec<f64>,
    room: usize,
}

impl Results {
    pub fn new(room: usize) -> Results {
        Results { mean: Mean::default(), ends: (f64::INFINITY, f64::NEG_INFINITY), values: Vec::new(), room }
    }

    pub fn add(&mut self, value: f64) {
        self.mean.add(value);
        self.ends = (self.ends.0.min(value), self.ends.1.max(value));
        if self.values.len() < self.room {
            self.values.push(value);
        }
    }

    pub fn merge(&mut self, other: &Results) {
        self.mean.merge(&other.mean);
        self.ends = (self.ends.0.min(other.ends.0), self.ends.1.max(other.ends.1));
        self.values.extend(&other.values);
    }

    /// A chance has Wilson's bounds (1927), so no hits is not a chance of 0. Any other mean has the normal law's, and
    /// as much again as three more results at the far end would move it: its tail may be long, or not yet seen.
    pub fn mean(&self, ty: &Type) -> Option<Estimate> {
        let (value, count) = (self.mean.value()?, self.mean.count() as f64);
        let stderr = self.mean.standard_error().unwrap_or(0.0);
        if *ty == Type::Truth {
            let (value, weight) = ((value * count).round() / count, SURE * SURE / count);
            let reach = SURE * (value * (1.0 - value) / count + weight / count / 4.0).sqrt();
            let [low, high] = [-reach, reach].map(|reach| (value + weight / 2.0 + reach) / (1.0 + weight));
            let (low, high) = (if value == 0.0 { 0.0 } else { low }, if value == 1.0 { 1.0 } else { high });
            return Some(Estimate { value, stderr, low, high });
        }
        let width = if self.ends.1 > self.ends.0 { self.ends.1 - self.ends.0 } else { value.abs().max(1.0) };
        let reach = SURE * (stderr + width / count);
        Some(Estimate { value, stderr, low: value - reach, high: value + reach })
    }

    /// For an answer that must hold. Results that never varied say nothing of how far they could, so only the `bounds`
    /// that the rules put on them count.
    pub fn sure_mean(&self, ty: &Type, bounds: impl FnOnce() -> Option<(i64, i64)>) -> Option<Estimate> {
        let estimate = self.mean(ty)?;
        if *ty == Type::Truth || self.ends.1 > self.ends.0 {
            return Some(estimate);
        }
        let width = bounds().map_or(f64::INFINITY, |(low, high)| low.abs_diff(high) as f64);
        let reach = SURE * SURE * width / self.mean.count() as f64;
        Some(Estimate { low: estimate.value - reach, high: estimate.value + reach, ..estimate })
    }

    /// Its bounds are the results at the ranks that luck could have moved it by. Where those lie past the ends of the
    /// sample, a search makes do with the ends, and an answer that `must_hold` has no bound.
    pub fn percentile(&mut self, share: f64, must_hold: bool) -> Option<Estimate> {
        self.values.sort_unstable_by(f64::total_cmp);
        let (values, count) = (&self.values, Some(self.values.len() as f64).filter(|&count| count > 0.0)?);
        let (middle, spread) = (share * count * (1.0 - 1e-11), (count * share * (1.0 - share)).sqrt());
        let at = |rank: f64| values[(rank.ceil().clamp(1.0, count) as usize) - 1];
        let [first, last] = [middle - SURE * spread - 1.0, middle + SURE * spread + 1.0];
        let low = if must_hold && first <= 0.0 { f64::NEG_INFINITY } else { at(first) };
        let high = if must_hold && last > count { f64::INFINITY } else { at(last) };
        Some(Estimate { value: at(middle), stderr: (at(last) - at(first)) / (2.0 * SURE), low, high })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl Iterator<Item = f64>) -> Results {
        let mut results = Results::new(usize::MAX);
        values.for_each(|value| results.add(value));
        results
    }

    #[test]
    fn what_was_never_seen_may_still_happen() {
        // Wilson's upper end for no hits is z^2 / (n + z^2).
        let never = of(std::iter::repeat_n(0.0, 991));
        assert!((never.mean(&Type::Truth).unwrap().high - 0.009).abs() < 1e-12);
        assert!(never.mean(&Type::Whole).unwrap().high > 0.003);
    }

    #[test]
    fn a_percentile_is_bounded_by_ranks() {
        // The rank of the 90th percentile of 10,000 has a standard deviation of 30.
        let mut results = of((1..=10_000).map(f64::from));
        let found = results.percentile(0.9, true).unwrap();
        assert_eq!((found.low, found.value, found.high), (8_909.0, 9_000.0, 9_091.0));
        assert_eq!(results.percentile(1.0, true).unwrap().high, f64::INFINITY);
    }
}
