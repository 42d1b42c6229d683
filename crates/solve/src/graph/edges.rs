//! The steps between numbered positions, and the part of them that a search for paths still considers.

use std::ops::Range;

/// In order of the position that they leave, and then of option.
pub struct Edges {
    /// Each position's first edge. Positions past the end have none.
    firsts: Vec<u32>,
    /// `u32::MAX` where play ends.
    targets: Vec<u32>,
    options: Vec<u32>,
    gains: Vec<f64>,
    terms: usize,
}

impl Edges {
    pub fn new(terms: usize) -> Self {
        Edges { firsts: Vec::new(), targets: Vec::new(), options: Vec::new(), gains: Vec::new(), terms }
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// Allows for the copy that an allocator may make when the longest row grows.
    pub fn bytes(&self) -> usize {
        let rows = [&self.firsts, &self.targets, &self.options].map(|row| size_of_val(&row[..]));
        let gains = size_of_val(&self.gains[..]);
        rows.iter().sum::<usize>() + gains + gains.max(rows[1])
    }

    #[inline]
    pub fn push(&mut self, source: u32, option: u32, target: Option<u32>, gains: &[f64]) {
        while self.firsts.len() <= source as usize {
            self.firsts.push(self.targets.len() as u32);
        }
        self.targets.push(target.unwrap_or(u32::MAX));
        self.options.push(option);
        gains.iter().for_each(|&gain| self.gains.push(gain));
    }
}

/// The nodes are the positions, from the opening at 0, and then one for the end of play.
pub struct Subgraph<'a> {
    edges: &'a Edges,
    pub end: usize,
    pub kept: Vec<bool>,
}

impl<'a> Subgraph<'a> {
    pub fn whole(edges: &'a Edges, positions: usize) -> Self {
        Subgraph { edges, end: positions, kept: vec![true; edges.len()] }
    }

    pub fn nodes(&self) -> usize {
        self.end + 1
    }

    /// A node's edges, whether kept or not.
    #[inline]
    pub fn all_from(&self, node: usize) -> Range<usize> {
        let first = |node: usize| self.edges.firsts.get(node).map_or(self.edges.len(), |&edge| edge as usize);
        first(node)..first(node + 1)
    }

    #[inline]
    pub fn kept_from(&self, node: usize) -> impl Iterator<Item = usize> {
        self.all_from(node).filter(|&edge| self.kept[edge])
    }

    #[inline]
    pub fn target(&self, edge: usize) -> usize {
        (self.edges.targets[edge] as usize).min(self.end)
    }

    #[inline]
    pub fn gain(&self, edge: usize, term: usize) -> f64 {
        self.edges.gains[edge * self.edges.terms + term]
    }

    pub fn options(&self, edges: &[usize]) -> Vec<u32> {
        edges.iter().map(|&edge| self.edges.options[edge]).collect()
    }
}
