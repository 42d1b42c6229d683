//! What holds best play back: a bound, the limits that bind, or those that conflict.

use minmaxer_answers::{Margin, Reasons, Requirement, Sense, Solution, Value, Verdict, Worth};

use super::layout::{Block, INDENT, JSON_HAS_ALL, abridged, entry, headed, prose};
use super::words::{counted, rounded};
use crate::reasons::method_name;

/// Of more limits than this, only those that matter are listed.
const MOST_LISTED_IN_FULL: usize = 12;
const DIGITS: usize = 7;

pub(crate) fn bound(solution: &Solution) -> Block {
    let (Some(bound), Verdict::BestFound { best, .. }) = (solution.reasons.bound, &solution.verdict) else {
        return Vec::new();
    };
    // Rounding must not make it claim more.
    let outwards = if best.minimizes { -1.0 } else { 1.0 };
    let shown = match rounded(bound, DIGITS) {
        Value::Real(own) if (own - bound) * outwards < 0.0 => rounded(bound + outwards * 1e-6 * bound.abs(), DIGITS),
        own => own,
    };
    let better = if best.minimizes { "lower" } else { "higher" };
    let gap = best.terms.first().and_then(Value::number).and_then(|score| gap(score, shown.number()?));
    prose(&format!("No allowed play scores {better} than {shown}{}.", gap.unwrap_or_default()))
}

/// Such as ", which leaves a gap of 93 (8.64%)".
pub(super) fn gap(score: f64, bound: f64) -> Option<String> {
    let gap = Some((bound - score).abs()).filter(|&gap| gap > 0.0)?;
    let percent = 100.0 * gap / score.abs();
    let share = if percent.is_finite() { format!(" ({}%)", rounded(percent, 3)) } else { String::new() };
    Some(format!(", which leaves a gap of {}{share}", rounded(gap, if gap.fract() == 0.0 { DIGITS } else { 3 })))
}

pub(crate) fn method(solution: &Solution) -> Option<Block> {
    let (method, steps) = (method_name(solution.reasons.method?), counted(solution.effort.steps, "step"));
    Some(prose(&format!("Searched by {method} in {steps}.")))
}

pub(super) fn margins(reasons: &Reasons) -> Block {
    let matters = |margin: &&Margin| {
        reasons.margins.len() <= MOST_LISTED_IN_FULL
            || margin.binds
            || matches!(margin.worth, Worth::Proven(worth) | Worth::Found(worth) if worth != 0.0)
    };
    let listed: Vec<&Margin> = reasons.margins.iter().filter(matters).collect();
    let mut lines = Vec::new();
    let mut places: Vec<&Requirement> = Vec::new();
    for margin in &listed {
        if !places.iter().any(|place| is_same_line(place, &margin.requirement)) {
            places.push(&margin.requirement);
        }
    }
    for place in places {
        lines.extend(quoted(place));
        let own = listed.iter().filter(|margin| is_same_line(place, &margin.requirement));
        lines.extend(own.flat_map(|margin| entry(&margin.requirement.case, standing(margin), ';')).map(indented));
    }
    let mut lines = abridged(lines, JSON_HAS_ALL);
    match reasons.margins.len() - listed.len() {
        0 => {}
        rest => lines.push(format!("{INDENT}{} with room to spare; {JSON_HAS_ALL}", counted(rest as u64, "limit"))),
    }
    headed("Limits", lines)
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn standing(margin: &Margin) -> Vec<String> {
    let (amount, limit) = (rounded(margin.amount + 0.0, DIGITS), rounded(margin.limit + 0.0, DIGITS));
    let (words, eased) = match margin.sense {
        Sense::AtMost => ("at most", "one more"),
        Sense::Below => ("below", "one more"),
        Sense::AtLeast => ("at least", "one less"),
        Sense::Above => ("above", "one less"),
        Sense::Exactly => ("exactly", "one more"),
        _ => unreachable!(),
    };
    let signed = |worth: f64| format!("{}{}", if worth > 0.0 { "+" } else { "" }, rounded(worth, 6));
    let worth = match margin.worth {
        Worth::Proven(0.0) => Some(format!("{eased} is worth nothing")),
        Worth::Proven(worth) => Some(format!("{eased} is worth {}", signed(worth))),
        Worth::Found(0.0) => Some(format!("{eased} seems to be worth nothing")),
        Worth::Found(worth) => Some(format!("{eased} seems to be worth {}", signed(worth))),
        Worth::Infeasible => Some(format!("with {eased}, no play is allowed")),
        Worth::Unknown => None,
        _ => unreachable!(),
    };
    let place =
        if margin.binds { format!("binds at {amount}") } else { format!("{amount}, and must be {words} {limit}") };
    [place].into_iter().chain(worth).collect()
}

pub(crate) fn conflict(reasons: &Reasons) -> Block {
    let Some(conflict) = &reasons.conflict else { return Vec::new() };
    let mut lines = Vec::new();
    let places: Vec<&[Requirement]> = conflict.requirements.chunk_by(is_same_line).collect();
    for place in &places {
        lines.extend(quoted(&place[0]));
        let cases: Vec<String> = place.iter().map(|own| own.case.clone()).filter(|case| !case.is_empty()).collect();
        if !cases.is_empty() {
            lines.extend(entry("where", cases, ';').into_iter().map(indented));
        }
    }
    let heading = match (places.len(), conflict.is_smallest) {
        (0, _) => return prose("No `require` is to blame: without them, there is still no play that ends."),
        (1, _) => "No play meets this requirement",
        (_, true) => "No play meets these requirements together, and no fewer conflict",
        (_, false) => "No play meets these requirements together, though fewer may conflict too",
    };
    headed(heading, abridged(lines, JSON_HAS_ALL))
}

fn is_same_line(one: &Requirement, other: &Requirement) -> bool {
    one.span == other.span && one.text == other.text
}

fn quoted(requirement: &Requirement) -> Block {
    let place = match (&requirement.file, requirement.line) {
        (Some(file), Some(line)) => format!("{file}, line {line}"),
        (None, Some(line)) => format!("line {line}"),
        _ => String::new(),
    };
    entry(&place, vec![requirement.text.clone()], ',')
}

fn indented(line: String) -> String {
    format!("{INDENT}{line}")
}
