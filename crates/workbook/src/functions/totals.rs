//! Sums, counts, means and extremes of any number of ranges.

use super::statistics::{covariance, deviation};
use super::{Arguments, Function, failed};
use crate::address::Cell;
use crate::calculation::{Calculation, Flow, Got, steps};
use crate::graph::{Comparison, Graph, Number, ONE, Operation, ZERO};
use crate::value::{Error, Plain, Value};

/// A number in a range, which is there only if the truth holds.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub is_there: Number,
    pub number: Number,
}

impl Item {
    /// If it is surely there.
    fn known(&self) -> Option<f64> {
        self.number.known().filter(|_| self.is_there == ONE)
    }
}

/// Gives a function of all the numbers in its arguments.
macro_rules! of_items {
    (|$c:ident, $items:ident| $body:expr) => {
        ("r*r", |$c, arguments| {
            let $items = &$c.items(arguments.all)?;
            Ok(Got::from($body))
        })
    };
}
pub(super) use of_items;

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "SUM" => of_items!(|c, items| sum(&mut c.graph, items)),
        "SUMSQ" => of_items!(|c, items| total(&mut c.graph, items, |graph, x| graph.multiply(x, x))),
        "AVERAGE" => of_items!(|c, items| mean(c, items)),
        "MIN" => of_items!(|c, items| extreme(&mut c.graph, items, Operation::Min)),
        "MAX" => of_items!(|c, items| extreme(&mut c.graph, items, Operation::Max)),
        "PRODUCT" => of_items!(|c, items| {
            let factors: Vec<_> = items.iter().map(|item| c.graph.select(item.is_there, item.number, ONE)).collect();
            let product = factors.into_iter().fold(ONE, |product, factor| c.graph.multiply(product, factor));
            let is_any = any(&mut c.graph, items);
            c.graph.select(is_any, product, ZERO)
        }),
        "AVERAGEA" => ("r*r", |c, a| of_all(c, a, mean)),
        "MINA" => ("r*r", |c, a| of_all(c, a, |c, items| extreme(&mut c.graph, items, Operation::Min))),
        "MAXA" => ("r*r", |c, a| of_all(c, a, |c, items| extreme(&mut c.graph, items, Operation::Max))),
        "VARA" => ("r*r", |c, a| of_all(c, a, |c, items| covariance(c, items, items, 1.0))),
        "VARPA" => ("r*r", |c, a| of_all(c, a, |c, items| covariance(c, items, items, 0.0))),
        "STDEVA" => ("r*r", |c, a| of_all(c, a, |c, items| deviation(c, items, 1.0))),
        "STDEVPA" => ("r*r", |c, a| of_all(c, a, |c, items| deviation(c, items, 0.0))),
        "COUNT" => ("r*r", |c, a| {
            let mut count = ZERO;
            for got in a.all {
                let more = match got {
                    Got::One(value) => c.graph.is(value, |plain| match plain {
                        Plain::Text(text) => crate::value::number_in(text).is_some(),
                        other => !matches!(other, Plain::Error(_) | Plain::Blank),
                    }),
                    cells => count_of(c, std::slice::from_ref(cells), |plain| matches!(plain, Plain::Number(_)))?,
                };
                count = c.graph.add(count, more);
            }
            Ok(count.into())
        }),
        "COUNTA" => ("r*r", |c, a| Ok(count_of(c, a.all, |plain| *plain != Plain::Blank)?.into())),
        "COUNTBLANK" => ("r", |c, a| {
            let filled = count_of(c, a.all, |plain| match plain {
                Plain::Text(text) => !text.is_empty(),
                other => *other != Plain::Blank,
            })?;
            let (rows, columns) = a.all[0].size();
            Ok(c.graph.subtract(f64::from(rows) * f64::from(columns), filled).into())
        }),
        "LARGE" => ("aw", |c, a| ranked(c, a, Operation::Max)),
        "SMALL" => ("aw", |c, a| ranked(c, a, Operation::Min)),
        "RANK" | "RANK.EQ" => ("vr?w", |c, a| rank(c, a, 0.0)),
        "RANK.AVG" => ("vr?w", |c, a| rank(c, a, 0.5)),
        _ => return None,
    })
}

/// Here a truth in a range counts as its number, and a text as 0.
fn of_all(c: &mut Calculation<'_>, a: &Arguments<'_>, work: fn(&mut Calculation<'_>, &[Item]) -> Number) -> Flow<Got> {
    let mut items = Vec::new();
    for got in a.all {
        c.each_in(got, &mut |c, value| {
            c.owe(2 * steps::ELEMENT);
            let read = |plain: &Plain| if let Plain::Text(_) = plain { 0.0.into() } else { plain.clone().into() };
            let filled = c.graph.one_of(value.cases().map(|(holds, plain)| (holds, read(plain))).collect());
            items.push(Item { is_there: c.graph.is(value, |plain| *plain != Plain::Blank), number: c.number(&filled) });
        })?;
    }
    Ok(work(c, &items).into())
}

/// Each other number that ties with it counts as `share` of one that is ahead.
fn rank(c: &mut Calculation<'_>, a: &Arguments<'_>, share: f64) -> Flow<Got> {
    let (own, items) = (a.number_or(c, 0, 0.0), c.items(&a.all[1..2])?);
    let ahead = if a.whole_or(2, 0) == 0 { Comparison::More } else { Comparison::Less };
    let [ahead, equal] =
        [ahead, Comparison::Equal].map(|way| total(&mut c.graph, &items, |graph, x| graph.compare(way, x, own)));
    let (is_missing, tied) = (c.graph.is_zero(equal), c.graph.multiply(equal, share));
    c.fail_if(is_missing, Error::Missing);
    Ok(c.graph.sum([ahead, tied, (1.0 - share).into()]).into())
}

impl Calculation<'_> {
    /// In a range, only numbers count. A value that is given by itself is read as a number.
    pub(super) fn items(&mut self, arguments: &[Got]) -> Flow<Vec<Item>> {
        let mut items = Vec::new();
        for got in arguments {
            match got {
                Got::One(_) | Got::Omitted => items.push(Item { is_there: ONE, number: self.number(got.value()) }),
                Got::Area(area) => {
                    for cell in self.cells_in(*area) {
                        if let Some(item) = self.item_at(cell, ONE)? {
                            items.push(item);
                        }
                    }
                }
                _ => self.each_in(got, &mut |c, value| items.extend(c.item_in(value, ONE)))?,
            }
        }
        Ok(items)
    }

    #[inline(always)]
    pub(super) fn item_at(&mut self, cell: Cell, counts: Number) -> Flow<Option<Item>> {
        match self.number_at_hand(cell) {
            Some(number) => Ok(Some(Item { is_there: counts, number: Number::Known(number) })),
            None => self.cell(cell).map(|value| self.item_in(&value, counts)),
        }
    }

    /// The number in a cell, where `counts` holds. An error there spoils the result, so its number may be anything.
    #[inline]
    pub(super) fn item_in(&mut self, value: &Value, counts: Number) -> Option<Item> {
        if let Value::Plain(Plain::Number(number)) = *value {
            return Some(Item { is_there: counts, number });
        }
        self.pass_errors(value, counts);
        let (is_number, number) = value.as_number();
        let is_there = self.graph.is(value, |plain| matches!(plain, Plain::Number(_) | Plain::Error(_)));
        (is_number != ZERO).then(|| Item { is_there: self.graph.both(counts, is_there), number })
    }
}

pub(super) fn total(graph: &mut Graph, items: &[Item], term: impl Fn(&mut Graph, Number) -> Number) -> Number {
    items.iter().fold(ZERO, |sum, item| {
        let term = term(graph, item.number);
        let term = graph.select(item.is_there, term, ZERO);
        graph.add(sum, term)
    })
}

pub(super) fn sum(graph: &mut Graph, items: &[Item]) -> Number {
    let known = items.iter().try_fold(0.0, |sum, item| Some(sum + item.known()?));
    known.map_or_else(|| total(graph, items, |_, x| x), Number::from)
}

pub(super) fn count(graph: &mut Graph, items: &[Item]) -> Number {
    if are_there(items) { (items.len() as f64).into() } else { graph.sum(items.iter().map(|item| item.is_there)) }
}

pub(super) fn mean(c: &mut Calculation<'_>, items: &[Item]) -> Number {
    let (sum, count) = (sum(&mut c.graph, items), count(&mut c.graph, items));
    c.quotient(sum, count)
}

fn are_there(items: &[Item]) -> bool {
    items.iter().all(|item| item.is_there == ONE)
}

fn any(graph: &mut Graph, items: &[Item]) -> Number {
    if are_there(items) {
        return (!items.is_empty()).into();
    }
    items.iter().fold(ZERO, |any, item| graph.either(any, item.is_there))
}

/// 0 if there are none.
pub(super) fn extreme(graph: &mut Graph, items: &[Item], which: Operation) -> Number {
    let (best, is_any) = (leaders(graph, items, which, 1).first().copied(), any(graph, items));
    graph.select(is_any, best.unwrap_or(ZERO), ZERO)
}

/// The first few in order, the least first for `Min`. Those that are not there come last.
pub(super) fn leaders(graph: &mut Graph, items: &[Item], which: Operation, few: usize) -> Vec<Number> {
    graph.steps += 2 * items.len() as u64;
    let Some(bounds) = items.iter().map(|item| graph.bounds(item.number)).reduce(|a, b| a.hull(b)) else {
        return Vec::new();
    };
    let (last, other) =
        if which == Operation::Min { (bounds.high, Operation::Max) } else { (bounds.low, Operation::Min) };
    let numbers: Vec<_> =
        items.iter().map(|item| graph.select(item.is_there, item.number, last.clamp(f64::MIN, f64::MAX))).collect();
    let mut known: Vec<f64> = numbers.iter().filter_map(|number| number.known()).collect();
    let order = |a: &f64, b: &f64| if which == Operation::Min { a.total_cmp(b) } else { b.total_cmp(a) };
    if few < known.len() {
        known.select_nth_unstable_by(few, order);
        known.truncate(few);
    }
    known.sort_unstable_by(order);
    let mut leaders: Vec<Number> = known.into_iter().map(Number::from).collect();
    for mut number in numbers.into_iter().filter(|number| number.known().is_none()) {
        for (place, leader) in leaders.iter_mut().enumerate() {
            let ahead = graph.binary(which, *leader, number);
            number = if place + 1 < few { graph.binary(other, *leader, number) } else { number };
            *leader = ahead;
        }
        leaders.extend((leaders.len() < few).then_some(number));
    }
    leaders
}

impl Calculation<'_> {
    /// Pays beforehand for putting items in order, which takes an operation for each open one and each place.
    pub(super) fn spend_on_order(&mut self, items: &[Item], places: usize) -> Flow<()> {
        let open = items.iter().filter(|item| item.known().is_none()).count();
        self.spend((100 * open as u64 + 2) * places as u64 + items.len() as u64)
    }
}

fn ranked(c: &mut Calculation<'_>, a: &Arguments<'_>, which: Operation) -> Flow<Got> {
    let (items, place) = (c.items(&a.all[..1])?, a.whole_or(1, 0));
    if place < 1 || place > items.len() as i64 {
        return failed(Error::Number);
    }
    c.spend_on_order(&items, place as usize)?;
    let count = count(&mut c.graph, &items);
    let are_too_few = c.graph.is_below(count, place as f64);
    c.fail_if(are_too_few, Error::Number);
    Ok(leaders(&mut c.graph, &items, which, place as usize)[place as usize - 1].into())
}

fn count_of(c: &mut Calculation<'_>, arguments: &[Got], kind: fn(&Plain) -> bool) -> Flow<Number> {
    let mut count = ZERO;
    for got in arguments {
        c.each_in(got, &mut |c, value| {
            let counts = c.graph.is(value, kind);
            count = c.graph.add(count, counts);
        })?;
    }
    Ok(count)
}
