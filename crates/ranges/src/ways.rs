//! The ways through the rules that are still to be followed: kept apart while they are few, and joined after that.

use minmaxer_game::Between;

use crate::code::{Address, Code, State};

/// Joined ways go round a loop so many times before they take in the earlier rounds, and so many before they widen.
const PLAIN_ROUNDS: u32 = 3;
const JOINED_ROUNDS: u32 = 5;

/// States that can be used again, and the count of work in instructions.
pub struct Spares<'c> {
    pub code: &'c Code,
    states: Vec<State>,
    pub work: u64,
}

impl<'c> Spares<'c> {
    pub fn new(code: &'c Code) -> Self {
        Spares { code, states: Vec::new(), work: 0 }
    }

    pub fn blank(&mut self) -> State {
        self.filled(&self.code.blank, 0.0)
    }

    pub fn copy(&mut self, state: &State) -> State {
        self.filled(&state.ranges, state.gain)
    }

    pub fn give(&mut self, state: State) {
        self.states.push(state);
    }

    fn filled(&mut self, ranges: &[Between], gain: f64) -> State {
        self.work += 4 + ranges.len() as u64 / 8;
        let Some(mut state) = self.states.pop() else { return State { ranges: ranges.into(), gain } };
        state.ranges.copy_from_slice(ranges);
        State { gain, ..state }
    }

    fn join(&mut self, state: &mut State, other: &State) {
        self.work += self.code.variables as u64 / 3;
        let pairs = state.ranges[..self.code.variables].iter_mut().zip(&other.ranges);
        pairs.for_each(|(own, &others)| *own = own.hull(others));
        state.gain = state.gain.max(other.gain);
    }
}

/// Holds the ways that wait, and decides which of them are joined.
pub trait Ways {
    /// Whether ways part wherever a note advises it, and meet at the end of each round of a loop as they do at a landing.
    const IS_CAREFUL: bool;

    /// How many more forks there is room for.
    fn forks(&self) -> u64;

    fn spend(&mut self, forks: u64, spares: &mut Spares<'_>);

    fn put(&mut self, address: Address, state: State, spares: &mut Spares<'_>);

    fn take(&mut self) -> Option<(Address, State)>;

    /// Whether another way may yet join one that has come this far.
    fn must_wait(&mut self, address: Address) -> bool;

    /// Where to go on after jumping to a landing.
    fn past_landing(&self, landing: Address) -> Address;

    /// Readies a state for another round of a loop. Returns false if an earlier round has covered it.
    fn go_round(&mut self, head: Address, state: &mut State, spares: &mut Spares<'_>) -> bool;
}

pub struct Forking {
    /// How many more forks are kept apart. At 0, `waiting` is in falling order of address, with one way for each.
    forks: u64,
    waiting: Vec<(Address, State)>,
    /// The head of each loop, its rounds so far, and a state that has been followed from there.
    loops: Vec<(Address, u32, Option<State>)>,
}

impl Forking {
    pub fn new(forks: u64) -> Forking {
        Forking { forks, waiting: Vec::new(), loops: Vec::new() }
    }
}

impl Ways for Forking {
    const IS_CAREFUL: bool = false;

    #[inline]
    fn forks(&self) -> u64 {
        self.forks
    }

    fn spend(&mut self, forks: u64, spares: &mut Spares<'_>) {
        let was_apart = self.forks > 0;
        self.forks = self.forks.saturating_sub(forks);
        if was_apart && self.forks == 0 {
            std::mem::take(&mut self.waiting).into_iter().for_each(|(address, state)| self.put(address, state, spares));
        }
    }

    fn put(&mut self, address: Address, state: State, spares: &mut Spares<'_>) {
        if self.forks > 0 {
            return self.waiting.push((address, state));
        }
        match self.waiting.binary_search_by(|way| address.cmp(&way.0)) {
            Ok(place) => {
                spares.join(&mut self.waiting[place].1, &state);
                spares.give(state);
            }
            Err(place) => self.waiting.insert(place, (address, state)),
        }
    }

    fn take(&mut self) -> Option<(Address, State)> {
        self.waiting.pop()
    }

    #[inline]
    fn must_wait(&mut self, address: Address) -> bool {
        self.forks == 0 && self.waiting.last().is_some_and(|way| way.0 <= address)
    }

    #[inline]
    fn past_landing(&self, landing: Address) -> Address {
        Address(landing.0 + u32::from(self.forks > 0))
    }

    fn go_round(&mut self, head: Address, state: &mut State, spares: &mut Spares<'_>) -> bool {
        if self.forks > 0 {
            return true;
        }
        let place = self.loops.iter().position(|own| own.0 == head).unwrap_or_else(|| {
            self.loops.push((head, 0, None));
            self.loops.len() - 1
        });
        let (_, rounds, followed) = &mut self.loops[place];
        *rounds += 1;
        if let Some(old) = followed.take() {
            spares.join(state, &old);
            if state.ranges == old.ranges && state.gain == old.gain {
                *followed = Some(old);
                return false;
            }
            if *rounds > JOINED_ROUNDS {
                for (register, (&limits, &is_real)) in spares.code.limits.iter().zip(&spares.code.is_real).enumerate() {
                    state.ranges[register] = old.ranges[register].widened(state.ranges[register], limits, is_real);
                }
            }
            spares.give(old);
        }
        *followed = (*rounds >= PLAIN_ROUNDS).then(|| spares.copy(state));
        true
    }
}
