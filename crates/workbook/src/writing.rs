//! A copy of the workbook with an answer in it.

use std::collections::BTreeSet;

use minmaxer_diagnostics::Diagnostic;
use minmaxer_sheets::Place;
use minmaxer_sheets::patch::{Change, NewValue, patch, patch_for_recalculation};

use crate::address::Cell;
use crate::book::Book;
use crate::calculation::Calculation;
use crate::graph::ZERO;
use crate::problem::Problem;
use crate::settings::warning;
use crate::value::Plain;

impl Problem<'_> {
    /// `bytes` are those that the book was read from. The warning names formulas that keep their old results until a
    /// spreadsheet works them out. The error completes the sentence "cannot change `x.xlsx`: ...".
    pub fn patched(&self, bytes: &[u8], point: &[f64]) -> Result<(Vec<u8>, Option<Diagnostic>), String> {
        let decided =
            self.decisions.iter().zip(point).map(|(decision, &value)| (decision.cell, Plain::Number(value.into())));
        let inputs: Vec<(Cell, Plain)> = self.inputs.iter().cloned().chain(decided).collect();
        let given: BTreeSet<Cell> = inputs.iter().map(|(cell, _)| *cell).collect();
        let mut changes: Vec<Change> = inputs.iter().map(|(cell, value)| change(self.book, *cell, value)).collect();
        let has_formula = |cell: &&Cell| self.book.cells.get(cell).is_some_and(|entry| entry.formula.is_some());
        if let Some(cell) = given.iter().find(has_formula) {
            return Err(format!("the cell {} holds a formula, which would have to be replaced", self.address(*cell)));
        }
        let formulas = self.book.formulas().map(|(cell, _)| cell);
        let formulas =
            formulas.filter(|cell| !given.contains(cell) && (self.book.is_stale || self.reached.contains(cell)));
        let left = results(&mut self.at(point), formulas, self.settings.sheet, &mut changes);
        let Some((first, others)) = left.split_first() else { return Ok((patch(bytes, &changes)?, None)) };
        let mut doubt = warning(format!("{}, so it was not updated in the copy", first.message));
        doubt
            .notes
            .extend((!others.is_empty()).then(|| format!("{} more cells were not updated either", others.len())));
        let hint = "Excel works them out when it opens the copy; in LibreOffice, press Ctrl+Shift+F9";
        Ok((patch_for_recalculation(bytes, &changes)?, Some(doubt.hint(hint))))
    }
}

/// A workbook that a script wrote, with the result of every formula saved in it.
pub fn recalculated(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut book = Book::read(bytes)?;
    book.cells.values_mut().filter(|entry| entry.formula.is_some()).for_each(|entry| entry.saved = None);
    let (nothing, mut changes) = (BTreeSet::new(), Vec::new());
    let formulas = book.formulas().map(|(cell, _)| cell);
    match results(&mut Calculation::new(&book, &nothing), formulas, book.active, &mut changes).first() {
        Some(trouble) => Err(trouble.message.clone()),
        None => patch(bytes, &changes),
    }
}

/// Adds a change for each result that is not the saved one, and says why of each cell that has none.
fn results(
    calculation: &mut Calculation<'_>,
    cells: impl Iterator<Item = Cell>,
    home: u32,
    changes: &mut Vec<Change>,
) -> Vec<Diagnostic> {
    let (book, mut left) = (calculation.book, Vec::new());
    for cell in cells {
        match calculation.value(cell) {
            Ok(value) => changes
                .extend(value.plain().filter(|&own| Some(own) != book.saved(cell)).map(|own| change(book, cell, own))),
            Err(trouble) => left.push(trouble.diagnostic(book, home, "a formula")),
        }
    }
    left
}

fn change(book: &Book, cell: Cell, value: &Plain) -> Change {
    let value = match value {
        Plain::Blank => NewValue::Empty,
        Plain::Number(number) => NewValue::Number(number.known().unwrap_or(f64::NAN)),
        Plain::Truth(truth) => NewValue::Truth(*truth != ZERO),
        Plain::Text(text) => NewValue::Text(text.to_string()),
        Plain::Error(error) => NewValue::Error(error.text().into()),
    };
    Change {
        sheet: book.sheets[cell.sheet as usize].clone(),
        place: Place { row: cell.row + 1, column: cell.column + 1 },
        value,
    }
}
