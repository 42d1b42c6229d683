//! One seeded play. It is the play that any other command has with that seed.

use minmaxer_game::{Branch, Branches, Fault, Game, LONGEST_PLAY, Pause, Shape, Site};
use minmaxer_playtest::Dice;
use minmaxer_solve::Obstacle;

/// Whether a dead end is a mistake once play has gone on from this pause.
#[inline]
pub fn binds(shape: &Shape, pause: Pause) -> bool {
    match pause {
        Pause::Luck { site } => !shape.sites[site.0 as usize].for_bots,
        _ => shape.players > 1,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    DeadEnd,
    /// It went past [`LONGEST_PLAY`], or the caller cut it short.
    Unfinished,
}

/// The buffers that plays share.
pub struct Playing<'g> {
    game: &'g dyn Game,
    at: Vec<u8>,
    branches: Branches,
    path: Vec<Branch>,
    /// Of the last play.
    pub results: Vec<f64>,
    /// Of all plays, each start among them.
    pub steps: u64,
}

impl<'g> Playing<'g> {
    pub fn new(game: &'g dyn Game) -> Self {
        let (at, results) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
        Playing { game, at, branches: Branches::default(), path: Vec::new(), results, steps: 0 }
    }

    /// `see` is shown each position, with the number of steps before it, and says whether to go on.
    pub fn play(&mut self, seed: u64, mut see: impl FnMut(usize, Site, &[u8]) -> bool) -> Result<Ending, Obstacle> {
        let (shape, mut dice, mut is_bound) = (self.game.shape(), Dice::new(seed), false);
        self.results.fill(0.0);
        self.path.clear();
        let mut pause = self.game.start(&mut self.at, &mut self.results).map_err(|fault| self.spoiled(fault))?;
        loop {
            self.steps += 1;
            let site = match pause {
                Pause::End => return Ok(Ending::Finished),
                Pause::DeadEnd => break,
                Pause::Choice { site, .. } | Pause::Luck { site } => site,
            };
            if self.path.len() >= LONGEST_PLAY || !see(self.path.len(), site, &self.at) {
                return Ok(Ending::Unfinished);
            }
            self.game.branches(&self.at, &mut self.branches).map_err(|fault| self.spoiled(fault))?;
            let branches = &self.branches;
            let branch = match pause {
                _ if branches.count() == 0 => break,
                Pause::Luck { .. } => dice.roll(branches, shape.sites[site.0 as usize].for_bots),
                _ => dice.choose(branches),
            };
            is_bound = is_bound || binds(shape, pause);
            self.path.push(branch);
            pause = self.game.step(&mut self.at, branch, &mut self.results).map_err(|fault| self.spoiled(fault))?;
        }
        if is_bound { Err(Obstacle::DeadEnd { path: self.path.clone() }) } else { Ok(Ending::DeadEnd) }
    }

    fn spoiled(&self, fault: Fault) -> Obstacle {
        Obstacle::Fault { fault, path: self.path.clone() }
    }
}
