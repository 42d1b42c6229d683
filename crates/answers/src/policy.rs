//! Best play under luck, between opponents or with secrets, where it is a way of choosing rather than one plan.

use crate::building::{Twin, derive};
use crate::{Event, Growth, Limit, Named, Play, Value};

/// Best play as a way of choosing, with what to expect of it.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct BestPolicy {
    pub trust: Trust,
    /// The first player's expected terms of the goal, the score first. Empty if the model has no goal.
    pub terms: Vec<f64>,
    pub minimizes: bool,
    /// The first real choice in `typical`.
    pub opening: Option<Opening>,
    /// One play under the policy, from the seed.
    pub typical: Play,
    /// Whether nothing in that play was left to chance, so that it is the only one.
    pub is_certain: bool,
    /// Of each measure that counts as a number, spread over names.
    pub means: Vec<MeanUnderPolicy>,
    pub table: PolicyTable,
}

/// How far to trust a policy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Trust {
    /// No way of playing does better.
    Proven,
    /// Near an equilibrium. The first player is sure of an expected score from `least` to `most` under best play, and
    /// the policy gives up no more than that against any reply.
    Equilibrium { least: f64, most: f64, limit: Option<Limit> },
    /// The search was cut short, and the score is the mean of `games` plays of the policy that it had.
    Sampled {
        games: u64,
        stderr: Option<f64>,
        /// What the first player's expected score under best play surely cannot beat.
        bound: Option<f64>,
        limit: Limit,
        growth: Vec<Growth>,
    },
}

/// The mean of one measure when every seat follows the policy.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct MeanUnderPolicy {
    pub name: String,
    pub mean: f64,
    /// How many games it was counted in. `None` for an exact mean, and 0 for one that is exact but for a cut tail.
    pub games: Option<u64>,
    pub stderr: Option<f64>,
}

/// A choice early in play, with what each option is worth.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Opening {
    pub decision: String,
    pub seat: usize,
    /// The rolls that came before it.
    pub after: Vec<Event>,
    /// False in a game with secrets, where the chooser may not have seen them all.
    pub is_all_seen: bool,
    pub options: Vec<Weighing>,
}

/// One option, as a policy sees it.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Weighing {
    pub option: Value,
    /// How often the policy takes it, from 0 to 1.
    pub share: f64,
    /// The first player's expected score after it, if that is known.
    pub score: Option<f64>,
}

/// What to do in each situation that can arise for a player who follows the policy, whatever any opponent does.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct PolicyTable {
    /// The earliest first. A choice with one option has no row.
    pub situations: Vec<Situation>,
    /// False if there are more situations than were asked for.
    pub is_whole: bool,
}

/// One row of a policy's table: what a chooser knows, and what they take.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Situation {
    pub decision: String,
    pub seat: usize,
    /// The variables that the chooser may go by.
    pub known: Vec<Named>,
    /// With secrets, the choices and reveals that the chooser has seen so far.
    pub seen: Vec<String>,
    /// Only those that the policy takes.
    pub options: Vec<Weighing>,
}
