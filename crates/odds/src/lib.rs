//! The odds of any game, with its choices left to their weights.
//!
//! [`exact_odds`] merges equal positions into a Markov chain, and solves it. Where that is too large, [`sampled_odds`]
//! estimates the same things from seeded plays. The solvers of best play share [`chain`] and [`components`].

pub mod chain;
mod columns;
pub mod components;
mod exact;
mod explore;
mod flow;
mod graph;
mod paths;
mod playing;
mod question;
mod sampling;
mod sums;
mod survey;
mod table;

pub use columns::most_values;
pub use exact::exact_odds;
pub use question::{
    Column, Distribution, Exact, ExactColumn, Fates, Kind, Moments, Needs, Sampled, SampledColumn, Settings, Tail,
    TooLarge, Unlisted, Worked,
};
pub use sampling::sampled_odds;
