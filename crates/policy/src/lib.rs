//! Best play under luck, and between two opposed players.
