//! Each column's mean, spread and distribution, over a graph in which every play finishes.
//!
//! Most measures gain only on the last step of a play. One pass then serves all such columns, however many they are.

use minmaxer_solve::Limit;

use crate::chain::Budget;
use crate::flow::Flow;
use crate::graph::{END, OPENING};
use crate::question::{Column, Distribution, ExactColumn, Kind, Moments, Settings, Tail, Unlisted};
use crate::sums::{self, LEAST_CHANCE, Shortfall};

/// A mean is sure if the plays that were not followed cannot move it by more than this share of its size, or of 1.
const TOLERANCE: f64 = 1e-9;
/// A spread is given if values this many times the largest one seen would not move it.
const FARTHEST_LEAP: f64 = 1e3;
/// The most values that are listed for all columns together, and the room that each takes on its way to a reader.
const MOST_VALUES: usize = 1_000_000;
const VALUE_BYTES: usize = 200;
/// Each column may list this many, whatever the others do.
const LEAST_VALUES: usize = 2_000;

/// The most values that a distribution lists, if a game has so many columns.
pub fn most_values(columns: usize, memory: usize) -> usize {
    (MOST_VALUES.min(memory / VALUE_BYTES) / columns.max(1)).max(LEAST_VALUES)
}

/// `unfollowed` is the share of the plays that the graph left out. Gives `None` if the gains cannot be added up
/// exactly, so that the game must pay them when play ends.
pub fn solve(
    flow: &Flow<'_>,
    columns: &[Column],
    unfollowed: f64,
    settings: &Settings<'_>,
    budget: &mut Budget<'_>,
) -> Result<Option<Vec<ExactColumn>>, Limit> {
    let rows = &flow.graph.rows;
    let is_late = gain_only_at_end(flow, columns, budget)?;
    let endings = if is_late.contains(&true) { Endings::new(flow, budget)? } else { Endings::default() };
    let mut solved = Vec::new();
    // Means come first, since running out of work later costs only a distribution.
    for (column, &is_late) in columns.iter().zip(&is_late) {
        let (mut moments, mut is_mean_sure) = (None, true);
        if column.kind != Kind::Other {
            budget.spend(4 * rows.len() as u64)?;
            let gains = flow.graph.gains_of(column.results.start);
            let found = moments.insert(if is_late { endings.moments(&gains) } else { along(flow, &gains, budget)? });
            // Nothing limits a real, so its tail is taken not to leap far beyond all that was seen.
            let ceiling = match column.kind {
                Kind::Truth => 1.0,
                Kind::Whole => u64::MAX as f64,
                _ => (u64::MAX as f64).max(1e12 * largest(&gains)),
            };
            is_mean_sure = unfollowed == 0.0 || unfollowed * ceiling <= TOLERANCE * found.mean.abs().max(1.0);
            // Squares grow faster: where each further win pays half as much again, the mean is 2 and the spread has no limit.
            let hidden = unfollowed.sqrt() * FARTHEST_LEAP * largest(&gains).max(found.spread);
            if is_mean_sure && column.kind != Kind::Truth && hidden > TOLERANCE.sqrt() * found.spread.max(1.0) {
                found.spread = f64::NAN;
            }
        }
        solved.push(ExactColumn { moments, is_mean_sure, distribution: Ok(Distribution::default()) });
    }
    let limits = sums::Limits { values: most_values(columns.len(), settings.memory), lattice: settings.shortcuts };
    for (place, column) in columns.iter().enumerate().filter(|_| settings.distributions) {
        let share = budget.work / (columns.len() - place) as u64;
        let mut own = Budget { work: share, ..*budget };
        let found = match is_late[place] {
            true => endings.distribution(flow, column, limits.values, &mut own),
            false => sums::distribution(flow, column, limits, &mut own),
        };
        budget.work -= share - own.work;
        solved[place].distribution = match found {
            Ok(distribution) => Ok(with_unfollowed(distribution, unfollowed)),
            Err(Shortfall::Unlisted(why)) => Err(why),
            Err(Shortfall::Inexact) => return Ok(None),
        };
    }
    Ok(Some(solved))
}

fn gain_only_at_end(flow: &Flow<'_>, columns: &[Column], budget: &mut Budget<'_>) -> Result<Vec<bool>, Limit> {
    let graph = flow.graph;
    let mut is_early = vec![false; graph.rows.len()];
    graph.targets.iter().zip(&graph.gains).for_each(|(&target, &row)| is_early[row as usize] |= target != END);
    let early: Vec<usize> = (0..is_early.len()).filter(|&row| is_early[row]).collect();
    let is_late = |column: &Column| {
        budget.spend((early.len() * column.results.len()) as u64)?;
        Ok(early.iter().all(|&row| column.results.clone().all(|result| graph.rows.cell(row, result) == 0.0)))
    };
    columns.iter().map(is_late).collect()
}

/// The rows of gains with which a play can end, each with its chance.
#[derive(Default)]
struct Endings(Vec<(usize, f64)>);

impl Endings {
    fn new(flow: &Flow<'_>, budget: &mut Budget<'_>) -> Result<Self, Limit> {
        let (graph, (visits, _)) = (flow.graph, flow.forwards(budget)?);
        let mut chances: Vec<Option<f64>> = vec![None; graph.rows.len()];
        for (node, visits) in visits.iter().enumerate() {
            for edge in graph.edges(node).filter(|&edge| graph.targets[edge] == END && graph.chances[edge] > 0.0) {
                *chances[graph.gains[edge] as usize].get_or_insert(0.0) += visits * graph.chances[edge];
            }
        }
        Ok(Endings(chances.into_iter().enumerate().filter_map(|(row, chance)| Some((row, chance?))).collect()))
    }

    fn moments(&self, gains: &[f64]) -> Moments {
        let mean_of = |value: &dyn Fn(f64) -> f64| self.0.iter().map(|&(row, chance)| chance * value(gains[row])).sum();
        // Measuring from the likeliest value keeps the digits of a small spread about a large mean.
        let usual = self.0.iter().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0.0, |&(row, _)| gains[row]);
        let unit = unit(largest(gains));
        let offset: f64 = mean_of(&|gain| gain / unit - usual / unit);
        let variance: f64 = mean_of(&|gain| square(gain / unit - usual / unit - offset));
        Moments { mean: (usual / unit + offset) * unit, spread: variance.sqrt() * unit }
    }

    fn distribution(
        &self,
        flow: &Flow<'_>,
        column: &Column,
        most_values: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Distribution, Shortfall> {
        let (rows, width) = (&flow.graph.rows, column.results.len());
        if self.0.len() * (16 * width + 48) > budget.memory {
            return Err(Limit::Memory.into());
        }
        budget.spend((self.0.len() * (width + 16)) as u64)?;
        let listed = || self.0.iter().filter(|ending| ending.1 >= LEAST_CHANCE);
        let cells = |row: usize| column.results.clone().map(move |result| rows.cell(row, result)).collect();
        let found = match width {
            1 => sums::of_numbers(listed().map(|&(row, own)| (rows.cell(row, column.results.start), own)).collect()),
            _ => sums::of_rows(listed().map(|&(row, own)| (cells(row), own)).collect()),
        };
        if found.chances.len() > most_values {
            return Err(Shortfall::Unlisted(Unlisted::TooManyValues));
        }
        let lost = if listed().count() < self.0.len() { LEAST_CHANCE } else { 0.0 };
        Ok(Distribution { rest: lost + flow.unfollowed(), ..found })
    }
}

/// The variance is the sum of each step's own, which needs no difference of two large squares.
fn along(flow: &Flow<'_>, gains: &[f64], budget: &mut Budget<'_>) -> Result<Moments, Limit> {
    let graph = flow.graph;
    let gain = |edge: usize| gains[graph.gains[edge] as usize];
    let means = flow.backwards(|_, edge| gain(edge), budget)?;
    let unit = unit(largest(&means).max(largest(gains)));
    let squared_surprise = |node: usize, edge: usize| {
        square((gain(edge) + means.get(graph.targets[edge] as usize).unwrap_or(&0.0) - means[node]) / unit)
    };
    let spread = flow.backwards(squared_surprise, budget)?[OPENING].sqrt() * unit;
    if spread.is_finite() { Ok(Moments { mean: means[OPENING], spread }) } else { Err(Limit::Length) }
}

fn with_unfollowed(mut distribution: Distribution, unfollowed: f64) -> Distribution {
    if unfollowed > 0.0 {
        distribution.chances.iter_mut().for_each(|chance| *chance *= 1.0 - unfollowed);
        // A far larger tail on one side is still what the rest mostly is.
        if distribution.rest < 1e-9 && distribution.rest < 1e9 * unfollowed {
            distribution.tail = Tail::Anywhere;
        }
        distribution.rest = distribution.rest * (1.0 - unfollowed) + unfollowed;
    }
    distribution
}

fn largest(reals: &[f64]) -> f64 {
    reals.iter().fold(0.0, |most, real| real.abs().max(most))
}

/// What to count in, so that the squares of very large reals still fit. A power of two loses no digits.
fn unit(largest: f64) -> f64 {
    if largest > 1e100 { f64::from_bits((largest / 1e100).to_bits() & 0x7FF << 52) } else { 1.0 }
}

fn square(real: f64) -> f64 {
    real * real
}
