//! Gives what was found the label that it has earned.

use minmaxer_solve::{Growth, Limit, Obstacle, Outcome, Settings, growth_among};

use crate::checks::any_dead_end;
use crate::following::{CACHE_BYTES, Following};
use crate::graph::{END, Graph, Move};
use crate::nearby::solve_nearby;
use crate::values::Values;
use crate::worth::PROVEN_WITHIN;

/// About so many bytes of positions are read to tell what made them many.
const SAMPLE_BYTES: usize = 1 << 20;

pub fn solved<'g>(graph: Graph<'g>, values: Values, settings: &Settings) -> Result<Outcome<'g>, Obstacle> {
    let (first, terms) = (&values.sides[0], 0..graph.rules.terms);
    if !graph.targets.contains(&END) || !graph.rules.opposed && first.of(0, 0).mean == f64::NEG_INFINITY {
        return Ok(Outcome::Infeasible { example: any_dead_end(&graph) });
    }
    if let [first, second] = values.sides.as_slice() {
        let is_open = |node: u32| !first.meets(second, node);
        if is_open(0) {
            let mut stalls = values.stalls.clone();
            stalls.sort_unstable();
            let moves = way_to(&graph, is_open, |node| stalls.binary_search(&node).is_ok());
            return Err(Obstacle::Endless { path: graph.path(&moves) });
        }
    }
    if let Some(term) = terms.clone().find(|&term| first.of(0, term).mean == f64::INFINITY) {
        let mut rounds: Vec<&[Move]> =
            values.rounds.iter().filter(|round| round.0 == term).map(|round| &*round.1).collect();
        rounds.sort_by_key(|round| round[0].0);
        let round_at = |node: u32| rounds.binary_search_by_key(&node, |round| round[0].0).ok();
        let lead = way_to(&graph, |node| first.of(node, term).mean == f64::INFINITY, |node| round_at(node).is_some());
        // With no round to be found, the result is only too large for a real.
        if let Some(round) = round_at(lead.last().map_or(0, |last| graph.targets[last.1])) {
            return Ok(Outcome::Unbounded { lead: graph.path(&lead), round: graph.path(rounds[round]) });
        }
    }
    let value: Vec<f64> =
        (0..graph.rules.asked_terms()).map(|term| graph.opening[term] + first.of(0, term).mean).collect();
    let doubt = values.doubts.first().map_or(0.0, |&doubt| f64::from(doubt));
    if doubt > PROVEN_WITHIN || !value.iter().all(|term| term.is_finite()) {
        return Ok(cut_short(graph, values, Limit::Length, settings));
    }
    Ok(Outcome::Proven { value, policy: Box::new(following(graph, values, settings)) })
}

pub fn cut_short<'g>(graph: Graph<'g>, values: Values, limit: Limit, settings: &Settings) -> Outcome<'g> {
    let growth = if matches!(limit, Limit::Length | Limit::Continuous) { Vec::new() } else { growth(&graph) };
    let policy = match values.sides.is_empty() {
        true => match solve_nearby(&graph, settings) {
            Some((nearby, values)) => following(nearby, values, settings),
            None => Following::unsolved(graph.rules, settings.seed),
        },
        false => following(graph, values, settings),
    };
    Outcome::Unproven { policy: Box::new(policy), bounds: (f64::NEG_INFINITY, f64::INFINITY), limit, growth }
}

fn following<'g>(graph: Graph<'g>, values: Values, settings: &Settings) -> Following<'g> {
    let free = settings.memory.saturating_sub(graph.bytes_with(0, 0, 0) + values.bytes());
    Following::new(graph, values, settings.seed, free.min(CACHE_BYTES))
}

/// From the start to the nearest goal, through open nodes. It is empty if there is none.
fn way_to(graph: &Graph<'_>, is_open: impl Fn(u32) -> bool, is_goal: impl Fn(u32) -> bool) -> Vec<Move> {
    let is_goal = |node: u32| is_goal(node) && is_open(node);
    if is_goal(0) { Vec::new() } else { graph.route(0..1, &is_open, is_goal).unwrap_or_default() }
}

/// From the later half of the nodes, where the growth is.
fn growth(graph: &Graph<'_>) -> Vec<Growth> {
    let (shape, later) = (graph.rules.shape, graph.nodes.len() / 2..graph.nodes.len());
    // An odd stride does not fall in step with choices of two or four options.
    let stride = (later.len() / (SAMPLE_BYTES / shape.size.max(32)).max(16)) | 1;
    let sample = later.step_by(stride);
    growth_among(
        shape,
        sample.map(|node| (graph.nodes[node].site as usize, graph.position(node as u32).as_flattened())),
    )
}
