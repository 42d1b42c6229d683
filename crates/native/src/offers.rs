//! Code that gathers the offers of a playout's pause, and takes one at random.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as machine, InstBuilder, MemFlagsData, Value, types};
use minmaxer_game::{Branches, Site};
use minmaxer_ir::{Block, Entry, Operand, PauseStmt, Range, Stmt};

use crate::abi::{self, LEAST_CAPACITY};
use crate::function::Function;
use crate::memory::{Cell, flags};

/// The pause whose offers are being made.
pub(crate) struct Settling {
    /// Where its random stream lies.
    stream: usize,
    is_luck: bool,
    /// Takes the branch.
    done: machine::Block,
    list: List,
    /// The values that it has read from rows, since it last wrote to any.
    read: Vec<(Value, Cell)>,
}

enum List {
    /// In memory. `fits` if there cannot be more offers than there is always room for, and then the variable that
    /// counts them holds the next one's address instead.
    Stored { fits: bool },
    /// The few outcomes of a roll, in registers.
    Held(Vec<Outcome>),
}

pub(crate) struct Outcome {
    pub test: Value,
    pub code: Operand,
    pub code_value: Value,
    pub weight: Value,
    /// Whether the test is a count, of which the weight is the real.
    pub is_count: bool,
    /// Where the test still lies.
    pub cell: Option<Cell>,
}

impl Function<'_> {
    /// Gives the code. `stream` is where the random stream lies.
    pub fn any_offer(&mut self, pause: &PauseStmt, is_luck: bool, stream: usize) -> Value {
        if let [ref before @ .., Stmt::OfferSpan { first, count }] = pause.offers[..]
            && before.iter().all(|stmt| stmt.blocks().next().is_none() && stmt.written().is_some())
        {
            before.iter().for_each(|stmt| self.stmt(stmt));
            return self.code_in_span(first, count, stream);
        }
        if is_luck && let Some(code) = self.drawn_by_scan(&pause.offers, stream) {
            return code;
        }
        let most = most_offers(&pause.offers);
        let list = match is_luck && is_flat(&pause.offers) {
            true => List::Held(Vec::new()),
            false => List::Stored { fits: most < LEAST_CAPACITY as u64 },
        };
        let (done, none) = (self.builder.create_block(), self.whole(0));
        let branch = self.builder.append_block_param(done, types::I64);
        self.builder
            .def_var(self.offered, if let List::Stored { fits: true } = list { self.parameters[0] } else { none });
        self.playing().settling = Some(Settling { stream, is_luck, done, list, read: Vec::new() });
        self.block(&pause.offers);
        if most == 0 {
            self.answer(abi::DEAD_END);
        } else {
            let code = self.take_listed(pause.site);
            self.builder.ins().jump(done, &[code.into()]);
        }
        self.playing().settling = None;
        self.enter(done);
        branch
    }

    /// What has been read while making the offers of a playout's pause.
    pub fn read_in_offers(&mut self) -> Option<&mut Vec<(Value, Cell)>> {
        Some(&mut self.playing.as_mut()?.settling.as_mut()?.read)
    }

    fn settling(&mut self) -> &mut Settling {
        self.playing().settling.as_mut().expect("offers stand in a pause")
    }

    /// Makes an offer if a test holds, without jumping: it is written either way, and counted only then.
    pub fn gather(&mut self, test: Operand, code: Operand, weight: Operand) {
        let (holds, code_value, weight) = (self.get(test), self.get(code), self.get(weight));
        let is_count = self.range(test).0 >= 0 && self.range(test).1 < 1 << 32 && self.is_real_of(weight, holds);
        let (room, is_luck) = (self.playing().room, self.settling().is_luck);
        let fits = match &mut self.settling().list {
            List::Held(outcomes) => {
                return outcomes.push(Outcome { test: holds, code, code_value, weight, is_count, cell: None });
            }
            List::Stored { fits } => *fits,
        };
        let count = self.builder.use_var(self.offered);
        let mut address = count;
        if !fits {
            let capacity = self.builder.ins().load(types::I64, flags(), self.parameters[0], room.capacity as i32);
            let last = self.builder.ins().iadd_imm_s(capacity, -1);
            let index = self.builder.ins().umin(count, last);
            address = self.offer_address(index, is_luck);
        }
        self.builder.ins().store(flags(), code_value, address, room.offers as i32);
        if is_luck {
            self.builder.ins().store(flags(), weight, address, room.offers as i32 + 8);
        }
        let more = match Range::TRUTH.covers(self.range(test)) && self.playing().trusts_ranges {
            true => holds,
            false => {
                let holds = self.builder.ins().icmp_imm_s(IntCC::NotEqual, holds, 0);
                self.builder.ins().uextend(types::I64, holds)
            }
        };
        let more = self.builder.ins().ishl_imm_u(more, if fits { offer_shift(is_luck) } else { 0 });
        let count = self.builder.ins().iadd(count, more);
        self.builder.def_var(self.offered, count);
    }

    /// Less the offset of the first.
    pub fn offer_address(&mut self, index: Value, is_luck: bool) -> Value {
        let offset = self.builder.ins().ishl_imm_u(index, offer_shift(is_luck));
        self.builder.ins().iadd(self.parameters[0], offset)
    }

    fn is_real_of(&self, real: Value, whole: Value) -> bool {
        let graph = &self.builder.func.dfg;
        graph.value_def(real).inst().is_some_and(|inst| {
            graph.insts[inst].opcode() == machine::Opcode::FcvtFromSint && graph.inst_args(inst) == [whole]
        })
    }

    fn take_listed(&mut self, site: Site) -> Value {
        let (room, Settling { stream, is_luck, .. }) = (self.playing().room, &*self.settling());
        let (stream, is_luck) = (*stream, *is_luck);
        let fits = match &mut self.settling().list {
            List::Held(outcomes) => {
                let (mut outcomes, read) = (std::mem::take(outcomes), &self.settling().read);
                for outcome in &mut outcomes {
                    outcome.cell = read.iter().find(|own| own.0 == outcome.test).map(|own| own.1);
                }
                return self.outcome_among(&outcomes, (site, stream));
            }
            List::Stored { fits } => *fits,
        };
        let mut count = self.builder.use_var(self.offered);
        if fits {
            let bytes = self.builder.ins().isub(count, self.parameters[0]);
            count = self.builder.ins().ushr_imm_u(bytes, offer_shift(is_luck));
        } else {
            let (cramped, roomy) = (self.builder.create_block(), self.builder.create_block());
            let capacity = self.builder.ins().load(types::I64, flags(), self.parameters[0], room.capacity as i32);
            let is_short = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, count, capacity);
            self.builder.ins().brif(is_short, cramped, &[], roomy, &[]);
            self.builder.set_cold_block(cramped);
            self.enter(cramped);
            self.builder.ins().store(flags(), count, self.parameters[0], room.capacity as i32);
            self.answer(abi::CRAMPED);
            self.enter(roomy);
        }
        self.fault_unless(count, abi::DEAD_END);
        let listed = (count, Range(1, Branches::MOST_LISTED as i64));
        let index = if is_luck { self.index_by_weight(count, stream, room) } else { self.below(listed, stream) };
        let address = self.offer_address(index, is_luck);
        self.builder.ins().load(types::I64, flags(), address, room.offers as i32)
    }

    pub fn take_from_span(&mut self, first: Operand, count: Operand) {
        let (stream, done) = (self.settling().stream, self.settling().done);
        let code = self.code_in_span(first, count, stream);
        self.builder.ins().jump(done, &[code.into()]);
        self.enter_unreachable();
    }

    fn code_in_span(&mut self, first: Operand, count: Operand, stream: usize) -> Value {
        // A caller's position may break the ranges.
        let is_afresh = matches!(self.playing().entry, Entry::Start { .. });
        let (range, count) = (self.range(count), self.get(count));
        if (range.0 < 1 || !is_afresh) && !self.is_never_nothing(count) {
            let any = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThan, count, 0);
            self.fault_unless(any, abi::DEAD_END);
        }
        let index = self.below((count, range), stream);
        if first == Operand::ZERO {
            return index;
        }
        let first = self.get(first);
        self.builder.ins().iadd(index, first)
    }

    pub fn take_from_interval(&mut self, low: Operand, high: Operand) {
        let (stream, done, low, high) = (self.settling().stream, self.settling().done, self.get(low), self.get(high));
        let real = self.between(low, high, stream);
        let code = self.builder.ins().bitcast(types::I64, MemFlagsData::new(), real);
        self.builder.ins().jump(done, &[code.into()]);
        self.enter_unreachable();
    }
}

/// Options have no weights, and lie closer together.
fn offer_shift(is_luck: bool) -> i64 {
    if is_luck { 4 } else { 3 }
}

/// A bound on how many branches a block lists one by one.
fn most_offers(block: &Block) -> u64 {
    let most = |stmt: &Stmt| {
        let inner = stmt.blocks().map(most_offers).fold(0, u64::saturating_add);
        match *stmt {
            Stmt::Offer { .. } => 1,
            Stmt::For { first: Operand::Whole(first), last: Operand::Whole(last), .. } => {
                inner.saturating_mul(last.abs_diff(first).saturating_add(1))
            }
            Stmt::For { .. } | Stmt::Loop { .. } => inner.saturating_mul(u64::MAX),
            _ => inner,
        }
    };
    block.iter().map(most).fold(0, u64::saturating_add)
}

/// Whether each offer stands in the block itself, or alone in an `if` there.
fn is_flat(block: &Block) -> bool {
    block.iter().all(|stmt| match stmt {
        Stmt::If { yes, no, .. } if matches!((&yes[..], &no[..]), ([Stmt::Offer { .. }], [])) => true,
        _ => stmt.blocks().all(|inner| most_offers(inner) == 0),
    })
}
