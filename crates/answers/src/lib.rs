//! Minmaxer's answers as plain data. Nothing here knows how they were found, or how they are drawn.

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod building;
mod check;
mod odds;
mod play;
mod playtest;
mod policy;
mod prompt;
mod reasons;
mod sheet;
mod solution;
mod sweep;
pub mod tiles;
mod tune;
mod value;

pub use building::Build;
use building::{Twin, derive};
pub use check::{Check, CheckStatus, Checks, Comparison, Term, TermBasis};
pub use minmaxer_diagnostics::{Diagnostic, FileId, Severity, SourceFile, Sources, Span};
pub use odds::{Basis, Fates, Inexact, Mean, MeasureOdds, Odds, Tail};
pub use play::{Ending, Event, Named, Play, Setup};
pub use playtest::{
    Band, BandTurn, DecisionUse, Figure, Length, NamedGame, OptionFlag, OptionUse, Playtest, Rung, Sample,
    SearchEffort, Standing, Stopped, Unrun,
};
pub use policy::{BestPolicy, MeanUnderPolicy, Opening, PolicyTable, Situation, Trust, Weighing};
pub use prompt::Prompt;
pub use reasons::{Conflict, Margin, Method, Reasons, Requirement, Sense, Worth};
pub use sheet::{Aim, SolvedCell, SolvedConstraint, SolvedSheet};
pub use solution::{BestPlay, BotScore, Effort, Growth, Limit, Shortfall, Solution, Ties, Untaken, Verdict};
pub use sweep::{Axis, Flip, OptionWorth, Point, PointAnswer, PointStatus, Reading, Sensitivity, Sweep, SweepMethod};
pub use tune::{Quantity, Target, TuneEnding, TuneMethod, TuneStep, TunedSetting, Tuning, Varied};
pub use value::{Member, Value};

/// Why a question got no answer: mistakes in the input, found before or during play, or a refusal.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the diagnostics point into.
    pub sources: Sources,
    /// For a mistake during play, the play up to it.
    pub play: Option<Box<Play>>,
    /// Whether the input is sound, but the question is one that this version cannot answer.
    pub is_refusal: bool,
}

impl Failure {
    /// Marks the input as sound, and the question as one that cannot be answered.
    #[must_use]
    #[doc(hidden)]
    pub fn into_refusal(self) -> Self {
        Self { is_refusal: true, ..self }
    }
}

impl From<Diagnostic> for Failure {
    /// For a diagnostic that has no place in a file.
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }
}

impl std::fmt::Display for Failure {
    /// One line for each diagnostic.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            if let Some(span) = diagnostic.span {
                write!(out, "{}:{}: ", self.sources.file(span.file).name, self.sources.line(span))?;
            }
            out.write_str(&diagnostic.message)?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
