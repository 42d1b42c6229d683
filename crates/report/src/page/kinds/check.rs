//! The page of `check`: a tally, and for each check its verdict and how near it came.

use minmaxer_answers::{Check, CheckStatus, Checks, Comparison};
use minmaxer_charts::{Gauge, Gauges, Ink};

use super::listed;
use crate::page::Page;
use crate::page::label::Label;
use crate::page::parts::{Figure, Part, Parts, Table, WIDTH};
use crate::printable::shortened;
use crate::text::check::{check_details, range_words, risk_words};
use crate::text::words::{counted, rounded};

const MOST_IN_FULL: usize = 40;
const MOST_GAUGES: usize = 8;
const MOST_DETAILS: usize = 12;

/// The answer of `check`. `name` is the file or the folder, and `mistakes` has the name and message of each model that
/// could not be checked.
pub fn checks_page(name: &str, models: &[Checks], mistakes: &[(String, String)]) -> Page {
    let mut all = Vec::from_iter(models.iter().flat_map(|model| model.checks.iter().map(move |check| (model, check))));
    all.sort_by_key(|(_, check)| (check.status != CheckStatus::Failed, check.status != CheckStatus::Undecided));
    let checks = Vec::from_iter(all.iter().map(|own| own.1));
    let status = CheckStatus::worst(checks.iter().map(|check| check.status));
    let label = Label::of(if mistakes.is_empty() && !checks.is_empty() {
        status.label()
    } else if mistakes.is_empty() {
        ""
    } else {
        "mistake"
    });
    let mut setup = models.first().map(|model| model.setup.clone()).unwrap_or_default();
    setup.model = name.into();
    let sentences = vec![headline(&checks, mistakes.len()), risk_words(models).unwrap_or_default()];
    let mut page = Page::new("check", "Does the design still hold?", &setup, label, sentences);
    let parts = &mut page.parts;
    parts.section("Could not be checked", |parts| {
        parts.list(mistakes.iter().map(|(model, why)| format!("{model}: {why}")))
    });
    let place = |model: &Checks| if models.len() > 1 { model.setup.model.clone() } else { String::new() };
    if all.len() > 4 {
        let rows = all.iter().map(|(model, check)| vec![check.name.clone(), place(model), check.status.label().into()]);
        parts.table_or_fold("Every verdict", Table::new(["check", "model", "verdict"], rows));
    }
    parts.section("Each check", |parts| {
        for (model, check) in all.iter().take(MOST_IN_FULL) {
            let name = if models.len() > 1 { format!("{} ({})", check.name, place(model)) } else { check.name.clone() };
            parts.0.push(Part::Verdict(Label::of(check.status.label()), shortened(&name, 300)));
            add_check(parts, check);
        }
        parts.left_out(all.len().saturating_sub(MOST_IN_FULL), "check");
        if parts.0.iter().any(|part| matches!(part, Part::Figure(_))) {
            parts.aside("On each scale, the comparison is true in the tint. A bar is all that its value could be.");
        }
    });
    page
}

/// `checks` has the worst first.
fn headline(checks: &[&Check], mistakes: usize) -> String {
    let count = |status: CheckStatus| checks.iter().filter(|check| check.status == status).count();
    let tally =
        [CheckStatus::Failed, CheckStatus::Undecided, CheckStatus::Passed].into_iter().filter(|&own| count(own) > 0);
    let tally = listed(tally.map(|status| format!("{} {}", count(status), status.label())).collect());
    let verdict =
        |check: &Check| if check.status == CheckStatus::Undecided { "is undecided" } else { check.status.label() };
    let said = match checks {
        [] if mistakes > 0 => String::new(),
        [] => "There are no checks.".into(),
        [only] => format!("The check \"{}\" {}.", shortened(&only.name, 120), verdict(only)),
        [first, ..] if first.status == CheckStatus::Passed => {
            format!("All {} passed.", counted(checks.len() as u64, "check"))
        }
        [first, second, ..] if second.status == CheckStatus::Passed => {
            format!(
                "Of {}, \"{}\" {}.",
                counted(checks.len() as u64, "check"),
                shortened(&first.name, 120),
                verdict(first)
            )
        }
        _ => format!("{}: {tally}.", counted(checks.len() as u64, "check")),
    };
    if mistakes == 0 {
        said
    } else {
        format!("{} could not be checked. {said}", counted(mistakes as u64, "model")).trim().into()
    }
}

fn add_check(parts: &mut Parts, check: &Check) {
    let mut details = check_details(check);
    let more = details.split_off(MOST_DETAILS.min(details.len())).len();
    parts.list(details);
    parts.left_out(more, "line");
    let mut compared = Vec::from_iter(&check.comparisons);
    if compared.len() > MOST_GAUGES {
        compared.sort_by_key(|own| (own.holds != Some(false), own.holds.is_some()));
    }
    let gauges = Gauges { rows: compared.into_iter().filter_map(gauge).take(MOST_GAUGES).collect() };
    if !gauges.rows.is_empty() {
        parts.figure(Figure::new("", &gauges, WIDTH));
    }
}

/// `None` if nothing is known of a side.
fn gauge(compared: &Comparison) -> Option<Gauge> {
    let [left, right] = compared.sides;
    let (before, operator) = split(&compared.text)?;
    let is_known = |side: (f64, f64)| side.0.abs() < f64::MAX || side.1.abs() < f64::MAX;
    // In `40% <= mean(won)`, the value is on the right.
    let is_swapped = !before.contains(char::is_alphabetic) || (left.0 == left.1 && right.0 < right.1);
    let (value, limit) = if is_swapped { (right, left) } else { (left, right) };
    let zone = match (operator, is_swapped) {
        ("<" | "<=", false) | (">" | ">=", true) => Some((f64::NEG_INFINITY, limit.0)),
        (">" | ">=", false) | ("<" | "<=", true) => Some((limit.1, f64::INFINITY)),
        ("==", _) => Some(limit),
        _ => None,
    };
    let (ink, verdict) = match compared.holds {
        Some(true) => (Ink::Good, "true"),
        Some(false) => (Ink::Bad, "false"),
        None => (Ink::Doubt, "either way"),
    };
    let middle = |(low, high): (f64, f64)| {
        if high - low < f64::INFINITY {
            low.midpoint(high)
        } else if low.is_finite() {
            low
        } else {
            high
        }
    };
    let said = |side: (f64, f64)| if side.0 == side.1 { rounded(side.0, 6).to_string() } else { range_words(side) };
    let mut ticks = Vec::from_iter([limit, value].map(|side| (middle(side), said(side))));
    ticks.dedup();
    // A near miss must look near, so the scale reaches a tenth beyond the limit.
    ticks.extend([0.9, 1.1].map(|share| (share * middle(limit), String::new())));
    let gauge = Gauge { name: compared.text.clone(), value, before: None, zone, ticks, words: verdict.into(), ink };
    (is_known(left) && is_known(right)).then_some(gauge)
}

/// What stands before the one comparison outside all brackets, and its operator.
fn split(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut found, mut skip) = (0, Vec::new(), 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        let operator = ["<=", ">=", "==", "!=", "<", ">"].into_iter().find(|own| text[at..].starts_with(own));
        if let Some(operator) = operator.filter(|_| depth == 0 && at >= skip) {
            found.push((&text[..at], operator));
            skip = at + operator.len();
        }
    }
    found.pop().filter(|_| found.is_empty())
}
