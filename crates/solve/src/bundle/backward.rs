//! The worth of each position of a bundle to each point that reaches it, from the last layer to the first.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;

use minmaxer_game::compare_reals;
use rayon::prelude::*;

use super::{Bundled, CHUNK, Chunk, END, MOST_BUNDLED};

/// The length of the play where none ends.
const NO_PLAY: u32 = u32::MAX;

/// Of the positions of a chunk. Each has a cell for every point from its first to its last.
struct Worths {
    /// For each position, the cell that point 0 would have.
    starts: Vec<isize>,
    /// The terms of each cell in turn.
    terms: Vec<f64>,
    /// Twice the choices of the best play from here, and one more if another play ties with it.
    lengths: Vec<u32>,
}

/// Leaves in each edge the points that take it. Gives for each point whether its best play is tied, or `None` if no play
/// of it ends.
pub(super) fn openings(bundled: &Bundled<'_>, layers: &mut [Vec<Chunk>]) -> Option<Vec<Option<bool>>> {
    let (terms, mut next) = (bundled.game.shape().results / 2, Vec::new());
    for layer in layers.iter_mut().rev() {
        let worths = |chunk: &mut Chunk| match terms {
            // Written out by itself, the usual case has no inner loops.
            1 => worths(chunk, &next, 1),
            _ => worths(chunk, &next, terms),
        };
        next = layer.par_iter_mut().map(worths).collect();
        if bundled.stop.load(Relaxed) {
            return None;
        }
    }
    Some(next.first()?.lengths.iter().map(|&length| (length != NO_PLAY).then_some(length & 1 == 1)).collect())
}

#[inline(always)]
fn worths(chunk: &mut Chunk, next: &[Worths], terms: usize) -> Worths {
    let mut cells = 0;
    let start = |&(points, _): &(u64, u32)| {
        let start = cells - points.trailing_zeros() as isize;
        cells = start + points.ilog2() as isize + 1;
        start
    };
    let starts: Vec<isize> = chunk.positions.iter().map(start).collect();
    let (mut all, mut lengths) = (vec![0.0; cells as usize * terms], vec![NO_PLAY; cells as usize]);
    let ending = Worths { starts: Vec::new(), terms: vec![0.0; MOST_BUNDLED * terms], lengths: vec![0; MOST_BUNDLED] };
    // For each edge of a position, the points for which it beat all before it.
    let mut beats = Vec::new();
    chunk.best = vec![0; chunk.edges.len()];
    for (position, &start) in starts.iter().enumerate() {
        let edges = chunk.edges_of(position);
        for number in edges.clone() {
            let (edge, gains) = (chunk.edges[number], &chunk.gains[2 * terms * number..][..2 * terms]);
            let (after, from) = match edge.target {
                END => (&ending, 0),
                target => {
                    let after = &next[target as usize / CHUNK];
                    (after, after.starts[target as usize % CHUNK])
                }
            };
            let (mut rest, mut better, mut tied, mut taken) = (edge.points, 0, 0, 0);
            while rest != 0 {
                let (point, bit) = (rest.trailing_zeros() as isize, rest & rest.wrapping_neg());
                rest ^= bit;
                let (own, theirs) = ((start + point) as usize, (from + point) as usize);
                if after.lengths[theirs] == NO_PLAY {
                    continue;
                }
                let (length, best) = (after.lengths[theirs] + 2, &mut all[own * terms..][..terms]);
                let worth = |term: usize| {
                    after.terms[theirs * terms + term] + (gains[2 * term] + gains[2 * term + 1] * point as f64)
                };
                let mut order = if lengths[own] == NO_PLAY { Ordering::Greater } else { Ordering::Equal };
                let mut term = 0;
                while order.is_eq() && term < terms {
                    (order, term) = (compare_reals(worth(term), best[term]), term + 1);
                }
                // Of tied plays the shortest is taken, and of those the first.
                if order.is_gt() || (order.is_eq() && length / 2 < lengths[own] / 2) {
                    best.iter_mut().enumerate().for_each(|(term, best)| *best = worth(term));
                    (lengths[own], taken) = (length, taken | bit);
                }
                match order {
                    Ordering::Greater => better |= bit,
                    Ordering::Equal => (lengths[own], tied) = (lengths[own] | 1, tied | bit),
                    Ordering::Less => {}
                }
            }
            (chunk.edges[number].points, chunk.best[number]) = (taken, better | tied);
            beats.push(better);
        }
        // What an edge won holds only until a later one does better.
        let (mut taken, mut beaten) = (0, 0);
        for number in edges.rev() {
            chunk.edges[number].points &= !taken;
            chunk.best[number] &= !beaten;
            (taken, beaten) = (taken | chunk.edges[number].points, beaten | beats.pop().unwrap_or(0));
        }
    }
    chunk.gains = Vec::new();
    Worths { starts, terms: all, lengths }
}
