//! What an allocation is asked, and what it answers.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use minmaxer_game::Branch;

/// The name of a slot that holds how far a comparison may be missed.
pub const ALLOWANCE: &str = "(allowance)";

/// Stands for the end that a whole range does not have.
pub const NO_END: i64 = 1 << 53;

/// What is known of a program, beside the program itself.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Whether an infinity or [`NO_END`] at the end of a range means that it has none. Only then can a score be unbounded.
    pub has_open_ranges: bool,
    /// Another size of an end that means the same.
    pub infinity: Option<f64>,
    /// Groups of whole choices that must all differ. A choice is its place in the order of play, from 0.
    pub all_different: Vec<Vec<usize>>,
}

/// How far the methods may go.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The most counted steps.
    pub work: Option<u64>,
    /// Whether the user has set a limit on time or work. If not, the search gives up sooner once it stops improving.
    pub is_patient: bool,
    pub seed: u64,
    /// Plans to start from, each with a branch for every choice. The answer is no worse than any that is allowed, and
    /// one that is not still guides the search.
    pub starts: Vec<Vec<Branch>>,
    /// Switches the other methods off. Proven scores are the same either way. Both kinds of programming are one here.
    pub only: Option<Method>,
}

/// How the caller follows a search, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a AtomicBool,
    /// A linear program cannot look at `stop` while it is being solved, so it is told how long it has.
    pub time_left: &'a dyn Fn() -> Option<Duration>,
    /// Called between turns, with the steps so far and the best score.
    pub report: &'a dyn Fn(u64, Option<f64>),
}

/// The branch taken at every choice of one play.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub branches: Vec<Branch>,
    /// The terms of the goal, as the model has them.
    pub terms: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Allocated {
    pub finding: Finding,
    pub method: Method,
    pub steps: u64,
    /// A play that meets every `require`, but whose score is not a finite number.
    pub unsound: Option<Vec<Branch>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Proven(Plan),
    /// No allowed play has a better first term than `bound`.
    Unproven {
        best: Option<Plan>,
        bound: Option<f64>,
        limit: Limit,
    },
    Infeasible,
    Unbounded,
}

/// The method that gave the proof, or else the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Linear,
    Integer,
    Pruning,
    Search,
}

/// What cut a search short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Watch::stop`] was raised.
    Stopped,
    Work,
    /// It stopped finding better plays, and no proof was in sight.
    Stalled,
}
