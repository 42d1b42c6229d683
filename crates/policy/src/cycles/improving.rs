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
/// Passes may take this many times the counted work of the last evaluation, whose steps are the slower.
const PASSES_FOR_EACH_SOLVING: u64 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Switch {
    Other,
    Both,
    /// Only by the values as they were evaluated, so that any of the switches can be taken back without a loss.
    Carefully,
}

impl Play<'_> {
    pub(super) fn improve(&mut self, term: &mut Term, number: usize, budget: &mut Budget<'_>) -> Result<(), Unsolved> {
        let has_other = self.roles.contains(&Role::Other);
        let mut is_careful = false;
        // Far more than any real game takes. It only keeps rounding from making us go in circles.
        for round in 0..1000 + 16 * self.web.links.len() {
            let work_left = budget.work;
            self.evaluate(term, budget)?;
            let passes = PASSES_FOR_EACH_SOLVING * ((work_left - budget.work) / self.web.work()).saturating_sub(2);
            let is_hasty = !self.may_stall && round < HASTY_ROUNDS;
            if has_other && !is_hasty && self.switch(term, Switch::Other, passes, budget)? {
                continue;
            }
            let before = self.picks.clone();
            if !self.switch(term, if is_careful { Switch::Carefully } else { Switch::Both }, passes, budget)? {
                return Ok(());
            }
            // Switches that keep play from ending close a cycle that gains on average.
            let trapped = if self.may_stall { self.trapped() } else { Vec::new() };
            if trapped.is_empty() {
                continue;
            } else if !self.is_opposed {
                self.go_round(term, number, &trapped, &before, budget)?;
            } else if !std::mem::replace(&mut is_careful, true) {
                self.stalls.extend(trapped);
                self.picks = before;
            } else if !self.mend_picks(|play, link| before[play.web.source(link) as usize] == link)
                || self.picks == before
            {
                // The values stay at what is surely secured.
                self.picks = before;
                return Ok(());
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

    /// Returns whether any pick changed. If so, and solving is dear, more passes follow for as long as they find
    /// changes (Puterman and Shin, "Modified Policy Iteration Algorithms for Discounted Markov Decision Problems",
    /// 1978).
    fn switch(&mut self, term: &mut Term, who: Switch, passes: u64, budget: &mut Budget<'_>) -> Result<bool, Unsolved> {
        if !self.pass(term, who, false) {
            return Ok(false);
        }
        let mut last_change = 0;
        for pass in 0..if who == Switch::Carefully { 0 } else { passes } {
            budget.spend(self.web.work())?;
            if self.pass(term, who, true) {
                last_change = pass;
            } else if pass > 2 * last_change + 4 {
                break;
            }
        }
        Ok(true)
    }

    /// From the first change on, values are brought up to date on the way, so that news travels along a whole chain.
    fn pass(&mut self, term: &mut Term, who: Switch, is_stale: bool) -> bool {
        let mut changed = false;
        for &node in self.web.order.iter().filter(|&&node| !self.settled[node as usize]) {
            let better = match self.roles[node as usize] {
                Role::Own if who != Switch::Other => Some(Ordering::Greater),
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
            if (changed || is_stale) && who != Switch::Carefully {
                term.values[node as usize] = self.mean(term, node);
            }
        }
        changed
    }

    /// One player can go round a cycle that gains as often as they like. They keep their earlier picks there, which
    /// end.
    fn go_round(
        &mut self,
        term: &mut Term,
        number: usize,
        trapped: &[u32],
        before: &[u32],
        budget: &mut Budget<'_>,
    ) -> Result<(), Unsolved> {
        let mut taken = vec![false; self.web.links.len()];
        for &node in trapped {
            self.web.links_of(node).for_each(|link| taken[link as usize] = !self.is_passed_over(link));
            self.picks[node as usize] = before[node as usize];
        }
        let lasting = self.lasting(taken, budget)?;
        let round: Vec<u32> = self.web.all_links().filter(|&link| lasting[link as usize]).collect();
        self.note_round(term, number, &lasting, &round);
        self.lift_limit(term, round);
        Ok(())
    }
}
