//! The answer of `sweep` as sheets.

use minmaxer_answers::{Flip, Named, OptionWorth, Point, Reading, Sensitivity, Sweep, Value};

use super::play::role_of;
use super::{Book, Cell, Role, Sheet};
use crate::columns::aligned;
use crate::sweep::status;
use crate::text::words::as_value;
use crate::text::{answer_words, flip_words};

/// A CSV file holds the points or, with no path, the numbers and then the options.
pub fn sweep_book(sweep: &Sweep) -> Book {
    let method = vec![("method".to_string(), Role::Label.text(sweep.method.label()))];
    let book = Book::new(&crate::sweep_text(sweep), &sweep.setup, status(sweep), method);
    let points = sheet("Points", sweep, sweep.points.iter().map(|point| point_row(sweep, point)));
    if sweep.axes.is_empty() {
        let numbers = sweep.numbers.iter().map(|number| number_row(sweep, number));
        let rows = numbers.chain(sweep.options.iter().map(|worth| option_row(sweep, worth)));
        return book.with_main(sheet("Numbers and options", sweep, rows)).with(points);
    }
    book.with_main(points).with(sheet("Flips", sweep, sweep.flips.iter().map(|flip| flip_row(sweep, flip))))
}

fn sheet(name: &'static str, sweep: &Sweep, rows: impl Iterator<Item = Vec<Named>>) -> Sheet {
    let rows: Vec<Vec<Named>> = rows.collect();
    let (names, rows) = aligned(rows.iter().map(Vec::as_slice), Value::clone, Value::None);
    let is_measure = |name: &str| sweep.points.iter().any(|point| point.measure(name).is_some());
    let role = |name: &String| match name.strip_prefix("change in ").unwrap_or(name) {
        own if own == "value" || sweep.axes.iter().any(|axis| axis.path == own) => Role::Given,
        "best play" => Role::Decision,
        own if own.ends_with(" stderr") => Role::Calculated,
        own if is_measure(own) => role_of(own),
        _ => Role::Label,
    };
    let roles: Vec<Role> = names.iter().map(role).collect();
    let cells = |row: Vec<Value>| -> Vec<Cell> { row.iter().zip(&roles).map(|(own, role)| role.value(own)).collect() };
    Sheet::new(name, names, rows.into_iter().map(cells))
}

/// Our own columns have a space in their names wherever a model's may stand beside them.
fn text(name: &str, words: impl Into<String>) -> Named {
    (name.to_string(), as_value(words))
}

fn readings(all: &[Reading], lead: &str) -> Vec<Named> {
    let columns = |own: &Reading| {
        let error = own.stderr.map(|stderr| (format!("{lead}{} stderr", own.name), Value::Real(stderr)));
        std::iter::once((format!("{lead}{}", own.name), own.value.clone())).chain(error)
    };
    all.iter().flat_map(columns).collect()
}

fn point_row(sweep: &Sweep, point: &Point) -> Vec<Named> {
    let mut row = point.set.clone();
    row.push(text("point status", point.status.label()));
    for (name, value) in readings(&point.measures, "") {
        let is_taken = point.set.iter().any(|(path, _)| *path == name);
        row.push((if is_taken { format!("measure {name}") } else { name }, value));
    }
    row.extend(point.answer.iter().filter(|_| sweep.watch.is_none()).map(|own| text("best play", answer_words(own))));
    row.extend(point.games.map(|games| ("games played".into(), Value::Whole(games as i64))));
    row.extend((point.unfinished > 0.0).then(|| ("share unfinished".into(), Value::Real(point.unfinished))));
    row
}

fn flip_row(sweep: &Sweep, flip: &Flip) -> Vec<Named> {
    let mut row = vec![text("swept path", &flip.path), ("flips at".into(), flip.at.clone())];
    row.push(("last value before".into(), flip.from.clone()));
    row.extend(flip.beside.clone());
    if let Some((old, new)) = flip.between {
        row.extend([("narrowed from".into(), Value::Real(old)), ("narrowed to".into(), Value::Real(new))]);
    }
    row.extend([text("answer before", answer_words(&flip.before)), text("answer after", answer_words(&flip.after))]);
    row.extend([("is uncertain".into(), Value::Truth(flip.is_uncertain)), text("in words", flip_words(sweep, flip))]);
    row
}

fn number_row(sweep: &Sweep, number: &Sensitivity) -> Vec<Named> {
    let mut row = vec![text("kind", "number"), text("name", &number.path), ("value".into(), number.value.clone())];
    row.push(("flips at".into(), number.flip.as_ref().map_or(Value::None, |flip| flip.at.clone())));
    row.push(text("flip", number.flip.as_ref().map(|flip| flip_words(sweep, flip)).unwrap_or_default()));
    row.push(("nudged to".into(), number.nudged.clone().unwrap_or(Value::None)));
    row.push(("is sure".into(), Value::Truth(number.is_sure)));
    [row, readings(&number.changes, "change in ")].concat()
}

fn option_row(sweep: &Sweep, worth: &OptionWorth) -> Vec<Named> {
    let mut row = vec![text("kind", "option"), text("name", &worth.decision), ("value".into(), worth.option.clone())];
    let is_sure = sweep.points.iter().chain([&worth.without]).all(|point| point.status.is_sure());
    row.extend([("is sure".into(), Value::Truth(is_sure)), text("status without", worth.without.status.label())]);
    [row, readings(&worth.changes, "change in ")].concat()
}
