//! Slow and plain ways to the same answers.

use std::cmp::Ordering;

use crate::tables::{Edge, Node, To};

/// An option for each node.
pub type Picks = Vec<usize>;

pub fn compare(a: &[f64], b: &[f64]) -> Ordering {
    let differing = a.iter().zip(b).find(|(a, b)| (*a - *b).abs() > 1e-9);
    differing.map_or(Ordering::Equal, |(a, b)| a.total_cmp(b))
}

pub fn best(all: impl Iterator<Item = Vec<f64>>, player: u32) -> Option<Vec<f64>> {
    all.max_by(|a, b| if player == 0 { compare(a, b) } else { compare(b, a) })
}

/// For games without cycles. `None` where no allowed play ends.
pub fn expectimax(node: &dyn Fn(usize) -> Node, to: To, terms: usize) -> Option<Vec<f64>> {
    let To::Node(number) = to else { return (to == To::End).then(|| vec![0.0; terms]) };
    let Node { player, edges } = node(number);
    let after = edges.iter().map(|edge| {
        Some(expectimax(node, edge.to, terms)?.iter().zip(&edge.gains).map(|(rest, gain)| rest + gain).collect())
    });
    if let Some(player) = player {
        return best(after.flatten(), player);
    }
    let total: f64 = edges.iter().map(|edge| edge.weight).sum();
    let after: Vec<Vec<f64>> = after.collect::<Option<_>>()?;
    let mean = |term: usize| after.iter().zip(&edges).map(|(after, edge)| after[term] * edge.weight / total).sum();
    Some((0..terms).map(mean).collect())
}

/// Every way in which one player can change these picks.
pub fn policies(nodes: &[Node], player: u32, others: &Picks) -> Vec<Picks> {
    let mut all = vec![others.clone()];
    for (number, node) in nodes.iter().enumerate().filter(|entry| entry.1.player == Some(player)) {
        let with = |picks: &Picks, option| [&picks[..number], &[option], &picks[number + 1..]].concat();
        all = all.iter().flat_map(|picks| (0..node.edges.len().max(1)).map(|option| with(picks, option))).collect();
    }
    all
}

/// The edges that are taken at a node, with their chances.
fn taken(nodes: &[Node], picks: &Picks, number: usize) -> Vec<(usize, f64)> {
    let Node { player, edges } = &nodes[number];
    let total: f64 = edges.iter().map(|edge| edge.weight).sum();
    match player {
        Some(_) if !edges.is_empty() => vec![(picks[number], 1.0)],
        _ => edges.iter().map(|edge| edge.weight / total).enumerate().collect(),
    }
}

/// Everywhere that play can go from a node, the node too.
pub fn reach(from: usize, next: impl Fn(usize) -> Vec<To>) -> Vec<To> {
    let (mut seen, mut place) = (vec![To::Node(from)], 0);
    while let Some(&to) = seen.get(place) {
        for onward in if let To::Node(number) = to { next(number) } else { Vec::new() } {
            if !seen.contains(&onward) {
                seen.push(onward);
            }
        }
        place += 1;
    }
    seen
}

/// What these picks earn from a node, by Gaussian elimination. A play that cannot end is worth `endless`. Without that,
/// picks that may not end earn nothing at all.
pub fn earned(nodes: &[Node], picks: &Picks, from: usize, terms: usize, endless: Option<&[f64]>) -> Option<Vec<f64>> {
    let next = |number: usize| taken(nodes, picks, number).iter().map(|way| nodes[number].edges[way.0].to).collect();
    let (count, reached) = (nodes.len(), reach(from, next));
    if reached.contains(&To::DeadEnd) {
        return None;
    }
    let mut rows = vec![vec![0.0; count + terms]; count];
    for (number, row) in rows.iter_mut().enumerate() {
        row[number] = 1.0;
        if !reached.contains(&To::Node(number)) {
            continue;
        } else if !reach(number, next).contains(&To::End) {
            row[count..].copy_from_slice(endless?);
            continue;
        }
        for (index, chance) in taken(nodes, picks, number) {
            let edge = &nodes[number].edges[index];
            (0..terms).for_each(|term| row[count + term] += chance * edge.gains[term]);
            if let To::Node(target) = edge.to {
                row[target] -= chance;
            }
        }
    }
    for column in 0..count {
        let pivot = (column..count).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()))?;
        rows.swap(column, pivot);
        let unit: Vec<f64> = rows[column].iter().map(|entry| entry / rows[column][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[column] = unit;
    }
    Some(rows[from][count..].to_vec())
}

/// What a player can secure with fixed picks, against the best reply.
pub fn secured_by(
    nodes: &[Node],
    picks: &Picks,
    player: u32,
    terms: usize,
    endless: Option<&[f64]>,
) -> Option<Vec<f64>> {
    let replies = policies(nodes, 1 - player, picks);
    let all: Option<Vec<Vec<f64>>> = replies.iter().map(|picks| earned(nodes, picks, 0, terms, endless)).collect();
    best(all?.into_iter(), 1 - player)
}

pub fn secured(nodes: &[Node], player: u32, terms: usize, endless: Option<&[f64]>) -> Option<Vec<f64>> {
    let own = policies(nodes, player, &vec![0; nodes.len()]);
    best(own.iter().filter_map(|picks| secured_by(nodes, picks, player, terms, endless)), player)
}

/// What one player can earn with plays of at most so many steps, after which they follow the best positional policy.
/// It keeps growing exactly if there is no limit.
pub fn with_memory(nodes: &[Node], steps: usize) -> Option<f64> {
    let all = policies(nodes, 0, &vec![0; nodes.len()]);
    let positional = |from| best(all.iter().filter_map(|picks| earned(nodes, picks, from, 1, None)), 0);
    let mut values: Vec<f64> =
        (0..nodes.len()).map(|from| positional(from).map_or(f64::NEG_INFINITY, |v| v[0])).collect();
    for _ in 0..steps {
        let step = |node: &Node| {
            let total: f64 = node.edges.iter().map(|edge| edge.weight).sum();
            let after = node.edges.iter().map(|edge| match edge.to {
                To::Node(target) => (edge.gains[0] + values[target], edge.weight / total),
                To::End => (edge.gains[0], edge.weight / total),
                _ => (f64::NEG_INFINITY, 1.0),
            });
            match node.player {
                Some(_) => after.map(|way| way.0).fold(f64::NEG_INFINITY, f64::max),
                None => after.map(|way| way.0 * way.1).sum(),
            }
        };
        values = nodes.iter().map(step).collect();
    }
    Some(values[0]).filter(|value| value.is_finite())
}

/// The first term under the best play of two, where a play is cut off after so many steps for this last gain.
pub fn for_long(nodes: &[Node], steps: usize, cut_off: f64) -> f64 {
    let mut values = vec![cut_off; nodes.len()];
    for _ in 0..steps {
        let step = |node: &Node| {
            let worth = |edge: &Edge| edge.gains[0] + if let To::Node(target) = edge.to { values[target] } else { 0.0 };
            let (edges, total) = (node.edges.iter(), node.edges.iter().map(|edge| edge.weight).sum::<f64>());
            match node.player {
                Some(0) => edges.map(worth).fold(f64::NEG_INFINITY, f64::max),
                Some(_) => edges.map(worth).fold(f64::INFINITY, f64::min),
                None => edges.map(|edge| worth(edge) * edge.weight / total).sum(),
            }
        };
        values = nodes.iter().map(step).collect();
    }
    values[0]
}
