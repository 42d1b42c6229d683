//! Passes each node's distribution of the sum so far along its edges, in the order of play. For a sum of dice, this is
//! convolution. Only the nodes that play has reached and not yet left hold anything.

use minmaxer_solve::Limit;

use super::tally::Tally;
use super::{LEAST_CHANCE, REST, Shortfall, Sums};
use crate::chain::Budget;
use crate::flow::Flow;
use crate::graph::OPENING;
use crate::question::Unlisted;

/// Play is sent round a cycle until this is left inside. It is so far under [`REST`] that listed chances keep most digits.
const LEFT_INSIDE: f64 = 1e-22;
/// In a cycle, sums would spread without end if the least likely were kept.
const LEAST_IN_CYCLES: f64 = 1e-30;

struct Passing<'a> {
    flow: &'a Flow<'a>,
    gains: &'a [f64],
    is_whole: bool,
    most_values: usize,
    /// The last is for the end of play.
    tallies: Vec<Option<Box<Tally>>>,
    bytes: usize,
    sums: Sums,
}

pub(super) fn sums(
    flow: &Flow<'_>,
    gains: &[f64],
    is_whole: bool,
    most_values: usize,
    budget: &mut Budget<'_>,
) -> Result<Sums, Shortfall> {
    let mut tallies: Vec<_> = (0..=flow.graph.nodes()).map(|_| None).collect();
    let bytes = tallies[OPENING].insert(Box::new(Tally::certain(0.0))).bytes();
    let mut passing = Passing { flow, gains, is_whole, most_values, tallies, bytes, sums: Sums::default() };
    let mut has_cycles = false;
    for component in (0..flow.components.count()).rev() {
        let members = flow.components.members(component);
        if !flow.is_cyclic(component) {
            passing.pass_on(members[0] as usize, LEAST_CHANCE, budget)?;
            continue;
        }
        has_cycles = true;
        let inside = |passing: &Passing<'_>| -> f64 {
            members.iter().filter_map(|&node| Some(passing.tallies[node as usize].as_ref()?.total())).sum()
        };
        while inside(&passing) > LEFT_INSIDE {
            budget.spend(members.len() as u64)?;
            members.iter().try_for_each(|&node| passing.pass_on(node as usize, LEAST_IN_CYCLES, budget))?;
        }
        passing.sums.rest += inside(&passing);
        members.iter().for_each(|&node| drop(passing.take(node as usize)));
    }
    let mut end = passing.take(flow.graph.nodes()).unwrap_or_default();
    let mut sums = passing.sums;
    sums.rest += end.tidy(is_whole, if has_cycles { REST * 1e-3 } else { LEAST_CHANCE });
    (sums.entries, sums.largest) = (end.entries().collect(), sums.largest.max(end.largest()));
    if sums.entries.len() > most_values || sums.rest > 1e-9 {
        return Err(Shortfall::Unlisted(Unlisted::TooManyValues));
    }
    Ok(sums)
}

impl Passing<'_> {
    fn take(&mut self, node: usize) -> Option<Box<Tally>> {
        self.tallies[node].take().inspect(|tally| self.bytes -= tally.bytes())
    }

    fn pass_on(&mut self, node: usize, least: f64, budget: &mut Budget<'_>) -> Result<(), Shortfall> {
        let Some(mut tally) = self.take(node) else { return Ok(()) };
        budget.spend(32 + 4 * tally.work())?;
        self.sums.rest += tally.tidy(self.is_whole, least);
        self.sums.largest = self.sums.largest.max(tally.largest());
        // Each sum here goes on to be a different value. A row may be mostly gaps.
        if tally.len() > self.most_values && tally.entries().count() > self.most_values {
            return Err(Shortfall::Unlisted(Unlisted::TooManyValues));
        }
        let graph = self.flow.graph;
        for edge in graph.edges(node).filter(|_| tally.len() > 0) {
            budget.spend(tally.work())?;
            if self.bytes + 8 * tally.bytes() > budget.memory {
                return Err(Limit::Memory.into());
            }
            let place = &mut self.tallies[graph.nodes().min(graph.targets[edge] as usize)];
            self.bytes -= place.as_ref().map_or(0, |target| target.bytes());
            let target = place.get_or_insert_default();
            target.add(&tally, self.gains[graph.gains[edge] as usize], graph.chances[edge]);
            self.bytes += target.bytes();
        }
        Ok(())
    }
}
