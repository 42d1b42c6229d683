//! Warnings about a question that can be answered, but may not be the one that was meant.

use std::collections::BTreeSet;

use minmaxer_diagnostics::Diagnostic;

use crate::address::Cell;
use crate::problem::Problem;
use crate::request::Request;
use crate::settings::warning;
use crate::value::Plain;

impl Problem<'_> {
    pub(crate) fn doubts(&self, request: &Request) -> Vec<Diagnostic> {
        let rounding = self.book.rounds_as_shown.then(|| {
            warning("the workbook has \"Set precision as displayed\" on, but its cells are not rounded here")
                .hint("Excel may give other numbers; switch that off, and use `ROUND` where it matters")
        });
        let overwritten = self.overwritten().filter(|_| !request.changes.is_empty());
        rounding.into_iter().chain(overwritten).chain(self.empty_sides()).collect()
    }

    /// A range that is one row too long takes in a heading or a total.
    fn overwritten(&self) -> Option<Diagnostic> {
        self.decisions.iter().find_map(|decision| {
            let entry = self.book.cells.get(&decision.cell)?;
            let what = match (&entry.formula, &entry.saved) {
                (Some(_), _) => "a formula",
                (_, Some(Plain::Text(text))) if !text.trim().is_empty() => "a text",
                _ => return None,
            };
            let cell = self.address(decision.cell);
            let doubt = warning(format!("the decision cell {cell} holds {what}, which gives way to a number"));
            Some(doubt.hint("if that is not meant, leave the cell out of `--change`"))
        })
    }

    /// Saved constraints often have an empty cell for 0. In one that was just typed, it is more likely a slip.
    fn empty_sides(&self) -> impl Iterator<Item = Diagnostic> {
        let home = Cell { sheet: self.settings.sheet, ..Cell::default() };
        let typed = &self.settings.constraints[self.settings.saved_constraints..];
        let sides = typed.iter().flat_map(|constraint| constraint.right.iter().chain([&constraint.left]));
        let areas = sides.filter_map(|side| side.expression.area(self.book, home, home));
        let cells: BTreeSet<Cell> = areas.filter(|area| area.count() == 1).map(|area| area.first).collect();
        let empty =
            cells.into_iter().filter(|cell| !self.book.cells.contains_key(cell) && !self.reached.contains(cell));
        empty.map(|cell| {
            warning(format!("the cell {} of a `--require` is empty, so it counts as 0", self.address(cell)))
        })
    }
}
