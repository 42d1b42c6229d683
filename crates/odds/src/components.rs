//! Groups the nodes of a graph that can reach each other.
//!
//! This is Tarjan's algorithm ("Depth-First Search and Linear Graph Algorithms", 1972), with a stack of its own since
//! paths may be millions of nodes long. It takes linear time.

use std::sync::atomic::{AtomicBool, Ordering};

/// The strongly connected components. An edge leads within its own component, or to one with a lower number.
pub struct Components {
    members: Vec<u32>,
    /// Where each component starts in `members`, and where the last one ends.
    starts: Vec<u32>,
    of: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

struct Visit {
    node: u32,
    next_edge: u32,
    /// The earliest open node that can be reached from here, by its place in the stack.
    earliest: u32,
}

impl Components {
    /// The most memory that [`find`](Self::find) uses, while a stack doubles.
    pub const BYTES_FOR_EACH_NODE: usize = 48;

    /// `targets` gives the nodes that a node leads to. Any number from `nodes` up is passed over, so such numbers can
    /// stand for the end of play. Returns `None` after a stop.
    pub fn find<'a>(nodes: usize, targets: impl Fn(usize) -> &'a [u32], stop: &AtomicBool) -> Option<Self> {
        let mut found = Components { members: Vec::with_capacity(nodes), starts: vec![0], of: vec![UNSEEN; nodes] };
        let mut is_open = vec![false; nodes];
        let (mut open, mut visits) = (Vec::<u32>::new(), Vec::<Visit>::new());
        for root in 0..nodes {
            let mut entering = (found.of[root] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    if stop.load(Ordering::Relaxed) {
                        return None;
                    }
                    // While a node is open, `of` holds its place in the stack.
                    (is_open[node], found.of[node]) = (true, open.len() as u32);
                    visits.push(Visit { node: node as u32, next_edge: 0, earliest: open.len() as u32 });
                    open.push(node as u32);
                }
                let Some(visit) = visits.last_mut() else { break };
                for &target in &targets(visit.node as usize)[visit.next_edge as usize..] {
                    visit.next_edge += 1;
                    match found.of.get(target as usize) {
                        Some(&UNSEEN) => {
                            entering = Some(target as usize);
                            break;
                        }
                        Some(&place) if is_open[target as usize] => visit.earliest = visit.earliest.min(place),
                        _ => {}
                    }
                }
                if entering.is_some() {
                    continue;
                }
                let Visit { node, earliest, .. } = visits.pop()?;
                match visits.last_mut() {
                    Some(caller) if earliest < found.of[node as usize] => {
                        caller.earliest = caller.earliest.min(earliest);
                    }
                    _ => {
                        for member in open.drain(earliest as usize..) {
                            (is_open[member as usize], found.of[member as usize]) = (false, found.count() as u32);
                            found.members.push(member);
                        }
                        found.starts.push(found.members.len() as u32);
                    }
                }
            }
        }
        Some(found)
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// In the order in which the search met them, so the first is one by which play comes in.
    #[inline]
    pub fn members(&self, component: usize) -> &[u32] {
        &self.members[self.starts[component] as usize..self.starts[component + 1] as usize]
    }

    /// A node's component, or `None` for a number that is no node.
    #[inline]
    pub fn of(&self, node: u32) -> Option<usize> {
        self.of.get(node as usize).map(|&component| component as usize)
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * (self.members.capacity() + self.starts.capacity() + self.of.capacity())
    }
}
