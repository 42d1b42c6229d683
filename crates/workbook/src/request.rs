//! What the user asks of a workbook, beside or in place of the settings that Solver saved in it.

use std::ops::Range;

use minmaxer_answers::Aim;
use minmaxer_diagnostics::{Diagnostic, listing};
use minmaxer_sheets::Content;

use crate::address::{Area, Cell};
use crate::book::Book;
use crate::formula::Expression;
use crate::settings::{self, Constraint, Relation, Settings, Side};
use crate::value::Plain;

/// Cells are written as in a formula, and may be defined names.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub sheet: Option<String>,
    /// Each cell with its new value.
    pub set: Vec<(String, String)>,
    pub objective: Option<(Aim, String)>,
    /// With any, the saved settings are not used.
    pub changes: Vec<Change>,
    pub is_whole: bool,
    /// Formulas that must be true.
    pub requirements: Vec<String>,
}

/// Decision cells. Either end may be infinite.
#[derive(Clone, Debug)]
pub struct Change {
    pub cells: String,
    pub low: f64,
    pub high: f64,
}

impl Request {
    pub(crate) fn settings(&self, book: &Book, warnings: &mut Vec<Diagnostic>) -> Result<Settings, Diagnostic> {
        let sheet = self.sheet(book)?;
        let mut settings = match self.changes.is_empty() {
            true => settings::saved(book, sheet, warnings)?,
            false => Settings::empty(sheet),
        };
        for Change { cells, low, high } in &self.changes {
            if low > high || low.is_nan() || high.is_nan() || *low == f64::INFINITY || *high == f64::NEG_INFINITY {
                return Err(Diagnostic::unplaced(format!("there is no number from {low} to {high} for `{cells}`")));
            }
            let side = Side::written(book, sheet, cells)?;
            settings.decisions.push((side, *low, *high));
        }
        if let Some((aim, cell)) = &self.objective {
            (settings.aim, settings.objective) = (*aim, Some(Side::written(book, sheet, cell)?));
        }
        settings.is_all_whole |= self.is_whole;
        for text in &self.requirements {
            for link in links(&text.replace("==", "=").replace("!=", "<>")) {
                settings.constraints.push(requirement(book, sheet, link)?);
            }
        }
        if settings.objective.is_none() && settings.constraints.is_empty() && !self.changes.is_empty() {
            let hint = "add `--maximize CELL`, `--minimize CELL`, or a target such as `--require \"B7 = 100\"`";
            return Err(Diagnostic::unplaced("nothing says what the cells should be changed for").hint(hint));
        }
        Ok(settings)
    }

    fn sheet(&self, book: &Book) -> Result<u32, Diagnostic> {
        let own = &book.sheets[..book.own_sheets];
        let models: Vec<u32> = (0..own.len() as u32).filter(|&sheet| settings::has_model(book, sheet)).collect();
        let named = |sheets: &[u32]| listing(sheets.iter().map(|&sheet| own[sheet as usize].clone()));
        let by_hand = "say what to solve, as in `--maximize B9 --change B2:B5=0..10 --whole --require \"B7 <= 100\"`";
        let sheet = match (&self.sheet, &models[..]) {
            (Some(name), _) => {
                let loosely = || own.iter().position(|own| own.trim().to_lowercase() == name.trim().to_lowercase());
                let found = own.iter().position(|own| own == name).or_else(loosely);
                found.ok_or_else(|| {
                    let missing = Diagnostic::unplaced(format!("the workbook has no sheet `{name}`"));
                    missing
                        .hint(format!("it has {}", listing(own.to_vec())))
                        .suggest(name, own.iter().map(String::as_str))
                })? as u32
            }
            (None, _) if let Some(change) = self.changes.first() => {
                let first = Side::written(book, book.active, &change.cells)
                    .ok()
                    .and_then(|side| side.areas(book, book.active).ok());
                first.map_or(book.active, |areas| areas[0].first.sheet)
            }
            (None, [only]) => *only,
            (None, []) => return Err(Diagnostic::unplaced("the workbook has no Solver settings").hint(by_hand)),
            (None, _) => {
                let message = format!("the workbook has Solver models on {} sheets", models.len());
                let all: Vec<_> = models.iter().map(|&sheet| format!("`{}`", own[sheet as usize])).collect();
                let hint = format!("pick one, as in `--sheet \"{}\"`", own[models[0] as usize]);
                return Err(Diagnostic::unplaced(message).note(format!("they are {}", all.join(", "))).hint(hint));
            }
        };
        if self.changes.is_empty() && !models.contains(&sheet) {
            let hint = if models.is_empty() { by_hand.into() } else { format!("there are some on {}", named(&models)) };
            return Err(
                Diagnostic::unplaced(format!("the sheet `{}` has no Solver settings", own[sheet as usize])).hint(hint)
            );
        }
        Ok(sheet)
    }

    /// The cells that `set` changes, each with its new value.
    pub(crate) fn inputs(&self, book: &Book, sheet: u32) -> Result<Vec<(Cell, Plain)>, Diagnostic> {
        let input = |(path, text): &(String, String)| {
            let cell = one_cell(book, sheet, path)?;
            let wants_number = !matches!(book.saved(cell), Some(Plain::Text(_)));
            let value = match minmaxer_sheets::read_cell(text) {
                Content::Empty => Plain::Blank,
                Content::Whole(whole) => Plain::Number((whole as f64).into()),
                Content::Real(real) => Plain::Number(real.into()),
                Content::Truth(truth) => Plain::Truth(truth.into()),
                Content::Doubtful { why, hint } if wants_number => return Err(Diagnostic::unplaced(why).hint(hint)),
                _ if wants_number && book.saved(cell).is_some() => {
                    return Err(Diagnostic::unplaced(format!(
                        "`{path}` holds a number or a truth, and `{text}` is neither"
                    )));
                }
                _ => Plain::Text(text.as_str().into()),
            };
            Ok((cell, value))
        };
        self.set.iter().map(input).collect()
    }
}

pub(crate) fn one_cell(book: &Book, sheet: u32, path: &str) -> Result<Cell, Diagnostic> {
    match Side::written(book, sheet, path)?.areas(book, sheet)?[..] {
        [Area { first, rows: 1, columns: 1 }] => Ok(first),
        _ => Err(Diagnostic::unplaced(format!("`{path}` is more than one cell")).hint("set each cell by itself")),
    }
}

/// The comparisons of a chain such as `0 <= B2 <= 5`. As one formula, it would compare a truth with 5, and always hold.
fn links(text: &str) -> Vec<&str> {
    let text = text.trim().trim_start_matches('=');
    let (mut signs, mut depth, mut quote) = (Vec::<Range<usize>>::new(), 0, None);
    for (at, letter) in text.char_indices() {
        match (letter, signs.last_mut()) {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != letter),
            ('"' | '\'', _) => quote = Some(letter),
            ('(' | '[' | '{', _) => depth += 1,
            (')' | ']' | '}', _) => depth -= 1,
            ('<' | '=' | '>', Some(sign)) if sign.end == at => sign.end += 1,
            ('<' | '=' | '>', _) if depth == 0 => signs.push(at..at + 1),
            _ => {}
        }
    }
    let starts = [0].into_iter().chain(signs.iter().map(|sign| sign.end));
    let ends = signs.iter().skip(1).map(|sign| sign.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| &text[start..end]).collect()
}

fn requirement(book: &Book, sheet: u32, text: &str) -> Result<Constraint, Diagnostic> {
    use formualizer_parse::BinaryOperator::{Equal, GreaterEqual, LessEqual};
    let whole = Side::written(book, sheet, text)?;
    let Expression::Binary(operator @ (LessEqual | Equal | GreaterEqual), both) = &whole.expression else {
        return Ok(Constraint { left: whole, relation: Relation::True, right: None });
    };
    let (sign, relation) = match operator {
        LessEqual => ("<=", Relation::AtMost),
        Equal => ("=", Relation::Equal),
        _ => (">=", Relation::AtLeast),
    };
    // The sign is the last one that is not in brackets.
    let is_outside =
        |&(at, _): &(usize, &str)| whole.text[..at].matches('(').count() == whole.text[..at].matches(')').count();
    let at = whole.text.rmatch_indices(sign).find(is_outside).map_or(0, |(at, _)| at);
    let side = |index: usize, text: &str| Side { expression: both[index].clone(), text: text.trim().into() };
    let right = side(1, whole.text.get(at + sign.len()..).unwrap_or_default());
    Ok(Constraint { left: side(0, &whole.text[..at]), relation, right: Some(right) })
}
