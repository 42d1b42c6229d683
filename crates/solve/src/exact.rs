//! The exact search, and the only source of proofs that a plan is best or that there is none.
//!
//! It goes by layers, and starts again with a graph if positions turn out to recur. If the graph does not fit and
//! has no loops, it goes back to layers, which repeat work but keep little. Both pick the same plan.

use minmaxer_game::{Fault, LONGEST_PLAY};

use crate::aside::{Aside, Room};
use crate::bounds::{Bounds, Tally};
use crate::graph::{Extent, Graph, Paths};
use crate::growth::growth;
use crate::layers::{Layers, Stage};
use crate::recurrence::Recurrence;
use crate::rules::{Rules, Snag, keep_better};
use crate::task::Manner;
use crate::{Bounding, Finding, Growth, Limit, Plan, Trouble};

/// Paths are sought in an unfinished graph each time it has grown by this factor, which adds a seventh to their cost.
const GRAPH_GROWTH: usize = 8;
/// Tracing a plan takes a step for each choice, so it waits for so many steps of search for each.
const STEPS_PER_TRACE: u64 = 16;

pub struct Exact<'a> {
    pub rules: Rules<'a>,
    memory: usize,
    method: Method,
    bounds: Option<Bounds<'a>>,
    /// Whether the next layer is merged, and waits for the bounds to thin it.
    is_thinning: bool,
    aside: Aside<'a>,
    pub best: Option<Plan>,
    /// The steps that had been taken when `best` was last traced.
    traced_at: u64,
    pub positions: u64,
    pub depth: usize,
    /// Whether some choice ranges over an interval, of which only the ends are tried.
    pub continuous: bool,
}

enum Method {
    /// With a watch for recurring positions, unless the graph has been tried.
    Layers(Box<Layers>, Option<Recurrence>),
    /// With the number of edges at which paths are next sought.
    Graph(Box<Graph>, usize),
    GivenUp(Limit, Vec<Growth>),
}

type Verdict = Result<Option<Finding>, Trouble>;

impl<'a> Exact<'a> {
    pub fn new(rules: Rules<'a>, bounding: Option<Bounding<'a>>, memory: usize) -> Self {
        let bounds = bounding.filter(|_| !rules.opening.results.is_empty()).map(|own| Bounds::new(own, memory));
        let method = Method::Layers(Box::new(Layers::new(&rules, memory, Manner::Every)), Some(Recurrence::default()));
        Exact {
            rules,
            memory,
            method,
            bounds,
            is_thinning: false,
            aside: Aside::new(),
            best: None,
            traced_at: 0,
            positions: 1,
            depth: 0,
            continuous: false,
        }
    }

    /// What made the search give up, if it has.
    pub fn limit(&self) -> Option<Limit> {
        if let Method::GivenUp(limit, _) = self.method { Some(limit) } else { None }
    }

    /// One that keeps to layers, even if positions recur.
    pub fn by_layers(rules: Rules<'a>, bounding: Bounding<'a>, memory: usize) -> Self {
        let method = Method::Layers(Box::new(Layers::new(&rules, memory, Manner::Every)), None);
        Exact { method, ..Exact::new(rules, Some(bounding), memory) }
    }

    pub fn bounded(&self) -> Tally {
        self.bounds.iter().fold(self.aside.tally, |tally, bounds| tally.and(bounds.tally))
    }

    /// Whether it is at work on a bound that looks like coming to a proof.
    pub fn is_closing_in(&self) -> bool {
        self.bounds.as_ref().is_some_and(Bounds::is_closing_in)
    }

    /// The positions that are being expanded.
    pub fn width(&self) -> usize {
        match &self.method {
            Method::Layers(layers, _) => layers.current.len(),
            Method::Graph(graph, _) => graph.frontier.len(),
            Method::GivenUp(..) => 0,
        }
    }

    /// Searches for about `allowance` steps. Only tracing a plan, or a batch of work on bounds, goes beyond that.
    /// `best` is the best plan that any method has found.
    pub fn advance(&mut self, allowance: u64, best: Option<&Plan>) -> Verdict {
        if let (Some(bounds), Some(best)) = (&mut self.bounds, best) {
            bounds.know(&best.results, best.branches.len());
        }
        let until = self.rules.steps() + allowance;
        if let (Method::Graph(graph, _), Some(bounds), Some(best)) = (&self.method, &self.bounds, best) {
            let room = Room { all: self.memory, taken: graph.bytes() };
            let verdict = self.aside.advance(&self.rules, bounds.bounding, room, allowance, best)?;
            keep_better(&mut self.best, self.aside.best.take().as_ref());
            if verdict.is_some() {
                return Ok(verdict);
            }
        }
        while self.rules.steps() < until && !self.rules.stopped() {
            let allowance = until - self.rules.steps();
            let verdict = match self.method {
                Method::Layers(..) if self.is_thinning => self.finish_layer()?,
                Method::Layers(..) => self.advance_layers(allowance)?,
                Method::Graph(..) => self.advance_graph(allowance)?,
                Method::GivenUp(..) => break,
            };
            if verdict.is_some() || (self.best.is_some() && self.rules.opening.results.is_empty()) {
                return Ok(verdict);
            }
        }
        if self.rules.steps() - self.traced_at >= STEPS_PER_TRACE * self.depth as u64 {
            self.trace_best()?;
        }
        Ok(None)
    }

    /// Frees the positions, after taking from them the best plan and what made them many.
    pub fn give_up(&mut self, limit: Limit) -> Verdict {
        self.trace_best()?;
        self.bounds.iter_mut().for_each(Bounds::clear);
        self.aside.close();
        let shape = self.rules.game.shape();
        let (verdict, growth) = match &self.method {
            Method::Layers(layers, _) => {
                let [current, next] =
                    [&layers.current, &layers.next].map(|layer| growth(shape, &layer.blocks, 0..usize::MAX));
                let values = |growth: &[Growth]| growth.iter().map(|growth| growth.values).sum::<usize>();
                (None, if values(&next) > values(&current) { next } else { current })
            }
            Method::Graph(graph, _) => {
                let growth = growth(shape, &graph.positions.blocks, graph.frontier.clone());
                (self.judge_graph(false)?, growth)
            }
            Method::GivenUp(..) => return Ok(None),
        };
        self.method = Method::GivenUp(if self.continuous { Limit::Continuous } else { limit }, growth);
        Ok(verdict)
    }

    pub fn growth(&self) -> Vec<Growth> {
        if let Method::GivenUp(_, growth) = &self.method { growth.clone() } else { Vec::new() }
    }

    fn advance_layers(&mut self, allowance: u64) -> Verdict {
        let Method::Layers(layers, recurrence) = &mut self.method else { return Ok(None) };
        let stage = layers.advance(&self.rules, allowance)?;
        self.continuous |= layers.continuous;
        if layers.ending.is_some() && self.rules.opening.results.is_empty() {
            return self.trace_best().map(|()| None);
        }
        match stage {
            Stage::Expanding => return Ok(None),
            Stage::OutOfMemory => return self.give_up(Limit::Memory),
            Stage::Merged => self.depth = layers.depth() + 1,
        }
        if let (Some(recurrence), Some((least, others))) = (recurrence, layers.landmarks()) {
            recurrence.add_layer(layers.next.len(), least, others);
        }
        self.finish_layer()
    }

    fn finish_layer(&mut self) -> Verdict {
        let Method::Layers(layers, recurrence) = &mut self.method else { return Ok(None) };
        // Of an interval only the ends are tried, so the layer does not hold all that can be reached.
        if let Some(bounds) = self.bounds.as_mut().filter(|_| !self.continuous && layers.next.len() > 0) {
            if let Some(ending) = layers.ending.as_ref() {
                bounds.know(&ending.results, self.depth);
            }
            self.is_thinning = !bounds.thin(&self.rules, layers, &mut self.best)?;
            if self.is_thinning {
                return Ok(None);
            }
        }
        let positions = layers.next.len();
        if positions == 0 && self.continuous {
            return self.give_up(Limit::Continuous);
        }
        if positions == 0 {
            let tied = layers.ending.as_ref().map(|ending| ending.tied);
            return match layers.plan(&self.rules)? {
                Some(plan) => Ok(Some(Finding::Proven { plan, tied })),
                None => infeasible(&self.rules, layers.dead_end.take()),
            };
        }
        self.positions += positions as u64;
        let held = recurrence.as_ref().map_or(0, Recurrence::bytes) + self.bounds.as_ref().map_or(0, Bounds::bytes);
        layers.memory = self.memory.saturating_sub(held);
        layers.descend(&self.rules);
        if recurrence.as_ref().is_some_and(Recurrence::is_common) {
            self.trace_best()?;
            self.bounds.iter_mut().for_each(Bounds::clear);
            self.method = Method::Graph(Box::new(Graph::new(&self.rules, self.memory)), 0);
        } else if self.depth == LONGEST_PLAY {
            return self.give_up(Limit::Length);
        }
        Ok(None)
    }

    fn advance_graph(&mut self, allowance: u64) -> Verdict {
        let Method::Graph(graph, next_look) = &mut self.method else { return Ok(None) };
        let extent = graph.advance(&self.rules, allowance)?;
        self.continuous |= graph.continuous;
        self.positions = graph.positions.len() as u64;
        self.depth = self.depth.max(graph.depth);
        match extent {
            Extent::OutOfMemory if graph.is_free_of_loops(&self.rules) => {
                self.aside.close();
                self.method = Method::Layers(Box::new(Layers::new(&self.rules, self.memory, Manner::Every)), None);
                Ok(None)
            }
            Extent::OutOfMemory => self.give_up(Limit::Memory),
            Extent::Complete if self.continuous => self.give_up(Limit::Continuous),
            Extent::Complete => self.judge_graph(true),
            Extent::Growing if graph.depth == LONGEST_PLAY => self.give_up(Limit::Length),
            Extent::Growing if graph.has_ending && graph.edges() >= *next_look => {
                *next_look = GRAPH_GROWTH * graph.edges();
                self.judge_graph(false)
            }
            Extent::Growing => Ok(None),
        }
    }

    /// A part of the graph can give a plan, or show the first term to be unbounded. All else needs the whole.
    fn judge_graph(&mut self, is_whole: bool) -> Verdict {
        let Method::Graph(graph, _) = &self.method else { return Ok(None) };
        match graph.paths(&self.rules) {
            Paths::Best { path, .. } if path.len() > LONGEST_PLAY && is_whole => self.give_up(Limit::Length),
            Paths::Best { path, tied } if is_whole => {
                let plan = self.rules.follow(&path)?;
                Ok(Some(Finding::Proven { tied: (!plan.results.is_empty()).then_some(tied), plan }))
            }
            Paths::Best { path, .. } if path.len() <= LONGEST_PLAY => {
                keep_better(&mut self.best, Some(&self.rules.follow(&path)?));
                Ok(None)
            }
            Paths::Unbounded { lead, round, term } if is_whole || term == 0 => {
                let mut branches = self.rules.follow(&[&lead[..], &round].concat())?.branches;
                Ok(Some(Finding::Unbounded { round: branches.split_off(lead.len()), lead: branches }))
            }
            Paths::Inexact { path } if is_whole => Err(self.rules.trouble(Snag::Fault(Fault::Inexact), &path)),
            Paths::NoEnd if is_whole => infeasible(&self.rules, graph.dead_end()),
            _ => Ok(None),
        }
    }

    fn trace_best(&mut self) -> Result<(), Trouble> {
        if let Method::Layers(layers, _) = &mut self.method
            && layers.ending_is_new
        {
            keep_better(&mut self.best, layers.plan(&self.rules)?.as_ref());
            self.traced_at = self.rules.steps();
        }
        Ok(())
    }
}

fn infeasible(rules: &Rules<'_>, dead_end: Option<Vec<u32>>) -> Verdict {
    let example = dead_end.map(|path| rules.follow(&path)).transpose()?;
    Ok(Some(Finding::Infeasible { example: example.map(|plan| plan.branches) }))
}
