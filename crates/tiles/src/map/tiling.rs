//! Runs a pass: on one cell, or on the whole map.

use std::ops::{ControlFlow, Range};

use super::{Grid, Map};
use crate::matcher::{BLOCK, Matcher, Probe, RUN};
use crate::table::{Rule, random};

/// A probe, fitted to the width of one map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    distance: isize,
    start: usize,
}

pub(super) fn steps(matcher: &Matcher, grid: &Grid) -> Vec<Vec<Step>> {
    matcher.short_blocks().map(|probes| probes.iter().map(|probe| Step::new(probe, grid)).collect()).collect()
}

impl Step {
    #[inline(always)]
    fn new(probe: &Probe, grid: &Grid) -> Step {
        Step { distance: grid.distance(probe.dx, probe.dy) + probe.plane as isize, start: probe.start }
    }

    #[inline(always)]
    fn word(self, words: &[u64], numbers: &[u16], at: usize) -> u64 {
        words[self.start + usize::from(numbers[at.wrapping_add_signed(self.distance)])]
    }
}

/// The rules of a block that match at a cell, of those in `running`.
#[inline(always)]
fn narrow(mut running: u64, steps: &[Step], words: &[u64], numbers: &[u16], at: usize) -> u64 {
    for run in steps.chunks(RUN) {
        if running == 0 {
            break;
        }
        running = run.iter().fold(running, |running, step| running & step.word(words, numbers, at));
    }
    running
}

impl Map {
    pub(super) fn tile_all(&mut self) {
        let (width, rules) = (self.grid.width as usize, self.rules.clone());
        let (mut row, mut open) = (vec![0; width], vec![(0, 0); width]);
        for (index, pass) in rules.table().passes.iter().enumerate() {
            let plane = rules.table().plane_of(index);
            for y in 0..self.grid.height {
                if pass.stacks {
                    for x in 0..width {
                        self.stacks[index][y as usize * width + x] = self.stack(index, x as i32, y);
                    }
                } else {
                    self.tile_row(index, y, &mut row, &mut open);
                    self.grid.fill_row(plane, y, &row);
                }
            }
            self.grid.fill_margin(plane);
        }
    }

    /// Gives each cell of a row what `first_outcome` would. `open` is room for a list of cells.
    fn tile_row(&self, pass: usize, y: i32, row: &mut [u16], open: &mut [(usize, u64)]) {
        let matcher = &self.rules.0.matchers[pass];
        let (words, numbers, planes, start) =
            (&matcher.words[..], &self.grid.numbers[..], self.grid.planes, self.grid.at(0, y));
        if !matcher.is_short {
            return (0..).zip(row).for_each(|(x, outcome)| *outcome = self.first_of_long(pass, x, y));
        }
        row.fill(0);
        for (block, steps) in self.steps[pass].iter().enumerate() {
            // Whether a cell is painted cannot be predicted, so the cells worth a look are listed without a branch.
            let (first, mut count) = (steps[0], 0);
            for (x, &outcome) in row.iter().enumerate() {
                let running = first.word(words, numbers, start + x * planes);
                open[count] = (x, running);
                count += usize::from((running != 0) & (outcome == 0));
            }
            for &(x, running) in &open[..count] {
                let matching = narrow(running, &steps[1..], words, numbers, start + x * planes);
                row[x] = self.first_of(matcher, pass, block, matching, x as i32, y);
            }
        }
    }

    /// The outcome of the first rule that fires in a cell, or 0.
    pub(super) fn first_outcome(&self, pass: usize, x: i32, y: i32) -> u16 {
        let matcher = &self.rules.0.matchers[pass];
        if !matcher.is_short {
            return self.first_of_long(pass, x, y);
        }
        let of_block = |block| self.first_of(matcher, pass, block, self.matching(pass, block, x, y), x, y);
        (0..self.steps[pass].len()).map(of_block).find(|&outcome| outcome != 0).unwrap_or(0)
    }

    fn first_of_long(&self, pass: usize, x: i32, y: i32) -> u16 {
        let (rules, mut first) = (&self.rules.table().passes[pass].rules, (usize::MAX, 0));
        for stretch in &self.rules.0.matchers[pass].stretches {
            self.each_fit(pass, stretch, (x, y), |rule| {
                let outcome = if rule < first.0 { self.draw(&rules[rule], x, y) } else { 0 };
                if outcome != 0 {
                    first = (rule, outcome);
                }
            });
            if first.1 != 0 {
                break;
            }
        }
        first.1
    }

    /// Visits, in no order, each rule of a stretch whose pattern holds.
    fn each_fit(&self, pass: usize, stretch: &Range<usize>, (x, y): (i32, i32), mut visit: impl FnMut(usize)) {
        let (matcher, at) = (&self.rules.0.matchers[pass], self.grid.at(x, y));
        let word = |probe: &Probe| Step::new(probe, &self.grid).word(&matcher.words, &self.grid.numbers, at);
        matcher.each_left(stretch, &word, &mut visit);
    }

    #[inline(always)]
    fn first_of(&self, matcher: &Matcher, pass: usize, block: usize, mut matching: u64, x: i32, y: i32) -> u16 {
        while matching != 0 {
            let rule = block * BLOCK + matching.trailing_zeros() as usize;
            let outcome = match matcher.certain[rule] {
                0 => self.draw(&self.rules.table().passes[pass].rules[rule], x, y),
                certain => certain,
            };
            if outcome != 0 {
                return outcome;
            }
            matching &= matching - 1;
        }
        0
    }

    #[inline]
    fn matching(&self, pass: usize, block: usize, x: i32, y: i32) -> u64 {
        let (words, steps, at) = (&self.rules.0.matchers[pass].words, &self.steps[pass][block], self.grid.at(x, y));
        narrow(steps[0].word(words, &self.grid.numbers, at), &steps[1..], words, &self.grid.numbers, at)
    }

    /// The outcome that chance picks for a rule whose pattern matches, or 0 if a guard fails.
    pub(super) fn draw(&self, rule: &Rule, x: i32, y: i32) -> u16 {
        let (x, y) = self.grid.identity(x + rule.anchor.0, y + rule.anchor.1);
        if !rule.guards.iter().all(|guard| guard.holds(self.seed, x, y, &self.switches)) {
            return 0;
        }
        rule.choices[random(self.seed.wrapping_add(rule.salt), x, y, rule.choices.len() as u32) as usize]
    }

    /// Visits, in order, each rule whose pattern and guards hold, with its outcome.
    pub(super) fn each_match(&self, pass: usize, x: i32, y: i32, mut visit: impl FnMut(usize, u16) -> ControlFlow<()>) {
        let mut is_done = |rule: usize| {
            let outcome = self.draw(&self.rules.table().passes[pass].rules[rule], x, y);
            outcome != 0 && visit(rule, outcome).is_break()
        };
        let matcher = &self.rules.0.matchers[pass];
        if !matcher.is_short {
            let mut fits = Vec::new();
            for stretch in &matcher.stretches {
                self.each_fit(pass, stretch, (x, y), |rule| fits.push(rule));
                fits.sort_unstable();
                if fits.drain(..).any(&mut is_done) {
                    break;
                }
            }
            return;
        }
        for block in 0..self.steps[pass].len() {
            let mut matching = self.matching(pass, block, x, y);
            while matching != 0 {
                if is_done(block * BLOCK + matching.trailing_zeros() as usize) {
                    return;
                }
                matching &= matching - 1;
            }
        }
    }

    /// Visits the matches that fire: the first, or in a pass that stacks, all until one stops the rest.
    pub(super) fn each_firing(&self, index: usize, x: i32, y: i32, mut visit: impl FnMut(usize, u16)) {
        let pass = &self.rules.table().passes[index];
        let mut stopped_by = None;
        self.each_match(index, x, y, |number, outcome| {
            let rule = &pass.rules[number];
            if stopped_by.is_some_and(|source| !(pass.stacks && rule.joins && source == rule.source)) {
                return ControlFlow::Break(());
            }
            visit(number, outcome);
            if !(pass.stacks && pass.outcomes[usize::from(outcome) - 1].goes_on) {
                stopped_by = Some(rule.source);
            }
            ControlFlow::Continue(())
        });
    }

    /// The outcomes in a cell of a pass that stacks. Earlier rules lie on top, and the forms of one rule keep their order.
    pub(super) fn stack(&self, pass: usize, x: i32, y: i32) -> Box<[u16]> {
        let rules = &self.rules.table().passes[pass].rules;
        let (mut stack, mut source, mut place) = (Vec::new(), None, 0);
        self.each_firing(pass, x, y, |rule, outcome| {
            place = if source.replace(rules[rule].source) == Some(rules[rule].source) { place + 1 } else { 0 };
            stack.insert(place, outcome);
        });
        stack.into()
    }
}
