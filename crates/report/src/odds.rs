//! The answer of `odds` as JSON and as CSV.

use std::fmt::Write;

use minmaxer_answers::{Basis, MeasureOdds, Odds, Tail, Value};
use serde_json::{Value as Json, json};

use crate::book::chances;
use crate::json::{finished, growth_json, limit_name, opening, value_json};

const PERCENTILES: [u8; 9] = [1, 5, 10, 25, 50, 75, 90, 95, 99];
/// Stands for a distribution until the rest is laid out. No name in a model can be it, and no value a user sets.
const PLACE: &str = "\n      \"distribution\": null";

/// Each value and its chance share a line, since there may be a million.
pub fn odds_json(odds: &Odds) -> String {
    let mut answer = opening("odds", &odds.setup, odds.status());
    answer["bots"] = json!(odds.setup.bots);
    answer["measures"] = odds.measures.iter().map(|measure| (measure.name.as_str(), measure_json(measure))).collect();
    let fates = &odds.fates;
    answer["plays"] = json!({
        "status": label(fates.games.is_none()),
        "finished": fates.finished,
        "dead_end": fates.dead_end,
        "endless": fates.endless,
        "unfollowed": fates.unfollowed,
    });
    answer["steps"] = json!(odds.effort.steps);
    answer["positions"] = json!(odds.effort.positions);
    if let Some(inexact) = &odds.inexact {
        answer["games"] = json!(inexact.games);
        answer["unfinished"] = json!(inexact.unfinished);
        answer["limit"] = json!(inexact.limit.map_or("values", limit_name));
        answer["growth"] = inexact.growth.iter().map(growth_json).collect();
    }
    with_distributions(&answer, &odds.measures)
}

/// Takes an answer whose `measures` each have a null for their distribution.
pub(crate) fn with_distributions(answer: &Json, measures: &[MeasureOdds]) -> String {
    let (frame, mut text) = (finished(answer), String::new());
    for (place, part) in frame.split(PLACE).enumerate() {
        text += part;
        let Some(measure) = measures.get(place) else { break };
        text += "\n      \"distribution\": [";
        for (place, (value, chance)) in measure.distribution.iter().enumerate() {
            _ = write!(
                text,
                "{}\n        [{}, {}]",
                if place > 0 { "," } else { "" },
                value_json(value),
                json!(chance)
            );
        }
        text += if measure.distribution.is_empty() { "]" } else { "\n      ]" };
    }
    text
}

pub(crate) fn label(is_exact: bool) -> &'static str {
    if is_exact { "exact" } else { "estimated" }
}

pub(crate) fn percentiles_json(measure: &MeasureOdds) -> Json {
    let percentile =
        |percent: u8| (percent.to_string(), measure.percentile(f64::from(percent) / 100.0).map(value_json));
    let is_truth = matches!(measure.distribution.first(), Some((Value::Truth(_), _)));
    measure.mean.filter(|_| !is_truth).map_or(Json::Null, |_| PERCENTILES.map(percentile).into_iter().collect())
}

#[warn(clippy::wildcard_enum_match_arm)]
fn measure_json(measure: &MeasureOdds) -> Json {
    let mean = measure.mean;
    let stderr = mean.and_then(|mean| match mean.basis {
        Basis::Exact => Some(0.0),
        Basis::AllButRest => None,
        Basis::Sampled { stderr, .. } => stderr,
        _ => unreachable!(),
    });
    let tail = match measure.tail {
        Tail::Above => "above",
        Tail::Below => "below",
        Tail::Anywhere => "anywhere",
        Tail::Rarest => "rarest",
        _ => unreachable!(),
    };
    json!({
        "status": label(measure.is_exact()),
        "mean": mean.map(|mean| mean.value),
        "stderr": stderr,
        "spread": mean.map(|mean| mean.spread),
        "percentiles": percentiles_json(measure),
        "games": measure.games,
        "rest": measure.rest,
        "tail": (measure.rest > 0.0).then_some(tail),
        "distribution": null,
    })
}

/// A row for each value of each measure, and one with no value for any rest.
pub fn odds_csv(odds: &Odds) -> String {
    chances(odds).csv()
}
