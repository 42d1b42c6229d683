//! A game, with its positions padded to whole words and at least one term for each player.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site};

use crate::table::Word;

#[derive(Clone, Copy)]
pub struct Rules<'g> {
    pub game: &'g dyn Game,
    pub shape: &'g Shape,
    /// In a position.
    pub words: usize,
    /// In one player's results.
    pub terms: usize,
    pub opposed: bool,
}

impl<'g> Rules<'g> {
    pub fn new(game: &'g dyn Game) -> Self {
        let shape = game.shape();
        let opposed = shape.players > 1;
        let terms = (shape.results >> u32::from(opposed)).max(1);
        Rules { game, shape, words: shape.size.div_ceil(8).max(1), terms, opposed }
    }

    /// The length of a step's gains.
    #[inline]
    pub fn width(&self) -> usize {
        self.terms << u32::from(self.opposed)
    }

    /// How many of the terms the game really has.
    pub fn asked_terms(&self) -> usize {
        self.shape.results >> u32::from(self.opposed)
    }

    pub fn position(&self) -> Vec<Word> {
        vec![Word::default(); self.words]
    }

    pub fn gains(&self) -> Vec<f64> {
        vec![0.0; self.width()]
    }

    pub fn start(&self, at: &mut [Word], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.game.start(&mut at.as_flattened_mut()[..self.shape.size], &mut gains[..self.shape.results])
    }

    #[inline]
    pub fn branches(&self, at: &[Word], out: &mut Branches) -> Result<(), Fault> {
        self.game.branches(&at.as_flattened()[..self.shape.size], out)
    }

    #[inline]
    pub fn step(&self, at: &mut [Word], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.game.step(&mut at.as_flattened_mut()[..self.shape.size], branch, &mut gains[..self.shape.results])
    }

    /// Leaves `from` as it is, and only this step's gains in `gains`.
    #[inline]
    pub fn step_from(&self, from: &[Word], branch: Branch, to: &mut [Word], gains: &mut [f64]) -> Result<Pause, Fault> {
        to.copy_from_slice(from);
        gains.fill(0.0);
        self.step(to, branch, gains)
    }
}

/// Who decides where play is paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mover {
    First,
    Second,
    Luck,
}

impl Mover {
    /// With the site's number. `None` once play is over.
    #[inline]
    pub fn at(pause: Pause) -> Option<(Mover, u32)> {
        match pause {
            Pause::Choice { site, player } => Some((if player.0 == 0 { Mover::First } else { Mover::Second }, site.0)),
            Pause::Luck { site } => Some((Mover::Luck, site.0)),
            Pause::End | Pause::DeadEnd => None,
        }
    }

    pub fn pause(self, site: u32) -> Pause {
        match self {
            Mover::Luck => Pause::Luck { site: Site(site) },
            _ => Pause::Choice { site: Site(site), player: Player(u32::from(self == Mover::Second)) },
        }
    }

    /// Turns the first player's results into something that this player wants more of.
    #[inline]
    pub fn sign(self) -> f64 {
        if self == Mover::Second { -1.0 } else { 1.0 }
    }

    /// Each branch that can be taken, with its chance. That of an option is 1.
    #[inline]
    pub fn ways(self, branches: &Branches) -> impl Iterator<Item = (Branch, f64)> {
        let total = match self {
            Mover::Luck if branches.is_listed() => (0..branches.count()).map(|index| branches.weight(index)).sum(),
            Mover::Luck => branches.count() as f64,
            _ => 1.0,
        };
        let chance = move |index| if self == Mover::Luck { branches.weight(index) / total } else { 1.0 };
        (0..branches.count()).map(move |index| (branches.get(index), chance(index))).filter(|way| way.1 > 0.0)
    }
}
