//! What a search is handed: a way to measure settings, and the formulas that judge them.

use std::ops::Range;

use crate::{Setting, Step};

pub trait Bench {
    /// A sample for each trial, or `None` where the setting is infeasible or fails in play. Once it has stopped,
    /// it is given one more batch, of a few final games, which it does not refuse.
    fn measure(&mut self, trials: &[Trial]) -> Result<Vec<Option<Sample>>, Stopped>;

    /// The formulas as they are at a setting. They should also serve for the settings near it.
    fn formulas(&self, setting: &Setting) -> Option<Box<dyn Formulas>>;

    /// The settings that it had finished in the batch that it stopped.
    fn salvaged(&mut self) -> Vec<(Setting, Option<Sample>)> {
        Vec::new()
    }

    /// Told where the search stands, as it goes.
    fn see(&mut self, _step: &Step) {}
}

pub trait Formulas {
    /// The [`Sample::shape`] of the terms that these take.
    fn shape(&self) -> u64;

    /// The lower the better. Infinite where it has no value.
    fn target(&self, target: usize, setting: &Setting, terms: &[f64]) -> f64;

    /// On the lowest and highest value of each term.
    fn check(&self, check: usize, setting: &Setting, terms: &[(f64, f64)]) -> Verdict;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// `None` where it could go either way.
    pub holds: Option<bool>,
    /// How far apart the sides of the deciding comparison are. It guides the search where no term can help.
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    pub setting: Setting,
    /// The games to play, by number. The same number means the same luck.
    pub games: Range<u64>,
    /// Whether it is for the answer, and so needs `parts`.
    pub is_final: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Samples of one shape have the same terms in the same order.
    pub shape: u64,
    pub terms: Vec<Estimate>,
    /// Every term again, for each of some equal parts of the games. They show how the terms' errors go together.
    pub parts: Vec<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// 0 for what is exact.
    pub stderr: f64,
    /// A check must hold from here to `high`.
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Estimate { value, stderr: 0.0, low: value, high: value }
    }

    pub fn sampled(value: f64, stderr: f64) -> Self {
        Estimate { value, stderr, low: value - crate::SURE * stderr, high: value + crate::SURE * stderr }
    }
}

impl Sample {
    pub(crate) fn values(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.value).collect()
    }
}
