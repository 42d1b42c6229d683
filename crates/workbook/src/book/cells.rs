//! The cells of one sheet, with their saved values and formulas.

use std::collections::HashMap;
use std::sync::Arc;

use minmaxer_sheets::package::unescaped;

use super::tags::{Tag, walk};
use super::{Book, Entry, Formula};
use crate::address::{Area, COLUMNS, Cell, ROWS};
use crate::formula::Expression;
use crate::value::{Error, Plain};

/// The most cells with anything in them. They take up to a gigabyte if all have formulas.
const MOST_CELLS: usize = 2_000_000;

pub(super) fn read(book: &mut Book, sheet: u32, strings: &[Arc<str>], (part, xml): (&str, &str)) -> Result<(), String> {
    let damaged = |why: String| format!("its part `{part}` is damaged: {why}");
    let (mut cell, mut next_row, mut next_column) = (Cell { sheet, row: 0, column: 0 }, 0, 0);
    let (mut kind, mut inline, mut is_in_cell) = (String::new(), RichText::default(), false);
    let (mut formula_kind, mut filled, mut share) = (String::new(), None, None);
    let mut shared: HashMap<Option<u32>, Arc<Formula>> = HashMap::new();
    let (mut cells_filled, mut spills) = (0, false);
    walk(part, xml, |tag| {
        inline.see(&tag);
        match tag {
            // A row or a cell with no address follows the one before it.
            Tag::Open("row", row) => {
                cell.row = row.number("r").map_or(next_row, |number| number.saturating_sub(1)).min(ROWS - 1);
                (next_row, next_column) = (cell.row + 1, 0);
                book.hidden_rows.extend(row.is_set("hidden").then_some((sheet, cell.row)));
            }
            Tag::Open("filters" | "customFilters" | "top10", _) => _ = book.filtered_sheets.insert(sheet),
            Tag::Open("c", written) => {
                let next = Some(Cell { column: next_column, ..cell }).filter(|next| next.column < COLUMNS);
                let at = written.get("r").map_or(next, |address| Cell::parse(sheet, &address));
                cell = at.ok_or_else(|| damaged(format!("a cell of row {} is off the sheet", cell.row + 1)))?;
                (next_column, kind, is_in_cell) = (cell.column + 1, written.text("t"), true);
                spills = written.get("cm").is_some();
            }
            Tag::Close("c", _) => is_in_cell = false,
            _ if !is_in_cell => {}
            Tag::Close("is", _) => book.entry(cell)?.saved = Some(Plain::Text(inline.take())),
            Tag::Close("v", text) if text.is_empty() && kind != "str" => {}
            Tag::Close("v", text) => {
                let unreadable = || damaged(format!("the value of {} cannot be read", cell.address()));
                book.entry(cell)?.saved = Some(value(&kind, text, strings).ok_or_else(unreadable)?);
            }
            Tag::Open("f", formula) => {
                (formula_kind, share) = (formula.text("t"), formula.number("si"));
                filled = Area::parse(sheet, &formula.text("ref")).filter(|area| area.first == cell);
            }
            Tag::Close("f", "") if formula_kind == "shared" => {
                let lost = || damaged(format!("{} shares a formula that is not there", cell.address()));
                book.entry(cell)?.formula = Some(shared.get(&share).ok_or_else(lost)?.clone());
            }
            Tag::Close("f", text) if !text.is_empty() || formula_kind == "dataTable" => {
                let expression = match formula_kind.as_str() {
                    "dataTable" => Expression::Unsupported("a what-if data table"),
                    _ => Expression::parse(text, book, cell),
                };
                let array =
                    matches!(formula_kind.as_str(), "array" | "dataTable").then(|| filled.unwrap_or(cell.into()));
                let formula = Arc::new(Formula { expression, text: text.into(), origin: cell, array, spills });
                let area = array.unwrap_or(cell.into());
                cells_filled += area.count();
                if cells_filled > MOST_CELLS as u64 {
                    return Err(too_many());
                }
                for member in area.cells() {
                    book.entry(member)?.formula = Some(formula.clone());
                }
                if formula_kind == "shared" {
                    shared.insert(share, formula);
                }
            }
            _ => {}
        }
        Ok(())
    })
}

impl Book {
    pub(super) fn entry(&mut self, cell: Cell) -> Result<&mut Entry, String> {
        if self.cells.len() > MOST_CELLS { Err(too_many()) } else { Ok(self.cells.entry(cell).or_default()) }
    }
}

fn too_many() -> String {
    "it has more than 2,000,000 cells in use, the limit for a workbook to be solved".into()
}

/// `kind` is the cell's attribute `t`.
pub(super) fn value(kind: &str, text: &str, strings: &[Arc<str>]) -> Option<Plain> {
    Some(match kind {
        "s" => Plain::Text(strings.get(text.trim().parse::<usize>().ok()?)?.clone()),
        "str" | "inlineStr" | "d" => Plain::Text(unescaped(text).into()),
        "b" => Plain::Truth(matches!(text.trim(), "1" | "true").into()),
        "e" => Plain::Error(Error::parse(text.trim())),
        _ => Plain::Number(text.trim().parse::<f64>().ok().filter(|number| number.is_finite())?.into()),
    })
}

/// Gathers the runs of a text, without the guides to its pronunciation.
#[derive(Default)]
pub(super) struct RichText {
    text: String,
    is_in_guide: bool,
}

impl RichText {
    pub fn see(&mut self, tag: &Tag<'_>) {
        match *tag {
            Tag::Open("rPh", _) => self.is_in_guide = true,
            Tag::Close("rPh", _) => self.is_in_guide = false,
            Tag::Close("t", text) if !self.is_in_guide => self.text += text,
            _ => {}
        }
    }

    pub fn take(&mut self) -> Arc<str> {
        unescaped(&std::mem::take(&mut self.text)).into()
    }
}
