//! An equilibrium for two opposed players, on the first term of their scores.
//!
//! Each round goes through the stages from the last to the first, and minimizes regret in each, given what the later ones
//! are worth. Stages that loop are swept again and again (Shapley, "Stochastic Games", 1953). Then best replies to the
//! whole policy are worked out, and only their bounds are reported.

use minmaxer_solve::Limit;

use crate::budget::{Budget, Halt};
use crate::form::{Form, Order};
use crate::matrix::Matrix;
use crate::measuring::Measuring;
use crate::regret::Regrets;

/// Bounds this near, as a share of the value's size or of 1, prove it.
pub const PROOF: f64 = 1e-9;
/// With no limit given, bounds must come this near, as a share of the score's range...
const ENOUGH: f64 = 1e-5;
/// ...and the search goes on beyond that while it has taken fewer steps than this, about a quarter of a second.
const CHEAP_STEPS: u64 = 6_000_000;
/// Stages aim this near, since their gaps add up along a play.
const STAGE_TARGET: f64 = 1e-13;
const FIRST_ITERATIONS: u64 = 16;
/// With loops or rounding in the way, bounds may never meet. The search ends after so many rounds that do not halve the
/// gap, once rounds are this long.
const PATIENCE: (u32, u64) = (4, 1 << 12);

#[derive(Clone, Copy)]
pub struct Aim {
    /// How far apart scores are known to be.
    pub range: f64,
    /// Whether to go on until the bounds meet or a limit comes, rather than until they are near enough.
    pub goes_to_limit: bool,
    pub pivots: bool,
}

/// A policy, and what was measured for it.
pub struct Balanced {
    pub weights: Vec<f64>,
    /// Each stage's first result under the policy.
    pub values: Vec<f64>,
    pub least: f64,
    pub most: f64,
    /// Whether the values of all loops settled.
    pub has_settled: bool,
    /// A stage from which play never ends under the policy.
    pub endless: Option<u32>,
}

impl Balanced {
    pub fn gap(&self) -> f64 {
        self.most - self.least
    }

    pub fn has_met(&self) -> bool {
        self.gap() <= PROOF * self.values[0].abs().max(1.0)
    }
}

/// Leaves the best policy so far in `best`, however it ends.
pub fn balance(
    (form, order): (&Form, &Order),
    aim: Aim,
    best: &mut Option<Balanced>,
    budget: &mut Budget<'_>,
) -> Result<(), Halt> {
    let largest = (0..form.paid.len() as u32).map(|number| form.payoff(number)[0].abs()).fold(0.0, f64::max);
    let range = if aim.range > 0.0 { aim.range } else { largest };
    let mut rounds = Rounds {
        form,
        order,
        regrets: Regrets::new(form, aim.pivots),
        matrix: Matrix::default(),
        values: vec![0.0; form.stages.len()],
        target: STAGE_TARGET * range.min(1e3).max(largest * 1e-2),
        iterations: FIRST_ITERATIONS,
    };
    let (began, mut idle, mut mark) = (budget.effort.steps, 0, f64::INFINITY);
    loop {
        (0..order.groups.count()).try_for_each(|group| rounds.improve(group, budget))?;
        let measured = rounds.measure(budget)?;
        // Pivoting settles a tie on one option, which may be one that only ever puts off the end.
        if measured.endless.is_some() && rounds.regrets.pivoting.is_some() {
            rounds.regrets = Regrets::new(form, false);
            continue;
        }
        let best = match best {
            Some(best) if best.gap() < measured.gap() => best,
            _ => best.insert(measured),
        };
        (idle, mark) = if best.gap() < mark / 2.0 { (0, best.gap()) } else { (idle + 1, mark) };
        let is_enough = best.gap() <= ENOUGH * range;
        let is_stuck = idle >= PATIENCE.0 && rounds.iterations >= PATIENCE.1;
        let is_dear = budget.effort.steps - began > CHEAP_STEPS && !aim.goes_to_limit;
        if (best.has_met() && best.gap() <= PROOF * range / 10.0) || (is_enough && (is_stuck || is_dear)) {
            return Ok(());
        }
        if is_stuck && (order.loops.contains(&true) || best.gap() <= 1e3 * rounds.target) {
            return Err(Halt::Limit(Limit::Length));
        }
        rounds.iterations += rounds.iterations / 2;
    }
}

struct Rounds<'a> {
    form: &'a Form,
    order: &'a Order,
    regrets: Regrets,
    matrix: Matrix,
    /// An estimate of each stage's value under best play.
    values: Vec<f64>,
    target: f64,
    /// The most for one stage in this round.
    iterations: u64,
}

impl Rounds<'_> {
    fn improve(&mut self, group: usize, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let (form, members) = (self.form, self.order.groups.members(group));
        let (mut left, mut target) = (4 * self.iterations * members.len() as u64, self.target);
        loop {
            let mut change: f64 = 0.0;
            for &stage in members.iter().rev() {
                let values = &self.values;
                self.matrix.gather((form, self.order), stage, |paid| form.payoff(paid)[0], |next| values[next]);
                let improved = self.regrets.improve(&mut self.matrix, self.iterations, target, budget)?;
                change = change.max((improved.value - self.values[stage as usize]).abs());
                self.values[stage as usize] = improved.value;
                left = left.saturating_sub(improved.iterations + 1);
            }
            if !self.order.loops[group] || left == 0 || change.max(target) <= self.target {
                return Ok(());
            }
            // There is no use in solving a stage much more finely than its neighbors' values are known.
            target = (change / 16.0).max(self.target);
        }
    }

    fn measure(&self, budget: &mut Budget<'_>) -> Result<Balanced, Halt> {
        let (form, weights) = (self.form, &self.regrets.weights);
        let mut measuring = Measuring::new((form, self.order), weights, 4 * self.iterations);
        let mut values = self.values.clone();
        let has_settled = measuring.follow(&|paid| form.payoff(paid)[0], &mut values, budget)?;
        let (most, least) = (measuring.reply(0, &values, budget)?, measuring.reply(1, &values, budget)?);
        // Rounding can leave bounds that have met the wrong way round.
        let (least, most) = (least.min(most), most.max(least));
        values[0] = values[0].max(least).min(most);
        // A fair game should read as 0, and not as a trace of rounding.
        if values[0].abs() < self.target {
            values[0] = 0.0;
        }
        let (least, most) = (least.min(values[0]), most.max(values[0]));
        let endless = measuring.endless_stage(None, budget)?;
        Ok(Balanced { weights: weights.clone(), values, least, most, has_settled, endless })
    }
}
