//! The odds of small games and chains, against closed forms and brute force.

mod chains;
mod large;
