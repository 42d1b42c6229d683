//! Judges the positions of a beam's layer: by what they have gained so far, or by playing each one out.

use std::cmp::Ordering;
use std::ops::Range;

use minmaxer_game::{Branch, Branches, Purpose, Random};

use super::habit::Habit;
use crate::blocks::Store;
use crate::hash::mix;
use crate::rules::{Reached, Rules, Snag, compare};

/// Only the first two results count. A play that does not end comes last, and then by how far it got.
#[derive(Clone, Copy)]
pub struct Rank {
    merits: [f64; 2],
    /// Breaks ties at random, which keeps a beam varied.
    lot: u32,
    pub number: u32,
}

impl Rank {
    pub fn new(results: &[f64], number: usize, seed: u64) -> Rank {
        let merits = [0, 1].map(|term| results.get(term).copied().unwrap_or(0.0));
        Rank { merits, lot: mix(seed, number as u64) as u32, number: number as u32 }
    }

    pub fn best_first(a: &Rank, b: &Rank) -> Ordering {
        let merit = |term: usize| b.merits[term].total_cmp(&a.merits[term]);
        merit(0).then_with(|| merit(1)).then((a.lot, a.number).cmp(&(b.lot, b.number)))
    }
}

#[derive(Clone, Copy)]
pub struct Rollouts {
    pub habit: Habit,
    /// All positions of a layer meet the same luck, so that their ranks differ by merit.
    pub seed: u64,
    pub most_steps: usize,
}

/// The branches that a rollout took from a numbered position.
pub struct Tail {
    pub number: usize,
    pub branches: Vec<Branch>,
}

#[derive(Default)]
pub struct Ranked {
    pub ranks: Vec<Rank>,
    /// The best rollout that ended, with its results.
    pub best: Option<(Tail, Vec<f64>)>,
    pub snag: Option<(Tail, Snag)>,
}

impl Rollouts {
    pub fn rank(self, rules: &Rules<'_>, layer: &Store, numbers: Range<usize>) -> Ranked {
        let (mut at, mut results) = (rules.opening.at.clone(), rules.opening.results.clone());
        let (mut ranked, mut options, mut branches) = (Ranked::default(), Branches::default(), Vec::new());
        let luck = Random::new(self.seed, Purpose::Search);
        let mut steps = 0;
        for number in numbers {
            let (block, index) = layer.find(number);
            at.copy_from_slice(&block.position(index).as_flattened()[..rules.opening.at.len()]);
            results.copy_from_slice(block.results(index));
            branches.clear();
            let outcome = self.play(rules, &mut at, &mut results, &mut options, &mut branches, luck.clone());
            steps += branches.len() as u64;
            let tail = || Tail { number, branches: branches.clone() };
            match outcome {
                Ok(true) => {
                    ranked.ranks.push(Rank::new(&results, number, self.seed));
                    if ranked.best.as_ref().is_none_or(|(_, best)| compare(&results, best).is_gt()) {
                        ranked.best = Some((tail(), results.clone()));
                    }
                }
                Ok(false) => {
                    ranked.ranks.push(Rank::new(&[f64::NEG_INFINITY, branches.len() as f64], number, self.seed))
                }
                Err(snag) => {
                    ranked.snag = Some((tail(), snag));
                    break;
                }
            }
        }
        rules.count(steps);
        ranked
    }

    /// Returns whether play ended.
    fn play(
        self,
        rules: &Rules<'_>,
        at: &mut [u8],
        results: &mut [f64],
        options: &mut Branches,
        branches: &mut Vec<Branch>,
        mut random: Random,
    ) -> Result<bool, Snag> {
        while branches.len() < self.most_steps && !rules.stopped() {
            rules.list(at, options)?;
            if let steps @ 1.. = crate::rules::steps_to_list(options) {
                rules.count(steps);
            }
            if options.count() == 0 {
                break;
            }
            let branch = self.habit.choose(options, branches.last().copied(), &mut random);
            branches.push(branch);
            match rules.step(at, branch, results)? {
                Reached::Choice(_) => {}
                over => return Ok(over == Reached::End),
            }
        }
        Ok(false)
    }
}
