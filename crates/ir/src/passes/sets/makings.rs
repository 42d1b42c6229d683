//! Follows a truth back to the cells that it was made from, as far as those still hold what they did.

use super::MOST_BITS;
use super::kept::{Kept, Set, Start, Test};
use crate::{Op, Operand, Program, Range, SlotId, Stmt, visit};

/// Longer chains of `and` are taken as they are.
const MOST_IN_TERM: usize = 8;

/// It holds if all of its literals do.
pub(super) type Term = Vec<Literal>;

#[derive(Clone, Copy)]
pub(super) struct Literal {
    /// The slot, and whether it is to be true.
    pub plain: (SlotId, bool),
    /// The same as one bit of a word, and whether that is to be set.
    pub bit: Option<(Source, i64, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Cells(Set, Start),
    /// The word with just the bit that this scalar numbers.
    Only(SlotId),
}

impl Literal {
    pub fn negated(self) -> Literal {
        Literal { plain: (self.plain.0, !self.plain.1), bit: self.bit.map(|(word, bit, is_set)| (word, bit, !is_set)) }
    }
}

#[derive(Clone, Copy)]
enum Making {
    Unknown,
    Set(Op, Operand, Operand),
    /// With how often the row had changed by then.
    Load(SlotId, Operand, u32),
}

pub(super) struct Makings {
    writes: Vec<u32>,
    /// Whether a slot is read only by one more step of the operation that made it.
    is_midway: Vec<bool>,
    /// For each slot that is fixed: it is written in one place only, which play passes on every way here. What it was
    /// made from is given if that is fixed too, and so has not moved on.
    fixed: Vec<Option<Making>>,
    in_order: Vec<SlotId>,
    changes: Vec<u32>,
}

impl Makings {
    pub fn new(program: &Program) -> Makings {
        let count = program.slots.len();
        let (mut writes, mut reads, mut made_by) = (vec![0; count], vec![0; count], vec![None; count]);
        let mut goes_on = vec![false; count];
        visit(&program.body, &mut |stmt| {
            stmt.reads().for_each(|slot| reads[slot.0 as usize] += 1);
            stmt.written().into_iter().for_each(|slot| writes[slot.0 as usize] += 1);
            if let Stmt::Set { to, op, a: Operand::Slot(a), b: Operand::Slot(b), complaint: None } = *stmt {
                [a, b].into_iter().for_each(|slot| goes_on[slot.0 as usize] = made_by[slot.0 as usize] == Some(op));
                made_by[to.0 as usize] = Some(op);
            }
        });
        let is_midway = goes_on.into_iter().zip(reads).map(|(goes_on, reads)| goes_on && reads == 1).collect();
        Makings { writes, is_midway, fixed: vec![None; count], in_order: Vec::new(), changes: vec![0; count] }
    }

    /// On going into a block. Gives a mark for `close`.
    pub fn open(&mut self, counter: Option<SlotId>) -> usize {
        let mark = self.in_order.len();
        counter.into_iter().for_each(|counter| self.fix(counter, Making::Unknown));
        mark
    }

    pub fn close(&mut self, mark: usize) {
        self.in_order.drain(mark..).for_each(|slot| self.fixed[slot.0 as usize] = None);
    }

    /// After each statement.
    pub fn note(&mut self, stmt: &Stmt) {
        self.note_change(stmt);
        let (to, making) = match *stmt {
            Stmt::Set { to, op, a, b, .. } => (to, Making::Set(op, a, b)),
            Stmt::Within { to, value, .. } => (to, Making::Set(Op::Copy, value, Operand::ZERO)),
            Stmt::Load { to, from, index } => (to, Making::Load(from, index, self.changes[from.0 as usize])),
            Stmt::Select { to, .. } => (to, Making::Unknown),
            Stmt::Pause(ref pause) => (pause.into, Making::Unknown),
            _ => return,
        };
        let is_known = stmt.operands().into_iter().all(|operand| self.is_fixed(operand));
        self.fix(to, if is_known { making } else { Making::Unknown });
    }

    pub fn note_change(&mut self, stmt: &Stmt) {
        if let Stmt::Store { to: row, .. } | Stmt::Clear { slot: row } = stmt {
            self.changes[row.0 as usize] += 1;
        }
    }

    fn fix(&mut self, slot: SlotId, making: Making) {
        if self.writes[slot.0 as usize] == 1 {
            self.fixed[slot.0 as usize] = Some(making);
            self.in_order.push(slot);
        }
    }

    pub fn is_fixed(&self, operand: Operand) -> bool {
        operand.slot().is_none_or(|slot| self.fixed[slot.0 as usize].is_some())
    }

    /// How often a row has changed.
    pub fn changes(&self, row: SlotId) -> u32 {
        self.changes[row.0 as usize]
    }

    pub fn is_midway(&self, slot: SlotId) -> bool {
        self.is_midway[slot.0 as usize]
    }

    fn of(&self, operand: Operand) -> Making {
        match operand.slot().and_then(|slot| *self.fixed.get(slot.0 as usize)?) {
            Some(Making::Load(row, _, changes)) if changes != self.changes[row.0 as usize] => Making::Unknown,
            making => making.unwrap_or(Making::Unknown),
        }
    }

    /// Whether a value is what this cell holds, less 1.
    pub fn is_one_less(&self, value: Operand, row: SlotId, index: Operand) -> bool {
        match self.of(value) {
            Making::Set(Op::Copy, checked, _) => self.is_one_less(checked, row, index),
            Making::Set(Op::Add, before, Operand::Whole(-1)) => {
                matches!(self.of(before), Making::Load(own, at, _) if (own, at) == (row, index))
            }
            _ => false,
        }
    }

    /// All that one operation joins, again and again, to come to these operands. None of it is ever below 0.
    pub fn leaves(&self, op: Op, operands: [Operand; 2], program: &Program) -> Option<Vec<SlotId>> {
        let counting = |operands: [Operand; 2]| {
            let [a, b] = operands.map(|operand| operand.slot().filter(|&slot| program.slot(slot).range.0 >= 0));
            Some([a?, b?])
        };
        let (mut left, mut leaves) = (counting(operands)?.to_vec(), Vec::new());
        while let Some(slot) = left.pop() {
            match self.of(slot.into()) {
                Making::Set(own, a, b) if own == op && counting([a, b]).is_some() => left.extend(counting([a, b])?),
                _ => leaves.push(slot),
            }
            if left.len() + leaves.len() > MOST_BITS as usize {
                return None;
            }
        }
        Some(leaves)
    }

    pub fn term(&self, slot: SlotId, kept: &Kept, program: &Program) -> Term {
        let parts = if let Making::Set(Op::Min, a, b) = self.of(slot.into()) {
            self.leaves(Op::Min, [a, b], program)
        } else {
            None
        };
        let parts = parts.filter(|parts| parts.len() <= MOST_IN_TERM).unwrap_or(vec![slot]);
        parts.into_iter().map(|part| self.literal(part, kept, program)).collect()
    }

    pub fn literal(&self, slot: SlotId, kept: &Kept, program: &Program) -> Literal {
        let (value, test, passes) = self.comparison(slot).unwrap_or((slot, Test::IS_ZERO, false));
        let bit = match (self.of(value.into()), test) {
            (Making::Load(row, index, _), _) if kept.has(Set { row, test }, program) => {
                let bit_of =
                    |(start, bit)| (Source::Cells(Set { row, test }, start), bit, passes != test.passes_zero());
                self.place(index, kept.width(row), program).map(bit_of)
            }
            (_, Test(Op::Equal, bit @ 0..MOST_BITS)) if numbers_a_bit(program.slot(value).range) => {
                Some((Source::Only(value), bit, passes))
            }
            _ => None,
        };
        Literal { plain: if test == Test::IS_ZERO { (value, !passes) } else { (slot, true) }, bit }
    }

    /// The value that a truth was made by comparing with a constant, the test, and whether the truth is that it passes.
    fn comparison(&self, truth: SlotId) -> Option<(SlotId, Test, bool)> {
        use Operand::{Slot, Whole};
        let Making::Set(op, a, b) = self.of(truth.into()) else { return None };
        Some(match (op, a, b) {
            (Op::Equal | Op::NotEqual, Slot(value), Whole(other)) => (value, Test(Op::Equal, other), op == Op::Equal),
            (Op::Less, Slot(value), Whole(limit)) => (value, Test(Op::Less, limit), true),
            (Op::AtMost, Whole(limit), Slot(value)) => (value, Test(Op::Less, limit), false),
            (Op::AtMost, Slot(value), Whole(most)) => (value, Test(Op::Less, most.checked_add(1)?), true),
            (Op::Less, Whole(most), Slot(value)) => (value, Test(Op::Less, most.checked_add(1)?), false),
            _ => return None,
        })
    }

    /// Which word a cell is read from, and its bit there.
    pub fn place(&self, index: Operand, width: Option<i64>, program: &Program) -> Option<(Start, i64)> {
        let (start, bit) = match (index, self.of(index)) {
            (Operand::Whole(cell @ 0..), _) => {
                let bit = width.map_or(cell, |width| cell % width);
                return Some((Start::Known(cell - bit), bit)).filter(|_| bit < MOST_BITS);
            }
            (_, Making::Set(Op::Add, Operand::Slot(start), Operand::Whole(bit @ 0..))) => (start, bit),
            _ => (index.slot()?, 0),
        };
        let is_start = match width {
            Some(width) => matches!(self.of(start.into()), Making::Set(Op::Multiply, _, by) if by == width.into()),
            None => program.slot(start).range.0 >= 0,
        };
        Some((Start::In(start), bit)).filter(|_| is_start && bit < width.unwrap_or(MOST_BITS))
    }
}

/// A truth is quicker to test as it is.
fn numbers_a_bit(range: Range) -> bool {
    Range(0, MOST_BITS - 1).covers(range) && !Range::TRUTH.covers(range)
}
