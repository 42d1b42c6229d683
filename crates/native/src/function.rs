//! One function being generated: its scalars, and its ways out.

use std::collections::BTreeMap;

use cranelift_codegen::ir::{Block, InstBuilder, StackSlotData, StackSlotKind, Type, Value, types};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use minmaxer_game::Fault;
use minmaxer_ir::{ComplaintId, Kind, Label, Operand, Range, SlotId, Stepping};

use crate::abi;
use crate::locals::ScalarHome;
use crate::memory::{Rows, flags};
use crate::playing::Playing;
use crate::recall::Recall;

pub(crate) struct Function<'a> {
    pub builder: FunctionBuilder<'a>,
    pub config: TargetFrontendConfig,
    pub form: &'a Stepping,
    pub rows: &'a Rows,
    /// As in `StepFn`, `BranchesFn` or `PlayFn`.
    pub parameters: Vec<Value>,
    /// For a `PlayFn`.
    pub playing: Option<Playing>,
    /// What the offsets of scratch rows and spilled scalars count from.
    pub scratch: Value,
    pub fuel: Variable,
    /// How many branches have been listed.
    pub offered: Variable,
    /// The block after each enclosing `Stmt::Block`.
    pub exits: Vec<(Label, Block)>,
    /// Where play goes on after each site.
    pub resumes: Vec<Option<Block>>,
    /// Stays empty but in a playout.
    pub recall: Recall,
    scalars: Vec<Scalar>,
    /// A cold block for each word that a fault returns.
    faults: BTreeMap<u64, Block>,
}

#[derive(Clone, Copy)]
enum Scalar {
    Local(Option<Value>),
    Shared(Option<Variable>),
    /// At this offset in the scratch room.
    Spilled(i32),
}

pub(crate) fn machine_type(kind: Kind) -> Type {
    match kind {
        Kind::Whole => types::I64,
        Kind::Real => types::F64,
    }
}

impl<'a> Function<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        config: TargetFrontendConfig,
        form: &'a Stepping,
        rows: &'a Rows,
        playing: Option<Playing>,
    ) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let parameters = builder.block_params(entry).to_vec();
        let scratch = if playing.is_some() {
            parameters[0]
        } else if rows.words_from_caller() > 0 {
            parameters[parameters.len() - 1]
        } else {
            let room = StackSlotData::new(StackSlotKind::ExplicitSlot, rows.scratch_bytes as u32, 3);
            let room = builder.create_sized_stack_slot(room);
            builder.ins().stack_addr(types::I64, room, 0)
        };
        let (fuel, offered) = (builder.declare_var(types::I64), builder.declare_var(types::I64));
        let scalar = |home: &ScalarHome| match *home {
            ScalarHome::Local => Scalar::Local(None),
            ScalarHome::Shared => Scalar::Shared(None),
            ScalarHome::Spilled(offset) => Scalar::Spilled(offset as i32),
        };
        let scalars = rows.scalars.iter().map(scalar).collect();
        let (exits, resumes, recall, faults) = Default::default();
        Function {
            builder,
            config,
            form,
            rows,
            parameters,
            playing,
            scratch,
            fuel,
            offered,
            exits,
            resumes,
            recall,
            scalars,
            faults,
        }
    }

    pub fn finish(mut self) {
        for (word, block) in std::mem::take(&mut self.faults) {
            self.enter(block);
            self.answer(word);
        }
        self.builder.seal_all_blocks();
        self.builder.finalize(self.config);
    }

    pub fn whole(&mut self, whole: i64) -> Value {
        self.builder.ins().iconst(types::I64, whole)
    }

    pub fn kind(&self, operand: impl Into<Operand>) -> Kind {
        operand.into().kind(&self.form.program().slots)
    }

    /// Bounds on a whole number.
    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Whole(whole) => Range(whole, whole),
            Operand::Slot(slot) if self.kind(slot) == Kind::Whole => self.form.program().slot(slot).range,
            _ => Range::ANY,
        }
    }

    pub fn get(&mut self, operand: impl Into<Operand>) -> Value {
        match operand.into() {
            Operand::Whole(whole) => self.whole(whole),
            Operand::Real(real) => self.builder.ins().f64const(real),
            Operand::Slot(slot) => match self.scalars[slot.0 as usize] {
                Scalar::Local(Some(value)) => value,
                Scalar::Spilled(offset) => {
                    let ty = machine_type(self.kind(slot));
                    let load = || self.builder.ins().load(ty, flags(), self.scratch, offset);
                    let value = self.recall.scalar(slot).unwrap_or_else(load);
                    self.note_spilled(slot, value);
                    value
                }
                _ => {
                    let variable = self.variable(slot);
                    self.builder.use_var(variable)
                }
            },
        }
    }

    pub fn set(&mut self, slot: SlotId, value: Value) {
        if let Scalar::Local(last) = &mut self.scalars[slot.0 as usize] {
            *last = Some(value);
        } else if let Scalar::Spilled(offset) = self.scalars[slot.0 as usize] {
            self.builder.ins().store(flags(), value, self.scratch, offset);
            self.note_spilled(slot, value);
        } else {
            let variable = self.variable(slot);
            self.builder.def_var(variable, value);
        }
    }

    fn note_spilled(&mut self, slot: SlotId, value: Value) {
        if self.playing.is_some() {
            self.recall.note_scalar(slot, value);
        }
    }

    pub fn is_shared(&self, slot: SlotId) -> bool {
        !matches!(self.scalars[slot.0 as usize], Scalar::Local(_))
    }

    fn variable(&mut self, slot: SlotId) -> Variable {
        if let Scalar::Shared(Some(variable)) = self.scalars[slot.0 as usize] {
            return variable;
        }
        let variable = self.builder.declare_var(machine_type(self.kind(slot)));
        self.scalars[slot.0 as usize] = Scalar::Shared(Some(variable));
        variable
    }

    /// Goes on in a block, all ways into which are known.
    pub fn enter(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    /// A block to go on in, which is as seldom reached as the present one.
    pub fn next_block(&mut self) -> Block {
        let next = self.builder.create_block();
        if self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block)) {
            self.builder.set_cold_block(next);
        }
        next
    }

    /// After a jump or a return, gives any further statements a block that nothing reaches.
    pub fn enter_unreachable(&mut self) {
        let block = self.builder.create_block();
        self.enter(block);
    }

    pub fn answer(&mut self, word: u64) {
        let word = self.whole(word as i64);
        self.builder.ins().return_(&[word]);
    }

    pub fn fault_block(&mut self, word: u64) -> Block {
        *self.faults.entry(word).or_insert_with(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            block
        })
    }

    pub fn fault_if(&mut self, condition: Value, word: u64) {
        let fault = self.fault_block(word);
        self.leave_if(condition, fault);
    }

    pub fn leave_if(&mut self, condition: Value, elsewhere: Block) {
        let next = self.next_block();
        self.builder.ins().brif(condition, elsewhere, &[], next, &[]);
        self.enter(next);
    }

    pub fn fault_unless(&mut self, condition: Value, word: u64) {
        let (fault, next) = (self.fault_block(word), self.builder.create_block());
        self.builder.ins().brif(condition, next, &[], fault, &[]);
        self.enter(next);
    }
}

pub(crate) fn mistake(complaint: ComplaintId) -> u64 {
    match complaint.fault() {
        Fault::Outgrown(slot) => abi::with_number(abi::OUTGROWN, slot),
        _ => abi::with_number(abi::MISTAKE, complaint.0),
    }
}
