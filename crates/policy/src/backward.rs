//! Backward induction: each node, or each group of nodes that can reach each other, is solved after all that it leads
//! to.

use minmaxer_odds::chain::Budget;
use minmaxer_odds::components::Components;
use minmaxer_solve::Limit;

use crate::blunders;
use crate::cycles::{OUTSIDE, Play, Role, Term, Web};
use crate::floors::Floors;
use crate::graph::Graph;
use crate::meter::{Halt, Meter};
use crate::regions::weigh_entries;
use crate::rules::Mover;
use crate::table::NONE;
use crate::values::{Values, Worths};
use crate::worth::{Worth, weigh};

/// Entries of regions wait to be weighed together, until one is needed or their templates have so many edges. That
/// many take a few hundredths of a second, which cannot be stopped.
const MOST_WAITING_EDGES: usize = 1 << 24;
const NODES_BETWEEN_REPORTS: usize = 1 << 16;

/// Fills in `values`. After a halt, those that it holds are right.
pub fn solve(graph: &Graph<'_>, values: &mut Values, meter: &Meter<'_>) -> Result<(), Halt> {
    let nodes = 0..graph.nodes.len() as u32;
    let targets = |node: usize| &graph.targets[graph.edges(node as u32)];
    let leads_on = nodes.clone().all(|node| targets(node as usize).iter().all(|&target| target > node));
    let parts = match leads_on {
        true => None,
        false => Some(Components::find(nodes.len(), targets, meter.watch.stop).ok_or(Limit::Stopped)?),
    };
    let order = parts.as_ref().map(|parts| order(graph, parts)).transpose()?.unwrap_or_default();
    values.choices = vec![NONE; nodes.len()];
    let mut pass = Pass {
        graph,
        meter,
        side: Mover::First,
        worths: Worths::unknown(graph),
        values,
        budget: meter.budget(0),
        other_bytes: graph.bytes_with(0, 0, 0) + parts.as_ref().map_or(0, |parts| parts.bytes() + 8 * nodes.len()),
        waiting: Vec::new(),
        waiting_edges: 0,
        places: Vec::new(),
        floors: None,
        profits: false,
        scratch: vec![Worth::default(); graph.rules.terms],
        done: 0,
    };
    let run = |pass: &mut Pass<'_, '_>| {
        let passed = match &parts {
            None => nodes.clone().rev().try_for_each(|node| pass.solve(&[node])),
            Some(parts) => order.iter().try_for_each(|&part| pass.solve(parts.members(part as usize))),
        };
        pass.weigh_waiting();
        passed
    };
    let mut passed = run(&mut pass);
    if pass.floors.is_none() {
        pass.values.sides.push(pass.worths);
        return passed;
    }
    passed = passed.and_then(|()| pass.solve_other_side(&run));
    if passed.is_err() {
        // One side's worths say little without the other's.
        *pass.values = Values::default();
    }
    passed
}

/// With regions, components go by their distance from the end, so that many entries are ready at once.
fn order(graph: &Graph<'_>, parts: &Components) -> Result<Vec<u32>, Halt> {
    let mut order: Vec<u32> = (0..parts.count() as u32).collect();
    if graph.regions.are_used() {
        let mut heights = vec![0u32; parts.count()];
        for part in 0..parts.count() {
            for &node in parts.members(part) {
                for next in graph.edges(node).filter_map(|edge| parts.of(graph.targets[edge])) {
                    if next != part {
                        heights[part] = heights[part].max(heights[next] + 1);
                    } else if graph.nodes[node as usize].template != NONE {
                        return Err(Halt::CycleThroughRegion);
                    }
                }
            }
        }
        order.sort_by_key(|&part| heights[part as usize]);
    }
    Ok(order)
}

/// Finds what one side can secure.
struct Pass<'a, 'g> {
    graph: &'a Graph<'g>,
    meter: &'a Meter<'a>,
    side: Mover,
    worths: Worths,
    values: &'a mut Values,
    budget: Budget<'a>,
    other_bytes: usize,
    waiting: Vec<u32>,
    waiting_edges: usize,
    /// Each node's number within the cycle that is being solved.
    places: Vec<u32>,
    /// Looked for once two players can keep play going for ever.
    floors: Option<Option<Floors>>,
    /// Whether the other side's blunders count as ways out of a cycle.
    profits: bool,
    scratch: Vec<Worth>,
    done: usize,
}

impl Pass<'_, '_> {
    /// After the first side's pass. If the two do not meet, each tries again with the help of the other's blunders.
    fn solve_other_side(&mut self, run: &dyn Fn(&mut Self) -> Result<(), Halt>) -> Result<(), Halt> {
        let graph = self.graph;
        self.values.sides.push(std::mem::replace(&mut self.worths, Worths::unknown(graph)));
        self.side = Mover::Second;
        run(self)?;
        self.values.sides.push(std::mem::replace(&mut self.worths, Worths::unknown(graph)));
        // Where there are floors, no cycle gains.
        self.profits = matches!(self.floors, Some(None));
        self.other_bytes += 9 * graph.nodes.len();
        for side in [Mover::First, Mover::Second] {
            if self.profits && !self.values.sides[0].meets(&self.values.sides[1], 0) {
                let (cautious, stalls) = (self.values.choices.clone(), self.values.stalls.len());
                self.side = side;
                run(self)?;
                self.values.stalls.truncate(stalls);
                let bold = std::mem::replace(&mut self.values.choices, cautious);
                blunders::adopt(graph, side, (&self.worths, &bold), self.values);
            }
        }
        Ok(())
    }

    fn solve(&mut self, members: &[u32]) -> Result<(), Halt> {
        let graph = self.graph;
        self.meter.poll()?;
        self.done += members.len();
        if self.done >= NODES_BETWEEN_REPORTS {
            self.done = 0;
            self.meter.report();
        }
        let targets = || members.iter().flat_map(|&node| &graph.targets[graph.edges(node)]);
        if self.waiting_edges >= MOST_WAITING_EDGES
            || !self.waiting.is_empty() && targets().any(|&target| !self.worths.is_known(target))
        {
            self.weigh_waiting();
        }
        let doubt = match *members {
            [node] if graph.nodes[node as usize].template != NONE => {
                self.waiting.push(node);
                self.waiting_edges += graph.regions.sweep_edges(graph.nodes[node as usize]) * graph.rules.terms;
                0.0
            }
            [node] if !graph.targets[graph.edges(node)].contains(&node) => {
                self.weigh_node(node);
                0.0
            }
            _ => self.solve_cycle(members)?,
        };
        let doubts = &mut self.values.doubts;
        if doubt > 0.0 || !doubts.is_empty() {
            doubts.resize(graph.nodes.len(), 0.0);
            let beyond = targets().filter_map(|&target| doubts.get(target as usize)).fold(0.0, |a, &b| b.max(a));
            members.iter().for_each(|&node| doubts[node as usize] = doubts[node as usize].max(beyond + doubt as f32));
        }
        Ok(())
    }

    fn weigh_waiting(&mut self) {
        weigh_entries(self.graph, &mut self.waiting, &mut self.worths);
        self.waiting.clear();
        self.waiting_edges = 0;
    }

    #[inline]
    fn weigh_node(&mut self, node: u32) {
        let (graph, edges) = (self.graph, self.graph.edges(node));
        let branch = |index, term| self.worths.of_edge(graph, edges.start + index, term);
        let mover = graph.nodes[node as usize].mover;
        let best = weigh(mover, edges.len(), |index| graph.chance(edges.start + index), branch, &mut self.scratch);
        self.worths.at_mut(node).copy_from_slice(&self.scratch);
        self.choose(node, best as u32);
    }

    /// The second pass only changes how the second player plays.
    fn choose(&mut self, node: u32, option: u32) {
        if self.side == Mover::First || self.graph.nodes[node as usize].mover == Mover::Second {
            self.values.choices[node as usize] = option;
        }
    }

    /// Returns the doubt that it adds.
    fn solve_cycle(&mut self, members: &[u32]) -> Result<f64, Halt> {
        let (graph, side, sign) = (self.graph, self.side, self.side.sign());
        let web = self.web(members)?;
        let role = |&node: &u32| match graph.nodes[node as usize].mover {
            Mover::Luck => Role::Luck,
            mover if mover == side => Role::Own,
            _ => Role::Other,
        };
        let mut play = Play::new(&web, members.iter().map(role).collect(), graph.rules.opposed);
        if play.may_stall && graph.rules.opposed && self.floors.is_none() {
            if graph.regions.are_used() {
                return Err(Halt::CycleThroughRegion);
            }
            // There will be floors, and worths for the second side.
            self.other_bytes += graph.nodes.len() * (8 + 24 * graph.rules.terms);
            self.leave_room(0)?;
            self.floors = Some(Floors::new(graph, self.meter)?);
        }
        let term = |term: usize| {
            let mut earned = Vec::with_capacity(web.links.len());
            for (edge, link) in members.iter().flat_map(|&node| graph.edges(node)).zip(&web.links) {
                let beyond = match link.target {
                    OUTSIDE if self.is_blunder(members[link.source as usize], edge) => {
                        self.bounds().of(graph.targets[edge], term)
                    }
                    OUTSIDE => self.worths.of(graph.targets[edge], term),
                    _ => Worth::default(),
                };
                earned.push(beyond.after(graph.gain(edge, term)).signed(sign));
            }
            Term { earned, values: vec![Worth::default(); members.len()] }
        };
        let mut terms: Vec<Term> = (0..graph.rules.terms).map(term).collect();
        let floors = self.floors.as_ref().and_then(Option::as_ref);
        let floor =
            floors.map(|floors| move |node: u32, term| floors.worth(side, members[node as usize], term).signed(sign));
        play.solve(&mut terms, floor.as_ref().map(|floor| floor as _), &mut self.budget)?;

        for (place, &node) in (0..).zip(members) {
            let worths = self.worths.at_mut(node).iter_mut().zip(&terms);
            worths.for_each(|(worth, term)| *worth = term.values[place as usize].signed(sign));
            self.choose(node, play.picks[place as usize] - web.links_of(place).start);
        }
        self.values.stalls.extend(play.stalls.iter().map(|&place| members[place as usize]));
        let to_move = |&link: &u32| {
            let node = members[web.source(link) as usize];
            (node, graph.edges(node).start + (link - web.links_of(web.source(link)).start) as usize)
        };
        self.values.rounds.extend(play.rounds.iter().map(|(term, links)| (*term, links.iter().map(to_move).collect())));
        Ok(play.doubt)
    }

    fn web(&mut self, members: &[u32]) -> Result<Web, Limit> {
        let graph = self.graph;
        let links: usize = members.iter().map(|&node| graph.edges(node).len()).sum();
        // Each term, and two copies for trials.
        let in_terms = (members.len() + links) * size_of::<Worth>() * (graph.rules.terms + 2);
        self.leave_room(in_terms + members.len() * Web::BYTES_FOR_EACH_NODE + links * Web::BYTES_FOR_EACH_LINK)?;
        self.places.resize(graph.nodes.len(), OUTSIDE);
        (0..).zip(members).for_each(|(place, &node)| self.places[node as usize] = place);
        let link = |node: u32, edge: usize| {
            let inside = self.places.get(graph.targets[edge] as usize).filter(|_| !self.is_blunder(node, edge));
            (*inside.unwrap_or(&OUTSIDE), graph.chance(edge))
        };
        let has_luck = members.iter().any(|&node| graph.nodes[node as usize].mover == Mover::Luck);
        let web = Web::new(
            members.len(),
            |place| graph.edges(members[place]).map(move |edge| link(members[place], edge)),
            has_luck,
        );
        members.iter().for_each(|&node| self.places[node as usize] = OUTSIDE);
        Ok(web)
    }

    /// What the other side can hold this one to.
    fn bounds(&self) -> &Worths {
        &self.values.sides[usize::from(self.side == Mover::First)]
    }

    fn is_blunder(&self, node: u32, edge: usize) -> bool {
        self.profits && blunders::is_blunder(self.graph, self.side, self.bounds(), (node, edge))
    }

    /// Gives the linear solver whatever is left after so many more bytes.
    fn leave_room(&mut self, bytes: usize) -> Result<(), Limit> {
        let in_worths = self.graph.nodes.len() * self.graph.rules.terms * size_of::<Worth>();
        let used = self.other_bytes + self.values.bytes() + in_worths + bytes;
        self.budget.memory = self.meter.settings.memory.checked_sub(used).ok_or(Limit::Memory)?;
        Ok(())
    }
}
