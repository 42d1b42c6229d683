//! One line for each measure that is a truth or a number.

use minmaxer_answers::{Basis, Mean, MeasureOdds, Tail, Value};
use unicode_width::UnicodeWidthStr;

use super::chances::{in_full, one_in};
use super::rows::number;
use crate::printable::{printable, shortened};
use crate::text::layout::{Block, FILES_HAVE_ALL, INDENT, WIDTH, abridged, entry, headed, prose};
use crate::text::words::{counted, rounded, tidied};

const PERCENTILES: [(&str, f64); 6] =
    [("5%", 0.05), ("25%", 0.25), ("median", 0.5), ("75%", 0.75), ("95%", 0.95), ("99%", 0.99)];
/// The columns to go first where the table is too wide.
const LEAST_WANTED: [&str; 6] = ["25%", "75%", "99%", "least", "most", "spread"];
/// In characters.
pub(super) const LONGEST_NAME: usize = 30;

pub(super) fn truths(truths: &[&MeasureOdds]) -> Block {
    let lines = truths.iter().flat_map(|truth| entry(&truth.name, vec![chance(truth)], ','));
    headed("Chances", abridged(lines.collect(), FILES_HAVE_ALL))
}

pub(crate) fn chance(truth: &MeasureOdds) -> String {
    let (yes, no) = (truth.chance(&Value::Truth(true)), truth.chance(&Value::Truth(false)));
    if let Some(Mean { basis: Basis::Sampled { games, stderr }, .. }) = truth.mean {
        // With no hits in so many games, a chance of 3 in as many would have shown nineteen times in twenty.
        let (bound, games) = (rounded((300.0 / games as f64).min(100.0), 2), counted(games, "game"));
        return match (yes, no, stderr) {
            (0.0, ..) => format!("in none of {games}, so likely under {bound}%"),
            (_, 0.0, _) => format!("in all of {games}, so it likely fails in under {bound}%"),
            (.., error) => {
                let error = 100.0 * error.unwrap_or(0.0);
                format!("about {}%, with a standard error of {}%", to_error(100.0 * yes, error), rounded(error, 2))
            }
        };
    }
    // A chance may be short by the rest.
    let is_known = |chance: f64| chance >= 1e4 * truth.rest;
    match (one_in(yes), one_in(no)) {
        _ if !is_known(yes) => format!("under {}", in_full(yes + truth.rest)),
        _ if !is_known(no) => in_full(1.0 - 1e-9),
        _ if yes == 0.0 => "never".into(),
        _ if no == 0.0 => "always".into(),
        (Some(seldom), _) => format!("{} ({seldom})", in_full(yes)),
        (_, Some(seldom)) => format!("{} (all but {seldom})", in_full(yes.min(1.0 - 1e-9))),
        (None, None) => in_full(yes),
    }
}

/// Rounded to the second digit of its error.
pub(crate) fn to_error(estimate: f64, error: f64) -> Value {
    let exponent = |real: f64| format!("{real:e}").rsplit('e').next().and_then(|end| end.parse().ok()).unwrap_or(0_i32);
    rounded(estimate, (exponent(estimate) - exponent(error) + 2).clamp(1, 12) as usize)
}

pub(super) fn numbers(numbers: &[&MeasureOdds]) -> Block {
    let rows: Vec<Vec<(&str, String)>> =
        numbers.iter().filter_map(|measure| Some(row(measure, measure.mean?))).collect();
    let Some(first) = rows.first() else { return Vec::new() };
    let column = |place: usize| {
        std::iter::once(first[place].0.to_string()).chain(rows.iter().map(|row| row[place].1.clone())).collect()
    };
    let mut columns: Vec<Vec<String>> = (0..first.len()).map(column).collect();
    columns.retain(|column| has_errors(numbers) || column[0] != "error");
    let width = |column: &Vec<String>| column.iter().map(|cell| cell.width()).max().unwrap_or(0);
    for heading in LEAST_WANTED {
        if columns.iter().map(|column| 2 + width(column)).sum::<usize>() > WIDTH {
            columns.retain(|column| column[0] != heading);
        }
    }
    let widths: Vec<usize> = columns.iter().map(width).collect();
    let line = |row: usize| {
        let cell = |(place, column): (usize, &Vec<String>)| {
            let (cell, padding) = (&column[row], " ".repeat(widths[place] - column[row].width()));
            if place == 0 { format!("{INDENT}{cell}{padding}") } else { format!("  {padding}{cell}") }
        };
        columns.iter().enumerate().map(cell).collect()
    };
    let mut lines = headed("Numbers", abridged((0..=rows.len()).map(line).collect(), FILES_HAVE_ALL));
    lines.extend(footnote(numbers).iter().flat_map(|footnote| prose(footnote)));
    lines
}

pub(crate) fn has_errors(numbers: &[&MeasureOdds]) -> bool {
    numbers.iter().any(|measure| measure.mean.is_some_and(|mean| mean.basis != Basis::Exact))
}

pub(crate) fn footnote(numbers: &[&MeasureOdds]) -> Option<String> {
    let error = if has_errors(numbers) { "`error` is the standard error of the mean. " } else { "" };
    let is_sampled = numbers.iter().any(|measure| measure.games.is_some());
    is_sampled.then(|| format!("{error}Values that no game had may still be possible."))
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn row(measure: &MeasureOdds, Mean { value, spread, basis, .. }: Mean) -> Vec<(&'static str, String)> {
    // A mean of 0 on paper comes out as a speck beside the values that cancel.
    let size: f64 = measure.distribution.iter().map(|(value, chance)| chance * number(value).abs()).sum();
    let value = if value.abs() < 1e-12 * size { 0.0 } else { value };
    let (mean, error) = match basis {
        Basis::Exact => (rounded(value, 6), "exact".to_string()),
        Basis::Sampled { stderr: Some(error), .. } => (to_error(value, error), rounded(error, 2).to_string()),
        Basis::Sampled { .. } | Basis::AllButRest => (rounded(value, 6), "unknown".to_string()),
        _ => unreachable!(),
    };
    let name = printable(&shortened(&measure.name, LONGEST_NAME));
    let mut cells = vec![("measure", name), ("mean", mean.to_string()), ("error", error)];
    let digits = if measure.games.is_some() { 3 } else { 4 };
    cells.push(("spread", if spread.is_nan() { "?".into() } else { rounded(spread, digits).to_string() }));
    let shown = |value: Option<&Value>| match value {
        Some(&Value::Real(real)) if measure.games.is_some() => {
            to_error(real, (spread / 10.0).min(real.abs())).to_string()
        }
        value => value.map_or("?".to_string(), |value| tidied(value).to_string()),
    };
    // An end is not known if the rest may lie beyond it. One that stands far above the rest is no fading tail.
    let end = |entry: Option<&(Value, f64)>, other_side: Tail| {
        let is_known = |chance: f64| match measure.tail {
            Tail::Anywhere => measure.rest <= 1e-30 && chance > 1e-15,
            Tail::Above | Tail::Below | Tail::Rarest => measure.tail == other_side,
            _ => unreachable!(),
        };
        shown(entry.filter(|entry| measure.rest == 0.0 || is_known(entry.1)).map(|entry| &entry.0))
    };
    cells.push(("least", end(measure.distribution.first(), Tail::Above)));
    cells.extend(PERCENTILES.map(|(heading, share)| (heading, shown(measure.percentile(share)))));
    cells.push(("most", end(measure.distribution.last(), Tail::Below)));
    cells
}
