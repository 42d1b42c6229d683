//! Local refinement under conditions, by an augmented Lagrangian.
//!
//! Birgin and Martínez, "Practical Augmented Lagrangian Methods for Constrained Optimization" (2014). It needs no
//! allowed start, and equalities may repeat one another. The result meets the conditions nearly, not exactly.

use super::descent::{Landscape, descend};
use super::moves::Space;
use crate::formula::{Gap, Interval};
use crate::tally::Tally;

const MOST_ROUNDS: usize = 30;
const FIRST_PENALTY: f64 = 10.0;
const MOST_PENALTY: f64 = 1e10;
/// In the conditions' own units.
const NEAR_ENOUGH: f64 = 1e-11;

struct Lagrangian<'a, 't> {
    tally: &'a mut Tally<'t>,
    point: Vec<f64>,
    moving: &'a [usize],
    /// Of each moving variable, the score, and each condition. Each is about 1 in these.
    scales: Vec<f64>,
    score_unit: f64,
    units: Vec<f64>,
    multipliers: Vec<f64>,
    penalty: f64,
    smooths: bool,
    factors: Vec<f64>,
    slopes: Vec<f64>,
}

/// Only the variables in `moving` change, and whole ones among them may get a fraction.
pub(super) fn refined(space: &Space, moving: &[usize], point: Vec<f64>, tally: &mut Tally<'_>) -> Vec<f64> {
    let formula = tally.formula;
    let usual = moving.iter().map(|&own| point[own].abs()).sum::<f64>() / moving.len() as f64;
    let scale = |&own: &usize| {
        let (reach, size) = (space.reach(own, point[own]), point[own].abs().max(usual));
        // A power of two, so that the ends of a range come back exactly.
        libm::exp2(libm::log2(if size > 1e-6 * reach { reach.min(4.0 * size) } else { reach }).round())
    };
    let scales: Vec<f64> = moving.iter().map(scale).collect();
    let scaled =
        |(&own, scale): (&usize, &f64)| Interval::new(space.ranges[own].low / scale, space.ranges[own].high / scale);
    let ranges: Vec<Interval> = moving.iter().zip(&scales).map(scaled).collect();
    let mut place: Vec<f64> = moving.iter().zip(&scales).map(|(&own, scale)| point[own] / scale).collect();
    let mut lagrangian = Lagrangian {
        tally,
        slopes: vec![0.0; point.len()],
        point,
        moving,
        scales,
        score_unit: 1.0,
        units: Vec::new(),
        multipliers: vec![0.0; formula.conditions.len()],
        penalty: FIRST_PENALTY,
        smooths: moving.iter().any(|&own| space.is_whole[own]),
        factors: vec![0.0; formula.nodes.len()],
    };
    lagrangian.find_units();
    let mut missed_before = f64::INFINITY;
    for round in 0..MOST_ROUNDS {
        let precision = if formula.conditions.is_empty() { 1e-12 } else { libm::exp10(-3.0 - round as f64).max(1e-12) };
        let has_settled = descend(&mut lagrangian, &mut place, &ranges, precision);
        lagrangian.height(&place);
        let missed = lagrangian.update_multipliers();
        let is_done = missed < NEAR_ENOUGH && has_settled && precision <= 1e-9;
        if is_done || lagrangian.penalty >= MOST_PENALTY || lagrangian.is_over() || missed.is_nan() {
            break;
        } else if missed > 0.25 * missed_before && missed >= NEAR_ENOUGH {
            lagrangian.penalty *= 10.0;
        }
        missed_before = missed;
    }
    lagrangian.point
}

impl Lagrangian<'_, '_> {
    fn find_units(&mut self) {
        let formula = self.tally.formula;
        self.tally.evaluate(&self.point);
        let mut gradient = vec![0.0; self.moving.len()];
        let mut steepness = |own: &mut Self, over, under, least: f64| {
            own.factors[over] += 1.0;
            own.factors[under] -= 1.0;
            own.gather(&mut gradient);
            let length = gradient.iter().map(|slope| slope * slope).sum::<f64>().sqrt().max(1e-4 * least);
            if length > 0.0 && length.is_finite() { length } else { 1.0 }
        };
        if let Some(&score) = formula.terms.first() {
            self.score_unit = steepness(self, score, crate::formula::Id::ZERO, self.tally.values[score].abs());
        }
        for condition in &formula.conditions {
            let gap = formula.gap(condition, &self.tally.values);
            let unit = if gap.over == gap.under || self.is_over() {
                1.0
            } else {
                steepness(self, gap.over, gap.under, gap.amount.abs())
            };
            self.units.push(unit);
        }
    }

    /// The slopes of the nodes in `factors`, in the scaled variables.
    fn gather(&mut self, gradient: &mut [f64]) {
        self.tally.steps += self.tally.pass();
        self.tally.formula.slopes(&self.tally.values, &mut self.factors, self.smooths, &mut self.slopes);
        for ((slope, &own), scale) in gradient.iter_mut().zip(self.moving).zip(&self.scales) {
            *slope = self.slopes[own] * scale;
        }
    }

    /// How hard a condition pushes back at the point that was last evaluated.
    fn force(&self, place: usize) -> (f64, Gap) {
        let formula = self.tally.formula;
        let gap = formula.gap(&formula.conditions[place], &self.tally.values);
        let force = self.multipliers[place] + self.penalty * gap.amount / self.units[place];
        (if gap.is_equality { force } else { force.max(0.0) }, gap)
    }

    /// Returns how far the conditions are from being met, with no force left on any that has room.
    fn update_multipliers(&mut self) -> f64 {
        let mut missed: f64 = 0.0;
        for place in 0..self.multipliers.len() {
            let force = self.force(place).0;
            missed = missed.max((force - self.multipliers[place]).abs() / self.penalty);
            self.multipliers[place] = force;
        }
        missed
    }
}

impl Landscape for Lagrangian<'_, '_> {
    fn height(&mut self, place: &[f64]) -> f64 {
        for ((&own, value), scale) in self.moving.iter().zip(place).zip(&self.scales) {
            self.point[own] = value * scale;
        }
        self.tally.evaluate(&self.point);
        let score = self.tally.formula.terms.first().map_or(0.0, |&score| self.tally.values[score]);
        let strain = |place: usize| {
            let (force, multiplier) = (self.force(place).0, self.multipliers[place]);
            (force - multiplier) * (force + multiplier) / (2.0 * self.penalty)
        };
        (0..self.multipliers.len()).map(strain).sum::<f64>() - score / self.score_unit
    }

    fn gradient(&mut self, gradient: &mut [f64]) {
        if let Some(&score) = self.tally.formula.terms.first() {
            self.factors[score] -= 1.0 / self.score_unit;
        }
        for place in 0..self.multipliers.len() {
            let (force, gap) = self.force(place);
            self.factors[gap.over] += force / self.units[place];
            self.factors[gap.under] -= force / self.units[place];
        }
        // Each step of the descent goes through its memory of the last few.
        self.tally.steps += 4 + gradient.len() as u64 / 2;
        self.gather(gradient);
    }

    fn is_over(&self) -> bool {
        self.tally.is_over()
    }
}
