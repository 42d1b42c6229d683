//! Refuses at once a workbook that is sure to pass the limit on steps.
//!
//! What passes it is nearly always a total over a long range in each of many rows. So this counts the cells of such
//! ranges, and only in the formulas that are sure to be worked out: never in an arm of `IF`, nor behind a lookup.
//! Any other workbook is refused when it has taken the steps.

use std::collections::BTreeSet;

use formualizer_parse::BinaryOperator;

use super::{Calculation, Cause, State, Trouble, steps};
use crate::address::{Area, Cell};
use crate::formula::Expression;

/// How a range is read where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Only its cell that is in line with the formula.
    InLine,
    Whole,
    /// Whole, and so are the ranges in arithmetic here.
    AsArray,
}

impl Calculation<'_> {
    /// `wanted` stand in no cell, and are all read in full on the sheet.
    pub fn foresee<'e>(&self, sheet: u32, wanted: impl Iterator<Item = &'e Expression>) -> Result<(), Trouble> {
        let is_input = |cell: &Cell| matches!(self.states.get(*cell), Some(State::Unread(_)));
        let due = self.book.cells.iter().filter(|&(cell, entry)| self.is_due(*cell, entry) && !is_input(cell));
        let mut unseen: BTreeSet<_> = due.map(|(cell, _)| (cell.sheet, cell.column, cell.row)).collect();
        let (home, mut areas, mut work) = (Cell { sheet, ..Cell::default() }, Vec::new(), 0);
        wanted.for_each(|expression| self.surely_read(expression, (home, home), Reading::AsArray, &mut areas));
        while let Some(area) = areas.pop() {
            let (Cell { sheet, row, column }, last) = (area.first, area.last());
            // Only columns that still have such a formula are looked at.
            let mut next = column;
            while let Some(&(_, column, _)) = unseen.range((sheet, next, 0)..(sheet, last.column + 1, 0)).next() {
                next = column + 1;
                for (.., row) in unseen.extract_if((sheet, column, row)..=(sheet, column, last.row), |_| true) {
                    let (cell, known) = (Cell { sheet, row, column }, areas.len());
                    let formula = self.book.cells[&cell].formula.as_deref();
                    if let Some(formula) = formula.filter(|own| own.array.is_none() || own.origin == cell) {
                        let reading = if formula.array.is_some() { Reading::AsArray } else { Reading::InLine };
                        self.surely_read(&formula.expression, (formula.origin, cell), reading, &mut areas);
                    }
                    work += areas[known..].iter().map(|area| area.count()).sum::<u64>();
                    if work > steps::MOST {
                        return Err(Trouble { cell: Some(cell), cause: Cause::TooMuchWork });
                    }
                }
            }
        }
        Ok(())
    }

    fn surely_read(&self, part: &Expression, (origin, cell): (Cell, Cell), reading: Reading, areas: &mut Vec<Area>) {
        let (operand, whole) =
            if reading == Reading::AsArray { (reading, reading) } else { (Reading::InLine, Reading::Whole) };
        let (parts, reading) = match part {
            Expression::Binary(BinaryOperator::Range | BinaryOperator::Union | BinaryOperator::Intersection, _) => {
                return;
            }
            Expression::Binary(_, both) => (&both[..], operand),
            Expression::Negated(inner) => (std::slice::from_ref(&**inner), operand),
            Expression::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("SUMPRODUCT", all) => (all, Reading::AsArray),
                ("SUM" | "SUMSQ" | "PRODUCT" | "AVERAGE" | "MIN" | "MAX" | "MEDIAN", all)
                | ("COUNT" | "COUNTA" | "STDEV" | "STDEV.S" | "STDEVP" | "STDEV.P", all) => (all, whole),
                ("LARGE" | "SMALL", [range, ..]) | ("RANK" | "RANK.EQ", [_, range, ..]) => {
                    (std::slice::from_ref(range), whole)
                }
                ("IF" | "IFERROR" | "IFNA" | "ABS" | "INT" | "ROUND" | "ROUNDUP" | "ROUNDDOWN", [first, ..]) => {
                    (std::slice::from_ref(first), operand)
                }
                _ => return,
            },
            other => {
                let area =
                    other.area(self.book, origin, cell).filter(|area| reading != Reading::InLine || area.count() == 1);
                return areas.extend(area.and_then(|area| area.overlap(self.used(area.first.sheet))));
            }
        };
        parts.iter().for_each(|part| self.surely_read(part, (origin, cell), reading, areas));
    }
}
