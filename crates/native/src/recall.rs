//! What a playout has lately read from memory, or written there, and need not read again.
//!
//! Each value was made on every way to the present place, and its memory has not changed since.

use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Type, Value, types};
use minmaxer_ir::{Block, SlotId, Stmt};

use crate::function::Function;
use crate::memory::{Cell, flags};

/// More would only be pushed out of the registers.
const MOST_RECALLED: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Recall {
    scalars: Vec<(SlotId, Value)>,
    cells: Vec<(SlotId, Cell, Value)>,
}

impl Recall {
    pub fn scalar(&self, slot: SlotId) -> Option<Value> {
        self.scalars.iter().find(|own| own.0 == slot).map(|own| own.1)
    }

    pub fn note_scalar(&mut self, slot: SlotId, value: Value) {
        self.scalars.retain(|own| own.0 != slot);
        push(&mut self.scalars, (slot, value));
    }

    pub fn note_cell(&mut self, row: SlotId, cell: Cell, value: Value) {
        push(&mut self.cells, (row, cell, value));
    }

    pub fn forget_row(&mut self, row: SlotId) {
        self.cells.retain(|own| own.0 != row);
    }

    /// What still holds after each of some ways on from here.
    pub fn kept_on<'a>(mut self, ways: impl Iterator<Item = &'a Recall>) -> Recall {
        for way in ways {
            self.scalars.retain(|own| way.scalars.contains(own));
            self.cells.retain(|own| way.cells.contains(own));
        }
        self
    }
}

fn push<T>(latest: &mut Vec<T>, more: T) {
    latest.drain(..latest.len().saturating_sub(MOST_RECALLED - 1));
    latest.push(more);
}

/// Whether play never comes out at the end of a block.
pub(crate) fn always_leaves(block: &Block) -> bool {
    matches!(block.last(), Some(Stmt::Break(_) | Stmt::Fail(_) | Stmt::DeadEnd(_)))
}

impl Function<'_> {
    /// Where ways meet.
    pub fn forget(&mut self) {
        self.recall = Recall::default();
    }

    /// The operation and the other operand, if a value is what this cell holds with something added or some bits changed.
    pub fn change_in_place(&self, row: SlotId, cell: Cell, value: Value) -> Option<(Opcode, Value)> {
        let InstructionData::Binary { opcode: opcode @ (Opcode::Iadd | Opcode::Bor | Opcode::Band), args: [x, y] } =
            self.making(value)?
        else {
            return None;
        };
        let is_held = |own: Value| self.recall.cells.contains(&(row, cell, own));
        [(x, y), (y, x)].into_iter().find(|pair| is_held(pair.0)).map(|pair| (opcode, pair.1))
    }

    /// Written so, the load, the operation and the store become one instruction.
    pub fn change_at(&mut self, (address, distance): (Value, i32), ty: Type, (opcode, other): (Opcode, Value)) {
        let other = match self.constant(other) {
            _ if ty == types::I64 => other,
            Some(whole) => self.builder.ins().iconst(ty, i64::from(whole as u32)),
            None => self.builder.ins().ireduce(ty, other),
        };
        let before = self.builder.ins().load(ty, flags(), address, distance);
        let (change, graph) = self.builder.ins().Binary(opcode, ty, before, other);
        let after = graph.first_result(change);
        self.builder.ins().store(flags(), after, address, distance);
    }
}
