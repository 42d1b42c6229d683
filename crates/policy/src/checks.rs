//! What must hold of a whole graph for best play to mean anything.

use minmaxer_game::Branch;
use minmaxer_solve::Obstacle;

use crate::graph::{DEAD_END, END, Graph, Move};
use crate::meter::{Halt, Meter};
use crate::rules::Mover;
use crate::worth::tolerance;

/// Whether two sums differ by more than the rounding of parts of this size.
pub fn totals_differ(a: f64, b: f64, size: f64) -> bool {
    a != b && (a - b).abs() > tolerance(100.0 * size.max(1.0))
}

/// The shortest way from any of these nodes to a dead end.
fn dead_end_after(graph: &Graph<'_>, sources: impl Iterator<Item = u32>) -> Option<Vec<Branch>> {
    let is_bare = |node: u32| (node as usize) < graph.expanded() && graph.edges(node).is_empty();
    if !graph.targets.contains(&DEAD_END) && !graph.starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let moves = graph.route(sources, |_| true, |target| target == DEAD_END || is_bare(target))?;
    Some(graph.path_through(&moves))
}

pub fn any_dead_end(graph: &Graph<'_>) -> Option<Vec<Branch>> {
    if graph.edges(0).is_empty() { Some(Vec::new()) } else { dead_end_after(graph, 0..1) }
}

/// It also serves for a graph that is not complete.
pub fn check(graph: &Graph<'_>, meter: &Meter<'_>) -> Result<(), Halt> {
    if graph.rules.opposed {
        return (0..graph.rules.terms).try_for_each(|term| check_totals(graph, term, meter));
    }
    let is_lucky = |&node: &u32| graph.nodes[node as usize].mover == Mover::Luck || graph.nodes[node as usize].lucky;
    match dead_end_after(graph, (0..graph.expanded() as u32).filter(is_lucky)) {
        Some(path) => Err(Obstacle::DeadEnd { path }.into()),
        None => Ok(()),
    }
}

/// All plays have the same total exactly if all ways to each position from which play can end have, and all ends too.
fn check_totals(graph: &Graph<'_>, term: usize, meter: &Meter<'_>) -> Result<(), Halt> {
    let second = graph.rules.terms + term;
    // The total on the first way to each node, and the size of its parts.
    let mut so_far = vec![(0.0, 0.0)];
    let mut first_end: Option<(Move, f64, f64)> = None;
    let mut is_endless = vec![false; graph.nodes.len()];
    for node in 0..graph.expanded() as u32 {
        meter.poll()?;
        for edge in graph.edges(node) {
            let (target, (total, size)) = (graph.targets[edge], so_far[node as usize]);
            let (ours, theirs) = (graph.gain(edge, term), graph.gain(edge, second));
            let (total, size) = (total + (ours + theirs), size + ours.abs() + theirs.abs());
            if target == END {
                let (other, other_total, other_size) = *first_end.get_or_insert(((node, edge), total, size));
                if totals_differ(total, other_total, size + other_size) {
                    let plays = [other, (node, edge)].map(|last| graph.path_through(&[last]));
                    return Err(Obstacle::NotOpposed { plays }.into());
                }
            } else if target as usize == so_far.len() {
                so_far.push((total, size));
            } else if let Some(&(other_total, other_size)) = so_far.get(target as usize)
                && totals_differ(total, other_total, size + other_size)
                && !std::mem::replace(&mut is_endless[target as usize], true)
            {
                // If this search fails, no play ends from any node that it met.
                let open = |node: u32| !std::mem::replace(&mut is_endless[node as usize], true);
                if let Some(rest) = graph.route(std::iter::once(target), open, |target| target == END) {
                    let other = [graph.path_through(&[(node, edge)]), graph.path(&rest)].concat();
                    return Err(Obstacle::NotOpposed { plays: [graph.path_through(&rest), other] }.into());
                }
            }
        }
    }
    Ok(())
}
