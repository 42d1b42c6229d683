//! Lists: a length, and room for a constant number of items.

use std::sync::Arc;

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, Op, Operand, Range, Type};
use minmaxer_syntax::tree::{Expr, Generator};

use super::arithmetic::Written;
use super::conversions::join;
use super::targets::Target;
use super::value::{Place, Series, Value, item_type};
use super::{Lower, Lowered, MOST_CELLS, Skip};
use crate::data::Declared;
use crate::walk;

impl<'a> Lower<'a> {
    /// `list(Card, 10)`. The kind of item is given by a type, a range, a record or a sample.
    pub(super) fn list(&mut self, kind: &'a Expr, capacity: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let record = walk::bare_name(kind)
            .filter(|name| self.binding(name).is_none())
            .and_then(|name| Some((name, self.model.names.get(name)?)));
        let sample = self.discard(|lower| match record {
            Some((name, (Declared::Record(fields), _))) => lower.record(name, fields, &[], span),
            _ => Ok(lower.expr(kind, &Type::Unknown)),
        })?;
        let item = match sample {
            Value::Unknown => return Err(Skip),
            Value::Series(_) => sample.item_type(),
            _ => sample.ty(),
        };
        let room = self.try_constant(capacity).unwrap_or_else(|| self.expr(capacity, &Type::Unknown));
        match self.as_whole(&room, capacity.span)?.bits() {
            Some(room @ 0..) => self.empty_list(item, room as u64, span).map(Value::Place),
            Some(room) => Err(self.mistake(capacity.span, format!("a list cannot have room for {room} items"), "")),
            None => Err(self.mistake(
                capacity.span,
                "a list's capacity must be known before play",
                "give the most that it will ever hold, as a number or a parameter",
            )),
        }
    }

    fn empty_list(&mut self, item: Type, capacity: u64, span: Span) -> Lowered<Place> {
        self.blank(&Type::List(Arc::new(item), capacity.min(MOST_CELLS + 1) as u32), span)
    }

    /// The values of a series, as a list.
    pub(super) fn list_of(&mut self, series: &Value<'a>, span: Span) -> Lowered<Value<'a>> {
        let Some(most) = self.most_items(series) else {
            self.discard(|lower| lower.length(series, span))?;
            return Err(self.unbounded(span));
        };
        let list = self.empty_list(series.item_type(), most, span)?;
        self.each(series, span, &mut |lower, item, _| lower.append_item(&list, &item, span))?;
        Ok(Value::Place(list))
    }

    pub(super) fn generated_list(&mut self, generator: &'a Generator, hint: &Type, span: Span) -> Lowered<Value<'a>> {
        // The list's type is known only once the loops have been read, so the first reading is kept for the next walk.
        let key = (self.scope.call, span);
        let known = self.inferred(key);
        let list = self.blank(&known, span)?;
        let mut item = Type::Unknown;
        let most = self.generate(generator, &item_type(hint), &mut |lower, value, _| {
            let value = lower.storable(value, span)?;
            item = value.ty();
            if lower.fits(&item, &item_type(&known)) { lower.append_item(&list, &value, span) } else { Ok(()) }
        })?;
        let most = most.ok_or_else(|| self.unbounded(span))?;
        let ty = Type::List(Arc::new(item), most.min(MOST_CELLS + 1) as u32);
        let ty = join(&known, &ty).unwrap_or(ty);
        if ty == known {
            return Ok(Value::Place(list));
        }
        self.inference.stale = true;
        self.inference.types.insert(key, ty.clone());
        self.blank(&ty, span).map(Value::Place)
    }

    fn unbounded(&mut self, span: Span) -> Skip {
        let hint = "go through a type or a constant range and add an `if`; or `push` the values onto a `list` with room enough";
        self.mistake(span, "to keep these values, their greatest number must be known before play", hint)
    }

    /// For a list that is known to have room.
    pub(super) fn append_item(&mut self, list: &Place, value: &Value<'a>, span: Span) -> Lowered<()> {
        let length = self.get(list.slots[0], list.index);
        let (item, longer) = (self.item(list, length), self.op(Op::Add, length, 1));
        self.store(&item, value, span)?;
        self.put(list.slots[0], list.index, longer);
        Ok(())
    }

    pub(super) fn push(&mut self, target: &Target<'a>, written: &'a Expr, span: Span) -> Lowered<()> {
        let Type::List(item, capacity) = &target.ty else { return Err(Skip) };
        let value = self.expr(written, item);
        let value = self.storable(value, written.span)?;
        let item =
            self.join_into(item, &value.ty(), written.span, &format!("the items of `{}`", self.quote(target.span)))?;
        self.widen(target, &Type::List(Arc::new(item), *capacity), written.span)?;
        let list = self.place_of(target)?;
        let length = self.get(list.slots[0], list.index);
        let offset = self.within(length, Range(0, i64::from(*capacity) - 1), |lower| {
            let message =
                format!("`{}` is full: it has room for {capacity}, so {GAP} does not fit", lower.quote(target.span));
            lower.complaint(span, message, &[&value], "give the list a larger capacity")
        });
        let (item, longer) = (self.item(&list, offset), self.op(Op::Add, offset, 1));
        self.store(&item, &value, written.span)?;
        self.put(list.slots[0], list.index, longer);
        Ok(())
    }

    /// `l.remove_at(i)`, or else `l.pop()`. Gives the item.
    pub(super) fn take_from_list(
        &mut self,
        target: &Target<'a>,
        written: Option<&'a Expr>,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let number = written.map(|number| self.whole(number)).transpose()?;
        let list = self.place_of(target)?;
        let length = self.length(&Value::Place(list.clone()), span)?;
        let offset = match number {
            Some(number) => self.list_offset(&Value::Place(list.clone()), number, span, target.span)?,
            None => {
                let (last, most) =
                    (self.op(Op::Subtract, length, 1), self.most_items(&Value::Place(list.clone())).unwrap_or(0));
                self.within(last, Range(0, most as i64 - 1), |lower| {
                    let message = format!("`{}` is empty, so there is nothing to take", lower.quote(target.span));
                    lower.complaint(span, message, &[], "test its `len` first")
                })
            }
        };
        let taken = self.read_item(&list, offset);
        let taken = self.snapshot(taken, span)?;
        // Built on the checked offset, so that the check lasts as long as the length is needed.
        let (gap, after) = (self.variable(&Type::Whole, offset), self.op(Op::Add, offset, 1));
        if number.is_some() {
            let last = self.op(Op::Subtract, length, 1);
            self.count(after, last, |lower, next| {
                let (to, from) = (lower.item(&list, gap.into()), lower.item(&list, next));
                lower.copy(&to, &from);
                lower.assign(gap, next);
            });
        }
        let vacated = self.item(&list, gap.into());
        self.clear(&vacated);
        self.put(list.slots[0], list.index, gap.into());
        Ok(taken)
    }

    /// The offset from 0 of item `number` of what is written at `of`. It is a mistake if there is none.
    pub(super) fn list_offset(&mut self, list: &Value<'a>, number: Operand, span: Span, of: Span) -> Lowered<Operand> {
        let length = self.length(list, of)?;
        let message = format!("`{}` has no item {GAP}: it holds {GAP}, counted from 1", self.quote(of));
        let complaint = self.complaint(span, message, &[&Value::whole(number), &Value::whole(length)], "");
        let most = self.most_items(list).map_or(i64::MAX, |most| most as i64);
        let (inside, is_held) =
            (self.within(number, Range(1, most), |_| complaint), self.op(Op::AtMost, number, length));
        let held = self.ensure(inside, is_held, |_| complaint);
        Ok(self.op(Op::Subtract, held, 1))
    }

    /// The length of two collections whose items go in pairs.
    pub(super) fn same_length(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>) -> Lowered<Operand> {
        let (ours, theirs) = (self.length(a.0, a.1)?, self.length(b.0, b.1)?);
        let (first, second) = (self.quote(a.1), self.quote(b.1));
        if let (Some(Keys::Members(x)), Some(Keys::Members(y))) = (self.keys_if_members(a.0), self.keys_if_members(b.0))
            && x != y
        {
            return Err(self.mistake(
                b.1,
                format!("`{first}` and `{second}` go in pairs, but belong to different types"),
                "",
            ));
        }
        let as_long = self.op(Op::Equal, ours, theirs);
        let message = format!("`{first}` and `{second}` go in pairs, but one has {GAP} values and the other {GAP}");
        Ok(self.ensure(ours, as_long, |lower| {
            lower.complaint(b.1, message, &[&Value::whole(ours), &Value::whole(theirs)], "")
        }))
    }

    fn keys_if_members(&self, value: &Value<'a>) -> Option<Keys> {
        match value {
            Value::Series(Series::Members(family)) => Some(Keys::Members(*family)),
            Value::Place(Place { ty: Type::Array(keys, _), .. }) => Some(*keys),
            _ => None,
        }
    }
}
