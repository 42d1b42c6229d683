//! Functions of single numbers.

use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Flow, Got};
use crate::graph::{Graph, Number, ONE, Operation, ZERO};
use crate::value::{Error, Value};

/// Gives a function whose arguments are all numbers, and so is its result.
macro_rules! numeric {
    ($parameters:literal, |$c:ident, $numbers:pat_param| $body:expr) => {
        ($parameters, |$c, arguments| {
            let $numbers = arguments.numbers($c);
            Ok(Got::from($body))
        })
    };
}
pub(super) use numeric;

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "ABS" => numeric!("v", |c, [x]| c.graph.unary(Operation::Abs, x)),
        "SIGN" => numeric!("v", |c, [x]| {
            let (is_above, is_below) = (c.graph.is_below(0.0, x), c.graph.is_below(x, 0.0));
            c.graph.subtract(is_above, is_below)
        }),
        "SQRT" => numeric!("v", |c, [x]| c.root(x)),
        "POWER" => numeric!("vv", |c, [base, exponent]| c.power(base, exponent)),
        "EXP" => numeric!("v", |c, [x]| c.exp(x)),
        "LN" => numeric!("v", |c, [x]| c.logarithm(Operation::Ln, x)),
        "LOG10" => numeric!("v", |c, [x]| c.logarithm(Operation::Log10, x)),
        "LOG" => ("v?v", |c, a| {
            let [x, base] =
                [0, 1].map(|index| a.number_or(c, index, 10.0)).map(|each| c.logarithm(Operation::Log10, each));
            Ok(c.quotient(x, base).into())
        }),
        "INT" => numeric!("v", |c, [x]| c.graph.floor(x)),
        "ROUND" => ("vw", |c, a| to_digits(c, a, Graph::round)),
        "ROUNDUP" => ("vw", |c, a| to_digits(c, a, Graph::round_away)),
        "ROUNDDOWN" | "TRUNC" => ("v?w", |c, a| to_digits(c, a, Graph::truncate)),
        "MROUND" => numeric!("vv", |c, [x, step]| {
            let product = c.graph.multiply(x, step);
            let signs_differ = c.graph.is_below(product, 0.0);
            c.fail_if(signs_differ, Error::Number);
            to_multiple(&mut c.graph, x, step, Graph::round)
        }),
        "CEILING" => numeric!("vv", |c, [x, step]| to_signed_multiple(c, x, step, Graph::ceil)),
        "FLOOR" => numeric!("vv", |c, [x, step]| {
            let (is_some, has_no_step) = (c.graph.is_not_zero(x), c.graph.is_zero(step));
            let fails = c.graph.both(is_some, has_no_step);
            c.fail_if(fails, Error::Divide);
            to_signed_multiple(c, x, step, Graph::floor)
        }),
        "CEILING.MATH" | "CEILING.PRECISE" | "ISO.CEILING" => {
            ("v?vv", |c, a| to_any_multiple(c, a, Graph::ceil, Graph::round_away))
        }
        "FLOOR.MATH" | "FLOOR.PRECISE" => ("v?vv", |c, a| to_any_multiple(c, a, Graph::floor, Graph::truncate)),
        "EVEN" => numeric!("v", |c, [x]| to_multiple(&mut c.graph, x, 2.0.into(), Graph::round_away)),
        "ODD" => numeric!("v", |c, [x]| {
            let (size, is_negative) = (c.graph.unary(Operation::Abs, x), c.graph.is_below(x, 0.0));
            let raised = c.graph.add(size, 1.0);
            let even = to_multiple(&mut c.graph, raised, 2.0.into(), Graph::ceil);
            let (above, below) = (c.graph.subtract(even, 1.0), c.graph.subtract(1.0, even));
            c.graph.select(is_negative, below, above)
        }),
        "MOD" => numeric!("vv", |c, [x, divisor]| {
            let divisor = c.divisor(divisor);
            c.graph.modulo(x, divisor)
        }),
        "QUOTIENT" => numeric!("vv", |c, [x, divisor]| {
            let quotient = c.quotient(x, divisor);
            c.graph.truncate(quotient)
        }),
        "ISODD" => ("v", |c, a| has_parity(c, a, ONE)),
        "ISEVEN" => ("v", |c, a| has_parity(c, a, ZERO)),
        "FACT" => ("w", |_, a| ways(a.whole_or(0, 0), a.whole_or(0, 0), false)),
        "PERMUT" => ("ww", |_, a| ways(a.whole_or(0, 0), a.whole_or(1, 0), false)),
        "COMBIN" => ("ww", |_, a| {
            let (all, taken) = (a.whole_or(0, 0), a.whole_or(1, 0));
            ways(all, taken.min(all - taken), true)
        }),
        _ => return None,
    })
}

impl Calculation<'_> {
    pub(super) fn exp(&mut self, x: Number) -> Number {
        const LARGEST: f64 = 709.78;
        let overflows = self.graph.is_below(LARGEST, x);
        self.fail_if(overflows, Error::Number);
        let x = self.graph.binary(Operation::Min, x, LARGEST);
        self.graph.unary(Operation::Exp, x)
    }

    pub(super) fn logarithm(&mut self, kind: Operation, x: Number) -> Number {
        let is_positive = self.graph.is_below(0.0, x);
        self.fail_unless(is_positive, Error::Number);
        let x = self.graph.binary(Operation::Max, x, f64::MIN_POSITIVE);
        self.graph.unary(kind, x)
    }
}

type Rounding = fn(&mut Graph, Number) -> Number;

fn to_digits(c: &mut Calculation<'_>, a: &Arguments<'_>, round: Rounding) -> Flow<Got> {
    let (x, digits) = (a.number_or(c, 0, 0.0), a.whole_or(1, 0).clamp(-300, 300));
    if digits >= 0 && c.graph.bounds(x).is_whole || digits > 30 {
        return Ok(x.into());
    }
    let scale = libm::pow(10.0, digits.abs() as f64);
    let (there, back) =
        if digits < 0 { (Operation::Divide, Operation::Multiply) } else { (Operation::Multiply, Operation::Divide) };
    let scaled = c.graph.binary(there, x, scale);
    let rounded = round(&mut c.graph, scaled);
    Ok(c.graph.binary(back, rounded, scale).into())
}

/// A step of 0 gives 0.
fn to_multiple(graph: &mut Graph, x: Number, step: Number, round: Rounding) -> Number {
    let has_no_step = graph.is_zero(step);
    let divisor = graph.select(has_no_step, ONE, step);
    let steps = graph.divide(x, divisor);
    let rounded = round(graph, steps);
    graph.multiply(rounded, step)
}

fn to_signed_multiple(c: &mut Calculation<'_>, x: Number, step: Number, round: Rounding) -> Number {
    let (is_positive, steps_down) = (c.graph.is_below(0.0, x), c.graph.is_below(step, 0.0));
    let fails = c.graph.both(is_positive, steps_down);
    c.fail_if(fails, Error::Number);
    to_multiple(&mut c.graph, x, step, round)
}

fn to_any_multiple(c: &mut Calculation<'_>, a: &Arguments<'_>, usual: Rounding, by_size: Rounding) -> Flow<Got> {
    let x = a.number_or(c, 0, 0.0);
    let step = a.given(1).map_or(ONE, |step| c.number(step.value()));
    let (step, mode) = (c.graph.unary(Operation::Abs, step), a.number_or(c, 2, 0.0));
    let [usual, by_size] = [usual, by_size].map(|round| to_multiple(&mut c.graph, x, step, round));
    let is_usual = c.graph.is_zero(mode);
    Ok(c.graph.select(is_usual, usual, by_size).into())
}

fn has_parity(c: &mut Calculation<'_>, a: &Arguments<'_>, parity: Number) -> Flow<Got> {
    let whole = c.whole(a.all[0].value());
    let rest = c.graph.modulo(whole, 2.0.into());
    Ok(Value::truth(c.graph.binary(Operation::Equal, rest, parity)).into())
}

/// The ways to take some of all, in order or not.
pub(super) fn ways(all: i64, taken: i64, in_any_order: bool) -> Flow<Got> {
    // Any more would be too large for a cell.
    if taken < 0 || taken > all || taken > 1_030 {
        return failed(Error::Number);
    }
    let step =
        |ways: f64, index: i64| ways * (all - index) as f64 / if in_any_order { index as f64 + 1.0 } else { 1.0 };
    Ok((0..taken).fold(1.0, step).round().into())
}
