//! What is asked of a game's odds, and what is answered.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use minmaxer_solve::{Effort, Growth, Limit};

/// Results that make up one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub results: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One result, which is 0 or 1.
    Truth,
    /// One result, which fits in 64 bits.
    Whole,
    Real,
    /// Has no mean. If it is several results, only the last step of a play may gain any.
    Other,
}

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The most counted steps. Arithmetic counts too, by about the time that it takes.
    pub work: u64,
    /// In bytes.
    pub memory: usize,
    pub seed: u64,
    /// Off, only means and spreads are worked out.
    pub distributions: bool,
    /// Off, sums are never put on a lattice, and no game is given up at first sight. Exact odds are the same either way.
    pub shortcuts: bool,
    pub stop: &'a AtomicBool,
    /// Told now and then how many more steps have been taken.
    pub report: &'a (dyn Fn(u64) + Sync),
}

impl<'a> Settings<'a> {
    /// With no limit on work.
    pub fn new(stop: &'a AtomicBool) -> Self {
        let (work, memory) = (u64::MAX, 1 << 30);
        Settings { work, memory, seed: 0, distributions: true, shortcuts: true, stop, report: &|_| {} }
    }
}

/// How plays turn out: chances that make 1, or shares of the games that were played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fates {
    pub finished: f64,
    pub dead_end: f64,
    /// Play goes round for ever.
    pub endless: f64,
    /// Play was followed no further: it had become too unlikely or, in a sample, too long.
    pub unfollowed: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Worked {
    pub outcome: Result<Exact, TooLarge>,
    pub effort: Effort,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TooLarge {
    pub limit: Limit,
    pub growth: Vec<Growth>,
    /// What it would likely take at the least, if the game was sized up.
    pub needs: Needs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Needs {
    pub work: f64,
    pub memory: f64,
}

impl Needs {
    /// The limit that another try would run into.
    pub fn beyond(self, settings: &Settings<'_>) -> Option<Limit> {
        let work = (self.work > settings.work as f64).then_some(Limit::Work);
        (self.memory > settings.memory as f64).then_some(Limit::Memory).or(work).filter(|_| settings.shortcuts)
    }
}

/// All but the fates are over the plays that finish.
#[derive(Clone, Debug, PartialEq)]
pub struct Exact {
    pub fates: Fates,
    pub columns: Vec<ExactColumn>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExactColumn {
    /// `None` for [`Kind::Other`], or if no play finishes.
    pub moments: Option<Moments>,
    /// False if the plays that were not followed could move the mean by more than 1e-9.
    pub is_mean_sure: bool,
    /// Empty if it was not asked for.
    pub distribution: Result<Distribution, Unlisted>,
}

/// Why there is no exact distribution, though the mean is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlisted {
    Limit(Limit),
    /// More than a million, among all columns.
    TooManyValues,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    pub mean: f64,
    /// The standard deviation. NaN if the mean is sure, but the plays that were not followed could move this.
    pub spread: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Each value's results, one value after another, ascending. Reals that are equal on paper are one value.
    pub values: Vec<f64>,
    pub chances: Vec<f64>,
    /// What the chances lack of 1.
    pub rest: f64,
    pub tail: Tail,
}

/// Where the rest of a distribution lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tail {
    Above,
    Below,
    /// Also among the listed values, so each chance may be short by as much. Such a rest is never over 2e-9.
    #[default]
    Anywhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sampled {
    pub games: u64,
    pub finished: u64,
    pub fates: Fates,
    pub columns: Vec<SampledColumn>,
    pub effort: Effort,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SampledColumn {
    pub moments: Option<Moments>,
    /// Of the mean. `None` if the games say nothing of it, as when a number was the same in all.
    pub standard_error: Option<f64>,
    pub distribution: Distribution,
    /// How many games the distribution is of. With very many different values, it is only of the first ones.
    pub games: u64,
}
