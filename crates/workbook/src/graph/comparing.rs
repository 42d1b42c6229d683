//! Truths. Excel compares numbers to 15 digits, so that `0.1 + 0.2 = 0.3` holds.

use std::cmp::Ordering;

use super::{Graph, Number, Operation, ZERO};

/// Two numbers are equal if they differ by no more than this share of their size.
const SLACK: f64 = 1.0 / (1u64 << 48) as f64;
/// But never if they differ by more than this, so that different whole numbers are never equal.
const MOST_SLACK: f64 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Differs,
    Less,
    AtMost,
    More,
    AtLeast,
}

impl Comparison {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal => order.is_eq(),
            Comparison::Differs => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::More => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        }
    }
}

impl Graph {
    pub fn not(&mut self, truth: Number) -> Number {
        self.made_by(Operation::Not, truth).map_or_else(|| self.unary(Operation::Not, truth), |[inner, ..]| inner)
    }

    pub fn both(&mut self, a: Number, b: Number) -> Number {
        self.binary(Operation::Both, a, b)
    }

    pub fn either(&mut self, a: Number, b: Number) -> Number {
        self.binary(Operation::Either, a, b)
    }

    pub fn is_zero(&mut self, number: Number) -> Number {
        self.binary(Operation::Equal, number, ZERO)
    }

    pub fn is_not_zero(&mut self, number: Number) -> Number {
        let is_zero = self.is_zero(number);
        self.not(is_zero)
    }

    /// To the last bit.
    pub fn is_below(&mut self, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        self.binary(Operation::Less, a, b)
    }

    #[inline(always)]
    pub fn compare(&mut self, comparison: Comparison, a: Number, b: Number) -> Number {
        if let (Number::Known(a), Number::Known(b)) = (a, b)
            && (a - b == 0.0 || (a - b).abs() > (a.abs() + b.abs()) * 2.0 * SLACK)
            && let Some(order) = a.partial_cmp(&b)
        {
            return comparison.holds(order).into();
        }
        self.compare_closely(comparison, a, b)
    }

    fn compare_closely(&mut self, comparison: Comparison, a: Number, b: Number) -> Number {
        let opposite = match comparison {
            Comparison::Less => Comparison::AtLeast,
            Comparison::More => Comparison::AtMost,
            Comparison::Differs => Comparison::Equal,
            _ if a == ZERO || b == ZERO || self.are_whole(a, b) => return self.within(comparison, a, b, ZERO),
            _ => {
                let size = self.size_of(a, b);
                let slack = self.multiply(size, SLACK);
                let slack = self.binary(Operation::Min, slack, MOST_SLACK);
                return self.within(comparison, a, b, slack);
            }
        };
        let holds = self.compare(opposite, a, b);
        self.not(holds)
    }

    /// `=`, `<=` or `>=`, which may be missed by an allowance of under 1.
    pub fn within(&mut self, comparison: Comparison, a: Number, b: Number, allowance: Number) -> Number {
        let is_equality = comparison == Comparison::Equal;
        let (a, b) =
            if comparison == Comparison::AtLeast || is_equality && a.known().is_some() { (b, a) } else { (a, b) };
        if allowance == ZERO || self.are_whole(a, b) {
            return self.binary(if is_equality { Operation::Equal } else { Operation::AtMost }, a, b);
        }
        let excess = self.subtract(a, b);
        let excess = if is_equality { self.unary(Operation::Abs, excess) } else { excess };
        self.binary(Operation::Within, excess, allowance)
    }

    /// The larger size. Where the two are near enough for it to matter, one that is known will do for both.
    pub fn size_of(&mut self, a: Number, b: Number) -> Number {
        if let (Number::Known(known), Number::Node(_)) | (Number::Node(_), Number::Known(known)) = (a, b) {
            return known.abs().into();
        }
        let [a, b] = [a, b].map(|number| self.unary(Operation::Abs, number));
        self.binary(Operation::Max, a, b)
    }

    fn are_whole(&self, a: Number, b: Number) -> bool {
        self.bounds(a).is_whole && self.bounds(b).is_whole
    }

    /// Moved up or down by half its slack.
    pub(super) fn nudged(&mut self, number: Number, way: Operation) -> Number {
        let size = self.unary(Operation::Abs, number);
        let slack = self.multiply(size, SLACK / 2.0);
        let slack =
            if self.bounds(slack).high.is_finite() { self.binary(Operation::Min, slack, MOST_SLACK) } else { slack };
        self.binary(way, number, slack)
    }
}
