//! When to relax the game, and how finely. It all goes by counted work, so bounds that do not pay cost little.

use super::outlook::{Outlook, Prospect};
use super::relaxing::Relaxation;
use crate::layers::Layers;

/// A search that ends within so many steps, some milliseconds, is left alone.
const LEAST_STEPS: u64 = 20_000;
/// Bounds may take one part in so many of the search's own work, done and foreseen. Each relaxation that fails
/// halves that, up to so many times.
const PARTS: u64 = 8;
const MOST_HALVINGS: u32 = 3;
/// Comparing positions to no effect may take one part in so many.
const COMPARING_PARTS: u64 = 32;
/// Going through a layer takes as long as it saves, if one position in so many is dropped.
pub const WORTH_DROPPING: usize = 16;
/// Foreseen work counts only up to three times the work that is done, and so much more.
const MOST_ON_TRUST: u64 = 1_000_000;
/// The gap is narrowing if the latest relaxation left no more than this share of it.
const NARROWING: f64 = 0.95;
/// The first relaxation has one square in each layer, and gives a rough bound for about this much work on each.
const FIRST_LAYER_WORK: u64 = 128;
/// Later ones wait until they can have this. Large boxes fork in many ways, so in the colony a layer of 40 squares costs
/// nearly half of what one of 1,000 does, and rules out nothing.
const LAYER_WORK: u64 = 6_000;
/// What a square is expected to cost, until that has been measured.
const SQUARE_WORK: u64 = 24;
/// The layers of a relaxation go no further than this beyond the frontier.
const FARTHEST: usize = 1 << 14;

pub struct Budget {
    is_eager: bool,
    memory: usize,
    /// The choices in the best known plan.
    pub length: Option<usize>,
    spent: u64,
    /// The work that dropping positions is thought to have saved.
    saved: u64,
    /// Of the latest relaxation: what it was allowed or has cost, whichever is more, and the gap before it.
    cost: u64,
    gap: f64,
    /// Whether that one has yet to be judged, and how many in a row have neither narrowed the gap nor dropped anything.
    is_on_trial: bool,
    failures: u32,
    /// The work of comparing positions where that has dropped too few.
    compared_in_vain: u64,
    work_for_each: u64,
}

/// What one relaxation may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub work: u64,
    /// What a square is expected to cost. The relaxation keeps this up to date.
    pub work_for_each: u64,
    pub memory: usize,
    /// The most squares in a layer, whatever the work.
    pub width: usize,
    /// The depth at which its layers are expected to end, and that at which the tail takes over if they do not.
    pub end: usize,
    pub horizon: usize,
}

impl Budget {
    pub fn new(is_eager: bool, memory: usize) -> Self {
        Budget {
            is_eager,
            memory,
            length: None,
            spent: 0,
            saved: 0,
            cost: 0,
            gap: f64::INFINITY,
            is_on_trial: false,
            failures: 0,
            compared_in_vain: 0,
            work_for_each: SQUARE_WORK,
        }
    }

    /// For a relaxation from the merged next layer, if one is due after so many steps.
    pub fn allow(&mut self, steps: u64, layers: &Layers, outlook: &Outlook, gap: f64) -> Option<Allowance> {
        let (depth, positions) = (layers.depth() + 1, layers.next.len());
        let horizon = (2 * self.length.unwrap_or(depth + 32).max(depth) + 8).min(depth + FARTHEST);
        let end = (depth + self.layers_left(depth)).max(outlook.end()).min(horizon);
        let memory = self.memory.saturating_sub(layers.bytes_in_use() + outlook.bytes()) / 4 * 3;
        if self.is_eager {
            let (width, horizon) = (1 + (7 * positions + depth) % 24, horizon.min(depth + 1 + positions % 16));
            return Some(Allowance { work: 1 << 16, work_for_each: 1 << 10, memory, width, end, horizon });
        }
        let (own, foreseen) = (steps - self.spent, 2 * (positions * self.layers_left(depth)) as u64);
        let is_narrowing = gap < NARROWING * self.gap;
        if std::mem::take(&mut self.is_on_trial) {
            self.failures = if is_narrowing { 0 } else { self.failures + 1 };
        }
        let share = (own + foreseen.min(3 * own + MOST_ON_TRUST)) / (PARTS << self.failures.min(MOST_HALVINGS));
        let mut work = (share + self.saved / 2).saturating_sub(self.spent).min(foreseen / 2);
        // Soon there will be no frontier to start from. That is the last chance of a proof, and of a better bound.
        let is_urgent = is_narrowing && self.gap.is_finite() && layers.will_soon_be_full();
        if is_urgent {
            work = work.max(own / 2);
        }
        // However few the squares, every position of the frontier is looked at, and every layer has one.
        let is_first = self.spent == 0;
        let least =
            3 * positions as u64 / 2 + (end - depth) as u64 * if is_first { FIRST_LAYER_WORK } else { LAYER_WORK };
        if own < LEAST_STEPS || work < least || (work < 2 * self.cost && !is_urgent) || memory == 0 {
            return None;
        }
        (self.cost, self.gap, self.is_on_trial) = (if is_first { 0 } else { work }, gap, !is_first);
        let width = if is_first { 1 } else { usize::MAX };
        Some(Allowance { work, work_for_each: self.work_for_each, memory, width, end, horizon })
    }

    /// Whether to look for positions that others beat, after so many steps.
    pub fn allows_comparing(&self, steps: u64, positions: usize) -> bool {
        let in_vain = self.compared_in_vain;
        self.is_eager || (steps >= LEAST_STEPS && positions > 1 && COMPARING_PARTS * in_vain <= steps - self.spent)
    }

    pub fn judge_comparing(&mut self, beaten: usize, positions: usize) {
        if beaten * WORTH_DROPPING < positions {
            self.compared_in_vain += positions as u64;
        }
    }

    /// The steps that have gone on relaxations.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts some work on a relaxation.
    pub fn spend(&mut self, work: u64, relaxation: &Relaxation) {
        (self.spent, self.cost) = (self.spent + work, self.cost.max(relaxation.spent));
        self.work_for_each = relaxation.allowance.work_for_each;
    }

    /// The steps that are thought to be saved by dropping so many positions.
    pub fn saving(&self, dropped: usize, depth: usize) -> u64 {
        (dropped * self.layers_left(depth)) as u64
    }

    pub fn credit(&mut self, dropped: usize, kept: usize, depth: usize) {
        self.saved += self.saving(dropped, depth);
        if dropped * WORTH_DROPPING >= dropped + kept {
            (self.is_on_trial, self.failures) = (false, 0);
        }
    }

    /// If the best plan is as long as most. Where the search is past it, there is no telling.
    fn layers_left(&self, depth: usize) -> usize {
        self.length.filter(|&length| length >= depth).map_or(depth, |length| length - depth).max(1)
    }
}
