//! The ways of a careful step. Two are joined only if they overlap in all that is still to be read, and one is as good
//! as the other in every amount. So a way in which something has happened stays apart from one in which it has not.
//!
//! This is trace partitioning by values (Rival and Mauborgne, "The Trace Partitioning Abstract Domain", 2007).

use std::collections::BTreeMap;

use minmaxer_game::Role;

use crate::code::{Address, Code, Instruction, Register, State};
use crate::liveness::Liveness;
use crate::ways::{Spares, Ways};

/// With more ways than this, they are joined whether or not they overlap.
const MOST_WAYS: usize = 192;
/// So many are kept apart at the heads of loops, of which a loop that counts would otherwise make ever more.
const MOST_ROUNDS: usize = 48;
/// What has gone round a loop grows so many times by only what arrives, before it is widened.
const PLAIN_GROWTHS: u32 = 3;

/// What matters at each address where ways meet: a landing, or either end of a loop.
pub struct Meetings(Vec<Option<Meeting>>);

struct Meeting {
    /// The latest come first, since passing values are the likeliest to tell ways apart.
    live: Box<[Register]>,
    /// Those that are amounts, each with whether more of it is better.
    amounts: Box<[(Register, bool)]>,
}

impl Meetings {
    pub fn new(code: &Code) -> Option<Meetings> {
        let (liveness, mut amounts) = (Liveness::new(code)?, BTreeMap::new());
        for site in &code.sites {
            for (number, (cell, &register)) in site.cells.iter().zip(&site.registers).enumerate() {
                if let (Role::Amount { is_more_better, .. }, false) = (cell.role, site.stocks.contains(&number)) {
                    amounts.insert(register, is_more_better);
                }
            }
        }
        let meeting = |address: Address| {
            let variables = (0..code.variables as u32).rev().filter(|own| !code.relations.constants.contains(own));
            let live: Box<[_]> = variables.map(Register).filter(|&own| liveness.holds(address, own)).collect();
            Meeting { amounts: live.iter().filter_map(|own| Some((*own, *amounts.get(own)?))).collect(), live }
        };
        let mut all = Vec::from_iter(code.instructions.iter().map(|_| None));
        for (address, instruction) in code.addressed() {
            if matches!(instruction, Instruction::Landing | Instruction::Again { .. }) {
                std::iter::once(address)
                    .chain(instruction.target())
                    .for_each(|own| all[own.0 as usize] = Some(meeting(own)));
            }
        }
        Some(Meetings(all))
    }
}

pub struct Sorting<'c> {
    meetings: &'c Meetings,
    /// In falling order of address, and for one address the latest first.
    waiting: Vec<(Address, State)>,
    /// Where the way in hand was taken up. It has done its waiting there.
    taken: Option<Address>,
    /// The head of a loop, a state that has been followed from there, and how often that has grown.
    rounds: Vec<(Address, State, u32)>,
}

impl<'c> Sorting<'c> {
    pub fn new(meetings: &'c Meetings) -> Self {
        Sorting { meetings, waiting: Vec::new(), taken: None, rounds: Vec::new() }
    }
}

impl Ways for Sorting<'_> {
    const IS_CAREFUL: bool = true;

    #[inline]
    fn forks(&self) -> u64 {
        MOST_WAYS.saturating_sub(self.waiting.len()) as u64
    }

    fn spend(&mut self, _: u64, _: &mut Spares<'_>) {}

    fn put(&mut self, address: Address, state: State, spares: &mut Spares<'_>) {
        let (first, is_full) = (self.waiting.partition_point(|way| way.0 > address), self.forks() == 0);
        if let Some(meeting) = &self.meetings.0[address.0 as usize] {
            let mut others = self.waiting[first..].iter_mut().take_while(|way| way.0 == address);
            if let Some((_, other)) = others.find(|way| is_full || meeting.joins(&way.1, &state, spares)) {
                join(other, &state, &meeting.live, spares);
                return spares.give(state);
            }
        }
        self.waiting.insert(first, (address, state));
    }

    fn take(&mut self) -> Option<(Address, State)> {
        let way = self.waiting.pop();
        self.taken = way.as_ref().map(|way| way.0);
        way
    }

    #[inline]
    fn must_wait(&mut self, address: Address) -> bool {
        self.taken.take() != Some(address) && self.waiting.last().is_some_and(|way| way.0 <= address)
    }

    #[inline]
    fn past_landing(&self, landing: Address) -> Address {
        landing
    }

    fn go_round(&mut self, head: Address, state: &mut State, spares: &mut Spares<'_>) -> bool {
        let meeting = self.meetings.0[head.0 as usize].as_ref().expect("ways meet at the head of each loop");
        let (live, is_full) = (&meeting.live, self.rounds.len() >= MOST_ROUNDS);
        let mut earlier = self.rounds.iter_mut().filter(|round| round.0 == head);
        let Some((_, old, growths)) = earlier.find(|round| is_full || meeting.joins(&round.1, state, spares)) else {
            self.rounds.push((head, spares.copy(state), 0));
            return true;
        };
        join(state, old, live, spares);
        if state.gain == old.gain && live.iter().all(|&register| state[register] == old[register]) {
            return false;
        }
        (*growths, old.gain) = (*growths + 1, state.gain);
        for &register in live {
            if *growths > PLAIN_GROWTHS {
                let is_real = spares.code.is_real[register.0 as usize];
                state[register] = old[register].widened(state[register], spares.code.limits(register), is_real);
            }
            old[register] = state[register];
        }
        true
    }
}

impl Meeting {
    #[inline]
    fn joins(&self, one: &State, other: &State, spares: &mut Spares<'_>) -> bool {
        let apart = self.live.iter().position(|&register| one[register].meet(other[register]).is_empty());
        spares.work += 1 + apart.unwrap_or(self.live.len()) as u64 / 4;
        // Otherwise the best corner of their join would be better than that of either.
        let mut orders = self.amounts.iter().map(|&(register, is_more_better)| match is_more_better {
            true => one[register].1.cmp(&other[register].1),
            false => other[register].0.cmp(&one[register].0),
        });
        apart.is_none()
            && orders.find(|order| order.is_ne()).is_none_or(|first| orders.all(|order| order != first.reverse()))
    }
}

#[inline]
fn join(state: &mut State, other: &State, live: &[Register], spares: &mut Spares<'_>) {
    spares.work += live.len() as u64 / 3;
    live.iter().for_each(|&register| state[register] = state[register].hull(other[register]));
    state.gain = state.gain.max(other.gain);
}
