//! Checks as JSON and as JUnit XML. Each takes the models that were checked, and the name and message of each that
//! could not be.

use minmaxer_answers::{Check, CheckStatus, Checks, Comparison, Term, TermBasis};
use serde_json::{Value as Json, json};

use crate::json::{finished, opening, play_json, value_json};
use crate::printable::printable_keeping;
use crate::text::check_details;

/// The answer of `check`. `name` is the file or the folder.
pub fn checks_json(name: &str, models: &[Checks], mistakes: &[(String, String)]) -> String {
    let all = || models.iter().flat_map(|model| &model.checks);
    let status = status(models, mistakes);
    let mut answer = opening("check", &models.first().map(|model| model.setup.clone()).unwrap_or_default(), status);
    answer["model"] = json!(name);
    answer["checks"] = all().map(check_json).collect();
    answer["mistakes"] =
        mistakes.iter().map(|(model, message)| json!({ "model": model, "message": message })).collect();
    finished(&answer)
}

pub(crate) fn status(models: &[Checks], mistakes: &[(String, String)]) -> &'static str {
    if mistakes.is_empty() { CheckStatus::worst(models.iter().map(Checks::status)).label() } else { "mistake" }
}

fn check_json(check: &Check) -> Json {
    let comparison = |compared: &Comparison| json!({ "text": compared.text, "left": compared.sides[0], "right": compared.sides[1], "holds": compared.holds });
    json!({
        "name": check.name,
        "status": check.status.label(),
        "file": check.file,
        "line": check.line,
        "terms": check.terms.iter().map(term_json).collect::<Json>(),
        "comparisons": check.comparisons.iter().map(comparison).collect::<Json>(),
        "risk": check.risk,
    })
}

fn term_json(term: &Term) -> Json {
    json!({
        "text": term.text,
        "status": term.basis.label(),
        "value": term.value.as_ref().map(value_json),
        "range": term.range,
        "games": if let TermBasis::Estimated { games } = term.basis { Some(games) } else { None },
        "note": term.note,
        "play": term.play.as_ref().and_then(|play| serde_json::from_str::<Json>(&play_json(play)).ok()),
    })
}

/// A suite for each model. A failed check is a failure. An undecided one is an error, as is a mistake, so that
/// neither looks like a pass.
pub fn checks_junit(models: &[Checks], mistakes: &[(String, String)]) -> String {
    let mut lines = vec![r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_string(), "<testsuites>".into()];
    for model in models {
        let count = |status| model.checks.iter().filter(|check| check.status == status).count();
        let (name, tests) = (escaped(&model.setup.model), model.checks.len());
        let (failures, errors) = (count(CheckStatus::Failed), count(CheckStatus::Undecided));
        lines.push(format!(r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" errors="{errors}">"#));
        for check in &model.checks {
            let (own, file, details) =
                (escaped(&check.name), escaped(&check.file), escaped(&check_details(check).join("\n")));
            lines
                .push(format!(r#"    <testcase name="{own}" classname="{name}" file="{file}" line="{}">"#, check.line));
            lines.push(match check.status {
                CheckStatus::Passed => format!("      <system-out>{details}</system-out>"),
                CheckStatus::Failed => {
                    format!(r#"      <failure type="failed" message="the check failed">{details}</failure>"#)
                }
                CheckStatus::Undecided => {
                    format!(r#"      <error type="undecided" message="the check is undecided">{details}</error>"#)
                }
            });
            lines.push("    </testcase>".into());
        }
        lines.push("  </testsuite>".into());
    }
    for (name, message) in mistakes.iter().map(|(model, message)| (escaped(model), escaped(message))) {
        lines.push(format!(r#"  <testsuite name="{name}" tests="1" failures="0" errors="1">"#));
        lines.push(format!(r#"    <testcase name="the model can be checked" classname="{name}">"#));
        lines.push(format!(r#"      <error type="mistake" message="the model has a mistake">{message}</error>"#));
        lines.extend(["    </testcase>", "  </testsuite>"].map(String::from));
    }
    lines.join("\n") + "\n</testsuites>\n"
}

fn escaped(text: &str) -> String {
    minmaxer_charts::escaped(&printable_keeping(text, &['\n']))
}
