//! Annealing on the rows of an integer program. It needs no allowed start, and proves nothing.
//!
//! A move costs only the entries of the columns that it touches, and no linear program. One that breaks a row goes on
//! to mend it, as in Glover, "Ejection chains, reference structures and alternating path methods" (1996). So two people
//! swap teams in one move, although that takes four columns. Rows that stay broken gain weight, as in Morris, "The
//! breakout method for escaping from local minima" (1993).

use minmaxer_game::{Purpose, Random};

use super::form::Linear;
use super::ledger::Ledger;
use super::realized;
use crate::search::luby;
use crate::tally::Tally;

/// The moves of the shortest run, for each leader.
const MOVES_FOR_EACH: u64 = 50;
const MOVES_BETWEEN_WEIGHINGS: u64 = 32;
/// The logarithm of how much stricter a run gets if it always misses some row.
const GROWTH_OF_WEIGHTS: f64 = 6.0;
const LONGEST_CHAIN: usize = 5;
/// Of the ways to mend a row, so many are compared.
const MOST_COMPARED: usize = 8;
/// So many entries take about as long as a step of the search through positions.
const ENTRIES_IN_A_STEP: u64 = 12;

pub(super) struct Walk {
    ledger: Ledger,
    random: Random,
    /// The usual change of score in a move, as the sum of its logarithms and their count.
    changes: (f64, f64),
    /// What a unit of penalty costs, in usual changes of the score.
    strictness: f64,
    runs: u64,
    run: Run,
}

#[derive(Default)]
struct Run {
    moves: u64,
    length: u64,
    /// The logarithm of its first temperature.
    heat: f64,
    /// The best score of its points that miss no row, and that point until it has been handed on.
    best: Option<f64>,
    unreported: Option<Vec<f64>>,
}

impl Walk {
    /// `None` for a program that it does not suit.
    pub fn new(linear: &Linear, variables: usize, seed: u64) -> Option<Walk> {
        let ledger = Ledger::new(linear, variables).filter(|_| !linear.has_switches)?;
        let random = Random::new(seed, Purpose::Search);
        Some(Walk { ledger, random, changes: (0.0, 0.0), strictness: 1.0, runs: 0, run: Run::default() })
    }

    pub fn take_turn(&mut self, linear: &Linear, steps: u64, tally: &mut Tally<'_>) {
        let until = tally.steps + steps;
        while tally.steps < until && !tally.is_over() {
            if self.run.moves >= self.run.length {
                self.report(linear, tally);
                self.begin_run(tally);
            }
            let progress = self.run.moves as f64 / self.run.length as f64;
            let unit = libm::exp(self.changes.0 / self.changes.1.max(1.0));
            let temperature = libm::exp10(self.run.heat - 2.0 * progress);
            (0..MOVES_BETWEEN_WEIGHINGS).for_each(|_| self.try_a_move(unit, temperature));
            self.run.moves += MOVES_BETWEEN_WEIGHINGS;
            self.weigh();
            tally.steps += MOVES_BETWEEN_WEIGHINGS + std::mem::take(&mut self.ledger.work) / ENTRIES_IN_A_STEP;
        }
        self.report(linear, tally);
    }

    fn report(&mut self, linear: &Linear, tally: &mut Tally<'_>) {
        let is_news = |values: &Vec<f64>| {
            let scores = linear.terms.first().map(|term| term.at(values)).zip(tally.score());
            scores.is_none_or(|(own, best)| own > best + 1e-9 * best.abs())
        };
        if let Some(values) = self.run.unreported.take().filter(is_news) {
            realized(linear, 0, &values, tally).into_iter().for_each(|found| tally.keep(found));
        }
    }

    /// From where it stands, or every other time from the best point of any method.
    fn begin_run(&mut self, tally: &Tally<'_>) {
        let best = tally.best.as_ref().filter(|_| self.runs % 2 == 1);
        let start = best.map_or_else(|| self.ledger.values(), |best| best.point.clone());
        self.ledger.rows.iter_mut().for_each(|row| row.weight = 1.0);
        self.ledger.start_at(&start);
        // Some programs are best crossed while the rows hardly count, and others only by keeping to them.
        let is_lenient = self.runs.is_multiple_of(4) || self.random.below(3) == 0;
        self.strictness = libm::exp10(if is_lenient { -2.0 } else { 0.0 } + self.random.fraction());
        self.runs += 1;
        let length = MOVES_FOR_EACH * self.ledger.leaders.len() as u64 * luby(self.runs.div_ceil(4));
        let heat = if best.is_some() { -0.5 } else { 0.0 } - self.random.fraction();
        self.run = Run { length, heat, ..Run::default() };
    }

    /// Slowly, so that the weights have their say over a whole run, however long that is.
    fn weigh(&mut self) {
        let pace = libm::exp(GROWTH_OF_WEIGHTS * MOVES_BETWEEN_WEIGHINGS as f64 / self.run.length as f64);
        self.strictness *= if self.ledger.missed.is_empty() { 1.0 / pace } else { pace };
        self.ledger.missed.iter().for_each(|&row| self.ledger.rows[row].weight *= pace * pace);
        self.ledger.reweigh();
    }

    fn try_a_move(&mut self, unit: f64, temperature: f64) {
        let (score, penalty, missed) = (self.ledger.score, self.ledger.penalty, self.ledger.missed.len());
        let broken = (missed > 0 && self.random.below(4) == 0).then(|| self.ledger.missed[self.random.index(missed)]);
        if !broken.is_some_and(|row| self.mend(row, unit)) {
            self.nudge();
        }
        for _ in 0..LONGEST_CHAIN {
            // The rows that broke last are at the end. A short one leaves the least to guess.
            let fresh = &self.ledger.missed[missed.min(self.ledger.missed.len().saturating_sub(1))..];
            let length = |&row: &usize| (!self.ledger.rows[row].is_equality, self.ledger.rows[row].leaders.len());
            let Some(row) = fresh.iter().copied().min_by_key(length) else { break };
            let goes_on = self.ledger.rows[row].is_equality || self.random.below(self.ledger.rows[row].bulk) == 0;
            if self.ledger.penalty <= penalty || !goes_on || !self.mend(row, unit) {
                break;
            }
        }
        let gain = self.ledger.score - score;
        if gain.abs() > 1e-9 * score.abs() && self.changes.1 < 1e4 {
            self.changes = (self.changes.0 + libm::log(gain.abs()), self.changes.1 + 1.0);
        }
        if self.ledger.missed.is_empty() && self.run.best.is_none_or(|best| self.ledger.score > best + 1e-9 * unit) {
            (self.run.best, self.run.unreported) = (Some(self.ledger.score), Some(self.ledger.values()));
            self.ledger.work += self.ledger.columns.len() as u64 / 4;
        }
        let loss = self.strictness * (self.ledger.penalty - penalty) - gain / unit;
        if loss <= 0.0 || (loss < 20.0 * temperature && self.random.fraction() < libm::exp(-loss / temperature)) {
            self.ledger.moves.clear();
        } else {
            self.ledger.take_back();
        }
    }

    fn nudge(&mut self) {
        let own = self.ledger.leaders[self.random.index(self.ledger.leaders.len())];
        let column = &self.ledger.columns[own];
        let reach = (column.high - column.low).min(4.0 * column.value.abs() + 16.0);
        let is_small = reach <= 1.0 || self.random.below(2) == 0;
        let size = if is_small { 1.0 } else { libm::pow(reach + 1.0, self.random.fraction()).floor() };
        let goes_up = column.value <= column.low || (column.value < column.high && self.random.below(2) == 0);
        self.ledger.lead(own, (column.value + if goes_up { size } else { -size }).clamp(column.low, column.high));
    }

    /// Moves the best of a few leaders that would bring a row nearer. Returns whether there was any.
    fn mend(&mut self, row: usize, unit: f64) -> bool {
        let (ledger, mut work) = (&self.ledger, 0);
        let row = &ledger.rows[row];
        if row.leaders.is_empty() {
            return false;
        }
        let (before, after) = row.leaders.split_at(self.random.index(row.leaders.len()));
        let most = if self.random.below(2) == 0 { MOST_COMPARED } else { 1 + self.random.index(MOST_COMPARED) };
        let mut best: Option<(f64, usize, f64)> = None;
        let mut compared = 0;
        for &(own, factor) in after.iter().chain(before) {
            let (column, exact) = (&ledger.columns[own], -row.amount / factor);
            let size = if row.is_equality { exact.abs().round().max(1.0) } else { (exact.abs() - 1e-9).ceil() };
            let value = (column.value + size.copysign(exact)).clamp(column.low, column.high);
            work += 1;
            if value == column.value || ledger.moves.iter().any(|&(moved, _)| moved == own) {
                continue;
            }
            let change = value - column.value;
            let harm = column.entries.iter().map(|&(other, factor)| {
                let other = &ledger.rows[other];
                other.weight * (other.miss_at(other.amount + factor * change) - other.miss_at(other.amount))
            });
            let loss = self.strictness * harm.sum::<f64>() - column.gain * change / unit;
            best = best.filter(|best| best.0 <= loss).or(Some((loss, own, value)));
            (work, compared) = (work + (column.entries.len() + ledger.moves.len() / 4) as u64, compared + 1);
            if compared == most {
                break;
            }
        }
        self.ledger.work += work;
        best.map(|(_, own, value)| self.ledger.lead(own, value)).is_some()
    }
}
