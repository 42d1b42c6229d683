//! A sweep with no path: the numbers by how much they matter, and what each option is worth.

use minmaxer_answers::{Named, OptionWorth, PointAnswer, PointStatus, Reading, Sensitivity, Sweep, SweepMethod, Value};

use super::flips::{answer_words, change_words, place_words, setting_words};
use super::{columns, reading_value, rows_table};
use crate::text::layout::{Block, entry, headed, prose};
use crate::text::words::{as_value, tidied};

/// Where bots play, so many measures are shown.
const MOST_MEASURES: usize = 4;

pub(super) fn blocks(sweep: &Sweep) -> Vec<Block> {
    if sweep.points.is_empty() {
        return Vec::new();
    }
    let names = leading_names(sweep);
    let unread =
        Vec::from_iter(sweep.numbers.iter().filter(|number| !number.is_read).map(|number| number.path.clone()));
    let mut blocks = vec![standing(sweep, &names), nearest(sweep), effects(sweep, &names)];
    blocks.push(if unread.is_empty() {
        Vec::new()
    } else {
        headed("These numbers left the rules the same at every value that was tried", entry("", unread, ','))
    });
    if sweep.numbers.is_empty() {
        blocks.push(prose("The model has no numbers to change. Declare one with `param`, or in a `table`."));
    }
    blocks.push(options(sweep, &names));
    blocks
}

/// The measures whose changes are shown.
pub(crate) fn leading_names(sweep: &Sweep) -> Vec<&str> {
    let Some(base) = sweep.points.first() else { return Vec::new() };
    let mut names = columns(sweep);
    names.retain(|name| base.measure(name).is_some_and(|own| own.value.number().is_some()));
    // With no goal, a play is only one of those that are allowed, and its measures say nothing of the others.
    names.retain(|_| sweep.method != SweepMethod::Solve || base.score.is_some() || sweep.watch.is_some());
    names.truncate(if sweep.method == SweepMethod::Solve { 1 } else { MOST_MEASURES });
    names
}

/// The answer for the model as it stands.
pub(crate) fn standing(sweep: &Sweep, names: &[&str]) -> Block {
    let Some(base) = sweep.points.first() else { return Vec::new() };
    let measures = names
        .iter()
        .filter_map(|name| Some(entry(name, vec![tidied(&reading_value(base.measure(name)?)).to_string()], ',')));
    let label = match (&sweep.watch, &base.answer) {
        (Some(watch), _) => watch,
        (None, Some(PointAnswer::Opening(_))) => "opening",
        _ => "options, as first taken",
    };
    let answer = base
        .answer
        .iter()
        .filter(|_| !names.contains(&label))
        .map(|answer| entry(label, vec![answer_words(answer)], ','));
    measures.chain(answer).flatten().collect()
}

pub(crate) fn nearest(sweep: &Sweep) -> Block {
    let line = |number: &Sensitivity| {
        let flip = number.flip.as_ref()?;
        let (now, at) = (setting_words(sweep, &number.path, &number.value), place_words(sweep, flip));
        let doubt = if flip.is_uncertain { " (uncertain)" } else { "" };
        Some(entry(
            "",
            vec![format!("{} from {now} to {at}:", number.path), format!("{}{doubt}", change_words(sweep, flip))],
            ' ',
        ))
    };
    let lines = sweep.numbers.iter().filter_map(line).flatten().map(|line| line.replacen(":  ", ": ", 1));
    headed("The nearest flips that were found, nearest first", lines.collect())
}

pub(crate) fn change(changes: &[Reading], name: &str, is_sure: bool) -> Value {
    let Some(change) = changes.iter().find(|change| change.name == name) else { return as_value("") };
    let sign = if change.value.number().is_some_and(|number| number > 0.0) { "+" } else { "" };
    let doubt = if is_sure || change.stderr.is_some() { "" } else { " (uncertain)" };
    as_value(format!("{sign}{}{doubt}", tidied(&reading_value(change))))
}

fn effects(sweep: &Sweep, names: &[&str]) -> Block {
    let size = |number: &Sensitivity| {
        let leading = number.changes.iter().find(|change| Some(change.name.as_str()) == names.first().copied());
        leading.and_then(|change| change.value.number()).map_or(-1.0, f64::abs)
    };
    let mut numbers = Vec::from_iter(sweep.numbers.iter().filter(|number| number.is_read));
    numbers.sort_by(|one, other| size(other).total_cmp(&size(one)));
    let seeks_flips = sweep.numbers.iter().any(|number| number.flip.is_some()) || sweep.method == SweepMethod::Solve;
    let row = |number: &&Sensitivity| {
        let words = |value: &Value| setting_words(sweep, &number.path, value);
        let mut row: Vec<Named> =
            vec![("number".into(), as_value(&number.path)), ("from".into(), as_value(words(&number.value)))];
        row.push(("to".into(), as_value(number.nudged.as_ref().map_or("no answer".into(), words))));
        let is_sure = number.is_sure || sweep.method == SweepMethod::Playtest;
        row.extend(names.iter().map(|name| (name.to_string(), change(&number.changes, name, is_sure))));
        let [low, high] = [number.tried.0, number.tried.1].map(|end| words(&Value::Real(end)));
        let flip = match &number.flip {
            Some(flip) => place_words(sweep, flip),
            None if low == high => String::new(),
            None => format!("none seen in {low}..{high}"),
        };
        row.extend(seeks_flips.then(|| ("nearest flip".into(), as_value(flip))));
        row
    };
    headed("The effect of a small change, largest first", rows_table(&Vec::from_iter(numbers.iter().map(row))))
}

fn options(sweep: &Sweep, names: &[&str]) -> Block {
    let is_sure = |worth: &OptionWorth| {
        sweep.method == SweepMethod::Playtest || (worth.without.status.is_sure() && sweep.points[0].status.is_sure())
    };
    let row = |worth: &OptionWorth| {
        let mut row: Vec<Named> =
            vec![("decision".into(), as_value(&worth.decision)), ("option".into(), as_value(worth.option.to_string()))];
        if let ([name], SweepMethod::Solve) = (names, sweep.method) {
            row.push((format!("{name} without"), worth.without.measure(name).map_or(as_value(""), reading_value)));
        }
        let heading =
            |name: &str| if sweep.method == SweepMethod::Solve { "change".to_string() } else { name.to_string() };
        row.extend(names.iter().map(|name| (heading(name), change(&worth.changes, name, is_sure(worth)))));
        row.push((String::new(), as_value(remark(sweep, worth))));
        row
    };
    headed(options_heading(sweep), rows_table(&Vec::from_iter(sweep.options.iter().map(row))))
}

pub(crate) fn remark(sweep: &Sweep, worth: &OptionWorth) -> String {
    match worth.without.status {
        PointStatus::Infeasible => "no play is allowed without it".into(),
        PointStatus::NoneFound | PointStatus::NotReached | PointStatus::Unbounded => {
            worth.without.status.label().replace('_', " ")
        }
        _ if worth.without.unfinished > sweep.points[0].unfinished => "more plays meet a dead end".into(),
        _ => String::new(),
    }
}

pub(crate) fn options_heading(sweep: &Sweep) -> &'static str {
    let is_scripted =
        sweep.setup.bots.iter().any(|bot| !matches!(bot.split(':').next(), Some("random" | "best" | "mcts")));
    match sweep.method {
        SweepMethod::Solve if sweep.points[0].measure("score[2]").is_some() => {
            "Best play with one option forbidden to the first player"
        }
        SweepMethod::Solve => "Best play with one option forbidden",
        _ if is_scripted => {
            "The change when an option is taken only if there is no other, and a strategy picks at random instead"
        }
        _ => "The change when an option is taken only if there is no other",
    }
}
