//! Exact odds: builds the graph, and solves it for each column's mean, spread and distribution.
//!
//! A game may have no end of positions, as when it compares a count that nothing limits. It is then followed until the
//! plays that are still going are too unlikely to matter, and their chance is stated.

use minmaxer_game::{Fault, Game};
use minmaxer_solve::{Effort, Limit, Obstacle};

use crate::chain::Budget;
use crate::columns;
use crate::explore::{Explorer, Halt};
use crate::flow::Flow;
use crate::graph::{END, Graph, STEP_WORK};
use crate::question::{Column, Distribution, Exact, ExactColumn, Fates, Kind, Needs, Settings, TooLarge, Worked};
use crate::sums::LEAST_CHANCE;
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
            if explorer.graph.nodes() >= next_look {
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
            fates.unfollowed = fates.unfollowed.max(LEAST_CHANCE);
        }
        if !graph.targets.contains(&END) {
            let none = ExactColumn { moments: None, is_mean_sure: true, distribution: Ok(Distribution::default()) };
            return Ok(Exact { fates, columns: vec![none; self.columns.len()] });
        } else if fates.finished < LEAST_CHANCE / NEGLIGIBLE {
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
        match columns::solve(flow, self.columns, unfollowed, self.settings, &mut self.budget)? {
            Some(columns) => Ok(Exact { fates, columns }),
            None => Err(Halt::Obstacle(Obstacle::Fault { fault: Fault::Inexact, path: Vec::new() })),
        }
    }

    fn report(&mut self) {
        (self.settings.report)((self.reported - self.budget.work) / STEP_WORK);
        self.reported = self.budget.work;
    }
}
