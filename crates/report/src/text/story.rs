//! What happened in a play, in order, with repeats folded.

use minmaxer_answers::{Event, Play, Value};

use super::layout::{Block, JSON_HAS_ALL, abridged, entry, headed, page};
use super::plan::{Taken, runs};
use super::words::{counted, grouped};
use crate::printable::shortened;

const RECENT_STEPS: usize = 12;
/// In characters, for a step among the recent ones.
const LONGEST_STEP: usize = 300;
/// Fewer equal outcomes in a row read better written out.
const FEWEST_FOLDED_OUTCOMES: usize = 4;

/// The last few choices and rolls, to show under a mistake during play. Empty if there were none.
pub fn recent_steps(play: &Play) -> String {
    let steps: Vec<&Event> = play.events.iter().filter(|event| is_step(event)).collect();
    let recent = &steps[steps.len().saturating_sub(RECENT_STEPS)..];
    let heading = match steps.len() {
        all if all > RECENT_STEPS => format!("The last {RECENT_STEPS} of {} choices and rolls", grouped(all as u64)),
        _ => "The play so far".to_string(),
    };
    let phrase = |beat: Beat| {
        shortened(&format!("{}: {}", beat.label, beat.items.join(&format!("{} ", beat.separator))), LONGEST_STEP)
    };
    page([headed(&heading, entry("", beats(recent, play.players).map(phrase).collect(), ';'))])
}

/// The notes and reveals, among the choices and rolls if `with_steps`.
pub(crate) fn story(play: &Play, with_steps: bool) -> Block {
    let is_told = |event: &&Event| !matches!(event, Event::Row(_)) && (with_steps || !is_step(event));
    let events: Vec<&Event> = play.events.iter().filter(is_told).collect();
    let lines = beats(&events, play.players).flat_map(|beat| entry(&beat.label, beat.items, beat.separator));
    headed("Story", abridged(lines.collect(), JSON_HAS_ALL))
}

fn is_step(event: &Event) -> bool {
    matches!(event, Event::Choice { .. } | Event::Luck { .. })
}

/// Events in a row that are told as one.
struct Beat {
    label: String,
    items: Vec<String>,
    separator: char,
}

fn beats(events: &[&Event], players: usize) -> impl Iterator<Item = Beat> {
    events.chunk_by(|one, next| go_together(one, next)).map(move |events| beat(events, players))
}

fn go_together(one: &Event, next: &Event) -> bool {
    match (one, next) {
        (Event::Choice { decision, seat, .. }, Event::Choice { decision: next_decision, seat: next_seat, .. }) => {
            decision == next_decision && seat == next_seat
        }
        (Event::Luck { within, .. }, Event::Luck { within: next_within, .. }) => within == next_within,
        (Event::Reveal { seat, .. }, Event::Reveal { seat: next_seat, .. }) => seat == next_seat,
        _ => one == next,
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn beat(events: &[&Event], players: usize) -> Beat {
    let taken: Vec<Taken> = events.iter().filter_map(|event| value_of(event)).collect();
    let (label, items, separator) = match events[0] {
        Event::Choice { decision, seat, option, .. } => {
            let label = if players > 1 { format!("Player {seat} chooses {decision}") } else { decision.clone() };
            (label, if taken.len() == 1 { vec![option.to_string()] } else { runs(&taken) }, ';')
        }
        Event::Luck { within, .. } => (within.clone(), outcomes(&taken), ','),
        Event::Reveal { seat: Some(seat), .. } => (format!("Player {seat} sees"), outcomes(&taken), ','),
        Event::Reveal { .. } => ("Everyone sees".to_string(), outcomes(&taken), ','),
        Event::Note(note) if events.len() > 1 => (String::new(), vec![repeated(note, events.len())], ','),
        Event::Note(note) => (String::new(), vec![note.clone()], ','),
        Event::Row(_) => (String::new(), Vec::new(), ','),
        _ => unreachable!(),
    };
    Beat { label, items, separator }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn value_of(event: &Event) -> Option<(&Value, Option<&'static str>)> {
    match event {
        Event::Choice { option, unit, .. } => Some((option, *unit)),
        Event::Luck { outcome: value, .. } | Event::Reveal { value, .. } => Some((value, None)),
        Event::Row(_) | Event::Note(_) => None,
        _ => unreachable!(),
    }
}

fn outcomes(taken: &[Taken]) -> Vec<String> {
    let phrases = |run: &[Taken]| match run[0].0.to_string() {
        outcome if run.len() >= FEWEST_FOLDED_OUTCOMES => vec![repeated(&outcome, run.len())],
        outcome => vec![outcome; run.len()],
    };
    taken.chunk_by(PartialEq::eq).flat_map(phrases).collect()
}

fn repeated(text: &str, times: usize) -> String {
    format!("{text} ({})", counted(times as u64, "time"))
}
