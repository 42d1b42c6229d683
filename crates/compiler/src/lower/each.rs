//! Going through anything that holds values: how many there are, one by its place, or each in turn.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Keys, Op, Operand, Stmt, Type};
use minmaxer_syntax::tree::{Clause, Generator};

use super::scope::Role;
use super::value::{Place, Series, Value};
use super::{Lower, Lowered, Skip};

/// Lowers a loop's body, once, given the item and its key. Without a key of its own, an item is its key.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lower<'a>, Value<'a>, Value<'a>) -> Lowered<()>;
/// Is given the value of a generator's first variable.
type Round<'b, 'a> = &'b mut dyn FnMut(&mut Lower<'a>, Value<'a>) -> Lowered<()>;

impl<'a> Lower<'a> {
    pub(super) fn each(&mut self, source: &Value<'a>, span: Span, body: Body<'_, 'a>) -> Lowered<()> {
        match source {
            Value::Series(Series::Members(family)) => self.count(1, i64::from(family.count), |lower, number| {
                body(lower, Value::member(number, *family), Value::member(number, *family))
            }),
            Value::Series(Series::Wholes { first, last }) => self.blaming(span, |lower| {
                lower.count(*first, *last, |lower, number| body(lower, Value::whole(number), Value::whole(number)))
            }),
            Value::Series(Series::Subsets { bag, keys, size }) => {
                self.each_subset(bag, *keys, *size, span, &mut |lower, subset, _| body(lower, subset.clone(), subset))
            }
            Value::Series(Series::Options(set)) => {
                self.each_option(set, &mut |lower, option, _| body(lower, option.clone(), option))
            }
            Value::Place(bag @ Place { ty: Type::Bag(_) | Type::Ranked { .. }, .. }) => {
                self.each_kind(bag, |lower, key, copies| {
                    lower.count(1, copies, |lower, counter| {
                        lower.counters_of_copies.extend(counter.slot());
                        body(lower, key.clone(), key)
                    })
                })
            }
            _ => {
                let count = self.length(source, span)?;
                self.blaming(span, |lower| {
                    lower.repeat(count, |lower, offset| {
                        let item = lower.nth(source, offset, span)?;
                        let key = match source.ty() {
                            Type::Array(keys, _) => lower.key_at(keys, offset),
                            Type::List(..) => lower.key_at(Keys::from_one(0), offset),
                            _ => item.clone(),
                        };
                        body(lower, item, key)
                    })
                })
            }
        }
    }

    /// Goes through a bag's keys in its order, each with its number of copies.
    pub(super) fn each_kind<T>(&mut self, bag: &Place, body: impl FnOnce(&mut Self, Value<'a>, Operand) -> T) -> T {
        let (keys, descending) = match bag.ty {
            Type::Ranked { keys, descending, .. } => (keys, descending),
            Type::Bag(keys) => (keys, false),
            _ => unreachable!("callers have checked that this is a bag"),
        };
        self.each_offset(keys, descending, |lower, offset| {
            let (key, copies) = (lower.key_at(keys, offset), lower.get_item(bag, offset));
            body(lower, key, copies)
        })
    }

    /// Goes through offsets in the order of their keys' values.
    pub(super) fn each_offset<T>(
        &mut self,
        keys: Keys,
        descending: bool,
        body: impl FnOnce(&mut Self, Operand) -> T,
    ) -> T {
        let (count, backwards) = (i64::from(keys.count()), descending != (keys.first_and_step().1 < 0));
        self.repeat(count, |lower, round| {
            let offset = if backwards { lower.op(Op::Subtract, count - 1, round) } else { round };
            body(lower, offset)
        })
    }

    pub(super) fn length(&mut self, source: &Value<'a>, span: Span) -> Lowered<Operand> {
        Ok(match source {
            Value::Series(Series::Members(family) | Series::Around(_, family)) => i64::from(family.count).into(),
            Value::Series(Series::Wholes { first, last }) => self.count_between(*first, *last, span),
            Value::Series(Series::Stepped { count, .. }) => *count,
            Value::Place(Place { ty: Type::Array(keys, _), .. }) => i64::from(keys.count()).into(),
            Value::Place(list @ Place { ty: Type::List(..), .. }) => {
                let length = self.get(list.slots[0], list.index);
                self.frozen(length)
            }
            Value::Place(bag @ Place { ty: Type::Bag(_) | Type::Ranked { .. }, .. }) => {
                let total = self.variable(&Type::Whole, 0);
                self.each_kind(bag, |lower, _, copies| lower.increase(total, copies));
                total.into()
            }
            Value::Series(Series::Subsets { .. } | Series::Options(_)) => {
                let total = self.variable(&Type::Whole, 0);
                self.each(source, span, &mut |lower, _, _| {
                    lower.increase(total, 1);
                    Ok(())
                })?;
                total.into()
            }
            Value::Series(Series::Interval { .. }) => {
                let hint = "only a choice can range over `step any`; elsewhere give a step, as in `step 0.1`";
                return Err(self.mistake(span, "there is no end to the numbers in this range", hint));
            }
            _ => {
                let hint = if source.ty().is_number() { "for the numbers from 1 to n, write `1..n`" } else { "" };
                return Err(self.unwanted(source, span, "a type, a range, an array, a list or a bag", hint));
            }
        })
    }

    /// The item at an offset from 0 that is known to be below the length.
    pub(super) fn nth(&mut self, source: &Value<'a>, offset: Operand, span: Span) -> Lowered<Value<'a>> {
        Ok(match source {
            Value::Series(Series::Members(family)) => self.key_at(Keys::Members(*family), offset),
            Value::Series(Series::Around(first, seats)) => {
                let onward = self.op(Op::Add, *first, offset);
                let (past, wrapped) = (
                    self.op(Op::Less, i64::from(seats.count), onward),
                    self.op(Op::Subtract, onward, i64::from(seats.count)),
                );
                let seat = self.select(past, wrapped, onward);
                Value::member(self.variable(&Type::Member(*seats), seat), *seats)
            }
            Value::Series(Series::Wholes { first, .. }) => Value::whole(self.op(Op::Add, offset, *first)),
            Value::Series(Series::Stepped { first, step, divisor, .. }) => {
                self.stepped_value(*first, *step, *divisor, offset)
            }
            Value::Place(place @ Place { ty: Type::Array(..) | Type::List(..), .. }) => self.read_item(place, offset),
            Value::Place(bag @ Place { ty: Type::Bag(keys) | Type::Ranked { keys, .. }, .. }) => {
                let (found, passed) = (self.variable(&keys.key_type(), 0), self.variable(&Type::Whole, 0));
                self.each_kind(bag, |lower, key, copies| {
                    let Value::Scalar(key, _) = key else { return };
                    let reached = lower.op(Op::AtMost, passed, offset);
                    let latest = lower.select(reached, key, found);
                    lower.assign(found, latest);
                    lower.increase(passed, copies);
                });
                Value::Scalar(found.into(), keys.key_type())
            }
            _ => {
                let (found, passed) = (self.blank(&source.item_type(), span)?, self.variable(&Type::Whole, 0));
                self.labelled(|lower, done| {
                    lower.each(source, span, &mut |lower, item, _| {
                        let reached = lower.op(Op::Equal, passed, offset);
                        lower.increase(passed, 1);
                        lower.when(reached, |lower| {
                            lower.store(&found, &item, span).map(|()| lower.emit(Stmt::Break(done)))
                        })
                    })
                })?;
                self.read(&found)
            }
        })
    }

    /// The most values that a source can hold, if that is known before play.
    pub(super) fn most_items(&self, source: &Value<'a>) -> Option<u64> {
        match source {
            Value::Series(Series::Members(family) | Series::Around(_, family)) => Some(family.count.into()),
            Value::Series(Series::Wholes { first, last }) => {
                Some(last.bits()?.saturating_sub(first.bits()?).saturating_add(1).max(0) as u64)
            }
            Value::Series(Series::Stepped { count, .. }) => Some(count.bits()? as u64),
            Value::Series(Series::Options(set)) => match set.source.ty() {
                Type::Bag(keys) | Type::Ranked { keys, .. } => Some(u64::from(keys.count()) + 1),
                _ => Some(self.most_items(&set.source)?.saturating_add(1)),
            },
            Value::Place(Place { ty: Type::Array(keys, _), .. }) => Some(keys.count().into()),
            Value::Place(Place { ty: Type::List(_, capacity) | Type::Ranked { most: Some(capacity), .. }, .. }) => {
                Some((*capacity).into())
            }
            _ => None,
        }
    }

    /// Goes through `x for a in A for b in B if c`, giving `x` and the first `a`. Returns the most values that there
    /// can be, if that is known.
    pub(super) fn generate(
        &mut self,
        generator: &'a Generator,
        hint: &Type,
        body: Body<'_, 'a>,
    ) -> Lowered<Option<u64>> {
        self.rounds(generator, &mut |lower, first| {
            let value = lower.expr(&generator.value, hint);
            body(lower, value, first)
        })
    }

    /// Like `generate`, for a body that reads the generator's value itself.
    pub(super) fn rounds(&mut self, generator: &'a Generator, body: Round<'_, 'a>) -> Lowered<Option<u64>> {
        let mut most = Some(1);
        self.scoped(|lower| lower.clauses(generator, 0, None, &mut most, body))?;
        Ok(most)
    }

    fn clauses(
        &mut self,
        generator: &'a Generator,
        next: usize,
        first: Option<&Value<'a>>,
        most: &mut Option<u64>,
        body: Round<'_, 'a>,
    ) -> Lowered<()> {
        match generator.clauses.get(next) {
            None => body(self, first.ok_or(Skip)?.clone()),
            Some(Clause::If(condition)) => {
                let test = self.condition(condition);
                self.when(test, |lower| lower.clauses(generator, next + 1, first, most, body))
            }
            Some(Clause::For(name, written)) => {
                let source = self.expr(written, &Type::Unknown);
                *most = most.zip(self.most_items(&source)).map(|(outer, own)| outer.saturating_mul(own));
                self.each_or_unknown(&source, written.span, &mut |lower, item, _| {
                    lower.bind(&name.text, name.span, Role::LoopVariable, item.clone());
                    lower.clauses(generator, next + 1, first.or(Some(&item)), most, body)
                })
            }
        }
    }

    /// Like `each`, but reads the body even if the source is not understood, for its mistakes and its types.
    pub(super) fn each_or_unknown(&mut self, source: &Value<'a>, span: Span, body: Body<'_, 'a>) -> Lowered<()> {
        let mut read = false;
        let outcome = self.each(source, span, &mut |lower, item, key| {
            read = true;
            body(lower, item, key)
        });
        if read { outcome } else { body(self, Value::Unknown, Value::Unknown).and(Err(Skip)) }
    }
}
