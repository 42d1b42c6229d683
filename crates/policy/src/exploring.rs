//! Builds the graph breadth first. Runs of nodes are expanded on all threads and merged in order, so the numbering is
//! the same on any number of them.

use minmaxer_game::Pause;
use minmaxer_solve::{Limit, Obstacle};
use rayon::prelude::*;

use crate::expansion::{Expansion, Room, Trouble};
use crate::graph::{DEAD_END, Graph, MOST_NUMBERS, Node};
use crate::meter::{Halt, Meter};
use crate::rules::Mover;
use crate::scouting::scout;
use crate::table::{NONE, Word};
use crate::values::Values;

const RUNS_IN_A_BATCH: usize = 16;
/// A run aims to make this many bytes, which stay in the cache.
const RUN_BYTES: usize = 1 << 19;
/// Small games are searched through first, since that finds the shortest way to a mistake.
const STEPS_BEFORE_SCOUTING: u64 = 1 << 18;
const STEPS_BETWEEN_REPORTS: u64 = 1 << 16;

pub fn explore(graph: &mut Graph<'_>, start: &[Word], pause: Pause, meter: &mut Meter<'_>) -> Result<(), Halt> {
    let rules = graph.rules;
    if let Some((mover, site)) = Mover::at(pause) {
        add_node(graph, start, Node { site, mover, lucky: mover == Mover::Luck, template: NONE, pattern: NONE }, meter);
    }
    let run_bytes = RUN_BYTES.min(meter.settings.memory / (32 * RUNS_IN_A_BATCH));
    let run_edges = (run_bytes / Expansion::edge_bytes(rules)).max(1);
    let mut runs: Vec<Expansion> = (0..RUNS_IN_A_BATCH).map(|_| Expansion::new(rules)).collect();
    let (mut run_nodes, mut layer_end, mut reported, mut scouted) = (1, 0, 0, false);
    while graph.expanded() < graph.nodes.len() {
        let first = graph.expanded();
        let end = graph.nodes.len().min(first + run_nodes * RUNS_IN_A_BATCH);
        let runs = &mut runs[..(end - first).div_ceil(run_nodes)];
        let free = meter.settings.memory.saturating_sub(graph.bytes_with(0, 0, 0));
        let room = Room { edges: 4 * run_edges, bytes: free / (2 * runs.len()) };
        let expand = |(index, run): (usize, &mut Expansion)| {
            let from = first + index * run_nodes;
            run.expand(graph, from..end.min(from + run_nodes), room, meter);
        };
        match runs {
            [only] => expand((0, only)),
            _ => runs.par_iter_mut().enumerate().with_max_len(1).for_each(expand),
        }
        let (is_alone, mut edges) = (runs.len() == 1, 0);
        for (index, run) in runs.iter_mut().enumerate() {
            // After a run that was cut short, the others come too early.
            if graph.expanded() != first + index * run_nodes {
                break;
            }
            // A wide node gets another try, with no others to share the room.
            if !is_alone && matches!(run.trouble, Some(Trouble::Limit(Limit::Memory))) {
                run.trouble = None;
            }
            merge(graph, run, 4 * RUNS_IN_A_BATCH * run_bytes, meter)?;
            edges += run.size();
        }
        let nodes = graph.expanded() - first;
        run_nodes = (run_edges * nodes / edges.max(1)).clamp(1, run_edges);
        if nodes == 0 {
            let alone = &mut runs[0];
            alone.expand(graph, first..first + 1, Room { bytes: free / 2, ..room }, meter);
            merge(graph, alone, 0, meter)?;
        }
        if graph.expanded() > layer_end {
            (layer_end, meter.depth) = (graph.nodes.len() - 1, meter.depth + 1);
        }
        if meter.effort.steps >= reported + STEPS_BETWEEN_REPORTS {
            reported = meter.effort.steps;
            meter.report();
        }
        if meter.effort.steps >= STEPS_BEFORE_SCOUTING && !std::mem::replace(&mut scouted, true) {
            scout(rules, meter.settings.seed)?;
        }
    }
    Ok(())
}

fn add_node(graph: &mut Graph<'_>, at: &[Word], mut node: Node, meter: &mut Meter<'_>) -> u32 {
    let (number, new) = graph.positions.add(at);
    if new {
        // Whether a dead end is a mistake must not depend on the way through a region.
        if node.lucky || graph.rules.opposed {
            node.template = graph.regions.enter(graph.rules, node, at, meter);
        }
        graph.nodes.push(node);
    }
    number
}

fn merge(graph: &mut Graph<'_>, run: &mut Expansion, in_runs: usize, meter: &mut Meter<'_>) -> Result<(), Halt> {
    let more = run.known.iter().filter(|&&known| known == NONE).count();
    let bytes = graph.bytes_with(more, run.targets.len(), run.label_table.len())
        + (graph.nodes.len() + more) * Values::bytes_for_each_node(graph.rules)
        + in_runs.max(run.targets.len() * Expansion::edge_bytes(graph.rules));
    if run.steps > meter.steps_left() {
        return Err(Limit::Work.into());
    } else if bytes > meter.settings.memory || graph.targets.len() + run.targets.len() > MOST_NUMBERS {
        return Err(Limit::Memory.into());
    }
    meter.effort.steps += run.steps;
    meter.effort.positions += run.ends.len() as u64;
    let unknown = (0..).zip(&run.known).filter(|entry| *entry.1 == NONE);
    graph.positions.warm(unknown.map(|entry| run.successors.key(entry.0)));
    for (number, known) in (0..).zip(&mut run.known).filter(|entry| *entry.1 == NONE) {
        *known = add_node(graph, run.successors.key(number), run.nodes[number as usize], meter);
    }
    let labels: Vec<u32> =
        (0..run.label_table.len() as u32).map(|label| graph.label_table.add(run.label_table.key(label)).0).collect();
    let (first, first_edge) = (graph.expanded(), graph.targets.len() as u32);
    let edges = run.ends.last().map_or(0, |ends| ends.0 as usize);
    graph.targets.extend(run.targets[..edges].iter().map(|&target| *run.known.get(target as usize).unwrap_or(&target)));
    graph.labels.extend(run.labels[..edges].iter().map(|&label| labels[label as usize]));
    let mut pattern_start = 0;
    for (node, &(edges_end, pattern_end)) in graph.nodes[first..].iter_mut().zip(&run.ends) {
        graph.starts.push(first_edge + edges_end);
        match &run.patterns[std::mem::replace(&mut pattern_start, pattern_end as usize)..pattern_end as usize] {
            [] => node.template = NONE,
            pattern => node.pattern = graph.regions.add_pattern(pattern),
        }
    }
    for number in first as u32..graph.expanded() as u32 {
        refuse_dead_ends(graph, number)?;
    }
    match run.trouble.take() {
        None => Ok(()),
        Some(Trouble::Limit(limit)) => Err(limit.into()),
        Some(Trouble::Fault(fault, branch)) => {
            let mut path = graph.path_to(graph.expanded() as u32);
            path.extend(branch);
            Err(Obstacle::Fault { fault, path }.into())
        }
    }
}

/// Only looks at the first way to the node, so a whole graph needs another look.
#[inline]
fn refuse_dead_ends(graph: &Graph<'_>, number: u32) -> Result<(), Obstacle> {
    if !graph.rules.opposed && !graph.nodes[number as usize].lucky {
        return Ok(());
    }
    let mut edges = graph.edges(number);
    if edges.is_empty() && number != 0 {
        return Err(Obstacle::DeadEnd { path: graph.path_to(number) });
    }
    match edges.find(|&edge| graph.targets[edge] == DEAD_END) {
        Some(edge) => Err(Obstacle::DeadEnd { path: graph.path_through(&[(number, edge)]) }),
        None => Ok(()),
    }
}
