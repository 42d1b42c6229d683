//! A program whose results are the cells of one measure, in place of the terms of the goal.

use std::collections::BTreeMap;

use minmaxer_answers::Value;

use crate::{Block, Event, Goal, Kind, Machine, Op, Operand, Program, Range, Shown, Slot, SlotId, Stmt, Type};

/// The most results in one measure.
pub const MOST_RESULTS: usize = 4_096;

/// A measure, or one entry of a measure that is an array or a record.
#[derive(Clone, Debug)]
pub struct Column {
    /// Such as `score[1]` or `unit.hp`.
    pub name: String,
    pub ty: Type,
    /// A number or a member is one result. A bag or a list is several.
    pub results: std::ops::Range<usize>,
}

impl Program {
    /// In file order, with `score` among them.
    pub fn measures(&self) -> Vec<&str> {
        self.body.iter().filter_map(|stmt| self.measure_in(stmt)).map(|(name, _)| name).collect()
    }

    /// `None` if there is no such measure, or it has more than [`MOST_RESULTS`] cells.
    pub fn asking(&self, measure: &str) -> Option<(Program, Vec<Column>)> {
        let measures = self.body.iter().enumerate().filter_map(|(at, stmt)| Some((at, self.measure_in(stmt)?)));
        let (at, (_, shown)) = measures.into_iter().find(|(_, (name, _))| *name == measure)?;
        let mut program = Program { goal: Goal::default(), ..self.clone() };
        let (mut out, cells, columns) = program.cells_of(measure, shown, MOST_RESULTS)?;
        program.goal.terms = cells.iter().map(|value| value.kind(&program.slots)).collect();
        out.extend(cells.into_iter().zip(0..).map(|(value, term)| Stmt::Score { term, value }));
        // Later measures stay, since their rolls are pauses that every form of the program must share.
        let later = program.body.split_off(at);
        let without_goal = |mut block: Block| {
            crate::program::rewrite(&mut block, &mut |stmt, kept| {
                kept.extend((!matches!(stmt, Stmt::Score { .. })).then_some(stmt))
            });
            block
        };
        program.body = [without_goal(std::mem::take(&mut program.body)), out, without_goal(later)].concat();
        Some((program, columns))
    }

    /// Like [`asking`](Self::asking), with the columns of the measures one after another. It leaves out those for
    /// which that gives `None`.
    pub fn asking_all(&self, measures: &[&str]) -> (Program, Vec<Column>) {
        let mut program = Program { goal: Goal::default(), ..self.clone() };
        crate::rewrite(&mut program.body, &mut |stmt, kept| {
            kept.extend((!matches!(stmt, Stmt::Score { .. })).then_some(stmt));
        });
        let mut columns = Vec::new();
        let by_name = BTreeMap::from_iter(self.body.iter().rev().filter_map(|stmt| self.measure_in(stmt)));
        for &measure in measures {
            let Some(shown) = by_name.get(measure) else { continue };
            // No later measure can change its value, so it is read at the very end.
            let Some((mut reading, cells, own)) = program.cells_of(measure, shown, MOST_RESULTS) else { continue };
            let first = program.goal.terms.len();
            for value in cells {
                reading.push(Stmt::Score { term: program.goal.terms.len() as u32, value });
                program.goal.terms.push(value.kind(&program.slots));
            }
            program.body.append(&mut reading);
            let moved = |column: Column| first + column.results.start..first + column.results.end;
            columns.extend(own.into_iter().map(|column| Column { results: moved(column.clone()), ..column }));
        }
        (program, columns)
    }

    /// Statements that read a value, its cells, and the columns that those make. `None` if there are too many.
    pub(crate) fn cells_of(
        &mut self,
        name: &str,
        shown: &Shown,
        most: usize,
    ) -> Option<(Block, Vec<Operand>, Vec<Column>)> {
        let mut asker = Asker { program: self, out: Block::new(), cells: Vec::new(), columns: Vec::new() };
        match shown {
            Shown::Scalar(operand, ty) => {
                asker.cells.push(*operand);
                asker.columns.push(Column { name: name.to_string(), ty: ty.clone(), results: 0..1 });
            }
            Shown::Place { ty, .. }
                if ty.leaves().iter().map(|leaf| leaf.cells.unwrap_or(1)).sum::<u64>() > most as u64 =>
            {
                return None;
            }
            Shown::Place { slots, index, ty } => asker.spread(name.to_string(), slots, (*index, 1, 0), ty),
        }
        Some((asker.out, asker.cells, asker.columns))
    }

    /// The value that a column's own results stand for.
    pub fn column_value(&self, column: &Column, results: &[f64]) -> Value {
        let mut shown = Program::default();
        let mut results = results.iter();
        for (leaf, number) in column.ty.leaves().into_iter().zip(0..) {
            let bits = |&result: &f64| if leaf.kind == Kind::Real { result.to_bits() as i64 } else { result as i64 };
            let data: Vec<i64> = results.by_ref().take(leaf.cells.unwrap_or(1) as usize).map(bits).collect();
            let (cells, origin) = (Some(data.len() as u32), SlotId(number));
            shown.slots.push(Slot {
                kind: leaf.kind,
                cells,
                range: Range::ANY,
                data: Some(data.into()),
                name: None,
                origin,
            });
        }
        let slots = (0..shown.slots.len() as u32).map(SlotId).collect();
        Machine::new(&shown).named_by(self).value(&Shown::Place { slots, index: Operand::ZERO, ty: column.ty.clone() })
    }

    fn measure_in(&self, stmt: &Stmt) -> Option<(&str, &Shown)> {
        let Stmt::Emit(event) = stmt else { return None };
        if let Event::Measure(name, shown) = &self.events[event.0 as usize] { Some((name, shown)) } else { None }
    }

    /// Writes `outer * times + offset`.
    pub(crate) fn scaled_index(&mut self, (outer, times, offset): (Operand, i64, Operand), out: &mut Block) -> Operand {
        let [start, index] = [(); 2].map(|()| self.add_slot(Kind::Whole, None, Range::ANY));
        out.push(Stmt::Set { to: start, op: Op::Multiply, a: outer, b: times.into(), complaint: None });
        out.push(Stmt::Set { to: index, op: Op::Add, a: start.into(), b: offset, complaint: None });
        index.into()
    }

    /// Writes the reading of a cell, of a row or of a scalar.
    pub(crate) fn read_cell(&mut self, slot: SlotId, index: (Operand, i64, Operand), out: &mut Block) -> Operand {
        let Slot { kind, cells: Some(_), range, .. } = *self.slot(slot) else { return slot.into() };
        let (index, to) = (self.scaled_index(index, out), self.add_slot(kind, None, range.hull(Range(0, 0))));
        out.push(Stmt::Load { to, from: slot, index });
        to.into()
    }
}

struct Asker<'p> {
    program: &'p mut Program,
    out: Block,
    cells: Vec<Operand>,
    columns: Vec<Column>,
}

impl Asker<'_> {
    /// The value is number `outer * times + offset` of those in `slots`.
    fn spread(&mut self, name: String, slots: &[SlotId], (outer, times, offset): (Operand, i64, i64), ty: &Type) {
        match ty {
            Type::Array(keys, item) => {
                let count = i64::from(keys.count());
                for at in 0..count {
                    let key = self.program.scalar(keys.at(at), &keys.key_type()).key();
                    self.spread(format!("{name}[{key}]"), slots, (outer, times * count, offset * count + at), item);
                }
            }
            Type::Record(record) => {
                let mut rest = slots;
                for (field, ty) in &record.fields {
                    let own;
                    (own, rest) = rest.split_at(ty.leaf_count());
                    self.spread(format!("{name}.{field}"), own, (outer, times, offset), ty);
                }
            }
            _ => {
                let first = self.cells.len();
                for (&slot, leaf) in slots.iter().zip(ty.leaves()) {
                    let cells = leaf.cells.unwrap_or(1) as i64;
                    for cell in 0..cells {
                        let value = self.program.read_cell(
                            slot,
                            (outer, times * cells, (offset * cells + cell).into()),
                            &mut self.out,
                        );
                        self.cells.push(value);
                    }
                }
                self.columns.push(Column { name, ty: ty.clone(), results: first..self.cells.len() });
            }
        }
    }
}
