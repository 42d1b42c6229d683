//! Identities of whole numbers and truths, for folding the playout form. Each keeps the value and any mistake.

use std::collections::BTreeMap;

use super::facts::{Facts, Identity, Number};
use super::intervals::possible_bits;
use crate::{Block, Kind, Op, Operand, Program, Range, Stmt, rewrite};

/// How each number was made, where that was by an operation that did not wrap round.
#[derive(Default)]
pub(super) struct Makings(BTreeMap<Number, (Op, [Identity; 2])>);

impl Makings {
    pub fn note(&mut self, number: Number, op: Op, operands: [Identity; 2]) {
        self.0.insert(number, (op, operands));
    }

    pub fn note_same(&mut self, number: Number, original: Identity) {
        if let Identity::Held(original) = original
            && let Some(&making) = self.0.get(&original)
        {
            self.0.insert(number, making);
        }
    }

    /// Only if both operands are still at hand.
    fn of(&self, operand: Operand, facts: &mut Facts<'_>) -> Option<(Op, Operand, Operand)> {
        let &(op, operands) = self.0.get(&facts.number(operand.slot()?))?;
        let [a, b] = operands.map(|identity| match identity {
            Identity::Constant(bits) => bits.map(Operand::Whole),
            Identity::Held(number) => facts.holder(number).map(Operand::Slot),
        });
        Some((op, a?, b?))
    }

    /// An operation that gives the same, and is cheaper or in the one form under which repeats are found.
    pub fn simpler(&self, op: Op, a: Operand, b: Operand, facts: &mut Facts<'_>) -> Option<(Op, Operand, Operand)> {
        use Op::*;
        use Operand::Whole;
        if op.kinds() != Some((Kind::Whole, Kind::Whole)) {
            return None;
        }
        let (one, other, same) = (facts.identity(a), facts.identity(b), |value| Some((Copy, value, Operand::ZERO)));
        match (op, a, b, self.of(a, facts)) {
            (Add | Multiply | Min | Max | Equal | NotEqual | And | Or, ..) if one < other => Some((op, b, a)),
            (Min | Max, ..) if one == other => same(a),
            (Min, ..) if facts.range(b).1 <= facts.range(a).0 => same(b),
            (Max, ..) if facts.range(b).0 >= facts.range(a).1 => same(b),
            // A count is as good as the test that it is not 0, beside a truth.
            (Min, .., Some((NotEqual, count, Whole(0)))) if facts.range(count).0 >= 0 && is_truth(b, facts) => {
                Some((Min, count, b))
            }
            (Min, ..) if is_truth(a, facts) => match self.of(b, facts)? {
                (NotEqual, count, Whole(0)) if facts.range(count).0 >= 0 => Some((Min, count, a)),
                _ => None,
            },
            (Less, Whole(0), ..) if facts.range(b).0 >= 0 => Some((NotEqual, b, a)),
            (NotEqual, _, Whole(0), _) | (Equal, _, Whole(1), _) if is_truth(a, facts) => same(a),
            (Equal, _, Whole(0), Some((Equal, x, y))) => Some((NotEqual, x, y)),
            (Equal, _, Whole(0), Some((NotEqual, x, y))) => Some((Equal, x, y)),
            (Equal, _, Whole(0), Some((Less, x, y))) => Some((AtMost, y, x)),
            (Equal, _, Whole(0), Some((AtMost, x, y))) => Some((Less, y, x)),
            (Or | ShiftLeft | ShiftRight, _, Whole(0), _) => same(a),
            (Without, _, Whole(bits), _) => Some((And, a, Whole(!bits))),
            (And, _, Whole(bits), _) if possible_bits(facts.range(a)) & !bits == 0 => same(a),
            (And, _, Whole(more), Some((And, x, Whole(first)))) => Some((And, x, Whole(first & more))),
            (AtMost, Whole(least), ..) if let Some((Add, x, Whole(more))) = self.of(b, facts) => {
                Some((AtMost, Whole(least.checked_sub(more)?), x))
            }
            (Equal | NotEqual, _, Whole(other), Some((Add, x, Whole(more)))) if other != 0 => {
                Some((op, x, Whole(other.checked_sub(more)?)))
            }
            // To take bits out of a word that has all of another's is to take them out of the other.
            (And, ..) if let Some((word, without)) = self.masked(a, b, facts).or_else(|| self.masked(b, a, facts)) => {
                Some((Without, word, without))
            }
            (Subtract, ..) if one == other => same(Operand::ZERO),
            (Subtract, _, Whole(less), _) => Some((Add, a, Whole(less.checked_neg()?))),
            (Subtract, _, _, Some((Add, x, y))) if facts.identity(x) == other => same(y),
            (Add, _, Whole(more), Some((Add, x, Whole(first)))) => Some((Add, x, Whole(first.checked_add(more)?))),
            // Which of the rows that lie side by side a cell is in.
            (FloorDivide, _, Whole(1..), Some((Multiply, row, times))) if times == b => same(row),
            (FloorDivide, _, Whole(width @ 1..), Some((Add, x, y))) => {
                [(x, y), (y, x)].into_iter().find_map(|(start, rest)| {
                    let (Multiply, row, times) = self.of(start, facts)? else { return None };
                    same(row).filter(|_| times == b && Range(0, width - 1).covers(facts.range(rest)))
                })
            }
            _ => None,
        }
    }
}

impl Makings {
    fn masked(&self, word: Operand, mask: Operand, facts: &mut Facts<'_>) -> Option<(Operand, Operand)> {
        let (Op::Without, Operand::Whole(all), without) = self.of(mask, facts)? else { return None };
        (possible_bits(facts.range(word)) & !all == 0).then_some((word, without))
    }

    /// Narrows what a test was made from, in an arm that it picks.
    pub fn assume(&self, test: Operand, holds: bool, facts: &mut Facts<'_>) {
        let making = self.of(test, facts);
        assume_equal(test, Operand::ZERO, !holds, facts);
        match making {
            Some((op @ (Op::Equal | Op::NotEqual), a, b)) => assume_equal(a, b, holds == (op == Op::Equal), facts),
            Some((op @ (Op::Less | Op::AtMost), a, b)) => {
                let ((low, high), gap) = (if holds { (a, b) } else { (b, a) }, i64::from(holds == (op == Op::Less)));
                facts.narrow(low, Range(i64::MIN, facts.range(high).1.saturating_sub(gap)));
                facts.narrow(high, Range(facts.range(low).0.saturating_add(gap), i64::MAX));
            }
            _ => {}
        }
    }
}

fn assume_equal(value: Operand, other: Operand, are_equal: bool, facts: &mut Facts<'_>) {
    let (Range(low, high), other) = (facts.range(value), facts.range(other));
    let is_ruled_out = |end: i64| i64::from(low < high && other == Range(end, end));
    facts.narrow(value, if are_equal { other } else { Range(low + is_ruled_out(low), high - is_ruled_out(high)) });
}

fn is_truth(operand: Operand, facts: &Facts<'_>) -> bool {
    Range::TRUTH.covers(facts.range(operand))
}

/// Gives each result a slot of its own, so that folding can still use it once the variable has moved on.
pub(crate) fn keep_results_apart(program: &mut Program) {
    let mut body: Block = std::mem::take(&mut program.body);
    let mut writes = vec![0; program.slots.len()];
    crate::visit(&body, &mut |stmt| stmt.written().into_iter().for_each(|slot| writes[slot.0 as usize] += 1));
    rewrite(&mut body, &mut |mut stmt, out| {
        let copy = match &mut stmt {
            Stmt::Set { op: Op::Copy, .. } => None,
            Stmt::Set { to, .. } | Stmt::Load { to, .. } | Stmt::Select { to, .. } | Stmt::Within { to, .. }
                if writes[to.0 as usize] > 1 =>
            {
                let (kind, range) = (program.slot(*to).kind, program.slot(*to).range);
                let own = program.add_slot(kind, None, range);
                Some(Stmt::copy(std::mem::replace(to, own), own.into()))
            }
            _ => None,
        };
        out.push(stmt);
        out.extend(copy);
    });
    program.body = body;
}
