//! The page of a sweep with no path: the numbers by how much they matter, and what each option is worth.

use minmaxer_answers::{OptionWorth, Reading, Sensitivity, Sweep, SweepMethod};
use minmaxer_charts::{Axis, Ink, Rank, Ranking, Unit};

use super::{ONE_ERROR, WHISKERS, interval, words};
use crate::page::parts::{Figure, Parts, WIDTH};
use crate::text::sweep::flips::{change_words, place_words, setting_words};
use crate::text::sweep::survey::{change, leading_names, nearest, options_heading, remark, standing};

pub(super) fn headline(sweep: &Sweep) -> String {
    let now = |number: &Sensitivity| setting_words(sweep, &number.path, &number.value);
    if let Some((number, flip)) = sweep.numbers.iter().find_map(|number| Some((number, number.flip.as_ref()?))) {
        let (at, doubt) = (place_words(sweep, flip), if flip.is_uncertain { " (uncertain)" } else { "" });
        return format!(
            "The nearest flip found: with `{}` at {at} rather than {}, {}{doubt}.",
            number.path,
            now(number),
            change_words(sweep, flip)
        );
    }
    let Some(name) = leading_names(sweep).first().copied() else {
        return "The model as it stands has no answer to follow.".into();
    };
    match by_effect(sweep, name).first() {
        Some(number) if size(&number.changes, name) > 0.0 => {
            let to = number.nudged.as_ref().map(|value| setting_words(sweep, &number.path, value)).unwrap_or_default();
            let change = change(&number.changes, name, number.is_sure);
            format!(
                "`{name}` is most sensitive to `{}`: from {} to {to}, it changes by {change}.",
                number.path,
                now(number)
            )
        }
        Some(_) => format!("No small change to a number was seen to move `{name}`."),
        None => "The model has no numbers that change its rules.".into(),
    }
}

pub(super) fn add_survey(parts: &mut Parts, sweep: &Sweep) {
    let names = leading_names(sweep);
    parts.section("As it stands", |parts| parts.told(standing(sweep, &names)));
    let mut flips = Parts::default();
    flips.told(nearest(sweep));
    if let (Some(ranking), 1..) = (distances(sweep), flips.0.len()) {
        let mut figure = Parts::default();
        figure.figure(Figure::ranking("", "number", ranking, WIDTH).without_table());
        flips.0.splice(1..1, figure.0);
    }
    parts.0.extend(flips.0);
    parts.section("The effect of a small change, largest first", |parts| {
        names.iter().for_each(|name| add_effects(parts, sweep, name))
    });
    parts.section(options_heading(sweep), |parts| names.iter().for_each(|name| add_options(parts, sweep, name)));
    let unread = sweep.numbers.iter().filter(|number| !number.is_read).map(|number| format!("`{}`", number.path));
    parts.section("These numbers left the rules the same at every value that was tried", |parts| {
        parts.prose(&Vec::from_iter(unread).join(", "))
    });
}

fn find<'a>(changes: &'a [Reading], name: &str) -> Option<(f64, &'a Reading)> {
    changes.iter().find(|change| change.name == name).and_then(|change| Some((change.value.number()?, change)))
}

fn size(changes: &[Reading], name: &str) -> f64 {
    find(changes, name).map_or(-1.0, |change| change.0.abs())
}

fn by_effect<'a>(sweep: &'a Sweep, name: &str) -> Vec<&'a Sensitivity> {
    let mut numbers = Vec::from_iter(sweep.numbers.iter().filter(|number| number.is_read));
    numbers.sort_by(|one, other| size(&other.changes, name).total_cmp(&size(&one.changes, name)));
    numbers
}

/// How far each number must move, as a share of itself.
fn distances(sweep: &Sweep) -> Option<Ranking> {
    let rank = |number: &Sensitivity| {
        let (flip, now) = (number.flip.as_ref()?, number.value.number()?);
        let value = (flip.between.map_or(flip.at.number()?, |ends| ends.1) - now) / now.abs();
        let words = format!("{} to {}", setting_words(sweep, &number.path, &number.value), place_words(sweep, flip));
        let ink = if value < 0.0 { Ink::Orange } else { Ink::Blue };
        Some(Rank { name: number.path.clone(), value, words, ink, is_hollow: flip.is_uncertain, range: None })
    };
    let rows = Vec::from_iter(sweep.numbers.iter().filter_map(rank));
    let axis = Axis::new("the change that flips the answer", Unit::Percent).with_zero();
    (!rows.is_empty()).then_some(Ranking { axis, rows, reference: None })
}

fn rank(label: String, changes: &[Reading], name: &str, is_sure: bool) -> Rank {
    let (value, stderr) = find(changes, name).map_or((f64::NAN, None), |(value, own)| (value, own.stderr));
    let range = interval(value, stderr);
    let is_hollow = range.map_or(!is_sure && stderr.is_none(), |(low, high)| low <= 0.0 && high >= 0.0);
    let ink = if value < 0.0 { Ink::Orange } else { Ink::Blue };
    Rank { name: label, value, range, words: change(changes, name, is_sure).to_string(), ink, is_hollow }
}

fn add_changes(parts: &mut Parts, noun: &str, name: &str, rows: Vec<Rank>) {
    let [whiskers, errors] = if rows.iter().any(|row| row.range.is_some()) { [WHISKERS, ONE_ERROR] } else { [""; 2] };
    let has_hollow = rows.iter().any(|row| row.is_hollow && row.value.abs() > 0.0);
    let hollow = if has_hollow { "A hollow bar is unproven, or could be noise." } else { "" };
    if !rows.is_empty() {
        let ranking =
            Ranking { axis: Axis::new(format!("change in {name}"), Unit::Real).with_zero(), rows, reference: None };
        parts.figure(
            Figure::ranking(&format!("`{name}`"), noun, ranking, WIDTH)
                .captioned(hollow)
                .noted(errors)
                .captioned(whiskers),
        );
    }
}

fn add_effects(parts: &mut Parts, sweep: &Sweep, name: &str) {
    let row = |number: &Sensitivity| {
        let said = |value| setting_words(sweep, &number.path, value);
        let label = format!("{}: {} to {}", number.path, said(&number.value), said(number.nudged.as_ref()?));
        Some(rank(label, &number.changes, name, number.is_sure || sweep.method == SweepMethod::Playtest))
    };
    add_changes(parts, "number", name, by_effect(sweep, name).into_iter().filter_map(row).collect());
}

fn add_options(parts: &mut Parts, sweep: &Sweep, name: &str) {
    let has_one_decision = sweep.options.iter().all(|worth| worth.decision == sweep.options[0].decision);
    let row = |worth: &OptionWorth| {
        let is_sure = sweep.method == SweepMethod::Playtest
            || (worth.without.status.is_sure() && sweep.points[0].status.is_sure());
        let label = if has_one_decision {
            words(&worth.option)
        } else {
            format!("{} = {}", worth.decision, words(&worth.option))
        };
        let row = rank(label, &worth.changes, name, is_sure);
        Rank { words: format!("{} {}", row.words, remark(sweep, worth)).trim().into(), ..row }
    };
    add_changes(parts, "option", name, sweep.options.iter().map(row).collect());
}
