//! Builds a game's graph, breadth first, merging equal positions.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Shape};
use minmaxer_solve::{Limit, Obstacle};

use crate::chain::Budget;
use crate::graph::{DEAD_END, END, Graph, NO_GAINS, OPENING, STEP_WORK};
use crate::playing::binds;
use crate::table::Table;

/// So many steps, or up to twice as many, are taken before their positions are looked up together.
const STEPS_AT_ONCE: usize = 32;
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
    shape: &'g Shape,
    step_work: u64,
    branches: Branches,
    /// Steps that have not been looked up yet, each with its place in `next_positions`.
    taken: Vec<Taken>,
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
struct Taken {
    pause: Pause,
    gains: u32,
    tag: u32,
    weight: f64,
    /// Of its position's branches.
    is_last: bool,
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
            shape,
            // Long positions take longer to copy, hash and compare.
            step_work: STEP_WORK + (shape.size as u64 + 4 * shape.results as u64) / 8,
            branches: Branches::default(),
            taken: Vec::new(),
            edges: Vec::new(),
            next_positions: vec![0; 2 * STEPS_AT_ONCE * shape.size],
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

    /// Explores a few more positions, unless that would leave less than `reserve` of the work.
    pub fn advance(&mut self, reserve: u64, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let (mut node, mut steps) = (self.graph.nodes(), 0);
        while node < self.positions.len() && steps < STEPS_AT_ONCE as u64 {
            steps += self.take_branches(node, reserve, budget)?;
            node += 1;
        }
        self.look_up();
        Ok(())
    }

    /// Returns how many there were.
    fn take_branches(&mut self, node: usize, reserve: u64, budget: &mut Budget<'_>) -> Result<u64, Halt> {
        if node == OPENING {
            self.branches.set_span(0, 1);
        } else if let Err(fault) = self.game.branches(self.positions.get(node), &mut self.branches) {
            return Err(Halt::Obstacle(Obstacle::Fault { fault, path: self.path_to(node) }));
        }
        let count = self.branches.count();
        let work = count.saturating_mul(self.step_work);
        if self.branches.interval().is_some() {
            return Err(Halt::Limit(Limit::Continuous));
        } else if work.saturating_add(reserve) > budget.work {
            return Err(Halt::Limit(Limit::Work));
        } else if count == 0 && self.arrivals[node].is_bound {
            return Err(Halt::Obstacle(Obstacle::DeadEnd { path: self.path_to(node) }));
        }
        for index in 0..count.max(1) {
            if self.taken.len() == 2 * STEPS_AT_ONCE {
                self.look_up();
            }
            if self.taken.is_empty() {
                budget.spend(0).map_err(|why| Halt::Limit(why.into()))?;
                if self.bytes() > budget.memory || self.graph.targets.len() + self.edges.len() > MOST_EDGES {
                    return Err(Halt::Limit(Limit::Memory));
                }
            }
            budget.work = budget.work.saturating_sub(self.step_work);
            let is_last = index + 1 >= count;
            if count == 0 {
                self.arrivals[node].binds = false;
                self.taken.push(Taken { pause: Pause::DeadEnd, gains: NO_GAINS, tag: 0, weight: 1.0, is_last });
            } else {
                self.take(node, index, is_last).map_err(Halt::Obstacle)?;
            }
        }
        Ok(count.max(1))
    }

    #[inline]
    fn take(&mut self, node: usize, index: u64, is_last: bool) -> Result<(), Obstacle> {
        let (size, branch) = (self.shape.size, self.branches.get(index));
        let at = &mut self.next_positions[self.taken.len() * size..][..size];
        at.copy_from_slice(self.positions.get(node));
        let pause = match step(self.game, node, at, branch, &mut self.gains) {
            Err(fault) => return Err(Obstacle::Fault { fault, path: self.path_through(node, branch) }),
            Ok(Pause::DeadEnd) if self.arrivals[node].is_bound || self.arrivals[node].binds => {
                return Err(Obstacle::DeadEnd { path: self.path_through(node, branch) });
            }
            Ok(pause) => pause,
        };
        let mut gains = NO_GAINS;
        if self.gains.iter().any(|&gain| gain != 0.0) {
            gains = self.graph.rows.number(&self.gains);
            self.gains.fill(0.0);
        }
        let tag = if matches!(pause, Pause::End | Pause::DeadEnd) { 0 } else { Table::tag(at) };
        self.taken.push(Taken { pause, gains, tag, weight: self.branches.weight(index), is_last });
        Ok(())
    }

    /// Turns the steps that were taken into edges.
    fn look_up(&mut self) {
        let size = self.shape.size;
        self.positions.prepare(self.taken.iter().map(|taken| taken.tag));
        for place in 0..self.taken.len() {
            let (Taken { pause, gains, tag, weight, is_last }, node) = (self.taken[place], self.graph.nodes());
            let target = match pause {
                Pause::End => END,
                Pause::DeadEnd => DEAD_END,
                _ => self.positions.number(&self.next_positions[place * size..][..size], tag),
            };
            if target as usize == self.arrivals.len() {
                let is_bound = self.arrivals[node].is_bound || self.arrivals[node].binds;
                let binds = binds(self.shape, pause);
                self.arrivals.push(Arrival { from: node as u32, binds, is_bound, chance: 0.0 });
            }
            match self.edges.last_mut() {
                Some(last) if (last.target, last.gains) == (target, gains) => last.weight += weight,
                _ if weight > 0.0 => self.edges.push(Edge { target, gains, weight }),
                _ => {}
            }
            if is_last {
                self.add_node(node);
            }
        }
        self.taken.clear();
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
        self.edges.clear();
    }
}

/// From the opening, a step is the start of play.
#[inline]
fn step(game: &dyn Game, node: usize, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
    if node == OPENING { game.start(at, gains) } else { game.step(at, branch, gains) }
}
