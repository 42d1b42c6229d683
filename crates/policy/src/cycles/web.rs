//! One strongly connected component, under numbers of its own, with its links in both directions.

use std::ops::Range;

pub const OUTSIDE: u32 = u32::MAX;

/// Who decides at a node, as the side that is being solved sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Own,
    Other,
    Luck,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    pub target: u32,
    pub chance: f64,
}

pub struct Web {
    pub links: Vec<Link>,
    starts: Vec<u32>,
    arrivals: Vec<u32>,
    arrival_starts: Vec<u32>,
    /// Every node, as far as possible after those that it leads to.
    pub order: Vec<u32>,
    pub has_luck: bool,
}

/// What a depth-first walk finds.
pub struct Walk {
    /// Each node comes after all that it leads to, except for cuts.
    pub order: Vec<u32>,
    /// Every cycle passes one of these.
    pub cuts: Vec<u32>,
}

impl Web {
    /// What solving takes at the most, beside the terms and the linear solver.
    pub const BYTES_FOR_EACH_NODE: usize = 256;
    pub const BYTES_FOR_EACH_LINK: usize = 80;

    /// `links` gives each node's targets and chances.
    pub fn new<L: Iterator<Item = (u32, f64)>>(count: usize, links: impl Fn(usize) -> L, has_luck: bool) -> Self {
        let (starts, arrival_starts) = (vec![0], vec![0; count + 1]);
        let mut web =
            Web { links: Vec::new(), starts, arrivals: Vec::new(), arrival_starts, order: Vec::new(), has_luck };
        for source in 0..count {
            for (target, chance) in links(source) {
                web.links.push(Link { source: source as u32, target, chance });
                if target != OUTSIDE {
                    web.arrival_starts[target as usize] += 1;
                }
            }
            web.starts.push(web.links.len() as u32);
        }
        for node in 0..count {
            web.arrival_starts[node + 1] += web.arrival_starts[node];
        }
        web.arrivals = vec![0; web.arrival_starts[count] as usize];
        for (number, link) in web.links.iter().enumerate().rev().filter(|entry| entry.1.target != OUTSIDE) {
            web.arrival_starts[link.target as usize] -= 1;
            web.arrivals[web.arrival_starts[link.target as usize] as usize] = number as u32;
        }
        web.order = web.walk(|node| web.links_of(node)).order;
        web
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.len() as u32
    }

    pub fn all_links(&self) -> Range<u32> {
        0..self.links.len() as u32
    }

    /// The multiplications in one pass over it.
    pub fn work(&self) -> u64 {
        (self.len() + self.links.len()) as u64
    }

    #[inline]
    pub fn links_of(&self, node: u32) -> Range<u32> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    #[inline]
    pub fn arrivals(&self, node: u32) -> &[u32] {
        &self.arrivals[self.arrival_starts[node as usize] as usize..self.arrival_starts[node as usize + 1] as usize]
    }

    #[inline]
    pub fn source(&self, link: u32) -> u32 {
        self.links[link as usize].source
    }

    #[inline]
    pub fn target(&self, link: u32) -> u32 {
        self.links[link as usize].target
    }

    #[inline]
    pub fn chance(&self, link: u32) -> f64 {
        self.links[link as usize].chance
    }

    pub fn walk(&self, followed: impl Fn(u32) -> Range<u32>) -> Walk {
        #[derive(Clone, Copy, PartialEq)]
        enum Seen {
            No,
            Open,
            Yes,
        }
        let mut walk = Walk { order: Vec::with_capacity(self.len()), cuts: Vec::new() };
        let (mut seen, mut open) = (vec![Seen::No; self.len()], Vec::new());
        for root in self.nodes() {
            if seen[root as usize] == Seen::No {
                seen[root as usize] = Seen::Open;
                open.push((root, followed(root)));
            }
            while let Some((node, links)) = open.last_mut() {
                let Some(link) = links.next() else {
                    seen[*node as usize] = Seen::Yes;
                    walk.order.push(*node);
                    open.pop();
                    continue;
                };
                let target = self.target(link);
                match seen.get(target as usize) {
                    Some(Seen::No) => {
                        seen[target as usize] = Seen::Open;
                        open.push((target, followed(target)));
                    }
                    Some(Seen::Open) => {
                        seen[target as usize] = Seen::Yes;
                        walk.cuts.push(target);
                    }
                    _ => {}
                }
            }
        }
        walk
    }
}
