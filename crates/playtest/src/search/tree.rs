//! One search: UCT (Kocsis and Szepesvári, "Bandit Based Monte-Carlo Planning", 2006), each player for their own score.
//!
//! A node is what its chooser has seen since the search began, so nobody in an imagined play acts on another's secrets
//! (the multiple-observer form in Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search", 2012).
//! Luck is sampled. A wide choice tries more options the more it is visited. Nothing is guaranteed at a finite budget.

use std::sync::atomic::Ordering;

use hashbrown::HashTable;
use minmaxer_game::{Branch, Branches, Fault, LONGEST_PLAY, Pause, Player, Random, Runner};

use super::Searchers;

/// For scores scaled to 0..1. It is the usual square root of 2 on scores of -1 and 1.
const EXPLORATION: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// A choice with more options than this, or than a quarter of the budget, is wide.
const MOST_NARROW: u64 = 400;
const FEWEST_WIDE: u64 = 24;
/// The tree stops growing here, at some hundreds of megabytes.
const MOST_EDGES: usize = 4_000_000;

pub(super) struct Tree<'s> {
    searchers: &'s Searchers<'s>,
    rollouts: Box<dyn Runner + 's>,
    /// Keys with their nodes.
    places: HashTable<(u64, u32)>,
    /// The first `places.len()` are in use. The rest are kept for their room.
    nodes: Vec<Node>,
    edges: usize,
    most_narrow: u64,
    /// For each seat, the least and the greatest score so far.
    ends: Vec<(f64, f64)>,
    has_dead_ends: bool,
    at: Vec<u8>,
    gains: Vec<f64>,
    sights: Vec<u64>,
    branches: Branches,
    /// Node, edge and chooser.
    path: Vec<(u32, u32, Player)>,
}

#[derive(Default)]
struct Node {
    visits: f64,
    is_wide: bool,
    /// The edges from here on have not been tried.
    tried: usize,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    branch: Branch,
    visits: f64,
    /// The visits that met no dead end, and the chooser's scores in them.
    finished: f64,
    total: f64,
    /// One over the square root of the visits.
    doubt: f64,
}

impl<'s> Tree<'s> {
    pub fn new(searchers: &'s Searchers<'s>) -> Self {
        let shape = searchers.game.shape();
        Tree {
            searchers,
            rollouts: searchers.rollouts.runner(),
            places: HashTable::new(),
            nodes: Vec::new(),
            edges: 0,
            most_narrow: 0,
            ends: Vec::new(),
            has_dead_ends: false,
            at: vec![0; shape.size],
            gains: vec![0.0; shape.results],
            sights: vec![0; shape.players],
            branches: Branches::default(),
            path: Vec::new(),
        }
    }

    /// `starts` are positions side by side, which all look alike to the player who is to choose in them.
    pub fn best(
        &mut self,
        starts: &[u8],
        player: Player,
        budget: u64,
        random: &mut Random,
    ) -> Result<Option<Branch>, Fault> {
        let Searchers { record, stop, guesses, .. } = self.searchers;
        self.places.clear();
        (self.edges, self.has_dead_ends) = (0, false);
        self.most_narrow = (budget / 4).clamp(FEWEST_WIDE, MOST_NARROW);
        self.ends = vec![(f64::INFINITY, f64::NEG_INFINITY); self.sights.len()];
        for start in starts.chunks_exact(self.at.len()).cycle().take(budget as usize) {
            if stop.load(Ordering::Relaxed) {
                return Err(Fault::Foreign);
            }
            self.at.copy_from_slice(start);
            let finished = match self.imagine(player, random) {
                // A guess need not be a position that the rules can reach, so its mistakes say nothing about them.
                Err(Fault::Mistake(_)) => {
                    record.spoiled.fetch_add(guesses.is_none().into(), Ordering::Relaxed);
                    false
                }
                other => other?,
            };
            self.learn(finished);
        }
        record.simulations.fetch_add(if starts.is_empty() { 0 } else { budget }, Ordering::Relaxed);
        let Some(root) = self.nodes.first().filter(|_| !starts.is_empty()) else { return Ok(None) };
        let worth = self.worth(player);
        let tried = root.edges[..root.tried].iter();
        Ok(tried
            .max_by(|a, b| a.visits.total_cmp(&b.visits).then(worth(a).total_cmp(&worth(b))))
            .map(|edge| edge.branch))
    }

    /// Goes down the tree, adds a node, and plays on at random. Returns whether play finished.
    fn imagine(&mut self, player: Player, random: &mut Random) -> Result<bool, Fault> {
        let game = self.searchers.game;
        self.gains.fill(0.0);
        self.sights.fill(0);
        self.path.clear();
        let (mut chooser, mut is_new, mut history) = (Some(player), false, 0);
        for _ in 0..LONGEST_PLAY {
            let branch = match chooser {
                Some(_) if is_new => {
                    return Ok(self.rollouts.play(Some(&self.at), random.bits(), &mut self.gains)?.finished);
                }
                Some(player) => {
                    let key = Random::stirred(history ^ self.sights[player.0 as usize], player.0.into());
                    let Some(branch) = self.choose(key, player, &mut is_new, random)? else { return Ok(false) };
                    branch
                }
                None => {
                    game.branches(&self.at, &mut self.branches)?;
                    self.branches.any_outcome(random)
                }
            };
            let pause = match self.searchers.guesses {
                Some(guesses) => {
                    let sights = if is_new { &mut [] } else { &mut self.sights[..] };
                    guesses.step_hashed(&mut self.at, Some(branch), &mut self.gains, (sights, None), None)?
                }
                None => {
                    history = Random::stirred(history, branch.0 as u64);
                    game.step(&mut self.at, branch, &mut self.gains)?
                }
            };
            chooser = match pause {
                Pause::Choice { player, .. } => Some(player),
                Pause::Luck { .. } => None,
                Pause::End | Pause::DeadEnd => return Ok(pause == Pause::End),
            };
        }
        Err(Fault::Endless)
    }

    /// `None` if there is no option. `is_new` is set on taking one for the first time.
    fn choose(
        &mut self,
        key: u64,
        player: Player,
        is_new: &mut bool,
        random: &mut Random,
    ) -> Result<Option<Branch>, Fault> {
        let game = self.searchers.game;
        let place = match self.places.find(key, |entry| entry.0 == key) {
            Some(entry) => entry.1,
            None => {
                game.branches(&self.at, &mut self.branches)?;
                if self.edges >= MOST_EDGES || self.branches.count() == 0 {
                    *is_new = true;
                    return Ok((self.branches.count() > 0).then(|| self.branches.any_option(random)));
                }
                self.add_node(key)
            }
        };
        let worth = self.worth(player);
        let node = &mut self.nodes[place as usize];
        if node.is_wide && (node.tried * node.tried) as f64 <= 4.0 * node.visits {
            game.branches(&self.at, &mut self.branches)?;
            // The ends of a range are often the best, and seldom drawn.
            let ends = [0, self.branches.count() - 1].map(|index| self.branches.get(index));
            let branch = ends.get(node.tried).copied().unwrap_or_else(|| self.branches.any_option(random));
            if node.edges.iter().all(|edge| edge.branch != branch) {
                node.edges.push(Edge { branch, ..Edge::default() });
                self.edges += 1;
            }
        }
        let mut best = node.tried;
        if node.edges.len() == 1 && !node.is_wide {
            return Ok(Some(node.edges[0].branch));
        } else if best < node.edges.len() {
            let untried = best + random.index(node.edges.len() - best);
            node.edges.swap(best, untried);
            (node.tried, *is_new) = (best + 1, true);
        } else {
            let (urge, mut most) = (EXPLORATION * libm::log(node.visits).sqrt(), f64::NEG_INFINITY);
            best = 0;
            for (index, edge) in node.edges.iter().enumerate() {
                let promise = worth(edge) + urge * edge.doubt;
                (best, most) = if promise > most { (index, promise) } else { (best, most) };
            }
        }
        self.path.push((place, best as u32, player));
        Ok(Some(node.edges[best].branch))
    }

    fn add_node(&mut self, key: u64) -> u32 {
        let place = self.places.len();
        self.places.insert_unique(key, (key, place as u32), |entry| entry.0);
        if place == self.nodes.len() {
            self.nodes.push(Node::default());
        }
        let node = &mut self.nodes[place];
        let is_wide = self.branches.interval().is_some() || self.branches.count() > self.most_narrow;
        (node.visits, node.is_wide, node.tried) = (0.0, is_wide, 0);
        node.edges.clear();
        if !is_wide {
            node.edges.extend(self.branches.iter().map(|branch| Edge { branch, ..Edge::default() }));
        }
        self.edges += node.edges.len();
        place as u32
    }

    /// An edge's mean, from 0 to 1. A dead end is below every score.
    fn worth(&self, player: Player) -> impl Fn(&Edge) -> f64 + use<> {
        let (least, most) = self.ends[player.0 as usize];
        let for_finishing = if self.has_dead_ends { 0.5 } else { 0.0 };
        let (least, scale) = if least < most { (least, (1.0 - for_finishing) / (most - least)) } else { (0.0, 0.0) };
        let floor = for_finishing - least * scale;
        move |edge| (edge.total * scale + edge.finished * floor) * edge.doubt * edge.doubt
    }

    fn learn(&mut self, finished: bool) {
        self.has_dead_ends |= !finished;
        for &(node, edge, Player(seat)) in &self.path {
            let node = &mut self.nodes[node as usize];
            let edge = &mut node.edges[edge as usize];
            (node.visits, edge.visits) = (node.visits + 1.0, edge.visits + 1.0);
            edge.doubt = 1.0 / edge.visits.sqrt();
            if finished {
                let score = self.searchers.scores.get(seat as usize).map_or(0.0, |&result| self.gains[result]);
                (edge.finished, edge.total) = (edge.finished + 1.0, edge.total + score);
                let ends = &mut self.ends[seat as usize];
                *ends = (ends.0.min(score), ends.1.max(score));
            }
        }
    }
}
