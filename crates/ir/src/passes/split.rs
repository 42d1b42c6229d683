//! Splits a short row into scalars where every index into it is constant, so each cell lives and dies by itself.

use crate::program::rewrite;
use crate::{Operand, Program, Slot, SlotId, Stmt, visit};

/// Longer rows would only crowd the registers.
const LONGEST_SPLIT: u32 = 16;
/// Constants take up no registers.
const LONGEST_OF_CONSTANTS: u32 = 256;

pub(crate) fn split_rows(program: &mut Program) {
    split(program, program.slots.iter().map(|slot| length(slot, LONGEST_SPLIT)).collect());
}

/// Splits the rows that are only given constants, so that folding can pass those on.
pub(crate) fn split_constant_rows(program: &mut Program, in_position: &[SlotId]) {
    let mut lengths = Vec::from_iter(program.slots.iter().map(|slot| length(slot, LONGEST_OF_CONSTANTS)));
    in_position.iter().for_each(|row| lengths[row.0 as usize] = None);
    visit(&program.body, &mut |stmt| {
        if let Stmt::Store { to, value: Operand::Slot(_), .. } = stmt {
            lengths[to.0 as usize] = None;
        }
    });
    split(program, lengths);
}

fn length(slot: &Slot, longest: u32) -> Option<u32> {
    slot.cells.filter(|&cells| cells <= longest && slot.data.is_none())
}

/// `lengths` has those of the rows that may be split.
fn split(program: &mut Program, mut lengths: Vec<Option<u32>>) {
    visit(&program.body, &mut |stmt| {
        if let Stmt::Load { from: row, index, .. } | Stmt::Store { to: row, index, .. } = *stmt {
            let length = &mut lengths[row.0 as usize];
            *length = length.filter(|&length| index.bits().is_some_and(|index| (0..length.into()).contains(&index)));
        }
    });

    let mut firsts = vec![0; lengths.len()];
    for (row, length) in lengths.iter().enumerate() {
        firsts[row] = program.slots.len() as u32;
        let cell = Slot { cells: None, ..program.slots[row].clone() };
        program.slots.extend(std::iter::repeat_n(cell, length.unwrap_or(0) as usize));
    }

    let is_split = |row: SlotId| lengths[row.0 as usize].is_some();
    let cell = |row: SlotId, index: i64| SlotId(firsts[row.0 as usize] + index as u32);
    let slots = &program.slots;
    rewrite(&mut program.body, &mut |stmt, out| match stmt {
        Stmt::Load { to, from, index: Operand::Whole(index) } if is_split(from) => {
            out.push(Stmt::copy(to, cell(from, index).into()));
        }
        Stmt::Store { to, index: Operand::Whole(index), value } if is_split(to) => {
            out.push(Stmt::copy(cell(to, index), value));
        }
        Stmt::Clear { slot } if is_split(slot) => {
            let row = &slots[slot.0 as usize];
            let zero = Operand::from_bits(0, row.kind);
            out.extend((0..row.cells.unwrap_or(0)).map(|index| Stmt::copy(cell(slot, index.into()), zero)));
        }
        other => out.push(other),
    });
}
