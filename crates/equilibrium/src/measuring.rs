//! What a policy is worth over the whole game, and what best replies can take from it.
//!
//! Where stages loop, a small last change proves nothing. A bound is accepted only once it is inductive: one more sweep
//! of best replies moves no stage past it, so no reply that surely ends can either. It is guessed by adding a margin to
//! the estimate, as in Hartmanns and Kaminski, "Optimistic Value Iteration", 2020.

use crate::budget::{Budget, Halt};
use crate::form::{Form, Order};
use crate::matrix::{Matrix, Mix};

/// A few roundings, as a share of a value.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// Margins are tried from this share of the values upward, each 100 times the last.
const FIRST_MARGIN: f64 = 1e-12;
const MARGINS: usize = 6;
/// A chance of staying in a loop that is this near to 1 counts as certain.
const CERTAIN: f64 = 1.0 - 1e-12;

pub struct Measuring<'a> {
    form: &'a Form,
    order: &'a Order,
    weights: &'a [f64],
    /// The most sweeps of a loop for one purpose.
    sweeps: u64,
    matrix: Matrix,
    mix: Mix,
}

/// How far one sweep moved the values of a group, for the first player.
struct Swept {
    risen: f64,
    fallen: f64,
    largest: f64,
}

impl<'a> Measuring<'a> {
    pub fn new((form, order): (&'a Form, &'a Order), weights: &'a [f64], sweeps: u64) -> Self {
        Measuring { form, order, weights, sweeps, matrix: Matrix::default(), mix: Mix::default() }
    }

    /// Turns estimates into each stage's sum of `paid` under the policy. Returns whether all loops settled.
    pub fn follow(
        &mut self,
        paid: &impl Fn(u32) -> f64,
        values: &mut [f64],
        budget: &mut Budget<'_>,
    ) -> Result<bool, Halt> {
        let mut has_settled = true;
        for group in 0..self.order.groups.count() {
            has_settled &= self.settle(group, None, paid, values, budget)?;
        }
        Ok(has_settled)
    }

    /// A sure bound on the first result when `replier` makes best replies. It is infinite if none can be shown.
    pub fn reply(&mut self, replier: usize, estimates: &[f64], budget: &mut Budget<'_>) -> Result<f64, Halt> {
        let (form, sign) = (self.form, if replier == 0 { 1.0 } else { -1.0 });
        let (paid, mut values) = (|number| form.payoff(number)[0], estimates.to_vec());
        'groups: for group in 0..self.order.groups.count() {
            self.settle(group, Some(replier), &paid, &mut values, budget)?;
            if !self.order.loops[group] {
                continue;
            }
            let members = self.order.groups.members(group);
            let size = members.iter().map(|&stage| values[stage as usize].abs()).fold(f64::MIN_POSITIVE, f64::max);
            for margin in std::iter::successors(Some(FIRST_MARGIN * size), |margin| Some(margin * 100.0)).take(MARGINS)
            {
                members.iter().for_each(|&stage| values[stage as usize] += sign * margin);
                for _ in 0..self.sweeps.div_ceil(4) {
                    let swept = self.sweep(group, Some(replier), &paid, &mut values, budget)?;
                    if [swept.risen, swept.fallen][replier] <= ROUNDING * swept.largest {
                        continue 'groups;
                    }
                }
            }
            return Ok(sign * f64::INFINITY);
        }
        Ok(values[0])
    }

    /// A stage from which play never ends under the policy, or need never end if `replier` departs from it.
    pub fn endless_stage(&mut self, replier: Option<usize>, budget: &mut Budget<'_>) -> Result<Option<u32>, Halt> {
        let mut is_held = vec![false; self.form.stages.len()];
        let sign = if replier == Some(1) { -1.0 } else { 1.0 };
        for group in (0..self.order.groups.count()).rev().filter(|&group| self.order.loops[group]) {
            let mut held = self.order.groups.members(group).to_vec();
            held.reverse();
            held.iter().for_each(|&stage| is_held[stage as usize] = true);
            loop {
                for &stage in &held {
                    let staying =
                        self.stage(stage, replier, &|_| 0.0, |next| sign * f64::from(is_held[next]), budget)?;
                    is_held[stage as usize] = sign * staying >= CERTAIN;
                }
                let before = held.len();
                held.retain(|&stage| is_held[stage as usize]);
                if held.len() == before {
                    break;
                }
            }
            if let Some(&stage) = held.last() {
                return Ok(Some(stage));
            }
        }
        Ok(None)
    }

    fn settle(
        &mut self,
        group: usize,
        replier: Option<usize>,
        paid: &impl Fn(u32) -> f64,
        values: &mut [f64],
        budget: &mut Budget<'_>,
    ) -> Result<bool, Halt> {
        for _ in 0..self.sweeps {
            let swept = self.sweep(group, replier, paid, values, budget)?;
            if !self.order.loops[group] || swept.risen.max(swept.fallen) <= ROUNDING * swept.largest {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sweep(
        &mut self,
        group: usize,
        replier: Option<usize>,
        paid: &impl Fn(u32) -> f64,
        values: &mut [f64],
        budget: &mut Budget<'_>,
    ) -> Result<Swept, Halt> {
        let mut swept = Swept { risen: 0.0, fallen: 0.0, largest: 0.0 };
        for &stage in self.order.groups.members(group).iter().rev() {
            let value = self.stage(stage, replier, paid, |next| values[next], budget)?;
            let change = value - std::mem::replace(&mut values[stage as usize], value);
            (swept.risen, swept.fallen) = (swept.risen.max(change), swept.fallen.max(-change));
            swept.largest = swept.largest.max(value.abs());
        }
        Ok(swept)
    }

    fn stage(
        &mut self,
        stage: u32,
        replier: Option<usize>,
        paid: &impl Fn(u32) -> f64,
        after: impl Fn(usize) -> f64,
        budget: &mut Budget<'_>,
    ) -> Result<f64, Halt> {
        self.matrix.gather((self.form, self.order), stage, paid, after);
        budget.spend(2 * self.matrix.steps())?;
        self.matrix.load(self.weights, &mut self.mix);
        Ok(match replier {
            Some(player) => self.matrix.best_reply(player, &self.mix[1 - player]),
            None => self.matrix.follow(0, &self.mix),
        })
    }
}
