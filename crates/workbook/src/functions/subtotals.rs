//! `SUBTOTAL` and `AGGREGATE`: another function, of only some of the cells.

use std::rc::Rc;

use super::{Arguments, Function, failed};
use crate::address::{Area, Cell};
use crate::book::Book;
use crate::calculation::{Calculation, Flow, Got, Grid, steps};
use crate::formula::Expression;
use crate::value::{BLANK, Error, Plain, Value};

/// By their numbers, from 1. The last four take a second argument.
const FUNCTIONS: [&str; 17] = [
    "AVERAGE",
    "COUNT",
    "COUNTA",
    "MAX",
    "MIN",
    "PRODUCT",
    "STDEV",
    "STDEVP",
    "SUM",
    "VAR",
    "VARP",
    "MEDIAN",
    "MODE",
    "LARGE",
    "SMALL",
    "PERCENTILE",
    "QUARTILE",
];

/// What is left out. Rows that a filter hides always are.
#[derive(Clone, Copy)]
struct Skipped {
    hidden_rows: bool,
    errors: bool,
    subtotals: bool,
}

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "SUBTOTAL" => ("wp*p", |c, a| match a.whole_or(0, 0) {
            number @ (1..=11 | 101..=111) => {
                let skipped = Skipped { hidden_rows: number > 100, errors: false, subtotals: true };
                applied(c, a, number % 100, &a.all[1..], skipped)
            }
            _ => failed(Error::Value),
        }),
        "AGGREGATE" => ("wwa*a", |c, a| match (a.whole_or(0, 0), a.whole_or(1, 0)) {
            (18 | 19, _) => Err(crate::calculation::Cause::Unsupported("`AGGREGATE` with 18 or 19".into()).into()),
            (number @ 1..=17, options @ 0..=7) => {
                let skipped =
                    Skipped { hidden_rows: options % 2 == 1, errors: options & 2 > 0, subtotals: options < 4 };
                applied(c, a, number, &a.all[2..], skipped)
            }
            _ => failed(Error::Value),
        }),
        _ => return None,
    })
}

fn applied(c: &mut Calculation<'_>, a: &Arguments<'_>, number: i64, given: &[Got], skipped: Skipped) -> Flow<Got> {
    let (ranges, second) = match given {
        [_, second] if number > 13 => (&given[..1], Some(c.one(second.clone())?)),
        _ if number > 13 => return failed(Error::Value),
        _ => (given, None),
    };
    let mut values = vec![BLANK];
    for range in ranges {
        let Some(areas) = range.areas() else {
            c.each_in(range, &mut |_, value| values.push(value.clone()))?;
            continue;
        };
        for cell in areas.iter().map(|area| c.trimmed(*area)).collect::<Vec<_>>().into_iter().flat_map(Area::cells) {
            c.spend(steps::INDEXED + steps::CALL)?;
            if c.book.counts(cell, skipped) {
                values.extend(Some(c.cell(cell)?).filter(|value| *value != BLANK));
            }
        }
    }
    for value in values.iter_mut().filter(|_| skipped.errors) {
        let read = |plain: &Plain| if let Plain::Error(_) = plain { BLANK } else { Value::from(plain.clone()) };
        *value = c.graph.one_of(value.cases().map(|(holds, plain)| (holds, read(plain))).collect());
    }
    let (_, work) = super::function(FUNCTIONS[number as usize - 1]).expect("all of them are there");
    let mut arguments = vec![Got::Grid(Rc::new(Grid { rows: values.len() as u32, columns: 1, values }))];
    if let Some(second) = second {
        let second = c.number(&second);
        arguments.push(Got::Either(c.possibilities(&second.into())?));
    }
    c.distributed(&mut arguments, &mut |c, all| work(c, &Arguments { all, ..*a }))
}

impl Book {
    fn counts(&self, cell: Cell, skipped: Skipped) -> bool {
        let formula = self.cells.get(&cell).and_then(|entry| entry.formula.as_deref());
        let is_hidden = self.hidden_rows.contains(&(cell.sheet, cell.row));
        !(is_hidden && (skipped.hidden_rows || self.filtered_sheets.contains(&cell.sheet))
            || skipped.subtotals && formula.is_some_and(|formula| has_subtotal(&formula.expression)))
    }
}

fn has_subtotal(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(name, _) if name == "SUBTOTAL" || name == "AGGREGATE")
        || expression.parts().any(has_subtotal)
}
