//! Which types go together, and how a value of one is stored as another.

use std::sync::Arc;

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, Op, Operand, Range, RecordType, Stmt, Type};

use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};
use crate::data::PLAYER;

pub(super) fn is_player(ty: &Type) -> bool {
    matches!(ty, Type::Member(family) if family.index as usize == PLAYER)
}

/// The narrowest type that holds the values of both.
pub(super) fn join(a: &Type, b: &Type) -> Option<Type> {
    use Type::*;
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Unknown, other) | (other, Unknown) => other.clone(),
        (Truth, Whole) | (Whole, Truth) => Whole,
        (Truth | Whole, Real) | (Real, Truth | Whole) => Real,
        (None, member @ Member(_)) | (member @ Member(_), None) => member.clone(),
        (Whole, seat) | (seat, Whole) if is_player(seat) => seat.clone(),
        (Array(ours, a), Array(theirs, b)) if ours == theirs => Array(*ours, Arc::new(join(a, b)?)),
        (List(a, ours), List(b, theirs)) => List(Arc::new(join(a, b)?), *ours.max(theirs)),
        (Bag(a), Bag(b)) => Bag(join_keys(*a, *b)?),
        (Ranked { keys: a, descending, most: ours }, Ranked { keys: b, descending: same, most: theirs })
            if descending == same =>
        {
            Ranked { keys: join_keys(*a, *b)?, descending: *descending, most: ours.zip(*theirs).map(|(a, b)| a.max(b)) }
        }
        (Ranked { keys, most: Some(most), .. }, other @ (Ranked { .. } | List(..)))
        | (other @ List(..), Ranked { keys, most: Some(most), .. }) => {
            join(&List(Arc::new(keys.key_type()), *most), other)?
        }
        (Record(a), Record(b)) if a.name == b.name => {
            let fields = a.fields.iter().zip(&b.fields).map(|((name, a), (_, b))| Some((name.clone(), join(a, b)?)));
            Record(Arc::new(RecordType { name: a.name.clone(), fields: fields.collect::<Option<_>>()? }))
        }
        _ => return Option::None,
    })
}

fn join_keys(a: Keys, b: Keys) -> Option<Keys> {
    let (Keys::Numbers { first: ours, step: 1, .. }, Keys::Numbers { first: theirs, step: 1, .. }) = (a, b) else {
        return (a == b).then_some(a);
    };
    let last = |keys: Keys| keys.at(i64::from(keys.count()) - 1);
    let first = ours.min(theirs);
    let count = last(a).max(last(b)).checked_sub(first)?.checked_add(1)?;
    Some(Keys::Numbers { first, step: 1, count: count.try_into().ok()? })
}

impl<'a> Lower<'a> {
    /// Whether a value of one type can stand where the other is needed.
    pub(super) fn fits(&self, found: &Type, wanted: &Type) -> bool {
        join(found, wanted).as_ref() == Some(wanted)
    }

    /// The type of `holder` once it also takes `new`.
    pub(super) fn join_into(&mut self, held: &Type, new: &Type, span: Span, holder: &str) -> Lowered<Type> {
        if matches!((held, new), (Type::None, Type::Whole) | (Type::Whole, Type::None)) && self.program.players > 1 {
            return self.family(PLAYER, span).map(Type::Member);
        }
        join(held, new).ok_or_else(|| {
            let hint = match (held, new) {
                (Type::None, ty) | (ty, Type::None) if ty.is_number() => {
                    "`none` stands only among members; start a number at 0"
                }
                (Type::Member(_), ty) | (ty, Type::Member(_)) if ty.is_number() => {
                    "for no member, write `none`; `index(x)` gives a member's number"
                }
                (Type::Ranked { .. }, Type::Ranked { .. }) => {
                    "give each a constant count, or take the `sum` of each before choosing between them"
                }
                _ => "",
            };
            let (held, new) = (self.describe(held), self.describe(new));
            self.mistake(span, format!("{holder} cannot be both {held} and {new}"), hint)
        })
    }

    /// The value in a form that can be kept: a series becomes a list.
    pub(super) fn storable(&mut self, value: Value<'a>, span: Span) -> Lowered<Value<'a>> {
        match value {
            Value::Unknown => Err(Skip),
            Value::Series(_) => self.list_of(&value, span),
            other => Ok(other),
        }
    }

    /// A copy, safe from later changes to the value.
    pub(super) fn snapshot(&mut self, value: Value<'a>, span: Span) -> Lowered<Value<'a>> {
        match &value {
            Value::Scalar(operand, ty) => Ok(Value::Scalar(self.frozen(*operand), ty.clone())),
            Value::Place(place) if !self.never_changes(place) => {
                let copy = self.allocate(&place.ty, span)?;
                self.copy(&copy, place);
                Ok(Value::Place(copy))
            }
            _ => Ok(value),
        }
    }

    /// Stores a value whose type fits the place's.
    pub(super) fn store(&mut self, place: &Place, value: &Value<'a>, span: Span) -> Lowered<()> {
        match self.convert(value, &place.ty, span)? {
            Value::Scalar(operand, _) => self.put(place.slots[0], place.index, operand),
            Value::Place(from) => self.copy(place, &from),
            Value::Unknown | Value::Series(_) => return Err(Skip),
        }
        Ok(())
    }

    /// The value as a type that its own fits.
    pub(super) fn convert(&mut self, value: &Value<'a>, to: &Type, span: Span) -> Lowered<Value<'a>> {
        match value {
            Value::Scalar(operand, from) => {
                Ok(Value::Scalar(self.convert_scalar(*operand, from, to, span), to.clone()))
            }
            Value::Place(place) if place.ty == *to => Ok(value.clone()),
            Value::Place(place) => {
                let converted = self.blank(to, span)?;
                self.fill(&converted, place, span)?;
                Ok(Value::Place(converted))
            }
            Value::Unknown | Value::Series(_) => Err(Skip),
        }
    }

    pub(super) fn convert_scalar(&mut self, operand: Operand, from: &Type, to: &Type, span: Span) -> Operand {
        match (from, to) {
            (Type::Truth | Type::Whole, Type::Real) => self.unary(Op::ToReal, operand),
            (Type::Whole, Type::Member(seats)) => self.within(operand, Range(1, seats.count.into()), |lower| {
                let message = format!("there is no seat {GAP}: the seats go from 1 to {}", seats.count);
                lower.complaint(span, message, &[&Value::whole(operand)], "for no player, write `none`")
            }),
            _ => operand,
        }
    }

    /// Converts into a blank place of a wider type.
    fn fill(&mut self, to: &Place, from: &Place, span: Span) -> Lowered<()> {
        let items = |lower: &mut Self, offset: Operand| {
            let (to, from) = (lower.item(to, offset), lower.item(from, offset));
            lower.fill(&to, &from, span)
        };
        match (&to.ty, &from.ty) {
            (_, Type::Array(keys, _)) => self.repeat(i64::from(keys.count()), items),
            (Type::List(..), Type::Ranked { .. }) => {
                self.each(&Value::Place(from.clone()), span, &mut |lower, item, _| lower.append_item(to, &item, span))
            }
            (_, Type::List(..)) => {
                let length = self.get(from.slots[0], from.index);
                self.put(to.slots[0], to.index, length);
                self.repeat(length, items)
            }
            (Type::Bag(wide) | Type::Ranked { keys: wide, .. }, Type::Bag(keys) | Type::Ranked { keys, .. }) => {
                let shift = keys.first_and_step().0 - wide.first_and_step().0;
                self.repeat(i64::from(keys.count()), |lower, offset| {
                    let (copies, shifted) = (lower.get_item(from, offset), lower.op(Op::Add, offset, shift));
                    lower.put_item(to, shifted, copies);
                });
                Ok(())
            }
            (_, Type::Record(record)) => (0..record.fields.len())
                .try_for_each(|number| self.fill(&Self::field(to, number), &Self::field(from, number), span)),
            _ => {
                let value = self.read(from);
                self.store(to, &value, span)
            }
        }
    }

    /// Copies between places of one type, which are the same or do not overlap.
    pub(super) fn copy(&mut self, to: &Place, from: &Place) {
        for ((&target, &source), leaf) in to.slots.iter().zip(&from.slots).zip(to.ty.leaves()) {
            let cells = leaf.cells.unwrap_or(1) as i64;
            if target != source && self.fills(to, target, cells) {
                self.emit(Stmt::Clear { slot: target });
            }
            self.each_cell(cells, |lower, offset| {
                let (to, from) = (lower.inner(to.index, cells, offset), lower.inner(from.index, cells, offset));
                let value = lower.get(source, from);
                lower.put(target, to, value);
            });
        }
    }
}
