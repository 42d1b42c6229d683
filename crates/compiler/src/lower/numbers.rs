//! Functions of numbers.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Kind, Op, Operand, Range, Type};
use minmaxer_syntax::tree::{Binary, Expr, ExprKind};

use super::tolerance::threshold;
use super::value::Value;
use super::{Lower, Lowered};

/// A whole number over one below this is never within the allowance of a whole number, unless it is one.
const LARGEST_EXACT_DIVISOR: i64 = 999_999;

impl<'a> Lower<'a> {
    pub(super) fn abs(&mut self, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let value = self.expr(written, &Type::Unknown);
        let (x, ty) = self.as_number(&value, written.span)?;
        if ty == Type::Real {
            return Ok(Value::real(self.unary(Op::RealAbs, x)));
        }
        let negated = self.negate(&value, span)?;
        let negated = self.as_whole(&negated, span)?;
        Ok(Value::whole(self.op(Op::Max, x, negated)))
    }

    /// `floor`, `ceil` or `round`.
    pub(super) fn rounded(&mut self, name: &str, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let value = match &written.kind {
            ExprKind::Binary(Binary::Divide, left, right) if name != "round" => {
                let (a, b) = (self.expr(left, &Type::Unknown), self.expr(right, &Type::Unknown));
                if let (
                    Value::Scalar(dividend, Type::Whole),
                    Value::Scalar(Operand::Whole(divisor @ 2..=LARGEST_EXACT_DIVISOR), Type::Whole),
                ) = (&a, &b)
                {
                    return Ok(Value::whole(self.whole_quotient(name == "ceil", *dividend, *divisor)));
                }
                self.arithmetic(Binary::Divide, (&a, left.span), (&b, right.span), written.span)?
            }
            _ => self.expr(written, &Type::Unknown),
        };
        let real = match self.as_number(&value, written.span)? {
            (x, Type::Real) if name == "floor" => self.real_floor(x),
            (x, Type::Real) if name == "ceil" => self.real_ceil(x),
            (x, Type::Real) => self.real_round(x),
            (whole, _) => return Ok(Value::whole(whole)),
        };
        Ok(Value::whole(self.real_as_whole(real, span)))
    }

    fn whole_quotient(&mut self, up: bool, dividend: Operand, divisor: i64) -> Operand {
        let quotient = self.op(Op::FloorDivide, dividend, divisor);
        if !up {
            return quotient;
        }
        let taken = self.op(Op::Multiply, quotient, divisor);
        let has_rest = self.op(Op::NotEqual, taken, dividend);
        self.op(Op::Add, quotient, has_rest)
    }

    /// `round(x, 2)`. A power of ten is exact only if it is not below 1, so one of the two scales is 1.
    pub(super) fn rounded_to(&mut self, written: &'a Expr, decimals: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let (x, places) = (self.real(written)?, self.whole(decimals)?);
        let places = self.within(places, Range(-18, 18), |lower| {
            lower.complaint(
                decimals.span,
                format!("`round` keeps -18 to 18 decimals, not {GAP}"),
                &[&Value::whole(places)],
                "",
            )
        });
        let negated = self.op(Op::Subtract, 0, places);
        let [up, down] = [places, negated].map(|exponent| {
            let exponent = self.op(Op::Max, exponent, 0);
            let exponent = self.unary(Op::ToReal, exponent);
            self.op(Op::Power, 10.0, exponent)
        });
        let scaled = self.checked(Op::RealMultiply, x, up, |lower| {
            lower.complaint(span, format!("{GAP} is too large to round"), &[&Value::real(x)], "")
        });
        let scaled = self.op(Op::RealDivide, scaled, down);
        let rounded = self.real_round(scaled);
        let back = self.op(Op::RealDivide, rounded, up);
        Ok(Value::real(self.op(Op::RealMultiply, back, down)))
    }

    pub(super) fn real_function(&mut self, name: &str, op: Op, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let x = self.real(written)?;
        let complaint = |lower: &mut Self| {
            let (what, hint) = match op {
                Op::Exp => ("is too large for a real number", ""),
                Op::Sqrt => ("has no value", "`sqrt` needs a number that is not below 0"),
                _ => ("has no value", "a logarithm needs a number above 0"),
            };
            lower.complaint(span, format!("{name}({GAP}) {what}"), &[&Value::real(x)], hint)
        };
        let operand = if op == Op::Sqrt { self.lifted_to_zero(x) } else { x };
        Ok(Value::real(self.checked(op, operand, 0, complaint)))
    }

    /// Numbers or members as one type, which they can be ordered by.
    fn alike(&mut self, written: &[&'a Expr]) -> Lowered<(Vec<Operand>, Type)> {
        let values: Vec<Value<'a>> = written.iter().map(|expr| self.expr(expr, &Type::Unknown)).collect();
        let mut ty = Type::Unknown;
        for (value, expr) in values.iter().zip(written) {
            if !matches!(value, Value::Scalar(..)) {
                self.as_number(value, expr.span)?;
            }
            ty = self.join_into(&ty, &value.ty(), expr.span, "these values")?;
        }
        let operands = values.iter().zip(written).map(|(value, expr)| {
            let value = self.convert(value, &ty, expr.span)?;
            self.ordered((&value, expr.span), &ty)
        });
        Ok((operands.collect::<Lowered<_>>()?, ty))
    }

    pub(super) fn more_extreme(&mut self, greatest: bool, a: Operand, b: Operand) -> Operand {
        let op = match (self.kind(a), greatest) {
            (Kind::Whole, true) => Op::Max,
            (Kind::Whole, false) => Op::Min,
            (Kind::Real, true) => Op::RealMax,
            (Kind::Real, false) => Op::RealMin,
        };
        self.op(op, a, b)
    }

    /// `min(a, b, c)`.
    pub(super) fn extreme_of(&mut self, greatest: bool, written: &[&'a Expr]) -> Lowered<Value<'a>> {
        let (operands, ty) = self.alike(written)?;
        Ok(Value::Scalar(
            operands[1..].iter().fold(operands[0], |so_far, &next| self.more_extreme(greatest, so_far, next)),
            ty,
        ))
    }

    pub(super) fn clamp(&mut self, written: [&'a Expr; 3], span: Span) -> Lowered<Value<'a>> {
        let (operands, ty) = self.alike(&written)?;
        let [x, least, most] = [0, 1, 2].map(|at| operands[at]);
        let ends = [least, most].map(|end| Value::Scalar(end, ty.clone()));
        let crossed = self.less((&ends[1], span), (&ends[0], span))?;
        let (in_order, raised) = (self.not(crossed), self.more_extreme(true, x, least));
        let clamped = self.more_extreme(false, raised, most);
        let checked = self.ensure(clamped, in_order, |lower| {
            lower.complaint(
                span,
                format!("nothing lies from {GAP} up to {GAP}"),
                &[&ends[0], &ends[1]],
                "the order is `clamp(x, least, most)`",
            )
        });
        Ok(Value::Scalar(checked, ty))
    }

    pub(super) fn lookup(&mut self, sought: &'a Expr, written: &'a Expr, beside: &'a Expr) -> Lowered<Value<'a>> {
        let [x, keys, values] = [sought, written, beside].map(|expr| self.expr(expr, &Type::Unknown));
        let count = self.same_length((&keys, written.span), (&values, beside.span))?;
        let last = self.variable(&Type::Whole, -1);
        match self.constant_items(&keys).filter(|_| x.ty() == Type::Real && keys.item_type().is_number()) {
            // With the allowance worked into constant keys, each takes one instruction.
            Some(bits) => {
                let real = |&bits: &i64| {
                    if keys.item_type() == Type::Real { f64::from_bits(bits as u64) } else { bits as f64 }
                };
                let edges: Vec<f64> = bits.iter().map(real).map(threshold).collect();
                let row = self.constant_row(Kind::Real, edges.iter().map(|edge| edge.to_bits() as i64).collect());
                let x = self.as_real(&x, sought.span)?;
                self.repeat(count, |lower, offset| {
                    let edge = lower.get(row, offset);
                    let reached = lower.op(Op::RealAtMost, edge, x);
                    let latest = if edges.is_sorted() {
                        lower.op(Op::Add, last, reached)
                    } else {
                        lower.select(reached, offset, last)
                    };
                    lower.assign(last, latest);
                });
            }
            None => self.repeat(count, |lower, offset| {
                let key = lower.nth(&keys, offset, written.span)?;
                let short = lower.less((&x, sought.span), (&key, written.span))?;
                let latest = lower.select(short, last, offset);
                lower.assign(last, latest);
                Ok(())
            })?,
        }
        let most = self.most_items(&values).map_or(i64::MAX, |most| most as i64 - 1);
        let offset = self.within(last.into(), Range(0, most), |lower| {
            let message = format!("every key in `{}` is above {GAP}", lower.quote(written.span));
            lower.complaint(
                sought.span,
                message,
                &[&x],
                "`lookup` takes the last key that is at most the value; start the keys lower",
            )
        });
        self.nth(&values, offset, beside.span)
    }
}
