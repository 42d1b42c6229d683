//! Improves the best point by holding most whole variables where they are, and solving for the rest.
//!
//! Large neighborhood search, with the variables drawn at random, along rows, or where the relaxation disagrees with
//! the point: Danna, Rothberg and Le Pape, "Exploring relaxation induced neighborhoods to improve MIP solutions" (2005).

use minmaxer_game::{Purpose, Random, compare_terms};

use super::form::{Linear, Sense};
use super::realized;
use super::solver::{Asking, Solver, Standing};
use crate::tally::{Found, Tally};

const STEPS_IN_A_NEIGHBORHOOD: u64 = 400_000;
const WAYS: usize = 3;

pub(super) struct Neighborhoods {
    random: Random,
    /// For each way of drawing, the share of the variables that is set free. It follows what can be solved in time.
    shares: [f64; WAYS],
    relaxed: Option<Vec<f64>>,
    /// As good as the best. It wanders among ties.
    center: Option<Found>,
    rounds: usize,
}

impl Neighborhoods {
    pub fn new(seed: u64) -> Self {
        Neighborhoods {
            random: Random::new(seed, Purpose::Search),
            shares: [0.2; WAYS],
            relaxed: None,
            center: None,
            rounds: 0,
        }
    }

    pub fn search(&mut self, linear: &Linear, steps: u64, tally: &mut Tally<'_>) {
        let until = tally.steps + steps;
        let variables = tally.formula.variables.len();
        let wholes: Vec<usize> = (0..variables)
            .filter(|&own| linear.columns[own].is_integer && !linear.columns[own].range.is_point())
            .collect();
        let mut rows_of = vec![Vec::new(); linear.columns.len()];
        for (place, row) in linear.rows.iter().enumerate() {
            row.form.parts.iter().for_each(|&(column, _)| rows_of[column].push(place));
        }
        while tally.steps < until && !tally.is_over() && wholes.len() > 2 {
            let Some(best) = &tally.best else { return };
            let center = self
                .center
                .take()
                .filter(|own| compare_terms(&own.terms, &best.terms).is_ge())
                .unwrap_or_else(|| best.clone());
            let way = self.rounds % WAYS;
            self.rounds += 1;
            let count = ((self.shares[way] * wholes.len() as f64) as usize).max(2);
            let mut ranks = match way {
                0 => (0..variables).map(|_| self.random.fraction()).collect(),
                1 => self.along_rows(linear, &rows_of, &wholes, &center.point, count),
                _ => self.by_relaxation(linear, &center.point, tally),
            };
            ranks.truncate(variables);
            let mut held = wholes.clone();
            held.sort_by(|&one, &other| ranks[one].total_cmp(&ranks[other]));
            let fixed: Vec<(usize, f64)> =
                held[count.min(held.len())..].iter().map(|&own| (own, center.point[own])).collect();
            // Without the start, a tie may come back, which moves the center.
            let start = if self.rounds.is_multiple_of(2) { &center.point[..] } else { &[] };
            let mut solver = Solver::new(linear, Asking { fixed: &fixed, start, ..Asking::default() }, tally);
            solver.go_on(STEPS_IN_A_NEIGHBORHOOD, tally);
            let standing = solver.standing();
            let change = if matches!(standing, Standing::Unfinished(_)) { 0.9 } else { 1.1 };
            self.shares[way] = (self.shares[way] * change).clamp(2.0 / wholes.len() as f64, 0.9);
            let found = match standing {
                Standing::Optimal(values) | Standing::Unfinished(Some(values)) => realized(linear, 0, &values, tally),
                _ => None,
            };
            let center = found.filter(|found| compare_terms(&found.terms, &center.terms).is_ge()).unwrap_or(center);
            tally.keep(center.clone());
            self.center = Some(center);
        }
    }

    /// Low ranks for whole rows of variables that are tied to one another, short rows more often than long ones.
    fn along_rows(
        &mut self,
        linear: &Linear,
        rows_of: &[Vec<usize>],
        wholes: &[usize],
        point: &[f64],
        count: usize,
    ) -> Vec<f64> {
        let mut ranks: Vec<f64> = (0..linear.columns.len()).map(|_| count as f64 + self.random.fraction()).collect();
        let in_use: Vec<usize> =
            wholes.iter().copied().filter(|&own| point[own] != linear.columns[own].range.low).collect();
        let (seeds, equalities_only) = (if in_use.is_empty() { wholes } else { &in_use }, self.random.below(2) == 0);
        let takes_longer = self.random.below(2) == 0;
        for rank in 0..count {
            let rows = &rows_of[seeds[self.random.index(seeds.len())]];
            if rows.is_empty() {
                continue;
            }
            let drawn = [0; 4].map(|_| &linear.rows[rows[self.random.index(rows.len())]]);
            let row = drawn.into_iter().min_by_key(|row| {
                let length = row.form.parts.len() as i64;
                (
                    length > count as i64,
                    equalities_only && row.sense != Sense::Exactly,
                    if takes_longer { -length } else { length },
                )
            });
            for &(column, _) in row.iter().flat_map(|row| &row.form.parts) {
                ranks[column] = ranks[column].min(rank as f64 + self.random.fraction());
            }
        }
        ranks
    }

    fn by_relaxation(&mut self, linear: &Linear, point: &[f64], tally: &mut Tally<'_>) -> Vec<f64> {
        let relaxed = self.relaxed.get_or_insert_with(|| {
            match Solver::new(linear, Asking { is_relaxed: true, ..Asking::default() }, tally).standing() {
                Standing::Optimal(values) => values,
                _ => vec![0.0; point.len()],
            }
        });
        let rank = |(own, relaxed): (&f64, &f64)| {
            self.random.fraction() * if (own - relaxed).abs() > 1e-6 { 0.2 } else { 1.0 }
        };
        point.iter().zip(relaxed.iter()).map(rank).collect()
    }
}
