//! The answer of `check` as sheets.

use minmaxer_answers::{Check, Checks, Setup, Term, TermBasis, Value, build};

use super::{Book, Role, Sheet};
use crate::check::status;
use crate::text::{check_details, checks_tally};

/// `name` is the file or the folder. `mistakes` has the name and message of each model that could not be checked.
pub fn checks_book(name: &str, models: &[Checks], mistakes: &[(String, String)]) -> Book {
    let all = || models.iter().flat_map(|model| model.checks.iter().map(|check| (&model.setup.model, check)));
    let row = |cells: [&str; 4]| cells.map(|cell| Role::Label.text(cell)).to_vec();
    let checks = all().map(|(model, own)| row([model, &own.name, own.status.label(), &check_details(own).join("; ")]));
    let checks = checks.chain(mistakes.iter().map(|(model, message)| row([model, "", "mistake", message])));
    let term = |model: &str, check: &Check, term: &Term| {
        let mut cells = row([model, &check.name, &term.text, term.basis.label()]);
        cells.push(Role::Calculated.value(term.value.as_ref().unwrap_or(&Value::None)));
        let ends = [term.range.map(|range| range.0), term.range.map(|range| range.1)];
        cells.extend(ends.map(|end| Role::Calculated.real(end.filter(|end| end.abs() < f64::MAX))));
        let games = if let TermBasis::Estimated { games } = term.basis { Some(games as f64) } else { None };
        cells.extend([Role::Label.real(games), Role::Label.text(term.note.as_deref().unwrap_or_default())]);
        cells
    };
    let terms = all().flat_map(|(model, check)| check.terms.iter().map(move |own| term(model, check, own)));
    let setup =
        build!(Setup { model: name.into(), ..models.first().map(|model| model.setup.clone()).unwrap_or_default() });
    let headings = ["model", "check", "term", "status", "value", "at_least", "at_most", "games", "note"];
    Book::new(&checks_tally(models).join("\n"), &setup, status(models, mistakes), Vec::new())
        .with_main(Sheet::new("Checks", ["model", "check", "status", "details"], checks))
        .with(Sheet::new("Terms", headings, terms))
}
