//! Why a formula cannot be worked out, and how to say so.

use std::rc::Rc;

use minmaxer_diagnostics::Diagnostic;

use crate::address::Cell;
use crate::book::Book;

pub(crate) type Flow<T> = Result<T, Stop>;

pub(crate) enum Stop {
    /// This cell is to be worked out first.
    Deep(Cell),
    /// In the formula at hand.
    Here(Cause),
    /// In a cell that it reads.
    Earlier(Rc<Trouble>),
}

pub(crate) struct Trouble {
    /// `None` for a formula that stands in no cell.
    pub cell: Option<Cell>,
    pub cause: Cause,
}

pub(crate) enum Cause {
    /// One of Excel's, or a macro.
    Function(String),
    Random(String),
    /// Says what it is, to follow "uses".
    Unsupported(String),
    Link,
    Circular,
    /// Of names, which may be functions that call themselves.
    TooDeep,
    /// An array that spills would now fill other cells than it did when it was saved.
    Resized,
    /// A place, a count or a text depends on the decisions in too many ways to list.
    Varied,
    TooLarge,
    TooMuchWork,
    TooManyOperations,
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Stop::Here(cause)
    }
}

impl Cause {
    pub fn is_limit(&self) -> bool {
        matches!(self, Cause::TooMuchWork | Cause::TooManyOperations)
    }
}

impl Trouble {
    /// `subject` names a formula that stands in no cell.
    pub fn diagnostic(&self, book: &Book, home: u32, subject: &str) -> Diagnostic {
        let subject = self.cell.map_or_else(|| subject.into(), |cell| format!("the cell {}", book.address(cell, home)));
        let (what, hint) = match &self.cause {
            Cause::Function(name) => (
                format!("uses `{name}`, which is a macro or a function that Minmaxer does not have"),
                "macros never run here; write this formula with the functions listed in docs/solver-workbooks.md",
            ),
            Cause::Random(name) => (
                format!("uses `{name}`, which gives another number each time"),
                "give it a cell of its own, which then keeps its saved value, or model the luck in a `.game` file",
            ),
            Cause::Unsupported(what) => (format!("uses {what}"), "write this formula in another way"),
            Cause::Link => (
                "reads another workbook, whose values are not saved in this one".into(),
                "links are never followed; copy the values into this workbook",
            ),
            Cause::Circular => (
                "is part of a circular reference".into(),
                "make it a decision cell, with a constraint that it equals its formula",
            ),
            Cause::TooDeep => (
                "uses names inside each other more than 1,024 deep, the limit".into(),
                "if a `LAMBDA` calls itself, see that it stops whatever the decision cells hold; or else keep some steps in cells",
            ),
            Cause::Resized => (
                "spills over another number of cells than when the workbook was saved".into(),
                "its size cannot change here; put the new values into the spreadsheet and save it, or give the array a fixed size",
            ),
            Cause::Varied => (
                "makes a text, a count or a place from a number that can take more than 10,000 values".into(),
                "give the decision cells behind it bounds, and make them whole",
            ),
            Cause::TooLarge => {
                ("works on an array of more than 4,000,000 values, the limit".into(), "use smaller ranges")
            }
            Cause::TooMuchWork => (
                "takes the formulas past 200,000,000 steps, the limit for a workbook".into(),
                "use smaller ranges, or paste as values what does not change",
            ),
            Cause::TooManyOperations => (
                "takes the model past 3,000,000 operations on decisions, the limit for a workbook".into(),
                "use fewer decision cells, or smaller ranges",
            ),
        };
        let mut diagnostic = Diagnostic::unplaced(format!("{subject} {what}")).hint(hint);
        let formula = self.cell.and_then(|cell| book.cells.get(&cell)?.formula.as_deref());
        if let Some(formula) = formula.filter(|formula| !formula.text.is_empty()) {
            let text: String = formula.text.chars().take(200).collect();
            diagnostic.notes.push(match Some(formula.origin) == self.cell {
                true => format!("its formula is ={text}"),
                false => format!("its formula is filled from {}: ={text}", book.address(formula.origin, home)),
            });
        }
        diagnostic
    }
}
