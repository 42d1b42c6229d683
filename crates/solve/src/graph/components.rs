//! Groups the nodes that can reach each other, and drops the edges after which play cannot end.
//!
//! This is Tarjan's algorithm ("Depth-First Search and Linear Graph Algorithms", 1972), with a stack of its own since
//! paths may be millions of nodes long. It takes linear time.

use super::edges::Subgraph;
use crate::rules::Rules;

/// The strongly connected components that lie between the opening and the end of play.
pub struct Components {
    /// Their nodes. An edge leads within its own component, or to an earlier one.
    members: Vec<u32>,
    /// Where each component ends in `members`.
    ends: Vec<u32>,
    /// Each member's component.
    pub of: Vec<u32>,
    /// Whether any path from the opening comes back to a node, whether or not play can end from there.
    pub has_cycle: bool,
}

impl Components {
    /// From the opening's to that of the end of play.
    pub fn in_order(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).rev().map(|component| {
            let start = component.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.members[start as usize..self.ends[component] as usize]
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Open,
    CanEnd,
    CannotEnd,
}

struct Visit {
    node: u32,
    next_edge: u32,
    /// The earliest open node that can be reached from here, by its place in the stack.
    earliest: u32,
    can_end: bool,
}

/// Returns `None` after a stop.
pub fn trim(rules: &Rules<'_>, graph: &mut Subgraph<'_>) -> Option<Components> {
    let mut found = Components { members: Vec::new(), ends: Vec::new(), of: vec![0; graph.nodes()], has_cycle: false };
    let mut states = vec![State::Unseen; graph.nodes()];
    let (mut open, mut visits) = (Vec::<u32>::new(), Vec::<Visit>::new());
    let mut entering = Some(0);
    loop {
        if rules.stopped() {
            return None;
        }
        if let Some(node) = entering.take() {
            // While a node is open, `of` holds its place in the stack.
            let place = open.len() as u32;
            (states[node], found.of[node]) = (State::Open, place);
            open.push(node as u32);
            let next_edge = graph.all_from(node).start as u32;
            visits.push(Visit { node: node as u32, next_edge, earliest: place, can_end: node == graph.end });
        }
        let Some(visit) = visits.last_mut() else { return Some(found) };
        for edge in visit.next_edge as usize..graph.all_from(visit.node as usize).end {
            let target = graph.target(edge);
            match states[target] {
                _ if !graph.kept[edge] => {}
                // The edge is looked at again once its target has been visited.
                State::Unseen => {
                    (visit.next_edge, entering) = (edge as u32, Some(target));
                    break;
                }
                State::Open => (visit.earliest, found.has_cycle) = (visit.earliest.min(found.of[target]), true),
                State::CanEnd => visit.can_end = true,
                State::CannotEnd => graph.kept[edge] = false,
            }
        }
        if entering.is_some() {
            continue;
        }
        let Visit { node, earliest, can_end, .. } = visits.pop()?;
        if earliest < found.of[node as usize] {
            let caller = visits.last_mut().expect("an earlier open node is still being visited");
            (caller.earliest, caller.can_end) = (caller.earliest.min(earliest), caller.can_end || can_end);
            continue;
        }
        for member in open.drain(earliest as usize..) {
            states[member as usize] = if can_end { State::CanEnd } else { State::CannotEnd };
            found.of[member as usize] = found.ends.len() as u32;
            found.members.extend(can_end.then_some(member));
        }
        found.ends.extend(can_end.then_some(found.members.len() as u32));
    }
}
