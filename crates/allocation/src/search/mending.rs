//! Makes an allowed point of one that rounding has left just outside, and gives its reals plain digits.

use std::collections::BTreeSet;

use minmaxer_game::{allowance, compare_terms};

use crate::formula::Gap;
use crate::tally::{Found, Tally};

const MOST_PROJECTIONS: i32 = 10;
const MOST_SINGLE_MOVES: usize = 400;

/// An allowed point that differs from this one a little, in its reals, if one can be found.
pub(crate) fn mended(point: &[f64], tally: &mut Tally<'_>) -> Option<Found> {
    if !tally.formula.is_continuous() {
        return tally.judge(point);
    }
    let size = point.iter().fold(1.0, |size, value| value.abs().max(size));
    let plain = shortened(point, 10, |value| 1e-13 * value.abs() + 1e-15 * size, tally);
    tally.judge(&plain).or_else(|| tally.judge(point)).or_else(|| {
        let mut point = projected(point.to_vec(), tally);
        move_singly(&mut point, tally);
        tally.judge(&point)
    })
}

/// Replaces the best point by one with fewer digits, if that is as good but for rounding, and no worse than the start.
pub(crate) fn tidy(start: Option<&Found>, tally: &mut Tally<'_>) {
    let Some(best) = tally.best.clone().filter(|_| tally.formula.is_continuous()) else { return };
    for digits in [2, 4, 6, 9] {
        let plain = shortened(&best.point, digits, |value| 1e-4 * value.abs() + 1e-7, tally);
        let Some(found) = tally.judge(&plain) else { continue };
        let is_as_good =
            found.terms.iter().zip(&best.terms).all(|(&own, &best)| own >= best - 1e-10 * best.abs() - allowance(best));
        if is_as_good && start.is_none_or(|start| compare_terms(&found.terms, &start.terms).is_ge()) {
            tally.best = Some(found);
            return;
        }
    }
}

/// With each real rounded to 0 or to so many digits, where that moves it by no more than `room` says.
fn shortened(point: &[f64], digits: usize, room: impl Fn(f64) -> f64, tally: &Tally<'_>) -> Vec<f64> {
    let shorten = |(&value, variable): (&f64, &crate::formula::Variable)| {
        if variable.is_whole || value == 0.0 {
            return value;
        }
        let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
        [0.0, rounded]
            .into_iter()
            .find(|&own| (own - value).abs() <= room(value) && variable.range.holds(own))
            .unwrap_or(value)
    };
    point.iter().zip(&tally.formula.variables).map(shorten).collect()
}

/// The slope of a gap in each real variable that has one.
fn slopes(gap: Gap, tally: &mut Tally<'_>) -> Vec<(usize, f64)> {
    let formula = tally.formula;
    let (mut factors, mut slopes) = (vec![0.0; formula.nodes.len()], vec![0.0; formula.variables.len()]);
    factors[gap.over] += 1.0;
    factors[gap.under] -= 1.0;
    tally.steps += tally.pass();
    formula.slopes(&tally.values, &mut factors, false, &mut slopes);
    slopes.into_iter().enumerate().filter(|&(own, slope)| slope != 0.0 && !formula.variables[own].is_whole).collect()
}

/// Newton steps of least length onto the equalities, and ever further inside each condition that has been missed.
fn projected(mut point: Vec<f64>, tally: &mut Tally<'_>) -> Vec<f64> {
    let formula = tally.formula;
    let (mut tight, mut held) = (BTreeSet::new(), BTreeSet::new());
    for round in 0..MOST_PROJECTIONS {
        tally.evaluate(&point);
        if formula.allows(&point, &tally.values) {
            break;
        }
        let mut rows = Vec::new();
        for (place, condition) in formula.conditions.iter().enumerate() {
            let (gap, is_met) = (formula.gap(condition, &tally.values), condition.is_met(&tally.values));
            if gap.over == gap.under || (is_met && !gap.is_equality && !tight.contains(&place)) {
                continue;
            }
            tight.insert(place);
            let mut row = slopes(gap, tally);
            let size = row.iter().map(|&(own, slope)| (slope * point[own]).abs()).sum::<f64>();
            // A strict comparison on paper is missed even from inside, until the allowance is cleared.
            let is_strict = !is_met && gap.amount <= 0.0;
            let least = if is_strict {
                2.0 * allowance(tally.values[gap.over])
            } else {
                f64::EPSILON * size * f64::from(round)
            };
            let inside = if gap.is_equality { 0.0 } else { least * libm::exp2(f64::from(round)) };
            let change = if is_met && !gap.is_equality { 0.0 } else { -gap.amount - inside };
            row.retain(|(own, _)| !held.contains(own));
            let length = row.iter().map(|(_, slope)| slope * slope).sum::<f64>().sqrt();
            if length > 0.0 {
                rows.push((row.into_iter().map(|(own, slope)| (own, slope / length)).collect(), change / length));
            }
        }
        if rows.is_empty() {
            break;
        }
        for (own, change) in least_squares(&rows, point.len(), tally).into_iter().enumerate() {
            let (range, moved) = (formula.variables[own].range, point[own] + change);
            if !range.holds(moved) {
                held.insert(own);
            }
            point[own] = if moved.is_finite() { range.clamp(moved) } else { point[own] };
        }
    }
    point
}

/// The shortest solution of sparse equations, or of those nearest to them, by conjugate gradients.
fn least_squares(rows: &[(Vec<(usize, f64)>, f64)], count: usize, tally: &mut Tally<'_>) -> Vec<f64> {
    let squared = |vector: &[f64]| vector.iter().map(|own| own * own).sum::<f64>();
    let back = |residuals: &[f64]| {
        let mut sums = vec![0.0; count];
        for ((row, _), residual) in rows.iter().zip(residuals) {
            row.iter().for_each(|&(own, slope)| sums[own] += slope * residual);
        }
        sums
    };
    let (mut solution, mut residuals) = (vec![0.0; count], rows.iter().map(|&(_, change)| change).collect::<Vec<_>>());
    let mut direction = back(&residuals);
    let (first, entries) = (squared(&direction), rows.iter().map(|(row, _)| row.len() as u64).sum::<u64>());
    let mut steepness = first;
    for _ in 0..(2 * rows.len() + 5).min(500) {
        let effects: Vec<f64> =
            rows.iter().map(|(row, _)| row.iter().map(|&(own, slope)| slope * direction[own]).sum()).collect();
        if steepness <= 1e-20 * first || squared(&effects) == 0.0 {
            break;
        }
        tally.steps += 1 + (entries + count as u64) / 16;
        let length = steepness / squared(&effects);
        solution.iter_mut().zip(&direction).for_each(|(own, along)| *own += length * along);
        residuals.iter_mut().zip(effects).for_each(|(own, effect)| *own -= length * effect);
        let downhill = back(&residuals);
        let kept = squared(&downhill) / steepness;
        steepness = squared(&downhill);
        direction.iter_mut().zip(downhill).for_each(|(own, down)| *own = down + kept * *own);
    }
    solution
}

/// An equality between large amounts hangs on their last digits, which only moving one variable at a time can match.
fn move_singly(point: &mut [f64], tally: &mut Tally<'_>) {
    let formula = tally.formula;
    let missed = |point: &[f64], tally: &mut Tally<'_>| -> Vec<usize> {
        tally.evaluate(point);
        (0..formula.conditions.len()).filter(|&place| !formula.conditions[place].is_met(&tally.values)).collect()
    };
    let (mut misses, mut moves, mut used) = (missed(point, tally), 0, BTreeSet::new());
    'conditions: while let Some(&first) = misses.first() {
        let gap = formula.gap(&formula.conditions[first], &tally.values);
        let row = slopes(gap, tally);
        if gap.amount.abs() > 1e-9 * row.iter().map(|&(own, slope)| (slope * point[own]).abs()).sum::<f64>() {
            return;
        }
        // A move may upset later conditions, which get their turn, but no earlier one.
        for is_choosy in [true, false] {
            for &(own, slope) in row.iter().rev() {
                let (was, exact) = (point[own], point[own] - gap.amount / slope);
                for value in [exact, exact.next_up(), exact.next_down()] {
                    moves += 1;
                    point[own] = formula.variables[own].range.clamp(value);
                    let now = missed(point, tally);
                    if now.first().is_none_or(|&next| next > first)
                        && (!is_choosy || now.len() < misses.len())
                        && used.insert((own, first))
                    {
                        misses = now;
                        continue 'conditions;
                    }
                    point[own] = was;
                    if moves > MOST_SINGLE_MOVES + 10 * formula.conditions.len() {
                        return;
                    }
                }
            }
        }
        return;
    }
}
