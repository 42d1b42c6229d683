//! The point that the workbook was saved at, and whether its formulas give here what they gave there.

use minmaxer_diagnostics::Diagnostic;

use crate::calculation::Calculation;
use crate::constraints;
use crate::decisions::Decision;
use crate::problem::Problem;
use crate::settings::warning;
use crate::value::{BLANK, Plain, Value};

/// Excel rounds some sums to 0 and adds in orders of its own, so results may differ by this share, or by this much.
const ALLOWANCE: f64 = 1e-7;
const MOST_NAMED: usize = 5;

impl Problem<'_> {
    pub(crate) fn saved_point(&self) -> Vec<f64> {
        let saved = |decision: &Decision| self.book.saved(decision.cell).and_then(Plain::known_number).unwrap_or(0.0);
        self.decisions.iter().map(saved).collect()
    }

    pub(crate) fn start(&self) -> Vec<f64> {
        self.nearest(self.saved_point())
    }

    /// The nearest point in the range of each decision. Solver leaves integers a little off.
    pub(crate) fn nearest(&self, point: Vec<f64>) -> Vec<f64> {
        let held = |(Decision { bounds, .. }, saved): (&Decision, f64)| {
            let saved = if bounds.is_whole { saved.round().clamp(-9e15, 9e15) } else { saved };
            saved.clamp(bounds.low, bounds.high) + 0.0
        };
        self.decisions.iter().zip(point).map(held).collect()
    }

    /// As saved, and with nothing set.
    pub(crate) fn as_saved(&self) -> Calculation<'_> {
        let mut calculation = Calculation::new(self.book, &self.reached);
        let cells =
            self.decisions.iter().map(|decision| decision.cell).chain(self.inputs.iter().map(|(cell, _)| *cell));
        cells.for_each(|cell| calculation.input(cell, self.book.saved(cell).cloned().map_or(BLANK, Value::from)));
        calculation
    }

    /// Names the first cells that differ, which are those that the others follow from.
    pub(crate) fn differences(&self) -> Option<Diagnostic> {
        let mut calculation = self.as_saved();
        // Whatever was worked out before any trouble can still be compared.
        _ = constraints::all(&mut calculation, &self.settings);
        // A script that writes a workbook saves one of these for every formula.
        let is_filler = |saved: &Plain| self.book.is_stale && matches!(&*saved.to_string(), "" | "0");
        let differing = calculation.changed.iter().filter_map(|(cell, value)| {
            let (saved, own) = (self.book.saved(*cell)?, value.plain()?);
            (!agree(saved, own) && !is_filler(saved))
                .then(|| (self.book.address(*cell, self.settings.sheet), saved, own))
        });
        let differing: Vec<_> = differing.collect();
        let ((cell, saved, own), others) = differing.split_first()?;
        let mut diagnostic =
            warning(format!("at the saved point, {cell} comes to `{own}` here, but the workbook holds `{saved}`"));
        if !others.is_empty() {
            let named: Vec<_> = others.iter().take(MOST_NAMED).map(|(cell, ..)| cell.as_str()).collect();
            let more = if others.len() > MOST_NAMED {
                format!(" and {} more", others.len() - MOST_NAMED)
            } else {
                String::new()
            };
            diagnostic.notes.push(format!("these differ too: {}{more}", named.join(", ")));
        }
        Some(diagnostic.hint("recalculate and save the workbook; if it still differs, check the answer in the spreadsheet before you trust it"))
    }
}

fn agree(saved: &Plain, own: &Plain) -> bool {
    match saved.known_number().zip(own.known_number()) {
        Some((saved, own)) => (saved - own).abs() <= ALLOWANCE * saved.abs().max(1.0),
        None => saved == own,
    }
}
