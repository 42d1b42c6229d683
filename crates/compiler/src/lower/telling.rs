//! What a play tells its reader, and the conditions that it must meet.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Block, ComplaintId, Event, GAP, Operand, Phrase, Shown, Stmt, Type};
use minmaxer_syntax::tree::{Argument, Expr, ExprKind, Name, NotePart};

use super::scope::{Context, Realm, Scope};
use super::value::Value;
use super::{Lower, Lowered};
use crate::walk;

/// A failed condition shows the values of this many of its variables.
const MOST_INVOLVED: usize = 6;

impl<'a> Lower<'a> {
    pub(super) fn track(&mut self, columns: &'a [(Name, Expr)], span: Span) -> Lowered<()> {
        self.may_tell(span, "`track`")?;
        crate::data::no_repeats(columns.iter().map(|column| &column.0)).map_err(|twice| self.report(twice))?;
        let row: Vec<_> = columns.iter().map(|(name, value)| Ok((name.text.clone(), self.shown(value)?))).collect();
        let row = row.into_iter().collect::<Lowered<_>>()?;
        self.event(Event::Row(row));
        Ok(())
    }

    pub(super) fn note(&mut self, parts: &'a [NotePart], span: Span) -> Lowered<()> {
        self.may_tell(span, "`note`")?;
        let mut phrase = Phrase::default();
        for part in parts {
            match part {
                NotePart::Text(text) => phrase.text.extend(text.chars().filter(|&letter| letter != GAP)),
                NotePart::Value(value) => {
                    phrase.text.push(GAP);
                    phrase.values.push(self.shown(value)?);
                }
            }
        }
        self.event(Event::Note(phrase));
        Ok(())
    }

    pub(super) fn reveal(&mut self, value: &'a Expr, to: Option<&'a Expr>, span: Span) -> Lowered<()> {
        self.only_in_rules(span, "`reveal`")?;
        let value = self.shown(value)?;
        let to = to.map(|to| self.seat(to, false)).transpose()?.map(|(seat, _)| seat);
        self.event(Event::Reveal { value, to });
        Ok(())
    }

    fn may_tell(&mut self, span: Span, deed: &str) -> Lowered<()> {
        match self.scope.context.realm {
            Realm::Strategy | Realm::Measure => Ok(()),
            _ => self.only_in_rules(span, deed),
        }
    }

    fn shown(&mut self, written: &'a Expr) -> Lowered<Shown> {
        let value = self.expr(written, &Type::Unknown);
        Ok(self.storable(value, written.span)?.shown())
    }

    /// `all(c for x in xs)` is required of each `x` in turn, so that each is a limit with a name of its own.
    pub(super) fn require(&mut self, condition: &'a Expr) {
        if let ExprKind::Call { function, arguments } = &condition.kind
            && let [Argument { name: None, value: Expr { kind: ExprKind::Generator(generator), .. } }] = &arguments[..]
            && function.text == "all"
            && !self.model.functions.contains_key("all")
        {
            let required = self.generate(generator, &Type::Truth, &mut |lower, value, _| {
                let (holds, written) = (lower.as_truth(&value, generator.value.span)?, &generator.value);
                lower.dead_end_unless(holds, written);
                Ok(())
            });
            if required.is_err() {
                self.skipped.get_or_insert(condition.span);
            }
            return;
        }
        let holds = self.condition(condition);
        self.dead_end_unless(holds, condition);
    }

    fn dead_end_unless(&mut self, holds: Operand, condition: &'a Expr) {
        let complaint = self.unmet(condition, "`require`");
        self.branch(holds, Block::new(), vec![Stmt::DeadEnd(complaint)]);
    }

    pub(super) fn assert(&mut self, condition: &'a Expr, keyword: &str) {
        let holds = self.condition(condition);
        self.insist(holds, |lower| lower.unmet(condition, keyword));
    }

    /// Checks each `always` whose variables have all been declared by now.
    pub(super) fn invariants(&mut self) {
        let calls = std::mem::take(&mut self.calls);
        for &condition in &self.model.invariants {
            let context = Context { realm: Realm::Invariant, first_own: self.bindings + 1, ..Context::default() };
            let scope = Scope { block: Some(0), context, ..Scope::default() };
            self.read_too_early = false;
            let (check, _) = self.capture(|lower| lower.in_scope(scope, |lower| lower.assert(condition, "`always`")));
            if !self.read_too_early {
                self.append(check);
            }
        }
        self.calls = calls;
    }

    /// The complaint about a condition that is false, with the values of the variables in it.
    pub(super) fn unmet(&mut self, condition: &'a Expr, keyword: &str) -> ComplaintId {
        let mut involved: Vec<(&str, Shown)> = Vec::new();
        walk::within(condition, &mut |inner| {
            let Some(name) = walk::bare_name(inner).filter(|name| involved.iter().all(|(known, _)| known != name))
            else {
                return;
            };
            let value = self.binding(name).map(|binding| binding.value.clone()).or_else(|| self.constants.param(name));
            if let Some(value @ (Value::Scalar(..) | Value::Place(_))) =
                value.filter(|_| involved.len() < MOST_INVOLVED)
            {
                involved.push((name, value.shown()));
            }
        });
        let message = format!("this {keyword} does not hold: `{}` is false", self.quote(condition.span));
        let complaint = self.complaint(condition.span, message, &[], "");
        if !involved.is_empty() {
            let text = involved.iter().map(|(name, _)| format!("`{name}` is {GAP}")).collect::<Vec<_>>().join(", ");
            let values = involved.into_iter().map(|(_, value)| value).collect();
            self.program.complaints[complaint.0 as usize].note = Some(Phrase { text, values });
        }
        complaint
    }
}
