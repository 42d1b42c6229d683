//! Exact odds for any game.
