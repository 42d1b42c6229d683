//! The equalities that are sums of whole choices, and how to keep them through a move.
//!
//! Where each person has one team and each team has six people, no change of fewer than four choices is allowed, and
//! random moves hardly ever hit on four that fit. These are a guide only: every point is still judged by the formula.

use minmaxer_game::Random;

use super::moves::Space;
use crate::tally::Tally;

const MOST_STEPS_TO_FIND: u64 = 2_000_000;
const LONGEST_CHAIN: usize = 6;
const MOST_COMPARED: usize = 8;

pub(super) struct Balances {
    /// Each equality's variables with their factors, and each variable's equalities with the same.
    rows: Vec<Vec<(usize, f64)>>,
    columns: Vec<Vec<(usize, f64)>>,
    /// How far the move at hand has shifted each equality, and which ones it has touched.
    shifts: Vec<f64>,
    touched: Vec<usize>,
}

impl Balances {
    /// An equality is taken for a sum if its slopes are the same at two random points.
    pub fn new(space: &Space, random: &mut Random, tally: &mut Tally<'_>) -> Balances {
        let (formula, count) = (tally.formula, space.ranges.len());
        let (mut rows, mut columns) = (Vec::new(), vec![Vec::new(); count]);
        let values = [(); 2].map(|()| formula.values_at(&space.any_point(random)));
        let (mut factors, until) = (vec![0.0; formula.nodes.len()], tally.steps + MOST_STEPS_TO_FIND);
        for condition in &formula.conditions {
            let gap = formula.gap(condition, &values[0]);
            if !gap.is_equality || space.reals.len() == space.free.len() || tally.steps > until {
                continue;
            }
            tally.steps += 2 * tally.pass();
            let [slopes, others] = [0, 1].map(|at| {
                let mut slopes = vec![0.0; count];
                (factors[gap.over], factors[gap.under]) = (1.0, -1.0);
                formula.slopes(&values[at], &mut factors, false, &mut slopes);
                slopes
            });
            let row = Vec::from_iter(space.free.iter().map(|&own| (own, slopes[own])).filter(|own| own.1 != 0.0));
            if slopes == others && row.iter().all(|&(own, _)| space.is_whole[own] && !space.is_in_group(own)) {
                row.iter().for_each(|&(own, factor)| columns[own].push((rows.len(), factor)));
                rows.push(row);
            }
        }
        Balances { shifts: vec![0.0; rows.len()], rows, columns, touched: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Moves more variables of `point`, until each equality stands as it did `before` or the chain is too long.
    pub fn keep(&mut self, before: &[f64], point: &mut [f64], space: &Space, random: &mut Random) {
        for own in (0..point.len()).filter(|&own| point[own] != before[own]) {
            self.shift(own, point[own] - before[own]);
        }
        for _ in 0..LONGEST_CHAIN {
            let upset = self.touched.iter().copied().filter(|&row| self.shifts[row].abs() > 1e-9);
            let Some(row) = upset.min_by_key(|&row| self.rows[row].len()) else { break };
            let (first, last) = self.rows[row].split_at(random.index(self.rows[row].len()));
            let change = |&(own, factor): &(usize, f64)| {
                let change = space.fit(own, point[own] - self.shifts[row] / factor) - point[own];
                let harm = self.columns[own]
                    .iter()
                    .map(|&(row, factor)| (self.shifts[row] + factor * change).abs() - self.shifts[row].abs());
                (point[own] == before[own] && change != 0.0).then(|| (own, change, harm.sum::<f64>()))
            };
            let changes = last.iter().chain(first).filter_map(change).take(MOST_COMPARED);
            let Some((own, change, _)) = changes.min_by(|one, other| one.2.total_cmp(&other.2)) else { break };
            point[own] += change;
            self.shift(own, change);
        }
        self.touched.drain(..).for_each(|row| self.shifts[row] = 0.0);
    }

    fn shift(&mut self, own: usize, change: f64) {
        for &(row, factor) in &self.columns[own] {
            self.touched.extend((self.shifts[row] == 0.0).then_some(row));
            self.shifts[row] += factor * change;
        }
    }
}
