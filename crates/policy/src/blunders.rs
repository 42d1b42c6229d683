//! Cycles that gain for one side, and that the other side would be foolish to go round.
//!
//! A policy that enters such a cycle does not surely end, since the opponent may go round for ever. But a *blunder*, an
//! option that is clearly worse than what the opponent can secure, pays a surplus each time. A player who can end the
//! game at some finite price may thus wait until the surplus covers it, and then end it. So they secure all that they
//! would if blunders ended the game, with a policy that differs from the one given only after very many of those.

use crate::graph::{Graph, Move};
use crate::rules::Mover;
use crate::values::{Values, Worths};

/// As a share of the values' size, or of 1. It is far more than two worths that meet can differ by.
const LEAST_BLUNDER: f64 = 1e-7;

/// Whether a move of the opponent's gives `side` more in the first term than the `bounds` that it can be held to.
pub fn is_blunder(graph: &Graph<'_>, side: Mover, bounds: &Worths, (node, edge): Move) -> bool {
    let (before, after) = (bounds.of(node, 0), bounds.of_edge(graph, edge, 0));
    let surplus = side.sign() * (after.mean - before.mean);
    ![side, Mover::Luck].contains(&graph.nodes[node as usize].mover)
        && surplus.is_finite()
        && surplus > LEAST_BLUNDER * before.size.max(after.size).max(1.0)
}

/// Takes over the worths and choices that `side` has with blunders as ways out, if they hold wherever play can then go:
/// they meet the bounds there, and the side could end the game by itself.
pub fn adopt(graph: &Graph<'_>, side: Mover, (worths, choices): (&Worths, &[u32]), values: &mut Values) {
    let own = usize::from(side == Mover::Second);
    let (mut reached, mut is_reached, mut next) = (vec![0], vec![false; graph.nodes.len()], 0);
    is_reached[0] = true;
    while let Some(&node) = reached.get(next) {
        if !worths.meets(&values.sides[1 - own], node) || !values.sides[own].of(node, 0).mean.is_finite() {
            return;
        }
        let mut targets = &graph.targets[graph.edges(node)];
        if graph.nodes[node as usize].mover == side {
            targets = &targets[choices[node as usize] as usize..][..1];
        }
        for &target in targets {
            if let Some(is_reached @ false) = is_reached.get_mut(target as usize) {
                *is_reached = true;
                reached.push(target);
            }
        }
        next += 1;
    }
    for node in reached {
        (0..).zip(values.sides[own].at_mut(node)).for_each(|(term, worth)| *worth = worths.of(node, term));
        if graph.nodes[node as usize].mover == side {
            values.choices[node as usize] = choices[node as usize];
        }
    }
}
