//! Goes through the sums one at a time, from the least, where no cycle can lower the sum. Or the other way up.
//!
//! Gains are first moved along the edges until none is negative (Johnson, "Efficient Algorithms for Shortest Paths in
//! Sparse Networks", 1977). Play at a *level* can then end at that level or above, so a level's chance is complete once
//! it has been passed, and the rest lies wholly beyond. Cycles that gain nothing are solved within each level.

use std::collections::BTreeMap;

use minmaxer_game::compare_reals;
use minmaxer_solve::Limit;

use super::waiting::Waiting;
use super::{LEAST_CHANCE, REST, Sums};
use crate::chain::Budget;
use crate::flow::Flow;
use crate::graph::{END, OPENING};
use crate::question::{Tail, Unlisted};
use crate::table::Rows;

/// Floors that are still falling after so many passes are taken to fall for ever.
const MOST_PASSES: usize = 64;
/// The number of the rise of 0.
const FLAT: u32 = 0;

/// `None` if some cycles raise the sum and some lower it.
pub(super) fn sums(
    flow: &Flow<'_>,
    gains: &[f64],
    most_values: usize,
    budget: &mut Budget<'_>,
) -> Result<Option<Sums>, Limit> {
    let graph = flow.graph;
    for sign in [1.0, -1.0] {
        let gain = |edge: usize| sign * gains[graph.gains[edge] as usize];
        let Some(floors) = floors(flow, gain, budget)? else { continue };
        let (mut sizes, mut rises, mut is_endless) = (Rows::new(1), Vec::with_capacity(graph.targets.len()), false);
        sizes.number(&[0.0]);
        for (node, &floor) in floors.iter().enumerate() {
            budget.spend(8 * graph.edges(node).len() as u64)?;
            for edge in graph.edges(node) {
                let onward = gain(edge) + floors.get(graph.targets[edge] as usize).unwrap_or(&0.0);
                let rise = if compare_reals(onward, floor).is_le() { FLAT } else { sizes.number(&[onward - floor]) };
                is_endless |=
                    rise != FLAT && flow.components.of(graph.targets[edge]) == flow.components.of(node as u32);
                rises.push(rise);
            }
        }
        let (least, largest) = (floors[OPENING], floors.iter().fold(0.0, |most, floor| floor.abs().max(most)));
        drop(floors);
        let flat: Vec<u32> =
            graph.targets.iter().zip(&rises).map(|(&target, &rise)| if rise == FLAT { target } else { END }).collect();
        let flat = Flow::new(graph, &flat, budget)?;
        let mut climb = Climb {
            flat: &flat,
            rises: &rises,
            sizes: (0..sizes.len()).map(|rise| sizes.cell(rise, 0)).collect(),
            chances: vec![0.0; graph.nodes() + 1],
            waiting: Waiting::new(flat.components.count()),
            rising: vec![Vec::new(); sizes.len()],
            risen: Vec::new(),
            ahead: BTreeMap::from([(0, vec![(OPENING as u32, 1.0)])]),
            held: 1,
            spare: Vec::new(),
            lost: flat.unfollowed(),
        };
        let mut sums = climb.all(is_endless, most_values, budget);
        if let (false, Some(Unlisted::Limit(limit))) = (is_endless, sums.cut) {
            return Err(limit);
        }
        sums.largest = largest + sums.entries.last().map_or(0.0, |entry| entry.0);
        sums.entries.iter_mut().for_each(|entry| entry.0 = sign * (least + entry.0));
        if sign < 0.0 && sums.tail == Tail::Above {
            sums.tail = Tail::Below;
        }
        return Ok(Some(sums));
    }
    Ok(None)
}

/// For each node, an amount that play from there surely gains, and no more than any edge's gain with its target's.
fn floors(flow: &Flow<'_>, gain: impl Fn(usize) -> f64, budget: &mut Budget<'_>) -> Result<Option<Vec<f64>>, Limit> {
    let graph = flow.graph;
    let mut floors = vec![f64::INFINITY; graph.nodes()];
    let least_from = |floors: &[f64], node: u32| {
        let onward = |edge: usize| gain(edge) + floors.get(graph.targets[edge] as usize).unwrap_or(&0.0);
        graph.edges(node as usize).map(onward).fold(f64::INFINITY, f64::min)
    };
    for component in 0..flow.components.count() {
        let members = flow.components.members(component);
        // Only the ways out count yet. One floor for all holds at once, unless an edge inside loses.
        let floor = members.iter().map(|&node| least_from(&floors, node)).fold(f64::INFINITY, f64::min);
        members.iter().for_each(|&node| floors[node as usize] = floor);
        let (mut is_falling, mut passes) = (flow.is_cyclic(component), 0);
        while std::mem::take(&mut is_falling) {
            passes += 1;
            if passes > MOST_PASSES {
                return Ok(None);
            }
            for &node in members.iter().rev() {
                budget.spend(graph.edges(node as usize).len() as u64)?;
                let least = least_from(&floors, node);
                if compare_reals(least, floors[node as usize]).is_lt() {
                    (floors[node as usize], is_falling) = (least, true);
                }
            }
        }
    }
    Ok(Some(floors))
}

/// Nodes, each with a chance of coming to it.
type Arrivals = Vec<(u32, f64)>;

struct Climb<'a> {
    /// The graph with only the edges that stay on a level.
    flat: &'a Flow<'a>,
    /// Each edge's rise, as a place in `sizes`.
    rises: &'a [u32],
    sizes: Vec<f64>,
    /// Of being at each node on this level, and last of ending on it.
    chances: Vec<f64>,
    waiting: Waiting,
    /// What leaves this level by each rise, and the rises by which anything does.
    rising: Vec<Arrivals>,
    risen: Vec<u32>,
    /// By the bits of the level, which order as it does.
    ahead: BTreeMap<u64, Arrivals>,
    /// The arrivals in `ahead`.
    held: usize,
    spare: Vec<Arrivals>,
    lost: f64,
}

impl Climb<'_> {
    fn all(&mut self, is_endless: bool, most_values: usize, budget: &mut Budget<'_>) -> Sums {
        let (mut sums, mut next_look) = (Sums::default(), budget.work);
        while let Some(level) = self.ahead.keys().next().map(|&bits| f64::from_bits(bits)) {
            let is_full = sums.entries.len() >= most_values;
            if is_full || (is_endless && budget.work <= next_look) {
                let rest: f64 = self.ahead.values().flatten().map(|arrival| arrival.1).sum();
                if is_full || rest <= REST {
                    let cut = (rest > REST).then_some(Unlisted::TooManyValues);
                    return Sums { rest: rest + self.lost, tail: Tail::Above, cut, ..sums };
                }
                next_look = budget.work.saturating_sub(4 * self.held as u64);
            }
            let bytes = self.flat.bytes + 32 * self.held + 128 * self.ahead.len() + 48 * sums.entries.len();
            match if bytes > budget.memory { Err(Limit::Memory) } else { self.pass(level, budget) } {
                Ok(ending) if ending > 0.0 => sums.entries.push((level, ending)),
                Ok(_) => {}
                Err(limit) => {
                    let rest = (1.0 - sums.entries.iter().map(|entry| entry.1).sum::<f64>()).max(REST);
                    return Sums { rest, tail: Tail::Above, cut: Some(Unlisted::Limit(limit)), ..sums };
                }
            }
        }
        Sums { rest: self.lost, ..sums }
    }

    /// Returns the chance of ending on the level.
    fn pass(&mut self, level: f64, budget: &mut Budget<'_>) -> Result<f64, Limit> {
        let (graph, components) = (self.flat.graph, &self.flat.components);
        while let Some(entry) =
            self.ahead.first_entry().filter(|at| compare_reals(f64::from_bits(*at.key()), level).is_eq())
        {
            let mut arrivals = entry.remove();
            self.held -= arrivals.len();
            arrivals.drain(..).for_each(|(node, chance)| self.arrive(node, chance));
            self.spare.extend((self.spare.len() < 4).then_some(arrivals));
        }
        budget.spend(32)?;
        while let Some(component) = self.waiting.take_highest() {
            self.flat.circulate(component, &mut self.chances, budget)?;
            for &node in components.members(component) {
                let (own, edges) = (std::mem::take(&mut self.chances[node as usize]), graph.edges(node as usize));
                budget.spend(2 + 2 * edges.len() as u64)?;
                for edge in edges.filter(|_| own > 0.0) {
                    let (target, chance, rise) = (graph.targets[edge], own * graph.chances[edge], self.rises[edge]);
                    if chance < LEAST_CHANCE {
                        self.lost += LEAST_CHANCE;
                    } else if rise != FLAT {
                        self.risen.extend(self.rising[rise as usize].is_empty().then_some(rise));
                        self.rising[rise as usize].push((target, chance));
                    } else if components.of(target) != Some(component) {
                        self.arrive(target, chance);
                    }
                }
            }
        }
        budget.spend(16 * self.risen.len() as u64)?;
        for rise in self.risen.drain(..) {
            let later = self.ahead.entry((level + self.sizes[rise as usize]).to_bits());
            self.held += self.rising[rise as usize].len();
            later.or_insert_with(|| self.spare.pop().unwrap_or_default()).append(&mut self.rising[rise as usize]);
        }
        Ok(std::mem::take(&mut self.chances[graph.nodes()]))
    }

    #[inline]
    fn arrive(&mut self, node: u32, chance: f64) {
        self.chances[self.flat.graph.nodes().min(node as usize)] += chance;
        if let Some(component) = self.flat.components.of(node) {
            self.waiting.insert(component);
        }
    }
}
