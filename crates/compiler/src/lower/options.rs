//! The options of a choice: going through them, offering them, and the code that stands for each.
//!
//! A truth, a whole number or a member is its own code, so a plan means the same wherever its decision stands. Any
//! other option is coded by its place in the source.

use std::collections::BTreeSet;

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Keys, Op, Operand, Stmt, Type};
use minmaxer_syntax::tree::Expr;

use super::each::Body;
use super::scope::{Realm, Role, Scope};
use super::targets::Target;
use super::value::{Place, Series, Value};
use super::{Lower, Lowered, Skip};

pub(super) struct OptionSet<'a> {
    pub source: Value<'a>,
    pub span: Span,
    pub or_none: bool,
    pub filter: Option<&'a Expr>,
    /// What the option is called in the filter.
    pub holder: Holder<'a>,
    /// Where the choice stands. A strategy may go through `options` from anywhere.
    pub scope: Scope<'a>,
}

pub(super) enum Holder<'a> {
    Name(&'a str, Span),
    Place(Target<'a>),
}

impl OptionSet<'_> {
    pub fn is_own_code(&self) -> bool {
        matches!(self.source.item_type(), Type::Truth | Type::Whole | Type::Member(_) | Type::None)
    }

    pub fn interval(&self) -> Option<(Operand, Operand)> {
        if let Value::Series(Series::Interval { low, high }) = self.source { Some((low, high)) } else { None }
    }

    /// Whether every value of the source is an option, and nothing else is.
    pub fn is_plain(&self) -> bool {
        self.filter.is_none() && !self.or_none
    }
}

impl<'a> Lower<'a> {
    pub(super) fn offer(&mut self, set: &OptionSet<'a>) -> Lowered<()> {
        let first = match (&set.source, set.interval()) {
            (_, Some((low, high))) => {
                self.emit(Stmt::OfferInterval { low, high });
                return Ok(());
            }
            _ if !set.is_plain() => None,
            (Value::Series(Series::Members(_)), _) => Some(Operand::ONE),
            (Value::Series(Series::Wholes { first, .. }), _) => Some(*first),
            (Value::Series(Series::Stepped { divisor: Some(_), .. }), _) => Some(Operand::ZERO),
            _ => None,
        };
        match first {
            Some(first) => self.length(&set.source, set.span).map(|count| self.emit(Stmt::OfferSpan { first, count })),
            None => self.each_option(set, &mut |lower, _, code| {
                let code = lower.as_whole(&code, set.span)?;
                lower.emit(Stmt::Offer { code, weight: Operand::Real(1.0) });
                Ok(())
            }),
        }
    }

    pub(super) fn has_option(&mut self, set: &OptionSet<'a>) -> Lowered<Operand> {
        if let Some((low, high)) = set.interval() {
            return Ok(self.op(Op::RealAtMost, low, high));
        } else if set.or_none {
            return Ok(Operand::ONE);
        }
        let any = self.variable(&Type::Truth, 0);
        self.labelled(|lower, done| {
            lower.each_option(set, &mut |lower, _, _| {
                lower.assign(any, 1);
                lower.emit(Stmt::Break(done));
                Ok(())
            })
        })?;
        Ok(any.into())
    }

    pub(super) fn option_of_code(&mut self, set: &OptionSet<'a>, code: Operand) -> Lowered<Value<'a>> {
        match &set.source {
            source if set.is_own_code() || set.interval().is_some() => Ok(Value::Scalar(code, source.item_type())),
            Value::Series(Series::Subsets { bag, keys, size }) => {
                self.subset_of_code(bag, *keys, *size, code, set.span)
            }
            source => self.nth(source, code, set.span),
        }
    }

    /// The body gets each option, and its code as the key. It is lowered a second time for `none`.
    pub(super) fn each_option(&mut self, set: &OptionSet<'a>, body: Body<'_, 'a>) -> Lowered<()> {
        self.each_distinct(set, &mut |lower, option, place| {
            let code = match &option {
                Value::Scalar(own, _) if set.is_own_code() => Value::whole(*own),
                _ => place,
            };
            let is_repeat =
                if set.or_none { lower.as_whole(&code, set.span).map(|code| lower.not(code))? } else { Operand::ZERO };
            let is_new = lower.not(is_repeat);
            lower.when(is_new, |lower| {
                let allowed = lower.allows(set, &option)?;
                lower.when(allowed, |lower| body(lower, option, code))
            })
        })?;
        if set.or_none {
            body(self, Value::Scalar(Operand::ZERO, set.source.item_type()), Value::whole(0))
        } else {
            Ok(())
        }
    }

    /// The body gets each value of the source once, and its place there as the key.
    fn each_distinct(&mut self, set: &OptionSet<'a>, body: Body<'_, 'a>) -> Lowered<()> {
        let (source, span) = (&set.source, set.span);
        match source {
            Value::Place(bag @ Place { ty: Type::Bag(_) | Type::Ranked { .. }, .. }) => {
                self.each_kind(bag, |lower, key, copies| lower.when(copies, |lower| body(lower, key.clone(), key)))
            }
            Value::Series(Series::Subsets { bag, keys, size }) => self.each_subset(bag, *keys, *size, span, body),
            Value::Series(Series::Members(_) | Series::Wholes { .. }) => self.each(source, span, body),
            _ => {
                let may_repeat = matches!(source, Value::Place(_)) && !self.is_distinct(source);
                let count = self.length(source, span)?;
                self.blaming(span, |lower| {
                    lower.repeat(count, |lower, offset| {
                        let item = lower.nth(source, offset, span)?;
                        let is_new = if may_repeat {
                            lower.is_first_of_its_value(source, &item, offset, span)?
                        } else {
                            Operand::ONE
                        };
                        lower.when(is_new, |lower| body(lower, item, Value::whole(offset)))
                    })
                })
            }
        }
    }

    fn is_distinct(&self, source: &Value<'a>) -> bool {
        let items = self.constant_items(source).filter(|_| source.item_type() != Type::Real);
        items.is_some_and(|items| items.iter().collect::<BTreeSet<_>>().len() == items.len())
    }

    /// A constant array with its repeats taken out, so that none need be looked for during play.
    pub(super) fn without_repeats(&mut self, source: Value<'a>) -> Value<'a> {
        let Some(mut items) = self.constant_items(&source) else { return source };
        let mut seen = BTreeSet::new();
        items.retain(|&bits| seen.insert(bits));
        Value::Place(self.constant_array(Keys::from_one(items.len() as u32), &source.item_type(), items))
    }

    fn is_first_of_its_value(
        &mut self,
        source: &Value<'a>,
        item: &Value<'a>,
        offset: Operand,
        span: Span,
    ) -> Lowered<Operand> {
        let is_repeat = self.variable(&Type::Truth, 0);
        self.repeat(offset, |lower, earlier| {
            let other = lower.nth(source, earlier, span)?;
            let same = lower.equal((item, span), (&other, span))?;
            let by_now = lower.op(Op::Max, is_repeat, same);
            lower.assign(is_repeat, by_now);
            Ok(())
        })?;
        Ok(self.not(is_repeat.into()))
    }

    /// Whether the `where` lets an option through.
    pub(super) fn allows(&mut self, set: &OptionSet<'a>, option: &Value<'a>) -> Lowered<Operand> {
        let Some(filter) = set.filter else { return Ok(Operand::ONE) };
        let test = |lower: &mut Self| {
            lower.in_realm(Realm::Filter, |lower| match &set.holder {
                Holder::Name(name, span) => {
                    lower.bind(name, *span, Role::Given, option.clone());
                    Ok(lower.condition(filter))
                }
                Holder::Place(target) => lower.as_if_stored(target, option, filter),
            })
        };
        self.in_scope(set.scope.clone(), test).0
    }

    /// Tests a condition on a copy of the target's variable that holds the option.
    fn as_if_stored(&mut self, target: &Target<'a>, option: &Value<'a>, filter: &'a Expr) -> Lowered<Operand> {
        let mut trial = target.clone();
        trial.root = self.allocate(&target.root.ty, target.span)?;
        self.copy(&trial.root, &target.root);
        self.store_in(&trial, option.clone(), target.span)?;
        let shadow = self.read(&trial.root);
        let own = std::mem::replace(&mut self.binding_mut(target.name).ok_or(Skip)?.value, shadow);
        let holds = self.condition(filter);
        self.binding_mut(target.name).ok_or(Skip)?.value = own;
        Ok(holds)
    }
}
