//! Answers and their changes, in words.

use minmaxer_answers::{Flip, Named, PointAnswer, Sweep, Value};

use crate::text::words::{rounded, tidied};

/// A flip names no more changes than this.
const MOST_CHANGES: usize = 3;

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn answer_words(answer: &PointAnswer) -> String {
    match answer {
        PointAnswer::Order(options) | PointAnswer::Opening(options) if options.is_empty() => "no choice".into(),
        PointAnswer::Order(options) => Vec::from_iter(options.iter().map(|own| option_words(own, options))).join(", "),
        PointAnswer::Opening(options) => {
            Vec::from_iter(options.iter().map(|own| option_words(own, options))).join(" or ")
        }
        PointAnswer::Measure(Value::List(items) | Value::Bag(items)) if !items.is_empty() => {
            Vec::from_iter(items.iter().map(|item| tidied(item).to_string())).join(", ")
        }
        PointAnswer::Measure(value) => tidied(value).to_string(),
        PointAnswer::Infeasible => "no play is allowed".into(),
        PointAnswer::Unbounded => "the score has no limit".into(),
        _ => unreachable!(),
    }
}

/// A member speaks for itself, if there is only one decision.
fn option_words((decision, option): &Named, all: &[Named]) -> String {
    match option {
        Value::Member(_) if all.iter().all(|(other, _)| other == decision) => option.to_string(),
        _ => format!("{decision} = {}", tidied(option)),
    }
}

/// A value of a path, as a percentage if that is how it was written.
pub(crate) fn setting_words(sweep: &Sweep, path: &str, value: &Value) -> String {
    let is_percent = sweep.axes.iter().any(|axis| axis.path == path && axis.is_percent)
        || sweep.numbers.iter().any(|number| number.path == path && number.is_percent);
    match value.number().filter(|_| is_percent) {
        Some(number) => format!("{}%", Value::Real(100.0 * number)),
        None => value.to_string(),
    }
}

/// Where a narrowed flip lies, to the digits that are known.
pub(crate) fn place_words(sweep: &Sweep, flip: &Flip) -> String {
    let Some((old, new)) = flip.between else { return setting_words(sweep, &flip.path, &flip.at) };
    let reach = (old - new).abs() / 2.0;
    let near = (1..12).map(|digits| rounded(old.midpoint(new), digits));
    let is_near =
        |value: &Value| value.number().is_some_and(|own| (own - old.midpoint(new)).abs() <= reach * (1.0 + 1e-9));
    let value = near.into_iter().find(is_near).unwrap_or(Value::Real(new));
    format!("about {}", setting_words(sweep, &flip.path, &value))
}

/// A whole sentence.
pub(crate) fn flip_words(sweep: &Sweep, flip: &Flip) -> String {
    let beside =
        flip.beside.iter().map(|(path, value)| format!(" with {path} = {}", setting_words(sweep, path, value)));
    let doubt = if flip.is_uncertain { " (uncertain)" } else { "" };
    let step = flip.from.number().zip(flip.at.number()).map_or(0.0, |(from, at)| (from - at).abs());
    if let Some((old, new)) = flip.between.filter(|(old, new)| (old - new).abs() > step / 1e3 && !sweep.axes.is_empty())
    {
        let [old, new] = [old, new].map(|end| setting_words(sweep, &flip.path, &rounded(end, 3)));
        let (path, beside, change) = (&flip.path, beside.collect::<String>(), change_words(sweep, flip));
        return format!("From {path} = about {old} to {new}{beside}, by way of other answers, {change}{doubt}.");
    }
    format!(
        "At {} = {}{}, {}{doubt}.",
        flip.path,
        place_words(sweep, flip),
        beside.collect::<String>(),
        change_words(sweep, flip)
    )
}

pub(crate) fn change_words(sweep: &Sweep, flip: &Flip) -> String {
    let name = sweep.watch.as_deref().unwrap_or_default();
    match (&flip.before, &flip.after) {
        (PointAnswer::Order(before), PointAnswer::Order(after)) => order_words(before, after),
        (PointAnswer::Opening(_), PointAnswer::Opening(_)) => {
            format!("best play opens with {} in place of {}", answer_words(&flip.after), answer_words(&flip.before))
        }
        (PointAnswer::Measure(Value::List(before)), PointAnswer::Measure(Value::List(after))) => {
            let [before, after] =
                [before, after].map(|items| Vec::from_iter(items.iter().map(|item| tidied(item).to_string())));
            sequence_words(&before, &after, &format!("in `{name}`"))
        }
        (PointAnswer::Measure(Value::Record(before)), PointAnswer::Measure(Value::Record(after))) => {
            entry_words(before, after).unwrap_or_else(|| format!("`{name}` changes"))
        }
        (PointAnswer::Measure(before), PointAnswer::Measure(after)) => goes(name, before, after),
        (_, PointAnswer::Infeasible) => "no play is allowed any more".into(),
        (_, PointAnswer::Unbounded) => "the score no longer has a limit".into(),
        (_, PointAnswer::Measure(_)) if flip.before == PointAnswer::Infeasible => {
            format!("some play is allowed, and `{name}` is {}", answer_words(&flip.after))
        }
        _ => format!("best play becomes: {}", answer_words(&flip.after)),
    }
}

fn goes(name: &str, before: &Value, after: &Value) -> String {
    let is_plain = tidied(before) != tidied(after);
    let [before, after] = [before, after].map(|value| if is_plain { tidied(value) } else { value.clone() });
    format!("`{name}` goes from {before} to {after}")
}

/// `None` unless both have the same names, each once.
fn entry_words(before: &[Named], after: &[Named]) -> Option<String> {
    let names = std::collections::BTreeSet::from_iter(before.iter().map(|(name, _)| name));
    let are_alike = before.iter().map(|own| &own.0).eq(after.iter().map(|own| &own.0)) && names.len() == before.len();
    let changed = before.iter().zip(after).filter(|(old, new)| old.1.to_string() != new.1.to_string());
    let mut changes: Vec<String> = changed.map(|(old, new)| goes(&old.0, &old.1, &new.1)).collect();
    if changes.len() > MOST_CHANGES + 1 {
        let more = changes.split_off(MOST_CHANGES).len();
        changes.push(format!("and {more} more change"));
    }
    (are_alike && !changes.is_empty()).then(|| changes.join(", "))
}

fn order_words(before: &[Named], after: &[Named]) -> String {
    let all = [before, after].concat();
    let words = |order: &[Named]| Vec::from_iter(order.iter().map(|own| option_words(own, &all)));
    entry_words(before, after)
        .unwrap_or_else(|| sequence_words(&words(before), &words(after), "among the options taken"))
}

/// The first difference. `place` is such as "in `order`".
fn sequence_words(before: &[String], after: &[String], place: &str) -> String {
    let at = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let without = |items: &[String]| [&items[..at], &items[at + 1..]].concat();
    match (before.get(at), after.get(at)) {
        (Some(old), _) if without(before) == after => format!("{old} is no longer {place}"),
        (_, Some(new)) if without(after) == before || at == before.len() => {
            format!("{new} joins as the {} {place}", ordinal(at + 1))
        }
        (Some(old), Some(new)) => format!("{new} replaces {old} as the {} {place}", ordinal(at + 1)),
        (Some(old), None) => format!("{old} and what came after it are no longer {place}"),
        (None, _) => format!("something changes very slightly {place}"),
    }
}

fn ordinal(number: usize) -> String {
    const WORDS: [&str; 9] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];
    let ending = match (number % 100, number % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, last) => ["st", "nd", "rd"][last - 1],
    };
    WORDS.get(number - 1).map_or(format!("{number}{ending}"), |word| word.to_string())
}
