//! The algorithms of sweeps and checks. They are handed a [`Bench`] or a stream of results, and never know how games
//! are built.

mod bench;
mod confidence;
mod flips;
mod nearest;

pub use bench::{Bench, Found, Setting, Standing, are_close, changes, is_same};
pub use confidence::{Scale, Tally};
pub use flips::{points_and_flips, tidy};
pub use nearest::{Care, Number, sensitivities};
