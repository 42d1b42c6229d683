//! Which registers a way through the rules may still read.

use crate::code::{Address, Code, Instruction, Register};

/// With more pairs of an instruction and a register than this, the analysis would take longer than it could save.
const MOST_PAIRS: usize = 1 << 24;

/// A set of registers for each address: those that may be read from there on, before they are written.
pub struct Liveness(Vec<Vec<u64>>);

impl Liveness {
    pub fn new(code: &Code) -> Option<Liveness> {
        (code.instructions.len() * code.blank.len() <= MOST_PAIRS).then_some(())?;
        let none = vec![0_u64; code.blank.len().div_ceil(64)];
        let (mut all, mut has_grown) = (vec![none.clone(); code.instructions.len()], true);
        while std::mem::take(&mut has_grown) {
            for (address, instruction) in code.addressed().rev() {
                let mut live = none.clone();
                let next = instruction.may_go_on().then_some(Address(address.0 + 1));
                for onward in next.into_iter().chain(instruction.target()) {
                    live.iter_mut().zip(&all[onward.0 as usize]).for_each(|(own, others)| *own |= others);
                }
                step_back(code, address, &mut live);
                has_grown |= live != all[address.0 as usize];
                all[address.0 as usize] = live;
            }
        }
        Some(Liveness(all))
    }

    pub fn holds(&self, address: Address, register: Register) -> bool {
        self.0[address.0 as usize][register.0 as usize / 64] >> (register.0 % 64) & 1 == 1
    }
}

/// Turns what is live after an instruction into what is live before it.
fn step_back(code: &Code, address: Address, live: &mut [u64]) {
    use Instruction::*;
    let mut mark = |register: Register, is_live: bool| {
        let (word, bit) = (&mut live[register.0 as usize / 64], register.0 % 64);
        *word = *word & !(1 << bit) | u64::from(is_live) << bit;
    };
    let instruction = code.instructions[address.0 as usize];
    // Narrowing reads all registers of a fork's causes. An operation forks after its write, and a load before.
    let causes = code.causes[address.0 as usize].iter().map(|cause| code.instructions[cause.0 as usize]);
    let rows = |own: Instruction| own.row().into_iter().flat_map(|row| row.registers());
    let tied = Vec::from_iter(causes.flat_map(|own| own.reads().into_iter().chain(own.written()).chain(rows(own))));
    tied.iter().for_each(|&register| mark(register, true));
    match instruction {
        Clear(row) => row.registers().for_each(|register| mark(register, false)),
        Set { to, .. } | Select { to, .. } | Within { to, .. } | Look { to, .. } => mark(to, false),
        Load { to, .. } => mark(to, tied.contains(&to)),
        _ => {}
    }
    let others = match instruction {
        Load { row, .. } => row.registers().collect(),
        Again { count, .. } => count.into_iter().flatten().collect(),
        Offer { first, count, .. } => vec![first, count],
        Pause(site) => code.sites[site.0 as usize].registers.clone(),
        Gain { value, .. } => vec![value],
        Note(number) => code.relations.reads(number),
        _ => Vec::new(),
    };
    instruction.reads().into_iter().chain(others).for_each(|register| mark(register, true));
}
