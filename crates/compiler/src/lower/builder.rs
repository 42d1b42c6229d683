//! Writes statements of the intermediate form, working out at once whatever is constant.

use minmaxer_diagnostics::Span;
use minmaxer_ir::{
    Block, Complaint, ComplaintId, Event, EventId, Kind, Label, MOST_STEPS, Op, Operand, Phrase, Range, SlotId, Stmt,
    Type,
};

use super::Lower;
use super::value::Value;

/// A longer chain of `elif` is laid flat, so that the passes do not recurse through it.
const MOST_NESTED_ARMS: usize = 24;

/// One arm of a chain: what works out its test, the test, and its body.
pub(super) type Arm = (Block, Operand, Block);

impl<'a> Lower<'a> {
    pub(super) fn emit(&mut self, stmt: Stmt) {
        self.size += 1;
        self.out.push(stmt);
    }

    pub(super) fn append(&mut self, mut block: Block) {
        self.out.append(&mut block);
    }

    /// Lowers into a block of its own.
    pub(super) fn capture<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        self.extend(Block::new(), lower)
    }

    pub(super) fn extend<T>(&mut self, block: Block, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::replace(&mut self.out, block);
        let result = lower(self);
        (std::mem::replace(&mut self.out, outer), result)
    }

    /// Lowers only to find mistakes.
    pub(super) fn discard<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.capture(lower).1
    }

    /// A new slot for a scalar of this type.
    pub(super) fn fresh(&mut self, ty: &Type) -> SlotId {
        let leaf = ty.leaves()[0];
        self.program.add_slot(leaf.kind, None, leaf.range)
    }

    /// A new slot, set to a value.
    pub(super) fn variable(&mut self, ty: &Type, value: impl Into<Operand>) -> SlotId {
        let slot = self.fresh(ty);
        self.assign(slot, value);
        slot
    }

    pub(super) fn assign(&mut self, to: SlotId, value: impl Into<Operand>) {
        self.emit(Stmt::copy(to, value.into()));
    }

    /// The value as it is now, safe from later changes.
    pub(super) fn frozen(&mut self, value: Operand) -> Operand {
        let Some(slot) = value.slot().map(|slot| self.program.slot(slot)) else { return value };
        let copy = self.program.add_slot(slot.kind, None, slot.range);
        self.assign(copy, value);
        copy.into()
    }

    pub(super) fn kind(&self, operand: Operand) -> Kind {
        operand.kind(&self.program.slots)
    }

    /// An operation that cannot go wrong, or may do so unnoticed.
    pub(super) fn op(&mut self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.operation(op, a.into(), b.into(), None::<fn(&mut Self) -> ComplaintId>)
    }

    pub(super) fn unary(&mut self, op: Op, a: Operand) -> Operand {
        self.op(op, a, 0)
    }

    pub(super) fn checked(
        &mut self,
        op: Op,
        a: impl Into<Operand>,
        b: impl Into<Operand>,
        complaint: impl FnOnce(&mut Self) -> ComplaintId,
    ) -> Operand {
        self.operation(op, a.into(), b.into(), Some(complaint))
    }

    fn operation(
        &mut self,
        op: Op,
        a: Operand,
        b: Operand,
        complaint: Option<impl FnOnce(&mut Self) -> ComplaintId>,
    ) -> Operand {
        let kind = op.kinds().map_or(self.kind(a), |(_, result)| result);
        let known = a.bits().zip(b.bits()).map(|(a, b)| op.apply(a, b));
        match (known, op, a, b) {
            (Some((bits, sound)), ..) if sound || complaint.is_none() => return Operand::from_bits(bits, kind),
            (_, Op::Add | Op::Subtract, _, Operand::Whole(0)) | (_, Op::Multiply, _, Operand::Whole(1)) => return a,
            (_, Op::Ensure, _, Operand::Whole(1)) => return a,
            (_, Op::Add, Operand::Whole(0), _) => return b,
            _ => {}
        }
        let to = self.program.add_slot(kind, None, if op.compares() { Range::TRUTH } else { Range::ANY });
        let complaint = complaint.map(|complaint| complaint(self));
        self.emit(Stmt::Set { to, op, a, b, complaint });
        to.into()
    }

    /// Adds to a counter that cannot overflow.
    pub(super) fn increase(&mut self, counter: SlotId, by: impl Into<Operand>) {
        let sum = self.op(Op::Add, counter, by);
        self.assign(counter, sum);
    }

    pub(super) fn not(&mut self, truth: Operand) -> Operand {
        self.op(Op::Equal, truth, 0)
    }

    pub(super) fn both(&mut self, a: Operand, b: Operand) -> Operand {
        self.op(Op::Min, a, b)
    }

    pub(super) fn select(&mut self, test: Operand, yes: impl Into<Operand>, no: impl Into<Operand>) -> Operand {
        let (yes, no) = (yes.into(), no.into());
        if let Some(bits) = test.bits() {
            return if bits != 0 { yes } else { no };
        }
        let to = self.program.add_slot(self.kind(yes), None, Range::ANY);
        self.emit(Stmt::Select { to, test, yes, no });
        to.into()
    }

    /// Passes on a whole number that must lie in a range.
    pub(super) fn within(
        &mut self,
        value: Operand,
        range: Range,
        complaint: impl FnOnce(&mut Self) -> ComplaintId,
    ) -> Operand {
        if value.bits().is_some_and(|value| range.covers(Range(value, value))) {
            return value;
        }
        let (to, complaint) = (self.program.add_slot(Kind::Whole, None, range.hull(Range(0, 0))), complaint(self));
        self.emit(Stmt::Within { to, value, range, complaint });
        to.into()
    }

    /// Passes on a value, provided that a truth holds.
    pub(super) fn ensure(
        &mut self,
        value: Operand,
        truth: Operand,
        complaint: impl FnOnce(&mut Self) -> ComplaintId,
    ) -> Operand {
        self.checked(Op::Ensure, value, truth, complaint)
    }

    /// Makes a mistake of it unless a truth holds, whether or not anything is done with the values.
    pub(super) fn insist(&mut self, truth: Operand, complaint: impl FnOnce(&mut Self) -> ComplaintId) {
        if truth != Operand::ONE {
            let complaint = complaint(self);
            self.branch(truth, Block::new(), vec![Stmt::Fail(complaint)]);
        }
    }

    /// `message` has a `GAP` for each value. An empty hint is none.
    pub(super) fn complaint(
        &mut self,
        span: Span,
        message: String,
        values: &[&Value<'a>],
        hint: &'static str,
    ) -> ComplaintId {
        let message = Phrase { text: message, values: values.iter().map(|value| value.shown()).collect() };
        self.program.complaints.push(Complaint {
            span,
            message,
            note: None,
            hint: Some(hint).filter(|hint| !hint.is_empty()),
        });
        ComplaintId(self.program.complaints.len() as u32 - 1)
    }

    pub(super) fn event(&mut self, event: Event) {
        self.program.events.push(event);
        self.emit(Stmt::Emit(EventId(self.program.events.len() as u32 - 1)));
    }

    pub(super) fn branch(&mut self, test: Operand, yes: Block, no: Block) {
        match test.bits() {
            Some(bits) => self.append(if bits != 0 { yes } else { no }),
            None => self.emit(Stmt::If { test, yes, no }),
        }
    }

    pub(super) fn when<T>(&mut self, test: Operand, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (body, result) = self.capture(lower);
        self.branch(test, body, Block::new());
        result
    }

    /// Runs the body of the first arm whose test holds.
    pub(super) fn chain(&mut self, arms: Vec<Arm>, otherwise: Block) {
        if arms.len() <= MOST_NESTED_ARMS {
            let nest = |rest, (before, test, body)| self.extend(before, |lower| lower.branch(test, body, rest)).0;
            let chain = arms.into_iter().rev().fold(otherwise, nest);
            return self.append(chain);
        }
        self.labelled(|lower, done| {
            for (before, test, mut body) in arms {
                lower.append(before);
                body.push(Stmt::Break(done));
                lower.branch(test, body, Block::new());
            }
            lower.append(otherwise);
        });
    }

    /// A block that `Stmt::Break` of the label leaves.
    pub(super) fn labelled<T>(&mut self, lower: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = Label(self.labels);
        self.labels += 1;
        let (mut body, result) = self.capture(|this| lower(this, label));
        drop_last_breaks(&mut body, label);
        self.emit(Stmt::Block { label, body });
        result
    }

    pub(super) fn leave_if(&mut self, test: Operand, label: Label) {
        self.branch(test, vec![Stmt::Break(label)], Block::new());
    }

    /// Counts from `first` to `last`, which the body must not change.
    pub(super) fn count<T>(
        &mut self,
        first: impl Into<Operand>,
        last: impl Into<Operand>,
        lower: impl FnOnce(&mut Self, Operand) -> T,
    ) -> T {
        let counter = self.fresh(&Type::Whole);
        let (body, result) = self.capture(|this| lower(this, counter.into()));
        self.emit(Stmt::For { counter, first: first.into(), last: last.into(), body, complaint: None });
        result
    }

    /// Counts `times` offsets, from 0.
    pub(super) fn repeat<T>(&mut self, times: impl Into<Operand>, lower: impl FnOnce(&mut Self, Operand) -> T) -> T {
        let last = self.op(Op::Subtract, times, 1);
        self.count(0, last, lower)
    }

    /// Gives the loops that `lower` writes a place to blame, should they run too long.
    pub(super) fn blaming<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.out.len();
        let result = lower(self);
        let blame = self.endless(span);
        for stmt in &mut self.out[start..] {
            if let Stmt::For { complaint, .. } = stmt {
                complaint.get_or_insert(blame);
            }
        }
        result
    }

    pub(super) fn endless(&mut self, span: Span) -> ComplaintId {
        let message = format!(
            "this loop does not end, or not within the {} million operations that a play may take",
            MOST_STEPS / 1_000_000
        );
        self.complaint(span, message, &[], "check that something in the loop brings it nearer to its end")
    }
}

/// A jump to where play would go anyway keeps its test alive in the slicer for nothing.
fn drop_last_breaks(block: &mut Block, label: Label) {
    match block.last_mut() {
        Some(Stmt::Break(target)) if *target == label => drop(block.pop()),
        Some(Stmt::If { yes, no, .. }) => [yes, no].into_iter().for_each(|arm| drop_last_breaks(arm, label)),
        _ => {}
    }
}
