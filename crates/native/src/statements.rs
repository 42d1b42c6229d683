//! Code for statements.

use std::collections::BTreeSet;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, types};
use minmaxer_ir::{Block, Kind, Op, Operand, SlotId, Stmt, holds_any, visit};

use crate::abi;
use crate::function::{Function, mistake};
use crate::memory::flags;

/// An `if` with no more statements than this costs less to run both ways than one jump that was guessed wrong.
const MOST_WITHOUT_JUMPING: usize = 6;

impl Function<'_> {
    pub fn block(&mut self, block: &Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Set { to, op, a, b, complaint } => {
                let result = self.apply(op, a, b, complaint.map(mistake));
                self.set(to, result);
            }
            Stmt::Select { to, test, yes, no } => {
                let (test, yes, no) = (self.get(test), self.get(yes), self.get(no));
                let result = self.builder.ins().select(test, yes, no);
                self.set(to, result);
            }
            Stmt::Within { to, value, range, complaint } => {
                let value = self.get(value);
                let above = self.builder.ins().iadd_imm_s(value, range.0.wrapping_neg());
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
                self.block(body);
                self.go_round(head, Some(body));
                self.enter_unreachable();
            }
            Stmt::For { counter, first, last, ref body, .. } => self.count(counter, first, last, body),
            Stmt::Pause(ref pause) if self.playing.is_some() => self.settle(pause),
            Stmt::Offer { code, weight } if self.playing.is_some() => self.gather(Operand::ONE, code, weight),
            Stmt::OfferSpan { first, count } if self.playing.is_some() => self.take_from_span(first, count),
            Stmt::OfferInterval { low, high } if self.playing.is_some() => self.take_from_interval(low, high),
            Stmt::Pause(ref pause) => self.pause(pause),
            Stmt::Offer { code, weight } => self.offer(code, weight),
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
        if let (&[Stmt::Offer { code, weight }], [], Some(_)) = (&yes[..], &no[..], &self.playing) {
            return self.gather(test, code, weight);
        }
        if yes.len() + no.len() <= MOST_WITHOUT_JUMPING && yes.iter().chain(no).all(|stmt| self.is_cheap(stmt)) {
            return self.run_both(test, yes, no);
        }
        let after = self.builder.create_block();
        let arms = [yes, no].map(|arm| (arm, if arm.is_empty() { after } else { self.builder.create_block() }));
        let test = self.get(test);
        self.builder.ins().brif(test, arms[0].1, &[], arms[1].1, &[]);
        for (arm, block) in arms.into_iter().filter(|(arm, _)| !arm.is_empty()) {
            self.enter(block);
            self.block(arm);
            self.builder.ins().jump(after, &[]);
        }
        self.enter(after);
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
        let test = self.get(test);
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

    fn count(&mut self, counter: SlotId, first: Operand, last: Operand, body: &Block) {
        let [head, again, after] = [(); 3].map(|()| self.builder.create_block());
        let (from, to) = (self.get(first), self.get(last));
        self.set(counter, from);
        let any = self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, from, to);
        self.builder.ins().brif(any, head, &[], after, &[]);
        self.builder.switch_to_block(head);
        self.block(body);
        let (now, to) = (self.get(counter), self.get(last));
        let more = self.builder.ins().icmp(IntCC::SignedLessThan, now, to);
        self.builder.ins().brif(more, again, &[], after, &[]);
        self.enter(again);
        let next = self.builder.ins().iadd_imm_s(now, 1);
        self.set(counter, next);

        // A short innermost loop cannot run long, so it need not count.
        let mut innermost = true;
        visit(body, &mut |stmt| innermost &= !matches!(stmt, Stmt::Loop { .. } | Stmt::For { .. }));
        let short = first.bits().zip(last.bits()).is_some_and(|(first, last)| first.abs_diff(last) < 64);
        let pauses = self.playing.is_some() && holds_any(body, &|stmt| matches!(stmt, Stmt::Pause(_)));
        self.go_round(head, Some(body).filter(|_| pauses || !(short && innermost)));
        self.enter(after);
    }

    /// Burns no more fuel than the interpreter would for the body, so a play that it can finish is never cut short.
    fn go_round(&mut self, head: cranelift_codegen::ir::Block, charged: Option<&Block>) {
        if let Some(body) = charged {
            let fuel = self.builder.use_var(self.fuel);
            // The playout form has statements that the interpreter would have jumped over.
            let steps = if self.playing.is_some() { 0 } else { fewest_steps(body).0 };
            let fuel = self.builder.ins().iadd_imm_s(fuel, -1 - steps);
            self.builder.def_var(self.fuel, fuel);
            let empty = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
            self.fault_if(empty, abi::ENDLESS);
            self.check_length(body);
        }
        self.builder.ins().jump(head, &[]);
        self.builder.seal_block(head);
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
        self.fault_unless_below(amount, limit, abi::INEXACT);
        self.fault_unless_below(total, limit, abi::INEXACT);
    }
}

/// The fewest statements that run in a block, and whether it may be left after just those.
fn fewest_steps(block: &Block) -> (i64, bool) {
    let mut steps = 0;
    for stmt in block {
        let (inner, leaves) = match stmt {
            Stmt::Break(_) => (0, true),
            Stmt::If { yes, no, .. } => {
                let (yes, no) = (fewest_steps(yes), fewest_steps(no));
                (yes.0.min(no.0), yes.1 || no.1)
            }
            Stmt::Block { body, .. } => fewest_steps(body),
            Stmt::Loop { body, .. } | Stmt::For { body, .. } => (0, fewest_steps(body).1),
            _ => (0, false),
        };
        steps += 1 + inner;
        if leaves {
            return (steps, true);
        }
    }
    (steps, false)
}
