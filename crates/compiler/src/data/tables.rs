//! A table's rows and columns, and their names.

use std::collections::BTreeMap;

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::Type;
use minmaxer_sheets::{Cell, Content, Grid, Origin};
use minmaxer_syntax::tree::Name;
use unicode_normalization::UnicodeNormalization;

use super::extending::Extension;

#[derive(Default)]
pub(crate) struct Table {
    pub columns: Vec<Column>,
    /// Where on which sheet it was found, if on one.
    pub whereabouts: Option<String>,
}

pub(crate) struct Column {
    pub name: String,
    pub header: Span,
    /// Whether this column names the rows.
    pub names_rows: bool,
    pub cells: Vec<Cell>,
    pub ty: Type,
    /// A cell's bits for each row.
    pub values: Vec<i64>,
    /// Reported only if the model reads the column.
    pub complaint: Option<Diagnostic>,
    /// `None` for one of the table's own.
    pub extension: Option<Extension>,
}

/// A row's or column's name in a model: lower case, with `_` for each run of anything but letters and digits.
pub(crate) fn identifier(title: &str) -> String {
    let mut name = String::new();
    let lower = title.to_lowercase();
    let composed = if lower.is_ascii() { lower } else { lower.nfc().collect() };
    for letter in composed.chars() {
        if letter != '_' && (letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter)) {
            name.push(letter);
        } else if !name.ends_with('_') {
            name.push('_');
        }
    }
    name
}

impl Table {
    /// The table with its columns not yet typed, its rows as members, and the first mistake in its shape.
    pub fn new(name: &Name, grid: &Grid) -> (Table, Vec<Member>, Option<Diagnostic>) {
        let Some((header, rows)) = grid.split_first().filter(|(_, rows)| !rows.is_empty()) else {
            let complaint = Diagnostic::mistake(name.span, format!("the table `{}` has no rows", name.text))
                .hint("a table needs a line of column names, and then a line for each row");
            return (Table::default(), Vec::new(), Some(complaint));
        };
        let mut beyond = rows.iter().flat_map(|row| row.iter().skip(header.len()));
        let mut complaint = beyond.find(|cell| cell.content != Content::Empty).map(|cell| {
            Diagnostic::mistake(cell.span, "this cell has no column").hint("the row has more cells than the header")
        });

        let mut columns: Vec<Column> =
            header.iter().enumerate().map(|(at, head)| Column::new(head, rows, at)).collect();
        let mut seen = BTreeMap::new();
        for at in 0..columns.len() {
            if let Some(first) = seen.insert(columns[at].name.clone(), at) {
                let message = format!("two columns are named `{}`", columns[at].name);
                let repeated =
                    Diagnostic::mistake(columns[at].header, message).related(columns[first].header, "the other");
                columns[first].complaint = Some(repeated);
            }
        }
        let names = columns.iter().position(|column| column.name == "name");
        let names = names.or_else(|| columns.first().filter(|first| first.is_text()).map(|_| 0));
        let Some(names) = names else {
            return (
                Table { columns, whereabouts: None },
                (1..=rows.len() as i64).map(Member::Row).collect(),
                complaint,
            );
        };
        columns[names].names_rows = true;
        complaint = complaint.or_else(|| columns[names].check_names().err());
        let member = |cell: &Cell| Member::Named { identifier: identifier(&cell.text), title: cell.text.clone() };
        let members = columns[names].cells.iter().map(member).collect();
        (Table { columns, whereabouts: None }, members, complaint)
    }

    /// For a complaint that may come of reading the wrong part of a workbook.
    pub fn noted(&self, mut complaint: Diagnostic) -> Diagnostic {
        complaint.notes.extend(self.whereabouts.clone());
        complaint
    }

    /// `Cost ($)` is `cost_`, and also answers to `cost` if no other column does.
    pub fn column(&self, name: &str) -> Option<usize> {
        let exactly = self.columns.iter().position(|column| column.name == name);
        exactly.or_else(|| self.columns.iter().position(|column| column.name.trim_matches('_') == name))
    }

    pub fn is_blank(&self, name: &str) -> bool {
        let column = self.column(name).map(|at| &self.columns[at]);
        column.is_some_and(|column| column.filled().next().is_none() && column.values.iter().all(|&bits| bits == 0))
    }

    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns
            .iter()
            .filter(|column| !column.names_rows && !column.name.is_empty())
            .map(|column| &column.name[..])
    }
}

impl Column {
    fn new(head: &Cell, rows: &[Vec<Cell>], at: usize) -> Column {
        let cell = |row: &Vec<Cell>| {
            let span = row.last().map_or(head.span, |last| last.span);
            row.get(at).cloned().unwrap_or(Cell {
                text: String::new(),
                content: Content::Empty,
                span,
                origin: Origin::Typed,
            })
        };
        let cells = rows.iter().map(cell).collect();
        let (name, header) = (identifier(&head.text), head.span);
        Column {
            name,
            header,
            names_rows: false,
            cells,
            ty: Type::Unknown,
            values: Vec::new(),
            complaint: None,
            extension: None,
        }
    }

    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.content != Content::Empty)
    }

    /// Whether most of the filled cells are words.
    pub fn is_text(&self) -> bool {
        2 * self.filled().filter(|cell| cell.content == Content::Text).count() > self.filled().count()
    }

    pub fn check_unbroken(&self) -> Result<(), Diagnostic> {
        match self.cells.iter().find(|cell| cell.is_broken()) {
            Some(Cell { content: Content::Doubtful { why, hint }, span, .. }) => {
                Err(Diagnostic::mistake(*span, why).hint(hint))
            }
            _ => Ok(()),
        }
    }

    pub fn staleness(&self) -> Option<Diagnostic> {
        let cell = self.cells.iter().find(|cell| cell.origin == Origin::StaleFormula)?;
        let message = format!("the saved values of the formulas in the column `{}` may be out of date", self.name);
        Some(Diagnostic::warning(cell.span, message).hint(
            "a program has changed this workbook; open it in Excel or LibreOffice, recalculate it, and save it again",
        ))
    }

    fn check_names(&self) -> Result<(), Diagnostic> {
        self.check_unbroken()?;
        let mut seen = BTreeMap::new();
        for cell in &self.cells {
            if cell.content == Content::Empty {
                return Err(Diagnostic::mistake(cell.span, "this row has no name").hint("name it, or remove the row"));
            }
            let name = identifier(&cell.text);
            if let Some(first) = seen.insert(name.clone(), cell.span) {
                return Err(Diagnostic::mistake(cell.span, format!("two rows are named `{name}`"))
                    .related(first, "the other")
                    .hint("give each row a name of its own"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn titles_become_names() {
        let names = ["Chun-Li", "Épée  longue", "Cost ($)", "Карта 2", "E\u{301}pe\u{301}e"].map(identifier);
        assert_eq!(names, ["chun_li", "épée_longue", "cost_", "карта_2", "épée"]);
    }
}
