//! The most that one term can gain on the way to each node, or a round that gains without limit.
//!
//! Components are settled in order, each by the Bellman-Ford method with a queue. A gaining round shows as a cycle
//! among the edges by which nodes were last improved, and looking for one after every so many improvements costs
//! little (Cherkassky and Goldberg, "Negative-Cycle Detection Algorithms", 1999).

use std::collections::VecDeque;

use super::components::Components;
use super::edges::Subgraph;
use crate::rounds::allowance;
use crate::rules::Rules;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Label {
    total: f64,
    /// The largest size that the total had on the way. Its rounding error goes with this, not with the total.
    peak: f64,
    /// The node and edge by which it was last improved.
    source: u32,
    edge: u32,
}

impl Label {
    #[inline]
    fn after(self, gain: f64, source: usize, edge: usize) -> Label {
        let total = self.total + gain;
        Label { total, peak: self.peak.max(total.abs()), source: source as u32, edge: edge as u32 }
    }

    #[inline]
    fn beats(self, other: Label) -> bool {
        self.total - other.total >= allowance(self.peak.max(other.peak))
    }
}

pub enum Unsettled {
    Stopped,
    /// The edges of a cycle that raises the total, from this node and back.
    Round(usize, Vec<usize>),
}

/// Drops the edges that lie on no best path for this term.
pub fn keep_best(
    rules: &Rules<'_>,
    graph: &mut Subgraph<'_>,
    components: &Components,
    term: usize,
) -> Result<(), Unsettled> {
    let mut labels = vec![Label { total: f64::NEG_INFINITY, peak: 0.0, source: NONE, edge: NONE }; graph.nodes()];
    let opening = rules.opening.results[term];
    (labels[0].total, labels[0].peak) = (opening, opening.abs());
    let (mut queue, mut queued) = (VecDeque::<u32>::new(), vec![false; graph.nodes()]);
    let mut walks = vec![NONE; graph.nodes()];
    for members in components.in_order() {
        queue.extend(members.iter().filter(|&&member| labels[member as usize].total > f64::NEG_INFINITY));
        queue.iter().for_each(|&member| queued[member as usize] = true);
        let mut improvements = 0;
        while let Some(node) = queue.pop_front().map(|node| node as usize) {
            if rules.stopped() {
                return Err(Unsettled::Stopped);
            }
            queued[node] = false;
            for edge in graph.kept_from(node) {
                let (target, offer) = (graph.target(edge), labels[node].after(graph.gain(edge, term), node, edge));
                if offer.beats(labels[target]) {
                    labels[target] = offer;
                    if components.of[target] == components.of[node] {
                        improvements += 1;
                        if !std::mem::replace(&mut queued[target], true) {
                            queue.push_back(target as u32);
                        }
                    }
                }
            }
            if improvements >= members.len() || (improvements > 0 && queue.is_empty()) {
                improvements = 0;
                refuse_cycles(rules, &labels, components, members, &mut walks)?;
            }
        }
    }

    for node in components.in_order().flatten().map(|&node| node as usize) {
        if rules.stopped() {
            return Err(Unsettled::Stopped);
        }
        for edge in graph.all_from(node) {
            let (best, offer) = (labels[graph.target(edge)], labels[node].after(graph.gain(edge, term), node, edge));
            graph.kept[edge] &= best.edge == offer.edge || !best.beats(offer);
        }
    }
    Ok(())
}

/// Walks back from each member by its label, marking the way, until it leaves the component or meets a mark.
fn refuse_cycles(
    rules: &Rules<'_>,
    labels: &[Label],
    components: &Components,
    members: &[u32],
    walks: &mut [u32],
) -> Result<(), Unsettled> {
    members.iter().for_each(|&member| walks[member as usize] = NONE);
    for &start in members {
        if rules.stopped() {
            return Err(Unsettled::Stopped);
        }
        let inside = |node: u32| node != NONE && components.of[node as usize] == components.of[start as usize];
        let mut node = start;
        while inside(node) && walks[node as usize] == NONE {
            walks[node as usize] = start;
            node = labels[node as usize].source;
        }
        if inside(node) && walks[node as usize] == start {
            let back = |label: &Label| (label.source != node).then(|| labels[label.source as usize]);
            let round = std::iter::successors(Some(labels[node as usize]), back).map(|label| label.edge as usize);
            let mut round: Vec<usize> = round.collect();
            round.reverse();
            return Err(Unsettled::Round(node as usize, round));
        }
    }
    Ok(())
}
