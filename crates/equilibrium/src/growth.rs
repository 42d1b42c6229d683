//! Tells what made a game too large, so that a designer knows what to simplify.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_solve::Growth;
use minmaxer_solve::hash::hash_bytes;

use crate::unfolding::Unfolding;

/// So many positions are read, which keeps a stop quick.
const SAMPLE: usize = 8192;

/// Counts each variable's values among the positions found last, and the things that players may know among the scenes
/// that are waiting.
pub fn growth(unfolding: &Unfolding<'_>) -> Vec<Growth> {
    let (moves, nodes) = (&unfolding.moves, &unfolding.frontier.nodes);
    let sites = &moves.rules.game.shape().sites;
    let mut values: BTreeMap<&str, BTreeSet<u64>> = BTreeMap::new();
    let count = moves.position_count();
    // An odd stride does not fall in step with choices of two or four options.
    for position in (count / 2..count).step_by((count / 2 / SAMPLE) | 1).map(|position| position as u32) {
        let (at, site) = (moves.position(position), moves.site(position));
        for variable in sites.get(site.0 as usize).iter().flat_map(|site| &site.variables) {
            let parts = variable.bytes.iter().filter_map(|range| at.get(range.clone()));
            values.entry(&variable.name).or_default().insert(parts.fold(0, hash_bytes));
        }
    }
    let known = nodes.iter().step_by((nodes.len() / SAMPLE) | 1).map(|node| node.known[0].into());
    values.insert(crate::policy::KNOWLEDGE, known.collect());
    let counted = values.into_iter().map(|(name, values)| Growth { variable: name.to_string(), values: values.len() });
    let mut growth: Vec<Growth> = counted.filter(|growth| growth.values > 1).collect();
    growth.sort_by_key(|growth| std::cmp::Reverse(growth.values));
    growth
}
