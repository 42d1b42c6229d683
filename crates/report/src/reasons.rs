//! The limits that bind or conflict, as JSON.

use minmaxer_answers::{Margin, Method, Reasons, Requirement, Sense, Worth};
use serde_json::{Value as Json, json};

pub(crate) fn add_reasons(answer: &mut Json, reasons: &Reasons) {
    if let Some(method) = reasons.method {
        answer["method"] = json!(method_name(method).replace(' ', "_"));
    }
    if let Some(bound) = reasons.bound {
        answer["bound"] = number(bound);
    }
    if !reasons.margins.is_empty() {
        answer["limits"] = reasons.margins.iter().map(margin).collect();
    }
    if let Some(conflict) = &reasons.conflict {
        answer["conflict"] = conflict.requirements.iter().map(requirement).collect();
        answer["conflict_is_smallest"] = json!(conflict.is_smallest);
    }
}

pub(crate) fn method_name(method: Method) -> &'static str {
    match method {
        Method::LinearProgramming => "linear programming",
        Method::IntegerProgramming => "integer programming",
        Method::IntervalPruning => "interval pruning",
        _ => "global search",
    }
}

fn requirement(requirement: &Requirement) -> Json {
    let case = Some(&requirement.case).filter(|case| !case.is_empty());
    json!({ "file": requirement.file, "line": requirement.line, "require": requirement.text, "case": case })
}

#[warn(clippy::wildcard_enum_match_arm)]
fn margin(margin: &Margin) -> Json {
    let mut entry = requirement(&margin.requirement);
    let (worth, status) = match margin.worth {
        Worth::Proven(worth) => (number(worth), "proven"),
        Worth::Found(worth) => (number(worth), "best_found"),
        Worth::Infeasible => (Json::Null, "infeasible"),
        Worth::Unknown => (Json::Null, "unknown"),
        _ => unreachable!(),
    };
    entry["amount"] = number(margin.amount);
    entry["sense"] = json!(match margin.sense {
        Sense::AtMost => "<=",
        Sense::Below => "<",
        Sense::AtLeast => ">=",
        Sense::Above => ">",
        Sense::Exactly => "==",
        _ => unreachable!(),
    });
    entry["limit"] = number(margin.limit);
    entry["binds"] = json!(margin.binds);
    entry["worth"] = worth;
    entry["worth_status"] = json!(status);
    entry
}

fn number(real: f64) -> Json {
    if real.fract() == 0.0 && real.abs() < 1e15 { json!(real as i64) } else { json!(real) }
}
