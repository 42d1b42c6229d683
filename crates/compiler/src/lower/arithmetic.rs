//! The arithmetic operators.

use minmaxer_diagnostics::Span;
use minmaxer_game::LEAST_ALLOWANCE;
use minmaxer_ir::{ComplaintId, GAP, Op, Operand, Type};
use minmaxer_syntax::tree::{Binary, Expr, ExprKind};

use super::value::Value;
use super::{Lower, Lowered};

/// A value, and where it is written.
pub(super) type Written<'v, 'a> = (&'v Value<'a>, Span);

fn symbol(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::FloorDivide => "//",
        Binary::Modulo => "mod",
        Binary::Power => "^",
    }
}

impl<'a> Lower<'a> {
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &'a Expr,
        right: &'a Expr,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let a = self.expr(left, &Type::Unknown);
        if let Some(sum) = (operator == Binary::Add).then(|| self.plus_roll((&a, left.span), right)).flatten() {
            return sum;
        }
        let b = self.expr(right, &Type::Unknown);
        match (operator, &right.kind, a.ty()) {
            (Binary::Power, &ExprKind::Whole(exponent), Type::Truth | Type::Whole) => {
                let base = self.as_whole(&a, left.span)?;
                let complaint = self.out_of_range(operator, &a, &b, span);
                Ok(Value::whole(self.raise(Op::Multiply, base, exponent, complaint)))
            }
            _ => self.arithmetic(operator, (&a, left.span), (&b, right.span), span),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Binary,
        a: Written<'_, 'a>,
        b: Written<'_, 'a>,
        span: Span,
    ) -> Lowered<Value<'a>> {
        if matches!((operator, a.0.ty()), (Binary::Add | Binary::Subtract, Type::Bag(_))) {
            return self.combine_bags(operator == Binary::Add, a, b, span);
        }
        let (left, right) = (self.as_number(a.0, a.1), self.as_number(b.0, b.1));
        let ((x, ours), (y, theirs)) = (left?, right?);
        let complaint = |lower: &mut Self| lower.out_of_range(operator, a.0, b.0, span);
        let whole = match operator {
            _ if ours == Type::Real || theirs == Type::Real => None,
            Binary::Add => Some(Op::Add),
            Binary::Subtract => Some(Op::Subtract),
            Binary::Multiply => Some(Op::Multiply),
            Binary::FloorDivide => Some(Op::FloorDivide),
            Binary::Modulo => Some(Op::Modulo),
            Binary::Divide | Binary::Power => None,
        };
        let divides = matches!(operator, Binary::Divide | Binary::FloorDivide | Binary::Modulo);
        let y = if divides { self.divisor(y, &theirs, a.0, b.1, span) } else { y };
        if let Some(op) = whole {
            return Ok(Value::whole(self.checked(op, x, y, complaint)));
        }
        let (x, y) =
            (self.convert_scalar(x, &ours, &Type::Real, span), self.convert_scalar(y, &theirs, &Type::Real, span));
        let op = match operator {
            Binary::Add => Op::RealAdd,
            Binary::Subtract => Op::RealSubtract,
            Binary::Multiply => Op::RealMultiply,
            Binary::Power if y == Operand::Real(2.0) => {
                return Ok(Value::real(self.checked(Op::RealMultiply, x, x, complaint)));
            }
            Binary::Power => {
                let base = self.lifted_to_zero(x);
                return Ok(Value::real(self.checked(Op::Power, base, y, complaint)));
            }
            // One whole number over another is never infinite.
            _ if ours != Type::Real && theirs != Type::Real => return Ok(Value::real(self.op(Op::RealDivide, x, y))),
            _ => Op::RealDivide,
        };
        let result = self.checked(op, x, y, complaint);
        Ok(match operator {
            Binary::FloorDivide => {
                let times = self.real_division(x, y, result).0;
                Value::whole(self.real_as_whole(times, span))
            }
            Binary::Modulo => Value::real(self.real_division(x, y, result).1),
            _ => Value::real(result),
        })
    }

    /// A real that is 0 on paper is most likely what rounding left of a difference. A constant is taken as written.
    fn divisor(&mut self, y: Operand, ty: &Type, dividend: &Value<'a>, written: Span, span: Span) -> Operand {
        let nonzero = if *ty == Type::Real {
            let (size, least) =
                (self.unary(Op::RealAbs, y), if y.bits().is_some() { f64::MIN_POSITIVE } else { LEAST_ALLOWANCE });
            self.op(Op::RealAtMost, least, size)
        } else {
            self.op(Op::NotEqual, y, 0)
        };
        self.ensure(y, nonzero, |lower| {
            let message = format!("this divides {GAP} by `{}`, which is 0 here", lower.quote(written));
            let hint = if *ty == Type::Real {
                "test for 0 first; any real nearer to 0 than 1e-12 counts as 0"
            } else {
                "test for 0 first, or divide by `max(..., 1)`"
            };
            lower.complaint(span, message, &[dividend], hint)
        })
    }

    /// By repeated squaring.
    fn raise(&mut self, multiply: Op, base: Operand, exponent: i64, complaint: ComplaintId) -> Operand {
        match exponent {
            ..=0 => Operand::ONE,
            1 => base,
            _ => {
                let half = self.raise(multiply, base, exponent / 2, complaint);
                let square = self.checked(multiply, half, half, |_| complaint);
                if exponent % 2 == 1 { self.checked(multiply, square, base, |_| complaint) } else { square }
            }
        }
    }

    fn out_of_range(&mut self, operator: Binary, a: &Value<'a>, b: &Value<'a>, span: Span) -> ComplaintId {
        let real = a.ty() == Type::Real || b.ty() == Type::Real;
        let (what, hint) = match operator {
            Binary::Power if real => ("is too large, or has no value", ""),
            Binary::Power => (
                "is too large, or has no value",
                "whole numbers end at about 9.2e18; for more, make the base a real, as in `2.0`",
            ),
            _ if real => ("is too large for a real number", "reals end at about 1.8e308"),
            _ => (
                "is too large for a whole number",
                "whole numbers end at about 9.2e18; for more, start from a real, as in `1.0`",
            ),
        };
        self.complaint(span, format!("{GAP} {} {GAP} {what}", symbol(operator)), &[a, b], hint)
    }

    pub(super) fn negate(&mut self, value: &Value<'a>, span: Span) -> Lowered<Value<'a>> {
        self.arithmetic(Binary::Subtract, (&Value::whole(0), span), (value, span), span)
    }

    /// For a real that has no fraction.
    pub(super) fn real_as_whole(&mut self, real: Operand, span: Span) -> Operand {
        self.checked(Op::ToWhole, real, 0, |lower| {
            let message = format!("{GAP} is too large for a whole number");
            lower.complaint(
                span,
                message,
                &[&Value::real(real)],
                "whole numbers end at about 9.2e18; `round(x, 0)` gives a real",
            )
        })
    }
}
