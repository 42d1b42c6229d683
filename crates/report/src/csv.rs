//! A play as a table for a spreadsheet.

use minmaxer_answers::{BestPolicy, Event, Member, Play, Value};

use crate::columns::aligned;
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

/// A row for each option that the policy takes in each situation.
pub fn policy_csv(best: &BestPolicy) -> String {
    let situations = &best.table.situations;
    let (names, known) = aligned(situations.iter().map(|situation| &situation.known[..]), cell, String::new());
    let has_seats = best.typical.players > 1;
    let has_past = situations.iter().any(|situation| !situation.seen.is_empty());
    let is_mixed = situations.iter().any(|situation| situation.options.len() > 1);
    let line = |[seat, decision, past, option, share]: [String; 5], known: &[String]| -> Vec<String> {
        let start = has_seats.then_some(seat).into_iter().chain([decision]).chain(known.iter().cloned());
        start.chain(has_past.then_some(past)).chain([option]).chain(is_mixed.then_some(share)).collect()
    };
    let names: Vec<String> = names.iter().map(|name| text_cell(name)).collect();
    let mut rows = vec![line(["seat", "decision", "so far", "option", "share"].map(String::from), &names)];
    for (situation, known) in situations.iter().zip(known) {
        let (seat, decision, past) =
            (situation.seat.to_string(), text_cell(&situation.decision), text_cell(&situation.seen.join("; ")));
        rows.extend(situation.options.iter().map(|taken| {
            line(
                [seat.clone(), decision.clone(), past.clone(), cell(&taken.option), cell(&Value::Real(taken.share))],
                &known,
            )
        }));
    }
    written(rows)
}

fn turn_table(play: &Play) -> Vec<Vec<String>> {
    let (names, rows) = aligned(play.rows(), cell, String::new());
    std::iter::once(names.iter().map(|name| text_cell(name)).collect()).chain(rows).collect()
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
