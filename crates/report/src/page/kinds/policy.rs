//! Best play as a policy: how to open, what to do in each situation, and how one play goes.

use std::collections::BTreeMap;

use minmaxer_answers::{BestPolicy, Opening, Situation, Value, Weighing};
use minmaxer_charts::{Axis, Fill, Heat, HeatCell, Ink, Rank, Ranking, Shading, Unit};

use super::plan::add_plan;
use super::play::{add_measures, add_story, add_tracked};
use super::{gathered, real_words, width_of, words};
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::text::board::shortened;
use crate::text::policy::{mean_words, opening_heading, percent, takes};
use crate::text::words::counted;

const MOST_DECISIONS: usize = 8;
/// A mixed policy is drawn if it has no more situations and options than these.
const MOST_MIXED: (usize, usize) = (40, 16);

/// `add_bot` is called at the place for a comparison with a bot.
pub(super) fn add_policy(parts: &mut Parts, best: &BestPolicy, add_bot: impl FnOnce(&mut Parts)) {
    let play = &best.typical;
    if let Some(opening) = &best.opening {
        parts.section(&opening_heading(opening, best), |parts| add_opening(parts, opening, best));
    }
    add_bot(parts);
    if !best.table.is_whole || best.table.situations.len() > 1 {
        parts.section("What to do in each situation", |parts| add_situations(parts, best));
    }
    if best.is_certain {
        add_measures(parts, play.measures.iter());
    } else {
        let rows =
            best.means.iter().filter(|mean| mean.name != "score").map(|mean| vec![mean.name.clone(), mean_words(mean)]);
        parts.section("Means under this policy", |parts| parts.table(Table::new(["measure", "mean"], rows)));
    }
    let heading = if best.is_certain { "The play".into() } else { format!("One play (seed {})", play.setup.seed) };
    parts.section(&heading, |parts| add_plan(parts, play));
    add_tracked(parts, play);
    add_story(parts, play, true);
}

fn add_opening(parts: &mut Parts, opening: &Opening, best: &BestPolicy) {
    let sign = if best.minimizes == (opening.seat == 1) { 1.0 } else { -1.0 };
    let rank = |option: &Weighing| option.score.map_or(f64::INFINITY, |score| sign * score);
    let mut options = Vec::from_iter(&opening.options);
    options.sort_by(|one, other| other.share.total_cmp(&one.share).then(rank(one).total_cmp(&rank(other))));
    let has_scores = options.iter().any(|option| option.score.is_some());
    let has_shares = !has_scores || options.iter().any(|option| option.share > 0.0 && option.share < 1.0);
    let width = width_of(usize::from(has_scores) + usize::from(has_shares));
    let mut add = |title: &str, axis: Axis, reading: &dyn Fn(&Weighing) -> (f64, String)| {
        let row = |option: &&Weighing| {
            let ((value, said), is_taken) = (reading(option), option.share > 0.0);
            let ink = if is_taken { Ink::Blue } else { Ink::Grey };
            Rank { name: words(&option.option), value, words: said, ink, is_hollow: !is_taken, range: None }
        };
        let ranking = Ranking { axis, rows: options.iter().map(row).collect(), reference: None };
        parts.figure(Figure::ranking(&format!("`{}`: {title}", opening.decision), "option", ranking, width));
    };
    if has_shares {
        let axis = Axis::new("share of the time", Unit::Percent).with_zero();
        add("how often to take each option", axis, &|option| (option.share, percent(option.share)));
    }
    if has_scores {
        let axis = Axis::new(if best.typical.players > 1 { "score of Player 1" } else { "score" }, Unit::Real);
        add("the expected score after each", axis, &|option| {
            let taken = if option.share == 1.0 { ", taken" } else { "" };
            (option.score.unwrap_or(f64::NAN), option.score.map_or("not known".into(), real_words) + taken)
        });
    }
}

fn add_situations(parts: &mut Parts, best: &BestPolicy) {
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
        let heat = mixed(group, &columns).or_else(|| chart(group, &columns).filter(|_| best.table.is_whole));
        match heat {
            Some(heat) => parts.figure(Figure::new(&title, &heat, WIDTH).or_table(table)),
            None => parts
                .folded(&format!("{title}: {}", counted(group.len() as u64, "situation")), |parts| parts.table(table)),
        }
    }
    parts.left_out(groups.len().saturating_sub(MOST_DECISIONS), "decision");
    if !best.table.is_whole && !all.is_empty() {
        parts.aside("These are only the earliest situations. `--out FILE.csv` saves what to do in every one.");
    }
}

/// What tells the situations apart: each name, with its value in each.
fn columns(group: &[&Situation]) -> Vec<(String, Vec<Value>)> {
    let known = group.iter().map(|situation| situation.known.as_slice());
    let (names, rows) = crate::columns::aligned(known, Value::clone, Value::None);
    let column = |(place, name): (usize, String)| (name, Vec::from_iter(rows.iter().map(|row| row[place].clone())));
    let mut columns = Vec::from_iter(names.into_iter().enumerate().map(column));
    let past = group.iter().map(|situation| crate::text::words::as_value(situation.seen.join("; ")));
    columns.push(("so far".into(), past.collect()));
    columns.retain(|(_, values)| values.iter().any(|value| *value != values[0]));
    columns
}

/// A row for each situation, and a column for each option.
fn mixed(group: &[&Situation], columns: &[(String, Vec<Value>)]) -> Option<Heat> {
    let options = gathered(group.iter().flat_map(|own| &own.options).map(|own| (words(&own.option), ())));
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
        across: Axis { names: options, ..Axis::new("option", Unit::Real) },
        up: Axis { names: places().map(name).collect(), ..Axis::new(title, Unit::Real) },
        shading: Shading { amounts: Axis::new("share of the time", Unit::Percent).with_zero(), kinds: Vec::new() },
        borders: Vec::new(),
    })
}

/// Where one or two values settle the choice: a chart like that of blackjack.
fn chart(group: &[&Situation], columns: &[(String, Vec<Value>)]) -> Option<Heat> {
    let none = (String::new(), vec![crate::text::words::as_value(""); group.len()]);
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
