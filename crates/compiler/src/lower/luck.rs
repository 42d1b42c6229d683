//! Pauses for luck, and the dice and chances that use them. Each die is a pause of its own.

use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_game::{LEAST_ALLOWANCE, Site};
use minmaxer_ir::{
    Block, Event, GAP, Keys, Kind, MOST_COPIES, Op, Operand, PauseStmt, Range, SiteInfo, SiteKind, Stmt, Type,
};
use minmaxer_syntax::tree::{Argument, Binary, Expr, ExprKind};

use super::arithmetic::Written;
use super::scope::Realm;
use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};

impl<'a> Lower<'a> {
    /// Writes a pause, and gives the code of the branch taken.
    pub(super) fn pause(&mut self, site: SiteInfo, player: Operand, offers: Block, kind: Kind) -> Operand {
        let into = self.program.add_slot(kind, None, Range::ANY);
        self.emit(Stmt::Pause(Box::new(PauseStmt {
            site: Site(self.program.sites.len() as u32),
            player,
            offers,
            into,
        })));
        self.program.sites.push(site);
        into.into()
    }

    /// One roll. `outcome` turns the code of a branch into its value, and does nothing else.
    pub(super) fn luck(
        &mut self,
        (roll, span): (String, Span),
        offer: impl FnOnce(&mut Self) -> Lowered<()>,
        outcome: impl FnOnce(&mut Self, Operand) -> Lowered<Value<'a>>,
    ) -> Lowered<Value<'a>> {
        let realm = self.scope.context.realm;
        if !matches!(realm, Realm::Rules | Realm::Strategy | Realm::Measure) {
            return Err(self.mistake(
                span,
                format!("{} may not roll", realm.name()),
                match realm {
                    Realm::Study { .. } => "roll in the rules; the chance that something is true is its `mean(...)`",
                    _ => "roll in the rules, and keep the result in a variable",
                },
            ));
        }
        let (offers, offered) = self.capture(offer);
        offered?;
        let site = SiteInfo { span, kind: SiteKind::Luck { roll, for_bots: realm == Realm::Strategy } };
        let code = self.pause(site, Operand::ONE, offers, Kind::Whole);
        let value = outcome(self, code)?;
        self.event(Event::Taken(value.shown()));
        Ok(value)
    }

    pub(super) fn as_written(&self, span: Span) -> (String, Span) {
        (self.quote(span), span)
    }

    fn one_die(&mut self, sides: Operand, roll: (String, Span)) -> Lowered<Operand> {
        let span = roll.1;
        let offer = |lower: &mut Self| {
            let count = lower.within(sides, Range(1, i64::MAX), |lower| {
                lower.complaint(span, format!("a die cannot have {GAP} sides"), &[&Value::whole(sides)], "")
            });
            lower.emit(Stmt::OfferSpan { first: Operand::ONE, count });
            Ok(())
        };
        let face = self.luck(roll, offer, |_, code| Ok(Value::whole(code)))?;
        self.as_whole(&face, span)
    }

    pub(super) fn die(&mut self, sides: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let sides = self.whole(sides)?;
        self.one_die(sides, self.as_written(span)).map(Value::whole)
    }

    /// `3d6`.
    pub(super) fn dice(&mut self, count: i64, sides: i64, span: Span) -> Lowered<Value<'a>> {
        let roll = (format!("d{sides}"), span);
        if count == 1 {
            return self.one_die(sides.into(), roll).map(Value::whole);
        } else if count > MOST_COPIES || count.checked_mul(sides).is_none() {
            return Err(self.mistake(
                span,
                "these are too many dice, or too large",
                format!("one roll has {MOST_COPIES} dice at most"),
            ));
        }
        let total = self.variable(&Type::Whole, 0);
        self.count_down(count.into(), |lower| {
            lower.one_die(sides.into(), roll).map(|face| lower.increase(total, face))
        })?;
        Ok(Value::whole(total))
    }

    /// `onto` is a bag that the dice are about to be added to.
    pub(super) fn roll(
        &mut self,
        count: &'a Expr,
        die: &'a Expr,
        onto: Option<Written<'_, 'a>>,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let dice = self.whole(count)?;
        let sides = match &die.kind {
            ExprKind::Dice { count: 1, sides } => Some(*sides),
            ExprKind::Call { function, arguments }
                if function.text == "die" && arguments.len() == 1 && !self.model.functions.contains_key("die") =>
            {
                let sides = self
                    .try_constant(&arguments[0].value)
                    .unwrap_or_else(|| self.expr(&arguments[0].value, &Type::Unknown));
                self.as_whole(&sides, die.span)?.bits()
            }
            ExprKind::Broken => return Err(Skip),
            _ => None,
        };
        let Some(sides) = sides.filter(|&sides| sides >= 1) else {
            let hint = "write `roll(5, d6)`, or `roll(5, die(sides))` where `sides` is known before play";
            return Err(self.mistake(die.span, "a kind of die is needed here", hint));
        };
        let (dice, keys) = (self.how_many(dice, count.span), Keys::from_one(sides.try_into().unwrap_or(u32::MAX)));
        let bag = self.blank(&Type::Bag(keys), span)?;
        // Rolling straight into the sum lets plays merge whichever of its dice were kept and whichever rolled.
        let fused = onto.filter(|(kept, _)| kept.ty() == bag.ty);
        if let Some((kept, _)) = fused {
            self.store(&bag, kept, span)?;
        }
        self.count_down(dice, |lower| {
            let face = lower.one_die(sides.into(), (format!("d{sides}"), span))?;
            let offset = lower.op(Op::Subtract, face, 1);
            let copies = lower.get_item(&bag, offset);
            let more = lower.op(Op::Add, copies, 1);
            let more = lower.checked_copies(more, span);
            lower.put_item(&bag, offset, more);
            Ok(())
        })?;
        match (onto, fused) {
            (Some(kept), None) => self.arithmetic(Binary::Add, kept, (&Value::Place(bag), span), span),
            _ => Ok(Value::Place(bag)),
        }
    }

    /// `kept + roll(n, d6)`, if that is what `right` is.
    pub(super) fn plus_roll(&mut self, kept: Written<'_, 'a>, right: &'a Expr) -> Option<Lowered<Value<'a>>> {
        let ExprKind::Call { function, arguments } = &right.kind else { return None };
        let is_ours = function.text == "roll"
            && !self.model.functions.contains_key("roll")
            && !self.model.names.contains_key("roll");
        match &arguments[..] {
            [Argument { name: None, value: count }, Argument { name: None, value: die }] if is_ours => {
                Some(self.roll(count, die, Some(kept), right.span))
            }
            _ => None,
        }
    }

    /// Repeats so that a position holds only how many rounds are left.
    pub(super) fn count_down(&mut self, times: Operand, round: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let first = self.op(Op::Subtract, 1, times);
        self.count(first, 0, |lower, _| round(lower))
    }

    pub(super) fn how_many(&mut self, count: Operand, span: Span) -> Operand {
        self.within(count, Range(0, MOST_COPIES), |lower| {
            lower.complaint(
                span,
                format!("0 to {MOST_COPIES} can be rolled or drawn at once, not {GAP}"),
                &[&Value::whole(count)],
                "",
            )
        })
    }

    /// For a count that is known to stay in range.
    pub(super) fn add_copies(&mut self, bag: &Place, offset: Operand, more: i64) {
        let copies = self.get_item(bag, offset);
        let changed = self.op(Op::Add, copies, more);
        self.put_item(bag, offset, changed);
    }

    pub(super) fn chance(&mut self, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let odds = self.real(written)?;
        // What rounding leaves of a constant that is 0 on paper has only a bit or two.
        if let Operand::Real(tiny) = odds
            && 0.0 < tiny
            && tiny < LEAST_ALLOWANCE
            && (tiny > 1e-15 || (tiny * (1_u64 << 60) as f64).fract() != 0.0)
        {
            let warning =
                Diagnostic::warning(written.span, format!("this chance is {tiny:e}, and one under 1e-12 counts as 0"));
            self.report(warning.hint("roll for it in steps, as in `chance(1e-10) and chance(1e-10)`"));
        }
        let offer = |lower: &mut Self| {
            let (below, above) = (lower.real_less(odds, 0.0.into()), lower.real_less(1.0.into(), odds));
            let outside = lower.op(Op::Max, below, above);
            let inside = lower.not(outside);
            lower.insist(inside, |lower| {
                let message = format!("a chance lies from 0 to 1, and this one is {GAP}");
                lower.complaint(written.span, message, &[&Value::real(odds)], "one in four is `25%` or `0.25`")
            });
            let (can, can_fail) = (lower.real_less(0.0.into(), odds), lower.real_less(odds, 1.0.into()));
            let against = lower.op(Op::RealSubtract, 1.0, odds);
            lower.when(can, |lower| lower.emit(Stmt::Offer { code: Operand::ONE, weight: odds }));
            lower.when(can_fail, |lower| lower.emit(Stmt::Offer { code: Operand::ZERO, weight: against }));
            Ok(())
        };
        self.luck(self.as_written(span), offer, |_, code| Ok(Value::truth(code)))
    }
}
