//! Takes one step of a box: lists the options, and follows every way that each of them can go.

use minmaxer_game::{Between, Hope, Site, Stepped, Stepper};
use minmaxer_ir::Op;

use crate::arithmetic::{apply, are_numbers};
use crate::code::{Address, Code, Instruction, Register, State, named};
use crate::narrowing::{narrow, without};
use crate::sorting::{Meetings, Sorting};
use crate::ways::{Forking, Spares, Ways};

/// So many ways through one option are kept apart. Any more are joined wherever they meet.
const MOST_FORKS: u64 = 24;
/// A register with no more values than this is forked on, even where the rules do not steer by it. Otherwise
/// `x - x // 3` would not know that both are the same `x`.
const FEW_VALUES: u64 = 16;
/// A longer run of options is taken in so many parts.
const MOST_PARTS: u64 = 64;
/// About so many instructions take as long as a step of a search by layers, with its merging.
const INSTRUCTIONS_IN_A_STEP: u64 = 32;
const INSTRUCTIONS_IN_A_NOTE: u64 = 12;
/// A step of a box gives up after so many, and then anything may come of it.
const MOST_INSTRUCTIONS: u64 = 1 << 20;

/// Whether play forks on this operation's result, if that has few values.
#[inline(always)]
pub fn may_fork(op: Op) -> bool {
    matches!(op, Op::Equal | Op::NotEqual | Op::Less | Op::AtMost | Op::FloorDivide)
}

pub struct Runner<'c> {
    code: &'c Code,
    /// For careful steps.
    meetings: Option<&'c Meetings>,
    spares: Spares<'c>,
    hope: Hope,
    arrived: Vec<Between>,
}

type Arrive<'a> = dyn FnMut(Site, &[Between], f64) + 'a;

impl Stepper for Runner<'_> {
    fn step(&mut self, site: Site, ranges: &[Between], arrive: &mut Arrive<'_>) -> Stepped {
        let site = &self.code.sites[site.0 as usize];
        let Some(listing) = site.listing else { return Stepped { hope: Hope::UNKNOWN, work: 1 } };
        (self.hope, self.spares.work) = (Hope::NONE, 0);
        let mut state = self.spares.blank();
        site.registers.iter().zip(ranges).for_each(|(&register, &range)| state[register] = range);
        // Kept apart, the ways through a listing would each make the same later offers.
        match self.code.relations.open(&mut state) {
            true => self.play(listing, state, Forking::new(0), arrive),
            false => self.spares.give(state),
        }
        let hope = if self.spares.work > MOST_INSTRUCTIONS { Hope::UNKNOWN } else { self.hope };
        Stepped { hope, work: 1 + self.spares.work / INSTRUCTIONS_IN_A_STEP }
    }
}

impl<'c> Runner<'c> {
    pub fn new(code: &'c Code, meetings: Option<&'c Meetings>) -> Self {
        Runner { code, meetings, spares: Spares::new(code), hope: Hope::NONE, arrived: Vec::new() }
    }

    fn play(&mut self, start: Address, state: State, mut ways: impl Ways, arrive: &mut Arrive<'_>) {
        let mut next = Some((start, state));
        while let Some((address, mut state)) = next {
            match self.follow(address, &mut state, &mut ways, arrive) {
                Some(address) => ways.put(address, state, &mut self.spares),
                None => self.spares.give(state),
            }
            next = ways.take();
        }
    }

    /// Follows one way to its end, or to an address at which it must wait for the others.
    fn follow<W: Ways>(
        &mut self,
        start: Address,
        state: &mut State,
        ways: &mut W,
        arrive: &mut Arrive<'_>,
    ) -> Option<Address> {
        let (code, mut next) = (self.code, start);
        loop {
            let here = next;
            next.0 += 1;
            self.spares.work += 1;
            match code.instructions[here.0 as usize] {
                Instruction::Set { op, to, a, b, is_checked } => {
                    let result = apply(op, state[a], state[b], is_checked, &mut self.hope.may_go_wrong);
                    state[to] = result;
                    if !result.is_single()
                        && (result.is_empty() || (may_fork(op) && self.fork(here, to, next, state, ways)))
                    {
                        return None;
                    }
                }
                Instruction::Select { to, test, yes, no } => {
                    state[to] = match state[test] {
                        Between(0, 0) => state[no],
                        test if test.holds(0) => state[yes].hull(state[no]),
                        _ => state[yes],
                    };
                }
                Instruction::Within { to, value, range } => {
                    let within = state[value].meet(state[range]);
                    self.hope.may_go_wrong |= within != state[value];
                    state[to] = Some(within).filter(|within| !within.is_empty())?;
                }
                Instruction::Load { to, row, index }
                    if state[index].is_single() && (state[index].0 as u64) < row.cells.into() =>
                {
                    state[to] = state[Register(row.first.0 + state[index].0 as u32)];
                }
                Instruction::Load { index, .. } | Instruction::Store { index, .. }
                    if !state[index].is_single() && self.fork(here, index, here, state, ways) =>
                {
                    return None;
                }
                Instruction::Load { to, row, index } => state[to] = self.hull(state.cells(row, index))?,
                Instruction::Look { to, table, index } => {
                    let table = &code.tables[table as usize];
                    state[to] = self.hull(&table[named(state[index], table.len())])?;
                }
                Instruction::Store { row, index, value } => match (state[value], state.cells(row, index)) {
                    (value, [only]) => *only = value,
                    (value, cells) => {
                        self.spares.work += cells.len() as u64;
                        cells.iter_mut().for_each(|cell| *cell = cell.hull(value));
                    }
                },
                Instruction::Clear(row) => {
                    self.spares.work += u64::from(row.cells / 4);
                    state.ranges[row.first.0 as usize..][..row.cells as usize].fill(Between::only(0));
                }
                Instruction::Unless { test, target } => match state[test] {
                    Between(0, 0) => next = ways.past_landing(target),
                    range if range.holds(0) => {
                        ways.spend(1, &mut self.spares);
                        self.branch_off(here, (test, Between::only(0)), target, state, ways);
                        state[test] = without(range, Between::only(0));
                        narrow(code, here, state).then_some(())?;
                    }
                    _ => {}
                },
                Instruction::Jump(target) => next = ways.past_landing(target),
                Instruction::Landing if ways.must_wait(here) => return Some(here),
                Instruction::Landing => {}
                Instruction::Again { .. } if W::IS_CAREFUL && ways.must_wait(here) => return Some(here),
                Instruction::Again { head, count } => {
                    let is_counted = count.is_some_and(|ends| ends.iter().all(|&end| state[end].is_single()));
                    let goes_on = self.spares.work <= MOST_INSTRUCTIONS
                        && (is_counted || ways.go_round(head, state, &mut self.spares));
                    next = goes_on.then_some(head)?;
                }
                Instruction::Offer { first, count, into, resume } => {
                    self.offer(state[first], state[count].1, (into, resume), state, arrive);
                }
                Instruction::Pause(site) => {
                    code.relations.close(site, state).then_some(())?;
                    self.arrived.clear();
                    self.arrived.extend(code.sites[site.0 as usize].registers.iter().map(|&register| state[register]));
                    arrive(site, &self.arrived, state.gain);
                    return None;
                }
                Instruction::Gain { value, is_real, factor } => {
                    let end = if factor < 0.0 { state[value].0 } else { state[value].1 };
                    let most = factor * if is_real { Between::real(end) } else { end as f64 };
                    let is_number = !most.is_nan() && (!is_real || are_numbers(state[value], state[value]));
                    state.gain =
                        (state.gain + if is_number { Hope::generous(most) } else { f64::INFINITY }).max(f64::MIN);
                }
                Instruction::Note(number) => {
                    self.spares.work += INSTRUCTIONS_IN_A_NOTE;
                    code.relations.apply(number, state).then_some(())?;
                    if ways.forks() > 0
                        && let Some((register, last)) = code.relations.parting(number, state, W::IS_CAREFUL)
                    {
                        ways.spend(1, &mut self.spares);
                        self.branch_off(here, (register, Between(last + 1, state[register].1)), next, state, ways);
                        state[register].1 = last;
                    }
                }
                Instruction::End => return self.close(Hope { most: state.gain, may_go_wrong: false }),
                Instruction::Stop => return None,
                Instruction::Fail => return self.close(Hope { may_go_wrong: true, ..Hope::NONE }),
                Instruction::Unknown => return self.close(Hope::UNKNOWN),
            }
        }
    }

    fn close(&mut self, hope: Hope) -> Option<Address> {
        self.hope = self.hope.or(hope);
        None
    }

    #[inline(always)]
    fn hull(&mut self, cells: &[Between]) -> Option<Between> {
        self.spares.work += cells.len() as u64 / 2;
        cells.iter().copied().reduce(Between::hull)
    }

    /// Replaces a way by one for each value of a register, if those are few. Returns whether it did.
    fn fork(&mut self, here: Address, on: Register, next: Address, state: &State, ways: &mut impl Ways) -> bool {
        let range = state[on];
        let is_worth_it = range.width() < FEW_VALUES && range.width() < ways.forks();
        if is_worth_it {
            ways.spend(range.width(), &mut self.spares);
            (range.0..=range.1).for_each(|value| self.branch_off(here, (on, Between::only(value)), next, state, ways));
        }
        is_worth_it
    }

    fn branch_off(
        &mut self,
        here: Address,
        known: (Register, Between),
        next: Address,
        state: &State,
        ways: &mut impl Ways,
    ) {
        let mut other = self.spares.copy(state);
        other[known.0] = known.1;
        match narrow(self.code, here, &mut other) {
            true => ways.put(next, other, &mut self.spares),
            false => self.spares.give(other),
        }
    }

    fn offer(&mut self, first: Between, count: i64, then: (Register, Address), state: &State, arrive: &mut Arrive<'_>) {
        if count < 1 {
            return;
        }
        let last = first.1.saturating_add(count - 1);
        let stride = match count {
            1 => u64::MAX,
            _ => Between(first.0, last).width() / MOST_PARTS,
        };
        let mut low = Some(first.0);
        while let Some(from) = low.filter(|&from| from <= last && self.spares.work <= MOST_INSTRUCTIONS) {
            let (to, mut taken) = (from.saturating_add_unsigned(stride).min(last), self.spares.copy(state));
            taken[then.0] = Between(from, to);
            match self.meetings {
                Some(meetings) => self.play(then.1, taken, Sorting::new(meetings), arrive),
                None => self.play(then.1, taken, Forking::new(MOST_FORKS), arrive),
            }
            low = to.checked_add(1);
        }
    }
}
