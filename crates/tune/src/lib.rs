//! Searches for the setting that best meets some targets and passes some checks.
//!
//! A [`Bench`] measures the *terms* of a setting, such as each `mean` that a target or a check asks for, and its
//! [`Formulas`] turn terms into targets and verdicts. The searches model the terms, which are smooth where a target such
//! as `abs(mean(x) - 100)` or the edge of a check is not.
//!
//! | the terms | the settings | the search |
//! |---|---|---|
//! | exact | few | all of them |
//! | exact | many | a direct search, led by a local model |
//! | sampled | few | a race that drops the clearly worse |
//! | sampled | many | regression on many nearby settings with few games each |
//!
//! What is asked next depends only on the seed and on what was measured, so a search can be resumed from its samples.

mod bench;
mod concluding;
mod evolving;
mod exact;
mod front;
mod ledger;
mod matrix;
mod noisy;
mod pattern;
mod ranking;
mod space;
mod surface;

pub use bench::{Bench, Estimate, Formulas, Sample, Stopped, Trial, Verdict};
pub use space::{Axis, Kind, Setting, Space};

use crate::ledger::Ledger;

/// How many standard errors each side of an estimate a check must hold for. A check that is false by a hair passes
/// about once in 700 times.
pub const SURE: f64 = 3.0;
/// The fewest games with which a noisy search can work.
pub const LEAST_GAMES: u64 = 1_000;
/// The most [`Space::places`] that a model is fitted over, since that takes their cube.
pub const MOST_PLACES: u64 = 200;

#[derive(Clone, Debug)]
pub struct Problem {
    pub space: Space,
    /// Whether the model's own values are the space's start. If not, they go by the empty setting.
    pub starts_inside: bool,
    pub targets: usize,
    pub checks: usize,
    /// All the games that may be played. `None` if every term is exact.
    pub games: Option<u64>,
    /// About the most settings to measure.
    pub settings: usize,
    pub method: Method,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Model,
    /// One step along one axis at a time, for the first target. Without a number of games for each setting, the budget
    /// is spread over the likely number of steps.
    Pattern {
        games_each: Option<u64>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// `None` if the model's own values could not be measured.
    pub before: Option<Measured>,
    /// `None` if no setting could be measured, or the chosen one failed when it was measured again.
    pub after: Option<Measured>,
    /// With several targets: the settings that no other beats in all of them, in the order of the first target.
    pub front: Vec<Measured>,
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// Whether the search's choice did worse on fresh games than the model's own values, which then took its place.
    pub was_withdrawn: bool,
    /// How many different settings were measured.
    pub settings: usize,
}

/// A setting as it was measured after the search, on games that had no part in choosing it.
#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    pub setting: Setting,
    pub sample: Sample,
    /// Each value, the lower the better, with its standard error.
    pub targets: Vec<(f64, f64)>,
    pub checks: Vec<Option<bool>>,
    pub games: u64,
}

/// Where the search stood at some time. Its values are the search's own, and may flatter.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub games: u64,
    pub settings: usize,
    pub setting: Setting,
    pub targets: Vec<f64>,
}

/// Why the search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every setting was measured and, under noise, every other was clearly worse.
    TriedAll,
    /// No setting nearby is better.
    Settled,
    /// What is left to gain is too small to tell from noise.
    Noise,
    /// It was still improving when its games, settings or steps ran out.
    Budget,
    /// The bench said to stop.
    Stopped,
}

/// What a search gives, before it is measured again.
struct Found {
    best: Option<Setting>,
    /// The rest of the front.
    others: Vec<Setting>,
    ending: Ending,
}

pub fn tune(problem: &Problem, bench: &mut dyn Bench) -> Tuned {
    let mut ledger = Ledger::new(problem, bench);
    let found = match (problem.method, problem.games) {
        (Method::Pattern { games_each }, _) => pattern::search(&mut ledger, games_each),
        (Method::Model, None) => exact::search(&mut ledger),
        (Method::Model, Some(games)) => noisy::search(&mut ledger, games),
    };
    let found = found.unwrap_or_else(|Stopped| {
        let best = ledger.steps.last().map_or(problem.space.start(), |step| step.setting.clone());
        Found { best: Some(best), others: Vec::new(), ending: Ending::Stopped }
    });
    ledger.conclude(found)
}
