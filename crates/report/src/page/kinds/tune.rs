//! The page of `tune`: what to change, what that does, how the search went, and the trade-offs.

use minmaxer_answers::{
    CheckStatus, Named, Quantity, TuneEnding, TuneMethod, TuneStep, TunedSetting, Tuning, Value, Varied,
};
use minmaxer_charts::{Axis, Gauge, Gauges, Ink, Plot, Rank, Ranking, Series, Shape, Spot, Unit};

use super::{interval, listed, real_words, width_of};
use crate::page::Page;
use crate::page::command::Repeat;
use crate::page::label::Label;
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::printable::shortened;
use crate::text::tune::{NO_CHANGE, verdict, with_error};
use crate::text::words::counted;

const MOST_IN_HEADLINE: usize = 3;
const MOST_GAUGES: usize = 24;
const MOST_TARGETS: usize = 4;

/// The answer of `tune`.
pub fn tune_page(tuning: &Tuning) -> Page {
    let sentences = headline(tuning).into_iter().chain([verdict(tuning)]).collect();
    let mut page =
        Page::new("tune", "Which numbers meet my targets?", &tuning.setup, Label::of(tuning.status()), sentences);
    let games = if tuning.games > 0 { format!(", in {}", counted(tuning.games, "game")) } else { String::new() };
    page.note("Search", counted(tuning.settings as u64, "setting") + &games);
    if tuning.method == TuneMethod::Pattern {
        page.repeat.words.extend(["--method", "pattern"].map(String::from));
    }
    if matches!(tuning.ending, TuneEnding::Time | TuneEnding::Interrupted) {
        page.repeat.caveat = Some(Repeat::CUT_SHORT);
    }
    let parts = &mut page.parts;
    parts.section("Before you use it", |parts| parts.list(tuning.warnings.iter().cloned()));
    if let Some(after) = &tuning.after {
        let before = tuning.before.as_ref().filter(|before| before.set != after.set);
        parts.section("Targets", |parts| add_targets(parts, tuning, before, after));
        parts.section("What changes", |parts| add_changes(parts, tuning));
        let status =
            |own: &TunedSetting, at: usize| own.checks.get(at).map_or(String::new(), |check| check.1.label().into());
        let row = |(at, (name, _)): (usize, &(String, _))| {
            vec![name.clone(), before.map_or(String::new(), |own| status(own, at)), status(after, at)]
        };
        parts.section("Checks", |parts| {
            parts.table(Table::new(["check", "before", "after"], after.checks.iter().enumerate().map(row)))
        });
        parts.section("Trade-offs", |parts| add_front(parts, tuning, after));
        parts.section("Other figures", |parts| add_figures(parts, before, after));
    }
    parts.section("How the search went", |parts| add_progress(parts, tuning));
    page
}

/// `None` if there is no setting to recommend.
fn headline(tuning: &Tuning) -> Option<String> {
    let after = tuning.after.as_ref().filter(|after| after.status() != CheckStatus::Failed)?;
    let change = |(varied, value): (&Varied, &Value)| {
        format!("`{}` from {} to {}", varied.path, varied.words(&varied.before), varied.words(value))
    };
    let changes = Vec::from_iter(tuning.changes().map(change));
    let what = match changes.len() {
        0 => return Some(NO_CHANGE.into()),
        1..=MOST_IN_HEADLINE => listed(changes),
        count => counted(count as u64, "number"),
    };
    // Of several targets, one may gain at the cost of another.
    let first = tuning
        .before
        .as_ref()
        .and_then(|before| Some((tuning.targets.first()?, before.targets.first()?, after.targets.first()?)));
    let effect = first.filter(|_| tuning.targets.len() == 1).map(|(target, old, new)| {
        let about = if new.stderr.is_some_and(|stderr| stderr > 0.0) { "about " } else { "" };
        let name = if target.text.len() <= 40 { format!("`{}`", target.text) } else { "the target".into() };
        format!(", which takes {name} from {about}{old} to {about}{new}")
    });
    Some(format!("Change {what}{}.", effect.unwrap_or_default()))
}

fn add_changes(parts: &mut Parts, tuning: &Tuning) {
    let gauge = |(varied, value): (&Varied, &Value)| {
        let (old, new, (least, most)) = (varied.before.number()?, value.number()?, varied.limits.as_ref()?);
        let ticks =
            [value, &varied.before, least, most].map(|own| (own.number().unwrap_or(f64::NAN), varied.words(own)));
        let (name, words) = (varied.path.clone(), format!("{} to {}", ticks[1].1, ticks[0].1));
        let zone = Some((ticks[2].0, ticks[3].0));
        Some(Gauge {
            name,
            value: (new, new),
            before: Some((old, old)),
            zone,
            ticks: ticks.into(),
            words,
            ink: Ink::Blue,
        })
    };
    let row = |(varied, value): (&Varied, &Value)| {
        vec![varied.path.clone(), varied.words(&varied.before), varied.words(value)]
    };
    let (rows, table) =
        (tuning.changes().filter_map(gauge), Table::new(["number", "before", "after"], tuning.changes().map(row)));
    let gauges = Gauges { rows: rows.take(MOST_GAUGES).collect() };
    let figure = Figure::new("", &gauges, WIDTH)
        .captioned("The hollow mark is the model's own value, and the tint is what `vary` allows.");
    match gauges.rows.len() {
        0 => parts.table(table),
        all if all == table.rows.len() => parts.figure(figure.or_table(table)),
        _ => {
            parts.figure(figure);
            parts.table(table);
        }
    }
}

fn axis(title: &str, own: &Quantity) -> Axis {
    Axis::new(title, if own.is_chance { Unit::Percent } else { Unit::Real })
}

fn aim(tuning: &Tuning, at: usize) -> String {
    let target = &tuning.targets[at];
    format!("{} `{}`", if target.minimizes { "minimize" } else { "maximize" }, shortened(&target.text, 100))
}

fn add_targets(parts: &mut Parts, tuning: &Tuning, before: Option<&TunedSetting>, after: &TunedSetting) {
    for (at, new) in after.targets.iter().enumerate().take(tuning.targets.len().min(2 * MOST_TARGETS)) {
        let rank = |name: &str, own: &Quantity, ink| Rank {
            name: name.into(),
            value: own.value,
            range: interval(own.value, own.stderr),
            words: with_error(own),
            ink,
            is_hollow: false,
        };
        let old = before.and_then(|before| before.targets.get(at)).map(|old| rank("before", old, Ink::Grey));
        let rows = old.into_iter().chain([rank("after", new, Ink::Blue)]).collect();
        let axis =
            axis(if tuning.targets[at].minimizes { "lower is better" } else { "higher is better" }, new).with_zero();
        parts.figure(Figure::ranking(
            &aim(tuning, at),
            "setting",
            Ranking { axis, rows, reference: None },
            width_of(after.targets.len()),
        ));
    }
    if after.targets.iter().any(|own| own.stderr.is_some_and(|stderr| stderr > 0.0)) {
        parts.aside("From games that had no part in choosing the setting. Whiskers are 95% intervals, and ± is one standard error.");
    }
}

fn set_words(tuning: &Tuning, set: &[Named]) -> String {
    let said = tuning.varied.iter().zip(set).map(|(varied, (path, value))| format!("{path}={}", varied.words(value)));
    Vec::from_iter(said).join(", ")
}

/// The first target against each of the next few.
fn add_front(parts: &mut Parts, tuning: &Tuning, after: &TunedSetting) {
    if tuning.front.len() < 2 {
        return;
    }
    let count = after.targets.len().min(tuning.targets.len()).min(MOST_TARGETS);
    for at in 1..count {
        let spot = |own: &TunedSetting| {
            let (across, up) = (own.targets.first()?, own.targets.get(at)?);
            let (range, tip) = (interval(up.value, up.stderr), set_words(tuning, &own.set));
            Some(Spot { x: across.value, y: up.value, range, is_hollow: own.status() != CheckStatus::Passed, tip })
        };
        let series = |name: &str, ink, all: Vec<&TunedSetting>| Series {
            name: name.into(),
            ink,
            shape: Shape::Dots,
            spots: all.into_iter().filter_map(spot).collect(),
        };
        let mut series = vec![
            series("other good settings", Ink::Blue, tuning.front.iter().filter(|own| own.set != after.set).collect()),
            series("the model's own", Ink::Pink, tuning.before.iter().filter(|own| own.set != after.set).collect()),
            series("recommended", Ink::Orange, vec![after]),
        ];
        series.retain(|own| !own.spots.is_empty());
        let [across, up] = [0, at].map(|at| axis(&aim(tuning, at).replace('`', ""), &after.targets[at]));
        let figure = Figure::new("", &Plot { across, up, series, ..Plot::default() }, width_of(count - 1));
        parts.figure(figure.captioned("No setting that was found beats the recommended or another good one in every target. A hollow one is not shown to pass the checks."));
    }
    let row = |own: &TunedSetting| {
        let remark = if own.set == after.set { "recommended" } else { "" };
        let checks = if own.checks.is_empty() { "" } else { own.status().label() };
        [set_words(tuning, &own.set)]
            .into_iter()
            .chain(own.targets.iter().map(with_error))
            .chain([checks.into(), remark.into()])
            .collect()
    };
    let headings =
        ["setting"].into_iter().chain(tuning.targets.iter().map(|target| target.text.as_str())).chain(["checks", ""]);
    parts.table_or_fold("Those settings", Table::new(headings, tuning.front.iter().map(row)));
}

fn add_figures(parts: &mut Parts, before: Option<&TunedSetting>, after: &TunedSetting) {
    let row = |new: &Quantity| {
        let old =
            before.into_iter().flat_map(|own| own.terms.iter().chain(&own.measures)).find(|old| old.name == new.name);
        vec![new.name.clone(), old.map(with_error).unwrap_or_default(), with_error(new)]
    };
    parts.table_or_fold(
        "Terms and measures",
        Table::new(["", "before", "after"], after.terms.iter().chain(&after.measures).map(row)),
    );
}

/// In the first target, from the model's own value.
fn add_progress(parts: &mut Parts, tuning: &Tuning) {
    if tuning.steps.len() < 2 || tuning.targets.is_empty() {
        return;
    }
    let spot = |step: &TuneStep| {
        let x = if tuning.games > 0 { step.games as f64 } else { step.settings as f64 };
        let y = step.targets.first().copied().unwrap_or(f64::NAN);
        Spot { x, y, tip: format!("{}: {}", real_words(y), set_words(tuning, &step.set)), ..Spot::default() }
    };
    let [before, after] = [&tuning.before, &tuning.after].map(|own| own.as_ref().and_then(|own| own.targets.first()));
    let start = before.map(|own| Spot { y: own.value, tip: format!("{own}: the model's own"), ..Spot::default() });
    let spots = Vec::from_iter(start.into_iter().chain(tuning.steps.iter().map(spot)));
    let across = Axis::new(if tuning.games > 0 { "games played" } else { "settings measured" }, Unit::Whole);
    let up =
        Axis::new("the target so far", if after.is_some_and(|own| own.is_chance) { Unit::Percent } else { Unit::Real });
    let table =
        Table::new([&across.title, &up.title], spots.iter().map(|own| vec![real_words(own.x), real_words(own.y)]));
    let series = vec![Series { shape: Shape::Steps, spots, ..Series::default() }];
    parts.figure(Figure::new(&aim(tuning, 0), &Plot { across, up, series, ..Plot::default() }, WIDTH).or_table(table));
    if tuning.games > 0 {
        parts.aside("These are the search's own estimates, which may flatter.");
    }
}
