//! Code for each operation. `Op::apply` is the meaning.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{AbiParam, InstBuilder, InstructionData, Signature, Type, Value, types};
use minmaxer_ir::{Kind, Op, Operand, Range};

use crate::function::Function;

impl Function<'_> {
    /// `fault` is the word to return if the result is not sound.
    pub fn apply(&mut self, op: Op, a: Operand, b: Operand, fault: Option<u64>) -> Value {
        let (x, y) = (self.get(a), self.get(b));
        let are_truths = Range::TRUTH.covers(self.range(a).hull(self.range(b)));
        let result = match op {
            Op::Copy => return x,
            Op::Ensure => {
                let test = self.narrow_truth(y).unwrap_or(y);
                fault.inspect(|&fault| self.fault_unless(test, fault));
                return x;
            }
            Op::Add | Op::Subtract | Op::Multiply => return self.overflowing(op, x, y, fault),
            Op::FloorDivide | Op::Modulo => return self.divide(op, (x, self.range(a)), b, fault),
            Op::Min | Op::Max if are_truths => return self.join(op == Op::Min, [x, y]),
            Op::Min => self.builder.ins().smin(x, y),
            Op::Max => self.builder.ins().smax(x, y),
            Op::Equal
                if b == Operand::ZERO
                    && let Some(opposite) = self.opposite(x) =>
            {
                opposite
            }
            Op::Equal => self.builder.ins().icmp(IntCC::Equal, x, y),
            Op::NotEqual => self.builder.ins().icmp(IntCC::NotEqual, x, y),
            Op::Less => self.builder.ins().icmp(IntCC::SignedLessThan, x, y),
            Op::AtMost => self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, x, y),
            Op::And => self.builder.ins().band(x, y),
            Op::Or => self.builder.ins().bor(x, y),
            Op::Without => {
                let others = self.builder.ins().bnot(y);
                self.builder.ins().band(x, others)
            }
            Op::ShiftLeft => self.builder.ins().ishl(x, y),
            Op::ShiftRight => self.builder.ins().sshr(x, y),
            Op::CountOnes => self.builder.ins().popcnt(x),
            Op::RealAdd => self.builder.ins().fadd(x, y),
            Op::RealSubtract => self.builder.ins().fsub(x, y),
            Op::RealMultiply => self.builder.ins().fmul(x, y),
            Op::RealDivide => self.builder.ins().fdiv(x, y),
            Op::RealMin | Op::RealMax => {
                let (low, high) = if op == Op::RealMin { (x, y) } else { (y, x) };
                let first = self.builder.ins().fcmp(FloatCC::LessThan, low, high);
                self.builder.ins().select(first, x, y)
            }
            Op::RealLess => self.builder.ins().fcmp(FloatCC::LessThan, x, y),
            Op::RealAtMost => self.builder.ins().fcmp(FloatCC::LessThanOrEqual, x, y),
            Op::RealAbs => self.builder.ins().fabs(x),
            Op::RealFloor => self.builder.ins().floor(x),
            Op::RealCeil => self.builder.ins().ceil(x),
            Op::Sqrt => self.builder.ins().sqrt(x),
            Op::Exp => self.call(exp as *const u8, &[x], types::F64),
            Op::Ln => self.call(ln as *const u8, &[x], types::F64),
            Op::Log10 => self.call(log10 as *const u8, &[x], types::F64),
            Op::Sin => self.call(sin as *const u8, &[x], types::F64),
            Op::Cos => self.call(cos as *const u8, &[x], types::F64),
            Op::Power => self.call(power as *const u8, &[x, y], types::F64),
            Op::RealRemainder => self.call(remainder as *const u8, &[x, y], types::F64),
            Op::ToReal => self.builder.ins().fcvt_from_sint(types::F64, x),
            Op::ToWhole => {
                fault.inspect(|&fault| self.fault_unless_below(x, Op::TOO_LARGE_FOR_WHOLE, fault));
                self.builder.ins().fcvt_to_sint_sat(types::I64, x)
            }
        };
        if op.compares() {
            return self.builder.ins().uextend(types::I64, result);
        }
        if let (Some(fault), Some((_, Kind::Real))) = (fault, op.kinds()) {
            self.fault_unless_below(result, f64::INFINITY, fault);
        }
        result
    }

    /// Whether both truths hold, or either.
    fn join(&mut self, needs_both: bool, truths: [Value; 2]) -> Value {
        let test = if needs_both { IntCC::Equal } else { IntCC::NotEqual };
        let joined = match truths.map(|truth| self.compared_with_zero(truth, test)) {
            [Some(x), Some(y)] => {
                let bits = self.builder.ins().bor(x, y);
                self.builder.ins().icmp_imm_s(test, bits, 0)
            }
            _ if truths.iter().any(|&truth| self.narrow_truth(truth).is_some()) => {
                // A comparison gives a byte, and to widen each would take an instruction.
                let [x, y] = truths.map(|truth| {
                    self.narrow_truth(truth).unwrap_or_else(|| self.builder.ins().ireduce(types::I8, truth))
                });
                if needs_both { self.builder.ins().band(x, y) } else { self.builder.ins().bor(x, y) }
            }
            _ if needs_both => return self.builder.ins().band(truths[0], truths[1]),
            _ => return self.builder.ins().bor(truths[0], truths[1]),
        };
        self.builder.ins().uextend(types::I64, joined)
    }

    fn compared_with_zero(&self, truth: Value, test: IntCC) -> Option<Value> {
        let InstructionData::IntCompare { cond, args: [value, other], .. } = self.making(self.narrow_truth(truth)?)?
        else {
            return None;
        };
        (cond == test && self.constant(other) == Some(0)).then_some(value)
    }

    /// The limit is infinite or a power of two, so that squaring cannot round a size up to it. Both tests take fewer
    /// instructions than `fabs` does.
    pub fn fault_unless_below(&mut self, real: Value, limit: f64, fault: u64) {
        let below = if limit.is_infinite() {
            let zero_if_finite = self.builder.ins().fsub(real, real);
            self.builder.ins().fcmp(FloatCC::Ordered, zero_if_finite, zero_if_finite)
        } else {
            let (square, limit) = (self.builder.ins().fmul(real, real), self.get(limit * limit));
            self.builder.ins().fcmp(FloatCC::LessThan, square, limit)
        };
        self.fault_unless(below, fault);
    }

    pub fn overflowing(&mut self, op: Op, x: Value, y: Value, fault: Option<u64>) -> Value {
        let Some(fault) = fault else {
            return match (op, self.constant(y)) {
                (Op::Add, _) => self.builder.ins().iadd(x, y),
                (Op::Subtract, _) => self.builder.ins().isub(x, y),
                (_, Some(factor)) => self.times(x, factor),
                _ => self.builder.ins().imul(x, y),
            };
        };
        let ins = self.builder.ins();
        let (result, overflowed) = match op {
            Op::Add => ins.sadd_overflow(x, y),
            Op::Subtract => ins.ssub_overflow(x, y),
            _ => ins.smul_overflow(x, y),
        };
        self.fault_if(overflowed, fault);
        result
    }

    pub fn call(&mut self, function: *const u8, arguments: &[Value], result: Type) -> Value {
        let mut signature = Signature::new(self.config.default_call_conv);
        signature.params = arguments.iter().map(|&own| AbiParam::new(self.builder.func.dfg.value_type(own))).collect();
        signature.returns = vec![AbiParam::new(result)];
        let (signature, address) = (self.builder.import_signature(signature), self.whole(function as i64));
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }
}

// The platform's own functions differ in their last bits from one machine to the next.
extern "C" fn exp(x: f64) -> f64 {
    libm::exp(x)
}
extern "C" fn ln(x: f64) -> f64 {
    libm::log(x)
}
extern "C" fn log10(x: f64) -> f64 {
    libm::log10(x)
}
extern "C" fn sin(x: f64) -> f64 {
    libm::sin(x)
}
extern "C" fn cos(x: f64) -> f64 {
    libm::cos(x)
}
extern "C" fn power(x: f64, y: f64) -> f64 {
    libm::pow(x, y)
}
extern "C" fn remainder(x: f64, y: f64) -> f64 {
    libm::fmod(x, y)
}
