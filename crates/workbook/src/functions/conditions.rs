//! `SUMIF` and its family, and when a cell matches what is looked for.

use formualizer_parse::BinaryOperator;

use super::totals::{Item, extreme, mean, sum};
use super::{Function, misfit};
use crate::address::{Area, COLUMNS, Cell, ROWS};
use crate::calculation::{Calculation, Cause, Flow, Got, Hits, Mode, steps};
use crate::formula::Expression;
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::value::{Error, Plain, Value, number_in};

type Summary = fn(&mut Calculation<'_>, &[Item]) -> Number;

const SUM: Summary = |c, items| sum(&mut c.graph, items);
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
    let areas: Vec<Area> = tests.iter().filter_map(|[range, _]| range.areas()).flatten().copied().collect();
    let (whole, summed) = (areas[0], values.and_then(Got::areas).map(|areas| areas[0]));
    let conditions: Vec<_> = tests.iter().map(|[_, condition]| read(condition)).collect();
    let (used, mut items) = (c.trimmed(whole), Vec::new());
    let wanted = if let [(_, Comparison::Equal, wanted)] = &conditions[0][..] { Some(wanted) } else { None };
    let count = u32::try_from(used.count()).map_err(|_| Cause::TooMuchWork)?;
    let suspects = c.suspects(&tests[0][0], count, wanted, Hits::All)?;
    c.note_reads(&tests[0][0], count);
    for place in suspects {
        let (row, column, mut passes) = (place / used.columns, place % used.columns, ONE);
        for (range, condition) in areas.iter().zip(&conditions) {
            if passes != ZERO {
                let meets = c.cell_meets(range.at(row, column), condition)?;
                passes = if passes == ONE { meets } else { c.graph.both(passes, meets) };
            }
        }
        match summed {
            _ if passes == ZERO => {}
            Some(summed) => items.extend(c.item_at(summed.at(row, column), passes)?),
            None => items.push(Item { is_there: passes, number: ONE }),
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

    #[inline(always)]
    fn cell_meets(&mut self, cell: Cell, condition: &Condition) -> Flow<Number> {
        if let [(_, comparison, Plain::Number(wanted))] = condition[..]
            && let Some(own) = self.number_at_hand(cell)
        {
            self.owe(1);
            return Ok(self.graph.compare(comparison, Number::Known(own), wanted));
        }
        self.owe(steps::ELEMENT);
        let value = self.cell(cell)?;
        Ok(self.meets(&value, condition))
    }

    fn meets(&mut self, value: &Value, condition: &Condition) -> Number {
        let mut any = ZERO;
        for (if_wanted, comparison, wanted) in condition {
            for (if_own, own) in value.cases() {
                let meets = match (comparison, own, wanted) {
                    (Comparison::Equal, Plain::Blank, Plain::Text(text)) => text.is_empty().into(),
                    (Comparison::Equal, Plain::Text(text), Plain::Number(number)) => {
                        self.owe(2 * steps::ELEMENT);
                        number_in(text).map_or(ZERO, |read| self.graph.compare(Comparison::Equal, read.into(), *number))
                    }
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
        if let (Value::Plain(own), Value::Plain(wanted)) = (own, wanted) {
            return self.plain_matches(comparison, own, wanted, has_wildcards);
        }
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
                self.fits(text, pattern).into()
            }
            (Plain::Number(_), Plain::Number(_))
            | (Plain::Text(_), Plain::Text(_))
            | (Plain::Truth(_), Plain::Truth(_)) => self.compare(comparison, own, wanted),
            _ => ZERO,
        }
    }
}
