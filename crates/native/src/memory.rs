//! Rows and fields: where they lie, and code that reads and writes them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};
use minmaxer_ir::{Field, Kind, Operand, PlayoutForm, Range, SlotId, Stepping, Stmt, visit};

use crate::abi;
use crate::function::{Function, machine_type};
use crate::locals::{ScalarHome, scalar_homes};

/// Scratch rows lie on the stack up to this size, and beyond it in room that the caller brings.
const MOST_ON_STACK: usize = 16 * 1024;
/// Longer runs of zeros are left to `memset`.
const LONGEST_INLINE_ZEROS: usize = 256;

pub(crate) struct Rows {
    homes: Vec<Option<(Home, Field)>>,
    pub scalars: Vec<ScalarHome>,
    pub scratch_bytes: usize,
    /// The rows that never change, with cells no wider than they need. The code points into these.
    pub constants: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Position,
    /// For rows that no pause outlives.
    Scratch,
    /// The address of a row that never changes.
    Constant(usize),
}

/// Where a cell lies: so many bytes past its home, and so many cells more as an index says.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cell {
    home: Home,
    index: Option<Value>,
    distance: i64,
    pub bytes: usize,
}

impl Cell {
    pub fn further(self, cells: i64) -> Cell {
        Cell { distance: self.distance.wrapping_add(cells.wrapping_mul(self.bytes as i64)), ..self }
    }
}

impl Rows {
    pub fn for_stepping(form: &Stepping) -> Rows {
        Rows::new(form, &[], 0)
    }

    /// Its scratch lies just past the position, and is counted from the same start.
    pub fn for_playout(form: &PlayoutForm) -> Rows {
        Rows::new(form.stepping(), form.held(), form.stepping().shape().size)
    }

    fn new(form: &Stepping, held: &[Vec<SlotId>], mut scratch_bytes: usize) -> Rows {
        let (homes, scalars) = (vec![None; form.program().slots.len()], scalar_homes(form, held, &mut scratch_bytes));
        let mut rows = Rows { homes, scalars, scratch_bytes, constants: Vec::new() };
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
                Some(data) => {
                    let fits = |bytes: &usize| data.iter().all(|cell| matches!(cell >> (8 * bytes - 1), 0 | -1));
                    let bytes = [1, 2, 4].into_iter().find(fits).filter(|_| slot.kind == Kind::Whole).unwrap_or(8);
                    let cells = Vec::from_iter(data.iter().flat_map(|cell| cell.to_le_bytes().into_iter().take(bytes)));
                    let home = Home::Constant(cells.as_ptr() as usize);
                    rows.constants.push(cells);
                    (home, Field { bytes, ..field })
                }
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
        let cell = self.cell(home, &field, index);
        let address = self.address(cell);
        let value = self.read_cell(&field, address);
        self.read_in_offers().into_iter().for_each(|read| read.push((value, cell)));
        if self.playing.is_some() {
            self.recall.note_cell(row, cell, value);
        }
        value
    }

    pub fn store(&mut self, row: SlotId, index: Operand, value: Value) {
        let (home, field) = self.rows.home(row);
        let cell = self.cell(home, &field, index);
        match self.change_in_place(row, cell, value).zip(i32::try_from(cell.distance).ok()).filter(|_| cell.bytes >= 4)
        {
            Some((change, distance)) => {
                let address = self.address(Cell { distance: 0, ..cell });
                self.change_at((address, distance), whole_of(cell.bytes), change);
            }
            None => {
                let address = self.address(cell);
                self.write_cell(home, &field, address, value);
            }
        }
        self.recall.forget_row(row);
        self.note_change(row);
        self.read_in_offers().into_iter().for_each(Vec::clear);
    }

    pub fn clear(&mut self, row: SlotId) {
        let (home, field) = self.rows.home(row);
        self.zero(home, field.offset..field.end());
        self.recall.forget_row(row);
        self.note_change(row);
        self.read_in_offers().into_iter().for_each(Vec::clear);
    }

    /// Its first cell, and how many it has.
    pub fn whole_row(&self, row: SlotId) -> (Cell, usize) {
        let (home, field) = self.rows.home(row);
        (Cell { home, index: None, distance: field.offset as i64, bytes: field.bytes }, field.cells)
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
        // A position's bytes are soon read again by words, which is quickest if they were written so.
        if self.playing.is_some() && bytes.len() >= 16 {
            let zero = self.zero_vector();
            for start in bytes.clone().step_by(16) {
                self.builder.ins().store(flags(), zero, base, start.min(bytes.end - 16) as i32);
            }
            return;
        }
        while let Some(width) = [8, 4, 2, 1].into_iter().find(|&width| width <= bytes.len()) {
            let zero = self.builder.ins().iconst(whole_of(width), 0);
            self.builder.ins().store(flags(), zero, base, bytes.start as i32);
            bytes.start += width;
        }
    }

    pub fn zero_vector(&mut self) -> Value {
        let zero = self.builder.func.dfg.constants.insert([0; 16][..].into());
        self.builder.ins().vconst(types::I8X16, zero)
    }

    /// The address of a cell.
    pub fn place_in(&mut self, row: SlotId, index: Operand) -> Value {
        let (home, field) = self.rows.home(row);
        self.cell_address(home, &field, index)
    }

    /// For a playout.
    pub fn word_in_room(&mut self, offset: usize) -> Value {
        self.builder.ins().load(types::I64, flags(), self.parameters[0], offset as i32)
    }

    pub fn put_in_room(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(flags(), value, self.parameters[0], offset as i32);
    }

    fn base(&mut self, home: Home) -> Value {
        match home {
            Home::Position => self.parameters[0],
            Home::Scratch => self.scratch,
            Home::Constant(address) => self.whole(address as i64),
        }
    }

    fn cell_address(&mut self, home: Home, field: &Field, index: Operand) -> Value {
        let cell = self.cell(home, field, index);
        self.address(cell)
    }

    pub fn address(&mut self, Cell { home, index, distance, bytes }: Cell) -> Value {
        let mut address = self.base(home);
        if let Some(index) = index {
            let offset = self.times(index, bytes as i64);
            address = self.builder.ins().iadd(address, offset);
        }
        self.plus(address, distance)
    }

    /// The rules have checked their indexes already. This check is what makes the code safe on any bytes.
    fn cell(&mut self, home: Home, field: &Field, index: Operand) -> Cell {
        let mut offset = self.get(index);
        let trusts_ranges =
            index.bits().is_some() || self.playing.as_ref().is_some_and(|playing| playing.trusts_ranges);
        if !(trusts_ranges && Range(0, field.cells as i64 - 1).covers(self.range(index))) {
            let inside = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, offset, field.cells as i64);
            self.fault_unless(inside, abi::FOREIGN);
        }
        let mut cell = Cell { home, index: None, distance: field.offset as i64, bytes: field.bytes };
        if let Some(constant) = index.bits().filter(|constant| (0..field.cells as i64).contains(constant)) {
            return cell.further(constant);
        }
        // Cells at fixed distances from one index then share all but the last step to their addresses.
        while let Some((rest, more)) = self.less_constant(offset) {
            (offset, cell) = (rest, cell.further(more));
        }
        Cell { index: Some(offset), ..cell }
    }

    fn read_cell(&mut self, field: &Field, address: Value) -> Value {
        if field.bytes == 8 {
            let ty = machine_type(self.kind(field.slot));
            return self.builder.ins().load(ty, flags(), address, 0);
        }
        match field.bytes {
            1 => self.builder.ins().sload8(types::I64, flags(), address, 0),
            2 => self.builder.ins().sload16(types::I64, flags(), address, 0),
            _ => self.builder.ins().sload32(flags(), address, 0),
        }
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
