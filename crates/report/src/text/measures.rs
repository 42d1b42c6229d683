//! The measures of a play, one entry each.

use minmaxer_answers::{Named, Value};
use unicode_width::UnicodeWidthStr;

use super::board::board;
use super::grid::grid;
use super::layout::{Block, INDENT, JSON_HAS_ALL, WIDTH, abridged, entry, headed};
use super::words::tidied;

pub(super) fn measures<'a>(measures: impl IntoIterator<Item = &'a Named>) -> Block {
    let lines = |(name, value): &Named| {
        abridged(
            board(name, value).or_else(|| two_way(name, value)).unwrap_or_else(|| entry(name, items(value), ',')),
            JSON_HAS_ALL,
        )
    };
    headed("Measures", measures.into_iter().flat_map(lines).collect())
}

/// An array of arrays of numbers, truths or members, as a table. `None` for any other value, or if it is too wide.
fn two_way(name: &str, value: &Value) -> Option<Block> {
    fn entries(value: &Value) -> Option<&[(Value, Value)]> {
        if let Value::Array(entries) = value { Some(entries) } else { None }
    }
    let cell = |(_, item): &(Value, Value)| {
        let is_plain =
            matches!(item, Value::Whole(_) | Value::Real(_) | Value::Truth(_) | Value::Member(_) | Value::None);
        is_plain.then(|| tidied(item).to_string())
    };
    let row = |(key, row): &(Value, Value)| {
        std::iter::once(Some(key.to_string())).chain(entries(row)?.iter().map(cell)).collect()
    };
    let rows = entries(value)?;
    let keys: Vec<String> = entries(&rows.first()?.1)?.iter().map(|(key, _)| key.to_string()).collect();
    let headings: Vec<&str> = std::iter::once("").chain(keys.iter().map(String::as_str)).collect();
    let table = grid(&headings, rows.iter().map(row).collect::<Option<_>>()?);
    let lines: Block = [format!("{name}:")].into_iter().chain(table).map(|line| format!("{INDENT}{line}")).collect();
    lines.iter().all(|line| line.width() <= WIDTH).then_some(lines)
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
