//! Plays to step through, and what a person who plays a seat is asked.

use minmaxer::{Ending, Event, Member, Named, Play, Prompt, Value};
use serde_json::{Value as Json, json};

const MOST_STEPS: usize = 5_000;

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn play(title: &str, play: &Play) -> Json {
    let ending = match &play.ending {
        Ending::Finished => "The play is over.".to_string(),
        Ending::DeadEnd(why) => format!("A dead end: {}", why.message),
        Ending::Mistake => "The mistake comes here.".to_string(),
        _ => unreachable!(),
    };
    // What led to a mistake is at the end.
    let skipped = if play.ending == Ending::Mistake { play.events.len().saturating_sub(MOST_STEPS) } else { 0 };
    json!({
        "title": title,
        "steps": steps(&play.events[skipped..], play.players),
        "skipped": skipped,
        "length": play.events.len(),
        "ending": ending,
        "measures": shown(&play.measures),
    })
}

pub(super) fn prompt(prompt: &Prompt) -> Json {
    let option = |(place, option): (usize, &Value)| {
        let reply = if prompt.is_numbered() { (place + 1).to_string() } else { option.key() };
        json!({ "text": option.to_string(), "reply": reply, "cell": cell(option) })
    };
    json!({
        "type": "prompt",
        "seat": prompt.seat,
        "decision": prompt.decision,
        "news": steps(&prompt.news[prompt.news.len().saturating_sub(MOST_STEPS)..], prompt.players),
        "view": shown(&prompt.view),
        "options": prompt.options.iter().enumerate().map(option).collect::<Json>(),
        "isAbridged": prompt.is_abridged,
        "misread": prompt.misread,
    })
}

#[warn(clippy::wildcard_enum_match_arm)]
fn steps(events: &[Event], players: usize) -> Json {
    let step = |event: &Event| {
        let (kind, label, text) = match event {
            Event::Choice { decision, seat, option, .. } if players > 1 => {
                ("choice", format!("Player {seat} chooses {decision}"), option.to_string())
            }
            Event::Choice { decision, option, .. } => ("choice", decision.clone(), option.to_string()),
            Event::Luck { within, outcome, .. } => ("luck", within.clone(), outcome.to_string()),
            Event::Note(note) => ("note", String::new(), note.clone()),
            Event::Reveal { value, seat: Some(seat) } => ("note", format!("Player {seat} sees"), value.to_string()),
            Event::Reveal { value, .. } => ("note", "Everyone sees".into(), value.to_string()),
            Event::Row(row) => return json!({ "kind": "row", "values": shown(row) }),
            _ => unreachable!(),
        };
        json!({ "kind": kind, "label": label, "text": text })
    };
    events.iter().take(MOST_STEPS).map(step).collect()
}

/// An array over a board also comes as its cells.
fn shown(values: &[Named]) -> Json {
    let one = |(name, value): &Named| {
        let filled = |(key, value): &(Value, Value)| {
            let text = match value {
                Value::None | Value::Truth(false) => String::new(),
                Value::Member(Member::Seat(seat)) => format!("P{seat}"),
                other => other.to_string(),
            };
            cell(key).map(|(x, y)| json!([x, y, text]))
        };
        let board = if let Value::Array(entries) = value { entries.iter().map(filled).collect() } else { None::<Json> };
        json!({ "name": name, "text": value.to_string(), "board": board })
    };
    values.iter().map(one).collect()
}

fn cell(value: &Value) -> Option<(i64, i64)> {
    if let Value::Member(Member::Cell(x, y)) = value { Some((*x, *y)) } else { None }
}
