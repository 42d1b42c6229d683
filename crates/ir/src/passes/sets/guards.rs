//! Checks that no bag of a row holds some kinds, as an `always` may make at every choice.
//!
//! One more word gathers every member that any of the bags has had since the last close look. While that has none of
//! those kinds, there is nothing to look for.

use std::collections::BTreeMap;

use super::kept::Start;
use super::makings::Source;
use super::{Out, Pass};
use crate::{Block, ComplaintId, Op, Operand, SlotId, Stmt};

/// Fewer cells than this are read as quickly.
const FEWEST_CELLS: usize = 3;

impl Pass<'_> {
    /// For a mistake that is made unless `test` holds.
    pub(super) fn guard(&mut self, test: SlotId, complaint: ComplaintId, block: &mut Block) -> Option<()> {
        let term = self.makings.term(test, &self.kept, self.program);
        let (Source::Cells(set, _), ..) = term.first().filter(|_| term.len() >= FEWEST_CELLS)?.bit? else {
            return None;
        };
        let mut forbidden: BTreeMap<Start, i64> = BTreeMap::new();
        for literal in term {
            let (Source::Cells(own, start), bit, false) = literal.bit? else { return None };
            *forbidden.entry(Some(start).filter(|_| own == set)?).or_default() |= 1 << bit;
        }
        let (ever, mut look) = (self.kept.ever(set)?, Block::new());
        let mut out = Out { program: self.program, block: &mut look };
        let (any, gathered) =
            (forbidden.values().fold(0, |any, bits| any | bits), self.kept.gather_afresh(set, &mut out));
        let found = match forbidden.values().all(|&bits| bits == any) && forbidden.keys().eq(&gathered) {
            true => out.op(Op::And, ever, any),
            false => forbidden.iter().fold(Operand::ZERO, |found, (&start, &bits)| {
                let word = self.kept.read(set, start, &mut out);
                let own = out.op(Op::And, word, bits);
                out.op(Op::Or, found, own)
            }),
        };
        look.push(Stmt::If { test: found, yes: vec![Stmt::Fail(complaint)], no: Block::new() });
        let test = Out { program: self.program, block }.op(Op::And, ever, any);
        block.push(Stmt::If { test, yes: look, no: Block::new() });
        Some(())
    }
}
