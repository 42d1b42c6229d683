//! Regret minimization within one stage of two opposed players.
//!
//! This is predictive CFR+ (Farina, Kroer and Sandholm, "Faster Game Solving via Predictive Blackwell Approachability",
//! 2021), with the players taking turns. Nothing rests on how fast it converges: a mix is kept only after exact best
//! replies have shown that it is harder to exploit than the one before.

use crate::budget::{Budget, Halt};
use crate::matrix::{Matrix, Mix};

/// Options taken less often than each of these are dropped, if that makes the mix no easier to exploit.
const TRACES: [f64; 2] = [1e-2, 1e-4];
/// Iterations before the first measuring. Each later one comes after half as many again.
const FIRST_CHECK: u64 = 16;

/// What is remembered between visits to a stage, for every option of the game.
pub struct Regrets {
    /// The policy: the best mix measured so far.
    pub weights: Vec<f64>,
    regrets: Vec<f64>,
    latest: Vec<f64>,
    local: Local,
}

/// The same for one stage.
#[derive(Default)]
struct Local {
    best: Mix,
    regrets: Mix,
    latest: Mix,
    sums: Mix,
    trial: Mix,
    predicted: Vec<f64>,
}

pub struct Improved {
    /// The middle of the stage's bounds.
    pub value: f64,
    pub iterations: u64,
}

impl Regrets {
    pub fn new(even: Vec<f64>) -> Self {
        Regrets { regrets: vec![0.0; even.len()], latest: even.clone(), weights: even, local: Local::default() }
    }

    /// Runs at most so many iterations, and fewer if the stage's bounds come within `target` of each other.
    ///
    /// The average starts afresh with each call. Calls grow in length, so it forgets the early, wild iterations.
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
        let (mut iterations, mut check) = (0, FIRST_CHECK);
        if bounds[1] - bounds[0] > target {
            matrix.load(&self.regrets, &mut local.regrets);
            matrix.load(&self.latest, &mut local.latest);
            local.sums = matrix.sizes.map(|size| vec![0.0; size]);
            while iterations < most && bounds[1] - bounds[0] > target {
                budget.spend(3 * matrix.steps())?;
                iterations += 1;
                (0..2).for_each(|player| local.update(matrix, player, iterations as f64));
                if iterations == check.min(most) {
                    check += check / 2;
                    for (player, bound) in bounds.iter_mut().enumerate() {
                        local.keep_best(matrix, player, bound, target, budget)?;
                    }
                }
            }
            matrix.store(&local.best, &mut self.weights);
            matrix.store(&local.regrets, &mut self.regrets);
            matrix.store(&local.latest, &mut self.latest);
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

pub fn tune(name: &str, usual: f64) -> f64 {
    #[allow(clippy::disallowed_methods)]
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}
static TUNED: std::sync::LazyLock<[f64; 3]> =
    std::sync::LazyLock::new(|| [tune("PREDICT", 1.0), tune("KEEP", 0.0), tune("POWER", 2.0)]);

impl Local {
    fn update(&mut self, matrix: &mut Matrix, player: usize, iteration: f64) {
        matrix.face(player, &self.latest[1 - player]);
        let [predict, keep, power] = *TUNED;
        let weight = (0..power as u32).fold(1.0, |w, _| w * iteration);
        let keep = if keep == 0.0 { 1.0 } else { 1.0 - keep / (iteration + 10.0) };
        self.sums[1 - player].iter_mut().zip(&matrix.reach).for_each(|(sum, reach)| *sum += weight * reach);
        if player == 1 {
            matrix.worth.iter_mut().for_each(|worth| *worth = -*worth);
        }
        self.predicted.clone_from(&matrix.worth);
        for situation in matrix.situations[player].iter().rev() {
            let (worths, predicted) = (&matrix.worth[situation.sequences()], &self.predicted[situation.sequences()]);
            let weights = &mut self.latest[player][situation.sequences()];
            let (mean, predicted_mean) = (dot(worths, weights), dot(predicted, weights));
            let regrets = &mut self.regrets[player][situation.sequences()];
            for ((regret, weight), (worth, predicted)) in
                regrets.iter_mut().zip(&mut *weights).zip(worths.iter().zip(predicted))
            {
                *regret = (*regret * keep + worth - mean).max(0.0);
                *weight = (*regret + predict * (predicted - predicted_mean)).max(0.0);
            }
            if weights.iter().all(|&weight| weight == 0.0) {
                // With no regrets, the options that do best are those that were being taken, or as good.
                let best = predicted.iter().copied().fold(f64::NEG_INFINITY, f64::max);
                weights.iter_mut().zip(predicted).for_each(|(weight, &worth)| *weight = (worth == best).into());
            }
            scale_to_one(weights);
            let predicted_mean = dot(predicted, weights);
            self.predicted[situation.parent as usize] += predicted_mean;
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

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Makes weights add to 1. If all are 0, they become equal.
pub fn scale_to_one(weights: &mut [f64]) {
    let (total, count) = (weights.iter().sum::<f64>(), weights.len() as f64);
    weights.iter_mut().for_each(|weight| *weight = if total > 0.0 { *weight / total } else { 1.0 / count });
}
