//! Reals as on paper: comparing and rounding with the allowance of `compare_reals`, in exact operations.

use std::cmp::Ordering;

use minmaxer_game::{LEAST_ALLOWANCE, MOST_ALLOWANCE, RELATIVE_ALLOWANCE, compare_reals};
use minmaxer_ir::{Op, Operand};

use super::Lower;

/// The least real that does not count as less than `constant`. With it, a comparison takes one instruction.
pub(super) fn threshold(constant: f64) -> f64 {
    let (mut less, mut not_less) = ((constant - 2.0 * MOST_ALLOWANCE).next_down(), constant);
    loop {
        let middle = less.midpoint(not_less);
        if middle <= less || middle >= not_less {
            return not_less;
        } else if compare_reals(middle, constant) == Ordering::Less {
            less = middle;
        } else {
            not_less = middle;
        }
    }
}

impl Lower<'_> {
    pub(super) fn real_less(&mut self, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (_, Operand::Real(b)) => self.op(Op::RealLess, a, threshold(b)),
            (Operand::Real(a), _) => self.op(Op::RealLess, -threshold(-a), b),
            _ => {
                let (allowance, gap) = (self.allowance_between(a, b), self.op(Op::RealSubtract, b, a));
                self.op(Op::RealAtMost, allowance, gap)
            }
        }
    }

    pub(super) fn real_equal(&mut self, a: Operand, b: Operand) -> Operand {
        if a.bits().is_some() || b.bits().is_some() {
            let (less, greater) = (self.real_less(a, b), self.real_less(b, a));
            let differ = self.op(Op::Max, less, greater);
            return self.not(differ);
        }
        let gap = self.op(Op::RealSubtract, a, b);
        let (gap, allowance) = (self.unary(Op::RealAbs, gap), self.allowance_between(a, b));
        self.op(Op::RealLess, gap, allowance)
    }

    /// Rounds down, but to the next whole number if that is equal on paper. The result is still a real.
    pub(super) fn real_floor(&mut self, x: Operand) -> Operand {
        let (below, above) = (self.unary(Op::RealFloor, x), self.unary(Op::RealCeil, x));
        let gap = self.op(Op::RealSubtract, above, x);
        let near = self.is_within_allowance(gap, above);
        self.select(near, above, below)
    }

    pub(super) fn real_ceil(&mut self, x: Operand) -> Operand {
        let (below, above) = (self.unary(Op::RealFloor, x), self.unary(Op::RealCeil, x));
        let gap = self.op(Op::RealSubtract, x, below);
        let near = self.is_within_allowance(gap, below);
        self.select(near, below, above)
    }

    /// How often `y` goes into `x`, rounded down, and what is left. `x` counts as a multiple of `y` only if it equals
    /// one on paper and their quotient is whole on paper, so that neither a huge nor a tiny `y` hides a remainder.
    pub(super) fn real_division(&mut self, x: Operand, y: Operand, quotient: Operand) -> (Operand, Operand) {
        let toward_zero = self.op(Op::RealRemainder, x, y);
        let (share, other_way) = (self.op(Op::RealDivide, toward_zero, y), self.op(Op::RealAdd, toward_zero, y));
        let signs_differ = self.op(Op::RealLess, share, 0.0);
        let rest = self.select(signs_differ, other_way, toward_zero);
        let short = self.op(Op::RealSubtract, y, rest);
        let [is_just_above, is_just_below] = [rest, short].map(|gap| {
            let (size, share) = (self.unary(Op::RealAbs, gap), self.op(Op::RealDivide, gap, y));
            let (near_multiple, near_whole) =
                (self.is_within_allowance(size, x), self.is_within_allowance(share, quotient));
            self.both(near_multiple, near_whole)
        });
        let taken = self.op(Op::RealSubtract, x, rest);
        let nearly_whole = self.op(Op::RealDivide, taken, y);
        let times = self.real_round(nearly_whole);
        let (once_more, is_even) = (self.op(Op::RealAdd, times, 1.0), self.op(Op::Max, is_just_above, is_just_below));
        (self.select(is_just_below, once_more, times), self.select(is_even, 0.0, rest))
    }

    /// What is 0 on paper has roots, even if rounding left it just below.
    pub(super) fn lifted_to_zero(&mut self, x: Operand) -> Operand {
        let (negative, at_least_zero) = (self.real_less(x, 0.0.into()), self.op(Op::RealMax, x, 0.0));
        self.select(negative, x, at_least_zero)
    }

    /// Halves go away from zero.
    pub(super) fn real_round(&mut self, x: Operand) -> Operand {
        let size = self.unary(Op::RealAbs, x);
        let (below, above) = (self.unary(Op::RealFloor, size), self.unary(Op::RealCeil, size));
        let fraction = self.op(Op::RealSubtract, size, below);
        let short_of_half = self.op(Op::RealSubtract, 0.5, fraction);
        let up = self.is_within_allowance(short_of_half, size);
        let rounded = self.select(up, above, below);
        let (negative, negated) = (self.op(Op::RealLess, x, 0.0), self.op(Op::RealSubtract, 0.0, rounded));
        self.select(negative, negated, rounded)
    }

    fn is_within_allowance(&mut self, gap: Operand, near: Operand) -> Operand {
        let size = self.unary(Op::RealAbs, near);
        let allowance = self.allowance(size);
        self.op(Op::RealLess, gap, allowance)
    }

    fn allowance_between(&mut self, a: Operand, b: Operand) -> Operand {
        let (a, b) = (self.unary(Op::RealAbs, a), self.unary(Op::RealAbs, b));
        let larger = self.op(Op::RealMax, a, b);
        self.allowance(larger)
    }

    fn allowance(&mut self, size: Operand) -> Operand {
        let share = self.op(Op::RealMultiply, size, RELATIVE_ALLOWANCE);
        let least = self.op(Op::RealMax, share, LEAST_ALLOWANCE);
        self.op(Op::RealMin, least, MOST_ALLOWANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_is_the_very_edge_of_the_allowance() {
        for constant in [0.0, 0.3, -0.3, 1e-13, 1.0, 999_999.5, -1e7, 1e13, 1e300] {
            let edge = threshold(constant);
            assert_eq!(compare_reals(edge, constant), Ordering::Equal, "{constant}");
            assert_eq!(compare_reals(edge.next_down(), constant), Ordering::Less, "{constant}");
        }
    }
}
