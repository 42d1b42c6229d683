//! The options that say what to solve in a workbook. Cells are written as in a formula, and may be defined names.

use std::ops::RangeInclusive;

use minmaxer_answers::Aim;
use minmaxer_workbook::Change;

use crate::Options;

impl Options {
    /// Picks one of the Solver models in a workbook. Cells that name no sheet are on this one.
    pub fn sheet(mut self, name: impl Into<String>) -> Self {
        self.workbook.sheet = Some(name.into());
        self
    }

    /// The objective cell of a workbook, in place of any that Solver saved.
    pub fn maximize(mut self, cell: impl Into<String>) -> Self {
        self.workbook.objective = Some((Aim::Maximize, cell.into()));
        self
    }

    /// Like [`Options::maximize`].
    pub fn minimize(mut self, cell: impl Into<String>) -> Self {
        self.workbook.objective = Some((Aim::Minimize, cell.into()));
        self
    }

    /// Adds decision cells of a workbook, whose saved Solver settings are then not used. An end may be infinite.
    pub fn change(mut self, cells: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        self.workbook.changes.push(Change { cells: cells.into(), low: *range.start(), high: *range.end() });
        self
    }

    /// Whether every decision cell of a workbook must hold a whole number.
    pub fn whole(mut self, is_whole: bool) -> Self {
        self.workbook.is_whole = is_whole;
        self
    }

    /// Adds a constraint to a workbook, as a formula that must be true: `B7 <= 100`.
    pub fn require(mut self, formula: impl Into<String>) -> Self {
        self.workbook.requirements.push(formula.into());
        self
    }
}
