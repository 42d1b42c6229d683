//! The interpreter. What it does is what a program means, and native code must match it bit for bit.

use std::sync::Arc;

use minmaxer_game::{Branch, Branches, Fault, Site};

use crate::{ComplaintId, EventId, Label, Operand, PauseStmt, Program, SlotId, Stmt};

/// The most statements that one play may run. The interpreter gets there in a second or two.
pub const MOST_STEPS: i64 = 300_000_000;

/// Why the machine handed back control.
#[derive(Clone, Copy, Debug)]
pub enum Halt<'p> {
    Pause(&'p PauseStmt),
    Event(EventId),
    End,
    DeadEnd(ComplaintId),
}

/// One play under way. A copy plays on by itself.
#[derive(Clone, Debug)]
pub struct Machine<'p> {
    program: &'p Program,
    /// The program whose members the values are.
    pub(crate) names: &'p Program,
    /// A scalar is the cell with its slot's number. Rows follow them.
    memory: Vec<i64>,
    /// Where each slot starts in `memory`.
    starts: Arc<[usize]>,
    frames: Vec<Frame<'p>>,
    fuel: i64,
    pub(crate) gains: Vec<f64>,
}

/// A block that is being run.
#[derive(Clone, Copy, Debug)]
struct Frame<'p> {
    rest: &'p [Stmt],
    /// The statement whose block this is.
    owner: Option<&'p Stmt>,
    /// The times that a loop has gone round.
    rounds: u64,
}

impl<'p> Frame<'p> {
    fn new(rest: &'p [Stmt], owner: Option<&'p Stmt>) -> Self {
        Frame { rest, owner, rounds: 0 }
    }
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut memory = vec![0; program.slots.len()];
        let starts = program.slots.iter().enumerate().map(|(number, slot)| {
            let Some(cells) = slot.cells else { return number };
            let start = memory.len();
            match &slot.data {
                Some(data) => memory.extend_from_slice(data),
                None => memory.resize(start + cells as usize, 0),
            }
            start
        });
        let starts = starts.collect();
        let frames = vec![Frame::new(&program.body, None)];
        Machine { program, names: program, memory, starts, frames, fuel: MOST_STEPS, gains: Vec::new() }
    }

    pub(crate) fn named_by(self, names: &'p Program) -> Self {
        Machine { names, ..self }
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// Plays on until there is something to tell or to ask.
    pub fn run(&mut self) -> Result<Halt<'p>, Fault> {
        self.run_above(0, &mut Branches::default())
    }

    /// The branches of the pause at which the machine has halted.
    pub fn branches(&mut self, pause: &'p PauseStmt, out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        let floor = self.frames.len();
        self.frames.push(Frame::new(&pause.offers, None));
        self.run_above(floor, out)?;
        if out.count() > Branches::MOST_LISTED as u64 && out.is_listed() { Err(Fault::TooManyBranches) } else { Ok(()) }
    }

    /// Settles the pause at which the machine has halted.
    pub fn take(&mut self, pause: &PauseStmt, branch: Branch) {
        self.memory[pause.into.0 as usize] = branch.0;
    }

    /// Works out the event that would follow if this branch were taken, and stays at the pause.
    pub fn preview(&mut self, pause: &PauseStmt, branch: Branch) -> Option<EventId> {
        let (frames, fuel) = (self.frames.clone(), self.fuel);
        self.take(pause, branch);
        let halt = self.run();
        (self.frames, self.fuel) = (frames, fuel);
        if let Ok(Halt::Event(event)) = halt { Some(event) } else { None }
    }

    /// The complaint of the running loop that has gone round most often, to blame for a play that does not end.
    pub fn busiest_loop(&self) -> Option<ComplaintId> {
        let loops = self.frames.iter().filter_map(|frame| match frame.owner {
            Some(Stmt::Loop { complaint, .. } | Stmt::For { complaint, .. }) => Some((frame.rounds, (*complaint)?)),
            _ => None,
        });
        loops.max_by_key(|&(rounds, _)| rounds).map(|(_, complaint)| complaint)
    }

    /// The whole number, or the bits of the real.
    #[inline(always)]
    pub fn read(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Whole(whole) => whole,
            Operand::Real(real) => real.to_bits() as i64,
            Operand::Slot(slot) => self.memory[slot.0 as usize],
        }
    }

    /// All that a slot holds.
    pub fn cells(&self, slot: SlotId) -> &[i64] {
        &self.memory[self.starts[slot.0 as usize]..][..self.program.slot(slot).cells.unwrap_or(1) as usize]
    }

    pub(crate) fn cells_mut(&mut self, slot: SlotId) -> &mut [i64] {
        &mut self.memory[self.starts[slot.0 as usize]..][..self.program.slot(slot).cells.unwrap_or(1) as usize]
    }

    /// Puts a new machine where it would be after halting at a site. Its slots are left to the caller.
    pub(crate) fn jump_to(&mut self, site: Site) -> Option<&'p PauseStmt> {
        self.frames.clear();
        find(&self.program.body, None, site, &mut self.frames)
    }

    fn real(&self, operand: Operand) -> f64 {
        f64::from_bits(self.read(operand) as u64)
    }

    /// Runs until only `floor` frames are left, or until a halt.
    fn run_above(&mut self, floor: usize, offers: &mut Branches) -> Result<Halt<'p>, Fault> {
        while self.frames.len() > floor {
            let top = self.frames.len() - 1;
            let mut rest = self.frames[top].rest;
            let control = loop {
                let Some((stmt, after)) = rest.split_first() else { break None };
                rest = after;
                self.fuel -= 1;
                if !self.compute(stmt, offers)? {
                    break Some(stmt);
                }
            };
            self.frames[top].rest = rest;
            let Some(stmt) = control else {
                self.finish_block(top)?;
                continue;
            };
            match *stmt {
                Stmt::If { test, ref yes, ref no } => {
                    let taken = if self.read(test) != 0 { yes } else { no };
                    if !taken.is_empty() {
                        self.frames.push(Frame::new(taken, None));
                    }
                }
                Stmt::Block { ref body, .. } | Stmt::Loop { ref body, .. } => {
                    self.frames.push(Frame::new(body, Some(stmt)));
                }
                Stmt::For { counter, first, last, ref body, .. } => {
                    if self.read(first) <= self.read(last) {
                        self.memory[counter.0 as usize] = self.read(first);
                        self.frames.push(Frame::new(body, Some(stmt)));
                    }
                }
                Stmt::Break(label) => self.leave(label),
                Stmt::Pause(ref pause) => return Ok(Halt::Pause(pause)),
                Stmt::Emit(event) => return Ok(Halt::Event(event)),
                Stmt::DeadEnd(complaint) => return Ok(Halt::DeadEnd(complaint)),
                _ => unreachable!("`compute` runs every other statement"),
            }
        }
        Ok(Halt::End)
    }

    /// Runs a statement that does not steer, or returns false.
    #[inline(always)]
    fn compute(&mut self, stmt: &Stmt, offers: &mut Branches) -> Result<bool, Fault> {
        match *stmt {
            Stmt::Set { to, op, a, b, complaint } => {
                let (result, sound) = op.apply(self.read(a), self.read(b));
                if let (false, Some(complaint)) = (sound, complaint) {
                    return Err(complaint.fault());
                }
                self.memory[to.0 as usize] = result;
            }
            Stmt::Select { to, test, yes, no } => {
                self.memory[to.0 as usize] = self.read(if self.read(test) != 0 { yes } else { no });
            }
            Stmt::Within { to, value, range, complaint } => {
                let value = self.read(value);
                if value < range.0 || value > range.1 {
                    return Err(complaint.fault());
                }
                self.memory[to.0 as usize] = value;
            }
            Stmt::Load { to, from, index } => {
                self.memory[to.0 as usize] = *self.cells(from).get(self.read(index) as usize).ok_or(Fault::Foreign)?;
            }
            Stmt::Store { to, index, value } => {
                let (index, value) = (self.read(index) as usize, self.read(value));
                *self.cells_mut(to).get_mut(index).ok_or(Fault::Foreign)? = value;
            }
            Stmt::Clear { slot } => {
                self.cells_mut(slot).fill(0);
                self.fuel -= self.cells(slot).len() as i64;
            }
            Stmt::Offer { code, weight } => {
                // One past the limit is enough for `branches` to see.
                if offers.count() <= Branches::MOST_LISTED as u64 {
                    offers.push(Branch(self.read(code)), self.real(weight));
                }
            }
            Stmt::OfferSpan { first, count } => offers.set_span(self.read(first), self.read(count).max(0) as u64),
            Stmt::OfferInterval { low, high } => offers.set_interval(self.real(low), self.real(high)),
            Stmt::Fail(complaint) => return Err(complaint.fault()),
            Stmt::Score { .. } => {}
            Stmt::Gain { result, value, factor, limit } => self.gain(result, value, factor, limit)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn gain(&mut self, result: u32, value: Operand, factor: f64, limit: f64) -> Result<(), Fault> {
        let amount = factor
            * match value.kind(&self.program.slots) {
                crate::Kind::Whole => self.read(value) as f64,
                crate::Kind::Real => self.real(value),
            };
        let total = self.gains.get_mut(result as usize).ok_or(Fault::Foreign)?;
        *total += amount;
        if amount.abs() < limit && total.abs() < limit { Ok(()) } else { Err(Fault::Inexact) }
    }

    /// Goes round again, or drops the frame.
    fn finish_block(&mut self, top: usize) -> Result<(), Fault> {
        let again = match self.frames[top].owner {
            Some(Stmt::Loop { body, .. }) => body,
            Some(&Stmt::For { counter, last, ref body, .. }) if self.read(counter.into()) < self.read(last) => {
                self.memory[counter.0 as usize] += 1;
                body
            }
            _ => {
                self.frames.pop();
                return Ok(());
            }
        };
        self.frames[top].rest = again;
        self.frames[top].rounds += 1;
        self.fuel -= 1;
        if self.fuel < 0 { Err(Fault::Endless) } else { Ok(()) }
    }

    fn leave(&mut self, target: Label) {
        while let Some(frame) = self.frames.pop() {
            if matches!(frame.owner, Some(Stmt::Block { label, .. }) if *label == target) {
                break;
            }
        }
    }
}

/// Looks for a site, and leaves the frames that lead to it.
fn find<'p>(
    block: &'p [Stmt],
    owner: Option<&'p Stmt>,
    site: Site,
    frames: &mut Vec<Frame<'p>>,
) -> Option<&'p PauseStmt> {
    block.iter().enumerate().find_map(|(index, stmt)| {
        frames.push(Frame::new(&block[index + 1..], owner));
        let found = match stmt {
            Stmt::Pause(pause) => (pause.site == site).then_some(&**pause),
            _ => stmt.blocks().find_map(|inner| find(inner, Some(stmt), site, frames)),
        };
        if found.is_none() {
            frames.pop();
        }
        found
    })
}
