//! Seeded plays of any game by bots, and their statistics.
//!
//! One seed is one play, whoever runs the rules: a batch names a play by its seed, and the interpreter can then tell it.

mod batch;
mod dice;
mod mean;

pub use batch::{Batch, Spoiled, Summary, play_batch};
pub use dice::Dice;
pub use mean::Mean;
