//! A value of the model language, with its names looked up.

use std::fmt::{self, Display, Formatter};

/// A value of the model language, with its names looked up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    Whole(i64),
    Real(f64),
    Truth(bool),
    None,
    Member(Member),
    /// Each key with its value, in the keys' order.
    Array(Vec<(Value, Value)>),
    List(Vec<Value>),
    /// Every copy, ascending.
    Bag(Vec<Value>),
    Record(Vec<(String, Value)>),
}

/// One of an enum, a table, a board or the players.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Member {
    /// Of an enum or a table: `cloning_center` in a model and in JSON, "Cloning Center" for a reader.
    Named {
        identifier: String,
        title: String,
    },
    /// A row of a table that has no names.
    Row(i64),
    Seat(i64),
    Cell(i64, i64),
}

impl Value {
    /// The number that this counts as in arithmetic.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Value::Whole(whole) => Some(whole as f64),
            Value::Real(real) => Some(real),
            Value::Truth(truth) => Some(f64::from(u8::from(truth))),
            _ => None,
        }
    }

    /// How this is written between the brackets of a name such as `army[horse]` or `city[0,1]`.
    pub fn key(&self) -> String {
        match self {
            Value::Member(Member::Named { identifier, .. }) => identifier.clone(),
            Value::Member(Member::Row(number) | Member::Seat(number)) => number.to_string(),
            Value::Member(Member::Cell(x, y)) => format!("{x},{y}"),
            other => other.to_string(),
        }
    }

    /// Spreads arrays and records over names, as `score[1]`, `m[2][3]` and `unit.hp`. Other values keep `name`.
    pub fn spread(&self, name: &str) -> Vec<(String, &Value)> {
        match self {
            Value::Array(entries) => {
                entries.iter().flat_map(|(key, value)| value.spread(&format!("{name}[{}]", key.key()))).collect()
            }
            Value::Record(fields) => {
                fields.iter().flat_map(|(field, value)| value.spread(&format!("{name}.{field}"))).collect()
            }
            other => vec![(name.to_string(), other)],
        }
    }
}

impl Display for Value {
    /// The value for a reader. Reals show 12 significant digits, which is as far as the language tells them apart.
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Whole(whole) => write!(out, "{whole}"),
            Value::Real(real) => write_real(out, *real),
            Value::Truth(truth) => write!(out, "{truth}"),
            Value::None => out.write_str("none"),
            Value::Member(Member::Named { title, .. }) => out.write_str(title),
            Value::Member(Member::Row(number)) => write!(out, "row {number}"),
            Value::Member(Member::Seat(number)) => write!(out, "Player {number}"),
            Value::Member(Member::Cell(x, y)) => write!(out, "({x}, {y})"),
            Value::Array(entries) if matches!(entries.first(), Some((Value::Whole(1), _))) => {
                write!(out, "[{}]", joined(entries.iter().map(|(_, value)| value.to_string())))
            }
            Value::Array(entries) => {
                write!(out, "[{}]", joined(entries.iter().map(|(key, value)| format!("{key}: {value}"))))
            }
            Value::List(items) | Value::Bag(items) => write!(out, "[{}]", joined(items.iter().map(Value::to_string))),
            Value::Record(fields) => {
                write!(out, "({})", joined(fields.iter().map(|(field, value)| format!("{field} = {value}"))))
            }
        }
    }
}

fn joined(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(", ")
}

fn write_real(out: &mut Formatter<'_>, real: f64) -> fmt::Result {
    // From a million up the language's allowance stops growing, so six decimals still count.
    let rounded = if (1e6..1e15).contains(&real.abs()) { format!("{real:.6}") } else { format!("{real:.11e}") };
    let rounded = rounded.parse().unwrap_or(real) + 0.0;
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) {
        write!(out, "{rounded}")
    } else {
        write!(out, "{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reals_read_as_on_paper() {
        let shown = |real: f64| Value::Real(real).to_string();
        assert_eq!(shown(0.1 + 0.2), "0.3");
        assert_eq!(shown(-0.0), "0");
        assert_eq!(shown(1e13 + 5.0), "10000000000005");
        assert_eq!(shown(2.5e20), "2.5e20");
        assert_eq!(shown(1.0 / 3.0), "0.333333333333");
    }

    #[test]
    fn arrays_and_records_spread_over_names() {
        let record = Value::Record(vec![("hp".into(), Value::Whole(3))]);
        let array = Value::Array(vec![(Value::Member(Member::Cell(0, -1)), record)]);
        assert_eq!(array.spread("city"), [("city[0,-1].hp".to_string(), &Value::Whole(3))]);
    }
}
