//! The distribution of a sum of gains, over a graph in which every play finishes.
//!
//! | where the gains are | method |
//! |---|---|
//! | In a graph with no cycles | [`tallies`]: each node's distribution of the sum so far is passed on |
//! | In cycles that can only raise the sum, or only lower it | [`levels`]: one sum at a time, so all that is listed is complete |
//! | In cycles that can do both | [`tallies`], round and round until next to nothing is left inside |

mod lattice;
mod levels;
mod tallies;
mod tally;
mod waiting;

use minmaxer_game::compare_reals;
use minmaxer_solve::Limit;

use self::lattice::Lattice;
use crate::chain::{Budget, Unsolved};
use crate::flow::Flow;
use crate::graph::OPENING;
use crate::question::{Column, Distribution, Kind, Tail, Unlisted};

/// Smaller chances go to the rest, since a real would soon lose their digits.
pub const LEAST_CHANCE: f64 = 1e-300;
/// An endless tail is cut where this is left.
const REST: f64 = 1e-12;
/// Reals hold every whole number below this size.
const EXACT_WHOLES: f64 = (1u64 << 53) as f64;
/// A distribution that lacks more than this tells less than a sample would...
const MOST_USEFUL_REST: f64 = 0.1;
/// ...if a play takes no more steps than this on average.
const QUICK_PLAY: f64 = 10_000.0;

#[derive(Clone, Copy)]
pub struct Limits {
    pub values: usize,
    pub lattice: bool,
}

pub enum Shortfall {
    Unlisted(Unlisted),
    /// These gains cannot be added up exactly, so the game must pay them when play ends.
    Inexact,
}

impl From<Limit> for Shortfall {
    fn from(limit: Limit) -> Self {
        Shortfall::Unlisted(Unlisted::Limit(limit))
    }
}

impl From<Unsolved> for Shortfall {
    fn from(why: Unsolved) -> Self {
        Limit::from(why).into()
    }
}

/// Values ascending, each with its chance.
#[derive(Default)]
struct Sums {
    entries: Vec<(f64, f64)>,
    rest: f64,
    tail: Tail,
    /// The size of the largest sum along the way.
    largest: f64,
    /// Why an endless tail was cut early, if it was.
    cut: Option<Unlisted>,
}

pub fn distribution(
    flow: &Flow<'_>,
    column: &Column,
    limits: Limits,
    budget: &mut Budget<'_>,
) -> Result<Distribution, Shortfall> {
    let graph = flow.graph;
    if column.results.len() > 1 {
        return Err(Shortfall::Inexact);
    }
    let mut gains = graph.gains_of(column.results.start);
    let lattice = if limits.lattice { Lattice::fit(&mut gains) } else { None };
    let is_cyclic = (0..flow.components.count()).any(|component| flow.is_cyclic(component));
    let by_levels = if is_cyclic { levels::sums(flow, &gains, limits.values, budget)? } else { None };
    let sums = by_levels.map_or_else(|| tallies::sums(flow, &gains, lattice.is_some(), limits.values, budget), Ok)?;
    if let Some(why) = sums.cut.filter(|_| sums.rest > MOST_USEFUL_REST) {
        // One pass is little beside the work that was done, and must not fail for want of more.
        let mut spare = Budget { work: 1_000 * graph.targets.len() as u64, ..*budget };
        if flow.backwards(|_, _| 1.0, &mut spare).is_ok_and(|steps| steps[OPENING] < QUICK_PLAY) {
            return Err(Shortfall::Unlisted(why));
        }
    }
    let value = |sum: f64| lattice.map_or(sum, |lattice| lattice.value(sum));
    if column.kind != Kind::Real && value(sums.largest) >= EXACT_WHOLES {
        return Err(Shortfall::Inexact);
    }
    let entries = sums.entries.into_iter().map(|(sum, chance)| (value(sum), chance));
    Ok(Distribution { rest: sums.rest, tail: sums.tail, ..of_numbers(entries.collect()) })
}

/// Sorts, and merges what is equal on paper.
pub fn of_numbers(mut entries: Vec<(f64, f64)>) -> Distribution {
    merge(&mut entries);
    let (values, chances) = entries.into_iter().map(|(value, chance)| (value + 0.0, chance)).unzip();
    Distribution { values, chances, ..Distribution::default() }
}

/// Sorts, and merges what is equal. Each entry is a value's results with its chance.
pub fn of_rows(mut entries: Vec<(Vec<f64>, f64)>) -> Distribution {
    entries.sort_by(|one, other| one.0.partial_cmp(&other.0).unwrap_or(std::cmp::Ordering::Equal));
    let mut distribution = Distribution::default();
    for same in entries.chunk_by(|one, next| one.0.iter().zip(&next.0).all(|(&a, &b)| compare_reals(a, b).is_eq())) {
        distribution.values.extend(&same[0].0);
        distribution.chances.push(same.iter().map(|entry| entry.1).sum());
    }
    distribution
}

fn merge(entries: &mut Vec<(f64, f64)>) {
    entries.sort_by(|one, other| one.0.total_cmp(&other.0));
    entries.dedup_by(|next, kept| {
        let is_same = compare_reals(next.0, kept.0).is_eq();
        kept.1 += if is_same { next.1 } else { 0.0 };
        is_same
    });
}
