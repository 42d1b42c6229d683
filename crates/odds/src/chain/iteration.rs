//! Solves a chain by sweeping over it, until bounds from both sides meet.
//!
//! After any number of sweeps, a state's total is what has been earned so far, plus the chance of still being in the
//! chain times some mean of all states' totals. That bounds the least and the greatest total, and so every one
//! (Quatmann and Katoen, "Sound Value Iteration", 2018). A small last change is never taken as a sign of being done.

use super::elimination::weighted;
use super::{Budget, Chain, Unsolved};

/// The bounds meet within this share of a total. It is well under 1e-9, since errors add up from chain to chain.
const TOLERANCE: f64 = 1e-12;
const UNFOLLOWED: f64 = 1e-36;
/// States between looks at the stop flag.
const STRETCH: usize = 1 << 12;

/// Each state's chance of still being in the chain, which tells how long iteration would take.
pub struct Staying(Vec<f64>);

impl Staying {
    pub fn new(chain: &Chain) -> Self {
        Staying(vec![1.0; chain.states()])
    }

    /// Sweeps for about so much work.
    pub fn dies_out(&mut self, chain: &Chain, turn: u64, budget: &mut Budget<'_>) -> Result<bool, Unsolved> {
        for _ in 0..turn.div_ceil(chain.sweep_work()) {
            sweep(chain, true, budget, |state, edges, moving_on| self.0[state] = weighted(edges, &self.0) / moving_on)?;
            if self.0.iter().all(|&chance| chance < TOLERANCE) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[derive(Clone, Copy, Default)]
struct SoFar {
    earned: f64,
    /// What would have been earned with all signs dropped.
    size: f64,
    staying: f64,
    /// One minus `staying`, but with all its digits.
    left: f64,
}

pub fn totals(chain: &Chain, values: &mut [f64], budget: &mut Budget<'_>) -> Result<(), Unsolved> {
    let mut all = vec![SoFar { staying: 1.0, ..SoFar::default() }; chain.states()];
    loop {
        sweep(chain, true, budget, |state, edges, moving_on| {
            let mut sum = [values[state], values[state].abs(), 0.0, chain.leaving[state]];
            for &(target, chance) in edges {
                let SoFar { earned, size, staying, left } = all[target as usize];
                sum.iter_mut().zip([earned, size, staying, left]).for_each(|(sum, part)| *sum += chance * part);
            }
            let [earned, size, staying, left] = sum.map(|part| part / moving_on);
            all[state] = SoFar { earned, size, staying, left };
        })?;
        if all.iter().any(|state| state.left == 0.0) {
            continue;
        }
        let ratios = all.iter().map(|state| state.earned / state.left);
        let (least, most) = ratios.fold((f64::MAX, f64::MIN), |(least, most), next| (least.min(next), most.max(next)));
        // A total of 0 is only ever bounded by something too small to hold.
        if all.iter().all(|state| state.staying * (most - least) <= (TOLERANCE * state.size).max(1e-300)) {
            for (value, state) in values.iter_mut().zip(&all) {
                *value = if state.size == 0.0 { 0.0 } else { state.earned + state.staying * least.midpoint(most) };
            }
            return Ok(());
        }
    }
}

pub fn visits(chain: &Chain, chances: &mut [f64], budget: &mut Budget<'_>) -> Result<f64, Unsolved> {
    let mut waiting = chances.to_vec();
    let coming_in: f64 = waiting.iter().sum();
    chances.fill(0.0);
    loop {
        sweep(chain, false, budget, |state, edges, moving_on| {
            let visits = std::mem::take(&mut waiting[state]) / moving_on;
            chances[state] += visits;
            edges.iter().for_each(|&(target, chance)| waiting[target as usize] += visits * chance);
        })?;
        let unfollowed: f64 = waiting.iter().sum();
        if unfollowed <= (UNFOLLOWED * coming_in).max(1e-300) {
            return Ok(unfollowed);
        }
    }
}

/// Visits each state with its edges and its chance of moving on. States tend to be numbered in the order of play, so
/// totals settle sooner backwards.
fn sweep(
    chain: &Chain,
    backwards: bool,
    budget: &mut Budget<'_>,
    mut visit: impl FnMut(usize, &[(u32, f64)], f64),
) -> Result<(), Unsolved> {
    let count = chain.states();
    for first in (0..count).step_by(STRETCH) {
        let mut work = 0;
        for place in first..count.min(first + STRETCH) {
            let state = if backwards { count - 1 - place } else { place };
            let edges = chain.edges_of(state);
            let moving_on = edges.iter().fold(chain.leaving[state], |sum, edge| sum + edge.1);
            if moving_on < f64::MIN_POSITIVE {
                return Err(Unsolved::Trapped);
            }
            visit(state, edges, moving_on);
            work += 1 + edges.len() as u64;
        }
        budget.spend(work)?;
    }
    Ok(())
}
