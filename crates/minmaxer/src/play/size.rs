//! How much of a play's record an event takes, in values.

use minmaxer_answers::{Event, Member, Value};

/// Text counts as one more value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

pub(super) fn event_size(event: &Event) -> usize {
    match event {
        Event::Choice { decision: name, option: value, .. } | Event::Luck { roll: name, outcome: value, .. } => {
            named_size(name, value)
        }
        Event::Row(columns) => columns.iter().map(|(name, value)| named_size(name, value)).sum(),
        Event::Note(text) => named_size(text, &Value::None),
        Event::Reveal { value, .. } => size(value),
    }
}

fn named_size(name: &str, value: &Value) -> usize {
    name.len() / BYTES_PER_VALUE + size(value)
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(entries) => entries.iter().map(|(_, item)| size(item)).sum(),
        Value::List(items) | Value::Bag(items) => items.iter().map(size).sum(),
        Value::Record(fields) => fields.iter().map(|(name, item)| named_size(name, item)).sum(),
        Value::Member(Member::Named { identifier, title }) => (identifier.len() + title.len()) / BYTES_PER_VALUE,
        _ => 0,
    }
}
