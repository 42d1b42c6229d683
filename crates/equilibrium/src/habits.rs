//! A policy learned from sampled plays, for games that are too large to go through. Nothing about it is proven.
//!
//! At some of one player's choices, every option is tried to the end of play with the same luck, and the results update
//! regrets. This is Monte Carlo regret minimization (Lanctot, Waugh, Zinkevich and Bowling, 2009) without the weights for
//! the player's own reach, which are too noisy in long games. Later samples count for more.
//!
//! A choice is learned twice: by all that the chooser has seen, and by only what they saw since the choice before. The
//! second comes up far more often, and serves until the first has been tried enough.

use hashbrown::HashTable;
use minmaxer_solve::hash::mix;

use crate::matrix::scale_to_one;
use crate::rules::hash_sights;

/// A choice with more options is tried at a grid of them.
pub const MOST_OPTIONS: u64 = 256;
/// The updates after which a choice's whole history is trusted over its last sights.
const TRUSTED: u32 = 48;

/// Hashes of what one player has seen.
#[derive(Clone, Copy, Default)]
pub struct Impression {
    /// Since the last choice, anyone's.
    pub recent: u64,
    /// Before that.
    pub earlier: u64,
}

impl Impression {
    pub fn see(&mut self, follows_a_choice: bool, sights: &[i64]) {
        if follows_a_choice {
            *self = Impression { recent: 0, earlier: mix(self.earlier, self.recent) };
        }
        self.recent = hash_sights(self.recent, sights);
    }

    /// The exact key, and the broad one. A chooser's sights end with their seat, so no two players share a key.
    fn keys(self) -> [u64; 2] {
        [mix(self.earlier, self.recent), self.recent]
    }
}

#[derive(Default)]
pub struct Habits {
    /// Whether there is just one player, who then needs no mix.
    pub is_alone: bool,
    habits: HashTable<Habit>,
    /// For each option, its regret and the sum of its weights so far.
    options: Vec<[f64; 2]>,
}

struct Habit {
    key: u64,
    start: u32,
    count: u32,
    updates: u32,
}

impl Habits {
    pub fn bytes(&self) -> usize {
        3 * self.habits.allocation_size() + size_of_val(&self.options[..])
    }

    /// The key by which a choice is made.
    pub fn key(&self, impression: Impression) -> u64 {
        let [exact, broad] = impression.keys();
        if self.find(exact).is_some_and(|habit| habit.updates >= TRUSTED) { exact } else { broad }
    }

    /// The weights with which learning goes on.
    pub fn latest(&self, impression: Impression, count: usize, weights: &mut Vec<f64>) {
        weights.clear();
        weights.extend(self.options(self.key(impression), count).iter().map(|option| option[0].max(0.0)));
        weights.resize(count, 0.0);
        scale_to_one(weights);
    }

    /// The weights that are recommended.
    pub fn settled(&self, impression: Impression, count: usize, weights: &mut Vec<f64>) {
        let options = self.options(self.key(impression), count);
        weights.clear();
        weights.extend(options.iter().map(|option| option[1]));
        let most = weights.iter().copied().fold(0.0, f64::max);
        if most == 0.0 || self.is_alone {
            return self.latest(impression, count, weights);
        }
        // Rare options in a sampled average are mostly left over from early guesses.
        weights.iter_mut().filter(|weight| **weight < most / 50.0).for_each(|weight| *weight = 0.0);
        scale_to_one(weights);
    }

    /// Adds to the regrets for a choice. New choices are remembered while they fit in `room`.
    pub fn regret(&mut self, impression: Impression, regrets: &[f64], room: usize) {
        for key in impression.keys() {
            if self.find(key).is_none() && self.bytes() < room && self.options.len() < u32::MAX as usize / 2 {
                let habit = Habit { key, start: self.options.len() as u32, count: regrets.len() as u32, updates: 0 };
                self.habits.insert_unique(key, habit, |habit| habit.key);
                self.options.resize(self.options.len() + regrets.len(), [0.0; 2]);
            }
            self.add(key, 0, regrets, 1.0);
            if let Some(habit) = self.habits.find_mut(key, |habit| habit.key == key) {
                habit.updates = habit.updates.saturating_add(1);
            }
        }
    }

    /// Adds to the average of the weights that a choice was made with.
    pub fn average(&mut self, impression: Impression, weights: &[f64], importance: f64) {
        impression.keys().into_iter().for_each(|key| self.add(key, 1, weights, importance));
    }

    fn add(&mut self, key: u64, column: usize, amounts: &[f64], factor: f64) {
        if let Some(habit) = self.find(key).filter(|habit| habit.count as usize == amounts.len()) {
            let start = habit.start as usize;
            self.options[start..].iter_mut().zip(amounts).for_each(|(sums, amount)| sums[column] += factor * amount);
        }
    }

    fn find(&self, key: u64) -> Option<&Habit> {
        self.habits.find(key, |habit| habit.key == key)
    }

    fn options(&self, key: u64, count: usize) -> &[[f64; 2]] {
        let habit = self.find(key).filter(|habit| habit.count as usize == count);
        habit.map_or(&[], |habit| &self.options[habit.start as usize..][..count])
    }
}
