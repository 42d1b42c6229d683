//! Minmaxer's answers as text, JSON, CSV, workbooks and pages.
//!
//! Every function for text returns whole lines, each with its line end, or else nothing. The same answer gives the same bytes.

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod book;
mod check;
mod columns;
mod csv;
mod diagnostics;
mod gap;
mod json;
mod odds;
mod page;
mod playtest;
mod printable;
mod reasons;
mod sheet;
mod sweep;
mod text;
mod tiles;
mod tune;

pub use crate::csv::{play_csv, policy_csv};
pub use book::playtest_book;
pub use book::sheet_book;
pub use book::{Book, odds_book, play_book, solution_book};
pub use book::{checks_book, sweep_book};
pub use check::{checks_json, checks_junit};
pub use diagnostics::{diagnostics, failure};
pub use json::{FORMAT, play_json, solution_json, value_json};
pub use odds::{odds_csv, odds_json};
pub use page::{PAGE_STYLE, Page, tile_check_page, tiling_page};
pub use page::{checks_page, odds_page, play_page, playtest_page, sheet_page, solution_page, sweep_page, tune_page};
pub use playtest::playtest_json;
pub use sheet::sheet_json;
pub use sweep::sweep_json;
pub use text::sheet_text;
pub use text::{checks_text, sweep_text};
pub use text::{odds_text, play_text, solution_text};
pub use text::{playtest_text, prompt_text};
pub use tiles::{tile_check_json, tile_check_text, tiling_json, tiling_text};
pub use {book::tune_book, text::tune_text, tune::tune_json};

// What only the library and the command need.
#[doc(hidden)]
pub use {diagnostics::dead_end, page::RulePicture, page::rules_page, text::recent_steps, tiles::saved_json};
