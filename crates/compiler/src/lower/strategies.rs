//! Strategies. One that is in use is worked out just before each of its choices, and leaves that choice one option.

use std::rc::Rc;

use minmaxer_diagnostics::{Diagnostic, Severity, Span, listing};
use minmaxer_ir::{Block, GAP, Op, Operand, SlotId, Stmt, Type};
use minmaxer_syntax::tree::{Expr, ExprKind, Strategy};

use super::options::{Holder, OptionSet};
use super::scope::{Realm, Role};
use super::targets::Part;
use super::value::{Series, Value};
use super::{Lower, Lowered};
use crate::data::PLAYER;
use crate::walk;

/// Where a strategy leaves its answer.
#[derive(Clone, Copy)]
struct Answer {
    is_given: SlotId,
    code: SlotId,
}

/// The decision that a line is for, without its keys, and the keys.
fn heading(written: &Expr) -> (String, Vec<&Expr>) {
    match &written.kind {
        ExprKind::Name(name) => (name.clone(), Vec::new()),
        ExprKind::Field(base, field) => {
            let (name, keys) = heading(base);
            (format!("{name}.{}", field.text), keys)
        }
        ExprKind::Index(base, key) => {
            let (name, mut keys) = heading(base);
            keys.push(key);
            (name, keys)
        }
        _ => Default::default(),
    }
}

impl<'a> Lower<'a> {
    pub(super) fn check_bots(&mut self) {
        let (bots, players) = (&self.request.bots, self.program.players);
        let known =
            || ["random"].into_iter().chain(self.model.strategies.iter().map(|strategy| strategy.name.text.as_str()));
        let complaint = match bots.iter().find(|bot| known().all(|name| name != *bot)) {
            Some(bot) => Diagnostic::unplaced(format!("there is no bot named `{bot}`"))
                .hint(format!("this model has {}", listing(known().chain(["mcts", "best"]))))
                .suggest(bot, known().chain(["mcts", "best"])),
            None if bots.len() > 1 && bots.len() != players && players > 0 => {
                let seats = if players == 1 { "1 player".to_string() } else { format!("{players} players") };
                Diagnostic::unplaced(format!("{} bots are named, and the game has {seats}", bots.len()))
                    .hint("name one bot for all seats, or one for each")
            }
            None => return,
        };
        self.report(complaint);
    }

    /// Writes what the strategies in use make of a choice, and gives its offers. `free` offers every option.
    pub(super) fn scripted(&mut self, decision: &str, set: &Rc<OptionSet<'a>>, seat: Operand, free: Block) -> Block {
        let speaks =
            |strategy: &&&'a Strategy| strategy.lines.iter().any(|(written, _)| heading(written).0 == decision);
        let (model, bots) = (self.model, &self.request.bots);
        let code = self.fresh(if set.interval().is_some() { &Type::Real } else { &Type::Whole });
        let answer = Answer { is_given: self.fresh(&Type::Truth), code };
        let mut arms = Vec::new();
        for &strategy in model.strategies.iter().filter(speaks) {
            let seats: Vec<i64> =
                (1..).zip(bots).filter(|(_, bot)| **bot == strategy.name.text).map(|(seat, _)| seat).collect();
            self.peeking = if seats.is_empty() { Severity::Warning } else { Severity::Mistake };
            let (body, ()) = self.capture(|lower| lower.strategy(strategy, decision, set, seat, answer));
            let (before, plays) = self.capture(|lower| {
                seats.iter().fold(Operand::Whole((bots.len() == 1).into()), |so_far, &own| {
                    let here = lower.op(Op::Equal, seat, own);
                    if so_far == Operand::ONE { so_far } else { lower.op(Op::Max, so_far, here) }
                })
            });
            arms.extend((!seats.is_empty()).then_some((before, plays, body)));
        }
        if arms.is_empty() {
            return free;
        }
        self.assign(answer.is_given, 0);
        self.assign(code, Operand::from_bits(0, self.kind(code.into())));
        // With no option there is nothing to ask a bot.
        let any = self.has_option(set).unwrap_or(Operand::ONE);
        self.when(any, |lower| lower.chain(arms, Block::new()));
        let only = match set.interval() {
            Some(_) => Stmt::OfferInterval { low: code.into(), high: code.into() },
            None => Stmt::OfferSpan { first: code.into(), count: Operand::ONE },
        };
        vec![Stmt::If { test: answer.is_given.into(), yes: vec![only], no: free }]
    }

    /// The first line whose keys fit gives the answer.
    fn strategy(
        &mut self,
        strategy: &'a Strategy,
        decision: &str,
        set: &Rc<OptionSet<'a>>,
        seat: Operand,
        answer: Answer,
    ) {
        let Ok(seats) = self.family(PLAYER, strategy.name.span) else { return };
        let calls = std::mem::take(&mut self.calls);
        let mut arms = Vec::new();
        for (written, value) in strategy.lines.iter().filter(|(written, _)| heading(written).0 == decision) {
            self.in_realm(Realm::Strategy, |lower| {
                lower.scope.context.viewer = Some(seat).filter(|_| lower.model.has_secrets);
                lower.bind("me", strategy.name.span, Role::Given, Value::member(seat, seats));
                lower.bind("options", strategy.name.span, Role::Given, Value::Series(Series::Options(set.clone())));
                let (before, fits) = lower.capture(|lower| lower.keys_fit(written, &set.holder));
                let (body, answered) = lower.capture(|lower| lower.answer(strategy, value, set, answer));
                match fits.and_then(|fits| answered.map(|()| fits)) {
                    Ok(fits) => arms.push((before, fits, body)),
                    Err(_) => drop(lower.skipped.get_or_insert(value.span)),
                }
            });
        }
        self.calls = calls;
        self.chain(arms, Block::new());
    }

    /// In `army[horse] = ...` the key must be that of the choice. In `army[t] = ...`, a `t` that means nothing else
    /// stands for any key.
    fn keys_fit(&mut self, written: &'a Expr, holder: &Holder<'a>) -> Lowered<Operand> {
        let parts = if let Holder::Place(target) = holder { &target.parts[..] } else { &[] };
        let mut actual = parts
            .iter()
            .filter_map(|part| if let Part::Key { key, span, .. } = part { Some((key, *span)) } else { None });
        let mut fits = Operand::ONE;
        for key in heading(written).1 {
            let (own, span) =
                actual.next().ok_or_else(|| self.mistake(key.span, "the choice has no such key", "remove it"))?;
            let is_free = |name: &&str| {
                self.binding(name).is_none()
                    && !self.model.names.contains_key(name)
                    && !self.model.members.contains_key(*name)
            };
            if let Some(name) = walk::bare_name(key).filter(is_free) {
                self.bind(name, key.span, Role::Given, own.clone());
                continue;
            }
            let wanted = self.expr(key, &own.ty());
            let same = self.equal((own, span), (&wanted, key.span))?;
            fits = self.both(fits, same);
        }
        Ok(fits)
    }

    fn answer(
        &mut self,
        strategy: &Strategy,
        written: &'a Expr,
        set: &Rc<OptionSet<'a>>,
        answer: Answer,
    ) -> Lowered<()> {
        let wanted = self.expr(written, &set.source.item_type());
        let given = (&wanted, written.span);
        let is_legal = match (&set.source, set.interval()) {
            (_, Some((low, high))) => {
                let real = self.as_real(&wanted, written.span)?;
                let raised = self.op(Op::RealMax, real, low);
                let inside = self.op(Op::RealMin, raised, high);
                self.assign(answer.code, inside);
                self.contains((&set.source, set.span), given)?
            }
            (Value::Series(Series::Wholes { .. }), _) if set.is_plain() && wanted.ty() == Type::Whole => {
                let code = self.as_whole(&wanted, written.span)?;
                self.assign(answer.code, code);
                self.contains((&set.source, set.span), given)?
            }
            _ => self.find_option(set, given, answer.code)?,
        };
        self.insist(is_legal, |lower| {
            let message = format!("the strategy `{}` gives {GAP}, which is not an option here", strategy.name.text);
            lower.complaint(
                written.span,
                message,
                &[&wanted],
                "`options` lists what is legal, as in `x if x in options else options[1]`",
            )
        });
        self.assign(answer.is_given, 1);
        Ok(())
    }

    fn find_option(&mut self, set: &OptionSet<'a>, wanted: (&Value<'a>, Span), code: SlotId) -> Lowered<Operand> {
        let found = self.variable(&Type::Truth, 0);
        self.labelled(|lower, done| {
            lower.each_option(set, &mut |lower, option, own| {
                let (same, own) = (lower.equal((&option, set.span), wanted)?, lower.as_whole(&own, set.span)?);
                lower.branch(
                    same,
                    vec![Stmt::copy(code, own), Stmt::copy(found, Operand::ONE), Stmt::Break(done)],
                    Block::new(),
                );
                Ok(())
            })
        })?;
        Ok(found.into())
    }

    pub(super) fn unused_strategy_lines(&mut self) {
        if self.skipped.is_some() || self.model.misread {
            return;
        }
        for (written, _) in self.model.strategies.iter().flat_map(|strategy| &strategy.lines) {
            let (name, known) = (heading(written).0, || self.decisions.keys().map(String::as_str));
            if !self.decisions.contains_key(&name) {
                let complaint = Diagnostic::mistake(written.span, format!("no choice is named `{name}`"));
                self.report(
                    complaint.hint(format!("the model's decisions are {}", listing(known()))).suggest(&name, known()),
                );
            }
        }
    }
}
