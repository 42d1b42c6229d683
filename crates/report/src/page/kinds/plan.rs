//! A play's choices as pictures: a timeline for a decision that recurs, and values for those that are made once.

use std::collections::BTreeSet;

use minmaxer_answers::{Event, Member, Play, Value};
use minmaxer_charts::{Axis, Board, BoardCell, Fill, Ink, Lane, Plot, Series, Shading, Shape, Spot, Timeline, Unit};

use super::values::{add_values, drawn_board, is_hex};
use super::{amount, gathered, unit_of, words};
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::text::plan::runs;
use crate::text::words::{as_value, counted};

const MOST_TIMELINES: usize = 8;
const MOST_LANES: usize = 20;
/// In characters.
const LONGEST_CAPTION: usize = 500;

struct Choice<'a> {
    seat: usize,
    option: &'a Value,
    unit: Option<&'static str>,
}

pub(super) fn add_plan(parts: &mut Parts, play: &Play) {
    add_values(parts, made_once(play).iter().map(|(root, value)| (*root, value)));
    let mut recurring = decisions(play);
    recurring.retain(|(_, choices)| choices.len() > 1);
    // Among several players, most decisions are small asides of the main one.
    if play.players > 1 {
        recurring.sort_by_key(|(_, choices)| std::cmp::Reverse(choices.len()));
    }
    let (mut room, mut others) = (if play.players > 1 { 2 } else { MOST_TIMELINES }, Vec::new());
    for (name, choices) in &recurring {
        if room > 0 && choices.iter().any(|choice| choice.option != choices[0].option) {
            parts.figure(moves(name, choices, play.players).unwrap_or_else(|| timeline(name, choices, play.players)));
            room -= 1;
        } else {
            others.push(vec![name.to_string(), told(choices)]);
        }
    }
    parts.table_or_fold("The other decisions", Table::new(["decision", "options, in order"], others));
}

fn decisions(play: &Play) -> Vec<(&str, Vec<Choice<'_>>)> {
    gathered(play.events.iter().filter_map(|event| match event {
        Event::Choice { decision, seat, option, unit } => {
            Some((decision.as_str(), Choice { seat: *seat, option, unit: *unit }))
        }
        _ => None,
    }))
}

/// The decisions that are made once, with those of one array together. A measure that holds just that array stands
/// for it, since it has the titles of the keys.
pub(super) fn made_once(play: &Play) -> Vec<(&str, Value)> {
    let once = decisions(play).into_iter().filter(|(_, choices)| choices.len() == 1).map(|(name, choices)| {
        let (root, keys) = name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, ""));
        (root, (Vec::from_iter(keys.split("][").filter(|key| !key.is_empty())), choices[0].option))
    });
    let titled = |root: &str, value: Value| {
        play.measure(root).filter(|own| own.spread(root) == value.spread(root)).cloned().unwrap_or(value)
    };
    gathered(once).into_iter().map(|(root, entries)| (root, titled(root, nested(entries)))).collect()
}

/// Decisions such as `ship[north][2]`, by their keys, as the array that they fill.
fn nested(entries: Vec<(Vec<&str>, &Value)>) -> Value {
    if let [(keys, option)] = &entries[..]
        && keys.is_empty()
    {
        return (*option).clone();
    }
    let key = |text: &str| match (text.parse(), text.split_once(',').map(|(x, y)| (x.parse(), y.parse()))) {
        (Ok(whole), _) => Value::Whole(whole),
        (_, Some((Ok(x), Ok(y)))) => Value::Member(Member::Cell(x, y)),
        _ => Value::Member(Member::Named { identifier: text.into(), title: text.into() }),
    };
    let split = entries.iter().map(|(keys, option)| match keys.split_first() {
        Some((first, rest)) => (*first, (rest.to_vec(), *option)),
        None => ("", (Vec::new(), *option)),
    });
    let item = |inner: Vec<(Vec<&str>, &Value)>| match inner.iter().all(|own| own.0.is_empty()) {
        true => inner.first().map_or(as_value(""), |own| own.1.clone()),
        false => nested(inner),
    };
    Value::Array(gathered(split).into_iter().map(|(first, inner)| (key(first), item(inner))).collect())
}

fn told(choices: &[Choice]) -> String {
    runs(&Vec::from_iter(choices.iter().map(|choice| (choice.option, choice.unit)))).join("; ")
}

fn timeline(name: &str, choices: &[Choice], players: usize) -> Figure {
    let noun = choices[0].unit.filter(|_| players <= 1).unwrap_or("choice");
    let across = Axis::new(noun, Unit::Whole);
    let numbered = || (1_u64..).zip(choices);
    let who = |seat: usize| if players > 1 { format!("Player {seat}") } else { String::new() };
    let title = format!("`{name}`, {noun} by {noun}");
    let figure = if choices.iter().all(|choice| amount(choice.option).is_some()) {
        let spots = numbered().map(|(turn, choice)| {
            let (y, tip) = (amount(choice.option).unwrap_or(0.0), format!("{noun} {turn}: {}", words(choice.option)));
            (choice.seat, Spot { x: turn as f64, y, tip, ..Spot::default() })
        });
        let shape = if players > 1 { Shape::Dots } else { Shape::Steps };
        let series = |(seat, spots)| Series { name: who(seat), ink: Ink::series(seat - 1), shape, spots };
        let up = Axis::new(name, unit_of(choices.iter().filter_map(|choice| amount(choice.option))));
        let series = gathered(spots).into_iter().map(series).collect();
        Figure::new(&title, &Plot { across, up, series, ..Plot::default() }, WIDTH)
    } else {
        let mut taken = gathered(numbered().map(|(turn, choice)| ((choice.seat, words(choice.option)), turn)));
        if taken.len() > MOST_LANES {
            taken.sort_by_key(|(_, turns)| std::cmp::Reverse(turns.len()));
            let others = taken.split_off(MOST_LANES - 1);
            let turns = BTreeSet::from_iter(others.iter().flat_map(|own| own.1.iter().copied()));
            taken.push(((0, counted(others.len() as u64, "other")), turns.into_iter().collect()));
        }
        taken.sort_by_key(|((seat, _), turns)| (*seat == 0, *seat, turns[0]));
        let lane = |((seat, option), turns): ((usize, String), Vec<u64>)| Lane {
            name: if players > 1 && seat > 0 { format!("{}: {option}", who(seat)) } else { option },
            ink: seat.checked_sub(1).map_or(Ink::Grey, Ink::series),
            stretches: turns.chunk_by(|one, next| one + 1 == *next).map(|run| (run[0], run[run.len() - 1])).collect(),
            words: counted(turns.len() as u64, if noun == "choice" { "time" } else { noun }),
        };
        Figure::new(&title, &Timeline { axis: across, lanes: taken.into_iter().map(lane).collect() }, WIDTH)
    };
    let all = Vec::from_iter(numbered());
    let row = |run: &[(u64, &Choice)]| {
        let ((first, choice), last) = (run[0], run[run.len() - 1].0);
        vec![
            if first == last { first.to_string() } else { format!("{first} to {last}") },
            who(choice.seat),
            words(choice.option),
        ]
    };
    let rows = all.chunk_by(|one, next| (one.1.seat, one.1.option) == (next.1.seat, next.1.option)).map(row);
    let caption = Some(told(choices) + ".")
        .filter(|told| players <= 1 && told.chars().count() <= LONGEST_CAPTION)
        .unwrap_or_default();
    figure.captioned(&caption).or_table(Table::new([noun, "who", name], rows))
}

/// Where each option is another cell: the board, with the moves numbered.
fn moves(name: &str, choices: &[Choice], players: usize) -> Option<Figure> {
    let place = |option: &Value| if let Value::Member(Member::Cell(x, y)) = option { Some((*x, *y)) } else { None };
    let cells: Vec<_> = choices.iter().map(|own| Some((place(own.option)?, own.option))).collect::<Option<_>>()?;
    let taken = BTreeSet::from_iter(cells.iter().map(|cell| cell.0));
    let (wide, high) = cells.iter().fold((0, 0), |most, &((x, y), _)| (most.0.max(x.abs()), most.1.max(y.abs())));
    if taken.len() < cells.len() || wide.max(high) > 30 {
        return None;
    }
    let cell = |(number, (choice, &((x, y), _))): (usize, (&Choice, &(_, _)))| {
        let (fill, tip) = (Fill::Kind(choice.seat - 1), format!("move {number}: Player {} at ({x}, {y})", choice.seat));
        BoardCell { x, y, fill, words: vec![number.to_string()], tip, is_ringed: false }
    };
    let mut board = Board {
        is_hex: is_hex(&cells),
        cells: (1..).zip(choices.iter().zip(&cells)).map(cell).collect(),
        ..Board::default()
    };
    if !board.is_hex {
        let free = (1..=high).flat_map(|y| (1..=wide).map(move |x| (x, y))).filter(|place| !taken.contains(place));
        board.cells.extend(free.map(|(x, y)| BoardCell { x, y, ..BoardCell::default() }));
    }
    let kinds = (1..=players).filter(|_| players > 1).map(|seat| format!("Player {seat}")).collect();
    board.shading = Shading { kinds, ..Shading::default() };
    Some(drawn_board(&format!("`{name}`, move by move"), &board, 1))
}
