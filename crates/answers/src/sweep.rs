//! What `sweep` found: the answer at each point, and where it changes.

use crate::building::{Twin, derive};
use crate::{Named, Setup, Value};

/// The answer of `sweep`.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Sweep {
    pub setup: Setup,
    pub method: SweepMethod,
    /// Why the points were played, if no bots were asked for.
    pub why_played: Option<String>,
    pub minimizes: bool,
    pub watch: Option<String>,
    /// One or two. With none, the one point is the model as it stands, and `numbers` and `options` are filled in.
    pub axes: Vec<Axis>,
    /// The last axis changes fastest.
    pub points: Vec<Point>,
    pub flips: Vec<Flip>,
    /// Those with a flip come first, the nearest first, and then the others by their effect.
    pub numbers: Vec<Sensitivity>,
    /// The one whose loss matters most comes first.
    pub options: Vec<OptionWorth>,
    /// False if time or Ctrl-C left something undone.
    pub is_finished: bool,
}

/// The question that a sweep asks at each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SweepMethod {
    Solve,
    Odds,
    Playtest,
}

/// A swept parameter or cell, with its values.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Axis {
    pub path: String,
    pub values: Vec<Value>,
    /// Whether the values were written as percentages.
    pub is_percent: bool,
    /// Whether there are more values between any two.
    pub is_real: bool,
}

/// The answer at one setting.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Point {
    pub set: Vec<Named>,
    pub status: PointStatus,
    /// The first player's, or its mean.
    pub score: Option<Reading>,
    /// Spread over names. Where a measure that is no number has no one value, this holds its likeliest.
    pub measures: Vec<Reading>,
    pub answer: Option<PointAnswer>,
    pub games: Option<u64>,
    /// The share of the bots' plays that did not finish, which the means leave out.
    pub unfinished: f64,
}

/// The label of one point's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointStatus {
    Proven,
    Exact,
    BestFound,
    Estimated,
    NoneFound,
    Infeasible,
    Unbounded,
    /// The sweep was stopped first.
    NotReached,
}

/// A measure at one point. Only an estimate has a standard error.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Reading {
    pub name: String,
    pub value: Value,
    pub stderr: Option<f64>,
}

/// What a sweep follows from point to point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PointAnswer {
    /// Each decision and option of the plan, in the order in which they are first taken.
    Order(Vec<Named>),
    /// Where best play is no one plan: the decision and options of its first real choice.
    Opening(Vec<Named>),
    /// The watched measure, or its mean.
    Measure(Value),
    Infeasible,
    Unbounded,
}

/// Where the answer changes, between two neighboring points.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Flip {
    /// What changed between the two points.
    pub path: String,
    /// Its value at the last point with the old answer, and at the first with the new.
    pub from: Value,
    pub at: Value,
    /// The other axis, if there is one.
    pub beside: Option<Named>,
    pub before: PointAnswer,
    pub after: PointAnswer,
    /// A point is unproven, or the change is within noise.
    pub is_uncertain: bool,
    /// On a real: a value that still has the old answer, and a very near one that has not.
    pub between: Option<(f64, f64)>,
}

/// How much one number of the model matters.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Sensitivity {
    pub path: String,
    pub value: Value,
    pub is_percent: bool,
    /// False if the rules are the same whatever it is, as when only a check reads it.
    pub is_read: bool,
    /// The nearest that was found.
    pub flip: Option<Flip>,
    /// The least and the most values that were tried.
    pub tried: (f64, f64),
    /// A value about a tenth away, and by how much each measure that is a number changes there.
    pub nudged: Option<Value>,
    pub changes: Vec<Reading>,
    /// Whether those changes are between proven or exact points.
    pub is_sure: bool,
}

/// How play goes with one option forbidden.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct OptionWorth {
    pub decision: String,
    pub option: Value,
    pub without: Point,
    /// By how much each measure that is a number changes.
    pub changes: Vec<Reading>,
}

impl Sweep {
    /// The measure that charts and rankings follow: the watched one if it is a number, or else the score, or the first.
    pub fn leading_measure(&self) -> Option<&str> {
        let readings = || self.points.iter().flat_map(|point| point.score.iter().chain(&point.measures));
        let numbers = || readings().filter(|reading| reading.value.number().is_some());
        let watched = numbers().find(|reading| Some(&reading.name) == self.watch.as_ref());
        watched.or_else(|| numbers().next()).map(|reading| reading.name.as_str())
    }
}

impl SweepMethod {
    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            SweepMethod::Solve => "solve",
            SweepMethod::Odds => "odds",
            SweepMethod::Playtest => "playtest",
        }
    }
}

impl Point {
    /// One that has no results.
    #[doc(hidden)]
    pub fn empty(status: PointStatus) -> Point {
        Point { set: Vec::new(), status, score: None, measures: Vec::new(), answer: None, games: None, unfinished: 0.0 }
    }

    /// The measure of this name.
    pub fn measure(&self, name: &str) -> Option<&Reading> {
        self.measures.iter().find(|reading| reading.name == name)
    }
}

impl PointStatus {
    /// Every label.
    #[doc(hidden)]
    pub const ALL: [PointStatus; 8] = {
        use PointStatus::*;
        [Proven, Exact, BestFound, Estimated, NoneFound, Infeasible, Unbounded, NotReached]
    };

    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            PointStatus::Proven => "proven",
            PointStatus::Exact => "exact",
            PointStatus::BestFound => "best_found",
            PointStatus::Estimated => "estimated",
            PointStatus::NoneFound => "none_found",
            PointStatus::Infeasible => "infeasible",
            PointStatus::Unbounded => "unbounded",
            PointStatus::NotReached => "not_reached",
        }
    }

    /// Whether it is a claim of proof.
    pub fn is_sure(self) -> bool {
        matches!(self, PointStatus::Proven | PointStatus::Exact | PointStatus::Infeasible | PointStatus::Unbounded)
    }
}
