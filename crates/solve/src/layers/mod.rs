//! Search by layers: all positions after one choice, then after two, with equal positions merged.
//!
//! This is forward dynamic programming (Bellman, "Dynamic Programming", 1957). It assumes that equal positions have
//! the same future. Each layer is kept in the order of the paths that reach it best, so of several best plays it finds
//! the shortest, and of those the first in the order of options. It ends only if every play does.

mod history;
mod merge;
mod shards;

use crate::blocks::{Pool, Store};
use crate::expansion::{Expansion, MOST_TASKS};
use crate::rules::Rules;
use crate::task::{Ending, Manner, Spot, Tally};
use crate::{Plan, Trouble};
use history::History;
use merge::{MERGE_BYTES, Merger};

/// Fewer blocks than this are not merged until their layer is complete.
const LEAST_EARLY_MERGE: usize = 512;
/// So many blocks fit in the last level of cache.
const NEIGHBORS: usize = 96;
/// A history of fewer bytes is not worth pruning, unless memory is short.
const FIRST_PRUNE: usize = 32 << 20;

pub struct Layers {
    pub memory: usize,
    pool: Pool,
    history: History,
    expansion: Expansion,
    merger: Merger,
    pub current: Store,
    pub next: Store,
    /// How many blocks of `next` were left by its latest merge.
    merged_blocks: usize,
    /// The first block of `next` that has not been merged with its neighbors, for as long as that pays.
    raw_from: Option<usize>,
    /// The most options of any position in `current`, so far.
    most_options: u64,
    /// The size of history at which it is next pruned.
    prune_at: usize,
    /// The best end of play.
    pub ending: Option<Ending>,
    ending_path: Path,
    /// Whether the ending has changed since its plan was last made.
    pub ending_is_new: bool,
    /// The numbers of the options on the way to the first dead end.
    pub dead_end: Option<Vec<u32>>,
    pub continuous: bool,
}

/// Tracing takes time, and a long game may have a better ending in every layer. So it waits until it is needed.
enum Path {
    Untraced { depth: usize, spot: Spot },
    Traced(Vec<u32>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Expanding,
    /// `next` is complete and merged; the caller may thin it, and must then descend.
    Merged,
    OutOfMemory,
}

impl Layers {
    pub fn new(rules: &Rules<'_>, memory: usize, manner: Manner) -> Self {
        let mut pool = Pool::new(rules.game.shape(), memory);
        let mut expansion = Expansion::new(manner);
        expansion.begin(0..1);
        Layers {
            memory,
            current: pool.open(rules.opening, &rules.opening.results),
            next: pool.empty_store(),
            pool,
            history: History::default(),
            expansion,
            merger: Merger::default(),
            merged_blocks: 0,
            raw_from: None,
            most_options: 0,
            prune_at: (memory / 16).min(FIRST_PRUNE),
            ending: None,
            ending_path: Path::Traced(Vec::new()),
            ending_is_new: false,
            dead_end: None,
            continuous: false,
        }
    }

    /// The number of choices made in the current layer.
    pub fn depth(&self) -> usize {
        self.history.depth()
    }

    /// The memory that it holds, less that of spare blocks.
    pub fn bytes_in_use(&self) -> usize {
        self.pool.bytes_of(self.current.blocks.len() + self.next.blocks.len(), MERGE_BYTES) + self.history.bytes()
    }

    /// The steps that the layer after the merged next one will take, at least, if layers go on growing as they have.
    pub fn steps_to_next(&self) -> u64 {
        (self.next.len() as u64).saturating_pow(2) / self.current.len().max(1) as u64
    }

    /// Whether the layer after the merged next one may well not fit.
    pub fn will_soon_be_full(&self) -> bool {
        let growth = (self.next.len() as f64 / self.current.len() as f64).max(1.0);
        let later = 2.0 * growth * self.pool.bytes_of(self.next.blocks.len(), MERGE_BYTES) as f64;
        self.bytes_in_use() + later as usize > self.memory
    }

    /// Frees its spare blocks, if those stand in the way of using so much memory elsewhere.
    pub fn spare(&mut self, bytes: usize) {
        if self.bytes() + bytes > self.memory {
            self.pool.trim();
        }
    }

    fn bytes(&self) -> usize {
        self.pool.bytes(MERGE_BYTES) + self.history.bytes()
    }

    pub fn landmarks(&self) -> Option<(u64, impl Iterator<Item = u64>)> {
        self.merger.landmarks()
    }

    /// Takes at most `allowance` steps towards the next layer. After a stop, only the ending can be trusted.
    pub fn advance(&mut self, rules: &Rules<'_>, allowance: u64) -> Result<Stage, Trouble> {
        let mut blocks = self.available();
        let held = self.next.blocks.len();
        let is_due = held >= LEAST_EARLY_MERGE.max(8 * self.current.blocks.len()).max(4 * self.merged_blocks);
        // Merging goes through all that is held, so it must stand to free a fair part of that.
        if is_due || (blocks == 0 && held > self.merged_blocks + self.merged_blocks / 4) {
            self.merger.merge(rules, &mut self.next, &mut self.pool);
            self.merged_blocks = self.next.blocks.len();
            self.raw_from = self.raw_from.map(|_| self.merged_blocks);
            blocks = self.available();
        }
        if blocks == 0 {
            return Ok(Stage::OutOfMemory);
        }
        self.expansion.round(rules, &self.current, &mut self.pool, allowance, blocks);
        while let Some((block, tally)) = self.expansion.collect() {
            self.next.blocks.extend(block);
            let too_wide = tally.too_wide;
            self.note(rules, tally)?;
            if too_wide {
                return Ok(Stage::OutOfMemory);
            }
        }
        self.merge_neighbors(rules);
        if !self.expansion.is_finished() {
            return Ok(Stage::Expanding);
        }
        self.merger.merge(rules, &mut self.next, &mut self.pool);
        Ok(if rules.stopped() { Stage::Expanding } else { Stage::Merged })
    }

    /// Drops the positions of the merged next layer whose numbers fail the test.
    pub fn retain(&mut self, rules: &Rules<'_>, keep: impl Fn(usize) -> bool) {
        self.merger.retain(rules, &mut self.next, &mut self.pool, keep);
    }

    /// Makes the merged next layer the current one.
    pub fn descend(&mut self, rules: &Rules<'_>) {
        self.history.push(&self.next, self.current.len(), std::mem::take(&mut self.most_options));
        if self.history.bytes() >= self.prune_at {
            self.trace_ending();
            self.history.prune(rules);
            self.prune_at = self.prune_at.max(2 * self.history.bytes());
        }
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.blocks.drain(..).for_each(|block| self.pool.give(block));
        self.merged_blocks = 0;
        self.raw_from = (self.current.blocks.len() >= 2 * NEIGHBORS).then_some(0);
        self.expansion.begin(0..self.current.len());
        if self.bytes() > self.memory {
            self.pool.trim();
        }
    }

    /// The plan for the best ending.
    pub fn plan(&mut self, rules: &Rules<'_>) -> Result<Option<Plan>, Trouble> {
        self.ending_is_new = false;
        self.trace_ending();
        match &self.ending_path {
            Path::Traced(path) if self.ending.is_some() => rules.follow(path).map(Some),
            _ => Ok(None),
        }
    }

    /// The numbers of the options that lead to a position in the merged next layer.
    pub fn trace_next(&self, number: usize) -> Vec<u32> {
        let origin = self.next.origin(number);
        self.history.trace(self.depth(), Spot { parent: origin.parent, option: Some(origin.option) })
    }

    /// Moves that commute lead to equal positions that lie near each other. Merging those while they are still in
    /// cache is several times quicker than leaving them to the merge of a large layer.
    fn merge_neighbors(&mut self, rules: &Rules<'_>) {
        let Some(first) = self.raw_from.filter(|first| self.next.blocks.len() >= first + NEIGHBORS) else { return };
        let mut neighbors = self.pool.empty_store();
        neighbors.blocks = self.next.blocks.split_off(first);
        let before: usize = neighbors.blocks.iter().map(|block| block.len).sum();
        self.merger.merge(rules, &mut neighbors, &mut self.pool);
        let has_paid = 8 * neighbors.len() <= 7 * before;
        self.next.blocks.append(&mut neighbors.blocks);
        self.raw_from = has_paid.then_some(self.next.blocks.len());
    }

    fn trace_ending(&mut self) {
        if let Path::Untraced { depth, spot } = self.ending_path {
            self.ending_path = Path::Traced(self.history.trace(depth, spot));
        }
    }

    /// The blocks that expansion may fill. Some are held back for merging to copy into.
    fn available(&self) -> usize {
        let blocks = self.pool.available(self.memory.saturating_sub(self.history.bytes()), MERGE_BYTES);
        blocks.saturating_sub(self.next.blocks.len().min(MOST_TASKS))
    }

    fn note(&mut self, rules: &Rules<'_>, tally: Tally) -> Result<(), Trouble> {
        let depth = self.depth();
        if let Some((snag, spot)) = tally.snag {
            return Err(rules.trouble(snag, &self.history.trace(depth, spot)));
        }
        if let Some(ending) = tally.ending
            && Ending::offer(&mut self.ending, ending.spot, &ending.results, ending.tied)
        {
            (self.ending_path, self.ending_is_new) = (Path::Untraced { depth, spot: ending.spot }, true);
        }
        if self.dead_end.is_none() {
            self.dead_end = tally.dead_end.map(|spot| self.history.trace(depth, spot));
        }
        self.most_options = self.most_options.max(tally.most_options);
        self.continuous |= tally.continuous;
        Ok(())
    }
}
