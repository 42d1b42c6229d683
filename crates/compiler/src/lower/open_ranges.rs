//! `infinity`, which stands only at an end of the range of a choice.

use minmaxer_ir::Type;
use minmaxer_syntax::tree::{Choice, Expr, ExprKind, Step};

use super::value::Value;
use super::{Lower, Lowered};
use crate::walk;

/// What `infinity` is in a program. A real holds it exactly, and it is a prime that nobody would write: 2^53 - 111.
pub const INFINITY: i64 = 9_007_199_254_740_881;

impl<'a> Lower<'a> {
    /// The source of a choice. `hint` is the type of its options, if that is known.
    pub(super) fn options_of(&mut self, choice: &'a Choice, hint: Type) -> Lowered<Value<'a>> {
        let span = choice.source.span;
        let open = match &choice.source.kind {
            ExprKind::Range { first, last, step } => Some((&**first, &**last, step)),
            _ => None,
        };
        let open = open.filter(|(first, last, _)| self.no_end(first).or(self.no_end(last)).is_some());
        let Some((first, last, step)) = open else { return Ok(self.expr(&choice.source, &Type::List(hint.into(), 0))) };
        let ends = [first, last].map(|end| self.no_end(end));
        match (step, &choice.filter) {
            _ if ends[0] == Some(INFINITY) || ends[1] == Some(-INFINITY) => {
                Err(self.mistake(span, "this range is empty", "write the lower end first, as in `0..infinity`"))
            }
            (Step::By(by), _) => Err(self.mistake(
                by.span,
                "a range with no end cannot have a step",
                "choose how many steps, in `0..infinity`, and multiply",
            )),
            (Step::One, Some(filter)) => Err(self.mistake(
                filter.span,
                "a `where` tests each option, and this range has no end",
                "write a `require` on the next line",
            )),
            _ => self.range_with([first, last], ends, step, span),
        }
    }

    /// Unless the model has its own meaning for the name.
    fn no_end(&self, end: &Expr) -> Option<i64> {
        let (written, sign) = if let ExprKind::Negate(inner) = &end.kind { (&**inner, -1) } else { (end, 1) };
        let name = walk::bare_name(written).filter(|&name| name == "infinity")?;
        let is_own = self.binding(name).is_some()
            || self.model.names.contains_key(name)
            || self.model.globals.contains_key(name);
        (!is_own).then_some(sign * INFINITY)
    }
}
