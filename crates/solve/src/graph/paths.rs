//! Best play in a graph of positions.
//!
//! The terms are settled one after another, each on the edges that are best for those before it. So a round that
//! raises a later term is unbounded only if it can be taken without loss to the earlier ones.

use std::collections::VecDeque;

use super::components::trim;
use super::edges::{Edges, Subgraph};
use super::longest::{Unsettled, keep_best};
use crate::rounds::surely_gains;
use crate::rules::Rules;

/// Paths are the numbers of the options taken.
pub enum Paths {
    /// Of the best plays, the shortest, and of those the first in the order of options.
    Best {
        path: Vec<u32>,
        tied: bool,
    },
    Unbounded {
        lead: Vec<u32>,
        round: Vec<u32>,
        term: usize,
    },
    /// Rounding hides whether the round at the end of this path gains.
    Inexact {
        path: Vec<u32>,
    },
    NoEnd,
    Stopped,
}

/// Some play must end.
pub fn best(rules: &Rules<'_>, edges: &Edges, positions: usize) -> Paths {
    let mut graph = Subgraph::whole(edges, positions);
    find_best(rules, &mut graph).unwrap_or(Paths::Stopped)
}

fn find_best(rules: &Rules<'_>, graph: &mut Subgraph<'_>) -> Option<Paths> {
    for term in 0..rules.opening.results.len() {
        let components = trim(rules, graph)?;
        match keep_best(rules, graph, &components, term) {
            Ok(()) => {}
            Err(Unsettled::Stopped) => return None,
            Err(Unsettled::Round(node, round)) => {
                let gains = surely_gains(round.iter().map(|&edge| graph.gain(edge, term)));
                let (lead, round) = (graph.options(&shortest(rules, graph, node)?), graph.options(&round));
                return Some(match gains {
                    true => Paths::Unbounded { lead, round, term },
                    false => Paths::Inexact { path: [lead, round].concat() },
                });
            }
        }
    }
    trim(rules, graph)?;
    let path = shortest(rules, graph, graph.end)?;
    // Every edge that is left lies on a best play, so a second one anywhere along this play starts another.
    let mut nodes = std::iter::once(0).chain(path.iter().map(|&edge| graph.target(edge)));
    let tied = nodes.any(|node| graph.kept_from(node).count() > 1);
    Some(Paths::Best { path: graph.options(&path), tied })
}

/// The edges of the first of the shortest paths to a node that can be reached. Returns `None` after a stop.
fn shortest(rules: &Rules<'_>, graph: &Subgraph<'_>, goal: usize) -> Option<Vec<usize>> {
    let mut arrivals: Vec<Option<(u32, u32)>> = vec![None; graph.nodes()];
    let mut queue = VecDeque::from([0]);
    while goal != 0 && arrivals[goal].is_none() {
        if rules.stopped() {
            return None;
        }
        let node: u32 = queue.pop_front().expect("the edge that gave a node its label is always kept");
        for edge in graph.kept_from(node as usize) {
            let target = graph.target(edge);
            if target != 0 && arrivals[target].is_none() {
                arrivals[target] = Some((node, edge as u32));
                queue.push_back(target as u32);
            }
        }
    }
    let back = std::iter::successors(arrivals[goal], |&(node, _)| arrivals[node as usize]);
    let mut path: Vec<usize> = back.map(|(_, edge)| edge as usize).collect();
    path.reverse();
    Some(path)
}
