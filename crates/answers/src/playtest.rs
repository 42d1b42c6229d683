//! What `playtest` found. All of it is estimated, and describes these bots.

use crate::building::{Twin, derive};
use crate::{MeasureOdds, Setup, Span, Value};

/// The answer of `playtest`. All of it is estimated, and describes these bots.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Playtest {
    pub setup: Setup,
    pub players: usize,
    /// Whether the bots moved round the seats from game to game.
    pub is_rotated: bool,
    /// Whether less is better.
    pub minimize: bool,
    /// All that were played, dead ends too. Every figure below is over those that finished.
    pub games: u64,
    pub stopped: Stopped,
    pub dead_ends: u64,
    /// The first few.
    pub dead_end_games: Vec<NamedGame>,
    /// In file order, with arrays and records spread over names.
    pub measures: Vec<MeasureOdds>,
    /// For each of those that is a number or a truth.
    pub figures: Vec<Option<Figure>>,
    /// Those whose values were too many to count one by one, so that their percentiles are only near.
    pub binned: Vec<String>,
    /// Empty unless the seats have scores of their own.
    pub seats: Vec<Standing>,
    /// Empty unless, also, they have different bots.
    pub bots: Vec<Standing>,
    pub length: Option<Length>,
    pub sample: Sample,
    /// Empty unless the ladder was asked for.
    pub skill: Vec<Rung>,
    pub search: Option<SearchEffort>,
}

/// Why a playtest played no more games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stopped {
    /// All the games that were asked for were played.
    #[default]
    Games,
    /// The intervals were tight.
    Tight,
    Time,
    Work,
    Interrupted,
}

/// A mean from a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Figure {
    pub mean: f64,
    /// `None` from one game.
    pub stderr: Option<f64>,
    /// Holds the true mean in 95% of playtests. `None` for a number that was the same in all games.
    pub interval: Option<(f64, f64)>,
}

/// How a seat, or a bot, scored.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Standing {
    pub name: String,
    pub score: Figure,
    /// Its score less the mean of the others' in the same game.
    pub lead: Figure,
    /// Whether the lead is more than noise. In a fair game, 1 playtest in 20 at most says so of any.
    pub is_clear: bool,
}

/// Enough to have one game again.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct NamedGame {
    pub seed: u64,
    pub bots: Vec<String>,
}

/// How long the games were.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Length {
    /// Forced ones too.
    pub choices: Figure,
    /// The 10%, 50% and 90% percentiles of that.
    pub percentiles: [u64; 3],
    pub rolls: f64,
    /// By choices, and then by rolls: the game, and those two counts.
    pub shortest: (NamedGame, u64, u64),
    pub longest: (NamedGame, u64, u64),
}

/// What was seen inside some of the games.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Sample {
    pub games: u64,
    pub decisions: Vec<DecisionUse>,
    pub bands: Vec<Band>,
    /// Runs of statements, each from its first to its last, with the file and line of the first.
    pub unrun: Vec<Unrun>,
}

/// Lines of the model that no watched game ran.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Unrun {
    pub span: Span,
    pub file: String,
    pub lines: (usize, usize),
    /// The first of those lines.
    pub text: String,
}

/// How one decision went in the watched games.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct DecisionUse {
    pub name: String,
    pub times: u64,
    /// The times that it had one option.
    pub forced: u64,
    /// The mean number of options. `None` if it never came up, or was ever an interval of reals.
    pub branching: Option<f64>,
    /// Whether it had options that are not listed, as too many or too large.
    pub is_partial: bool,
    pub options: Vec<OptionUse>,
}

/// How often one option was offered and taken, and how its choosers scored.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct OptionUse {
    pub option: Value,
    pub offered: u64,
    pub taken: u64,
    /// The chooser's mean score when it was taken over another option, and when it was offered and not taken.
    pub score_taken: Option<f64>,
    pub score_passed: Option<f64>,
    /// Of the difference between those.
    pub stderr: Option<f64>,
    pub flag: Option<OptionFlag>,
}

/// What stands out about an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionFlag {
    NeverOffered,
    NeverTaken,
    FarStronger,
    FarWeaker,
}

/// One tracked number, by how many times its `track` has run in a game.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Band {
    pub name: String,
    /// Bands of one `track` have the same number, and the same turns.
    pub table: usize,
    pub turns: Vec<BandTurn>,
}

/// A tracked number at one turn, over the games that came so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct BandTurn {
    /// From 1. Past 64, only some are kept.
    pub turn: u64,
    /// How many games came so far.
    pub games: u64,
    pub mean: f64,
    /// 10%, 50% and 90%.
    pub percentiles: [f64; 3],
}

/// One step on the ladder of search budgets.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Rung {
    pub bot: String,
    /// The bot in the other seats, unless all seats share a score.
    pub against: Option<String>,
    pub games: u64,
    pub dead_ends: u64,
    pub score: Option<Figure>,
    /// Over the other seats or, where there are none, over the rung below.
    pub lead: Option<Figure>,
    pub is_clear: bool,
}

/// The choices that `mcts` made, and the plays that it imagined for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct SearchEffort {
    pub choices: u64,
    pub simulations: u64,
}

impl Playtest {
    /// The label, as JSON has it.
    pub fn status(&self) -> &'static str {
        if self.games > self.dead_ends { "estimated" } else { "none_found" }
    }

    /// An entry of an array goes by a name such as `score[1]`.
    pub fn measure(&self, name: &str) -> Option<&MeasureOdds> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    /// The mean of the measure of this name, if it is a number or a truth.
    pub fn figure(&self, name: &str) -> Option<Figure> {
        self.figures[self.measures.iter().position(|measure| measure.name == name)?]
    }

    /// The measures that had one value in all games, of which there were several.
    pub fn unvaried(&self) -> impl Iterator<Item = (&str, &Value)> {
        let several = self.measures.iter().filter(|measure| measure.games > Some(1) && measure.rest == 0.0);
        several.filter_map(|measure| match &measure.distribution[..] {
            [(value, _)] => Some((measure.name.as_str(), value)),
            _ => None,
        })
    }
}
