//! Points as the journal holds them. Unlike the JSON of an answer, this loses nothing.

use minmaxer_answers::{Member, Named, Point, PointAnswer, PointStatus, Reading, Value, build};
use minmaxer_game::Branch;
use minmaxer_study::{Found, Standing};
use serde_json::{Value as Json, json};

use super::measuring::Plan;
use crate::rewriting::Forbidden;

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn found_json(Found { point, plan, noise, is_mean }: &Found<Plan>) -> Json {
    let reading = |own: &Reading| json!([own.name, value_json(&own.value), own.stderr]);
    let codes = |branches: &Vec<Branch>| branches.iter().map(|branch| branch.0).collect::<Json>();
    let answer = point.answer.as_ref().map(|answer| match answer {
        PointAnswer::Order(order) => json!(["order", named_json(order)]),
        PointAnswer::Opening(options) => json!(["opening", named_json(options)]),
        PointAnswer::Measure(value) => json!(["measure", value_json(value)]),
        PointAnswer::Infeasible => json!(["infeasible"]),
        PointAnswer::Unbounded => json!(["unbounded"]),
        _ => unreachable!(),
    });
    json!({
        "set": named_json(&point.set),
        "status": point.status.label(),
        "score": point.score.as_ref().map(reading),
        "measures": point.measures.iter().map(reading).collect::<Json>(),
        "answer": answer,
        "games": point.games,
        "unfinished": point.unfinished,
        "terms": plan.terms.iter().map(value_json).collect::<Json>(),
        "branches": plan.branches.as_ref().map(codes),
        "tied_plans": plan.tied_plans.iter().map(codes).collect::<Json>(),
        "may_tie": plan.may_tie,
        "tied_openings": named_json(&plan.tied_openings),
        "steps": plan.steps,
        "is_cramped": plan.is_cramped,
        "is_by_positions": plan.is_by_positions,
        "is_policy": plan.is_policy,
        "noise": noise,
        "is_mean": is_mean,
    })
}

pub(super) fn found_from(json: &Json) -> Option<Found<Plan>> {
    let reading = |own: &Json| {
        Some(build!(Reading { name: own[0].as_str()?.into(), value: value_from(&own[1])?, stderr: own[2].as_f64() }))
    };
    let answer = match (json["answer"][0].as_str(), &json["answer"][1]) {
        (None, _) => None,
        (Some("order"), order) => Some(PointAnswer::Order(named_from(order)?)),
        (Some("opening"), options) => Some(PointAnswer::Opening(named_from(options)?)),
        (Some("measure"), value) => Some(PointAnswer::Measure(value_from(value)?)),
        (Some("infeasible"), _) => Some(PointAnswer::Infeasible),
        (Some(_), _) => Some(PointAnswer::Unbounded),
    };
    let point = build!(Point {
        set: named_from(&json["set"])?,
        status: PointStatus::ALL.into_iter().find(|status| json["status"] == status.label())?,
        score: reading(&json["score"]),
        measures: each(&json["measures"], reading)?,
        answer,
        games: json["games"].as_u64(),
        unfinished: json["unfinished"].as_f64()?,
    });
    let branches = |codes: &Json| each(codes, |code| code.as_i64().map(Branch));
    let plan = Plan {
        terms: each(&json["terms"], value_from)?,
        branches: branches(&json["branches"]),
        tied_plans: each(&json["tied_plans"], branches)?,
        may_tie: json["may_tie"].as_bool()?,
        tied_openings: named_from(&json["tied_openings"])?,
        steps: json["steps"].as_u64()?,
        is_cramped: json["is_cramped"].as_bool()?,
        is_by_positions: json["is_by_positions"].as_bool()?,
        is_policy: json["is_policy"].as_bool()?,
    };
    Some(Found { point, plan, noise: each(&json["noise"], Json::as_f64)?, is_mean: json["is_mean"].as_bool()? })
}

pub(super) fn standing_json(standing: &Standing<Plan>) -> Json {
    match standing {
        Standing::StillBest(kept) => found_json(kept),
        Standing::Beaten => json!("beaten"),
        Standing::Unknown => json!("unknown"),
    }
}

pub(super) fn standing_from(json: &Json) -> Option<Standing<Plan>> {
    match json.as_str() {
        Some("beaten") => Some(Standing::Beaten),
        Some(_) => Some(Standing::Unknown),
        None => Some(Standing::StillBest(Box::new(found_from(json)?))),
    }
}

pub(super) fn forbidden_text(Forbidden { decision, option, is_for_first_seat }: &Forbidden) -> String {
    json!([decision, value_json(option), is_for_first_seat]).to_string()
}

pub(crate) fn forbidden_from(text: &str) -> Option<Forbidden> {
    let json: Json = serde_json::from_str(text).ok()?;
    let (decision, is_for_first_seat) = (json[0].as_str()?.into(), json[2].as_bool()?);
    Some(Forbidden { decision, option: value_from(&json[1])?, is_for_first_seat })
}

fn each<T>(json: &Json, read: impl Fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    json.as_array()?.iter().map(read).collect()
}

fn named_json(all: &[Named]) -> Json {
    all.iter().map(|(name, value)| json!([name, value_json(value)])).collect()
}

fn named_from(json: &Json) -> Option<Vec<Named>> {
    each(json, |pair| Some((pair[0].as_str()?.to_string(), value_from(&pair[1])?)))
}

#[warn(clippy::wildcard_enum_match_arm)]
fn value_json(value: &Value) -> Json {
    let all = |items: &[Value]| items.iter().map(value_json).collect::<Json>();
    match value {
        Value::Whole(whole) => json!(whole),
        Value::Truth(truth) => json!(truth),
        Value::None => json!(["none"]),
        Value::Real(real) => json!(["real", real]),
        Value::Member(member) => match member {
            Member::Named { identifier, title } => json!(["named", identifier, title]),
            Member::Row(row) => json!(["row", row]),
            Member::Seat(seat) => json!(["seat", seat]),
            Member::Cell(x, y) => json!(["cell", x, y]),
            _ => unreachable!(),
        },
        Value::Array(entries) => {
            json!(["array", Vec::from_iter(entries.iter().map(|(key, item)| [value_json(key), value_json(item)]))])
        }
        Value::List(items) => json!(["list", all(items)]),
        Value::Bag(items) => json!(["bag", all(items)]),
        Value::Record(fields) => json!(["record", named_json(fields)]),
        _ => unreachable!(),
    }
}

fn value_from(json: &Json) -> Option<Value> {
    let (first, second) = (&json[1], &json[2]);
    Some(match json[0].as_str() {
        None => return json.as_i64().map(Value::Whole).or(json.as_bool().map(Value::Truth)),
        Some("none") => Value::None,
        Some("real") => Value::Real(first.as_f64()?),
        Some("named") => {
            Value::Member(Member::Named { identifier: first.as_str()?.into(), title: second.as_str()?.into() })
        }
        Some("row") => Value::Member(Member::Row(first.as_i64()?)),
        Some("seat") => Value::Member(Member::Seat(first.as_i64()?)),
        Some("cell") => Value::Member(Member::Cell(first.as_i64()?, second.as_i64()?)),
        Some("array") => Value::Array(each(first, |pair| value_from(&pair[0]).zip(value_from(&pair[1])))?),
        Some("list") => Value::List(each(first, value_from)?),
        Some("bag") => Value::Bag(each(first, value_from)?),
        Some(_) => Value::Record(named_from(first)?),
    })
}
