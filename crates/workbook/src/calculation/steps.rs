//! The limit on the work of formulas, and what each kind of work counts for.
//!
//! A step is the adding of one known number of a range, about 10 ns in a release build. The other weights were set from the
//! workbooks in `benchmarks/scale_cases.py`, so that the limit is met after about the same time whatever is done.

use super::{Calculation, Cause, Flow};

pub(super) const MOST: u64 = 200_000_000;
const MOST_NODES: usize = 3_000_000;

/// Reading a cell that may hold anything.
pub(crate) const READ: u64 = 3;
/// And more for a cell that is not next to one just read.
pub(crate) const SEARCHED: u64 = 8;
/// Filing a cell, or asking an index.
pub(crate) const INDEXED: u64 = 30;
/// A reference, constant, operator or call in a formula.
pub(crate) const PART: u64 = 6;
/// Applying a function once, beside what it reads.
pub(crate) const CALL: u64 = 16;
/// An operator or a test, for one value of an array.
pub(crate) const ELEMENT: u64 = 5;
/// Writing a number as a text.
pub(crate) const WRITTEN: u64 = 40;

impl Calculation<'_> {
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Flow<()> {
        self.owe(steps);
        if self.steps.saturating_add(self.graph.steps) > MOST {
            Err(Cause::TooMuchWork.into())
        } else if self.graph.nodes.len() > MOST_NODES {
            Err(Cause::TooManyOperations.into())
        } else {
            Ok(())
        }
    }

    /// For work that cannot stop. The next [`Calculation::spend`] does.
    #[inline]
    pub fn owe(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps);
    }
}
