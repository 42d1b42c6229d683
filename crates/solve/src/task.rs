//! One thread's share of an expansion: the innermost loop of every search by layers.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use minmaxer_game::Branches;

use crate::blocks::{Block, Origin, Store};
use crate::hash::mix;
use crate::rules::{Reached, Rules, Snag, compare};

#[derive(Clone, Copy)]
pub enum Manner {
    /// Every option; of the plays that end, only the best is noted.
    Every,
    /// Every option, and plays that end are stored among the positions.
    EveryEnding,
    /// At most so many options of each choice, spread evenly from a random start.
    Sample { most: u64, seed: u64 },
}

pub enum Todo {
    Parents(Range<usize>),
    /// Some of the options of one position that has too many for one task.
    Options {
        parent: usize,
        turns: Range<u64>,
        listing: Option<Arc<Branches>>,
    },
}

/// A position, or one of its options.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub parent: u32,
    pub option: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub spot: Spot,
    pub results: Vec<f64>,
    pub tied: bool,
}

/// What a task met, besides positions.
#[derive(Debug, Default)]
pub struct Tally {
    pub ending: Option<Ending>,
    pub dead_end: Option<Spot>,
    pub snag: Option<(Snag, Spot)>,
    /// Only the ends of an interval are tried.
    pub continuous: bool,
    pub most_options: u64,
    /// Some choice has more options than can be numbered, and was left out.
    pub too_wide: bool,
}

pub struct Task {
    most_steps: u64,
    steps: u64,
    pub block: Block,
    pub tally: Tally,
    /// What there is to do, in order: before the task runs, and again after.
    pub left: [Option<Todo>; 2],
    /// The positions whose options were counted, and how many they had.
    pub seen: (u64, u64),
}

impl Task {
    pub fn new(todo: Todo, most_steps: u64, block: Block) -> Self {
        Task { most_steps, steps: 0, block, tally: Tally::default(), left: [Some(todo), None], seen: (0, 0) }
    }

    /// After a snag or a stop, the rest of the task is dropped: the search is over.
    pub fn run(&mut self, rules: &Rules<'_>, parents: &Store, manner: Manner, options: &mut Branches) {
        let outcome = match self.left[0].take() {
            Some(Todo::Parents(range)) => self.take_parents(rules, parents, range, manner, options),
            Some(Todo::Options { parent, turns, listing: Some(listing) }) => {
                self.take_options(rules, parents, parent, &listing, turns, manner)
            }
            // Listing failed where it had worked before; this meets the fault again, and notes it.
            Some(Todo::Options { parent, .. }) => {
                self.take_parents(rules, parents, parent..parent + 1, manner, options)
            }
            None => Ok(()),
        };
        self.tally.snag = outcome.err();
        rules.count(self.steps);
    }

    fn take_parents(
        &mut self,
        rules: &Rules<'_>,
        parents: &Store,
        range: Range<usize>,
        manner: Manner,
        options: &mut Branches,
    ) -> Result<(), (Snag, Spot)> {
        let size = rules.opening.at.len();
        for parent in range.clone() {
            if rules.stopped() {
                break;
            }
            let (block, index) = parents.find(parent);
            let spot = Spot { parent: parent as u32, option: None };
            rules.list(&block.position(index).as_flattened()[..size], options).map_err(|snag| (snag, spot))?;
            self.tally.continuous |= options.interval().is_some();
            self.tally.most_options = self.tally.most_options.max(options.count());
            let turns = match manner {
                Manner::Sample { most, .. } => options.count().min(most),
                _ if options.count() > u64::from(u32::MAX) => {
                    self.tally.too_wide = true;
                    continue;
                }
                _ => options.count(),
            };
            self.seen = (self.seen.0 + 1, self.seen.1 + turns);
            if turns == 0 {
                self.tally.dead_end.get_or_insert(spot);
            } else if self.steps + turns <= self.most_steps {
                self.take_options(rules, parents, parent, options, 0..turns, manner)?;
            } else {
                let rest = |first: usize| (first < range.end).then_some(Todo::Parents(first..range.end));
                self.left = match turns <= self.most_steps {
                    true => [rest(parent), None],
                    false => [Some(Todo::Options { parent, turns: 0..turns, listing: None }), rest(parent + 1)],
                };
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take_options(
        &mut self,
        rules: &Rules<'_>,
        parents: &Store,
        parent: usize,
        options: &Branches,
        turns: Range<u64>,
        manner: Manner,
    ) -> Result<(), (Snag, Spot)> {
        let size = rules.opening.at.len();
        let (block, index) = parents.find(parent);
        let (position, results, tied) = (block.position(index), block.results(index), block.origins[index].tied);
        let parent = parent as u32;
        for turn in turns {
            if rules.stopped() {
                break;
            }
            let option = match manner {
                Manner::Sample { most, seed } if options.count() > most => {
                    sample(turn, most, options.count(), mix(seed, parent.into()))
                }
                _ => turn as u32,
            };
            let spot = Spot { parent, option: Some(option) };
            let (at, gained) = self.block.draft(position, results);
            self.steps += 1;
            match rules.step(&mut at.as_flattened_mut()[..size], options.get(option.into()), gained) {
                Ok(Reached::Choice(site)) => {
                    self.block.keep(Origin { parent, option, site: Origin::short(site), tied, ended: false });
                }
                Ok(Reached::End) if matches!(manner, Manner::EveryEnding) => {
                    self.block.keep(Origin { parent, option, site: 0, tied, ended: true });
                }
                Ok(Reached::End) => {
                    Ending::offer(&mut self.tally.ending, spot, gained, tied);
                }
                Ok(Reached::DeadEnd) => {
                    self.tally.dead_end.get_or_insert(spot);
                }
                Err(snag) => return Err((snag, spot)),
            }
        }
        Ok(())
    }
}

impl Ending {
    /// Keeps the better ending, or the earlier of two equals. Returns whether the offer was kept.
    #[inline]
    pub fn offer(best: &mut Option<Ending>, spot: Spot, results: &[f64], tied: bool) -> bool {
        let Some(best) = best else {
            *best = Some(Ending { spot, results: results.to_vec(), tied });
            return true;
        };
        let order = compare(results, &best.results);
        match order {
            Ordering::Greater => {
                (best.spot, best.tied) = (spot, tied);
                best.results.copy_from_slice(results);
            }
            Ordering::Equal => best.tied = true,
            Ordering::Less => {}
        }
        order.is_gt()
    }
}

/// The option for one of `most` turns: the first, the last, which are often best, and an even spread between.
fn sample(turn: u64, most: u64, count: u64, luck: u64) -> u32 {
    let count = count.min(u32::MAX.into());
    let inner = count - 2;
    let option = match turn {
        0 => 0,
        _ if turn == most - 1 => count - 1,
        _ => 1 + ((turn - 1) * inner + luck % inner) / (most - 2),
    };
    option as u32
}
