//! Tables and text files as people save them.

mod cell;
mod decimal_marks;
mod decode;
mod grid;
mod layout;
mod number;
mod rows;

use minmaxer_diagnostics::Span;

pub use cell::read_cell;
pub use decode::decode;
pub use grid::read_csv;

/// A table's cells, the header first. Empty rows and any title above the header are gone.
pub type Grid = Vec<Vec<Cell>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// As written, without the spaces and quotes round it.
    pub text: String,
    pub content: Content,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Empty,
    Whole(i64),
    /// Finite. Percentages are here too.
    Real(f64),
    Truth(bool),
    Text,
    /// Looks like a number, but cannot be read as one for sure.
    Doubtful {
        why: String,
        hint: String,
    },
}
