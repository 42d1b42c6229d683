//! Takes every option of a row of positions, on all threads and a bounded amount at a time.
//!
//! The work is cut into pieces by counts alone, and comes back in order of position and then of option. So nothing
//! depends on the threads, and a choice of any width can be left half done.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use minmaxer_game::Branches;
use rayon::prelude::*;

use crate::blocks::{Block, Pool, Store};
use crate::rules::Rules;
use crate::task::{Manner, Tally, Task, Todo};

/// The most tasks in a round, and so the most threads that one search can keep busy.
pub const MOST_TASKS: usize = 64;
/// A narrow row is cut finer than a block, to keep several threads busy, but no finer than this many steps.
const LEAST_TASK: u64 = 512;

pub struct Expansion {
    manner: Manner,
    queue: VecDeque<Piece>,
    /// The positions whose options were lately counted, and how many they had: a guide to the size of a task.
    seen: (u64, u64),
    /// The steps in a task, for this row.
    quota: u64,
    // Kept between rounds, since a long thin game has a round for every few steps.
    tasks: Vec<Task>,
    dealt: Vec<Option<Piece>>,
    options: Branches,
}

enum Piece {
    Todo(Todo),
    Done(Option<Block>, Tally),
}

impl Expansion {
    pub fn new(manner: Manner) -> Self {
        let (queue, tasks, dealt) = Default::default();
        Expansion { manner, queue, seen: (1, 2), quota: 0, tasks, dealt, options: Branches::default() }
    }

    pub fn begin(&mut self, parents: Range<usize>) {
        let expected = parents.len() as u64 * self.seen.1.div_ceil(self.seen.0);
        self.quota = (expected / 16).max(LEAST_TASK);
        if !parents.is_empty() {
            self.queue.push_back(Piece::Todo(Todo::Parents(parents)));
        }
    }

    pub fn is_finished(&self) -> bool {
        self.queue.is_empty()
    }

    /// Takes at most `allowance` steps, and fills at most `blocks` blocks.
    pub fn round(&mut self, rules: &Rules<'_>, parents: &Store, pool: &mut Pool, allowance: u64, blocks: usize) {
        self.deal(rules, parents, pool, allowance, blocks.min(MOST_TASKS));
        let manner = self.manner;
        if let [task] = &mut self.tasks[..] {
            task.run(rules, parents, manner, &mut self.options);
        } else {
            let tasks = self.tasks.par_iter_mut().with_max_len(1);
            tasks.for_each(|task| task.run(rules, parents, manner, &mut Branches::default()));
        }

        let mut seen = (0, 0);
        while let Some(piece) = self.dealt.pop() {
            let Some(task) = piece.is_none().then(|| self.tasks.pop()).flatten() else {
                self.queue.push_front(piece.expect("each gap stands for a task"));
                continue;
            };
            seen = (seen.0 + task.seen.0, seen.1 + task.seen.1);
            for todo in task.left.into_iter().rev().flatten() {
                self.queue.push_front(Piece::Todo(todo));
            }
            let block = match task.block.len {
                0 => {
                    pool.give(task.block);
                    None
                }
                _ => Some(task.block),
            };
            self.queue.push_front(Piece::Done(block, task.tally));
        }
        if seen.0 > 0 {
            self.seen = (seen.0, seen.1.max(seen.0));
        }
    }

    /// The next finished piece, if all before it have been collected.
    pub fn collect(&mut self) -> Option<(Option<Block>, Tally)> {
        match self.queue.pop_front_if(|piece| matches!(piece, Piece::Done(..)))? {
            Piece::Done(block, tally) => Some((block, tally)),
            Piece::Todo(_) => None,
        }
    }

    /// Moves pieces from the front of the queue to `dealt`, where a gap stands for each one that became a task.
    fn deal(&mut self, rules: &Rules<'_>, parents: &Store, pool: &mut Pool, mut allowance: u64, most: usize) {
        while self.tasks.len() < most && allowance > 0 {
            let todo = match self.queue.pop_front() {
                Some(Piece::Todo(todo)) => todo,
                Some(done) => {
                    self.dealt.push(Some(done));
                    continue;
                }
                None => break,
            };
            let quota = self.quota.min(pool.capacity() as u64).min(allowance);
            let (now, later) = match todo {
                Todo::Parents(range) => {
                    // A task may take a whole block, but aims lower: what it leaves over costs another round.
                    let count = (quota * self.seen.0 * 3 / (self.seen.1 * 4)).max(1) as usize;
                    let middle = range.end.min(range.start + count);
                    (
                        Todo::Parents(range.start..middle),
                        (middle < range.end).then_some(Todo::Parents(middle..range.end)),
                    )
                }
                Todo::Options { parent, turns, listing } => {
                    let listing = listing.or_else(|| list(rules, parents, parent));
                    let middle = turns.end.min(turns.start + quota);
                    let part = |turns| Todo::Options { parent, turns, listing: listing.clone() };
                    (part(turns.start..middle), (middle < turns.end).then(|| part(middle..turns.end)))
                }
            };
            if let Some(later) = later {
                self.queue.push_front(Piece::Todo(later));
            }
            let most_steps = (2 * quota).min(pool.capacity() as u64).min(allowance);
            allowance -= most_steps;
            self.tasks.push(Task::new(now, most_steps, pool.take()));
            self.dealt.push(None);
        }
    }
}

/// A wide choice is listed once, and shared by the tasks that it is cut into.
fn list(rules: &Rules<'_>, parents: &Store, parent: usize) -> Option<Arc<Branches>> {
    let (block, index) = parents.find(parent);
    let mut options = Branches::default();
    rules.list(&block.position(index).as_flattened()[..rules.opening.at.len()], &mut options).ok()?;
    Some(Arc::new(options))
}
