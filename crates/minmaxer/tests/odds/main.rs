//! `odds`: closed forms, labels, limits and mistakes.

mod estimates;
mod known;
mod troubles;

use minmaxer::{Basis, MeasureOdds, Model, Odds, Options, Value};

fn example(name: &str) -> Model {
    Model::load(format!("{}/../../examples/{name}.game", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn odds(model: &Model, options: Options) -> Odds {
    let odds = model.odds(&options).unwrap_or_else(|failure| panic!("{failure}")).result;
    for measure in odds.measures.iter().filter(|_| odds.fates.finished > 0.0) {
        near(measure.distribution.iter().map(|entry| entry.1).sum::<f64>() + measure.rest, 1.0);
    }
    let drawn = minmaxer::report::odds_text(&odds);
    assert!(drawn.lines().all(|line| line.chars().count() <= 100), "{drawn}");
    let json: serde_json::Value = serde_json::from_str(&minmaxer::report::odds_json(&odds)).unwrap();
    assert_eq!(json["status"], odds.status());
    odds
}

#[track_caller]
fn odds_of(rules: &str, options: Options) -> Odds {
    odds(&Model::from_text("m.game", rules), options)
}

/// The first measure.
#[track_caller]
fn exact(rules: &str) -> MeasureOdds {
    let mut odds = odds_of(rules, Options::new());
    assert_eq!(odds.status(), "exact");
    odds.measures.swap_remove(0)
}

#[track_caller]
fn mean(measure: &MeasureOdds) -> f64 {
    assert_eq!(measure.mean.unwrap().basis, Basis::Exact);
    measure.mean.unwrap().value
}

fn chance(measure: &MeasureOdds, whole: i64) -> f64 {
    measure.chance(&Value::Whole(whole))
}

/// Within 1e-9 of its own size, however small that is.
#[track_caller]
fn near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{found} for {expected}");
}

fn power(base: f64, times: i64) -> f64 {
    (0..times).map(|_| base).product()
}
