//! Passes over a whole graph, one component at a time: chances forwards, and totals backwards.

use std::collections::BTreeMap;

use minmaxer_solve::Limit;

use crate::chain::{Budget, Chain, Solver};
use crate::components::Components;
use crate::graph::{DEAD_END, END, Graph, OPENING};
use crate::question::Fates;

pub struct Flow<'g> {
    pub graph: &'g Graph,
    /// The graph's own, or those with some edges sent to [`END`].
    targets: &'g [u32],
    pub components: Components,
    kinds: Vec<Kind>,
    solvers: BTreeMap<usize, Solver>,
    /// Of the solvers.
    pub bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// One node, to which play never comes back.
    Passing,
    /// One node with an edge to itself.
    Repeating,
    Cycle,
    /// Play never leaves.
    Trap,
}

impl<'g> Flow<'g> {
    pub fn new(graph: &'g Graph, targets: &'g [u32], budget: &mut Budget<'_>) -> Result<Self, Limit> {
        budget.spend(2 * targets.len() as u64)?;
        let components = Components::find(graph.nodes(), |node| &targets[graph.edges(node)], budget.stop);
        let components = components.ok_or(Limit::Stopped)?;
        let (mut kinds, mut solvers, mut bytes) = (Vec::with_capacity(components.count()), BTreeMap::new(), 0);
        let mut places = Vec::new();
        for component in 0..components.count() {
            budget.spend(1)?;
            let members = components.members(component);
            let edges = || members.iter().flat_map(|&node| graph.edges(node as usize));
            let is_inner = |edge: usize| components.of(targets[edge]) == Some(component);
            kinds.push(match *members {
                [node] if !targets[graph.edges(node as usize)].contains(&node) => Kind::Passing,
                _ if edges().all(is_inner) => Kind::Trap,
                [_] => Kind::Repeating,
                _ => Kind::Cycle,
            });
            if kinds[component] != Kind::Cycle {
                continue;
            }
            // The chain, and the room to iterate on it.
            let own_bytes = 32 * edges().count() + 128 * members.len();
            let memory = budget.memory.checked_sub(bytes + own_bytes).ok_or(Limit::Memory)?;
            places.resize(graph.nodes(), 0);
            members.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
            let mut chain = Chain::default();
            for &node in members {
                let mut leaving = 0.0;
                for edge in graph.edges(node as usize) {
                    match is_inner(edge) {
                        true => chain.edge(places[targets[edge] as usize], graph.chances[edge]),
                        false => leaving += graph.chances[edge],
                    }
                }
                chain.end_state(leaving);
            }
            let mut own = Budget { memory, ..*budget };
            let solver = chain.solver(&mut own);
            budget.work = own.work;
            let solver = solver?;
            bytes += solver.bytes() + 200;
            solvers.insert(component, solver);
        }
        Ok(Flow { graph, targets, components, kinds, solvers, bytes })
    }

    pub fn is_cyclic(&self, component: usize) -> bool {
        self.kinds[component] != Kind::Passing
    }

    /// The most chance that [`circulate`](Self::circulate) loses, over all components.
    pub fn unfollowed(&self) -> f64 {
        if self.solvers.values().any(Solver::iterates) { 1e-30 } else { 0.0 }
    }

    pub fn has_trap(&self) -> bool {
        self.kinds.contains(&Kind::Trap)
    }

    /// Turns the chance of coming into a component at each of its nodes into the mean number of visits there.
    #[inline]
    pub fn circulate(&self, component: usize, chances: &mut [f64], budget: &mut Budget<'_>) -> Result<(), Limit> {
        match self.kinds[component] {
            Kind::Passing | Kind::Trap => Ok(()),
            _ => {
                self.solve(component, chances, |solver, own| solver.visits(own, budget).map(drop).map_err(Limit::from))
            }
        }
    }

    /// The mean number of visits to each node outside a trap, and how plays turn out.
    pub fn forwards(&self, budget: &mut Budget<'_>) -> Result<(Vec<f64>, Fates), Limit> {
        let (mut visits, mut fates) = (vec![0.0; self.graph.nodes()], Fates::default());
        visits[OPENING] = 1.0;
        for component in (0..self.components.count()).rev() {
            self.circulate(component, &mut visits, budget)?;
            for &node in self.components.members(component) {
                let (own, edges) = (visits[node as usize], self.graph.edges(node as usize));
                budget.spend(edges.len() as u64)?;
                if self.kinds[component] == Kind::Trap {
                    fates.endless += own;
                    continue;
                }
                for edge in edges {
                    let target = self.targets[edge];
                    *match target {
                        END => &mut fates.finished,
                        DEAD_END => &mut fates.dead_end,
                        _ if self.is_cyclic(component) && self.components.of(target) == Some(component) => continue,
                        _ => visits.get_mut(target as usize).unwrap_or(&mut fates.unfollowed),
                    } += own * self.graph.chances[edge];
                }
            }
        }
        Ok((visits, fates))
    }

    /// For each node, the mean total of what is `earned` on the edges from there on. It is given the node and the
    /// edge. Nothing is earned in a trap.
    pub fn backwards(&self, earned: impl Fn(usize, usize) -> f64, budget: &mut Budget<'_>) -> Result<Vec<f64>, Limit> {
        let mut totals = vec![0.0; self.graph.nodes()];
        let mut own = Vec::new();
        for component in (0..self.components.count()).filter(|&component| self.kinds[component] != Kind::Trap) {
            let members = self.components.members(component);
            own.clear();
            for &node in members {
                let edges = self.graph.edges(node as usize);
                budget.spend(edges.len() as u64)?;
                // The component's own totals are still 0.
                let later = |edge: usize| totals.get(self.targets[edge] as usize).copied().unwrap_or(0.0);
                own.push(
                    edges.map(|edge| self.graph.chances[edge] * (earned(node as usize, edge) + later(edge))).sum(),
                );
            }
            members.iter().zip(&own).for_each(|(&node, &total)| totals[node as usize] = total);
            if self.is_cyclic(component) {
                self.solve(component, &mut totals, |solver, own| solver.totals(own, budget).map_err(Limit::from))?;
            }
        }
        Ok(totals)
    }

    fn solve(
        &self,
        component: usize,
        all: &mut [f64],
        solve: impl FnOnce(&Solver, &mut [f64]) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let members = self.components.members(component);
        if let [node] = *members {
            let leaving = self.graph.edges(node as usize).filter(|&edge| self.targets[edge] != node);
            all[node as usize] /= leaving.map(|edge| self.graph.chances[edge]).sum::<f64>();
        } else {
            let mut own: Vec<f64> = members.iter().map(|&node| all[node as usize]).collect();
            solve(&self.solvers[&component], &mut own)?;
            members.iter().zip(own).for_each(|(&node, value)| all[node as usize] = value);
        }
        // Play can stay for longer than a real can tell.
        if members.iter().all(|&node| all[node as usize].is_finite()) { Ok(()) } else { Err(Limit::Length) }
    }
}
