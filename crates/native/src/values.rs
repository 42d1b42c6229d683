//! Looks at how values were made, to use fewer instructions. Playouts are compiled without Cranelift's optimizer.

use cranelift_codegen::ir::condcodes::CondCode;
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Value};
use minmaxer_ir::Operand;

use crate::function::Function;

impl Function<'_> {
    pub fn making(&self, value: Value) -> Option<InstructionData> {
        let graph = &self.builder.func.dfg;
        graph.value_def(value).inst().map(|inst| graph.insts[inst])
    }

    pub fn constant(&self, value: Value) -> Option<i64> {
        let InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } = self.making(value)? else { return None };
        Some(imm.bits())
    }

    /// The byte that a comparison gave, before it was widened.
    pub fn narrow_truth(&self, truth: Value) -> Option<Value> {
        let InstructionData::Unary { opcode: Opcode::Uextend, arg } = self.making(truth)? else { return None };
        Some(arg)
    }

    /// A value, of any width, that is 0 exactly where the operand is.
    pub fn test(&mut self, operand: Operand) -> Value {
        let value = self.get(operand);
        self.narrow_truth(value).unwrap_or(value)
    }

    /// A value as another one plus a constant, if that is how it was made.
    pub fn less_constant(&self, value: Value) -> Option<(Value, i64)> {
        let InstructionData::Binary { opcode, args: [rest, more] } = self.making(value)? else { return None };
        match opcode {
            Opcode::Iadd => Some((rest, self.constant(more)?)),
            Opcode::Isub => Some((rest, self.constant(more)?.wrapping_neg())),
            _ => None,
        }
    }

    /// Whether a value is a truth and 1 more, or the count of bits in a word that always has one.
    pub fn is_never_nothing(&self, count: Value) -> bool {
        if let Some((truth, 1)) = self.less_constant(count) {
            return self.narrow_truth(truth).is_some();
        }
        let Some(InstructionData::Unary { opcode: Opcode::Popcnt, arg }) = self.making(count) else { return false };
        matches!(self.making(arg), Some(InstructionData::Binary { opcode: Opcode::Bor, args: [_, sure] })
            if self.constant(sure).is_some_and(|bits| bits != 0))
    }

    /// The comparison that says the opposite of the one that made a truth.
    pub fn opposite(&mut self, truth: Value) -> Option<Value> {
        let InstructionData::IntCompare { cond, args: [x, y], .. } = self.making(self.narrow_truth(truth)?)? else {
            return None;
        };
        Some(self.builder.ins().icmp(cond.complement(), x, y))
    }

    pub fn plus(&mut self, value: Value, more: i64) -> Value {
        if more == 0 { value } else { self.builder.ins().iadd_imm_s(value, more) }
    }

    pub fn times(&mut self, value: Value, factor: i64) -> Value {
        match factor {
            1 => value,
            2.. if factor.count_ones() == 1 => self.builder.ins().ishl_imm_u(value, i64::from(factor.ilog2())),
            _ => self.builder.ins().imul_imm_s(value, factor),
        }
    }
}
