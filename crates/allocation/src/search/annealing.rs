//! Simulated annealing on the score less penalties, whose weights follow how often each condition is missed.

use minmaxer_game::Random;

use super::balances::Balances;
use super::moves::Space;
use crate::tally::Tally;

/// Of random moves, to learn how far each changes the score and the conditions.
const SAMPLES: usize = 100;
const MOVES_BETWEEN_WEIGHINGS: u64 = 16;
/// Beside the term before it.
const WEIGHT_OF_A_TIE_BREAK: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heat {
    Cold,
    Warm,
    Hot,
}

pub(super) struct Annealing {
    /// The usual change in a move, of each term and each condition.
    term_units: Vec<f64>,
    units: Vec<f64>,
    weights: Vec<f64>,
    factors: Vec<f64>,
    slopes: Vec<f64>,
    balances: Balances,
}

#[derive(Clone, Default)]
struct Standing {
    /// Not finite where the score is not.
    worth: f64,
    /// Each condition that is missed, and by how many of its units.
    misses: Vec<(usize, f64)>,
}

impl Annealing {
    pub fn new(space: &Space, start: &[f64], random: &mut Random, tally: &mut Tally<'_>) -> Annealing {
        let formula = tally.formula;
        let measure = |point: &[f64], tally: &mut Tally<'_>| -> Vec<f64> {
            tally.evaluate(point);
            let gaps = formula.conditions.iter().map(|condition| formula.gap(condition, &tally.values).amount);
            formula.terms.iter().map(|&term| tally.values[term]).chain(gaps).collect()
        };
        let mut changes = vec![Vec::new(); formula.terms.len() + formula.conditions.len()];
        let mut point = start.to_vec();
        let mut before = measure(&point, tally);
        for _ in (0..SAMPLES + 2 * space.free.len().min(500))
            .take_while(|_| !tally.watch.stop.load(std::sync::atomic::Ordering::Relaxed))
        {
            space.nudge(&mut point, 2.0, random);
            let after = measure(&point, tally);
            for ((changes, before), after) in changes.iter_mut().zip(&before).zip(&after) {
                changes.extend(
                    Some((after - before).abs()).filter(|&change| change > 1e-11 * before.abs() && change < 1e100),
                );
            }
            before = after;
        }
        let median = |mut changes: Vec<f64>| {
            changes.sort_by(f64::total_cmp);
            changes.get(changes.len() / 2).copied().unwrap_or(1.0)
        };
        let mut term_units: Vec<f64> = changes.into_iter().map(median).collect();
        let units = term_units.split_off(formula.terms.len());
        let (weights, factors, slopes) =
            (vec![1.0; units.len()], vec![0.0; formula.nodes.len()], vec![0.0; start.len()]);
        Annealing { term_units, units, weights, factors, slopes, balances: Balances::new(space, random, tally) }
    }

    /// Gives the best point of the run that met every condition, with its score; or else the last.
    pub fn run(
        &mut self,
        space: &Space,
        mut point: Vec<f64>,
        (heat, moves): (Heat, u64),
        random: &mut Random,
        tally: &mut Tally<'_>,
    ) -> (Vec<f64>, Option<f64>) {
        let (hottest, coldest) = match heat {
            Heat::Hot => (0.5 - 1.5 * random.fraction(), -2.5),
            Heat::Warm => (-2.0 * random.fraction(), -3.0),
            Heat::Cold => (-2.0, -4.0),
        };
        self.weights.iter_mut().for_each(|weight| *weight = weight.sqrt());
        let (mut standing, mut trial, mut tried) = (Standing::default(), Standing::default(), point.clone());
        let mut best: Option<(Vec<f64>, f64, Option<f64>)> = None;
        for step in 0..=moves {
            let progress = step as f64 / moves as f64;
            tried.copy_from_slice(&point);
            if step > 0 {
                let moved = space.nudge(&mut tried, 2.0 + 5.0 * progress, random);
                if !self.balances.is_empty() && random.below(if standing.misses.is_empty() { 16 } else { 2 }) > 0 {
                    self.balances.keep(&point, &mut tried, space, random);
                    tally.steps += 4;
                } else if random.below(4) == 0 {
                    self.make_up_for(moved, space, &mut tried, random, tally);
                }
            }
            self.assess(&tried, &mut trial, tally);
            if trial.misses.is_empty()
                && trial.worth.is_finite()
                && best.as_ref().is_none_or(|best| trial.worth > best.1)
            {
                best = Some((tried.clone(), trial.worth, tally.formula.terms.first().map(|&term| tally.values[term])));
            }
            let loss = self.value(&standing) - self.value(&trial);
            let temperature = || libm::exp10(hottest + (coldest - hottest) * progress);
            let is_lost = step == 0 || !standing.worth.is_finite();
            if is_lost
                || (trial.worth.is_finite()
                    && (loss <= 0.0 || loss < -temperature() * libm::log(1.0 - random.fraction())))
            {
                std::mem::swap(&mut point, &mut tried);
                std::mem::swap(&mut standing, &mut trial);
            }
            if step % MOVES_BETWEEN_WEIGHINGS == 0 {
                self.weigh(&standing);
                if tally.is_over() || (best.is_some() && self.term_units.is_empty()) {
                    break;
                }
            }
        }
        best.map_or((point, None), |(point, _, score)| (point, score))
    }

    fn assess(&self, point: &[f64], standing: &mut Standing, tally: &mut Tally<'_>) {
        let formula = tally.formula;
        tally.evaluate(point);
        tally.steps += 1;
        standing.misses.clear();
        let mut uses_allowance = false;
        for (place, condition) in formula.conditions.iter().enumerate() {
            let gap = formula.gap(condition, &tally.values);
            if !condition.is_met(&tally.values) {
                standing.misses.push((place, (gap.excess() / self.units[place]).clamp(1e-9, 1e30)));
            } else {
                uses_allowance |=
                    gap.excess() > 1e-14 * tally.values[gap.over].abs().max(1.0) && !formula.nodes[gap.over].is_whole;
            }
        }
        let terms = formula.terms.iter().zip(&self.term_units).rev();
        standing.worth =
            terms.fold(0.0, |later, (&term, unit)| tally.values[term] / unit + WEIGHT_OF_A_TIE_BREAK * later);
        if standing.misses.is_empty() && (!uses_allowance || tally.best.is_none() || !formula.is_continuous()) {
            tally.offer_evaluated(point);
        }
    }

    fn value(&self, standing: &Standing) -> f64 {
        standing.worth - standing.misses.iter().map(|&(condition, miss)| self.weights[condition] * miss).sum::<f64>()
    }

    fn weigh(&mut self, standing: &Standing) {
        if standing.misses.is_empty() {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight * 0.97).max(0.01));
        }
        for &(condition, _) in &standing.misses {
            self.weights[condition] = (self.weights[condition] * 1.1).min(1e9);
        }
    }

    /// Moves a second variable just so far that a missed condition is met, or that another is used up.
    fn make_up_for(
        &mut self,
        moved: usize,
        space: &Space,
        point: &mut [f64],
        random: &mut Random,
        tally: &mut Tally<'_>,
    ) {
        let formula = tally.formula;
        if formula.conditions.is_empty() {
            return;
        }
        tally.evaluate(point);
        let (before, after) = formula.conditions.split_at(random.index(formula.conditions.len()));
        let missed = after.iter().chain(before).find(|condition| !condition.is_met(&tally.values));
        let gap = formula.gap(missed.unwrap_or(&after[0]), &tally.values);
        if gap.over == gap.under {
            return;
        }
        (self.factors[gap.over], self.factors[gap.under]) = (1.0, -1.0);
        tally.steps += tally.pass();
        formula.slopes(&tally.values, &mut self.factors, true, &mut self.slopes);
        let (before, after) = space.free.split_at(random.index(space.free.len()));
        let target = |variable: usize| {
            let exact = point[variable] - gap.amount / self.slopes[variable];
            let safe = if self.slopes[variable] > 0.0 { (exact + 1e-9).floor() } else { (exact - 1e-9).ceil() };
            space.fit(variable, if space.is_whole[variable] && !gap.is_equality { safe } else { exact })
        };
        let can_help = |&&own: &&usize| {
            own != moved && self.slopes[own] != 0.0 && !space.is_in_group(own) && target(own) != point[own]
        };
        if let Some(&variable) = after.iter().chain(before).find(can_help) {
            point[variable] = target(variable);
        }
    }
}
