//! Gives turns to the exact search and the anytime search, until there is a proof or a limit is reached.
//!
//! Turns are measured in counted steps, and the two methods hear from each other only between turns. So they can run
//! side by side, and the answer is the same on any number of threads.

use minmaxer_game::Game;

use crate::anytime::Anytime;
use crate::bounds::Tally;
use crate::exact::Exact;
use crate::rules::{Position, Reached, Rules, compare, keep_better};
use crate::{Bounding, Effort, Finding, Limit, Plan, Progress, Searched, Settings, Trouble, Watch, rounds};

/// Turns start short, so that small games and slow ones answer early, and grow to some tens of milliseconds.
const SHORTEST_TURN: u64 = 512;
const LONGEST_TURN: u64 = 1 << 19;
/// A shorter turn is not worth waking a second thread for.
const LEAST_SHARED_TURN: u64 = 1 << 13;
/// The anytime search may use one part in so many of the memory.
const ANYTIME_MEMORY_PARTS: usize = 8;
/// While a proof may come within so many steps, about a second, the exact search has nearly all of each turn.
const HOPEFUL_STEPS: u64 = 10_000_000;
/// With no proof in reach and no limit, the search ends after so many steps without improvement.
const PATIENCE_PER_CHOICE: u64 = 1_000_000;
const MOST_PATIENCE: u64 = 40_000_000;
/// Once a bound has proven a plan, the exact search has so many steps, and an eighth of those taken so far, to
/// settle the ties.
const STEPS_FOR_TIES: u64 = 10_000_000;
/// A bound is left out of the answer if its gap is more than so many times the best score.
const WIDEST_GAP: f64 = 1e9;

/// Finds the best play of a game for one player without luck.
///
/// Of several best plans, a proven one is the shortest, and of those the first in the order of options. Where the game
/// has no results, it is whichever allowed play is found first.
pub fn best_play(game: &dyn Game, settings: &Settings, watch: Watch<'_>) -> Result<Searched, Trouble> {
    best_play_with_bounds(game, None, settings, watch)
}

/// Like [`best_play`], but leaves out positions that cannot catch up with the best plan so far.
///
/// If a bound shows a plan to be best long before the search could end, that plan is proven, and its ties are not known.
pub fn best_play_with_bounds(
    game: &dyn Game,
    bounding: Option<Bounding<'_>>,
    settings: &Settings,
    watch: Watch<'_>,
) -> Result<Searched, Trouble> {
    let shape = game.shape();
    let (mut at, mut results) = (vec![0; shape.size], vec![0.0; shape.results]);
    let finding = match Reached::new(game.start(&mut at, &mut results)).map_err(|snag| snag.after(Vec::new()))? {
        Reached::End => {
            let tied = (shape.results > 0).then_some(false);
            Finding::Proven { plan: Plan { branches: Vec::new(), results }, tied }
        }
        Reached::DeadEnd => Finding::Infeasible { example: Some(Vec::new()) },
        Reached::Choice(site) => {
            let opening = Position { at, results, site };
            let mut search = Search::new(Rules::new(game, &opening, watch.stop), bounding, settings);
            let finding = search.run(watch)?;
            let Tally { most, dropped, beaten, saved, .. } = search.exact.bounded();
            let bound = match &finding {
                Finding::Unproven { best, .. } => telling_bound(most, best.as_ref()),
                _ => None,
            };
            return Ok(Searched { finding, effort: search.effort(), bound, dropped, beaten, saved });
        }
    };
    Ok(Searched { finding, effort: Effort::default(), bound: None, dropped: 0, beaten: 0, saved: 0 })
}

/// A range that has been widened to the limit of its numbers gives a bound that is true, and says nothing.
fn telling_bound(most: f64, best: Option<&Plan>) -> Option<f64> {
    let found = best.and_then(|plan| plan.results.first().copied());
    let is_telling = found.is_none_or(|found| most - found <= WIDEST_GAP * found.abs().max(1.0));
    (most.is_finite() && is_telling).then(|| found.map_or(most, |found| most.max(found)))
}

struct Search<'a> {
    /// For replays.
    rules: Rules<'a>,
    settings: &'a Settings,
    exact: Exact<'a>,
    anytime: Option<Anytime<'a>>,
    best: Option<Plan>,
    /// The steps that had been taken when the best plan was found, and when one was last searched for rounds.
    improved_at: u64,
    inspected_at: u64,
    /// The steps that had been taken in the last turn of the exact search.
    hoped_until: u64,
    /// Whether the only result is a whole number, so that a bound can meet it exactly.
    is_whole: bool,
    wanted: Option<f64>,
    /// The steps that had been taken when a bound met the best plan.
    met_at: Option<u64>,
}

impl<'a> Search<'a> {
    fn new(rules: Rules<'a>, bounding: Option<Bounding<'a>>, settings: &'a Settings) -> Self {
        let memory = if settings.anytime { settings.memory / ANYTIME_MEMORY_PARTS } else { 0 };
        Search {
            is_whole: bounding.is_some_and(|own| own.is_whole) && rules.opening.results.len() == 1,
            wanted: bounding.and_then(|own| own.wanted),
            met_at: None,
            exact: Exact::new(rules.fork(), bounding, settings.memory - memory),
            anytime: settings.anytime.then(|| Anytime::new(&rules, settings.seed, memory)),
            rules,
            settings,
            best: None,
            improved_at: 0,
            inspected_at: 0,
            hoped_until: 0,
        }
    }

    fn run(&mut self, watch: Watch<'_>) -> Result<Finding, Trouble> {
        for start in &self.settings.starts {
            let plan = self.rules.check(start);
            self.offer(plan.as_ref());
        }
        let limit = loop {
            if let Some(finding) = self.inspect_best() {
                return Ok(finding);
            }
            if let Some(finding) = self.proven_by_bound() {
                let steps = self.effort().steps;
                let met_at = *self.met_at.get_or_insert(steps);
                if steps > met_at + met_at / 8 + STEPS_FOR_TIES || self.exact.limit().is_some() {
                    return Ok(finding);
                }
            }
            if let Some(limit) = self.limit() {
                break limit;
            }
            let before = (self.exact.limit(), self.effort().steps);
            if let Some(finding) = self.take_turn()? {
                return Ok(finding);
            }
            // The game opens on a dead end, with too little memory for the exact search to see that.
            if let (Some(limit), true) = (before.0, before.1 == self.effort().steps) {
                break limit;
            }
            (watch.report)(&Progress { effort: self.effort(), depth: self.exact.depth, best: self.best.as_ref() });
        };
        if let Some(finding) = self.exact.give_up(limit)? {
            return Ok(finding);
        }
        keep_better(&mut self.best, self.exact.best.as_ref());
        // What ended the exact search says more than what ended the wait after it.
        let limit = self.exact.limit().unwrap_or(limit);
        Ok(self.inspect_best().or(self.proven_by_bound()).unwrap_or(Finding::Unproven {
            best: self.best.take(),
            limit,
            growth: self.exact.growth(),
        }))
    }

    /// The best plan, if the bound leaves no room for a better one.
    fn proven_by_bound(&self) -> Option<Finding> {
        let is_met = |plan: &&Plan| self.is_whole && self.exact.bounded().safe_most < plan.results[0] + 0.5;
        self.best.as_ref().filter(is_met).map(|plan| Finding::Proven { plan: plan.clone(), tied: None })
    }

    fn effort(&self) -> Effort {
        let anytime = self.anytime.as_ref().map_or(0, Anytime::steps);
        Effort { steps: self.rules.steps() + self.exact.rules.steps() + anytime, positions: self.exact.positions }
    }

    fn limit(&self) -> Option<Limit> {
        if self.rules.stopped()
            || self.exact.rules.has_stopped()
            || self.anytime.as_ref().is_some_and(Anytime::has_stopped)
        {
            return Some(Limit::Stopped);
        }
        let steps = self.effort().steps;
        if self.settings.work.is_some_and(|work| steps >= work) {
            return Some(Limit::Work);
        }
        let is_limited = self.settings.has_deadline || self.settings.work.is_some();
        self.exact.limit().filter(|_| self.anytime.is_none() || (!is_limited && self.is_stagnant(steps)))
    }

    fn is_stagnant(&self, steps: u64) -> bool {
        let choices = self.best.as_ref().map_or(u64::MAX, |plan| plan.branches.len() as u64);
        // A step takes longer where positions are large.
        let weight = 1 + self.rules.opening.at.len() as u64 / 64;
        let patience = choices.saturating_mul(PATIENCE_PER_CHOICE).min(MOST_PATIENCE) / weight;
        // Ever smaller improvements must not keep the search going for ever.
        steps - self.improved_at >= patience + self.hoped_until / 2 || steps - self.hoped_until >= 8 * patience
    }

    fn take_turn(&mut self) -> Result<Option<Finding>, Trouble> {
        let steps = self.effort().steps;
        let turn = (steps / 2)
            .clamp(SHORTEST_TURN, LONGEST_TURN)
            .min(self.settings.work.map_or(u64::MAX, |work| work - steps));
        let share = turn * self.anytime_percent() / 100;
        let (exact, anytime, best) = (&mut self.exact, &mut self.anytime, self.best.as_ref());
        let was_hopeful = exact.limit().is_none();
        let mut prove = || exact.advance(turn - share, best);
        let mut improve = || anytime.as_mut().map_or(Ok(()), |anytime| anytime.advance(share, best));
        let (proved, improved) =
            if turn < LEAST_SHARED_TURN { (prove(), improve()) } else { rayon::join(prove, improve) };
        let finding = proved?;
        improved?;
        if was_hopeful {
            self.hoped_until = self.effort().steps;
        }
        let found = self.anytime.as_mut().and_then(Anytime::take_best);
        self.offer(found.as_ref());
        let found = self.exact.best.take();
        self.offer(found.as_ref());
        Ok(finding)
    }

    /// The anytime search gets most of a turn while it is improving and a proof is far off.
    fn anytime_percent(&self) -> u64 {
        let Some(best) = &self.best else { return self.percent_with_hope(40) };
        if self.met_at.is_some() {
            return 0;
        }
        // If the best plan is as long as most, and the layers get no narrower.
        let positions_left = self.exact.width() as u64 * best.branches.len().saturating_sub(self.exact.depth) as u64;
        let steps = self.effort().steps;
        self.percent_with_hope(if steps + positions_left < HOPEFUL_STEPS || self.exact.is_closing_in() {
            10
        } else if steps < 4 * self.improved_at.max(HOPEFUL_STEPS) {
            65
        } else {
            25
        })
    }

    fn percent_with_hope(&self, percent: u64) -> u64 {
        match self.anytime {
            None => 0,
            Some(_) if self.exact.limit().is_some() => 100,
            Some(_) if self.exact.continuous => 85,
            Some(_) => percent,
        }
    }

    fn offer(&mut self, plan: Option<&Plan>) {
        if keep_better(&mut self.best, plan) {
            self.improved_at = self.effort().steps;
        }
    }

    /// What the best plan proves by itself, if anything.
    fn inspect_best(&mut self) -> Option<Finding> {
        /// Inspecting takes a step for each choice, so it waits for so many steps of search for each.
        const STEPS_PER_CHOICE: u64 = 16;
        let (plan, steps) = (self.best.as_ref()?, self.effort().steps);
        if plan.results.is_empty()
            || self.wanted.is_some_and(|wanted| plan.results.len() == 1 && compare(&plan.results, &[wanted]).is_eq())
        {
            return Some(Finding::Proven { plan: plan.clone(), tied: None });
        }
        if self.improved_at < self.inspected_at
            || steps - self.inspected_at < STEPS_PER_CHOICE * plan.branches.len() as u64
        {
            return None;
        }
        let finding = rounds::unbounded(&self.rules, &plan.branches);
        self.inspected_at = self.effort().steps;
        finding
    }
}
