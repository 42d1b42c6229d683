//! Functions over all the values of a collection or a generator.
//!
//! The type of a running result is known only once the loop's body has been read, so the loop is written first, and
//! what starts the result is put before it.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Event, Kind, Label, Op, Operand, SlotId, Stmt, Type, holds_any, rewrite};
use minmaxer_syntax::tree::{Binary, Expr, ExprKind};

use super::each::Body;
use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};

/// What `argmax` ranks one value by. The later ones break ties.
type Terms = Vec<(Operand, Type)>;
const MOST_TERMS: u32 = 16;

impl<'a> Lower<'a> {
    /// Goes through an argument's values. The body is also told where they are written.
    fn over(&mut self, written: &'a Expr, hint: &Type, body: Body<'_, 'a>) -> Lowered<()> {
        match &written.kind {
            ExprKind::Generator(generator) => self.generate(generator, hint, body).map(drop),
            _ => {
                let source = self.expr(written, &Type::List(hint.clone().into(), 0));
                self.each(&source, written.span, body)
            }
        }
    }

    pub(super) fn total(&mut self, multiplies: bool, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let (operator, item) = (if multiplies { Binary::Multiply } else { Binary::Add }, item_span(written));
        let mut total: Option<(SlotId, Type)> = None;
        let mut gather = |lower: &mut Self, value: Value<'a>| {
            let ty = if lower.as_number(&value, item)?.1 == Type::Real { Type::Real } else { Type::Whole };
            let slot = lower.fresh(&ty);
            let more =
                lower.arithmetic(operator, (&Value::Scalar(slot.into(), ty.clone()), span), (&value, item), span)?;
            lower.store(&Place { slots: vec![slot], index: Operand::ZERO, ty: ty.clone() }, &more, span)?;
            total = Some((slot, ty));
            Ok(())
        };
        let (rounds, outcome) = self.capture(|lower| match &written.kind {
            ExprKind::Generator(_) => lower.over(written, &Type::Unknown, &mut |lower, value, _| gather(lower, value)),
            _ => match lower.expr(written, &Type::Unknown) {
                Value::Place(bag @ Place { ty: Type::Bag(_) | Type::Ranked { .. }, .. }) if !multiplies => lower
                    .each_kind(&bag, |lower, key, copies| {
                        let all =
                            lower.arithmetic(Binary::Multiply, (&key, item), (&Value::whole(copies), item), span)?;
                        gather(lower, all)
                    }),
                source => lower.each(&source, written.span, &mut |lower, value, _| gather(lower, value)),
            },
        });
        let (slot, ty) = outcome.and(total.ok_or(Skip))?;
        let start = self.convert_scalar(Operand::Whole(multiplies.into()), &Type::Whole, &ty, span);
        self.assign(slot, start);
        self.append(rounds);
        Ok(Value::Scalar(slot.into(), ty))
    }

    pub(super) fn count_true(&mut self, written: &'a Expr) -> Lowered<Value<'a>> {
        let total = self.variable(&Type::Whole, 0);
        self.over(written, &Type::Truth, &mut |lower, value, _| {
            let truth = lower.item_truth(
                &value,
                written,
                "`count` counts what is true, as in `count(x > 0 for x in xs)`; `len(xs)` counts everything",
            )?;
            lower.increase(total, truth);
            Ok(())
        })?;
        Ok(Value::whole(total))
    }

    /// `all`, or else `any`.
    pub(super) fn quantified(&mut self, all: bool, written: &'a Expr) -> Lowered<Value<'a>> {
        let result = self.variable(&Type::Truth, i64::from(all));
        let stops_early = matches!(written.kind, ExprKind::Generator(_));
        self.labelled(|lower, done| {
            lower.over(written, &Type::Truth, &mut |lower, value, _| {
                let truth = lower.item_truth(&value, written, "compare each value, as in `any(x > 0 for x in xs)`")?;
                if stops_early {
                    let settled = vec![Stmt::copy(result, Operand::Whole((!all).into())), Stmt::Break(done)];
                    let (yes, no) = if all { (Vec::new(), settled) } else { (settled, Vec::new()) };
                    lower.branch(truth, yes, no);
                } else {
                    let so_far = lower.more_extreme(!all, result.into(), truth);
                    lower.assign(result, so_far);
                }
                Ok(())
            })?;
            if stops_early && !lower.model.may_change(written) {
                lower.test_one_copy(done);
            }
            Ok(())
        })?;
        Ok(Value::truth(result))
    }

    /// A test that changes nothing says the same of every copy in a bag. `done` is what the loops of the test leave.
    fn test_one_copy(&mut self, done: Label) {
        let (counters, events) = (&self.counters_of_copies, &self.program.events);
        let acts = |stmt: &Stmt| match stmt {
            Stmt::Emit(event) => !matches!(events[event.0 as usize], Event::Line(_)),
            _ => matches!(stmt, Stmt::Pause(_)),
        };
        let settles = |stmt: &Stmt| matches!(stmt, Stmt::Break(label) if *label == done);
        rewrite(&mut self.out, &mut |stmt, out| match stmt {
            Stmt::For { counter, last, body, .. }
                if counters.contains(&counter) && holds_any(&body, &settles) && !holds_any(&body, &acts) =>
            {
                out.push(Stmt::If { test: last, yes: body, no: Vec::new() });
            }
            other => out.push(other),
        });
    }

    fn item_truth(&mut self, value: &Value<'a>, written: &Expr, hint: &str) -> Lowered<Operand> {
        match value {
            Value::Scalar(truth, Type::Truth) => Ok(*truth),
            Value::Unknown => Err(Skip),
            _ => {
                let message =
                    format!("each value here must be true or false, but each is {}", self.describe_value(value));
                Err(self.mistake(item_span(written), message, hint))
            }
        }
    }

    /// `max(xs)`, or else `min(xs)`.
    pub(super) fn extreme(&mut self, greatest: bool, written: &'a Expr, hint: &Type, span: Span) -> Lowered<Value<'a>> {
        let (found, mut best) = (self.variable(&Type::Truth, 0), None);
        let (rounds, outcome) = self.capture(|lower| {
            lower.over(written, hint, &mut |lower, value, _| {
                let operand = lower.ordered((&value, item_span(written)), &value.ty())?;
                let slot = lower.fresh(if value.ty() == Type::Real { &Type::Real } else { &Type::Whole });
                let so_far = lower.more_extreme(greatest, slot.into(), operand);
                lower.assign(slot, so_far);
                lower.assign(found, 1);
                best = Some((slot, value.ty()));
                Ok(())
            })
        });
        let (slot, ty) = outcome.and(best.ok_or(Skip))?;
        let worst = match (self.kind(slot.into()), greatest) {
            (Kind::Real, _) => Operand::Real(if greatest { f64::MIN } else { f64::MAX }),
            (Kind::Whole, _) => Operand::Whole(if greatest { i64::MIN } else { i64::MAX }),
        };
        self.assign(slot, worst);
        self.append(rounds);
        Ok(Value::Scalar(self.if_any(slot.into(), found, span), ty))
    }

    /// `argmax(xs)`, or else `argmin(xs)`.
    pub(super) fn key_of_extreme(&mut self, greatest: bool, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let (none_yet, mut kept) = (self.variable(&Type::Truth, 1), None);
        let (rounds, outcome) = self.capture(|lower| {
            lower.over_terms(written, &mut |lower, terms, key| {
                let key = lower.storable(key, span)?;
                let best: Vec<SlotId> = terms.iter().map(|(_, ty)| lower.fresh(ty)).collect();
                let first = lower.allocate(&key.ty(), span)?;
                let sides = |(&(term, _), &best): (&(Operand, Type), &SlotId)| {
                    if greatest { (best.into(), term) } else { (term, best.into()) }
                };
                let beats = lower.comes_before(&terms.iter().zip(&best).map(sides).collect::<Vec<_>>());
                let takes_over = lower.op(Op::Max, beats, none_yet);
                lower.assign(none_yet, 0);
                kept = Some((best.clone(), first.clone()));
                lower.when(takes_over, |lower| {
                    best.iter().zip(&terms).for_each(|(&best, &(term, _))| lower.assign(best, term));
                    lower.store(&first, &key, span)
                })
            })
        });
        let (best, first) = outcome.and(kept.ok_or(Skip))?;
        for best in best {
            self.assign(best, Operand::from_bits(0, self.kind(best.into())));
        }
        self.clear(&first);
        self.append(rounds);
        let found = self.not(none_yet.into());
        let found = self.variable(&Type::Truth, found);
        Ok(match self.read(&first) {
            Value::Scalar(key, ty) => Value::Scalar(self.if_any(key, found, span), ty),
            other => {
                self.insist(found.into(), |lower| lower.nothing_to_compare(span));
                other
            }
        })
    }

    /// Goes through what each of an argument's values is ranked by, with its key.
    fn over_terms(
        &mut self,
        written: &'a Expr,
        body: &mut dyn FnMut(&mut Self, Terms, Value<'a>) -> Lowered<()>,
    ) -> Lowered<()> {
        let span = item_span(written);
        if let ExprKind::Generator(generator) = &written.kind
            && let ExprKind::Array(items) = &generator.value.kind
            && (1..=MOST_TERMS as usize).contains(&items.len())
        {
            let round = &mut |lower: &mut Self, key| {
                let terms = lower.written_terms(items, span)?;
                body(lower, terms, key)
            };
            return self.rounds(generator, round).map(drop);
        }
        self.over(written, &Type::Unknown, &mut |lower, value, key| {
            let terms = lower.terms_to_rank(value, span)?;
            body(lower, terms, key)
        })
    }

    /// In an array, a whole number beside a real would become one, and be rounded if it is large.
    fn written_terms(&mut self, items: &'a [Expr], span: Span) -> Lowered<Terms> {
        let (values, ty) = self.array_items(items, Type::Unknown)?;
        if ty == Type::Real {
            return values.iter().map(|(term, span)| self.term_to_rank(term, *span)).collect();
        }
        let array = self.array_of(&values, ty, span)?;
        self.terms_to_rank(array, span)
    }

    /// One value, or the items of a short array.
    fn terms_to_rank(&mut self, value: Value<'a>, span: Span) -> Lowered<Terms> {
        let terms = match &value {
            Value::Place(array @ Place { ty: Type::Array(keys, item), .. })
                if item.is_scalar() && (1..=MOST_TERMS).contains(&keys.count()) =>
            {
                (0..i64::from(keys.count())).map(|offset| self.read_item(array, offset.into())).collect()
            }
            _ => vec![value],
        };
        terms.iter().map(|term| self.term_to_rank(term, span)).collect()
    }

    fn term_to_rank(&mut self, term: &Value<'a>, span: Span) -> Lowered<(Operand, Type)> {
        Ok((self.ordered((term, span), &term.ty())?, term.ty()))
    }

    /// Whether the first pair that differs has its lesser on the left.
    fn comes_before(&mut self, pairs: &[(Operand, Operand)]) -> Operand {
        let less = |lower: &mut Self, low: Operand, high: Operand| match lower.kind(low) {
            Kind::Real => lower.real_less(low, high),
            Kind::Whole => lower.op(Op::Less, low, high),
        };
        let mut later = None;
        for &(left, right) in pairs.iter().rev() {
            let mut is_before = less(self, left, right);
            if let Some(later) = later {
                let is_after = less(self, right, left);
                let unless_before = self.select(is_after, 0, later);
                is_before = self.op(Op::Max, is_before, unless_before);
            }
            later = Some(is_before);
        }
        later.unwrap_or(Operand::ZERO)
    }

    fn if_any(&mut self, value: Operand, found: SlotId, span: Span) -> Operand {
        self.ensure(value, found.into(), |lower| lower.nothing_to_compare(span))
    }

    fn nothing_to_compare(&mut self, span: Span) -> minmaxer_ir::ComplaintId {
        let message = format!("`{}` has no values to compare here", self.quote(span));
        self.complaint(span, message, &[], "test first that there is at least one")
    }
}

/// Where each value of an argument is written.
fn item_span(written: &Expr) -> Span {
    if let ExprKind::Generator(generator) = &written.kind { generator.value.span } else { written.span }
}
