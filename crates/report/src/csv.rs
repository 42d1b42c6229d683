//! A play as a table for a spreadsheet.

use std::collections::BTreeMap;

use minmaxer_answers::{Event, Member, Play, Value};

use crate::printable::printable_keeping;

/// The whole turn table; or the plan, where the model tracks nothing; or else the measures.
pub fn play_csv(play: &Play) -> String {
    let rows = if play.rows().next().is_some() {
        turn_table(play)
    } else if play.plan().next().is_some() {
        plan(play)
    } else {
        measures(play)
    };
    written(rows)
}

pub(crate) fn written(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows of equal length can be written to memory");
    }
    let bytes = writer.into_inner().unwrap_or_default();
    // Excel reads a file as UTF-8 only if it is marked, while other programs stumble over the mark.
    format!("{}{}", if bytes.is_ascii() { "" } else { "\u{feff}" }, String::from_utf8_lossy(&bytes))
}

fn turn_table(play: &Play) -> Vec<Vec<String>> {
    let mut columns: BTreeMap<String, usize> = BTreeMap::new();
    let mut rows = vec![Vec::new()];
    for tracked in play.rows() {
        let mut row = vec![String::new(); columns.len()];
        for (name, value) in tracked.iter().flat_map(|(name, value)| value.spread(name)) {
            let column = *columns.entry(name).or_insert_with_key(|name| {
                rows[0].push(text_cell(name));
                row.push(String::new());
                row.len() - 1
            });
            row[column] = cell(value);
        }
        rows.push(row);
    }
    for row in &mut rows {
        row.resize(columns.len(), String::new());
    }
    rows
}

fn plan(play: &Play) -> Vec<Vec<String>> {
    let mut rows = vec![["decision", "option", "seat"].map(String::from)];
    for event in &play.events {
        if let Event::Choice { decision, seat, option, .. } = event {
            rows.push([text_cell(decision), cell(option), seat.to_string()]);
        }
    }
    let width = if play.players > 1 { 3 } else { 2 };
    rows.into_iter().map(|row| row.into_iter().take(width).collect()).collect()
}

fn measures(play: &Play) -> Vec<Vec<String>> {
    let spread = play.measures.iter().flat_map(|(name, value)| value.spread(name));
    let header = vec!["measure".to_string(), "value".to_string()];
    std::iter::once(header).chain(spread.map(|(name, value)| vec![text_cell(&name), cell(value)])).collect()
}

pub(crate) fn cell(value: &Value) -> String {
    match value {
        Value::Whole(whole) | Value::Member(Member::Row(whole) | Member::Seat(whole)) => whole.to_string(),
        Value::Real(real) if *real == 0.0 || (1e-6..1e15).contains(&real.abs()) => (real + 0.0).to_string(),
        Value::Real(real) => format!("{real:e}"),
        Value::None => String::new(),
        other => text_cell(&other.to_string()),
    }
}

/// A leading apostrophe stops a spreadsheet from running the text as a formula.
pub(crate) fn text_cell(text: &str) -> String {
    let could_run = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if could_run { "'" } else { "" }, printable_keeping(text, &['\t', '\r', '\n']))
}
