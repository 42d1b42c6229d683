//! The answer of `solve` as sheets.

use minmaxer_answers::{BestPolicy, Solution, Value, Verdict};

use super::play::{role_of, turns, with_play};
use super::{Book, Cell, Role, Sheet};
use crate::columns::{aligned, unlike};

/// The tables of a solution, as a workbook.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn solution_book(solution: &Solution) -> Book {
    let verdict = &solution.verdict;
    let terms = match (verdict.best(), verdict.policy()) {
        (Some(best), _) => best.terms.clone(),
        (_, Some(best)) => best.terms.iter().map(|&mean| Value::Real(mean)).collect(),
        _ => Vec::new(),
    };
    let name = |at: usize| if at == 0 { "score".to_string() } else { format!("tie-break {at}") };
    let results = terms.iter().enumerate().map(|(at, term)| (name(at), Role::Objective.value(term))).collect();
    let book = Book::new(&crate::solution_text(solution), &solution.setup, verdict.status(), results);
    match verdict {
        Verdict::Proven(best) | Verdict::BestFound { best, .. } => with_play(book, &best.play),
        Verdict::Policy(best) => {
            let is_listed = best.table.is_whole || !best.table.situations.is_empty();
            let name = if best.table.is_whole { "Policy" } else { "Policy (first part)" };
            let book = if is_listed { book.with_main(Sheet { name, ..policy_table(best) }) } else { book };
            book.with(opening(best)).with(means(best)).with(Sheet { name: "Turns of one play", ..turns(&best.typical) })
        }
        Verdict::Unbounded { repeated } => {
            let rows = repeated
                .iter()
                .map(|(decision, option)| vec![Role::Label.text(decision), Role::Decision.value(option)]);
            book.with(Sheet::new("Repeated for ever", ["decision", "option"], rows))
        }
        Verdict::Infeasible { .. } | Verdict::NoneFound { .. } => book,
        _ => unreachable!(),
    }
}

/// A row for each option that the policy takes in each situation.
pub(crate) fn policy_table(best: &BestPolicy) -> Sheet {
    let situations = &best.table.situations;
    let known = situations.iter().map(|situation| &situation.known[..]);
    let (names, known) = aligned(known, |value| Role::Calculated.value(value), Role::Label.text(""));
    let has_seats = best.typical.players > 1;
    let has_past = situations.iter().any(|situation| !situation.seen.is_empty());
    let is_mixed = situations.iter().any(|situation| situation.options.len() > 1);
    let line = |[seat, decision, past, option, share]: [Cell; 5], known: &[Cell]| -> Vec<Cell> {
        let start = has_seats.then_some(seat).into_iter().chain([decision]).chain(known.iter().cloned());
        start.chain(has_past.then_some(past)).chain([option]).chain(is_mixed.then_some(share)).collect()
    };
    let own = ["seat", "decision", "so far", "option", "share"];

    let names: Vec<Cell> = names.into_iter().map(|name| Role::Heading.text(unlike(&name, &own))).collect();
    let mut rows = vec![line(own.map(|name| Role::Heading.text(name)), &names)];
    for (situation, known) in situations.iter().zip(known) {
        rows.extend(situation.options.iter().map(|taken| {
            let cells = [
                Role::Label.value(&Value::Whole(situation.seat as i64)),
                Role::Label.text(&situation.decision),
                Role::Label.text(situation.seen.join("; ")),
                Role::Decision.value(&taken.option),
                Role::Decision.real(taken.share),
            ];
            line(cells, &known)
        }));
    }
    Sheet { name: "Policy", rows }
}

fn opening(best: &BestPolicy) -> Sheet {
    let rows = best.opening.iter().flat_map(|opening| {
        opening.options.iter().map(|each| {
            let (decision, option) = (Role::Label.text(&opening.decision), Role::Decision.value(&each.option));
            vec![decision, option, Role::Decision.real(each.share), Role::Calculated.real(each.score)]
        })
    });
    Sheet::new("First choice of one play", ["decision", "option", "share", "score"], rows)
}

fn means(best: &BestPolicy) -> Sheet {
    let rows = best.means.iter().map(|mean| {
        let status = match mean.games {
            None => "exact",
            Some(0) => "exact but for a cut tail",
            Some(_) => "estimated",
        };
        let (name, value) = (Role::Label.text(&mean.name), role_of(&mean.name).real(mean.mean));
        vec![name, value, Role::Calculated.real(mean.stderr), Role::Label.text(status)]
    });
    Sheet::new("Measures", ["measure", "mean", "stderr", "status"], rows)
}
