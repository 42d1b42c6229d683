//! The subsets of a bag: going through them, and a whole number that stands for each.
//!
//! They come in the order of an odometer whose fastest wheel is the first key.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{ComplaintId, Keys, Op, Operand, Stmt, Type};

use super::each::Body;
use super::value::{Place, Value};
use super::{Lower, Lowered};

/// A subset's code is the odometer's reading. With more keys than this that soon overflows, so a subset of a given
/// size is coded by its items instead, as the digits of a number.
const MOST_WHEELS: u32 = 20;

impl<'a> Lower<'a> {
    /// The body gets each subset, and its code as the key.
    pub(super) fn each_subset(
        &mut self,
        bag: &Place,
        keys: Keys,
        size: Option<Operand>,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Lowered<()> {
        let subset = self.blank(&Type::Bag(keys), span)?;
        self.labelled(|lower, done| {
            if let Some(size) = size {
                let unplaced = lower.fill_lowest(&subset, bag, keys, size);
                let impossible = lower.op(Op::NotEqual, unplaced, 0);
                lower.leave_if(impossible, done);
            }
            let (round, outcome) = lower.capture(|lower| {
                let code = lower.subset_code(&subset, bag, keys, size.is_some(), span);
                let outcome = body(lower, Value::Place(subset.clone()), Value::whole(code));
                lower.labelled(|lower, advanced| {
                    lower.advance(&subset, bag, keys, size.is_some(), advanced);
                    lower.emit(Stmt::Break(done));
                });
                outcome
            });
            let complaint = Some(lower.too_many_subsets(span));
            lower.emit(Stmt::Loop { body: round, complaint });
            outcome
        })
    }

    /// Moves on to the next subset and leaves by `advanced`, or else falls through.
    fn advance(&mut self, subset: &Place, bag: &Place, keys: Keys, keeps_size: bool, advanced: minmaxer_ir::Label) {
        let lifted = self.variable(&Type::Whole, 0);
        self.repeat(i64::from(keys.count()), |lower, offset| {
            let (taken, held) = (lower.get_item(subset, offset), lower.get_item(bag, offset));
            let mut can_grow = lower.op(Op::Less, taken, held);
            if keeps_size {
                let has_spare = lower.op(Op::Less, 0, lifted);
                can_grow = lower.both(can_grow, has_spare);
            }
            lower.when(can_grow, |lower| {
                if keeps_size {
                    let spare = lower.op(Op::Subtract, lifted, 1);
                    lower.fill_lowest(subset, bag, keys, spare);
                }
                let more = lower.op(Op::Add, taken, 1);
                lower.put_item(subset, offset, more);
                lower.emit(Stmt::Break(advanced));
            });
            lower.increase(lifted, taken);
            lower.put_item(subset, offset, Operand::ZERO);
        });
    }

    /// Puts `count` items in the first keys, which are empty. Returns how many found no place.
    fn fill_lowest(&mut self, subset: &Place, bag: &Place, keys: Keys, count: Operand) -> Operand {
        let left = self.variable(&Type::Whole, count);
        self.labelled(|lower, done| {
            lower.repeat(i64::from(keys.count()), |lower, offset| {
                let none_left = lower.op(Op::AtMost, left, 0);
                lower.leave_if(none_left, done);
                let held = lower.get_item(bag, offset);
                let taken = lower.op(Op::Min, held, left);
                lower.put_item(subset, offset, taken);
                let rest = lower.op(Op::Subtract, left, taken);
                lower.assign(left, rest);
            });
        });
        left.into()
    }

    fn subset_code(&mut self, subset: &Place, bag: &Place, keys: Keys, sized: bool, span: Span) -> Operand {
        let (code, complaint) = (self.variable(&Type::Whole, 0), self.too_many_subsets(span));
        let push_digit = |lower: &mut Self, base: Operand, digit: Operand| {
            let shifted = lower.checked(Op::Multiply, code, base, |_| complaint);
            let longer = lower.checked(Op::Add, shifted, digit, |_| complaint);
            lower.assign(code, longer);
        };
        let count = i64::from(keys.count());
        self.repeat(count, |lower, round| {
            let offset = lower.op(Op::Subtract, count - 1, round);
            let taken = lower.get_item(subset, offset);
            if sized && keys.count() > MOST_WHEELS {
                lower.count(1, taken, |lower, _| push_digit(lower, count.into(), offset));
            } else {
                let held = lower.get_item(bag, offset);
                let base = lower.op(Op::Add, held, 1);
                push_digit(lower, base, taken);
            }
        });
        code.into()
    }

    pub(super) fn subset_of_code(
        &mut self,
        bag: &Place,
        keys: Keys,
        size: Option<Operand>,
        code: Operand,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let (subset, rest) = (self.blank(&Type::Bag(keys), span)?, self.variable(&Type::Whole, code));
        let pop_digit = |lower: &mut Self, base: Operand| {
            let (digit, shorter) = (lower.op(Op::Modulo, rest, base), lower.op(Op::FloorDivide, rest, base));
            lower.assign(rest, shorter);
            digit
        };
        let count = i64::from(keys.count());
        match size.filter(|_| keys.count() > MOST_WHEELS) {
            Some(size) => self.repeat(size, |lower, _| {
                let offset = pop_digit(lower, count.into());
                let taken = lower.get_item(&subset, offset);
                let more = lower.op(Op::Add, taken, 1);
                lower.put_item(&subset, offset, more);
            }),
            None => self.repeat(count, |lower, offset| {
                let held = lower.get_item(bag, offset);
                let base = lower.op(Op::Add, held, 1);
                let taken = pop_digit(lower, base);
                lower.put_item(&subset, offset, taken);
            }),
        }
        Ok(Value::Place(subset))
    }

    fn too_many_subsets(&mut self, span: Span) -> ComplaintId {
        let message = "there are too many subsets here to go through".to_string();
        self.complaint(span, message, &[], "choose one item at a time, or give a size, as in `subsets(hand, 2)`")
    }
}
