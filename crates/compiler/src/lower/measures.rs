//! Measures and the goal, which are worked out when play ends.

use std::sync::Arc;

use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::{Event, Keys, Operand, Stmt, Type};
use minmaxer_syntax::tree::{Direction, Expr, Goal, Item, Name};

use super::scope::{Realm, Role};
use super::value::Value;
use super::{Lower, Lowered, Skip};
use crate::data::{PLAYER, twice};
use crate::walk;

impl<'a> Lower<'a> {
    /// Each measure stays in scope for what is below it.
    pub(super) fn measures(&mut self) {
        let mut first_goal = None;
        for item in self.model.items {
            let (name, span, value) = match item {
                Item::Measure { name, value } => (name.text.as_str(), name.span, self.measured(value)),
                Item::Goal(goal) => {
                    if let Some(first) = first_goal.replace(goal.span) {
                        let complaint = Diagnostic::mistake(goal.span, "a model has one `maximize` or `minimize`")
                            .related(first, "the other");
                        self.report(
                            complaint.hint("to break ties, list the terms together, as in `maximize output, -upkeep`"),
                        );
                        continue;
                    }
                    let score = self.goal(goal);
                    // `measure score = ...` and then `maximize score` say one thing.
                    if goal.each.is_none()
                        && walk::bare_name(&goal.terms[0]) == Some("score")
                        && self.measure("score").is_some()
                    {
                        continue;
                    }
                    ("score", goal.span, score)
                }
                _ => continue,
            };
            if let Some(first) = self.measure(name) {
                let repeated = twice(&Name { text: name.to_string(), span }, first);
                self.report(if name == "score" {
                    repeated.note("`maximize` and `minimize` make the measure `score`")
                } else {
                    repeated
                });
            }
            if let Ok(value) = &value {
                self.event(Event::Measure(name.to_string(), value.shown()));
            } else {
                self.skipped.get_or_insert(span);
            }
            self.bind(name, span, Role::Measure, value.unwrap_or(Value::Unknown));
        }
    }

    fn measure(&self, name: &str) -> Option<Span> {
        self.scope.locals.first(name).map(|binding| binding.span)
    }

    fn measured(&mut self, written: &'a Expr) -> Lowered<Value<'a>> {
        self.in_realm(Realm::Measure, |lower| {
            let value = lower.expr(written, &Type::Unknown);
            lower.storable(value, written.span)
        })
    }

    /// Gives the measure `score`.
    fn goal(&mut self, goal: &'a Goal) -> Lowered<Value<'a>> {
        self.program.goal.minimize = goal.direction == Direction::Minimize;
        self.program.goal.is_each = goal.each.is_some();
        let Some((name, written)) = &goal.each else { return self.terms(goal, true) };
        let seats = self.family(PLAYER, written.span)?;
        if walk::bare_name(written) != Some("Player") {
            return Err(self.mistake(
                written.span,
                "only players have scores of their own",
                "write `for p in Player`, or add the values up with `sum(...)`",
            ));
        }
        let mut scores = Vec::new();
        for seat in 1..=i64::from(seats.count) {
            scores.push(self.scoped(|lower| {
                lower.bind(&name.text, name.span, Role::LoopVariable, Value::member(seat, seats));
                lower.terms(goal, seat == 1)
            })?);
        }
        let all = self.blank(&Type::Array(Keys::Members(seats), Arc::new(scores[0].ty())), goal.span)?;
        for (score, offset) in scores.iter().zip(0..) {
            let own = self.item(&all, Operand::Whole(offset));
            self.store(&own, score, goal.span)?;
        }
        Ok(Value::Place(all))
    }

    /// Scores one player's terms, and gives the first.
    fn terms(&mut self, goal: &'a Goal, is_shown: bool) -> Lowered<Value<'a>> {
        let term = |written: &'a Expr| {
            let value = self.measured(written)?;
            let (operand, ty) = self.as_number(&value, written.span)?;
            self.emit(Stmt::Score { term: self.program.goal.terms.len() as u32, value: operand });
            self.program.goal.terms.push(self.kind(operand));
            Ok(Value::Scalar(operand, if ty == Type::Real { ty } else { Type::Whole }))
        };
        let terms: Vec<Lowered<Value<'a>>> = goal.terms.iter().map(term).collect();
        let terms = terms.into_iter().collect::<Lowered<Vec<_>>>()?;
        if is_shown {
            self.event(Event::Terms(terms.iter().map(Value::shown).collect()));
        }
        terms.into_iter().next().ok_or(Skip)
    }
}
