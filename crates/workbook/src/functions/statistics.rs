//! Spread, order, correlation and the common distributions.

use std::f64::consts::TAU;

use super::math::{numeric, ways};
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
        "INTERCEPT" => ("aa", |c, a| {
            paired(c, a, |c, y, x| {
                let (slope, y, x) = (slope(c, y, x), mean(c, y), mean(c, x));
                let rise = c.graph.multiply(slope, x);
                c.graph.subtract(y, rise)
            })
        }),
        "SUMXMY2" => ("aa", |c, a| {
            paired(c, a, |c, x, y| {
                let gaps = combined(&mut c.graph, x, y, Operation::Subtract);
                total(&mut c.graph, &gaps, |graph, gap| graph.multiply(gap, gap))
            })
        }),
        "NORMSDIST" => numeric!("v", |c, [z]| normal(&mut c.graph, z, ONE)),
        "NORM.S.DIST" => numeric!("vv", |c, [z, is_cumulative]| normal(&mut c.graph, z, is_cumulative)),
        "NORMDIST" | "NORM.DIST" => numeric!("vvvv", |c, [x, mean, deviation, is_cumulative]| {
            let is_positive = c.graph.is_below(0.0, deviation);
            c.fail_unless(is_positive, Error::Number);
            let (gap, is_density) = (c.graph.subtract(x, mean), c.graph.is_zero(is_cumulative));
            let (z, scale) = (c.quotient(gap, deviation), c.graph.select(is_density, deviation, ONE));
            let standard = normal(&mut c.graph, z, is_cumulative);
            c.quotient(standard, scale)
        }),
        "BINOMDIST" | "BINOM.DIST" => ("wwvw", binomial),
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
fn covariance(c: &mut Calculation<'_>, y: &[Item], x: &[Item], lost: f64) -> Number {
    let (comoment, count) = (comoment(c, y, x), count(&mut c.graph, y));
    let freedom = c.graph.subtract(count, lost);
    c.quotient(comoment, freedom)
}

fn deviation(c: &mut Calculation<'_>, items: &[Item], lost: f64) -> Number {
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

/// The standard normal distribution. The cumulative one is Hart's rational function, good to about 1e-15 in size.
fn normal(graph: &mut Graph, z: Number, is_cumulative: Number) -> Number {
    const ABOVE: [f64; 7] = [
        3.52624965998911e-2,
        0.700383064443688,
        6.37396220353165,
        33.912866078383,
        112.079291497871,
        221.213596169931,
        220.206867912376,
    ];
    const BELOW: [f64; 8] = [
        8.83883476483184e-2,
        1.75566716318264,
        16.064177579207,
        86.7807322029461,
        296.564248779674,
        637.333633378831,
        793.826512519948,
        440.413735824752,
    ];
    let size = graph.unary(Operation::Abs, z);
    let size = graph.binary(Operation::Min, size, 40.0);
    let square = graph.multiply(size, size);
    let exponent = graph.multiply(square, -0.5);
    let bell = graph.unary(Operation::Exp, exponent);
    let (above, below) = (graph.polynomial(size, ABOVE), graph.polynomial(size, BELOW));
    let ratio = graph.divide(above, below);
    let tail = graph.multiply(bell, ratio);
    let (rest, is_positive) = (graph.subtract(1.0, tail), graph.is_below(0.0, z));
    let (cumulative, density) = (graph.select(is_positive, rest, tail), graph.divide(bell, TAU.sqrt()));
    let is_density = graph.is_zero(is_cumulative);
    graph.select(is_density, density, cumulative)
}

fn binomial(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (hits, tries, chance) = (a.whole_or(0, 0), a.whole_or(1, 0), a.number_or(c, 2, 0.0));
    if hits < 0 || hits > tries {
        return failed(Error::Number);
    } else if tries > 1_000 {
        return Err(Cause::Unsupported("`BINOM.DIST` with more than 1,000 trials".into()).into());
    }
    let held = c.graph.clamp(chance, 0.0, 1.0);
    let is_chance = c.graph.binary(Operation::Equal, chance, held);
    c.fail_unless(is_chance, Error::Number);
    let (miss, mut sum) = (c.graph.subtract(1.0, held), ZERO);
    for count in if a.whole_or(3, 0) == 0 { hits } else { 0 }..=hits {
        c.spend(tries as u64)?;
        let mut term = c.number(ways(tries, count.min(tries - count), true)?.value());
        for (base, times) in [(held, count), (miss, tries - count)] {
            let factor = c.graph.binary(Operation::Power, base, times as f64);
            term = c.graph.multiply(term, factor);
        }
        sum = c.graph.add(sum, term);
    }
    Ok(sum.into())
}
