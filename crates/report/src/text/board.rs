//! An array over a board's cells, drawn as the board.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::{Member, Value};
use unicode_width::UnicodeWidthStr;

use super::layout::{Block, INDENT, WIDTH, entry};
use super::words::{rounded, tidied};
use crate::printable::printable;

/// The lengths that names are cut to, in turn, until the board fits.
const SHORT_NAMES: [usize; 4] = [7, 5, 3, 1];

/// `None` if the value is no such array, nor an array of them, or is too wide to draw.
pub(super) fn board(name: &str, value: &Value) -> Option<Block> {
    let Value::Array(entries) = value else { return None };
    let cell =
        |(key, _): &(Value, Value)| if let Value::Member(Member::Cell(x, y)) = key { Some((*x, *y)) } else { None };
    match entries.iter().map(|entry| Some((cell(entry)?, &entry.1))).collect::<Option<Vec<_>>>() {
        Some(cells) => drawn(name, &cells),
        None => {
            let boards = entries.iter().map(|(key, item)| board(&format!("{name}[{}]", key.key()), item));
            Some(boards.collect::<Option<Vec<Block>>>()?.concat())
        }
    }
}

/// One line for each `y`. A cell that is not given stays blank.
pub(super) fn drawn(name: &str, cells: &[((i64, i64), &Value)]) -> Option<Block> {
    let text = |item: &Value| if *item == Value::None { ".".to_string() } else { printable(&tidied(item).to_string()) };
    let in_full: Vec<String> = cells.iter().map(|(_, item)| text(item)).collect();
    let is_name = |item: &Value| matches!(item, Value::Truth(_) | Value::Member(Member::Named { .. }));
    let names: BTreeSet<&String> =
        cells.iter().zip(&in_full).filter(|((_, item), _)| is_name(item)).map(|(_, text)| text).collect();
    let lines = laid_out(cells, &in_full).or_else(|| {
        SHORT_NAMES.into_iter().find_map(|length| {
            let short = shortened(&names, length);
            let brief = |((_, item), text): (&(_, &Value), &String)| match item {
                Value::Real(real) => rounded(*real, 3).to_string(),
                _ => short.get(text.as_str()).unwrap_or(text).clone(),
            };
            let mut lines = laid_out(cells, &cells.iter().zip(&in_full).map(brief).collect::<Vec<_>>())?;
            let key: Vec<String> =
                short.iter().filter(|(name, own)| *name != own).map(|(name, own)| format!("{own} = {name}")).collect();
            lines.extend(entry("", key, ',').into_iter().map(|line| format!("{INDENT}{line}")));
            Some(lines)
        })
    })?;
    Some([vec![format!("{INDENT}{name}:")], lines].concat())
}

fn laid_out(cells: &[((i64, i64), &Value)], texts: &[String]) -> Option<Block> {
    let mut rows: BTreeMap<i64, BTreeMap<i64, &str>> = BTreeMap::new();
    for (&((x, y), _), text) in cells.iter().zip(texts) {
        rows.entry(y).or_default().insert(x, text);
    }
    // A grid counts from 1. Each row of a hexagon lies half a cell further along, so a cell's width is even.
    let is_hex = cells.iter().any(|&((x, y), _)| x < 1 || y < 1);
    let half = (texts.iter().map(|text| text.width()).max()? + 1).div_ceil(2);
    let halves = |x: i64, y: i64| 2 * x + if is_hex { y } else { 0 };
    let places = || cells.iter().map(|&((x, y), _)| halves(x, y));
    let (first, last) = (places().min()?, places().max()?);
    let label = |(y, row): (&i64, &BTreeMap<i64, &str>)| {
        Some(format!("({}, {y}) to ({}, {y})", row.keys().next()?, row.keys().next_back()?))
    };
    let labels: Vec<String> = rows.iter().map(label).collect::<Option<_>>()?;
    let label_width = labels.iter().map(String::len).max()?;
    if 3 * INDENT.len() + label_width + (last - first + 2) as usize * half > WIDTH {
        return None;
    }
    let line = |((&y, row), label): ((&i64, &BTreeMap<i64, &str>), &String)| {
        let mut line = String::new();
        for (&x, text) in row {
            line += &" ".repeat(((halves(x, y) - first) as usize * half).saturating_sub(line.width()));
            line += text;
        }
        format!("{INDENT}{INDENT}{label:<label_width$}{INDENT}{line}")
    };
    Some(rows.iter().zip(&labels).map(line).collect())
}

/// The start of each name, with a number where two would be the same.
pub(crate) fn shortened<'a>(names: &BTreeSet<&'a String>, length: usize) -> BTreeMap<&'a str, String> {
    let mut taken = BTreeSet::new();
    let short = |name: &&'a String| {
        let start = |length: usize| name.chars().filter(|letter| *letter != ' ').take(length).collect::<String>();
        let numbered = (2..).map(|number| format!("{}{number}", start((length - 1).max(1))));
        let own = std::iter::once(start(length)).chain(numbered).find(|own| taken.insert(own.clone()));
        (name.as_str(), own.unwrap_or_default())
    };
    names.iter().map(short).collect()
}
