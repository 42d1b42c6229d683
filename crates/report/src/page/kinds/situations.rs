//! What a policy does in each situation, as a chart where one can hold it, and else as a table.

use std::collections::BTreeMap;

use minmaxer_answers::{BestPolicy, Situation, Value};
use minmaxer_charts::{Axis, Fill, Heat, HeatCell, Ink, Rank, Ranking, Shading, Unit};

use super::{gathered, width_of, words};
use crate::page::parts::{Figure, MOST_UNFOLDED, Parts, Table, WIDTH};
use crate::text::board::shortened;
use crate::text::policy::{percent, takes};
use crate::text::words::{as_value, counted};

const MOST_DECISIONS: usize = 8;
/// A mixed policy is drawn if it has no more situations and options than these.
const MOST_MIXED: (usize, usize) = (40, 16);

pub(super) fn add_situations(parts: &mut Parts, best: &BestPolicy) {
    let all = &best.table.situations;
    let groups = gathered(all.iter().map(|situation| ((situation.seat, situation.decision.as_str()), situation)));
    for ((seat, decision), group) in groups.iter().take(MOST_DECISIONS) {
        let who = if best.typical.players > 1 { format!("Player {seat}") } else { "the player".into() };
        let (title, columns) = (format!("How {who} chooses `{decision}`"), columns(group));
        let row = |(place, situation): (usize, &&Situation)| {
            columns.iter().map(|column| words(&column.1[place])).chain([takes(situation)]).collect()
        };
        let headings = columns.iter().map(|column| column.0.as_str()).chain(["takes"]);
        let table = Table::new(headings, group.iter().enumerate().map(row));
        let (first, width) = (takes(group[0]), width_of(groups.len()));
        let is_same = group.iter().all(|situation| takes(situation) == first) && best.table.is_whole;
        if is_same && group[0].options.len() == 1 {
            parts.prose(&format!("{title}: always {first}."));
        } else if is_same {
            parts.figure(Figure::ranking(&title, "option", shares(group[0]), width));
        } else if let Some(heat) = mixed(group, &columns) {
            let is_small = heat.across.names.len() <= 3 && heat.up.names.iter().all(|name| name.len() <= 14);
            parts.figure(Figure::new(&title, &heat, if is_small { width } else { WIDTH }).or_table(table));
        } else if let Some(heat) = chart(group, &columns).filter(|_| best.table.is_whole) {
            parts.figure(Figure::new(&title, &heat, WIDTH).or_table(table));
        } else if group.len() <= MOST_UNFOLDED {
            parts.prose(&format!("{title}:"));
            parts.table(table);
        } else {
            parts.folded(&format!("{title}: {}", counted(group.len() as u64, "situation")), |parts| parts.table(table));
        }
    }
    parts.left_out(groups.len().saturating_sub(MOST_DECISIONS), "decision");
    if !best.table.is_whole && !all.is_empty() {
        parts.aside("These are only the earliest situations. `--out FILE.csv` saves what to do in every one.");
    }
}

fn shares(situation: &Situation) -> Ranking {
    let rows = situation.options.iter().map(|own| Rank {
        name: words(&own.option),
        value: own.share,
        words: percent(own.share),
        ..Rank::default()
    });
    Ranking { axis: Axis::new("share of the time", Unit::Percent).with_zero(), rows: rows.collect(), reference: None }
}

/// What tells the situations apart: each name, with its value in each.
fn columns(group: &[&Situation]) -> Vec<(String, Vec<Value>)> {
    let known = group.iter().map(|situation| situation.known.as_slice());
    let (names, rows) = crate::columns::aligned(known, Value::clone, Value::None);
    let column = |(place, name): (usize, String)| (name, Vec::from_iter(rows.iter().map(|row| row[place].clone())));
    let mut columns = Vec::from_iter(names.into_iter().enumerate().map(column));
    let past = group.iter().map(|situation| as_value(situation.seen.join("; ")));
    columns.push(("so far".into(), past.collect()));
    columns.retain(|(_, values)| values.iter().any(|value| *value != values[0]));
    columns
}

/// A row for each situation, and a column for each option.
fn mixed(group: &[&Situation], columns: &[(String, Vec<Value>)]) -> Option<Heat> {
    let mut options =
        gathered(group.iter().flat_map(|own| &own.options).map(|own| (words(&own.option), own.option.number())));
    options.sort_by(|one, other| one.1[0].unwrap_or(0.0).total_cmp(&other.1[0].unwrap_or(0.0)));
    let options = Vec::from_iter(options.into_iter().map(|option| option.0));
    if group.iter().all(|own| own.options.len() == 1) || group.len() > MOST_MIXED.0 || options.len() > MOST_MIXED.1 {
        return None;
    }
    let name = |place: usize| {
        let said = columns.iter().map(|(_, values)| words(&values[place])).filter(|said| !said.is_empty());
        Some(Vec::from_iter(said).join("; ")).filter(|said| !said.is_empty()).unwrap_or("always".into())
    };
    let cell = |place: usize, option: &String| {
        let share = group[place].options.iter().find(|own| words(&own.option) == *option).map_or(0.0, |own| own.share);
        HeatCell {
            fill: Fill::Amount(share),
            words: percent(share),
            tip: format!("{}: {option} {}", name(place), percent(share)),
        }
    };
    let places = || (0..group.len()).rev();
    let title = Vec::from_iter(columns.iter().map(|column| column.0.as_str())).join("; ");
    Some(Heat {
        cells: places()
            .flat_map(|place| options.iter().map(move |option| (place, option)))
            .map(|own| cell(own.0, own.1))
            .collect(),
        across: Axis { names: options, ..Axis::new("how often each option is taken", Unit::Real) },
        up: Axis { names: places().map(name).collect(), ..Axis::new(title, Unit::Real) },
        shading: Shading { amounts: Axis::new("", Unit::Percent).with_zero(), kinds: Vec::new() },
        borders: Vec::new(),
    })
}

/// Where one or two values settle the choice: a chart like that of blackjack.
fn chart(group: &[&Situation], columns: &[(String, Vec<Value>)]) -> Option<Heat> {
    let none = (String::new(), vec![as_value(""); group.len()]);
    let (across, up) = match columns {
        [one] => (one, &none),
        [one, other] => (other, one),
        _ => return None,
    };
    let axis = |(name, values): &(String, Vec<Value>)| {
        let mut distinct = gathered(values.iter().map(|value| (value.to_string(), value.number())));
        distinct.sort_by(|one, other| one.1[0].unwrap_or(0.0).total_cmp(&other.1[0].unwrap_or(0.0)));
        let names = Vec::from_iter(distinct.into_iter().map(|own| own.0));
        let places = BTreeMap::from_iter(names.iter().cloned().zip(0_usize..));
        let places = Vec::from_iter(values.iter().map(|value| places[&value.to_string()]));
        (names.len() <= Heat::MOST_ALONG).then(|| (Axis { names, ..Axis::new(name, Unit::Real) }, places))
    };
    let ((across, lefts), (up, heights)) = (axis(across)?, axis(up)?);
    let kinds = Vec::from_iter(gathered(group.iter().map(|own| (takes(own), ()))).into_iter().map(|kind| kind.0));
    let amount = |own: &Situation| if let [only] = &own.options[..] { super::amount(&only.option) } else { None };
    let has_amounts = kinds.len() > Ink::SERIES.len();
    if has_amounts && group.iter().any(|own| amount(own).is_none()) {
        return None;
    }
    let briefs =
        shortened(&kinds.iter().filter(|_| !has_amounts).collect(), if across.names.len() > 14 { 1 } else { 5 });
    let mut cells = vec![HeatCell::default(); across.names.len() * up.names.len()];
    for (situation, (left, height)) in group.iter().zip(lefts.into_iter().zip(heights)) {
        let (taken, cell) = (takes(situation), &mut cells[height * across.names.len() + left]);
        let tip = format!("{} {} {} {}: {taken}", up.title, up.names[height], across.title, across.names[left]);
        let fill = match amount(situation).filter(|_| has_amounts) {
            Some(amount) => Fill::Amount(amount),
            None => Fill::Kind(kinds.iter().position(|kind| *kind == taken)?),
        };
        // Situations that differ in what is not drawn must agree.
        if cell.fill != Fill::Empty && cell.fill != fill {
            return None;
        }
        let words = briefs.get(taken.as_str()).filter(|_| amount(situation).is_none()).cloned().unwrap_or(taken);
        *cell = HeatCell { fill, words, tip: tip.trim().into() };
    }
    let amounts = Axis::new(&group[0].decision, super::unit_of(group.iter().filter_map(|own| amount(own))));
    let shading = Shading { amounts, kinds: if has_amounts { Vec::new() } else { kinds.clone() } };
    Some(Heat { across, up, cells, shading, borders: Vec::new() })
}
