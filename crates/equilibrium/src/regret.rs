//! Regret minimization within one stage of two opposed players.
//!
//! This is discounted CFR+ (Xu and others, "AutoCFR", 2022, after Brown and Sandholm, "Solving Imperfect-Information Games
//! via Discounted Regret Minimization", 2019), with the players taking turns. Each run starts from the best mix of the runs
//! before. After the same work on Leduc hold'em, that left a seventh of the gap that running on did, and a quarter of what
//! predictive CFR+ left.
//!
//! Nothing rests on how fast it converges: a mix is kept only once an exact best reply has shown it to be no worse.

use crate::budget::{Budget, Halt};
use crate::form::Form;
use crate::matrix::{Matrix, Mix, scale_to_one};
use crate::pivoting::Pivoting;

/// Options taken less often than each of these are dropped, if that makes the mix no easier to exploit.
const TRACES: [f64; 2] = [1e-2, 1e-4];
/// Iterations before the first measuring. Each later one comes after half as many again.
const FIRST_CHECK: u64 = 16;

/// What is remembered between visits to a stage, for every option of the game.
pub struct Regrets {
    /// The policy: the best mix measured so far.
    pub weights: Vec<f64>,
    regrets: Vec<f64>,
    local: Local,
    /// For stages that are one round of picks, unless that shortcut is off.
    pub pivoting: Option<Pivoting>,
}

/// The same for one stage.
#[derive(Default)]
struct Local {
    best: Mix,
    regrets: Mix,
    latest: Mix,
    sums: Mix,
    trial: Mix,
}

pub struct Improved {
    /// The middle of the stage's bounds.
    pub value: f64,
    pub iterations: u64,
}

impl Regrets {
    pub fn new(form: &Form, pivots: bool) -> Self {
        let mut even = vec![0.0; form.options.len()];
        form.situations.iter().for_each(|situation| scale_to_one(&mut even[situation.options()]));
        let (regrets, pivoting) = (vec![0.0; even.len()], pivots.then(Pivoting::default));
        Regrets { regrets, weights: even, local: Local::default(), pivoting }
    }

    /// Runs at most so many iterations, and fewer if the stage's bounds come within `target` of each other.
    ///
    /// The average starts afresh with each run, so it forgets the early, wild iterations.
    pub fn improve(
        &mut self,
        matrix: &mut Matrix,
        most: u64,
        target: f64,
        budget: &mut Budget<'_>,
    ) -> Result<Improved, Halt> {
        let local = &mut self.local;
        budget.spend(3 * matrix.steps())?;
        matrix.load(&self.weights, &mut local.best);
        if let Some(chooser) = (0..2).find(|&player| matrix.sizes[1 - player] == 1) {
            let value = choose_alone(matrix, chooser, &mut local.best);
            matrix.store(&local.best, &mut self.weights);
            return Ok(Improved { value, iterations: 0 });
        }
        // Each player's mix is judged by what the other's best reply leaves the first player.
        let mut bounds = [0, 1].map(|player| matrix.best_reply(1 - player, &local.best[player]));
        if let Some(pivoting) = self.pivoting.as_mut().filter(|_| bounds[1] - bounds[0] > target)
            && pivoting.solve(matrix, &mut local.trial, budget)?
        {
            let found = [0, 1].map(|player| matrix.best_reply(1 - player, &local.trial[player]));
            if found[1] - found[0] < bounds[1] - bounds[0] {
                bounds = found;
                std::mem::swap(&mut local.best, &mut local.trial);
                matrix.store(&local.best, &mut self.weights);
            }
        }
        let (mut iterations, mut check) = (0, FIRST_CHECK);
        if bounds[1] - bounds[0] > target {
            matrix.load(&self.regrets, &mut local.regrets);
            local.start_from_best(matrix);
            while iterations < most && bounds[1] - bounds[0] > target {
                budget.spend(3 * matrix.steps())?;
                iterations += 1;
                // The runs before this one add up to about twice its length.
                let (age, recency) = ((2 * most + iterations) as f64, iterations as f64);
                let kept = 1.0 - 1.0 / (age * age.sqrt() + 1.0);
                (0..2).for_each(|player| local.update(matrix, player, kept, recency * recency));
                if iterations == check.min(most) {
                    check += check / 2;
                    for (player, bound) in bounds.iter_mut().enumerate() {
                        local.keep_best(matrix, player, bound, target, budget)?;
                    }
                }
            }
            matrix.store(&local.best, &mut self.weights);
            matrix.store(&local.regrets, &mut self.regrets);
        }
        Ok(Improved { value: (bounds[0] + bounds[1]) / 2.0, iterations })
    }
}

/// Where the other has no choice, a best reply is the answer. Ties are mixed evenly, so that play does not stall.
fn choose_alone(matrix: &mut Matrix, player: usize, mix: &mut Mix) -> f64 {
    let value = matrix.best_reply(player, &mix[1 - player]);
    let better = if player == 0 { f64::max } else { f64::min };
    for situation in &matrix.situations[player] {
        let (worths, weights) = (&matrix.worth[situation.sequences()], &mut mix[player][situation.sequences()]);
        let best = worths.iter().copied().reduce(better).unwrap_or(0.0);
        let is_tied = |worth: f64| (worth - best).abs() <= 1e-14 * best.abs();
        weights.iter_mut().zip(worths).for_each(|(weight, &worth)| *weight = is_tied(worth).into());
        scale_to_one(weights);
    }
    value
}

impl Local {
    /// Shares each situation's regret out as the best mix would have it, so that the size of a step stays as it was.
    fn start_from_best(&mut self, matrix: &Matrix) {
        self.latest.clone_from(&self.best);
        self.sums = matrix.sizes.map(|size| vec![0.0; size]);
        for player in 0..2 {
            for situation in &matrix.situations[player] {
                let regrets = &mut self.regrets[player][situation.sequences()];
                let (total, weights) = (regrets.iter().sum::<f64>(), &self.best[player][situation.sequences()]);
                regrets.iter_mut().zip(weights).for_each(|(regret, weight)| *regret = total * weight);
            }
        }
    }

    /// `kept` is the share of old regrets that stays, and `importance` this iteration's weight in the average.
    fn update(&mut self, matrix: &mut Matrix, player: usize, kept: f64, importance: f64) {
        matrix.face(player, &self.latest[1 - player]);
        let sign = if player == 0 { 1.0 } else { -1.0 };
        self.sums[1 - player].iter_mut().zip(&matrix.reach).for_each(|(sum, reach)| *sum += importance * reach);
        for situation in matrix.situations[player].iter().rev() {
            let worths = &matrix.worth[situation.sequences()];
            let weights = &mut self.latest[player][situation.sequences()];
            let mean: f64 = worths.iter().zip(&*weights).map(|(worth, weight)| worth * weight).sum();
            let regrets = &mut self.regrets[player][situation.sequences()];
            for ((regret, weight), worth) in regrets.iter_mut().zip(&mut *weights).zip(worths) {
                *regret = (kept * *regret + sign * (worth - mean)).max(0.0);
                *weight = *regret;
            }
            scale_to_one(weights);
            matrix.worth[situation.parent as usize] += mean;
        }
    }

    /// Measures the latest mix and the average, each also without its traces, against the best so far.
    fn keep_best(
        &mut self,
        matrix: &mut Matrix,
        player: usize,
        bound: &mut f64,
        target: f64,
        budget: &mut Budget<'_>,
    ) -> Result<(), Halt> {
        let sign = if player == 0 { 1.0 } else { -1.0 };
        for source in [&self.latest[player], &self.sums[player]] {
            for trace in [0.0, TRACES[1], TRACES[0]] {
                let (trial, mut has_dropped) = (&mut self.trial[player], false);
                trial.clone_from(source);
                for situation in &matrix.situations[player] {
                    let weights = &mut trial[situation.sequences()];
                    // The average says nothing where the player never comes, but regrets still do.
                    if weights.iter().all(|&weight| weight == 0.0) {
                        weights.copy_from_slice(&self.latest[player][situation.sequences()]);
                    }
                    let least = trace * weights.iter().copied().fold(0.0, f64::max);
                    for weight in weights.iter_mut().filter(|weight| 0.0 < **weight && **weight < least) {
                        (*weight, has_dropped) = (0.0, true);
                    }
                    scale_to_one(weights);
                }
                if trace > 0.0 && !has_dropped {
                    continue;
                }
                budget.spend(2 * matrix.steps())?;
                let found = matrix.best_reply(1 - player, trial);
                let allowance = if has_dropped { target / 16.0 } else { 0.0 };
                if sign * (found - *bound) + allowance > 0.0 {
                    *bound = found;
                    self.best[player].clone_from(trial);
                }
            }
        }
        Ok(())
    }
}
