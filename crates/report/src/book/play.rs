//! One play as sheets.

use std::collections::BTreeSet;

use minmaxer_answers::{Ending, Event, Play, Value};

use super::{Book, Cell, Role, Sheet};
use crate::columns::aligned;

/// The tables of one play, as a workbook.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn play_book(play: &Play) -> Book {
    let status = match play.ending {
        Ending::Finished => "finished",
        Ending::DeadEnd(_) => "dead_end",
        Ending::Mistake => "mistake",
        _ => unreachable!(),
    };
    with_play(Book::new(&crate::play_text(play), &play.setup, status, scores(play)), play)
}

pub(super) fn with_play(book: Book, play: &Play) -> Book {
    let main = main_table(play);
    let (name, book) = (main.name, book.with_main(main));
    let rest = [("Decisions", decisions as fn(&Play) -> Sheet), ("Measures", measures), ("Story", story)];
    rest.into_iter().filter(|(own, _)| *own != name).fold(book, |book, (_, sheet)| book.with(sheet(play)))
}

/// The whole turn table; or the plan, where the model tracks nothing; or else the measures.
pub(crate) fn main_table(play: &Play) -> Sheet {
    if play.rows().next().is_some() {
        turns(play)
    } else if play.plan().next().is_some() {
        decisions(play)
    } else {
        measures(play)
    }
}

pub(super) fn role_of(measure: &str) -> Role {
    if measure == "score" || measure.starts_with("score[") { Role::Objective } else { Role::Calculated }
}

fn scores(play: &Play) -> Vec<(String, Cell)> {
    let spread = play.measure("score").map(|score| score.spread("score")).unwrap_or_default();
    spread.into_iter().map(|(name, value)| (name, Role::Objective.value(value))).collect()
}

/// A column that is named like a decision is colored as one.
pub(super) fn turns(play: &Play) -> Sheet {
    let decisions: BTreeSet<&str> = play.plan().map(|(decision, _)| decision).collect();
    let (names, mut rows) = aligned(play.rows(), |value| Role::Calculated.value(value), Role::Label.text(""));
    for (column, _) in names.iter().enumerate().filter(|(_, name)| decisions.contains(name.as_str())) {
        for cell in rows.iter_mut().map(|row| &mut row[column]).filter(|cell| cell.role == Role::Calculated) {
            cell.role = Role::Decision;
        }
    }
    Sheet::new("Turns", names, rows)
}

fn decisions(play: &Play) -> Sheet {
    let width = if play.players > 1 { 3 } else { 2 };
    let rows = play.events.iter().filter_map(|event| {
        let Event::Choice { decision, seat, option, .. } = event else { return None };
        let row =
            [Role::Label.text(decision), Role::Decision.value(option), Role::Label.value(&Value::Whole(*seat as i64))];
        Some(row.into_iter().take(width).collect())
    });
    Sheet::new("Decisions", ["decision", "option", "seat"].into_iter().take(width), rows)
}

fn measures(play: &Play) -> Sheet {
    let spread = play.measures.iter().flat_map(|(name, value)| value.spread(name));
    let rows = spread.map(|(name, value)| vec![Role::Label.text(&name), role_of(&name).value(value)]);
    Sheet::new("Measures", ["measure", "value"], rows)
}

fn story(play: &Play) -> Sheet {
    let notes = play.events.iter().filter_map(|event| if let Event::Note(note) = event { Some(note) } else { None });
    Sheet::new("Story", ["note"], notes.map(|note| vec![Role::Remark.text(note)]))
}
