//! Code for statements.

use std::collections::BTreeSet;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as machine, InstBuilder, types};
use minmaxer_ir::{Block, Kind, Op, Operand, SlotId, Stmt};

use crate::abi;
use crate::function::{Function, mistake};
use crate::memory::flags;
use crate::recall::always_leaves;

/// An `if` with no more statements than this costs less to run both ways than one jump that was guessed wrong.
const MOST_WITHOUT_JUMPING: usize = 6;

impl Function<'_> {
    pub fn block(&mut self, block: &[Stmt]) {
        let room = self.parameters[0];
        for stmt in block {
            self.stmt(stmt);
            if matches!(stmt, Stmt::Block { .. })
                || stmt.blocks().any(|inner| !inner.is_empty() && !always_leaves(inner))
            {
                self.renew_room(stmt);
            }
        }
        self.use_room(room);
    }

    pub fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Set { to, op, a, b, complaint } => {
                let result = self.apply(op, a, b, complaint.map(mistake));
                self.set(to, result);
            }
            Stmt::Select { to, test, yes, no } => {
                let (test, yes, no) = (self.test(test), self.get(yes), self.get(no));
                let result = self.builder.ins().select(test, yes, no);
                self.set(to, result);
            }
            Stmt::Within { to, value, range, complaint } => {
                let value = self.get(value);
                let above = self.plus(value, range.0.wrapping_neg());
                let width = self.whole(range.1.wrapping_sub(range.0));
                let inside = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, above, width);
                let inside = if range.0 <= range.1 { inside } else { self.whole(0) };
                self.fault_unless(inside, mistake(complaint));
                self.set(to, value);
            }
            Stmt::Load { to, from, index } => {
                let value = self.load(from, index);
                self.set(to, value);
            }
            Stmt::Store { to, index, value } => {
                let value = self.get(value);
                self.store(to, index, value);
            }
            Stmt::Clear { slot } => self.clear(slot),
            Stmt::If { test, ref yes, ref no } => self.branch(test, yes, no),
            Stmt::Block { label, ref body } => {
                let after = self.builder.create_block();
                self.exits.push((label, after));
                self.block(body);
                self.exits.pop();
                self.builder.ins().jump(after, &[]);
                self.enter(after);
                self.forget();
            }
            Stmt::Break(target) => {
                let &(_, after) = self.exits.iter().rfind(|(label, _)| *label == target).expect("verified");
                self.builder.ins().jump(after, &[]);
                self.enter_unreachable();
            }
            Stmt::Loop { ref body, .. } => {
                let head = self.builder.create_block();
                self.builder.ins().jump(head, &[]);
                self.builder.switch_to_block(head);
                self.go_through(head, body, stmt);
                self.go_round(head, stmt);
                self.enter_unreachable();
            }
            Stmt::For { counter, first, last, ref body, .. } => self.count(counter, [first, last], body, stmt),
            Stmt::Pause(ref pause) if self.playing.is_some() => self.settle(pause),
            Stmt::Offer { code, weight } if self.playing.is_some() => self.gather(Operand::ONE, code, weight),
            Stmt::OfferSpan { first, count } if self.playing.is_some() => self.take_from_span(first, count),
            Stmt::OfferInterval { low, high } if self.playing.is_some() => self.take_from_interval(low, high),
            Stmt::Pause(ref pause) => self.pause(pause),
            Stmt::Offer { code, weight } => self.offer(Operand::ONE, code, weight),
            Stmt::OfferSpan { first, count } => self.offer_all(abi::SPAN, first, count),
            Stmt::OfferInterval { low, high } => self.offer_all(abi::INTERVAL, low, high),
            Stmt::Fail(complaint) => self.stop(mistake(complaint)),
            Stmt::DeadEnd(_) => self.stop(abi::DEAD_END),
            Stmt::Gain { result, value, factor, limit } => self.gain(result, value, factor, limit),
            Stmt::Emit(_) | Stmt::Score { .. } => {}
        }
    }

    pub fn stop(&mut self, word: u64) {
        self.answer(word);
        self.enter_unreachable();
    }

    fn branch(&mut self, test: Operand, yes: &Block, no: &Block) {
        if let (&[Stmt::Offer { code, weight }], []) = (&yes[..], &no[..]) {
            return if self.playing.is_some() {
                self.gather(test, code, weight)
            } else {
                self.offer(test, code, weight)
            };
        }
        if let (&[Stmt::Fail(complaint)], rest) | (rest, &[Stmt::Fail(complaint)]) = (&yes[..], &no[..]) {
            let (test, word) = (self.test(test), mistake(complaint));
            if let [Stmt::Fail(_)] = yes[..] {
                self.fault_if(test, word)
            } else {
                self.fault_unless(test, word)
            }
            return rest.iter().for_each(|stmt| self.stmt(stmt));
        }
        if yes.len() + no.len() <= MOST_WITHOUT_JUMPING && yes.iter().chain(no).all(|stmt| self.is_cheap(stmt)) {
            return self.run_both(test, yes, no);
        }
        let after = self.builder.create_block();
        let arms = [yes, no].map(|arm| (arm, if arm.is_empty() { after } else { self.builder.create_block() }));
        let test = self.test(test);
        self.builder.ins().brif(test, arms[0].1, &[], arms[1].1, &[]);
        let (before, mut ways) = (std::mem::take(&mut self.recall), Vec::new());
        for (arm, block) in arms {
            self.recall = before.clone();
            if !arm.is_empty() {
                if is_second_look(arm) {
                    self.builder.set_cold_block(block);
                }
                self.enter(block);
                self.block(arm);
                self.builder.ins().jump(after, &[]);
            }
            ways.push((!always_leaves(arm)).then(|| std::mem::take(&mut self.recall)));
        }
        self.enter(after);
        self.recall = before.kept_on(ways.iter().flatten());
    }

    /// Whether a statement takes about one instruction on whole numbers, and cannot go wrong.
    fn is_cheap(&self, stmt: &Stmt) -> bool {
        use Op::*;
        match *stmt {
            Stmt::Set { to, op, complaint: None, .. } => {
                self.kind(to) == Kind::Whole
                    && matches!(op, Copy | Add | Subtract | Min | Max | Equal | NotEqual | Less | AtMost)
            }
            _ => false,
        }
    }

    /// Runs both arms, and keeps what the one that the test picks has set.
    fn run_both(&mut self, test: Operand, yes: &Block, no: &Block) {
        let test = self.test(test);
        let changed: BTreeSet<SlotId> =
            yes.iter().chain(no).filter_map(Stmt::written).filter(|&slot| self.is_shared(slot)).collect();
        let values = |this: &mut Self| changed.iter().map(|&slot| this.get(slot)).collect::<Vec<_>>();
        let before = values(self);
        self.block(yes);
        let if_yes = values(self);
        changed.iter().zip(before).for_each(|(&slot, value)| self.set(slot, value));
        self.block(no);
        for ((&slot, if_yes), if_no) in changed.iter().zip(if_yes).zip(values(self)) {
            let picked = self.builder.ins().select(test, if_yes, if_no);
            self.set(slot, picked);
        }
    }

    fn count(&mut self, counter: SlotId, [first, last]: [Operand; 2], body: &Block, whole_loop: &Stmt) {
        let ([head, again, after], room) = ([(); 3].map(|()| self.builder.create_block()), self.parameters[0]);
        let (from, to) = (self.get(first), self.get(last));
        self.set(counter, from);
        if first.bits().zip(last.bits()).is_some_and(|(first, last)| first <= last) {
            self.builder.ins().jump(head, &[]);
        } else {
            let any = self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, from, to);
            self.builder.ins().brif(any, head, &[], after, &[]);
        }
        self.builder.switch_to_block(head);
        self.go_through(head, body, whole_loop);
        let (now, to) = (self.get(counter), self.get(last));
        let more = self.builder.ins().icmp(IntCC::SignedLessThan, now, to);
        self.builder.ins().brif(more, again, &[], after, &[]);
        self.enter(again);
        let next = self.builder.ins().iadd_imm_s(now, 1);
        self.set(counter, next);
        self.go_round(head, whole_loop);
        self.enter(after);
        self.use_room(room);
        self.forget();
    }

    /// From the head of a loop.
    fn go_through(&mut self, head: machine::Block, mut body: &[Stmt], whole_loop: &Stmt) {
        let room = self.parameters[0];
        self.forget();
        self.renew_room(whole_loop);
        if let Some(scan) = self.scan(whole_loop) {
            self.block(&body[..scan.load]);
            self.pass_empty_cells(scan, head);
            body = &body[scan.load..];
        }
        self.block(body);
        self.use_room(room);
        self.renew_room(whole_loop);
    }

    fn gain(&mut self, result: u32, value: Operand, factor: f64, limit: f64) {
        if result as usize >= self.form.shape().results {
            return self.stop(abi::FOREIGN);
        }
        let mut amount = self.get(value);
        if self.kind(value) == Kind::Whole {
            amount = self.builder.ins().fcvt_from_sint(types::F64, amount);
        }
        if factor != 1.0 {
            let factor = self.get(factor);
            amount = self.builder.ins().fmul(amount, factor);
        }
        let (gains, offset) = (self.parameters[if self.playing.is_some() { 1 } else { 2 }], 8 * result as i32);
        let before = self.builder.ins().load(types::F64, flags(), gains, offset);
        let total = self.builder.ins().fadd(before, amount);
        self.builder.ins().store(flags(), total, gains, offset);
        let most = match value {
            Operand::Real(real) => real.abs(),
            _ if self.kind(value) == Kind::Whole => Op::TOO_LARGE_FOR_WHOLE,
            _ => f64::INFINITY,
        };
        // Adding no more than this to the largest real leaves it as it is.
        let is_harmless = limit.is_infinite() && most * factor.abs() < 1e200;
        if !is_harmless {
            self.fault_unless_below(amount, limit, abi::INEXACT);
            self.fault_unless_below(total, limit, abi::INEXACT);
        }
    }
}

/// Whether an arm does no more than to look for a mistake, which a cheaper test could not rule out.
fn is_second_look(arm: &Block) -> bool {
    matches!(arm.last(), Some(Stmt::If { yes, no, .. }) if matches!((&yes[..], &no[..]), ([Stmt::Fail(_)], [])))
        && arm.iter().all(|stmt| matches!(stmt, Stmt::Set { .. } | Stmt::Load { .. } | Stmt::If { .. }))
}
