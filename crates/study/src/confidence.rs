//! Intervals for a mean or a percentile that hold at every look at a growing sample at once.
//!
//! Look `k` may be wrong with a chance of `risk / (k (k + 1))`, and these add up to `risk`. So the caller may stop as
//! soon as it likes what it sees, if the sizes at which it looks do not depend on the values.
//!
//! Chances and percentiles use Chernoff's bound in its relative-entropy form (Hoeffding, "Probability Inequalities for
//! Sums of Bounded Random Variables", 1963), which assumes nothing. Other means use the empirical Bernstein bound
//! (Maurer and Pontil, 2009). That needs the width of all values, which is taken to be twice the width that was seen:
//! no sample can rule out a play that is both rare and extreme. But where the rules bound a measure, those bounds stand
//! in if they are narrower. A measure that has not varied yet has only those bounds.

/// Past this many different values, a percentile keeps the interval that it had.
const MOST_KEPT: usize = 8_000_000;
/// Fewer games say too little about the width of a measure.
const LEAST_FOR_WIDTH: u64 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Truth,
    /// With the least and the most that the rules allow, if they are known.
    Whole(Option<(i64, i64)>),
    Real,
}

/// The results of one question so far.
#[derive(Clone, Debug)]
pub struct Tally {
    scale: Scale,
    /// For a percentile.
    share: Option<f64>,
    risk: f64,
    looks: f64,
    count: u64,
    mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
    ends: (f64, f64),
    /// For a percentile: each value and how often it came. Each look sorts and merges them.
    values: Vec<(f64, u64)>,
    is_full: bool,
}

impl Tally {
    /// For the mean, or with a `share` for that percentile.
    pub fn new(scale: Scale, share: Option<f64>, risk: f64) -> Self {
        let (ends, values) = ((f64::INFINITY, f64::NEG_INFINITY), Vec::new());
        Tally { scale, share, risk, looks: 0.0, count: 0, mean: 0.0, squares: 0.0, ends, values, is_full: false }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn add(&mut self, value: f64) {
        if self.is_full {
            return;
        }
        self.count += 1;
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
        self.ends = (self.ends.0.min(value), self.ends.1.max(value));
        if self.share.is_some() {
            self.values.push((value, 1));
            if self.values.len() >= 2 * MOST_KEPT {
                self.merge();
            }
        }
    }

    /// The estimate, and the least and the most that the true value can be. `None` before the first result.
    pub fn look(&mut self) -> Option<(f64, (f64, f64))> {
        self.looks += 1.0;
        let risk = self.risk / (self.looks * (self.looks + 1.0));
        if self.count == 0 {
            return None;
        }
        let count = self.count as f64;
        let allowance = libm::log(2.0 / risk) / count;
        Some(match (self.share, self.scale) {
            (Some(share), _) => self.percentile(share, allowance),
            (None, Scale::Truth) => {
                let mean = (self.mean * count).round() / count;
                let [low, high] = [0.0, 1.0].map(|end| edge(mean, end, |chance| entropy(mean, chance) > allowance));
                (mean, (low, high))
            }
            (None, _) if self.count < LEAST_FOR_WIDTH => (self.mean, (f64::NEG_INFINITY, f64::INFINITY)),
            (None, scale) => {
                let seen = self.ends.1 - self.ends.0;
                let (low, high) = match scale {
                    Scale::Whole(Some((low, high))) => (low as f64, high as f64),
                    _ => (f64::NEG_INFINITY, f64::INFINITY),
                };
                // Of a measure that has not varied yet, a sample says nothing about how far it could.
                let has_varied = seen > 1e-12 * self.mean.abs().max(1.0);
                let width = if has_varied { (2.0 * seen).min(high - low) } else { high - low };
                let (logarithm, variance) = (libm::log(4.0 / risk), self.squares / (count - 1.0));
                let reach =
                    (2.0 * variance * logarithm / count).sqrt() + 7.0 * width * logarithm / (3.0 * (count - 1.0));
                (self.mean, ((self.mean - reach).max(low), (self.mean + reach).min(high)))
            }
        })
    }

    /// At least `share` of plays do not exceed the true percentile, and at most `share` lie below it. The sample's
    /// shares stray from those by no more than the allowance, which pins it between two ranks.
    fn percentile(&mut self, share: f64, allowance: f64) -> (f64, (f64, f64)) {
        self.merge();
        let count = self.count as f64;
        let [least, most] = [0.0, 1.0].map(|end| count * edge(share, end, |seen| entropy(seen, share) > allowance));
        let at_rank = |rank: f64| {
            let mut so_far = 0;
            let found = self.values.iter().find(|(_, times)| {
                so_far += times;
                so_far as f64 >= rank
            });
            found.map_or(f64::INFINITY, |(value, _)| *value)
        };
        let low = if least > 0.0 { at_rank(least) } else { f64::NEG_INFINITY };
        (at_rank(share * count * (1.0 - 1e-11)), (low, at_rank(most.floor() + 1.0)))
    }

    fn merge(&mut self) {
        self.values.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.values.dedup_by(|later, earlier| {
            let is_repeat = later.0 == earlier.0;
            earlier.1 += if is_repeat { later.1 } else { 0 };
            is_repeat
        });
        self.is_full = self.values.len() > MOST_KEPT;
    }
}

/// The relative entropy of a share that was seen to a true chance.
fn entropy(seen: f64, chance: f64) -> f64 {
    let part = |seen: f64, chance: f64| if seen > 0.0 { seen * libm::log(seen / chance) } else { 0.0 };
    part(seen, chance) + part(1.0 - seen, 1.0 - chance)
}

/// The nearest number to `inside`, on the way to `end`, that is ruled out. It is `end` if none is.
fn edge(mut inside: f64, mut end: f64, is_ruled_out: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = inside.midpoint(end);
        if is_ruled_out(middle) { end = middle } else { inside = middle }
    }
    end
}

#[cfg(test)]
mod tests {
    use minmaxer_game::{Purpose, Random};

    use super::*;

    /// Of 300 samples, those in which any of 12 looks misses the truth, and the mean width at the last look.
    fn misses(scale: Scale, share: Option<f64>, truth: f64, draw: impl Fn(&mut Random) -> f64) -> (usize, f64) {
        let (mut missed, mut widths) = (0, 0.0);
        for seed in 0..300 {
            let (mut random, mut tally) = (Random::new(seed, Purpose::Luck), Tally::new(scale, share, 0.1));
            let mut look = |size: u64| {
                (tally.count()..size).for_each(|_| tally.add(draw(&mut random)));
                tally.look().unwrap().1
            };
            let ranges: Vec<_> = (1..=12).map(|power| look(2 << power)).collect();
            missed += usize::from(ranges.iter().any(|(low, high)| truth < *low || truth > *high));
            widths += (ranges[11].1 - ranges[11].0) / 300.0;
        }
        (missed, widths)
    }

    #[test]
    fn intervals_miss_no_more_often_than_their_risk_and_are_not_vacuous() {
        let coin = |chance: f64| move |random: &mut Random| f64::from(random.fraction() < chance);
        let wait = |random: &mut Random| (1..).find(|_| random.below(10) == 0).map_or(0.0, f64::from);
        // Each widest width is about 16 standard errors of 8,192 games.
        for ((missed, width), widest) in [
            (misses(Scale::Truth, None, 0.5, coin(0.5)), 0.09),
            (misses(Scale::Truth, None, 0.001, coin(0.001)), 0.006),
            (misses(Scale::Whole(None), None, 10.0, wait), 2.0),
            (misses(Scale::Real, Some(0.9), 0.9, Random::fraction), 0.05),
            // 1 - 0.9^21 is 0.891, and 1 - 0.9^22 is 0.902.
            (misses(Scale::Whole(None), Some(0.9), 22.0, wait), 5.0),
        ] {
            assert!(missed <= 30 && width < widest, "{missed} misses, and a width of {width}");
        }
    }

    #[test]
    fn no_hits_is_not_a_chance_of_zero() {
        let mut tally = Tally::new(Scale::Truth, None, 0.1);
        (0..1000).for_each(|_| tally.add(0.0));
        // (1 - p)^1000 = 0.025, which is half of the first look's risk.
        assert!((tally.look().unwrap().1.1 - 0.003_682).abs() < 1e-6);
    }
}
