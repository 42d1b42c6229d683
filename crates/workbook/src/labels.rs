//! What a person would call a cell: its defined name, or the words beside and above it.

use std::collections::HashMap;

use crate::address::{Area, Cell};
use crate::book::Book;
use crate::formula::Expression;
use crate::value::Plain;

/// How far to the left of a range, and above it, a label is looked for.
const FARTHEST: u32 = 12;
/// In characters.
const LONGEST: usize = 40;

pub(crate) struct Labels<'b> {
    book: &'b Book,
    names: HashMap<Cell, &'b str>,
}

impl Book {
    /// The names that stand for one cell each.
    pub(crate) fn named_cells(&self, sheet: u32) -> impl Iterator<Item = (Cell, &str)> {
        self.own_names(sheet).filter_map(move |name| {
            let Expression::Reference(reference) = &name.expression else { return None };
            let area = reference.area(Cell::default(), Cell { sheet, ..Cell::default() });
            (area.count() == 1).then_some((area.first, name.spelling.as_str()))
        })
    }
}

impl<'b> Labels<'b> {
    pub fn new(book: &'b Book, sheet: u32) -> Self {
        Labels { book, names: book.named_cells(sheet).collect() }
    }

    /// For a cell of `block`. Empty if there is none.
    pub fn of(&self, cell: Cell, block: Area) -> String {
        let (beside, above) = (
            self.beside(Cell { column: block.first.column, ..cell }, block),
            self.above(Cell { row: block.first.row, ..cell }),
        );
        let label = match (block.rows, block.columns) {
            (1, 1) => {
                let name = self.names.get(&cell).map(|name| name.to_string());
                let over = cell.row.checked_sub(1).and_then(|row| self.words(Cell { row, ..cell }));
                let next = cell.column.checked_sub(1).and_then(|column| self.words(Cell { column, ..cell }));
                next.or(over).or(name).or(beside).or(above)
            }
            (1, _) => above.or(beside),
            (_, 1) => beside.or(above),
            _ => Some([beside, above].into_iter().flatten().collect::<Vec<_>>().join(", ")),
        };
        label.unwrap_or_default()
    }

    /// The nearest words to the left. In a table that has none, the first column and its heading, as in "Turn 3".
    fn beside(&self, cell: Cell, block: Area) -> Option<String> {
        let leftwards =
            || (cell.column.saturating_sub(FARTHEST)..cell.column).rev().map(|column| Cell { column, ..cell });
        leftwards().find_map(|other| self.words(other)).or_else(|| {
            let first = leftwards().take_while(|&other| self.book.saved(other).is_some()).last()?;
            let heading = self.above(Cell { row: block.first.row, ..first }).filter(|_| block.rows > 1)?;
            Some(format!("{heading} {}", self.book.saved(first)?))
        })
    }

    fn above(&self, cell: Cell) -> Option<String> {
        (cell.row.saturating_sub(FARTHEST)..cell.row).rev().find_map(|row| self.words(Cell { row, ..cell }))
    }

    /// Signs such as `<=` stand in cells of their own, and are no labels.
    fn words(&self, cell: Cell) -> Option<String> {
        let Plain::Text(text) = self.book.saved(cell)? else { return None };
        let text = text.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ");
        let text = text.trim_end_matches([':', '=', ' ']);
        let short =
            text.char_indices().nth(LONGEST).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]));
        text.chars().any(char::is_alphanumeric).then_some(short)
    }
}
