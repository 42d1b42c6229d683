//! The positions that play can reach, numbered breadth first from the start, and the steps between them.

use std::ops::Range;

use minmaxer_game::{Branch, Branches};

use crate::regions::Regions;
use crate::rules::{Mover, Rules};
use crate::table::{NONE, Table, Word};

/// Targets that are no node.
pub const END: u32 = u32::MAX;
pub const DEAD_END: u32 = u32::MAX - 1;

/// Nodes and edges are numbered in 32 bits, with room to spare for one more batch.
pub const MOST_NUMBERS: usize = 1 << 31;

pub struct Graph<'g> {
    pub rules: Rules<'g>,
    pub positions: Table,
    pub nodes: Vec<Node>,
    /// Where the edges of each node start, and where the last end. Nodes beyond have not been expanded.
    pub starts: Vec<u32>,
    pub targets: Vec<u32>,
    /// For each edge, a number in `label_table`.
    pub labels: Vec<u32>,
    /// A chance, and then gains.
    pub label_table: Table,
    /// What is gained before the first pause.
    pub opening: Vec<f64>,
    pub regions: Regions,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub site: u32,
    pub mover: Mover,
    /// Whether luck has had a say by the time that the first way here goes on.
    pub lucky: bool,
    /// If it stands for a whole region, that region's template. Its edges are then the ways out of the region.
    pub template: u32,
    /// Which edge each way out is.
    pub pattern: u32,
}

/// A node, and one of its edges.
pub type Move = (u32, usize);

impl<'g> Graph<'g> {
    pub fn new(rules: Rules<'g>, opening: Vec<f64>, regions: Regions) -> Self {
        Graph {
            rules,
            positions: Table::new(rules.words),
            nodes: Vec::new(),
            starts: vec![0],
            targets: Vec::new(),
            labels: Vec::new(),
            label_table: Table::new(1 + rules.width()),
            opening,
            regions,
        }
    }

    pub fn expanded(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn edges(&self, node: u32) -> Range<usize> {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[first, end]) => first as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn chance(&self, edge: usize) -> f64 {
        f64::from_le_bytes(self.label_table.key(self.labels[edge])[0])
    }

    #[inline]
    pub fn gain(&self, edge: usize, result: usize) -> f64 {
        f64::from_le_bytes(self.label_table.key(self.labels[edge])[1 + result])
    }

    pub fn position(&self, node: u32) -> &[Word] {
        self.positions.key(node)
    }

    /// The most that it holds while growing by so many nodes, edges and labels.
    pub fn bytes_with(&self, nodes: usize, edges: usize, labels: usize) -> usize {
        self.positions.bytes_with(nodes)
            + self.label_table.bytes_with(labels)
            + (self.nodes.len() + nodes) * (size_of::<Node>() + 4)
            + (self.targets.len() + edges) * 8
            + self.regions.bytes()
    }

    /// The moves by which a node was first reached.
    pub fn moves_to(&self, mut node: u32) -> Vec<Move> {
        // Nodes are numbered as they are met, so the first edge to each is the first to pass all lower numbers.
        let mut arrivals = vec![0];
        for (edge, &target) in self.targets.iter().enumerate() {
            if arrivals.len() > node as usize {
                break;
            } else if target as usize == arrivals.len() {
                arrivals.push(edge as u32);
            }
        }
        let mut moves = Vec::new();
        while node != 0 {
            let edge = arrivals[node as usize];
            node = self.source(edge);
            moves.push((node, edge as usize));
        }
        moves.reverse();
        moves
    }

    /// The fewest moves, at least one, from any of `sources` to a target that is a goal. They pass only through nodes
    /// that are `open`, which is asked once for each.
    pub fn route(
        &self,
        sources: impl Iterator<Item = u32>,
        mut open: impl FnMut(u32) -> bool,
        is_goal: impl Fn(u32) -> bool,
    ) -> Option<Vec<Move>> {
        let mut seen = vec![false; self.nodes.len()];
        // Each node, the place in the queue of the one before it, and the edge between them.
        let mut queue: Vec<(u32, u32, u32)> = sources.map(|node| (node, NONE, NONE)).collect();
        queue.iter().for_each(|entry| seen[entry.0 as usize] = true);
        let mut place = 0;
        while let Some(&(node, ..)) = queue.get(place) {
            for edge in self.edges(node) {
                let target = self.targets[edge];
                if is_goal(target) {
                    let mut moves = vec![(node, edge)];
                    while queue[place].1 != NONE {
                        let (_, before, edge) = queue[place];
                        place = before as usize;
                        moves.push((queue[place].0, edge as usize));
                    }
                    moves.reverse();
                    return Some(moves);
                }
                if target < DEAD_END && !std::mem::replace(&mut seen[target as usize], true) && open(target) {
                    queue.push((target, place as u32, edge as u32));
                }
            }
            place += 1;
        }
        None
    }

    /// The branches that make up these moves.
    pub fn path(&self, moves: &[Move]) -> Vec<Branch> {
        let (mut path, mut branches) = (Vec::new(), Branches::default());
        for &(number, edge) in moves {
            let (node, at, index) =
                (self.nodes[number as usize], self.position(number), edge - self.edges(number).start);
            if node.template != NONE {
                path.extend(self.regions.path(self.rules, node, at, index));
            } else if self.rules.branches(at, &mut branches).is_ok() {
                path.extend(node.mover.ways(&branches).nth(index).map(|way| way.0));
            }
        }
        path
    }

    pub fn path_to(&self, node: u32) -> Vec<Branch> {
        self.path(&self.moves_to(node))
    }

    /// From the start, and on through moves of which there is at least one.
    pub fn path_through(&self, moves: &[Move]) -> Vec<Branch> {
        [self.path_to(moves[0].0), self.path(moves)].concat()
    }

    fn source(&self, edge: u32) -> u32 {
        self.starts.partition_point(|&start| start <= edge) as u32 - 1
    }
}
