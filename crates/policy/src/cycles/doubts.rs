//! Makes sure that options too close to call do not matter.
//!
//! Where play goes round a trillion times, an option that is better by less than rounding can still double the
//! result. What such options hide is at most their possible advantage times how often they are taken, and the policy
//! that makes this the largest gives a bound. If that is not negligible, they are judged by what whole policies earn,
//! which the linear solver gives to nearly every digit.

use std::cmp::Ordering;

use minmaxer_odds::chain::{Budget, Unsolved};

use super::{Play, Role, Term};
use crate::worth::{ROUNDING, Worth};

/// As a share of a value's size, or of 1.
pub const NEGLIGIBLE: f64 = 1e-11;
/// For trying options one at a time, counted in nodes and links. It is about a second's work.
const TRIAL_WORK: u64 = 1 << 24;

impl Play<'_> {
    /// Returns the options that looked tied, and turned out to be worse.
    pub(super) fn resolve_doubts(
        &mut self,
        term: &mut Term,
        number: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<u32>, Unsolved> {
        let (mut worse, mut trials) = (Vec::new(), (TRIAL_WORK / self.web.work()).max(4));
        let extremes = self.extremes(term);
        loop {
            let is_doubtful =
                |link: &u32| self.is_doubtful(term, *link, extremes) && worse.binary_search(link).is_err();
            let doubtful: Vec<u32> = self.web.all_links().filter(is_doubtful).collect();
            if doubtful.is_empty() {
                return Ok(worse);
            }
            let (mut doubt, boldest) = self.bound(term, &doubtful, budget)?;
            let (before, known) = (self.picks.clone(), worse.len());
            if doubt > NEGLIGIBLE {
                let mut earned = term.clone();
                boldest.evaluate(&mut earned, budget)?;
                if self.gap(term, &earned) <= NEGLIGIBLE {
                    doubt = self.gap(term, &earned);
                } else if trials > 0 {
                    trials -= 1;
                    self.adopt(term, &boldest, &earned);
                    if self.picks == before && (doubtful.len() as u64 <= trials || doubt > 10.0 * NEGLIGIBLE) {
                        self.try_each(term, &doubtful, &mut trials, &mut worse, budget)?;
                    }
                }
            }
            if self.picks != before {
                worse.clear();
                self.improve(term, number, budget)?;
            } else if worse.len() == known {
                self.doubt = self.doubt.max(doubt);
                return Ok(worse);
            }
        }
    }

    /// How far what the picks earn is from the values.
    pub(super) fn shortfall(&self, terms: &[Term], budget: &mut Budget<'_>) -> Result<f64, Unsolved> {
        terms.iter().try_fold(0.0, |most: f64, term| {
            let mut earned = term.clone();
            self.evaluate(&mut earned, budget).map(|()| most.max(self.gap(term, &earned)))
        })
    }

    /// Where nothing is gained before leaving, the least and the most that leaving can be worth.
    fn extremes(&self, term: &Term) -> (f64, f64) {
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        for link in self.web.all_links().filter(|&link| self.is_open(link)) {
            if self.leaves(link) {
                (least, most) = (least.min(self.worth(term, link).mean), most.max(self.worth(term, link).mean));
            } else if term.earned[link as usize].mean != 0.0 {
                return (f64::NEG_INFINITY, f64::INFINITY);
            }
        }
        (least, most)
    }

    /// Without luck, no option is taken twice. Nor is anything hidden by one that does just what the pick does, or
    /// where the chooser already has all that can be had.
    fn is_doubtful(&self, term: &Term, link: u32, (least, most): (f64, f64)) -> bool {
        let node = self.web.source(link) as usize;
        let extreme = if self.roles[node] == Role::Own { most } else { least };
        let effect = |link: u32| (self.web.target(link), term.earned[link as usize]);
        self.web.has_luck
            && self.is_option(link)
            && self.is_open(link)
            && effect(link) != effect(self.picks[node])
            && term.values[node].compare(Worth::exactly(extreme)).is_ne()
            && self.is_tied(term, link)
    }

    fn gap(&self, a: &Term, b: &Term) -> f64 {
        let pairs = a.values.iter().zip(&b.values).filter(|(a, b)| a.mean != b.mean);
        pairs.map(|(a, b)| (a.mean - b.mean).abs() / a.size.max(1.0)).fold(0.0, f64::max)
    }

    /// The most that the doubtful options could hide, and the policy of both sides that takes them the most.
    fn bound(&self, term: &Term, doubtful: &[u32], budget: &mut Budget<'_>) -> Result<(f64, Self), Unsolved> {
        let mut boldest = self.clone();
        boldest.roles.iter_mut().filter(|role| **role == Role::Other).for_each(|role| *role = Role::Own);
        // It is not looking for gains without limit.
        boldest.is_opposed = true;
        let is_taken = |link| self.is_open(link) && !boldest.is_passed_over(link);
        boldest.usable = self.web.all_links().map(is_taken).collect();
        doubtful.iter().for_each(|&link| boldest.usable[link as usize] = true);
        // Going round among tied options gains nothing on average, however long it lasts.
        let lasting = if self.may_stall { self.lasting(boldest.usable.clone(), budget)? } else { Vec::new() };
        let nothing = |count| vec![Worth::default(); count];
        let mut hidden = Term { earned: nothing(self.web.links.len()), values: nothing(self.web.len()) };
        for &link in doubtful.iter().filter(|&&link| lasting.get(link as usize) != Some(&true)) {
            let (option, pick) = (self.worth(term, link), term.values[self.web.source(link) as usize]);
            let is_own = self.roles[self.web.source(link) as usize] == Role::Own;
            let advantage = if is_own { option.mean - pick.mean } else { pick.mean - option.mean };
            hidden.earned[link as usize] = Worth::exactly(advantage.max(0.0) + ROUNDING * option.size);
        }
        boldest.improve(&mut hidden, 0, budget)?;
        let shares = hidden.values.iter().zip(&term.values).map(|(hidden, value)| hidden.mean / value.size.max(1.0));
        Ok((shares.fold(0.0, f64::max), boldest))
    }

    /// With no opponent, the better of two policies at each node makes one that is as good as both.
    fn adopt(&mut self, term: &Term, other: &Play<'_>, earned: &Term) {
        if !self.roles.contains(&Role::Other) {
            let before = self.picks.clone();
            for node in 0..self.web.len() {
                if self.compare(earned.values[node], term.values[node]).is_gt() {
                    self.picks[node] = other.picks[node];
                }
            }
            self.trapped().into_iter().for_each(|node| self.picks[node as usize] = before[node as usize]);
        }
    }

    /// Switching to one option changes the value there by its advantage times the visits, which may be plain to see.
    fn try_each(
        &mut self,
        term: &Term,
        doubtful: &[u32],
        trials: &mut u64,
        worse: &mut Vec<u32>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Unsolved> {
        let (mut best, mut tried) = (term.clone(), term.clone());
        for &link in doubtful.iter().take(*trials as usize) {
            *trials -= 1;
            let node = self.web.source(link) as usize;
            let before = std::mem::replace(&mut self.picks[node], link);
            let mut order = Ordering::Equal;
            if !self.may_stall || self.trapped().is_empty() {
                self.evaluate(&mut tried, budget)?;
                order = self.compare(tried.values[node], best.values[node]);
            }
            match if self.roles[node] == Role::Own { order } else { order.reverse() } {
                Ordering::Greater => std::mem::swap(&mut best, &mut tried),
                order => {
                    self.picks[node] = before;
                    worse.extend(order.is_lt().then_some(link));
                }
            }
        }
        worse.sort_unstable();
        Ok(())
    }
}
