//! Builds a game's graph, breadth first, merging equal positions.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause};
use minmaxer_solve::{Limit, Obstacle};

use crate::chain::Budget;
use crate::graph::{DEAD_END, END, Graph, NO_GAINS, OPENING, STEP_WORK};
use crate::playing::binds;
use crate::table::Table;

/// So many steps are taken before their positions are looked up together.
const STEPS_AT_ONCE: usize = 16;
/// Nodes and edges have 32-bit numbers.
const MOST_EDGES: usize = 1 << 31;

/// Why exploring cannot go on.
pub enum Halt {
    Limit(Limit),
    Obstacle(Obstacle),
}

pub struct Explorer<'g> {
    pub game: &'g dyn Game,
    /// Has a node for each position whose branches have been taken.
    pub graph: Graph,
    pub positions: Table,
    pub arrivals: Vec<Arrival>,
    branches: Branches,
    /// Of the node that is being explored.
    edges: Vec<Edge>,
    next_positions: Vec<u8>,
    gains: Vec<f64>,
}

/// How a position was first reached.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub from: u32,
    /// Whether a dead end is a mistake once play has gone on from here.
    pub binds: bool,
    /// Whether it was one already.
    is_bound: bool,
    /// Some of the chance of coming here: that which came before the position was explored.
    chance: f64,
}

#[derive(Clone, Copy)]
struct Edge {
    target: u32,
    gains: u32,
    weight: f64,
}

impl<'g> Explorer<'g> {
    pub fn new(game: &'g dyn Game) -> Self {
        let shape = game.shape();
        let mut positions = Table::new(shape.size);
        positions.skip();
        Explorer {
            game,
            graph: Graph::new(shape.results),
            positions,
            arrivals: vec![Arrival { from: 0, binds: false, is_bound: false, chance: 1.0 }],
            branches: Branches::default(),
            edges: Vec::new(),
            next_positions: vec![0; STEPS_AT_ONCE * shape.size],
            gains: vec![0.0; shape.results],
        }
    }

    pub fn is_done(&self) -> bool {
        self.graph.nodes() == self.positions.len()
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.positions.bytes() + 16 * self.arrivals.len() + 40 * self.edges.len()
    }

    /// Play comes to a position that has not been explored with at least this chance.
    pub fn least_unfollowed(&self) -> f64 {
        self.arrivals[self.graph.nodes()..].iter().map(|arrival| arrival.chance).sum()
    }

    /// The work of one step. Long positions take longer to copy, hash and compare.
    pub fn step_work(&self) -> u64 {
        let shape = self.game.shape();
        STEP_WORK + (shape.size as u64 + 4 * shape.results as u64) / 8
    }

    /// Explores the next position, unless that would leave less than `reserve` of the work.
    pub fn advance(&mut self, reserve: u64, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let node = self.graph.nodes();
        self.edges.clear();
        if node == OPENING {
            self.branches.set_span(0, 1);
        } else if let Err(fault) = self.game.branches(self.positions.get(node), &mut self.branches) {
            return Err(Halt::Obstacle(Obstacle::Fault { fault, path: self.path_to(node) }));
        }
        let count = self.branches.count();
        if self.branches.interval().is_some() {
            return Err(Halt::Limit(Limit::Continuous));
        } else if count.saturating_mul(self.step_work()).saturating_add(reserve) > budget.work {
            return Err(Halt::Limit(Limit::Work));
        } else if count == 0 && self.arrivals[node].is_bound {
            return Err(Halt::Obstacle(Obstacle::DeadEnd { path: self.path_to(node) }));
        } else if count == 0 {
            self.arrivals[node].binds = false;
            self.edges.push(Edge { target: DEAD_END, gains: NO_GAINS, weight: 1.0 });
        }
        for first in (0..count).step_by(STEPS_AT_ONCE) {
            let steps = (count - first).min(STEPS_AT_ONCE as u64);
            budget.spend(steps * self.step_work()).map_err(|why| Halt::Limit(why.into()))?;
            if self.bytes() > budget.memory || self.graph.targets.len() + self.edges.len() > MOST_EDGES {
                return Err(Halt::Limit(Limit::Memory));
            }
            self.take_branches(node, first, steps as usize).map_err(Halt::Obstacle)?;
        }
        self.add_node(node);
        Ok(())
    }

    fn take_branches(&mut self, node: usize, first: u64, steps: usize) -> Result<(), Obstacle> {
        let shape = self.game.shape();
        let is_bound = self.arrivals[node].is_bound || self.arrivals[node].binds;
        let mut taken = [(Pause::End, NO_GAINS, 0); STEPS_AT_ONCE];
        for (place, taken) in taken.iter_mut().enumerate().take(steps) {
            let branch = self.branches.get(first + place as u64);
            let at = &mut self.next_positions[place * shape.size..][..shape.size];
            at.copy_from_slice(self.positions.get(node));
            let pause = match step(self.game, node, at, branch, &mut self.gains) {
                Err(fault) => return Err(Obstacle::Fault { fault, path: self.path_through(node, branch) }),
                Ok(Pause::DeadEnd) if is_bound => {
                    return Err(Obstacle::DeadEnd { path: self.path_through(node, branch) });
                }
                Ok(pause) => pause,
            };
            let mut gains = NO_GAINS;
            if self.gains.iter().any(|&gain| gain != 0.0) {
                gains = self.graph.rows.number(&self.gains);
                self.gains.fill(0.0);
            }
            *taken = (pause, gains, if matches!(pause, Pause::End | Pause::DeadEnd) { 0 } else { Table::tag(at) });
        }
        self.positions.prepare(taken[..steps].iter().map(|taken| taken.2));
        for (place, &(pause, gains, tag)) in taken[..steps].iter().enumerate() {
            let target = match pause {
                Pause::End => END,
                Pause::DeadEnd => DEAD_END,
                _ => self.positions.number(&self.next_positions[place * shape.size..][..shape.size], tag),
            };
            if target as usize == self.arrivals.len() {
                self.arrivals.push(Arrival { from: node as u32, binds: binds(shape, pause), is_bound, chance: 0.0 });
            }
            let weight = self.branches.weight(first + place as u64);
            match self.edges.last_mut() {
                Some(last) if (last.target, last.gains) == (target, gains) => last.weight += weight,
                _ if weight > 0.0 => self.edges.push(Edge { target, gains, weight }),
                _ => {}
            }
        }
        Ok(())
    }

    fn add_node(&mut self, node: usize) {
        self.edges.sort_unstable_by_key(|edge| u64::from(edge.target) << 32 | u64::from(edge.gains));
        let total: f64 = self.edges.iter().map(|edge| edge.weight).sum();
        let arriving = self.arrivals[node].chance;
        for same in self.edges.chunk_by(|one, next| (one.target, one.gains) == (next.target, next.gains)) {
            let chance = same.iter().map(|edge| edge.weight).sum::<f64>() / total;
            self.graph.targets.push(same[0].target);
            self.graph.gains.push(same[0].gains);
            self.graph.chances.push(chance);
            if let Some(arrival) = self.arrivals.get_mut(same[0].target as usize) {
                arrival.chance += arriving * chance;
            }
        }
        self.graph.starts.push(self.graph.targets.len() as u32);
    }
}

/// From the opening, a step is the start of play.
#[inline]
fn step(game: &dyn Game, node: usize, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
    if node == OPENING { game.start(at, gains) } else { game.step(at, branch, gains) }
}
