//! Lists every position of a bundle, layer by layer, with its edges.

use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use minmaxer_game::{Branch, Branches, Fault, Pause};
use rayon::prelude::*;

use super::{Bundled, CHUNK, Chunk, END, Edge};
use crate::blocks::{Word, same};
use crate::hash::hash;

/// So many chunks are expanded side by side, between looks at the limits.
const BATCH: usize = 32;
/// A step here costs two or three of an ordinary search on the colony, so it must stand for more than that.
const LEAST_SHARING: u64 = 3;
/// Fewer steps than this take less time than making machine code for each point would.
const FREE_STEPS: u64 = 200_000;
/// Reals hold every whole number below this size, so sums that stay below it are exact.
const EXACT_WHOLES: f64 = (1_u64 << 53) as f64;

type Layers = Vec<Vec<Chunk>>;

/// The positions of one layer.
#[derive(Default)]
struct Layer {
    words: Vec<Word>,
    points: Vec<u64>,
}

/// With the steps that one point would take alone, on average. `None` where a limit is passed.
pub(super) fn layers(bundled: &Bundled<'_>) -> Result<Option<(Layers, u64)>, Fault> {
    let shape = bundled.game.shape();
    let (width, count) = (shape.size.div_ceil(size_of::<Word>()), bundled.count as u64);
    let mut current = Layer { words: vec![Word::default(); width], points: vec![u64::MAX >> (64 - count)] };
    bundled.game.start(&mut current.words.as_flattened_mut()[..shape.size], &mut vec![0.0; shape.results])?;
    let edge_bytes = size_of::<Edge>() + shape.results * size_of::<f64>();
    // A position of the widest layer is held twice over, and later has a worth for each point.
    let position_bytes = 2 * (shape.size + 16 + bundled.count * (4 * shape.results + 4));
    let most_edges = bundled.most_bytes / (2 * BATCH) / (edge_bytes + shape.size + 8);
    let (mut layers, mut next, mut known) = (Vec::new(), Layer::default(), HashTable::<(u32, u32)>::new());
    let (mut steps, mut steps_alone, mut bytes, mut widest, mut largest_sum) = (0, 0, 0, 0, 0.0);
    while !current.points.is_empty() {
        let (mut chunks, mut largest_gain) = (Vec::new(), 0.0_f64);
        for (words, points) in current.words.chunks(BATCH * CHUNK * width).zip(current.points.chunks(BATCH * CHUNK)) {
            let tasks = words.par_chunks(CHUNK * width).zip(points.par_chunks(CHUNK));
            let tasks = tasks.map(|(words, points)| Task::new(bundled, width, most_edges).run(words, points));
            for task in tasks.collect::<Vec<_>>() {
                let Some(mut task) = task? else { return Ok(None) };
                next.merge(&mut task, &mut known);
                steps += task.steps;
                steps_alone += task.chunk.edges.iter().map(|edge| u64::from(edge.points.count_ones())).sum::<u64>();
                largest_gain = task.chunk.gains.iter().fold(largest_gain, |largest, gain| largest.max(gain.abs()));
                bytes += task.chunk.edges.len() * edge_bytes + task.chunk.positions.len() * 16;
                chunks.push(task.chunk);
            }
            widest = widest.max(next.points.len());
            if steps > bundled.most_steps.min((steps_alone / LEAST_SHARING).max(FREE_STEPS))
                || steps_alone / count > bundled.most_steps_each
                || bytes + widest * position_bytes > bundled.most_bytes
                || widest >= END as usize / 2
                || bundled.stop.load(Relaxed)
            {
                return Ok(None);
            }
        }
        layers.push(chunks);
        largest_sum += largest_gain * count as f64;
        if largest_sum >= EXACT_WHOLES || layers.len() > bundled.most_choices {
            return Ok(None);
        }
        std::mem::swap(&mut current, &mut next);
        next.words.clear();
        next.points.clear();
        known.clear();
    }
    Ok(Some((layers, steps_alone / count)))
}

impl Layer {
    /// Gives each edge its target. `known` has each position's number and half of its hash.
    fn merge(&mut self, task: &mut Task<'_>, known: &mut HashTable<(u32, u32)>) {
        let (width, spread) = (task.width, |half: u32| u64::from(half) << 32 | u64::from(half));
        let onward = task.chunk.edges.iter_mut().filter(|edge| edge.target != END);
        for (edge, child) in onward.zip(task.children.chunks_exact(width)) {
            let half = edge.target;
            let is_it = |&(number, own): &(u32, u32)| {
                own == half && same(&self.words[number as usize * width..][..width], child)
            };
            let entry = known.entry(spread(half), is_it, |&(_, own)| spread(own));
            edge.target = entry.or_insert((self.points.len() as u32, half)).get().0;
            if edge.target as usize == self.points.len() {
                self.words.extend_from_slice(child);
                self.points.push(0);
            }
            self.points[edge.target as usize] |= edge.points;
        }
    }
}

struct Task<'a> {
    bundled: &'a Bundled<'a>,
    width: usize,
    most_edges: usize,
    /// Until they are merged, the target of an edge is half the hash of its child.
    chunk: Chunk,
    children: Vec<Word>,
    steps: u64,
    /// The position at its choice, with the gains up to there, and the points that it is for.
    entered: (Vec<Word>, Vec<f64>, u64),
}

impl<'a> Task<'a> {
    fn new(bundled: &'a Bundled<'a>, width: usize, most_edges: usize) -> Self {
        let entered = (vec![Word::default(); width], vec![0.0; bundled.game.shape().results], 0);
        Task { bundled, width, most_edges, chunk: Chunk::default(), children: Vec::new(), steps: 0, entered }
    }

    fn run(mut self, words: &[Word], points: &[u64]) -> Result<Option<Self>, Fault> {
        let (game, mut options, mut rows) = (self.bundled.game, Branches::default(), Vec::new());
        self.chunk.positions.reserve_exact(points.len());
        self.chunk.edges.reserve(2 * points.len());
        self.chunk.gains.reserve(2 * points.len() * game.shape().results);
        self.children.reserve(2 * words.len());
        for (position, &points) in words.chunks_exact(self.width).zip(points) {
            rows.push(points);
            while let Some(row) = rows.pop() {
                let listed = self.enter(position, row).and_then(|pause| match pause {
                    Pause::Choice { .. } => {
                        game.branches(&self.entered.0.as_flattened()[..game.shape().size], &mut options).map(|()| true)
                    }
                    _ => Ok(false),
                });
                match listed {
                    Err(fault) => rows.extend(self.halves(fault, row)?),
                    // The way from the start to the first choice.
                    Ok(false) => self.take(position, row, 0, None)?,
                    Ok(true) if options.interval().is_some() || options.count() > self.most_edges as u64 => {
                        return Ok(None);
                    }
                    Ok(true) => {
                        (0..).zip(options.iter()).try_for_each(|(at, own)| self.take(position, row, at, Some(own)))?
                    }
                }
            }
            self.chunk.positions.push((points, self.chunk.edges.len() as u32));
            if self.chunk.edges.len() > self.most_edges || self.bundled.stop.load(Relaxed) {
                return Ok(None);
            }
        }
        self.chunk.edges.shrink_to_fit();
        self.chunk.gains.shrink_to_fit();
        Ok(Some(self))
    }

    #[inline]
    fn enter(&mut self, position: &[Word], row: u64) -> Result<Pause, Fault> {
        let (game, (at, gains, entered_for)) = (self.bundled.game, &mut self.entered);
        at.copy_from_slice(position);
        gains.fill(0.0);
        *entered_for = row;
        game.step(&mut at.as_flattened_mut()[..game.shape().size], self.bundled.row(row), gains)
    }

    fn take(&mut self, position: &[Word], row: u64, option: u32, branch: Option<Branch>) -> Result<(), Fault> {
        let (game, first_word, first_gain) = (self.bundled.game, self.children.len(), self.chunk.gains.len());
        let entered = (self.entered.2 != row || branch.is_none()).then(|| self.enter(position, row)).transpose()?;
        self.children.extend_from_slice(&self.entered.0);
        self.chunk.gains.extend_from_slice(&self.entered.1);
        self.steps += 1;
        let at = &mut self.children[first_word..].as_flattened_mut()[..game.shape().size];
        let pause = match branch {
            Some(branch) => game.step(at, branch, &mut self.chunk.gains[first_gain..]),
            None => entered.ok_or(Fault::Foreign),
        };
        let target = match pause {
            Ok(Pause::Luck { .. }) => Some((hash(&self.children[first_word..]) >> 32).min(u64::from(END - 1)) as u32),
            Ok(Pause::End) => Some(END),
            Ok(Pause::Choice { .. }) => return Err(Fault::Foreign),
            Ok(Pause::DeadEnd) | Err(_) => None,
        };
        let is_new =
            target.is_some_and(|target| self.add(Edge { points: row, target, option }, first_word, first_gain));
        if !is_new || target == Some(END) {
            self.children.truncate(first_word);
        }
        if !is_new {
            self.chunk.gains.truncate(first_gain);
        }
        match pause {
            Ok(_) => Ok(()),
            Err(fault) => {
                self.halves(fault, row)?.into_iter().try_for_each(|half| self.take(position, half, option, branch))
            }
        }
    }

    /// Halving parts more points than it must, so an edge that is like the last one joins it. Says whether it did not.
    #[inline]
    fn add(&mut self, edge: Edge, first_word: usize, first_gain: usize) -> bool {
        let Chunk { positions, edges, gains, .. } = &mut self.chunk;
        let first_edge = positions.last().map_or(0, |(_, end)| *end as usize);
        if let Some(last) = edges[first_edge..].last_mut()
            && (last.target, last.option) == (edge.target, edge.option)
            && gains[..first_gain].ends_with(&gains[first_gain..])
            && (edge.target == END || self.children[..first_word].ends_with(&self.children[first_word..]))
        {
            last.points |= edge.points;
            return false;
        }
        edges.push(edge);
        true
    }

    fn halves(&self, fault: Fault, row: u64) -> Result<[u64; 2], Fault> {
        if fault != self.bundled.parting || row.is_power_of_two() {
            return Err(fault);
        }
        let lower = u64::MAX >> (63 - row.trailing_zeros().midpoint(row.ilog2()));
        Ok([row & lower, row & !lower])
    }
}
