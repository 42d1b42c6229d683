//! One program for many settings of a model.
//!
//! Each setting is compiled as usual, so there is no second meaning of a parameter. Programs that then differ only in
//! constants share a [`Template`], in which those constants are *dials*: values that each play reads as it starts.

use minmaxer_diagnostics::Span;
use minmaxer_game::Site;

use crate::{Block, ComplaintId, Kind, Operand, Program, Range, SiteKind, SlotId, Stmt, visit};

/// Each play copies the dials, and any table that holds one.
const MOST_DIALS: usize = 512;

/// A program taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skeleton {
    /// All but the constants and the ranges.
    pub(crate) frame: Vec<i64>,
    /// Those of the statements in order, and then those of the rows.
    pub(crate) constants: Vec<i64>,
    pub(crate) ranges: Vec<Range>,
}

/// What a family of programs has in common.
#[derive(Clone, Debug)]
pub struct Template {
    /// Its ranges hold for all.
    base: Skeleton,
    /// For each constant that is a dial, the values that it may take.
    dials: Vec<Option<Range>>,
    /// Which constants each row's are.
    rows: Vec<std::ops::Range<usize>>,
}

impl Skeleton {
    pub fn of(program: &Program) -> Skeleton {
        let (mut frame, mut constants) = (vec![program.players as i64, program.goal.minimize.into()], Vec::new());
        let blamed = |complaint: Option<ComplaintId>| complaint.map_or(-1, |complaint| complaint.0.into());
        visit(&program.body, &mut |stmt| {
            frame.extend(match *stmt {
                Stmt::Set { op, complaint, .. } => [0, op as i64, blamed(complaint), 0],
                Stmt::Select { .. } => [1, 0, 0, 0],
                Stmt::Within { range, complaint, .. } => [2, range.0, range.1, complaint.0.into()],
                Stmt::Load { from, .. } => [3, from.0.into(), 0, 0],
                Stmt::Store { .. } => [4, 0, 0, 0],
                Stmt::Clear { .. } => [5, 0, 0, 0],
                Stmt::If { .. } => [6, 0, 0, 0],
                Stmt::Block { label, .. } => [7, label.0.into(), 0, 0],
                Stmt::Break(label) => [8, label.0.into(), 0, 0],
                Stmt::Loop { complaint, .. } => [9, blamed(complaint), 0, 0],
                Stmt::For { complaint, .. } => [10, blamed(complaint), 0, 0],
                Stmt::Pause(ref pause) => match program.sites[pause.site.0 as usize].kind {
                    SiteKind::Luck { for_bots, .. } => [11, pause.site.0.into(), for_bots.into(), 0],
                    SiteKind::Choice { .. } => [12, pause.site.0.into(), 0, 0],
                },
                Stmt::Offer { .. } => [13, 0, 0, 0],
                Stmt::OfferSpan { .. } => [14, 0, 0, 0],
                Stmt::OfferInterval { .. } => [15, 0, 0, 0],
                Stmt::Fail(complaint) => [16, complaint.0.into(), 0, 0],
                Stmt::DeadEnd(_) => [17, 0, 0, 0],
                Stmt::Emit(_) => [18, 0, 0, 0],
                Stmt::Score { term, .. } => [19, term.into(), 0, 0],
                Stmt::Gain { result, factor, limit, .. } => {
                    [20, result.into(), factor.to_bits() as i64, limit.to_bits() as i64]
                }
            });
            frame.extend(stmt.written().map(|slot| i64::from(slot.0)));
            frame.extend(stmt.blocks().map(|block| block.len() as i64));
            for operand in stmt.operands() {
                frame.push(operand.slot().map_or_else(|| -1 - operand.kind(&[]) as i64, |slot| slot.0.into()));
                constants.extend(operand.bits());
            }
        });
        for slot in &program.slots {
            frame.extend([slot.kind as i64, slot.cells.map_or(-1, i64::from), slot.data.is_some().into()]);
            constants.extend(slot.data.iter().flat_map(|data| data.iter()));
        }
        frame.extend([program.sites.len() as i64, program.goal.terms.len() as i64]);
        Skeleton { frame, constants, ranges: program.slots.iter().map(|slot| slot.range).collect() }
    }
}

impl Template {
    /// Of one program, with no dials.
    pub fn new(program: &Program, skeleton: Skeleton) -> Template {
        let lengths = || program.slots.iter().filter_map(|slot| Some(slot.data.as_ref()?.len()));
        let mut start = skeleton.constants.len() - lengths().sum::<usize>();
        let row = |length: usize| {
            start += length;
            start - length..start
        };
        Template { dials: vec![None; skeleton.constants.len()], rows: lengths().map(row).collect(), base: skeleton }
    }

    /// What to feed [`program`](Self::program) so that it plays as this one does, if it can.
    pub fn dials_for(&self, other: &Skeleton) -> Option<Vec<i64>> {
        let covers = self.base.ranges.iter().zip(&other.ranges).all(|(ours, theirs)| ours.covers(*theirs));
        if self.base.frame != other.frame || !covers {
            return None;
        }
        let mut values = Vec::new();
        for ((dial, &ours), &theirs) in self.dials.iter().zip(&self.base.constants).zip(&other.constants) {
            match dial {
                Some(range) if range.covers(Range(theirs, theirs)) => values.push(theirs),
                None if ours == theirs => {}
                _ => return None,
            }
        }
        Some(values)
    }

    /// A template that fits one more program, and leaves room for others near it.
    pub fn widened(&self, other: &Skeleton) -> Option<Template> {
        if self.base.frame != other.frame {
            return None;
        }
        let mut wider = self.clone();
        for (ours, theirs) in wider.base.ranges.iter_mut().zip(&other.ranges) {
            *ours = if ours.covers(*theirs) { *ours } else { roomy(ours.hull(*theirs)) };
        }
        let both = |at: usize| {
            let (ours, theirs) = (self.base.constants[at], other.constants[at]);
            self.dials[at].unwrap_or(Range(ours, ours)).hull(Range(theirs, theirs))
        };
        let is_outside = |at: usize| both(at) != self.dials[at].unwrap_or(Range(both(at).0, both(at).0));
        let alone = (0..self.rows.first().map_or(self.dials.len(), |row| row.start)).map(|at| at..at + 1);
        for group in alone.chain(self.rows.iter().cloned()).filter(|group| group.clone().any(is_outside)) {
            let range = group.clone().map(both).reduce(Range::hull).map(roomy);
            wider.dials[group].fill(range);
        }
        (wider.dials.iter().flatten().count() <= MOST_DIALS).then_some(wider)
    }

    /// Takes any program that fits. The dials are pauses at the sites from the one that is given.
    pub fn program(&self, fitting: &Program) -> (Program, Site) {
        let mut program = fitting.clone();
        let first_dial = Site(program.sites.len() as u32);
        program.slots.iter_mut().zip(&self.base.ranges).for_each(|(slot, range)| slot.range = *range);
        let (mut body, mut reading) = (std::mem::take(&mut program.body), Block::new());
        let mut dials = self.dials.iter().copied();
        lift(&mut body, &mut dials, &mut program, &mut reading);
        for row in (0..fitting.slots.len() as u32).map(SlotId) {
            let Some(data) = &fitting.slot(row).data else { continue };
            let Some(range) = dials.by_ref().take(data.len()).last().flatten() else { continue };
            let (counter, mut body) = (program.add_slot(Kind::Whole, None, Range::ANY), Block::new());
            let value = read_dial(&mut program, fitting.slot(row).kind, range, &mut body);
            body.push(Stmt::Store { to: row, index: counter.into(), value });
            let last = Operand::Whole(data.len() as i64 - 1);
            reading.push(Stmt::For { counter, first: Operand::ZERO, last, body, complaint: None });
            let slot = &mut program.slots[row.0 as usize];
            (slot.data, slot.range) = (None, slot.range.hull(Range(0, 0)));
        }
        reading.append(&mut body);
        (Program { body: reading, ..program }, first_dial)
    }
}

/// Each template costs a compilation, so one that was outgrown gets far more room than it needs.
fn roomy(range: Range) -> Range {
    let stretched = |end: i64| end.saturating_mul(16).saturating_add(256 * end.signum());
    Range(stretched(range.0.min(0)), stretched(range.1.max(1)))
}

fn lift(block: &mut Block, dials: &mut impl Iterator<Item = Option<Range>>, program: &mut Program, out: &mut Block) {
    for stmt in block {
        let mut operands = stmt.operands();
        for operand in operands.iter_mut().filter(|operand| operand.bits().is_some()) {
            if let Some(range) = dials.next().flatten() {
                *operand = read_dial(program, operand.kind(&[]), range, out);
            }
        }
        stmt.operands_mut().into_iter().zip(operands).for_each(|(place, operand)| *place = operand);
        stmt.blocks_mut().for_each(|inner| lift(inner, dials, program, out));
    }
}

/// The check tells the passes the range, and holds the caller to it.
fn read_dial(program: &mut Program, kind: Kind, range: Range, out: &mut Block) -> Operand {
    let read = program.add_slot(kind, None, Range::ANY);
    out.push(program.add_pause(Span::default(), Block::new(), read));
    if kind == Kind::Real {
        return read.into();
    }
    let to = program.add_slot(kind, None, range);
    out.push(Stmt::Within { to, value: read.into(), range, complaint: ComplaintId::outgrown(read) });
    to.into()
}
