//! Best play at many points of a sweep, by one search through a game whose positions each stand for a row of points.
//!
//! Positions are listed layer by layer, each with the points that reach it. Their worth is then found backwards, for
//! each of those points (Bellman, "Dynamic Programming", 1957). Every option of every position that a point reaches is
//! taken, so each plan is proven, and it is the one that [`best_play`](crate::best_play) gives. The search gives up on
//! whatever is out of the ordinary, and as soon as the points share too little for it to pay.

mod backward;
mod forward;

use std::sync::atomic::AtomicBool;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause};

use crate::{Finding, Plan};

/// A set of points has a bit for each.
pub const MOST_BUNDLED: usize = u64::BITS as usize;
/// The positions in one thread's task.
const CHUNK: usize = 2_048;
/// The target of an edge that ends play.
const END: u32 = u32::MAX;

/// The game starts with a roll, and has one before each choice, whose branch `first * count + last` names a row of
/// points. Its results are pairs: in point `k`, a term is the first plus `k` times the second.
pub struct Bundled<'a> {
    pub game: &'a dyn Game,
    pub count: usize,
    /// What the game gives where the points of a row do not play alike.
    pub parting: Fault,
    pub stop: &'a AtomicBool,
    pub most_bytes: usize,
    pub most_steps: u64,
    /// For each point on average, as if it were solved alone.
    pub most_steps_each: u64,
    /// Past this many choices, play is taken to go round in a loop.
    pub most_choices: usize,
}

/// The edges of some positions of one layer.
#[derive(Default)]
struct Chunk {
    /// For each position: the points that reach it, and where its edges end.
    positions: Vec<(u64, u32)>,
    edges: Vec<Edge>,
    /// The results of each edge in turn.
    gains: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Edge {
    /// The points that can take it and, once worth is known, those that do.
    points: u64,
    /// In the next layer.
    target: u32,
    option: u32,
}

impl Chunk {
    fn edges_of(&self, position: usize) -> std::ops::Range<usize> {
        position.checked_sub(1).map_or(0, |before| self.positions[before].1 as usize)..self.positions[position].1 as usize
    }
}

/// For each point, what is proven of it and the steps that it would take alone. `Ok(None)` if the search gave up.
pub fn best_plays(bundled: &Bundled<'_>) -> Result<Option<Vec<(Finding, u64)>>, Fault> {
    let Some((mut layers, steps)) = forward::layers(bundled)? else { return Ok(None) };
    let Some(openings) = backward::openings(bundled, &mut layers) else { return Ok(None) };
    let finding = |(point, tied): (usize, Option<bool>)| match tied {
        Some(_) => Ok((Finding::Proven { plan: plan(bundled, &layers, point)?, tied }, steps)),
        None => Ok((Finding::Infeasible { example: None }, steps)),
    };
    openings.into_iter().enumerate().map(finding).collect::<Result<_, _>>().map(Some)
}

/// Plays the options that a point takes.
fn plan(bundled: &Bundled<'_>, layers: &[Vec<Chunk>], point: usize) -> Result<Plan, Fault> {
    let (game, mut options, mut branches) = (bundled.game, Branches::default(), Vec::new());
    let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    game.start(&mut at, &mut gains)?;
    let mut position = 0;
    for layer in layers {
        let chunk = &layer[position / CHUNK];
        let edges = &chunk.edges[chunk.edges_of(position % CHUNK)];
        let edge = edges.iter().find(|edge| edge.points >> point & 1 == 1).ok_or(Fault::Foreign)?;
        if let Pause::Choice { .. } = game.step(&mut at, bundled.row(1 << point), &mut gains)? {
            game.branches(&at, &mut options)?;
            let branch = (u64::from(edge.option) < options.count()).then(|| options.get(edge.option.into()));
            branches.extend(branch);
            game.step(&mut at, branch.ok_or(Fault::Foreign)?, &mut gains)?;
        }
        if edge.target == END {
            let results = gains.chunks(2).map(|pair| pair[0] + pair[1] * point as f64).collect();
            return Ok(Plan { branches, results });
        }
        position = edge.target as usize;
    }
    Err(Fault::Foreign)
}

impl Bundled<'_> {
    /// From the first of these points to the last.
    #[inline]
    fn row(&self, points: u64) -> Branch {
        Branch(i64::from(points.trailing_zeros()) * self.count as i64 + i64::from(points.ilog2()))
    }
}
