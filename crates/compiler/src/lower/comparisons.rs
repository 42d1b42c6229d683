//! Comparisons, `in`, and the logical operators.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Block, GAP, Kind, Op, Operand, Range, Stmt, Type};
use minmaxer_syntax::tree::{Comparison, Expr, ExprKind, Step};

use super::arithmetic::Written;
use super::conversions::{is_player, join};
use super::value::{Place, Series, Value};
use super::{Lower, Lowered, Skip};

impl<'a> Lower<'a> {
    /// `and` where `all`, or else `or`. Each part is lowered into a block of its own, which runs only if needed.
    pub(super) fn short_circuit(&mut self, all: bool, parts: Vec<(Block, Operand)>) -> Operand {
        let mut parts = parts.into_iter();
        let mut so_far = Operand::Whole(all.into());
        // While parts are constant or need no code, there is nothing to stop early for.
        while let Some((before, test)) = parts.next() {
            match so_far.bits() {
                Some(bits) if (bits != 0) != all => break,
                Some(_) => {
                    self.append(before);
                    so_far = test;
                }
                None if before.is_empty() => so_far = self.op(if all { Op::Min } else { Op::Max }, so_far, test),
                None => {
                    return self
                        .stop_early(all, [(Block::new(), so_far), (before, test)].into_iter().chain(parts).collect());
                }
            }
        }
        so_far
    }

    fn stop_early(&mut self, all: bool, mut parts: Vec<(Block, Operand)>) -> Operand {
        let result = self.fresh(&Type::Truth);
        let (mut otherwise, last) = parts.pop().expect("there are two parts at least");
        otherwise.push(Stmt::copy(result, last));
        let arms = parts.into_iter().map(|(before, test)| {
            let (before, settles) = self.extend(before, |lower| if all { lower.not(test) } else { test });
            (before, settles, vec![Stmt::copy(result, Operand::Whole((!all).into()))])
        });
        let arms = arms.collect();
        self.chain(arms, otherwise);
        result.into()
    }

    pub(super) fn comparison_chain(&mut self, first: &'a Expr, links: &'a [(Comparison, Expr)]) -> Lowered<Value<'a>> {
        let mut left = (self.tentative(first), first);
        let mut parts = Vec::new();
        for (comparison, right) in links {
            let (block, (test, value)) = self.capture(|lower| lower.link(*comparison, left, right));
            parts.push((block, test.unwrap_or_else(|Skip| self.fresh(&Type::Truth).into())));
            left = (Some(value), right);
        }
        Ok(Value::truth(self.short_circuit(true, parts)))
    }

    /// Compares a value with an expression, and gives that expression's value too. The left is `None` where it is a
    /// name whose meaning depends on the type of the right.
    pub(super) fn link(
        &mut self,
        comparison: Comparison,
        (value, left): (Option<Value<'a>>, &'a Expr),
        right: &'a Expr,
    ) -> (Lowered<Operand>, Value<'a>) {
        let hint = value.as_ref().map_or(Type::Unknown, Value::ty);
        let is_membership = matches!(comparison, Comparison::In | Comparison::NotIn);
        let other = match &right.kind {
            ExprKind::Range { first, last, step: Step::One } if is_membership => {
                self.interval(first, last).unwrap_or(Value::Unknown)
            }
            _ if is_membership => self.expr(right, &Type::List(hint.into(), 0)),
            _ => self.expr(right, &hint),
        };
        let wanted = if is_membership { other.item_type() } else { other.ty() };
        let value = self.settled(value, left, &wanted);
        let (a, b) = ((&value, left.span), (&other, right.span));
        let test = match comparison {
            Comparison::Equal | Comparison::NotEqual => self.equal(a, b),
            Comparison::In | Comparison::NotIn => self.contains(b, a),
            Comparison::Less | Comparison::AtLeast => self.less(a, b),
            Comparison::Greater | Comparison::AtMost => self.less(b, a),
        };
        let plain = matches!(comparison, Comparison::Equal | Comparison::In | Comparison::Less | Comparison::Greater);
        let holds = test.map(|test| if plain { test } else { self.not(test) });
        (holds.inspect(|&holds| self.mark_comparison([a, b], holds)), other)
    }

    /// The type as which two values are compared.
    fn common_type(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>) -> Lowered<Type> {
        match (a.0, b.0) {
            (Value::Unknown, _) | (_, Value::Unknown) => return Err(Skip),
            (Value::Series(_), _) | (_, Value::Series(_)) => {}
            _ => match join(&a.0.ty(), &b.0.ty()) {
                Some(ty) => return Ok(ty),
                None if a.0.ty().is_scalar() != b.0.ty().is_scalar() => {}
                None => {
                    let hint =
                        "`index(x)` gives a member's number; two columns of words share a type if an `enum` lists them";
                    return Err(self.incomparable(a, b, hint));
                }
            },
        }
        Err(self.incomparable(a, b, "to ask whether a value is among others, write `in`"))
    }

    fn incomparable(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>, hint: &str) -> Skip {
        let [ours, theirs] =
            [a, b].map(|(value, span)| format!("`{}` is {}", self.quote(span), self.describe_value(value)));
        let span = if a.1 <= b.1 { a.1.to(b.1) } else { b.1.to(a.1) };
        self.mistake(
            if a.1.file == b.1.file { span } else { b.1 },
            format!("these cannot be compared: {ours}, and {theirs}"),
            hint,
        )
    }

    pub(super) fn equal(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>) -> Lowered<Operand> {
        let in_order = |value: &Value<'a>| matches!(value.ty(), Type::Array(..) | Type::List(..) | Type::Ranked { .. });
        let both_arrays = matches!((a.0.ty(), b.0.ty()), (Type::Array(..), Type::Array(..)));
        if in_order(a.0) && in_order(b.0) && !both_arrays && a.0.ty() != b.0.ty() {
            return self.same_sequence(a, b);
        }
        let ty = self.common_type(a, b)?;
        match (self.convert(a.0, &ty, a.1)?, self.convert(b.0, &ty, b.1)?) {
            (Value::Scalar(x, _), Value::Scalar(y, _)) => Ok(self.same_cell(x, y)),
            (Value::Place(x), Value::Place(y)) => Ok(self.same_cells(&x, &y)),
            _ => Err(Skip),
        }
    }

    fn same_cell(&mut self, x: Operand, y: Operand) -> Operand {
        if self.kind(x) == Kind::Real { self.real_equal(x, y) } else { self.op(Op::Equal, x, y) }
    }

    fn same_cells(&mut self, a: &Place, b: &Place) -> Operand {
        let same = self.variable(&Type::Truth, 1);
        for ((&ours, &theirs), leaf) in a.slots.iter().zip(&b.slots).zip(a.ty.leaves()) {
            let cells = leaf.cells.unwrap_or(1) as i64;
            self.each_cell(cells, |lower, offset| {
                let (at_ours, at_theirs) = (lower.inner(a.index, cells, offset), lower.inner(b.index, cells, offset));
                let (x, y) = (lower.get(ours, at_ours), lower.get(theirs, at_theirs));
                let equal = lower.same_cell(x, y);
                let still = lower.both(same.into(), equal);
                lower.assign(same, still);
            });
        }
        same.into()
    }

    /// A list against another kind of list, or an array.
    fn same_sequence(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>) -> Lowered<Operand> {
        let (ours, theirs) = (self.length(a.0, a.1)?, self.length(b.0, b.1)?);
        let as_long = self.op(Op::Equal, ours, theirs);
        let (same, times) = (self.variable(&Type::Truth, as_long), self.select(as_long, ours, 0));
        self.repeat(times, |lower, offset| {
            let (x, y) = (lower.nth(a.0, offset, a.1)?, lower.nth(b.0, offset, b.1)?);
            let equal = lower.equal((&x, a.1), (&y, b.1))?;
            let still = lower.both(same.into(), equal);
            lower.assign(same, still);
            Ok(same.into())
        })
    }

    pub(super) fn less(&mut self, a: Written<'_, 'a>, b: Written<'_, 'a>) -> Lowered<Operand> {
        let ty = self.common_type(a, b)?;
        let (x, y) = (self.ordered(a, &ty)?, self.ordered(b, &ty)?);
        Ok(if ty == Type::Real { self.real_less(x, y) } else { self.op(Op::Less, x, y) })
    }

    /// A number or a member as a type that has an order, in which `none` has no place.
    pub(super) fn ordered(&mut self, (value, span): Written<'_, 'a>, ty: &Type) -> Lowered<Operand> {
        match (value, ty) {
            (Value::Scalar(seat, Type::Whole), _) if is_player(ty) => Ok(*seat),
            (Value::Scalar(operand, Type::Member(_)), Type::Member(family)) => {
                Ok(self.within(*operand, Range(1, family.count.into()), |lower| {
                    let message =
                        format!("`{}` is {GAP} here, which is neither before nor after anything", lower.quote(span));
                    lower.complaint(span, message, &[value], "test for `none` first")
                }))
            }
            (Value::Scalar(operand, own), _) if own.is_number() => Ok(self.convert_scalar(*operand, own, ty, span)),
            _ => Err(self.unwanted(value, span, "a number or a member", "")),
        }
    }

    pub(super) fn contains(&mut self, collection: Written<'_, 'a>, sought: Written<'_, 'a>) -> Lowered<Operand> {
        let ends = match collection.0 {
            Value::Series(Series::Interval { low, high }) => Some(
                [*low, *high]
                    .map(|end| if self.kind(end) == Kind::Real { Value::real(end) } else { Value::whole(end) }),
            ),
            Value::Series(Series::Wholes { first, last }) => Some([Value::whole(*first), Value::whole(*last)]),
            Value::Place(bag @ Place { ty: Type::Bag(keys) | Type::Ranked { keys, .. }, .. }) if keys.count() > 0 => {
                let key = self.key(*keys, sought.0, sought.1, collection.1)?;
                let (offset, found) = self.find_key(*keys, key);
                let copies = self.get_item(bag, offset);
                let some = self.op(Op::Less, 0, copies);
                return Ok(self.both(found, some));
            }
            _ => None,
        };
        if let Some([low, high]) = ends {
            let (below, above) = (self.less(sought, (&low, collection.1))?, self.less((&high, collection.1), sought)?);
            let outside = self.op(Op::Max, below, above);
            return Ok(self.not(outside));
        }
        let found = self.variable(&Type::Truth, 0);
        self.each(collection.0, collection.1, &mut |lower, item, _| {
            let equal = lower.equal(sought, (&item, collection.1))?;
            let by_now = lower.op(Op::Max, found, equal);
            lower.assign(found, by_now);
            Ok(())
        })?;
        Ok(found.into())
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr,
        arms: [&'a Expr; 2],
        hint: &Type,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let test = self.condition(condition);
        let (before, tentative) = self.capture(|lower| lower.tentative_as(arms[0], hint));
        let own_type = tentative.as_ref().map(Value::ty).filter(|ty| *hint == Type::Unknown && *ty != Type::None);
        let (no, second) = self.capture(|lower| lower.expr(arms[1], own_type.as_ref().unwrap_or(hint)));
        let (yes, first) = self.extend(before, |lower| lower.settled(tentative, arms[0], &second.ty()));
        if let (Some(bits), Value::Series(_), Value::Series(_)) = (test.bits(), &first, &second) {
            self.branch(test, yes, no);
            return Ok(if bits != 0 { first } else { second });
        }

        // An arm that is not understood yet must not hide the other's type, on which understanding it may depend.
        let [yes, no] =
            [(yes, first), (no, second)].map(|(block, value)| self.extend(block, |lower| lower.storable(value, span)));
        let [ours, theirs] = [&yes.1, &no.1].map(|value| value.as_ref().map_or(Type::Unknown, Value::ty));
        let ty = self.join_into(&ours, &theirs, span, "the result of this `if`")?;
        if let Some(bits) = test.bits().filter(|_| yes.1.is_ok() && no.1.is_ok()) {
            let (block, value) = if bits != 0 { yes } else { no };
            self.append(block);
            return self.convert(&value?, &ty, span);
        }
        let result = self.allocate(&ty, span)?;
        let [yes, no] =
            [yes, no].map(|(block, value)| self.extend(block, |lower| lower.store(&result, &value?, span)).0);
        self.branch(test, yes, no);
        Ok(self.read(&result))
    }
}
