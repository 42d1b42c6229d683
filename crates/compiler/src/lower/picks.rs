//! Luck over collections: `pick` with or without weights, and `draw`. Each card is a pause of its own.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, Op, Operand, Range, Stmt, Type};
use minmaxer_syntax::tree::Expr;

use super::arithmetic::Written;
use super::value::{Place, Value};
use super::{Lower, Lowered};

impl<'a> Lower<'a> {
    pub(super) fn pick(&mut self, written: &'a Expr, hint: &Type, span: Span) -> Lowered<Value<'a>> {
        let source = self.path(written, &Type::List(hint.clone().into(), 0));
        if let Value::Place(bag @ Place { ty: Type::Bag(keys) | Type::Ranked { keys, .. }, .. }) = &source {
            return self.pick_copy(bag, *keys, written.span, self.as_written(span)).map(|(item, _)| item);
        }
        let source = self.safe_to_keep(source, written);
        let offer = |lower: &mut Self| {
            let length = lower.length(&source, written.span)?;
            let count = lower.within(length, Range(1, i64::MAX), |lower| lower.nothing_to_pick(written.span));
            lower.emit(Stmt::OfferSpan { first: Operand::ZERO, count });
            Ok(())
        };
        self.luck(self.as_written(span), offer, |lower, code| lower.nth(&source, code, written.span))
    }

    /// Gives the item, and the offset of its count.
    fn pick_copy(
        &mut self,
        bag: &Place,
        keys: Keys,
        written: Span,
        roll: (String, Span),
    ) -> Lowered<(Value<'a>, Operand)> {
        let offer = |lower: &mut Self| {
            let size = lower.length(&Value::Place(bag.clone()), written)?;
            lower.insist(size, |lower| lower.nothing_to_pick(written));
            lower.each_offset(keys, false, |lower, offset| {
                let copies = lower.get_item(bag, offset);
                let weight = lower.unary(Op::ToReal, copies);
                lower.when(copies, |lower| lower.emit(Stmt::Offer { code: offset, weight }));
            });
            Ok(())
        };
        let mut offset = Operand::ZERO;
        let item = self.luck(roll, offer, |lower, code| {
            offset = code;
            Ok(lower.key_at(keys, code))
        })?;
        Ok((item, offset))
    }

    fn nothing_to_pick(&mut self, span: Span) -> minmaxer_ir::ComplaintId {
        let message = format!("`{}` is empty here, so nothing can be taken from it", self.quote(span));
        self.complaint(span, message, &[], "test its `len` first")
    }

    pub(super) fn weighted_pick(
        &mut self,
        written: &'a Expr,
        weighing: &'a Expr,
        hint: &Type,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let (source, weights) =
            (self.expr(written, &Type::List(hint.clone().into(), 0)), self.expr(weighing, &Type::Unknown));
        let offer = |lower: &mut Self| {
            let by_member = lower.keys_of_weights((&source, written.span), &weights)?;
            let count = match by_member {
                Some(_) => lower.length(&source, written.span)?,
                None => lower.same_length((&source, written.span), (&weights, weighing.span))?,
            };
            let total = lower.variable(&Type::Real, 0.0);
            lower.repeat(count, |lower, offset| {
                let beside = match by_member {
                    Some(keys) => lower
                        .nth(&source, offset, written.span)
                        .and_then(|item| lower.offset_of(keys, &item, written.span, weighing.span))?,
                    None => offset,
                };
                let value = lower.nth(&weights, beside, weighing.span)?;
                let weight = lower.as_real(&value, weighing.span)?;
                let (negative, counts) = (lower.real_less(weight, 0.0.into()), lower.real_less(0.0.into(), weight));
                let allowed = lower.not(negative);
                lower.insist(allowed, |lower| {
                    lower.complaint(
                        weighing.span,
                        format!("a weight cannot be below 0, and one here is {GAP}"),
                        &[&value],
                        "",
                    )
                });
                lower.when(counts, |lower| {
                    let sum = lower.checked(Op::RealAdd, total, weight, |lower| {
                        lower.complaint(weighing.span, "these weights are too large".into(), &[], "")
                    });
                    lower.assign(total, sum);
                    lower.emit(Stmt::Offer { code: offset, weight });
                });
                Ok(())
            })?;
            let any = lower.op(Op::RealLess, 0.0, total);
            lower.insist(any, |lower| {
                lower.complaint(weighing.span, "no weight here is above 0, so nothing can be picked".into(), &[], "")
            });
            Ok(())
        };
        self.luck(self.as_written(span), offer, |lower, code| lower.nth(&source, code, written.span))
    }

    /// The weights' keys, if each value is to take the weight of its own member rather than the one beside it.
    fn keys_of_weights(&mut self, (source, span): Written<'_, 'a>, weights: &Value<'a>) -> Lowered<Option<Keys>> {
        match (source.ty(), weights.ty()) {
            (Type::Array(ours, _), Type::Array(theirs, _)) if ours == theirs => Ok(None),
            (_, Type::Array(keys @ Keys::Members(_), _)) if source.item_type() == keys.key_type() => Ok(Some(keys)),
            (Type::Bag(ours), Type::Array(theirs, _)) if ours == theirs => Ok(Some(theirs)),
            (Type::Bag(_), ty) if ty != Type::Unknown => Err(self.mistake(
                span,
                "a bag has no order in which to pair it with these weights",
                "key the weights as the bag is keyed, as in `Card.weight`",
            )),
            _ => Ok(None),
        }
    }

    pub(super) fn draw(&mut self, written: &'a Expr, count: Option<&'a Expr>, span: Span) -> Lowered<Value<'a>> {
        let target = self.target(written)?;
        let Type::Bag(keys) = target.ty else {
            let value = self.path(written, &Type::Unknown);
            return Err(self.unwanted(
                &value,
                written.span,
                "a bag",
                "a deck is a bag, as in `var deck = bag(Card.count)`; `pick(xs)` takes nothing away",
            ));
        };
        let count = count.map(|count| self.whole(count).map(|cards| self.how_many(cards, count.span))).transpose()?;
        let (bag, roll) = (self.place_of(&target)?, (format!("draw({})", self.quote(written.span)), span));
        let draw_one = |lower: &mut Self| {
            let (item, offset) = lower.pick_copy(&bag, keys, written.span, roll)?;
            lower.add_copies(&bag, offset, -1);
            Ok((item, offset))
        };
        let Some(count) = count else { return draw_one(self).map(|(item, _)| item) };
        let drawn = self.blank(&target.ty, span)?;
        self.count_down(count, |lower| draw_one(lower).map(|(_, offset)| lower.add_copies(&drawn, offset, 1)))?;
        Ok(Value::Place(drawn))
    }
}
