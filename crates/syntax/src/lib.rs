//! The text of a Minmaxer model as a tree.

pub mod tree;
