//! What holds best play back: the limits that bind, or those that conflict.

use crate::Span;
use crate::building::{Twin, derive};

/// How a plan was found, and what holds it back.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Reasons {
    /// `None` for the searches that go through positions.
    pub method: Option<Method>,
    /// Where the best play is not proven: no allowed play has a better score than this.
    pub bound: Option<f64>,
    /// Each `require` that compares two amounts, in the order of play.
    pub margins: Vec<Margin>,
    /// Where no play is allowed.
    pub conflict: Option<Conflict>,
}

/// How a model that is one formula of its choices was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    LinearProgramming,
    IntegerProgramming,
    IntervalPruning,
    GlobalSearch,
}

/// A `require`, or one of the times that play comes to it.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Requirement {
    pub span: Span,
    /// Where that is not the model's own.
    pub file: Option<String>,
    /// From 1, if it stands in a text.
    pub line: Option<usize>,
    /// As the model writes it.
    pub text: String,
    /// Which time round, such as `r = wood`. Empty if there is only one, or if all are meant.
    pub case: String,
}

/// How near the plan comes to a limit.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Margin {
    pub requirement: Requirement,
    pub amount: f64,
    pub sense: Sense,
    pub limit: f64,
    /// Whether the plan leaves no room at all.
    pub binds: bool,
    /// Of easing the limit by 1. An equality is raised by 1.
    pub worth: Worth,
}

/// What an amount must be, beside its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sense {
    AtMost,
    Below,
    AtLeast,
    Above,
    Exactly,
}

/// How the best score changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Worth {
    /// Both scores are proven.
    Proven(f64),
    /// The change between the best plays that were found.
    Found(f64),
    /// No play would be allowed.
    Infeasible,
    Unknown,
}

/// Requirements that no play meets together, whatever becomes of the others.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Conflict {
    /// Empty if no play ends even without any `require`.
    pub requirements: Vec<Requirement>,
    /// Whether it is proven that no fewer lines conflict.
    pub is_smallest: bool,
}
