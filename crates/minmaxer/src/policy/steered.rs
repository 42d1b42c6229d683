//! A game whose choices are made by a guide. Every form of one model has the same pauses and branches, so a policy that
//! was found on one form can be played beside any other.

use std::sync::OnceLock;

use minmaxer_answers::Failure;
use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site};

use crate::engine::Setback;
use crate::odds::Steer;

/// How a position says whether its guide is to choose, and whether the guide keeps still.
const FREE: u8 = 0;
const GUIDED: u8 = 1;
/// At a strategy's own roll, which the guide's game does not have.
const ASIDE: u8 = 2;
const STATE_BYTES: usize = 8;
/// Up to this many of the guide's results, which nobody reads, lie on the stack.
const FEW_RESULTS: usize = 16;

/// A guide, and the seats that it chooses for.
pub(crate) struct Steering<'g> {
    pub guide: &'g dyn Game,
    pub seats: Vec<bool>,
    /// Whether it is only the best that was found, so that another machine may find another.
    pub is_unproven: bool,
    /// A fault of the guide's own, which only building its game again can mend.
    fault: OnceLock<Fault>,
}

impl<'g> Steering<'g> {
    pub fn new(guide: &'g dyn Game, seats: Vec<bool>) -> Self {
        Steering { guide, seats, is_unproven: false, fault: OnceLock::new() }
    }

    pub fn proven(self, is_proven: bool) -> Self {
        Steering { is_unproven: !is_proven, ..self }
    }

    pub fn run<T>(&self, ask: impl FnOnce(&Self) -> Result<T, Failure>) -> Result<T, Setback> {
        let answer = ask(self);
        match self.fault.get() {
            Some(&fault @ (Fault::Outgrown(_) | Fault::Inexact)) => Err(super::astray(fault)),
            _ => Ok(answer?),
        }
    }

    /// Notes a fault of the guide's, and gives one that no other game would be built again for.
    pub fn blame(&self, fault: Fault) -> Fault {
        self.fault.get_or_init(|| fault);
        Fault::Foreign
    }
}

impl Steer for Steering<'_> {
    fn steer<'g>(&'g self, game: &'g dyn Game) -> Box<dyn Game + 'g> {
        Box::new(Steered::new(game, self))
    }
}

/// A position is the game's, then the guide's, and then its state.
struct Steered<'g> {
    game: &'g dyn Game,
    guide: &'g dyn Game,
    steering: &'g Steering<'g>,
    shape: Shape,
}

impl<'g> Steered<'g> {
    pub fn new(game: &'g dyn Game, steering: &'g Steering<'g>) -> Self {
        let guide = steering.guide;
        let mut shape = game.shape().clone().with_size(game.shape().size + guide.shape().size + STATE_BYTES);
        // The guide may read anything.
        shape.sites.iter_mut().for_each(|site| site.carried.clear());
        Steered { game, guide, steering, shape }
    }

    fn play_on(&self, at: &mut [u8], branch: Option<Branch>, gains: &mut [f64]) -> Result<Pause, Fault> {
        let (own, rest) = at.split_at_mut(self.game.shape().size);
        let (guides, state) = rest.split_at_mut(self.guide.shape().size);
        let (mut few, mut many) = ([0.0; FEW_RESULTS], Vec::new());
        let unused = few.get_mut(..self.guide.shape().results).unwrap_or_else(|| {
            many.resize(self.guide.shape().results, 0.0);
            &mut many
        });
        // The game goes first, since a mistake in the rules is its to report.
        let pause = match branch {
            None => self.game.start(own, gains)?,
            Some(branch) => self.game.step(own, branch, gains)?,
        };
        let followed = match branch {
            None => self.guide.start(guides, unused),
            Some(_) if state[0] == ASIDE => Ok(pause),
            Some(branch) => self.guide.step(guides, branch, unused),
        };
        followed.map_err(|fault| self.steering.blame(fault))?;
        state.fill(0);
        state[0] = match pause {
            Pause::Choice { player, .. } if self.steering.seats.get(player.0 as usize) == Some(&true) => GUIDED,
            Pause::Luck { site } if self.shape.sites[site.0 as usize].for_bots => ASIDE,
            _ => FREE,
        };
        Ok(pause)
    }
}

impl Game for Steered<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, None, gains)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let (own, rest) = at.split_at(self.game.shape().size);
        let (guides, state) = rest.split_at(self.guide.shape().size);
        if state[0] == GUIDED {
            self.guide.branches(guides, out).map_err(|fault| self.steering.blame(fault))
        } else {
            self.game.branches(own, out)
        }
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, Some(branch), gains)
    }
}

/// One plan, as a guide for the game that it was found in. A position is the number of choices made.
pub(crate) struct PlanGuide {
    branches: Vec<Branch>,
    shape: Shape,
}

impl PlanGuide {
    pub fn new(branches: Vec<Branch>) -> Self {
        PlanGuide { branches, shape: Shape::new(8, 1).with_results(0) }
    }

    fn made(at: &[u8]) -> usize {
        at.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes) as usize)
    }

    fn go_to(&self, at: &mut [u8], made: usize) -> Result<Pause, Fault> {
        at.copy_from_slice(&(made as u64).to_le_bytes());
        Ok(if made < self.branches.len() { Pause::Choice { site: Site(0), player: Player(0) } } else { Pause::End })
    }
}

impl Game for PlanGuide {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        self.go_to(at, 0)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        out.push(*self.branches.get(Self::made(at)).ok_or(Fault::Foreign)?, 1.0);
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, _: &mut [f64]) -> Result<Pause, Fault> {
        let made = Self::made(at);
        if self.branches.get(made) == Some(&branch) { self.go_to(at, made + 1) } else { Err(Fault::Foreign) }
    }
}
