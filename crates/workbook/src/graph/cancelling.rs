//! Tighter bounds for sums whose terms cancel.
//!
//! Bounds take the two terms of `stock - 0.9 * stock` to be unrelated, so down a long column they grow while the stock
//! shrinks. If they came to allow an overflow, the test for it would make a linear model one that is not.

use std::collections::BTreeMap;

use super::{Bounds, Graph, Node, Number, Operation};

/// Smaller bounds are left alone. The cube of this is still far from an overflow.
const LOOSE: f64 = 1e90;
/// How many nodes one sum is followed back through.
const MOST_OPENED: usize = 128;
/// Over all sums, so that numbers that really are large take no more than a few times as long.
const OPENED_TO_A_NODE: usize = 8;
/// Far more than the share of a number that one rounding can change.
const ROUNDING: f64 = 1e-12;

/// Numbers, each with its factor.
type Terms = [(Number, f64); 2];

impl Graph {
    /// Writes a sum as multiples of earlier nodes, opening the latest first, so that like terms meet.
    pub(super) fn tightened(&mut self, operation: Operation, operands: [Number; 2], loose: Bounds) -> Bounds {
        let is_loose = matches!(operation, Operation::Add | Operation::Subtract) && loose.size() > LOOSE;
        if !is_loose || loose.size().is_infinite() || self.opened > OPENED_TO_A_NODE * self.nodes.len() {
            return loose;
        }
        let (mut next, last) = (terms(operation, operands).map(|own| (own, 1.0)), self.opened + MOST_OPENED);
        let (mut factors, mut size) = (BTreeMap::<u32, f64>::new(), 0.0);
        while let Some((own, times)) = next.take() {
            self.opened += 1;
            for (number, factor) in own.map(|(number, factor)| (number, factor * times)) {
                let Number::Node(node) = number else {
                    size += factor.abs() * self.bounds(number).size();
                    continue;
                };
                let sum = factors.entry(node).or_default();
                *sum += factor;
                // For the rounding of the factors, and of the cell's own arithmetic.
                size += ROUNDING * (factor.abs() + sum.abs()) * self.bounds(number).size();
            }
            while next.is_none()
                && let Some((node, factor)) = factors.pop_last()
            {
                let Node { operation, operands: [a, b, _], bounds } = self.nodes[node as usize];
                next = terms(operation, [a, b]).filter(|_| self.opened < last).map(|own| (own, factor));
                size += if next.is_none() { factor.abs() * bounds.size() } else { 0.0 };
            }
        }
        let size = (size * (1.0 + ROUNDING) + 1.0).ceil();
        // These pass over a size that is not a number.
        Bounds { low: loose.low.max(-size), high: loose.high.min(size), ..loose }
    }
}

/// `None` unless the operation is linear.
fn terms(operation: Operation, operands: [Number; 2]) -> Option<Terms> {
    let multiple = |number, factor: f64| factor.is_normal().then_some([(number, factor), (0.0.into(), 0.0)]);
    match (operation, operands) {
        (Operation::Add, [a, b]) => Some([(a, 1.0), (b, 1.0)]),
        (Operation::Subtract, [a, b]) => Some([(a, 1.0), (b, -1.0)]),
        (Operation::Multiply, [number, Number::Known(factor)] | [Number::Known(factor), number]) => {
            multiple(number, factor)
        }
        (Operation::Divide, [number, Number::Known(divisor)]) => multiple(number, 1.0 / divisor),
        _ => None,
    }
}
