//! Finding a value in a row or a column, and picking one by its place.

use std::rc::Rc;

use super::ordered::Line;
use super::{Arguments, Function, misfit};
use crate::calculation::{Calculation, Cause, Flow, Got, Grid, Hits};
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::value::{Error, Value};

#[derive(Clone, Copy)]
enum Search {
    Exact {
        has_wildcards: bool,
        from_end: bool,
    },
    /// By halving, for the last that compares so with what is wanted.
    Sorted(Comparison),
    /// The nearest that compares so, in any order.
    Nearest(Comparison),
}

const EXACT: Search = Search::Exact { has_wildcards: true, from_end: false };

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "INDEX" => ("av?vw", |c, a| {
            let table = match (&a.all[0], a.whole_or(3, 1)) {
                (Got::Areas(areas), which) => {
                    areas.get((which - 1) as usize).map_or(Error::Reference.into(), |area| Got::Area(*area))
                }
                (other, _) => other.clone(),
            };
            let [first, second] = [1, 2].map(|index| a.all.get(index).map_or(ZERO, |got| c.whole(got.value())));
            let is_across = a.all.len() == 2 && table.size().0 == 1;
            indexed(c, &table, if is_across { [ZERO, first] } else { [first, second] }, a.mode.places)
        }),
        "MATCH" => ("vr?w", |c, a| {
            let search = match a.whole_or(2, 1) {
                0 => EXACT,
                order => Search::Sorted(if order > 0 { Comparison::AtMost } else { Comparison::AtLeast }),
            };
            Ok(found(c, a.all[0].value(), &a.all[1], search)?.into())
        }),
        "XMATCH" => ("va?ww", |c, a| Ok(found(c, a.all[0].value(), &a.all[1], modern(a, 2)?)?.into())),
        "VLOOKUP" => ("vrv?w", |c, a| in_table(c, a, true)),
        "HLOOKUP" => ("vrv?w", |c, a| in_table(c, a, false)),
        "LOOKUP" => ("va?a", |c, a| {
            let (rows, columns) = a.all[1].size();
            let (size, last) =
                if columns > rows { ((1, columns), (rows - 1, 0)) } else { ((rows, 1), (0, columns - 1)) };
            let results = a.given(2).cloned().unwrap_or_else(|| a.all[1].part(last, size));
            let place = found(c, a.all[0].value(), &a.all[1].part((0, 0), size), Search::Sorted(Comparison::AtMost))?;
            indexed(c, &results, if results.size().0 == 1 { [ONE, place] } else { [place, ONE] }, false)
        }),
        "XLOOKUP" => ("vaa?aww", |c, a| {
            let (keys, results) = (a.all[1].size(), a.all[2].size());
            let is_down = keys.1 == 1 && keys.0 == results.0;
            if !is_down && (keys.0 != 1 || keys.1 != results.1) {
                return misfit(c, &a.all[2]);
            }
            let place = place_of(c, a.all[0].value(), &a.all[1], modern(a, 4)?)?;
            let (is_missing, held) = (c.graph.is_zero(place), c.graph.binary(Operation::Max, place, ONE));
            let result =
                c.checked(|c| indexed(c, &a.all[2], if is_down { [held, ZERO] } else { [ZERO, held] }, a.mode.places))?;
            let (fallback, is_found) = (a.given(3).cloned().unwrap_or(Error::Missing.into()), c.graph.not(is_missing));
            Ok(c.either(vec![(is_found, result), (is_missing, fallback)]))
        }),
        _ => return None,
    })
}

/// The two modes of `XLOOKUP` and `XMATCH`.
fn modern(a: &Arguments<'_>, first: usize) -> Flow<Search> {
    Ok(match (a.whole_or(first, 0), a.whole_or(first + 1, 1) == -1) {
        (kind @ (0 | 2), from_end) => Search::Exact { has_wildcards: kind == 2, from_end },
        (-1, false) => Search::Nearest(Comparison::AtMost),
        (1, false) => Search::Nearest(Comparison::AtLeast),
        _ => {
            return Err(Cause::Unsupported("a mode of `XLOOKUP` or `XMATCH` that Minmaxer does not have".into()).into());
        }
    })
}

fn in_table(c: &mut Calculation<'_>, a: &Arguments<'_>, is_down: bool) -> Flow<Got> {
    let (table, (rows, columns)) = (&a.all[1], a.all[1].size());
    let keys = table.part((0, 0), if is_down { (rows, 1) } else { (1, columns) });
    let search = if a.whole_or(3, 1) == 0 { EXACT } else { Search::Sorted(Comparison::AtMost) };
    let (place, line) = (found(c, a.all[0].value(), &keys, search)?, c.whole(a.all[2].value()));
    let is_before = c.graph.is_below(line, 1.0);
    c.fail_if(is_before, Error::Value);
    let line = c.graph.binary(Operation::Max, line, ONE);
    indexed(c, table, if is_down { [place, line] } else { [line, place] }, false)
}

/// From 1. What is not there is `#N/A`.
fn found(c: &mut Calculation<'_>, wanted: &Value, keys: &Got, search: Search) -> Flow<Number> {
    let place = place_of(c, wanted, keys, search)?;
    let is_missing = c.graph.is_zero(place);
    c.fail_if(is_missing, Error::Missing);
    Ok(c.graph.binary(Operation::Max, place, ONE))
}

/// From 1, or 0 if it is not there.
fn place_of(c: &mut Calculation<'_>, wanted: &Value, keys: &Got, search: Search) -> Flow<Number> {
    c.pass_errors(wanted, ONE);
    c.pass_errors(keys.value(), ONE);
    let (rows, columns) = if let Got::Area(area) = keys { Got::Area(c.trimmed(*area)).size() } else { keys.size() };
    let count = if rows == 1 || columns == 1 { rows * columns } else { 0 };
    let key = |c: &mut Calculation<'_>, index: u32| match columns {
        1 => c.item(keys, index, 0),
        _ => c.item(keys, 0, index),
    };
    match search {
        Search::Exact { has_wildcards, from_end } => {
            let mut suspects =
                c.suspects(keys, count, wanted.plain(), if from_end { Hits::Last } else { Hits::First })?;
            let (mut hits, mut reads) = (Vec::new(), 0);
            while let Some(index) = if from_end { suspects.next_back() } else { suspects.next() } {
                let key = key(c, index)?;
                reads += 1;
                let matches = c.matches(Comparison::Equal, &key, wanted, has_wildcards);
                hits.extend((matches != ZERO).then_some((matches, f64::from(index + 1))));
                if matches == ONE {
                    break;
                }
            }
            c.note_reads(keys, reads);
            Ok(hits.into_iter().rfold(ZERO, |later, (matches, place)| c.graph.select(matches, place, later)))
        }
        Search::Nearest(side) => Line { keys, count, key: &key }.nearest(c, wanted, side),
        Search::Sorted(side) => Line { keys, count, key: &key }.sorted(c, wanted, side),
    }
}

/// `INDEX`: a row and a column from 1, where 0 means all of them.
fn indexed(c: &mut Calculation<'_>, table: &Got, places: [Number; 2], wants_places: bool) -> Flow<Got> {
    let (rows, columns) = table.size();
    let mut options = [Vec::new(), Vec::new()];
    for ((place, count), options) in places.into_iter().zip([rows, columns]).zip(&mut options) {
        let (is_before, is_past) = (c.graph.is_below(place, 0.0), c.graph.is_below(f64::from(count), place));
        c.fail_if(is_before, Error::Value);
        c.fail_if(is_past, Error::Reference);
        let is_all = if count == 1 { ZERO } else { c.graph.is_zero(place) };
        let (is_one, held) = (c.graph.not(is_all), c.graph.clamp(place, 1.0, count.into()));
        options.extend(
            [(is_one, Some(c.graph.subtract(held, 1.0))), (is_all, None)]
                .into_iter()
                .filter(|(holds, _)| *holds != ZERO),
        );
    }
    let mut results = Vec::new();
    for (&(if_row, row), &(if_column, column)) in
        options[0].iter().flat_map(|row| options[1].iter().map(move |column| (row, column)))
    {
        let holds = c.graph.both(if_row, if_column);
        if let (Some(row), Some(column), false) = (row, column, wants_places)
            && (row.known().is_none() || column.known().is_none())
        {
            results.push((holds, Got::Grid(Rc::new(Grid::of(entry(c, table, row, column)?)))));
            continue;
        }
        let size = (if row.is_some() { 1 } else { rows }, if column.is_some() { 1 } else { columns });
        for (is_row, row) in c.listed(row.unwrap_or(ZERO))? {
            for (is_column, column) in c.listed(column.unwrap_or(ZERO))? {
                c.spend(20)?;
                let is_here = c.graph.both(is_row, is_column);
                results.push((c.graph.both(holds, is_here), table.part((row as u32, column as u32), size)));
            }
        }
    }
    Ok(c.either(results))
}

/// The value at an open row and column, from 0. Where all that may be picked are known numbers, it is one operation.
fn entry(c: &mut Calculation<'_>, table: &Got, row: Number, column: Number) -> Flow<Value> {
    let (down, across) = (c.graph.bounds(row), c.graph.bounds(column));
    let size = ((down.high - down.low) as u32 + 1, (across.high - across.low) as u32 + 1);
    let grid = c.tabulate(size, |c, row, column| c.item(table, down.low as u32 + row, across.low as u32 + column))?;
    let (row, column) = (c.graph.subtract(row, down.low), c.graph.subtract(column, across.low));
    let start = c.graph.multiply(row, f64::from(size.1));
    let index = c.graph.add(start, column);
    if let Some(numbers) = grid.values.iter().map(Value::known_number).collect::<Option<Vec<f64>>>() {
        return Ok(c.graph.entry(&numbers, index).into());
    }
    // Known numbers still share a table, so that a blank or a dash among them costs little.
    let is_known: Vec<f64> = grid.values.iter().map(|value| f64::from(value.known_number().is_some())).collect();
    let numbers: Vec<f64> = grid.values.iter().map(|value| value.known_number().unwrap_or(0.0)).collect();
    let mut options = vec![(c.graph.entry(&is_known, index), Value::from(c.graph.entry(&numbers, index)))];
    for (place, value) in grid.values.iter().enumerate().filter(|(_, value)| value.known_number().is_none()) {
        c.spend(20)?;
        options.push((c.graph.compare(Comparison::Equal, index, (place as f64).into()), value.clone()));
    }
    if options.len() > 10_000 {
        return Err(Cause::Varied.into());
    }
    Ok(c.graph.one_of(options))
}
