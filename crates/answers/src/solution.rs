//! What `solve` found, and how far to trust it.

use crate::building::{Twin, derive};
use crate::{BestPolicy, Play, Reasons, Setup, Trust, Value};

/// The answer of `solve`.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Solution {
    pub setup: Setup,
    pub verdict: Verdict,
    pub effort: Effort,
    /// How the bot that was named does, if one was.
    pub shortfall: Option<Shortfall>,
    pub reasons: Reasons,
}

/// What a search found, under the label that it has earned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// No allowed play does better.
    Proven(BestPlay),
    /// The search was cut short; a better play may exist.
    BestFound { best: BestPlay, limit: Limit, growth: Vec<Growth> },
    /// With luck, an opponent or secrets, best play is a way of choosing. It says itself how far to trust it.
    Policy(Box<BestPolicy>),
    /// The search was cut short before it met any allowed play.
    NoneFound { limit: Limit, growth: Vec<Growth> },
    /// No allowed play ends. The example, if there is one, runs into a dead end.
    Infeasible { example: Option<Play> },
    /// Some choices can be repeated without limit, each time for a better score, and play can still end.
    Unbounded {
        /// Each decision and option of one such round. Empty where it is a range with no end that lets the score grow.
        repeated: Vec<(String, Value)>,
    },
}

/// A plan for one player without luck.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct BestPlay {
    /// The terms of `maximize` or `minimize`, the score first. Empty if the model has neither: any allowed play does.
    pub terms: Vec<Value>,
    pub minimizes: bool,
    /// The plan, as the interpreter played it.
    pub play: Play,
    pub ties: Ties,
    /// Only decisions that have such options.
    pub untaken: Vec<Untaken>,
}

/// Whether another plan scores the same in every term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "yes, no or unknown")]
pub enum Ties {
    Unique,
    Tied,
    Unknown,
}

/// The options of one decision that the plan never takes.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Untaken {
    pub decision: String,
    pub options: Vec<Value>,
}

/// What cut a search short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Time,
    Work,
    Memory,
    /// Ctrl-C.
    Interrupted,
    /// A choice with `step any` has no end of options to try.
    Continuous,
    /// Some plays go on past the limit on choices in one play.
    Length,
    /// The search stopped finding better plays, and had too many left to rule out.
    Stalled,
}

/// A variable that keeps positions apart. The most varied comes first.
#[derive(Clone, Debug, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct Growth {
    pub variable: String,
    /// It takes at least this many values after the same number of choices.
    pub values: usize,
}

/// Counted work, which is the same on any machine and any number of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct Effort {
    /// Options tried, by all methods.
    pub steps: u64,
    /// Positions that the exact search went through, after merging.
    pub positions: u64,
}

/// How a bot scores, to set beside best play.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Shortfall {
    pub bot: String,
    pub score: BotScore,
}

/// A bot's score, and how far to trust it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BotScore {
    /// The bot leaves nothing to chance, so this is the score of its one play.
    Exact(Value),
    /// The exact mean over all of its plays that finish, and the chance that one does not.
    Expected { mean: f64, unfinished: f64 },
    /// The mean over those of `games` plays that finished. One play alone gives no standard error.
    Estimated { mean: f64, stderr: Option<f64>, games: u64, dead_ends: u64 },
    /// Every one of `games` plays ran into a dead end.
    DeadEnd { games: u64 },
}

impl Verdict {
    /// The label, as JSON has it.
    pub fn status(&self) -> &'static str {
        match self {
            Verdict::Proven(_) => "proven",
            Verdict::Policy(best) if best.trust == Trust::Proven => "proven",
            Verdict::BestFound { .. } | Verdict::Policy(_) => "best_found",
            Verdict::NoneFound { .. } => "none_found",
            Verdict::Infeasible { .. } => "infeasible",
            Verdict::Unbounded { .. } => "unbounded",
        }
    }

    /// The policy, where best play is one.
    pub fn policy(&self) -> Option<&BestPolicy> {
        if let Verdict::Policy(best) = self { Some(best) } else { None }
    }

    /// The first player's score, or its mean.
    pub fn score(&self) -> Option<Value> {
        self.best()
            .and_then(|best| best.terms.first().cloned())
            .or_else(|| self.policy()?.terms.first().map(|&mean| Value::Real(mean)))
    }

    /// The plan, where best play is one.
    pub fn best(&self) -> Option<&BestPlay> {
        match self {
            Verdict::Proven(best) | Verdict::BestFound { best, .. } => Some(best),
            _ => None,
        }
    }
}
