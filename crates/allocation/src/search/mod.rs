//! Global search, for any formula: restarts of annealing and of local refinement. It proves nothing.

mod annealing;
mod balances;
mod descent;
mod mending;
mod moves;
mod refining;

use minmaxer_game::{Purpose, Random, compare_reals};

use self::annealing::{Annealing, Heat};
pub(crate) use self::mending::{mended, tidy};
use self::moves::Space;
use self::refining::refined;
use crate::formula::{Formula, Interval};
use crate::tally::Tally;

/// The moves of the shortest run of annealing, for each variable.
const MOVES_FOR_EACH: u64 = 60;
const MOST_STEPS_IN_A_RUN: u64 = 10_000_000;
/// Without improvement, for each variable, before the search stalls.
const PATIENCE_IN_PASSES: u64 = 100_000;
const MOST_PATIENCE: u64 = 40_000_000;
/// With a limit set, the search stalls only once so many fresh starts have come to the best score too.
const CONFIRMATIONS: u32 = 30;

pub(crate) struct Search {
    space: Space,
    annealing: Option<Annealing>,
    random: Random,
    starts: Vec<Vec<f64>>,
    rounds: u64,
    /// The steps that it has been given and not taken. A long round is paid back over several turns.
    credit: i64,
    steps: u64,
    /// The tally's `improved_at`, and this search's own steps and confirmations since then.
    idle: (u64, u64, u32),
}

impl Search {
    pub fn new(formula: &Formula, variables: &[Interval], starts: &[Vec<f64>], seed: u64) -> Search {
        let (space, random) = (Space::new(formula, variables, starts.first()), Random::new(seed, Purpose::Search));
        Search {
            space,
            annealing: None,
            random,
            starts: starts.to_vec(),
            rounds: 0,
            credit: 0,
            steps: 0,
            idle: (0, 0, 0),
        }
    }

    pub fn has_stalled(&self, is_patient: bool, tally: &Tally<'_>) -> bool {
        let (since, steps, confirmations) = self.idle;
        let patience = MOST_PATIENCE.min(PATIENCE_IN_PASSES * (1 + self.space.free.len() as u64) * tally.pass());
        let is_idle = since == tally.improved_at && steps > patience.max((self.steps - steps).min(MOST_PATIENCE));
        let is_confirmed = confirmations >= CONFIRMATIONS && steps > 2 * patience;
        is_idle && (!is_patient || is_confirmed || self.space.free.is_empty())
    }

    pub fn take_turn(&mut self, steps: u64, tally: &mut Tally<'_>) {
        self.credit += steps as i64;
        while self.credit > 0 && !tally.is_over() && !(tally.formula.terms.is_empty() && tally.best.is_some()) {
            let before = tally.steps;
            let confirms = self.round(tally);
            let taken = (tally.steps - before).max(1);
            (self.credit, self.steps) = (self.credit - taken as i64, self.steps + taken);
            self.idle = match self.idle {
                (since, idle, confirmations) if since == tally.improved_at => {
                    (since, idle + taken, confirmations + u32::from(confirms))
                }
                _ => (tally.improved_at, 0, 0),
            };
        }
    }

    /// Returns whether a fresh start came to the best score.
    fn round(&mut self, tally: &mut Tally<'_>) -> bool {
        let best = tally.best.as_ref().map(|best| best.point.clone());
        let (mut point, heat, is_fresh) = match (self.starts.pop(), best, self.rounds % 4) {
            (Some(start), ..) => (self.space.fitted(start), Heat::Cold, false),
            (_, Some(best), 1) => (best, Heat::Warm, false),
            (_, Some(best), 3) => (self.space.shaken(best, &mut self.random), Heat::Cold, false),
            (.., way) => (self.space.any_point(&mut self.random), if way == 0 { Heat::Cold } else { Heat::Hot }, true),
        };
        self.rounds += 1;
        if self.space.free.is_empty() {
            tally.offer(&point);
            return false;
        }
        let mut reached = Vec::new();
        if heat == Heat::Cold {
            point = self.refine(point, true, &mut reached, tally);
        }
        let moves = MOVES_FOR_EACH * (1 + self.space.free.len() as u64) * luby(1 + self.rounds / 4);
        let moves = moves.min(1 + MOST_STEPS_IN_A_RUN / tally.pass());
        let annealing =
            self.annealing.get_or_insert_with(|| Annealing::new(&self.space, &point, &mut self.random, tally));
        let (point, score) = annealing.run(&self.space, point, (heat, moves), &mut self.random, tally);
        reached.extend(score);
        self.refine(point, false, &mut reached, tally);
        let is_best =
            |own: f64| tally.score().is_some_and(|best| compare_reals(own + 1e-6 * best.abs() + 1e-9, best).is_ge());
        is_fresh && reached.into_iter().any(is_best)
    }

    /// Moves the reals to the nearest optimum. Where `relaxes`, wide whole choices move with them, and are rounded.
    fn refine(&self, mut point: Vec<f64>, relaxes: bool, reached: &mut Vec<f64>, tally: &mut Tally<'_>) -> Vec<f64> {
        if relaxes && self.space.smooth.len() > self.space.reals.len() {
            point = self.space.fitted(refined(&self.space, &self.space.smooth, point, tally));
        }
        if !self.space.reals.is_empty() {
            point = refined(&self.space, &self.space.reals, point, tally);
        }
        let Some(found) = mended(&point, tally) else { return point };
        reached.extend(found.terms.first());
        point.clone_from(&found.point);
        tally.keep(found);
        point
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ...: Luby, Sinclair and Zuckerman, "Optimal Speedup of Las Vegas Algorithms" (1993).
pub(crate) fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place + 1 - half) }
}
