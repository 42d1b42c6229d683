//! Reads each stretch of instructions that has no jump in it or into it, with a polynomial for each value.
//!
//! The polynomials are exact in every play that goes on, since an overflow is a mistake.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_game::Between;
use minmaxer_ir::Op;

use super::formula::Formula;
use super::polynomial::{Polynomial, Symbol};
use crate::arithmetic::apply;
use crate::code::{Address, Code, Instruction, Register};

/// A stretch ends after so many writes, since looking for a value goes through them all.
const LONGEST: usize = 128;

/// Passing values that are known as polynomials in what the cells of positions now hold.
type Known = BTreeMap<Register, Polynomial>;

#[derive(Default)]
pub struct Stretch {
    known: Known,
    pub writes: Vec<Write>,
    /// Of each operation, selection, load or store: all that it reads. A real constant is there as its rank.
    operands: BTreeMap<Address, (Instruction, Vec<Polynomial>)>,
}

pub struct Write {
    pub address: Address,
    pub to: Register,
    pub value: Polynomial,
}

pub fn read(code: &Code) -> Vec<Stretch> {
    let cells = BTreeSet::from_iter(code.sites.iter().flat_map(|site| &site.registers).copied());
    let mut loops: BTreeMap<Address, Address> = BTreeMap::new();
    for (address, instruction) in code.addressed() {
        if let Instruction::Again { head, .. } = instruction {
            loops.insert(head, address);
        }
    }
    let (mut all, mut jumps, mut open) = (Vec::new(), BTreeMap::<Address, Known>::new(), Stretch::default());
    let mut goes_on = true;
    for (address, instruction) in code.addressed() {
        let (landing, end) = (jumps.remove(&address), loops.get(&address));
        if landing.is_some() || end.is_some() || !goes_on || open.writes.len() >= LONGEST {
            let ways = goes_on.then(|| open.known_after(&cells)).into_iter().chain(landing);
            let mut known = ways.reduce(common).unwrap_or_default();
            if let Some(end) = end {
                keep_through(&mut known, &code.instructions[address.0 as usize..end.0 as usize]);
            }
            all.push(std::mem::replace(&mut open, Stretch { known, ..Stretch::default() }));
        }
        open.add(code, address, instruction);
        goes_on = instruction.may_go_on();
        if let Some(target) = instruction.target().filter(|&target| target > address) {
            let known = open.known_after(&cells);
            let own = if matches!(instruction, Instruction::Offer { .. }) { Known::new() } else { known.clone() };
            let own = jumps.remove(&target).into_iter().fold(own, common);
            jumps.insert(target, own);
            all.push(std::mem::replace(&mut open, Stretch { known, ..Stretch::default() }));
        }
    }
    all.push(open);
    all.retain(|stretch| !stretch.writes.is_empty());
    all
}

fn common(mut known: Known, other: Known) -> Known {
    known.retain(|register, value| other.get(register) == Some(value));
    known
}

/// Leaves what no round of a loop can change.
fn keep_through(known: &mut Known, body: &[Instruction]) {
    let mut written = BTreeSet::new();
    for &instruction in body {
        match instruction {
            Instruction::Pause(_) | Instruction::Offer { .. } | Instruction::Unknown => return known.clear(),
            Instruction::Store { row, .. } | Instruction::Clear(row) => written.extend(row.registers()),
            _ => written.extend(instruction.written()),
        }
    }
    let is_kept = |symbol| matches!(symbol, Symbol::Start(cell) if !written.contains(&cell));
    known.retain(|register, value| !written.contains(register) && value.symbols().all(is_kept));
}

impl Stretch {
    /// What a variable's register holds after so many of the writes.
    pub fn value(&self, register: Register, writes: usize) -> Polynomial {
        let written = self.writes[..writes].iter().rfind(|write| write.to == register).map(|write| &write.value);
        written.or(self.known.get(&register)).cloned().unwrap_or_else(|| Symbol::Start(register).into())
    }

    /// How to work out a value from what the registers hold after so many of the writes.
    pub fn formula(&self, value: &Polynomial, writes: usize) -> Option<Formula> {
        let holder = |value: &Polynomial| {
            let own = value.symbol().and_then(|symbol| if let Symbol::Start(own) = symbol { Some(own) } else { None });
            let written = self.writes[..writes].iter().filter(|write| write.value == *value).map(|write| write.to);
            let known = self.known.iter().filter(|known| known.1 == value).map(|known| *known.0);
            own.into_iter().chain(written).chain(known).find(|&own| self.value(own, writes) == *value)
        };
        let whole = holder(value).filter(|_| value.constant().is_none());
        whole.map(Formula::of).or_else(|| Formula::new(value, |symbol| holder(&symbol.into())))
    }

    /// The address of each instruction that writes, with the place of its first write.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, Address)> {
        let all = self.writes.iter().map(|write| write.address).enumerate();
        all.filter(|&(place, address)| place == 0 || self.writes[place - 1].address != address)
    }

    pub fn operands(&self, address: Address) -> Option<&[Polynomial]> {
        self.operands.get(&address).map(|own| &own.1[..])
    }

    /// The instruction whose result a value is, with its operands.
    pub fn origin(&self, value: &Polynomial) -> Option<(Instruction, &[Polynomial])> {
        let (Symbol::Result(address, _) | Symbol::Ceiling(address)) = value.symbol()? else { return None };
        self.operands.get(&address).map(|(instruction, operands)| (*instruction, &operands[..]))
    }

    /// The operands, if a value is the result of this operation.
    pub fn result_of(&self, wanted: Op, value: &Polynomial) -> Option<[&Polynomial; 2]> {
        match (value.symbol()?, self.origin(value)?) {
            (Symbol::Result(..), (Instruction::Set { op, .. }, [a, b])) if op == wanted => Some([a, b]),
            _ => None,
        }
    }

    /// The tests of whole numbers that are a constant apart, each with its result.
    pub fn settled_tests(&self) -> impl Iterator<Item = (Address, i64)> {
        self.operands.iter().filter_map(|(&address, (instruction, operands))| match (*instruction, &operands[..]) {
            (Instruction::Set { op: op @ (Op::Equal | Op::NotEqual | Op::Less | Op::AtMost), .. }, [a, b]) => {
                Some((address, op.apply(a.minus(b)?.constant()?, 0).0))
            }
            _ => None,
        })
    }

    fn known_after(&self, cells: &BTreeSet<Register>) -> Known {
        let mut known = self.known.clone();
        known.extend(self.writes.iter().map(|write| (write.to, write.value.clone())));
        let (written, passing): (Known, Known) = known.into_iter().partition(|own| cells.contains(&own.0));
        let is_kept =
            |symbol| matches!(symbol, Symbol::Start(cell) if cells.contains(&cell) && !written.contains_key(&cell));
        let restated = |(register, value): (Register, Polynomial)| match written.iter().find(|cell| *cell.1 == value) {
            _ if value.constant().is_some() => None,
            _ if value.symbols().all(is_kept) => Some((register, value)),
            cell => Some((register, Symbol::Start(*cell?.0).into())),
        };
        passing.into_iter().filter_map(restated).collect()
    }

    fn add(&mut self, code: &Code, address: Address, instruction: Instruction) {
        let value =
            |own: Register| code.constant(own).map_or_else(|| self.value(own, self.writes.len()), Polynomial::from);
        let cell = |index: Register| {
            let row = instruction.row()?;
            let index = u32::try_from(value(index).constant()?).ok().filter(|&index| index < row.cells)?;
            Some(Register(row.first.0 + index))
        };
        let operands = Vec::from_iter(instruction.reads().into_iter().map(value));
        let written: Vec<(Register, Option<Polynomial>)> = match instruction {
            Instruction::Set { op, to, a, b, is_checked } => {
                let may_wrap =
                    !is_checked && apply(op, code.limits(a), code.limits(b), false, &mut false) == Between::ANY;
                vec![(to, self.result(op, &operands[0], &operands[1], may_wrap))]
            }
            Instruction::Within { to, value: own, .. } => vec![(to, Some(value(own)))],
            Instruction::Load { to, index, .. } => vec![(to, cell(index).map(value))],
            Instruction::Store { index, value: own, .. } if cell(index).is_some() => {
                cell(index).map(|cell| (cell, Some(value(own)))).into_iter().collect()
            }
            Instruction::Store { row, .. } | Instruction::Clear(row) => {
                row.registers().map(|cell| (cell, None)).collect()
            }
            _ => instruction.written().map(|to| (to, None)).into_iter().collect(),
        };
        if matches!(instruction, Instruction::Set { .. } | Instruction::Select { .. }) || instruction.row().is_some() {
            self.operands.insert(address, (instruction, operands));
        }
        for (to, value) in written {
            self.writes.push(Write { address, to, value: value.unwrap_or_else(|| Symbol::Result(address, to).into()) });
        }
    }

    fn result(&self, op: Op, a: &Polynomial, b: &Polynomial, may_wrap: bool) -> Option<Polynomial> {
        match op {
            Op::Copy | Op::Ensure => Some(a.clone()),
            Op::Add | Op::Subtract | Op::Multiply if may_wrap => None,
            Op::Add => a.plus(b),
            Op::Subtract => a.minus(b),
            Op::Multiply => a.times(b),
            // Whether a division has left anything over is what rounding up would add to its quotient.
            Op::NotEqual => a.symbols().find_map(|symbol| {
                let (quotient, Symbol::Result(address, _)) = (Polynomial::from(symbol), symbol) else { return None };
                let [dividend, divisor] = self.result_of(Op::FloorDivide, &quotient)?;
                let is_test = dividend == b && divisor.constant()? > 0 && quotient.times(divisor)? == *a;
                is_test.then(|| Polynomial::from(Symbol::Ceiling(address)).minus(&quotient))?
            }),
            _ => None,
        }
    }
}
