//! One play of a model, as `run` tells it.

use crate::building::{Twin, derive};
use crate::{Diagnostic, Value};

/// A value under the name of a measure or a column.
pub type Named = (String, Value);

/// What was asked, beside the model itself: enough to have the same play again.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Setup {
    /// The model's file, as the user named it.
    pub model: String,
    /// Each changed parameter's path and value, as the user wrote them.
    pub set: Vec<(String, String)>,
    /// One bot for all seats, or one each. Empty where a solver or a saved play made every choice.
    pub bots: Vec<String>,
    pub seed: u64,
    /// The name of the user's own simulator, if that played the games.
    pub simulator: Option<String>,
}

/// One play: all that happened in it, and how it ended.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Play {
    pub setup: Setup,
    pub players: usize,
    /// All that happened, in order.
    pub events: Vec<Event>,
    /// In file order, with `score` among them. Empty unless the play finished.
    pub measures: Vec<Named>,
    pub ending: Ending,
}

/// One thing that happened in a play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Choice {
        /// Such as `build` or `army[horse]`.
        decision: String,
        /// From 1.
        seat: usize,
        option: Value,
        /// What the model calls one time round this choice, such as "turn" or "round", if it has a word for it.
        unit: Option<&'static str>,
    },
    Luck {
        /// One die or card, such as `d6` or `draw(deck)`.
        roll: String,
        /// The roll that it is part of, as the model writes it, such as `3d6`.
        within: String,
        outcome: Value,
    },
    /// One `track`: a row of the turn table. Different rows may have different columns.
    Row(Vec<Named>),
    /// One `note`.
    Note(String),
    Reveal {
        value: Value,
        /// `None` for everyone.
        seat: Option<usize>,
    },
}

/// How a play ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    Finished,
    /// A `require` did not hold, or a choice had no option. The diagnostic says which.
    DeadEnd(Diagnostic),
    /// Cut short by the mistake of the `Failure` that holds this play.
    Mistake,
}

impl Play {
    /// The value of the measure of this name, if the play finished.
    pub fn measure(&self, name: &str) -> Option<&Value> {
        self.measures.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// The rows of the turn table.
    pub fn rows(&self) -> impl Iterator<Item = &[Named]> {
        self.events.iter().filter_map(|event| match event {
            Event::Row(row) => Some(row.as_slice()),
            _ => None,
        })
    }

    /// Each decision with the option taken, in order.
    pub fn plan(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.events.iter().filter_map(|event| match event {
            Event::Choice { decision, option, .. } => Some((decision.as_str(), option)),
            _ => None,
        })
    }
}
