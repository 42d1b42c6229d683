//! Interest. Money that is paid out is negative, as in Excel.

use super::Function;
use super::math::numeric;
use super::totals::Item;
use crate::calculation::{Calculation, Got};
use crate::graph::{Number, ONE, Operation, ZERO};
use crate::value::Error;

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
        "NPER" => numeric!("vvv?vv", |c, [rate, payment, present, future, is_early]| {
            let graph = &mut c.graph;
            let (is_free, is_late, step) = (graph.is_zero(rate), graph.is_zero(is_early), graph.add(rate, 1.0));
            let lead = graph.select(is_late, ONE, step);
            let (paid, lost, earned) =
                (graph.multiply(payment, lead), graph.multiply(future, rate), graph.multiply(present, rate));
            let (above, below) = (graph.subtract(paid, lost), graph.add(paid, earned));
            let (growth, step) = (c.quotient(above, below), c.graph.select(is_free, 2.0, step));
            let [all, each] = [growth, step].map(|own| c.logarithm(Operation::Ln, own));
            let (periods, plainly) = (c.quotient(all, each), balance(c, [(present, ONE), (future, ONE)], below));
            c.graph.select(is_free, plainly, periods)
        }),
        "IRR" => ("a?v", |c, a| {
            let (flows, guess) = (c.items(&a.all[..1])?, a.number_or(c, 1, 0.1));
            c.spend_on_order(&flows, 20)?;
            Ok(rate_of_return(c, &flows, guess).into())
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

/// As in Excel: 20 steps of Newton's method, and `#NUM!` unless they settle.
fn rate_of_return(c: &mut Calculation<'_>, flows: &[Item], guess: Number) -> Number {
    let graph = &mut c.graph;
    let (mut growth, mut step) = (graph.add(guess, 1.0), ONE);
    for _ in 0..20 {
        growth = graph.clamp(growth, 1e-3, 1e6);
        let (discount, mut worth, mut slope) = (graph.divide(1.0, growth), ZERO, ZERO);
        for flow in flows.iter().rev() {
            let (later_slope, later) = (graph.multiply(slope, discount), graph.multiply(worth, discount));
            let (own_slope, own) = (graph.add(later_slope, worth), graph.add(later, flow.number));
            (slope, worth) = (graph.select(flow.is_there, own_slope, slope), graph.select(flow.is_there, own, worth));
        }
        let (square, is_flat) = (graph.multiply(growth, growth), graph.is_zero(slope));
        let (above, below) = (graph.multiply(worth, square), graph.select(is_flat, ONE, slope));
        let newton = graph.divide(above, below);
        step = graph.select(is_flat, ONE, newton);
        growth = graph.add(growth, step);
    }
    let size = graph.unary(Operation::Abs, step);
    let has_settled = graph.is_below(size, 1e-7);
    c.fail_unless(has_settled, Error::Number);
    c.graph.subtract(growth, 1.0)
}
