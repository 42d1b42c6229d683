//! Counts the games and settings of a search.

use std::collections::BTreeSet;
use std::ops::Range;

use minmaxer_game::{Purpose, Random};

use crate::{Bench, Problem, Sample, Setting, Step, Stopped, Trial};

pub(crate) struct Ledger<'a> {
    pub problem: &'a Problem,
    pub bench: &'a mut dyn Bench,
    pub random: Random,
    pub played: u64,
    pub steps: Vec<Step>,
    /// The first game whose luck nothing has seen.
    unseen: u64,
    pub tried: BTreeSet<Setting>,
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
        let samples = self.bench.measure(trials)?;
        self.played += trials.iter().map(|trial| trial.games.end - trial.games.start).sum::<u64>();
        self.tried.extend(trials.iter().map(|trial| trial.setting.clone()));
        Ok(samples)
    }

    /// Measures settings on the same games.
    pub fn compare(&mut self, settings: &[Setting], games: Range<u64>) -> Result<Vec<Option<Sample>>, Stopped> {
        let trial = |setting: &Setting| Trial { setting: setting.clone(), games: games.clone(), is_final: false };
        self.measure(&settings.iter().map(trial).collect::<Vec<_>>())
    }

    pub fn salvaged(&mut self) -> Vec<(Setting, Option<Sample>)> {
        let salvaged = self.bench.salvaged();
        self.tried.extend(salvaged.iter().map(|(setting, _)| setting.clone()));
        salvaged
    }

    pub fn step(&mut self, setting: &Setting, targets: Vec<f64>) {
        let step = Step { games: self.played, settings: self.tried.len(), setting: setting.clone(), targets };
        self.bench.see(&step);
        self.steps.push(step);
    }
}
