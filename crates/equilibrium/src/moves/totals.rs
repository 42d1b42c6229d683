//! Checks that two players' results add to the same total in every play, and notes how far apart scores can be.
//!
//! The totals are the same in every play exactly if they are the same by every way to each position, and to the end.

use std::collections::VecDeque;

use minmaxer_game::{Branch, Branches, Pause};
use minmaxer_solve::hash::hash_bytes;
use minmaxer_solve::{Limit, Obstacle};

use super::Moves;
use crate::lists::Lists;
use crate::rules::{Rules, chooser_at};

/// Totals may differ by this share of all that was added up for them, through rounding.
const ROUNDING: f64 = 1e-12;
/// The most steps spent on finishing two plays that have been shown to differ.
const MOST_STEPS_TO_AN_END: usize = 200_000;

/// A row holds the first player's first result so far, and then for each term the total and the size of its parts.
pub struct Totals {
    width: usize,
    /// A row for each position, by the way that it was first reached. Empty for one player.
    rows: Vec<f64>,
    row: Vec<f64>,
    /// The last step of the first play that ended, and its row.
    first_end: Option<(u32, Option<Branch>, Vec<f64>)>,
    scores: (f64, f64),
}

impl Totals {
    pub fn new(rules: &Rules<'_>) -> Self {
        let width = if rules.players == 1 { 0 } else { 1 + 2 * rules.terms };
        let scores = (f64::INFINITY, f64::NEG_INFINITY);
        Totals { width, rows: vec![0.0; width], row: Vec::new(), first_end: None, scores }
    }

    /// Records a new position, reached by the last step.
    pub fn reach(&mut self, parent: u32, rules: &Rules<'_>) {
        if self.width > 0 {
            self.add_step(parent, rules);
            self.rows.extend_from_slice(&self.row);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }

    fn add_step(&mut self, parent: u32, rules: &Rules<'_>) {
        self.row.clear();
        self.row.extend_from_slice(&self.rows[parent as usize * self.width..][..self.width]);
        self.row[0] += rules.gains[0];
        for (term, sums) in self.row[1..].chunks_mut(2).enumerate() {
            let (first, second) = (rules.gains[term], rules.gains[rules.terms + term]);
            sums[0] += first + second;
            sums[1] += first.abs() + second.abs();
        }
    }

    fn differs_from(&self, other: &[f64]) -> bool {
        let mut terms = self.row[1..].chunks(2).zip(other[1..].chunks(2));
        terms.any(|(a, b)| (a[0] - b[0]).abs() > ROUNDING * (a[1] + b[1]).clamp(1.0, 1e11))
    }
}

impl Moves<'_> {
    /// How far apart the first player's scores are known to be in two plays. The true range is at least this.
    pub fn range(&self) -> f64 {
        (self.totals.scores.1 - self.totals.scores.0).max(0.0)
    }

    pub(super) fn check_end(&mut self, parent: u32, branch: Option<Branch>) -> Result<(), Obstacle> {
        let totals = &mut self.totals;
        if totals.width == 0 {
            return Ok(());
        }
        totals.add_step(parent, &self.rules);
        totals.scores = (totals.scores.0.min(totals.row[0]), totals.scores.1.max(totals.row[0]));
        totals.first_end.get_or_insert_with(|| (parent, branch, totals.row.clone()));
        match &self.totals.first_end {
            Some((position, last, row)) if self.totals.differs_from(row) => {
                Err(Obstacle::NotOpposed { plays: [self.path(*position, *last), self.path(parent, branch)] })
            }
            _ => Ok(()),
        }
    }

    /// The last step has come to a position that was reached before.
    pub(super) fn check_meeting(&mut self, parent: u32, branch: Option<Branch>, met: u32) -> Result<(), Obstacle> {
        let totals = &mut self.totals;
        if totals.width == 0 {
            return Ok(());
        }
        totals.add_step(parent, &self.rules);
        let first = &totals.rows[met as usize * totals.width..][..totals.width];
        // Both ways can go on alike, so the scores of two whole plays differ by this much.
        let (apart, differs) = ((totals.row[0] - first[0]).abs(), totals.differs_from(first));
        if apart > self.range() && self.totals.first_end.is_some() {
            self.totals.scores.1 = self.totals.scores.0 + apart;
        }
        if !differs || self.left_out == Some(Limit::Length) {
            return Ok(());
        }
        let Some(rest) = self.way_to_an_end(met) else {
            self.left_out = Some(Limit::Length);
            return Ok(());
        };
        let plays = [self.path(met, None), self.path(parent, branch)].map(|lead| [lead, rest.clone()].concat());
        Err(Obstacle::NotOpposed { plays })
    }

    /// Searches from a position, by turns from the newest and from the oldest found, so that it neither stays near the
    /// top of a wide game nor is lost in an endless line.
    fn way_to_an_end(&self, from: u32) -> Option<Vec<Branch>> {
        let (mut rules, mut branches, mut found) = (self.rules.clone(), Branches::default(), Lists::default());
        found.number(self.position(from), hash_bytes(0, self.position(from)));
        let mut ways = vec![(0, Branch::default(), self.chooser(from))];
        let (mut waiting, mut steps, mut takes_newest) = (VecDeque::from([0]), 0, true);
        while steps < MOST_STEPS_TO_AN_END && found.bytes() < self.room / 8 {
            let number = if takes_newest { waiting.pop_back()? } else { waiting.pop_front()? };
            takes_newest = !takes_newest;
            rules.game.branches(found.get(number), &mut branches).ok()?;
            for branch in branches.iter().take(64) {
                steps += 1;
                let mut at = found.get(number).to_vec();
                match rules.step(&mut at, ways[number as usize].2, Some(branch)) {
                    Ok(Pause::End) => {
                        let back = std::iter::successors(Some(number), |&number| Some(ways[number as usize].0));
                        let back = back.take_while(|&number| number != 0).map(|number| ways[number as usize].1);
                        let mut way: Vec<Branch> = [branch].into_iter().chain(back).collect();
                        way.reverse();
                        return Some(way);
                    }
                    Ok(Pause::DeadEnd) | Err(_) => {}
                    Ok(pause) => {
                        if let (next, true) = found.number(&at, hash_bytes(0, &at)) {
                            ways.push((number, branch, chooser_at(pause)));
                            waiting.push_back(next);
                        }
                    }
                }
            }
        }
        None
    }
}
