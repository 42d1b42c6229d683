//! What a sweep needs to know: the numbers that are given, and what cells come to at a point.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::{Aim, Member, Named, Sense, Value};
use minmaxer_diagnostics::Diagnostic;

use crate::address::{Area, Cell};
use crate::calculation::Calculation;
use crate::constraints;
use crate::graph::ONE;
use crate::problem::Problem;
use crate::settings::Side;
use crate::solved::number;
use crate::value::Plain;

const MOST_WATCHED: u64 = 10_000;

impl Problem<'_> {
    pub fn minimizes(&self) -> bool {
        self.settings.aim == Aim::Minimize
    }

    /// Whether every decision is.
    pub fn is_whole(&self) -> bool {
        self.decisions.iter().all(|decision| decision.bounds.is_whole)
    }

    /// The address of the one cell that `path` stands for, and the number that is saved there.
    pub fn given(&self, path: &str) -> Result<(String, Option<f64>), Diagnostic> {
        let cell = crate::request::one_cell(self.book, self.settings.sheet, path)?;
        Ok((self.address(cell), self.book.saved(cell).and_then(Plain::known_number)))
    }

    /// Each typed number that the objective or a constraint reads, by its name or else its address.
    pub fn given_numbers(&self) -> Vec<(String, f64)> {
        let formulas = self.book.formulas().map(|(cell, _)| cell);
        let everything: BTreeSet<Cell> = formulas.chain(self.reached.iter().copied()).collect();
        let mut calculation = self.opened_in(Calculation::new(self.book, &everything));
        calculation.constants = Some(BTreeSet::new());
        _ = constraints::all(&mut calculation, &self.settings);
        let saved = calculation.constants.iter().flatten().filter_map(|&cell| Some((cell, self.book.saved(cell)?)));
        let set = self.inputs.iter().map(|(cell, value)| (*cell, value));
        let all: BTreeMap<Cell, &Plain> = saved.chain(set).collect();
        let names: BTreeMap<Cell, &str> = self.book.named_cells(self.settings.sheet).collect();
        let named = |(cell, value): (Cell, &Plain)| {
            let path = names.get(&cell).map_or_else(|| self.address(cell), |name| name.to_string());
            Some((path, value.known_number()?)).filter(|_| (cell.sheet as usize) < self.book.own_sheets)
        };
        all.into_iter().filter_map(named).collect()
    }

    /// The decision cells, the named cells that follow from them, and the score. `None` if the point is not allowed.
    pub fn measures(&self, point: &[f64]) -> Option<Vec<Named>> {
        let mut pairs = self.decisions.iter().zip(point);
        let is_inside = pairs.all(|(own, value)| (own.bounds.low..=own.bounds.high).contains(value));
        self.worked_out(point, &[]).ok().filter(|_| is_inside).map(|(_, measures)| measures)
    }

    /// What holds a point in place, as formulas: each whole decision, each other that is at an end of its range, and
    /// each limit that binds. While these stay, the other decisions only slide.
    pub fn footing(&self, point: &[f64]) -> BTreeSet<String> {
        let is_end = |value: f64| {
            (value == 0.0 && self.settings.is_non_negative)
                || self.settings.decisions.iter().any(|(_, low, high)| value == *low || value == *high)
        };
        let held = self.decisions.iter().zip(point).filter(|(own, value)| own.bounds.is_whole || is_end(**value));
        let cells = held.map(|(own, value)| format!("{} = {value:E}", self.address(own.cell)));
        let limits = self.worked_out(point, &[]).map(|(sheet, _)| sheet.constraints).unwrap_or_default();
        let limits = limits.into_iter().filter(|own| own.binds && own.sense != Sense::Exactly);
        cells.chain(limits.map(|own| own.text.replace(" <= ", " = ").replace(" >= ", " = "))).collect()
    }

    /// What each cell of `watch` comes to. That is cells, a name, a formula, or `score`. The usual point is the start.
    pub fn watched(&self, watch: &str, point: Option<&[f64]>) -> Result<Vec<Named>, Diagnostic> {
        let (book, sheet) = (self.book, self.settings.sheet);
        let objective = self.settings.objective.clone().filter(|_| watch == "score");
        let side = objective.map_or_else(|| Side::written(book, sheet, watch), Ok)?;
        let mut calculation = self.at(&point.map_or_else(|| self.start(), <[f64]>::to_vec));
        let size = |areas: Vec<Area>| areas.into_iter().map(Area::count).sum::<u64>();
        if side.areas_in(&mut calculation, sheet).map_or(0, size) > MOST_WATCHED {
            return Err(Diagnostic::unplaced(format!("`{watch}` is more than 10,000 cells, the limit for `--watch`")));
        }
        let value = |plain: Option<&Plain>| match plain {
            None | Some(Plain::Blank) => Value::None,
            Some(Plain::Number(own)) => own.known().map_or(Value::None, number),
            Some(Plain::Truth(truth)) => Value::Truth(*truth == ONE),
            Some(words) => Value::Member(Member::Named { identifier: words.to_string(), title: words.to_string() }),
        };
        let terms = constraints::terms(&mut calculation, sheet, &side)?;
        Ok(terms.into_iter().map(|term| (term.text, value(term.value.plain()))).collect())
    }
}
