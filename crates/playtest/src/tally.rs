//! The values that one number took, in bounded memory. Tallies merge.
//!
//! Values are counted one by one while there are few. Past that, they are counted in bins of equal relative width, as
//! in Masson, Rim and Lee's DDSketch (2019), by dropping their last bits. The mean and the extremes stay as they were.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::Mean;

/// Whole numbers from `-SMALL / 2` to `SMALL / 2` are counted in an array, which is much the quickest.
const SMALL: u64 = 1_024;
/// Adding this leaves the nearest whole number in a small real's last bits, in fewer instructions than a cast.
const ROUNDING: f64 = (3_u64 << 51) as f64;
const MOST_BINS: usize = 4_096;
/// A number that has taken so many values will take more, and its table is grown in one go.
const MANY: usize = 28;
const ROOM_FOR_MANY: usize = 800;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// In the order 0, -1, 1, -2 and so on.
    small: Vec<u64>,
    others: Option<Box<Others>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Others {
    mean: Mean,
    least: f64,
    most: f64,
    /// By the bits of a real, less the last `dropped`. The order of this table never shows.
    bins: HashMap<u64, u64>,
    dropped: u32,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let shifted = value + ROUNDING;
        let whole = shifted.to_bits().wrapping_sub(ROUNDING.to_bits()) as i64;
        let index = (whole << 1 ^ whole >> 63) as u64;
        match self.small.get_mut(index as usize) {
            Some(count) if shifted - ROUNDING == value => *count += 1,
            _ => self.add_slowly(value, index),
        }
    }

    #[inline(never)]
    fn add_slowly(&mut self, value: f64, index: u64) {
        if value.abs() < (SMALL / 2) as f64 && value as i64 as f64 == value {
            self.small.resize((index as usize + 1).next_multiple_of(16), 0);
            self.small[index as usize] = 1;
            return;
        }
        let others =
            self.others.get_or_insert_with(|| Box::new(Others { least: value, most: value, ..Others::default() }));
        others.mean.add(value);
        (others.least, others.most) = (others.least.min(value), others.most.max(value));
        if others.bins.len() == MANY {
            others.bins.reserve(ROOM_FOR_MANY);
        }
        *others.bins.entry(value.to_bits() >> others.dropped).or_default() += 1;
        others.coarsen(0);
    }

    pub fn merge(&mut self, other: &Tally) {
        if self.small.len() < other.small.len() {
            self.small.resize(other.small.len(), 0);
        }
        self.small.iter_mut().zip(&other.small).for_each(|(ours, theirs)| *ours += theirs);
        let Some(theirs) = &other.others else { return };
        let Some(ours) = &mut self.others else { return self.others = Some(theirs.clone()) };
        ours.mean.merge(&theirs.mean);
        (ours.least, ours.most) = (ours.least.min(theirs.least), ours.most.max(theirs.most));
        ours.coarsen(theirs.dropped);
        for (bin, count) in &theirs.bins {
            *ours.bins.entry(bin >> (ours.dropped - theirs.dropped)).or_default() += count;
        }
        ours.coarsen(0);
    }

    pub fn mean(&self) -> Mean {
        let mut mean = self.others.as_ref().map(|others| others.mean).unwrap_or_default();
        let (count, sum) = self
            .smalls()
            .fold((0, 0), |(all, sum), (value, count)| (all + count, sum + i128::from(value) * i128::from(count)));
        // The sum is exact, so that 3 games in 10 give 0.3.
        let center = sum as f64 / count.max(1) as f64;
        let squares =
            self.smalls().map(|(value, count)| count as f64 * (value as f64 - center) * (value as f64 - center));
        mean.merge(&Mean::of_sums(count, center, [0.0, squares.sum()]));
        mean
    }

    /// Whether some values share a bin, and are listed as its middle.
    pub fn is_binned(&self) -> bool {
        self.others.as_ref().is_some_and(|others| others.dropped > 0)
    }

    /// Each value with its count, ascending.
    pub fn counts(&self) -> Vec<(f64, u64)> {
        let mut counts: Vec<(f64, u64)> = self.smalls().map(|(value, count)| (value as f64, count)).collect();
        if let Some(others) = &self.others {
            let middle = |bin: u64| f64::from_bits(bin << others.dropped | (1 << others.dropped) >> 1);
            counts
                .extend(others.bins.iter().map(|(&bin, &count)| (middle(bin).clamp(others.least, others.most), count)));
        }
        counts.sort_by(|a, b| a.0.total_cmp(&b.0));
        counts.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        counts
    }

    /// The least and the greatest value, if there is any.
    pub fn ends(&self) -> Option<(f64, f64)> {
        let smalls = self.smalls().map(|(value, _)| (value as f64, value as f64));
        let all = smalls.chain(self.others.iter().map(|others| (others.least, others.most)));
        all.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// For each share, the least value that at least that share of all do not exceed. There must be a value.
    pub fn percentiles<const N: usize>(&self, shares: [f64; N]) -> [f64; N] {
        let counts = self.counts();
        let all: u64 = counts.iter().map(|entry| entry.1).sum();
        shares.map(|share| {
            let mut left = share * all as f64 * (1.0 - 1e-11);
            let is_reached = |entry: &&(f64, u64)| {
                left -= entry.1 as f64;
                left <= 0.0
            };
            counts.iter().find(is_reached).map_or(f64::NAN, |entry| entry.0)
        })
    }

    fn smalls(&self) -> impl Iterator<Item = (i64, u64)> {
        let each = self.small.iter().zip(0i64..).filter(|(count, _)| **count > 0);
        each.map(|(&count, index)| (index >> 1 ^ -(index & 1), count))
    }
}

impl Others {
    /// Drops at least so many bits, and as few more as leave room.
    fn coarsen(&mut self, least: u32) {
        while self.dropped < least || self.bins.len() > MOST_BINS {
            // Nothing merges in the first bits of most reals, so those go in one stride.
            let more = if self.dropped < least { least - self.dropped } else { self.bits_to_spare() };
            let old = std::mem::take(&mut self.bins);
            old.into_iter().for_each(|(bin, count)| *self.bins.entry(bin >> more).or_default() += count);
            self.dropped += more;
        }
    }

    /// The fewest bits whose dropping leaves room.
    fn bits_to_spare(&self) -> u32 {
        let mut bins: Vec<u64> = self.bins.keys().copied().collect();
        bins.sort_unstable();
        let mut parting: Vec<u32> = bins.windows(2).map(|pair| 64 - (pair[0] ^ pair[1]).leading_zeros()).collect();
        *parting.select_nth_unstable(bins.len() - MOST_BINS - 1).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(values: impl IntoIterator<Item = f64>) -> Tally {
        let mut tally = Tally::default();
        values.into_iter().for_each(|value| tally.add(value));
        tally
    }

    #[test]
    fn few_values_are_kept_as_they_are() {
        let mut both = tally([2.0, -3.0, 0.5]);
        both.merge(&tally([2.0, 1e300, -0.0, -9.3e18]));
        assert_eq!(both.counts(), [(-9.3e18, 1), (-3.0, 1), (0.0, 1), (0.5, 1), (2.0, 2), (1e300, 1)]);
        let small = tally([1.0, 2.5, 4.0]).mean();
        assert_eq!((small.value(), small.spread()), (Some(2.5), 1.5));
    }

    #[test]
    fn many_values_keep_their_mean_and_nearly_their_percentiles() {
        let mut all = Tally::default();
        for part in 0..10 {
            all.merge(&tally((1..=20_000).map(|step| f64::from(10 * step - part) / 7.0)));
        }
        assert!(all.is_binned() && all.counts().len() <= MOST_BINS + SMALL as usize);
        assert!((all.mean().value().unwrap() - 100_000.5 / 7.0).abs() < 1e-6);
        assert_eq!(all.ends(), Some((1.0 / 7.0, 200_000.0 / 7.0)));
        let [tenth] = all.percentiles([0.1]);
        assert!((tenth * 7.0 / 20_000.0 - 1.0).abs() < 0.005, "{tenth}");
    }
}
