//! Measures a search's result again, beside the model's own values, on games that had no part in choosing it.

use std::collections::BTreeSet;

use crate::ledger::Ledger;
use crate::ranking::target_stderr;
use crate::{Ending, Found, Measured, Method, SURE, Sample, Setting, Stopped, Trial, Tuned, front};

/// The fewest games for one of these measurements.
const LEAST_GAMES: u64 = 20;

impl Ledger<'_> {
    pub fn conclude(mut self, mut found: Found) -> Tuned {
        let problem = self.problem;
        let own = if problem.starts_inside { problem.space.start() } else { Setting::new() };
        let all = self.measure_again(&found, &own).or_else(|Stopped| {
            found.ending = Ending::Stopped;
            self.measure_again(&found, &own)
        });
        let all = all.unwrap_or_default();
        let of = |setting: &Setting| all.iter().find(|measured| measured.setting == *setting).cloned();
        let (before, mut after) = (of(&own), found.best.as_ref().and_then(of));
        // The baseline is shown as it is.
        let is_own_better = |own: &Measured| after.as_ref().is_none_or(|after| is_worse(after, own));
        let was_withdrawn =
            problem.starts_inside && problem.method == Method::Model && before.as_ref().is_some_and(is_own_better);
        if was_withdrawn {
            after.clone_from(&before);
        }
        let front = match &after {
            Some(after) if problem.targets > 1 => {
                front::remeasured(after, found.others.iter().filter_map(of).collect())
            }
            _ => Vec::new(),
        };
        let (steps, ending, settings) = (self.steps, found.ending, self.tried.len());
        Tuned { before, after, front, steps, ending, was_withdrawn, settings }
    }

    /// With the games that are left, most of which go to the result.
    fn measure_again(&mut self, found: &Found, own: &Setting) -> Result<Vec<Measured>, Stopped> {
        let mut seen = BTreeSet::new();
        let settings = found.best.iter().chain(&found.others).chain([own]).filter(|setting| seen.insert(*setting));
        let settings: Vec<&Setting> = settings.collect();
        let others = settings.len() as u64 - 1;
        // An answer that is waited for, or one with no budget, gets no more than is in proportion.
        let most = match self.problem.method {
            _ if found.ending == Ending::Stopped => 2 * LEAST_GAMES * (others + 1) + self.played / 50,
            Method::Pattern { games_each: Some(each) } => each.saturating_mul(10).max(1_000),
            _ => u64::MAX,
        };
        let left = self.problem.games.map_or(0, |games| games.saturating_sub(self.played)).min(most);
        let parts = others + if found.others.is_empty() { 4 } else { 2 };
        let share = (if found.best.is_some() { left / parts } else { 0 }).max(LEAST_GAMES.min(left / (others + 1)));
        let first = self.fresh_games(left).start;
        let trial = |(number, setting): (usize, &&Setting)| {
            let count = if number == 0 && found.best.is_some() { left - others * share } else { share };
            Trial { setting: (*setting).clone(), games: first..first + count, is_final: true }
        };
        let trials: Vec<Trial> = settings.iter().enumerate().map(trial).collect();
        let samples = self.measure(&trials)?;
        Ok(trials.into_iter().zip(samples).filter_map(|(trial, sample)| self.judged(trial, sample?)).collect())
    }

    fn judged(&self, Trial { setting, games, .. }: Trial, sample: Sample) -> Option<Measured> {
        let (formulas, values) = (self.bench.formulas(&setting)?, sample.values());
        let target = |target| {
            let value = |terms: &[f64]| formulas.target(target, &setting, terms);
            (value(&values), target_stderr(&value, &sample))
        };
        let targets = (0..self.problem.targets).map(target).collect();
        let bounds: Vec<_> = sample.terms.iter().map(|term| (term.low, term.high)).collect();
        let checks = (0..self.problem.checks).map(|check| formulas.check(check, &setting, &bounds).holds).collect();
        Some(Measured { setting, sample, targets, checks, games: games.end - games.start })
    }
}

/// Whether the model's own values pass every check, and the choice fails one or is clearly behind in every target.
fn is_worse(choice: &Measured, own: &Measured) -> bool {
    let is_behind = |(ours, theirs): (&(f64, f64), &(f64, f64))| {
        minmaxer_game::compare_reals(ours.0 - SURE * libm::hypot(ours.1, theirs.1), theirs.0).is_gt()
    };
    let is_outdone = !own.targets.is_empty() && choice.targets.iter().zip(&own.targets).all(is_behind);
    own.checks.iter().all(|holds| *holds == Some(true)) && (choice.checks.contains(&Some(false)) || is_outdone)
}
