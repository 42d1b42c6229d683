//! Loops that pass over some of their rounds, as over seats that are out of the game, go straight to the next that counts.

use super::kept::{Set, Start, Test};
use super::{Out, Pass};
use crate::{Block, Label, Op, Operand, Range, SlotId, Stmt, holds_any};

/// Only a loop's own first statements leave by it, so one serves all.
const OUT: Label = Label(u32::MAX);

/// A loop that does nothing unless a truth in a row holds.
pub(super) struct Sparse {
    set: Set,
    counter: SlotId,
    /// What is added to the counter to find the cell, and the last cell.
    offset: i64,
    last: i64,
}

impl Pass<'_> {
    /// If the loop is one, its test is taken out, and it must then be given to `skipping`.
    pub(super) fn sparse(&self, stmt: &mut Stmt) -> Option<Sparse> {
        let Stmt::For { counter, first: Operand::Whole(first), last: Operand::Whole(last), body, .. } = stmt else {
            return None;
        };
        // One that pauses is never unrolled.
        holds_any(body, &|inner| matches!(inner, Stmt::Pause(_))).then_some(())?;
        let (round, own) = match body.len() {
            1 => match &mut body[0] {
                Stmt::Block { label, body } => (body, Some(*label)),
                _ => return None,
            },
            _ => (body, None),
        };
        let [
            Stmt::Set { to: cell, op: Op::Add, a, b: Operand::Whole(offset), complaint: None },
            Stmt::Load { to: truth, from: row, index },
            ref rest @ ..,
        ] = round[..]
        else {
            return None;
        };
        let is_idle_without = match rest {
            [Stmt::If { test, no, .. }] => *test == truth.into() && no.is_empty(),
            [Stmt::Set { to, op: Op::Equal, a, b, .. }, Stmt::If { test, yes, .. }, ..] => {
                (*a, *b, *test) == (truth.into(), Operand::ZERO, (*to).into())
                    && matches!(yes[..], [Stmt::Break(label)] if Some(label) == own)
            }
            _ => false,
        };
        let (set, slot) = (Set { row, test: Test::IS_ZERO }, self.program.slot(row));
        let cells = Range(first.checked_add(offset)?, last.checked_add(offset)?);
        let fits = Range::TRUTH.covers(slot.range) && Range(0, i64::from(slot.cells?) - 1).covers(cells);
        let is_kept = self.kept.has(set, self.program) && self.kept.width(row).is_none();
        (is_idle_without && fits && is_kept && (a, index) == ((*counter).into(), cell.into())).then(|| {
            round[1] = Stmt::copy(truth, Operand::ONE);
            Sparse { set, counter: *counter, offset, last: cells.1 }
        })
    }

    pub(super) fn skipping(&mut self, mut stmt: Stmt, Sparse { set, counter, offset, last }: Sparse) -> Stmt {
        let mut start = Block::new();
        let mut out = Out { program: self.program, block: &mut start };
        let (all, cell) = (self.kept.read(set, Start::Known(0), &mut out), out.op(Op::Add, counter, offset));
        let wanted = out.op(Op::And, all, (2 << last) - 1);
        let ahead = out.op(Op::ShiftRight, wanted, cell);
        out.block.push(Stmt::If { test: ahead, yes: Block::new(), no: vec![Stmt::Break(OUT)] });
        let less = out.op(Op::Add, ahead, -1);
        let below = out.op(Op::Without, less, ahead);
        let passed = out.op(Op::CountOnes, below, 0);
        start.push(Stmt::Set { to: counter, op: Op::Add, a: counter.into(), b: passed, complaint: None });
        stmt.blocks_mut().for_each(|body| drop(body.splice(..0, start.drain(..))));
        Stmt::Block { label: OUT, body: vec![stmt] }
    }
}
