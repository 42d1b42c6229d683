//! The page of `sweep`: the flips, the pictures and the points.

use minmaxer_answers::{Axis, Point, PointStatus, Reading, Sweep, SweepMethod, Value};

use super::survey;
use super::sweep_charts::{curve, heat_map};
use super::{ONE_ERROR, listed, width_of, words};
use crate::page::Page;
use crate::page::command::Repeat;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Parts, Table, WIDTH};
use crate::text::sweep::flips::{place_words, setting_words};
use crate::text::sweep::{Legend, columns, flip_words, flips, heading, is_number, reading_value};
use crate::text::words::{counted, rounded};

const MOST_CURVES: usize = 9;
const MOST_MAPS: usize = 3;
/// Later ones are not looked at.
const MOST_MEASURES: usize = 200;

/// The answer of `sweep`.
pub fn sweep_page(sweep: &Sweep) -> Page {
    let first = if sweep.axes.is_empty() { survey::headline(sweep) } else { headline(sweep) };
    let cut = if sweep.is_finished { "" } else { "The sweep was cut short, so some of it is missing." };
    let sentences = vec![first, heading(sweep).join(" "), cut.into()];
    let mut page = Page::new("sweep", "Where does the answer change?", &sweep.setup, label(sweep), sentences);
    page.repeat.words.extend(sweep.axes.iter().map(|axis| format!("{}={}", axis.path, values_words(sweep, axis))));
    page.repeat.words.extend(sweep.watch.iter().flat_map(|watch| ["--watch".into(), watch.clone()]));
    let games =
        sweep.points.iter().filter_map(|point| point.games).max().filter(|_| sweep.method == SweepMethod::Playtest);
    page.repeat.words.extend(games.iter().flat_map(|games| ["--games".into(), games.to_string()]));
    page.repeat.caveat = page.repeat.caveat.or((!sweep.is_finished).then_some(Repeat::CUT_SHORT));
    if sweep.axes.is_empty() {
        survey::add_survey(&mut page.parts, sweep);
        return page;
    }
    let (parts, legend, names) = (&mut page.parts, Legend::new(sweep), varying(sweep));
    let add = |parts: &mut Parts, name: &str, width: f64| match sweep.axes.len() {
        1 => parts.figure(curve(sweep, name, &legend, width)),
        _ => parts.figure(heat_map(sweep, Some(name), &legend)),
    };
    names.iter().take(1).for_each(|name| add(parts, name, WIDTH));
    if sweep.axes.len() == 2 && legend.0.len() > 1 {
        parts.figure(heat_map(sweep, None, &legend));
    }
    let answers = legend.0.iter().zip('A'..).map(|(answer, letter)| vec![letter.into(), answer.clone()]);
    parts.table(Table::new(["", "answer"], answers));
    if sweep.points.iter().any(|point| point.answer.is_some()) {
        parts.told(flips(sweep));
    }
    parts.section("Other measures", |parts| {
        let most = if sweep.axes.len() == 1 { MOST_CURVES } else { MOST_MAPS };
        names.iter().take(most).skip(1).for_each(|name| add(parts, name, width_of(names.len() - 1)));
        parts.left_out(names.len().saturating_sub(most), "measure");
    });
    parts.section("Points", |parts| {
        parts.table_or_fold(&counted(sweep.points.len() as u64, "point"), points(sweep, &legend))
    });
    page
}

/// As the command takes them.
fn values_words(sweep: &Sweep, axis: &Axis) -> String {
    if let [Value::Whole(first), Value::Whole(second), .., Value::Whole(last)] = axis.values[..]
        && let Some(step @ 1..) = second.checked_sub(first)
        && axis.values.iter().zip(0..).all(|(value, at)| {
            Some(value) == step.checked_mul(at).and_then(|far| first.checked_add(far)).map(Value::Whole).as_ref()
        })
    {
        return format!("{first}..{last}:{step}");
    }
    let said = |value: &Value| {
        if let Value::Member(_) = value { value.key() } else { setting_words(sweep, &axis.path, value) }
    };
    Vec::from_iter(axis.values.iter().map(said)).join(",")
}

/// That of its least sure point.
#[warn(clippy::wildcard_enum_match_arm)]
fn label(sweep: &Sweep) -> Label {
    let all = || sweep.points.iter().chain(sweep.options.iter().map(|option| &option.without));
    let has = |status: PointStatus| all().any(|point| point.status == status);
    let has_doubt = sweep.flips.iter().any(|flip| flip.is_uncertain)
        || sweep.numbers.iter().any(|number| {
            number.flip.as_ref().is_some_and(|flip| flip.is_uncertain)
                || (!number.is_sure && !number.changes.is_empty())
        });
    match sweep.method {
        _ if !sweep.is_finished || has(PointStatus::NotReached) => Label::of("unfinished"),
        _ if has(PointStatus::Estimated) => Label::of("estimated"),
        _ if all().all(|point| point.status == PointStatus::NoneFound) => Label::of("none_found"),
        _ if all().all(|point| point.status == PointStatus::Infeasible) => Label::of("infeasible"),
        _ if has_doubt || all().any(|point| !point.status.is_sure()) => {
            Label::new("Partly unproven", "some points or flips are not proven, and are marked", Tone::Doubt)
        }
        SweepMethod::Solve => Label::new("Proven", "at each value that was tried", Tone::Good),
        SweepMethod::Odds | SweepMethod::Playtest => Label::new("Exact", "at each value that was tried", Tone::Good),
        _ => unreachable!(),
    }
}

fn headline(sweep: &Sweep) -> String {
    let paths = listed(sweep.axes.iter().map(|axis| format!("`{}`", axis.path)).collect());
    let answers = || sweep.points.iter().filter_map(|point| point.answer.as_ref());
    let subject = sweep.watch.as_ref().map_or("Best play".into(), |watch| format!("`{watch}`"));
    let has_kinds = answers().nth(1).is_some() && !answers().all(is_number);
    match &sweep.flips[..] {
        [flip] if !answers().all(is_number) => return flip_words(sweep, flip),
        [] if has_kinds => return format!("{subject} does not flip at any of these values of {paths}."),
        all @ [first, ..] if has_kinds => {
            let doubts = all.iter().filter(|flip| flip.is_uncertain).count();
            let doubts = if doubts > 0 { format!(", {doubts} of them uncertain") } else { String::new() };
            let place = if sweep.axes.len() == 1 {
                format!(". The first is at {}", place_words(sweep, first))
            } else {
                String::new()
            };
            return format!("{subject} has {} over {paths}{doubts}{place}.", counted(all.len() as u64, "flip"));
        }
        _ => {}
    }
    let name = sweep.leading_measure().unwrap_or_default();
    let values = || sweep.points.iter().filter_map(|point| Some((height(point, name)?, point)));
    let by_height = |one: &(f64, &Point), other: &(f64, &Point)| one.0.total_cmp(&other.0);
    let said = |(value, point): (f64, &Point)| {
        let about = if point.status.is_sure() { "" } else { "about " };
        (format!("{about}{}", rounded(value, if point.status.is_sure() { 6 } else { 3 })), setting(sweep, point))
    };
    match values().min_by(by_height).map(said).zip(values().max_by(by_height).map(said)) {
        None => format!("No value of {paths} has an answer."),
        Some((low, high)) if low.0 == high.0 => format!("`{name}` is {} at each of these values of {paths}.", low.0),
        Some((low, high)) => format!("`{name}` ranges from {} at {} to {} at {}.", low.0, low.1, high.0, high.1),
    }
}

pub(super) fn setting(sweep: &Sweep, point: &Point) -> String {
    Vec::from_iter(point.set.iter().map(|(path, value)| format!("{path} = {}", setting_words(sweep, path, value))))
        .join(", ")
}

pub(super) fn reading<'a>(point: &'a Point, name: &str) -> Option<&'a Reading> {
    point.measure(name).or(point.score.as_ref().filter(|score| score.name == name))
}

pub(super) fn height(point: &Point, name: &str) -> Option<f64> {
    reading(point, name)?.value.number()
}

/// The leading measure, and then each other number that is not the same everywhere.
fn varying(sweep: &Sweep) -> Vec<&str> {
    let varies = |name: &str| {
        let mut heights = sweep.points.iter().filter_map(|point| height(point, name));
        heights.next().is_some_and(|first| heights.any(|own| rounded(own, 9) != rounded(first, 9)))
    };
    columns(sweep)
        .into_iter()
        .take(MOST_MEASURES)
        .filter(|name| Some(*name) == sweep.leading_measure() || varies(name))
        .collect()
}

fn points(sweep: &Sweep, legend: &Legend) -> Table {
    let mut names = columns(sweep);
    let hidden = names.split_off(names.len().min(16)).len();
    let row = |point: &Point| {
        let set = point.set.iter().map(|(path, value)| setting_words(sweep, path, value));
        let measures =
            names.iter().map(|name| reading(point, name).map(|own| words(&reading_value(own))).unwrap_or_default());
        let unfinished =
            if point.unfinished > 0.0 { format!("{}%", rounded(100.0 * point.unfinished, 3)) } else { String::new() };
        set.chain(measures)
            .chain([unfinished, String::from_iter(legend.letter(point)), point.status.label().replace('_', " ")])
            .collect()
    };
    let headings = sweep.axes.iter().map(|axis| axis.path.as_str()).chain(names.iter().copied());
    let mut table = Table::new(headings.chain(["unfinished", "answer", "label"]), sweep.points.iter().map(row));
    let has_errors = table.rows.iter().flatten().any(|cell| cell.contains('±'));
    let notes = [
        has_errors.then(|| ONE_ERROR.into()),
        (hidden > 0).then(|| format!("{} left out.", counted(hidden as u64, "measure"))),
    ];
    table.footnote =
        Vec::from_iter(notes.into_iter().flatten().chain([table.footnote.clone()])).join(" ").trim().into();
    table
}
