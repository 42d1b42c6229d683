//! Best play with secrets, against published values, closed forms and brute force.
//!
//! `MINMAXER_MODELS=10000` tries that many generated models of each kind.

mod generated;
mod known;
mod limits;
mod loops;
mod model;
mod seeing;
mod tree;
mod writer;
