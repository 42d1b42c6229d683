//! What is known of each node of a graph.

use minmaxer_odds::components::Components;

use crate::graph::{DEAD_END, END, Graph, Move};
use crate::rules::{Mover, Rules};
use crate::table::NONE;
use crate::worth::Worth;

/// What one side can secure for the first player, or hold them to, at each node.
pub struct Worths {
    terms: usize,
    all: Vec<Worth>,
}

#[derive(Default)]
pub struct Values {
    /// For the first side, and then for the second if a play that never ends could make a difference.
    pub sides: Vec<Worths>,
    /// The index of the option that each choice takes, or `NONE`.
    pub choices: Vec<u32>,
    /// Nodes whose worth rests on that of a play that never ends.
    pub stalls: Vec<u32>,
    /// Terms that have no limit, each with moves that go round.
    pub rounds: Vec<(usize, Vec<Move>)>,
    /// How far the worth of each node may be off, as a share. It is empty while there is no doubt.
    pub doubts: Vec<f32>,
}

impl Worths {
    pub fn unknown(graph: &Graph<'_>) -> Self {
        Worths { terms: graph.rules.terms, all: vec![Worth::UNKNOWN; graph.nodes.len() * graph.rules.terms] }
    }

    #[inline]
    pub fn of(&self, target: u32, term: usize) -> Worth {
        match target {
            END => Worth::default(),
            DEAD_END => Worth::NO_END,
            _ => self.all[target as usize * self.terms + term],
        }
    }

    #[inline]
    pub fn is_known(&self, target: u32) -> bool {
        !self.of(target, 0).mean.is_nan()
    }

    #[inline]
    pub fn of_edge(&self, graph: &Graph<'_>, edge: usize, term: usize) -> Worth {
        self.of(graph.targets[edge], term).after(graph.gain(edge, term))
    }

    /// Whether these and the other side's prove the value of a node.
    pub fn meets(&self, other: &Worths, node: u32) -> bool {
        (0..self.terms).all(|term| self.of(node, term).meets(other.of(node, term)))
    }

    #[inline]
    pub fn at_mut(&mut self, node: u32) -> &mut [Worth] {
        &mut self.all[node as usize * self.terms..][..self.terms]
    }
}

impl Values {
    /// For solving a graph, beside what its cycles take. Each stage frees what the one before it used.
    pub fn bytes_for_each_node(rules: Rules<'_>) -> usize {
        Components::BYTES_FOR_EACH_NODE.max(24 + size_of::<Worth>() * rules.terms)
    }

    pub fn bytes(&self) -> usize {
        let worths: usize = self.sides.iter().map(|side| size_of_val(side.all.as_slice())).sum();
        worths + 4 * (self.choices.len() + self.stalls.len() + self.doubts.len())
    }

    /// The index in `sides` by which a player chooses.
    pub fn side_of(&self, mover: Mover) -> usize {
        usize::from(mover == Mover::Second).min(self.sides.len().saturating_sub(1))
    }

    pub fn choice(&self, node: u32) -> Option<u32> {
        self.choices.get(node as usize).copied().filter(|&choice| choice != NONE)
    }
}
