//! The merged next layer of a search, seen as boxes of one position each.

use minmaxer_game::{Between, Hope, Ranged, Site};
use rayon::prelude::*;

use super::outlook::Prospect;
use crate::blocks::Store;
use crate::layers::Layers;
use crate::rules::Rules;

#[derive(Clone, Copy)]
pub struct Frontier<'a> {
    pub store: &'a Store,
    pub depth: usize,
    pub ranged: &'a dyn Ranged,
}

impl<'a> Frontier<'a> {
    pub fn new(layers: &'a Layers, ranged: &'a dyn Ranged) -> Self {
        Frontier { store: &layers.next, depth: layers.depth() + 1, ranged }
    }

    pub fn len(self) -> usize {
        self.store.len()
    }

    /// Gives a position's site, and what has been gained on the way to it.
    #[inline]
    pub fn enclose(self, number: usize, ranges: &mut Vec<Between>) -> (Site, f64) {
        let (block, index) = self.store.find(number);
        (self.ranged.enclose(block.position(index).as_flattened(), ranges), Hope::generous(block.results(index)[0]))
    }

    #[inline]
    pub fn hope(self, prospect: &impl Prospect, number: usize, ranges: &mut Vec<Between>) -> Hope {
        let (site, gained) = self.enclose(number, ranges);
        prospect.hope_for(self.depth, site, ranges, gained).after(gained)
    }

    /// The hope of every position.
    pub fn hopes(self, rules: &Rules<'_>, prospect: &impl Prospect) -> Vec<Hope> {
        let hope = |ranges: &mut Vec<Between>, number| match rules.stopped() {
            true => Hope::UNKNOWN,
            false => self.hope(prospect, number, ranges),
        };
        let hopes = (0..self.len()).into_par_iter().with_min_len(2048).map_init(Vec::new, hope).collect();
        rules.count(self.len() as u64 / 3 + prospect.take_work());
        hopes
    }
}
