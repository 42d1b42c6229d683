//! Checks as text: a verdict for each, the values of its terms, and a tally.

use minmaxer_answers::{Check, CheckStatus, Checks, Comparison, Term, TermBasis, Value};

use super::layout::{Block, INDENT, JSON_HAS_ALL, abridged, entry, page, prose};
use super::words::{counted, grouped, rounded, tidied};

/// Of one model, or of all in a folder.
pub fn checks_text(models: &[Checks]) -> String {
    let mut blocks = Vec::new();
    for model in models {
        blocks.push(if models.len() > 1 { vec![format!("{}:", model.setup.model)] } else { Vec::new() });
        for check in &model.checks {
            let label =
                if check.status == CheckStatus::Passed { "passed".into() } else { check.status.label().to_uppercase() };
            let mut lines = prose(&format!("{label}: {}", check.name));
            lines.extend(abridged(
                check_details(check).iter().flat_map(|line| entry("", vec![line.clone()], ',')).collect(),
                JSON_HAS_ALL,
            ));
            blocks.push(lines);
        }
    }
    blocks.push(checks_tally(models));
    page(blocks)
}

pub(crate) fn checks_tally(models: &[Checks]) -> Block {
    let all = || models.iter().flat_map(|model| &model.checks);
    let count = |status: CheckStatus| {
        let count = all().filter(|check| check.status == status).count();
        (count > 0).then(|| format!("{count} {}", status.label()))
    };
    let counts = Vec::from_iter(
        [CheckStatus::Passed, CheckStatus::Failed, CheckStatus::Undecided].into_iter().filter_map(count),
    );
    let mut tally = match counts.is_empty() {
        true => Vec::new(),
        false => prose(&format!("{}: {}.", counted(all().count() as u64, "check"), counts.join(", "))),
    };
    tally.extend(risk_words(models).iter().flat_map(|words| prose(words)));
    let may_learn = |term: &Term| !term.note.as_ref().is_some_and(|note| note.ends_with("never end"));
    if all().any(|check| check.status == CheckStatus::Undecided && check.terms.iter().all(may_learn)) {
        tally.push(format!("{INDENT}hint: more `--games`, `--time` or `--memory` may settle what is undecided"));
    }
    tally
}

/// A line for each term and, unless the check passed, for each comparison that did not hold.
pub(crate) fn check_details(check: &Check) -> Block {
    let mut lines: Block = check.terms.iter().map(|term| term_words(term, check.status)).collect();
    if check.status != CheckStatus::Passed {
        let wanted = if check.status == CheckStatus::Failed { Some(false) } else { None };
        lines.extend(check.comparisons.iter().filter(|compared| compared.holds == wanted).map(comparison_words));
        lines.push(format!("at {}:{}", check.file, check.line));
    }
    lines
}

/// `None` if nothing was sampled.
pub(crate) fn risk_words(models: &[Checks]) -> Option<String> {
    let risk = models.iter().flat_map(|model| &model.checks).filter_map(|check| check.risk).reduce(f64::max)?;
    Some(format!(
        "Luck makes a sampled verdict wrong at most 1 time in {}, unless rare plays are extreme.",
        grouped((1.0 / risk).round() as u64)
    ))
}

fn term_words(term: &Term, status: CheckStatus) -> String {
    let range = term.range.filter(|(low, high)| low < high && (low.is_finite() || high.is_finite())).map(range_words);
    let value = match (&term.value, term.basis) {
        (Some(Value::Real(real)), TermBasis::Estimated { .. }) => Some(rounded(*real, 4)),
        (value, _) => value.as_ref().map(tidied),
    };
    let words = match (value, term.basis, range) {
        (Some(value), TermBasis::Exact | TermBasis::Proven, _) => format!("= {value} ({})", term.basis.label()),
        (Some(value), TermBasis::Estimated { games }, range) => {
            let range = range.map_or(String::new(), |range| format!("{range}, "));
            format!("is about {value} ({range}from {})", counted(games, "game"))
        }
        (_, TermBasis::Tied, Some(range)) if status != CheckStatus::Failed => {
            format!("is {range} in the plays that tie for best")
        }
        (Some(value), TermBasis::Tied, None) => format!("= {value} in one of the plays that tie for best"),
        (Some(value), TermBasis::Tied, Some(range)) => {
            format!("= {value} in one of the plays that tie for best, and {range} in all")
        }
        (_, TermBasis::Unproven, Some(range)) => format!("is {range}"),
        (Some(value), TermBasis::Unproven, None) => format!("= {value} in the best play found"),
        (_, TermBasis::NoPlay, _) => "has no value".to_string(),
        _ => "is not known".to_string(),
    };
    // A term with loop variables ends in an `=` of its own.
    let words = if term.text.ends_with(')') || !words.starts_with('=') { words } else { words.replacen('=', "is", 1) };
    format!("{} {words}{}", term.text, term.note.as_ref().map_or(String::new(), |note| format!("; {note}")))
}

fn comparison_words(compared: &Comparison) -> String {
    let [left, right] = compared.sides.map(range_words);
    let verdict = if compared.holds.is_some() { "is false" } else { "could go either way" };
    format!("{} {verdict}: the left is {left}, and the right is {right}", compared.text)
}

pub(crate) fn range_words((low, high): (f64, f64)) -> String {
    // Enough digits to tell the ends apart.
    let digits = (4..12).find(|&digits| rounded(low, digits - 1) != rounded(high, digits - 1)).unwrap_or(6);
    match (low.is_finite(), high.is_finite()) {
        _ if low == high => rounded(low, 9).to_string(),
        _ if low.abs() == f64::MAX || high.abs() == f64::MAX => "beyond any number".into(),
        (true, true) => format!("{} to {}", rounded(low, digits), rounded(high, digits)),
        (true, false) => format!("at least {}", rounded(low, 6)),
        (false, true) => format!("at most {}", rounded(high, 6)),
        (false, false) => "not known".into(),
    }
}
