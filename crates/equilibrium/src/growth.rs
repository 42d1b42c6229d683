//! Tells what made a game too large, so that a designer knows what to simplify.

use minmaxer_solve::{Growth, growth_among};

use crate::policy::KNOWLEDGE;
use crate::unfolding::Unfolding;

/// So many positions are read, which keeps a stop quick.
const SAMPLE: usize = 8192;

/// Counts each variable's values among the positions found last, and the things that players may know among the scenes
/// that are waiting.
pub fn growth(unfolding: &Unfolding<'_>) -> Vec<Growth> {
    let (moves, nodes) = (&unfolding.moves, &unfolding.frontier.nodes);
    let count = moves.position_count();
    // An odd stride does not fall in step with choices of two or four options.
    let later = (count / 2..count).step_by((count / 2 / SAMPLE) | 1).map(|position| position as u32);
    let sample = later.map(|position| (moves.site(position).0 as usize, moves.position(position)));
    let mut growth = growth_among(moves.rules.game.shape(), sample);
    let mut known: Vec<u32> = nodes.iter().step_by((nodes.len() / SAMPLE) | 1).map(|node| node.known[0]).collect();
    known.sort_unstable();
    known.dedup();
    growth.extend((known.len() > 1).then(|| Growth { variable: KNOWLEDGE.into(), values: known.len() }));
    growth.sort_by_key(|growth| std::cmp::Reverse(growth.values));
    growth
}
