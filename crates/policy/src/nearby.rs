//! A good policy for a game that is too long to search through, rather than too wide.
//!
//! Where a total can grow for ever, as in pushing one's luck, play seldom gets far. So the positions nearest to the
//! start are solved as a game of their own, which ends at its rim with what rollouts earn from there. That proves
//! nothing, and only its choices are kept.

use std::sync::atomic::AtomicBool;

use minmaxer_solve::{Effort, Settings, Watch};

use crate::graph::{DEAD_END, END, Graph};
use crate::meter::Meter;
use crate::regions::Regions;
use crate::rules::Mover;
use crate::table::{NONE, Word};
use crate::values::{Values, Worths};
use crate::{backward, rollouts};

/// This runs after a stop too, so each of its parts gets about a hundredth of a second.
const MOST_EDGES: usize = 1 << 17;
const MOST_WORDS: usize = 1 << 20;
const MOST_STEPS: u64 = 1 << 18;
/// With fewer nodes than this for each one at the rim, the rim is near, and the luck of its rollouts would decide.
const LEAST_NODES_FOR_EACH_AT_RIM: usize = 12;

pub fn solve_nearby<'g>(whole: &Graph<'g>, settings: &Settings) -> Option<(Graph<'g>, Values)> {
    let most_edges = MOST_EDGES.min(MOST_WORDS / whole.rules.words);
    let inner = whole.starts.partition_point(|&start| start as usize <= most_edges) - 1;
    let graph = with_rim(whole, inner, settings.seed)?;
    let settings = Settings { work: Some(MOST_STEPS), ..settings.clone() };
    let watch = Watch { stop: &AtomicBool::new(false), report: &|_| {} };
    let (mut values, meter) =
        (Values::default(), Meter { settings: &settings, watch, effort: Effort::default(), depth: 0 });
    backward::solve(&graph, &mut values, &meter).ok()?;
    // Rollouts that all met dead ends do not show that nothing can be done.
    let is_known = |node: usize| node < inner && values.sides[0].of(node as u32, 0).mean != f64::NEG_INFINITY;
    let choices = (0..).zip(&values.choices).map(|(node, &choice)| if is_known(node) { choice } else { NONE });
    let values = Values { sides: vec![Worths::unknown(&graph)], choices: choices.collect(), ..Values::default() };
    Some((graph, values))
}

/// The first so many nodes, and those that they lead to.
fn with_rim<'g>(whole: &Graph<'g>, inner: usize, seed: u64) -> Option<Graph<'g>> {
    let (rules, edges) = (whole.rules, whole.starts[inner] as usize);
    let last = whole.targets[..edges].iter().filter(|&&target| target < DEAD_END).max()?;
    let count = inner.max(*last as usize + 1);
    if whole.regions.are_used() || (count - inner) * LEAST_NODES_FOR_EACH_AT_RIM > count {
        return None;
    }
    let mut graph = Graph::new(rules, whole.opening.clone(), Regions::none());
    graph.nodes = whole.nodes[..count].to_vec();
    graph.starts = whole.starts[..=inner].to_vec();
    graph.targets = whole.targets[..edges].to_vec();
    for &label in &whole.labels[..edges] {
        graph.labels.push(graph.label_table.add(whole.label_table.key(label)).0);
    }
    let (share, mut steps) = (MOST_STEPS.min(16 * edges as u64) / (count - inner).max(1) as u64, 0);
    for (number, node) in (0..).zip(&mut graph.nodes) {
        graph.positions.add(whole.position(number));
        node.template = NONE;
        if number as usize >= inner {
            let (gains, taken) =
                rollouts::estimate(rules, whole.position(number), node.mover.pause(node.site), seed, share);
            steps = Some(steps + taken).filter(|&steps| steps <= 2 * MOST_STEPS)?;
            node.mover = Mover::Luck;
            graph.targets.push(if gains.is_some() || rules.opposed { END } else { DEAD_END });
            let reals = std::iter::once(1.0).chain(gains.unwrap_or_else(|| rules.gains()));
            graph.labels.push(graph.label_table.add(&reals.map(f64::to_le_bytes).collect::<Vec<Word>>()).0);
            graph.starts.push(graph.targets.len() as u32);
        }
    }
    Some(graph)
}
