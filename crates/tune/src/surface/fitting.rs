//! Bayesian linear regression, in which the data say how large slopes, curves and products tend to be (MacKay, "Bayesian
//! interpolation", 1992). Axes with large effects of their own are expected to have the larger products.

use super::{Feature, Features, Surface};
use crate::matrix::{dot, inverse};
use crate::space::moved;
use crate::{Estimate, Setting, Space};

/// How often the sizes are estimated again.
const PASSES: usize = 4;
/// The least variance of the noise, as a share of the term's own. It keeps the sums well within their digits.
const LEAST_NOISE: f64 = 1e-10;
/// Among sampled terms, an exact one counts as fitted where this share of its variance is left.
const FITTED_EXACTLY: f64 = 0.04;

pub(crate) struct Row<'a> {
    pub setting: &'a Setting,
    pub terms: &'a [Estimate],
    pub games: f64,
    /// From 0 to 1.
    pub nearness: f64,
}

pub(crate) struct Fit {
    pub(super) weights: Vec<f64>,
    /// The standard deviation of the term in one game.
    pub spread: f64,
    /// The variance that the model leaves, over the variance of the noise. It is about 1 where the model is right.
    pub misfit: f64,
    /// For each axis, its effect across the reach, in standard errors.
    pub evidence: Vec<f64>,
}

/// What the terms have in common.
struct Design<'a> {
    space: &'a Space,
    features: &'a Features,
    rows: &'a [Row<'a>],
    values: Vec<Vec<f64>>,
    /// The weighted sum of the products of each two features.
    sums: Vec<f64>,
}

impl Surface {
    /// No term may depend on an `idle` axis. Where `is_exact`, the model passes through its rows as nearly as it can.
    /// There must be a row.
    pub fn fit(space: &Space, features: Features, rows: &[Row<'_>], idle: &[usize], is_exact: bool) -> Surface {
        let size = features.all.len();
        let values: Vec<Vec<f64>> = rows.iter().map(|row| features.at(row.setting)).collect();
        let mut sums = vec![0.0; size * size];
        for (row, values) in rows.iter().zip(&values) {
            for (at, value) in values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
                let weight = row.games * row.nearness * value;
                sums[at * size..][..=at].iter_mut().zip(values).for_each(|(sum, other)| *sum += weight * other);
            }
        }
        let design = Design { space, features: &features, rows, values, sums };
        let fits = (0..rows[0].terms.len()).map(|term| design.fit(term, idle, is_exact)).collect();
        Surface { features, fits }
    }
}

impl Design<'_> {
    fn fit(&self, term: usize, idle: &[usize], is_exact: bool) -> Fit {
        let (size, axes) = (self.features.all.len(), self.space.axes.len());
        let total = |of: &dyn Fn(&Row<'_>) -> f64| self.rows.iter().map(|row| row.nearness * of(row)).sum::<f64>();
        let (count, games, first) = (total(&|_| 1.0), total(&|row| row.games), self.rows[0].terms[term].value);
        let mean = first + total(&|row| row.games * (row.terms[term].value - first)) / games;
        let variance = total(&|row| row.games * square(row.terms[term].value - mean)) / games;
        let of_noise = total(&|row| square(row.games * row.terms[term].stderr)) / games;
        let mut fit = Fit { weights: vec![0.0; size], spread: of_noise.sqrt(), misfit: 0.0, evidence: vec![0.0; axes] };
        let mut moments = vec![0.0; size];
        for (row, values) in self.rows.iter().zip(&self.values) {
            let weight = row.games * row.nearness * (row.terms[term].value - mean);
            moments.iter_mut().zip(values).for_each(|(moment, value)| *moment += weight * value);
        }
        let of_all = variance * games / count;
        let mut noise = if is_exact { 0.0 } else { of_noise.max(0.1 * of_all) }.max(LEAST_NOISE * of_all);
        let (mut sizes, mut shapes) = ([100.0, 1.0, 0.01, 0.01].map(|share| share * variance), vec![1.0; size]);
        let is_used =
            |at: usize| self.features.axes(at).is_none_or(|axes| axes.iter().all(|axis| !idle.contains(axis)));
        for _ in (0..if is_exact { 1 } else { PASSES }).filter(|_| variance > 0.0 && variance.is_finite()) {
            let prior = |at: usize| if is_used(at) { sizes[self.group(at)] * shapes[at] } else { 1e-30 * variance };
            let priors: Vec<f64> = (0..size).map(prior).collect();
            let mut precision: Vec<f64> = self.sums.iter().map(|sum| sum / noise).collect();
            (0..size).for_each(|at| precision[at * size + at] += 1.0 / priors[at]);
            let Some(covariance) = inverse(precision, size) else { break };
            let weight =
                |at: usize| if is_used(at) { dot(&covariance[at * size..][..size], &moments) / noise } else { 0.0 };
            fit.weights = (0..size).map(weight).collect();
            // How far each weight is settled by the data, from 0 to 1.
            let settled: Vec<f64> =
                (0..size).map(|at| (1.0 - covariance[at * size + at] / priors[at]).max(0.0)).collect();
            let miss = |(row, values): (&Row<'_>, &Vec<f64>)| {
                row.games * row.nearness * square(row.terms[term].value - mean - dot(&fit.weights, values))
            };
            let left = self.rows.iter().zip(&self.values).map(miss).sum::<f64>()
                / (count - settled.iter().sum::<f64>()).max(1.0);
            fit.misfit = left / if of_noise > 0.0 { of_noise } else { FITTED_EXACTLY * of_all };
            fit.evidence = self.evidence(&fit.weights, &covariance);
            noise = left.max(of_noise).max(LEAST_NOISE * of_all);
            shapes = self.shapes(&fit.weights, &covariance);
            for (group, own) in sizes.iter_mut().enumerate().skip(1) {
                let members = || (0..size).filter(|&at| self.group(at) == group && is_used(at));
                let (found, known) = members().fold((0.0, 0.0), |(found, known), at| {
                    (found + square(fit.weights[at]) / shapes[at], known + settled[at])
                });
                *own = if known > 1e-6 { (found / known).max(1e-8 * variance) } else { *own };
            }
        }
        fit.weights[0] += mean;
        fit
    }

    fn group(&self, feature: usize) -> usize {
        match self.features.all[feature] {
            Feature::Constant => 0,
            Feature::Linear(_) | Feature::Member(..) => 1,
            Feature::Square(_) => 2,
            Feature::Product(..) => 3,
        }
    }

    /// How large each weight is expected to be, beside others of its group.
    fn shapes(&self, weights: &[f64], covariance: &[f64]) -> Vec<f64> {
        /// The share of the mean effect that any axis is credited with.
        const FLOOR: f64 = 0.05;
        let (size, mut effects) = (weights.len(), vec![0.0; self.space.axes.len()]);
        for at in (1..size).filter(|&at| self.group(at) < 3) {
            let axis = self.features.axes(at).map_or(0, |axes| axes[0]);
            effects[axis] += square(weights[at]) + covariance[at * size + at];
        }
        let mean = (effects.iter().sum::<f64>() / effects.len() as f64).max(f64::MIN_POSITIVE);
        let of = |axis: usize| (effects[axis] / mean + FLOOR).sqrt();
        (0..size).map(|at| self.features.axes(at).map_or(1.0, |[first, second]| of(first) * of(second))).collect()
    }

    fn evidence(&self, weights: &[f64], covariance: &[f64]) -> Vec<f64> {
        let (Features { center, reach, .. }, size) = (self.features, weights.len());
        let at_place = |axis: usize, place: i64| {
            let values = self.features.at(&moved(center, axis, place));
            let used: Vec<usize> = (1..size).filter(|&at| values[at] != 0.0).collect();
            let pairs = used.iter().flat_map(|&a| used.iter().map(move |&b| (a, b)));
            let variance: f64 = pairs.map(|(a, b)| values[a] * values[b] * covariance[a * size + b]).sum();
            dot(&values[1..], &weights[1..]).abs() / variance.max(f64::MIN_POSITIVE).sqrt()
        };
        let of_axis = |(at, axis): (usize, &crate::Axis)| {
            axis.around(center[at], reach[at] as i64).into_iter().map(|place| at_place(at, place)).fold(0.0, f64::max)
        };
        let mut evidence: Vec<f64> = self.space.axes.iter().enumerate().map(of_axis).collect();
        for at in (0..size).filter(|&at| self.group(at) == 3) {
            // There are many products, so the largest of them is larger by chance.
            let own = weights[at].abs() / covariance[at * size + at].sqrt() - 1.0;
            self.features.axes(at).into_iter().flatten().for_each(|axis| evidence[axis] = evidence[axis].max(own));
        }
        evidence
    }
}

fn square(x: f64) -> f64 {
    x * x
}
