//! Trigonometry.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Function;
use super::math::numeric;
use crate::calculation::{Calculation, Got};
use crate::graph::{Graph, Number, ONE, Operation, ZERO};
use crate::value::Error;

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "PI" => ("", |_, _| Ok(PI.into())),
        "SIN" => numeric!("v", |c, [x]| c.graph.unary(Operation::Sin, x)),
        "COS" => numeric!("v", |c, [x]| c.graph.unary(Operation::Cos, x)),
        "TAN" => numeric!("v", |c, [x]| {
            let [sine, cosine] = [Operation::Sin, Operation::Cos].map(|operation| c.graph.unary(operation, x));
            c.graph.divide(sine, cosine)
        }),
        "ATAN" => numeric!("v", |c, [x]| arctangent(&mut c.graph, x)),
        "ATAN2" => numeric!("vv", |c, [x, y]| bearing(c, x, y)),
        "SINH" => numeric!("v", |c, [x]| hyperbolic(c, x, Operation::Subtract)),
        "COSH" => numeric!("v", |c, [x]| hyperbolic(c, x, Operation::Add)),
        "TANH" => numeric!("v", |c, [x]| {
            let x = c.graph.clamp(x, -40.0, 40.0);
            let [sine, cosine] = [Operation::Subtract, Operation::Add].map(|way| hyperbolic(c, x, way));
            c.graph.divide(sine, cosine)
        }),
        "ASIN" => numeric!("v", |c, [x]| arcsine(c, x)),
        "ACOS" => numeric!("v", |c, [x]| {
            let angle = arcsine(c, x);
            c.graph.subtract(FRAC_PI_2, angle)
        }),
        "RADIANS" => numeric!("v", |c, [x]| c.graph.multiply(x, PI / 180.0)),
        "DEGREES" => numeric!("v", |c, [x]| c.graph.multiply(x, 180.0 / PI)),
        _ => return None,
    })
}

/// Halves the angle four times, after which eight terms of Gregory's series leave under 1e-17.
fn arctangent(graph: &mut Graph, mut x: Number) -> Number {
    x = graph.clamp(x, -1e150, 1e150);
    for _ in 0..4 {
        let square = graph.multiply(x, x);
        let sum = graph.add(square, 1.0);
        let root = graph.unary(Operation::Sqrt, sum);
        let divisor = graph.add(root, 1.0);
        x = graph.divide(x, divisor);
    }
    let square = graph.multiply(x, x);
    let series = graph.polynomial(square, (0..8).rev().map(|n| f64::from(16 - 32 * (n % 2)) / f64::from(2 * n + 1)));
    graph.multiply(x, series)
}

fn arcsine(c: &mut Calculation<'_>, x: Number) -> Number {
    let (less, more) = (c.graph.subtract(1.0, x), c.graph.add(1.0, x));
    let square = c.graph.multiply(less, more);
    let cosine = c.root(square);
    let divisor = c.graph.add(cosine, 1.0);
    let tangent = c.graph.divide(x, divisor);
    let half = arctangent(&mut c.graph, tangent);
    c.graph.multiply(half, 2.0)
}

fn bearing(c: &mut Calculation<'_>, x: Number, y: Number) -> Number {
    let (is_upright, is_level) = (c.graph.is_zero(x), c.graph.is_zero(y));
    let has_none = c.graph.both(is_upright, is_level);
    c.fail_if(has_none, Error::Divide);
    let graph = &mut c.graph;
    let (is_left, is_down, run) = (graph.is_below(x, 0.0), graph.is_below(y, 0.0), graph.select(is_upright, ONE, x));
    let (slope, half_turn) = (graph.divide(y, run), graph.select(is_down, -PI, PI));
    let (angle, turn) = (arctangent(graph, slope), graph.select(is_left, half_turn, ZERO));
    let (turned, quarter_turn) = (graph.add(angle, turn), graph.divide(half_turn, 2.0));
    graph.select(is_upright, quarter_turn, turned)
}

fn hyperbolic(c: &mut Calculation<'_>, x: Number, way: Operation) -> Number {
    let negated = c.graph.subtract(0.0, x);
    let (rising, falling) = (c.exp(x), c.exp(negated));
    let twice = c.graph.binary(way, rising, falling);
    c.graph.divide(twice, 2.0)
}
