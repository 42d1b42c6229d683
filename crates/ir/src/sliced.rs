//! A program with only what bears on its score, and its structure otherwise as written.

use crate::Program;
use crate::passes::{Mistakes, prune};

impl Program {
    /// Without whatever cannot reach the score, an option, a `require`, an `assert` or the end of play.
    #[must_use]
    pub fn sliced(&self) -> Program {
        let mut program = self.clone();
        prune(&mut program, Mistakes::Drop);
        program
    }
}
