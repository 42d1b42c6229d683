//! A loop that is run again on the same values gives the same results.
//!
//! Rules ask twice for the first free machine: once to wait for it, and once to book it. In a box any machine may be the
//! first, and a way that waited for one must not book another.

use minmaxer_game::Between;

use super::{Note, Notes, add_register};
use crate::code::{Address, Code, Instruction, Register, Row, State};
use crate::liveness::Liveness;

/// A counted loop has so many instructions before its head: a test, a jump past it, and the start of its counter.
const LEAD: u32 = 3;
const MOST_REPEATS: usize = 8;

/// A counted loop that writes only scalars.
struct Loop {
    /// Its first instruction, and the landing after it.
    ends: [Address; 2],
    /// The scalars that it names, in the order in which they first come.
    scalars: Vec<Register>,
    /// Its instructions, with scalars numbered in that order, and addresses counted from its start.
    form: Vec<Instruction>,
}

/// Loops of one form. The inputs and outputs are places among their scalars.
pub struct Loops {
    all: Vec<Loop>,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
}

pub struct Repeat {
    /// The inputs and outputs of each loop, and those of the latest run of any.
    each: Vec<[Vec<Register>; 2]>,
    kept: [Vec<Register>; 2],
    /// Holds 1 if the outputs that are kept come from the inputs that are, and from the rows as they now stand.
    is_known: Register,
}

pub(super) fn find(code: &Code) -> Vec<Loops> {
    let mut groups: Vec<Vec<Loop>> = Vec::new();
    for own in code.addressed().filter_map(|(address, instruction)| Loop::new(code, address, instruction)) {
        match groups.iter_mut().find(|group| group[0].form == own.form) {
            Some(group) => group.push(own),
            None => groups.push(vec![own]),
        }
    }
    groups.retain(|group| group.len() > 1);
    let Some(liveness) = (!groups.is_empty()).then(|| Liveness::new(code)).flatten() else { return Vec::new() };
    let loops = |all: Vec<Loop>| {
        let is_live =
            |own: &Loop, end: usize, place: usize| liveness.holds(Address(own.ends[end].0 + 1), own.scalars[place]);
        let is_written = |place: usize| all[0].form.iter().any(|own| own.written() == Some(numbered(place)));
        let places = || 0..all[0].scalars.len();
        let inputs = places().filter(|&place| all.iter().any(|own| is_live(own, 0, place))).collect();
        let outputs =
            places().filter(|&place| is_written(place) && all.iter().all(|own| is_live(own, 1, place))).collect();
        Loops { all, inputs, outputs }
    };
    groups.into_iter().map(loops).filter(|loops| !loops.outputs.is_empty()).take(MOST_REPEATS).collect()
}

fn numbered(place: usize) -> Register {
    Register(u32::MAX - place as u32)
}

impl Loop {
    fn new(code: &Code, address: Address, again: Instruction) -> Option<Loop> {
        use Instruction::*;
        let Again { head, count: Some(_) } = again else { return None };
        let (ends, mut scalars) = ([Address(head.0 - LEAD), Address(address.0 + 1)], Vec::new());
        let mut form = code.instructions[ends[0].0 as usize..=ends[1].0 as usize].to_vec();
        for instruction in &mut form {
            if let Some(target) = instruction.target_mut() {
                (ends[0] < *target && *target <= ends[1]).then(|| target.0 -= ends[0].0)?;
            }
            let registers = match instruction {
                Set { to, a, b, .. } => vec![to, a, b],
                Select { to, test, yes, no } => vec![to, test, yes, no],
                Within { to, value: own, .. } | Load { to, index: own, .. } | Look { to, index: own, .. } => {
                    vec![to, own]
                }
                Unless { test, .. } => vec![test],
                Again { count, .. } => count.iter_mut().flatten().collect(),
                Jump(_) | Landing | Stop | Fail => Vec::new(),
                _ => return None,
            };
            for register in registers.into_iter().filter(|own| (own.0 as usize) < code.variables) {
                let place = scalars.iter().position(|own| own == register).unwrap_or(scalars.len());
                scalars.resize(scalars.len().max(place + 1), *register);
                *register = numbered(place);
            }
        }
        Some(Loop { ends, scalars, form })
    }
}

impl Loops {
    pub(super) fn keep(self, code: &mut Code, number: usize, notes: &mut Notes) -> Repeat {
        let rows: Vec<Row> = self.all[0].form.iter().filter_map(|instruction| instruction.row()).collect();
        for (address, instruction) in code.addressed() {
            if matches!(instruction, Instruction::Store { row, .. } | Instruction::Clear(row) if rows.contains(&row)) {
                notes.push((address, Note::Forget(number)));
            }
        }
        for (place, own) in self.all.iter().enumerate() {
            notes.extend([(own.ends[0], Note::Enter(number, place)), (own.ends[1], Note::Leave(number, place))]);
        }
        let registers = |own: &Loop| {
            [&self.inputs, &self.outputs].map(|places| Vec::from_iter(places.iter().map(|&place| own.scalars[place])))
        };
        let mut add = |like: Register| add_register(code, Between::only(0), code.is_real[like.0 as usize]);
        let kept = registers(&self.all[0]).map(|own| own.into_iter().map(&mut add).collect());
        Repeat {
            each: self.all.iter().map(registers).collect(),
            kept,
            is_known: add_register(code, Between::only(0), false),
        }
    }
}

impl Repeat {
    pub fn enter(&self, own: usize, state: &mut State) -> bool {
        let pairs = || self.kept[0].iter().zip(&self.each[own][0]);
        let is_same = pairs().all(|(&kept, &input)| state[input].is_single() && state[input] == state[kept]);
        if !is_same || state[self.is_known] != Between::only(1) {
            self.forget(state);
            pairs().for_each(|(&kept, &input)| state[kept] = state[input]);
        }
        true
    }

    pub fn leave(&self, own: usize, state: &mut State) -> bool {
        let is_known = std::mem::replace(&mut state[self.is_known], Between::only(1)) == Between::only(1);
        self.kept[1].iter().zip(&self.each[own][1]).all(|(&kept, &output)| {
            state[output] = if is_known { state[output].meet(state[kept]) } else { state[output] };
            state[kept] = state[output];
            !state[output].is_empty()
        })
    }

    /// What is kept is cleared too, so that it tells no ways apart.
    pub fn forget(&self, state: &mut State) -> bool {
        self.kept.iter().flatten().chain([&self.is_known]).for_each(|&kept| state[kept] = Between::only(0));
        true
    }

    pub fn reads(&self, own: usize, is_end: bool) -> Vec<Register> {
        let own = &self.each[own][usize::from(is_end)];
        self.kept.iter().flatten().chain(own).chain([&self.is_known]).copied().collect()
    }
}
