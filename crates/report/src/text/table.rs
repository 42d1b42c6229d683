//! The turn table, aligned in columns.

use std::collections::BTreeMap;

use minmaxer_answers::{Named, Play, Value};
use unicode_width::UnicodeWidthStr;

use super::layout::{Block, FILES_HAVE_ALL, INDENT, KEPT_AT_EACH_END, MOST_LINES, headed, left_out};
use super::words::tidied;
use crate::printable::{printable, shortened};

/// A wider table is cut into panels, one below the other, that each repeat its first column.
const PANEL_WIDTH: usize = 120;
const MOST_PANELS: usize = 4;
/// In characters.
const LONGEST_CELL: usize = 100;
const GUTTER: &str = "  ";

/// One table for each distinct set of columns, in the order in which they first appear.
pub(super) fn turn_tables(play: &Play) -> Block {
    let mut places = BTreeMap::new();
    let mut tables: Vec<Vec<&[Named]>> = Vec::new();
    for row in play.rows() {
        let names: Vec<String> = spread(row).map(|(name, _)| name).collect();
        let place = *places.entry(names).or_insert_with(|| {
            tables.push(Vec::new());
            tables.len() - 1
        });
        tables[place].push(row);
    }
    let drawn: Vec<Block> = tables.iter().map(|rows| table(rows)).filter(|lines| !lines.is_empty()).collect();
    headed(if drawn.len() > 1 { "Turn tables" } else { "Turn table" }, drawn.join(&String::new()))
}

fn spread(row: &[Named]) -> impl Iterator<Item = (String, &Value)> {
    row.iter().flat_map(|(name, value)| value.spread(name))
}

/// All rows have the same columns.
pub(super) fn table(rows: &[&[Named]]) -> Block {
    let skipped = if rows.len() > MOST_LINES { rows.len() - 2 * KEPT_AT_EACH_END } else { 0 };
    let shown = rows.iter().take(KEPT_AT_EACH_END).chain(rows.iter().skip(KEPT_AT_EACH_END + skipped));
    let mut columns: Vec<Column> = spread(rows[0]).map(|(name, _)| Column::new(&name)).collect();
    for row in shown {
        for (column, (_, value)) in columns.iter_mut().zip(spread(row)) {
            column.is_numbers &= matches!(value, Value::Whole(_) | Value::Real(_));
            column.add(&tidied(value).to_string());
        }
    }
    let Some((first, others)) = columns.split_first() else { return Vec::new() };
    let panels = panels(first, others);
    let draw = |panel: &&[Column]| {
        let line = |row: usize| {
            let cells: Vec<String> = std::iter::once(first).chain(*panel).map(|column| column.padded(row)).collect();
            format!("{INDENT}{}", cells.join(GUTTER))
        };
        let mut lines: Block = (0..first.cells.len()).map(line).collect();
        if skipped > 0 {
            lines.insert(1 + KEPT_AT_EACH_END, left_out(skipped, "row", FILES_HAVE_ALL));
        }
        lines
    };
    let mut lines = panels.iter().take(MOST_PANELS).map(draw).collect::<Vec<Block>>().join(&String::new());
    if panels.len() > MOST_PANELS {
        lines.push(left_out(panels[MOST_PANELS..].iter().map(|panel| panel.len()).sum(), "column", FILES_HAVE_ALL));
    }
    lines
}

/// The columns that stand beside the first in each panel. There is always a panel.
fn panels<'a>(first: &Column, others: &'a [Column]) -> Vec<&'a [Column]> {
    let mut panels = Vec::new();
    let (mut start, mut width) = (0, 0);
    for (at, column) in others.iter().enumerate() {
        if at > start && INDENT.len() + first.width + width + GUTTER.len() + column.width > PANEL_WIDTH {
            panels.push(&others[start..at]);
            (start, width) = (at, 0);
        }
        width += GUTTER.len() + column.width;
    }
    panels.push(&others[start..]);
    panels
}

struct Column {
    /// The heading first.
    cells: Vec<String>,
    width: usize,
    is_numbers: bool,
}

impl Column {
    fn new(heading: &str) -> Self {
        let mut column = Self { cells: Vec::new(), width: 0, is_numbers: true };
        column.add(heading);
        column
    }

    fn add(&mut self, text: &str) {
        let cell = printable(&shortened(text, LONGEST_CELL));
        self.width = self.width.max(cell.width());
        self.cells.push(cell);
    }

    fn padded(&self, row: usize) -> String {
        let cell = &self.cells[row];
        let padding = " ".repeat(self.width - cell.width());
        if self.is_numbers { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
    }
}
