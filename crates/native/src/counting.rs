//! Code that counts steps and the rounds of loops, and gives up a play that goes on for too long.
//!
//! A playout keeps its counts in memory, since they would take up registers all the way through.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as machine, InstBuilder, Value};
use minmaxer_game::LONGEST_PLAY;
use minmaxer_ir::{Block, MOST_STEPS, Operand, Stmt};

use crate::abi::{self, Count};
use crate::function::Function;

/// Loops, one inside another, that go round no more often than this in all cannot run long, so they need not count.
const MOST_FREE_ROUNDS: u64 = 64;
/// A playout looks at its counts once in so many rounds. A power of two.
const ROUNDS_BETWEEN_LOOKS: i64 = 256;
// The playout form relies on this, to leave out checks for overflow.
const _: () =
    assert!(((MOST_STEPS + ROUNDS_BETWEEN_LOOKS) as u64 + 3 * LONGEST_PLAY as u64) * MOST_FREE_ROUNDS < 1 << 36);

impl Function<'_> {
    pub fn start_counting(&mut self) {
        let (full, zero) = (self.whole(MOST_STEPS), self.whole(0));
        let Some(room) = self.playing.as_ref().map(|playing| playing.room) else {
            return self.builder.def_var(self.fuel, full);
        };
        self.put_in_room(room.fuel, full);
        room.all_counts().into_iter().for_each(|count| self.put_in_room(count, zero));
    }

    pub fn count_step(&mut self, count: Count) {
        let offset = self.room().count(count);
        let before = self.word_in_room(offset);
        let after = self.plus(before, 1);
        self.put_in_room(offset, after);
    }

    /// Jumps back to a loop's head. It burns no more fuel than the interpreter would for the body, so a play that the
    /// interpreter can finish is never cut short.
    pub fn go_round(&mut self, head: machine::Block, whole_loop: &Stmt) {
        match whole_loop.blocks().next().filter(|_| free_rounds(whole_loop).is_none()) {
            Some(body)
                if self.playing.is_some()
                    && let Some(count) = self.sure_step(body) =>
            {
                let offset = self.room().count(count);
                let steps = self.word_in_room(offset);
                let is_long = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, steps, LONGEST_PLAY as i64);
                self.fault_if(is_long, abi::ENDLESS);
            }
            Some(_) if self.playing.is_some() => self.look_now_and_then(head),
            Some(body) => {
                let fuel = self.builder.use_var(self.fuel);
                let fuel = self.plus(fuel, -1 - fewest_steps(body).0);
                self.builder.def_var(self.fuel, fuel);
                let is_empty = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
                self.fault_if(is_empty, abi::ENDLESS);
            }
            None => {}
        }
        self.builder.ins().jump(head, &[]);
        self.builder.seal_block(head);
    }

    /// Rounds that were passed over burn fuel too, or a play that never ends could take long to give up.
    pub fn count_skipped(&mut self, rounds: Value) {
        let Some(room) = self.playing.as_ref().map(|playing| playing.room) else {
            let fuel = self.builder.use_var(self.fuel);
            let fuel = self.builder.ins().isub(fuel, rounds);
            return self.builder.def_var(self.fuel, fuel);
        };
        // The next look comes as soon as it would have.
        let (fuel, rounds) =
            (self.word_in_room(room.fuel), self.builder.ins().band_imm_s(rounds, -ROUNDS_BETWEEN_LOOKS));
        let fuel = self.builder.ins().isub(fuel, rounds);
        self.put_in_room(room.fuel, fuel);
    }

    /// What every round of a loop adds to. No play has as many steps as fuel, so that count can stand in for it.
    fn sure_step(&self, body: &Block) -> Option<Count> {
        body.iter().find_map(|stmt| if let Stmt::Pause(pause) = stmt { self.counted(pause) } else { None })
    }

    /// A round burns just 1, since the playout form has statements that the interpreter would have jumped over.
    fn look_now_and_then(&mut self, head: machine::Block) {
        let (room, look) = (self.room(), self.builder.create_block());
        let fuel = self.word_in_room(room.fuel);
        let fuel = self.plus(fuel, -1);
        self.put_in_room(room.fuel, fuel);
        let until_look = self.builder.ins().band_imm_u(fuel, ROUNDS_BETWEEN_LOOKS - 1);
        self.builder.ins().brif(until_look, head, &[], look, &[]);
        self.builder.set_cold_block(look);
        self.enter(look);
        let [choices, rolls, bots_rolls] = room.all_counts().map(|count| self.word_in_room(count));
        let rolls = self.builder.ins().iadd(rolls, bots_rolls);
        let steps = self.builder.ins().iadd(choices, rolls);
        let is_long = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, steps, LONGEST_PLAY as i64);
        let is_empty = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
        let is_endless = self.builder.ins().bor(is_long, is_empty);
        self.fault_if(is_endless, abi::ENDLESS);
    }
}

/// For a loop that need not count, how often the statements inside it can run without any loop counting.
fn free_rounds(stmt: &Stmt) -> Option<u64> {
    let Stmt::For { first: Operand::Whole(first), last: Operand::Whole(last), body, .. } = stmt else { return None };
    let rounds = first.abs_diff(*last).saturating_add(1);
    Some(rounds.saturating_mul(most_free_rounds(body))).filter(|&all| all <= MOST_FREE_ROUNDS)
}

fn most_free_rounds(block: &Block) -> u64 {
    let own = |stmt: &Stmt| match stmt {
        Stmt::For { .. } | Stmt::Loop { .. } if let Some(rounds) = free_rounds(stmt) => rounds,
        _ => stmt.blocks().map(most_free_rounds).max().unwrap_or(1),
    };
    block.iter().map(own).max().unwrap_or(1)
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
