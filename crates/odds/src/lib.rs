//! Exact odds for any game.

pub mod chain;
pub mod components;
