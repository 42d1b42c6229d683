//! Decides which worse plans a chain accepts, without knowing the size of the game's scores.
//!
//! The temperature is a share of a small loss, as measured on the losses that edits bring. Over one cycle that share
//! falls steadily, and at the end no loss is accepted.

use minmaxer_game::{Random, compare_reals};

/// A small loss is one that this share of losses fall below.
const SMALL_SHARE: f64 = 0.1;
/// How fast the measure of a small loss follows the losses.
const PACE: f64 = 0.05;
/// The part of a cycle in which losses are accepted.
const WARM_PART: f64 = 0.9;

pub struct Cooling {
    /// For each result; 0 until there has been a loss in it.
    small_losses: Vec<f64>,
    /// The temperature, in small losses, and what each trial multiplies it by.
    heat: f64,
    factor: f64,
    trials_left: u64,
    cold_trials: u64,
}

impl Cooling {
    pub fn new(results: usize) -> Self {
        Cooling { small_losses: vec![0.0; results], heat: 0.0, factor: 1.0, trials_left: 0, cold_trials: 0 }
    }

    /// No one range of heat suits all games, so each cycle draws its own. On eight test games (routes, schedules,
    /// knapsacks and build orders), starting twice as hot or eight times as cold did about as well.
    pub fn begin(&mut self, trials: u64, random: &mut Random) {
        let warm_trials = (trials as f64 * WARM_PART).max(1.0);
        self.heat = libm::exp2(1.0 - 5.0 * random.fraction());
        self.factor = libm::exp2((-2.0 - 3.0 * random.fraction()) / warm_trials);
        (self.trials_left, self.cold_trials) = (trials, trials.saturating_sub(warm_trials as u64));
    }

    /// Counts a trial, or returns false if the cycle is over.
    pub fn next_trial(&mut self) -> bool {
        self.heat = if self.trials_left > self.cold_trials { self.heat * self.factor } else { 0.0 };
        self.trials_left = self.trials_left.saturating_sub(1);
        self.trials_left > 0
    }

    /// The loss that counts is in the first result that differs.
    pub fn accepts(&mut self, new: &[f64], old: &[f64], random: &mut Random) -> bool {
        let Some(term) = (0..new.len()).find(|&term| compare_reals(new[term], old[term]).is_ne()) else { return true };
        let (loss, small) = (old[term] - new[term], &mut self.small_losses[term]);
        if loss < 0.0 {
            return true;
        }
        *small = match *small {
            0.0 => loss,
            _ if loss <= *small => *small * (1.0 - PACE * (1.0 - SMALL_SHARE)),
            _ => *small * (1.0 + PACE * SMALL_SHARE),
        };
        let temperature = self.heat * *small;
        loss < 20.0 * temperature && random.fraction() < libm::exp(-loss / temperature)
    }
}
