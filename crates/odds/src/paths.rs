//! Finds the branches that lead to a mistake. The graph does not keep branches, so they are taken again.

use std::collections::VecDeque;

use minmaxer_game::{Branch, Branches, Pause};
use minmaxer_solve::Obstacle;

use crate::explore::Explorer;
use crate::graph::{DEAD_END, OPENING};

const UNREACHED: u32 = u32::MAX;

impl Explorer<'_> {
    /// One of the shortest.
    pub fn path_to(&self, node: usize) -> Vec<Branch> {
        let before = |&node: &u32| (node as usize != OPENING).then(|| self.arrivals[node as usize].from);
        let mut nodes: Vec<u32> = std::iter::successors(Some(node as u32), before).collect();
        nodes.pop();
        nodes.reverse();
        self.branches_along(&nodes)
    }

    pub fn path_through(&self, node: usize, branch: Branch) -> Vec<Branch> {
        self.path_to(node).into_iter().chain((node != OPENING).then_some(branch)).collect()
    }

    /// A position that was first reached before any luck may also be reached after some. A dead end that follows it is
    /// then a mistake, which only the whole graph shows.
    pub fn forbidden_dead_end(&self) -> Option<Obstacle> {
        let graph = &self.graph;
        if !graph.targets.contains(&DEAD_END) {
            return None;
        }
        let mut waiting: VecDeque<u32> =
            (0..graph.nodes() as u32).filter(|&node| self.arrivals[node as usize].binds).collect();
        let mut from = vec![UNREACHED; graph.nodes()];
        waiting.iter().for_each(|&node| from[node as usize] = node);
        while let Some(node) = waiting.pop_front() {
            for &target in &graph.targets[graph.edges(node as usize)] {
                if target == DEAD_END {
                    let before = |&node: &u32| Some(from[node as usize]).filter(|&before| before != node);
                    let mut nodes: Vec<u32> = std::iter::successors(Some(node), before).collect();
                    nodes.reverse();
                    nodes.push(DEAD_END);
                    let path = [self.path_to(nodes[0] as usize), self.branches_along(&nodes)].concat();
                    return Some(Obstacle::DeadEnd { path });
                }
                if from.get(target as usize) == Some(&UNREACHED) {
                    from[target as usize] = node;
                    waiting.push_back(target);
                }
            }
        }
        None
    }

    /// A choice with no option comes to its dead end without a branch.
    fn branches_along(&self, nodes: &[u32]) -> Vec<Branch> {
        let shape = self.game.shape();
        let (mut branches, mut at, mut gains) = (Branches::default(), vec![0; shape.size], vec![0.0; shape.results]);
        let between = |&[node, next]: &[u32; 2]| {
            let position = self.positions.get(node as usize);
            self.game.branches(position, &mut branches).ok()?;
            branches.iter().find(|&branch| {
                at.copy_from_slice(position);
                gains.fill(0.0);
                match self.game.step(&mut at, branch, &mut gains) {
                    Ok(Pause::DeadEnd) => next == DEAD_END,
                    Ok(Pause::End) | Err(_) => false,
                    Ok(_) => next != DEAD_END && at == self.positions.get(next as usize),
                }
            })
        };
        nodes.array_windows().filter_map(between).collect()
    }
}
