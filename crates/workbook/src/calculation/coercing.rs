//! From one type to another, and the error values that arise on the way.
//!
//! An operation notes under which truths it goes wrong and carries on with a harmless number, so that no number in the
//! graph is ever undefined. [`Calculation::checked`] then joins the errors to the result.

use super::{Calculation, Cause, Flow, Got};
use crate::graph::{Comparison, Number, ONE, ZERO};
use crate::value::{Error, Plain, Value, number_in};

/// The most values that are listed for a number that has to be known.
const MOST_LISTED: f64 = 10_000.0;

pub(crate) struct Faults {
    /// Only the first error counts, so these exclude each other.
    errors: Vec<(Number, Error)>,
    /// The truth that there is none.
    is_sound: Number,
}

impl Default for Faults {
    fn default() -> Self {
        Faults { errors: Vec::new(), is_sound: ONE }
    }
}

impl Calculation<'_> {
    pub fn checked(&mut self, work: impl FnOnce(&mut Self) -> Flow<Got>) -> Flow<Got> {
        let outer = std::mem::take(&mut self.frame.faults);
        let (overflows, mut result) = (self.graph.overflows, work(self));
        if let Ok(Got::One(Value::Plain(Plain::Number(number)))) = &mut result {
            match *number {
                Number::Known(known) => self.fail_if((!known.is_finite()).into(), Error::Number),
                open if self.graph.overflows > overflows && self.graph.bounds(open).size().is_infinite() => {
                    // With its bounds finite again, the next operation is watched too.
                    let finite = self.finite(open);
                    *number = self.graph.clamp(finite, f64::MIN, f64::MAX);
                }
                Number::Node(_) => {}
            }
        }
        let Faults { errors, is_sound } = std::mem::replace(&mut self.frame.faults, outer);
        if errors.is_empty() {
            return result;
        }
        let errors = errors.into_iter().map(|(holds, error)| (holds, error.into()));
        Ok(self.either([(is_sound, result?)].into_iter().chain(errors).collect()))
    }

    pub fn fail_if(&mut self, fails: Number, error: Error) {
        if fails == ZERO {
            return;
        }
        let (graph, faults) = (&mut self.graph, &mut self.frame.faults);
        let (is_first, holds) = (graph.both(faults.is_sound, fails), graph.not(fails));
        faults.is_sound = graph.both(faults.is_sound, holds);
        match faults.errors.iter_mut().find(|(_, own)| *own == error) {
            Some((known, _)) => *known = graph.either(*known, is_first),
            None => faults.errors.push((is_first, error)),
        }
    }

    pub fn fail_unless(&mut self, holds: Number, error: Error) {
        let fails = self.graph.not(holds);
        self.fail_if(fails, error);
    }

    /// Passes on any error in `value`, where `counts` holds.
    #[inline]
    pub fn pass_errors(&mut self, value: &Value, counts: Number) {
        if let Value::Cases(_) | Value::Plain(Plain::Error(_)) = value {
            self.pass_each_error(value, counts);
        }
    }

    fn pass_each_error(&mut self, value: &Value, counts: Number) {
        let errors = value.cases().filter(|(_, plain)| matches!(plain, Plain::Error(_))).count();
        for (holds, plain) in value.cases() {
            if let Plain::Error(error) = plain {
                // In this form, a later `require` can be taken apart.
                let holds =
                    if errors == 1 && value.cases().count() == 2 { self.other_than(value, plain) } else { holds };
                let fails = self.graph.both(counts, holds);
                self.fail_if(fails, *error);
            }
        }
    }

    fn other_than(&mut self, value: &Value, plain: &Plain) -> Number {
        let other = value.cases().find(|(_, other)| *other != plain).map_or(ZERO, |(holds, _)| holds);
        self.graph.not(other)
    }

    /// As arithmetic reads a value.
    #[inline]
    pub fn number(&mut self, value: &Value) -> Number {
        match value {
            Value::Plain(Plain::Number(number) | Plain::Truth(number)) => *number,
            _ => self.read_as(value, number_in),
        }
    }

    pub fn truth(&mut self, value: &Value) -> Number {
        let read = |text: &str| ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
        let number = self.read_as(value, |text| read(text).map(|truth| truth as f64));
        self.graph.is_not_zero(number)
    }

    fn read_as(&mut self, value: &Value, read: impl Fn(&str) -> Option<f64>) -> Number {
        self.pass_errors(value, ONE);
        let mut result = None;
        for (holds, plain) in value.cases() {
            let number = match plain {
                Plain::Blank => ZERO,
                Plain::Number(number) | Plain::Truth(number) => *number,
                Plain::Text(text) if let Some(number) = read(text) => number.into(),
                Plain::Text(_) => {
                    self.fail_if(holds, Error::Value);
                    continue;
                }
                Plain::Error(_) => continue,
            };
            result = Some(result.map_or(number, |others| self.graph.select(holds, number, others)));
        }
        result.unwrap_or(ZERO)
    }

    /// Without its fraction.
    pub fn whole(&mut self, value: &Value) -> Number {
        let number = self.number(value);
        self.graph.truncate(number)
    }

    /// A number that is not 0 to divide by.
    pub fn divisor(&mut self, number: Number) -> Number {
        let is_zero = self.graph.is_zero(number);
        self.fail_if(is_zero, Error::Divide);
        self.graph.select(is_zero, ONE, number)
    }

    pub fn quotient(&mut self, above: Number, below: Number) -> Number {
        let below = self.divisor(below);
        self.graph.divide(above, below)
    }

    /// Each value that a whole number can take, with the truth that it does.
    pub fn listed(&mut self, number: Number) -> Flow<Vec<(Number, f64)>> {
        let bounds = self.graph.bounds(number);
        if let Number::Known(known) = number {
            return Ok(vec![(ONE, known)]);
        } else if !bounds.fits_whole() || bounds.high - bounds.low > MOST_LISTED {
            return Err(Cause::Varied.into());
        }
        let each = (bounds.low as i64..=bounds.high as i64).map(|whole| whole as f64);
        Ok(each.map(|whole| (self.graph.compare(Comparison::Equal, number, whole.into()), whole)).collect())
    }

    /// The same for any value.
    pub fn possibilities(&mut self, value: &Value) -> Flow<Vec<(Number, Got)>> {
        let mut all = Vec::new();
        for (holds, plain) in value.cases() {
            let (number, kind): (_, fn(Number) -> Plain) = match plain {
                Plain::Number(number) => (*number, Plain::Number),
                Plain::Truth(number) => (*number, Plain::Truth),
                other => {
                    all.push((holds, Got::One(other.clone().into())));
                    continue;
                }
            };
            for (is_it, known) in self.listed(number)? {
                all.push((self.graph.both(holds, is_it), Got::One(kind(known.into()).into())));
            }
        }
        Ok(all)
    }
}
