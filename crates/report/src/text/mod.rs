//! Answers as text for a terminal. Each part makes a block of lines, and an answer joins its blocks.

mod board;
mod check;
mod grid;
mod layout;
mod measures;
mod odds;
mod plan;
mod play;
mod playtest;
mod policy;
mod prompt;
mod reasons;
mod sheet;
mod shortfall;
mod solution;
mod story;
mod sweep;
mod table;
pub(crate) mod words;

pub(crate) use check::{check_details, checks_tally};
pub use check::checks_text;
pub use odds::odds_text;
pub use play::play_text;
pub use playtest::playtest_text;
pub use prompt::prompt_text;
pub use sheet::sheet_text;
pub use solution::solution_text;
pub use story::recent_steps;
pub use sweep::sweep_text;
pub(crate) use sweep::{answer_words, flip_words};
