//! Measures and the goal, which are worked out when play ends; and checks, `vary` and targets.

use std::sync::Arc;

use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::{Event, Keys, Operand, Stmt, Type};
use minmaxer_syntax::tree::{Argument, Direction, Expr, ExprKind, Goal, Item, Name, Step};

use super::formulas::Asked;
use super::scope::{Realm, Role};
use super::value::Value;
use super::{Lower, Lowered, Skip};
use crate::data::{Address, Declared, PLAYER, twice};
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
        self.scope.locals.iter().find(|binding| binding.name == name).map(|binding| binding.span)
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

    fn vary(&mut self, path: &'a Expr, values: &'a Expr) -> Lowered<()> {
        let current = self.without_variables(path, &Type::Unknown);
        let is_data = |name: &str| match self.model.names.get(name) {
            Some((Declared::Param(_), _)) => true,
            Some((Declared::Type(index), _)) => {
                self.model.types[*index].table().is_some() && !matches!(current, Value::Series(_))
            }
            _ => false,
        };
        let ty = if let Value::Place(_) = current { current.item_type() } else { current.ty() };
        if matches!(current, Value::Unknown) {
            return Err(Skip);
        } else if !walk::root(path).is_some_and(|(name, _)| is_data(name)) {
            return Err(self.mistake(
                path.span,
                "only parameters and the cells of tables can vary",
                "write a path such as `turns`, `Card.count` or `Card.scrap.count`",
            ));
        }
        let offered = match &values.kind {
            ExprKind::Range { first, last, step: Step::One } => {
                let ends = [first, last].map(|end| self.without_variables(end, &Type::Unknown));
                let (low, high) = (self.as_number(&ends[0], first.span)?.1, self.as_number(&ends[1], last.span)?.1);
                self.join_into(&low, &high, values.span, "this range")?
            }
            _ => {
                let source = self.without_variables(values, &Type::List(ty.clone().into(), 0));
                if source.item_type() == Type::Unknown {
                    return Err(self.unwanted(&source, values.span, "a range, an array or a type", ""));
                }
                source.item_type()
            }
        };
        if !self.fits(&offered, &ty) {
            let message = format!(
                "`{}` is {}, so it cannot be {}",
                self.quote(path.span),
                self.describe(&ty),
                self.describe(&offered)
            );
            let hint = if offered == Type::Real {
                "to allow fractions, write its value with a decimal point, as in `3.0`"
            } else {
                ""
            };
            return Err(self.mistake(values.span, message, hint));
        }
        if self.request.study { self.keep_varied(path, values) } else { Ok(()) }
    }

    /// `mean`, `percentile`, `best` or `possible`. Gives the place where the host will put its answer.
    pub(super) fn question(
        &mut self,
        name: &str,
        plain: &[&'a Expr],
        arguments: &'a [Argument],
        span: Span,
    ) -> Lowered<Value<'a>> {
        if self.scope.context.realm != (Realm::Study { asking: false }) {
            let hint = if name == "mean" { "the mean of some values is `sum(xs) / len(xs)`" } else { "" };
            return Err(self.mistake(span, format!("`{name}` asks about whole plays, so it stands only in a `check` or `target`, and not inside another"), hint));
        }
        let settings: Vec<_> = arguments
            .iter()
            .filter_map(|argument| Some(self.setting(argument.name.as_ref()?, &argument.value)))
            .collect();
        let share = plain.get(1).map_or(Ok(Operand::ZERO), |share| self.real(share))?;
        if let Operand::Real(known) = share
            && !(0.0..=1.0).contains(&known)
        {
            return Err(self.mistake(plain[1].span, "a percentile lies from 0% to 100%", "write it like `90%`"));
        }
        self.scope.context.realm = Realm::Study { asking: true };
        let value = self.discard(|lower| lower.expr(plain[0], &Type::Unknown));
        self.scope.context.realm = Realm::Study { asking: false };
        let set = settings.into_iter().filter_map(Result::transpose).collect::<Lowered<_>>()?;
        let ty = match name {
            "possible" => self.as_truth(&value, plain[0].span).map(|_| Type::Truth)?,
            "mean" => self.as_number(&value, plain[0].span).map(|_| Type::Real)?,
            "percentile" => self.as_number(&value, plain[0].span)?.1,
            _ => {
                self.discard(|lower| lower.storable(value, span)).map(|value| self.type_under_best_play(value.ty()))?
            }
        };
        let answer = self.allocate(&ty, span)?;
        self.mark_question(Asked { name, subject: plain[0], share, arguments, set, answer: &answer, span })?;
        Ok(self.read(&answer))
    }

    /// A named argument of a question: a parameter or a cell with its value, or `None` for `bots`.
    fn setting(&mut self, name: &'a Name, written: &'a Expr) -> Lowered<Option<(String, Operand, Type)>> {
        let model = self.model;
        let ty = match model.names.get(name.text.as_str()) {
            Some(&(Declared::Param(own), _)) => Some(self.param(&name.text, own, name.span)?.ty()),
            _ if name.text.contains('.') => match model.address(&name.text) {
                Ok(Address::Cell { table, column, .. }) => {
                    model.types[table].table().map(|table| table.columns[column].ty.clone())
                }
                Ok(Address::Param(_)) => None,
                Err(why) => return Err(self.report(why.at(name.span))),
            },
            _ => None,
        };
        if let Some(ty) = ty {
            let value = self.expr(written, &ty);
            return match &value {
                Value::Scalar(operand, own) if self.fits(own, &ty) => {
                    let own = if *own == Type::Truth && ty != Type::Truth { Type::Whole } else { own.clone() };
                    Ok(Some((name.text.clone(), *operand, own)))
                }
                // The parameter has a mistake of its own.
                _ if ty == Type::Unknown => Err(Skip),
                _ => Err(self.unwanted(&value, written.span, &self.describe(&ty), "")),
            };
        } else if name.text != "bots" {
            let params = model
                .names
                .iter()
                .filter(|(_, (declared, _))| matches!(declared, Declared::Param(_)))
                .map(|(name, _)| *name);
            let complaint = Diagnostic::mistake(name.span, format!("there is no parameter `{}`", name.text));
            return Err(self.report(
                complaint
                    .hint("a question can set parameters, cells, and `bots`")
                    .suggest(&name.text, params.chain(["bots"])),
            ));
        }
        let known = || {
            ["random", "best", "mcts"]
                .into_iter()
                .chain(model.strategies.iter().map(|strategy| strategy.name.text.as_str()))
        };
        let (ExprKind::Name(bots) | ExprKind::Text(bots)) = &written.kind else {
            return Err(self.mistake(
                written.span,
                "a bot's name is needed here",
                "write `bots = cautious`, or `bots = \"mcts,random\"`",
            ));
        };
        let is_known = |bot: &&str| {
            known().any(|name| name == *bot)
                || bot.strip_prefix("mcts:").is_some_and(|budget| budget.parse::<u64>().is_ok())
        };
        match bots.split(',').map(str::trim).find(|bot| !is_known(bot)) {
            Some(bot) => Err(self.report(
                Diagnostic::mistake(written.span, format!("there is no bot named `{bot}`")).suggest(bot, known()),
            )),
            None => Ok(None),
        }
    }
}
