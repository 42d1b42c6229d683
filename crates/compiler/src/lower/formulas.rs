//! Keeps checks and targets as formulas, and adds the subjects of their questions to a model as measures.

use std::sync::Arc;

use minmaxer_diagnostics::Span;
use minmaxer_ir::study::{Asking, Formula, Given, Mark, QuestionKind, Subject};
use minmaxer_ir::{Block, Event, Operand, SiteKind, Stmt, Type};
use minmaxer_syntax::tree::{Argument, Direction, Expr, ExprKind, Item};

use super::scope::{Realm, Role};
use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};
use crate::walk;

/// A question whose parts have been lowered.
pub(super) struct Asked<'a, 'b> {
    pub name: &'b str,
    pub subject: &'a Expr,
    pub share: Operand,
    pub arguments: &'a [Argument],
    pub set: Vec<(String, Operand, Type)>,
    pub answer: &'b Place,
    pub span: Span,
}

impl<'a> Lower<'a> {
    pub(super) fn studies(&mut self) {
        for item in self.model.items {
            self.in_realm(Realm::Study { asking: false }, |lower| match item {
                Item::Check { name, condition } => lower.check(&name.text, condition),
                Item::Target { direction, value } => lower.tuning_target(*direction, value),
                Item::Vary { path, values } => drop(lower.vary(path, values)),
                _ => {}
            });
        }
    }

    fn check(&mut self, name: &str, condition: &'a Expr) {
        let (body, result) = self.capture(|lower| lower.condition(condition));
        self.study.checks.push(Formula { name: name.to_string(), span: condition.span, minimize: false, body, result });
    }

    fn tuning_target(&mut self, direction: Direction, value: &'a Expr) {
        let (body, Ok(result)): (Block, _) = self.capture(|lower| lower.real(value)) else { return };
        let (name, minimize) = (self.on_one_line(value.span), direction == Direction::Minimize);
        self.study.targets.push(Formula { name, span: value.span, minimize, body, result });
    }

    /// The source without its comments and line breaks.
    fn on_one_line(&self, span: Span) -> String {
        let lines = self.sources.text(span).lines();
        let code = lines
            .map(|line| line.split_once('#').filter(|(code, _)| !code.contains('"')).map_or(line, |parts| parts.0));
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    fn mark(&mut self, mark: Mark) {
        self.emit(Stmt::Score { term: self.study.marks.len() as u32, value: Operand::ZERO });
        self.study.marks.push(mark);
    }

    pub(super) fn mark_comparison(&mut self, sides: [(&Value<'a>, Span); 2], holds: Operand) {
        if let [(Value::Scalar(a, ours), left), (Value::Scalar(b, theirs), right)] = sides
            && self.request.study
            && self.scope.context.realm == (Realm::Study { asking: false })
            && ours.is_number()
            && theirs.is_number()
        {
            self.mark(Mark::Compare { span: left.to(right), sides: [*a, *b], holds });
        }
    }

    /// The type of `best(x)`, which is a mean where best play is not one play.
    pub(super) fn type_under_best_play(&self, ty: Type) -> Type {
        fn averaged(ty: &Type) -> Type {
            match ty {
                Type::Array(keys, item) => Type::Array(*keys, Arc::new(averaged(item))),
                _ if ty.is_number() => Type::Real,
                _ => ty.clone(),
            }
        }
        let has_luck =
            self.program.sites.iter().any(|site| matches!(site.kind, SiteKind::Luck { for_bots: false, .. }));
        let is_mixed = self.model.has_secrets && self.program.players > 1;
        if self.request.study && (has_luck || is_mixed) { averaged(&ty) } else { ty }
    }

    pub(super) fn mark_question(&mut self, asked: Asked<'a, '_>) -> Lowered<()> {
        if !self.request.study {
            return Ok(());
        }
        let mut variables = Vec::new();
        let mut bots = Vec::new();
        for argument in asked.arguments {
            let is_bots = argument.name.as_ref().is_some_and(|name| asked.set.iter().all(|set| set.0 != name.text));
            if let (true, ExprKind::Name(names) | ExprKind::Text(names)) = (is_bots, &argument.value.kind) {
                bots = names.split(',').map(|name| name.trim().to_string()).collect();
                continue;
            }
            let mut names = Vec::new();
            walk::within(&argument.value, &mut |inner| names.extend(walk::bare_name(inner)));
            for name in names {
                let Some(binding) = self.binding(name).filter(|binding| binding.role != Role::Measure) else {
                    continue;
                };
                let (value, is_read) = (binding.value.clone(), std::ptr::eq(&argument.value, asked.subject));
                match variables.iter_mut().find(|(own, _, _): &&mut (String, _, bool)| own == name) {
                    Some(known) => known.2 |= is_read,
                    None => variables.push((name.to_string(), self.storable(value, asked.span)?.shown(), is_read)),
                }
            }
        }
        let kind = match asked.name {
            "mean" => QuestionKind::Mean,
            "percentile" => QuestionKind::Percentile(0.0),
            "best" => QuestionKind::Best,
            _ => QuestionKind::Possible,
        };
        let own = self.own_measure(asked.subject).map(String::from);
        self.mark(Mark::Ask(Box::new(Asking {
            kind,
            share: asked.share,
            span: asked.span,
            text: self.on_one_line(asked.span),
            subject: asked.subject.span,
            subject_name: own.unwrap_or_else(|| format!("({})", self.on_one_line(asked.subject.span))),
            variables,
            set: asked.set,
            bots,
            answer: Value::Place(asked.answer.clone()).shown(),
        })));
        Ok(())
    }

    /// The measure that an expression is, if it is no more than that.
    fn own_measure(&self, written: &'a Expr) -> Option<&'a str> {
        walk::bare_name(written).filter(|name| self.binding(name).is_some_and(|binding| binding.role == Role::Measure))
    }

    /// Adds a measure for each subject of the request.
    pub(super) fn subjects(&mut self) {
        let subjects = &self.request.subjects;
        for (number, subject) in subjects.iter().enumerate() {
            let is_new = subjects[..number].iter().all(|earlier| earlier.name != subject.name);
            if is_new && self.in_realm(Realm::Study { asking: true }, |lower| lower.subject(subject)).is_err() {
                self.skipped.get_or_insert(subject.span);
            }
        }
    }

    fn subject(&mut self, subject: &'a Subject) -> Lowered<()> {
        let written = self.written_at(subject.span).ok_or(Skip)?;
        for given in &subject.given {
            let value = self.given(given, subject.span)?;
            self.bind(&given.name, subject.span, Role::LoopVariable, value);
        }
        if self.own_measure(written) != Some(&subject.name) {
            let value = self.expr(written, &Type::Unknown);
            let value = self.storable(value, written.span)?;
            self.event(Event::Measure(subject.name.clone(), value.shown()));
        }
        Ok(())
    }

    fn given(&mut self, given: &Given, span: Span) -> Lowered<Value<'a>> {
        // The question may have changed the number of seats or cells.
        let ty = match given.ty {
            Type::Member(family) => Type::Member(self.family(family.index as usize, span)?),
            ref other => other.clone(),
        };
        let leaves = ty.leaves().into_iter().zip(&given.cells);
        let slots = leaves.map(|(leaf, cells)| self.constant_row(leaf.kind, cells.clone())).collect();
        Ok(self.read(&Place { slots, index: Operand::ZERO, ty }))
    }

    /// The outermost expression at a place in a check, a target or a function.
    fn written_at(&self, span: Span) -> Option<&'a Expr> {
        let overlaps = |own: Span| own.file == span.file && own.start <= span.end && span.start <= own.end;
        let mut found = None;
        let mut look =
            |expr: &'a Expr| walk::within(expr, &mut |inner| found = found.or((inner.span == span).then_some(inner)));
        for item in self.model.items {
            match item {
                Item::Check { condition: expr, .. } | Item::Target { value: expr, .. } if overlaps(expr.span) => {
                    look(expr)
                }
                Item::Func(func) => {
                    walk::statements(&func.body, &mut |stmt| walk::parts(stmt).0.into_iter().for_each(&mut look))
                }
                _ => {}
            }
        }
        found
    }
}
