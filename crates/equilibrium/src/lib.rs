//! Best play where there are secrets, for one player or two opposed ones.
//!
//! [`best_with_secrets`] goes forward through the game and gathers it in sequence form, cut into stages wherever the past
//! stops mattering. For one player, backward induction on that is exact. For two, regrets are minimized, and exact best
//! replies measure how far the result can be exploited. Sampled plays take turns with all this, so that there is still a
//! policy for a game that is too large.

mod alone;
mod beliefs;
mod budget;
mod form;
mod growth;
mod habits;
mod lists;
mod matrix;
mod measuring;
mod moves;
mod opposed;
mod parting;
mod pivoting;
mod policy;
mod regret;
mod restart;
mod rules;
mod sampling;
mod search;
mod sketch;
mod sorting;
mod tracing;
mod unfolding;
mod verdict;
mod worth;

use minmaxer_game::{Fault, Secrets};
use minmaxer_solve::{Obstacle, Settings, Watch, Weighed};

/// Each shortcut can be switched off, and proven values stay the same.
#[derive(Clone, Copy, Debug)]
pub struct Shortcuts {
    /// Start afresh wherever the past has stopped mattering, and solve equal starts once.
    pub stages: bool,
    /// Solve a stage that is one round of simultaneous picks as a linear program.
    pub pivots: bool,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Shortcuts { stages: true, pivots: true }
    }
}

/// Finds best play for a game of one or two players, on one thread.
///
/// Every player is taken to see each choice come up, and whose it is. Two players must be opposed in every term, but play
/// for the first alone, so with several terms their answer is never proven.
pub fn best_with_secrets<'g>(
    game: &'g dyn Secrets,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Weighed<'g>, Obstacle> {
    best_with_shortcuts(game, settings, watch, &Shortcuts::default())
}

pub fn best_with_shortcuts<'g>(
    game: &'g dyn Secrets,
    settings: &Settings,
    watch: Watch<'_>,
    shortcuts: &Shortcuts,
) -> Result<Weighed<'g>, Obstacle> {
    if game.shape().players > 2 {
        return Err(Obstacle::Fault { fault: Fault::Foreign, path: Vec::new() });
    }
    let mut budget = budget::Budget::new(settings, watch);
    let outcome = search::Search::new(game, shortcuts, settings.seed).run(&mut budget)?;
    Ok(Weighed { outcome, effort: budget.effort })
}
