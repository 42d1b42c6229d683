//! A sweep as JSON and as CSV.

use minmaxer_answers::{Flip, Named, OptionWorth, Point, PointAnswer, Reading, Sensitivity, Sweep, Value};
use serde_json::{Value as Json, json};

use crate::columns::aligned;
use crate::csv::{cell, text_cell, written};
use crate::json::{finished, opening, value_json};
use crate::text::{answer_words, flip_words};

/// The answer of `sweep`.
pub fn sweep_json(sweep: &Sweep) -> String {
    let mut answer = opening("sweep", &sweep.setup, if sweep.is_finished { "finished" } else { "unfinished" });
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

fn answer_json(answer: &PointAnswer) -> Json {
    match answer {
        PointAnswer::Order(options) | PointAnswer::Opening(options) => options
            .iter()
            .map(|(decision, option)| json!({ "decision": decision, "option": value_json(option) }))
            .collect(),
        PointAnswer::Measure(value) => value_json(value),
        PointAnswer::Infeasible => json!("infeasible"),
        PointAnswer::Unbounded => json!("unbounded"),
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

/// A row for each point or, with no path, for each number and each option.
pub fn sweep_csv(sweep: &Sweep) -> String {
    let text = |name: &str, words: String| (name.to_string(), crate::text::words::as_value(words));
    let readings = |all: &[Reading], lead: &str| -> Vec<Named> {
        let columns = |own: &Reading| {
            let error = own.stderr.map(|stderr| (format!("{lead}{} stderr", own.name), Value::Real(stderr)));
            std::iter::once((format!("{lead}{}", own.name), own.value.clone())).chain(error)
        };
        all.iter().flat_map(columns).collect()
    };
    let point = |point: &Point| {
        let answer =
            point.answer.iter().filter(|_| sweep.watch.is_none()).map(|answer| text("best play", answer_words(answer)));
        let status = text("point status", point.status.label().into());
        point.set.iter().cloned().chain([status]).chain(readings(&point.measures, "")).chain(answer).collect()
    };
    let number = |number: &Sensitivity| {
        let mut row = vec![
            text("kind", "number".into()),
            text("name", number.path.clone()),
            ("value".into(), number.value.clone()),
        ];
        row.push(("flips at".into(), number.flip.as_ref().map_or(Value::None, |flip| flip.at.clone())));
        row.push(text("flip", number.flip.as_ref().map(|flip| flip_words(sweep, flip)).unwrap_or_default()));
        row.push(("nudged to".into(), number.nudged.clone().unwrap_or(Value::None)));
        [row, readings(&number.changes, "change in ")].concat()
    };
    let option = |worth: &OptionWorth| {
        let row = vec![
            text("kind", "option".into()),
            text("name", worth.decision.clone()),
            ("value".into(), worth.option.clone()),
        ];
        [row, vec![text("status without", worth.without.status.label().into())], readings(&worth.changes, "change in ")]
            .concat()
    };
    let mut rows: Vec<Vec<Named>> = sweep.numbers.iter().map(number).chain(sweep.options.iter().map(option)).collect();
    if rows.is_empty() {
        rows = sweep.points.iter().map(point).collect();
    }
    let (names, rows) = aligned(rows.iter().map(Vec::as_slice), cell, String::new());
    written(std::iter::once(names.iter().map(|name| text_cell(name)).collect()).chain(rows))
}
