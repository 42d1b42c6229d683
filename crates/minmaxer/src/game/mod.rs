//! Solve and playtest rules that are written in Rust.
//!
//! Implement [`Game`], wrap it in [`Rules`], and ask with the ordinary [`Options`]. The game is three functions over a
//! *position*, which is a fixed number of bytes that hold all that the rest of play depends on:
//!
//! | function | what it does |
//! |---|---|
//! | [`Game::start`] | Writes the first position, and says why play pauses there: [`choice`], [`LUCK`] or [`Pause::End`] |
//! | [`Game::branches`] | Lists the options of a choice, or the outcomes of a roll with their weights |
//! | [`Game::step`] | Takes one of them, adds what is earned to `gains`, and says why play pauses next |
//!
//! ```no_run
#![doc = include_str!("../../examples/nim.rs")]
//! ```
//!
//! # What a game must do
//!
//! - **Keep everything in the position.** The same bytes and the same branch must always give the same result, on any
//!   thread. Chance is a pause with weighted outcomes, never a generator of the game's own. [`Rules::new`] replays some
//!   thousands of random steps to catch a game that breaks this, but cannot rule it out, and a proof rests on it.
//! - **Give each player results of their own**, of which more is better. With one each, `gains[seat]` is that seat's
//!   score. With several, the first player's come first, and a player's later results break ties. Results are compared
//!   as the language compares reals, so two that are within about one part in 10^12 are equal.
//! - **End with [`Pause::End`].** A [`Pause::DeadEnd`], or a choice with no option, is a line of play that is not
//!   allowed. That is only for a lone player before any luck.
//!
//! All else is checked at every step, and a game that breaks a rule gets a [`Failure`] with the branches that lead
//! there. A panic in the game is passed on to the caller.

mod bots;
mod guard;
mod playtesting;
mod rehearsal;
mod solution;
mod solving;

/// The rules of a game, over positions of [`Shape::size`] bytes. [The module](self) has an example.
///
/// `start` gets a position of zeros, `branches` an empty list, and every step gains of zero.
pub use minmaxer_game::Game;
/// Why play has paused: for a choice or a roll, or because it is over. A dead end is a play that is not allowed.
pub use minmaxer_game::Pause;
/// The sizes of a game. Build it with [`shape`].
pub use minmaxer_game::Shape;
/// One kind of pause. Its `decision` is a hint that never changes a proven value.
pub use minmaxer_game::SiteShape;
pub use minmaxer_game::{Branch, Branches, Fault, Player, Secrets, Site};

use self::guard::Guard;
pub use self::playtesting::{Estimate, Playtest};
pub use self::solution::{Solution, Verdict};
use crate::{Diagnostic, Failure, Options};

/// The shape of a game whose positions take so many bytes, in which each player has one score.
///
/// It has the one site that [`choice`] and [`LUCK`] name. For tie-breaks, write `shape(8, 2).with_results(4)`.
pub fn shape(bytes: usize, players: usize) -> Shape {
    Shape::new(bytes, players)
}

/// The pause at which this seat, from 0, chooses.
pub const fn choice(seat: u32) -> Pause {
    Pause::Choice { site: Site(0), player: Player(seat) }
}

/// The pause at a roll. Its outcomes come in proportion to their weights, which need not add up to 1.
pub const LUCK: Pause = Pause::Luck { site: Site(0) };

/// A [`Game`] that can be asked questions. It stands to rules in Rust as [`Model`](crate::Model) does to a file.
pub struct Rules<'g> {
    guard: Guard<'g>,
}

impl<'g> Rules<'g> {
    /// For a game in which every player sees all that happens. It checks the shape, and tries some random plays.
    pub fn new(game: &'g dyn Game) -> Result<Self, Failure> {
        Rules::rehearsed(Guard::new(game, None)?)
    }

    /// For a game in which players know only what [`Secrets::step_seen`] shows them, which then takes the place of
    /// `start` and `step`. Beside that, all see whose choice it is, and a chooser sees their options and the one that
    /// they take. Others see that option only if the game shows it to them.
    pub fn with_secrets(game: &'g dyn Secrets) -> Result<Self, Failure> {
        Rules::rehearsed(Guard::new(game, Some(game))?)
    }

    fn rehearsed(guard: Guard<'g>) -> Result<Self, Failure> {
        rehearsal::rehearse(&guard)?;
        Ok(Rules { guard })
    }

    /// Finds the best play for one player, or for two whose results always add up to the same total.
    ///
    /// It heeds `work`, `time`, `memory`, `threads`, `seed`, `stop_on` and `on_progress`.
    pub fn solve(&self, options: &Options) -> Result<Solution<'_>, Failure> {
        refuse_settings(options)?;
        solving::solve(&self.guard, options)
    }

    /// Has the bots `random`, `mcts`, `mcts:N` and `best` play seeded games. With secrets there is no `mcts`.
    ///
    /// It heeds `bots`, `games`, `rotate`, `seed`, `threads`, `time`, `stop_on` and `on_progress`. With neither `games`
    /// nor `time` it plays 1,000 games. The search for `best` has `work`, `memory` and half of any `time`.
    pub fn playtest(&self, options: &Options) -> Result<Playtest, Failure> {
        refuse_settings(options)?;
        playtesting::playtest(&self.guard, options)
    }
}

/// To ignore one would answer another question than the one that was asked.
fn refuse_settings(options: &Options) -> Result<(), Failure> {
    let Some((path, _)) = options.set.first() else { return Ok(()) };
    let mistake = Diagnostic::unplaced(format!("a game that is written in Rust has no parameter `{path}` to set"));
    Err(mistake.hint("build the game with the value that you want").into())
}

fn refusal(message: impl Into<String>, hint: &str) -> Failure {
    Failure::from(Diagnostic::unplaced(message).hint(hint)).into_refusal()
}

/// Such as `[3, 1, 4]`. Of a long path, only the end.
fn listed(path: &[Branch]) -> String {
    const MOST_SHOWN: usize = 200;
    let shown = path[path.len().saturating_sub(MOST_SHOWN)..].iter().map(|branch| branch.0.to_string());
    format!("[{}{}]", if path.len() > MOST_SHOWN { "..., " } else { "" }, shown.collect::<Vec<_>>().join(", "))
}
