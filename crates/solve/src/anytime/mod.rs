//! The anytime search: good plans early, with no claim that they are best.
//!
//! Chains anneal whole plans, which suits games where timing and order matter. Beams keep the most promising positions
//! of each layer, which suits long games and those with many dead ends. There are as many of each on any number of
//! threads, and they share their best plan only between turns.

mod beam;
mod chain;
mod cooling;
mod editor;
mod edits;
mod habit;
mod patience;
mod ranking;
mod trial;
mod wishes;

use rayon::prelude::*;

use crate::hash::mix;
use crate::rules::{Rules, keep_better};
use crate::{Plan, Trouble};
use beam::Beams;
use chain::Chain;

const CHAINS: usize = 8;
/// Another chain joins after about so many trials: early on, a few chains that get somewhere beat many that do not.
const TRIALS_PER_NEW_CHAIN: u64 = 400;
/// The first chain has this many steps to itself, so that it can finish a play early.
const HEAD_START: u64 = 4096;
/// Where plays are long, threads would stand idle if chains took longer than this to join.
const MOST_STEPS_PER_NEW_CHAIN: u64 = 1 << 18;
/// Less work than this is not worth waking a second thread for.
const LEAST_SHARED_WORK: u64 = 1 << 12;
/// Beams that find the best plan get half of the steps, until they have taken so many times as many without another.
const BEAM_CREDIT: u64 = 8;

pub struct Anytime<'a> {
    rules: Rules<'a>,
    chains: Vec<Chain>,
    beams: Beams<'a>,
    seed: u64,
    /// The most choices that a chain can hold.
    longest: usize,
    /// The steps that the beams had taken when they last found the best plan.
    beams_led_at: u64,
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
            longest: Chain::longest(memory / 2 / CHAINS),
            beams_led_at: 0,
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
        let choices = best.map_or(0, |best| best.branches.len() as u64);
        let interval = (TRIALS_PER_NEW_CHAIN * choices / 2).clamp(HEAD_START, MOST_STEPS_PER_NEW_CHAIN);
        let wanted = (1 + self.rules.steps() / interval).clamp(self.chains.len() as u64, CHAINS as u64);
        for number in self.chains.len() as u64..wanted {
            self.chains.push(Chain::new(&self.rules, mix(self.seed, number), self.longest));
        }
        let for_beams = match self.beams.rules.steps() {
            _ if choices > self.longest as u64 => allowance - allowance.div_ceil(16),
            _ if self.rules.steps() < HEAD_START => 0,
            steps if best.is_none() || steps < BEAM_CREDIT * self.beams_led_at => allowance / 2,
            // At 8 million steps, chains alone beat beams alone on each of eight test games.
            _ => allowance / 8,
        };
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
        for chain in &mut self.chains {
            keep_better(&mut self.best, chain.found.take().as_ref());
        }
        if keep_better(&mut self.best, self.beams.found.take().as_ref()) {
            self.beams_led_at = self.beams.rules.steps();
        }
        Ok(())
    }
}
