//! The measures of a play, one entry each.

use minmaxer_answers::{Named, Value};

use super::board::board;
use super::layout::{Block, JSON_HAS_ALL, abridged, entry, headed};

pub(super) fn measures<'a>(measures: impl IntoIterator<Item = &'a Named>) -> Block {
    let lines = |(name, value): &Named| {
        abridged(board(name, value).unwrap_or_else(|| entry(name, items(value), ',')), JSON_HAS_ALL)
    };
    headed("Measures", measures.into_iter().flat_map(lines).collect())
}

/// The pieces of a value between which a line may break.
fn items(value: &Value) -> Vec<String> {
    let items: Vec<String> = match value {
        Value::Array(entries) if matches!(entries.first(), Some((Value::Whole(1), _))) => {
            entries.iter().map(|(_, item)| item.to_string()).collect()
        }
        Value::Array(entries) => entries.iter().map(|(key, item)| format!("{key} = {item}")).collect(),
        Value::List(items) | Value::Bag(items) => items.iter().map(Value::to_string).collect(),
        other => vec![other.to_string()],
    };
    if items.is_empty() { vec!["empty".to_string()] } else { items }
}
