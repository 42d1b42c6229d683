//! `extend`, which gives a table more columns from another place, matching rows by their names.

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, Span, listing};
use minmaxer_sheets::{Cell, Content, Origin};
use minmaxer_syntax::tree::Name;

use super::{Column, Declared, Model, Table, TypeKind, identifier};
use crate::loading::Files;

/// Where a column that was added to its table is written.
#[derive(Clone)]
pub(crate) struct Extension {
    /// The name after `extend`.
    pub declared: Span,
    /// Its place among the columns there.
    pub column: usize,
    /// For each row of the table, its place among the rows there, unless it is left out.
    pub rows: Vec<Option<usize>>,
}

impl Model<'_> {
    pub(super) fn extend(&mut self, name: &Name, files: &Files) -> Result<(), Diagnostic> {
        let index = self.extended(name)?;
        let grid = &files.grids[&name.span];
        let (more, _, complaint) = Table::new(name, grid);
        let more = Table { whereabouts: files.whereabouts(grid), ..more };
        let rows = complaint.map_or_else(|| self.matched_rows(index, name, &more), Err);
        // The columns are added even after a mistake, so that their uses raise nothing.
        let places = rows.clone().unwrap_or_else(|_| vec![None; self.types[index].members.len()]);
        let mut outcome = rows.map(drop).map_err(|complaint| more.noted(complaint));
        let TypeKind::Table(table) = &mut self.types[index].kind else { return outcome };
        for (place, column) in more.columns.into_iter().enumerate().filter(|(_, column)| !column.names_rows) {
            if let Some(first) = table.columns.iter().find(|own| own.name == column.name && !own.name.is_empty()) {
                let repeated = Diagnostic::mistake(
                    column.header,
                    format!("`{}` has a column `{}` already", name.text, column.name),
                )
                .related(first.header, "the other")
                .hint("`extend` only adds columns; give this one another name");
                outcome = outcome.and(Err(repeated));
                continue;
            }
            let empty =
                Cell { text: String::new(), content: Content::Empty, span: column.header, origin: Origin::Typed };
            let cells = places.iter().map(|row| row.map_or(&empty, |row| &column.cells[row]).clone()).collect();
            let extension = Some(Extension { declared: name.span, column: place, rows: places.clone() });
            table.columns.push(Column { cells, extension, ..column });
        }
        outcome
    }

    /// The table's place among the types.
    fn extended(&self, name: &Name) -> Result<usize, Diagnostic> {
        let table = |declared: &Declared<'_>| match *declared {
            Declared::Type(index) if self.types[index].table().is_some() => Some(index),
            _ => None,
        };
        self.names.get(name.text.as_str()).and_then(|(declared, _)| table(declared)).ok_or_else(|| {
            let tables = self.names.iter().filter(|(_, (declared, _))| table(declared).is_some());
            Diagnostic::mistake(name.span, format!("there is no table `{}` to extend", name.text))
                .hint("`extend` adds columns to a `table`")
                .suggest(&name.text, tables.map(|(name, _)| *name))
        })
    }

    fn matched_rows(&self, index: usize, name: &Name, more: &Table) -> Result<Vec<Option<usize>>, Diagnostic> {
        let info = &self.types[index];
        let is_named = !matches!(info.members.first(), Some(Member::Row(_)));
        let Some(names) = more.columns.iter().find(|column| column.names_rows && is_named) else {
            return Err(Diagnostic::mistake(name.span, "`extend` matches rows by their names, and these have none")
                .hint("give both tables a column headed `name`"));
        };
        let mut rows: Vec<Option<usize>> = vec![None; info.members.len()];
        for (place, cell) in names.cells.iter().enumerate() {
            let Some(number) = info.named_by(&cell.text) else {
                return Err(Diagnostic::mistake(cell.span, format!("`{}` has no row `{}`", info.name, cell.text))
                    .hint(format!("`extend` adds columns, not rows; its rows are {}", listing(info.numbers.keys())))
                    .suggest(&identifier(&cell.text), info.numbers.keys().map(String::as_str)));
            };
            if let Some(first) = rows[number as usize - 1].replace(place) {
                return Err(Diagnostic::mistake(cell.span, format!("two rows here are for `{}`", cell.text))
                    .related(names.cells[first].span, "the other"));
            }
        }
        Ok(rows)
    }
}
