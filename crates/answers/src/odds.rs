//! What `odds` found, and how far to trust each part of it.

use crate::building::{Twin, derive};
use crate::{Effort, Growth, Limit, Setup, Value};

/// The answer of `odds`.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Odds {
    /// Its bots are empty if the model has no choices.
    pub setup: Setup,
    /// In file order, with arrays and records spread over names. Each is over the plays that finish.
    pub measures: Vec<MeasureOdds>,
    pub fates: Fates,
    /// `None` if all is exact.
    pub inexact: Option<Inexact>,
    pub effort: Effort,
}

/// The distribution of one measure.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct MeasureOdds {
    pub name: String,
    /// `None` for what is no number or truth, and if no play finishes.
    pub mean: Option<Mean>,
    /// Each value with its chance. Numbers ascend.
    pub distribution: Vec<(Value, f64)>,
    /// What those chances lack of 1.
    pub rest: f64,
    pub tail: Tail,
    /// How many games the distribution was counted in. `None` if it is exact.
    pub games: Option<u64>,
}

/// The mean of a measure, and how it was found.
#[derive(Clone, Copy, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Mean {
    pub value: f64,
    /// The standard deviation of the measure itself. NaN if rare plays have such large values that it may have no limit.
    pub spread: f64,
    pub basis: Basis,
}

/// How far to trust a mean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Basis {
    Exact,
    /// Exact for all but the measure's `rest`, in which the values could be large enough to matter.
    AllButRest,
    /// A number that was the same in all games has no standard error.
    Sampled {
        games: u64,
        stderr: Option<f64>,
    },
}

/// Where the rest of a distribution lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tail {
    /// Beyond the last value.
    Above,
    Below,
    /// Also among the listed values, so each chance may be short by as much. Such a rest is never over 2e-9.
    Anywhere,
    /// In the least likely bags or lists, which are too many to list.
    Rarest,
}

/// How plays turn out. The chances make 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Fates {
    pub finished: f64,
    pub dead_end: f64,
    pub endless: f64,
    /// Play was followed no further: it had become too unlikely or, in a sample, too long.
    pub unfollowed: f64,
    /// How many games these were counted in. `None` if they are exact.
    pub games: Option<u64>,
}

/// Why not all is exact.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Inexact {
    /// `None` if a measure only has too many values to list.
    pub limit: Option<Limit>,
    /// The bytes that exact odds would likely take at the least, if it was clear early on that they were too many.
    pub memory: Option<f64>,
    pub growth: Vec<Growth>,
    /// How many games were played instead.
    pub games: u64,
    /// Those of them that went past the limit on one play. Estimates leave them out.
    pub unfinished: u64,
}

impl Odds {
    /// The label, as JSON has it.
    pub fn status(&self) -> &'static str {
        match self.inexact {
            None => "exact",
            Some(_) if self.fates.finished == 0.0 => "none_found",
            Some(_) => "estimated",
        }
    }

    /// An entry of an array goes by a name such as `score[1]`.
    pub fn measure(&self, name: &str) -> Option<&MeasureOdds> {
        self.measures.iter().find(|measure| measure.name == name)
    }
}

impl MeasureOdds {
    /// Whether the distribution was worked out, and not counted in games.
    pub fn is_exact(&self) -> bool {
        self.games.is_none() && self.mean.is_none_or(|mean| mean.basis == Basis::Exact)
    }

    /// 0 for a value that is not listed.
    pub fn chance(&self, value: &Value) -> f64 {
        self.distribution.iter().find(|entry| entry.0 == *value).map_or(0.0, |entry| entry.1)
    }

    /// The least value that at least this share of plays do not exceed. `None` if that lies in the rest, or the
    /// measure is no number.
    pub fn percentile(&self, share: f64) -> Option<&Value> {
        // Half of the chances of two coins must count as a half, however they were rounded.
        let needed = share * (1.0 - 1e-11);
        let mut so_far = if self.tail == Tail::Below { self.rest } else { 0.0 };
        self.mean.filter(|_| so_far == 0.0 || so_far < needed)?;
        let found = self.distribution.iter().find(|entry| {
            so_far += entry.1;
            so_far >= needed
        });
        found.map(|entry| &entry.0)
    }
}
