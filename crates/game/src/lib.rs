//! The interface between a game's rules and the algorithms that study them.
