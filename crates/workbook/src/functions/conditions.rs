//! `SUMIF` and its family, and when a cell matches what is looked for.

use formualizer_parse::BinaryOperator;

use super::totals::{Item, extreme, mean, total};
use super::{Function, misfit};
use crate::address::{Area, COLUMNS, ROWS};
use crate::calculation::{Calculation, Flow, Got, Mode};
use crate::formula::Expression;
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::value::{Error, Plain, Value, number_in};

type Summary = fn(&mut Calculation<'_>, &[Item]) -> Number;

const SUM: Summary = |c, items| total(&mut c.graph, items, |_, x| x);
const SIGNS: [(&str, Comparison); 6] = [
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<>", Comparison::Differs),
    ("<", Comparison::Less),
    (">", Comparison::More),
    ("=", Comparison::Equal),
];

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "COUNTIF" | "COUNTIFS" => ("pc*pc", |c, a| summed(c, None, a.all, SUM)),
        "SUMIF" => ("pc?p", |c, a| summed(c, Some(&stretched(a.given(2), &a.all[0])), &a.all[..2], SUM)),
        "AVERAGEIF" => ("pc?p", |c, a| summed(c, Some(&stretched(a.given(2), &a.all[0])), &a.all[..2], mean)),
        "SUMIFS" => ("ppc*pc", |c, a| summed(c, a.all.first(), &a.all[1..], SUM)),
        "AVERAGEIFS" => ("ppc*pc", |c, a| summed(c, a.all.first(), &a.all[1..], mean)),
        "MAXIFS" => ("ppc*pc", |c, a| {
            summed(c, a.all.first(), &a.all[1..], |c, items| extreme(&mut c.graph, items, Operation::Max))
        }),
        "MINIFS" => ("ppc*pc", |c, a| {
            summed(c, a.all.first(), &a.all[1..], |c, items| extreme(&mut c.graph, items, Operation::Min))
        }),
        _ => return None,
    })
}

/// Only the first cell of the summed range counts. Its size is that of the tested one.
fn stretched(summed: Option<&Got>, tested: &Got) -> Got {
    let (rows, columns) = tested.size();
    match summed {
        Some(Got::Area(Area { first, .. })) => Got::Area(Area {
            first: *first,
            rows: rows.min(ROWS - first.row),
            columns: columns.min(COLUMNS - first.column),
        }),
        other => other.unwrap_or(tested).clone(),
    }
}

/// `tests` holds a range and its condition, any number of times. With no `values`, each place counts as 1.
fn summed(c: &mut Calculation<'_>, values: Option<&Got>, tests: &[Got], summary: Summary) -> Flow<Got> {
    let tests = tests.as_chunks::<2>().0;
    let mut ranges = tests.iter().map(|[range, _]| range).chain(values);
    if let Some(odd) = ranges.find(|range| !matches!(range, Got::Area(_)) || range.size() != tests[0][0].size()) {
        return misfit(c, odd);
    }
    let Got::Area(whole) = tests[0][0] else { unreachable!("all are areas") };
    let conditions: Vec<_> = tests.iter().map(|[_, condition]| read(condition)).collect();
    let (used, mut items) = (c.trimmed(whole), Vec::new());
    for (row, column) in (0..used.rows).flat_map(|row| (0..used.columns).map(move |column| (row, column))) {
        let mut passes = ONE;
        for ([range, _], condition) in tests.iter().zip(&conditions) {
            if passes != ZERO {
                let value = c.item(range, row, column)?;
                let meets = c.meets(&value, condition);
                passes = c.graph.both(passes, meets);
            }
        }
        if passes != ZERO {
            let value = values.map_or(Ok(1.0.into()), |values| c.item(values, row, column))?;
            items.extend(c.item_in(&value, passes));
        }
    }
    if values.is_none() && used != whole {
        let blanks: Vec<_> = conditions.iter().map(|condition| c.meets(&Plain::Blank.into(), condition)).collect();
        let is_there = blanks.into_iter().fold(ONE, |all, meets| c.graph.both(all, meets));
        items.push(Item { is_there, number: ((whole.count() - used.count()) as f64).into() });
    }
    Ok(summary(c, &items).into())
}

/// Each way in which a condition may turn out: the truth that it does, the sign, and what follows the sign.
type Condition = Vec<(Number, Comparison, Plain)>;

fn read(condition: &Got) -> Condition {
    let sign = if let Got::Compared(comparison, _) = condition { Some(*comparison) } else { None };
    let read = |(holds, plain): (Number, &Plain)| {
        let (comparison, text) = match (plain, sign) {
            (Plain::Blank, Some(sign)) => return (holds, sign, Plain::Blank),
            (Plain::Blank, None) => return (holds, Comparison::Equal, Plain::Number(ZERO)),
            (Plain::Text(text), None) if text.is_empty() => return (holds, Comparison::Equal, plain.clone()),
            (Plain::Text(text), Some(sign)) => (sign, &**text),
            (Plain::Text(text), None) => {
                let signed = SIGNS.iter().find_map(|(sign, comparison)| Some((*comparison, text.strip_prefix(sign)?)));
                signed.unwrap_or((Comparison::Equal, text))
            }
            (other, sign) => return (holds, sign.unwrap_or(Comparison::Equal), other.clone()),
        };
        let wanted = match text.to_uppercase().as_str() {
            "" => Plain::Blank,
            "TRUE" => Plain::Truth(ONE),
            "FALSE" => Plain::Truth(ZERO),
            error if Error::parse(error).text() == error => Plain::Error(Error::parse(error)),
            _ => number_in(text).map_or_else(|| Plain::Text(text.into()), |number| Plain::Number(number.into())),
        };
        (holds, comparison, wanted)
    };
    condition.value().cases().map(read).collect()
}

impl Calculation<'_> {
    pub(super) fn condition(&mut self, expression: &Expression, mode: Mode) -> Flow<Got> {
        if let Expression::Binary(BinaryOperator::Concat, both) = expression
            && let Expression::Constant(Plain::Text(text)) = &both[0]
            && let Some((_, comparison)) = SIGNS.iter().find(|(sign, _)| *sign == &**text)
            && let Got::One(value) = self.operand(&both[1], mode)?
        {
            return Ok(Got::Compared(*comparison, value));
        }
        self.operand(expression, mode)
    }

    fn meets(&mut self, value: &Value, condition: &Condition) -> Number {
        let mut any = ZERO;
        for (if_wanted, comparison, wanted) in condition {
            for (if_own, own) in value.cases() {
                let meets = match (comparison, own, wanted) {
                    (Comparison::Equal, Plain::Blank, Plain::Text(text)) => text.is_empty().into(),
                    (Comparison::Equal, Plain::Text(text), Plain::Number(number)) => match number_in(text) {
                        Some(read) => self.graph.compare(Comparison::Equal, read.into(), *number),
                        None => ZERO,
                    },
                    (Comparison::Equal, Plain::Blank | Plain::Error(_), _) => (own == wanted).into(),
                    (Comparison::Differs, Plain::Blank | Plain::Error(_), _) => (own != wanted).into(),
                    (Comparison::Differs, ..) => {
                        let is_equal = self.plain_matches(Comparison::Equal, own, wanted, true);
                        self.graph.not(is_equal)
                    }
                    _ => self.plain_matches(*comparison, own, wanted, true),
                };
                let applies = self.graph.both(*if_wanted, if_own);
                let meets = self.graph.both(applies, meets);
                any = self.graph.either(any, meets);
            }
        }
        any
    }

    /// Whether `own` is of the same type as `wanted`, and compares so with it.
    pub(super) fn matches(
        &mut self,
        comparison: Comparison,
        own: &Value,
        wanted: &Value,
        has_wildcards: bool,
    ) -> Number {
        let mut any = ZERO;
        for (if_wanted, wanted) in wanted.cases() {
            for (if_own, own) in own.cases() {
                let matches = self.plain_matches(comparison, own, wanted, has_wildcards);
                if matches != ZERO {
                    let applies = self.graph.both(if_wanted, if_own);
                    let matches = self.graph.both(applies, matches);
                    any = self.graph.either(any, matches);
                }
            }
        }
        any
    }

    fn plain_matches(&mut self, comparison: Comparison, own: &Plain, wanted: &Plain, has_wildcards: bool) -> Number {
        match (own, wanted) {
            (Plain::Text(text), Plain::Text(pattern))
                if has_wildcards && comparison == Comparison::Equal && pattern.contains(['*', '?', '~']) =>
            {
                super::texts::fits(text, pattern).into()
            }
            (Plain::Number(_), Plain::Number(_))
            | (Plain::Text(_), Plain::Text(_))
            | (Plain::Truth(_), Plain::Truth(_)) => self.compare(comparison, own, wanted),
            _ => ZERO,
        }
    }
}
