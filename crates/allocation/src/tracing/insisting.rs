//! Takes a test apart into conditions, so that each comparison in it is a limit of its own where that can be.

use std::collections::BTreeSet;

use super::building::Builder;
use crate::formula::{Calculation, Condition, Id, Node};

/// How far into a test to look for what is known of it. Each part that is settled is remembered, so a chain needs little.
const DEEPEST: u32 = 6;

impl Builder {
    /// Adds the conditions that make `test` true, one for each part of an `and`.
    ///
    /// A loop that leaves at the first failure says "not (all before held, and this one fails)" of each round. All
    /// before are insisted on already, which leaves just this one.
    pub fn insist(&mut self, guard: Id, test: Id, requirement: Option<usize>) {
        let (mut waiting, mut known) = (vec![(test, true)], BTreeSet::from([(guard, true)]));
        let mut seen = BTreeSet::new();
        while let Some((test, wanted)) = waiting.pop() {
            if guard == Id::ZERO || !seen.insert((test, wanted)) || test == Id(wanted.into()) {
                continue;
            }
            let Node { calculation, operands: [a, b, _], .. } = self.formula.nodes[test];
            match (calculation, wanted) {
                (Calculation::Not, _) => waiting.push((a, !wanted)),
                (Calculation::And, true) | (Calculation::Or, false) => waiting.extend([(b, wanted), (a, wanted)]),
                (Calculation::And | Calculation::Or, _) if self.is_known(a, !wanted, &mut known, DEEPEST) => {
                    waiting.push((b, wanted));
                }
                _ => {
                    self.formula.conditions.push(Condition { guard, test, wanted, requirement });
                    known.insert((test, wanted));
                }
            }
        }
    }

    fn is_known(&self, test: Id, wanted: bool, known: &mut BTreeSet<(Id, bool)>, depth: u32) -> bool {
        if test == Id(wanted.into()) || known.contains(&(test, wanted)) {
            return true;
        }
        let Node { calculation, operands: [a, b, _], .. } = self.formula.nodes[test];
        let mut inner = |test, wanted| depth > 0 && self.is_known(test, wanted, known, depth - 1);
        let follows = match (calculation, wanted) {
            (Calculation::Not, _) => inner(a, !wanted),
            (Calculation::And, true) | (Calculation::Or, false) => inner(b, wanted) && inner(a, wanted),
            _ => false,
        };
        follows && known.insert((test, wanted))
    }
}
