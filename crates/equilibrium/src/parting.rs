//! Parts the arrivals from one scene into the scenes and stages that follow it.

use minmaxer_solve::hash::mix;

use crate::budget::{Budget, Halt};
use crate::form::{Form, Link, NONE, Stage};
use crate::lists::Lists;
use crate::moves::Arrival;
use crate::restart::Restart;
use crate::sorting::sort_by_key;
use crate::unfolding::{Frontier, Node, Waiting};

pub struct Parting {
    has_stages: bool,
    /// The opening of each stage, under the stage's number.
    openings: Lists<u64>,
    restart: Restart,
    /// Each with the sights on the way to it. Knowledge is that from before the move, and later a place in `learned`.
    nodes: Vec<(Node, [u32; 2])>,
    /// Knowledge before the move, the sights during it, and the knowledge after it.
    learned: Vec<[u32; 3]>,
    /// For each of those, another that is in the same scene; in the end, the first such.
    leaders: Vec<u32>,
    order: Vec<(u64, u32)>,
    scene: Vec<Node>,
}

impl Parting {
    pub fn new(has_stages: bool) -> Self {
        let mut openings = Lists::default();
        openings.number(&[], 0);
        let (nodes, learned, leaders, order, scene) = Default::default();
        Parting { has_stages, openings, restart: Restart::default(), nodes, learned, leaders, order, scene }
    }

    pub fn bytes(&self) -> usize {
        self.openings.bytes()
    }

    pub fn add(&mut self, from: &Node, sequences: [u32; 2], arrivals: &[Arrival]) {
        for arrival in arrivals {
            // However small, a chance must not round to none, or a policy could not follow that play.
            let chance = (from.chance * arrival.chance).max(f64::MIN_POSITIVE);
            self.nodes
                .push((Node { position: arrival.position, known: from.known, sequences, chance }, arrival.sights));
        }
    }

    pub fn part(
        &mut self,
        from: Waiting,

        form: &mut Form,
        frontier: &mut Frontier,
        budget: &Budget<'_>,
    ) -> Result<(), Halt> {
        self.learned.clear();
        let first_link = form.links.len();
        for player in 0..form.players {
            self.number_knowledge(player, budget)?;
        }
        self.find_scenes(form.players);
        let (mut nodes, leaders) = (std::mem::take(&mut self.nodes), std::mem::take(&mut self.leaders));
        let leader = |node: &Node| leaders[node.known[0] as usize];
        sort_by_key(&mut nodes, &|(node, _)| (leader(node), node.sequences, node.position, node.known), budget)?;
        let mut scene = std::mem::take(&mut self.scene);
        for run in nodes.chunk_by(|a, b| leader(&a.0) == leader(&b.0)) {
            budget.poll()?;
            scene.clear();
            for equals in run.chunk_by(|a, b| (a.0.position, a.0.known) == (b.0.position, b.0.known)) {
                scene.push(Node { chance: equals.iter().map(|(node, _)| node.chance).sum(), ..equals[0].0 });
            }

            if self.has_stages && self.restart.find(&scene) {
                self.begin_stage(from, form, frontier);
            } else {
                self.go_on(&scene, from, form, frontier);
            }
        }
        sort_by_key(&mut form.links[first_link..], &|link| (link.sequences, link.stage), budget)?;
        for run in self.learned.chunk_by(|a, b| a[0] == b[0]) {
            let start = form.lessons.len() as u32;
            form.lessons.extend(run.iter().map(|&[_, sights, after]| (sights, after)));
            form.knowledge[run[0][0] as usize].lessons = start..form.lessons.len() as u32;
        }
        nodes.clear();
        (self.nodes, self.leaders, self.scene) = (nodes, leaders, scene);
        Ok(())
    }

    fn number_knowledge(&mut self, player: usize, budget: &Budget<'_>) -> Result<(), Halt> {
        let key = |(node, sights): &(Node, [u32; 2])| u64::from(node.known[player]) << 32 | u64::from(sights[player]);
        self.order.clear();
        self.order.extend(self.nodes.iter().map(key).zip(0..));
        sort_by_key(&mut self.order, &|pair| pair.0, budget)?;
        for run in self.order.chunk_by(|a, b| a.0 == b.0) {
            for &(_, node) in run {
                self.nodes[node as usize].0.known[player] = self.learned.len() as u32;
            }
            self.learned.push([(run[0].0 >> 32) as u32, run[0].0 as u32, NONE]);
        }
        Ok(())
    }

    /// Two nodes are in one scene if either player cannot tell them apart.
    fn find_scenes(&mut self, players: usize) {
        let leaders = &mut self.leaders;
        leaders.clear();
        leaders.extend(0..self.learned.len() as u32);
        for (node, _) in self.nodes.iter().filter(|_| players == 2) {
            let [a, b] = node.known.map(|mut known| {
                while leaders[known as usize] != known {
                    leaders[known as usize] = leaders[leaders[known as usize] as usize];
                    known = leaders[known as usize];
                }
                known
            });
            leaders[a.max(b) as usize] = a.min(b);
        }
        for known in 0..leaders.len() {
            leaders[known] = leaders[leaders[known] as usize];
        }
    }

    fn begin_stage(&mut self, from: Waiting, form: &mut Form, frontier: &mut Frontier) {
        let restart = &self.restart;
        let hash = restart.key.iter().fold(0, |hash, &word| mix(hash, word));
        let (stage, is_new) = self.openings.number(&restart.key, hash);
        if is_new {
            let mut known = [0; 2];
            (0..form.players).for_each(|player| known[player] = form.add_knowledge(restart.label_counts[player]));
            form.stages.push(Stage { sequences: [1; 2], known, position: restart.opening[0].position });
            frontier.scenes.push_back(Waiting { stage, nodes: restart.opening.len() as u32, depth: from.depth + 1 });
            frontier.nodes.extend(
                restart
                    .opening
                    .iter()
                    .map(|node| Node { known: [known[0] + node.known[0], known[1] + node.known[1]], ..*node }),
            );
        }
        for player in 0..form.players {
            for &(known, label) in &restart.labels[player] {
                self.learned[known as usize][2] = form.stages[stage as usize].known[player] + label;
            }
        }
        form.links.extend(restart.ways.iter().map(|&(sequences, chance)| Link { sequences, stage, chance }));
    }

    fn go_on(&mut self, scene: &[Node], from: Waiting, form: &mut Form, frontier: &mut Frontier) {
        frontier.scenes.push_back(Waiting { stage: from.stage, nodes: scene.len() as u32, depth: from.depth + 1 });
        for mut node in scene.iter().copied() {
            for known in &mut node.known[..form.players] {
                let after = &mut self.learned[*known as usize][2];
                if *after == NONE {
                    *after = form.add_knowledge(1);
                }
                *known = *after;
            }
            frontier.nodes.push_back(node);
        }
    }
}
