//! All that is left to chance in one play.

use minmaxer_game::{Branch, Branches, Purpose, Random};

/// The rules and the bots each have a stream of their own, so that a change of bot leaves the luck as it was.
#[derive(Clone, Debug)]
pub struct Dice {
    luck: Random,
    bots: Random,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Dice { luck: Random::new(seed, Purpose::Luck), bots: Random::new(seed, Purpose::Bots) }
    }

    /// What a random bot takes. There must be an option.
    pub fn choose(&mut self, options: &Branches) -> Branch {
        options.any_option(&mut self.bots)
    }

    /// `for_bots` is for a roll inside a strategy.
    pub fn roll(&mut self, outcomes: &Branches, for_bots: bool) -> Branch {
        outcomes.any_outcome(if for_bots { &mut self.bots } else { &mut self.luck })
    }
}
