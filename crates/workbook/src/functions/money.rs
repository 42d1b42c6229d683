//! Interest. Money that is paid out is negative, as in Excel.

use super::Function;
use super::math::numeric;
use crate::calculation::{Calculation, Got};
use crate::graph::{Number, ONE, ZERO};

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "NPV" => ("vr*r", |c, a| {
            let rate = a.number_or(c, 0, 0.0);
            let growth = c.graph.add(rate, 1.0);
            let (growth, mut worth) = (c.divisor(growth), ZERO);
            for item in c.items(&a.all[1..])?.iter().rev() {
                let sum = c.graph.add(worth, item.number);
                let discounted = c.graph.divide(sum, growth);
                worth = c.graph.select(item.is_there, discounted, worth);
            }
            Ok(worth.into())
        }),
        "FV" => numeric!("vvv?vv", |c, [rate, periods, payment, present, is_early]| {
            let (growth, annuity) = factors(c, rate, periods, is_early);
            balance(c, [(present, growth), (payment, annuity)], ONE)
        }),
        "PV" => numeric!("vvv?vv", |c, [rate, periods, payment, future, is_early]| {
            let (growth, annuity) = factors(c, rate, periods, is_early);
            balance(c, [(future, ONE), (payment, annuity)], growth)
        }),
        "PMT" => numeric!("vvv?vv", |c, [rate, periods, present, future, is_early]| {
            let (growth, annuity) = factors(c, rate, periods, is_early);
            balance(c, [(present, growth), (future, ONE)], annuity)
        }),
        _ => return None,
    })
}

/// What 1 at the start comes to, and what 1 in each period comes to.
fn factors(c: &mut Calculation<'_>, rate: Number, periods: Number, is_early: Number) -> (Number, Number) {
    let step = c.graph.add(rate, 1.0);
    let growth = c.power(step, periods);
    let graph = &mut c.graph;
    let (is_free, is_late, gain) = (graph.is_zero(rate), graph.is_zero(is_early), graph.subtract(growth, 1.0));
    let (divisor, lead) = (graph.select(is_free, ONE, rate), graph.select(is_late, ONE, step));
    let annuity = graph.divide(gain, divisor);
    let annuity = graph.multiply(annuity, lead);
    (growth, graph.select(is_free, periods, annuity))
}

/// The amount that, times `factor`, cancels the others times theirs.
fn balance(c: &mut Calculation<'_>, others: [(Number, Number); 2], factor: Number) -> Number {
    let terms = others.map(|(amount, factor)| c.graph.multiply(amount, factor));
    let sum = c.graph.sum(terms);
    let owed = c.graph.subtract(0.0, sum);
    c.quotient(owed, factor)
}
