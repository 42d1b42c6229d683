//! The answer of `odds` as JSON and as a table.

use std::fmt::Write;

use minmaxer_answers::{Basis, MeasureOdds, Odds, Tail, Value};
use serde_json::{Value as Json, json};

use crate::csv::{cell, text_cell, written};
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
    let (frame, mut text) = (finished(&answer), String::new());
    for (place, part) in frame.split(PLACE).enumerate() {
        text += part;
        let Some(measure) = odds.measures.get(place) else { break };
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

fn label(is_exact: bool) -> &'static str {
    if is_exact { "exact" } else { "estimated" }
}

fn measure_json(measure: &MeasureOdds) -> Json {
    let mean = measure.mean;
    let stderr = mean.and_then(|mean| match mean.basis {
        Basis::Exact => Some(0.0),
        Basis::AllButRest => None,
        Basis::Sampled { stderr, .. } => stderr,
    });
    let percentile =
        |percent: u8| (percent.to_string(), measure.percentile(f64::from(percent) / 100.0).map(value_json));
    let is_truth = matches!(measure.distribution.first(), Some((Value::Truth(_), _)));
    let tail = match measure.tail {
        Tail::Above => "above",
        Tail::Below => "below",
        Tail::Anywhere => "anywhere",
        Tail::Rarest => "rarest",
    };
    json!({
        "status": label(measure.is_exact()),
        "mean": mean.map(|mean| mean.value),
        "stderr": stderr,
        "spread": mean.map(|mean| mean.spread),
        "percentiles": mean.filter(|_| !is_truth).map(|_| PERCENTILES.map(percentile).into_iter().collect::<Json>()),
        "games": measure.games,
        "rest": measure.rest,
        "tail": (measure.rest > 0.0).then_some(tail),
        "distribution": null,
    })
}

/// A row for each value of each measure, and one with no value for any rest.
pub fn odds_csv(odds: &Odds) -> String {
    // Beyond these digits there is only rounding, which would make 0.3 read as 0.30000000000000004.
    let real = |real: f64| cell(&Value::Real(format!("{real:.13e}").parse().unwrap_or(real)));
    let rows = odds.measures.iter().flat_map(|measure| {
        let (name, status) = (text_cell(&measure.name), label(measure.games.is_none()));
        let rest_in = |tail: Tail| if measure.tail == tail { measure.rest } else { 0.0 };
        // Each is added up from its own small end, which keeps the digits of a small chance.
        let add = |sum: &mut f64, entry: &(Value, f64)| {
            *sum += entry.1;
            Some(sum.min(1.0))
        };
        let at_least: Vec<f64> = measure.distribution.iter().rev().scan(rest_in(Tail::Above), add).collect();
        let at_most = measure.distribution.iter().scan(rest_in(Tail::Below), add);
        let sums = at_least.into_iter().rev().zip(at_most).map(move |(at_least, at_most)| match measure.mean {
            Some(_) => [real(at_least), real(at_most)],
            None => Default::default(),
        });
        let listed = measure.distribution.iter().zip(sums).map(move |((value, chance), [at_least, at_most])| {
            let value = if *value == Value::None { value.to_string() } else { cell(value) };
            [value, real(*chance), at_least, at_most]
        });
        let rest = (measure.rest > 0.0).then(|| [String::new(), real(measure.rest), String::new(), String::new()]);
        listed.chain(rest).map(move |cells| [&[name.clone()][..], &cells, &[status.into()]].concat())
    });
    let header = ["measure", "value", "chance", "at_least", "at_most", "status"].map(String::from).to_vec();
    written(std::iter::once(header).chain(rows))
}
