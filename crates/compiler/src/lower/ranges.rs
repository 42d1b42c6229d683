//! Ranges, and the keys that a constant range or a type gives to an array or a bag.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, Kind, Op, Operand, Type};
use minmaxer_syntax::tree::{Binary, Expr, ExprKind, Step};

use super::value::{Place, Series, Value};
use super::{Lower, Lowered, MOST_CELLS};

/// The power of ten that makes both reals whole, if a small one does. Counting in such units, `0..1 step 0.1` gives
/// the very reals that `0.3` and its kin stand for.
fn decimal_unit(first: f64, step: f64) -> Option<f64> {
    let is_whole_in = |unit: f64, real: f64| (real * unit).round() / unit == real && (real * unit).abs() < 1e12;
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter().find(|&unit| is_whole_in(unit, first) && is_whole_in(unit, step))
}

impl<'a> Lower<'a> {
    pub(super) fn range(&mut self, first: &'a Expr, last: &'a Expr, step: &'a Step, span: Span) -> Lowered<Value<'a>> {
        self.range_with([first, last], [None; 2], step, span)
    }

    /// An end that is `given` is not worked out.
    pub(super) fn range_with(
        &mut self,
        [first, last]: [&'a Expr; 2],
        given: [Option<i64>; 2],
        step: &'a Step,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let mut end = |expr, given: Option<i64>| {
            let value = given.map_or_else(|| self.expr(expr, &Type::Unknown), Value::whole);
            self.snapshot(value, span).unwrap_or(Value::Unknown)
        };
        let (from, to) = (end(first, given[0]), end(last, given[1]));
        let by = if let Step::By(by) = step { end(by, None) } else { Value::whole(1) };
        let is_real = [&from, &to, &by].iter().any(|value| value.ty() == Type::Real);
        Ok(Value::Series(match step {
            Step::Any => {
                Series::Interval { low: self.as_real(&from, first.span)?, high: self.as_real(&to, last.span)? }
            }
            Step::One if is_real => {
                let hint = "round the ends with `floor(x)`, or give a step, as in `0..1 step 0.1`";
                return Err(self.mistake(span, "a range with no step needs whole numbers at its ends", hint));
            }
            Step::One => {
                Series::Wholes { first: self.as_whole(&from, first.span)?, last: self.as_whole(&to, last.span)? }
            }
            Step::By(written) => {
                let stands_still = self.equal((&by, written.span), (&Value::whole(0), written.span))?;
                let moves = self.not(stands_still);
                self.insist(moves, |lower| {
                    lower.complaint(
                        written.span,
                        "the step of this range is 0".into(),
                        &[],
                        "to count down, give a step below 0",
                    )
                });
                let length = self.arithmetic(Binary::Subtract, (&to, last.span), (&from, first.span), span)?;
                let steps = self.arithmetic(Binary::FloorDivide, (&length, span), (&by, written.span), span)?;
                let count = self.arithmetic(Binary::Add, (&steps, span), (&Value::whole(1), span), span)?;
                let count = self.as_whole(&count, span)?;
                let count = self.op(Op::Max, count, 0);
                if !is_real {
                    let (first, step) = (self.as_whole(&from, span)?, self.as_whole(&by, span)?);
                    return Ok(Value::Series(Series::Stepped { first, step, count, divisor: None }));
                }
                let (mut first, mut step, mut divisor) = (self.as_real(&from, span)?, self.as_real(&by, span)?, 1.0);
                if let (Operand::Real(start), Operand::Real(stride)) = (first, step)
                    && let Some(unit) = decimal_unit(start, stride)
                {
                    (first, step, divisor) = ((start * unit).round().into(), (stride * unit).round().into(), unit);
                }
                Series::Stepped { first, step, count, divisor: Some(divisor) }
            }
        }))
    }

    /// A range to test against, whose ends need not be whole.
    pub(super) fn interval(&mut self, first: &'a Expr, last: &'a Expr) -> Lowered<Value<'a>> {
        let (low, high) = (self.expr(first, &Type::Unknown), self.expr(last, &Type::Unknown));
        let (low, high) = (self.as_number(&low, first.span), self.as_number(&high, last.span));
        Ok(Value::Series(Series::Interval { low: low?.0, high: high?.0 }))
    }

    pub(super) fn stepped_value(
        &mut self,
        first: Operand,
        step: Operand,
        divisor: Option<f64>,
        offset: Operand,
    ) -> Value<'a> {
        if self.kind(first) == Kind::Whole {
            let along = self.op(Op::Multiply, offset, step);
            return Value::whole(self.op(Op::Add, along, first));
        }
        let offset = self.unary(Op::ToReal, offset);
        let along = self.op(Op::RealMultiply, offset, step);
        let units = self.op(Op::RealAdd, along, first);
        Value::real(
            divisor.filter(|&divisor| divisor != 1.0).map_or(units, |divisor| self.op(Op::RealDivide, units, divisor)),
        )
    }

    pub(super) fn count_between(&mut self, first: Operand, last: Operand, span: Span) -> Operand {
        let complaint = |lower: &mut Self| {
            let message = format!("there are too many numbers from {GAP} to {GAP} to count");
            lower.complaint(span, message, &[&Value::whole(first), &Value::whole(last)], "")
        };
        let steps = self.checked(Op::Subtract, last, first, complaint);
        let count = self.checked(Op::Add, steps, 1, complaint);
        self.op(Op::Max, count, 0)
    }

    /// Lowers what a collection will be keyed by, working out the ends of a range before play if that can be done.
    pub(super) fn keying(&mut self, source: &'a Expr) -> Value<'a> {
        if let ExprKind::Range { first, last, step: Step::One } = &source.kind
            && let (Some(Value::Scalar(first, Type::Whole)), Some(Value::Scalar(last, Type::Whole))) =
                (self.try_constant(first), self.try_constant(last))
        {
            return Value::Series(Series::Wholes { first, last });
        }
        self.expr(source, &Type::Unknown)
    }

    /// The keys that a type, a constant range or an array stands for.
    pub(super) fn keys_of(&mut self, source: &Value<'a>, span: Span) -> Lowered<Option<Keys>> {
        let (first, step, count) = match source {
            Value::Series(Series::Members(family)) => return Ok(Some(Keys::Members(*family))),
            Value::Place(Place { ty: Type::Array(keys, _), .. }) => return Ok(Some(*keys)),
            Value::Series(Series::Wholes { first: Operand::Whole(first), last: Operand::Whole(last) }) => {
                (*first, 1, last.saturating_sub(*first).saturating_add(1).max(0))
            }
            Value::Series(Series::Stepped {
                first: Operand::Whole(first),
                step: Operand::Whole(step),
                count: Operand::Whole(count),
                ..
            }) => (*first, *step, *count),
            _ => return Ok(None),
        };
        if count as u64 > MOST_CELLS {
            return Err(self.exhaust(
                span,
                format!("this would hold more than {MOST_CELLS} numbers"),
                "make the range smaller",
            ));
        }
        Ok(Some(Keys::Numbers { first, step, count: count as u32 }))
    }

    pub(super) fn constant_keys(&mut self, source: &Value<'a>, span: Span) -> Lowered<Keys> {
        let hint = "its size must be known before play: use numbers and parameters for the ends, or keep a `list`";
        self.keys_of(source, span)?
            .ok_or_else(|| self.unwanted(source, span, "a type, or a constant range of whole numbers,", hint))
    }
}
