//! Games that are written out as tables, and games that are written as functions.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site, Variable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum To {
    Node(usize),
    End,
    DeadEnd,
    Fault,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: To,
    pub weight: f64,
    pub gains: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// `None` for luck.
    pub player: Option<u32>,
    pub edges: Vec<Edge>,
}

pub fn edge(to: To, weight: f64, gains: &[f64]) -> Edge {
    Edge { to, weight, gains: gains.to_vec() }
}

pub fn choice<const N: usize>(player: u32, options: [(To, &[f64]); N]) -> Node {
    Node { player: Some(player), edges: options.map(|(to, gains)| edge(to, 1.0, gains)).into() }
}

pub fn luck<const N: usize>(outcomes: [(f64, To, &[f64]); N]) -> Node {
    Node { player: None, edges: outcomes.map(|(weight, to, gains)| edge(to, weight, gains)).into() }
}

/// A position is a node's number in 4 bytes. Play starts at node 0, and branches are numbered from 10.
pub struct Listed<F> {
    pub shape: Shape,
    pub node: F,
    /// The site of each node.
    pub site: fn(usize) -> u32,
}

pub fn by_rule<F: Fn(usize) -> Node + Sync>(players: usize, terms: usize, node: F) -> Listed<F> {
    let variables = vec![Variable { name: "place".into(), bytes: vec![0..2, 2..4] }];
    let mut shape = Shape::new(4, players).with_results(players * terms);
    shape.sites[0].variables = variables;
    Listed { shape, node, site: |_| 0 }
}

pub fn table(players: usize, terms: usize, nodes: &[Node]) -> Listed<impl Fn(usize) -> Node + Sync> {
    by_rule(players, terms, |number| nodes[number].clone())
}

pub fn number(at: &[u8]) -> usize {
    u32::from_le_bytes([at[0], at[1], at[2], at[3]]) as usize
}

impl<F: Fn(usize) -> Node> Listed<F> {
    fn arrive(&self, number: usize, at: &mut [u8]) -> Pause {
        at.copy_from_slice(&(number as u32).to_le_bytes());
        let site = Site((self.site)(number));
        (self.node)(number).player.map_or(Pause::Luck { site }, |seat| Pause::Choice { site, player: Player(seat) })
    }
}

impl<F: Fn(usize) -> Node + Sync> Game for Listed<F> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        Ok(self.arrive(0, at))
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        (10..).zip((self.node)(number(at)).edges).for_each(|(code, edge)| out.push(Branch(code), edge.weight));
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        let edge = &(self.node)(number(at)).edges[branch.0 as usize - 10];
        gains.iter_mut().zip(&edge.gains).for_each(|(sum, gain)| *sum += gain);
        match edge.to {
            To::Node(number) => Ok(self.arrive(number, at)),
            To::End => Ok(Pause::End),
            To::DeadEnd => Ok(Pause::DeadEnd),
            To::Fault => Err(Fault::Mistake(7)),
        }
    }
}
