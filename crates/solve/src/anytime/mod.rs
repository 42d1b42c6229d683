//! The anytime search: good plans early, with no claim that they are best.
//!
//! Chains anneal whole plans, which suits games where timing and order matter. Beams keep the most promising positions
//! of each layer, which suits long games and those with many dead ends. There are as many of each on any number of
//! threads, and they share their best plan only between turns.

mod beam;
mod chain;
mod cooling;
mod edits;
mod habit;
mod ranking;
mod wishes;

use rayon::prelude::*;

use crate::hash::mix;
use crate::rules::{Rules, keep_better};
use crate::{Plan, Trouble};
use beam::Beams;
use chain::Chain;

const CHAINS: usize = 8;
/// Another chain joins after each so many steps, so that the first has enough to finish a play early.
const STEPS_PER_NEW_CHAIN: u64 = 4096;
/// Less work than this is not worth waking a second thread for.
const LEAST_SHARED_WORK: u64 = 1 << 12;

pub struct Anytime<'a> {
    rules: Rules<'a>,
    chains: Vec<Chain>,
    beams: Beams<'a>,
    seed: u64,
    chain_memory: usize,
    /// The best plan of the latest turn.
    best: Option<Plan>,
}

impl<'a> Anytime<'a> {
    pub fn new(rules: &Rules<'a>, seed: u64, memory: usize) -> Self {
        Anytime {
            rules: rules.fork(),
            chains: Vec::new(),
            beams: Beams::new(rules.fork(), mix(seed, CHAINS as u64), memory / 2),
            seed,
            chain_memory: memory / 2 / CHAINS,
            best: None,
        }
    }

    pub fn steps(&self) -> u64 {
        self.rules.steps() + self.beams.rules.steps()
    }

    pub fn has_stopped(&self) -> bool {
        self.rules.has_stopped() || self.beams.rules.has_stopped()
    }

    pub fn take_best(&mut self) -> Option<Plan> {
        self.best.take()
    }

    /// Searches for about `allowance` steps. `best` is the best plan that any method has found.
    pub fn advance(&mut self, allowance: u64, best: Option<&Plan>) -> Result<(), Trouble> {
        let wanted = (1 + self.rules.steps() / STEPS_PER_NEW_CHAIN).min(CHAINS as u64);
        for number in self.chains.len() as u64..wanted {
            self.chains.push(Chain::new(&self.rules, mix(self.seed, number), self.chain_memory));
        }
        let for_beams = if self.rules.steps() < STEPS_PER_NEW_CHAIN { 0 } else { allowance / 4 };
        let for_each_chain = (allowance - for_beams) / wanted;
        let for_first_chain = allowance - for_beams - (wanted - 1) * for_each_chain;

        let (rules, chains, beams) = (&self.rules, &mut self.chains, &mut self.beams);
        let anneal = |(number, chain): (usize, &mut Chain)| {
            chain.advance(rules, if number == 0 { for_first_chain } else { for_each_chain }, best)
        };
        let (beamed, annealed): (_, Vec<_>) = if allowance < LEAST_SHARED_WORK {
            (beams.advance(for_beams, best), chains.iter_mut().enumerate().map(anneal).collect())
        } else {
            let chains = chains.par_iter_mut().enumerate().with_max_len(1);
            rayon::join(|| beams.advance(for_beams, best), || chains.map(anneal).collect())
        };
        annealed.into_iter().chain([beamed]).collect::<Result<(), Trouble>>()?;
        for found in self.chains.iter_mut().map(|chain| &mut chain.found).chain([&mut self.beams.found]) {
            keep_better(&mut self.best, found.take().as_ref());
        }
        Ok(())
    }
}
