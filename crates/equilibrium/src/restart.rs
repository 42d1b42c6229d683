//! Notices when the past has stopped mattering, so that a new stage can begin.
//!
//! In a scene, give each player's knowledge a *label*: the set of positions that they think possible. Sort the nodes by
//! the pair of sequences that led to them. If every such batch has the same chances for (position, label, label), and
//! within a batch a label tells all that a player knows, then whatever the players did before, the past is independent of
//! all that bears on the future. It is then worth nothing to either player, nor to a best reply. The same holds if the
//! scene has just one position.
//!
//! For one player this is the belief state of a partly observed process (Åström, 1965). For two who reveal their picks
//! each round, it gives a stochastic game (Shapley, 1953).

use crate::unfolding::Node;

/// Chances count as equal if they agree but for this many of their last bits, which moves a value by about 1e-13.
const ROUNDED_BITS: u32 = 9;

/// The start of a stage. Buffers are kept between scenes.
#[derive(Default)]
pub struct Restart {
    /// Its nodes, with labels for knowledge and chances that add to 1.
    pub opening: Vec<Node>,
    /// Equal for equal openings.
    pub key: Vec<u64>,
    /// The pairs of sequences that lead to it, each with its chance.
    pub ways: Vec<([u32; 2], f64)>,
    /// Each player's knowledge in the scene, with its label.
    pub labels: [Vec<(u32, u32)>; 2],
    pub label_counts: [u32; 2],
    pairs: Vec<(u32, u32)>,
    batch: Vec<Node>,
}

impl Restart {
    /// Whether a stage can begin at a scene, whose nodes are in order of sequences and then of position.
    pub fn find(&mut self, nodes: &[Node]) -> bool {
        let batches = || nodes.chunk_by(|a, b| a.sequences == b.sequences);
        let is_certain = nodes.iter().all(|node| node.position == nodes[0].position);
        let first = batches().next().unwrap_or_default();
        let positions_match = |batch: &[Node]| batch.iter().map(|n| n.position).eq(first.iter().map(|n| n.position));
        if !is_certain && !batches().all(positions_match) {
            return false;
        }
        (0..2).for_each(|player| self.label(nodes, player));
        self.ways.clear();
        self.key.clear();
        for batch in batches() {
            let total: f64 = batch.iter().map(|node| node.chance).sum();
            self.ways.push((batch[0].sequences, total));
            self.batch.clear();
            if is_certain {
                self.batch.push(Node { known: [0; 2], sequences: [0; 2], chance: 1.0, ..batch[0] });
            } else if !self.relabel(batch, total) {
                return false;
            }
            let key = self.batch.iter().flat_map(|node| {
                let labels = u64::from(node.known[0]) << 32 | u64::from(node.known[1]);
                [node.position.into(), labels, (node.chance.to_bits() + (1 << (ROUNDED_BITS - 1))) >> ROUNDED_BITS]
            });
            if self.key.is_empty() {
                self.key.extend(key);
                self.opening.clone_from(&self.batch);
            } else if !key.eq(self.key.iter().copied()) {
                return false;
            }
        }
        true
    }

    /// Labels are numbered in the order of their sets, so that equal openings get equal ones.
    fn label(&mut self, nodes: &[Node], player: usize) {
        let labels = &mut self.labels[player];
        labels.clear();
        if nodes.iter().all(|node| node.known[player] == nodes[0].known[player]) {
            labels.push((nodes[0].known[player], 0));
            self.label_counts[player] = 1;
            return;
        }
        self.pairs.clear();
        self.pairs.extend(nodes.iter().map(|node| (node.known[player], node.position)));
        self.pairs.sort_unstable();
        self.pairs.dedup();
        let mut sets: Vec<&[(u32, u32)]> = self.pairs.chunk_by(|a, b| a.0 == b.0).collect();
        let compare = |a: &&[(u32, u32)], b: &&[(u32, u32)]| a.iter().map(|a| a.1).cmp(b.iter().map(|b| b.1));
        sets.sort_by(compare);
        for (label, equals) in sets.chunk_by(|a, b| compare(a, b).is_eq()).enumerate() {
            labels.extend(equals.iter().map(|set| (set[0].0, label as u32)));
            self.label_counts[player] = label as u32 + 1;
        }
        labels.sort_unstable();
    }

    /// Fills `self.batch`, unless the labels would hide something that a player knows.
    fn relabel(&mut self, batch: &[Node], total: f64) -> bool {
        let label = |player: usize, node: &Node| {
            let labels = &self.labels[player];
            labels[labels.partition_point(|pair| pair.0 < node.known[player])].1
        };
        for player in (0..2).filter(|&player| self.labels[player].len() > self.label_counts[player] as usize) {
            self.pairs.clear();
            self.pairs.extend(batch.iter().map(|node| (label(player, node), node.known[player])));
            self.pairs.sort_unstable();
            if self.pairs.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
                return false;
            }
        }
        self.batch.extend(batch.iter().map(|node| Node {
            position: node.position,
            known: [label(0, node), label(1, node)],
            sequences: [0; 2],
            chance: node.chance / total,
        }));
        self.batch.sort_unstable_by_key(|node| (node.position, node.known));
        true
    }
}
