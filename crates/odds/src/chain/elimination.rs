//! Takes the states out of a chain one by one, sending the edges that led to each on to where it led.
//!
//! The chance of moving on from a state is added up from its edges, never taken from 1, so nothing is subtracted and
//! small chances keep their digits (Grassmann, Taksar and Heyman, "Regenerative Analysis and Steady State Distributions
//! for Markov Chains", 1985). The state that makes the fewest new edges goes first (Markowitz, "The Elimination Form of
//! the Inverse and Its Application to Linear Programming", 1957).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashTable;

use super::{Budget, Chain, Unsolved};

/// An edge is in a row and a list of sources, then in the factors, and each of these may have doubled its room.
const EDGE_BYTES: usize = 72;
const STATE_BYTES: usize = 200;
const NOWHERE: u32 = u32::MAX;

/// The record of an elimination, which is the chain's matrix as two triangles.
#[derive(Default)]
pub struct Factors {
    steps: Vec<Step>,
    /// For each step, the edges into its state and then those out of it. The latter add up to at most 1.
    edges: Vec<(u32, f64)>,
}

struct Step {
    state: u32,
    moving_on: f64,
    first_in: usize,
    first_out: usize,
    end: usize,
}

impl Factors {
    pub fn totals(&self, values: &mut [f64]) {
        for step in &self.steps {
            let value = values[step.state as usize] / step.moving_on;
            values[step.state as usize] = value;
            for &(source, chance) in &self.edges[step.first_in..step.first_out] {
                values[source as usize] += chance * value;
            }
        }
        for step in self.steps.iter().rev() {
            values[step.state as usize] += weighted(&self.edges[step.first_out..step.end], values);
        }
    }

    pub fn visits(&self, chances: &mut [f64]) {
        for step in &self.steps {
            let arriving = chances[step.state as usize];
            for &(target, chance) in &self.edges[step.first_out..step.end] {
                chances[target as usize] += chance * arriving;
            }
        }
        for step in self.steps.iter().rev() {
            let returning = weighted(&self.edges[step.first_in..step.first_out], chances);
            chances[step.state as usize] = (chances[step.state as usize] + returning) / step.moving_on;
        }
    }

    pub fn work(&self) -> u64 {
        (self.steps.len() + self.edges.len()) as u64
    }

    pub fn bytes(&self) -> usize {
        self.steps.capacity() * size_of::<Step>() + self.edges.capacity() * size_of::<(u32, f64)>()
    }
}

#[inline]
pub fn weighted(edges: &[(u32, f64)], values: &[f64]) -> f64 {
    edges.iter().fold(0.0, |sum, &(state, chance)| sum + chance * values[state as usize])
}

pub enum Turn {
    Done,
    Unfinished,
    OutOfRoom,
}

#[derive(Default)]
struct State {
    edges: Vec<(u32, f64)>,
    /// Places in `edges`, by target. Without it, a state with a million edges would be read through a million times.
    index: Option<HashTable<u32>>,
    leaving: f64,
    /// The states with an edge to this one, and some that are gone.
    sources: Vec<u32>,
    live_sources: u32,
    gone: bool,
    /// The cost under which it was last queued.
    queued: u64,
}

impl State {
    fn cost(&self) -> u64 {
        u64::from(self.live_sources) * self.edges.len() as u64
    }
}

pub struct Elimination {
    states: Vec<State>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// Each target's place in the row that is being changed, where that row has no index.
    places: Vec<u32>,
    factors: Factors,
    /// How many more edges fit in memory.
    room: usize,
}

impl Elimination {
    /// `None` if not even the chain as it stands would fit.
    pub fn new(chain: &Chain, memory: usize) -> Option<Self> {
        let count = chain.states();
        let room = (memory.checked_sub(count * STATE_BYTES)? / EDGE_BYTES).checked_sub(chain.edges.len())?;
        let mut states: Vec<State> =
            chain.leaving.iter().map(|&leaving| State { leaving, ..State::default() }).collect();
        let mut places = vec![NOWHERE; count];
        for source in 0..count {
            let mut edges: Vec<(u32, f64)> = Vec::with_capacity(chain.edges_of(source).len());
            for &(target, chance) in chain.edges_of(source) {
                if let Some(edge) = edges.get_mut(places[target as usize] as usize) {
                    edge.1 += chance;
                    continue;
                }
                places[target as usize] = edges.len() as u32;
                edges.push((target, chance));
                states[target as usize].sources.push(source as u32);
                states[target as usize].live_sources += 1;
            }
            edges.iter().for_each(|edge| places[edge.0 as usize] = NOWHERE);
            states[source].edges = edges;
        }
        states.iter_mut().for_each(|state| state.queued = state.cost());
        let queue = states.iter().zip(0..).map(|(state, number)| Reverse((state.queued, number))).collect();
        Some(Elimination { states, queue, places, factors: Factors::default(), room })
    }

    /// Goes on for about so much work.
    pub fn advance(&mut self, turn: u64, budget: &mut Budget<'_>) -> Result<Turn, Unsolved> {
        let mut done = 0;
        while done < turn {
            let Some(Reverse((queued, number))) = self.queue.pop() else { return Ok(Turn::Done) };
            let state = &mut self.states[number as usize];
            if state.gone || queued != state.queued {
                continue;
            }
            if state.cost() > queued {
                state.queued = state.cost();
                self.queue.push(Reverse((state.queued, number)));
            } else if state.cost() > self.room as u64 {
                return Ok(Turn::OutOfRoom);
            } else {
                done += self.take_out(number, budget)?;
            }
        }
        Ok(Turn::Unfinished)
    }

    pub fn take_factors(&mut self) -> Factors {
        self.factors.edges.shrink_to_fit();
        std::mem::take(&mut self.factors)
    }

    /// Returns the work that it took.
    fn take_out(&mut self, number: u32, budget: &mut Budget<'_>) -> Result<u64, Unsolved> {
        let mut state = std::mem::replace(&mut self.states[number as usize], State { gone: true, ..State::default() });
        let moving_on = state.edges.iter().fold(state.leaving, |sum, edge| sum + edge.1);
        if moving_on < f64::MIN_POSITIVE {
            return Err(Unsolved::Trapped);
        }
        state.edges.iter_mut().for_each(|edge| edge.1 /= moving_on);
        state.leaving /= moving_on;
        let (first_in, mut work) = (self.factors.edges.len(), 1);
        for &source in &state.sources {
            if !self.states[source as usize].gone {
                let more = self.bypass(source, number, &state);
                budget.spend(more)?;
                work += more;
                self.queue_if_cheaper(source);
            }
        }
        for &(target, _) in &state.edges {
            self.states[target as usize].live_sources -= 1;
            self.queue_if_cheaper(target);
        }
        let first_out = self.factors.edges.len();
        self.factors.edges.extend(&state.edges);
        self.factors.steps.push(Step { state: number, moving_on, first_in, first_out, end: self.factors.edges.len() });
        Ok(work)
    }

    /// A state that has become dearer is put back when it comes up.
    fn queue_if_cheaper(&mut self, number: u32) {
        let state = &mut self.states[number as usize];
        if state.cost() < state.queued {
            state.queued = state.cost();
            self.queue.push(Reverse((state.queued, number)));
        }
    }

    /// Replaces the edge from `source` to `number` by edges to wherever that state leads. Returns the work.
    fn bypass(&mut self, source: u32, number: u32, gone: &State) -> u64 {
        let row = &mut self.states[source as usize];
        let (mut edges, mut index) = (std::mem::take(&mut row.edges), row.index.take());
        let hash = |target: u32| u64::from(target).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
        let mut work = 4 + gone.edges.len();
        if edges.len() < 4 * gone.edges.len() {
            index = None;
        } else if index.is_none() && edges.len() > 64 + 16 * gone.edges.len() {
            let table = index.insert(HashTable::with_capacity(edges.len()));
            for (place, edge) in edges.iter().enumerate() {
                table.insert_unique(hash(edge.0), place as u32, |&place| hash(edges[place as usize].0));
            }
            work += 4 * edges.len();
        }
        if index.is_none() {
            edges.iter().zip(0..).for_each(|(edge, place)| self.places[edge.0 as usize] = place);
            work += edges.len();
        }
        let find = |index: &Option<HashTable<u32>>, edges: &[(u32, f64)], places: &[u32], target: u32| {
            let holds = |place: &u32| edges.get(*place as usize).is_some_and(|edge| edge.0 == target);
            match index {
                Some(table) => table.find(hash(target), holds).map(|&place| place as usize),
                // Places left over from other rows fail the test.
                None => Some(places[target as usize]).filter(holds).map(|place| place as usize),
            }
        };
        let old = find(&index, &edges, &self.places, number).expect("a source has an edge to its target");
        let through = edges[old].1;
        for &(target, chance) in gone.edges.iter().filter(|edge| edge.0 != source) {
            if let Some(place) = find(&index, &edges, &self.places, target) {
                edges[place].1 += through * chance;
                continue;
            }
            edges.push((target, through * chance));
            if let Some(table) = &mut index {
                table.insert_unique(hash(target), edges.len() as u32 - 1, |&place| hash(edges[place as usize].0));
            }
            self.states[target as usize].sources.push(source);
            self.states[target as usize].live_sources += 1;
            self.room -= 1;
        }
        let last = edges.len() - 1;
        if let Some(table) = &mut index {
            if let Ok(entry) = table.find_entry(hash(number), |&place| place as usize == old) {
                entry.remove();
            }
            if let Some(place) = table.find_mut(hash(edges[last].0), |&place| place as usize == last) {
                *place = old as u32;
            }
        }
        edges.swap_remove(old);
        self.factors.edges.push((source, through));
        let row = &mut self.states[source as usize];
        (row.edges, row.index) = (edges, index);
        row.leaving += through * gone.leaving;
        work as u64
    }
}
