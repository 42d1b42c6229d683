//! The answer to a workbook as JSON.

use minmaxer_answers::{Aim, Sense, Solution, SolvedCell, SolvedConstraint, SolvedSheet, Worth};
use serde_json::{Value as Json, json};

use crate::json::finished;

/// All that `solve` gives for any model, and the cells with their labels.
pub fn sheet_json(solution: &Solution, sheet: &SolvedSheet) -> String {
    let mut answer: Json = serde_json::from_str(&crate::solution_json(solution)).expect("we wrote it");
    let cell = |cell: &SolvedCell| json!({ "cell": cell.address, "label": cell.label, "value": cell.value, "saved": cell.saved });
    answer["sheet"] = json!(sheet.name);
    answer["aim"] = json!(match sheet.aim {
        Aim::Maximize => "maximize",
        Aim::Minimize => "minimize",
        Aim::Reach(_) => "reach",
        _ => "satisfy",
    });
    answer["objective"] = sheet.objective.as_ref().map_or(Json::Null, cell);
    answer["cells"] = sheet.decisions.iter().map(cell).collect();
    answer["constraints"] = sheet.constraints.iter().map(constraint).collect();
    finished(&answer)
}

#[warn(clippy::wildcard_enum_match_arm)]
fn constraint(constraint: &SolvedConstraint) -> Json {
    let SolvedConstraint { text, label, amount, limit, binds, .. } = constraint;
    let sense = match constraint.sense {
        Sense::AtMost | Sense::Below => "<=",
        Sense::AtLeast | Sense::Above => ">=",
        Sense::Exactly => "=",
        _ => unreachable!(),
    };
    let worth = if let Worth::Proven(change) = constraint.worth { Some(change) } else { None };
    json!({ "constraint": text, "label": label, "value": amount, "sense": sense, "limit": limit, "binds": binds, "worth": worth })
}
