//! A workbook as a model: Solver's settings, and Excel's formulas in the intermediate form.
//!
//! [`Book::read`] reads the file once. [`Problem::new`] finds out what is asked of it, and works the formulas out with the
//! decision cells left open, which gives a program with one choice for each. Whatever a search makes of that program is
//! then worked out again with plain numbers, by [`Problem::solved`] and [`Problem::patched`].

mod address;
mod book;
mod calculation;
mod constraints;
mod decisions;
mod doubts;
mod formula;
mod functions;
mod graph;
mod labels;
mod problem;
mod program;
mod reach;
mod request;
mod saved;
mod settings;
mod solved;
mod sweeping;
#[cfg(test)]
mod tests;
mod value;
mod writing;

pub use book::Book;
pub use problem::{Compiled, Problem, Search};
pub use request::{Change, Request};
pub use writing::{recalculated, updated};
