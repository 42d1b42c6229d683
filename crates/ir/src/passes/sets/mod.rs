//! Bit sets, for the playout form. Beside a row that is often looked through, a word says which cells pass a test:
//! which kinds a hand holds, which squares are empty, who is still playing. Then `any`, `all` and `count` take a few
//! operations however long the row is, and an option is chosen without listing the others.
//!
//! It works on scans that have been unrolled and made free of jumps. Every play stays the same.

mod choices;
mod copies;
mod guards;
mod kept;
mod makings;
mod rounds;
mod tables;
mod words;

use std::collections::BTreeMap;

use self::copies::Copies;
use self::kept::{Kept, Origin, Set};
use self::makings::Makings;
use self::tables::Tables;
use self::words::Word;
use crate::{Block, Kind, Op, Operand, Program, Range, SlotId, Stmt, visit};

/// The bits in a word. With more, it could be negative.
const MOST_BITS: i64 = 62;

/// In instructions, as counted on the Black Hole: what one cell costs to test, to offer, and to follow when it changes.
const COST_OF_TEST: f64 = 4.0;
const COST_OF_OFFER: f64 = 5.0;
const COST_OF_CHANGE: f64 = 6.0;
/// A guess, for a loop that does not say.
const USUAL_ROUNDS: f64 = 8.0;

/// For a program whose plays all begin at its start.
pub(crate) fn use_sets(program: &mut Program) {
    let mut trial = program.clone();
    let Pass { saved, spent, .. } = Pass::run(&mut trial, None);
    let pays = |(set, saved): &(Set, f64)| *saved > spent.get(&set.row).copied().unwrap_or(0.0);
    let wanted: Vec<Set> = saved.into_iter().filter(pays).map(|(set, _)| set).collect();
    Pass::run(program, Some(&wanted));
}

struct Pass<'a> {
    program: &'a mut Program,
    makings: Makings,
    kept: Kept,
    tables: Tables,
    copies: Copies,
    /// For a chosen option and a code that is always offered last, the truth that it is that one. That is known sooner.
    is_last: BTreeMap<(SlotId, i64), Operand>,
    /// What each set saves in a play, and what a set of each row costs, by a guess at how often statements run.
    saved: BTreeMap<Set, f64>,
    spent: BTreeMap<SlotId, f64>,
}

/// Writes statements whose results have slots of their own.
struct Out<'a> {
    program: &'a mut Program,
    block: &'a mut Block,
}

impl<'a> Pass<'a> {
    /// Without `wanted`, it uses any set and keeps none up, which only serves to weigh them.
    fn run(program: &'a mut Program, wanted: Option<&[Set]>) -> Self {
        let (makings, kept) = (Makings::new(program), Kept::new(program, wanted));
        let (tables, copies, is_last, saved, spent) = Default::default();
        let body = std::mem::take(&mut program.body);
        let mut pass = Pass { program, makings, kept, tables, copies, is_last, saved, spent };
        let mut start = pass.kept.clear_all();
        start.append(&mut pass.block(body, 1.0, None));
        pass.program.body = start;
        pass
    }

    fn block(&mut self, block: Block, mut times: f64, counter: Option<SlotId>) -> Block {
        let (mark, mut out) = (self.makings.open(counter), Block::new());
        for stmt in block {
            let may_leave = matches!(&stmt, Stmt::If { yes, .. } if matches!(yes[..], [Stmt::Break(_)]));
            self.stmt(stmt, times, &mut out);
            times *= if may_leave { 0.5 } else { 1.0 };
        }
        self.makings.close(mark);
        self.copies = Copies::default();
        out
    }

    fn stmt(&mut self, mut stmt: Stmt, times: f64, block: &mut Block) {
        let counter = if let Stmt::For { counter, .. } = stmt { Some(counter) } else { None };
        let rounds = match stmt {
            Stmt::For { first: Operand::Whole(first), last: Operand::Whole(last), .. } => {
                Some(last as f64 - first as f64 + 1.0)
            }
            Stmt::For { .. } | Stmt::Loop { .. } => Some(USUAL_ROUNDS),
            _ => None,
        };
        if stmt.blocks().next().is_some() {
            self.copies = Copies::default();
        }
        if rounds.is_some() {
            visit(std::slice::from_ref(&stmt), &mut |inner| self.makings.note_change(inner));
        }
        let sparse = self.sparse(&mut stmt);
        let is_replaced = match stmt {
            Stmt::Set {
                to,
                op: op @ (Op::Equal | Op::NotEqual),
                a: Operand::Slot(option),
                b: Operand::Whole(code),
                ..
            } if self.makings.is_fixed(option.into())
                && let Some(&is_last) = self.is_last.get(&(option, code)) =>
            {
                block.push(Stmt::Set { to, op, a: is_last, b: Operand::ONE, complaint: None });
                true
            }
            Stmt::Set { to, op, a, b, complaint: None } => self.scan(to, op, [a, b], times, block).is_some(),
            Stmt::Pause(ref pause) if self.is_plain_choice(pause) => {
                self.choice(pause.as_ref().clone(), times, block);
                true
            }
            Stmt::If { test: Operand::Slot(test), ref yes, ref no } => match (&yes[..], &no[..]) {
                ([], &[Stmt::Fail(complaint)]) => self.guard(test, complaint, block).is_some(),
                _ => false,
            },
            Stmt::Load { to, from, index } => {
                self.note_source(to, (from, index), block);
                false
            }
            Stmt::Store { to, index, value } => {
                let cost = if value.bits().is_some() { 1.0 } else { COST_OF_CHANGE };
                *self.spent.entry(to).or_default() += times * cost;
                let origin = match () {
                    () if self.makings.is_one_less(value, to, index) => Origin::OneLess,
                    () if self.copied_from((to, index), value).is_some() => Origin::Neighbor,
                    () => Origin::Unknown,
                };
                self.kept.follow(to, index, (value, origin), &mut Out { program: self.program, block });
                self.follow_copy((to, index), value, block);
                false
            }
            Stmt::Clear { slot } => {
                self.copies.note_clear(slot);
                block.extend(self.kept.clear(slot));
                false
            }
            _ => false,
        };
        if !is_replaced {
            let times = times * rounds.unwrap_or(if let Stmt::If { .. } = stmt { 0.5 } else { 1.0 });
            stmt.blocks_mut().for_each(|inner| *inner = self.block(std::mem::take(inner), times, counter));
        }
        self.makings.note(&stmt);
        if let Some(sparse) = sparse {
            stmt = self.skipping(stmt, sparse);
        }
        block.extend((!is_replaced).then_some(stmt));
    }

    /// Rewrites the last step of an `any`, an `all` or a `count`.
    fn scan(&mut self, to: SlotId, op: Op, operands: [Operand; 2], times: f64, block: &mut Block) -> Option<()> {
        let is_truth = |slot: SlotId| Range::TRUTH.covers(self.program.slot(slot).range);
        if !(op == Op::Add || matches!(op, Op::Max | Op::Min) && is_truth(to)) || self.makings.is_midway(to) {
            return None;
        }
        let leaves = self.makings.leaves(op, operands, self.program)?;
        let (tests, addends): (Vec<_>, Vec<_>) = leaves.into_iter().partition(|&leaf| op != Op::Add || is_truth(leaf));
        let term = |&test: &SlotId| match op {
            Op::Min => vec![self.makings.literal(test, &self.kept, self.program).negated()],
            _ => self.makings.term(test, &self.kept, self.program),
        };
        let word = Word::in_any_order(tests.iter().map(term).collect())?;
        let bits = self.bits(&word, times * COST_OF_TEST, block);
        let mut out = Out { program: self.program, block };
        let result = match op {
            Op::Max => out.op(Op::NotEqual, bits, 0),
            Op::Min => out.op(Op::Equal, bits, 0),
            _ => addends.into_iter().fold(out.op(Op::CountOnes, bits, 0), |sum, more| out.op(Op::Add, sum, more)),
        };
        block.push(Stmt::copy(to, result));
        Some(())
    }

    /// `cost` is what each cell takes without a set.
    fn bits(&mut self, word: &Word, cost: f64, block: &mut Block) -> Operand {
        for (set, cells) in word.sets() {
            *self.saved.entry(set).or_default() += cost * (cells - 1) as f64;
        }
        word.bits(&self.kept, &mut Out { program: self.program, block })
    }
}

impl Out<'_> {
    fn op(&mut self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.with_result(Range::ANY, |to| Stmt::Set { to, op, a: a.into(), b: b.into(), complaint: None })
    }

    fn select(&mut self, test: Operand, yes: Operand, no: Operand) -> Operand {
        self.with_result(Range::ANY, |to| Stmt::Select { to, test, yes, no })
    }

    fn load(&mut self, from: SlotId, index: Operand) -> Operand {
        self.with_result(Range::ANY, |to| Stmt::Load { to, from, index })
    }

    fn with_result(&mut self, range: Range, stmt: impl FnOnce(SlotId) -> Stmt) -> Operand {
        let to = self.program.add_slot(Kind::Whole, None, range);
        self.block.push(stmt(to));
        to.into()
    }
}
