//! The page of `run`, and the parts of any page that show one play.

use minmaxer_answers::{Ending, Play, Value};
use minmaxer_charts::{Axis, Ink, Plot, Series, Spot, Unit};

use super::plan::{add_plan, made_once};
use super::values::add_values;
use super::{amount, gathered, listed, unit_of, width_of, words};
use crate::page::Page;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Figure, Parts, Table};
use crate::printable::shortened;
use crate::text::play::has_luck;
use crate::text::story::story;
use crate::text::words::counted;

const MOST_TABLES: usize = 4;
const MOST_CURVES: usize = 12;
const MOST_OVERLAID: usize = 6;
const MOST_IN_HEADLINE: usize = 3;
/// A first column of one of these names is the time, even if it moves in uneven steps.
const CLOCKS: [&str; 10] = ["t", "time", "turn", "round", "day", "week", "year", "second", "minute", "hour"];

/// The answer of `run`.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn play_page(play: &Play) -> Page {
    let choices = counted(play.plan().count() as u64, "choice");
    let (label, sentences) = match &play.ending {
        Ending::Finished => (Label::ONE_PLAY, vec![headline(play)]),
        Ending::DeadEnd(why) => (
            Label::new("Dead end", "this play broke a rule, though others may not", Tone::Bad),
            vec![format!("This play stopped at a dead end, after {choices}."), format!("The cause: {}.", why.message)],
        ),
        Ending::Mistake => (
            Label::new("Mistake", "the model went wrong during this play", Tone::Bad),
            vec![format!("This play stopped at a mistake, after {choices}.")],
        ),
        _ => unreachable!(),
    };
    let mut page = Page::new("run", "What does one play look like?", &play.setup, label, sentences);
    add_measures(&mut page.parts, play, true);
    page.parts.section("Choices", |parts| add_plan(parts, play));
    add_tracked(&mut page.parts, play);
    add_story(&mut page.parts, play, play.players > 1 || has_luck(play));
    page
}

fn headline(play: &Play) -> String {
    if let Some(Value::Array(scores)) = play.measure("score") {
        return format!(
            "This play ended with the scores {}.",
            listed(scores.iter().map(|own| words(&own.1)).collect())
        );
    }
    let plain = play.measures.iter().filter(|(_, value)| !matches!(value, Value::Array(_)));
    let mut all = Vec::from_iter(plain.flat_map(|(name, value)| value.spread(name)));
    all.sort_by_key(|(name, value)| (name != "score", matches!(value, Value::List(_) | Value::Bag(_))));
    let said =
        all.iter().take(MOST_IN_HEADLINE).map(|(name, value)| format!("`{name}` = {}", shortened(&words(value), 40)));
    match listed(said.collect()) {
        said if said.is_empty() => format!("This play ended after {}.", counted(play.plan().count() as u64, "choice")),
        said => format!("This play ended with {said}."),
    }
}

/// But for those that only repeat a decision, which the plan shows.
pub(super) fn add_measures(parts: &mut Parts, play: &Play, with_score: bool) {
    let planned = made_once(play);
    let is_news = |(name, value): &(&str, &Value)| {
        (with_score || *name != "score") && !planned.iter().any(|own| (own.0, &own.1) == (name, value))
    };
    let measures = play.measures.iter().map(|(name, value)| (name.as_str(), value));
    parts.section("Measures", |parts| add_values(parts, measures.filter(is_news)));
}

/// The notes and reveals, among the choices and rolls if `with_steps`.
pub(super) fn add_story(parts: &mut Parts, play: &Play, with_steps: bool) {
    parts.section("The story", |parts| parts.story(&story(play, with_steps)));
}

/// Curves and a turn table, for each set of columns that is tracked.
pub(super) fn add_tracked(parts: &mut Parts, play: &Play) {
    let tables = gathered(play.rows().map(|row| {
        let cells = row.iter().flat_map(|(name, value)| value.spread(name));
        cells.unzip::<_, _, Vec<String>, Vec<&Value>>()
    }));
    parts.section("Turn by turn", |parts| {
        for (names, rows) in tables.iter().take(MOST_TABLES) {
            add_curves(parts, names, rows);
            let cells = rows.iter().map(|row| row.iter().map(|value| words(value)).collect());
            parts.table_or_fold(
                &format!("The turn table, {}", counted(rows.len() as u64, "row")),
                Table::new(names, cells),
            );
        }
        parts.left_out(tables.len().saturating_sub(MOST_TABLES), "turn table");
    });
}

fn add_curves(parts: &mut Parts, names: &[String], rows: &[Vec<&Value>]) {
    let column = |place: usize| Vec::from_iter(rows.iter().map(|row| amount(row[place]).unwrap_or(f64::NAN)));
    let Some(first) = names.first().filter(|_| rows.len() > 1) else { return };
    let (times, is_named) = (column(0), CLOCKS.contains(&first.trim_end_matches('s')));
    let is_clock =
        names.len() > 1 && times.windows(2).all(|own| own[1] == own[0] + 1.0 || (is_named && own[1] >= own[0]));
    let (across, times) = match is_clock {
        true => (Axis::new(first, unit_of(times.iter().copied())), times),
        false => (Axis::new("row of the turn table", Unit::Whole), (1..=rows.len()).map(|row| row as f64).collect()),
    };
    // The items of an array share a chart.
    let columns = names.iter().enumerate().skip(is_clock.into()).map(|(place, name)| (name, column(place)));
    let numbers = columns.filter(|(_, values)| values.iter().any(|value| value.is_finite()));
    let roots = gathered(numbers.map(|own| (own.0.split('[').next().unwrap_or_default(), own)));
    let charts = roots.iter().flat_map(|(root, all)| all.chunks(MOST_OVERLAID).map(move |some| (*root, some)));
    let charts =
        Vec::from_iter(charts.filter(|(_, some)| some.iter().any(|own| own.1.iter().any(|value| *value != own.1[0]))));
    for (root, columns) in charts.iter().take(MOST_CURVES) {
        let series = |(place, (name, values)): (usize, &(&String, Vec<f64>))| {
            let spot = |(&x, &y): (&f64, &f64)| {
                let tip = if rows.len() <= 100 {
                    format!("{}: {name} = {}", Value::Real(x), words(&Value::Real(y)))
                } else {
                    String::new()
                };
                Spot { x, y, tip, ..Spot::default() }
            };
            let name = if name.contains('[') { name.to_string() } else { String::new() };
            Series {
                name,
                ink: Ink::series(place),
                spots: times.iter().zip(values).map(spot).collect(),
                ..Series::default()
            }
        };
        let unit = unit_of(columns.iter().flat_map(|own| own.1.iter().copied()));
        let up = Axis { may_be_log: true, ..Axis::new(*root, unit) };
        let plot = Plot {
            across: across.clone(),
            up,
            series: columns.iter().enumerate().map(series).collect(),
            ..Plot::default()
        };
        parts.figure(Figure::new(&format!("`{root}`"), &plot, width_of(charts.len())));
    }
    parts.left_out(charts.len().saturating_sub(MOST_CURVES), "curve");
}
