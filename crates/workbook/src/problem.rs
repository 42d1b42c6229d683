//! A workbook with one question put to it.

use std::collections::BTreeSet;

use minmaxer_allocation::Hints;
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_game::Branch;
use minmaxer_ir::Program;

use crate::address::Cell;
use crate::book::Book;
use crate::calculation::Calculation;
use crate::decisions::{self, Decision};
use crate::request::Request;
use crate::settings::{Relation, Settings, warning};
use crate::value::Plain;
use crate::{constraints, program, reach};

pub struct Problem<'b> {
    pub warnings: Vec<Diagnostic>,
    pub(crate) book: &'b Book,
    pub(crate) settings: Settings,
    pub(crate) decisions: Vec<Decision>,
    /// Each group of decisions is a permutation.
    pub(crate) all_different: Vec<Vec<usize>>,
    /// The cells that were set.
    pub(crate) inputs: Vec<(Cell, Plain)>,
    pub(crate) reached: BTreeSet<Cell>,
    /// A point to improve on, beside the saved one.
    pub(crate) other_start: Option<Vec<f64>>,
}

pub struct Compiled {
    pub program: Program,
    /// The model written out, with a line for each constraint. The program's places are in it.
    pub sources: Sources,
    pub search: Search,
    pub warnings: Vec<Diagnostic>,
}

/// What a search should know beside the program.
#[derive(Clone)]
pub struct Search {
    pub hints: Hints,
    /// The saved point and any other start, moved into the range of each decision. The best is last.
    pub starts: Vec<Vec<Branch>>,
    /// The program for the search through positions, which needs no hints. It is there if that suits the model: it is
    /// not linear, each decision has few options, and few values are carried from one to the next.
    pub in_turns: Option<Program>,
}

impl<'b> Problem<'b> {
    pub fn new(book: &'b Book, request: &Request) -> Result<Self, Diagnostic> {
        let mut warnings = Vec::new();
        let settings = request.settings(book, &mut warnings)?;
        let inputs = request.inputs(book, settings.sheet)?;
        let (decisions, all_different) = decisions::named(book, &settings)?;
        let changed = || decisions.iter().map(|decision| decision.cell).chain(inputs.iter().map(|(cell, _)| *cell));
        let is_in_array = |cell: &Cell| {
            book.cells.get(cell).and_then(|entry| entry.formula.as_ref()?.array).is_some_and(|area| area.count() > 1)
        };
        if let Some(cell) = changed().find(is_in_array) {
            let cell = book.address(cell, settings.sheet);
            return Err(Diagnostic::unplaced(format!(
                "the cell {cell} is part of an array formula, so it cannot be changed"
            )));
        }
        let reached = reach::reached(book, changed());
        let mut problem =
            Problem { warnings, book, settings, decisions, all_different, inputs, reached, other_start: None };
        problem.foresee()?;
        problem.narrow()?;
        problem.warnings.extend(problem.doubts(request));
        Ok(problem)
    }

    fn foresee(&self) -> Result<(), Diagnostic> {
        let Settings { sheet, objective, constraints, .. } = &self.settings;
        let compared = constraints.iter().filter(|own| own.right.is_some() || own.relation == Relation::True);
        let sides = compared.flat_map(|own| own.right.iter().chain([&own.left])).chain(objective);
        let foreseen = self.opened().foresee(*sheet, sides.map(|side| &side.expression));
        foreseen.map_err(|trouble| trouble.diagnostic(self.book, *sheet, "a formula"))
    }

    /// With a value for each decision cell, which the search starts from as well as the saved ones.
    #[must_use]
    pub fn starting_at(self, point: Option<&[f64]>) -> Self {
        Problem { other_start: point.map(<[f64]>::to_vec), ..self }
    }

    /// `name` is what the file is called.
    pub fn compile(&self, name: &str) -> Result<Compiled, Diagnostic> {
        let mut calculation = self.opened();
        let (objective, rows) = constraints::all(&mut calculation, &self.settings)?;
        let mut warnings = self.warnings.clone();
        warnings.extend(self.differences());
        let sheet = self.settings.sheet;
        if let Some(trouble) = calculation.doubted.first() {
            let doubt = trouble.diagnostic(self.book, sheet, "a formula");
            let hint =
                "the workbook asks to be recalculated; if that value is out of date, open and save it in a spreadsheet";
            let said = warning(format!("{}, so its saved value was used", doubt.message)).hint(hint);
            warnings.push(doubt.notes.into_iter().fold(said, Diagnostic::note));
        }
        for (cell, _) in self.inputs.iter().filter(|(cell, _)| !calculation.has_read(*cell)) {
            let cell = self.book.address(*cell, sheet);
            warnings.push(warning(format!(
                "setting {cell} changes nothing, since neither the objective nor a constraint reads it"
            )));
        }
        if let Some(objective) = objective.as_ref().filter(|objective| objective.number.known().is_some()) {
            warnings.push(warning(format!("the objective {} does not depend on the decision cells", objective.text)));
        }
        Ok(Compiled { warnings, ..program::compiled(self, name, &calculation.graph, objective.as_ref(), &rows) })
    }

    /// With the decisions open. They are the first nodes of the graph.
    pub(crate) fn opened(&self) -> Calculation<'_> {
        self.opened_in(Calculation::new(self.book, &self.reached))
    }

    pub(crate) fn opened_in<'c>(&self, mut calculation: Calculation<'c>) -> Calculation<'c> {
        self.inputs.iter().for_each(|(cell, value)| calculation.input(*cell, value.clone().into()));
        for (index, decision) in self.decisions.iter().enumerate() {
            let number = calculation.graph.decision(index, decision.bounds);
            calculation.input(decision.cell, number.into());
        }
        calculation
    }

    /// With a value for each decision.
    pub(crate) fn at(&self, point: &[f64]) -> Calculation<'_> {
        let mut calculation = Calculation::new(self.book, &self.reached);
        self.inputs.iter().for_each(|(cell, value)| calculation.input(*cell, value.clone().into()));
        self.decisions.iter().zip(point).for_each(|(decision, &value)| calculation.input(decision.cell, value.into()));
        calculation
    }
}
