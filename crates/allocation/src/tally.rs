//! What the methods share: the best point so far, and the work that has been counted.

use std::sync::atomic;

use minmaxer_game::{compare_reals, compare_terms};

use crate::formula::Formula;
use crate::{Limit, Watch};

/// So many nodes take about as long to work out as a step of the search through positions.
const NODES_IN_A_STEP: u64 = 16;
/// A gain of less than this share does not renew the patience of a search.
const NOTABLE: f64 = 1e-7;

/// An allowed point.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub point: Vec<f64>,
    /// More is better.
    pub terms: Vec<f64>,
}

pub(crate) struct Tally<'a> {
    pub formula: &'a Formula,
    pub watch: Watch<'a>,
    /// Of the point that was last evaluated.
    pub values: Vec<f64>,
    pub steps: u64,
    pub best: Option<Found>,
    pub improved_at: u64,
    pub unsound: Option<Vec<f64>>,
    most_steps: u64,
}

impl<'a> Tally<'a> {
    pub fn new(formula: &'a Formula, work: Option<u64>, watch: Watch<'a>) -> Self {
        let (values, most_steps) = (vec![0.0; formula.nodes.len()], work.unwrap_or(u64::MAX));
        Tally { formula, watch, values, steps: 0, best: None, improved_at: 0, unsound: None, most_steps }
    }

    pub fn limit(&self) -> Option<Limit> {
        if self.watch.stop.load(atomic::Ordering::Relaxed) {
            Some(Limit::Stopped)
        } else {
            (self.steps >= self.most_steps).then_some(Limit::Work)
        }
    }

    pub fn is_over(&self) -> bool {
        self.limit().is_some()
    }

    pub fn steps_left(&self) -> u64 {
        self.most_steps.saturating_sub(self.steps)
    }

    /// The steps of one pass through the formula.
    pub fn pass(&self) -> u64 {
        1 + (self.formula.nodes.len() + 2 * self.formula.conditions.len()) as u64 / NODES_IN_A_STEP
    }

    pub fn evaluate(&mut self, point: &[f64]) {
        self.steps += self.pass();
        self.formula.evaluate(point, &mut self.values);
    }

    /// `None` if the point is not allowed.
    pub fn judge(&mut self, point: &[f64]) -> Option<Found> {
        self.evaluate(point);
        self.judge_evaluated(point)
    }

    fn judge_evaluated(&mut self, point: &[f64]) -> Option<Found> {
        if !self.formula.allows(point, &self.values) {
            return None;
        }
        let terms: Vec<f64> = self.formula.terms.iter().map(|&term| self.values[term]).collect();
        if terms.iter().any(|term| !term.is_finite()) {
            self.unsound.get_or_insert_with(|| point.to_vec());
            return None;
        }
        Some(Found { point: point.to_vec(), terms })
    }

    pub fn offer(&mut self, point: &[f64]) {
        self.evaluate(point);
        self.offer_evaluated(point);
    }

    pub fn offer_evaluated(&mut self, point: &[f64]) {
        let score = self.formula.terms.first().map(|&score| self.values[score]).filter(|score| score.is_finite());
        let is_worse = score.zip(self.score()).is_some_and(|(own, best)| compare_reals(own, best).is_lt());
        if !is_worse && let Some(found) = self.judge_evaluated(point) {
            self.keep(found);
        }
    }

    /// If it is better than the best so far.
    pub fn keep(&mut self, found: Found) {
        if let Some(best) = &self.best {
            if compare_terms(&found.terms, &best.terms).is_le() {
                return;
            } else if found.terms.iter().zip(&best.terms).all(|(own, best)| (own - best).abs() <= NOTABLE * best.abs())
            {
                self.best = Some(found);
                return;
            }
        }
        (self.best, self.improved_at) = (Some(found), self.steps);
    }

    pub fn score(&self) -> Option<f64> {
        self.best.as_ref()?.terms.first().copied()
    }
}
