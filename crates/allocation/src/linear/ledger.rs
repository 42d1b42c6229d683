//! A value for each column, with the rows that it misses, kept up to date as single columns move.
//!
//! A *follower* is a column that need not be searched: it goes as far its own way as its rows let it. The bound on the
//! strongest team is one, and so is the switch that pays for a factory. The other columns are whole, and *lead*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::form::{Linear, Sense};

/// In a row's own units.
const MISSED: f64 = 1e-9;

pub(super) struct Ledger {
    pub leaders: Vec<usize>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The rows that are missed, in no order.
    pub missed: Vec<usize>,
    pub score: f64,
    /// What each row misses by, times its weight.
    pub penalty: f64,
    /// Each column that has moved since this was cleared, with the value that it left.
    pub moves: Vec<(usize, f64)>,
    /// The entries that have been looked at.
    pub work: u64,
    unsettled: BinaryHeap<Reverse<usize>>,
}

#[derive(Default)]
pub(super) struct Column {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub gain: f64,
    /// Each row with its factor there.
    pub entries: Vec<(usize, f64)>,
    is_whole: bool,
    /// For a follower: 1 if it goes up and -1 if down, and the entries of the rows that stop it.
    way: f64,
    stops: Vec<(usize, f64)>,
    is_unsettled: bool,
}

/// Its amount must be at most 0, or 0. It is scaled so that its factors are about 1.
#[derive(Default)]
pub(super) struct Row {
    pub amount: f64,
    pub is_equality: bool,
    pub weight: f64,
    /// Each leader with its factor.
    pub leaders: Vec<(usize, f64)>,
    /// At least 2, and more where its leaders stand in many rows. Mending it is then dear, and likely to break others.
    pub bulk: u64,
    constant: f64,
    follower: Option<usize>,
    place_in_missed: Option<usize>,
}

impl Row {
    pub fn miss_at(&self, amount: f64) -> f64 {
        let miss = if self.is_equality { amount.abs() } else { amount };
        if miss > MISSED { miss } else { 0.0 }
    }
}

impl Ledger {
    /// `None` where two real variables share a row, since then only a linear program can settle them. The first
    /// `variables` columns are the formula's own. Each of the others is defined by columns before it.
    pub fn new(linear: &Linear, variables: usize) -> Option<Ledger> {
        let follows = followers(linear, variables)?;
        let column = |own: &super::form::Column| Column {
            low: own.range.low,
            high: own.range.high,
            is_whole: own.is_integer,
            ..Column::default()
        };
        let mut columns: Vec<Column> = linear.columns.iter().map(column).collect();
        linear.terms.first().iter().flat_map(|term| &term.parts).for_each(|&(own, gain)| columns[own].gain = gain);
        let leads = |own: usize| !follows[own] && !linear.columns[own].range.is_point();
        let mut rows = Vec::new();
        for (place, row) in linear.rows.iter().enumerate() {
            let parts = &row.form.parts;
            let unit = parts.iter().map(|(_, factor)| factor.abs()).sum::<f64>() / parts.len().max(1) as f64;
            let scaled = || parts.iter().map(|&(own, factor)| (own, factor / unit));
            scaled().for_each(|(own, factor)| columns[own].entries.push((place, factor)));
            rows.push(Row {
                is_equality: row.sense == Sense::Exactly,
                weight: 1.0,
                leaders: scaled().filter(|&(own, _)| leads(own)).collect(),
                constant: if parts.is_empty() { 0.0 } else { row.form.constant / unit },
                follower: parts.iter().map(|&(own, _)| own).rfind(|&own| follows[own]),
                ..Row::default()
            });
        }
        for (own, column) in columns.iter_mut().enumerate().filter(|(own, _)| follows[*own]) {
            let (stops, others): (Vec<(usize, f64)>, Vec<_>) =
                column.entries.iter().partition(|&&(row, _)| rows[row].follower == Some(own));
            // One that scores nothing leaves the most room for those that follow from it.
            let push = if column.gain != 0.0 { column.gain } else { -others.iter().map(|own| own.1).sum::<f64>() };
            column.way = if push > 0.0 { 1.0 } else { -1.0 };
            column.stops = stops;
            column.stops.retain(|&(row, factor)| rows[row].is_equality || factor * column.way > 0.0);
        }
        for row in &mut rows {
            let entries = row.leaders.iter().map(|&(own, _)| columns[own].entries.len()).sum::<usize>();
            row.bulk = 2 + (entries / row.leaders.len().max(1) / 16) as u64;
        }
        let leaders: Vec<usize> = (0..columns.len()).filter(|&own| leads(own)).collect();
        let (missed, moves, unsettled) = Default::default();
        let ledger = Ledger { leaders, columns, rows, missed, score: 0.0, penalty: 0.0, moves, work: 0, unsettled };
        (ledger.leaders.len() > 1).then_some(ledger)
    }

    pub fn values(&self) -> Vec<f64> {
        self.columns.iter().map(|column| column.value).collect()
    }

    /// Works everything out afresh, which also clears what rounding has piled up. Missing values count as 0.
    pub fn start_at(&mut self, values: &[f64]) {
        self.rows.iter_mut().for_each(|row| (row.amount, row.place_in_missed) = (row.constant, None));
        self.score = 0.0;
        for (own, column) in self.columns.iter_mut().enumerate() {
            column.value = values.get(own).copied().unwrap_or(0.0).clamp(column.low, column.high);
            column.entries.iter().for_each(|&(row, factor)| self.rows[row].amount += factor * column.value);
            self.score += column.gain * column.value;
            self.work += 1 + column.entries.len() as u64;
            column.is_unsettled = column.way != 0.0;
            self.unsettled.extend(column.is_unsettled.then_some(Reverse(own)));
        }
        self.missed = (0..self.rows.len()).filter(|&row| self.rows[row].miss_at(self.rows[row].amount) > 0.0).collect();
        self.missed.iter().enumerate().for_each(|(place, &row)| self.rows[row].place_in_missed = Some(place));
        self.settle();
        self.reweigh();
        self.moves.clear();
    }

    /// After any weight has changed.
    pub fn reweigh(&mut self) {
        let rows = self.missed.iter().map(|&row| &self.rows[row]);
        self.penalty = rows.map(|row| row.weight * row.miss_at(row.amount)).sum();
        self.work += self.missed.len() as u64;
    }

    /// Moves a leader, and its followers with it.
    pub fn lead(&mut self, column: usize, value: f64) {
        self.moves.push((column, self.columns[column].value));
        self.set(column, value, true);
        self.settle();
    }

    pub fn take_back(&mut self) {
        while let Some((column, value)) = self.moves.pop() {
            self.set(column, value, false);
        }
    }

    fn settle(&mut self) {
        while let Some(Reverse(own)) = self.unsettled.pop() {
            let column = &self.columns[own];
            let room = column.stops.iter().map(|&(row, factor)| -self.rows[row].amount / factor * column.way);
            let farthest = column.way * column.value + room.fold(f64::INFINITY, f64::min);
            let farthest = column.way * if column.is_whole { (farthest + 1e-7).floor() } else { farthest };
            let value = farthest.clamp(column.low, column.high);
            self.work += 2 + column.stops.len() as u64;
            if value != column.value && value.is_finite() {
                self.moves.push((own, column.value));
                self.set(own, value, true);
            }
            self.columns[own].is_unsettled = false;
        }
    }

    fn set(&mut self, own: usize, value: f64, unsettles: bool) {
        let change = value - std::mem::replace(&mut self.columns[own].value, value);
        let entries = std::mem::take(&mut self.columns[own].entries);
        self.score += self.columns[own].gain * change;
        self.work += 1 + entries.len() as u64;
        for &(place, factor) in &entries {
            let row = &mut self.rows[place];
            let before = row.miss_at(row.amount);
            row.amount += factor * change;
            let miss = row.miss_at(row.amount);
            self.penalty += row.weight * (miss - before);
            if let Some(follower) = row.follower.filter(|_| unsettles)
                && !std::mem::replace(&mut self.columns[follower].is_unsettled, true)
            {
                self.unsettled.push(Reverse(follower));
            }
            if miss > 0.0 && row.place_in_missed.is_none() {
                row.place_in_missed = Some(self.missed.len());
                self.missed.push(place);
            } else if let Some(gone) = row.place_in_missed.take_if(|_| miss == 0.0) {
                self.missed.swap_remove(gone);
                self.missed.get(gone).into_iter().for_each(|&moved| self.rows[moved].place_in_missed = Some(gone));
            }
        }
        self.columns[own].entries = entries;
    }
}

/// Whether each column follows. No two of the formula's own variables that do share a row.
fn followers(linear: &Linear, variables: usize) -> Option<Vec<bool>> {
    let mut rows_of = vec![Vec::new(); linear.columns.len()];
    for (place, row) in linear.rows.iter().enumerate() {
        row.form.parts.iter().for_each(|&(column, _)| rows_of[column].push(place));
    }
    let (mut follows, mut is_taken) = (vec![false; linear.columns.len()], vec![false; linear.rows.len()]);
    let scored = linear.terms.first().into_iter().flat_map(|term| &term.parts).map(|&(column, _)| column);
    let reals = (0..linear.columns.len()).filter(|&own| !linear.columns[own].is_integer || own >= variables);
    for own in reals.chain(scored) {
        let (column, rows) = (&linear.columns[own], &rows_of[own]);
        if follows[own] || column.range.is_point() {
            continue;
        }
        let is_free = rows.iter().all(|&row| !is_taken[row]);
        if own < variables && column.is_integer {
            let fits = |row: &super::form::Row| {
                row.sense != Sense::Exactly && (column.range.width() > 1.0 || row.form.parts.len() <= 2)
            };
            follows[own] = is_free && rows.iter().all(|&row| fits(&linear.rows[row]));
        } else {
            follows[own] = (is_free || own >= variables).then_some(true)?;
        }
        rows.iter().for_each(|&row| is_taken[row] |= follows[own]);
    }
    Some(follows)
}
