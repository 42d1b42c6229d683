//! Writes each statement anew, for whole numbers that are a base and a slope.

use minmaxer_diagnostics::Span;

use crate::{Block, ComplaintId, Kind, Op, Operand, Program, Range, SlotId, Stmt};

/// In point `k`, this is `base + slope * k`.
#[derive(Clone, Copy)]
struct Line {
    base: Operand,
    slope: Operand,
}

impl Line {
    fn level(base: Operand) -> Line {
        Line { base, slope: Operand::ZERO }
    }

    fn is_level(self) -> bool {
        self.slope == Operand::ZERO
    }
}

pub(super) struct Writer<'p> {
    program: &'p mut Program,
    slope_slots: Vec<Option<SlotId>>,
    /// Of the constants of each statement that is still to come.
    slopes: std::vec::IntoIter<[i64; 3]>,
    count: i64,
    /// The first and last points of the row that is being played.
    ends: [SlotId; 2],
    parting: ComplaintId,
    /// For all else that goes wrong. The points are then solved one by one, which tells what it was.
    trouble: ComplaintId,
    out: Block,
}

impl<'p> Writer<'p> {
    pub fn new(
        program: &'p mut Program,
        slope_slots: Vec<Option<SlotId>>,
        slopes: Vec<[i64; 3]>,
        count: usize,
        parting: ComplaintId,
    ) -> Self {
        let (count, slopes, trouble) = (count as i64, slopes.into_iter(), ComplaintId(parting.0 + 1));
        let ends = [(); 2].map(|()| program.add_slot(Kind::Whole, None, Range(0, count)));
        Writer { program, slope_slots, slopes, count, ends, parting, trouble, out: Block::new() }
    }

    pub fn whole(mut self, body: Block) -> Block {
        self.ask_for_row();
        body.into_iter().for_each(|stmt| self.stmt(stmt));
        self.out
    }

    fn ask_for_row(&mut self) {
        let offers = vec![Stmt::OfferSpan { first: Operand::ZERO, count: (self.count * self.count).into() }];
        let code = self.slot();
        self.out.push(self.program.add_pause(Span::default(), offers, code));
        for (to, op) in self.ends.into_iter().zip([Op::FloorDivide, Op::Modulo]) {
            self.out.push(Stmt::Set { to, op, a: code.into(), b: self.count.into(), complaint: None });
        }
    }

    fn stmt(&mut self, mut stmt: Stmt) {
        let (operands, slopes) = (stmt.operands(), self.slopes.next().unwrap_or_default());
        let mut lines = [0, 1, 2].map(|at| {
            let slope = operands[at].slot().and_then(|slot| self.slope_of(slot));
            Line { base: operands[at], slope: slope.map_or(slopes[at].into(), Operand::Slot) }
        });
        for block in stmt.blocks_mut() {
            *block = self.nested(|writer| std::mem::take(block).into_iter().for_each(|inner| writer.stmt(inner)));
        }
        // What steers play or picks a cell must be the same all along the row.
        let steering = match stmt {
            Stmt::Set { op: Op::Ensure | Op::FloorDivide, .. } => 1..2,
            Stmt::Set { op: Op::Multiply, .. } if !lines[0].is_level() => 1..2,
            Stmt::Set { op: Op::Modulo | Op::ToReal, .. } => 0..2,
            Stmt::Set { .. } | Stmt::Within { .. } | Stmt::Score { .. } => 0..0,
            Stmt::Select { .. } | Stmt::Store { .. } => 0..1,
            _ => 0..3,
        };
        steering.for_each(|at| lines[at] = Line::level(self.levelled(lines[at])));
        stmt.operands_mut().into_iter().zip(lines).for_each(|(operand, line)| *operand = line.base);
        // The slope is written first, since the statement itself may write over one of its own operands.
        let ([a, b, c], slope) = (lines, stmt.written().and_then(|slot| self.slope_of(slot)));
        match (&mut stmt, slope) {
            (&mut Stmt::Set { to, op, .. }, _) if !(a.is_level() && b.is_level()) => {
                let line = self.operation(op, a, b);
                return self.put(to, line);
            }
            (&mut Stmt::Within { to, range, .. }, _) if !a.is_level() => {
                for value in self.at_ends(a) {
                    for holds in [self.op(Op::AtMost, range.0, value), self.op(Op::AtMost, value, range.1)] {
                        self.unless(holds, self.trouble);
                    }
                }
                return self.put(to, a);
            }
            (Stmt::Select { .. }, Some(to)) => {
                self.out.push(Stmt::Select { to, test: a.base, yes: b.slope, no: c.slope })
            }
            (&mut Stmt::Load { from, .. }, Some(to)) => self.out.push(match self.slope_of(from) {
                Some(from) => Stmt::Load { to, from, index: a.base },
                None => Stmt::copy(to, Operand::ZERO),
            }),
            (Stmt::Store { .. }, Some(to)) => self.out.push(Stmt::Store { to, index: a.base, value: b.slope }),
            (Stmt::Clear { .. }, Some(slot)) => self.out.push(Stmt::Clear { slot }),
            (Stmt::Score { term, .. }, _) => {
                *term *= 2;
                self.out.push(Stmt::Score { term: *term + 1, value: a.slope });
            }
            (Stmt::Pause(_), _) => self.ask_for_row(),
            (_, Some(to)) => self.out.push(Stmt::copy(to, Operand::ZERO)),
            (_, None) => {}
        }
        self.out.push(stmt);
    }

    /// Of whole numbers, at least one of which has a slope.
    fn operation(&mut self, op: Op, a: Line, b: Line) -> Line {
        match op {
            Op::Copy => a,
            Op::Ensure => Line { base: self.op(op, a.base, b.base), ..a },
            Op::Add | Op::Subtract => Line { base: self.op(op, a.base, b.base), slope: self.op(op, a.slope, b.slope) },
            Op::Multiply => {
                let (line, factor) = if a.is_level() { (b, a.base) } else { (a, b.base) };
                Line { base: self.op(op, line.base, factor), slope: self.op(op, line.slope, factor) }
            }
            Op::FloorDivide => {
                let [first, last] = self.at_ends(a).map(|end| self.op(op, end, b.base));
                self.agree(first, last);
                Line::level(first)
            }
            // Where they meet, the level one wins, so that more positions are equal.
            Op::Min | Op::Max if b.is_level() => self.extreme(op, b, a),
            Op::Min | Op::Max => self.extreme(op, a, b),
            _ => Line::level(self.compared(op, a, b)),
        }
    }

    fn extreme(&mut self, op: Op, one: Line, other: Line) -> Line {
        let ends = [self.at_ends(one), self.at_ends(other)];
        let [one_wins, other_wins] = [0, 1].map(|winner| {
            let lower = if op == Op::Min { winner } else { 1 - winner };
            let [first, last] = [0, 1].map(|end| self.op(Op::AtMost, ends[lower][end], ends[1 - lower][end]));
            self.op(Op::Min, first, last)
        });
        let either = self.op(Op::Max, one_wins, other_wins);
        self.unless(either, self.parting);
        let [base, slope] = [(one.base, other.base), (one.slope, other.slope)].map(|(yes, no)| {
            let to = self.slot();
            self.out.push(Stmt::Select { to, test: one_wins, yes, no });
            to.into()
        });
        Line { base, slope }
    }

    /// Lines with equal slopes compare as their bases do, which is the common case and quick.
    fn compared(&mut self, op: Op, a: Line, b: Line) -> Operand {
        let (holds, test) =
            (self.program.add_slot(Kind::Whole, None, Range::TRUTH), self.op(Op::Equal, a.slope, b.slope));
        let set = |a, b| Stmt::Set { to: holds, op, a, b, complaint: None };
        let no = self.nested(|writer| {
            let (x, y) = (writer.at_ends(a), writer.at_ends(b));
            let is_order = matches!(op, Op::Less | Op::AtMost);
            let tests = if is_order { vec![op] } else { vec![Op::Less, Op::AtMost] };
            for test in tests {
                let [first, last] = [0, 1].map(|end| writer.op(test, x[end], y[end]));
                writer.agree(first, last);
            }
            writer.out.push(set(x[0], y[0]));
        });
        self.out.push(Stmt::If { test, yes: vec![set(a.base, b.base)], no });
        holds.into()
    }

    /// Its one value along the row.
    fn levelled(&mut self, line: Line) -> Operand {
        let [first, last] = self.at_ends(line);
        if !line.is_level() {
            self.agree(first, last);
        }
        first
    }

    fn at_ends(&mut self, line: Line) -> [Operand; 2] {
        self.ends.map(|end| match line.is_level() {
            true => line.base,
            false => {
                let rise = self.op(Op::Multiply, line.slope, end);
                self.op(Op::Add, line.base, rise)
            }
        })
    }

    fn agree(&mut self, first: Operand, last: Operand) {
        let are_equal = self.op(Op::Equal, first, last);
        self.unless(are_equal, self.parting);
    }

    fn unless(&mut self, test: Operand, complaint: ComplaintId) {
        self.out.push(Stmt::If { test, yes: Block::new(), no: vec![Stmt::Fail(complaint)] });
    }

    fn put(&mut self, to: SlotId, line: Line) {
        self.out.extend(self.slope_of(to).map(|slope| Stmt::copy(slope, line.slope)));
        self.out.push(Stmt::copy(to, line.base));
    }

    fn op(&mut self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let is_safe = op.compares() || matches!(op, Op::Min | Op::Max);
        let (to, complaint) = (self.slot(), (!is_safe).then_some(self.trouble));
        self.out.push(Stmt::Set { to, op, a: a.into(), b: b.into(), complaint });
        to.into()
    }

    fn slot(&mut self) -> SlotId {
        self.program.add_slot(Kind::Whole, None, Range::ANY)
    }

    fn slope_of(&self, slot: SlotId) -> Option<SlotId> {
        self.slope_slots.get(slot.0 as usize).copied().flatten()
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.out);
        write(self);
        std::mem::replace(&mut self.out, outer)
    }
}
