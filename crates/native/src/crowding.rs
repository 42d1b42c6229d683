//! Keeps the address of a playout's room in a register, where the rules crowd it out.
//!
//! Once Cranelift has had to move a value to the stack anywhere, it reads it from there at nearly every use. That took a
//! sixth of Love Letter's instructions. Such a playout is written again, and then fetches the address itself after
//! each large statement, so that no one copy has to last. Where nothing is crowded, that would cost 3%.

use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value, ValueLabel, types};
use cranelift_codegen::{CompiledCode, LabelValueLoc};
use minmaxer_ir::{Stmt, visit};

use crate::function::Function;
use crate::memory::flags;

/// Of 50, 300 and 1,000, this took the fewest instructions.
const LARGE: usize = 50;

fn label() -> ValueLabel {
    ValueLabel::from_u32(0)
}

/// Whether the address lies on the stack for much of the code.
pub(crate) fn is_crowded(code: &CompiledCode) -> bool {
    let places = code.value_labels_ranges.get(&label()).into_iter().flatten();
    let on_stack = places.filter(|place| matches!(place.loc, LabelValueLoc::CFAOffset(_)));
    4 * on_stack.map(|place| place.end - place.start).sum::<u32>() > code.code_info().total_size
}

impl Function<'_> {
    /// At the entry of a playout.
    pub fn keep_room(&mut self) {
        let room = self.parameters[0];
        if !self.playing().is_crowded {
            self.builder.func.collect_debug_info();
            return self.builder.set_val_label(room, label());
        }
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
        let address = self.builder.ins().stack_addr(types::I64, slot, 0);
        self.builder.ins().store(flags(), room, address, 0);
        self.playing().room_slot = Some(slot);
    }

    /// After a statement, and at the head of a loop.
    pub fn renew_room(&mut self, stmt: &Stmt) {
        let Some(slot) = self.playing.as_ref().and_then(|playing| playing.room_slot) else { return };
        let mut size = 0;
        visit(std::slice::from_ref(stmt), &mut |_| size += 1);
        if size > LARGE {
            let address = self.builder.ins().stack_addr(types::I64, slot, 0);
            let room = self.builder.ins().load(types::I64, flags(), address, 0);
            self.use_room(room);
        }
    }

    /// Goes on with this copy of the address, which was made on every way here.
    pub fn use_room(&mut self, room: Value) {
        if self.playing.is_some() {
            (self.parameters[0], self.scratch) = (room, room);
        }
    }
}
