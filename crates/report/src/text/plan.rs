//! One player's choices as a plan: each decision with its options in runs.

use std::collections::BTreeMap;

use minmaxer_answers::{Event, Play, Value};

use super::board::drawn;
use super::layout::{Block, FILES_HAVE_ALL, JSON_HAS_ALL, abridged, entry, headed};
use super::words::counted;

/// More decisions than this in a row, each made once, share a paragraph.
const MOST_ON_OWN_LINES: usize = 12;
const FEWEST_CELLS_DRAWN: usize = 4;
/// Of the items of one array. With fewer zeros than this, each is listed.
const FEWEST_ZEROS_LEFT_OUT: usize = 8;

/// An option, and the model's word for one time round the choice.
pub(crate) type Taken<'a> = (&'a Value, Option<&'static str>);

pub(super) fn plan(play: &Play) -> Block {
    let mut decisions = decisions(play);
    let mut lines = boards(&mut decisions);
    lines.extend(amounts(&mut decisions));
    for alike in decisions.chunk_by(|(_, one), (_, next)| one.len() == 1 && next.len() == 1) {
        if alike.len() > MOST_ON_OWN_LINES {
            lines.extend(entry("", alike.iter().map(|(name, taken)| format!("{name}: {}", taken[0].0)).collect(), ';'));
            continue;
        }
        for (name, taken) in alike {
            let phrases = if let [(option, _)] = taken.as_slice() { vec![option.to_string()] } else { runs(taken) };
            lines.extend(entry(name, phrases, ';'));
        }
    }
    // Where the model tracks anything, the CSV holds the turn table instead.
    headed("Plan", abridged(lines, if play.rows().next().is_some() { JSON_HAS_ALL } else { FILES_HAVE_ALL }))
}

/// Draws the decisions that are made once for each of several cells of a board, and takes them out.
fn boards(decisions: &mut Vec<(&str, Vec<Taken<'_>>)>) -> Block {
    fn cell(name: &str) -> Option<(&str, (i64, i64))> {
        let (root, key) = name.strip_suffix(']')?.rsplit_once('[')?;
        let (x, y) = key.split_once(',')?;
        Some((root, (x.parse().ok()?, y.parse().ok()?)))
    }
    let mut roots: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (name, taken) in decisions.iter() {
        if let Some((root, place)) = cell(name) {
            roots.entry(root).or_default().push(if let [(option, _)] = taken[..] {
                Some((place, option))
            } else {
                None
            });
        }
    }
    let mut lines = Vec::new();
    for (root, cells) in roots.into_iter().filter(|(_, cells)| cells.len() >= FEWEST_CELLS_DRAWN) {
        if let Some(board) = cells.into_iter().collect::<Option<Vec<_>>>().and_then(|cells| drawn(root, &cells)) {
            lines.extend(board);
            decisions.retain(|(name, _)| cell(name).is_none_or(|(own, _)| own != root));
        }
    }
    lines
}

/// Lists the arrays of amounts that are mostly 0 without their zeros, and takes them out.
fn amounts(decisions: &mut Vec<(&str, Vec<Taken<'_>>)>) -> Block {
    fn array(name: &str) -> Option<&str> {
        Some(name.strip_suffix(']')?.split_once('[')?.0)
    }
    let is_zero = |taken: &[Taken<'_>]| matches!(taken, [(Value::Whole(0) | Value::Real(0.0), _)]);
    let mut arrays: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (name, taken) in decisions.iter() {
        arrays.entry(array(name).unwrap_or_default()).or_default().push((*name, taken.clone()));
    }
    let mut lines = Vec::new();
    for (root, items) in arrays.into_iter().filter(|(root, _)| !root.is_empty()) {
        let (zeros, others): (Vec<_>, Vec<_>) = items.iter().partition(|(_, taken)| is_zero(taken));
        if zeros.len() >= FEWEST_ZEROS_LEFT_OUT.max(others.len()) && others.iter().all(|(_, taken)| taken.len() == 1) {
            lines.extend(others.iter().flat_map(|(name, taken)| entry(name, vec![taken[0].0.to_string()], ';')));
            let which = if others.is_empty() { "all" } else { "the other" };
            lines.extend(entry(&format!("{which} {} of {root}", zeros.len()), vec!["0".to_string()], ';'));
            decisions.retain(|(name, _)| array(name) != Some(root));
        }
    }
    lines
}

/// "Housing, 10 turns", "Factory, 1 turn"; or with no unit, "Probe, 4 times", "Pylon". A number followed by a comma
/// and a count would read as two numbers, so those are "5 for 4 turns" and "5 (4 times)".
pub(crate) fn runs(taken: &[Taken]) -> Vec<String> {
    let phrase = |run: &[Taken]| match run {
        [(option, None)] => option.to_string(),
        [(option @ (Value::Whole(_) | Value::Real(_)), unit), ..] => match unit {
            Some(unit) => format!("{option} for {}", counted(run.len() as u64, unit)),
            None => format!("{option} ({})", counted(run.len() as u64, "time")),
        },
        _ => format!("{}, {}", run[0].0, counted(run.len() as u64, run[0].1.unwrap_or("time"))),
    };
    taken.chunk_by(PartialEq::eq).map(phrase).collect()
}

/// In the order in which each is first made.
fn decisions(play: &Play) -> Vec<(&str, Vec<Taken<'_>>)> {
    let mut places = BTreeMap::new();
    let mut decisions = Vec::new();
    for event in &play.events {
        if let Event::Choice { decision, option, unit, .. } = event {
            let place = *places.entry(decision).or_insert_with(|| {
                decisions.push((decision.as_str(), Vec::new()));
                decisions.len() - 1
            });
            decisions[place].1.push((option, *unit));
        }
    }
    decisions
}
