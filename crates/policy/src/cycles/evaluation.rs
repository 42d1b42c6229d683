//! What the current picks earn, by solving their linear equations.
//!
//! In most games, all cycles pass a few nodes, such as the start of a turn. Every other value is then a mean of theirs,
//! and only those few equations go to the solver. Nothing is subtracted, so a rare way out keeps its digits.

use std::ops::Range;

use minmaxer_odds::chain::{Budget, Chain, Unsolved};

use super::web::Walk;
use super::{Play, Role, Term};
use crate::table::NONE;
use crate::worth::Worth;

/// With the chance of leaving and what is earned, a node's row then fills one cache line.
const MOST_CUTS: usize = 5;

/// What happens from a node until play comes to a cut or leaves.
#[derive(Clone, Copy, Default)]
struct Row {
    cuts: [f64; MOST_CUTS],
    leaving: f64,
    earned: Worth,
}

impl Play<'_> {
    /// The picks must surely end.
    pub(super) fn evaluate(&self, term: &mut Term, budget: &mut Budget<'_>) -> Result<(), Unsolved> {
        budget.spend(2 * self.web.work())?;
        let walk = self.web.walk(|node| self.followed(node));
        let mut places = vec![NONE; self.web.len()];
        if walk.cuts.len() <= MOST_CUTS {
            (0..).zip(&walk.cuts).for_each(|(place, &cut)| places[cut as usize] = place);
            self.solve_cuts(term, &walk, &places, budget)?;
        } else {
            self.solve_all(term, &walk, &mut places, budget)?;
        }
        for &node in &walk.order {
            if places[node as usize] == NONE && !self.settled[node as usize] {
                term.values[node as usize] = self.mean(term, node);
            }
        }
        Ok(())
    }

    /// One step of play from a node that is not settled.
    #[inline]
    pub(super) fn mean(&self, term: &Term, node: u32) -> Worth {
        self.followed(node).fold(Worth::default(), |sum, link| sum.plus(self.worth(term, link), self.web.chance(link)))
    }

    #[inline]
    fn followed(&self, node: u32) -> Range<u32> {
        match self.roles[node as usize] {
            _ if self.settled[node as usize] => 0..0,
            Role::Luck => self.web.links_of(node),
            _ => self.picks[node as usize]..self.picks[node as usize] + 1,
        }
    }

    pub(super) fn leaves(&self, link: u32) -> bool {
        self.settled.get(self.web.target(link) as usize).is_none_or(|&settled| settled)
    }

    fn solve_cuts(
        &self,
        term: &mut Term,
        walk: &Walk,
        places: &[u32],
        budget: &mut Budget<'_>,
    ) -> Result<(), Unsolved> {
        if walk.cuts.is_empty() {
            return Ok(());
        }
        let mut rows = vec![Row::default(); self.web.len()];
        for &node in &walk.order {
            let mut row = Row::default();
            for link in self.followed(node) {
                let (target, chance) = (self.web.target(link) as usize, self.web.chance(link));
                if self.leaves(link) {
                    (row.leaving, row.earned) = (row.leaving + chance, row.earned.plus(self.worth(term, link), chance));
                    continue;
                }
                row.earned = row.earned.plus(term.earned[link as usize], chance);
                if let Some(cut) = row.cuts.get_mut(places[target] as usize) {
                    *cut += chance;
                } else {
                    let next = &rows[target];
                    row.cuts.iter_mut().zip(next.cuts).for_each(|(sum, part)| *sum += chance * part);
                    (row.leaving, row.earned) =
                        (row.leaving + chance * next.leaving, row.earned.plus(next.earned, chance));
                }
            }
            rows[node as usize] = row;
        }
        let mut chain = Chain::default();
        for &cut in &walk.cuts {
            (0..).zip(rows[cut as usize].cuts).for_each(|(place, chance)| chain.edge(place, chance));
            chain.end_state(rows[cut as usize].leaving);
        }
        let earned: Vec<Worth> = walk.cuts.iter().map(|&cut| rows[cut as usize].earned).collect();
        solve_chain(chain, &earned, &walk.cuts, term, budget)
    }

    /// The chain's states are the rolls and the cuts. Other choices only pass play on.
    fn solve_all(
        &self,
        term: &mut Term,
        walk: &Walk,
        places: &mut [u32],
        budget: &mut Budget<'_>,
    ) -> Result<(), Unsolved> {
        walk.cuts.iter().for_each(|&cut| places[cut as usize] = 0);
        let is_state = |&node: &u32| places[node as usize] == 0 || self.followed(node).len() > 1;
        let states: Vec<u32> = walk.order.iter().rev().copied().filter(is_state).collect();
        (0..).zip(&states).for_each(|(place, &node)| places[node as usize] = place);
        // The state that each node comes to, if it does not leave, and what is earned on the way.
        let mut onwards: Vec<(u32, Worth)> = places.iter().map(|&place| (place, Worth::default())).collect();
        let follow = |onwards: &[(u32, Worth)], link: u32| match self.leaves(link) {
            true => (NONE, self.worth(term, link)),
            false => {
                let (place, earned) = onwards[self.web.target(link) as usize];
                (place, earned.plus(term.earned[link as usize], 1.0))
            }
        };
        for &node in walk.order.iter().filter(|&&node| places[node as usize] == NONE) {
            self.followed(node).for_each(|link| onwards[node as usize] = follow(&onwards, link));
        }
        let (mut chain, mut earned) = (Chain::default(), Vec::with_capacity(states.len()));
        for &node in &states {
            let (mut leaving, mut sum) = (0.0, Worth::default());
            for link in self.followed(node) {
                let ((place, part), chance) = (follow(&onwards, link), self.web.chance(link));
                sum = sum.plus(part, chance);
                if place == NONE {
                    leaving += chance;
                } else {
                    chain.edge(place, chance);
                }
            }
            chain.end_state(leaving);
            earned.push(sum);
        }
        solve_chain(chain, &earned, &states, term, budget)
    }
}

fn solve_chain(
    chain: Chain,
    earned: &[Worth],
    nodes: &[u32],
    term: &mut Term,
    budget: &mut Budget<'_>,
) -> Result<(), Unsolved> {
    let solver = chain.solver(budget)?;
    let mut sizes: Vec<f64> = earned.iter().map(|earned| earned.size).collect();
    solver.totals(&mut sizes, budget)?;
    if !sizes.iter().all(|size| size.is_finite()) {
        return Err(Unsolved::Trapped);
    }
    // Where all is of one sign, the means are the sizes.
    let means = match [1.0, -1.0].into_iter().find(|sign| earned.iter().all(|earned| sign * earned.mean == earned.size))
    {
        Some(sign) => sizes.iter().map(|size| sign * size).collect(),
        None => {
            let mut means: Vec<f64> = earned.iter().map(|earned| earned.mean).collect();
            solver.totals(&mut means, budget)?;
            means
        }
    };
    for ((&node, mean), size) in nodes.iter().zip(means).zip(sizes) {
        term.values[node as usize] = Worth { mean, size };
    }
    Ok(())
}
