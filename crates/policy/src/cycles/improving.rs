//! Strategy iteration on one term: evaluate the picks, switch to options that are clearly better, and repeat.
//!
//! The other side finds its best reply before this side switches again, so values only ever rise (Hoffman and Karp, "On
//! Nonterminating Stochastic Games", 1966).

use std::cmp::Ordering;

use minmaxer_odds::chain::{Budget, Unsolved};

use super::{Play, Role, Term};
use crate::worth::Worth;

/// An iterated solution may be off by 1e-12 of its size, on both sides of a comparison.
const NOISE: f64 = 4e-12;
/// Both sides may first switch at once for so many rounds. That is quicker, but it can go in circles.
const HASTY_ROUNDS: usize = 12;

impl Play<'_> {
    pub(super) fn improve(&mut self, term: &mut Term, number: usize, budget: &mut Budget<'_>) -> Result<(), Unsolved> {
        let has_other = self.roles.contains(&Role::Other);
        // Far more than any real game takes. It only keeps rounding from making us go in circles.
        for round in 0..1000 + 16 * self.web.links.len() {
            self.evaluate(term, budget)?;
            let is_hasty = !self.may_stall && round < HASTY_ROUNDS;
            if has_other && !is_hasty && self.switch(term, false) {
                continue;
            }
            let before = self.picks.clone();
            if !self.switch(term, true) {
                return Ok(());
            }
            if self.may_stall && !self.keep_ending(term, number, &before, budget)? {
                self.picks = before;
                return self.evaluate(term, budget);
            }
        }
        Err(Unsolved::Trapped)
    }

    pub(super) fn compare(&self, a: Worth, b: Worth) -> Ordering {
        let is_noise = self.web.has_luck && (a.mean - b.mean).abs() <= NOISE * a.size.max(b.size);
        if is_noise { Ordering::Equal } else { a.compare(b) }
    }

    pub(super) fn is_tied(&self, term: &Term, link: u32) -> bool {
        let pick = self.picks[self.web.source(link) as usize];
        self.compare(self.worth(term, link), self.worth(term, pick)).is_eq()
    }

    /// Whether an outcome is worth more or less than its roll, far beyond what rounding could cause.
    pub(super) fn is_gamble(&self, term: &Term, link: u32) -> bool {
        let (outcome, roll) = (self.worth(term, link), term.values[self.web.source(link) as usize]);
        !self.is_option(link) && (outcome.mean - roll.mean).abs() > 100.0 * NOISE * outcome.size.max(roll.size)
    }

    /// Returns whether any pick changed. From the first change on, values are brought up to date on the way, so that
    /// one pass carries news along a whole chain.
    fn switch(&mut self, term: &mut Term, with_own: bool) -> bool {
        let mut changed = false;
        for &node in self.web.order.iter().filter(|&&node| !self.settled[node as usize]) {
            let better = match self.roles[node as usize] {
                Role::Own if with_own => Some(Ordering::Greater),
                Role::Other => Some(Ordering::Less),
                _ => None,
            };
            if let Some(better) = better {
                let mut best = self.worth(term, self.picks[node as usize]);
                for link in self.web.links_of(node).filter(|&link| self.usable[link as usize]) {
                    let worth = self.worth(term, link);
                    if self.compare(worth, best) == better {
                        (best, self.picks[node as usize], changed) = (worth, link, true);
                    }
                }
            }
            if changed {
                term.values[node as usize] = self.mean(term, node);
            }
        }
        changed
    }

    /// Takes back switches that would keep play from ending, and returns whether it is worth going on.
    ///
    /// Such switches close a cycle that gains on average. One player can go round it as often as they like. Against
    /// an opponent, the values are left as what is surely secured.
    fn keep_ending(
        &mut self,
        term: &mut Term,
        number: usize,
        before: &[u32],
        budget: &mut Budget<'_>,
    ) -> Result<bool, Unsolved> {
        let trapped = self.trapped();
        if trapped.is_empty() {
            return Ok(true);
        }
        let links = trapped.iter().flat_map(|&node| self.web.links_of(node));
        let taken: Vec<u32> = links.filter(|&link| !self.is_passed_over(link)).collect();
        trapped.iter().for_each(|&node| self.picks[node as usize] = before[node as usize]);
        if self.is_opposed {
            self.stalls.extend(trapped);
            self.stalls.sort_unstable();
            self.stalls.dedup();
            return Ok(
                (0..self.web.len()).any(|node| self.roles[node] == Role::Own && self.picks[node] != before[node])
            );
        }
        let mut lasting = vec![false; self.web.links.len()];
        taken.iter().for_each(|&link| lasting[link as usize] = true);
        let lasting = self.lasting(lasting, budget)?;
        let round: Vec<u32> = taken.into_iter().filter(|&link| lasting[link as usize]).collect();
        self.note_round(term, number, &lasting, &round);
        self.lift_limit(term, round);
        Ok(true)
    }
}
