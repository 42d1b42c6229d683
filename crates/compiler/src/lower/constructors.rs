//! Making arrays and records, and members from their numbers.

use std::sync::Arc;

use minmaxer_diagnostics::Span;
use minmaxer_ir::{GAP, Keys, Operand, Range, RecordType, Type};
use minmaxer_syntax::tree::{Argument, Clause, Expr, Generator, Name};

use super::scope::Role;
use super::value::{Value, item_type};
use super::{Lower, Lowered, Skip};

impl<'a> Lower<'a> {
    pub(super) fn array(&mut self, items: &'a [Expr], hint: &Type, span: Span) -> Lowered<Value<'a>> {
        if items.is_empty() {
            let wanted = item_type(hint);
            return match hint {
                Type::List(..) if wanted != Type::Unknown => {
                    self.blank(&Type::List(Arc::new(wanted), 0), span).map(Value::Place)
                }
                _ => Err(self.mistake(
                    span,
                    "an array cannot be empty, and cannot grow",
                    "an empty list with room for 10 is `list(Card, 10)`; an empty bag is `bag(Card)`",
                )),
            };
        }
        let (values, ty) = self.array_items(items, item_type(hint))?;
        self.array_of(&values, ty, span)
    }

    /// Each item in its own type, with its place, and the type that holds them all.
    pub(super) fn array_items(&mut self, items: &'a [Expr], wanted: Type) -> Lowered<(Vec<(Value<'a>, Span)>, Type)> {
        let tentative: Vec<_> = items.iter().map(|item| self.tentative_as(item, &wanted)).collect();
        let known =
            tentative.iter().flatten().map(Value::ty).find(|ty| matches!(ty, Type::Member(_))).unwrap_or(wanted);
        let (mut ty, mut values) = (Type::Unknown, Vec::new());
        for (value, item) in tentative.into_iter().zip(items) {
            let value = self.settled(value, item, &known);
            let value = self.storable(value, item.span)?;
            ty = self.join_into(&ty, &value.ty(), item.span, "the items of an array")?;
            values.push((value, item.span));
        }
        Ok((values, ty))
    }

    pub(super) fn array_of(&mut self, values: &[(Value<'a>, Span)], ty: Type, span: Span) -> Lowered<Value<'a>> {
        let values = values.iter().map(|(value, span)| self.convert(value, &ty, *span)).collect::<Lowered<Vec<_>>>()?;
        let keys = Keys::from_one(values.len() as u32);
        let bits = |value: &Value<'a>| if let Value::Scalar(operand, _) = value { operand.bits() } else { None };
        if let Some(data) = values.iter().map(bits).collect() {
            return Ok(Value::Place(self.constant_array(keys, &ty, data)));
        }
        let array = self.blank(&Type::Array(keys, Arc::new(ty)), span)?;
        for (value, offset) in values.iter().zip(0..) {
            let item = self.item(&array, Operand::Whole(offset));
            self.store(&item, value, span)?;
        }
        Ok(Value::Place(array))
    }

    /// An array if it has one `for` over something with keys, or else a list.
    pub(super) fn comprehension(&mut self, generator: &'a Generator, hint: &Type, span: Span) -> Lowered<Value<'a>> {
        let [Clause::For(name, written)] = &generator.clauses[..] else {
            return self.generated_list(generator, hint, span);
        };
        let (before, source) = self.capture(|lower| lower.keying(written));
        let Some(keys) = self.keys_of(&source, written.span)? else {
            return self.generated_list(generator, hint, span);
        };
        self.append(before);
        let (filling, array) = self.capture(|lower| {
            lower.repeat(i64::from(keys.count()), |lower, offset| {
                let own = lower.nth(&source, offset, written.span)?;
                let value = lower.scoped(|lower| {
                    lower.bind(&name.text, name.span, Role::LoopVariable, own);
                    lower.expr(&generator.value, &item_type(hint))
                });
                let value = lower.storable(value, span)?;
                let array = lower.allocate(&Type::Array(keys, Arc::new(value.ty())), span)?;
                let item = lower.item(&array, offset);
                lower.store(&item, &value, span).map(|()| array)
            })
        });
        let array = array?;
        self.clear(&array);
        self.append(filling);
        Ok(Value::Place(array))
    }

    pub(super) fn record(
        &mut self,
        name: &str,
        fields: &'a [(Name, Expr)],
        arguments: &'a [Argument],
        span: Span,
    ) -> Lowered<Value<'a>> {
        let mut values = Vec::new();
        for (_, default) in fields {
            if self.records.contains(&default.span) {
                return Err(self.mistake(
                    default.span,
                    format!("a `{name}` cannot hold another `{name}`"),
                    "keep them in an array, and hold the other's key",
                ));
            }
            self.records.push(default.span);
            let value = self.without_variables(default, &Type::Unknown);
            self.records.pop();
            values.push(self.storable(value, default.span)?);
        }
        let types = fields.iter().zip(&values).map(|((field, _), value)| (field.text.clone(), value.ty()));
        let mut record = RecordType { name: name.to_string(), fields: types.collect() };
        crate::data::no_repeats(arguments.iter().filter_map(|argument| argument.name.as_ref()))
            .map_err(|twice| self.report(twice))?;
        for Argument { name: field, value: written } in arguments {
            let Some(field) = field else {
                let example = fields.first().map_or("", |(first, _)| &first.text);
                return Err(self.mistake(
                    written.span,
                    "this value does not say which field it is for",
                    format!("write `{name}({example} = ...)`"),
                ));
            };
            let number = self.field_number(&record, field)?;
            let held = &mut record.fields[number].1;
            let value = self.expr(written, held);
            values[number] = self.storable(value, written.span)?;
            *held = self.join_into(held, &values[number].ty(), written.span, &format!("the field `{}`", field.text))?;
        }
        let place = self.allocate(&Type::Record(Arc::new(record)), span)?;
        values
            .iter()
            .enumerate()
            .try_for_each(|(number, value)| self.store(&Self::field(&place, number), value, span))?;
        Ok(Value::Place(place))
    }

    /// `Card(3)` or `Cell(x, y)`.
    pub(super) fn numbered_member(&mut self, index: usize, arguments: &[&'a Expr], span: Span) -> Lowered<Value<'a>> {
        let (family, name) = (self.family(index, span)?, &self.model.types[index].name);
        match (arguments, self.board_of(family)) {
            ([x, y], Some(board)) => {
                let (x, y) = (self.whole(x), self.whole(y));
                Ok(self.cell_at(board, family, x?, y?))
            }
            ([written], _) => {
                let number = self.whole(written)?;
                let member = self.within(number, Range(1, family.count.into()), |lower| {
                    let message = format!("`{name}` has no member number {GAP}: they go from 1 to {}", family.count);
                    lower.complaint(span, message, &[&Value::whole(number)], "")
                });
                Ok(Value::member(member, family))
            }
            (_, Some(_)) => {
                Err(self.mistake(span, format!("`{name}` takes an `x` and a `y`"), format!("write `{name}(x, y)`")))
            }
            _ => Err(self.mistake(
                span,
                format!("`{name}` takes one number"),
                format!("its first member is `{name}(1)`"),
            )),
        }
    }

    /// `index(x)`.
    pub(super) fn member_number(&mut self, written: &'a Expr) -> Lowered<Value<'a>> {
        match self.expr(written, &Type::Unknown) {
            Value::Scalar(member, Type::Member(family)) => {
                let offset = self.member_offset(member, family, written.span);
                Ok(Value::whole(self.op(minmaxer_ir::Op::Add, offset, 1)))
            }
            Value::Unknown => Err(Skip),
            other => Err(self.unwanted(&other, written.span, "a member", "")),
        }
    }
}
