//! Bags: a count for each key.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, MOST_COPIES, Op, Operand, Range, Type};
use minmaxer_syntax::tree::{Expr, ExprKind};

use super::arithmetic::Written;
use super::targets::Target;
use super::value::{Place, Series, Value};
use super::{Lower, Lowered};

impl<'a> Lower<'a> {
    pub(super) fn bag(&mut self, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        if let ExprKind::Array(_) = written.kind {
            let hint = "give a count for each kind, as in `bag([2 for c in Card])`; or start with `bag(1..6)` and `add` the items";
            return Err(self.mistake(written.span, "these could be the bag's items or their counts", hint));
        }
        let source = self.keying(written);
        let keys = self.constant_keys(&source, written.span)?;
        let bag = self.blank(&Type::Bag(keys), span)?;
        if let Value::Place(counts) = &source {
            if !matches!(source.item_type(), Type::Whole | Type::Truth) {
                return Err(self.unwanted(
                    &source,
                    written.span,
                    "an array of whole counts",
                    "an empty bag is `bag(Card)`",
                ));
            }
            self.repeat(i64::from(keys.count()), |lower, offset| {
                let copies = lower.get_item(counts, offset);
                let copies = lower.checked_copies(copies, written.span);
                lower.put_item(&bag, offset, copies);
            });
        }
        Ok(Value::Place(bag))
    }

    pub(super) fn checked_copies(&mut self, copies: Operand, span: Span) -> Operand {
        self.within(copies, Range(0, MOST_COPIES), |lower| {
            let message = format!("a bag holds 0 to {MOST_COPIES} of each thing, not {GAP}");
            lower.complaint(span, message, &[&Value::whole(copies)], "for larger counts, use an array")
        })
    }

    /// `b.add(x)`, or else `b.remove(x)`.
    pub(super) fn change_bag(
        &mut self,
        target: &Target<'a>,
        keys: Keys,
        adds: bool,
        written: &'a Expr,
        span: Span,
    ) -> Lowered<()> {
        let item = self.expr(written, &keys.key_type());
        if let Type::Bag(_) | Type::Ranked { .. } = item.ty() {
            let hint = format!(
                "write `{} {}= {}`",
                self.quote(target.span),
                if adds { '+' } else { '-' },
                self.quote(written.span)
            );
            return Err(self.unwanted(&item, written.span, "one item", &hint));
        }
        let (bag, offset) = (self.place_of(target)?, self.offset_of(keys, &item, written.span, target.span)?);
        let copies = self.get_item(&bag, offset);
        let changed = self.op(Op::Add, copies, if adds { 1 } else { -1 });
        let changed = match adds {
            true => self.checked_copies(changed, span),
            false => self.within(changed, Range(0, MOST_COPIES), |lower| {
                let message = format!("`{}` has no {GAP} to remove here", lower.quote(target.span));
                lower.complaint(
                    span,
                    message,
                    &[&item],
                    "test first with `in`, or offer the choice only `where` it is in the bag",
                )
            }),
        };
        self.put_item(&bag, offset, changed);
        Ok(())
    }

    /// `a + b`, or else `a - b`.
    pub(super) fn combine_bags(
        &mut self,
        adds: bool,
        a: Written<'_, 'a>,
        b: Written<'_, 'a>,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let hint = "one item goes in with `b.add(x)`, and out with `b.remove(x)`";
        let ((ours, own_keys), (theirs, other_keys)) = (self.as_bag(a, hint)?, self.as_bag(b, hint)?);
        let ty = self.join_into(&Type::Bag(own_keys), &Type::Bag(other_keys), span, "one bag")?;
        let (Type::Bag(keys), Value::Place(ours), Value::Place(theirs)) = (
            ty.clone(),
            self.convert(&Value::Place(ours), &ty, span)?,
            self.convert(&Value::Place(theirs), &ty, span)?,
        ) else {
            return Err(super::Skip);
        };
        let result = self.blank(&ty, span)?;
        self.repeat(i64::from(keys.count()), |lower, offset| {
            let (x, y) = (lower.get_item(&ours, offset), lower.get_item(&theirs, offset));
            let copies = lower.op(if adds { Op::Add } else { Op::Subtract }, x, y);
            let copies = if adds { lower.checked_copies(copies, span) } else { lower.op(Op::Max, copies, 0) };
            lower.put_item(&result, offset, copies);
        });
        Ok(Value::Place(result))
    }

    /// A bag, or what `highest` and `lowest` give, as a bag.
    fn as_bag(&mut self, (value, span): Written<'_, 'a>, hint: &str) -> Lowered<(Place, Keys)> {
        match value {
            Value::Place(place @ Place { ty: Type::Bag(keys) | Type::Ranked { keys, .. }, .. }) => {
                Ok((Place { ty: Type::Bag(*keys), ..place.clone() }, *keys))
            }
            _ => Err(self.unwanted(value, span, "a bag", hint)),
        }
    }

    /// `highest(b, k)`, or else `lowest(b, k)`.
    pub(super) fn ranked(
        &mut self,
        descending: bool,
        written: &'a Expr,
        count: &'a Expr,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let value = self.expr(written, &Type::Unknown);
        let (bag, keys) = self.as_bag(
            (&value, written.span),
            "`roll(4, d6)` gives a bag of dice; of other values, take the `max` or `min`",
        )?;
        let wanted = self.whole(count)?;
        let wanted = self.op(Op::Max, wanted, 0);
        let most = wanted.bits().filter(|&most| most <= MOST_COPIES).map(|most| most as u32);
        let (ranked, left) =
            (self.blank(&Type::Ranked { keys, descending, most }, span)?, self.variable(&Type::Whole, wanted));
        self.each_offset(keys, descending, |lower, offset| {
            let copies = lower.get_item(&bag, offset);
            let taken = lower.op(Op::Min, copies, left);
            lower.put_item(&ranked, offset, taken);
            let rest = lower.op(Op::Subtract, left, taken);
            lower.assign(left, rest);
        });
        Ok(Value::Place(ranked))
    }

    pub(super) fn subsets(&mut self, written: &'a Expr, size: Option<&'a Expr>) -> Lowered<Value<'a>> {
        let value = self.expr(written, &Type::Unknown);
        let value = self.snapshot(value, written.span)?;
        let (bag, keys) = self.as_bag((&value, written.span), "a bag with one of each is `bag([1 for c in Card])`")?;
        let size = size.map(|size| self.whole(size)).transpose()?.map(|size| self.frozen(size));
        Ok(Value::Series(Series::Subsets { bag, keys, size }))
    }
}
