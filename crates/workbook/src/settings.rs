//! What is to be solved. Solver saves that in hidden names of the sheet, such as `solver_adj`.

use std::collections::{BTreeSet, HashMap};

use minmaxer_answers::Aim;
use minmaxer_diagnostics::Diagnostic;

use crate::address::{Area, Cell};
use crate::book::{Book, Name};
use crate::calculation::Calculation;
use crate::formula::Expression;
use crate::value::{Error, Plain};

/// Solver's default.
const PRECISION: f64 = 1e-6;

pub(crate) struct Settings {
    pub sheet: u32,
    pub aim: Aim,
    pub objective: Option<Side>,
    /// Each with its least and greatest value.
    pub decisions: Vec<(Side, f64, f64)>,
    pub constraints: Vec<Constraint>,
    /// How many of those, from the first, were saved in the workbook.
    pub saved_constraints: usize,
    /// Whether a decision cell with no lower bound of its own is at least 0.
    pub is_non_negative: bool,
    pub is_all_whole: bool,
    pub ignores_wholes: bool,
    /// By how much a constraint may be missed.
    pub precision: f64,
    /// By the text of a constraint's cell, its limit if that is small and no decision changes it.
    pub small_limits: HashMap<String, f64>,
}

/// Cells, or a formula, written as if for A1.
#[derive(Clone)]
pub(crate) struct Side {
    pub expression: Expression,
    pub text: String,
}

pub(crate) struct Constraint {
    pub left: Side,
    pub relation: Relation,
    /// For the relations that compare.
    pub right: Option<Side>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    AtMost,
    Equal,
    AtLeast,
    Whole,
    Binary,
    AllDifferent,
    True,
}

impl Settings {
    /// By how much a limit may be missed. Solver's precision alone would let a chance of 1e-6 pass for one of 1e-7.
    pub fn precision_for(&self, limit: f64) -> f64 {
        // One that is smaller still may be what rounding left of 0.
        if limit.abs() < 1e-9 { self.precision } else { self.precision.min(limit.abs() / 1_000.0) }
    }

    pub fn empty(sheet: u32) -> Settings {
        let (decisions, constraints, saved_constraints, small_limits) = Default::default();
        let (is_non_negative, is_all_whole, ignores_wholes) = Default::default();
        let (aim, objective, precision) = (Aim::Satisfy, None, PRECISION);
        Settings {
            sheet,
            aim,
            objective,
            decisions,
            constraints,
            saved_constraints,
            small_limits,
            is_non_negative,
            is_all_whole,
            ignores_wholes,
            precision,
        }
    }
}

fn setting<'b>(book: &'b Book, sheet: u32, name: &str) -> Option<&'b Name> {
    book.names.get(&format!("solver_{name}"))?.get(&Some(sheet))
}

pub(crate) fn has_model(book: &Book, sheet: u32) -> bool {
    setting(book, sheet, "adj").is_some()
}

pub(crate) fn saved(book: &Book, sheet: u32, warnings: &mut Vec<Diagnostic>) -> Result<Settings, Diagnostic> {
    let title = &book.sheets[sheet as usize];
    let broken = |what: String| {
        Diagnostic::unplaced(format!("in the Solver settings of the sheet `{title}`, {what}")).hint(
            "mend that in the Solver dialog, or say what to solve with `--change` and `--maximize` or `--minimize`",
        )
    };
    let number = |name: &str| match setting(book, sheet, name).map(|name| name.text.trim_matches('"')) {
        None | Some("") => Ok(None),
        Some("TRUE") => Ok(Some(1.0)),
        Some("FALSE") => Ok(Some(0.0)),
        Some(text) => crate::value::number_in(text)
            .map(Some)
            .ok_or_else(|| broken(format!("`solver_{name}` is `{text}`, not a number"))),
    };
    let side = |name: &str, role: &str| match setting(book, sheet, name).filter(|name| !name.text.is_empty()) {
        Some(name) if is_lost(book, sheet, name) => {
            Err(broken(format!("{role} is `{}`: #REF! means that the cells were deleted", name.text)))
        }
        name => Ok(name.map(|name| Side { expression: name.expression.clone(), text: plainly(&name.text, title) })),
    };
    let mut settings = Settings::empty(sheet);
    let cells =
        side("adj", "the range of decision cells")?.ok_or_else(|| broken("there are no decision cells".into()))?;
    settings.decisions.push((cells, f64::NEG_INFINITY, f64::INFINITY));
    settings.objective = side("opt", "the objective")?;
    settings.aim = match number("typ")? {
        _ if settings.objective.is_none() => Aim::Satisfy,
        Some(1.0) => Aim::Maximize,
        Some(2.0) => Aim::Minimize,
        Some(3.0) => Aim::Reach(number("val")?.unwrap_or(0.0)),
        None => {
            let message = "the Solver settings do not say which way is better, so the objective was minimized";
            warnings.push(warning(message).hint("to maximize it, use `--maximize CELL`"));
            Aim::Minimize
        }
        Some(other) => return Err(broken(format!("the kind of objective is {other}, which is not known"))),
    };
    // Deleted constraints stay in the file, past this count.
    for index in 1..=number("num")?.unwrap_or(0.0) as u32 {
        let incomplete = || broken(format!("constraint {index} is incomplete"));
        let left =
            side(&format!("lhs{index}"), &format!("the left side of constraint {index}"))?.ok_or_else(incomplete)?;
        let relations = [
            Relation::AtMost,
            Relation::Equal,
            Relation::AtLeast,
            Relation::Whole,
            Relation::Binary,
            Relation::AllDifferent,
        ];
        let code = number(&format!("rel{index}"))?.filter(|code| (1.0..=6.0).contains(code)).ok_or_else(incomplete)?;
        let right = match code < 4.0 {
            true => Some(
                side(&format!("rhs{index}"), &format!("the right side of constraint {index}"))?
                    .ok_or_else(incomplete)?,
            ),
            false => None,
        };
        settings.constraints.push(Constraint { left, relation: relations[code as usize - 1], right });
    }
    settings.saved_constraints = settings.constraints.len();
    settings.is_non_negative = number("neg")?.is_none_or(|flag| flag == 1.0);
    settings.is_all_whole = number("int")? == Some(1.0);
    settings.ignores_wholes = number("rlx")? == Some(1.0);
    settings.precision = number("pre").unwrap_or_default().map_or(PRECISION, |precision| precision.clamp(1e-9, 1e-2));
    if settings.ignores_wholes
        && settings.constraints.iter().any(|own| matches!(own.relation, Relation::Whole | Relation::Binary))
    {
        let message =
            "Solver's option \"Ignore Integer Constraints\" is on, so integer and binary cells may hold fractions";
        warnings.push(warning(message).hint("switch it off in Solver's options"));
    }
    Ok(settings)
}

/// Whether it, or the name that it stands for, refers to cells that are gone.
fn is_lost(book: &Book, sheet: u32, name: &Name) -> bool {
    let meant =
        if let Expression::Name(own, other) = &name.expression { book.name(own.unwrap_or(sheet), other) } else { None };
    [Some(name), meant].into_iter().flatten().any(|name| name.text.contains("#REF!"))
}

/// Without dollars and the name of its own sheet.
fn plainly(text: &str, sheet: &str) -> String {
    text.replace(&format!("'{}'!", sheet.replace('\'', "''")), "").replace(&format!("{sheet}!"), "").replace('$', "")
}

pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
    Diagnostic::unplaced(message).into_warning()
}

impl Side {
    /// From the command line.
    pub fn written(book: &Book, sheet: u32, text: &str) -> Result<Side, Diagnostic> {
        let text = text.trim().trim_start_matches('=');
        let mut expression = Expression::parse(text, book, Cell::default());
        // A shell eats the quotes round the name of a sheet.
        if let Some((title, cells)) = text.rsplit_once('!').filter(|(title, _)| book.sheet_named(title).is_some()) {
            expression = Expression::parse(&format!("'{}'!{cells}", title.replace('\'', "''")), book, Cell::default());
        }
        let mut parts = vec![&expression];
        while let Some(part) = parts.pop() {
            match part {
                Expression::Name(own, name)
                    if book.name(own.unwrap_or(sheet), name).is_none() && !text.to_uppercase().contains("LET(") =>
                {
                    let known = book.own_names(sheet).map(|name| name.spelling.as_str());
                    let unknown =
                        Diagnostic::unplaced(format!("`{name}` is neither a cell nor a name in the workbook"));
                    return Err(unknown
                        .hint("write a cell as `B7`, or as `Costs!B7` on another sheet")
                        .suggest(name, known));
                }
                Expression::Constant(Plain::Error(Error::Reference)) => {
                    let hint = format!(
                        "its sheets are {}",
                        minmaxer_diagnostics::listing(book.sheets[..book.own_sheets].to_vec())
                    );
                    return Err(Diagnostic::unplaced(format!(
                        "`{text}` refers to cells that the workbook does not have"
                    ))
                    .hint(hint));
                }
                Expression::Unsupported(_) => {
                    let hint = "write it as in a formula, with commas between arguments and a point in numbers";
                    return Err(Diagnostic::unplaced(format!("`{text}` cannot be read")).hint(hint));
                }
                _ => parts.extend(part.parts()),
            }
        }
        Ok(Side { expression, text: text.into() })
    }

    /// The cells that it stands for, as the workbook was saved. There is at least one area.
    pub fn areas(&self, book: &Book, sheet: u32) -> Result<Vec<Area>, Diagnostic> {
        self.areas_in(&mut Calculation::new(book, &BTreeSet::new()), sheet)
    }

    pub fn areas_in(&self, calculation: &mut Calculation<'_>, sheet: u32) -> Result<Vec<Area>, Diagnostic> {
        let book = calculation.book;
        let got = calculation.on_sheet(sheet, |calculation| calculation.evaluate_unmoved(&self.expression));
        let got = got.map_err(|trouble| trouble.diagnostic(book, sheet, &format!("`{}`", self.text)))?;
        let is_own = |areas: &&[Area]| {
            !areas.is_empty() && areas.iter().all(|area| (area.first.sheet as usize) < book.own_sheets)
        };
        let other = || Diagnostic::unplaced(format!("`{}` does not stand for cells of the workbook", self.text));
        got.areas()
            .filter(is_own)
            .map(<[Area]>::to_vec)
            .ok_or_else(|| other().hint("name cells, as in `B7` or `B2:B5`"))
    }
}
