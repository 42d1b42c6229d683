//! A program as one row of instructions, over one row of registers that each hold a range.

use minmaxer_game::{Between, Cell, Site};
use minmaxer_ir::Op;

use crate::relations::Relations;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u32);

/// An instruction's place in the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub first: Register,
    pub cells: u32,
}

impl Row {
    pub fn registers(self) -> impl Iterator<Item = Register> {
        (self.first.0..self.first.0 + self.cells).map(Register)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    Set {
        op: Op,
        to: Register,
        a: Register,
        b: Register,
        is_checked: bool,
    },
    Select {
        to: Register,
        test: Register,
        yes: Register,
        no: Register,
    },
    Within {
        to: Register,
        value: Register,
        range: Register,
    },
    Load {
        to: Register,
        row: Row,
        index: Register,
    },
    /// Loads from one of the tables.
    Look {
        to: Register,
        table: u32,
        index: Register,
    },
    Store {
        row: Row,
        index: Register,
        value: Register,
    },
    Clear(Row),
    /// Jumps forwards if the test is 0.
    Unless {
        test: Register,
        target: Address,
    },
    Jump(Address),
    /// Where forward jumps land.
    Landing,
    /// Goes round a loop again. One that counts has its counter and its last value.
    Again {
        head: Address,
        count: Option<[Register; 2]>,
    },
    /// Plays on from `resume` with each of `count` codes in a row, and then goes on listing.
    Offer {
        first: Register,
        count: Register,
        into: Register,
        resume: Address,
    },
    Pause(Site),
    /// Adds to the first result.
    Gain {
        value: Register,
        is_real: bool,
        factor: f64,
    },
    /// Applies the note that has this number.
    Note(u32),
    End,
    /// A dead end, or the end of a listing.
    Stop,
    Fail,
    /// Luck, or a choice of any real.
    Unknown,
}

impl Instruction {
    /// A row goes by its first register, here and in `reads`.
    pub fn written(self) -> Option<Register> {
        use Instruction::*;
        match self {
            Set { to, .. } | Select { to, .. } | Within { to, .. } | Load { to, .. } | Look { to, .. } => Some(to),
            Store { row, .. } | Clear(row) => Some(row.first),
            _ => None,
        }
    }

    pub fn reads(self) -> Vec<Register> {
        use Instruction::*;
        match self {
            Set { a, b, .. } => vec![a, b],
            Select { test, yes, no, .. } => vec![test, yes, no],
            Within { value, .. } | Look { index: value, .. } | Unless { test: value, .. } => vec![value],
            Load { row, index, .. } => vec![row.first, index],
            Store { index, value, .. } => vec![index, value],
            _ => Vec::new(),
        }
    }

    /// Where it may go, other than on to the next.
    pub fn target(mut self) -> Option<Address> {
        self.target_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Address> {
        use Instruction::*;
        match self {
            Unless { target, .. } | Jump(target) | Again { head: target, .. } | Offer { resume: target, .. } => {
                Some(target)
            }
            _ => None,
        }
    }

    pub fn may_go_on(self) -> bool {
        use Instruction::*;
        !matches!(self, Jump(_) | Again { .. } | Pause(_) | End | Stop | Fail | Unknown)
    }

    pub fn row(self) -> Option<Row> {
        use Instruction::*;
        if let Load { row, .. } | Store { row, .. } | Clear(row) = self { Some(row) } else { None }
    }
}

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// For an instruction at which play may fork, the earlier ones whose registers are still tied to the one that it
    /// forks on, the latest first.
    pub causes: Vec<Box<[Address]>>,
    /// The registers before a step. The first `variables` of them can change.
    pub blank: Vec<Between>,
    pub variables: usize,
    /// What each register that can change stays within.
    pub limits: Vec<Between>,
    pub is_real: Vec<bool>,
    pub tables: Vec<Vec<Between>>,
    pub sites: Vec<SiteCode>,
    pub relations: Relations,
}

impl Code {
    /// The bits or the rank that a register holds, if it is one of the program's constants.
    pub fn constant(&self, register: Register) -> Option<i64> {
        let range = self.blank[register.0 as usize];
        (register.0 as usize >= self.variables && range.is_single()).then_some(range.0)
    }

    /// What a register stays within.
    pub fn limits(&self, register: Register) -> Between {
        *self.limits.get(register.0 as usize).unwrap_or(&self.blank[register.0 as usize])
    }

    pub fn addressed(&self) -> impl DoubleEndedIterator<Item = (Address, Instruction)> {
        self.instructions.iter().enumerate().map(|(place, &instruction)| (Address(place as u32), instruction))
    }
}

#[derive(Clone, Default)]
pub struct SiteCode {
    pub listing: Option<Address>,
    pub registers: Vec<Register>,
    pub cells: Vec<Cell>,
    /// The cells whose values a balance stands in for.
    pub stocks: Vec<usize>,
    /// Pairs of a time and the clock. Once the clock has passed such a time, its value seems not to matter.
    pub lapsing: Vec<(usize, usize)>,
}

/// What one way through the rules knows.
#[derive(Clone)]
pub struct State {
    pub ranges: Box<[Between]>,
    /// The most that it has added to the first result.
    pub gain: f64,
}

impl std::ops::Index<Register> for State {
    type Output = Between;

    #[inline(always)]
    fn index(&self, register: Register) -> &Between {
        &self.ranges[register.0 as usize]
    }
}

impl std::ops::IndexMut<Register> for State {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Between {
        &mut self.ranges[register.0 as usize]
    }
}

impl State {
    /// The cells that an index can name.
    #[inline(always)]
    pub fn cells(&mut self, row: Row, index: Register) -> &mut [Between] {
        let named = named(self[index], row.cells as usize);
        &mut self.ranges[row.first.0 as usize..][named]
    }
}

/// The part of a row that an index can name. The rules check each index before they use it.
#[inline(always)]
pub fn named(index: Between, cells: usize) -> std::ops::Range<usize> {
    let index = index.meet(Between(0, cells as i64 - 1));
    if index.is_empty() { 0..0 } else { index.0 as usize..index.1 as usize + 1 }
}
