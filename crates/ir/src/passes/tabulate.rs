//! Looks up in a table what takes many steps to work out from one small number, such as the neighbor of a board's cell.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::{Block, Kind, Op, Operand, Program, Range, SlotId, Stmt, visit};

/// A board of 19 by 19 fits.
const MOST_ENTRIES: i64 = 512;
/// A look-up takes as long as so many steps, and so does a division. Only what holds one of those is looked up: plain
/// steps are mostly shared with other values, and the Black Hole ran slower with tables for them.
const SLOW: usize = 4;

pub(crate) fn tabulate(program: &mut Program) {
    let (mut body, count) = (std::mem::take(&mut program.body), program.slots.len());
    let (writes, made, tables) = (vec![0; count], BTreeMap::new(), BTreeMap::new());
    Pass { program, writes, made, tables }.block(&mut body);
    program.body = body;
}

/// A value that follows from one scalar.
#[derive(Clone)]
struct Made {
    root: SlotId,
    /// The root's count of writes. With another, it has moved on.
    age: u32,
    /// For each value of the root from 0 up. `None` where play cannot come this far.
    values: Rc<[Option<i64>]>,
    steps: usize,
    is_slow: bool,
}

struct Pass<'a> {
    program: &'a mut Program,
    /// Goes up whenever a slot may have changed.
    writes: Vec<u32>,
    made: BTreeMap<SlotId, Made>,
    tables: BTreeMap<Arc<[i64]>, SlotId>,
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in block.iter_mut() {
            if matches!(stmt, Stmt::Loop { .. } | Stmt::For { .. } | Stmt::Pause(_)) {
                self.forget(std::slice::from_ref(stmt));
            }
            stmt.blocks_mut().for_each(|inner| self.block(inner));
            let Some(to) = stmt.written() else { continue };
            let made = self.follow(stmt).filter(|made| made.root != to);
            let is_pure = matches!(stmt, Stmt::Set { complaint: None, .. } | Stmt::Select { .. } | Stmt::Load { .. });
            // A constant that is added to an index costs nothing.
            let is_free = matches!(stmt, Stmt::Set { op: Op::Copy | Op::Add, b: Operand::Whole(_), .. });
            if let Some(made) =
                made.as_ref().filter(|made| is_pure && !is_free && made.is_slow && made.steps > SLOW + 2)
            {
                *stmt = Stmt::Load { to, from: self.table(made, to), index: made.root.into() };
            }
            self.writes[to.0 as usize] += 1;
            self.made.remove(&to);
            self.made.extend(made.map(|made| (to, made)));
        }
        // Play may have come past the block, or left it early.
        self.forget(block);
    }

    fn forget(&mut self, block: &[Stmt]) {
        visit(block, &mut |stmt| {
            // Play may start afresh there, without the root.
            if let Stmt::Pause(_) = stmt {
                self.made.clear();
            }
            if let Some(slot) = stmt.written() {
                self.writes[slot.0 as usize] += 1;
                self.made.remove(&slot);
            }
        });
    }

    fn follow(&self, stmt: &Stmt) -> Option<Made> {
        let is_whole = |operand: Operand| operand.kind(&self.program.slots) == Kind::Whole;
        if !stmt.operands().into_iter().chain(stmt.written().map(Operand::Slot)).all(is_whole) {
            return None;
        }
        match *stmt {
            Stmt::Set { op, b, complaint, .. } => {
                let steps = match op {
                    Op::FloorDivide | Op::Modulo if b.bits().is_none_or(|by| by.count_ones() > 1) => SLOW,
                    _ => usize::from(op != Op::Copy),
                };
                self.each(stmt, steps, |[a, b, _]| {
                    Some(op.apply(a, b)).filter(|result| result.1 || complaint.is_none()).map(|result| result.0)
                })
            }
            Stmt::Select { .. } => self.each(stmt, 1, |[test, yes, no]| Some(if test == 0 { no } else { yes })),
            Stmt::Within { range, .. } => {
                self.each(stmt, 0, |[value, ..]| range.covers(Range(value, value)).then_some(value))
            }
            Stmt::Load { from, .. } => {
                let data = self.program.slot(from).data.as_ref()?;
                self.each(stmt, SLOW, |[index, ..]| data.get(usize::try_from(index).ok()?).copied())
            }
            _ => None,
        }
    }

    /// `None` unless all of a statement's operands follow from one root.
    fn each(&self, stmt: &Stmt, steps: usize, apply: impl Fn([i64; 3]) -> Option<i64>) -> Option<Made> {
        let (operands, mut sources) = (stmt.operands(), [const { None }; 3]);
        for (source, operand) in sources.iter_mut().zip(operands) {
            *source = if let Some(slot) = operand.slot() { Some(self.of(slot)?) } else { None };
        }
        let first = sources.iter().flatten().next()?;
        sources.iter().flatten().all(|own| own.root == first.root).then_some(())?;
        let value = |entry: usize| {
            let [a, b, c] =
                [0, 1, 2].map(|at| sources[at].as_ref().map_or(operands[at].bits(), |own| own.values[entry]));
            apply([a?, b?, c?])
        };
        let is_slow = steps == SLOW || sources.iter().flatten().any(|own| own.is_slow);
        let steps = sources.iter().flatten().fold(steps, |all, own| all.saturating_add(own.steps));
        Some(Made { values: (0..first.values.len()).map(value).collect(), steps, is_slow, ..*first })
    }

    fn of(&self, slot: SlotId) -> Option<Made> {
        let known = self.made.get(&slot).filter(|made| made.age == self.writes[made.root.0 as usize]);
        let range = Some(self.program.slot(slot).range).filter(|&range| Range(0, MOST_ENTRIES - 1).covers(range));
        let age = self.writes[slot.0 as usize];
        let values = || Some((0..=range?.1).map(Some).collect());
        known.cloned().or_else(|| Some(Made { root: slot, age, values: values()?, steps: 0, is_slow: false }))
    }

    fn table(&mut self, made: &Made, to: SlotId) -> SlotId {
        let own = self.program.slot(to).range;
        let entry = |value: &Option<i64>| value.filter(|&value| own.covers(Range(value, value))).unwrap_or(0);
        let data: Arc<[i64]> = made.values.iter().map(entry).collect();
        *self.tables.entry(data.clone()).or_insert_with(|| {
            let range = data.iter().fold(Range(0, 0), |range, &value| range.hull(Range(value, value)));
            let table = self.program.add_slot(Kind::Whole, Some(data.len() as u32), range);
            self.program.slots[table.0 as usize].data = Some(data);
            table
        })
    }
}
