//! How much of a play's record an event takes, in values.

use minmaxer_answers::{Event, Member, Value};
use minmaxer_ir::{self as ir, MOST_COPIES, Machine, Range, Shown};

/// Text counts as one more value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn event_size(event: &Event) -> usize {
    match event {
        Event::Choice { decision: name, option: value, .. } | Event::Luck { roll: name, outcome: value, .. } => {
            named_size(name, value)
        }
        Event::Row(columns) => 1 + columns.iter().map(|(name, value)| named_size(name, value)).sum::<usize>(),
        Event::Note(text) => named_size(text, &Value::None),
        Event::Reveal { value, .. } => size(value),
        _ => unreachable!(),
    }
}

/// The copies in the bags that an event would show. A small bag may hold billions, too many to list and then count.
pub(super) fn copies_shown(machine: &Machine<'_>, event: &ir::Event) -> usize {
    let copies = |shown: &Shown| {
        let Shown::Place { slots, index, ty } = shown else { return 0 };
        let bags = slots.iter().zip(ty.leaves()).filter(|(_, leaf)| leaf.range == Range(0, MOST_COPIES));
        let counts = bags.flat_map(|(&slot, leaf)| {
            let cells = leaf.cells.unwrap_or(1) as usize;
            machine.cells(slot).iter().skip(machine.read(*index) as usize * cells).take(cells)
        });
        counts.sum::<i64>() as usize
    };
    match event {
        ir::Event::Taken(shown) | ir::Event::Reveal { value: shown, .. } | ir::Event::Measure(_, shown) => {
            copies(shown)
        }
        ir::Event::Row(columns) => columns.iter().map(|(_, shown)| copies(shown)).sum(),
        ir::Event::Note(phrase) => phrase.values.iter().map(copies).sum(),
        ir::Event::Terms(_) | ir::Event::Line(_) => 0,
    }
}

fn named_size(name: &str, value: &Value) -> usize {
    name.len() / BYTES_PER_VALUE + size(value)
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(entries) => entries.iter().map(|(_, item)| size(item)).sum(),
        Value::List(items) | Value::Bag(items) => items.iter().map(size).sum(),
        Value::Record(fields) => fields.iter().map(|(name, item)| named_size(name, item)).sum(),
        Value::Member(Member::Named { identifier, title }) => (identifier.len() + title.len()) / BYTES_PER_VALUE,
        _ => 0,
    }
}
