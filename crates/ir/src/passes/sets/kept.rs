//! The sets that are kept beside rows: where their words lie, and how those follow each change.

use std::collections::BTreeMap;

use super::{MOST_BITS, Out};
use crate::{Block, Kind, Op, Operand, Program, Range, SlotId, Stmt, visit};

/// The most words that are read at one go, to gather their bits.
const MOST_GATHERED: u32 = 16;

/// A cell is a member if the test says of it the opposite of what it says of 0. So a row of zeros is an empty set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Set {
    pub row: SlotId,
    pub test: Test,
}

/// `Equal` or `Less`, with the cell on the left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Test(pub Op, pub i64);

impl Test {
    pub const IS_ZERO: Test = Test(Op::Equal, 0);

    pub fn passes_zero(self) -> bool {
        self.0.apply(0, self.1).0 != 0
    }
}

/// The cell that the lowest bit of a word stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Start {
    Known(i64),
    In(SlotId),
}

/// Where a stored value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It is what the cell held, less 1.
    OneLess,
    /// The same bit of one of the row's words has stood for it, with no guard since.
    Neighbor,
    Unknown,
}

impl From<Start> for Operand {
    fn from(start: Start) -> Operand {
        match start {
            Start::Known(cell) => Operand::Whole(cell),
            Start::In(slot) => slot.into(),
        }
    }
}

pub(super) struct Kept {
    /// For each row that is too long for one word, the length of the arrays or bags that lie side by side in it.
    widths: BTreeMap<SlotId, i64>,
    /// A scalar, or a row with a word for each of those. `None` in a trial.
    words: Option<BTreeMap<Set, SlotId>>,
    /// For a set with several words, a scalar that has at least the bits of them all.
    ever: BTreeMap<Set, SlotId>,
}

impl Kept {
    pub fn new(program: &mut Program, wanted: Option<&[Set]>) -> Kept {
        let mut kept = Kept { widths: widths(program), words: None, ever: BTreeMap::new() };
        let words = |&set: &Set| {
            let (cells, width) = (cells(program, set.row), kept.widths.get(&set.row));
            let range = Range(0, (1 << width.unwrap_or(&cells)) - 1);
            (set, program.add_slot(Kind::Whole, width.map(|width| (cells / width) as u32), range))
        };
        kept.words = wanted.map(|wanted| wanted.iter().map(words).collect());
        for (&set, &words) in kept.words.iter().flatten() {
            if program.slot(words).cells.is_some_and(|count| count <= MOST_GATHERED) {
                kept.ever.insert(set, program.add_slot(Kind::Whole, None, program.slot(words).range));
            }
        }
        kept
    }

    pub fn has(&self, set: Set, program: &Program) -> bool {
        let row = program.slot(set.row);
        let fits = cells(program, set.row) <= MOST_BITS || self.widths.contains_key(&set.row);
        fits && row.kind == Kind::Whole
            && row.data.is_none()
            && self.words.as_ref().is_none_or(|words| words.contains_key(&set))
    }

    /// `None` where one word holds the whole row.
    pub fn width(&self, row: SlotId) -> Option<i64> {
        self.widths.get(&row).copied()
    }

    /// Bits past the end of an array or a bag may be anything.
    pub fn read(&self, set: Set, start: Start, out: &mut Out<'_>) -> Operand {
        let Some(&words) = self.words.as_ref().and_then(|words| words.get(&set)) else { return Operand::ZERO };
        let Some(width) = self.width(set.row) else { return out.op(Op::ShiftRight, words, start) };
        let word = out.op(Op::FloorDivide, start, width);
        out.load(words, word)
    }

    /// For a set with several words. The new one is one that the set has had.
    pub fn write(&self, set: Set, start: Start, value: Operand, out: &mut Out<'_>) {
        let index = out.op(Op::FloorDivide, start, self.widths[&set.row]);
        out.block.extend(self.of(set.row).filter(|own| own.0 == set).map(|(_, to)| Stmt::Store { to, index, value }));
    }

    pub fn ever(&self, set: Set) -> Option<SlotId> {
        self.ever.get(&set).copied()
    }

    /// Leaves [`ever`](Self::ever) with no more bits than it needs. Gives the start of each word.
    pub fn gather_afresh(&self, set: Set, out: &mut Out<'_>) -> Vec<Start> {
        let starts = (0..cells(out.program, set.row)).step_by(self.widths[&set.row] as usize);
        let starts = Vec::from_iter(starts.map(Start::Known));
        let all = starts.iter().fold(Operand::ZERO, |all, &start| {
            let word = self.read(set, start, out);
            out.op(Op::Or, all, word)
        });
        out.block.push(Stmt::copy(self.ever[&set], all));
        starts
    }

    /// For a store.
    pub fn follow(&self, row: SlotId, index: Operand, (value, origin): (Operand, Origin), out: &mut Out<'_>) {
        for (set @ Set { test, .. }, words) in self.of(row) {
            let (word, place) = self.width(row).map_or((None, index), |width| {
                let word = out.op(Op::FloorDivide, index, width);
                let start = out.op(Op::Multiply, word, width);
                (Some(word), out.op(Op::Subtract, index, start))
            });
            let (before, bit) =
                (word.map_or(words.into(), |word| out.load(words, word)), out.op(Op::ShiftLeft, 1, place));
            let was_member = origin == Origin::OneLess && test == Test::IS_ZERO && out.program.slot(row).range.0 >= 0;
            let (with, without) =
                (if was_member { before } else { out.op(Op::Or, before, bit) }, out.op(Op::Without, before, bit));
            let passes = out.op(test.0, value, test.1);
            let after =
                if test.passes_zero() { out.select(passes, without, with) } else { out.select(passes, with, without) };
            if let Some(ever) = self.ever(set).filter(|_| !was_member && origin != Origin::Neighbor) {
                let (with, without) = (out.op(Op::Or, ever, bit), ever.into());
                let [yes, no] = if test.passes_zero() { [without, with] } else { [with, without] };
                let after = out.select(passes, yes, no);
                out.block.push(Stmt::copy(ever, after));
            }
            out.block.push(word.map_or(Stmt::copy(words, after), |index| Stmt::Store {
                to: words,
                index,
                value: after,
            }));
        }
    }

    pub fn clear(&self, row: SlotId) -> Block {
        self.of(row).map(|(set, words)| self.emptied(set, words)).collect()
    }

    pub fn clear_all(&self) -> Block {
        let ever = self.ever.values().map(|&ever| Stmt::copy(ever, Operand::ZERO));
        self.words.iter().flatten().map(|(&set, &words)| self.emptied(set, words)).chain(ever).collect()
    }

    fn emptied(&self, set: Set, words: SlotId) -> Stmt {
        if self.widths.contains_key(&set.row) { Stmt::Clear { slot: words } } else { Stmt::copy(words, Operand::ZERO) }
    }

    pub fn of(&self, row: SlotId) -> impl Iterator<Item = (Set, SlotId)> {
        self.words.iter().flatten().filter(move |(set, _)| set.row == row).map(|(&set, &words)| (set, words))
    }
}

fn cells(program: &Program, row: SlotId) -> i64 {
    program.slot(row).cells.map_or(0, i64::from)
}

/// Goes by what the rules multiply by to find a cell. Any width would be right, if slower.
fn widths(program: &Program) -> BTreeMap<SlotId, i64> {
    let (mut factors, mut widths) = (BTreeMap::new(), BTreeMap::new());
    visit(&program.body, &mut |stmt| match *stmt {
        Stmt::Set { to, op: Op::Multiply, b: Operand::Whole(factor), .. } => drop(factors.insert(to, factor)),
        Stmt::Set { to, op: Op::Add, a: Operand::Slot(start), b: Operand::Whole(_), .. } => {
            factors.extend(factors.get(&start).map(|&factor| (to, factor)));
        }
        Stmt::Load { from, index: Operand::Slot(index), .. } => {
            let cells = cells(program, from);
            let fits = |width: &i64| cells > MOST_BITS && (2..=MOST_BITS).contains(width) && cells % width == 0;
            widths.extend(factors.get(&index).copied().filter(fits).map(|width| (from, width)));
        }
        _ => {}
    });
    widths
}
