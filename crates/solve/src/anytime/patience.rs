//! How long to follow a play that has not ended. In a game with loops, most plays made at random never do.

use crate::Plan;

const LEAST: usize = 256;

pub struct Patience {
    /// The bound while no play has ended.
    blind: usize,
    most: usize,
}

impl Patience {
    pub fn new(most: usize) -> Self {
        Patience { blind: LEAST, most }
    }

    /// The most choices in a play. A better plan is sought among those not far longer than the best.
    pub fn choices(&self, best: Option<&Plan>) -> usize {
        best.map_or(self.blind, |best| LEAST.max(2 * best.branches.len())).min(self.most)
    }

    pub fn double(&mut self) {
        self.blind = self.most.min(2 * self.blind);
    }
}
