//! What ranges alone would lose of how variables are related. It is found by reading the rules, and written into them as
//! *notes*, which keep registers of their own and narrow the others.
//!
//! Each note states an identity that holds in every play, so a wrong guess at which ones matter costs only time.

mod balances;
mod formula;
mod polynomial;
mod quotients;
mod repeats;
mod stretches;
mod totals;

use minmaxer_game::{Between, Site};
use minmaxer_ir::Op;

use crate::code::{Address, Code, Instruction, Register, State};
use balances::{Balance, Change};
use quotients::Remainder;
use repeats::Repeat;
use stretches::Stretch;
use totals::{Added, Total};

/// Larger rules are not read, since that would take longer than a short search.
const MOST_REGISTERS: usize = 2048;
const MOST_WRITES: usize = 8192;

#[derive(Default)]
pub struct Relations {
    notes: Vec<Note>,
    totals: Vec<Total>,
    balances: Vec<Balance>,
    repeats: Vec<Repeat>,
    /// The registers of the program's constants, once others lie beyond them.
    pub constants: std::ops::Range<u32>,
}

/// A total, a balance or a repeat is named by its number.
enum Note {
    Remainder(Remainder),
    /// Advises following the values of a register up to this one apart from the others, or in a careful step its least.
    Part(Register, Option<i64>),
    Added(usize, Added),
    /// A register holds the sum of a total's row.
    Summed(usize, Register),
    Change(usize, Change),
    /// The start and the end of one of a repeat's loops, and a change to a row that they read.
    Enter(usize, usize),
    Leave(usize, usize),
    Forget(usize),
}

/// Each note comes just after the instruction at its address.
type Notes = Vec<(Address, Note)>;

pub fn add(code: &mut Code) {
    let writes = code.instructions.iter().map(|instruction| match *instruction {
        Instruction::Store { row, index, .. } if code.constant(index).is_none() => row.cells as usize,
        Instruction::Clear(row) => row.cells as usize,
        _ => 1,
    });
    if code.blank.len() > MOST_REGISTERS || writes.sum::<usize>() > MOST_WRITES {
        return;
    }
    let mut stretches = stretches::read(code);
    // A play that overflows goes on if it may be standing in for one that it beats, and no identity of algebra holds in
    // it. So it is either those or dominance, which does less than a balance where only the clock leans.
    let clocks = balances::clocks(code, &stretches);
    let mut cells = code.sites.iter().flat_map(|site| site.cells.iter().zip(&site.registers));
    if cells.any(|(cell, register)| cell.lean.is_some() && !clocks.contains(register)) {
        stretches.clear();
    } else {
        code.sites.iter_mut().flat_map(|site| &mut site.cells).for_each(|cell| cell.lean = None);
    }
    let loops = repeats::find(code);

    let (mut notes, constants) = (Notes::new(), code.variables as u32..code.blank.len() as u32);
    stretches.iter().for_each(|stretch| quotients::note(stretch, &mut notes));
    let totals = totals::keep(code, &stretches, &mut notes);
    let balances = balances::keep(code, &stretches, &mut notes);
    // A balance already knows what each longer wait would bring.
    notes.retain(|note| balances.is_empty() || !matches!(note.1, Note::Part(_, None)));
    let repeats = loops.into_iter().enumerate().map(|(number, own)| own.keep(code, number, &mut notes)).collect();
    settle_tests(code, &stretches);
    if code.blank.len() > constants.end as usize {
        code.variables = code.blank.len();
    }
    notes.sort_by_key(|note| note.0);
    insert(code, &notes);
    code.relations =
        Relations { notes: notes.into_iter().map(|note| note.1).collect(), totals, balances, repeats, constants };
}

impl Relations {
    /// Readies the state in which a step starts. Here and in `apply`, false means that no position fits the state.
    #[inline]
    pub fn open(&self, state: &mut State) -> bool {
        self.totals.iter().all(|total| total.narrow(state)) && self.balances.iter().all(|balance| balance.open(state))
    }

    /// Readies a state that has come to a site.
    #[inline]
    pub fn close(&self, site: Site, state: &mut State) -> bool {
        self.totals.iter().all(|total| !total.is_at(site) || total.narrow(state))
    }

    pub fn apply(&self, number: u32, state: &mut State) -> bool {
        match &self.notes[number as usize] {
            Note::Remainder(remainder) => remainder.apply(state),
            Note::Part(..) => true,
            Note::Added(total, added) => self.totals[*total].add(added, state),
            Note::Summed(total, register) => self.totals[*total].confine(*register, state),
            Note::Change(balance, change) => self.balances[*balance].apply(change, state),
            Note::Enter(repeat, own) => self.repeats[*repeat].enter(*own, state),
            Note::Leave(repeat, own) => self.repeats[*repeat].leave(*own, state),
            Note::Forget(repeat) => self.repeats[*repeat].forget(state),
        }
    }

    /// A register on which this note advises a fork, and the last value of its lower part. Neither part is empty.
    pub fn parting(&self, number: u32, state: &State, is_careful: bool) -> Option<(Register, i64)> {
        let Note::Part(register, last) = self.notes[number as usize] else { return None };
        let last = last.or(is_careful.then_some(state[register].0))?;
        (state[register].0 <= last && last < state[register].1).then_some((register, last))
    }

    pub fn reads(&self, number: u32) -> Vec<Register> {
        match &self.notes[number as usize] {
            Note::Remainder(remainder) => remainder.reads(),
            Note::Part(register, _) => vec![*register],
            Note::Added(total, added) => self.totals[*total].reads(Some(added)),
            Note::Summed(total, register) => [self.totals[*total].reads(None), vec![*register]].concat(),
            Note::Change(balance, change) => self.balances[*balance].reads(change),
            Note::Enter(repeat, own) => self.repeats[*repeat].reads(*own, false),
            Note::Leave(repeat, own) => self.repeats[*repeat].reads(*own, true),
            Note::Forget(_) => Vec::new(),
        }
    }

    /// Adds to the cells that a position holds those that are worked out from them.
    #[inline]
    pub fn complete(&self, site: Site, ranges: &mut Vec<Between>) {
        self.totals.iter().for_each(|total| total.complete(site, ranges));
        self.balances.iter().for_each(|balance| balance.complete(site, ranges));
    }
}

/// A register that is no part of the rules, with what it holds before a step.
fn add_register(code: &mut Code, blank: Between, is_real: bool) -> Register {
    code.limits.extend_from_slice(&code.blank[code.limits.len()..]);
    code.is_real.resize(code.blank.len(), false);
    code.blank.push(blank);
    code.limits.push(Between::ANY);
    code.is_real.push(is_real);
    Register(code.blank.len() as u32 - 1)
}

/// Gives its result to each test of two numbers that are a constant apart, such as one and its copy.
fn settle_tests(code: &mut Code, stretches: &[Stretch]) {
    for (address, holds) in stretches.iter().flat_map(Stretch::settled_tests) {
        let Instruction::Set { to, .. } = code.instructions[address.0 as usize] else { continue };
        let a = add_register(code, Between::only(holds), false);
        code.instructions[address.0 as usize] = Instruction::Set { op: Op::Copy, to, a, b: a, is_checked: false };
    }
}

/// The notes are in order of address. No jump lands on one.
fn insert(code: &mut Code, notes: &Notes) {
    let moved = |address: &mut Address| address.0 += notes.partition_point(|note| note.0 < *address) as u32;
    code.instructions.iter_mut().filter_map(Instruction::target_mut).for_each(moved);
    code.causes.iter_mut().flatten().for_each(moved);
    code.sites.iter_mut().flat_map(|site| &mut site.listing).for_each(moved);
    for (number, (address, _)) in notes.iter().enumerate().rev() {
        code.instructions.insert(address.0 as usize + 1, Instruction::Note(number as u32));
        code.causes.insert(address.0 as usize + 1, Box::default());
    }
}
