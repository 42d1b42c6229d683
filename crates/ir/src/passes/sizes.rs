//! Keeps the size of each bag whose size is asked for, so that asking no longer goes through its kinds.

use std::collections::BTreeMap;

use super::{Mistakes, prune};
use crate::{Block, Kind, MOST_COPIES, Op, Operand, Program, Range, SlotId, Stmt, rewrite, visit};

/// Fewer counts than this are added up as quickly as their sum is kept.
const FEWEST_KINDS: i64 = 4;

/// A loop that adds the counts of one bag to `total`.
struct Scan {
    row: SlotId,
    kinds: i64,
    /// Which of the bags that lie side by side in the row.
    bag: Operand,
    total: SlotId,
}

impl Program {
    /// The same program, but for its speed and its events, which are gone.
    #[must_use]
    pub fn with_kept_sizes(&self) -> Program {
        let mut program = self.clone();
        prune(&mut program, Mistakes::Keep);
        let mut body = std::mem::take(&mut program.body);
        let mut kept: BTreeMap<SlotId, (i64, SlotId)> = BTreeMap::new();
        visit(&body, &mut |stmt| {
            if let Some(Scan { row, kinds, .. }) = scan(stmt, self) {
                let bags = self.slot(row).cells.map(|cells| cells / kinds as u32);
                let sizes = || (kinds, program.add_slot(Kind::Whole, bags, Range(0, kinds * MOST_COPIES)));
                kept.entry(row).or_insert_with(sizes);
            }
        });
        rewrite(&mut body, &mut |stmt, out| {
            let found = scan(&stmt, self).filter(|scan| kept[&scan.row].0 == scan.kinds);
            if let Some(Scan { row, bag, total, .. }) = found {
                let size = load(&mut program, kept[&row].1, bag, out);
                return out.push(Stmt::Set { to: total, op: Op::Add, a: total.into(), b: size, complaint: None });
            }
            match (&stmt, stmt.written().and_then(|row| kept.get(&row))) {
                (&Stmt::Store { to, index, value }, Some(&(kinds, sizes))) => {
                    let is_alone = program.slot(sizes).cells == Some(1);
                    let bag = match is_alone {
                        true => Operand::ZERO,
                        false => set(&mut program, Op::FloorDivide, index, kinds.into(), out),
                    };
                    let (old, size) = (load(&mut program, to, index, out), load(&mut program, sizes, bag, out));
                    let change = set(&mut program, Op::Subtract, value, old, out);
                    let value = set(&mut program, Op::Add, size, change, out);
                    out.push(Stmt::Store { to: sizes, index: bag, value });
                }
                (Stmt::Clear { .. }, Some(&(_, sizes))) => out.push(Stmt::Clear { slot: sizes }),
                _ => {}
            }
            out.push(stmt);
        });
        Program { body, ..program }
    }
}

fn load(program: &mut Program, from: SlotId, index: Operand, out: &mut Block) -> Operand {
    let to = program.add_slot(Kind::Whole, None, program.slot(from).range);
    out.push(Stmt::Load { to, from, index });
    to.into()
}

fn set(program: &mut Program, op: Op, a: Operand, b: Operand, out: &mut Block) -> Operand {
    let to = program.add_slot(Kind::Whole, None, Range::ANY);
    out.push(Stmt::Set { to, op, a, b, complaint: None });
    to.into()
}

/// Knows the loop that the compiler writes for `len`.
fn scan(stmt: &Stmt, program: &Program) -> Option<Scan> {
    let Stmt::For { counter, first: Operand::Whole(0), last: Operand::Whole(last), body, .. } = stmt else {
        return None;
    };
    let (kinds, counter) = (last.checked_add(1)?, Operand::from(*counter));
    let [
        ref indexing @ ..,
        Stmt::Load { to: copies, from: row, index },
        Stmt::Set { to: sum, op: Op::Add, a, b, complaint: None },
        Stmt::Set { to: total, op: Op::Copy, a: stored, .. },
    ] = body[..]
    else {
        return None;
    };
    let slot = program.slot(row);
    let is_bags = slot.range == Range(0, MOST_COPIES)
        && slot.data.is_none()
        && kinds >= FEWEST_KINDS
        && i64::from(slot.cells?) % kinds == 0;
    let bag = match *indexing {
        [] if index == counter => Operand::ZERO,
        [Stmt::Set { to, op: Op::Add, a: Operand::Whole(start), b, complaint: None }]
            if is_bags && index == to.into() && b == counter && start % kinds == 0 =>
        {
            Operand::Whole(start / kinds)
        }
        [
            Stmt::Set { to: start, op: Op::Multiply, a: bag, b: times, complaint: None },
            Stmt::Set { to, op: Op::Add, a, b, complaint: None },
        ] if (times, a, b, index) == (kinds.into(), start.into(), counter, to.into()) && bag != counter => bag,
        _ => return None,
    };
    let adds = (a, b, stored) == (total.into(), copies.into(), sum.into());
    (is_bags && adds).then_some(Scan { row, kinds, bag, total })
}
