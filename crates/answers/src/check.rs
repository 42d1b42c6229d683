//! What `check` found: a verdict on each check, and the values that it rests on.

use crate::building::{Twin, derive};
use crate::{Play, Setup, Value};

/// The answer of `check`.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Checks {
    pub setup: Setup,
    /// In file order.
    pub checks: Vec<Check>,
}

/// One `check` of a model, with its verdict.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Check {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub status: CheckStatus,
    /// Each `mean`, `percentile`, `best` and `possible` that was asked.
    pub terms: Vec<Term>,
    pub comparisons: Vec<Comparison>,
    /// The most chance that luck made the verdict wrong. `None` if nothing was sampled.
    pub risk: Option<f64>,
}

/// Whether a check holds. It is undecided if the limits ran out before either could be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a check holds, fails or is undecided")]
pub enum CheckStatus {
    Passed,
    Failed,
    Undecided,
}

/// One question that a check asked.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Term {
    /// As the model writes it, with the values of its loop variables.
    pub text: String,
    pub basis: TermBasis,
    /// The value, its estimate, or its value in one best play.
    pub value: Option<Value>,
    /// For a number. Either end may be infinite.
    pub range: Option<(f64, f64)>,
    /// What else a reader must know, such as why there is no value.
    pub note: Option<String>,
    /// A play that makes a `possible` true, or the tied best play that breaks the check.
    pub play: Option<Play>,
}

/// How far to trust a term's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TermBasis {
    Exact,
    Proven,
    /// Best play is proven, and tied plays differ in the value, or may.
    Tied,
    Estimated {
        games: u64,
    },
    /// A search was cut short.
    Unproven,
    /// No allowed play finishes, which fails the check.
    NoPlay,
}

/// One comparison within a check, and what is known of its sides.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Comparison {
    pub text: String,
    /// The least and the most that each side can be.
    pub sides: [(f64, f64); 2],
    pub holds: Option<bool>,
}

impl Checks {
    /// The worst of the verdicts.
    pub fn status(&self) -> CheckStatus {
        CheckStatus::worst(self.checks.iter().map(|check| check.status))
    }
}

impl CheckStatus {
    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            CheckStatus::Passed => "passed",
            CheckStatus::Failed => "failed",
            CheckStatus::Undecided => "undecided",
        }
    }

    /// Failed if any is, and otherwise undecided if any is.
    pub fn worst(all: impl IntoIterator<Item = CheckStatus>) -> CheckStatus {
        all.into_iter().fold(CheckStatus::Passed, |worst, status| match (worst, status) {
            (CheckStatus::Failed, _) | (_, CheckStatus::Passed) => worst,
            _ => status,
        })
    }
}

impl TermBasis {
    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            TermBasis::Exact => "exact",
            TermBasis::Proven => "proven",
            TermBasis::Tied => "tied",
            TermBasis::Estimated { .. } => "estimated",
            TermBasis::Unproven => "unproven",
            TermBasis::NoPlay => "no_play",
        }
    }
}
