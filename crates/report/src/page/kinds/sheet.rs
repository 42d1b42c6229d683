//! The page of `solve` for a workbook, in its own cells and labels.

use minmaxer_answers::{Sense, Solution, SolvedCell, SolvedConstraint, SolvedSheet};
use minmaxer_charts::{Axis, Rank, Ranking};

use super::limits::{Limited, add_gauges};
use super::solution::framed;
use super::{real_words, unit_of};
use crate::page::Page;
use crate::page::parts::{Figure, Table, WIDTH};
use crate::text::sheet::{conflict, eased, lead};

/// Of more decision cells than this, the chart leaves out those that are 0.
const MOST_WITH_ZEROS: usize = 16;

/// The answer of `solve`, for a workbook.
pub fn sheet_page(solution: &Solution, sheet: &SolvedSheet) -> Page {
    let mut page = framed(solution, lead(solution, sheet));
    page.note("Sheet", sheet.name.clone());
    page.repeat.words.extend(["--sheet".into(), sheet.name.clone()]);
    page.parts.told(conflict(solution));
    page.parts.section("Decision cells", |parts| {
        let rank = |cell: &SolvedCell| {
            let was =
                cell.saved.filter(|&saved| saved != cell.value).map(|saved| format!(" (was {})", real_words(saved)));
            let (name, words) =
                (format!("{} {}", cell.address, cell.label), real_words(cell.value) + &was.unwrap_or_default());
            Rank { name, value: cell.value, words, ..Rank::default() }
        };
        let is_long = sheet.decisions.len() > MOST_WITH_ZEROS;
        let rows = Vec::from_iter(sheet.decisions.iter().filter(|cell| !is_long || cell.value != 0.0).map(rank));
        if !rows.is_empty() {
            let caption = if rows.len() < sheet.decisions.len() { "Cells that are 0 are not drawn." } else { "" };
            let axis = Axis::new("value", unit_of(rows.iter().map(|row| row.value))).with_zero();
            let figure = Figure::ranking("", "cell", Ranking { axis, rows, reference: None }, WIDTH);
            parts.figure(figure.without_table().captioned(caption));
        }
        let row = |cell: &SolvedCell| {
            vec![
                cell.address.clone(),
                cell.label.clone(),
                real_words(cell.value),
                cell.saved.map(real_words).unwrap_or_default(),
            ]
        };
        parts.folded("Every decision cell", |parts| {
            parts.table(Table::new(["cell", "label", "value", "was"], sheet.decisions.iter().map(row)))
        });
    });
    let mut constraints = Vec::from_iter(&sheet.constraints);
    constraints.sort_by_key(|own| (own.is_bound, own.sense == Sense::Exactly, !own.binds));
    page.parts.section("Constraints", |parts| {
        let limited = |own: &&SolvedConstraint| {
            let SolvedConstraint { amount, sense, limit, binds, .. } = **own;
            Limited { name: format!("{}  {}", own.text, own.label), amount, sense, limit, binds }
        };
        add_gauges(parts, constraints.iter().filter(|own| !own.is_bound).map(limited));
        let row = |own: &&SolvedConstraint| {
            let (amount, binds) = if own.binds { (own.limit, "yes") } else { (own.amount, "") };
            vec![
                own.text.clone(),
                own.label.clone(),
                real_words(amount),
                real_words(own.limit),
                binds.into(),
                eased(own),
            ]
        };
        let headings = ["constraint", "label", "value", "limit", "binds", "objective if the limit gave 1"];
        parts.table_or_fold("Every constraint", Table::new(headings, constraints.iter().map(row)));
    });
    page
}
