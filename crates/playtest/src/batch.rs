//! A batch of plays in which every choice is taken at random. A strategy leaves its choices just one option.

use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_game::{Branches, Fault, Game, LONGEST_PLAY, Pause, Random};

use crate::{Dice, Mean};

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub seed: u64,
    pub games: u64,
    /// Once this many choices and rolls have been made, or `stop` is raised, no play starts but the first.
    pub steps: u64,
    pub stop: &'a AtomicBool,
    /// The number to average, from the results of a play.
    pub score: &'a dyn Fn(&[f64]) -> f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub games: u64,
    pub dead_ends: u64,
    /// Over the plays that finished.
    pub score: Mean,
    /// The seed of the first play with the best results.
    pub best_seed: Option<u64>,
}

/// The first play that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spoiled {
    pub seed: u64,
    pub fault: Fault,
}

pub fn play_batch(game: &dyn Game, batch: &Batch<'_>) -> Result<Summary, Spoiled> {
    let shape = game.shape();
    let (at, results) = (vec![0; shape.size], vec![0.0; shape.results]);
    let mut table = Table { game, at, results, branches: Branches::default(), steps: 0 };
    let mut summary = Summary::default();
    let mut best = Vec::new();
    while summary.games < batch.games {
        let seed = Random::seed_of_play(batch.seed, summary.games);
        summary.games += 1;
        if table.finishes(seed).map_err(|fault| Spoiled { seed, fault })? {
            summary.score.add((batch.score)(&table.results));
            if summary.best_seed.is_none() || table.results > best {
                summary.best_seed = Some(seed);
                best.clone_from(&table.results);
            }
        } else {
            summary.dead_ends += 1;
        }
        if table.steps >= batch.steps || batch.stop.load(Ordering::Relaxed) {
            break;
        }
    }
    Ok(summary)
}

/// The buffers that all plays of a batch share.
struct Table<'a> {
    game: &'a dyn Game,
    at: Vec<u8>,
    results: Vec<f64>,
    branches: Branches,
    steps: u64,
}

impl Table<'_> {
    /// Plays once. False for a dead end.
    fn finishes(&mut self, seed: u64) -> Result<bool, Fault> {
        let mut dice = Dice::new(seed);
        self.results.fill(0.0);
        let mut pause = self.game.start(&mut self.at, &mut self.results)?;
        for _ in 0..=LONGEST_PLAY {
            if matches!(pause, Pause::End | Pause::DeadEnd) {
                return Ok(pause == Pause::End);
            }
            self.game.branches(&self.at, &mut self.branches)?;
            let branch = match pause {
                _ if self.branches.count() == 0 => return Ok(false),
                Pause::Luck { site } => dice.roll(&self.branches, self.game.shape().sites[site.0 as usize].for_bots),
                _ => dice.choose(&self.branches),
            };
            self.steps += 1;
            pause = self.game.step(&mut self.at, branch, &mut self.results)?;
        }
        Err(Fault::Endless)
    }
}
