//! The graph of a region from one entry, with the carried bytes left out.

use std::ops::Range;

use minmaxer_game::{Branch, Branches, Pause};
use minmaxer_odds::components::Components;

use crate::graph::Node;
use crate::meter::Meter;
use crate::rules::{Mover, Rules};
use crate::table::{NONE, Table, Word};

/// With fewer positions within the region, plain nodes cost no more.
const LEAST_INNER: usize = 6;
/// A sweep cannot be stopped, and should stay in the cache.
const MOST_EDGES: usize = 1 << 19;

/// Places are numbered so that edges lead to lower ones: first the frontier, where play has left the region, and last
/// the entry.
pub struct Template {
    carried: Vec<Word>,
    positions: Vec<Word>,
    pub pauses: Vec<Pause>,
    pub frontier: usize,
    starts: Vec<u32>,
    pub targets: Vec<u32>,
    pub chances: Vec<f64>,
    /// The first player's terms for each edge.
    pub gains: Vec<f64>,
    pub has_gains: bool,
    /// For each place, one before it and the branch from there.
    arrivals: Vec<(u32, Branch)>,
}

/// A template whose places are still numbered as they were met.
#[derive(Default)]
struct Draft {
    pauses: Vec<Pause>,
    starts: Vec<usize>,
    targets: Vec<u32>,
    chances: Vec<f64>,
    gains: Vec<f64>,
    arrivals: Vec<(u32, Branch)>,
}

impl Template {
    /// `None` if it is too small or too large, has a cycle, or holds anything that plain nodes must report.
    pub fn build(
        rules: Rules<'_>,
        carried: &[Word],
        sites: &[bool],
        entry: &[Word],
        node: Node,
        meter: &mut Meter<'_>,
    ) -> Option<Template> {
        // A last word keeps the end of play apart from every position.
        let mut positions = Table::new(rules.words + 1);
        let mut key = [entry, &[Word::default()]].concat();
        positions.add(&key);
        let mut draft = Draft { starts: vec![0], arrivals: vec![(NONE, Branch(0))], ..Draft::default() };
        draft.pauses.push(node.mover.pause(node.site));
        let (mut branches, mut gains) = (Branches::default(), rules.gains());
        let room = (meter.settings.memory / 8 / (24 * rules.words + 16 * rules.terms + 200)).min(MOST_EDGES);
        let room = (room as u64).min(meter.steps_left());
        while let Some(&pause) = draft.pauses.get(draft.starts.len() - 1) {
            let number = draft.starts.len() as u32 - 1;
            if let Some((mover, _)) = Mover::at(pause).filter(|&(_, site)| sites[site as usize]) {
                meter.poll().ok()?;
                rules.branches(positions.key(number), &mut branches).ok()?;
                if branches.interval().is_some() || branches.count() > room - draft.targets.len() as u64 {
                    return None;
                }
                mover.ways(&branches).next()?;
                for (branch, chance) in mover.ways(&branches) {
                    meter.effort.steps += 1;
                    let from = &positions.key(number)[..rules.words];
                    let next = rules.step_from(from, branch, &mut key[..rules.words], &mut gains).ok()?;
                    let (ours, theirs) = gains.split_at(rules.terms);
                    // Whatever changes two players' total must show in the game's graph, where it is checked.
                    if next == Pause::DeadEnd || ours.iter().zip(theirs).any(|(ours, theirs)| ours + theirs != 0.0) {
                        return None;
                    }
                    draft.add_edge(rules, &mut positions, &mut key, next, (number, branch));
                    draft.chances.push(chance);
                    draft.gains.extend(ours);
                }
            }
            draft.starts.push(draft.targets.len());
        }
        draft.finish(rules, carried, &positions, meter)
    }

    pub fn len(&self) -> usize {
        self.pauses.len()
    }

    pub fn bytes(&self) -> usize {
        8 * (self.positions.len() + self.gains.len()) + 12 * self.targets.len() + 32 * self.len()
    }

    pub fn is_end(&self, place: usize) -> bool {
        self.pauses[place] == Pause::End
    }

    #[inline]
    pub fn edges(&self, place: usize) -> Range<usize> {
        self.starts[place] as usize..self.starts[place + 1] as usize
    }

    #[inline]
    pub fn position(&self, place: usize) -> &[Word] {
        &self.positions[place * self.carried.len()..][..self.carried.len()]
    }

    /// The real position at a place, with the carried bytes of another.
    #[inline(always)]
    pub fn fill_in(&self, place: usize, other: &[Word], out: &mut [Word]) {
        let (words, number) = (out.len(), u64::from_le_bytes);
        let (own, other, carried) = (&self.position(place)[..words], &other[..words], &self.carried[..words]);
        for (word, out) in out.iter_mut().enumerate() {
            *out = (number(own[word]) | number(other[word]) & number(carried[word])).to_le_bytes();
        }
    }

    pub fn path_to(&self, place: usize) -> Vec<Branch> {
        let arrivals = std::iter::successors(Some(&self.arrivals[place]), |last| self.arrivals.get(last.0 as usize));
        let mut path: Vec<Branch> = arrivals.filter(|arrival| arrival.0 != NONE).map(|arrival| arrival.1).collect();
        path.reverse();
        path
    }
}

impl Draft {
    fn add_edge(&mut self, rules: Rules<'_>, positions: &mut Table, key: &mut [Word], next: Pause, by: (u32, Branch)) {
        key[rules.words] = Word::default();
        if next == Pause::End {
            key.fill([u8::MAX; 8]);
        }
        let (target, new) = positions.add(key);
        if new {
            self.pauses.push(next);
            self.arrivals.push(by);
        }
        self.targets.push(target);
    }

    fn finish(self, rules: Rules<'_>, carried: &[Word], positions: &Table, meter: &Meter<'_>) -> Option<Template> {
        let count = self.pauses.len();
        let edges = |node: usize| self.starts[node]..self.starts[node + 1];
        let frontier = (0..count).filter(|&node| edges(node).is_empty()).count();
        if count - frontier < LEAST_INNER {
            return None;
        }
        let parts = Components::find(count, |node| &self.targets[edges(node)], meter.watch.stop)?;
        if parts.count() < count || (0..count).any(|node| self.targets[edges(node)].contains(&(node as u32))) {
            return None;
        }
        let mut order: Vec<usize> = (0..count).map(|part| parts.members(part)[0] as usize).collect();
        order.sort_by_key(|&node| !edges(node).is_empty());
        let mut places = vec![0; count];
        (0..).zip(&order).for_each(|(place, &node)| places[node] = place);
        let all_edges = || order.iter().flat_map(|&node| edges(node));
        let ends = order.iter().scan(0, |end, &node| {
            *end += edges(node).len() as u32;
            Some(*end)
        });
        let arrival = |(before, branch): (u32, Branch)| (*places.get(before as usize).unwrap_or(&NONE), branch);
        Some(Template {
            carried: carried.to_vec(),
            positions: order.iter().flat_map(|&node| &positions.key(node as u32)[..rules.words]).copied().collect(),
            pauses: order.iter().map(|&node| self.pauses[node]).collect(),
            frontier,
            starts: std::iter::once(0).chain(ends).collect(),
            targets: all_edges().map(|edge| places[self.targets[edge] as usize]).collect(),
            chances: all_edges().map(|edge| self.chances[edge]).collect(),
            gains: all_edges().flat_map(|edge| &self.gains[edge * rules.terms..][..rules.terms]).copied().collect(),
            has_gains: self.gains.iter().any(|&gain| gain != 0.0),
            arrivals: order.iter().map(|&node| arrival(self.arrivals[node])).collect(),
        })
    }
}
