//! Means with their intervals, and whether a lead is more than noise.

use minmaxer_answers::{Figure, build};
use minmaxer_playtest::{Mean, Tally};

/// The normal quantile for 95% on two sides.
const Z: f64 = 1.959_963_984_540_054;
/// An interval is tight if it reaches no further than this share of the mean, or of the spread if that is more. For a
/// chance it is a share of 1.
const TIGHT: f64 = 0.002;
/// The normal law says little of fewer games than this.
const FEWEST_FOR_CLEAR: u64 = 30;

/// With Student's interval, which is right for many games or for values that are near normal.
pub(super) fn figure(mean: &Mean) -> Option<Figure> {
    // Values that cancel out leave a trace of rounding, which is no lead.
    let value = mean.value().map(|value| if value.abs() < 1e-13 * mean.spread() { 0.0 } else { value })?;
    let stderr = mean.standard_error();
    let reach = stderr.filter(|&stderr| stderr > 0.0).map(|stderr| stderr * student(mean.count() - 1));
    Some(build!(Figure { mean: value, stderr, interval: reach.map(|reach| (value - reach, value + reach)) }))
}

/// A truth, or a number that took just two values, gets Wilson's interval (1927), which holds for rare events too.
pub(super) fn figure_of(tally: &Tally, is_truth: bool) -> Option<Figure> {
    let plain = figure(&tally.mean())?;
    let (low, high) = match tally.counts()[..] {
        _ if is_truth => (0.0, 1.0),
        [(low, _), (high, _)] => (low, high),
        _ => return Some(plain),
    };
    let (games, share) = (tally.mean().count() as f64, ((plain.mean - low) / (high - low)).clamp(0.0, 1.0));
    let middle = share + Z * Z / (2.0 * games);
    let reach = Z * (share * (1.0 - share) / games + Z * Z / (4.0 * games * games)).sqrt();
    let end = |end: f64| low + (high - low) * (end / (1.0 + Z * Z / games)).clamp(0.0, 1.0);
    Some(build!(Figure {
        interval: Some((end(middle - reach).min(plain.mean), end(middle + reach).max(plain.mean))),
        ..plain
    }))
}

pub(super) fn is_tight(tally: &Tally) -> bool {
    let (mean, is_chance) = (tally.mean(), tally.ends().is_none_or(|(least, most)| least == 0.0 && most == 1.0));
    let scale = if is_chance { 1.0 } else { mean.value().unwrap_or(0.0).abs().max(mean.spread()) };
    Z * mean.standard_error().unwrap_or(0.0) <= TIGHT * scale
}

/// Whether a mean is off 0 at the 5% level, with Bonferroni's allowance for asking this of so many.
pub(super) fn is_clear(lead: &Figure, games: u64, among: usize) -> bool {
    let Some(stderr) = lead.stderr.filter(|_| games >= FEWEST_FOR_CLEAR && lead.mean.abs() > 1e-12) else {
        return false;
    };
    let widened = stderr * student(games - 1) / Z;
    libm::erfc(lead.mean.abs() / widened / std::f64::consts::SQRT_2) * among as f64 <= 0.05
}

/// Student's quantile for 95% on two sides: Abramowitz and Stegun's series 26.7.5, after the first four from a table.
fn student(freedom: u64) -> f64 {
    let n = freedom as f64;
    let series = || Z + (2.372_271 + (2.822_499 + (2.555_850 + 1.589_534 / n) / n) / n) / n;
    [12.706, 4.303, 3.182, 2.776].get(freedom as usize - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (freedom, printed) in [(5, 2.571), (10, 2.228), (30, 2.042), (1_000, 1.962)] {
            assert!((student(freedom) - printed).abs() < 1e-3, "{freedom}: {}", student(freedom));
        }
    }

    /// Newcombe, "Two-Sided Confidence Intervals for the Single Proportion", 1998, table I.
    #[test]
    fn a_chance_gets_wilsons_interval() {
        for (hits, games, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let mut tally = Tally::default();
            (0..games).for_each(|game| tally.add(f64::from(game < hits)));
            let found = figure_of(&tally, true).unwrap().interval.unwrap();
            assert!((found.0 - low).abs() < 1e-4 && (found.1 - high).abs() < 1e-4, "{found:?}");
        }
    }
}
