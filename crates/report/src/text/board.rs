//! An array over a board's cells, drawn as the board.

use std::collections::BTreeMap;

use minmaxer_answers::{Member, Value};
use unicode_width::UnicodeWidthStr;

use super::layout::{Block, INDENT, WIDTH};
use super::words::tidied;
use crate::printable::printable;

/// One line for each `y`. `None` if the value is no such array, or is too wide to draw.
pub(super) fn board(name: &str, value: &Value) -> Option<Block> {
    let Value::Array(entries) = value else { return None };
    let mut rows: BTreeMap<i64, Vec<(i64, String)>> = BTreeMap::new();
    for (key, item) in entries {
        let Value::Member(Member::Cell(x, y)) = key else { return None };
        let text = if *item == Value::None { ".".to_string() } else { printable(&tidied(item).to_string()) };
        rows.entry(*y).or_default().push((*x, text));
    }
    let longest_row = rows.values().map(Vec::len).max()?;
    let widest = rows.values().flatten().map(|(_, text)| text.width()).max()?;
    // The shorter rows of a hexagon start half a cell further in, so a cell's width is even.
    let cell_width = (widest + 1).next_multiple_of(2);
    let labels: Vec<String> =
        rows.iter().map(|(y, row)| format!("({}, {y}) to ({}, {y})", row[0].0, row[row.len() - 1].0)).collect();
    let label_width = labels.iter().map(String::len).max()?;
    if 3 * INDENT.len() + label_width + longest_row * cell_width > WIDTH {
        return None;
    }
    let line = |(row, label): (&Vec<(i64, String)>, &String)| {
        let margin = " ".repeat((longest_row - row.len()) * cell_width / 2);
        let cells: String = row.iter().map(|(_, text)| text.clone() + &" ".repeat(cell_width - text.width())).collect();
        format!("{INDENT}{INDENT}{label:<label_width$}{INDENT}{margin}{cells}")
    };
    Some(std::iter::once(format!("{INDENT}{name}:")).chain(rows.values().zip(&labels).map(line)).collect())
}
