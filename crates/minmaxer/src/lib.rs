//! A workbench for game designers: write the rules once, then ask questions of them.
//!
//! A [`Model`] holds the rules. Each question is a method that takes [`Options`], and gives an [`Answer`] or a
//! [`Failure`]. Both are plain data, which [`report`] draws as text, JSON or CSV. Nothing here prints.
//!
//! ```
//! use minmaxer::{Model, Options, Value, Verdict};
//!
//! let rules = "param most = 5\nchoose price in 1..most\nmaximize price * (12 - price)\n";
//! let model = Model::from_text("shop.game", rules);
//! let solution = model.solve(&Options::new().set("most", 10))?;
//! let Verdict::Proven(best) = &solution.verdict else { panic!("ten options are soon tried") };
//! assert_eq!(best.terms, [Value::Whole(36)]);
//! # Ok::<(), minmaxer::Failure>(())
//! ```
//!
//! # Where to look
//!
//! | to | use |
//! |---|---|
//! | Play once, or repeat a saved play | [`Model::run`], [`Model::replay`] |
//! | Know the chances | [`Model::odds`] |
//! | Find the best play, in a model or a workbook | [`Model::solve`] |
//! | See how it plays with bots | [`Model::playtest`] |
//! | Find where the answer changes | [`Model::sweep`] with [`Over`] |
//! | Test the design, and find numbers that meet it | [`Model::check`], [`Model::tune`], [`Model::write_setting`] |
//! | Solve and playtest rules that are written in Rust | [`game`] |
//! | Prove and apply tile rules | [`tiles`] |
//! | Build an editor or another live tool | [`editing`] |
//!
//! # Reading an answer
//!
//! Every answer says how far to trust it, in an enum: [`Verdict`] and [`Trust`] for best play, [`Basis`] for a mean,
//! and [`CheckStatus`] for a check. A search that meets a limit is no failure, but an answer with a weaker label, so
//! match on the label before you use the number. Show [`Answer::warnings`] too.
//!
//! A [`Failure`] is a mistake in the input or, if [`Failure::is_refusal`], a sound question that cannot be answered.
//! [`report::failure`] draws it with its lines and hints.
//!
//! # Long questions
//!
//! A question blocks its caller, and works on threads of its own. [`Options::work`], [`Options::time`] and
//! [`Options::memory`] limit it, [`Options::stop_on`] ends it from another thread, and [`Options::on_progress`] follows
//! it. The same seed and `work` give the same answer on any number of threads.
//!
//! # What is promised
//!
//! All that is documented here keeps its name and its meaning, and a program that uses only that keeps compiling. Later
//! versions add fields and variants to the types that are marked as non-exhaustive. Wording, counted work and the plays
//! of search bots may change. Hidden items, and the crates that this one is built from, are internal.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod answer;
mod check;
pub mod cluster;
pub mod editing;
mod engine;
mod files;
pub mod game;
mod journal;
mod limits;
mod model;
mod odds;
mod options;
mod outside;
mod play;
mod playtest;
mod policy;
mod rewriting;
mod rules;
mod seating;
pub mod simulator;
mod solve;
mod sweep;
mod ties;
pub mod tiles;
mod tune;
mod workbook;
mod write;

pub use answer::Answer;
/// Which of the [`Sources`] a [`Span`] is in.
pub use minmaxer_answers::FileId;
/// One file that a model was read from.
pub use minmaxer_answers::SourceFile;
/// The files that a model was read from, which diagnostics point into.
pub use minmaxer_answers::Sources;
pub use minmaxer_answers::{Aim, SolvedCell, SolvedConstraint, SolvedSheet};
pub use minmaxer_answers::{
    Axis, Flip, OptionWorth, Point, PointAnswer, PointStatus, Reading, Sensitivity, Sweep, SweepMethod,
};
pub use minmaxer_answers::{
    Band, BandTurn, DecisionUse, Figure, Length, NamedGame, OptionFlag, OptionUse, Playtest, Prompt, Rung, Sample,
    SearchEffort, Standing, Stopped, Unrun,
};
pub use minmaxer_answers::{Basis, Fates, Inexact, Mean, MeasureOdds, Odds, Tail};
pub use minmaxer_answers::{
    BestPlay, BestPolicy, BotScore, Diagnostic, Effort, Ending, Event, Failure, Growth, Limit, MeanUnderPolicy, Member,
    Named, Opening, Play, PolicyTable, Setup, Severity, Shortfall, Situation, Solution, Span, Ties, Trust, Untaken,
    Value, Verdict, Weighing,
};
pub use minmaxer_answers::{Check, CheckStatus, Checks, Comparison, Term, TermBasis};
pub use minmaxer_answers::{Conflict, Margin, Method, Reasons, Requirement, Sense, Worth};
pub use minmaxer_answers::{Quantity, Target, TuneEnding, TuneMethod, TuneStep, TunedSetting, Tuning, Varied};
#[doc(inline)]
pub use minmaxer_report as report;
pub use model::Model;
#[doc(hidden)]
pub use options::Switches;
pub use options::{Options, Progress};
pub use play::Replay;
pub use sweep::Over;
pub use write::{Difference, Drafts, FileChange};
