//! The objective and the constraints, cell by cell.

use minmaxer_answers::Aim;
use minmaxer_diagnostics::Diagnostic;

use crate::address::{Area, Cell};
use crate::calculation::{Calculation, Got};
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::settings::{Constraint, Relation, Settings, Side};
use crate::value::{Plain, Value};

/// Beside Solver's precision, a constraint may be missed by this share of its size, which rounding alone can cost.
const ROUNDING: f64 = 1e-11;
const MOST_ROWS: usize = 500_000;

/// One cell of a constraint.
pub(crate) struct Row {
    pub cell: Option<Cell>,
    /// The range that the cell was named in.
    pub block: Option<Area>,
    /// Such as `J7 >= G8`.
    pub text: String,
    pub amount: Number,
    pub comparison: Comparison,
    pub limit: Number,
    /// The truth that both sides are numbers, and not error values.
    pub is_sound: Number,
    pub holds: Number,
    /// By how much it may be missed.
    pub precision: f64,
}

/// One value of a side.
pub(crate) struct Term {
    pub cell: Option<Cell>,
    pub text: String,
    pub value: Value,
    pub number: Number,
    pub is_sound: Number,
}

/// The objective, and every row. A target is the last of them.
pub(crate) fn all(
    calculation: &mut Calculation<'_>,
    settings: &Settings,
) -> Result<(Option<Term>, Vec<Row>), Diagnostic> {
    let objective = settings.objective.as_ref().map(|side| {
        match <[Term; 1]>::try_from(terms(calculation, settings.sheet, side)?) {
            Ok([term]) => usable(calculation, &term, "the objective").map(|()| term),
            Err(_) => Err(Diagnostic::unplaced(format!("the objective `{}` is more than one cell", side.text))),
        }
    });
    let (objective, mut all) = (objective.transpose()?, Vec::new());
    for constraint in &settings.constraints {
        all.extend(rows(calculation, settings, constraint)?);
        if all.len() > MOST_ROWS {
            return Err(too_many());
        }
    }
    if let (Aim::Reach(target), Some(objective)) = (settings.aim, &objective) {
        let target = term(calculation, None, Plain::Number(target.into()).to_string(), target.into());
        let precision = settings.precision_for(target.number.known().unwrap_or(0.0));
        all.push(row(calculation, &|_| precision, objective, Relation::Equal, &target));
    }
    Ok((objective, all))
}

fn too_many() -> Diagnostic {
    Diagnostic::unplaced("the constraints cover more than 500,000 cells, the limit")
}

pub(crate) fn rows(
    calculation: &mut Calculation<'_>,
    settings: &Settings,
    constraint: &Constraint,
) -> Result<Vec<Row>, Diagnostic> {
    let rights = match (&constraint.right, constraint.relation) {
        (Some(side), _) => terms(calculation, settings.sheet, side)?,
        (None, Relation::True) => vec![term(calculation, None, String::new(), ONE.into())],
        (None, _) => return Ok(Vec::new()),
    };
    let lefts = terms(calculation, settings.sheet, &constraint.left)?;
    if lefts.len() != rights.len() && lefts.len() != 1 && rights.len() != 1 {
        let (left, right) = (&constraint.left.text, constraint.right.as_ref().map_or("", |side| &side.text));
        let message =
            format!("a constraint compares the {} cells of {left} with the {} of {right}", lefts.len(), rights.len());
        return Err(Diagnostic::unplaced(message).hint("give both sides as many cells, or one side a single value"));
    }
    lefts.iter().chain(&rights).try_for_each(|term| usable(calculation, term, "the constraint's side"))?;
    let is_truth = |term: &Term| term.value.cases().any(|(_, plain)| matches!(plain, Plain::Truth(_)));
    if constraint.relation == Relation::True && !lefts.iter().all(is_truth) {
        let message = format!("`{}` is not something that is true or false", constraint.left.text);
        return Err(Diagnostic::unplaced(message).hint("compare it with something, as in `B7 <= 100`"));
    }
    let pairs = lefts.iter().cycle().zip(rights.iter().cycle()).take(lefts.len().max(rights.len()));
    let block = lefts[0].cell.zip(lefts[lefts.len() - 1].cell).map(|(first, last)| Area::between(first, last));
    let precision = |text: &str| settings.precision_for(settings.small_limits.get(text).copied().unwrap_or(0.0));
    Ok(pairs
        .map(|(left, right)| Row { block, ..row(calculation, &precision, left, constraint.relation, right) })
        .collect())
}

/// `precision` goes by the row's text.
fn row(
    calculation: &mut Calculation<'_>,
    precision: &dyn Fn(&str) -> f64,
    left: &Term,
    relation: Relation,
    right: &Term,
) -> Row {
    let (comparison, sign) = match relation {
        Relation::AtMost => (Comparison::AtMost, " <= "),
        Relation::AtLeast => (Comparison::AtLeast, " >= "),
        Relation::True => (Comparison::Equal, ""),
        _ => (Comparison::Equal, " = "),
    };
    let (graph, amount, limit) = (&mut calculation.graph, left.number, right.number);
    let text = format!("{}{sign}{}", left.text, right.text);
    let (size, precision) = (graph.size_of(amount, limit), precision(&text));
    let rounding = graph.multiply(size, ROUNDING);
    let allowance = graph.binary(Operation::Max, rounding, precision);
    let (holds, is_sound) =
        (graph.within(comparison, amount, limit, allowance), graph.both(left.is_sound, right.is_sound));
    Row { cell: left.cell, block: None, text, precision, amount, comparison, limit, is_sound, holds }
}

pub(crate) fn terms(calculation: &mut Calculation<'_>, sheet: u32, side: &Side) -> Result<Vec<Term>, Diagnostic> {
    let book = calculation.book;
    let explain = |trouble: std::rc::Rc<crate::calculation::Trouble>| {
        trouble.diagnostic(book, sheet, &format!("`{}`", side.text))
    };
    let got =
        calculation.on_sheet(sheet, |calculation| calculation.evaluate_unmoved(&side.expression)).map_err(explain)?;
    let Some(areas) = got.areas() else {
        let grid = calculation.on_sheet(sheet, |calculation| calculation.grid(&got)).map_err(explain)?;
        let text = |index: usize| {
            if grid.values.len() == 1 { side.text.clone() } else { format!("({})[{}]", side.text, index + 1) }
        };
        return Ok(grid
            .values
            .iter()
            .enumerate()
            .map(|(index, value)| term(calculation, None, text(index), value.clone()))
            .collect());
    };
    if areas.iter().map(|area| area.count()).sum::<u64>() > MOST_ROWS as u64 {
        return Err(too_many());
    }
    let read = |cell| {
        let value = calculation.value(cell).map_err(explain)?;
        Ok(term(calculation, Some(cell), book.address(cell, sheet), value))
    };
    areas.iter().copied().flat_map(Area::cells).map(read).collect()
}

fn term(calculation: &mut Calculation<'_>, cell: Option<Cell>, text: String, value: Value) -> Term {
    let read = calculation.checked(|calculation| Ok(calculation.number(&value).into())).unwrap_or(Got::Omitted);
    let (is_sound, number) = read.value().as_number();
    Term { cell, text, value, number, is_sound }
}

/// What is never a number is a mistake in the workbook. With every decision known, it is only a bad point.
fn usable(calculation: &Calculation<'_>, term: &Term, role: &str) -> Result<(), Diagnostic> {
    let Some((_, plain)) =
        term.value.cases().next().filter(|_| term.is_sound == ZERO && !calculation.graph.nodes.is_empty())
    else {
        return Ok(());
    };
    let mut diagnostic = Diagnostic::unplaced(format!(
        "{role} {} is `{plain}` and not a number, whatever the decision cells hold",
        term.text
    ));
    let first =
        calculation.changed.iter().find(|(_, value)| matches!(plain, Plain::Error(_)) && value.plain() == Some(plain));
    if let Some(((first, _), own)) = first.zip(term.cell).filter(|((first, _), own)| first != own) {
        diagnostic.notes.push(format!("that first shows in {}", calculation.book.address(*first, own.sheet)));
    }
    Err(diagnostic)
}
