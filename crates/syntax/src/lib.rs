//! The text of a Minmaxer model as a tree.
//!
//! `scan` cuts the text into lines of tokens, `layout` turns their indentation into tokens too, and `parser` reads the
//! result by recursive descent. Each stage reads on after a mistake, and all of them together take linear time.

mod complaints;
mod layout;
mod literal;
mod parser;
mod scan;
mod table;
mod token;
pub mod tree;

use minmaxer_diagnostics::{Diagnostic, FileId};

/// How deep blocks, brackets and chains such as `not not x` or `a.b.c` may nest, all counted together.
pub const MOST_NESTING: usize = 100;

/// Reads one file, whose text has no byte order mark and `\n` for every line end.
///
/// The diagnostics come in file order, at most one for a line and its continuations. The tree holds whatever could be
/// understood, with [`tree::ExprKind::Broken`] for values that could not. It is never more than about 1,200 levels
/// deep, so it is safe to recurse on.
pub fn parse(file: FileId, text: &str) -> (tree::File, Vec<Diagnostic>) {
    let mut complaints = complaints::Complaints::new(file);
    let lines = scan::lines(text, &mut complaints);
    let tokens = layout::tokens(lines, text, &mut complaints);
    let tree = parser::file(text, tokens, &mut complaints);
    (tree, complaints.into_diagnostics())
}
