//! The game as this crate plays it: steps that hand back what each player saw, and options that can be listed.

use minmaxer_game::{Branch, Branches, Fault, Pause, Secrets};
use minmaxer_solve::hash::mix;

#[derive(Clone)]
pub struct Rules<'g> {
    pub game: &'g dyn Secrets,
    pub players: usize,
    /// The terms of one player's score. A game with none is given one that stays at 0.
    pub terms: usize,
    /// What the last step earned: the first player's terms, and then the second's.
    pub gains: Vec<f64>,
    /// What each player saw in the last step.
    pub seen: [Vec<i64>; 2],
}

impl<'g> Rules<'g> {
    pub fn new(game: &'g dyn Secrets) -> Self {
        let players = game.shape().players.clamp(1, 2);
        let terms = (game.shape().results / players).max(1);
        Rules { game, players, terms, gains: vec![0.0; terms * players], seen: Default::default() }
    }

    /// Takes a branch, or starts the game. `chooser` is `None` at a roll.
    ///
    /// Two facts that every method here rests on are added to what the game shows: choosers know what they took, and
    /// everyone knows when a choice comes up and whose it is.
    pub fn step(&mut self, at: &mut [u8], chooser: Option<usize>, branch: Option<Branch>) -> Result<Pause, Fault> {
        self.gains.fill(0.0);
        self.seen.iter_mut().for_each(Vec::clear);
        if let (Some(chooser), Some(branch)) = (chooser, branch) {
            self.seen[chooser].push(branch.0);
        }
        let gains = self.gains.get_mut(..self.game.shape().results).ok_or(Fault::Foreign)?;
        let pause = self.game.step_seen(at, branch, gains, &mut self.seen[..self.players])?;
        if let Some(next) = chooser_at(pause) {
            if next >= self.players {
                return Err(Fault::Foreign);
            }
            self.seen[..self.players].iter_mut().for_each(|seen| seen.push(next as i64));
        }
        Ok(pause)
    }
}

pub fn chooser_at(pause: Pause) -> Option<usize> {
    match pause {
        Pause::Choice { player, .. } => Some(player.0 as usize),
        _ => None,
    }
}

/// Carries a hash of sights on. It does not show how they were split between steps, which may be a secret.
pub fn hash_sights(before: u64, sights: &[i64]) -> u64 {
    sights.iter().fold(before, |hash, &sight| mix(hash, sight as u64))
}

/// The options that stand for an interval, or for too many to try: both ends, and round shares of the way between.
const GRID_STEPS: u64 = 60;

/// Lists the options, or an even grid of them if there are more than `most`. Returns whether that is all of them.
pub fn list_options(branches: &Branches, most: u64, out: &mut Vec<Branch>) -> bool {
    out.clear();
    let places = (0..=GRID_STEPS).map(|step| u128::from(branches.count().max(1) - 1) * u128::from(step));
    let places = places.map(|place| (place / u128::from(GRID_STEPS)) as u64);
    if let Some((low, high)) = branches.interval() {
        let shares = (0..=GRID_STEPS).map(|step| step as f64 / GRID_STEPS as f64);
        out.extend(shares.map(|share| Branch::from_real((low * (1.0 - share) + high * share).clamp(low, high))));
    } else if branches.count() <= most {
        out.extend(branches.iter());
        return true;
    } else {
        out.extend(places.map(|place| branches.get(place)));
    }
    out.dedup();
    false
}
