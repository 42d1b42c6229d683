//! Answers as text for a terminal. Each part makes a block of lines, and an answer joins its blocks.

pub(crate) mod board;
pub(crate) mod check;
mod grid;
pub(crate) mod layout;
mod measures;
pub(crate) mod odds;
pub(crate) mod plan;
pub(crate) mod play;
pub(crate) mod playtest;
pub(crate) mod policy;
mod prompt;
pub(crate) mod reasons;
pub(crate) mod sheet;
pub(crate) mod shortfall;
pub(crate) mod solution;
pub(crate) mod story;
pub(crate) mod sweep;
mod table;
pub(crate) mod tune;
pub(crate) mod words;

pub use check::checks_text;
pub(crate) use check::{check_details, checks_tally};
pub use odds::odds_text;
pub use play::play_text;
pub use playtest::playtest_text;
pub use prompt::prompt_text;
pub use sheet::sheet_text;
pub use solution::solution_text;
pub use story::recent_steps;
pub use sweep::sweep_text;
pub(crate) use sweep::{answer_words, flip_words};
pub use tune::tune_text;
