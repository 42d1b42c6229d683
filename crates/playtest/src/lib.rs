//! Seeded plays of any game, and their statistics.
