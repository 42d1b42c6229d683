//! Builds the sequence form by going forward through the game, a scene at a time, nearest first.
//!
//! Everyone sees each choice come up, so all that a player cannot tell apart lies in one scene.

use std::collections::VecDeque;

use minmaxer_game::Fault;
use minmaxer_solve::{Limit, Obstacle};

use crate::budget::{Budget, Halt};
use crate::form::{Approach, Form, Scene, Situation, Stage};
use crate::moves::{BEFORE_START, Moves};
use crate::parting::Parting;
use crate::rules::Rules;
use crate::sorting::sort_by_key;

/// The plays of a stage that are in one position, and in which each player knows the same.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: u32,
    pub known: [u32; 2],
    pub sequences: [u32; 2],
    /// The luck that leads here from the stage's start.
    pub chance: f64,
}

/// A scene that has been reached, and not yet gone through.
#[derive(Clone, Copy)]
pub struct Waiting {
    pub stage: u32,
    pub nodes: u32,
    pub depth: u32,
}

#[derive(Default)]
pub struct Frontier {
    pub scenes: VecDeque<Waiting>,
    pub nodes: VecDeque<Node>,
}

pub struct Unfolding<'g> {
    pub moves: Moves<'g>,
    pub form: Form,
    pub frontier: Frontier,
    parting: Parting,
    nodes: Vec<Node>,
    /// Each move from the scene, with the sequences after it and the luck before it.
    taken: Vec<([u32; 2], u32, f64)>,
}

/// What one move or arrival takes while its scene is gone through, and what it may add to the form.
const BYTES_FOR_EACH_ARRIVAL: usize = 200;
/// With this much memory or less, every count fits 32 bits.
const MOST_MEMORY: u64 = 32 << 30;

impl<'g> Unfolding<'g> {
    pub fn new(rules: Rules<'g>, has_stages: bool) -> Self {
        let mut form = Form { players: rules.players, terms: rules.terms, ..Form::default() };
        let first = form.add_knowledge(2);
        let known = [first, first + 1];
        form.stages.push(Stage { sequences: [1; 2], known, position: BEFORE_START });
        let frontier = Frontier {
            scenes: [Waiting { stage: 0, nodes: 1, depth: 0 }].into(),
            nodes: [Node { position: BEFORE_START, known, sequences: [0; 2], chance: 1.0 }].into(),
        };
        let (moves, parting) = (Moves::new(rules), Parting::new(has_stages));
        Unfolding { moves, form, frontier, parting, nodes: Vec::new(), taken: Vec::new() }
    }

    /// Goes on until the form is complete. Its turn also ends `deepest` choices into the game. After any halt but a stop or
    /// an obstacle, the form holds only whole scenes.
    pub fn run(&mut self, memory: usize, deepest: usize, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let memory = (memory as u64).min(MOST_MEMORY) as usize;
        while let Some(&waiting) = self.frontier.scenes.front() {
            budget.depth = waiting.depth.saturating_sub(1) as usize;
            if budget.depth > deepest {
                return Err(Halt::Turn);
            }
            self.nodes.clear();
            self.nodes.extend(self.frontier.nodes.range(..waiting.nodes as usize));
            self.prepare(memory, budget)?;
            self.frontier.scenes.pop_front();
            self.frontier.nodes.drain(..waiting.nodes as usize);
            budget.effort.positions += u64::from(waiting.nodes);
            self.go_through(waiting, budget)?;
        }
        Ok(())
    }

    /// The bytes that are not yet taken.
    pub fn room(&self, memory: usize) -> usize {
        memory.saturating_sub(self.bytes_beside_moves() + self.moves.bytes())
    }

    fn bytes_beside_moves(&self) -> usize {
        let nodes = self.frontier.nodes.capacity() + self.nodes.capacity() + self.taken.capacity();
        let waiting = self.frontier.scenes.capacity() * size_of::<Waiting>();
        self.form.bytes() + self.parting.bytes() + nodes * size_of::<Node>() + waiting
    }

    /// Does all that can run into a limit.
    fn prepare(&mut self, memory: usize, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let room = memory.saturating_sub(self.bytes_beside_moves());
        let mut arrivals = 0;
        for node in &self.nodes {
            self.moves.room = room.saturating_sub(arrivals * BYTES_FOR_EACH_ARRIVAL);
            let moves = self.moves.from(node.position, budget)?;
            arrivals += moves.map(|number| self.moves.arrivals(number).len().max(1)).sum::<usize>();
            if self.moves.bytes() + arrivals * BYTES_FOR_EACH_ARRIVAL > room {
                return Err(Halt::Limit(Limit::Memory));
            }
        }
        budget.spend(arrivals.max(1))
    }

    fn go_through(&mut self, waiting: Waiting, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let form = &mut self.form;
        let firsts = [form.situations.len(), form.paid.len(), form.links.len()].map(|first| first as u32);
        let chooser = self.moves.chooser(self.nodes[0].position);
        let player = chooser.unwrap_or(0);
        sort_by_key(&mut self.nodes, &|node| (node.known[player], node.sequences), budget)?;
        self.taken.clear();
        for alike in self.nodes.chunk_by(|a, b| a.known[player] == b.known[player]) {
            budget.poll()?;
            let model = self.moves.from(alike[0].position, budget)?;
            let (start, mut first) = (form.options.len(), 0);
            if chooser.is_some() {
                let sequences = &mut form.stages[waiting.stage as usize].sequences[player];
                first = std::mem::replace(sequences, *sequences + model.len() as u32);
                let (situation, chance) = (form.situations.len() as u32, alike.iter().map(|node| node.chance).sum());
                let (parent, count) = (alike[0].sequences[player], model.len() as u32);
                form.knowledge[alike[0].known[player] as usize].situation = situation;
                form.situations.push(Situation { parent, first, count, start: start as u32, chance });
                form.options.extend(model.clone().map(|number| self.moves.get(number).branch));
                for run in alike.chunk_by(|a, b| a.sequences == b.sequences).filter(|_| form.players == 2) {
                    let (sequence, chance) = (run[0].sequences[1 - player], run.iter().map(|node| node.chance).sum());
                    form.approaches.push(Approach { situation, sequence, chance });
                }
            }
            for node in alike {
                budget.poll()?;
                let moves = self.moves.from(node.position, budget)?;
                let branch = |number| self.moves.get(number).branch;
                if !moves.clone().map(branch).eq(model.clone().map(branch)) {
                    // The game has broken its promise that choosers see their options.
                    let path = self.moves.path(node.position, None);
                    return Err(Obstacle::Fault { fault: Fault::Foreign, path }.into());
                }
                for (sequence, number) in (first..).zip(moves) {
                    let mut sequences = node.sequences;
                    sequences[player] = sequence;
                    self.taken.push((sequences, number, node.chance));
                    if self.moves.get(number).is_allowed {
                        self.parting.add(node, sequences, self.moves.arrivals(number));
                    }
                }
            }
        }
        self.pay(budget)?;
        self.parting.part(waiting, &mut self.form, &mut self.frontier, budget)?;
        let form = &mut self.form;
        form.scenes.push(Scene {
            stage: waiting.stage,
            chooser: player,
            situations: firsts[0]..form.situations.len() as u32,
            paid: firsts[1]..form.paid.len() as u32,
            links: firsts[2]..form.links.len() as u32,
        });
        Ok(())
    }

    fn pay(&mut self, budget: &Budget<'_>) -> Result<(), Halt> {
        let (form, moves) = (&mut self.form, &self.moves);
        self.taken.retain(|taken| !moves.get(taken.1).is_allowed || moves.payoff(taken.1).iter().any(|&x| x != 0.0));
        sort_by_key(&mut self.taken, &|taken| taken.0, budget)?;
        for run in self.taken.chunk_by(|a, b| a.0 == b.0) {
            let start = form.payoffs.len();
            form.paid.push(run[0].0);
            form.payoffs.resize(start + form.terms + 1, 0.0);
            for &(_, number, chance) in run {
                let sums = &mut form.payoffs[start..];
                sums.iter_mut().zip(moves.payoff(number)).for_each(|(sum, payoff)| *sum += chance * payoff);
                if !moves.get(number).is_allowed {
                    sums[0] = f64::NEG_INFINITY;
                }
            }
        }
        Ok(())
    }
}
