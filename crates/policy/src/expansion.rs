//! Takes every branch of a run of nodes. It only reads the graph, so many runs go at once.

use std::ops::Range;

use minmaxer_game::{Branch, Branches, Fault, Pause};
use minmaxer_solve::Limit;

use crate::graph::{DEAD_END, END, Graph, Node};
use crate::meter::Meter;
use crate::regions::Exits;
use crate::rules::{Mover, Rules};
use crate::table::{NONE, Table, Word};

/// Steps between looks at the stop flag, within one node.
const STRETCH: usize = 1 << 10;

/// The edges of some nodes, with successors, labels and patterns under numbers of their own.
pub struct Expansion {
    /// For each node, where its edges and its pattern end. A node with an empty pattern stands only for itself.
    pub ends: Vec<(u32, u32)>,
    pub targets: Vec<u32>,
    pub labels: Vec<u32>,
    pub patterns: Vec<u16>,
    pub successors: Table,
    pub nodes: Vec<Node>,
    /// Each successor's number in the graph, if it had one.
    pub known: Vec<u32>,
    pub label_table: Table,
    pub steps: u64,
    /// What was wrong with the node after the last.
    pub trouble: Option<Trouble>,
    branches: Branches,
    at: Vec<Word>,
    gains: Vec<f64>,
    label: Vec<Word>,
    last_label: u32,
    exits: Exits,
}

pub enum Trouble {
    Fault(Fault, Option<Branch>),
    Limit(Limit),
}

/// How large an expansion may grow.
#[derive(Clone, Copy)]
pub struct Room {
    /// It takes on no more nodes after so many edges.
    pub edges: usize,
    /// For the branches of a single node.
    pub bytes: usize,
}

impl Expansion {
    pub fn new(rules: Rules<'_>) -> Self {
        Expansion {
            ends: Vec::new(),
            targets: Vec::new(),
            labels: Vec::new(),
            patterns: Vec::new(),
            successors: Table::new(rules.words),
            nodes: Vec::new(),
            known: Vec::new(),
            label_table: Table::new(1 + rules.width()),
            steps: 0,
            trouble: None,
            branches: Branches::default(),
            at: rules.position(),
            gains: rules.gains(),
            label: vec![Word::default(); 1 + rules.width()],
            last_label: NONE,
            exits: Exits::new(rules),
        }
    }

    /// The most that an edge takes here, if it leads somewhere new with a new label.
    pub fn edge_bytes(rules: Rules<'_>) -> usize {
        8 * (rules.words + rules.width()) + 112
    }

    /// In edges, with patterns counted by the room that they take.
    pub fn size(&self) -> usize {
        self.targets.len() + self.patterns.len() / 64
    }

    pub fn expand(&mut self, graph: &Graph<'_>, numbers: Range<usize>, room: Room, meter: &Meter<'_>) {
        for list in [&mut self.targets, &mut self.labels, &mut self.known] {
            list.clear();
        }
        self.ends.clear();
        self.patterns.clear();
        self.nodes.clear();
        self.successors.clear();
        self.label_table.clear();
        (self.steps, self.trouble, self.last_label) = (0, None, NONE);
        for number in numbers {
            let (node, at) = (graph.nodes[number], graph.position(number as u32));
            self.trouble = meter.poll().err().map(Trouble::Limit);
            if self.trouble.is_none() && (node.template == NONE || !self.leave_region(graph, node, at)) {
                self.trouble = self.take_branches(graph.rules, node, at, room, meter).err();
            }
            if self.trouble.is_some() {
                break;
            }
            self.ends.push((self.targets.len() as u32, self.patterns.len() as u32));
            if self.size() >= room.edges {
                break;
            }
        }
        let successors = || (0..self.nodes.len() as u32).map(|number| self.successors.key(number));
        graph.positions.warm(successors());
        self.known.extend(successors().map(|at| graph.positions.find(at).unwrap_or(NONE)));
    }

    fn take_branches(
        &mut self,
        rules: Rules<'_>,
        node: Node,
        from: &[Word],
        room: Room,
        meter: &Meter<'_>,
    ) -> Result<(), Trouble> {
        let mut branches = std::mem::take(&mut self.branches);
        rules.branches(from, &mut branches).map_err(|fault| Trouble::Fault(fault, None))?;
        if branches.interval().is_some() {
            return Err(Trouble::Limit(Limit::Continuous));
        } else if branches.count() > meter.steps_left() {
            return Err(Trouble::Limit(Limit::Work));
        } else if branches.count().saturating_mul(Self::edge_bytes(rules) as u64) > room.bytes as u64 {
            return Err(Trouble::Limit(Limit::Memory));
        }
        for (index, (branch, chance)) in node.mover.ways(&branches).enumerate() {
            if index % STRETCH == STRETCH - 1 {
                meter.poll().map_err(Trouble::Limit)?;
            }
            let pause = rules.step_from(from, branch, &mut self.at, &mut self.gains);
            self.steps += 1;
            self.add_edge(node, pause.map_err(|fault| Trouble::Fault(fault, Some(branch)))?, chance);
        }
        self.branches = branches;
        Ok(())
    }

    /// Fails if anything is out of the ordinary, which plain nodes will then meet again and report.
    fn leave_region(&mut self, graph: &Graph<'_>, node: Node, at: &[Word]) -> bool {
        let left = self.exits.find(graph.rules, graph.regions.template(node.template), at, &mut self.steps);
        if left {
            for exit in 0..self.exits.count() {
                let pause = self.exits.get(exit, &mut self.at, &mut self.gains);
                self.add_edge(node, pause, 1.0);
            }
            self.patterns.extend_from_slice(&self.exits.pattern);
        }
        left
    }

    #[inline]
    fn add_edge(&mut self, from: Node, pause: Pause, chance: f64) {
        self.targets.push(match Mover::at(pause) {
            Some((mover, site)) => {
                let (number, new) = self.successors.add(&self.at);
                if new {
                    let lucky = from.lucky || mover == Mover::Luck;
                    self.nodes.push(Node { site, mover, lucky, template: NONE, pattern: NONE });
                }
                number
            }
            None if pause == Pause::End => END,
            None => DEAD_END,
        });
        let mut same = self.last_label != NONE;
        for (word, real) in self.label.iter_mut().zip(std::iter::once(&chance).chain(&self.gains)) {
            same &= std::mem::replace(word, real.to_le_bytes()) == real.to_le_bytes();
        }
        if !same {
            self.last_label = self.label_table.add(&self.label).0;
        }
        self.labels.push(self.last_label);
    }
}
