//! What the solvers for luck, opponents and secrets answer. They live in crates of their own, and share these types.
//!
//! With two players, a game's results are the first player's terms and then as many of the second's.

use minmaxer_game::{Branch, Fault, Policy};

use crate::{Effort, Growth, Limit};

pub struct Weighed<'g> {
    pub outcome: Outcome<'g>,
    pub effort: Effort,
}

pub enum Outcome<'g> {
    /// No policy does better. `value` is the first player's expected results, within 1e-9 of their size or of 1.
    Proven { value: Vec<f64>, policy: Box<dyn Policy + 'g> },
    /// Regret minimization has come this near. `value` is the first player's expected first result when both follow
    /// the policy. Against best replies, it would be `least` if only the first did, and `most` if only the second did.
    Equilibrium { value: f64, least: f64, most: f64, limit: Option<Limit>, policy: Box<dyn Policy + 'g> },
    /// The search was cut short. The policy is the best that was found, and the caller measures it by playing it.
    /// `bounds` surely hold the first result under best play, and may be infinite.
    Unproven { policy: Box<dyn Policy + 'g>, bounds: (f64, f64), limit: Limit, growth: Vec<Growth> },
    /// No policy surely ends. The example, if there is one, runs into a dead end.
    Infeasible { example: Option<Vec<Branch>> },
    /// Policies that surely end have no limit to their expected result. `lead` comes to where they go round.
    Unbounded { lead: Vec<Branch>, round: Vec<Branch> },
}

/// Why there is no best play. Each path holds the branch taken at every choice and roll from the start.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Taking the last branch, or listing those that follow it, went wrong.
    Fault { fault: Fault, path: Vec<Branch> },
    /// A dead end after luck, or after a choice among several players, which is a mistake in the rules.
    DeadEnd { path: Vec<Branch> },
    /// In these two whole plays, the players' results add to different totals.
    NotOpposed { plays: [Vec<Branch>; 2] },
    /// From the end of this path, two players' best play depends on the worth of a play that never ends.
    Endless { path: Vec<Branch> },
}
