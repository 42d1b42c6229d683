//! Spread, order and correlation.

use super::totals::{Item, count, leaders, mean, of_items, total};
use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Cause, Flow, Got};
use crate::graph::{Graph, Number, ONE, Operation, ZERO};
use crate::value::Error;

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "VAR" | "VAR.S" => of_items!(|c, items| covariance(c, items, items, 1.0)),
        "VARP" | "VAR.P" => of_items!(|c, items| covariance(c, items, items, 0.0)),
        "STDEV" | "STDEV.S" => of_items!(|c, items| deviation(c, items, 1.0)),
        "STDEVP" | "STDEV.P" => of_items!(|c, items| deviation(c, items, 0.0)),
        "DEVSQ" => of_items!(|c, items| comoment(c, items, items)),
        "AVEDEV" => of_items!(|c, items| {
            let mut gaps = centered(c, items);
            gaps.iter_mut().for_each(|gap| gap.number = c.graph.unary(Operation::Abs, gap.number));
            mean(c, &gaps)
        }),
        "GEOMEAN" => of_items!(|c, items| {
            let mut logarithms = items.clone();
            for item in &mut logarithms {
                let number = c.graph.select(item.is_there, item.number, ONE);
                item.number = c.logarithm(Operation::Ln, number);
            }
            let mean = mean(c, &logarithms);
            c.exp(mean)
        }),
        "MEDIAN" => ("r*r", |c, a| percentile(c, a.all, 0.5.into())),
        "PERCENTILE" | "PERCENTILE.INC" => ("ak", |c, a| {
            let share = a.number_or(c, 1, 0.0);
            percentile(c, &a.all[..1], share)
        }),
        "QUARTILE" | "QUARTILE.INC" => {
            ("aw", |c, a| percentile(c, &a.all[..1], (a.whole_or(1, 0) as f64 / 4.0).into()))
        }
        "COVAR" | "COVARIANCE.P" => ("aa", |c, a| paired(c, a, |c, y, x| covariance(c, y, x, 0.0))),
        "COVARIANCE.S" => ("aa", |c, a| paired(c, a, |c, y, x| covariance(c, y, x, 1.0))),
        "CORREL" | "PEARSON" => ("aa", |c, a| paired(c, a, correlation)),
        "RSQ" => ("aa", |c, a| {
            paired(c, a, |c, y, x| {
                let correlation = correlation(c, y, x);
                c.graph.multiply(correlation, correlation)
            })
        }),
        "SLOPE" => ("aa", |c, a| paired(c, a, slope)),
        "INTERCEPT" => ("aa", |c, a| paired(c, a, intercept)),
        "SUMXMY2" => ("aa", |c, a| {
            paired(c, a, |c, x, y| {
                let gaps = combined(&mut c.graph, x, y, Operation::Subtract);
                total(&mut c.graph, &gaps, |graph, gap| graph.multiply(gap, gap))
            })
        }),
        "SUMX2MY2" => ("aa", |c, a| paired(c, a, |c, x, y| of_squares(&mut c.graph, x, y, Operation::Subtract))),
        "SUMX2PY2" => ("aa", |c, a| paired(c, a, |c, x, y| of_squares(&mut c.graph, x, y, Operation::Add))),
        "FORECAST" | "FORECAST.LINEAR" => ("vaa", |c, a| {
            let (at, lines) = (a.number_or(c, 0, 0.0), Arguments { all: &a.all[1..], ..*a });
            let (slope, intercept) = (paired(c, &lines, slope)?, paired(c, &lines, intercept)?);
            let (slope, intercept) = (c.number(slope.value()), c.number(intercept.value()));
            let rise = c.graph.multiply(slope, at);
            Ok(c.graph.add(intercept, rise).into())
        }),
        "HARMEAN" => of_items!(|c, items| {
            let mut inverses = items.clone();
            for item in &mut inverses {
                let number = c.graph.select(item.is_there, item.number, ONE);
                let is_positive = c.graph.is_below(0.0, number);
                c.fail_unless(is_positive, Error::Number);
                item.number = c.quotient(ONE, number);
            }
            let mean = mean(c, &inverses);
            c.quotient(ONE, mean)
        }),
        "MODE" | "MODE.SNGL" => ("a*a", mode),
        _ => return None,
    })
}

fn centered(c: &mut Calculation<'_>, items: &[Item]) -> Vec<Item> {
    let mean = mean(c, items);
    items.iter().map(|item| Item { number: c.graph.subtract(item.number, mean), ..*item }).collect()
}

fn combined(graph: &mut Graph, y: &[Item], x: &[Item], operation: Operation) -> Vec<Item> {
    y.iter().zip(x).map(|(y, x)| Item { number: graph.binary(operation, y.number, x.number), ..*y }).collect()
}

fn comoment(c: &mut Calculation<'_>, y: &[Item], x: &[Item]) -> Number {
    let (y, x) = (centered(c, y), centered(c, x));
    let products = combined(&mut c.graph, &y, &x, Operation::Multiply);
    total(&mut c.graph, &products, |_, product| product)
}

/// `lost` is 1 for a sample, and 0 for a whole population.
pub(super) fn covariance(c: &mut Calculation<'_>, y: &[Item], x: &[Item], lost: f64) -> Number {
    let (comoment, count) = (comoment(c, y, x), count(&mut c.graph, y));
    let freedom = c.graph.subtract(count, lost);
    c.quotient(comoment, freedom)
}

pub(super) fn deviation(c: &mut Calculation<'_>, items: &[Item], lost: f64) -> Number {
    let variance = covariance(c, items, items, lost);
    c.root(variance)
}

fn correlation(c: &mut Calculation<'_>, y: &[Item], x: &[Item]) -> Number {
    let (joint, of_y, of_x) = (comoment(c, y, x), comoment(c, y, y), comoment(c, x, x));
    let product = c.graph.multiply(of_y, of_x);
    let root = c.root(product);
    c.quotient(joint, root)
}

fn slope(c: &mut Calculation<'_>, y: &[Item], x: &[Item]) -> Number {
    let (joint, of_x) = (comoment(c, y, x), comoment(c, x, x));
    c.quotient(joint, of_x)
}

/// Only the places where both arrays have a number count.
fn paired(
    c: &mut Calculation<'_>,
    a: &Arguments<'_>,
    work: fn(&mut Calculation<'_>, &[Item], &[Item]) -> Number,
) -> Flow<Got> {
    let (first, second) = (c.grid(&a.all[0])?, c.grid(&a.all[1])?);
    if first.values.len() != second.values.len() {
        return failed(Error::Missing);
    }
    let (mut ys, mut xs) = (Vec::new(), Vec::new());
    for (y, x) in first.values.iter().zip(&second.values) {
        if let (Some(y), Some(x)) = (c.item_in(y, ONE), c.item_in(x, ONE)) {
            let is_there = c.graph.both(y.is_there, x.is_there);
            ys.push(Item { is_there, ..y });
            xs.push(Item { is_there, ..x });
        }
    }
    Ok(work(c, &ys, &xs).into())
}

fn percentile(c: &mut Calculation<'_>, ranges: &[Got], share: Number) -> Flow<Got> {
    let (items, share) = (c.items(ranges)?, share.known().ok_or(Cause::Varied)?);
    c.spend_on_order(&items, items.len())?;
    let (sorted, count) = (leaders(&mut c.graph, &items, Operation::Min, items.len()), count(&mut c.graph, &items));
    let mut options = Vec::new();
    for (holds, count) in c.listed(count)? {
        if count == 0.0 || !(0.0..=1.0).contains(&share) {
            options.push((holds, Error::Number.into()));
            continue;
        }
        let place = share * (count - 1.0);
        let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
        let gap = c.graph.subtract(above, below);
        let part = c.graph.multiply(gap, place.fract());
        options.push((holds, c.graph.add(below, part).into()));
    }
    Ok(c.either(options))
}

fn intercept(c: &mut Calculation<'_>, y: &[Item], x: &[Item]) -> Number {
    let (slope, y, x) = (slope(c, y, x), mean(c, y), mean(c, x));
    let rise = c.graph.multiply(slope, x);
    c.graph.subtract(y, rise)
}

fn of_squares(graph: &mut Graph, x: &[Item], y: &[Item], operation: Operation) -> Number {
    let [x, y] = [x, y].map(|items| total(graph, items, |graph, own| graph.multiply(own, own)));
    graph.binary(operation, x, y)
}

/// Of those that are most common, the first. It must be there twice.
fn mode(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (items, mut most, mut mode) = (c.items(a.all)?, ONE, ZERO);
    c.spend_on_order(&items, items.len())?;
    for item in &items {
        c.spend(items.len() as u64)?;
        let times = total(&mut c.graph, &items, |graph, x| graph.binary(Operation::Equal, x, item.number));
        let is_more = c.graph.is_below(most, times);
        let leads = c.graph.both(item.is_there, is_more);
        (most, mode) = (c.graph.select(leads, times, most), c.graph.select(leads, item.number, mode));
    }
    let repeats = c.graph.is_below(1.0, most);
    c.fail_unless(repeats, Error::Missing);
    Ok(mode.into())
}
