//! The interface between a game's rules and the algorithms that study them.
//!
//! A position is flat bytes that own no memory and no history: the caller supplies every buffer, and may copy,
//! compare and hash positions freely. Two positions with equal bytes have the same future.

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]

#[allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "the public library exports no type from here")]
mod abilities;
mod branches;
#[allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "the public library exports no type from here")]
mod random;
#[allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "the public library exports no type from here")]
mod ranges;
mod reals;

pub use abilities::{Guesses, Played, Playout, Policy, Repair, Runner, Secrets, Worth};
pub use branches::{Branch, Branches};
pub use random::{Purpose, Random};
pub use ranges::{Between, Cell, Hope, Lean, Ranged, Role, Stepped, Stepper};
pub use reals::{LEAST_ALLOWANCE, MOST_ALLOWANCE, RELATIVE_ALLOWANCE, allowance, compare_reals, compare_terms};

/// The most choices and rolls in one play.
pub const LONGEST_PLAY: usize = 1_000_000;

pub trait Game: Sync {
    fn shape(&self) -> &Shape;

    /// Writes the first position to `at`, and adds to `gains` what is earned on the way there.
    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault>;

    /// The options or outcomes where `at` is paused. A choice with none is a dead end.
    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault>;

    /// Takes one of the position's branches, plays on to the next pause, and adds to `gains` what is earned on the
    /// way. Once play is over, `at` means nothing.
    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault>;
}

/// A place in the rules where play can pause: an index into [`Shape::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::exhaustive_structs, reason = "an index")]
pub struct Site(pub u32);

/// A seat, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "an index")]
pub struct Player(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "every game and every solver must know them all")]
pub enum Pause {
    Choice { site: Site, player: Player },
    Luck { site: Site },
    End,
    DeadEnd,
}

/// Why a game could not play on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A mistake in the rules, under the game's own number for it.
    Mistake(u32),
    /// The rules ran too long.
    Endless,
    /// A choice or roll lists more than [`Branches::MOST_LISTED`] branches.
    TooManyBranches,
    /// A value does not fit the room that the position has for it. The number is the game's own.
    Outgrown(u32),
    /// A gain is too large to be added exactly.
    Inexact,
    /// The position or branch is not one that this game gave out.
    Foreign,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// Bytes in a position.
    pub size: usize,
    pub players: usize,
    /// The length of `gains`. Each result is the sum of its gains; more is better, and later results break ties.
    pub results: usize,
    pub sites: Vec<SiteShape>,
}

impl Shape {
    /// With one site, and one result for each player.
    #[doc(hidden)]
    pub fn new(size: usize, players: usize) -> Self {
        Shape { size, players, results: players, sites: vec![SiteShape::default()] }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_size(self, size: usize) -> Self {
        Shape { size, ..self }
    }

    /// For tie-breaks: so many results in all, of which each player has as many as another.
    #[must_use]
    pub fn with_results(self, results: usize) -> Self {
        Shape { results, ..self }
    }

    /// For a game that tells its kinds of pause apart. A [`Site`] is an index into these.
    #[must_use]
    pub fn with_sites(self, sites: impl IntoIterator<Item = SiteShape>) -> Self {
        Shape { sites: sites.into_iter().collect(), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SiteShape {
    /// Sites with the same number ask the same question, so a branch of one means the same at another.
    pub decision: u32,
    /// Whether the bots roll here, rather than the rules.
    #[doc(hidden)]
    pub for_bots: bool,
    /// The variables that a position holds while paused here, for telling users what keeps positions apart.
    #[doc(hidden)]
    pub variables: Vec<Variable>,
    /// The sites at which play may pause next. It means nothing unless some bytes are `carried`.
    #[doc(hidden)]
    pub next: Vec<Site>,
    /// Bytes that play from here only carries along. Whatever they hold, zeros too, the branches, the gains and the rest
    /// of the next position are the same, and that position has them unchanged.
    #[doc(hidden)]
    pub carried: Vec<std::ops::Range<usize>>,
}

impl SiteShape {
    /// A site that asks this [`decision`](Self::decision).
    pub fn new(decision: u32) -> Self {
        SiteShape { decision, ..SiteShape::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "the public library does not export it")]
pub struct Variable {
    pub name: String,
    pub bytes: Vec<std::ops::Range<usize>>,
}
