//! Finds the option or outcome that a saved step names.

use minmaxer_answers::{Member, Value};
use minmaxer_game::{Branch, Branches, compare_reals};
use serde_json::Value as Json;

use super::{Ask, Playing};

pub(super) fn find<'r>(playing: &mut Playing<'r>, ask: &Ask<'r>, wanted: &Json) -> Option<Branch> {
    if let Some((low, high)) = playing.branches.interval() {
        let wanted = wanted.as_f64()?;
        let nearest = wanted.clamp(low, high);
        return compare_reals(nearest, wanted).is_eq().then_some(Branch::from_real(nearest));
    }
    let likely = if playing.branches.is_listed() { None } else { search_span(playing, ask, wanted) };
    let all = 0..playing.branches.count().min(Branches::MOST_LISTED as u64);
    // Two options can be alike to a reader, so an exact match is looked for first.
    [Strictness::Exact, Strictness::AsRead].into_iter().find_map(|strictness| {
        likely.into_iter().chain(all.clone()).find_map(|index| {
            let branch = playing.branches.get(index);
            is_named(&playing.value_of(ask, branch)?, wanted, strictness).then_some(branch)
        })
    })
}

/// A span may be too wide to go through, but if it holds numbers they are in order. Gives the likeliest index.
fn search_span<'r>(playing: &mut Playing<'r>, ask: &Ask<'r>, wanted: &Json) -> Option<u64> {
    let (mut low, mut high) = (0, playing.branches.count() - 1);
    let mut value_at = |index: u64| playing.value_of(ask, playing.branches.get(index));
    let is_rising = match (value_at(low)?, value_at(high)?) {
        (Value::Whole(first), Value::Whole(last)) => first <= last,
        (first, last) => first.number()? <= last.number()?,
    };
    while low < high {
        let middle = low + (high - low) / 2;
        let order = match (value_at(middle)?, wanted.as_i64()) {
            (Value::Whole(whole), Some(wanted)) => whole.cmp(&wanted),
            (value, _) => compare_reals(value.number()?, wanted.as_f64()?),
        };
        if order.is_ne() && order.is_lt() == is_rising { low = middle + 1 } else { high = middle }
    }
    Some(low)
}

#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    Exact,
    /// Reals are equal as in the language, a member may go by its title, and a number may be in quotes.
    AsRead,
}

fn is_named(value: &Value, json: &Json, strictness: Strictness) -> bool {
    let as_read = strictness == Strictness::AsRead;
    let same_real = |real: f64, other: f64| real == other || (as_read && compare_reals(real, other).is_eq());
    let same = |value: &Value, json: &Json| is_named(value, json, strictness);
    match (value, json) {
        (Value::Whole(whole) | Value::Member(Member::Row(whole) | Member::Seat(whole)), Json::Number(number)) => {
            let near = || number.as_f64().is_some_and(|other| same_real(*whole as f64, other));
            number.as_i64().map_or_else(near, |other| other == *whole)
        }
        (Value::Real(real), Json::Number(number)) => number.as_f64().is_some_and(|other| same_real(*real, other)),
        (Value::Truth(truth), Json::Bool(other)) => truth == other,
        (Value::None, Json::Null) => true,
        (Value::None, Json::String(text)) => as_read && text == "none",
        (Value::Member(Member::Named { identifier, title }), Json::String(text)) => {
            let is_read_as = |name: &String| name.to_lowercase() == text.trim().to_lowercase();
            identifier == text || (as_read && (is_read_as(identifier) || is_read_as(title)))
        }
        (Value::Member(Member::Cell(..)), Json::String(text)) => value.key() == text.replace([' ', '(', ')'], ""),
        (Value::Array(entries), Json::Array(items)) => {
            entries.len() == items.len() && entries.iter().zip(items).all(|((_, entry), item)| same(entry, item))
        }
        (Value::List(values), Json::Array(items)) => {
            values.len() == items.len() && values.iter().zip(items).all(|(value, item)| same(value, item))
        }
        // A bag is saved in its members' order, which an edit to the model may change.
        (Value::Bag(copies), Json::Array(items)) => {
            let is_all_there = |run: &[Value]| items.iter().filter(|item| same(&run[0], item)).count() == run.len();
            copies.len() == items.len() && copies.chunk_by(PartialEq::eq).all(is_all_there)
        }
        (Value::Record(fields), Json::Object(others)) => {
            let is_there = |(name, field): &(String, Value)| others.get(name).is_some_and(|other| same(field, other));
            fields.len() == others.len() && fields.iter().all(is_there)
        }
        (Value::Whole(_) | Value::Real(_) | Value::Truth(_) | Value::Member(_), Json::String(text)) if as_read => {
            serde_json::from_str(text).is_ok_and(|bare: Json| !bare.is_string() && same(value, &bare))
        }
        _ => false,
    }
}
