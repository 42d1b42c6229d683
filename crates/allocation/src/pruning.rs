//! Exact search over boxes of options: each is narrowed, dropped if it cannot beat the best point, and else split.
//!
//! The box with the highest bound goes first, and the search dives from there. It proves a continuous formula only
//! where the bounds close by themselves, as they do when nothing is allowed.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use minmaxer_game::{allowance, compare_terms};

use crate::formula::{FAR, Formula, Id, Interval, LARGEST_WHOLE, Narrowing, Pull, Variable};
use crate::tally::Tally;
use crate::turns::Proof;

/// With so many ranges kept, at 24 bytes each, the search goes depth first.
const MOST_KEPT_RANGES: usize = 4_000_000;
/// A real range is not split below this share of its size.
const FINEST: f64 = 1e-11;
/// A pass over intervals takes about so many times as long as one over values.
const COST_OF_INTERVALS: u64 = 3;

pub(crate) struct Pruning<'f> {
    formula: &'f Formula,
    narrowing: Narrowing<'f>,
    pulls: Vec<Pull>,
    is_in_group: Vec<bool>,
    waiting: BinaryHeap<Part>,
    diving: Vec<Part>,
    /// The best bounds of the boxes that were too small to split.
    unresolved: Option<Vec<f64>>,
    boxes: u64,
}

struct Part {
    variables: Vec<Interval>,
    /// On each term.
    bounds: Vec<f64>,
    /// `None` if no range can be split.
    split: Option<usize>,
    /// Of equal bounds the latest goes first.
    number: u64,
}

impl<'f> Pruning<'f> {
    /// `None` where a whole number may be too large for a real to hold, so that bounds on it would prove nothing.
    pub fn new(
        formula: &'f Formula,
        narrowing: Narrowing<'f>,
        variables: &[Interval],
        tally: &mut Tally<'_>,
    ) -> Option<Self> {
        let is_exact = |id: Id| {
            !formula.nodes[id].is_whole || narrowing.ranges[id].size() < LARGEST_WHOLE || formula.constant(id).is_some()
        };
        if !formula.ids().all(is_exact) {
            return None;
        }
        let mut is_in_group = vec![false; variables.len()];
        formula.all_different.iter().flatten().for_each(|&member| is_in_group[member] = true);
        let (pulls, waiting, diving) = (vec![Pull::default(); formula.nodes.len()], BinaryHeap::new(), Vec::new());
        let mut pruning =
            Pruning { formula, narrowing, pulls, is_in_group, waiting, diving, unresolved: None, boxes: 0 };
        let whole = pruning.narrowed(variables.to_vec(), tally);
        pruning.diving.extend(whole);
        Some(pruning)
    }

    pub fn is_spent(&self) -> bool {
        self.waiting.is_empty() && self.diving.is_empty()
    }

    pub fn bound(&self) -> Option<f64> {
        let parts = self.waiting.peek().into_iter().chain(&self.diving).map(|part| &part.bounds);
        let bounds = parts.chain(&self.unresolved).filter_map(|bounds| bounds.first().copied());
        bounds.reduce(f64::max).filter(|bound| bound.abs() < FAR)
    }

    pub fn take_turn(&mut self, steps: u64, tally: &mut Tally<'_>) -> Option<Proof> {
        let until = tally.steps + steps;
        while tally.steps < until && !tally.is_over() {
            let Some(part) = self.diving.pop().or_else(|| self.waiting.pop()) else { break };
            tally.steps += 1;
            if can_win(&part.bounds, tally) {
                self.open(part, tally);
            }
        }
        let is_done = self.is_spent() && !self.unresolved.as_ref().is_some_and(|bounds| can_win(bounds, tally));
        // A score that grows up to the stand-in for a missing end has no best.
        let is_at_no_end = |(variable, value): (&Variable, &f64)| variable.is_open && value.abs() >= FAR;
        let is_done =
            is_done && !tally.best.iter().any(|best| self.formula.variables.iter().zip(&best.point).any(is_at_no_end));
        is_done.then_some(if tally.best.is_some() { Proof::Best } else { Proof::Infeasible })
    }

    fn open(&mut self, mut part: Part, tally: &mut Tally<'_>) {
        let Some(variable) = part.split else {
            tally.offer(&part.variables.iter().map(|range| range.low).collect::<Vec<_>>());
            let is_open = part.variables.iter().any(|range| !range.is_point());
            if is_open && self.unresolved.as_ref().is_none_or(|own| compare_terms(&part.bounds, own).is_gt()) {
                self.unresolved = Some(part.bounds);
            }
            return;
        };
        self.try_a_point(&part.variables, tally);
        let (range, is_whole) = (part.variables[variable], self.formula.variables[variable].is_whole);
        let middle = if is_whole { middle(range).floor().min(range.high - 1.0) } else { middle(range) };
        let mut upper = part.variables.clone();
        (part.variables[variable].high, upper[variable].low) = (middle, middle + f64::from(is_whole));
        let mut halves: Vec<Part> =
            [upper, part.variables].into_iter().filter_map(|half| self.narrowed(half, tally)).collect();
        halves.sort();
        let has_room = self.waiting.len() * self.is_in_group.len() < MOST_KEPT_RANGES && self.diving.is_empty();
        let better = halves.pop();
        if has_room {
            self.waiting.extend(halves)
        } else {
            self.diving.extend(halves)
        }
        // Diving finds points. Among reals it would only go on splitting hairs.
        if has_room && !is_whole { self.waiting.extend(better) } else { self.diving.extend(better) }
    }

    fn narrowed(&mut self, mut variables: Vec<Interval>, tally: &mut Tally<'_>) -> Option<Part> {
        let formula = self.formula;
        let least = tally.score().map(|score| match formula.terms[..] {
            [only] if formula.nodes[only].is_whole => score + 1.0,
            [_] => score,
            _ => score - 2.0 * allowance(score),
        });
        loop {
            self.narrowing.passes = 0;
            let is_left = self.narrowing.narrow(&mut variables, least, 2).is_some();
            tally.steps += 2 + (self.narrowing.passes + 2 * u64::from(is_left)) * COST_OF_INTERVALS * tally.pass();
            let ranges = &mut self.narrowing.ranges;
            let mut bounds: Vec<f64> = formula.terms.iter().map(|&term| ranges[term].high).collect();
            if !is_left || !can_win(&bounds, tally) {
                return None;
            }
            formula.bound(&variables, ranges);
            bounds.iter_mut().zip(&formula.terms).for_each(|(bound, &term)| *bound = bound.min(ranges[term].high));
            if !can_win(&bounds, tally) {
                return None;
            }
            formula.pulls(ranges, &mut self.pulls);
            if !self.follow_pulls(&mut variables) {
                self.boxes += 1;
                return Some(Part { split: self.variable_to_split(&variables), variables, bounds, number: self.boxes });
            }
        }
    }

    /// Puts each variable that is pulled only one way at that end. Returns whether there was any.
    fn follow_pulls(&self, variables: &mut [Interval]) -> bool {
        let mut has_moved = false;
        for ((range, variable), &is_in_group) in
            variables.iter_mut().zip(&self.formula.variables).zip(&self.is_in_group)
        {
            let end = match self.pulls[variable.node] {
                _ if is_in_group || range.is_point() => continue,
                Pull { up: 0.0, down: 0.0 } => range.clamp(0.0),
                Pull { up: 0.0, .. } => range.low,
                Pull { down: 0.0, .. } => range.high,
                _ => continue,
            };
            if end.abs() < FAR {
                (*range, has_moved) = (Interval::point(end), true);
            }
        }
        has_moved
    }

    fn try_a_point(&self, variables: &[Interval], tally: &mut Tally<'_>) {
        let place = |(range, variable): (&Interval, &Variable)| match self.boxes % 3 {
            0 if range.low.abs() < 1e9 => range.low,
            1 if range.high.abs() < 1e9 => range.high,
            _ if variable.is_whole => middle(*range).floor(),
            _ => middle(*range),
        };
        tally.offer(&variables.iter().zip(&self.formula.variables).map(place).collect::<Vec<_>>());
    }

    fn variable_to_split(&self, variables: &[Interval]) -> Option<usize> {
        let worth = |(place, (range, variable)): (usize, (&Interval, &Variable))| {
            let finest = if variable.is_whole { 0.0 } else { FINEST * range.size().max(1e-3) };
            let Pull { up, down } = self.pulls[variable.node];
            (range.width() > finest).then_some((place, (up + down) * range.width()))
        };
        let worths = variables.iter().zip(&self.formula.variables).enumerate().rev().filter_map(worth);
        worths.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(place, _)| place)
    }
}

fn can_win(bounds: &[f64], tally: &Tally<'_>) -> bool {
    tally.best.as_ref().is_none_or(|best| compare_terms(bounds, &best.terms).is_gt())
}

/// A vast range is cut nearer to 0, where answers mostly lie.
fn middle(range: Interval) -> f64 {
    let near = range.clamp(0.0);
    match 1e3 * near.abs().max(1.0) {
        reach if range.width() <= 1e3 * reach => range.low.midpoint(range.high),
        reach if range.high - near >= near - range.low => near + reach,
        reach => near - reach,
    }
}

impl Ord for Part {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut orders = self.bounds.iter().zip(&other.bounds).map(|(own, others)| own.total_cmp(others));
        orders.find(|order| order.is_ne()).unwrap_or(self.number.cmp(&other.number))
    }
}

impl PartialOrd for Part {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Part {}
