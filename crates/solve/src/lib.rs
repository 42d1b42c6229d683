//! Best play for any game.
