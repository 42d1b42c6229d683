//! A copy of the workbook with new values in it, and the formulas that follow from them worked out.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_diagnostics::Diagnostic;
use minmaxer_sheets::Place;
use minmaxer_sheets::patch::{Change, NewValue, patch, patch_for_recalculation, patch_over_formulas};

use crate::address::Cell;
use crate::book::Book;
use crate::calculation::Calculation;
use crate::graph::ZERO;
use crate::problem::Problem;
use crate::reach;
use crate::settings::warning;
use crate::value::{Error, Plain};

/// The new bytes. The warning names formulas that keep their old results until a spreadsheet works them out. The error
/// completes the sentence "cannot change `x.xlsx`: ...".
type Written = Result<(Vec<u8>, Option<Diagnostic>), String>;

impl Problem<'_> {
    /// `bytes` are those that the book was read from. A formula in a cell that is decided or set gives way to its value.
    pub fn patched(&self, bytes: &[u8], point: &[f64]) -> Written {
        let decided =
            self.decisions.iter().zip(point).map(|(decision, &value)| (decision.cell, Plain::Number(value.into())));
        let inputs = self.inputs.iter().cloned().chain(decided).collect();
        written(self.book, bytes, &inputs, &self.reached, self.settings.sheet)
    }
}

/// A workbook with new values in some cells, and in all that follow from them.
pub fn updated(bytes: &[u8], changes: &[Change]) -> Written {
    let book = Book::read(bytes)?;
    let input = |Change { sheet, place, value }: &Change| {
        let sheet = book.sheet_named(sheet).ok_or_else(|| format!("it has no sheet `{sheet}`"))?;
        let value = match value {
            NewValue::Empty => Plain::Blank,
            NewValue::Number(number) => Plain::Number((*number).into()),
            NewValue::Truth(truth) => Plain::Truth((*truth).into()),
            NewValue::Text(text) => Plain::Text(text.as_str().into()),
            NewValue::Error(name) => Plain::Error(Error::parse(name)),
        };
        Ok((Cell { sheet, row: place.row.saturating_sub(1), column: place.column.saturating_sub(1) }, value))
    };
    let inputs: BTreeMap<Cell, Plain> = changes.iter().map(input).collect::<Result<_, String>>()?;
    // No sheet is at home, so that each cell is named with its own.
    written(&book, bytes, &inputs, &reach::reached(&book, inputs.keys().copied()), u32::MAX)
}

fn written(book: &Book, bytes: &[u8], inputs: &BTreeMap<Cell, Plain>, reached: &BTreeSet<Cell>, home: u32) -> Written {
    let kept = || book.formulas().filter(|(cell, _)| !inputs.contains_key(cell));
    if let Some((cell, formula)) = kept().find(|(_, formula)| inputs.contains_key(&formula.origin)) {
        let (cell, origin) = (book.address(cell, home), book.address(formula.origin, home));
        return Err(format!("the formula of {origin} is filled into {cell}; type a number into {origin} first"));
    }
    let mut changes: Vec<Change> = inputs.iter().map(|(cell, value)| change(book, *cell, value)).collect();
    let has_formula = |cell: &Cell| book.cells.get(cell).is_some_and(|entry| entry.formula.is_some());
    let plain = inputs.keys().any(has_formula).then(|| patch_over_formulas(bytes, &changes)).transpose()?;
    let bytes = plain.as_deref().unwrap_or(bytes);

    let mut calculation = Calculation::new(book, reached);
    inputs.iter().for_each(|(cell, value)| calculation.input(*cell, value.clone().into()));
    let is_due = |cell: &Cell| book.is_stale || reached.contains(cell) || book.saved(*cell).is_none();
    let left = results(&mut calculation, kept().map(|(cell, _)| cell).filter(is_due), home, &mut changes);
    let Some((first, others)) = left.split_first() else { return Ok((patch(bytes, &changes)?, None)) };
    let mut doubt = warning(format!("{}, so it keeps its old value for now", first.message));
    doubt.notes.extend((!others.is_empty()).then(|| format!("cells that keep their old values: {}", left.len())));
    let hint = "Excel works them out when it opens the file; in LibreOffice, press Ctrl+Shift+F9";
    Ok((patch_for_recalculation(bytes, &changes)?, Some(doubt.hint(hint))))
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
