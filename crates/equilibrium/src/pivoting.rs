//! Solves one round of simultaneous picks outright, as a linear program (Dantzig, "A Proof of the Equivalence of the
//! Programming Problem and the Game Problem", 1951).
//!
//! It is the plain simplex method on a dense table, which is far quicker than a general solver at these sizes, where a
//! game may have a million such rounds. Nothing rests on it: its answer is measured like any other.

use crate::budget::{Budget, Halt};
use crate::matrix::{Matrix, Mix, scale_to_one};

/// Larger charts are left to regret minimization, since rounding builds up with each pivot.
const MOST_CELLS: usize = 1 << 16;
/// Payoffs are scaled to lie from 1 to 2, and numbers smaller than these count as 0.
const LEAST_GAIN: f64 = 1e-14;
const LEAST_PIVOT: f64 = 1e-10;

#[derive(Default)]
pub struct Pivoting {
    /// A row for each of the first player's options and one for the goal. A column for each of the second's, and one for
    /// the limits.
    table: Vec<f64>,
    /// The option that each row, and each column, now stands for: the seat and its sequence.
    rows: Vec<(usize, usize)>,
    columns: Vec<(usize, usize)>,
    pivot_row: Vec<f64>,
}

impl Pivoting {
    /// Writes a mix and returns true, if each player has one situation in the stage.
    pub fn solve(&mut self, matrix: &Matrix, mix: &mut Mix, budget: &mut Budget<'_>) -> Result<bool, Halt> {
        let [height, width] = matrix.sizes;
        if matrix.situations.iter().any(|own| own.len() != 1) || height * width > MOST_CELLS {
            return Ok(false);
        }
        self.fill(matrix);
        for _ in 0..4 * (height + width) {
            budget.spend(1 + self.table.len() / 64)?;
            let Some((row, column)) = self.next_pivot() else { break };
            self.pivot(row, column);
        }
        *mix = matrix.sizes.map(|size| vec![0.0; size]);
        let firsts = self.columns.iter().zip(&self.table[(height - 1) * width..]).filter(|(option, _)| option.0 == 0);
        let seconds = self.rows.iter().zip(self.table[width - 1..].iter().step_by(width));
        for (&(player, sequence), &weight) in firsts.chain(seconds.filter(|(option, _)| option.0 == 1)) {
            mix[player][sequence] = if weight > LEAST_GAIN { weight } else { 0.0 };
        }
        mix.iter_mut().for_each(|own| scale_to_one(&mut own[1..]));
        Ok(true)
    }

    /// The second player's weights are made to add to as much as they can, while no row pays more than 1.
    fn fill(&mut self, matrix: &Matrix) {
        let [height, width] = matrix.sizes;
        self.table.clear();
        self.table.resize(height * width, 0.0);
        for &([row, column], entry) in &matrix.entries {
            // What follows a player's empty sequence follows each of their options.
            let spread =
                |sequence: u32, size: usize| (sequence as usize).checked_sub(1).map_or(0..size - 1, |i| i..i + 1);
            for row in spread(row, height) {
                self.table[row * width..][spread(column, width)].iter_mut().for_each(|cell| *cell += entry);
            }
        }
        let (payoffs, goal) = self.table.split_at_mut((height - 1) * width);
        let cells = || payoffs.chunks(width).flat_map(|row| &row[..width - 1]).copied();
        let (least, most) = (cells().fold(f64::INFINITY, f64::min), cells().fold(f64::NEG_INFINITY, f64::max));
        let range = if most > least { most - least } else { 1.0 };
        for row in payoffs.chunks_mut(width) {
            row.iter_mut().for_each(|cell| *cell = 1.0 + (*cell - least) / range);
            row[width - 1] = 1.0;
        }
        goal[..width - 1].fill(-1.0);
        self.rows.splice(.., (1..height).map(|sequence| (0, sequence)));
        self.columns.splice(.., (1..width).map(|sequence| (1, sequence)));
    }

    fn next_pivot(&self) -> Option<(usize, usize)> {
        let (height, width) = (self.rows.len(), self.columns.len() + 1);
        let cell = |row: usize, column: usize| self.table[row * width + column];
        let gaining = (0..width - 1).filter(|&column| cell(height, column) < -LEAST_GAIN);
        let column = gaining.min_by(|&a, &b| cell(height, a).total_cmp(&cell(height, b)))?;
        let rows = || (0..height).filter(|&row| cell(row, column) > LEAST_PIVOT);
        let ratio = |row: usize| cell(row, width - 1).max(0.0) / cell(row, column);
        let tightest = rows().map(ratio).reduce(f64::min)?;
        // Among ties, the largest pivot loses the fewest digits.
        let tied = rows().filter(|&row| ratio(row) <= tightest + LEAST_GAIN);
        Some((tied.max_by(|&a, &b| cell(a, column).total_cmp(&cell(b, column)))?, column))
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.columns.len() + 1;
        let pivot = std::mem::replace(&mut self.table[row * width + column], 1.0);
        self.pivot_row.splice(.., self.table[row * width..][..width].iter().map(|cell| cell / pivot));
        for cells in self.table.chunks_mut(width) {
            let factor = std::mem::take(&mut cells[column]);
            cells.iter_mut().zip(&self.pivot_row).for_each(|(cell, by)| *cell -= factor * by);
        }
        self.table[row * width..][..width].copy_from_slice(&self.pivot_row);
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
    }
}
