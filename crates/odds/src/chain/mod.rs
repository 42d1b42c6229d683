//! Solves absorbing Markov chains: what play earns, and where it goes, before it leaves a set of states.
//!
//! Elimination is exact up to rounding, however rarely play leaves. Iteration is quicker where states are densely
//! linked and play leaves soon. The two take turns by counted work, and the first to finish is used.

mod elimination;
mod iteration;

use std::sync::atomic::{AtomicBool, Ordering};

use elimination::{Elimination, Factors};
use iteration::Staying;

/// States numbered from 0, written one after another: a state's [`edge`](Self::edge)s, then [`end_state`](Self::end_state).
#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// Where each state's edges end. Edges from a state to itself are left out, since the others imply them.
    ends: Vec<usize>,
    edges: Vec<(u32, f64)>,
    leaving: Vec<f64>,
}

/// How far solving may go.
pub struct Budget<'a> {
    /// Multiplications that are left. Solving takes from it.
    pub work: u64,
    /// The most bytes, beside those of the chain itself.
    pub memory: usize,
    pub stop: &'a AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    Stopped,
    Work,
    /// From some state play cannot leave, or does so too rarely for a real to hold the chance.
    Trapped,
}

/// A chain that is ready to answer any number of questions.
pub struct Solver(Method);

enum Method {
    Eliminated(Factors),
    Iterated(Chain),
}

impl Chain {
    /// Adds an edge from the state that is being written. Targets may repeat.
    #[inline]
    pub fn edge(&mut self, target: u32, chance: f64) {
        if target as usize != self.ends.len() && chance > 0.0 {
            self.edges.push((target, chance));
        }
    }

    /// `leaving` is the chance of leaving the chain in one step. With the state's edges it makes 1, but it must be
    /// added up from the ways out: one minus the rest would lose a small chance.
    #[inline]
    pub fn end_state(&mut self, leaving: f64) {
        self.ends.push(self.edges.len());
        self.leaving.push(leaving);
    }

    pub fn states(&self) -> usize {
        self.ends.len()
    }

    pub fn solver(self, budget: &mut Budget<'_>) -> Result<Solver, Unsolved> {
        let mut elimination = Elimination::new(&self, budget.memory);
        let mut staying = None;
        // Iteration takes dozens of sweeps at the least, and small chains are not worth a second thought.
        let mut turn = 64 * self.sweep_work() + (1 << 20);
        loop {
            if let Some(started) = &mut elimination {
                match started.advance(turn, budget)? {
                    elimination::Turn::Done => return Ok(Solver(Method::Eliminated(started.take_factors()))),
                    elimination::Turn::Unfinished => {}
                    elimination::Turn::OutOfRoom => elimination = None,
                }
            }
            if staying.is_none() && self.has_trap() {
                return Err(Unsolved::Trapped);
            }
            // Iteration pays again for every question, so it gets the smaller share.
            if staying.get_or_insert_with(|| Staying::new(&self)).dies_out(&self, turn / 2, budget)? {
                return Ok(self.iterating());
            }
            turn = turn.saturating_mul(2);
        }
    }

    /// A solver that never eliminates. Play must be able to leave from every state.
    pub fn iterating(self) -> Solver {
        Solver(Method::Iterated(self))
    }

    #[inline]
    fn edges_of(&self, state: usize) -> &[(u32, f64)] {
        &self.edges[state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]]
    }

    fn sweep_work(&self) -> u64 {
        (self.edges.len() + self.states()) as u64
    }

    fn has_trap(&self) -> bool {
        let targets: Vec<u32> = self.edges.iter().map(|edge| edge.0).collect();
        let from = |state: usize| &targets[self.ends[state] - self.edges_of(state).len()..self.ends[state]];
        crate::components::Components::find(self.states(), from, &AtomicBool::new(false)).is_some_and(|found| {
            (0..found.count()).any(|component| {
                found.members(component).iter().all(|&state| {
                    self.leaving[state as usize] == 0.0
                        && from(state as usize).iter().all(|&target| found.of(target) == Some(component))
                })
            })
        })
    }
}

impl Solver {
    /// Solves `x = b + Px`. `values` comes with what each state earns in one step, counting the worth of wherever it
    /// leaves to, and goes with what each earns in all. Where nothing earned is negative, every value is right within
    /// 1e-11 of its own size. Otherwise that is of what it would be with all signs dropped.
    pub fn totals(&self, values: &mut [f64], budget: &mut Budget<'_>) -> Result<(), Unsolved> {
        match &self.0 {
            Method::Eliminated(factors) => budget.spend(factors.work()).map(|()| factors.totals(values)),
            Method::Iterated(chain) => iteration::totals(chain, values, budget),
        }
    }

    /// Solves `y = c + yP`. `chances` comes with the chance of coming in at each state, and goes with the mean number
    /// of visits to it. Returns the chance that was not followed until it left: 0, or at most 1e-36 of what came in.
    pub fn visits(&self, chances: &mut [f64], budget: &mut Budget<'_>) -> Result<f64, Unsolved> {
        match &self.0 {
            Method::Eliminated(factors) => {
                budget.spend(factors.work())?;
                factors.visits(chances);
                Ok(0.0)
            }
            Method::Iterated(chain) => iteration::visits(chain, chances, budget),
        }
    }

    pub fn iterates(&self) -> bool {
        matches!(self.0, Method::Iterated(_))
    }

    pub fn bytes(&self) -> usize {
        match &self.0 {
            Method::Eliminated(factors) => factors.bytes(),
            Method::Iterated(chain) => 16 * (chain.edges.capacity() + chain.ends.capacity()),
        }
    }
}

impl Budget<'_> {
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Unsolved> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Unsolved::Stopped);
        }
        let left = self.work.checked_sub(work);
        self.work = left.unwrap_or(0);
        left.map(drop).ok_or(Unsolved::Work)
    }
}
