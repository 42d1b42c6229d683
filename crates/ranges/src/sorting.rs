//! The ways of a careful step. Two are joined only if they overlap in all that is still to be read, so a way in which
//! something has happened stays apart from one in which it has not.
//!
//! This is trace partitioning by values (Rival and Mauborgne, "The Trace Partitioning Abstract Domain", 2007).

use crate::code::{Address, Register, State};
use crate::liveness::Meetings;
use crate::ways::{Spares, Ways};

/// With more ways than this, they are joined whether or not they overlap.
const MOST_WAYS: usize = 192;
/// What has gone round a loop grows so many times by only what arrives, before it is widened.
const PLAIN_GROWTHS: u32 = 3;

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
    const MEETS_AT_AGAIN: bool = true;

    #[inline]
    fn forks(&self) -> u64 {
        MOST_WAYS.saturating_sub(self.waiting.len()) as u64
    }

    fn spend(&mut self, _: u64, _: &mut Spares<'_>) {}

    fn put(&mut self, address: Address, state: State, spares: &mut Spares<'_>) {
        let (first, is_full) = (self.waiting.partition_point(|way| way.0 > address), self.forks() == 0);
        if let Some(live) = self.meetings.live(address) {
            let mut others = self.waiting[first..].iter_mut().take_while(|way| way.0 == address);
            if let Some((_, other)) = others.find(|way| is_full || overlap(&way.1, &state, live, spares)) {
                join(other, &state, live, spares);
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
        let live = self.meetings.live(head).expect("ways meet at the head of each loop");
        let is_full = self.rounds.len() >= MOST_WAYS;
        let mut earlier = self.rounds.iter_mut().filter(|round| round.0 == head);
        let Some((_, old, growths)) = earlier.find(|round| is_full || overlap(&round.1, state, live, spares)) else {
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

#[inline]
fn overlap(one: &State, other: &State, live: &[Register], spares: &mut Spares<'_>) -> bool {
    let apart = live.iter().position(|&register| one[register].meet(other[register]).is_empty());
    spares.work += 1 + apart.unwrap_or(live.len()) as u64 / 4;
    apart.is_none()
}

#[inline]
fn join(state: &mut State, other: &State, live: &[Register], spares: &mut Spares<'_>) {
    spares.work += live.len() as u64 / 3;
    live.iter().for_each(|&register| state[register] = state[register].hull(other[register]));
    state.gain = state.gain.max(other.gain);
}
