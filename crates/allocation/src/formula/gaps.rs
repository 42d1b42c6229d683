//! How far a point is from meeting a condition, which tells a search which way to go.

use super::{Calculation, Condition, Formula, Id, Relation};

/// Logic that nests deeper than this counts only as met or not.
const DEEPEST: u32 = 8;

/// The comparison that decides a condition here: `over - under` must be at most 0, or must be 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub amount: f64,
    pub over: Id,
    pub under: Id,
    pub is_equality: bool,
}

impl Gap {
    /// Of a truth that nothing measures.
    fn flat(is_met: bool) -> Gap {
        Gap { amount: if is_met { -f64::MAX } else { 1.0 }, over: Id::ZERO, under: Id::ZERO, is_equality: false }
    }

    /// Above 0 where the condition is missed.
    pub fn excess(&self) -> f64 {
        if self.is_equality { self.amount.abs() } else { self.amount }
    }
}

impl Formula {
    #[inline]
    pub(crate) fn gap(&self, condition: &Condition, values: &[f64]) -> Gap {
        if values[condition.guard] == 0.0 {
            return Gap::flat(true);
        }
        self.gap_of(condition.test, condition.wanted, values, DEEPEST)
    }

    fn gap_of(&self, test: Id, wanted: bool, values: &[f64], depth: u32) -> Gap {
        let node = &self.nodes[test];
        let [a, b, c] = node.operands;
        let flat = Gap::flat((values[test] != 0.0) == wanted);
        let inner = |test, wanted| self.gap_of(test, wanted, values, depth - 1);
        match node.calculation {
            Calculation::Compare(Relation::Equal, _) if !wanted => flat,
            Calculation::Compare(relation, _) => {
                let (over, under) = if wanted { (a, b) } else { (b, a) };
                let is_strict = relation != Relation::Equal && (relation == Relation::Less) == wanted;
                let step = f64::from(is_strict && self.nodes[a].is_whole && self.nodes[b].is_whole);
                let amount = values[over] - values[under] + step;
                if amount.is_finite() {
                    Gap { amount, over, under, is_equality: relation == Relation::Equal }
                } else {
                    flat
                }
            }
            _ if depth == 0 => flat,
            Calculation::Not => inner(a, !wanted),
            Calculation::Select => inner(if values[a] != 0.0 { b } else { c }, wanted),
            Calculation::And | Calculation::Or => {
                let (one, other) = (inner(a, wanted), inner(b, wanted));
                let needs_both = (node.calculation == Calculation::And) == wanted;
                if (one.excess() > other.excess()) == needs_both { one } else { other }
            }
            _ => flat,
        }
    }
}
