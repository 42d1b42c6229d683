//! Numbers and counts in a reader's words.

use minmaxer_answers::Value;

/// "1 turn", "12,500 turns".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// With commas between the thousands. For counts only: a model's own numbers stay as a model would write them.
pub(crate) fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// Words, for a table of values.
pub(crate) fn as_value(words: impl Into<String>) -> Value {
    Value::Member(minmaxer_answers::Member::Named { identifier: String::new(), title: words.into() })
}

/// Rounded to so many significant digits, but never beyond the units.
pub(crate) fn rounded(real: f64, digits: usize) -> Value {
    let shortest: f64 = format!("{real:.*e}", digits - 1).parse().unwrap_or(real);
    let keeps_units = (10_u64.pow(digits as u32) as f64..1e15).contains(&real.abs());
    Value::Real(if keeps_units { real.round() } else { shortest })
}

/// The value with every real in it rounded to six digits.
pub(crate) fn tidied(value: &Value) -> Value {
    match value {
        Value::Real(real) => rounded(*real, 6),
        Value::Array(entries) => Value::Array(entries.iter().map(|(key, item)| (key.clone(), tidied(item))).collect()),
        Value::List(items) | Value::Bag(items) => Value::List(items.iter().map(tidied).collect()),
        Value::Record(fields) => Value::Record(fields.iter().map(|(key, item)| (key.clone(), tidied(item))).collect()),
        other => other.clone(),
    }
}
