//! Each kind of answer, set out as a page. The sentences are those of the text for a terminal.

mod check;
mod distribution;
mod limits;
mod odds;
mod options;
mod plan;
mod play;
mod playtest;
mod policy;
mod sheet;
mod situations;
mod solution;
mod survey;
mod sweep;
mod sweep_charts;
mod tiles;
mod tune;
mod values;

use minmaxer_answers::Value;
use minmaxer_charts::Unit;

pub use self::check::checks_page;
pub use self::odds::odds_page;
pub use self::play::play_page;
pub use self::playtest::playtest_page;
pub use self::sheet::sheet_page;
pub use self::solution::solution_page;
pub use self::sweep::sweep_page;
pub use self::tiles::{RulePicture, rules_page, tile_check_page, tiling_page};
pub use self::tune::tune_page;
use super::parts::{HALF_WIDTH, WIDTH};
use crate::text::words::tidied;

/// So many standard errors to either side hold the true value 19 times in 20.
const ERRORS: f64 = 1.96;
const ONE_ERROR: &str = "± is one standard error.";
const WHISKERS: &str = "Whiskers are 95% intervals.";

fn interval(value: f64, stderr: Option<f64>) -> Option<(f64, f64)> {
    stderr.filter(|&stderr| stderr > 0.0).map(|stderr| (value - ERRORS * stderr, value + ERRORS * stderr))
}

/// A figure that is alone takes the whole width.
fn width_of(figures: usize) -> f64 {
    if figures > 1 { HALF_WIDTH } else { WIDTH }
}

fn unit_of(values: impl IntoIterator<Item = f64>) -> Unit {
    if values.into_iter().all(|value| !value.is_finite() || value.fract() == 0.0) { Unit::Whole } else { Unit::Real }
}

/// A truth is no amount here.
fn amount(value: &Value) -> Option<f64> {
    value.number().filter(|_| !matches!(value, Value::Truth(_)))
}

fn words(value: &Value) -> String {
    tidied(value).to_string()
}

fn real_words(real: f64) -> String {
    words(&Value::Real(real))
}

/// The items that share a key, in the order in which each key first appears.
fn gathered<Key: Ord + Clone, Item>(items: impl IntoIterator<Item = (Key, Item)>) -> Vec<(Key, Vec<Item>)> {
    let (mut places, mut groups) = (std::collections::BTreeMap::new(), Vec::<(Key, Vec<Item>)>::new());
    for (key, item) in items {
        let place = *places.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}

/// "a", "a and b", "a, b and c".
fn listed(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

fn capitalized(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
