//! When each decision is made and each node worked out, so that little is carried from one choice to the next.
//!
//! Plays merge where all that they carry is equal. So a node is worked out as soon as its last decision is made, which
//! lets go of what it was made from; unless that has to be carried anyway, and then it waits until it is needed.

use crate::decisions::Decision;
use crate::graph::{Graph, Number};

pub(super) struct Schedule {
    /// The decisions, as they are made.
    pub order: Vec<usize>,
    /// The nodes that are worked out before any decision, and then those after each.
    pub stages: Vec<Vec<usize>>,
    pub most_carried: usize,
    stage_of: Vec<usize>,
    /// Over all choices.
    all_carried: usize,
}

impl Schedule {
    /// Of the decisions row by row, column by column, or the most far-reaching first.
    pub fn best(
        graph: &Graph,
        decisions: &[Decision],
        tests: impl Iterator<Item = Number>,
        score: Option<Number>,
    ) -> Schedule {
        let roots: Vec<usize> = tests.chain(score).filter_map(Number::node).collect();
        // The longest way from each node to a root, or 0 for one that nothing needs.
        let mut reach = vec![0; graph.nodes.len()];
        roots.iter().for_each(|&root| reach[root] = 1);
        for node in (0..reach.len()).rev() {
            if reach[node] > 0 {
                operands(graph, node).for_each(|operand| reach[operand] = reach[operand].max(reach[node] + 1));
            }
        }
        let needed: Vec<usize> = (decisions.len()..reach.len()).filter(|&node| reach[node] > 0).collect();
        let mut orders: [Vec<usize>; 3] = std::array::from_fn(|_| (0..decisions.len()).collect());
        orders[0].sort_by_key(|&index| decisions[index].cell);
        orders[1].sort_by_key(|&index| {
            (decisions[index].cell.sheet, decisions[index].cell.column, decisions[index].cell.row)
        });
        orders[2].sort_by_key(|&index| (std::cmp::Reverse(reach[index]), decisions[index].cell));
        let schedules = orders.into_iter().map(|order| Schedule::of(graph, order, &needed, &roots));
        schedules.min_by_key(|schedule| schedule.all_carried).expect("there are three")
    }

    fn of(graph: &Graph, order: Vec<usize>, needed: &[usize], roots: &[usize]) -> Schedule {
        let mut stage_of = vec![0; graph.nodes.len()];
        order.iter().enumerate().for_each(|(place, &index)| stage_of[index] = place + 1);
        for &node in needed {
            stage_of[node] = operands(graph, node).map(|operand| stage_of[operand]).max().unwrap_or(0);
        }
        let last_uses = |stage_of: &[usize]| {
            let mut last = stage_of.to_vec();
            for &node in needed {
                operands(graph, node).for_each(|operand| last[operand] = last[operand].max(stage_of[node]));
            }
            last
        };
        // The last stage in which a node could be worked out from what is carried anyway.
        let (last_use, mut latest) = (last_uses(&stage_of), stage_of.clone());
        for &node in needed {
            latest[node] =
                operands(graph, node).map(|operand| latest[operand].max(last_use[operand])).min().unwrap_or(0);
        }
        roots.iter().for_each(|&root| latest[root] = stage_of[root]);
        for &node in needed.iter().rev() {
            stage_of[node] = stage_of[node].max(latest[node]);
            operands(graph, node).for_each(|operand| latest[operand] = latest[operand].min(stage_of[node]));
        }

        let (last_use, mut changes) = (last_uses(&stage_of), vec![0_isize; order.len() + 1]);
        for &node in order.iter().chain(needed) {
            changes[stage_of[node]] += 1;
            changes[last_use[node]] -= 1;
        }
        let carried: Vec<usize> =
            changes.into_iter().scan(0, |count, change| Some((*count += change, *count as usize).1)).collect();
        let mut stages = vec![Vec::new(); order.len() + 1];
        needed.iter().for_each(|&node| stages[stage_of[node]].push(node));
        let (most_carried, all_carried) = (carried.iter().copied().max().unwrap_or(0), carried.iter().sum());
        Schedule { order, stages, most_carried, stage_of, all_carried }
    }

    pub fn stage(&self, number: Number) -> usize {
        number.node().map_or(0, |node| self.stage_of[node])
    }
}

fn operands(graph: &Graph, node: usize) -> impl Iterator<Item = usize> {
    graph.nodes[node].operands.into_iter().filter_map(Number::node)
}
