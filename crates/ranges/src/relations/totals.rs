//! A row whose cells take turns to be added to, or worked off, has its *total* as a cell of its own.
//!
//! A box that merges a play which worked on one cell with a play which worked on another would otherwise take both to
//! be done. With the total, it knows how much work there has been, if not where.

use std::collections::BTreeMap;

use minmaxer_game::{Between, Cell, Role, Site};
use minmaxer_ir::Op;

use super::formula::{Formula, difference, fitted, sum};
use super::polynomial::Polynomial;
use super::stretches::{Stretch, Write};
use super::{Note, Notes, add_register};
use crate::code::{Address, Code, Instruction, Register, Row, State};

const MOST_TOTALS: usize = 4;
const LONGEST_ROW: u32 = 24;

pub struct Total {
    row: Row,
    own: Register,
    /// The place of the row's first cell, at each site that holds it.
    at_sites: BTreeMap<Site, usize>,
}

/// What a write to the row has added to its total.
pub enum Added {
    Unknown,
    Plainly(Formula),
    /// The value that was stored is kept to one side of a limit. The formulas are for within it, and at it.
    Limited {
        value: Register,
        limit: i64,
        is_least: bool,
        within: Formula,
        at: Formula,
    },
}

/// Finds the totals, gives each a cell at the sites that hold its row, and notes all that changes or reads them.
pub(super) fn keep(code: &mut Code, stretches: &[Stretch], notes: &mut Notes) -> Vec<Total> {
    let mut totals: Vec<Total> = Vec::new();
    for row in Vec::from_iter(stretches.iter().flat_map(|stretch| worked_rows(code, stretch))) {
        let is_new = totals.len() < MOST_TOTALS && totals.iter().all(|own| own.row != row);
        let Some(total) = is_new.then(|| Total::new(code, row)).flatten() else { continue };
        stretches.iter().for_each(|stretch| note(code, stretch, row, totals.len(), notes));
        totals.push(total);
    }
    totals
}

/// The rows in which a stretch adds a known amount to whichever cell an index names.
fn worked_rows(code: &Code, stretch: &Stretch) -> Vec<Row> {
    let worked = |(place, address): (usize, Address)| match code.instructions[address.0 as usize] {
        Instruction::Store { row, index, .. }
            if (2..=LONGEST_ROW).contains(&row.cells) && code.constant(index).is_none() =>
        {
            (!matches!(added(code, stretch, place), Added::Unknown)).then_some(row)
        }
        _ => None,
    };
    stretch.instructions().filter_map(worked).collect()
}

fn note(code: &Code, stretch: &Stretch, row: Row, number: usize, notes: &mut Notes) {
    for (place, address) in stretch.instructions() {
        let instruction = code.instructions[address.0 as usize];
        if instruction.row() == Some(row) && !matches!(instruction, Instruction::Load { .. }) {
            let added = added(code, stretch, place);
            // Whether the limit was reached decides what has been added.
            if let Added::Limited { value, limit, is_least, .. } = added {
                let made = stretch.writes[..place].iter().rfind(|write| write.to == value);
                notes.extend(
                    made.map(|made| {
                        (made.address, Note::Part(value, Some(limit.saturating_sub(i64::from(!is_least)))))
                    }),
                );
            }
            notes.push((address, Note::Added(number, added)));
        } else if let write = &stretch.writes[place]
            && write.value.size() == row.cells as usize
        {
            let all =
                row.registers().try_fold(Polynomial::default(), |all, cell| all.plus(&stretch.value(cell, place)));
            notes.extend((all.as_ref() == Some(&write.value)).then_some((address, Note::Summed(number, write.to))));
        }
    }
}

/// By the instruction whose first write is at a place.
fn added(code: &Code, stretch: &Stretch, place: usize) -> Added {
    let known = || {
        let address = stretch.writes[place].address;
        let Instruction::Store { row, value, .. } = code.instructions[address.0 as usize] else { return None };
        let [index, new] = stretch.operands(address)? else { return None };
        let is_write = |own: &&Write| row.registers().any(|cell| cell == own.to);
        let is_load = |own: &&Write| {
            matches!(code.instructions[own.address.0 as usize], Instruction::Load { row: from, .. } if from == row)
                && stretch.operands(own.address).is_some_and(|operands| operands[1] == *index)
        };
        let old = &stretch.writes[..place].iter().rev().take_while(|own| !is_write(own)).find(is_load)?.value;
        let after = place + stretch.writes[place..].iter().take_while(|write| write.address == address).count();
        let beyond_old = |new: &Polynomial| new.minus(old).filter(|added| added.size() < new.size());
        if let Some(added) = beyond_old(new) {
            return stretch.formula(&added, after).map(Added::Plainly);
        }
        let is_least = stretch.result_of(Op::Max, new).is_some();
        let [a, b] = stretch.result_of(if is_least { Op::Max } else { Op::Min }, new)?;
        let (free, limit) = if a.constant().is_some() { (b, a) } else { (a, b) };
        let (within, at) = (stretch.formula(&beyond_old(free)?, after)?, stretch.formula(&limit.minus(old)?, after)?);
        Some(Added::Limited { value, limit: limit.constant()?, is_least, within, at })
    };
    known().unwrap_or(Added::Unknown)
}

impl Total {
    fn new(code: &mut Code, row: Row) -> Option<Total> {
        let at_sites = (0..).map(Site).zip(&code.sites).filter_map(|(number, site)| {
            let first = site.registers.iter().position(|&own| own == row.first)?;
            (!site.cells[first].is_real && site.cells[first].role != Role::Kind).then_some((number, first))
        });
        let at_sites = Some(BTreeMap::from_iter(at_sites)).filter(|all| !all.is_empty())?;
        let own = add_register(code, Between::ANY, false);
        for (site, &first) in &at_sites {
            let site = &mut code.sites[site.0 as usize];
            let role = match site.cells[first].role {
                Role::Amount { is_more_better, .. } => Role::Amount { is_more_better, is_zero_apart: false },
                role => role,
            };
            site.cells.push(Cell { role, limits: Between::ANY, ..site.cells[first] });
            site.cells[first..][..row.cells as usize].iter_mut().for_each(|cell| cell.is_in_total = true);
            site.registers.push(own);
        }
        Some(Total { row, own, at_sites })
    }

    #[inline]
    pub fn complete(&self, site: Site, ranges: &mut Vec<Between>) {
        if let Some(&first) = self.at_sites.get(&site) {
            ranges.push(all_of(&ranges[first..][..self.row.cells as usize]));
        }
    }

    pub fn is_at(&self, site: Site) -> bool {
        self.at_sites.contains_key(&site)
    }

    pub fn add(&self, added: &Added, state: &mut State) -> bool {
        let added = match added {
            Added::Unknown => Between::ANY,
            Added::Plainly(added) => added.range(&state.ranges),
            &Added::Limited { value, limit, is_least, ref within, ref at } => {
                let [within, at] = [within, at].map(|added| added.range(&state.ranges));
                let pick = if is_least { i64::max } else { i64::min };
                if state[value].holds(limit) { Between(pick(within.0, at.0), pick(within.1, at.1)) } else { within }
            }
        };
        state[self.own] = sum(state[self.own], added);
        self.narrow(state)
    }

    /// For a register that holds the sum of the row.
    pub fn confine(&self, register: Register, state: &mut State) -> bool {
        state[register] = state[register].meet(state[self.own]);
        !state[register].is_empty()
    }

    pub fn reads(&self, added: Option<&Added>) -> Vec<Register> {
        let others = match added {
            None | Some(Added::Unknown) => Vec::new(),
            Some(Added::Plainly(added)) => added.registers().collect(),
            Some(Added::Limited { value, within, at, .. }) => {
                within.registers().chain(at.registers()).chain([*value]).collect()
            }
        };
        self.row.registers().chain(others).chain([self.own]).collect()
    }

    /// Narrows the total by the cells, and each cell by what the others leave of it.
    pub fn narrow(&self, state: &mut State) -> bool {
        let cells = self.row.first.0 as usize..(self.row.first.0 + self.row.cells) as usize;
        let all = all_of(&state.ranges[cells.clone()]);
        let total = state[self.own].meet(all);
        state[self.own] = total;
        if total.is_empty() || total == all {
            return !total.is_empty();
        }
        // A cell can be no further from either of its ends than the total is from the sum of those ends.
        let (above, below) = (difference(total, all).1, difference(all, total).1);
        state.ranges[cells].iter_mut().all(|cell| {
            let highest = if above == i64::MAX { i64::MAX } else { cell.0.saturating_add(above) };
            let lowest = if below == i64::MAX { i64::MIN } else { cell.1.saturating_sub(below) };
            *cell = cell.meet(Between(lowest, highest));
            !cell.is_empty()
        })
    }
}

#[inline]
fn all_of(cells: &[Between]) -> Between {
    let (low, high) =
        cells.iter().fold((0, 0), |(low, high), cell| (low + i128::from(cell.0), high + i128::from(cell.1)));
    fitted(low, high)
}
