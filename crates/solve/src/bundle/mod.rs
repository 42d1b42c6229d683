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
const MOST_TIED_PLANS: usize = 64;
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
    /// Once worth is known: for each edge, the points for which no other is better.
    best: Vec<u64>,
}

/// What is proven of one point.
pub struct Settled {
    pub finding: Finding,
    /// Every best plan, if there are several but not too many.
    pub tied_plans: Vec<Vec<Branch>>,
    /// About as many as it would take alone.
    pub steps: u64,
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
        position.checked_sub(1).map_or(0, |before| self.positions[before].1 as usize)
            ..self.positions[position].1 as usize
    }
}

/// One for each point. `Ok(None)` if the search gave up.
pub fn best_plays(bundled: &Bundled<'_>) -> Result<Option<Vec<Settled>>, Fault> {
    let Some((mut layers, steps)) = forward::layers(bundled)? else { return Ok(None) };
    let Some(openings) = backward::openings(bundled, &mut layers) else { return Ok(None) };
    let settled = |(point, tied): (usize, Option<bool>)| {
        let plans = |is_wanted: fn(&Chunk, usize) -> u64| {
            let paths = paths(&layers, |chunk, edge| is_wanted(chunk, edge) >> point & 1 == 1);
            paths.iter().map(|options| plan(bundled, options, point)).collect::<Result<Vec<Plan>, Fault>>()
        };
        let finding = match (plans(|chunk, edge| chunk.edges[edge].points)?.pop(), tied) {
            (Some(plan), Some(_)) => Finding::Proven { plan, tied },
            (None, None) => Finding::Infeasible { example: None },
            _ => return Err(Fault::Foreign),
        };
        let tied_plans = if tied == Some(true) { plans(|chunk, edge| chunk.best[edge])? } else { Vec::new() };
        Ok(Settled { finding, tied_plans: tied_plans.into_iter().map(|plan| plan.branches).collect(), steps })
    };
    openings.into_iter().enumerate().map(settled).collect::<Result<_, _>>().map(Some)
}

/// The options of each play that takes only wanted edges, or none if there are too many plays.
fn paths(layers: &[Vec<Chunk>], is_wanted: impl Fn(&Chunk, usize) -> bool) -> Vec<Vec<u32>> {
    let (mut all, mut path) = (Vec::new(), Vec::new());
    // Each is a position, its layer, and the option that leads to it.
    let mut waiting = vec![(0, 0_usize, None)];
    while let Some((position, depth, option)) = waiting.pop() {
        path.truncate(depth.saturating_sub(1));
        path.extend(option);
        if position != END {
            let chunk = &layers[depth][position as usize / CHUNK];
            let edges = chunk.edges_of(position as usize % CHUNK).rev().filter(|&edge| is_wanted(chunk, edge));
            waiting.extend(edges.map(|edge| (chunk.edges[edge].target, depth + 1, Some(chunk.edges[edge].option))));
        } else if all.len() < MOST_TIED_PLANS {
            all.push(path.clone());
        } else {
            return Vec::new();
        }
    }
    all
}

/// Plays these options in one point.
fn plan(bundled: &Bundled<'_>, path: &[u32], point: usize) -> Result<Plan, Fault> {
    let (game, mut options, mut branches) = (bundled.game, Branches::default(), Vec::new());
    let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    game.start(&mut at, &mut gains)?;
    for option in path.iter().copied().map(u64::from) {
        if let Pause::Choice { .. } = game.step(&mut at, bundled.row(1 << point), &mut gains)? {
            game.branches(&at, &mut options)?;
            let branch = (option < options.count()).then(|| options.get(option)).ok_or(Fault::Foreign)?;
            branches.push(branch);
            game.step(&mut at, branch, &mut gains)?;
        }
    }
    Ok(Plan { branches, results: gains.chunks(2).map(|pair| pair[0] + pair[1] * point as f64).collect() })
}

impl Bundled<'_> {
    /// From the first of these points to the last.
    #[inline]
    fn row(&self, points: u64) -> Branch {
        Branch(i64::from(points.trailing_zeros()) * self.count as i64 + i64::from(points.ilog2()))
    }
}
