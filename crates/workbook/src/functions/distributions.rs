//! The common distributions.

use std::f64::consts::TAU;

use super::math::{numeric, ways};
use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Cause, Flow, Got};
use crate::graph::{Graph, Number, ONE, Operation, ZERO};
use crate::value::Error;

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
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
        "NORMSINV" | "NORM.S.INV" => numeric!("v", |c, [chance]| normal_inverse(c, chance)),
        "NORMINV" | "NORM.INV" => numeric!("vvv", |c, [chance, mean, deviation]| {
            let (is_positive, z) = (c.graph.is_below(0.0, deviation), normal_inverse(c, chance));
            c.fail_unless(is_positive, Error::Number);
            let gap = c.graph.multiply(z, deviation);
            c.graph.add(mean, gap)
        }),
        "POISSON" | "POISSON.DIST" => ("wvw", poisson),
        "EXPONDIST" | "EXPON.DIST" => numeric!("vvv", |c, [x, rate, is_cumulative]| {
            let (is_before, is_positive) = (c.graph.is_below(x, 0.0), c.graph.is_below(0.0, rate));
            c.fail_if(is_before, Error::Number);
            c.fail_unless(is_positive, Error::Number);
            let mean = c.graph.multiply(x, rate);
            let none = chance_of_none(&mut c.graph, mean);
            let (density, any) = (c.graph.multiply(rate, none), c.graph.subtract(1.0, none));
            let is_density = c.graph.is_zero(is_cumulative);
            c.graph.select(is_density, density, any)
        }),
        _ => return None,
    })
}

fn chance_of_none(graph: &mut Graph, mean: Number) -> Number {
    let mean = graph.binary(Operation::Max, mean, 0.0);
    let exponent = graph.subtract(0.0, mean);
    graph.unary(Operation::Exp, exponent)
}

fn poisson(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (hits, mean) = (a.whole_or(0, 0), a.number_or(c, 1, 0.0));
    if hits < 0 {
        return failed(Error::Number);
    } else if hits > 500 {
        // The chance of none would be too small for a real where this many are likely.
        return Err(Cause::Unsupported("`POISSON.DIST` with more than 500 events".into()).into());
    }
    c.spend(hits as u64)?;
    let (is_negative, mut term) = (c.graph.is_below(mean, 0.0), chance_of_none(&mut c.graph, mean));
    c.fail_if(is_negative, Error::Number);
    let mut sum = term;
    for count in 1..=hits {
        let product = c.graph.multiply(term, mean);
        term = c.graph.divide(product, count as f64);
        sum = c.graph.add(sum, term);
    }
    Ok(if a.whole_or(2, 0) == 0 { term } else { sum }.into())
}

/// Abramowitz and Stegun's formula 26.2.23 is good to 4.5e-4, and each step of Newton's method doubles its digits.
fn normal_inverse(c: &mut Calculation<'_>, chance: Number) -> Number {
    let rest = c.graph.subtract(1.0, chance);
    let tail = c.graph.binary(Operation::Min, chance, rest);
    let logarithm = c.logarithm(Operation::Ln, tail);
    let graph = &mut c.graph;
    let (square, tail) = (graph.multiply(logarithm, -2.0), graph.binary(Operation::Max, tail, f64::MIN_POSITIVE));
    let root = graph.unary(Operation::Sqrt, square);
    let above = graph.polynomial(root, [0.010328, 0.802853, 2.515517]);
    let below = graph.polynomial(root, [0.001308, 0.189269, 1.432788, 1.0]);
    let ratio = graph.divide(above, below);
    let mut z = graph.subtract(ratio, root);
    for _ in 0..3 {
        let (reached, slope) = (normal(graph, z, ONE), normal(graph, z, ZERO));
        let miss = graph.subtract(reached, tail);
        let step = graph.divide(miss, slope);
        z = graph.subtract(z, step);
    }
    let (is_upper, negated) = (graph.is_below(0.5, chance), graph.subtract(0.0, z));
    graph.select(is_upper, negated, z)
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
