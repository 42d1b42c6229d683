//! The page of `tune`: what to change, what that does, how the search went, and the trade-offs.

use minmaxer_answers::{CheckStatus, Quantity, TuneEnding, TuneStep, TunedSetting, Tuning, Value, Varied};
use minmaxer_charts::{Axis, Gauge, Gauges, Ink, Plot, Rank, Ranking, Series, Shape, Spot, Unit};

use super::{interval, listed, real_words, width_of};
use crate::page::Page;
use crate::page::command::Repeat;
use crate::page::label::Label;
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::printable::shortened;
use crate::text::words::{counted, grouped};

const MOST_IN_HEADLINE: usize = 3;
const MOST_GAUGES: usize = 16;
const MOST_TARGETS: usize = 4;

fn with_error(own: &Quantity) -> String {
    real_words(own.value)
}

fn setting_words(_: &Varied, value: &Value) -> String {
    value.to_string()
}

/// The answer of `tune`.
pub fn tune_page(tuning: &Tuning) -> Page {
    let sentences = vec![headline(tuning)];
    let mut page =
        Page::new("tune", "Which numbers meet my targets?", &tuning.setup, Label::of(tuning.status()), sentences);
    page.note("Search", format!("{}, {} games", counted(tuning.settings as u64, "setting"), grouped(tuning.games)));
    if matches!(tuning.ending, TuneEnding::Time | TuneEnding::Interrupted) {
        page.repeat.caveat = Some(Repeat::CUT_SHORT);
    }
    let parts = &mut page.parts;
    parts.section("Before you use it", |parts| parts.list(tuning.warnings.iter().cloned()));
    if let Some(after) = &tuning.after {
        let before = tuning.before.as_ref().filter(|before| before.set != after.set);
        parts.section("What changes", |parts| add_changes(parts, tuning));
        parts.section("Targets", |parts| add_targets(parts, tuning, before, after));
        let verdict =
            |own: &TunedSetting, at: usize| own.checks.get(at).map_or(String::new(), |check| check.1.label().into());
        let row = |(at, (name, _)): (usize, &(String, _))| {
            vec![name.clone(), before.map_or(String::new(), |own| verdict(own, at)), verdict(after, at)]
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

fn headline(tuning: &Tuning) -> String {
    let Some(after) = &tuning.after else { return "No setting was found that can be played.".into() };
    let change = |(varied, value): (&Varied, &Value)| {
        format!("`{}` from {} to {}", varied.path, setting_words(varied, &varied.before), setting_words(varied, value))
    };
    let changes = Vec::from_iter(tuning.changes().map(change));
    let what = match changes.len() {
        _ if after.status() == CheckStatus::Failed => return "No setting was found that passes every check.".into(),
        0 => return "No change: the model's own values stay.".into(),
        1..=MOST_IN_HEADLINE => listed(changes),
        count => counted(count as u64, "number"),
    };
    let first = tuning
        .before
        .as_ref()
        .and_then(|before| Some((tuning.targets.first()?, before.targets.first()?, after.targets.first()?)));
    let effect = first.filter(|own| own.0.text.len() <= 40).map(|(target, old, new)| {
        format!(", which takes `{}` from {} to {}", target.text, with_error(old), with_error(new))
    });
    format!("Change {what}{}.", effect.unwrap_or_default())
}

fn add_changes(parts: &mut Parts, tuning: &Tuning) {
    let gauge = |(varied, value): (&Varied, &Value)| {
        let (old, new, (least, most)) = (varied.before.number()?, value.number()?, varied.limits.as_ref()?);
        let ticks = [value, &varied.before, least, most]
            .map(|own| (own.number().unwrap_or(f64::NAN), setting_words(varied, own)));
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
        vec![varied.path.clone(), setting_words(varied, &varied.before), setting_words(varied, value)]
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

fn set_words(tuning: &Tuning, set: &[minmaxer_answers::Named]) -> String {
    let said =
        tuning.varied.iter().zip(set).map(|(varied, (path, value))| format!("{path}={}", setting_words(varied, value)));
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
        parts.figure(figure.captioned("No setting that was found beats one of these in every target. A hollow one is not shown to pass the checks."));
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

fn add_progress(parts: &mut Parts, tuning: &Tuning) {
    let spent = |step: &TuneStep| if tuning.games > 0 { step.games as f64 } else { step.settings as f64 };
    let count = if tuning.steps.len() > 1 { tuning.targets.len().min(MOST_TARGETS) } else { 0 };
    for at in 0..count {
        let spot = |step: &TuneStep| {
            let y = step.targets.get(at).copied().unwrap_or(f64::NAN);
            Spot {
                x: spent(step),
                y,
                tip: format!("{}: {}", real_words(y), set_words(tuning, &step.set)),
                ..Spot::default()
            }
        };
        let series =
            vec![Series { shape: Shape::Steps, spots: tuning.steps.iter().map(spot).collect(), ..Series::default() }];
        let is_chance = tuning.after.as_ref().and_then(|after| after.targets.get(at)).is_some_and(|own| own.is_chance);
        let across =
            Axis::new(if tuning.games > 0 { "games played" } else { "settings measured" }, Unit::Whole).with_zero();
        let up = Axis::new("the target so far", if is_chance { Unit::Percent } else { Unit::Real });
        let rows = series[0].spots.iter().map(|spot| vec![real_words(spot.x), real_words(spot.y)]);
        let table = Table::new([&across.title, &up.title], rows);
        parts.figure(
            Figure::new(&aim(tuning, at), &Plot { across, up, series, ..Plot::default() }, width_of(count))
                .or_table(table),
        );
    }
    if count > 0 && tuning.games > 0 {
        parts.aside("These are the search's own estimates, which may flatter.");
    }
}
