//! Counts work against the limits, and tells the caller how far the search has come.

use std::sync::atomic::Ordering;

use minmaxer_odds::chain::{Budget, Unsolved};
use minmaxer_solve::{Effort, Limit, Obstacle, Progress, Settings, Watch};

/// A step of a game, with the look-up that follows it, takes about as long as so many multiplications.
const SUMS_IN_A_STEP: u64 = 32;

pub struct Meter<'a> {
    pub settings: &'a Settings,
    pub watch: Watch<'a>,
    pub effort: Effort,
    pub depth: usize,
}

/// Why a search does not go on.
pub enum Halt {
    Limit(Limit),
    Obstacle(Obstacle),
    /// A cycle runs through a region, so the search must start again without them.
    CycleThroughRegion,
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Halt::Limit(limit)
    }
}

impl From<Obstacle> for Halt {
    fn from(obstacle: Obstacle) -> Self {
        Halt::Obstacle(obstacle)
    }
}

impl From<Unsolved> for Halt {
    fn from(unsolved: Unsolved) -> Self {
        Halt::Limit(match unsolved {
            Unsolved::Stopped => Limit::Stopped,
            Unsolved::Work => Limit::Work,
            // Only policies that surely end are solved, so this one takes longer than a real can count.
            Unsolved::Trapped => Limit::Length,
        })
    }
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn poll(&self) -> Result<(), Limit> {
        if self.watch.stop.load(Ordering::Relaxed) { Err(Limit::Stopped) } else { Ok(()) }
    }

    pub fn steps_left(&self) -> u64 {
        self.settings.work.map_or(u64::MAX, |work| work.saturating_sub(self.effort.steps))
    }

    pub fn report(&self) {
        (self.watch.report)(&Progress { effort: self.effort, depth: self.depth, best: None });
    }

    /// What is left for solving cycles, when so many bytes are in use.
    pub fn budget(&self, used: usize) -> Budget<'a> {
        Budget {
            work: self.steps_left().saturating_mul(SUMS_IN_A_STEP),
            memory: self.settings.memory.saturating_sub(used),
            stop: self.watch.stop,
        }
    }
}
