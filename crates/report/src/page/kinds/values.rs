//! Named values, each in the form that suits it: a fact, a board, bars, a heat map or a row of a table.

use std::collections::BTreeMap;

use minmaxer_answers::{Member, Value};
use minmaxer_charts::{
    Axis, Board, BoardCell, Fill, Heat, HeatCell, Plot, Rank, Ranking, Series, Shading, Shape, Spot,
};

use super::{amount, gathered, unit_of, width_of, words};
use crate::page::parts::{Figure, HALF_WIDTH, Part, Parts, Table, WIDTH};
use crate::text::board::shortened;
use crate::text::words::{counted, rounded};

const MOST_FACTS: usize = 12;
/// In characters.
const LONGEST_FACT: usize = 28;
const MOST_FIGURES: usize = 12;
/// On all the boards of one part of a page.
const MOST_CELLS: usize = 20_000;
/// A board with more columns needs the whole width.
const MOST_COLUMNS_IN_HALF: usize = 9;
const MOST_BARS: usize = 30;

type Entries = [(Value, Value)];
pub(super) type Cell<'a> = ((i64, i64), &'a Value);

pub(super) fn add_values<'a>(parts: &mut Parts, all: impl IntoIterator<Item = (&'a str, &'a Value)>) {
    let mut flat = Vec::new();
    all.into_iter().for_each(|(name, value)| open_up(name.into(), value, &mut flat));
    let arrays = flat.iter().filter(|(_, value)| matches!(value, Value::Array(_))).count();
    let (mut figures, mut rest) = (Vec::new(), Vec::new());
    for (name, value) in flat {
        match value {
            Value::Array(entries) => {
                match (figures.len() < MOST_FIGURES).then(|| array(&name, entries, arrays)).flatten() {
                    Some(figure) => figures.push(figure),
                    None => rest.extend(value.spread(&name).into_iter().map(|(name, value)| (name, words(value)))),
                }
            }
            _ => rest.push((name, words(value))),
        }
    }
    let is_brief = |text: &String| text.chars().count() <= LONGEST_FACT;
    let is_few = rest.len() <= MOST_FACTS;
    let (facts, rows): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|own| is_few && is_brief(&own.0) && is_brief(&own.1));
    parts.0.extend((!facts.is_empty()).then_some(Part::Facts(facts)));
    figures.into_iter().for_each(|figure| parts.figure(figure));
    parts.table(Table::new(["name", "value"], rows.into_iter().map(|(name, value)| vec![name, value])));
}

/// Records, and arrays of boards, come apart into their items.
fn open_up<'a>(name: String, value: &'a Value, flat: &mut Vec<(String, &'a Value)>) {
    match value {
        Value::Record(fields) => fields.iter().for_each(|(field, own)| open_up(format!("{name}.{field}"), own, flat)),
        Value::Array(entries) if matches!(entries.first(), Some((_, Value::Array(own))) if cells(own).is_some()) => {
            entries.iter().for_each(|(key, own)| open_up(format!("{name}[{}]", key.key()), own, flat));
        }
        _ => flat.push((name, value)),
    }
}

fn cells(entries: &Entries) -> Option<Vec<Cell<'_>>> {
    let cell = |key: &Value| if let Value::Member(Member::Cell(x, y)) = key { Some((*x, *y)) } else { None };
    entries.iter().map(|(key, value)| Some((cell(key)?, value))).collect()
}

/// It is one of so many `arrays`.
fn array(name: &str, entries: &Entries, arrays: usize) -> Option<Figure> {
    let (title, width) = (format!("`{name}`"), width_of(arrays));
    if let Some(cells) = cells(entries) {
        return board(&title, &cells, arrays);
    } else if let Some(figure) = matrix(name, entries) {
        return Some(figure);
    }
    let amounts: Vec<f64> = entries.iter().map(|entry| amount(&entry.1)).collect::<Option<_>>()?;
    let axis = Axis::new(name, unit_of(amounts.iter().copied())).with_zero();
    let is_counted = matches!(entries[0].0, Value::Whole(_));
    if is_counted && (MOST_BARS / 2..=1000).contains(&entries.len()) {
        let spot = |((key, value), &y): (&(Value, Value), &f64)| Spot {
            x: key.number().unwrap_or(0.0),
            y,
            tip: format!("{key}: {}", words(value)),
            ..Spot::default()
        };
        let series = Series {
            shape: Shape::Bars(1.0),
            spots: entries.iter().zip(&amounts).map(spot).collect(),
            ..Series::default()
        };
        let plot = Plot { across: Axis::new("index", unit_of([])), up: axis, series: vec![series], ..Plot::default() };
        let rows = entries.iter().map(|(key, value)| vec![key.to_string(), words(value)]);
        return Some(Figure::new(&title, &plot, width).or_table(Table::new(["index", name], rows)));
    }
    let rank = |((key, own), &value): (&(Value, Value), &f64)| Rank {
        name: key.to_string(),
        value,
        words: words(own),
        ..Rank::default()
    };
    let mut rows = Vec::from_iter(entries.iter().zip(&amounts).map(rank));
    if rows.len() > MOST_BARS / 2 {
        rows.retain(|row| row.value != 0.0);
    }
    if rows.len() > MOST_BARS {
        rows.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
    }
    let zeros = (entries.len() - rows.len()) as u64;
    let caption = if zeros > 0 { format!("It is 0 for {}.", counted(zeros, "other")) } else { String::new() };
    let ranking = Some(Ranking { axis, rows, reference: None }).filter(|own| !own.rows.is_empty())?;
    Some(Figure::ranking(&title, "item", ranking, width).noted(&caption))
}

/// An array of arrays of amounts.
fn matrix(name: &str, entries: &Entries) -> Option<Figure> {
    fn row((_, value): &(Value, Value)) -> Option<&Entries> {
        if let Value::Array(entries) = value { Some(entries) } else { None }
    }
    let rows: Vec<&Entries> = entries.iter().map(row).collect::<Option<_>>()?;
    let keys = |entries: &Entries| Vec::from_iter(entries.iter().map(|entry| entry.0.to_string()));
    let (columns, names) = (keys(rows.first()?), keys(entries));
    if rows.len().max(columns.len()) > Heat::MOST_ALONG || rows.iter().any(|row| keys(row) != columns) {
        return None;
    }
    let mut cells = Vec::new();
    for (row, own) in rows.iter().zip(&names).rev() {
        for (key, value) in *row {
            let (number, tip) = (amount(value)?, format!("{own}, {key}: {}", words(value)));
            cells.push(HeatCell { fill: Fill::Amount(number), words: rounded(number, 4).to_string(), tip });
        }
    }
    let line = |(row, own): (&&Entries, &String)| {
        [own.clone()].into_iter().chain(row.iter().map(|own| words(&own.1))).collect()
    };
    let table =
        Table::new([name].into_iter().chain(columns.iter().map(String::as_str)), rows.iter().zip(&names).map(line));
    let heat = Heat {
        across: Axis { names: columns, ..Axis::new("second index", unit_of([])) },
        up: Axis { names: names.into_iter().rev().collect(), ..Axis::new("first index", unit_of([])) },
        shading: Shading {
            amounts: Axis::new(name, unit_of(rows.iter().copied().flatten().filter_map(|own| amount(&own.1)))),
            kinds: Vec::new(),
        },
        cells,
        borders: Vec::new(),
    };
    Some(Figure::new(&format!("`{name}`"), &heat, WIDTH).or_table(table))
}

/// It is one of so many `figures`.
fn board(title: &str, cells: &[Cell], figures: usize) -> Option<Figure> {
    if cells.is_empty() || cells.len() * figures.min(MOST_FIGURES) > MOST_CELLS {
        return None;
    }
    let is_kind = |value: &Value| amount(value).is_none() && !matches!(value, Value::None | Value::Truth(false));
    let mut kinds =
        Vec::from_iter(gathered(cells.iter().filter(|cell| is_kind(cell.1)).map(|cell| (words(cell.1), ()))));
    kinds.sort();
    let kinds = Vec::from_iter(kinds.into_iter().map(|kind| kind.0));
    let briefs = [7, 3, 1].map(|length| shortened(&kinds.iter().take(200).collect(), length));
    let cell = |&((x, y), value): &Cell| {
        let text = words(value);
        let (fill, ways) = match (amount(value), kinds.binary_search(&text), value) {
            (Some(number), ..) => (Fill::Amount(number), vec![text.clone(), rounded(number, 2).to_string()]),
            (_, Ok(kind), Value::Member(Member::Seat(seat))) => (Fill::Kind(kind), vec![seat.to_string()]),
            (_, Ok(kind), _) => {
                let short = briefs.iter().map(|brief| brief.get(text.as_str()).cloned().unwrap_or_default());
                (Fill::Kind(kind), [text.clone()].into_iter().chain(short).collect())
            }
            _ => (Fill::Empty, Vec::new()),
        };
        BoardCell { x, y, fill, words: ways, tip: format!("({x}, {y}): {text}"), is_ringed: false }
    };
    let amounts = Axis::new("value", unit_of(cells.iter().filter_map(|cell| amount(cell.1))));
    let board = Board {
        is_hex: is_hex(cells),
        cells: cells.iter().map(cell).collect(),
        shading: Shading { amounts, kinds: kinds.clone() },
    };
    Some(drawn_board(title, &board, figures))
}

/// A grid counts from 1, and a hexagon from its middle.
pub(super) fn is_hex(cells: &[Cell]) -> bool {
    cells.iter().any(|&((x, y), _)| x < 1 || y < 1)
}

pub(super) fn drawn_board(title: &str, board: &Board, figures: usize) -> Figure {
    let columns = std::collections::BTreeSet::from_iter(board.cells.iter().map(|cell| cell.x));
    let mut rows: BTreeMap<i64, BTreeMap<i64, &str>> = BTreeMap::new();
    for cell in &board.cells {
        rows.entry(cell.y).or_default().insert(cell.x, cell.words.first().map_or("·", String::as_str));
    }
    let row = |(y, row): (&i64, &BTreeMap<i64, &str>)| {
        [y.to_string()].into_iter().chain(columns.iter().map(|x| row.get(x).unwrap_or(&"").to_string())).collect()
    };
    let table = Table::new(["y, x".into()].into_iter().chain(columns.iter().map(i64::to_string)), rows.iter().map(row));
    let width = if figures > 1 && columns.len() <= MOST_COLUMNS_IN_HALF { HALF_WIDTH } else { WIDTH };
    Figure::new(title, board, width).or_table(table)
}
