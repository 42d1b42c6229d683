//! Seeded plays of any game by bots, and their statistics.
//!
//! One seed is one play, whoever runs the rules: a batch names a play by its seed, and the interpreter can then tell it.

mod batch;
mod bots;
mod decisions;
mod dice;
mod mean;
mod search;
mod table;
mod tally;
mod totals;

pub use batch::{Batch, Spoiled, Summary, play_batch};
pub use bots::{Bots, Company, Seated};
pub use decisions::{Decision, Decisions, OptionCounts};
pub use dice::Dice;
pub use mean::Mean;
pub use search::{Record, Searchers};
pub use table::{Onlooker, Stepped, Table};
pub use tally::Tally;
pub use totals::{Counted, Extreme, Kinds, Totals};
