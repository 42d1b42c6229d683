//! Programs made from a model's own, to put other questions to the ordinary solvers.

mod cells;
mod choices;
mod goals;

use minmaxer_ir::{Block, Complaint, ComplaintId, Kind, Op, Operand, Phrase, Program, Range, Stmt};

pub(crate) use self::cells::cells_of;
pub(crate) use self::choices::{Forbidden, MOST_NUMBERS as MOST_NUMBERED_OPTIONS, in_order, listed_options};
pub(crate) use self::goals::{Opened, any_play};

/// Writes statements for a program.
struct Writer<'p> {
    program: &'p mut Program,
    out: Block,
}

impl<'p> Writer<'p> {
    fn new(program: &'p mut Program) -> Self {
        Writer { program, out: Block::new() }
    }

    /// Of an operation that cannot go wrong.
    fn op(&mut self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let kind = op.kinds().map_or(Kind::Whole, |(_, result)| result);
        let to = self.program.add_slot(kind, None, if op.compares() { Range::TRUTH } else { Range::ANY });
        self.out.push(Stmt::Set { to, op, a: a.into(), b: b.into(), complaint: None });
        to.into()
    }

    /// A dead end, unless `holds`.
    fn require(&mut self, holds: Operand) {
        let complaint = self.complaint();
        self.out.push(Stmt::If { test: holds, yes: Block::new(), no: vec![Stmt::DeadEnd(complaint)] });
    }

    fn complaint(&mut self) -> ComplaintId {
        let message = Phrase { text: "this play is not one that was asked for".into(), values: Vec::new() };
        self.program.complaints.push(Complaint { span: Default::default(), message, note: None, hint: None });
        ComplaintId(self.program.complaints.len() as u32 - 1)
    }
}

/// Shows `change` every block, inner ones first.
fn each_block(block: &mut Block, change: &mut impl FnMut(&mut Block)) {
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| each_block(inner, change));
    change(block);
}
