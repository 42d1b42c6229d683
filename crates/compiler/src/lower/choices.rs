//! The `choose` statement.

use std::rc::Rc;

use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::{Block, Complaint, Event, GAP, Kind, Operand, Phrase, SiteInfo, SiteKind, Stmt, Type};
use minmaxer_syntax::tree::{Choice, Expr, ExprKind};

use super::conversions::join;
use super::options::{Holder, OptionSet};
use super::scope::Role;
use super::secrets::Secrecy;
use super::targets::Part;
use super::value::{Series, Value};
use super::{Lower, Lowered, Skip};
use crate::data::PLAYER;
use crate::walk;

impl<'a> Lower<'a> {
    pub(super) fn choice(&mut self, choice: &'a Choice, span: Span) -> Lowered<()> {
        let chooser = self.chooser(choice, span);
        let secrecy =
            chooser.as_ref().ok().filter(|_| choice.secret).map_or(Secrecy::Public, |&seat| Secrecy::SeenBy(seat));
        if choice.secret {
            self.watch_secret_choice(choice);
        }
        // The rest is read even with no chooser, for its mistakes and its type.
        let seat = chooser.as_ref().map_or(Operand::ONE, |&seat| seat);
        match walk::bare_name(&choice.target) {
            Some(name) => {
                let option = self.choose(choice, seat, Holder::Name(name, choice.target.span), span);
                let outcome = option.as_ref().map(drop).map_err(|_| Skip);
                self.declare(
                    name,
                    choice.target.span,
                    Role::Choice((self.scope.call, choice.target.span)),
                    option,
                    secrecy,
                );
                outcome.and(chooser.map(drop))
            }
            None => {
                let target = self.target(&choice.target)?;
                let option = self.choose(choice, seat, Holder::Place(target.clone()), span)?;
                if choice.secret {
                    self.leak(target.name, span);
                }
                self.store_in(&target, option, choice.source.span).and(chooser.map(drop))
            }
        }
    }

    /// An empty value of the type of some options. If they are no collection, the choice itself says so.
    pub(super) fn unchosen(&mut self, options: &'a Expr, hint: &Type) -> Lowered<Value<'a>> {
        // The ends of a range may read the items that are chosen so far. Storing a real widens the array.
        let source = match options.kind {
            ExprKind::Range { .. } => return Ok(Value::whole(0)),
            _ => self.discard(|lower| lower.expr(options, &Type::List(hint.clone().into(), 0))),
        };
        let ty = match source.item_type() {
            _ if matches!(source, Value::Unknown) => return Err(Skip),
            Type::Unknown => Type::Whole,
            ty => ty,
        };
        let place = self.blank(&ty, options.span)?;
        Ok(self.read(&place))
    }

    fn chooser(&mut self, choice: &'a Choice, span: Span) -> Lowered<Operand> {
        self.only_in_rules(span, "choose")?;
        match &choice.chooser {
            Some(written) => self.seat(written, false).map(|(seat, _)| seat),
            None if self.family(PLAYER, span)?.count == 1 => Ok(Operand::ONE),
            None => Err(self.mistake(
                span,
                "there are several players, so say who chooses",
                "write `p chooses ...`, where `p` is a player",
            )),
        }
    }

    /// Pauses for the choice, and gives the option taken.
    fn choose(&mut self, choice: &'a Choice, seat: Operand, holder: Holder<'a>, span: Span) -> Lowered<Value<'a>> {
        self.only_in_rules(span, "choose")?;
        let (name, decision) = decision_of(&holder);
        let hint = match &holder {
            Holder::Place(target) => target.ty.clone(),
            Holder::Name(..) => self.decisions.get(&name).map_or(Type::Unknown, |(ty, _)| ty.clone()),
        };
        let source = self.options_of(choice, hint).unwrap_or(Value::Unknown);
        let otherwise = choice.otherwise.as_deref().map(|body| self.no_option_block(body, span));
        let among = if let Value::Series(Series::Members(family)) = source { Some(family) } else { None };
        let source = self.without_repeats(source);
        self.check_source(choice, &source, &name)?;
        let set = Rc::new(OptionSet {
            source,
            span: choice.source.span,
            or_none: choice.or_none,
            filter: choice.filter.as_ref(),
            holder,
            scope: self.scope.clone(),
        });

        if let Some(otherwise) = otherwise {
            let any = self.has_option(&set)?;
            self.branch(any, Block::new(), otherwise);
        }
        self.invariants();
        let (free, offered) = self.capture(|lower| lower.offer(&set));
        offered?;
        let offers = self.scripted(&name, &set, seat, free);
        let message = Phrase {
            text: format!("there is no option for `{}` here", decision.text),
            values: decision.values.clone(),
        };
        let hint = Some("allow `or none`, or say what happens then with `else:`");
        let no_option = Box::new(Complaint { span, message, note: None, hint });
        let site = SiteInfo {
            span,
            kind: SiteKind::Choice {
                name,
                decision,
                unit: self.scope.context.unit,
                among,
                no_option,
                is_secret: choice.secret,
                scope: self.in_view(),
            },
        };
        let code = self.pause(site, seat, offers, if set.interval().is_some() { Kind::Real } else { Kind::Whole });
        let option = self.option_of_code(&set, code)?;
        self.event(Event::Taken(option.shown()));
        // No list holds the reals that pass, so each is tested once it is taken.
        if let (Some(filter), Some(_)) = (set.filter, set.interval()) {
            let allowed = self.allows(&set, &option)?;
            let message = format!("this `where` does not allow {GAP}");
            let complaint =
                self.complaint(filter.span, message, &[&option], "with `step any`, put the limits in the range itself");
            self.branch(allowed, Block::new(), vec![Stmt::DeadEnd(complaint)]);
        }
        Ok(option)
    }

    fn no_option_block(&mut self, body: &'a [minmaxer_syntax::tree::Stmt], span: Span) -> Block {
        if !walk::always_leaves(body) && !self.model.misread {
            let place = body.last().map_or(span, |last| last.span);
            self.mistake(
                place,
                "play cannot go on from this `else`, since nothing was chosen",
                "end it with `stop`, `break`, `continue` or `return`",
            );
        }
        self.block(body)
    }

    fn check_source(&mut self, choice: &'a Choice, source: &Value<'a>, decision: &str) -> Lowered<()> {
        let (span, ty) = (choice.source.span, source.item_type());
        if ty == Type::Unknown {
            return Err(self.discard(|lower| lower.length(source, span)).err().unwrap_or(Skip));
        } else if choice.or_none && !matches!(ty, Type::Member(_)) {
            return Err(self.mistake(
                span,
                format!("`or none` is for members, and each option here is {}", self.describe(&ty)),
                "add an option that stands for nothing, such as 0",
            ));
        }
        if let (Value::Series(Series::Interval { .. }), Some(filter), Some(_)) =
            (source, &choice.filter, &choice.otherwise)
        {
            let message = "with `step any`, there is no telling whether this `where` leaves an option, so the `else` could not run";
            return Err(self.mistake(filter.span, message, "put the limits in the range itself, or give it a step"));
        }
        let (known, first) = self.decisions.entry(decision.to_string()).or_insert((ty.clone(), span)).clone();
        if join(&known, &ty).is_none() {
            let message =
                format!("`{decision}` is {} here, and {} elsewhere", self.describe(&ty), self.describe(&known));
            let hint = "choices that share a name are one decision; give one of them another name";
            return Err(self.report(Diagnostic::mistake(span, message).related(first, "the other choice").hint(hint)));
        }
        Ok(())
    }
}

/// The name of a decision without its keys, and with them.
fn decision_of(holder: &Holder<'_>) -> (String, Phrase) {
    let (root, parts) = match holder {
        Holder::Name(name, _) => (*name, &[][..]),
        Holder::Place(target) => (target.name, &target.parts[..]),
    };
    let (mut name, mut phrase) = (root.to_string(), Phrase { text: root.to_string(), values: Vec::new() });
    for part in parts {
        match part {
            Part::Field(_, field) => {
                [&mut name, &mut phrase.text].into_iter().for_each(|text| text.extend([".", field]))
            }
            Part::Key { key, .. } => {
                phrase.text.extend(['[', GAP, ']']);
                phrase.values.push(key.shown());
            }
        }
    }
    (name, phrase)
}
