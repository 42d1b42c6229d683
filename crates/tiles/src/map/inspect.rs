//! Questions about a map beyond its tiles: whether it keeps the rules' assumptions, and why a cell is as it is.

use std::ops::ControlFlow;

use super::Map;
use crate::table::{Assumption, Edge};

impl Map {
    /// The name of an assumption that the painting breaks at this cell. The proof of the rules covers only maps that
    /// break none, so a drawing tool can ask this of each cell of a stroke before it lets the stroke stand.
    pub fn broken_assumption(&self, x: u32, y: u32) -> Option<&str> {
        if !self.has(x, y) {
            return None;
        }
        let (table, x, y) = (self.rules.table(), x as i32, y as i32);
        let is_broken = |assumption: &&Assumption| {
            assumption.tests.iter().any(|test| {
                let (x, y) = self.grid.identity(x - test.dx, y - test.dy);
                let (x, y) = match table.edge {
                    // An edge cell is also read in place of those beyond it.
                    Edge::Clamp => (x.clamp(0, self.grid.width - 1), y.clamp(0, self.grid.height - 1)),
                    Edge::Empty | Edge::Wrap => (x, y),
                };
                self.grid.has(x, y) && self.breaks(assumption, x, y)
            })
        };
        table.assumptions.iter().find(is_broken).map(|assumption| assumption.name.as_str())
    }

    /// Each assumption that is broken, with the cell around which its pattern matches, row by row.
    #[doc(hidden)]
    pub fn breaches(&self) -> impl Iterator<Item = (usize, i32, i32)> {
        let cells = (0..self.grid.height).flat_map(|y| (0..self.grid.width).map(move |x| (x, y)));
        let assumptions = &self.rules.table().assumptions;
        // Nearly every pattern needs something painted in its own cell, and most cells of most layers are blank.
        let gate = |assumption: &Assumption| {
            let own = assumption.tests.iter().find(|test| (test.dx, test.dy) == (0, 0) && !test.values[0]);
            own.map(|test| test.plane)
        };
        let mut gated: Vec<(Option<usize>, usize)> = assumptions.iter().map(gate).zip(0..).collect();
        gated.sort_unstable();
        cells.flat_map(move |(x, y)| {
            let groups = gated.chunk_by(|one, next| one.0 == next.0);
            let open = groups.filter(|group| group[0].0.is_none_or(|plane| self.grid.get(plane, x, y) != 0));
            let broken = open.flatten().filter(|&&(_, index)| self.breaks(&assumptions[index], x, y));
            broken.map(|&(_, index)| (index, x, y)).collect::<Vec<_>>()
        })
    }

    fn breaks(&self, assumption: &Assumption, x: i32, y: i32) -> bool {
        assumption
            .tests
            .iter()
            .all(|test| test.values[usize::from(self.grid.get(test.plane, x + test.dx, y + test.dy))])
    }

    /// Every rule of a pass that would fire in a cell of the map if it came first, with its outcome.
    #[doc(hidden)]
    pub fn matches(&self, pass: usize, x: i32, y: i32) -> Vec<(usize, u16)> {
        let mut found = Vec::new();
        self.each_match(pass, x, y, |rule, outcome| {
            found.push((rule, outcome));
            ControlFlow::Continue(())
        });
        found
    }

    /// The rules of a pass that fire in a cell of the map, with their outcomes.
    #[doc(hidden)]
    pub fn firings(&self, pass: usize, x: i32, y: i32) -> Vec<(usize, u16)> {
        let mut found = Vec::new();
        self.each_firing(pass, x, y, |rule, outcome| found.push((rule, outcome)));
        found
    }
}
