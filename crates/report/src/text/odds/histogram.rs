//! Bar charts: numbers by value, side by side where they can be compared, and members, bags and lists by likelihood.

use minmaxer_answers::{MeasureOdds, Tail, Value};
use unicode_width::UnicodeWidthStr;

use super::chances::{brief, one_in};
use super::rows::{Row, are_comparable, number, reaches, rows};
use super::summary::LONGEST_NAME;
use crate::printable::{printable, shortened};
use crate::text::layout::{Block, FILES_HAVE_ALL, INDENT, WIDTH, abridged, entry, headed, left_out};
use crate::text::words::{counted, tidied};

const MOST_SIDE_BY_SIDE: usize = 3;
const MOST_CHARTS: usize = 8;
const LONGEST_BAR: usize = 40;
/// The columns of "chance" and "at least", with the gaps before and after.
const FIGURES_WIDTH: usize = 20;
const MOST_RANKED: usize = 20;
/// Where each measure gets only a line.
const MOST_RANKED_IN_LINE: usize = 4;
/// In characters.
const LONGEST_VALUE: usize = 80;

pub(super) fn of_numbers(numbers: &[&MeasureOdds]) -> Vec<Block> {
    let (mut groups, mut uncharted): (Vec<Vec<&MeasureOdds>>, usize) = (Vec::new(), 0);
    for &measure in numbers.iter().filter(|measure| has_shape(measure)) {
        let fits = |group: &Vec<&MeasureOdds>| {
            group.len() < MOST_SIDE_BY_SIDE && group.iter().all(|other| are_comparable(measure, other))
        };
        match groups.iter().position(fits) {
            Some(group) => groups[group].push(measure),
            None if groups.len() < MOST_CHARTS => groups.push(vec![measure]),
            None => uncharted += 1,
        }
    }
    let mut blocks: Vec<Block> = groups.iter().flat_map(|group| side_by_side(group)).collect();
    blocks.extend((uncharted > 0).then(|| vec![left_out(uncharted, "histogram", FILES_HAVE_ALL)]));
    blocks
}

/// The mean of a number that is 0 or 1 says all.
pub(crate) fn has_shape(measure: &MeasureOdds) -> bool {
    !matches!(measure.distribution[..], [] | [_] | [(Value::Whole(0), _), (Value::Whole(1), _)])
}

/// Long labels may leave room for fewer panels, and the rest then go below.
fn side_by_side(group: &[&MeasureOdds]) -> Vec<Block> {
    let rows = rows(group);
    if rows.is_empty() {
        return Vec::new();
    }
    let label_width = rows.iter().map(|row| row.label.width()).max().unwrap_or(0).max("value".len());
    let room = WIDTH - INDENT.len() - label_width;
    let chances: Vec<Vec<f64>> = group.iter().map(|measure| chances(measure, &rows)).collect();
    let greatest = chances.iter().flatten().fold(0.0, |most, &chance| chance.max(most));
    let abreast = (room / (FIGURES_WIDTH + 8)).clamp(1, group.len());
    let width = (room / abreast).min(FIGURES_WIDTH + LONGEST_BAR);
    let labels = ["", "value"].into_iter().chain(rows.iter().map(|row| row.label.as_str()));
    let labels: Block = labels.map(|label| format!("{INDENT}{label:>label_width$}")).collect();
    let panels: Vec<Block> =
        group.iter().zip(&chances).map(|(measure, chances)| panel(measure, chances, greatest, width)).collect();
    let joined = |panels: &[Block]| {
        let line = |(row, label): (usize, &String)| {
            panels.iter().fold(label.clone(), |line, panel| line + &padded(&panel[row], width))
        };
        labels.iter().enumerate().map(line).collect()
    };
    panels.chunks(abreast).map(joined).collect()
}

pub(crate) fn chances(measure: &MeasureOdds, rows: &[Row]) -> Vec<f64> {
    let (mut chances, mut row) = (vec![0.0; rows.len()], 0);
    for (value, chance) in &measure.distribution {
        while rows.get(row + 1).is_some_and(|next| reaches(number(value), next.start)) {
            row += 1;
        }
        chances[row] += chance;
    }
    match (measure.tail, &mut chances[..]) {
        (Tail::Above, [.., end]) | (Tail::Below, [end, ..]) => *end += measure.rest,
        _ => {}
    }
    chances
}

fn panel(measure: &MeasureOdds, chances: &[f64], greatest: f64, width: usize) -> Block {
    let name = printable(&shortened(&measure.name, LONGEST_NAME.min(width - 7)));
    let mut lines = vec![format!("   {name}"), "   chance  at least".to_string()];
    let first = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
    let last = chances.iter().rposition(|&chance| chance > 0.0).unwrap_or(0);
    for (row, &chance) in chances.iter().enumerate() {
        let at_least = if row == first { 1.0 } else { chances[row..].iter().sum::<f64>().min(1.0 - 1e-9) };
        lines.push(match chance {
            0.0 => String::new(),
            _ => {
                // Between the ends, "1 in N" could be taken for the chance of at least so much.
                let is_end = row == first || row == last;
                let bar = bar(chance, greatest, width - FIGURES_WIDTH, is_end && is_known(measure, chance));
                format!("  {:>7}  {:>8} {bar}", brief(chance), brief(at_least))
            }
        });
    }
    lines
}

fn is_known(measure: &MeasureOdds, chance: f64) -> bool {
    measure.games.is_none() && (measure.tail != Tail::Anywhere || chance >= 1e4 * measure.rest)
}

/// With `is_noted`, a small chance is written beside its bar, if there is room.
fn bar(chance: f64, greatest: f64, width: usize, is_noted: bool) -> String {
    let eighths = (chance / greatest * (8 * width) as f64).round() as usize;
    let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    let noted = one_in(chance).filter(|_| is_noted && chance < 0.01);
    let noted = noted.map(|note| format!("{bar} {note}").trim_start().to_string());
    noted.filter(|noted| noted.width() <= width).unwrap_or(bar)
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub(super) fn of_others(others: &[&MeasureOdds]) -> Vec<Block> {
    if others.len() <= MOST_CHARTS {
        return others.iter().map(|measure| by_likelihood(measure)).collect();
    }
    let line = |measure: &&MeasureOdds| {
        let ranked = ranked(measure, MOST_RANKED_IN_LINE);
        entry(&measure.name, ranked.iter().map(|(label, chance)| format!("{label} {}", brief(*chance))).collect(), ',')
    };
    vec![headed("Most likely", abridged(others.iter().flat_map(line).collect(), FILES_HAVE_ALL))]
}

fn by_likelihood(measure: &MeasureOdds) -> Block {
    let ranked = ranked(measure, MOST_RANKED);
    let label_width = ranked.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
    let width = LONGEST_BAR.min(WIDTH.saturating_sub(INDENT.len() + label_width + 10));
    let line = |(place, (label, chance)): (usize, &(String, f64))| {
        let is_value = place < measure.distribution.len().min(MOST_RANKED);
        let bar = if is_value { bar(*chance, ranked[0].1, width, is_known(measure, *chance)) } else { String::new() };
        format!("{INDENT}{}  {:>7} {bar}", padded(label, label_width), brief(*chance))
    };
    headed(&measure.name, ranked.iter().enumerate().map(line).collect())
}

/// The likeliest values, and then all others as one.
pub(crate) fn ranked(measure: &MeasureOdds, most: usize) -> Vec<(String, f64)> {
    let mut entries: Vec<&(Value, f64)> = measure.distribution.iter().collect();
    // Chances that differ only by rounding keep their values' order.
    entries.sort_by_key(|entry| std::cmp::Reverse((entry.1 as f32).to_bits()));
    let others = entries.split_off(most.min(entries.len()));
    let label = |value: &Value| printable(&shortened(&written(value), LONGEST_VALUE));
    let mut ranked: Vec<(String, f64)> = entries.iter().map(|(value, chance)| (label(value), *chance)).collect();
    let chance = others.iter().map(|entry| entry.1).sum::<f64>();
    if measure.tail == Tail::Rarest || (measure.games.is_some() && !others.is_empty()) {
        ranked.push(("all others".into(), chance + measure.rest));
    } else if !others.is_empty() {
        ranked.push((counted(others.len() as u64, "other"), chance));
    }
    ranked
}

/// A hand of cards reads best with its copies counted.
fn written(value: &Value) -> String {
    match value {
        Value::Bag(items) if matches!(items.first(), Some(Value::Member(_))) => {
            let copies = |same: &[Value]| match same.len() {
                1 => same[0].to_string(),
                count => format!("{count} {}", same[0]),
            };
            items.chunk_by(PartialEq::eq).map(copies).collect::<Vec<_>>().join(", ")
        }
        other => tidied(other).to_string(),
    }
}
