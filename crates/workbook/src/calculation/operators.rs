//! Arithmetic, comparison and `&` on single values.

use formualizer_parse::BinaryOperator;

use super::{Calculation, Cause, Flow, Got, steps};
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::value::{Error, Plain, Value};

/// As in Excel.
const LONGEST_TEXT: usize = 32_767;

impl Calculation<'_> {
    pub(super) fn operate(&mut self, operator: BinaryOperator, a: &Value, b: &Value) -> Flow<Got> {
        if let Some(comparison) = Comparison::of(operator) {
            self.pass_errors(a, ONE);
            self.pass_errors(b, ONE);
            let is_sound = |plain: &Plain| !matches!(plain, Plain::Error(_));
            let mut holds = ZERO;
            for (if_a, own) in a.cases().filter(|(_, plain)| is_sound(plain)) {
                for (if_b, other) in b.cases().filter(|(_, plain)| is_sound(plain)) {
                    self.spend(1)?;
                    let (applies, result) = (self.graph.both(if_a, if_b), self.compare(comparison, own, other));
                    let result = self.graph.both(applies, result);
                    holds = self.graph.either(holds, result);
                }
            }
            return Ok(Value::truth(holds).into());
        } else if operator == BinaryOperator::Concat {
            return self.concatenated(a, b);
        }
        let (a, b) = (self.number(a), self.number(b));
        Ok(Got::from(match operator {
            BinaryOperator::Add => self.graph.add(a, b),
            BinaryOperator::Subtract => self.graph.subtract(a, b),
            BinaryOperator::Multiply => self.graph.multiply(a, b),
            BinaryOperator::Divide => self.quotient(a, b),
            BinaryOperator::Power => self.power(a, b),
            _ => return Err(Cause::Unsupported("an operator that Minmaxer does not have".into()).into()),
        }))
    }

    pub fn concatenated(&mut self, a: &Value, b: &Value) -> Flow<Got> {
        let mut operands = [Got::Either(self.possibilities(a)?), Got::Either(self.possibilities(b)?)];
        self.distributed(&mut operands, &mut |calculation, operands| {
            let text = [calculation.text(&operands[0]), calculation.text(&operands[1])].concat();
            Ok(if text.len() > LONGEST_TEXT { Error::Value.into() } else { Value::text(text).into() })
        })
    }

    /// Of an operand that is known.
    pub fn text(&mut self, operand: &Got) -> std::sync::Arc<str> {
        self.pass_errors(operand.value(), ONE);
        let plain = operand.value().plain();
        let text = plain.and_then(Plain::known_text).unwrap_or_default();
        self.owe(if let Some(Plain::Number(_)) = plain { steps::WRITTEN } else { 2 + text.len() as u64 / 8 });
        text
    }

    /// Numbers come before texts, and those before truths. An empty cell is the zero of the other's type.
    pub fn compare(&mut self, comparison: Comparison, a: &Plain, b: &Plain) -> Number {
        let zero = |like: &Plain| match like {
            Plain::Text(_) => Plain::Text("".into()),
            Plain::Truth(_) => Plain::Truth(ZERO),
            _ => Plain::Number(ZERO),
        };
        let rank = |plain: &Plain| matches!(plain, Plain::Text(_)) as u8 + 2 * matches!(plain, Plain::Truth(_)) as u8;
        let order = match (a, b) {
            (Plain::Blank, _) => return self.compare(comparison, &zero(b), b),
            (_, Plain::Blank) => return self.compare(comparison, a, &zero(a)),
            (Plain::Number(a), Plain::Number(b)) | (Plain::Truth(a), Plain::Truth(b)) => {
                return self.graph.compare(comparison, *a, *b);
            }
            (Plain::Text(a), Plain::Text(b)) => {
                let same =
                    a.bytes().zip(b.bytes()).take_while(|(a, b)| a.is_ascii() && a.eq_ignore_ascii_case(b)).count();
                let (a, b) = (&a[same..], &b[same..]);
                self.owe(steps::ELEMENT + same as u64 / 8);
                match [a, b].map(|rest| rest.bytes().next().as_ref().map(u8::to_ascii_lowercase)) {
                    [a @ (None | Some(..128)), b @ (None | Some(..128))] => a.cmp(&b),
                    _ => {
                        self.owe(a.len().min(b.len()) as u64);
                        a.chars().flat_map(char::to_lowercase).cmp(b.chars().flat_map(char::to_lowercase))
                    }
                }
            }
            _ => rank(a).cmp(&rank(b)),
        };
        comparison.holds(order).into()
    }

    pub fn power(&mut self, base: Number, exponent: Number) -> Number {
        match exponent {
            ONE => return base,
            Number::Known(2.0) => return self.graph.multiply(base, base),
            Number::Known(0.5) => return self.root(base),
            // These cannot go wrong at any size that a model deals in.
            Number::Known(small) if small.fract() == 0.0 && (3.0..=12.0).contains(&small) => {
                return self.graph.binary(Operation::Power, base, exponent);
            }
            _ => {}
        }
        let graph = &mut self.graph;
        let (is_zero, is_negative) = (graph.is_zero(base), graph.is_below(base, 0.0));
        let (divides, is_none) = (graph.is_below(exponent, 0.0), graph.is_zero(exponent));
        let floor = graph.unary(Operation::Floor, exponent);
        let has_fraction = graph.is_below(floor, exponent);
        let (divides, has_no_root) = (graph.both(is_zero, divides), graph.both(is_negative, has_fraction));
        let is_undefined = graph.both(is_zero, is_none);
        let is_undefined = graph.either(is_undefined, has_no_root);
        let fails = graph.either(divides, is_undefined);
        let base = if has_fraction == ONE { graph.binary(Operation::Max, base, 0.0) } else { base };
        let base = if has_fraction == ONE && divides == ZERO { base } else { graph.select(fails, ONE, base) };
        let power = graph.binary(Operation::Power, base, exponent);
        self.fail_if(divides, Error::Divide);
        self.fail_if(is_undefined, Error::Number);
        if exponent.known().is_some_and(|known| known.abs() <= 12.0) { power } else { self.finite(power) }
    }

    pub fn root(&mut self, number: Number) -> Number {
        let is_negative = self.graph.is_below(number, 0.0);
        self.fail_if(is_negative, Error::Number);
        let number = self.graph.binary(Operation::Max, number, 0.0);
        self.graph.unary(Operation::Sqrt, number)
    }

    /// A result that may be too large for a cell.
    pub fn finite(&mut self, number: Number) -> Number {
        let size = self.graph.unary(Operation::Abs, number);
        let fits = self.graph.binary(Operation::AtMost, size, f64::MAX);
        self.fail_unless(fits, Error::Number);
        self.graph.select(fits, number, ZERO)
    }
}

impl Comparison {
    pub fn of(operator: BinaryOperator) -> Option<Comparison> {
        Some(match operator {
            BinaryOperator::Equal => Comparison::Equal,
            BinaryOperator::NotEqual => Comparison::Differs,
            BinaryOperator::Less => Comparison::Less,
            BinaryOperator::LessEqual => Comparison::AtMost,
            BinaryOperator::Greater => Comparison::More,
            BinaryOperator::GreaterEqual => Comparison::AtLeast,
            _ => return None,
        })
    }
}
