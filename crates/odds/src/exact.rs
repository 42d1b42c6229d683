//! Exact odds: builds the graph, and solves it for each column's mean, spread and distribution.
//!
//! A game may have no end of positions, as when it compares a count that nothing limits. It is then followed until the
//! plays that are still going are too unlikely to matter, and their chance is stated.

use minmaxer_game::{Fault, Game};
use minmaxer_solve::{Effort, Limit, Obstacle};

use crate::chain::Budget;
use crate::explore::{Explorer, Halt};
use crate::flow::Flow;
use crate::graph::{END, Graph, OPENING, STEP_WORK};
use crate::question::{
    Column, Distribution, Exact, ExactColumn, Fates, Kind, Moments, Needs, Settings, TooLarge, Worked,
};
use crate::sums::{self, Shortfall};
use crate::survey::{Survey, survey};

/// Plays this unlikely cannot move the mean or the spread of a 64-bit number by 1e-9.
const NEGLIGIBLE: f64 = 1e-50;
/// Once the graph is large, it is enough that they cannot move the mean.
const NEGLIGIBLE_TO_MEANS: f64 = 1e-30;
const NEGLIGIBLE_TO_CHANCES: f64 = 1e-15;
const LARGE_GRAPH: usize = 1 << 20;
/// If a limit is reached, chances that are this near still count as exact.
const TOLERANCE: f64 = 1e-9;
/// Graphs with fewer nodes are followed to their ends, however unlikely.
const FIRST_LOOK: usize = 1 << 10;
/// A game is surveyed once it has taken more than the work of a survey.
const WORK_BEFORE_SURVEY: u64 = 500_000 * STEP_WORK;
/// The most values that are listed for all columns together, and the room that each takes on its way to a reader.
const MOST_VALUES: usize = 1_000_000;
const VALUE_BYTES: usize = 200;
/// Each column may list this many, whatever the others do.
const LEAST_VALUES: usize = 2_000;
const WORK_BETWEEN_REPORTS: u64 = 100_000 * STEP_WORK;

/// At a choice, each option is as likely as its weight says: random bots, or a policy. The work is done on one thread.
pub fn exact_odds(game: &dyn Game, columns: &[Column], settings: &Settings<'_>) -> Result<Worked, Obstacle> {
    let work = settings.work.saturating_mul(STEP_WORK);
    let budget = Budget { work, memory: settings.memory, stop: settings.stop };
    let mut task =
        Task { game, columns, settings, budget, reported: work, survey: None, needs: Needs::default(), positions: 0 };
    let outcome = match task.explore().and_then(|graph| task.solve(graph)) {
        Ok(exact) => Ok(exact),
        Err(Halt::Obstacle(obstacle)) => return Err(obstacle),
        Err(Halt::Limit(limit)) => {
            let survey = task.survey.take().map_or_else(|| survey(game, settings, true), Ok)?;
            Err(TooLarge { limit, growth: survey.growth, needs: task.needs })
        }
    };
    task.report();
    Ok(Worked { outcome, effort: Effort { steps: (work - task.budget.work) / STEP_WORK, positions: task.positions } })
}

/// The most values that a distribution lists, if a game has so many columns.
pub fn most_values(columns: usize, memory: usize) -> usize {
    (MOST_VALUES.min(memory / VALUE_BYTES) / columns.max(1)).max(LEAST_VALUES)
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Halt {
        Halt::Limit(limit)
    }
}

struct Task<'a> {
    game: &'a dyn Game,
    columns: &'a [Column],
    settings: &'a Settings<'a>,
    budget: Budget<'a>,
    /// The work that was left at the last report.
    reported: u64,
    survey: Option<Survey>,
    needs: Needs,
    positions: u64,
}

impl Task<'_> {
    fn explore(&mut self) -> Result<Graph, Halt> {
        let mut explorer = Explorer::new(self.game);
        let explored = self.follow(&mut explorer);
        self.positions = explorer.positions.len() as u64 - 1;
        if matches!(explored, Ok(()) | Err(Halt::Limit(_)))
            && let Some(obstacle) = explorer.forbidden_dead_end()
        {
            return Err(Halt::Obstacle(obstacle));
        }
        match explored {
            Err(Halt::Limit(limit)) if self.is_left_under(TOLERANCE, &explorer) != Ok(true) => Err(limit.into()),
            Err(Halt::Obstacle(obstacle)) => Err(Halt::Obstacle(obstacle)),
            _ => Ok(explorer.graph),
        }
    }

    fn follow(&mut self, explorer: &mut Explorer<'_>) -> Result<(), Halt> {
        let (all_work, mut next_look) = (self.budget.work, FIRST_LOOK);
        let has_means = self.columns.iter().any(|column| matches!(column.kind, Kind::Whole | Kind::Real));
        while !explorer.is_done() {
            explorer.advance(all_work / 4, &mut self.budget)?;
            if self.reported - self.budget.work > WORK_BETWEEN_REPORTS {
                self.report();
                if all_work - self.budget.work > WORK_BEFORE_SURVEY && self.survey.is_none() {
                    self.give_up_if_hopeless(explorer)?;
                }
            }
            if explorer.graph.nodes() == next_look {
                let enough = match next_look {
                    ..LARGE_GRAPH => NEGLIGIBLE,
                    _ if has_means => NEGLIGIBLE_TO_MEANS,
                    _ => NEGLIGIBLE_TO_CHANCES,
                };
                if self.is_left_under(enough, explorer) == Ok(true) {
                    break;
                }
                next_look *= 2;
            }
        }
        Ok(())
    }

    fn give_up_if_hopeless(&mut self, explorer: &Explorer<'_>) -> Result<(), Halt> {
        let survey = self.survey.insert(survey(self.game, self.settings, false).map_err(Halt::Obstacle)?);
        self.budget.work = self.budget.work.saturating_sub(survey.steps * STEP_WORK);
        // A position takes two steps nearly always, and later ones more room, so both leave the survey room to be wrong.
        let bytes_each = (explorer.bytes() / explorer.positions.len()) as f64;
        self.needs = Needs { work: 1.5 * survey.positions, memory: 0.5 * survey.positions * bytes_each };
        self.needs.beyond(self.settings).map_or(Ok(()), |limit| Err(limit.into()))
    }

    /// Whether the plays that have not been followed to their end are so few, beside those that finish.
    fn is_left_under(&mut self, share: f64, explorer: &Explorer<'_>) -> Result<bool, Limit> {
        if explorer.graph.nodes() == 0 || explorer.least_unfollowed() > share {
            return Ok(false);
        }
        let mut budget = Budget { memory: self.settings.memory.saturating_sub(explorer.bytes()), ..self.budget };
        let flow = Flow::new(&explorer.graph, &explorer.graph.targets, &mut budget);
        let fates = flow.and_then(|flow| flow.forwards(&mut budget)).map(|(_, fates)| fates);
        self.budget.work = budget.work;
        fates.map(|fates| fates.finished > 0.0 && fates.unfollowed <= share * fates.finished)
    }

    fn solve(&mut self, mut graph: Graph) -> Result<Exact, Halt> {
        self.budget.memory = self.settings.memory.saturating_sub(graph.bytes());
        let flow = Flow::new(&graph, &graph.targets, &mut self.budget)?;
        let strays = |&target: &u32| target != END && target as usize >= graph.nodes();
        if !flow.has_trap() && !graph.targets.iter().any(strays) {
            return self.columns(&flow, Fates { finished: 1.0, ..Fates::default() });
        }
        let (_, mut fates) = flow.forwards(&mut self.budget)?;
        if graph.nodes() as u64 <= self.positions {
            fates.unfollowed = fates.unfollowed.max(sums::LEAST_CHANCE);
        }
        if !graph.targets.contains(&END) {
            let none = ExactColumn { moments: None, is_mean_sure: true, distribution: Ok(Distribution::default()) };
            return Ok(Exact { fates, columns: vec![none; self.columns.len()] });
        } else if fates.finished < sums::LEAST_CHANCE / NEGLIGIBLE {
            return Err(Limit::Length.into());
        }
        let finishing = flow.backwards(|_, edge| f64::from(graph.targets[edge] == END), &mut self.budget)?;
        drop(flow);
        graph.keep_finishing(&finishing);
        let flow = Flow::new(&graph, &graph.targets, &mut self.budget)?;
        self.columns(&flow, fates)
    }

    /// Every play of the graph finishes.
    fn columns(&mut self, flow: &Flow<'_>, fates: Fates) -> Result<Exact, Halt> {
        self.budget.memory = self.budget.memory.saturating_sub(flow.bytes);
        let unfollowed = fates.unfollowed / (fates.finished + fates.unfollowed);
        let mut columns = Vec::new();
        for column in self.columns {
            let (mut moments, mut is_mean_sure) = (None, true);
            if column.kind != Kind::Other {
                let gains = flow.graph.gains_of(column.results.start);
                let found = moments.insert(self.moments(flow, &gains)?);
                let largest = gains.iter().fold(0.0, |most, gain| gain.abs().max(most));
                // Nothing limits a real, so its tail is taken not to leap far beyond all that was seen.
                let ceiling = match column.kind {
                    Kind::Truth => 1.0,
                    Kind::Whole => u64::MAX as f64,
                    _ => (u64::MAX as f64).max(1e12 * largest),
                };
                is_mean_sure = unfollowed == 0.0 || unfollowed * ceiling <= TOLERANCE * found.mean.abs().max(1.0);
            }
            columns.push(ExactColumn { moments, is_mean_sure, distribution: Ok(Distribution::default()) });
        }
        for (done, (column, exact)) in self.columns.iter().zip(&mut columns).enumerate() {
            if !self.settings.distributions {
                break;
            }
            let left = self.columns.len() - done;
            let share = self.budget.work / left as u64;
            let mut budget = Budget { work: share, ..self.budget };
            let values = most_values(self.columns.len(), self.settings.memory);
            let limits = sums::Limits { values, lattice: self.settings.shortcuts };
            exact.distribution = match sums::distribution(flow, column, limits, &mut budget) {
                Ok(distribution) => Ok(sums::with_unfollowed(distribution, unfollowed)),
                Err(Shortfall::Unlisted(why)) => Err(why),
                Err(Shortfall::Inexact) => {
                    return Err(Halt::Obstacle(Obstacle::Fault { fault: Fault::Inexact, path: Vec::new() }));
                }
            };
            self.budget.work -= share - budget.work;
            self.report();
        }
        Ok(Exact { fates, columns })
    }

    /// The variance is the sum of each step's own, which needs no difference of two large squares.
    fn moments(&mut self, flow: &Flow<'_>, gains: &[f64]) -> Result<Moments, Limit> {
        let graph = flow.graph;
        let gain = |edge: usize| gains[graph.gains[edge] as usize];
        let means = flow.backwards(|_, edge| gain(edge), &mut self.budget)?;
        // Squares of very large reals would not fit. A power of two loses no digits.
        let largest = means.iter().chain(gains).fold(0.0, |most, size| size.abs().max(most));
        let unit = if largest > 1e100 { f64::from_bits(largest.to_bits() & 0x7FF << 52) } else { 1.0 };
        let squared_surprise = |node: usize, edge: usize| {
            let later = means.get(graph.targets[edge] as usize).copied().unwrap_or(0.0);
            let surprise = (gain(edge) + later - means[node]) / unit;
            surprise * surprise
        };
        let spread = flow.backwards(squared_surprise, &mut self.budget)?[OPENING].sqrt() * unit;
        if spread.is_finite() { Ok(Moments { mean: means[OPENING], spread }) } else { Err(Limit::Length) }
    }

    fn report(&mut self) {
        (self.settings.report)((self.reported - self.budget.work) / STEP_WORK);
        self.reported = self.budget.work;
    }
}
