//! The questions that checks and targets ask about whole plays: `mean`, `percentile`, `best` and `possible`.

use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::{Operand, Type};
use minmaxer_syntax::tree::{Argument, Expr, ExprKind, Name};

use super::formulas::Asked;
use super::scope::Realm;
use super::value::Value;
use super::{Lower, Lowered, Skip};
use crate::data::{Address, Declared};

impl<'a> Lower<'a> {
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
