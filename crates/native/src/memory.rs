//! Rows and fields: where they lie, and code that reads and writes them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value, types};
use minmaxer_ir::{Field, Kind, Operand, Range, SlotId, Stepping, Stmt, visit};

use crate::abi;
use crate::function::{Function, machine_type};
use crate::locals::{ScalarHome, scalar_homes};

/// Scratch rows lie on the stack up to this size, and beyond it in room that the caller brings.
const MOST_ON_STACK: usize = 16 * 1024;
/// Longer runs of zeros are left to `memset`.
const LONGEST_INLINE_ZEROS: usize = 128;

pub(crate) struct Rows {
    homes: Vec<Option<(Home, Field)>>,
    pub scalars: Vec<ScalarHome>,
    pub scratch_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Position,
    /// For rows that no pause outlives.
    Scratch,
    /// The address of a row that never changes.
    Constant(usize),
}

impl Rows {
    pub fn new(form: &Stepping) -> Rows {
        let mut rows = Rows { homes: vec![None; form.program().slots.len()], scalars: Vec::new(), scratch_bytes: 0 };
        rows.scalars = scalar_homes(form, &mut rows.scratch_bytes);
        for field in &form.layout().rows {
            rows.homes[field.slot.0 as usize] = Some((Home::Position, *field));
        }
        visit(&form.program().body, &mut |stmt| {
            let (Stmt::Load { from: id, .. } | Stmt::Store { to: id, .. } | Stmt::Clear { slot: id }) = *stmt else {
                return;
            };
            let slot = form.program().slot(id);
            let field = Field { slot: id, offset: 0, bytes: 8, cells: slot.cells.unwrap_or(0) as usize };
            rows.homes[id.0 as usize].get_or_insert_with(|| match &slot.data {
                Some(data) => (Home::Constant(data.as_ptr() as usize), field),
                None => {
                    let field = Field { offset: rows.scratch_bytes, ..field };
                    rows.scratch_bytes = field.end();
                    (Home::Scratch, field)
                }
            });
        });
        rows
    }

    pub fn words_from_caller(&self) -> usize {
        if self.scratch_bytes > MOST_ON_STACK { self.scratch_bytes / 8 } else { 0 }
    }

    fn home(&self, row: SlotId) -> (Home, Field) {
        self.homes[row.0 as usize].expect("every row that a statement names has a home")
    }
}

/// Callers' buffers need not be aligned.
pub(crate) fn flags() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

pub(crate) fn whole_of(bytes: usize) -> Type {
    Type::int_with_byte_size(bytes as u16).expect("a cell has 1, 2, 4 or 8 bytes")
}

impl Function<'_> {
    pub fn load(&mut self, row: SlotId, index: Operand) -> Value {
        let (home, field) = self.rows.home(row);
        let address = self.cell_address(home, &field, index);
        self.read_cell(&field, address)
    }

    pub fn store(&mut self, row: SlotId, index: Operand, value: Value) {
        let (home, field) = self.rows.home(row);
        let address = self.cell_address(home, &field, index);
        self.write_cell(home, &field, address, value);
    }

    pub fn clear(&mut self, row: SlotId) {
        let (home, field) = self.rows.home(row);
        self.zero(home, field.offset..field.end());
    }

    pub fn load_field(&mut self, field: &Field) {
        let address = self.cell_address(Home::Position, field, Operand::ZERO);
        let value = self.read_cell(field, address);
        self.set(field.slot, value);
    }

    pub fn store_field(&mut self, field: &Field) {
        let (address, value) = (self.cell_address(Home::Position, field, Operand::ZERO), self.get(field.slot));
        self.write_cell(Home::Position, field, address, value);
    }

    pub fn zero(&mut self, home: Home, mut bytes: std::ops::Range<usize>) {
        let base = self.base(home);
        if bytes.len() > LONGEST_INLINE_ZEROS {
            let start = self.builder.ins().iadd_imm_s(base, bytes.start as i64);
            let (zero, length) = (self.builder.ins().iconst(types::I8, 0), self.whole(bytes.len() as i64));
            return self.builder.call_memset(self.config, start, zero, length);
        }
        while let Some(width) = [8, 4, 2, 1].into_iter().find(|&width| width <= bytes.len()) {
            let zero = self.builder.ins().iconst(whole_of(width), 0);
            self.builder.ins().store(flags(), zero, base, bytes.start as i32);
            bytes.start += width;
        }
    }

    fn base(&mut self, home: Home) -> Value {
        match home {
            Home::Position => self.parameters[0],
            Home::Scratch => self.scratch,
            Home::Constant(address) => self.whole(address as i64),
        }
    }

    /// The rules have checked their indexes already. This check is what makes the code safe on any bytes.
    fn cell_address(&mut self, home: Home, field: &Field, index: Operand) -> Value {
        let mut offset = self.get(index);
        let trusts_ranges =
            index.bits().is_some() || self.playing.as_ref().is_some_and(|playing| playing.trusts_ranges);
        if !(trusts_ranges && Range(0, field.cells as i64 - 1).covers(self.range(index))) {
            let inside = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, offset, field.cells as i64);
            self.fault_unless(inside, abi::FOREIGN);
        }
        // Cells at fixed distances from one index then share all but the last step to their addresses.
        let mut distance = field.offset as i64;
        while let Some((rest, more)) = self.less_constant(offset) {
            (offset, distance) = (rest, distance.wrapping_add(more.wrapping_mul(field.bytes as i64)));
        }
        let (base, offset) = (self.base(home), self.builder.ins().imul_imm_s(offset, field.bytes as i64));
        let address = self.builder.ins().iadd(base, offset);
        self.builder.ins().iadd_imm_s(address, distance)
    }

    /// A value as another one plus a constant, if that is how it was made.
    fn less_constant(&self, value: Value) -> Option<(Value, i64)> {
        let graph = &self.builder.func.dfg;
        let making = |value: Value| graph.value_def(value).inst().map(|inst| graph.insts[inst]);
        let InstructionData::Binary { opcode, args: [rest, more] } = making(value)? else { return None };
        let InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } = making(more)? else { return None };
        match opcode {
            Opcode::Iadd => Some((rest, imm.bits())),
            Opcode::Isub => Some((rest, imm.bits().wrapping_neg())),
            _ => None,
        }
    }

    fn read_cell(&mut self, field: &Field, address: Value) -> Value {
        if field.bytes == 8 {
            let ty = machine_type(self.kind(field.slot));
            return self.builder.ins().load(ty, flags(), address, 0);
        }
        let narrow = self.builder.ins().load(whole_of(field.bytes), flags(), address, 0);
        self.builder.ins().sextend(types::I64, narrow)
    }

    fn write_cell(&mut self, home: Home, field: &Field, address: Value, mut value: Value) {
        let slot = self.form.program().slot(field.slot);
        if slot.kind == Kind::Real && home == Home::Position && self.playing.is_none() {
            // Turns -0 into 0, and changes nothing else.
            let zero = self.get(0.0);
            value = self.builder.ins().fadd(value, zero);
        } else if field.bytes < 8 {
            // The stepping form has checked that it fits.
            value = self.builder.ins().ireduce(whole_of(field.bytes), value);
        }
        self.builder.ins().store(flags(), value, address, 0);
    }
}
