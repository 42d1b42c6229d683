//! Tables as CSV text for a spreadsheet.

use minmaxer_answers::{BestPolicy, Member, Play, Value};

use crate::book::{main_table, policy_table};
use crate::printable::printable_keeping;

/// The whole turn table; or the plan, where the model tracks nothing; or else the measures.
pub fn play_csv(play: &Play) -> String {
    main_table(play).csv()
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
    policy_table(best).csv()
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
