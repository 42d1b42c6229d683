//! One player's choices as a plan: each decision with its options in runs.

use std::collections::BTreeMap;

use minmaxer_answers::{Event, Play, Value};

use super::layout::{Block, FILES_HAVE_ALL, JSON_HAS_ALL, abridged, entry, headed};
use super::words::counted;

/// More decisions than this in a row, each made once, share a paragraph.
const MOST_ON_OWN_LINES: usize = 12;

/// An option, and the model's word for one time round the choice.
pub(super) type Taken<'a> = (&'a Value, Option<&'static str>);

pub(super) fn plan(play: &Play) -> Block {
    let mut lines = Vec::new();
    for alike in decisions(play).chunk_by(|(_, one), (_, next)| one.len() == 1 && next.len() == 1) {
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

/// "Housing, 10 turns", "Factory, 1 turn"; or with no unit, "Probe, 4 times", "Pylon". A number followed by a comma
/// and a count would read as two numbers, so those are "5 for 4 turns" and "5 (4 times)".
pub(super) fn runs(taken: &[Taken]) -> Vec<String> {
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
