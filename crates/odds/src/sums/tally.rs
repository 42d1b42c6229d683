//! The chance of each sum so far, at one node. Whole sums that lie close together are a plain row of chances.

use super::{EXACT_WHOLES, merge};

#[derive(Default)]
pub struct Tally {
    /// The sum whose chance is first in `row`.
    first: f64,
    row: Vec<f64>,
    /// How many chances have been added to the row. It may be only a few times as long.
    added: usize,
    scattered: Vec<(f64, f64)>,
    /// The length of `scattered` when it was last merged.
    merged: usize,
}

impl Tally {
    pub fn certain(sum: f64) -> Self {
        Tally { scattered: vec![(sum, 1.0)], ..Tally::default() }
    }

    pub fn len(&self) -> usize {
        self.row.len() + self.scattered.len()
    }

    /// Sorting takes as much room again.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 32 + 8 * self.row.capacity() + 24 * self.scattered.capacity()
    }

    /// The work of adding it to another.
    pub fn work(&self) -> u64 {
        (8 + self.row.len() / 4 + 12 * self.scattered.len()) as u64
    }

    pub fn entries(&self) -> impl Iterator<Item = (f64, f64)> {
        let row = self.row.iter().enumerate().map(|(place, &chance)| (self.first + place as f64, chance));
        row.filter(|entry| entry.1 > 0.0).chain(self.scattered.iter().copied())
    }

    pub fn total(&self) -> f64 {
        self.entries().map(|entry| entry.1).sum()
    }

    /// The size of the largest sum, once it is tidy.
    pub fn largest(&self) -> f64 {
        match (self.scattered.first(), self.scattered.last()) {
            (Some(least), Some(most)) => least.0.abs().max(most.0.abs()),
            _ => self.first.abs().max((self.first + self.row.len() as f64).abs()),
        }
    }

    /// Adds `other` with each sum raised by `gain`, and each chance multiplied by `chance`.
    #[inline]
    pub fn add(&mut self, other: &Tally, gain: f64, chance: f64) {
        if let Some(start) = self.room(other.first + gain, other.row.len()) {
            self.row[start..].iter_mut().zip(&other.row).for_each(|(own, more)| *own += chance * more);
            return;
        }
        self.scattered.extend(other.entries().map(|(sum, own)| (sum + gain, own * chance)));
        if self.scattered.len() > 2 * self.merged + 1_024 {
            merge(&mut self.scattered);
            self.merged = self.scattered.len();
        }
    }

    /// Where so many sums from `first` up start in the row, unless it would have to be mostly gaps.
    #[inline]
    fn room(&mut self, first: f64, count: usize) -> Option<usize> {
        if count == 0 || first.abs() + count as f64 >= EXACT_WHOLES {
            return None;
        } else if self.row.is_empty() {
            self.first = first;
        }
        let end = (first + count as f64).max(self.first + self.row.len() as f64);
        if end - first.min(self.first) > (4 * (self.added + count) + 64) as f64 {
            return None;
        }
        if first < self.first {
            // Room to spare keeps a long run of falling sums from copying the row each time.
            let more = (self.first - first) as usize + self.row.len() / 8;
            self.row.splice(..0, std::iter::repeat_n(0.0, more));
            self.first -= more as f64;
        }
        self.row.resize((end - self.first) as usize, 0.0);
        self.added += count;
        Some((first - self.first) as usize)
    }

    /// Leaves it in just one of its forms. Drops the sums at either end that are less likely than `least`, and returns
    /// their chance.
    pub fn tidy(&mut self, is_whole: bool, least: f64) -> f64 {
        if !self.scattered.is_empty() || self.row.iter().filter(|&&chance| chance > 0.0).count() < self.row.len() / 16 {
            let mut all: Vec<(f64, f64)> = self.entries().collect();
            merge(&mut all);
            *self = Tally { merged: all.len(), scattered: all, ..Tally::default() };
            if let (true, [(first, _), .., (last, _)] | [(first @ last, _)]) = (is_whole, &self.scattered[..])
                && last - first < 8.0 * self.merged as f64
                && self.largest() < EXACT_WHOLES
            {
                (self.first, self.row) = (*first, vec![0.0; (last - first) as usize + 1]);
                for (sum, chance) in std::mem::take(&mut self.scattered) {
                    self.row[(sum - self.first) as usize] = chance;
                }
            }
        }
        let (before, lost) = trim(&mut self.row, |&chance| chance, least);
        self.first += before as f64;
        lost + trim(&mut self.scattered, |entry| entry.1, least).1
    }
}

/// Returns how many entries went from the start, and the chance of all that went.
fn trim<T>(entries: &mut Vec<T>, chance: impl Fn(&T) -> f64, least: f64) -> (usize, f64) {
    let end = entries.iter().rposition(|entry| chance(entry) >= least).map_or(0, |last| last + 1);
    let start = entries[..end].iter().position(|entry| chance(entry) >= least).unwrap_or(0);
    let after: f64 = entries.drain(end..).map(|entry| chance(&entry)).sum();
    (start, entries.drain(..start).fold(after, |lost, entry| lost + chance(&entry)))
}
