//! Counts the games and settings of a search, and measures its result again.

use std::collections::BTreeSet;
use std::ops::Range;

use minmaxer_game::{Purpose, Random};

use crate::ranking::target_stderr;
use crate::{Bench, Ending, Found, Measured, Problem, Sample, Setting, Step, Stopped, Trial, Tuned, front};

/// The fewest games for one of the final measurements.
const LEAST_FINAL_GAMES: u64 = 20;

pub(crate) struct Ledger<'a> {
    pub problem: &'a Problem,
    pub bench: &'a mut dyn Bench,
    pub random: Random,
    pub played: u64,
    pub steps: Vec<Step>,
    /// The first game whose luck nothing has seen.
    unseen: u64,
    tried: BTreeSet<Setting>,
}

impl<'a> Ledger<'a> {
    pub fn new(problem: &'a Problem, bench: &'a mut dyn Bench) -> Self {
        let random = Random::new(problem.seed, Purpose::Search);
        Ledger { problem, bench, random, played: 0, steps: Vec::new(), unseen: 0, tried: BTreeSet::new() }
    }

    pub fn fresh_games(&mut self, count: u64) -> Range<u64> {
        self.unseen += count;
        self.unseen - count..self.unseen
    }

    pub fn measure(&mut self, trials: &[Trial]) -> Result<Vec<Option<Sample>>, Stopped> {
        // A batch that is stopped may have been played in part, so it counts.
        self.played += trials.iter().map(|trial| trial.games.end - trial.games.start).sum::<u64>();
        let samples = self.bench.measure(trials)?;
        self.tried.extend(trials.iter().map(|trial| trial.setting.clone()));
        Ok(samples)
    }

    /// Measures settings on the same games.
    pub fn compare(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Option<Sample>>, Stopped> {
        let trial = |setting: &Setting| Trial { setting: setting.clone(), games: games.clone(), is_final: false };
        self.measure(&settings.iter().map(trial).collect::<Vec<_>>())
    }

    pub fn step(&mut self, setting: &Setting, targets: Vec<f64>) {
        self.steps.push(Step { games: self.played, settings: self.tried.len(), setting: setting.clone(), targets });
    }

    /// Measures the result and the model's own values with the games that are left.
    pub fn conclude(mut self, found: Found) -> Tuned {
        let problem = self.problem;
        let own = if problem.starts_inside { problem.space.start() } else { Setting::new() };
        let mut seen = BTreeSet::new();
        let settings = found.best.iter().chain(&found.others).chain([&own]).filter(|setting| seen.insert(*setting));
        let settings: Vec<&Setting> = settings.collect();
        let mut left = problem.games.map_or(0, |games| games.saturating_sub(self.played));
        // An answer that is waited for, or a budget without bounds, gets no more than is in proportion.
        left = left.min(if found.ending == Ending::Stopped { 200 + self.played / 50 } else { 1_000_000 + self.played });
        let others = settings.len() as u64 - 1;
        let share =
            if found.best.is_some() { left / (others + if found.others.is_empty() { 4 } else { 2 }) } else { 0 };
        let share = share.max(LEAST_FINAL_GAMES.min(left / (others + 1)));
        let first = self.fresh_games(left).start;
        let trial = |(number, setting): (usize, &&Setting)| {
            let count = if number == 0 && found.best.is_some() { left - others * share } else { share };
            Trial { setting: (*setting).clone(), games: first..first + count, is_final: true }
        };
        let trials: Vec<Trial> = settings.iter().enumerate().map(trial).collect();
        let samples = self.measure(&trials).unwrap_or_default();
        let all: Vec<Measured> =
            trials.into_iter().zip(samples).filter_map(|(trial, sample)| self.judged(trial, sample?)).collect();
        let of = |setting: &Setting| all.iter().find(|measured| measured.setting == *setting).cloned();
        let after = found.best.as_ref().and_then(of);
        let front = match &after {
            Some(after) if problem.targets > 1 => {
                front::remeasured(after, found.others.iter().filter_map(of).collect())
            }
            _ => Vec::new(),
        };
        Tuned { before: of(&own), after, front, steps: self.steps, ending: found.ending, settings: self.tried.len() }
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
