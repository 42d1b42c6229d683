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

    /// What a random bot takes, or a policy that has weighted the options. There must be one.
    pub fn choose(&mut self, options: &Branches) -> Branch {
        let is_weighted = options.is_listed()
            && options.count() > 1
            && (0..options.count()).any(|index| options.weight(index) != 1.0);
        if is_weighted { options.any_outcome(&mut self.bots) } else { options.any_option(&mut self.bots) }
    }

    /// `for_bots` is for a roll inside a strategy.
    pub fn roll(&mut self, outcomes: &Branches, for_bots: bool) -> Branch {
        outcomes.any_outcome(if for_bots { &mut self.bots } else { &mut self.luck })
    }
}
