//! What a cell holds. Where decisions settle even its type, it holds a case for each possibility.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::graph::{Graph, Number, ONE, ZERO};

/// One of Excel's error values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    Null,
    Divide,
    Value,
    Reference,
    Name,
    Number,
    Missing,
    Spill,
    Calculation,
}

const ERRORS: [(Error, &str); 9] = [
    (Error::Null, "#NULL!"),
    (Error::Divide, "#DIV/0!"),
    (Error::Value, "#VALUE!"),
    (Error::Reference, "#REF!"),
    (Error::Name, "#NAME?"),
    (Error::Number, "#NUM!"),
    (Error::Missing, "#N/A"),
    (Error::Spill, "#SPILL!"),
    (Error::Calculation, "#CALC!"),
];

impl Error {
    pub fn parse(text: &str) -> Error {
        ERRORS.iter().find(|(_, own)| *own == text).map_or(Error::Value, |&(error, _)| error)
    }

    pub fn text(self) -> &'static str {
        ERRORS[self as usize].1
    }
}

/// A value whose type is known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Plain {
    Blank,
    Number(Number),
    Truth(Number),
    Text(Arc<str>),
    Error(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Plain(Plain),
    /// Each with the truth under which it holds. Exactly one does. At most one is a number, and one a truth.
    Cases(Arc<[(Number, Plain)]>),
}

pub(crate) const BLANK: Value = Value::Plain(Plain::Blank);

impl Plain {
    pub fn known_number(&self) -> Option<f64> {
        if let Plain::Number(number) = self { number.known() } else { None }
    }

    /// As `&` has it.
    pub fn known_text(&self) -> Option<Arc<str>> {
        match self {
            Plain::Text(text) => Some(text.clone()),
            Plain::Number(Number::Node(_)) | Plain::Truth(Number::Node(_)) | Plain::Error(_) => None,
            other => Some(other.to_string().into()),
        }
    }

    fn is_same_case(&self, other: &Plain) -> bool {
        matches!((self, other), (Plain::Number(_), Plain::Number(_)) | (Plain::Truth(_), Plain::Truth(_)))
            || self == other
    }
}

impl Display for Plain {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Plain::Blank => Ok(()),
            Plain::Number(Number::Known(number)) => {
                let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(*number);
                if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) {
                    write!(out, "{rounded}")
                } else {
                    out.write_str(&format!("{rounded:E}").replace('E', "E+").replace("+-", "-"))
                }
            }
            Plain::Truth(Number::Known(truth)) => out.write_str(if *truth == 0.0 { "FALSE" } else { "TRUE" }),
            Plain::Number(_) | Plain::Truth(_) => out.write_str("?"),
            Plain::Text(text) => out.write_str(text),
            Plain::Error(error) => out.write_str(error.text()),
        }
    }
}

/// The number that Excel reads in a text, such as `12`, ` 1e3 ` or `15%`.
pub(crate) fn number_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, scale) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    digits.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number / scale)
}

impl Value {
    pub fn truth(truth: Number) -> Value {
        Value::Plain(Plain::Truth(truth))
    }

    pub fn text(text: impl Into<Arc<str>>) -> Value {
        Value::Plain(Plain::Text(text.into()))
    }

    pub fn plain(&self) -> Option<&Plain> {
        if let Value::Plain(plain) = self { Some(plain) } else { None }
    }

    pub fn known_number(&self) -> Option<f64> {
        self.plain()?.known_number()
    }

    pub fn cases(&self) -> impl Iterator<Item = (Number, &Plain)> {
        let cases = if let Value::Cases(cases) = self { &cases[..] } else { &[] };
        self.plain().map(|plain| (ONE, plain)).into_iter().chain(cases.iter().map(|(holds, plain)| (*holds, plain)))
    }

    /// The truth under which it is a number, and that number.
    pub fn as_number(&self) -> (Number, Number) {
        let number = |(holds, plain): (Number, &Plain)| match plain {
            Plain::Number(number) => Some((holds, *number)),
            _ => None,
        };
        self.cases().find_map(number).unwrap_or((ZERO, ZERO))
    }
}

impl From<Plain> for Value {
    fn from(plain: Plain) -> Self {
        Value::Plain(plain)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Value::Plain(Plain::Number(number))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Number::from(number).into()
    }
}

impl From<Error> for Value {
    fn from(error: Error) -> Self {
        Value::Plain(Plain::Error(error))
    }
}

impl Graph {
    /// The one of `options` whose truth holds. Exactly one must.
    pub fn one_of(&mut self, options: Vec<(Number, Value)>) -> Value {
        let mut cases: Vec<(Number, Plain)> = Vec::new();
        for (outer, value) in options.iter().rev().filter(|(holds, _)| *holds != ZERO) {
            for (inner, plain) in value.cases() {
                let holds = self.both(*outer, inner);
                if holds == ZERO {
                    continue;
                }
                let Some((either, merged)) = cases.iter_mut().find(|(_, case)| case.is_same_case(plain)) else {
                    cases.push((holds, plain.clone()));
                    continue;
                };
                *either = self.either(holds, *either);
                if let (Plain::Number(all) | Plain::Truth(all), Plain::Number(own) | Plain::Truth(own)) =
                    (merged, plain)
                {
                    *all = self.select(*outer, *own, *all);
                }
            }
        }
        match cases.iter().position(|(holds, _)| *holds == ONE || cases.len() == 1) {
            Some(sure) => cases.swap_remove(sure).1.into(),
            None if cases.is_empty() => Error::Value.into(),
            None => Value::Cases(cases.into()),
        }
    }

    pub fn pick(&mut self, test: Number, yes: Value, no: Value) -> Value {
        match test {
            ZERO => no,
            Number::Known(_) => yes,
            Number::Node(_) => {
                let otherwise = self.not(test);
                self.one_of(vec![(test, yes), (otherwise, no)])
            }
        }
    }

    /// The truth under which a value is of some kind.
    pub fn is(&mut self, value: &Value, kind: impl Fn(&Plain) -> bool) -> Number {
        if let Value::Plain(plain) = value {
            return kind(plain).into();
        }
        let (own, others): (Vec<_>, Vec<_>) = value.cases().partition(|(_, plain)| kind(plain));
        let is_shorter = own.len() <= others.len();
        let cases = if is_shorter { own } else { others };
        let any = cases.into_iter().fold(ZERO, |any, (holds, _)| self.either(any, holds));
        if is_shorter { any } else { self.not(any) }
    }
}
