//! A game as a Markov chain: merged positions, and edges with their chances and gains.

use std::ops::Range;

use minmaxer_solve::Limit;

use crate::chain::Unsolved;
use crate::table::Rows;

/// Targets that are no position. Any other number past the last node is a position that was not followed.
pub const END: u32 = u32::MAX;
pub const DEAD_END: u32 = u32::MAX - 1;
/// The node before the first position. Its one edge is the start of play.
pub const OPENING: usize = 0;
/// The number of the row of gains that are all 0.
pub const NO_GAINS: u32 = 0;
/// One step of a game, with the merging of its position, takes about as long as so many multiplications in a chain.
pub const STEP_WORK: u64 = 32;

pub struct Graph {
    /// Where each node's edges start, and where the last one's end.
    pub starts: Vec<u32>,
    pub targets: Vec<u32>,
    pub chances: Vec<f64>,
    /// Each edge's row in `rows`.
    pub gains: Vec<u32>,
    pub rows: Rows,
}

impl Graph {
    pub fn new(results: usize) -> Self {
        let mut rows = Rows::new(results);
        rows.number(&vec![0.0; results]);
        Graph { starts: vec![0], targets: Vec::new(), chances: Vec::new(), gains: Vec::new(), rows }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn edges(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// With the room that the passes over it need: the search for components, a few reals for each node, and two more
    /// numbers for each edge.
    pub fn bytes(&self) -> usize {
        64 * self.nodes() + 24 * self.targets.len() + self.rows.bytes() + 16 * self.rows.len()
    }

    /// One result of each row of gains.
    pub fn gains_of(&self, result: usize) -> Vec<f64> {
        (0..self.rows.len()).map(|row| self.rows.cell(row, result)).collect()
    }

    /// Leaves only the plays that finish, each as likely as before beside the others (Doob's h-transform). `finishing`
    /// is each node's chance of that. A node that cannot finish has no way in, and an edge of chance 0 to the end.
    pub fn keep_finishing(&mut self, finishing: &[f64]) {
        let of = |target: u32| finishing.get(target as usize).copied().unwrap_or(f64::from(target == END));
        let (mut kept, mut first) = (0, 0);
        for (node, &own) in finishing.iter().enumerate() {
            let edges = std::mem::replace(&mut first, self.starts[node + 1] as usize)..first;
            let (first_kept, mut total) = (kept, 0.0);
            for edge in edges {
                let chance = self.chances[edge] * of(self.targets[edge]);
                if chance > 0.0 && own > 0.0 {
                    (self.targets[kept], self.gains[kept]) = (self.targets[edge], self.gains[edge]);
                    self.chances[kept] = chance;
                    (kept, total) = (kept + 1, total + chance);
                }
            }
            self.chances[first_kept..kept].iter_mut().for_each(|chance| *chance /= total);
            if kept == first_kept {
                (self.targets[kept], self.chances[kept], self.gains[kept]) = (END, 0.0, NO_GAINS);
                kept += 1;
            }
            self.starts[node + 1] = kept as u32;
        }
        self.targets.truncate(kept);
        self.chances.truncate(kept);
        self.gains.truncate(kept);
    }
}

impl From<Unsolved> for Limit {
    fn from(why: Unsolved) -> Limit {
        match why {
            Unsolved::Stopped => Limit::Stopped,
            Unsolved::Work => Limit::Work,
            Unsolved::Trapped => Limit::Length,
        }
    }
}
