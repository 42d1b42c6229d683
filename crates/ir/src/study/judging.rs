//! Runs a formula on intervals. Where a test could go either way, both arms run and their results are joined.

use minmaxer_diagnostics::Diagnostic;

use super::memory::{Cell, Memory, Place, Places, ROOM};
use super::{Compared, Formula, Interval, Judgement, Mark, Question, Study};
use crate::{ComplaintId, Kind, Label, Machine, Op, Operand, SlotId, Stmt};

/// The most statements that one formula may run.
const MOST_STEPS: u64 = 20_000_000;

enum Halt {
    Mistake(Diagnostic),
    /// The formula might go wrong, or its loops or indexes depend on what is not known.
    Doubt,
}

pub(super) struct Judge<'a> {
    pub study: &'a Study,
    pub host: &'a mut dyn FnMut(&Question) -> Vec<Interval>,
    /// In place of the host.
    pub known: Option<(&'a [Question], &'a [Interval])>,
    pub inputs: Option<&'a dyn Fn(usize) -> i64>,
    places: Places,
    memory: Memory,
    /// The memories of the ways that have left for the end of a block.
    leaving: Vec<(Label, Memory)>,
    /// How many tests that could go either way enclose the statement.
    forks: usize,
    pub is_in_doubt: bool,
    comparisons: Vec<Compared>,
    last_gap: f64,
    steps: u64,
}

impl<'a> Judge<'a> {
    pub fn new(study: &'a Study, host: &'a mut dyn FnMut(&Question) -> Vec<Interval>) -> Self {
        let (leaving, comparisons) = Default::default();
        let (known, inputs, is_in_doubt) = (None, None, false);
        Judge {
            study,
            host,
            known,
            inputs,
            places: Places::new(study.program.slots.len()),
            memory: Memory::with_capacity(ROOM),
            leaving,
            forks: 0,
            is_in_doubt,
            comparisons,
            last_gap: 0.0,
            steps: 0,
        }
    }

    pub fn run(mut self, formula: &Formula) -> Result<Judgement, Diagnostic> {
        let is_known = match self.block(&formula.body) {
            Err(Halt::Mistake(mistake)) => {
                let span = mistake.span.unwrap_or(formula.span);
                return Err(mistake.at(span));
            }
            outcome => outcome.is_ok() && !self.is_in_doubt,
        };
        let value = if is_known { self.read(formula.result).all } else { Interval::ANY };
        Ok(Judgement { value, comparisons: self.comparisons, last_gap: self.last_gap })
    }

    pub fn read(&self, operand: Operand) -> Cell {
        match operand {
            Operand::Slot(slot) => self.cell(slot, 0),
            Operand::Whole(whole) => Cell::exact(whole, Kind::Whole),
            Operand::Real(real) => Cell::exact(real.to_bits() as i64, Kind::Real),
        }
    }

    pub fn cell(&self, slot: SlotId, index: usize) -> Cell {
        self.places.read(&self.memory, (slot, index)).unwrap_or_else(|| self.unwritten(slot, index))
    }

    pub fn write(&mut self, place: Place, cell: Cell) {
        self.places.write(&mut self.memory, place, cell);
    }

    fn unwritten(&self, slot: SlotId, index: usize) -> Cell {
        let own = || self.study.inputs.iter().find(|input| (input.row, input.index) == (slot, index));
        let (input, slot) = (self.inputs.and_then(|inputs| Some(inputs(own()?.number))), self.study.program.slot(slot));
        Cell::exact(input.or_else(|| slot.data.as_ref()?.get(index).copied()).unwrap_or(0), slot.kind)
    }

    /// A machine that holds the known cells, to put values into words.
    pub fn machine(&self) -> Machine<'a> {
        let mut machine = Machine::new(&self.study.program);
        for (&(slot, index), cell) in self.places.all.iter().zip(&self.memory) {
            let Some(cell) = cell else { continue };
            machine.cells_mut(slot).iter_mut().skip(index).take(1).for_each(|to| *to = cell.bits.unwrap_or(0));
        }
        machine
    }

    fn join(&mut self, other: &Memory) {
        self.memory.resize(self.memory.len().max(other.len()), None);
        for number in 0..self.memory.len() {
            let (slot, index) = self.places.all[number];
            self.memory[number] = match (self.memory[number], other.get(number).copied().flatten()) {
                (None, None) => None,
                (Some(ours), Some(theirs)) => Some(ours.join(theirs)),
                (Some(only), None) | (None, Some(only)) => Some(only.join(self.unwritten(slot, index))),
            };
        }
        self.steps += self.memory.len() as u64;
    }

    /// Joins another way into this one, which may not have come so far.
    fn meet(&mut self, goes_on: bool, other: Memory) {
        if goes_on { self.join(&other) } else { self.memory = other }
    }

    fn complain(&mut self, complaint: ComplaintId) -> Result<(), Halt> {
        self.is_in_doubt = true;
        if self.forks > 0 || !self.leaving.is_empty() {
            return Ok(());
        }
        Err(Halt::Mistake(self.machine().diagnostic(&self.study.program.complaints[complaint.0 as usize])))
    }

    /// Whether any way goes on past the block's end.
    fn block(&mut self, block: &[Stmt]) -> Result<bool, Halt> {
        self.steps += block.len() as u64 + 1;
        if self.steps > MOST_STEPS {
            let mistake = Diagnostic::unplaced(format!("this takes more than {MOST_STEPS} steps to work out"));
            return Err(Halt::Mistake(mistake.hint("make its loops shorter, or move the work into a `measure`")));
        }
        for stmt in block {
            if !self.steer(stmt)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn steer(&mut self, stmt: &Stmt) -> Result<bool, Halt> {
        match *stmt {
            Stmt::If { test, ref yes, ref no } => {
                if let Some(holds) = self.read(test).all.truth() {
                    return self.block(if holds { yes } else { no });
                }
                self.forks += 1;
                let before = self.memory.clone();
                let first_goes_on = self.block(yes)?;
                let first = std::mem::replace(&mut self.memory, before);
                let goes_on = self.block(no)?;
                self.forks -= 1;
                if first_goes_on {
                    self.meet(goes_on, first);
                }
                Ok(goes_on || first_goes_on)
            }
            Stmt::Block { label, ref body } => {
                let mut goes_on = self.block(body)?;
                while let Some(at) = self.leaving.iter().position(|(target, _)| *target == label) {
                    let (_, memory) = self.leaving.swap_remove(at);
                    self.meet(std::mem::replace(&mut goes_on, true), memory);
                }
                Ok(goes_on)
            }
            Stmt::Break(label) => {
                self.leaving.push((label, std::mem::take(&mut self.memory)));
                Ok(false)
            }
            Stmt::Loop { ref body, .. } => {
                let waiting = self.leaving.len();
                while self.block(body)? {
                    if self.leaving.len() > waiting + 100 {
                        return Err(Halt::Doubt);
                    }
                }
                Ok(false)
            }
            Stmt::For { counter, first, last, ref body, .. } => {
                let (first, last) = self.read(first).bits.zip(self.read(last).bits).ok_or(Halt::Doubt)?;
                for count in first..=last {
                    self.write((counter, 0), Cell::exact(count, Kind::Whole));
                    if !self.block(body)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Stmt::Fail(complaint) | Stmt::DeadEnd(complaint) => self.complain(complaint).map(|()| false),
            _ => self.compute(stmt).map(|()| true),
        }
    }

    fn compute(&mut self, stmt: &Stmt) -> Result<(), Halt> {
        let place = |judge: &Self, index| judge.read(index).bits.map(|index| index as usize).ok_or(Halt::Doubt);
        let (to, cell) = match *stmt {
            Stmt::Set { to, op, a, b, complaint } => ((to, 0), self.operation(to, op, [a, b], complaint)?),
            Stmt::Select { to, test, yes, no } => {
                let (test, yes, no) = (self.read(test), self.read(yes), self.read(no));
                let cell = test.all.truth().map_or(yes.join(no), |holds| if holds { yes } else { no });
                ((to, 0), Cell { is_asked: cell.is_asked || test.is_asked, ..cell })
            }
            Stmt::Within { to, value, range, complaint } => {
                let cell = self.read(value);
                match cell.bits {
                    Some(bits) if bits < range.0 || bits > range.1 => self.complain(complaint)?,
                    Some(_) => {}
                    None => self.is_in_doubt |= cell.all.low < range.0 as f64 || cell.all.high > range.1 as f64,
                }
                ((to, 0), cell)
            }
            Stmt::Load { to, from, index } => ((to, 0), self.cell(from, place(self, index)?)),
            Stmt::Store { to, index, value } => ((to, place(self, index)?), self.read(value)),
            Stmt::Clear { slot } => {
                let cells = self.places.all.iter().zip(&mut self.memory);
                cells.filter(|(place, _)| place.0 == slot).for_each(|(_, cell)| *cell = None);
                return Ok(());
            }
            Stmt::Score { term, .. } => return self.mark(&self.study.marks[term as usize]),
            _ => return Ok(()),
        };
        self.write(to, cell);
        Ok(())
    }

    fn operation(
        &mut self,
        to: SlotId,
        op: Op,
        operands: [Operand; 2],
        blame: Option<ComplaintId>,
    ) -> Result<Cell, Halt> {
        let (kind, a, b) = (self.study.program.slot(to).kind, self.read(operands[0]), self.read(operands[1]));
        if let Some((x, y)) = a.bits.zip(b.bits) {
            let (bits, is_sound) = op.apply(x, y);
            if let (false, Some(complaint)) = (is_sound, blame) {
                self.complain(complaint)?;
            }
            return Ok(Cell { is_asked: a.is_asked || b.is_asked, ..Cell::exact(bits, kind) });
        }
        let is_square = matches!(op, Op::Multiply | Op::RealMultiply) && operands[0] == operands[1];
        let [x, y] = if is_square { [a.all.size(); 2] } else { [a.all, b.all] };
        let all = Interval::apply(op, x, y);
        self.is_in_doubt |= all.is_none() && blame.is_some();
        Ok(Cell::between(all.unwrap_or(Interval::ANY), kind))
    }

    fn mark(&mut self, mark: &Mark) -> Result<(), Halt> {
        match *mark {
            Mark::Ask(ref asking) => self.ask(asking).map_err(Halt::Mistake)?,
            Mark::Compare { span, sides, holds } => {
                let sides = sides.map(|side| self.read(side));
                self.last_gap =
                    (sides[0].all.low - sides[1].all.high).max(sides[1].all.low - sides[0].all.high).max(0.0);
                if sides.iter().any(|side| side.is_asked) {
                    let holds = self.read(holds).all.truth();
                    self.comparisons.push(Compared { span, sides: sides.map(|side| side.all), holds });
                }
            }
        }
        Ok(())
    }
}
