//! A sweep as JSON.

use minmaxer_answers::{Flip, Named, OptionWorth, Point, PointAnswer, Reading, Sensitivity, Sweep};
use serde_json::{Value as Json, json};

use crate::json::{finished, opening, value_json};
use crate::text::flip_words;

/// The answer of `sweep`.
pub fn sweep_json(sweep: &Sweep) -> String {
    let mut answer = opening("sweep", &sweep.setup, status(sweep));
    answer["method"] = json!(sweep.method.label());
    answer["bots"] = json!(sweep.setup.bots);
    answer["watch"] = json!(sweep.watch);
    answer["paths"] = sweep.axes.iter().map(|axis| axis.path.as_str()).collect();
    answer["points"] = sweep.points.iter().map(point_json).collect();
    let nearest = sweep.numbers.iter().filter_map(|number| number.flip.as_ref());
    answer["flips"] = sweep.flips.iter().chain(nearest).map(|flip| flip_json(sweep, flip)).collect();
    if sweep.axes.is_empty() {
        answer["numbers"] = sweep.numbers.iter().map(|number| number_json(sweep, number)).collect();
        answer["options"] = sweep.options.iter().map(option_json).collect();
    }
    finished(&answer)
}

pub(crate) fn status(sweep: &Sweep) -> &'static str {
    if sweep.is_finished { "finished" } else { "unfinished" }
}

fn point_json(point: &Point) -> Json {
    json!({
        "set": named_json(&point.set),
        "status": point.status.label(),
        "score": point.score.as_ref().map(|score| value_json(&score.value)),
        "measures": values_json(&point.measures),
        "stderrs": stderrs_json(&point.measures),
        "answer": point.answer.as_ref().map(answer_json),
        "games": point.games,
        "unfinished": point.unfinished,
    })
}

fn flip_json(sweep: &Sweep, flip: &Flip) -> Json {
    json!({
        "at": value_json(&flip.at),
        "before": answer_json(&flip.before),
        "after": answer_json(&flip.after),
        "uncertain": flip.is_uncertain,
        "path": flip.path,
        "from": value_json(&flip.from),
        "between": flip.between,
        "beside": named_json(flip.beside.as_slice()),
        "words": flip_words(sweep, flip),
    })
}

fn number_json(sweep: &Sweep, number: &Sensitivity) -> Json {
    json!({
        "path": number.path,
        "value": value_json(&number.value),
        "read": number.is_read,
        "flip": number.flip.as_ref().map(|flip| flip_json(sweep, flip)),
        "tried": number.tried,
        "nudged": number.nudged.as_ref().map(value_json),
        "changes": values_json(&number.changes),
        "stderrs": stderrs_json(&number.changes),
        "sure": number.is_sure,
    })
}

fn option_json(worth: &OptionWorth) -> Json {
    json!({
        "decision": worth.decision,
        "option": value_json(&worth.option),
        "without": point_json(&worth.without),
        "changes": values_json(&worth.changes),
        "stderrs": stderrs_json(&worth.changes),
    })
}

#[warn(clippy::wildcard_enum_match_arm)]
fn answer_json(answer: &PointAnswer) -> Json {
    match answer {
        PointAnswer::Order(options) | PointAnswer::Opening(options) => options
            .iter()
            .map(|(decision, option)| json!({ "decision": decision, "option": value_json(option) }))
            .collect(),
        PointAnswer::Measure(value) => value_json(value),
        PointAnswer::Infeasible => json!("infeasible"),
        PointAnswer::Unbounded => json!("unbounded"),
        _ => unreachable!(),
    }
}

fn named_json(all: &[Named]) -> Json {
    Json::Object(all.iter().map(|(name, value)| (name.clone(), value_json(value))).collect())
}

fn values_json(readings: &[Reading]) -> Json {
    Json::Object(readings.iter().map(|own| (own.name.clone(), value_json(&own.value))).collect())
}

fn stderrs_json(readings: &[Reading]) -> Json {
    Json::Object(readings.iter().filter_map(|own| Some((own.name.clone(), json!(own.stderr?)))).collect())
}
