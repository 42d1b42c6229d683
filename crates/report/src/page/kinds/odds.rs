//! The page of `odds`.

use minmaxer_answers::{Basis, MeasureOdds, Odds, Value};
use minmaxer_charts::{Axis, Rank, Ranking, Unit};

use super::distribution::{add_distributions, sampled_range};
use super::{ONE_ERROR, WHISKERS, capitalized};
use crate::page::Page;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::text::odds::chances::brief;
use crate::text::odds::histogram::ranked;
use crate::text::odds::{caveats, fates, rests, summary, what_grew};

const MOST_IN_HEADLINE: usize = 3;
/// In characters. A headline takes no further measure once it is this long.
const FULL_HEADLINE: usize = 60;

/// The answer of `odds`.
pub fn odds_page(odds: &Odds) -> Page {
    let measures =
        Vec::from_iter(odds.measures.iter().filter(|own| !own.distribution.is_empty() || own.mean.is_some()));
    let headline = match headline(&measures, clause) {
        _ if odds.fates.finished == 0.0 => "There are no odds to give.".into(),
        None => "The model has no measures.".into(),
        Some(headline) => headline,
    };
    let label = match odds.status() {
        "exact" if odds.fates.finished == 0.0 => Label::new("Exact", "no play finishes", Tone::Bad),
        status => Label::of(status),
    };
    let sentences = vec![headline, caveats(odds).join(" "), fates(&odds.fates).join(" ")];
    let mut page = Page::new("odds", "What are the chances?", &odds.setup, label, sentences);
    let (truths, others): (Vec<_>, Vec<_>) = measures.iter().copied().partition(|measure| is_truth(measure));
    let numbers = Vec::from_iter(others.iter().copied().filter(|measure| measure.mean.is_some()));
    add_chances(&mut page.parts, &truths);
    add_distributions(&mut page.parts, &others);
    page.parts.section("Numbers", |parts| {
        parts.table(summary_table(&numbers));
        parts.aside(&summary::footnote(&numbers).unwrap_or_default());
        parts.aside(&rests(&numbers).join(" "));
    });
    if let Some(inexact) = &odds.inexact {
        page.parts.told(what_grew(inexact));
        page.repeat.ended_by(inexact.limit);
        if inexact.games > 0 {
            page.note("Games", crate::text::words::grouped(inexact.games));
        }
    }
    page
}

pub(super) fn is_truth(measure: &MeasureOdds) -> bool {
    matches!(measure.distribution.first(), Some((Value::Truth(_), _)))
}

/// Of the first few measures, but numbers and chances go first, and what never varies last. `None` if there are none.
pub(super) fn headline(measures: &[&MeasureOdds], clause: impl Fn(&MeasureOdds) -> Option<String>) -> Option<String> {
    let mut clauses = Vec::<String>::new();
    let mut measures = measures.to_vec();
    measures.sort_by_key(|own| (own.distribution.len() == 1, own.mean.is_none()));
    for clause in measures.iter().filter_map(|measure| clause(measure)).take(MOST_IN_HEADLINE) {
        if clauses.concat().chars().count() < FULL_HEADLINE {
            clauses.push(clause);
        }
    }
    let last = clauses.pop()?;
    Some(capitalized(&if clauses.is_empty() { last } else { format!("{}, and {last}", clauses.join(", ")) }) + ".")
}

pub(super) fn clause(measure: &MeasureOdds) -> Option<String> {
    let name = format!("`{}`", measure.name);
    if is_truth(measure) {
        let chance = summary::chance(measure);
        return Some(match chance.as_str() {
            "never" | "always" => format!("{name} is {chance} true"),
            _ if chance.starts_with("in ") => format!("{name} was true {}", chance.split(", ").next()?),
            _ => format!("the chance of {name} is {}", chance.split(", with").next()?),
        });
    }
    let is_exact = measure.games.is_none();
    Some(match (measure.mean, &measure.distribution[..]) {
        (_, [(value, _)]) if is_exact && measure.rest == 0.0 => format!("{name} is always {}", super::words(value)),
        (Some(mean), _) => {
            let about = if mean.basis == Basis::Exact { "" } else { "about " };
            format!("{name} averages {about}{}", summary::row(measure, mean)[1].1)
        }
        (None, _) => {
            let (value, chance) = ranked(measure, 1).into_iter().next()?;
            format!("{name} {} most often {value} ({})", if is_exact { "is" } else { "was" }, brief(chance))
        }
    })
}

fn add_chances(parts: &mut Parts, truths: &[&MeasureOdds]) {
    let rank = |truth: &&MeasureOdds| {
        let (value, words) = (truth.chance(&Value::Truth(true)), summary::chance(truth));
        let words = words.replace(", with a standard error of", " ±");
        Rank { name: truth.name.clone(), value, range: sampled_range(value, truth.games), words, ..Rank::default() }
    };
    if !truths.is_empty() {
        let axis = Axis::new("chance", Unit::Percent).with_zero();
        let ranking = Ranking { axis, rows: truths.iter().map(rank).collect(), reference: None };
        let is_sampled = truths.iter().any(|truth| truth.games.is_some());
        let [caption, note] = if is_sampled { [WHISKERS, ONE_ERROR] } else { [""; 2] };
        parts.figure(Figure::ranking("Chances", "measure", ranking, WIDTH).noted(note).captioned(caption));
    }
}

fn summary_table(numbers: &[&MeasureOdds]) -> Table {
    let has_errors = summary::has_errors(numbers);
    let row = |measure: &&MeasureOdds| {
        let mut cells = summary::row(measure, measure.mean?);
        cells[0].1.clone_from(&measure.name);
        cells.retain(|cell| has_errors || cell.0 != "error");
        Some(cells)
    };
    let rows = Vec::from_iter(numbers.iter().filter_map(row));
    let headings = Vec::from_iter(rows.iter().take(1).flatten().map(|cell| cell.0));
    Table::new(headings, rows.into_iter().map(|row| row.into_iter().map(|cell| cell.1).collect()))
}
